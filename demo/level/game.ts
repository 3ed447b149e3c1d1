/** One game: it steps the player and the props, and moves from objective to objective. */
import { Observable, Vector3 } from "@babylonjs/core";
import type { World, WorldStream } from "babylon-worldstream";
import { Cannon } from "../cannon.js";
import { Dust } from "../dust.js";
import type { Input } from "../input.js";
import { showNotice } from "../page.js";
import type { Player } from "../player.js";
import type { Stage } from "../stage.js";
import { Gate } from "./gate.js";
import { Gear } from "./gear.js";
import { FLOOR, GORGE, PLACES } from "./ground.js";
import { Hud } from "./hud.js";
import { Meteors } from "./meteors.js";
import { isNear, OBJECTIVES } from "./objectives.js";
import type { Progress } from "./progress.js";
import { findRescue } from "./rescue.js";
import type { SavedGame } from "./saved-game.js";
import type { Scenery } from "./scenery.js";

/** Edits are saved as they come. This is the most walking that a crash loses. */
const AUTOSAVE_SECONDS = 5;
const STUCK_SECONDS = 4;
const DUSK_SECONDS = 12;
/** The beacon burns this long before the end screen. */
const FINALE_SECONDS = 3;

export interface GameParts {
  readonly stage: Stage;
  readonly stream: WorldStream;
  readonly player: Player;
  readonly input: Input;
  readonly scenery: Scenery;
  readonly saved: SavedGame;
  /** The level without edits. */
  readonly generated: World;
}

export class Game {
  readonly onEndObservable = new Observable<void>();
  readonly progress: Progress;
  readonly gear: Gear;
  readonly gate: Gate;
  readonly #meteors: Meteors;
  readonly #parts: GameParts;
  readonly #hud: Hud;
  #savedAt: number;
  #lastMove = { seconds: 0, feet: Vector3.Zero(), revision: 0 };
  #dusk = 0;
  #burning = 0;

  constructor(parts: GameParts, progress: Progress) {
    const { stage, stream } = (this.#parts = parts);
    const dust = new Dust(stage.scene);
    const cannon = new Cannon(stage, dust);
    this.progress = progress;
    this.gate = new Gate(stage, cannon.attach(stream), progress.gate);
    this.gear = new Gear({ ...parts, cannon, dust, progress });
    this.#meteors = new Meteors(stage, stream, dust, () => progress.meteors++);
    this.#hud = new Hud((tool) => this.gear.choose(tool));
    this.#savedAt = progress.seconds;
  }

  step(seconds: number): void {
    const { stage, stream, player, scenery } = this.#parts;
    const { progress } = this;
    const isLast = progress.objective === OBJECTIVES.length - 1;
    progress.seconds += seconds;
    player.step(stream.world, seconds);
    this.gear.step(seconds);
    this.gate.step(seconds);
    this.#meteors.step(seconds, isLast);
    scenery.show(progress);
    if (isLast && this.#dusk < 1)
      stage.setDusk((this.#dusk = Math.min(this.#dusk + seconds / DUSK_SECONDS, 1)));

    const { feet } = player;
    const objective = OBJECTIVES[progress.objective];
    if (objective.gives) this.gear.give(objective.gives);
    if (objective.finds && isNear(feet, PLACES[objective.finds], 2.5)) this.gear.give(objective.finds);
    if (feet.y < FLOOR - 12 && feet.z > GORGE.south - 15 && feet.z < GORGE.north + 55)
      this.recover("You fell");
    this.#notePlace();

    const guidance = objective.guide(progress, feet);
    const hint = this.#isStuck(feet) ? `${guidance.hint} Stuck? {stuck}` : guidance.hint;
    this.#hud.show(progress, this.gear.tool, { ...guidance, hint }, stage.camera);

    if (progress.ending || !objective.isDone(progress, feet)) {
      if (progress.seconds > this.#savedAt + AUTOSAVE_SECONDS) this.save();
    } else if (!isLast) {
      progress.objective++;
      showNotice(`✓ ${objective.title}`);
      this.save();
    } else if ((this.#burning += seconds) > FINALE_SECONDS) {
      progress.ending = { seconds: progress.seconds, ore: progress.ore, meteors: progress.meteors };
      this.save();
      this.onEndObservable.notifyObservers();
    }
  }

  /** Puts the player where the present objective starts, or on the nearest ground there that is whole. */
  recover(reason = "Back on the way"): void {
    const { player, stream, generated } = this.#parts;
    const objective = OBJECTIVES[this.progress.objective];
    const { marker } = objective.guide(this.progress, player.feet);
    this.progress.place = findRescue(stream.world, generated, objective.start, marker);
    player.spawn(stream.world, this.progress.place);
    showNotice(reason);
  }

  save(): void {
    this.#savedAt = this.progress.seconds;
    void this.#parts.saved.save();
  }

  /** The page may be left at any moment. */
  #notePlace(): void {
    const { stage, stream, player } = this.#parts;
    const { x, y, z } = player.feet;
    // A place on the bridge is no place on the ground.
    if (player.isStanding && y - stream.world.heightAt(x, z, y + 1) < 1)
      this.progress.place = { x, z, belowY: y + 1, yaw: stage.camera.rotation.y };
  }

  /** Whether the player has been trying to walk for a while, with no result and no digging. */
  #isStuck(feet: Vector3): boolean {
    const { input, stream } = this.#parts;
    const { seconds } = this.progress;
    const { right, forward } = input.heading;
    const isTrying = (right !== 0 || forward !== 0) && stream.world.revision === this.#lastMove.revision;
    if (!isTrying || !isNear(feet, this.#lastMove.feet, 2))
      this.#lastMove = { seconds, feet, revision: stream.world.revision };
    return seconds > this.#lastMove.seconds + STUCK_SECONDS;
  }
}
