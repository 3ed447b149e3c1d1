import { createExecutor } from "./jobs/create-executor.js";
import type { Executor, ExecutorHost } from "./jobs/executor.js";
import { checkFunction, checkNumber, checkObject, checkVector } from "./base/arguments.js";
import { WorldError } from "./base/errors.js";
import type { Vec3 } from "./base/geometry.js";
import { Scatter } from "./features/scatter/scatter.js";
import { groundOf, type World } from "./world/world.js";
import { ChunkScheduler } from "./streaming/chunk-scheduler.js";
import { Colliders } from "./features/colliders/colliders.js";
import {
  foliageRanges,
  type FoliageModel,
  type FoliageRanges,
} from "./features/scatter/foliage/foliage-cell.js";
import { FoliageScheduler } from "./features/scatter/foliage/foliage-scheduler.js";
import { modelsOf } from "./features/scatter/foliage/grids.js";
import { FrameBudget } from "./streaming/frame-budget.js";
import { JobQueue } from "./streaming/job-queue.js";
import { OperatorGuard } from "./streaming/operator-guard.js";
import { ScatterWatch } from "./features/scatter/item-layer.js";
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
import { checkStreamerOptions, type StreamerOptions } from "./streamer-options.js";
import { Waits } from "./streaming/waits.js";

/** What `progress` shows while only the shaders are missing. */
const ALMOST_READY = 0.99;

/** What the Babylon adapter's physics guards, and the benchmarks, need beyond the public members. */
export interface StreamerParts {
  readonly budget: FrameBudget;
  readonly colliders: Colliders;
  readonly chunks: ChunkScheduler;
  readonly jobs: JobQueue;
  readonly sources: SourceSet;
}

const partsByStreamer = new WeakMap<Streamer, StreamerParts>();

export function partsOf(streamer: Streamer): StreamerParts {
  return partsByStreamer.get(streamer) as StreamerParts;
}

/** Streams a world into any `SceneSink`, which it then owns. `WorldStream` is this with Babylon attached. */
export class Streamer {
  /** What the instances of foliage cells refer to. */
  readonly foliageModels: readonly FoliageModel[];
  readonly #options: StreamerOptions;
  readonly #sink: SceneSink;
  readonly #simd: boolean;
  readonly #budget: FrameBudget;
  readonly #executor: Executor;
  readonly #chunks: ChunkScheduler;
  readonly #jobs: JobQueue;
  readonly #colliders: Colliders;
  /** Undefined in a world without plants to draw. */
  readonly #foliage: FoliageScheduler | undefined;
  readonly #watch: ScatterWatch;
  readonly #sources: SourceSet;
  readonly #guard: OperatorGuard;
  readonly #waits = new Waits(() => this.#runFrame());
  #viewDistance = 4000;
  #maxScreenError = 8;
  #foliageDensity = 1;
  #foliageDistanceScale = 1;
  #progress = 0;
  #hasStarted = false;
  #isDisposed = false;

