import { WorldStream, type Checkpoint, type QualityLevel, type WorldOptions } from "babylon-worldstream";
import { Crates } from "./crates.js";
import type { Input } from "../input.js";
import type { Landscape } from "../landscapes.js";
import { Overlay } from "./overlay.js";
import { loadedShare, showError, showProgress } from "../page.js";
import { Player } from "../player.js";
import { Saves } from "./saves.js";
import type { Stage } from "../stage.js";
import { Timber } from "../timber.js";
import { Tools } from "./tools.js";

/** What the panel can change while a world is shown. */
export interface ViewSettings {
  viewDistance: number;
  quality: QualityLevel;
  /** 0 turns the governor off. */
  targetFrameRate: number;
  wetness: number;
  snowCover: number;
  frameBudgetMs: number;
  showLodColors: boolean;
}

const LOADING_BUDGET_MS = 12;
const MAX_STEP_SECONDS = 0.1;

/** One world at a time, with a player in it. */
export class Sandbox {
  readonly stage: Stage;
  readonly player: Player;
  readonly crates: Crates;
  readonly timber: Timber;
  readonly tools: Tools;
  readonly view: ViewSettings = {
    viewDistance: 4000,
    quality: "medium",
    targetFrameRate: 0,
    wetness: 0,
    snowCover: 0,
    frameBudgetMs: 2,
    showLodColors: false,
  };
  stream: WorldStream | undefined;
  readonly #overlay = new Overlay();
  readonly saves = new Saves();
  readonly #viewDistance: number | undefined;
  #untouched: Checkpoint | undefined;
  #loading: AbortController | undefined;

  /** `viewDistance` takes the place of each landscape's own. */
  constructor(stage: Stage, input: Input, viewDistance?: number) {
    this.#viewDistance = viewDistance;
    this.stage = stage;
    this.player = new Player(stage, input);
    this.crates = new Crates(stage);
    this.timber = new Timber(stage);
    this.tools = new Tools(stage);
    stage.scene.onAfterPhysicsObservable.add(() => {
      const seconds = Math.min(stage.scene.deltaTime / 1000, MAX_STEP_SECONDS);
      if (this.stream && seconds > 0) this.player.step(this.stream.world, seconds);
    });
  }

  /** Replaces the world. If the new one is refused, the old one stays and the reason is shown. */
  async show(create: (options: WorldOptions) => Promise<Landscape>): Promise<void> {
    this.#loading?.abort();
    const { signal } = (this.#loading = new AbortController());
    showError();
    showProgress(0);
    try {
      const landscape = await create({ signal });
      signal.throwIfAborted();
      this.tools.release();
      this.#untouched = landscape.world.checkpoint();
      await this.saves.open(landscape.world, landscape.slot);
      signal.throwIfAborted();
      const stream = this.#enter(landscape);
      await stream.whenReady();
      // A game could start here, and have the far forests grow in while it runs.
      await stream.whenIdle();
    } catch (error) {
      if (!signal.aborted) showError(error);
    }
    if (signal.aborted) return;
    this.#loading = undefined;
    this.applyView();
    showProgress(undefined);
  }

  /** Takes back every edit. */
  resetGround(): void {
    this.#untouched?.restore();
  }

  applyView(): void {
    this.stage.setViewDistance(this.view.viewDistance);
    if (this.stream) Object.assign(this.stream, this.view);
  }

  /** Nothing is drawn behind the loading screen: the waits need no render loop. */
  frame(): void {
    const { stream, stage } = this;
    if (this.#loading) return showProgress(stream ? loadedShare(stream) : 0);
    if (stream) stage.adjustEyes(stream.world, stage.scene.getEngine().getDeltaTime() / 1000);
    stage.scene.render();
    if (stream) this.#overlay.update(stream, (mesh) => stage.camera.isInFrustum(mesh));
  }

  #enter({ world, spawn, viewDistance }: Landscape): WorldStream {
    this.stream?.dispose();
    this.crates.clear();
    this.player.spawn(world, spawn);

    const stream = (this.stream = new WorldStream(this.stage.scene, world));
    stream.addSource(this.player.character, { viewRadius: 0 });
    stream.addShadowGenerator(this.stage.shadows);
    stream.onErrorObservable.add(showError);
    this.tools.attach(stream);
    this.timber.attach(stream);
    this.view.viewDistance = this.#viewDistance ?? viewDistance;
    this.applyView();
    stream.frameBudgetMs = LOADING_BUDGET_MS;
    return stream;
  }
}
