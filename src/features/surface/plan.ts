/** Level-of-detail selection: compares the quadtree with what the sources ask for, and lists the next changes. */
import { distanceToArea } from "../../base/geometry.js";
import { keepRadius, type SourceState } from "../../streaming/source.js";
import { Demand } from "./demand.js";
import { PRIORITY } from "../../streaming/job-queue.js";
import type { QuadNode, Quadtree } from "./quadtree.js";

/** One step of the tree, and one transaction of the sink. */
export interface Change {
  /**
   * "measure" is a merge that is decided once the node's chunk has shown its error. "finish" replaces a draft. No plan lists a
   * "rebuild": edits do.
   */
  readonly kind: "show" | "hide" | "split" | "merge" | "measure" | "finish" | "rebuild";
  readonly node: QuadNode;
  /** The nodes whose chunks it puts into the scene. */
  readonly needs: readonly QuadNode[];
  priority: number;
}

/** The nodes whose chunks a change takes out of the scene, or replaces. */
export function leaving({ kind, node }: Change): readonly QuadNode[] {
  return kind === "merge" || kind === "measure" ? node.children : [node];
}

export interface Plan {
  /** Most urgent first, and each after those that it waits for. */
  readonly changes: Change[];
  /** Vacant nodes were split or merged on the way, so another plan may find more. */
  readonly isProvisional: boolean;
}

export interface PlanInput {
  readonly tree: Quadtree;
  readonly sources: readonly SourceState[];
  readonly maxScreenError: number;
  hasFailed(node: QuadNode): boolean;
}

/** Counted in pairs of a node and a source. */
const WORK_PER_STEP = 512;
/** A merge waits behind all else until its chunks are this much finer than needed. Then it goes first, to bound memory. */
const OVERDUE_MERGE_RATIO = 0.3;

class Planner {
  readonly #input: PlanInput;
  readonly #demand: Demand;
  readonly #changes: Change[] = [];
  readonly #drafts: QuadNode[] = [];
  readonly #mergeCandidates: QuadNode[] = [];
  /** The highest priority that each split was asked with, and its change if it needs one. */
  readonly #splits = new Map<QuadNode, { priority: number; change?: Change; isPossible: boolean }>();
  /** Nodes that must stay split, because a planned split depends on their children. */
  readonly #held = new Set<QuadNode | undefined>();
  #isProvisional = false;

  constructor(input: PlanInput) {
    this.#input = input;
    this.#demand = new Demand(input.maxScreenError);
  }

