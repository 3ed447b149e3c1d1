/** Point sets, as one array for each attribute. */
import { grown } from "../../ground/surface.js";
import type { Area } from "../../base/geometry.js";
import { hashToUnit, mixHash } from "../../base/hash.js";

/** What names a point, and where it is. `origin` counts the graph's samplers and clusters; `key` hashes all of the name. */
const IDENTITY = ["x", "z", "origin", "cellX", "cellZ", "ordinal", "key", "rank"] as const;

/** Of a column that no node has written. Any other is NaN. */
const DEFAULTS: Readonly<Record<string, number>> = {
  density: 1,
  scale: 1,
  /** Over its height. */
  width: 1,
  /** Above the ground, or above `y` where a point has that. */
  lift: 0,
  yaw: 0,
  /** Its upright. */
  leanX: 0,
  leanY: 1,
  leanZ: 0,
  red: 1,
  green: 1,
  blue: 1,
};

const BLOCKS_PER_SIDE = 32;

type Columns = Record<(typeof IDENTITY)[number], Float64Array> & Partial<Record<string, Float64Array>>;

/** The points with a rank from `minRank` up to `maxRank` in an area. A rank is from 0 to 1, and a low one is seen from afar. */
export interface Query {
  readonly area: Area;
  readonly minRank: number;
  readonly maxRank: number;
}

export function keyOf(originKey: number, cellX: number, cellZ: number, ordinal: number): number {
  return mixHash(mixHash(mixHash(originKey, cellX), cellZ) + Math.floor(ordinal / 0x100000000), ordinal);
}

/** A point's own random number from 0 to 1 in a stream. */
export function chanceOf(key: number, stream: number): number {
  return hashToUnit(mixHash(stream, key));
}

function gather(values: Float64Array, indices: Int32Array, into: Float64Array): Float64Array {
  for (let at = 0; at < into.length; at++) into[at] = values[indices[at]];
  return into;
}

/** Nodes share columns, so none is written once it belongs to a set. */
export class Points {
  readonly count: number;
  readonly columns: Readonly<Columns>;

  constructor(columns: Columns) {
    this.count = columns.x.length;
    this.columns = columns;
  }

  static concat(sets: readonly Points[], dropped: readonly string[] = []): Points {
    const count = sets.reduce((sum, set) => sum + set.count, 0);
    const names = new Set(sets.flatMap(({ columns }) => Object.keys(columns)));
    const columns: Partial<Columns> = {};
    for (const name of names) {
      if (dropped.includes(name)) continue;
      const joined = (columns[name] = new Float64Array(count));
      sets.reduce((at, set) => (joined.set(set.read(name), at), at + set.count), 0);
    }
    return new Points(columns as Columns);
  }

  read(name: string): Float64Array {
    return this.columns[name] ?? new Float64Array(this.count).fill(DEFAULTS[name] ?? NaN);
  }

  with(columns: Partial<Columns>): Points {
    return new Points({ ...this.columns, ...columns });
  }

  /** A new column, from each point's index. */
  map(valueOf: (index: number) => number): Float64Array {
    const values = new Float64Array(this.count);
    for (let index = 0; index < values.length; index++) values[index] = valueOf(index);
    return values;
  }

  pick(indices: ArrayLike<number>, dropped: readonly string[] = []): Points {
    const columns: Partial<Columns> = {};
    const names = Object.keys(this.columns).filter((name) => this.columns[name] && !dropped.includes(name));
    const all = new Float64Array(names.length * indices.length);
    const list = indices instanceof Int32Array ? indices : Int32Array.from(indices);
    names.forEach((name, index) => {
      columns[name] = gather(
        this.read(name),
        list,
        all.subarray(index * list.length, (index + 1) * list.length),
      );
    });
    return new Points(columns as Columns);
  }

  filter(keeps: (index: number) => boolean): Points {
    const indices = new Int32Array(this.count);
    let kept = 0;
    for (let index = 0; index < this.count; index++) if (keeps(index)) indices[kept++] = index;
    return kept === this.count ? this : this.pick(indices.subarray(0, kept));
  }

  /** The same points, block by block of an area that holds them all. */
  inBlocks({ minX, minZ, maxX, maxZ }: Area): Points {
    const { x, z } = this.columns;
    const perMetre = (BLOCKS_PER_SIDE - 0.5) / Math.max(maxX - minX, maxZ - minZ);
    const blocks = new Uint16Array(this.count);
    const starts = new Int32Array(BLOCKS_PER_SIDE * BLOCKS_PER_SIDE + 1);
    for (let at = 0; at < this.count; at++) {
      blocks[at] =
        Math.floor((z[at] - minZ) * perMetre) * BLOCKS_PER_SIDE + Math.floor((x[at] - minX) * perMetre);
      starts[blocks[at] + 1]++;
    }
    for (let block = 1; block < starts.length; block++) starts[block] += starts[block - 1];
    const indices = new Int32Array(this.count);
    for (let at = 0; at < this.count; at++) indices[starts[blocks[at]]++] = at;
    return this.pick(indices);
  }

  within({ area, minRank, maxRank }: Query): Points {
    const { x, z, rank } = this.columns;
    const { minX, minZ, maxX, maxZ } = area;
    const holds = (at: number): boolean =>
      x[at] >= minX &&
      x[at] < maxX &&
      z[at] >= minZ &&
      z[at] < maxZ &&
      rank[at] >= minRank &&
      rank[at] < maxRank;
    // Nearly always all of them are, and finding that out allocates nothing.
    for (let at = 0; at < this.count; at++) if (!holds(at)) return this.filter(holds);
    return this;
  }
}

/** Where new points come from. */
export interface Origin {
  /** Its place in the plan's list of origins. */
  readonly index: number;
  readonly key: number;
}

/** Collects a sampler's points. */
export class PointWriter {
  readonly #origin: Origin;
  #count = 0;
  #columns: Float64Array[];

  /** It starts with room for the `expected` number of points. */
  constructor(origin: Origin, expected = 0) {
    this.#origin = origin;
    this.#columns = IDENTITY.map(() => new Float64Array(64 + Math.ceil(expected)));
  }

  add(x: number, z: number, cell: { x: number; z: number }, ordinal: number, rank: number): void {
    const at = this.#count++;
    if (at === this.#columns[0].length) this.#columns = this.#columns.map(grown);
    const columns = this.#columns;
    columns[0][at] = x;
    columns[1][at] = z;
    columns[2][at] = this.#origin.index;
    columns[3][at] = cell.x;
    columns[4][at] = cell.z;
    columns[5][at] = ordinal;
    columns[6][at] = keyOf(this.#origin.key, cell.x, cell.z, ordinal);
    columns[7][at] = rank;
  }

  finish(): Points {
    const columns = IDENTITY.map((name, column) => [name, this.#columns[column].subarray(0, this.#count)]);
    return new Points(Object.fromEntries(columns) as Columns);
  }
}
