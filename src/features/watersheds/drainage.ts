/**
 * Where rain goes on the lattice. Each answer reads a bounded neighbourhood: a node's floor is the lowest breach that passes it, it
 * drains down its steepest edge, and its flow is counted only up to the flow of the widest river.
 */
import type { Area } from "../../base/geometry.js";
import { gapBetween } from "../../base/polygon.js";
import { BREACH_REACH, Breacher } from "./breach.js";
import {
  BLOCK,
  BLOCK_BITS,
  columnToward,
  NEIGHBOURS,
  rowToward,
  slotOf,
  STEP_X,
  STEP_Z,
  type Block,
  type Lattice,
  type Node,
} from "./lattice.js";
import type { EndlessRiversLayer } from "./schema.js";

const NODE_AREA = STEP_X * STEP_Z;
/** Square metres beyond which flow is not counted. It bounds the work under one query. */
const MAX_FLOW = 30e6;
/** Rivers fade out this far under the sea's level. */
export const MOUTH_DEPTH = 2.5;

export class Drainage {
  readonly lattice: Lattice;
  readonly #layer: EndlessRiversLayer;
  readonly #breacher: Breacher;
  /** In nodes. */
  readonly #mostFlow: number;

  constructor(layer: EndlessRiversLayer, lattice: Lattice) {
    const { minFlow, width, maxWidth, maxCut } = layer;
    this.lattice = lattice;
    this.#layer = layer;
    this.#breacher = new Breacher(lattice, maxCut);
    const growth = Math.max(maxWidth / width, 1);
    this.#mostFlow = Math.ceil(Math.min(minFlow * growth * growth, MAX_FLOW) / NODE_AREA);
  }

  /** Those whose place on the lattice is in the area. They come in one order, whatever the area. */
  nodesIn({ minX, minZ, maxX, maxZ }: Area): Node[] {
    const nodes: Node[] = [];
    for (let row = Math.ceil(minZ / STEP_Z) | 0; row * STEP_Z <= maxZ; row++) {
      const shift = (row & 1) / 2;
      for (let column = Math.ceil(minX / STEP_X - shift) | 0; (column + shift) * STEP_X <= maxX; column++)
        nodes.push(this.#nodeAt(column, row));
    }
    return nodes;
  }

  /** The node that it drains to, whose floor is lower. There is none in the sea, or in a hollow without a way out. */
  below(node: Node): Node | undefined {
    const way = this.#wayOf(node);
    return way < 0 ? undefined : this.#beside(node, way);
  }

  /** The nodes from which a river runs into it. The largest comes first. */
  inflowsOf(node: Node): Node[] {
    return this.#above(node)
      .filter((other) => this.isRiver(other))
      .sort((a, b) => this.flowOf(b) - this.flowOf(a));
  }

  /** In square metres. */
  flowOf(node: Node): number {
    return this.#count(node, this.#mostFlow) * NODE_AREA;
  }

  isRiver(node: Node): boolean {
    const least = this.#layer.minFlow / NODE_AREA;
    return (node.isRiver ??= node.ground < Infinity && this.#count(node, least) >= least);
  }

  /** It follows the square root of the flow: Leopold and Maddock, "The Hydraulic Geometry of Stream Channels" (1953). */
  widthOf(node: Node): number {
    const { minFlow, width, maxWidth } = this.#layer;
    return Math.min(width * Math.sqrt(this.flowOf(node) / minFlow), maxWidth);
  }

  /** Of a river there, unless a lake covers it. It never rises on the way down. */
  levelOf(node: Node): number {
    const { seaLevel } = this.lattice;
    if (this.lattice.isSea(node)) return Math.min(node.floor, seaLevel - MOUTH_DEPTH);
    const { valleyDepth, maxWidth } = this.#layer;
    return Math.max(node.floor - (valleyDepth * (1 + this.widthOf(node) / maxWidth)) / 2, seaLevel);
  }

  /** The nodes that drain through it, or anything from `enough` up. */
  #count(node: Node, enough: number): number {
    if (node.flow !== undefined) return node.flow;
    let count = 1;
    for (const other of this.#above(node)) if (count < enough) count += this.#count(other, enough - count);
    if (count < enough || count >= this.#mostFlow) node.flow = Math.min(count, this.#mostFlow);
    return node.flow ?? count;
  }

  #above(node: Node): Node[] {
    const inlets = (node.inlets ??= this.#inletsOf(node));
    const above: Node[] = [];
    for (let way = 0; way < NEIGHBOURS; way++) if (inlets & (1 << way)) above.push(this.#beside(node, way));
    return above;
  }

  #inletsOf(node: Node): number {
    let inlets = 0;
    for (let way = 0; way < NEIGHBOURS; way++) {
      const other = this.#beside(node, way);
      if (other.floor > node.floor && this.#wayOf(other) === (way + NEIGHBOURS / 2) % NEIGHBOURS)
        inlets |= 1 << way;
    }
    return inlets;
  }

  #wayOf(node: Node): number {
    if (node.way !== undefined) return node.way;
    let best = -1;
    let steepest = 0;
    for (let way = 0; way < NEIGHBOURS && node.ground < Infinity && !this.lattice.isSea(node); way++) {
      const other = this.#beside(node, way);
      const slope = (node.floor - other.floor) / gapBetween(node, other);
      if (!(slope > steepest)) continue;
      best = way;
      steepest = slope;
    }
    return (node.way = best);
  }

  #beside(node: Node, way: number): Node {
    return this.#nodeAt(columnToward(node, way), rowToward(node, way));
  }

  #nodeAt(column: number, row: number): Node {
    const block = this.lattice.blockAt(column >> BLOCK_BITS, row >> BLOCK_BITS);
    if (!block.isBreached) this.#breach(block);
    return block.nodes[slotOf(column, row)];
  }

  #breach(block: Block): void {
    const side = BLOCK + 2 * BREACH_REACH;
    for (let at = 0; at < side * side; at++) {
      const pit = this.lattice.nodeAt(
        block.x * BLOCK - BREACH_REACH + (at % side),
        block.z * BLOCK - BREACH_REACH + Math.floor(at / side),
      );
      for (const { column, row, floor } of (pit.cuts ??= this.#breacher.cutsFrom(pit))) {
        if (column >> BLOCK_BITS !== block.x || row >> BLOCK_BITS !== block.z) continue;
        const node = block.nodes[slotOf(column, row)];
        node.floor = Math.min(node.floor, floor);
      }
    }
    block.isBreached = true;
  }
}
