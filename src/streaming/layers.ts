import { messageOf, WorldError } from "../base/errors.js";
import type { Ground } from "../ground/ground.js";
import type { FrameBudget } from "./frame-budget.js";
import { checkGameLayer } from "./game-layer.js";
import { GroundChanges } from "./ground-changes.js";
import type { JobQueue } from "./job-queue.js";
import { LayerRunner, type LayerHost } from "./layer-runner.js";
import type { SceneSink } from "./scene-sink.js";
import type { SourceState } from "./source.js";
import type { LayerHandle, OwnLayer, Readiness, StreamLayer, StreamTile } from "./stream-layer.js";

export interface LayersParts extends Pick<LayerHost, "sources"> {
  readonly budget: FrameBudget;
  readonly jobs: JobQueue;
  readonly sink: SceneSink;
  readonly ground: () => Ground;
  readonly onFailure: (error: WorldError) => void;
}

/** All layers of one stream. */
export class Layers implements LayerHost {
  frame = 0;
  /** Somebody waits for all changes up to this time. */
  awaitedTime = -Infinity;
  readonly changes: GroundChanges;
  readonly jobs: JobQueue;
  readonly sink: SceneSink;
  readonly runners = new Set<LayerRunner>();
  readonly #parts: LayersParts;
  readonly #reported = new Set<string>();
  #gameLayers = 0;

  constructor(parts: LayersParts) {
    this.#parts = parts;
    this.changes = new GroundChanges(parts.ground);
    this.jobs = parts.jobs;
    this.sink = parts.sink;
  }

  get pending(): number {
    let count = 0;
    for (const { pending } of this.runners) count += pending;
    return count;
  }

  sources(areDrawn: boolean): readonly SourceState[] {
    return this.#parts.sources(areDrawn);
  }

  /** The game's operators run inside some builds. A failure of theirs is reported, and does not end the render loop. */
  add<Tile extends StreamTile, Content>(
    layer: OwnLayer<Tile, Content>,
    wrap?: (cause: unknown) => WorldError | undefined,
  ): LayerRunner<Tile, Content> {
    const runner = new LayerRunner(layer, this, (error) => {
      const failure = error instanceof WorldError && error.code === "operator-failed" ? error : wrap?.(error);
      if (failure) this.#report(failure);
      return failure !== undefined;
    });
    this.runners.add(runner);
    this.#parts.budget.addTasks(runner);
    runner.invalidate();
    return runner;
  }

  /** All errors of a game's own layer are reported. */
  addGameLayer<Tile extends StreamTile, Content>(layer: StreamLayer<Tile, Content>): LayerHandle {
    const checked = checkGameLayer(layer);
    const subject = `The game's layer ${++this.#gameLayers}`;
    const runner = this.add(
      checked,
      (cause) => new WorldError("job-failed", `${subject} failed: ${messageOf(cause)}`, { cause }),
    );
    return {
      invalidate: () => runner.invalidate(true),
      spoil: (key) => runner.spoil(key),
      dispose: () => this.remove(runner),
    };
  }

  remove(runner: LayerRunner): void {
    this.runners.delete(runner);
    this.#parts.budget.removeTask(runner);
    runner.dispose();
  }

  beginFrame(): void {
    this.frame++;
    this.changes.forget();
    for (const runner of this.runners) runner.beginFrame();
  }

  noteSourcesMoved(areDrawn: boolean, isSudden = true): void {
    for (const runner of this.runners) {
      if (runner.layer.isDrawn && !areDrawn) continue;
      runner.invalidate(isSudden);
      runner.layer.onSourcesMoved?.();
    }
  }

  /** Returns a test of whether the changes made so far are in the scene: in all layers, or in some. */
  mark(runners: Iterable<LayerRunner> = this.runners): () => boolean {
    const time = this.changes.time++;
    if (runners === this.runners) this.awaitedTime = time;
    for (const runner of runners) runner.beginFrame();
    return () => [...runners].every(({ staleSince }) => staleSince > time);
  }

  readinessOf(source: SourceState): Readiness[] {
    const runners = [...this.runners].filter(({ layer }) => source.viewRadius > 0 || !layer.isDrawn);
    return runners.map((runner) => runner.readinessOf(source));
  }

  /** Whether all that is in the scene can be drawn. */
  isReady(): boolean {
    return this.sink.isReady() && [...this.runners].every(({ layer }) => layer.isReady?.() ?? true);
  }

  /** A new wait must hear of a failure that lasts. */
  retry(): void {
    this.#reported.clear();
    for (const runner of this.runners) runner.retry();
  }

  /** The last to be added goes first. Each is disposed even if a listener of another throws. */
  dispose(): void {
    const runner = [...this.runners].at(-1);
    if (!runner) return this.changes.forget();
    this.runners.delete(runner);
    try {
      runner.dispose();
    } finally {
      this.dispose();
    }
  }

  /** An operator that fails in one place tends to fail in many, so only the first of its failures is reported. */
  #report(error: WorldError): void {
    const [subject] = error.message.split(" failed");
    if (this.#reported.has(subject)) return;
    this.#reported.add(subject);
    this.#parts.onFailure(error);
  }
}
