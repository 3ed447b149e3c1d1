import { findDifferences, groupDifferences } from "../ground/difference.js";
import type { GridRange } from "../ground/edit-tree.js";
import type { Ground } from "../ground/ground.js";
import { touches } from "../base/geometry.js";
import { CHUNK_CELLS, type ChunkAddress } from "../features/surface/chunk-layout.js";
import { footprintOf } from "../features/surface/snapshot.js";
import type { ChunkLoader } from "./chunk-loader.js";
import type { Installer } from "./installer.js";
import type { QuadNode, Quadtree } from "../features/surface/quadtree.js";
import { Rounds, WAIT, type Round } from "./rounds.js";
import type { SceneSink, SinkTransaction } from "./scene-sink.js";

/** Chunks that are being built or wait to be prepared. It bounds the memory of a round that changes everything. */
const IN_FLIGHT = 16;
/** When this many rounds in a row have held up a change of detail, the next gives way to it, for so many frames at most. */
const MAX_SETBACKS = 2;
const GRACE_FRAMES = 12;

export interface RefresherParts {
  readonly tree: Quadtree;
  readonly sink: Pick<SceneSink, "begin">;
  readonly loader: ChunkLoader;
  readonly installer: Installer;
  ground(): Ground;
  /** The plan is out of date. */
  onNews(): void;
}

function within(areas: readonly GridRange[], address: ChunkAddress): GridRange[] {
  const footprint = footprintOf(address);
  return areas.filter((area) => touches(area, footprint));
}

/** Builds the shown chunks that edits have changed again, and swaps them all in one transaction. */
export class Refresher {
  readonly rounds = new Rounds(
    () => !this.#isDisposed && (this.#retries || this.#parts.ground().edits !== this.#ground.edits),
    () => this.#refresh(),
  );
  /** The ground of the last round that has ended. */
  shown: Ground;
  readonly #parts: RefresherParts;
  /** What new jobs are built from. Outside the present round's nodes, it is what every shown chunk was built from. */
  #ground: Ground;
  /** The nodes that the present round touches. Their level of detail must not change until it ends. */
  #locked = new Set<QuadNode>();
  #heldUp = new Set<QuadNode>();
  #setbacks = 0;
  /** Shown as they were, because their jobs failed. */
  readonly #failed = new Set<QuadNode>();
  #retries = false;
  #isDisposed = false;

  constructor(parts: RefresherParts) {
    this.#parts = parts;
    this.shown = this.#ground = parts.ground();
  }

  get ground(): Ground {
    return this.#ground;
  }

  isLocked(node: QuadNode): boolean {
    return this.#locked.has(node);
  }

  beginFrame(): void {
    this.rounds.beginFrame();
  }

  retryFailures(): void {
    this.#retries = this.#failed.size > 0;
  }

  dispose(): void {
    this.#isDisposed = true;
    this.rounds.abort();
  }

  *#refresh(): Round {
    const { installer, loader, sink } = this.#parts;
    if (this.#setbacks >= MAX_SETBACKS) {
      const until = this.rounds.busyFrames + GRACE_FRAMES;
      while (this.rounds.busyFrames < until && installer.hasChangeAt((node) => this.#heldUp.has(node)))
        yield WAIT;
      this.#setbacks = 0;
    }

    const ground = this.#parts.ground();
    const boxes = groupDifferences(yield* findDifferences(this.#ground, ground), CHUNK_CELLS, 0);
    const areas = boxes.map(({ min, max }) => ({ minX: min.x, minZ: min.z, maxX: max.x, maxZ: max.z }));
    const isTouched = (address: ChunkAddress): boolean => within(areas, address).length > 0;
    while (installer.isInstalling((node) => isTouched(node) || this.#failed.has(node))) yield WAIT;

    this.#ground = ground;
    this.#lock(areas);
    loader.forget(isTouched);
    loader.follow(installer.waiting);
    const nodes = [...this.#locked].filter((node) => node.isShown).sort((a, b) => a.level - b.level);
    let transaction = nodes.length > 0 ? sink.begin() : undefined;
    try {
      if (transaction) yield* this.#prepare(transaction, nodes);
      const prepared = transaction;
      transaction = undefined;
      this.shown = ground;
      this.#unlock();
      // Last, because it calls the game's listeners, which may throw or dispose the stream.
      prepared?.commit();
    } finally {
      transaction?.abort();
      this.#locked = new Set();
    }
  }

  #lock(areas: readonly GridRange[]): void {
    const visit = (node: QuadNode, near: readonly GridRange[]): void => {
      const touching = within(near, node);
      if (touching.length === 0) return;
      this.#locked.add(node);
      if (!node.isSplit) return;
      // A merge must not be decided by the error that the old ground had.
      node.error = undefined;
      for (const child of node.children) visit(child, touching);
    };
    for (const root of this.#parts.tree.roots) visit(root, areas);
    for (const failed of this.#failed) {
      for (let node: QuadNode | undefined = failed; node && failed.isShown; node = node.parent)
        this.#locked.add(node);
    }
    this.#failed.clear();
    this.#retries = false;
  }

  #unlock(): void {
    const locked = (this.#heldUp = this.#locked);
    this.#locked = new Set();
    this.#setbacks = this.#parts.installer.hasChangeAt((node) => locked.has(node)) ? this.#setbacks + 1 : 0;
    this.#parts.installer.wake();
    if (locked.size > 0) this.#parts.onNews();
  }

  *#prepare(transaction: SinkTransaction, nodes: readonly QuadNode[]): Round {
    const { loader } = this.#parts;
    for (const node of nodes.slice(0, IN_FLIGHT)) loader.rush(node);
    for (const [index, node] of nodes.entries()) {
      while (loader.isRushing(node)) yield WAIT;
      const chunk = loader.takeRushed(node);
      if (index + IN_FLIGHT < nodes.length) loader.rush(nodes[index + IN_FLIGHT]);
      if (!chunk) {
        this.#failed.add(node);
        continue;
      }
      transaction.add(chunk);
      node.learnFrom(chunk);
      loader.recycle(chunk);
      yield;
      for (let state = transaction.advance(); state !== "ready"; state = transaction.advance()) {
        yield state === "waiting" ? WAIT : undefined;
      }
    }
  }
}
