import { checkFunction, checkNumber, checkObject, checkVector } from "./base/arguments.js";
import { WorldError } from "./base/errors.js";
import type { Vec3 } from "./base/geometry.js";
import { loadModule } from "./base/load-module.js";
import { Colliders } from "./features/colliders/colliders.js";
import {
  foliageRanges,
  type FoliageModel,
  type FoliageRanges,
} from "./features/scatter/foliage/foliage-cell.js";
import type { ScatterItem } from "./features/scatter/items.js";
import { ChunkLayer } from "./features/surface/chunk-layer.js";
import { createExecutor } from "./jobs/create-executor.js";
import type { Executor, ExecutorHost } from "./jobs/executor.js";
import type { DefinedParts } from "./redefine-streamer.js";
import { checkStreamerOptions, type StreamerOptions } from "./streamer-options.js";
import { addFeatureLayers } from "./streaming/feature-layers.js";
import { FrameBudget, type Task } from "./streaming/frame-budget.js";
import { JobQueue, PRIORITY } from "./streaming/job-queue.js";
import { Layers } from "./streaming/layers.js";
import type { SceneSink } from "./streaming/scene-sink.js";
import { SETTING_LIMITS, type StreamStats } from "./streaming/settings.js";
import {
  MAX_VIEW_DISTANCE,
  Source,
  type SourceOptions,
  type SourceReader,
  type WorldSource,
} from "./streaming/source.js";
import { SourceSet } from "./streaming/source-set.js";
import type { StreamContext } from "./streaming/stream-context.js";
import type { LayerHandle, StreamLayer, StreamTile } from "./streaming/stream-layer.js";
import { Waits } from "./streaming/waits.js";
import type { Terrain } from "./terrain/terrain.js";
import type { Follower } from "./world/redefine/follower.js";
import type { Simulations } from "./world/simulations.js";
import { editorOf, groundOf, type World } from "./world/world.js";

/** What `progress` shows while only the shaders are missing. */
const ALMOST_READY = 0.99;
/** So many slices of water in each frame go before the picture, which keeps a small flood at its true pace. */
const PROMPT_SLICES = 8;

/** What the Babylon adapter's physics guards, and the benchmarks, need beyond the public members. */
export interface StreamerParts {
  readonly budget: FrameBudget;
  readonly layers: Layers;
  readonly colliders: Colliders;
  readonly chunks: ChunkLayer;
  readonly jobs: JobQueue;
  readonly sources: SourceSet;
}

const partsByStreamer = new WeakMap<Streamer, StreamerParts>();

export function partsOf(streamer: Streamer): StreamerParts {
  return partsByStreamer.get(streamer) as StreamerParts;
}

/** Has a stream take part in each `world.redefine`. Returns the function that ends that. */
export function follow(world: World, follower: Follower): () => void {
  const { followers } = editorOf(world);
  followers.add(follower);
  return () => void followers.delete(follower);
}

