import type { Ground } from "../ground/ground.js";
import { ChunkLoader } from "./chunk-loader.js";
import type { Anchor } from "../features/surface/demand.js";
import type { Task } from "./frame-budget.js";
import { Installer } from "./installer.js";
import type { JobQueue } from "./job-queue.js";
import { measureReadiness, planChanges, type Plan } from "../features/surface/plan.js";
import { Quadtree, type QuadNode } from "../features/surface/quadtree.js";
import { Refresher } from "./refresher.js";
import type { SceneSink } from "./scene-sink.js";

/** While the last plan still has work to give, a new one is made only every so many frames. */
const BUSY_PLAN_INTERVAL = 4;

export interface SchedulerParts {
  readonly sink: Pick<SceneSink, "begin">;
  readonly jobs: JobQueue;
  ground(): Ground;
  anchors(): readonly Anchor[];
  maxScreenError(): number;
}

/** Keeps the drawn chunks in step with the sources: plan, load, install, and plan again. */
export class ChunkScheduler implements Task {
  readonly #parts: SchedulerParts;
  readonly #tree: Quadtree;
  readonly #loader: ChunkLoader;
  readonly #installer: Installer;
  readonly #refresher: Refresher;
  #planning: Generator<void, Plan> | undefined;
  #isStale = false;
  #framesSincePlan = Infinity;

  constructor(parts: SchedulerParts) {
    this.#parts = parts;
    this.#tree = new Quadtree(parts.ground().cellSize);
    this.#loader = new ChunkLoader(parts.jobs, {
      edits: () => this.#refresher.ground.edits,
      onNews: () => this.invalidate(),
      onSettled: () => {
        this.#refresher.rounds.wake();
        this.#installer.wake();
      },
    });
    const shared = { tree: this.#tree, sink: parts.sink, loader: this.#loader };
    const onNews = (): void => this.invalidate();
    this.#installer = new Installer(
      { ...shared, isLocked: (node) => this.#refresher.isLocked(node) },
      onNews,
    );
    this.#refresher = new Refresher({
      ...shared,
      installer: this.#installer,
      ground: () => parts.ground(),
      onNews,
    });
  }

  /** Showing edits. */
  get refreshing(): Task {
    return this.#refresher.rounds;
  }

  /** Planning, and installing results. */
  get laterTasks(): Task[] {
    return [this, this.#installer];
  }

  /** The state of the ground that every chunk in the scene shows. */
  get shownGround(): Ground {
    return this.#refresher.shown;
  }

  get chunks(): number {
    return this.#installer.chunks;
  }

  get runningJobs(): number {
    return this.#loader.runningJobs;
  }

  /** A plan that is due counts as one, and so do the edits that are not shown yet. */
  get pendingChanges(): number {
    return (
      this.#installer.pendingChanges +
      (this.#isStale || this.#planning ? 1 : 0) +
      Number(this.#refresher.rounds.isPending)
    );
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
    this.#refresher.beginFrame();
    this.#installer.wake();
  }

  /** Asks for a new plan. */
  invalidate(): void {
    this.#isStale = true;
  }

  retryFailures(): void {
    this.#loader.forgetFailures();
    this.#refresher.retryFailures();
    this.invalidate();
  }

  /** Returns a test of whether the edits made so far are shown. */
  markEdits(): () => boolean {
    return this.#refresher.rounds.mark();
  }

  readinessOf(anchor: Anchor): { done: number; missing: number } {
    return measureReadiness({ tree: this.#tree, maxScreenError: this.#parts.maxScreenError() }, anchor);
  }

  dispose(): void {
    this.#planning = undefined;
    this.#isStale = false;
    this.#refresher.dispose();
    this.#installer.abort();
    this.#installer.follow([]);
    this.#installer.chunks = 0;
    this.#loader.dispose();
    for (const root of this.#tree.roots) this.#tree.forget(root);
  }
}
