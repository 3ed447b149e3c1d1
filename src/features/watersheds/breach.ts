/**
 * Drains a hollow by the cheapest cut to lower ground, which Dijkstra's search finds. This is least-cost breaching, as in Lindsay and
 * Dhun, "Modelling surface drainage patterns in altered landscapes using LiDAR" (2015). Each search reads only the uncut ground within
 * `BREACH_REACH` nodes, so none depends on another.
 */
import { Heap } from "../../base/heap.js";
import { columnToward, NEIGHBOURS, rowToward, type Cut, type Lattice, type Node } from "./lattice.js";

export const BREACH_REACH = 7;
const SIDE = 2 * BREACH_REACH + 1;
/** A step costs as much as a cut of this depth. */
const STEP_COST = 0.5;
/** A breach falls by at most this much from node to node. More would only deepen it. */
const FALL = 0.7;

const NO_CUTS: readonly Cut[] = [];

export class Breacher {
  readonly #lattice: Lattice;
  readonly #maxCut: number;
  readonly #open = new Heap();
  readonly #nodes = new Array<Node>(SIDE * SIDE);
  readonly #costs = new Float64Array(SIDE * SIDE);
  /** The slot from which each was reached, or -1. */
  readonly #before = new Int16Array(SIDE * SIDE);

  constructor(lattice: Lattice, maxCut: number) {
    this.#lattice = lattice;
    this.#maxCut = maxCut;
  }

  /** Each cut is lower than the one before it. There are none if the node is no hollow, or has no way out. */
  cutsFrom(pit: Node): readonly Cut[] {
    if (!this.#isPit(pit)) return NO_CUTS;
    const [open, nodes, costs, before] = [this.#open, this.#nodes, this.#costs, this.#before];
    const start = BREACH_REACH * SIDE + BREACH_REACH;
    before.fill(-1);
    [open.size, nodes[start], costs[start], before[start]] = [0, pit, 0, start];
    for (open.push(start, 0); open.size > 0;) {
      const from = open.pop();
      if (nodes[from].ground < pit.ground) return this.#cutsTo(from, start);
      for (let way = 0; way < NEIGHBOURS; way++) {
        const column = columnToward(nodes[from], way);
        const row = rowToward(nodes[from], way);
        if (Math.abs(column - pit.column) > BREACH_REACH || Math.abs(row - pit.row) > BREACH_REACH) continue;
        const to = start + (row - pit.row) * SIDE + column - pit.column;
        // The cost lies on the nodes, so the first way to one is the cheapest.
        if (before[to] >= 0) continue;
        before[to] = from;
        const depth = (nodes[to] = this.#lattice.nodeAt(column, row)).ground - pit.ground;
        if (depth <= this.#maxCut) open.push(to, (costs[to] = costs[from] + STEP_COST + Math.max(depth, 0)));
      }
    }
    return NO_CUTS;
  }

  #isPit(node: Node): boolean {
    if (node.ground === Infinity || this.#lattice.isSea(node)) return false;
    for (let way = 0; way < NEIGHBOURS; way++)
      if (this.#lattice.nodeAt(columnToward(node, way), rowToward(node, way)).ground < node.ground)
        return false;
    return true;
  }

  #cutsTo(end: number, start: number): Cut[] {
    const path: Node[] = [];
    for (let at = this.#before[end]; at !== start; at = this.#before[at]) path.unshift(this.#nodes[at]);
    const top = this.#nodes[start].ground;
    const fall = Math.min((top - this.#nodes[end].ground) / (path.length + 1), FALL);
    return path.map(({ column, row }, index) => ({ column, row, floor: top - (index + 1) * fall }));
  }
}
