/** The world and its stream, and the screens around a game. */
import { WorldStream, type World } from "babylon-worldstream";
import { Input, lockPointer } from "../input.js";
import { element, loadedShare, showError, showProgress } from "../page.js";
import { Player } from "../player.js";
import type { Stage } from "../stage.js";
import { Timber } from "../timber.js";
import { Game } from "./game.js";
import { PLACES } from "./ground.js";
import { showScreen, type Screen } from "./menu.js";
import { startProgress, tallyOf } from "./progress.js";
import type { SavedGame } from "./saved-game.js";
import { Scenery } from "./scenery.js";
import { isTouch } from "./touch.js";

const BUDGETS_MS = { playing: 2, loading: 12 };
const MAX_STEP_SECONDS = 0.1;

export interface LevelParts {
  readonly stage: Stage;
  /** With the saved game's edits. */
  readonly world: World;
  /** The same without any. */
  readonly generated: World;
  readonly saved: SavedGame;
  readonly viewDistance: number;
}

export class Level {
  readonly stage: Stage;
  readonly stream: WorldStream;
  readonly input = new Input();
  readonly player: Player;
  readonly scenery: Scenery;
  readonly saved: SavedGame;
  readonly generated: World;
  game: Game | undefined;
  screen: Screen | "loading" | "play" = "loading";

  constructor({ stage, world, generated, saved, viewDistance }: LevelParts) {
    this.stage = stage;
    this.saved = saved;
    this.generated = generated;
    this.player = new Player(stage, this.input);
    stage.setViewDistance(viewDistance);

    const stream = (this.stream = new WorldStream(stage.scene, world, { viewDistance }));
    stream.addSource(this.player.character, { viewRadius: 0 });
    stream.addShadowGenerator(stage.shadows);
    stream.onErrorObservable.add(showError);
    this.scenery = new Scenery(stage, stream);
    new Timber(stage).attach(stream);
    stage.scene.onAfterPhysicsObservable.add(() => {
      const seconds = Math.min(stage.scene.deltaTime / 1000, MAX_STEP_SECONDS);
      if (this.screen === "play" && seconds > 0) this.game?.step(seconds);
    });
  }

  /** Shows the saved game's ground, or a new one's, with the player in place. */
  async load(): Promise<void> {
    const { stream } = this;
    this.screen = "loading";
    showProgress(0);
    this.player.spawn(stream.world, (this.saved.progress ?? startProgress()).place);
    stream.frameBudgetMs = BUDGETS_MS.loading;
    await stream.whenIdle();
    stream.frameBudgetMs = BUDGETS_MS.playing;
    showProgress(undefined);
  }

  /** Continues the saved game, if there is one. */
  begin(): void {
    const progress = (this.saved.progress ??= startProgress());
    const game = (this.game = new Game(this, progress));
    game.onEndObservable.add(() => {
      const { x, y, z } = PLACES.summit;
      this.stage.camera.position.set(x + 3, y + 3.5, z + 9);
      this.stage.camera.rotation.set(0.1, 3.05, 0);
      this.show("end");
    });
    this.show("play");
  }

  show(screen: Screen | "play"): void {
    const { progress } = this.saved;
    this.screen = screen;
    element("tally", HTMLElement).textContent = progress ? tallyOf(progress) : "";
    showScreen(screen === "play" ? undefined : screen);
    this.stage.scene.physicsEnabled = screen === "play";
    this.game?.gear.hand.setEnabled(screen !== "end");
    this.stage.scene.particlesEnabled = screen !== "pause";
    if (screen === "play") {
      if (!isTouch()) lockPointer(element("view", HTMLCanvasElement));
    } else {
      if (document.pointerLockElement) document.exitPointerLock();
      this.game?.gear.release();
      if (screen === "pause") this.game?.save();
    }
  }

  pause(): void {
    if (this.screen === "play") this.show("pause");
  }

  /** Nothing is drawn behind the loading screen: the wait needs no render loop. */
  frame(): void {
    if (this.screen === "loading") return showProgress(loadedShare(this.stream));
    this.stage.adjustEyes(this.stream.world, this.stage.scene.getEngine().getDeltaTime() / 1000);
    this.stage.scene.render();
  }
}
