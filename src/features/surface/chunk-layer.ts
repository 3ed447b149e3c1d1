/**
 * The drawn ground as a stream layer. Its tiles are changes to the quadtree, and each is gone once it is made: one split or merge,
 * or the new chunks of a group that edits have changed. Such a group also makes the changes of detail that are planned for its
 * nodes, so neither has to wait for the other.
 */
import type { GroundChange } from "../../streaming/ground-changes.js";
import { PRIORITY } from "../../streaming/job-queue.js";
import type { LayerRunner } from "../../streaming/layer-runner.js";
import type { SourceState } from "../../streaming/source.js";
import type { StreamContext } from "../../streaming/stream-context.js";
import type { OwnLayer, Readiness, Steps, StreamTile } from "../../streaming/stream-layer.js";
import { JobFailed, type TileBuild } from "../../streaming/tile-build.js";
import type { Chunk } from "./chunk.js";
import { ChunkBuffers } from "./chunk-buffer.js";
import { SPLAT_SIDE } from "./chunk-layout.js";
import { leaving, measureReadiness, planChanges, type Change } from "./plan.js";
import { Quadtree, type QuadNode } from "./quadtree.js";
import { takeSnapshot } from "./snapshot.js";
import { createMailLog, packSnapshot } from "./snapshot-mail.js";
import { nodesOver, StaleChunks, type StaleGroup } from "./stale-chunks.js";

/** Of one tile's chunks. It bounds the memory of an edit that changes everything. */
const JOBS_AHEAD = 16;
/** Two finer levels lie between a chunk of this level and the finest, so it is never near a source. */
const DRAFT_LEVEL = 3;
const SMALL_SNAPSHOT_BYTES = 200_000;

interface ChunkTile extends StreamTile {
  readonly node: QuadNode;
  /** Without one, it is the group that the node is stale in. */
  readonly change?: Change;
}

type Made = readonly (Change & { readonly drafts?: readonly QuadNode[] })[];

function keyOf(kind: Change["kind"], { key }: QuadNode): string {
  return `${kind === "measure" ? "merge" : kind} ${key}`;
}

export class ChunkLayer implements OwnLayer<ChunkTile, Made> {
  readonly isDrawn = true;
  readonly runner: LayerRunner<ChunkTile, Made>;
  /** Chunks in the scene. */
  chunks = 0;
  tree: Quadtree;
  stale = new StaleChunks();
  readonly #settings: StreamContext["settings"];
  readonly #layers: StreamContext["layers"];
  readonly #buffers = new ChunkBuffers();
  readonly #sent = createMailLog();
  /** Nodes whose jobs have failed. Those that are shown stay as they were. */
  readonly #failed = new Set<QuadNode>();
  #planned = new Map<QuadNode, Change>();

  constructor({ terrain, layers, settings }: StreamContext) {
    this.#settings = settings;
    this.#layers = layers;
    this.tree = new Quadtree(terrain.cellSize);
    this.runner = layers.add(this);
  }

  get staleSince(): number {
    return this.stale.since;
  }

  *plan(sources: readonly SourceState[]): Generator<ChunkTile | undefined> {
    const { changes, isProvisional } = yield* planChanges({
      tree: this.tree,
      sources,
      maxScreenError: this.#settings.maxScreenError,
      hasFailed: (node) => this.#failed.has(node),
    });
    if (isProvisional) this.runner.invalidate();
    this.#planned = new Map(changes.map((change) => [change.node, change]));
    for (const [index, change] of changes.entries()) {
      const { kind, node } = change;
      // The tree may have changed while the plan was paused.
      if ((kind === "split" || kind === "hide" || kind === "finish") !== node.isShown) continue;
      if (leaving(change).some((leaf) => this.stale.has(leaf))) continue;
      // No two are equal, so a change is always ahead of those that wait for it.
      const priority = change.priority + (changes.length - index) * 1e-9;
      yield { key: keyOf(kind, node), area: node, priority, node, change };
    }
  }