  constructor(world: World, sink: SceneSink, options: StreamerOptions = {}) {
    const { terrain } = groundOf(world);
    this.#options = checkStreamerOptions(options);
    this.#sink = checkObject("sink", sink, "a SceneSink");
    for (const name of ["begin", "isReady", "tidy", "dispose"] as const)
      checkFunction(`sink.${name}`, Reflect.get(sink, name));
    this.#simd = terrain.workspace.kernels.simd;
    const clock = (): number => options.clock?.() ?? performance.now();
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
    this.#executor = options.createExecutor?.(host) ?? createExecutor(terrain, host, options);
    const onFailure = (error: WorldError): void => {
      this.#waits.rejectAll(error);
      options.onError?.(error);
    };
    this.#guard = new OperatorGuard(onFailure);
    this.#jobs = new JobQueue(this.#executor, onFailure);
    this.#chunks = new ChunkScheduler({
      ground: () => groundOf(world),
      sink: { begin: () => this.#foliage?.drawn.begin(sink) ?? sink.begin() },
      jobs: this.#jobs,
      anchors: () => this.#sources.anchors,
      maxScreenError: () => this.#maxScreenError,
    });
    this.#colliders = new Colliders(() => groundOf(world), sink);
    this.#colliders.setEnabled(options.colliders ?? true);
    const models = (this.foliageModels = modelsOf(Scatter.of(terrain), options.ownAssets ?? []));
    if (models.length > 0) {
      this.#foliage = new FoliageScheduler({
        sink,
        models,
        jobs: this.#jobs,
        ground: () => this.#chunks.shownGround,
        anchors: () => this.#sources.anchors,
        ranges: () => this.foliageRanges,
        density: () => this.#foliageDensity,
        warn: (message) => this.#warn(message),
      });
    }
    this.#watch = new ScatterWatch({
      models,
      ground: () => groundOf(world),
      places: () => this.#sources.places,
      isHeard: () =>
        options.hearsScatter?.() ?? (options.onScatterEnter ?? options.onScatterLeave) !== undefined,
      onEnter: (item) => options.onScatterEnter?.(item),
      onLeave: (item) => options.onScatterLeave?.(item),
    });
    this.#sources = new SourceSet({
      chunks: this.#chunks,
      colliders: this.#colliders,
      foliage: this.#foliage,
      watch: this.#watch,
    });
    const tidying = {
      get hasStep(): boolean {
        return sink.isUntidy;
      },
      step: () => sink.tidy(),
    };
    this.#budget.addTasks(
      // These two go first, so that workers are busy while the main thread does the rest.
      this.#chunks.refreshing,
      this.#jobs,
      this.#colliders.ground,
      this.#watch.rounds,
      ...this.#chunks.laterTasks,
      ...(this.#foliage ? [this.#foliage, this.#foliage.seating] : []),
      this.#executor,
      ...this.#colliders.lastTasks,
      tidying,
    );
    partsByStreamer.set(this, {
      budget: this.#budget,
      colliders: this.#colliders,
      chunks: this.#chunks,
      jobs: this.#jobs,
      sources: this.#sources,
    });

    this.viewDistance = options.viewDistance ?? this.viewDistance;
    this.frameBudgetMs = options.frameBudgetMs ?? this.frameBudgetMs;
    this.maxScreenError = options.maxScreenError ?? this.maxScreenError;
    this.foliageDensity = options.foliageDensity ?? this.foliageDensity;
    this.foliageDistanceScale = options.foliageDistanceScale ?? this.foliageDistanceScale;
    if (!this.#simd) {
      this.#warn(
        "WebAssembly with SIMD is unavailable, so the same terrain is generated more slowly in JavaScript. " +
          "Under a content-security policy, allow `script-src 'wasm-unsafe-eval'`.",
      );
    }
  }

  /** How far ground is drawn. */
  get viewDistance(): number {
    return this.#viewDistance;
  }

  set viewDistance(distance: number) {
    this.#viewDistance = checkNumber("viewDistance", distance, 0, MAX_VIEW_DISTANCE);
    this.#foliage?.invalidate();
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
    this.#chunks.invalidate();
  }

  /** The share of plants that is sent, from 0 to 1. */
  get foliageDensity(): number {
    return this.#foliageDensity;
  }

  set foliageDensity(share: number) {
    this.#foliageDensity = checkNumber("foliageDensity", share, ...SETTING_LIMITS.foliageDensity);
    this.#foliage?.invalidate();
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
    this.#foliage?.invalidate();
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
      runningJobs: this.#chunks.runningJobs,
      colliders: this.#colliders.ground.built,
      instances: this.#foliage?.instances ?? 0,
      frameMs: this.#budget.frameMs,
      overruns: this.#budget.overruns,
      urgentColliders: this.#colliders.urgentBuilds,
      workers: this.#executor.workers,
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
      colliderTileSize: this.#colliders.ground.size,
      whenReady: (only) => this.#whenReady(only),
      remove: (gone) => this.#sources.remove(gone),
      report: (error) => this.#options.onError?.(error),
    });
    this.#sources.add(source);
    return source;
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

  /** One frame's work. */
  update(): void {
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
      isMet: () =>
        this.#pendingJobs === 0 && this.#sink.isReady() && this.#sources.fixtures?.isReady() !== false,
    });
  }

  /** Ends its workers and disposes the sink. Safe to repeat. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.#waits.rejectAll(disposedError());
    for (const source of this.#sources.all) source.dispose();
    this.#executor.dispose();
    this.#colliders.setEnabled(false);
    this.#chunks.dispose();
    this.#jobs.dispose();
    this.#foliage?.dispose();
    try {
      this.#sources.fixtures?.dispose();
      this.#sink.dispose();
    } finally {
      this.#watch.dispose();
    }
  }

  get #pendingJobs(): number {
    if (this.#isDisposed) return 0;
    const colliders = this.#colliders.pending;
    const plants = (this.#foliage?.pending ?? 0) + Number(this.#watch.rounds.isPending);
    const rest = (this.#sources.fixtures?.pending ?? 0) + Number(this.#sink.isUntidy);
    return this.#chunks.pendingChanges + this.#jobs.pending + colliders + plants + rest;
  }

  /** A sink's failure is for `whenReady` to report. */
  get #isDrawable(): boolean {
    try {
      return this.#sink.isReady();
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
      isMet: () => pin.isReady() && this.#sink.isReady(),
      onEnd: () => pin.release(),
    });
  }

  #beginWait(): void {
    if (this.#isDisposed) throw disposedError();
    this.#budget.charge(() => this.#readSources());
    // A source's error may have reached a listener that disposed the stream.
    if (this.#isDisposed) throw disposedError();
    this.#chunks.retryFailures();
    this.#jobs.retryFailures();
    this.#guard.forget();
  }

  #readSources(): void {
    this.#hasStarted = true;
    this.#options.onFrameStart?.();
    this.#sources.refresh();
  }

  #runFrame(): void {
    // A listener that the stream has called may call back into it.
    if (this.#isDisposed || this.#budget.isCharging) return;
    try {
      this.#budget.charge(() => {
        this.#chunks.beginFrame();
        this.#readSources();
        this.#colliders.beginFrame();
        this.#foliage?.beginFrame();
        this.#guard.run(() => this.#budget.runTasks());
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
