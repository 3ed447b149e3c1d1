/** The 3D view. It draws only when the picture has changed, which leaves the machine to the maps and the stream. */
import { toVector3, WorldStream, type World } from "babylon-worldstream";
import { createWorld, redefineWorld, type Assets } from "../assets.js";
import { element } from "../page.js";
import { createStage, type Stage } from "../stage.js";
import { showTimings } from "./figures.js";
import type { Orbit } from "./orbit.js";

const FRAME_BUDGET_MS = 8;
/** While the camera rests and ground arrives, frames are at least this far apart. */
const STREAMING_FRAME_MS = 250;
/** And this many times as far as the last one took to appear. */
const STREAMING_PAUSE = 6;

export class SceneView {
  readonly stage: Stage;
  stream: WorldStream | undefined;
  readonly #orbit: Orbit;
  readonly #onError: (error: unknown) => void;
  readonly #pane = element("scene-pane", HTMLElement);
  readonly #plants = element("plants", HTMLInputElement);
  #loading: AbortController | undefined;
  #shown: { json: string; assets: Assets } | undefined;
  #isReady = false;
  #hasMoved = false;
  #isBehind = false;
  #drawnAt: number | undefined;
  #nextFrameAt = 0;

  private constructor(stage: Stage, orbit: Orbit, onError: (error: unknown) => void) {
    this.stage = stage;
    this.#orbit = orbit;
    this.#onError = onError;
    const engine = stage.scene.getEngine();
    stage.scene.physicsEnabled = false;
    this.#plants.onchange = () => this.follow();
    new ResizeObserver(() => {
      if (this.#pane.clientWidth === 0) return;
      engine.resize();
      this.follow();
    }).observe(this.#pane);
    engine.runRenderLoop(() => this.#frame());
  }

  static async create(
    canvas: HTMLCanvasElement,
    orbit: Orbit,
    onError: (error: unknown) => void,
  ): Promise<SceneView> {
    return new SceneView(await createStage(canvas, false), orbit, onError);
  }

  /** The last picture stays until the new ground is ready. */
  async show(definition: object, assets: Assets): Promise<void> {
    const json = JSON.stringify(definition);
    if (json === this.#shown?.json && assets === this.#shown.assets) return;
    this.#shown = { json, assets };
    this.#loading?.abort();
    const { signal } = (this.#loading = new AbortController());
    const timingsMs = new Map<string, number | undefined>([
      ["Stream ready", undefined],
      ["Stream idle", undefined],
    ]);
    showTimings("stream-timings", timingsMs);
    this.#pane.ariaBusy = "true";
    try {
      const stream = await this.#streamOf(definition, assets, signal);
      const start = performance.now();
      const note = (name: string): void => {
        signal.throwIfAborted();
        showTimings("stream-timings", timingsMs.set(name, performance.now() - start));
        this.#hasMoved = this.#isReady = true;
      };
      await stream.whenReady();
      note("Stream ready");
      await stream.whenIdle();
      note("Stream idle");
    } catch (error) {
      if (!signal.aborted) this.#onError(error);
    }
    if (!signal.aborted) this.#pane.ariaBusy = "false";
  }

  /** Call when the orbit has moved. */
  follow(): void {
    const { stream, stage } = this;
    if (!stream) return;
    const { distance } = this.#orbit;
    const { eye, target } = this.#orbit.viewOf(stream.world);
    toVector3(eye, stage.camera.position);
    stage.camera.setTarget(toVector3(target));
    stage.camera.minZ = Math.max(distance / 200, 0.15);
    stage.shadows.shadowMaxZ = Math.max(2500, 4 * distance);
    // In whole kilometres, so that not every notch of the wheel changes what is streamed.
    stream.viewDistance = 1000 * Math.min(Math.ceil(3 + distance / 200), 40);
    stage.setViewDistance(stream.viewDistance);
    stream.foliageDensity = Number(this.#plants.checked);
    this.#hasMoved = true;
  }

  /** The view keeps its first world and stream, and gives them each later definition. */
  async #streamOf(definition: object, assets: Assets, signal: AbortSignal): Promise<WorldStream> {
    if (!this.stream) {
      const world = await createWorld(definition, assets, { signal, undoBytes: 0 });
      signal.throwIfAborted();
      return this.#enter(world);
    }
    await redefineWorld(this.stream.world, definition, assets, signal);
    // After a change of the cell size there is no old ground to draw meanwhile.
    this.#isReady &&= this.stream.stats.chunks > 0;
    this.follow();
    return this.stream;
  }

  #enter(world: World): WorldStream {
    const stream = (this.stream = new WorldStream(this.stage.scene, world, {
      physics: false,
      frameBudgetMs: FRAME_BUDGET_MS,
    }));
    stream.addShadowGenerator(this.stage.shadows);
    stream.onErrorObservable.add(this.#onError);
    this.follow();
    return stream;
  }

  #frame(): void {
    const { stream, stage } = this;
    const now = performance.now();
    if (this.#drawnAt !== undefined)
      this.#nextFrameAt = now + Math.max(STREAMING_FRAME_MS, STREAMING_PAUSE * (now - this.#drawnAt));
    this.#drawnAt = undefined;
    if (!stream || !this.#isReady || this.#pane.clientWidth === 0) return;

    const isStreaming = stream.stats.pendingJobs > 0;
    if (this.#hasMoved || (this.#isBehind && (!isStreaming || now > this.#nextFrameAt))) {
      stage.scene.render();
      // Shaders that a frame is first to need may not be in it yet.
      this.#isBehind = isStreaming || stream.stats.pendingJobs > 0 || !stage.scene.isReady();
      this.#hasMoved = false;
      this.#drawnAt = now;
    } else if (isStreaming) {
      stream.update();
    }
  }
}
