/** The water in a square of columns. A node is one span of air, and holds a whole number of units. */
import {
  CUT,
  FILM,
  headOf,
  LAND,
  MAX_ROOM,
  NODE_PLANES,
  RIVER,
  STILL,
  UNITS,
  type Nodes,
  type Scales,
} from "../../kernels/flow.js";
import { kernels, PlaneSet } from "./kernels.js";
import type { Outlet } from "./outlets.js";
import type { Pipes } from "./pipes.js";
import { COLUMNS, overlap, SKY, type Nature, type Spans } from "./spans.js";

/** In tiles. Water that has run this far from all edits and caves soaks away at once. */
export const REACH = 16;

/** East, north, west and south: the step to the tile on that side. */
export const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
] as const;

export class Tile extends PlaneSet implements Nodes {
  /** Counts tiles from the origin. */
  readonly x: number;
  readonly z: number;
  readonly nature: Nature;
  readonly starts: Int32Array;
  readonly roofs: Int32Array;
  readonly hasRoof: boolean;
  readonly hasNature: boolean;
  declare readonly floors: Int32Array;
  declare readonly rooms: Int32Array;
  declare readonly kinds: Int32Array;
  /** What the sea, a lake or a river would put into each node. */
  declare readonly naturals: Int32Array;
  declare readonly volumes: Int32Array;
  declare readonly pressures: Int32Array;
  declare readonly heads: Int32Array;
  /** In the present step: all that leaves each node, and what it gains. */
  declare readonly outflows: Int32Array;
  declare readonly gains: Int32Array;
  readonly neighbours: (Tile | undefined)[] = SIDES.map(() => undefined);
  /** To the east, to the north, and within itself. */
  readonly pipes: (Pipes | undefined)[] = [];
  /** In tiles, from the nearest one that has an edit, a cave, a spring or poured water. */
  remoteness = REACH;
  /** Whether any node has changed in the last step. */
  hasMoved = true;
  /** Whether anything has been added to its gains or outflows in the present step. */
  isStirred = false;
  /** Its net gain, and the sum of all its nodes' changes: in the present short watch, and then in the long one. */
  watch = [0, 0, 0, 0];
  /** Worked out when they are asked for. */
  outlets: Outlet[] | undefined;
  velocities: Float32Array | undefined;
  hasVelocities = false;

  /** It starts with its natural water. */
  constructor(x: number, z: number, nature: Nature, { starts, floors, roofs }: Spans) {
    super(NODE_PLANES, floors.length);
    [this.x, this.z, this.nature, this.starts, this.roofs] = [x, z, nature, starts, roofs];
    this.floors.set(floors);
    const { beds, levels, flows } = nature;
    for (let column = 0; column < COLUMNS; column++) {
      for (let node = starts[column]; node < starts[column + 1]; node++) {
        this.rooms[node] = Math.min(roofs[node] - floors[node], MAX_ROOM);
        const natural = overlap(floors[node], roofs[node], beds[column], levels[column]);
        this.naturals[node] = Math.max(natural, 0);
        if (floors[node] !== beds[column]) this.kinds[node] = CUT;
        else if (natural <= 0) this.kinds[node] = roofs[node] === SKY ? LAND : CUT;
        else if (roofs[node] > levels[column])
          this.kinds[node] = flows[0][column] || flows[1][column] ? RIVER : STILL;
      }
    }
    this.hasRoof = floors.length > COLUMNS;
    this.hasNature = this.kinds.some((kind) => kind !== CUT);
    this.volumes.set(this.naturals);
    this.refresh();
  }

  /** What a node holds beyond the water that never runs dry. */
  ownAt(node: number): number {
    return this.volumes[node] - (this.kinds[node] >= STILL ? this.naturals[node] : 0);
  }

  /** The span of a column that a height lies in, or -1 in rock. */
  nodeAt(column: number, y: number): number {
    for (let node = this.starts[column]; node < this.starts[column + 1]; node++)
      if (y >= this.floors[node] && y < this.roofs[node]) return node;
    return -1;
  }

  /** Whether water covers a height in a column. */
  isUnderWater(column: number, metres: number): boolean {
    const node = this.nodeAt(column, metres * UNITS);
    return node >= 0 && isWet(this, node) && this.heads[node] > metres * UNITS;
  }

  /** Call after writing volumes or pressures from outside. */
  refresh(): void {
    for (let node = 0; node < this.heads.length; node++) this.heads[node] = headOf(this, node);
    this.hasMoved = true;
    this.hasVelocities = false;
  }

  /** Ends a step: each node takes its gain. */
  settle(scales: Scales): void {
    if (!this.hasMoved && !this.isStirred) return;
    const sums = kernels.now.settle(this, this.remoteness >= REACH, scales);
    this.watch[0] += sums[0];
    this.watch[1] += sums[1];
    this.hasMoved = sums[2] !== 0;
    this.isStirred = false;
    this.hasVelocities = false;
  }
}

/** Whether there is water to see. */
export function isWet({ volumes, kinds }: Tile, node: number): boolean {
  return volumes[node] > (kinds[node] >= STILL ? 0 : 2 * FILM);
}
