/** The squares that the ground is divided into. Leaves that share an edge never differ by more than one level. */
import type { Area } from "../../base/geometry.js";
import type { Chunk } from "./chunk.js";
import { chunkKey, chunkSize, type ChunkAddress } from "./chunk-layout.js";

const MIN_ROOT_SIZE = 65536;
/** The edges of a square are numbered: toward less x, more x, less z and more z. */
const EDGES = [0, 1, 2, 3];

export class QuadNode implements ChunkAddress, Area {
  readonly level: number;
  readonly x: number;
  readonly z: number;
  readonly key: string;
  readonly parent: QuadNode | undefined;
  readonly size: number;
  readonly minX: number;
  readonly minZ: number;
  readonly maxX: number;
  readonly maxZ: number;

  /** Taken from the parent until its own chunk has been built once. */
  minY: number;
  maxY: number;
  /** Unknown until its chunk has been built once. */
  error: number | undefined;
  /** Materials in the palette of its last chunk. */
  paletteSize = 0;

  isSplit = false;
  /** Whether its chunk is in the scene. A leaf whose chunk is not is vacant. */
  isShown = false;
  /** The chunk that it shows lacks its places and their roads. */
  isDraft = false;
  #children: readonly QuadNode[] | undefined;

  constructor(address: ChunkAddress, size: number, parent?: QuadNode) {
    this.level = address.level;
    this.x = address.x;
    this.z = address.z;
    this.key = chunkKey(address);
    this.parent = parent;
    this.size = size;
    this.minX = this.x * size;
    this.minZ = this.z * size;
    this.maxX = this.minX + size;
    this.maxZ = this.minZ + size;
    this.minY = parent?.minY ?? -1e6;
    this.maxY = parent?.maxY ?? 1e6;
  }

  /** Made on first use, so that they can be loaded before the split. */
  get children(): readonly QuadNode[] {
    return (this.#children ??= childrenOf(this));
  }

  /** Whether it is a leaf of the tree now, rather than split, merged away or not yet born. */
  get isLeaf(): boolean {
    return !this.isSplit && (this.parent?.isSplit ?? true);
  }

  learnFrom(chunk: Chunk): void {
    this.error = chunk.error;
    this.paletteSize = chunk.palette.length;
    this.minY = chunk.origin.y + chunk.minY;
    this.maxY = chunk.origin.y + chunk.maxY;
  }

  merge(): void {
    this.isSplit = false;
    for (const child of this.children) child.#children = undefined;
  }
}

function childrenOf(node: QuadNode): QuadNode[] {
  return [0, 1, 2, 3].map((quarter) => {
    const address = { level: node.level - 1, x: node.x * 2 + (quarter & 1), z: node.z * 2 + (quarter >> 1) };
    return new QuadNode(address, node.size / 2, node);
  });
}

/** An endless grid of roots, each made when it is first asked for. */
export class Quadtree {
  readonly #roots = new Map<number, QuadNode>();
  readonly #rootLevel: number;
  readonly #rootSize: number;

  constructor(cellSize: number) {
    let level = 0;
    while (chunkSize(level, cellSize) < MIN_ROOT_SIZE) level++;
    this.#rootLevel = level;
    this.#rootSize = chunkSize(level, cellSize);
  }

  get roots(): QuadNode[] {
    return [...this.#roots.values()];
  }

  /** The roots within `radius` of a point, along either axis. */
  rootsAround(x: number, z: number, radius: number): QuadNode[] {
    const size = this.#rootSize;
    const roots: QuadNode[] = [];
    for (let row = Math.floor((z - radius) / size); row * size <= z + radius; row++) {
      for (let column = Math.floor((x - radius) / size); column * size <= x + radius; column++) {
        roots.push(this.#root(column, row));
      }
    }
    return roots;
  }

  /** A vacant root that is not split stands for nothing, and is made again when needed. */
  forget(root: QuadNode): void {
    this.#roots.delete(rootKey(root.x, root.z));
  }

  /** For each edge, the node of the same level across it, or else the coarser leaf that lies there. */
  neighbours(node: QuadNode): QuadNode[] {
    return EDGES.map((edge) => this.#across(node, edge));
  }

  canSplit(node: QuadNode): boolean {
    if (!node.isLeaf) return false;
    for (let edge = 0; edge < 4; edge++) if (this.#across(node, edge).level !== node.level) return false;
    return true;
  }

  canMerge(node: QuadNode): boolean {
    if (!node.isSplit) return false;
    for (let quarter = 0; quarter < 4; quarter++) {
      const child = node.children[quarter];
      if (child.isSplit || this.#across(child, quarter & 1).isSplit) return false;
      if (this.#across(child, 2 + (quarter >> 1)).isSplit) return false;
    }
    return true;
  }

  #root(x: number, z: number): QuadNode {
    let root = this.#roots.get(rootKey(x, z));
    if (!root) {
      root = new QuadNode({ level: this.#rootLevel, x, z }, this.#rootSize);
      this.#roots.set(rootKey(x, z), root);
    }
    return root;
  }

  #across({ parent, x, z }: QuadNode, edge: number): QuadNode {
    const axis = edge >> 1;
    const step = 2 * (edge & 1) - 1;
    if (!parent) return this.#root(x + (1 - axis) * step, z + axis * step);
    const quarter = (x & 1) + 2 * (z & 1);
    const beside = ((quarter >> axis) & 1) === (edge & 1) ? this.#across(parent, edge) : parent;
    return beside.isSplit ? beside.children[quarter ^ (1 << axis)] : beside;
  }
}

/** Within the world's limits, a root's index fits 16 bits on each axis. */
function rootKey(x: number, z: number): number {
  return (x << 16) | (z & 0xffff);
}
