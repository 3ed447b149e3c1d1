import type { Executor, JobOutcome } from "../jobs/executor.js";
import type { WorldError } from "../math/errors.js";
import { ChunkLoader } from "./chunk-loader.js";
import type { Anchor } from "./demand.js";
import type { Task } from "./frame-budget.js";
import { Installer } from "./installer.js";
import { measureReadiness, planChanges, type Plan } from "./plan.js";
import { Quadtree, type QuadNode } from "./quadtree.js";
import type { SceneSink } from "./scene-sink.js";

/** While the last plan still has work to give, a new one is made only every so many frames. */
const BUSY_PLAN_INTERVAL = 4;

export interface SchedulerParts {
  readonly cellSize: number;
  readonly sink: SceneSink;
  readonly executor: Executor;
  anchors(): readonly Anchor[];
  maxScreenError(): number;
  onFailure(error: WorldError): void;
}

/** Keeps the drawn chunks in step with the sources: plan, load, install, and plan again. */
export class ChunkScheduler implements Task {
  readonly #parts: SchedulerParts;
  readonly #tree: Quadtree;
  readonly #loader: ChunkLoader;
  readonly #installer: Installer;
  #planning: Generator<void, Plan> | undefined;
  #isStale = false;
  #framesSincePlan = Infinity;

  constructor(parts: SchedulerParts) {
    this.#parts = parts;
    this.#tree = new Quadtree(parts.cellSize);
    this.#loader = new ChunkLoader(parts.executor, {
      onNews: () => this.invalidate(),
      onFailure: (error) => parts.onFailure(error),
    });
    this.#installer = new Installer({ tree: this.#tree, sink: parts.sink, loader: this.#loader }, () =>
      this.invalidate(),
    );
  }

  /** In their order: planning, submitting jobs, installing results, and the executor's own main-thread work. */
  get tasks(): Task[] {
    return [this, this.#loader, this.#installer, this.#parts.executor];
  }

  get chunks(): number {
    return this.#installer.chunks;
  }

  get runningJobs(): number {
    return this.#loader.runningJobs;
  }

  /** A plan that is due counts as one. */
  get pendingChanges(): number {
    return this.#installer.pendingChanges + (this.#isStale || this.#planning ? 1 : 0);
  }

  get hasStep(): boolean {
    const interval = this.#installer.pendingChanges > 0 ? BUSY_PLAN_INTERVAL : 1;
    return this.#planning !== undefined || (this.#isStale && this.#framesSincePlan >= interval);
  }

  /** One step of planning. */
  step(): void {
    if (!this.#planning) {
      this.#isStale = false;
      this.#framesSincePlan = 0;
      this.#planning = planChanges({
        tree: this.#tree,
        anchors: this.#parts.anchors(),
        maxScreenError: this.#parts.maxScreenError(),
        hasFailed: (node: QuadNode) => this.#loader.hasFailed(node),
      });
    }
    const progress = this.#planning.next();
    if (!progress.done) return;
    this.#planning = undefined;
    this.#isStale ||= progress.value.isProvisional;
    this.#installer.follow(progress.value.changes);
    this.#loader.follow(this.#installer.waiting);
  }

  beginFrame(): void {
    this.#framesSincePlan++;
    this.#installer.wake();
  }

  /** Asks for a new plan. */
  invalidate(): void {
    this.#isStale = true;
  }

  settle(outcome: JobOutcome): void {
    this.#loader.settle(outcome);
    this.#installer.wake();
    // A worker should not wait for the next frame to get its next job.
    if (this.#loader.hasStep) this.#loader.step();
  }

  retryFailures(): void {
    this.#loader.forgetFailures();
    this.invalidate();
  }

  readinessOf(anchor: Anchor): { done: number; missing: number } {
    return measureReadiness({ tree: this.#tree, maxScreenError: this.#parts.maxScreenError() }, anchor);
  }

  dispose(): void {
    this.#planning = undefined;
    this.#isStale = false;
    this.#installer.abort();
    this.#installer.follow([]);
    this.#installer.chunks = 0;
    this.#loader.dispose();
    for (const root of this.#tree.roots) this.#tree.forget(root);
  }
}
