/** The endless triangular lattice on which water finds its way. Its edges never cross, so neither do rivers. */
import { hashToUnit, mixHash, streamKey } from "../../base/hash.js";
import type { Vec2 } from "../../base/polygon.js";
import { WindowCache } from "../../base/window-cache.js";
import { MAX_AXIS } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import type { LayerContext } from "../../terrain/layer.js";
import { maskWriterOf } from "../../terrain/sources.js";
import type { MaskWriter } from "../masks/masks.js";
import type { EndlessRiversLayer } from "./schema.js";

/** Metres between the nodes of a row, and between rows. Odd rows lie half a step further along x. */
export const STEP_X = 180;
export const STEP_Z = 156;
export const NEIGHBOURS = 6;
export const BLOCK_BITS = 3;
/** Nodes along each side of a block. */
export const BLOCK = 1 << BLOCK_BITS;
/** Along each side: about 40 km. */
const CACHED_BLOCKS = 32;
/** Along each axis, a node lies up to this far from its place on the lattice. */
const JITTER = 34;
/** Metres of chance in a node's height, so that level ground drains too. */
const ROUGHNESS = 0.05;

/** To each neighbour in turn. The column is that from an even row. */
const COLUMN_STEPS = [1, 0, -1, -1, -1, 0];
const ROW_STEPS = [0, 1, 1, 0, -1, -1];

/** A block may be forgotten and made again, so two objects can stand for one node. Compare them by `isSame`. */
export interface Node extends Vec2 {
  readonly column: number;
  readonly row: number;
  readonly hash: number;
  /** Infinity where the layer's masks keep rivers out. */
  readonly ground: number;
  /** The ground, or the floor of a breach that passes here. */
  floor: number;
  /** Of the breach that starts here. */
  cuts: readonly Cut[] | undefined;
  /** The neighbour that it drains to, or -1 for none. */
  way: number | undefined;
  /** How many nodes drain through it. */
  flow: number | undefined;
  /** A bit for each neighbour that drains to it. */
  inlets: number | undefined;
  isRiver: boolean | undefined;
}

/** A node, and the height to which a breach lowers it. */
export interface Cut {
  readonly column: number;
  readonly row: number;
  readonly floor: number;
}

export interface Block {
  readonly x: number;
  readonly z: number;
  readonly nodes: readonly Node[];
  /** Whether the floors of its nodes are known. */
  isBreached: boolean;
}

export function isSame(a: Node | undefined, b: Node): boolean {
  return a?.column === b.column && a.row === b.row;
}

export function columnToward({ column, row }: Node, way: number): number {
  return column + COLUMN_STEPS[way] + (ROW_STEPS[way] === 0 ? 0 : row & 1);
}

export function rowToward({ row }: Node, way: number): number {
  return row + ROW_STEPS[way];
}

/** Where a node lies in its block's list. */
export function slotOf(column: number, row: number): number {
  return (row & (BLOCK - 1)) * BLOCK + (column & (BLOCK - 1));
}

export class Lattice {
  /** A workspace that nobody else is using. The layer sets it before it asks for anything. */
  probe!: Workspace;
  readonly seaLevel: number;
  readonly #key: number;
  readonly #context: LayerContext;
  readonly #writeMask: MaskWriter | undefined;
  readonly #blocks = new WindowCache<Block>(CACHED_BLOCKS);

  constructor({ name = "", where }: EndlessRiversLayer, context: LayerContext) {
    const stream = `endlessRivers/${name}`;
    this.seaLevel = context.seaLevel ?? -Infinity;
    this.#key = streamKey(context.seed, stream);
    this.#context = context;
    this.#writeMask = where && maskWriterOf(where, context, stream);
  }

  blockAt(x: number, z: number): Block {
    return this.#blocks.get(x, z) ?? this.#blocks.add(this.#survey(x, z));
  }

  nodeAt(column: number, row: number): Node {
    return this.blockAt(column >> BLOCK_BITS, row >> BLOCK_BITS).nodes[slotOf(column, row)];
  }

  isSea({ ground }: Node): boolean {
    return ground < this.seaLevel - 2 * ROUGHNESS;
  }

  /** Of the layers under the rivers. */
  heightsAt(xs: Float64Array, zs: Float64Array): Float64Array {
    const { probe } = this;
    const heights = new Float64Array(xs.length);
    for (let first = 0; first < xs.length; first += MAX_AXIS) {
      const end = Math.min(first + MAX_AXIS, xs.length);
      probe.xs.set(xs.subarray(first, end));
      probe.zs.set(zs.subarray(first, end));
      probe.usePoints(end - first);
      this.#context.generateBelow(probe, probe.height);
      heights.set(probe.height.subarray(0, end - first), first);
    }
    return heights;
  }

  #survey(x: number, z: number): Block {
    const { probe } = this;
    const { xs, zs, height, mask } = probe;
    const hashes = new Int32Array(BLOCK * BLOCK);
    for (let slot = 0; slot < hashes.length; slot++) {
      const [column, row] = [x * BLOCK + (slot % BLOCK), z * BLOCK + (slot >> BLOCK_BITS)];
      const hash = (hashes[slot] = mixHash(mixHash(this.#key, column), row));
      const bits = mixHash(hash, -1);
      xs[slot] = (column + (row & 1) / 2) * STEP_X + (JITTER * (bits >> 16)) / 0x8000;
      zs[slot] = row * STEP_Z + (JITTER * ((bits << 16) >> 16)) / 0x8000;
    }
    probe.usePoints(hashes.length);
    this.#context.generateBelow(probe, height);
    if (this.#writeMask) this.#writeMask(probe, height);
    else probe.fill(mask, 1);

    const nodes = Array.from(hashes, (hash, slot): Node => {
      const ground = mask[slot] > 0.5 ? height[slot] - ROUGHNESS * hashToUnit(hash) : Infinity;
      return {
        x: xs[slot],
        z: zs[slot],
        column: x * BLOCK + (slot % BLOCK),
        row: z * BLOCK + (slot >> BLOCK_BITS),
        hash,
        ground,
        floor: ground,
        cuts: undefined,
        way: undefined,
        flow: undefined,
        inlets: undefined,
        isRiver: undefined,
      };
    });
    return { x, z, nodes, isBreached: false };
  }
}