  spoiledBy(change: GroundChange, time: number): string[] {
    const { roots } = this.tree;
    const leaves: QuadNode[] = [];
    const columns = roots.length > 0 && change.difference;
    for (const node of columns ? nodesOver(roots, columns) : []) {
      const planned = this.#planned.get(node);
      if (planned) this.runner.release(keyOf(planned.kind, node));
      if (planned || (node.isSplit && node.error !== undefined)) this.runner.invalidate();
      // A merge must not be decided by the error that the old ground had.
      if (node.isSplit) node.error = undefined;
      else if (node.isShown || planned?.kind === "show") leaves.push(node);
    }
    this.stale.join(leaves, time);
    return [];
  }

  onChangesNoted(): void {
    for (const { nodes } of this.stale.startable) {
      const [node] = nodes;
      this.runner.need({ key: keyOf("rebuild", node), area: node, priority: PRIORITY.urgent, node });
    }
  }

  *build({ node, change }: ChunkTile, build: TileBuild<Made>): Steps<Made> {
    if (change) return yield* this.#buildPlanned(change, build);
    const group = this.stale.start(node);
    if (!group) return [];
    let made: Made | undefined;
    try {
      return (made = yield* this.#buildEdited(group, build)) ?? [];
    } finally {
      this.stale.end(group);
      if (!made) this.stale.join([...group.nodes], group.since);
    }
  }

  commit({ key }: ChunkTile, made: Made): void {
    for (const change of made) {
      const { kind, node, needs } = change;
      this.chunks += needs.length - leaving(change).filter(({ isShown }) => isShown).length;
      for (const leaf of leaving(change)) leaf.isShown = false;
      if (kind === "split") node.isSplit = true;
      if (kind === "merge") node.merge();
      for (const leaf of needs) [leaf.isShown, leaf.isDraft] = [true, change.drafts?.includes(leaf) ?? false];
      if (kind !== "rebuild") this.#planned.delete(node);
      this.stale.replace(node, needs);
    }
    this.runner.drop(key);
    // A finest chunk has no error, so a new one gives no reason for another plan.
    if (made.length === 0 || made.some(({ kind, node }) => kind !== "rebuild" || node.level > 0))
      this.runner.invalidate();
    this.onChangesNoted();
  }

  free(): void {
    // The chunks of a change stay until a later change takes them away.
  }

  readinessOf(source: SourceState): Readiness {
    return measureReadiness({ tree: this.tree, maxScreenError: this.#settings.maxScreenError }, source);
  }

  /** Gives up all that is being built, and has these nodes built again. They are swapped as one, so no crack opens. */
  rebuild(nodes: readonly QuadNode[], time: number): void {
    for (const key of this.runner.keys) this.runner.drop(key);
    this.#planned.clear();
    this.stale.join(nodes, time);
    this.runner.planAfresh();
    this.onRetry();
  }

  onRetry(): void {
    for (const node of this.#failed) if (node.isShown) this.stale.join([node], -Infinity);
    this.#failed.clear();
    this.runner.invalidate();
    this.onChangesNoted();
  }

  onDispose(): void {
    for (const root of this.tree.roots) this.tree.forget(root);
    this.#planned.clear();
    this.#buffers.clear();
    this.#sent.clear();
    this.chunks = 0;
  }

  #isPossible({ kind, node }: Change): boolean {
    if (kind === "show") return node.isLeaf && !node.isShown;
    if (kind === "split") return node.isShown && this.tree.canSplit(node);
    return kind === "merge" ? this.tree.canMerge(node) : node.isShown;
  }

  *#buildPlanned(planned: Change, build: TileBuild<Made>): Steps<Made> {
    const { node, needs } = planned;
    const change: Change = planned.kind === "measure" ? { ...planned, kind: "merge" } : planned;
    const [orders, chunks]: [Steps<Chunk | undefined>[], (Chunk | undefined)[]] = [[], []];
    const drafts = this.#draftsAmong(planned, build);
    for (const need of needs) orders.push(yield* this.#order(need, build, drafts.includes(need)));
    for (const order of orders) chunks.push(yield* order);
    if (chunks.includes(undefined)) return [];
    if (planned.kind === "measure") this.runner.invalidate();

    const isDue = (): boolean => this.#planned.get(node)?.kind === change.kind && this.#isPossible(change);
    if (!isDue()) yield isDue;
    for (const chunk of chunks) yield* this.#add(chunk as Chunk, build);
    return (yield* this.#finish([{ ...change, drafts }], build)) ?? [];
  }

  /** While somebody waits, far chunks are first shown without their places. */
  #draftsAmong({ kind, needs }: Change, { ground }: TileBuild<Made>): readonly QuadNode[] {
    const isHurried = kind !== "finish" && this.#layers.sources(true).some(({ isAwaited }) => isAwaited);
    const { earthworks } = ground.terrain;
    return needs.filter(
      (node) =>
        isHurried &&
        node.level >= DRAFT_LEVEL &&
        earthworks?.leftOut?.(node.size / (SPLAT_SIDE - 1)) &&
        ground.isPlainIn(node),
    );
  }

  /** A node whose job fails stays as it was. It gives nothing if the group must be built again. */
  *#buildEdited({ nodes }: StaleGroup, build: TileBuild<Made>): Steps<Made | undefined> {
    const changes = [...nodes]
      .sort((a, b) => a.level - b.level)
      .flatMap((node): Change | [] => {
        const planned = this.#planned.get(node);
        const isSound = planned?.needs.every((need) => !this.#failed.has(need));
        if (planned && isSound && this.#isPossible(planned)) return planned;
        return node.isShown ? { kind: "rebuild", node, needs: [node], priority: PRIORITY.urgent } : [];
      });
    const needs = changes.flatMap((change) => change.needs);
    const orders: Steps<Chunk | undefined>[] = [];
    for (const index of needs.keys()) {
      while (orders.length < Math.min(index + JOBS_AHEAD, needs.length))
        orders.push(yield* this.#order(needs[orders.length], build));
      const chunk = yield* orders[index];
      if (chunk) yield* this.#add(chunk, build);
    }
    const sound = changes.filter((change) => !change.needs.some((need) => this.#failed.has(need)));
    const isWhole = changes.every((change) => change.kind !== "split" || sound.includes(change));
    return isWhole ? yield* this.#finish(sound, build) : void build.abort();
  }

  /** Queues a node's job, and returns the steps that wait for its chunk. They give nothing if the job fails. */
  *#order(node: QuadNode, build: TileBuild<Made>, isDraft = false): Steps<Steps<Chunk | undefined>> {
    const address = { level: node.level, x: node.x, z: node.z };
    const snapshot = yield* takeSnapshot(build.ground.edits, address);
    const message = snapshot && (yield* packSnapshot(snapshot, node.key, this.#sent));
    const job = build.start({
      kind: "chunk",
      input: { address, message, isDraft: isDraft && !snapshot },
      subject: `The ${node.size} m chunk at x ${node.minX}, z ${node.minZ}`,
      affinity: snapshot && node.key,
      takeSpare: () => this.#buffers.take(snapshot !== undefined),
    });
    // The jobs of one dig should reach the worker in one frame, and a small snapshot takes no time.
    if (message && message.added.length + message.thinned.length > SMALL_SNAPSHOT_BYTES) yield;
    return this.#receive(node, job, build);
  }

  *#receive(node: QuadNode, job: Steps<Chunk | undefined>, build: TileBuild<Made>): Steps<Chunk | undefined> {
    try {
      const chunk = yield* job;
      if (!chunk) {
        this.#sent.delete(node.key);
        return yield* yield* this.#order(node, build);
      }
      this.#failed.delete(node);
      node.learnFrom(chunk);
      return chunk;
    } catch (error) {
      if (!(error instanceof JobFailed)) throw error;
      this.#failed.add(node);
      return undefined;
    }
  }

  *#add(chunk: Chunk, build: TileBuild<Made>): Steps<void> {
    build.transaction.add(chunk);
    this.#buffers.giveBack(chunk);
    yield;
  }

  /** Gives nothing if the tree has moved on while the sink got ready. */
  *#finish(changes: Made, build: TileBuild<Made>): Steps<Made | undefined> {
    for (const change of changes) {
      if (change.kind === "rebuild" || change.kind === "finish") continue;
      for (const { key, isShown } of leaving(change)) if (isShown) build.transaction.remove(key);
    }
    yield* build.prepare();
    return changes.every((change) => this.#isPossible(change)) ? changes : void build.abort();
  }
}
