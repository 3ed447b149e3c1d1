/** A baked net of rivers and lakes, and what it says of one place. */
import { clamp, type Area } from "../../math/geometry.js";

/** Water stands this far under the ground that it was traced on, so that detail between the samples does not let it out. */
export const SINK = 0.5;
/** Metres from a river's edge to the crest of its bank, and to where the ground is as it was. */
export const CREST = 1.5;
export const REACH = 12;

/** A stretch is this many numbers. Places count from the area's corner of least x and z. */
export const STRETCH_SIZE = 10;
export const STRETCH = {
  fromX: 0,
  fromZ: 1,
  alongX: 2,
  alongZ: 3,
  fromLevel: 4,
  toLevel: 5,
  fromHalfWidth: 6,
  toHalfWidth: 7,
  /** Metres a second. It is 0 in a lake or the sea, where a river has no banks. */
  speed: 8,
  length: 9,
} as const;

/** Plain data. */
export interface RiverNet {
  readonly area: Area;
  readonly stretches: Float64Array;
  /** Square buckets from that corner on. `members[starts[n]]` up to `members[starts[n + 1]]` are the stretches that reach bucket n. */
  readonly buckets: {
    readonly side: number;
    readonly columns: number;
    readonly rows: number;
    readonly starts: Int32Array;
    readonly members: Int32Array;
  };
  /** The level of the lake on each sample, or -Infinity. Row 0 lies at maxZ. */
  readonly lakes: { readonly width: number; readonly height: number; readonly levels: Float32Array };
}

/** Reads the river at a place into its fields: a blend of the nearest stretches, so that no bend or fork has a step. */
export class RiverGauge {
  /** Metres outside its edge, and below 0 within. */
  outside = 0;
  level = 0;
  halfWidth = 0;
  flowX = 0;
  flowZ = 0;
  /** 1 where it has banks, and 0 where it has none. */
  banked = 0;
  readonly #net: RiverNet;
  /** Scratch, for each member of a bucket. */
  readonly #outsides: Float64Array;
  readonly #shares: Float64Array;

  constructor(net: RiverNet) {
    const { starts } = net.buckets;
    const most = starts.reduce((most, start, at) => Math.max(most, start - (at && starts[at - 1])), 0);
    this.#net = net;
    this.#outsides = new Float64Array(most);
    this.#shares = new Float64Array(most);
  }

  /** False where no river is within reach. */
  read(worldX: number, worldZ: number): boolean {
    const { area, stretches, buckets } = this.#net;
    const x = worldX - area.minX;
    const z = worldZ - area.minZ;
    const column = Math.floor(x / buckets.side);
    const row = Math.floor(z / buckets.side);
    if (column < 0 || row < 0 || column >= buckets.columns || row >= buckets.rows) return false;
    const first = buckets.starts[row * buckets.columns + column];
    const count = buckets.starts[row * buckets.columns + column + 1] - first;

    let least = REACH;
    for (let index = 0; index < count; index++) {
      const at = buckets.members[first + index] * STRETCH_SIZE;
      const dx = x - stretches[at + STRETCH.fromX];
      const dz = z - stretches[at + STRETCH.fromZ];
      const alongX = stretches[at + STRETCH.alongX];
      const alongZ = stretches[at + STRETCH.alongZ];
      const along = clamp(dx * alongX + dz * alongZ, 0, stretches[at + STRETCH.length]);
      const offX = dx - along * alongX;
      const offZ = dz - along * alongZ;
      const share = (this.#shares[index] = along / stretches[at + STRETCH.length]);
      const halfWidth = between(stretches, at + STRETCH.fromHalfWidth, share);
      least = Math.min(least, (this.#outsides[index] = Math.sqrt(offX * offX + offZ * offZ) - halfWidth));
    }
    if (least >= REACH) return false;
    this.outside = least;
    this.#blend(first, count);
    return true;
  }

  #blend(first: number, count: number): void {
    const { stretches, buckets } = this.#net;
    const width = 1 + Math.max(this.outside, 0);
    let total = 0;
    this.level = this.halfWidth = this.flowX = this.flowZ = this.banked = 0;
    for (let index = 0; index < count; index++) {
      const outside = this.#outsides[index];
      const nearness = 1 - (outside - this.outside) / width;
      if (nearness <= 0 || outside >= REACH) continue;
      const weight = nearness * nearness * (REACH - outside);
      const at = buckets.members[first + index] * STRETCH_SIZE;
      const speed = stretches[at + STRETCH.speed];
      total += weight;
      this.level += weight * between(stretches, at + STRETCH.fromLevel, this.#shares[index]);
      this.halfWidth += weight * between(stretches, at + STRETCH.fromHalfWidth, this.#shares[index]);
      this.flowX += weight * speed * stretches[at + STRETCH.alongX];
      this.flowZ += weight * speed * stretches[at + STRETCH.alongZ];
      if (speed > 0) this.banked += weight;
    }
    this.level /= total;
    this.halfWidth /= total;
    this.flowX /= total;
    this.flowZ /= total;
    this.banked /= total;
  }
}

function between(pairs: Float64Array, at: number, share: number): number {
  return pairs[at] + share * (pairs[at + 1] - pairs[at]);
}

/** Reads the lake at a place. A lake holds sway over each cell that has one of its samples for a corner. */
export class LakeGauge {
  level = 0;
  /** 0 on the edge of that sway, and 1 among its samples. */
  share = 0;
  readonly #net: RiverNet;

  constructor(net: RiverNet) {
    this.#net = net;
  }

  read(x: number, z: number): boolean {
    const { area, lakes } = this.#net;
    const { width, height, levels } = lakes;
    const column = ((x - area.minX) * (width - 1)) / (area.maxX - area.minX);
    const row = ((area.maxZ - z) * (height - 1)) / (area.maxZ - area.minZ);
    if (!(column >= 0 && row >= 0 && column < width - 1 && row < height - 1)) return false;
    const left = Math.floor(column);
    const top = Math.floor(row);
    this.share = 0;
    for (let corner = 0; corner < 4; corner++) {
      const level = levels[(top + (corner >> 1)) * width + left + (corner & 1)];
      if (level === -Infinity) continue;
      this.level = level;
      this.share +=
        (corner & 1 ? column - left : 1 + left - column) * (corner >> 1 ? row - top : 1 + top - row);
    }
    return this.share > 0;
  }
}