  *run(): Generator<undefined, Plan> {
    const { tree, sources } = this.#input;
    for (const { x, z, viewRadius } of sources) tree.rootsAround(x, z, viewRadius);

    const nodes = tree.roots;
    const sourceLists = nodes.map(() => sources);
    let work = 0;
    for (let node = nodes.pop(); node; node = nodes.pop()) {
      const around = sourceLists.pop() ?? sources;
      // The tree may change while this plan is paused.
      if (node.isLeaf) this.#visitLeaf(node, around);
      if (node.isSplit) {
        if (!this.#demand.assess(node, around).staysSplit) this.#mergeCandidates.push(node);
        const nearby = around.length > 1 ? sourcesReaching(node, around) : around;
        for (const child of node.children) {
          nodes.push(child);
          sourceLists.push(nearby);
        }
      }
      work += 1 + around.length + 8 * (this.#splits.has(node) ? 1 : 0);
      if (work < WORK_PER_STEP) continue;
      work = 0;
      yield;
    }

    for (const [index, node] of this.#mergeCandidates.reverse().entries()) {
      this.#considerMerge(node);
      if (index % 64 === 63) yield;
    }
    const changing = new Set(this.#changes.flatMap(leaving));
    for (const node of this.#drafts)
      if (!changing.has(node)) this.#add("finish", node, [node], PRIORITY.inView + 1 / node.level);
    this.#changes.sort((a, b) => b.priority - a.priority || b.node.level - a.node.level);
    return { changes: this.#changes, isProvisional: this.#isProvisional };
  }

  #visitLeaf(node: QuadNode, sources: readonly SourceState[]): void {
    const demand = this.#demand.assess(node, sources);
    if (node.isShown) {
      if (!demand.isKept) this.#add("hide", node, [], PRIORITY.urgent);
      else if (demand.wantsSplit && node.level > 0) this.#requestSplit(node, demand.priority(node, sources));
      else if (node.isDraft) this.#drafts.push(node);
    } else if (demand.isOversize || demand.isAwaitedFiner) {
      this.#requestSplit(node, demand.priority(node, sources));
    } else if (demand.isInRange) {
      this.#add("show", node, [node], demand.priority(node, sources));
    } else if (!node.parent) {
      this.#input.tree.forget(node);
    }
  }

  /** Returns nothing where the change needs a chunk that could not be built. */
  #add(
    kind: Change["kind"],
    node: QuadNode,
    needs: readonly QuadNode[],
    priority: number,
  ): Change | undefined {
    if (needs.some((needed) => this.#input.hasFailed(needed))) return undefined;
    const change = { kind, node, needs, priority };
    this.#changes.push(change);
    return change;
  }

  /** Asks for a split, and first for those of coarser neighbours. Returns whether it can ever happen. */
  #requestSplit(node: QuadNode, priority: number): boolean {
    const { tree, sources } = this.#input;
    const earlier = this.#splits.get(node);
    if (earlier && earlier.priority >= priority) return earlier.isPossible;

    let isPossible = true;
    this.#held.add(node).add(node.parent);
    for (const neighbour of tree.neighbours(node)) {
      if (neighbour.level === node.level) this.#held.add(neighbour.parent);
      else isPossible = this.#requestSplit(neighbour, priority) && isPossible;
    }

    let change = earlier?.change;
    if (change) {
      change.priority = priority;
    } else if (node.isShown && isPossible) {
      const needs = node.children.filter((child) => this.#demand.assess(child, sources).isKept);
      change = this.#add("split", node, needs, priority);
      isPossible = change !== undefined;
    } else if (!node.isShown && tree.canSplit(node)) {
      node.isSplit = this.#isProvisional = true;
    }
    this.#splits.set(node, { priority, change, isPossible });
    return isPossible;
  }

  #considerMerge(node: QuadNode): void {
    const { tree, sources } = this.#input;
    if (this.#held.has(node) || !tree.canMerge(node)) return;

    const demand = this.#demand.assess(node, sources);
    if (node.children.every((child) => !child.isShown)) {
      if (demand.isInRange) return;
      node.merge();
      this.#isProvisional = true;
    } else if (demand.isKept) {
      const priority = demand.errorRatio < OVERDUE_MERGE_RATIO ? PRIORITY.near : PRIORITY.rest;
      this.#add(node.error === undefined ? "measure" : "merge", node, [node], priority);
    }
  }
}

function sourcesReaching(node: QuadNode, sources: readonly SourceState[]): readonly SourceState[] {
  return sources.filter(({ x, z, viewRadius }) => distanceToArea(x, z, node) <= keepRadius(viewRadius));
}

/** Pauses often enough to fit a frame budget. Nodes that show nothing are split and merged on the spot. */
export function planChanges(input: PlanInput): Generator<undefined, Plan> {
  return new Planner(input).run();
}

/** Counts the leaves that are good enough for a source to be ready, and estimates the chunks still to come. */
export function measureReadiness(
  { tree, maxScreenError }: Pick<PlanInput, "tree" | "maxScreenError">,
  source: SourceState,
): { done: number; missing: number } {
  const demand = new Demand(maxScreenError);
  const sources = [source];
  const nodes = tree.rootsAround(source.x, source.z, source.viewRadius);
  let done = 0;
  let missing = 0;
  for (let node = nodes.pop(); node; node = nodes.pop()) {
    if (!demand.assess(node, sources).isInRange) continue;
    if (node.isSplit) nodes.push(...node.children);
    else if (demand.isNear) missing += 12 * node.level;
    else if (!node.isShown || demand.isTooCoarse) missing += 4;
    else done++;
  }
  return { done, missing };
}