/** Streams a world into any `SceneSink`, which it then owns. `WorldStream` is this with Babylon attached. */
export class Streamer {
  readonly #options: StreamerOptions;
  readonly #sink: SceneSink;
  readonly #simd: boolean;
  readonly #budget: FrameBudget;
  readonly #chunks: ChunkLayer;
  readonly #jobs: JobQueue;
  readonly #colliders: Colliders;
  readonly #layers: Layers;
  readonly #defined: DefinedParts;
  readonly #stopFollowing: () => void;
  readonly #sources: SourceSet;
  readonly #simulations: Simulations;
  readonly #clock: () => number;
  readonly #waits = new Waits(
    () => this.#runFrame(),
    () => this.#jobs.pending > 0 && !this.#budget.hasWork,
  );
  #viewDistance = 4000;
  #maxScreenError = 8;
  #foliageDensity = 1;
  #foliageDistanceScale = 1;
  /** Of simulations, in this frame. */
  readonly #slices = { count: 0 };
  #progress = 0;
  #updatedAt = Infinity;
  #hasStarted = false;
  #isDisposed = false;

  constructor(world: World, sink: SceneSink, options: StreamerOptions = {}) {
    const { terrain } = groundOf(world);
    this.#options = checkStreamerOptions(options);
    this.#sink = checkObject("sink", sink, "a SceneSink");
    for (const name of ["begin", "isReady", "tidy", "dispose"] as const)
      checkFunction(`sink.${name}`, Reflect.get(sink, name));
    this.#simd = terrain.workspace.kernels.simd;
    const clock = (this.#clock = (): number => options.clock?.() ?? performance.now());
    this.#budget = new FrameBudget(2, clock, terrain.callsOperators);
    const host: ExecutorHost = {
      clock,
      settle: (outcome) => this.#jobs.settle(outcome),
      warn: (message) => this.#warn(message),
      receive: (work) => {
        this.#budget.charge(work);
        this.#waits.drive();
      },
    };
    const startExecutor = (terrain: Terrain): Executor =>
      options.createExecutor?.(host) ?? createExecutor(terrain, host, options);
    const onFailure = (error: WorldError): void => {
      this.#waits.rejectAll(error);
      options.onError?.(error);
    };
    const budget = this.#budget;
    const jobs = (this.#jobs = new JobQueue(startExecutor(terrain), onFailure));
    const layers = (this.#layers = new Layers({
      budget,
      jobs,
      sink,
      onFailure,
      ground: () => groundOf(world),
      sources: (areDrawn) => this.#sources.states(areDrawn),
    }));
    const colliders = (this.#colliders = new Colliders(terrain, layers));
    const sources = (this.#sources = new SourceSet(layers, colliders));
    const context: Omit<StreamContext, "terrain"> = {
      layers,
      colliders,
      options,
      settings: this,
      warn: (message) => this.#warn(message),
    };
    colliders.setEnabled(options.colliders ?? true);
    const chunks = (this.#chunks = new ChunkLayer({ ...context, terrain }));
    const features = addFeatureLayers(editorOf(world).features, { ...context, terrain });
    this.#defined = { context, budget, chunks, features, startExecutor };
    const tidying = {
      priority: PRIORITY.rest,
      get hasStep(): boolean {
        return sink.isUntidy;
      },
      step: () => sink.tidy(),
    };
    const simulations = (this.#simulations = editorOf(world).simulations);
    const due = (): Task[] => simulations.drivenBy(this).filter(({ hasStep }) => hasStep);
    const slices = this.#slices;
    const simulating = {
      get priority(): number {
        return slices.count < PROMPT_SLICES ? PRIORITY.near : PRIORITY.water;
      },
      get hasStep(): boolean {
        return due().length > 0;
      },
      step() {
        slices.count++;
        for (const simulation of due()) simulation.step();
      },
    };
    budget.addTasks(jobs, jobs.executing, tidying, simulating);
    partsByStreamer.set(this, { budget, layers, colliders, chunks, jobs, sources });

    this.viewDistance = options.viewDistance ?? this.viewDistance;
    this.frameBudgetMs = options.frameBudgetMs ?? this.frameBudgetMs;
    this.maxScreenError = options.maxScreenError ?? this.maxScreenError;
    this.foliageDensity = options.foliageDensity ?? this.foliageDensity;
    this.foliageDistanceScale = options.foliageDistanceScale ?? this.foliageDistanceScale;
    this.advancesWorld = options.advancesWorld ?? true;
    this.#stopFollowing = follow(world, async () => {
      const { prepareStreamer } = await loadModule("redefining", () => import("./redefine-streamer.js"));
      return (redefinition) => prepareStreamer(this.#defined, redefinition);
    });
    if (!this.#simd) {
      this.#warn(
        "WebAssembly with SIMD is unavailable, so the same terrain is generated more slowly in JavaScript. " +
          "Under a content-security policy, allow `script-src 'wasm-unsafe-eval'`.",
      );
    }
  }

  /** What the instances of foliage cells refer to. It is another list once `world.redefine` has changed the models. */
  get foliageModels(): readonly FoliageModel[] {
    return this.#defined.features.models;
  }

  /** How far ground is drawn. */
  get viewDistance(): number {
    return this.#viewDistance;
  }

  set viewDistance(distance: number) {
    this.#viewDistance = checkNumber("viewDistance", distance, 0, MAX_VIEW_DISTANCE);
    this.#layers.noteSourcesMoved(true);
  }

  /** Main-thread milliseconds per frame. */
  get frameBudgetMs(): number {
    return this.#budget.limitMs;
  }

  set frameBudgetMs(milliseconds: number) {
    this.#budget.limitMs = checkNumber("frameBudgetMs", milliseconds, 0.01, Infinity);
  }

  /** Pixels by which a chunk's worst point may be off. */
  get maxScreenError(): number {
    return this.#maxScreenError;
  }

  set maxScreenError(pixels: number) {
    this.#maxScreenError = checkNumber("maxScreenError", pixels, ...SETTING_LIMITS.maxScreenError);
    this.#layers.noteSourcesMoved(true);
  }

  /** The share of plants that is sent, from 0 to 1. */
  get foliageDensity(): number {
    return this.#foliageDensity;
  }

  set foliageDensity(share: number) {
    this.#foliageDensity = checkNumber("foliageDensity", share, ...SETTING_LIMITS.foliageDensity);
    this.#layers.noteSourcesMoved(true);
  }

  /** Multiplies the distances to which plants are drawn. */
  get foliageDistanceScale(): number {
    return this.#foliageDistanceScale;
  }

  set foliageDistanceScale(scale: number) {
    this.#foliageDistanceScale = checkNumber(
      "foliageDistanceScale",
      scale,
      ...SETTING_LIMITS.foliageDistanceScale,
    );
    this.#layers.noteSourcesMoved(true);
  }

  /** Whether it lets water flow, if it is the world's first stream that does. Set it to false for a pause. */
  get advancesWorld(): boolean {
    return this.#simulations.drivers.has(this);
  }

  set advancesWorld(advances: boolean) {
    this.#simulations.drivers[advances && !this.#isDisposed ? "add" : "delete"](this);
  }

  /** How far a sink should draw the plants that it is given. */
  get foliageRanges(): FoliageRanges {
    return foliageRanges(this.#foliageDistanceScale, this.#viewDistance, this.#foliageDensity);
  }

  /** 0 to 1, toward `whenReady`. It never falls on the way there. */
  get progress(): number {
    if (!this.#hasStarted || this.#isDisposed) return this.#progress;
    const ground = this.#sources.readiness;
    const now = ground === 1 && this.#isDrawable ? 1 : Math.min(ground, ALMOST_READY);
    return (this.#progress = this.#progress === 1 ? now : Math.max(this.#progress, now));
  }

  /** What it holds and what it costs now. */
  get stats(): StreamStats {
    return {
      chunks: this.#chunks.chunks,
      pendingJobs: this.#pendingJobs,
      runningJobs: this.#jobs.countRunning("chunk"),
      colliders: this.#colliders.ground.runner.shownCount,
      instances: this.#defined.features.streamed.reduce(
        (sum, feature) => sum + (feature.countInstances?.() ?? 0),
        0,
      ),
      frameMs: this.#budget.frameMs,
      overruns: this.#budget.overruns,
      urgentColliders: this.#colliders.urgentBuilds,
      workers: this.#jobs.executor.workers,
      simd: this.#simd,
    };
  }

  /** Whether `dispose` has run. */
  get isDisposed(): boolean {
    return this.#isDisposed;
  }

  /** Keeps ground around the place that `read` gives in each frame. */
  addSource(read: SourceReader, options: SourceOptions = {}): WorldSource {
    if (this.#isDisposed) throw disposedError();
    const source = new Source(checkFunction("read", read), options, {
      viewDistance: () => this.#viewDistance,
      colliderTileSize: () => this.#colliders.ground.layer.size,
      whenReady: (only) => this.#whenReady(only),
      remove: (gone) => this.#sources.remove(gone),
      report: (error) => this.#options.onError?.(error),
    });
    this.#sources.add(source);
    return source;
  }

  /** Streams something of the game's own along with the ground. */
  addLayer<Tile extends StreamTile, Content>(layer: StreamLayer<Tile, Content>): LayerHandle {
    if (this.#isDisposed) throw disposedError();
    return this.#layers.addGameLayer(layer);
  }

  /**
   * Gives the sink at once all colliders within `radius` of a straight way on the map, as the world is now. Call it before your
   * physics moves or casts something there. It builds only where a source holds colliders.
   */
  buildColliders(from: Vec3, to: Vec3, radius = 0): void {
    if (this.#isDisposed) throw disposedError();
    const sweep = {
      from: checkVector("from", from),
      to: checkVector("to", to),
      radius: checkNumber("radius", radius, 0, Infinity),
    };
    this.#budget.charge(() => this.#colliders.buildNow(sweep));
  }

  /** The items that are not drawn and are in range of a source: those that have entered, and not left. */
  scatterInRange(): ScatterItem[] {
    return this.#isDisposed
      ? []
      : this.#defined.features.streamed.flatMap((feature) => feature.itemsInRange?.() ?? []);
  }

  /** One frame's work. `seconds` is how long water may flow. Default: the time since the last call. */
  update(seconds?: number): void {
    const now = this.#clock();
    const passed = checkNumber("seconds", seconds ?? Math.max(now - this.#updatedAt, 0) / 1000, 0, Infinity);
    this.#updatedAt = now;
    this.#slices.count = 0;
    for (const simulation of this.#simulations.drivenBy(this)) simulation.allow(passed);
    this.#waits.noteGameFrame();
    this.#runFrame();
  }

  /** Ground is shown and solid around every source, where it stands at the call. Needs no calls to `update`. */
  whenReady(): Promise<void> {
    return this.#whenReady();
  }

  /** No work is left. Settles as `whenReady` does. */
  async whenIdle(): Promise<void> {
    this.#beginWait();
    return this.#waits.add({
      isMet: () => this.#pendingJobs === 0 && this.#layers.isReady(),
    });
  }

  /** Ends its workers and disposes the sink. Safe to repeat. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.advancesWorld = false;
    this.#stopFollowing();
    this.#waits.rejectAll(disposedError());
    for (const source of this.#sources.all) source.dispose();
    this.#jobs.executor.dispose();
    try {
      this.#layers.dispose();
    } finally {
      this.#jobs.dispose();
      this.#sink.dispose();
    }
  }

  get #pendingJobs(): number {
    return this.#isDisposed ? 0 : this.#layers.pending + this.#jobs.pending + Number(this.#sink.isUntidy);
  }

  /** A sink's failure is for `whenReady` to report. */
  get #isDrawable(): boolean {
    try {
      return this.#layers.isReady();
    } catch {
      return false;
    }
  }

  async #whenReady(only?: Source): Promise<void> {
    this.#beginWait();
    if (only && !this.#sources.has(only)) throw new WorldError("disposed", "The source has been disposed.");
    if (!this.#sources.hasPins) this.#progress = 0;
    const pin = this.#sources.pin(only ? [only] : this.#sources.all);
    return this.#waits.add({
      isMet: () => pin.isReady() && this.#layers.isReady(),
      onEnd: () => pin.release(),
    });
  }

  #beginWait(): void {
    if (this.#isDisposed) throw disposedError();
    this.#budget.charge(() => this.#readSources());
    // A source's error may have reached a listener that disposed the stream.
    if (this.#isDisposed) throw disposedError();
    this.#layers.retry();
    this.#jobs.retryFailures();
  }

  #readSources(): void {
    this.#hasStarted = true;
    this.#options.onFrameStart?.();
    this.#sources.refresh();
    this.#layers.beginFrame();
  }

  #runFrame(): void {
    // A listener that the stream has called may call back into it.
    if (this.#isDisposed || this.#budget.isCharging) return;
    try {
      this.#budget.charge(() => {
        this.#readSources();
        this.#budget.runTasks();
        this.#options.onFrameEnd?.();
        this.#waits.check();
      });
    } finally {
      this.#budget.endFrame();
    }
  }

  #warn(message: string): void {
    if (this.#options.onWarning) this.#options.onWarning(message);
    else console.warn(message);
  }
}

export function disposedError(): WorldError {
  return new WorldError("disposed", "The stream has been disposed. Create a new one.");
}
