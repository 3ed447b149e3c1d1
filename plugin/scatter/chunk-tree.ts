/**
 * The chunks that are drawn, as a quadtree that the plants' vertex shaders walk. An atlas holds each chunk's heights, and four
 * entries for each branch. An entry is one float:
 *
 * - 0 where nothing is drawn;
 * - for a branch, 1 + the index of its own four entries, which run along x and then z;
 * - for a chunk, −(1 + 2 × its slot + (1 if its level is 0) + its morph share / 2).
 */
import type { Scene } from "@babylonjs/core/scene.pure.js";
import type { Area } from "../../src/base/geometry.js";
import { CHUNK_CELLS, CHUNK_SIDE } from "../../src/features/surface/chunk-layout.js";
import { areaOf, type ChunkListener, type DrawnChunk } from "../surface/drawn-chunk.js";
import { FloatAtlas, SLOT_FLOATS } from "./float-atlas.js";

/** Four nodes of this level, one in each quadrant, cover any world. */
export const ROOT_LEVEL = 28;
/** The entry of a node for which the atlas has no room. Its plants keep their own roots, as on level 0. */
const OWN_ROOTS = -2;

export class TreeNode {
  readonly level: number;
  readonly parent: TreeNode | undefined;
  /** Which of its parent's children it is. */
  readonly quarter: number;
  readonly children: (TreeNode | undefined)[] = [undefined, undefined, undefined, undefined];
  chunk: DrawnChunk | undefined;
  entry = 0;
  /** No root in it is further than this from the drawn ground. */
  maxLift = 0;
  /** Of the chunk's heights. */
  slot: number | undefined;
  /** Turns the chunk's error, which is measured square to its slopes, into a height. */
  steepness = 1;
  /** The index of its children's entries. */
  table: number | undefined;

  constructor(level: number, parent?: TreeNode, quarter = 0) {
    this.level = level;
    this.parent = parent;
    this.quarter = quarter;
  }
}

/** Two by two nodes of one level. Those that are empty, or not needed, are missing. */
export interface NodeBlock {
  readonly nodes: (TreeNode | undefined)[];
  minX: number;
  minZ: number;
  /** Of one node, in metres. */
  size: number;
}

function quarterOf(x: number, z: number, shift: number): number {
  return ((x >> shift) & 1) + 2 * ((z >> shift) & 1);
}

/** Returns the greatest rise from a vertex to the next along x or z. */
function copyHeights({ positions, originY }: DrawnChunk, target: Float32Array, first: number): number {
  let rise = 0;
  for (let row = 0, vertex = 0; row < CHUNK_SIDE; row++) {
    for (let column = 0; column < CHUNK_SIDE; column++, vertex++) {
      const y = positions[3 * vertex + 1];
      target[first + vertex] = originY + y;
      const alongX = column > 0 ? Math.abs(y - positions[3 * vertex - 2]) : 0;
      const alongZ = row > 0 ? Math.abs(y - positions[3 * (vertex - CHUNK_SIDE) + 1]) : 0;
      if (alongX > rise) rise = alongX;
      if (alongZ > rise) rise = alongZ;
    }
  }
  return rise;
}

export class ChunkTree implements ChunkListener {
  readonly atlas: FloatAtlas;
  /** Where nodes have come or gone, or `maxLift` has changed. Whoever follows the tree empties this. */
  readonly changed: Area[] = [];
  /** Likewise, where only morph shares have changed. */
  readonly morphed: Area[] = [];
  readonly #roots = [0, 1, 2, 3].map(() => new TreeNode(ROOT_LEVEL));
  readonly #nodes = new Map<DrawnChunk, TreeNode>();
  readonly #freeTables: number[] = [];
  /** The side of a chunk of level 0. Any value will do while there is no chunk. */
  #finestSize = CHUNK_CELLS;

  constructor(scene: Scene) {
    this.atlas = new FloatAtlas(scene);
  }

  onChunkShown(chunk: DrawnChunk): void {
    const { level, x, z, size } = chunk;
    this.#finestSize = size / 2 ** level;
    let node = this.#roots[quarterOf(x, z, 31)];
    while (node.level > level) {
      const quarter = quarterOf(x, z, node.level - 1 - level);
      node.table ??= this.#takeTable();
      node = node.children[quarter] ??= new TreeNode(node.level - 1, node, quarter);
    }
    node.chunk = chunk;
    node.slot = this.atlas.take();
    if (node.slot !== undefined) {
      const slope = (copyHeights(chunk, this.atlas.data, node.slot * SLOT_FLOATS) * CHUNK_CELLS) / size;
      node.steepness = Math.sqrt(1 + 2 * slope * slope);
      this.atlas.markChanged(node.slot);
    }
    this.#nodes.set(chunk, node);
    this.#refreshFrom(node);
    this.changed.push(areaOf(chunk));
  }

