/** A baked net of rivers and lakes, and what it says of one place. */
import type { TileStore } from "../../raster/tiles/tile-store.js";
import { clamp, type Area } from "../../base/geometry.js";
import { PlacedMap } from "../heightmaps/placed-map.js";
import type { Sources } from "../../terrain/sources.js";
import { STRETCH, STRETCH_SIZE, type Reaches, type RiverNet } from "./reaches.js";
import { REACH } from "../../terrain/water/planes.js";
import { openReaches } from "./river-tiles.js";

/** Water stands this far under the ground that it was traced on, so that detail between the samples does not let it out. */
export const SINK = 0.5;
/** Metres from a river's edge to the crest of its bank. */
export const CREST = 1.5;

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
  readonly #area: Area;
  readonly #buckets: RiverNet["reaches"];
  readonly #blockAt: (column: number, row: number) => Reaches;
  /** Scratch, for each member of a bucket. */
  #outsides = new Float64Array(0);
  #shares = new Float64Array(0);

  constructor({ reaches }: RiverNet, area: Area, { tiles }: Sources) {
    this.#area = area;
    this.#buckets = reaches;
    this.#blockAt = "first" in reaches ? openReaches(reaches, area, tiles as TileStore) : () => reaches;
  }

  /** False where no river is within reach. */
  read(worldX: number, worldZ: number): boolean {
    const { side, columns, rows } = this.#buckets;
    const x = worldX - this.#area.minX;
    const z = worldZ - this.#area.minZ;
    const column = Math.floor(x / side);
    const row = Math.floor(z / side);
    if (column < 0 || row < 0 || column >= columns || row >= rows) return false;
    const block = this.#blockAt(column, row);
    const { stretches, starts, members } = block;
    const bucket = (row - block.near) * block.columns + column - block.left;
    const first = starts[bucket];
    const count = starts[bucket + 1] - first;
    if (count > this.#shares.length) {
      this.#outsides = new Float64Array(count);
      this.#shares = new Float64Array(count);
    }

    let least = REACH;
    for (let index = 0; index < count; index++) {
      const at = members[first + index] * STRETCH_SIZE;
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
    this.#blend(block, first, count);
    return true;
  }

  #blend({ stretches, members }: Reaches, first: number, count: number): void {
    const width = 1 + Math.max(this.outside, 0);
    let total = 0;
    this.level = this.halfWidth = this.flowX = this.flowZ = this.banked = 0;
    for (let index = 0; index < count; index++) {
      const outside = this.#outsides[index];
      const nearness = 1 - (outside - this.outside) / width;
      if (nearness <= 0 || outside >= REACH) continue;
      const weight = nearness * nearness * (REACH - outside);
      const at = members[first + index] * STRETCH_SIZE;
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
  /** Of the level on each sample. */
  readonly map: PlacedMap;

  constructor({ lakes }: RiverNet, area: Area, sources: Sources) {
    this.map = new PlacedMap(lakes, area, sources);
  }

  read(x: number, z: number): boolean {
    const levels = this.map.samplesFor(0);
    const { width, height } = levels;
    const column = this.map.columnOf(x, levels);
    const row = this.map.rowOf(z, levels);
    if (!(column >= 0 && row >= 0 && column < width - 1 && row < height - 1)) return false;
    const left = Math.floor(column);
    const top = Math.floor(row);
    this.share = 0;
    for (let corner = 0; corner < 4; corner++) {
      const level = levels.at(left + (corner & 1), top + (corner >> 1));
      if (level === -Infinity) continue;
      this.level = level;
      this.share +=
        (corner & 1 ? column - left : 1 + left - column) * (corner >> 1 ? row - top : 1 + top - row);
    }
    return this.share > 0;
  }
}
