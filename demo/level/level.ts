/** The world and its stream, and the screens around a game. */
import { WorldStream, type Checkpoint, type World } from "babylon-worldstream";
import { Input, lockPointer } from "../input.js";
import { element, loadedShare, showError, showProgress } from "../page.js";
import { Player } from "../player.js";
import type { Stage } from "../stage.js";
import { Timber } from "../timber.js";
import { Game } from "./game.js";
import { PLACES } from "./ground.js";
import { showScreen, type Screen } from "./menu.js";
import { startProgress, type SavedGame } from "./progress.js";
import { Scenery } from "./scenery.js";
import { isTouch } from "./touch.js";

const VIEW_DISTANCE = 3000;
const BUDGETS_MS = { playing: 2, loading: 12 };
const MAX_STEP_SECONDS = 0.1;

export class Level {
  readonly stage: Stage;
  readonly stream: WorldStream;
  readonly input = new Input();
  readonly player: Player;
  readonly scenery: Scenery;
  game: Game | undefined;
  screen: Screen | "loading" | "play" = "loading";
  /** Of the generated ground. */
  readonly #untouched: Checkpoint;

  constructor(stage: Stage, world: World) {
    this.stage = stage;
    this.#untouched = world.checkpoint();
    this.player = new Player(stage, this.input);
    stage.setViewDistance(VIEW_DISTANCE);

    const stream = (this.stream = new WorldStream(stage.scene, world, { viewDistance: VIEW_DISTANCE }));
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
  async load(saved?: SavedGame): Promise<void> {
    const { stream } = this;
    this.screen = "loading";
    showProgress(0);
    if (saved) await stream.world.load(saved.ground);
    else this.#untouched.restore();
    this.player.spawn(stream.world, (saved?.progress ?? startProgress()).place);
    stream.frameBudgetMs = BUDGETS_MS.loading;
    await stream.whenIdle();
    stream.frameBudgetMs = BUDGETS_MS.playing;
    showProgress(undefined);
  }

  begin(progress = startProgress()): void {
    const game = (this.game = new Game(this, progress));
    game.onEndObservable.add(() => {
      const time = new Date(1000 * progress.seconds).toISOString().slice(11, 19).replace(/^00:/, "");
      element("tally", HTMLElement).textContent =
        `It took you ${time}. You mined ${Math.floor(progress.ore)} m³ of ore, and outran ${game.meteors.craters} meteors.`;
      const { x, y, z } = PLACES.summit;
      this.stage.camera.position.set(x + 3, y + 3.5, z + 9);
      this.stage.camera.rotation.set(0.1, 3.05, 0);
      this.show("end");
    });
    this.show("play");
  }

  show(screen: Screen | "play"): void {
    this.screen = screen;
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
