/** The water in a square of columns. A node is one span of air, and holds a whole number of units. */
import type { Pipes } from "./pipes.js";
import { COLUMNS, overlap, SKY, UNITS, type Nature, type Spans } from "./spans.js";

export const STEPS_PER_SECOND = 30;
/** Water this thin does not flow, and is not seen. */
export const FILM = Math.round(0.002 * UNITS);
/** In tiles. Water that has run this far from all edits and caves soaks away at once. */
export const REACH = 16;

/** The kinds of node. An edit or a cave has made the first, and the second is dry land as it was generated. */
const CUT = 0;
export const LAND = 1;
/** These two are natural water on its own bed, and never run dry. A river can be backed up above its level. */
export const STILL = 2;
export const RIVER = 3;

/** Water under a roof is squeezed a little, and pushes back by this many times that. */
const STIFFNESS = 4;
/** The share of that push which turns into lasting pressure in a step. So in the end, the water is not squeezed at all. */
const STRAIN = 0.006;
const MAX_PRESSURE = 2000 * UNITS;
/** With this much air under its roof, a node soon loses its pressure. */
const AIR_GAP = 0.1 * UNITS;
/** On untouched land, water thinner than this soaks away while it runs, by so much in a step. */
const SHEET = 0.15 * UNITS;
const SOAK = Math.round((0.002 * UNITS) / STEPS_PER_SECOND);
/** It counts as running above this many metres a second. */
const RUNNING = 0.1;

/** East, north, west and south: the step to the tile on that side. */
export const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
] as const;

export class Tile {
  /** Counts tiles from the origin. */
  readonly x: number;
  readonly z: number;
  readonly nature: Nature;
  readonly starts: Int32Array;
  readonly floors: Int32Array;
  readonly roofs: Int32Array;
  readonly kinds: Uint8Array;
  /** What the sea, a lake or a river would put into each node. */
  readonly naturals: Int32Array;
  readonly volumes: Int32Array;
  readonly pressures: Int32Array;
  /** The level of a node's surface, or under a roof the level to which it would rise. */
  readonly heads: Float64Array;
  /** In the present step: all that wants to leave each node, and what it gains. */
  readonly outflows: Float64Array;
  readonly gains: Float64Array;
  readonly neighbours: (Tile | undefined)[] = SIDES.map(() => undefined);
  /** To the east, to the north, and within itself. */
  readonly pipes: (Pipes | undefined)[] = [];
  /** In tiles, from the nearest one that has an edit, a cave, a spring or poured water. */
  remoteness = REACH;
  /** Whether any head has moved in the last step. */
  hasMoved = true;
  /** Since it was last asked whether it may sleep: its net gain, and the sum of all its nodes' changes. */
  drift = 0;
  motion = 0;
  /** Kept for queries, until the water changes. */
  velocities: Float32Array | undefined;

  /** It starts with its natural water. */
  constructor(x: number, z: number, nature: Nature, { starts, floors, roofs }: Spans) {
    const { length } = floors;
    [this.x, this.z, this.nature] = [x, z, nature];
    [this.starts, this.floors, this.roofs] = [starts, floors, roofs];
    this.kinds = new Uint8Array(length);
    [this.naturals, this.pressures] = [new Int32Array(length), new Int32Array(length)];
    [this.heads, this.outflows, this.gains] = [0, 1, 2].map(() => new Float64Array(length));
    const { beds, levels, flows } = nature;
    for (let column = 0; column < COLUMNS; column++) {
      for (let node = starts[column]; node < starts[column + 1]; node++) {
        const natural = overlap(floors[node], roofs[node], beds[column], levels[column]);
        this.naturals[node] = Math.max(natural, 0);
        if (floors[node] !== beds[column]) this.kinds[node] = CUT;
        else if (natural <= 0) this.kinds[node] = roofs[node] === SKY ? LAND : CUT;
        else if (roofs[node] > levels[column])
          this.kinds[node] = flows[0][column] || flows[1][column] ? RIVER : STILL;
      }
    }
    this.volumes = this.naturals.slice();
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

  /** Call after writing volumes or pressures from outside. */
  refresh(): void {
    for (let node = 0; node < this.heads.length; node++) this.heads[node] = this.#headOf(node);
    this.hasMoved = true;
    this.velocities = undefined;
  }

  /** Ends a step: each node takes its gain. */
  settle(cellSize: number): void {
    const { kinds, naturals, volumes, pressures, outflows, gains, heads, floors, roofs } = this;
    const running = RUNNING / (cellSize * STEPS_PER_SECOND);
    const isRim = this.remoteness >= REACH;
    let [drift, motion, hasMoved] = [0, 0, false];
    for (let node = 0; node < volumes.length; node++) {
      const before = volumes[node];
      const kind = kinds[node];
      let volume = before + gains[node];
      const outflow = outflows[node];
      gains[node] = outflows[node] = 0;
      if (kind === STILL || (volume === 0 && before === 0 && pressures[node] === 0)) continue;
      if (kind !== CUT) {
        const own = volume - naturals[node];
        const soaks = own <= FILM + SOAK || (own < SHEET && outflow > running * own);
        volume = Math.max(volume - (soaks ? SOAK : 0) - (isRim ? own >> 2 : 0), naturals[node]);
      }
      volumes[node] = volume;
      drift += volume - before;
      motion += Math.abs(volume - before);
      let head = floors[node] + volume;
      const squeeze = head - roofs[node];
      const pressure = pressures[node];
      if (squeeze > 0 || pressure > 0) {
        const change = Math.round(STRAIN * STIFFNESS * squeeze) - (squeeze < -AIR_GAP ? pressure >> 3 : 0);
        pressures[node] = Math.min(Math.max(pressure + change, 0), MAX_PRESSURE);
        head = this.#headOf(node);
      }
      hasMoved ||= head !== heads[node];
      heads[node] = head;
    }
    this.drift += drift;
    this.motion += motion;
    this.hasMoved = hasMoved;
    this.velocities = undefined;
  }

  #headOf(node: number): number {
    const level = this.floors[node] + this.volumes[node];
    const roof = this.roofs[node];
    return Math.max(level, roof + this.pressures[node] + STIFFNESS * (level - roof));
  }
}

/** Whether there is water to see. */
export function isWet({ volumes, kinds }: Tile, node: number): boolean {
  return volumes[node] > (kinds[node] >= STILL ? 0 : 2 * FILM);
}
