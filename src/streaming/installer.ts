import type { Chunk } from "../features/surface/chunk.js";
import type { ChunkLoader } from "./chunk-loader.js";
import type { Change } from "../features/surface/plan.js";
import type { QuadNode, Quadtree } from "../features/surface/quadtree.js";
import type { SceneSink, SinkTransaction } from "./scene-sink.js";

interface Installation {
  readonly change: Change;
  readonly chunks: readonly Chunk[];
  readonly transaction: SinkTransaction;
  prepared: number;
}

/** The nodes whose chunks a change takes out of the scene. */
function leaving({ kind, node }: Change): readonly QuadNode[] {
  return kind === "merge" ? node.children : [node];
}

/** Carries out changes whose chunks are loaded: one chunk prepared per step, then all swapped in at once. */
export class Installer {
  /** Chunks in the scene. */
  chunks = 0;
  readonly #tree: Quadtree;
  readonly #sink: Pick<SceneSink, "begin">;
  readonly #loader: ChunkLoader;
  readonly #isLocked: (node: QuadNode) => boolean;
  readonly #onFinish: () => void;
  #changes: Change[] = [];
  #current: Installation | undefined;
  /** False once a search has found nothing to start, until something happens that could alter that. */
  #mayStart = false;
  #isWaitingForSink = false;

  constructor(
    parts: {
      tree: Quadtree;
      sink: Pick<SceneSink, "begin">;
      loader: ChunkLoader;
      isLocked: (node: QuadNode) => boolean;
    },
    onFinish: () => void,
  ) {
    this.#isLocked = parts.isLocked;
    this.#tree = parts.tree;
    this.#sink = parts.sink;
    this.#loader = parts.loader;
    this.#onFinish = onFinish;
  }

  /** The changes that have not been started, most urgent first. */
  get waiting(): readonly Change[] {
    return this.#changes;
  }

  get pendingChanges(): number {
    return this.#changes.length + (this.#current ? 1 : 0);
  }

  get hasStep(): boolean {
    return this.#current ? !this.#isWaitingForSink : this.#mayStart;
  }

  /** Whether the change that is under way is at such a node. */
  isInstalling(isAt: (node: QuadNode) => boolean): boolean {
    return this.#current !== undefined && isAt(this.#current.change.node);
  }

  /** Whether any change to the scene, under way or waiting, is at such a node. */
  hasChangeAt(isAt: (node: QuadNode) => boolean): boolean {
    return (
      this.isInstalling(isAt) || this.#changes.some(({ kind, node }) => kind !== "measure" && isAt(node))
    );
  }

  follow(changes: readonly Change[]): void {
    const current = this.#current?.change;
    this.#changes = changes.filter(({ kind, node }) => kind !== current?.kind || node !== current.node);
    this.wake();
  }

  /** Call when a chunk has been loaded or a frame begins. */
  wake(): void {
    this.#mayStart = this.#changes.length > 0;
    this.#isWaitingForSink = false;
  }

  step(): void {
    const current = (this.#current ??= this.#start());
    if (!current) {
      this.#mayStart = false;
    } else if (current.prepared < current.chunks.length) {
      const chunk = current.chunks[current.prepared++];
      current.transaction.add(chunk);
      this.#loader.recycle(chunk);
    } else if (!this.#isPossible(current.change)) {
      this.abort();
      this.#onFinish();
    } else {
      const state = current.transaction.advance();
      this.#isWaitingForSink = state === "waiting";
      if (state === "ready") this.#commit(current);
    }
  }

  abort(): void {
    this.#current?.transaction.abort();
    this.#current = undefined;
  }

  #isPossible({ kind, node }: Change): boolean {
    switch (kind) {
      case "show":
        return node.isLeaf && !node.isShown;
      case "hide":
        return node.isShown;
      case "split":
        return node.isShown && this.#tree.canSplit(node);
      case "merge":
        return this.#tree.canMerge(node);
      case "measure":
        return false;
    }
  }

  #start(): Installation | undefined {
    const isLoaded = (node: QuadNode): boolean => this.#loader.has(node);
    const index = this.#changes.findIndex(
      (change) => change.needs.every(isLoaded) && !this.#isLocked(change.node) && this.#isPossible(change),
    );
    if (index < 0) return undefined;
    const [change] = this.#changes.splice(index, 1);
    const chunks = change.needs.flatMap((node) => this.#loader.take(node) ?? []);
    return { change, chunks, transaction: this.#sink.begin(), prepared: 0 };
  }

  #commit({ change, chunks, transaction }: Installation): void {
    for (const node of leaving(change)) {
      if (!node.isShown) continue;
      transaction.remove(node.key);
      node.isShown = false;
      this.chunks--;
    }
    if (change.kind === "split") change.node.isSplit = true;
    if (change.kind === "merge") change.node.merge();
    change.needs.forEach((node, index) => {
      node.isShown = true;
      node.learnFrom(chunks[index]);
      this.chunks++;
    });
    this.#current = undefined;
    this.#onFinish();
    // Last, because it calls the game's listeners, which may throw or dispose the stream.
    transaction.commit();
  }
}