  onChunkHidden(chunk: DrawnChunk): void {
    const node = this.#nodes.get(chunk);
    if (!node) return;
    this.#nodes.delete(chunk);
    if (node.slot !== undefined) this.atlas.giveBack(node.slot);
    node.chunk = node.slot = undefined;
    this.#refreshFrom(node);
    this.changed.push(areaOf(chunk));
  }

  onChunkMorphed(chunk: DrawnChunk): void {
    const node = this.#nodes.get(chunk);
    if (!node) return;
    const { maxLift } = node;
    this.#refreshFrom(node);
    (node.maxLift === maxLift ? this.morphed : this.changed).push(areaOf(chunk));
  }

  /** Finds the smallest nodes that cover the area. They stay right for it until a change touches it. */
  cover({ minX, minZ, maxX, maxZ }: Area, block: NodeBlock): void {
    const extent = Math.max(maxX - minX, maxZ - minZ) / this.#finestSize;
    let level = Math.min(Math.max(Math.ceil(Math.log2(extent)), 0), ROOT_LEVEL);
    for (let quarter = 0; quarter < 4; quarter++) {
      const size = (block.size = this.#finestSize * 2 ** level);
      const x = Math.floor(minX / size) + (quarter & 1);
      const z = Math.floor(minZ / size) + (quarter >> 1);
      const node = x * size <= maxX && z * size <= maxZ ? this.#find(level, x, z) : undefined;
      block.nodes[quarter] = node;
      if (!node || node.level === level) continue;
      // A chunk is larger than these nodes, so the search starts again with nodes of its size.
      level = node.level;
      quarter = -1;
    }
    block.minX = Math.floor(minX / block.size) * block.size;
    block.minZ = Math.floor(minZ / block.size) * block.size;
  }

  dispose(): void {
    this.#nodes.clear();
    this.atlas.dispose();
  }

  /** The node at an address, or the coarser chunk that lies there. */
  #find(level: number, x: number, z: number): TreeNode | undefined {
    let node: TreeNode | undefined = this.#roots[quarterOf(x, z, 31)];
    while (node && node.level > level && !node.chunk)
      node = node.children[quarterOf(x, z, node.level - 1 - level)];
    return node;
  }

  /** Four entries that are all 0. */
  #takeTable(): number | undefined {
    const slot = this.#freeTables.length === 0 ? this.atlas.take() : undefined;
    if (slot !== undefined) {
      const first = slot * SLOT_FLOATS;
      this.atlas.data.fill(0, first, first + SLOT_FLOATS);
      this.atlas.markChanged(slot);
      for (let at = 0; at + 4 <= SLOT_FLOATS; at += 4) this.#freeTables.push(first + at);
    }
    return this.#freeTables.pop();
  }

  /** Brings a node and its ancestors up to date, and drops those that are empty. */
  #refreshFrom(first: TreeNode): void {
    for (let node: TreeNode | undefined = first; node; node = node.parent) {
      const { chunk, parent, entry, maxLift } = node;
      let isBranch = false;
      node.maxLift = chunk ? chunk.error * node.steepness : 0;
      for (let quarter = 0; quarter < 4; quarter++) {
        const child = node.children[quarter];
        if (node.table !== undefined) this.#write(node.table + quarter, child?.entry ?? 0);
        if (!child) continue;
        isBranch = true;
        node.maxLift = Math.max(node.maxLift, child.maxLift);
      }
      if (!isBranch && node.table !== undefined) {
        this.#freeTables.push(node.table);
        node.table = undefined;
      }
      if (chunk) {
        const code = 1 + 2 * (node.slot ?? 0) + Number(chunk.level === 0) + chunk.morphShare / 2;
        node.entry = node.slot === undefined ? OWN_ROOTS : -code;
      } else if (isBranch) {
        node.entry = node.table === undefined ? OWN_ROOTS : 1 + node.table;
      } else {
        node.entry = 0;
        if (parent) parent.children[node.quarter] = undefined;
      }
      if (node.entry === entry && node.maxLift === maxLift) return;
    }
  }

  #write(index: number, entry: number): void {
    if (this.atlas.data[index] === Math.fround(entry)) return;
    this.atlas.data[index] = entry;
    this.atlas.markChanged(Math.floor(index / SLOT_FLOATS));
  }
}
