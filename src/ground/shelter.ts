/** How much of the sky the ground hides from a cut face. It stands in for the shadows that no shadow map catches. */
import { areaAround, MAX_COORDINATE, type Vec3 } from "../base/geometry.js";
import type { Block } from "./block.js";
import type { Ground } from "./ground.js";

/** Columns to each side that are read. A chunk has that margin. */
export const SHELTER_REACH = 2;
/** Under this many metres of roof, about two thirds of the daylight is gone. */
const ROOF_FALLOFF = 5;
/** An open pit is only so much darker, at about this depth. The shader lets the sun in up to one half. */
const PIT_SHELTER = 0.4;
const PIT_FALLOFF = 5;

export class Shelter {
  readonly #block: Block;
  /** For each column, the level of the highest ground that is left under the height surface. NaN until it is needed. */
  readonly #tops: Float32Array;

  constructor(block: Block) {
    this.#block = block;
    this.#tops = new Float32Array(block.levels.length).fill(NaN);
  }

  /** From 0 to 1, at a point on the block's lattice. It reads only columns that a neighbouring chunk has too. */
  at(x: number, y: number, z: number): number {
    const { cellSize } = this.#block;
    const [column, row] = [Math.round(x), Math.round(z)];
    const depth = (this.#block.levelAt(column, row) - y) * cellSize;
    if (depth <= 0) return 0;
    // The mean over the columns around, so that light reaches a little way in from an opening.
    let roofed = 0;
    let least = 1;
    for (let dz = -SHELTER_REACH; dz <= SHELTER_REACH; dz += SHELTER_REACH) {
      for (let dx = -SHELTER_REACH; dx <= SHELTER_REACH; dx += SHELTER_REACH) {
        const share = darkness((this.#topAt(column + dx, row + dz) - y) * cellSize, ROOF_FALLOFF);
        roofed += share / 9;
        least = Math.min(least, share);
      }
    }
    return Math.max(shelterUnder(0, depth), 0.6 * roofed + 0.4 * least);
  }

  #topAt(x: number, z: number): number {
    const block = this.#block;
    const index = block.indexOf(x, z);
    if (Number.isNaN(this.#tops[index])) {
      const level = block.levelAt(x, z);
      let y = Math.floor(level);
      while (!block.isSolid(x, y, z)) y--;
      this.#tops[index] = Math.min(y + 1, level);
    }
    return this.#tops[index];
  }
}

/** As the nearest chunks have it. A point that is not in the world, such as that of a mesh at NaN, has none. */
export function shelterAt(ground: Ground, { x, y, z }: Vec3): number {
  const { cellSize } = ground;
  if (!(y < ground.ceiling && Math.max(Math.abs(x), Math.abs(z)) <= MAX_COORDINATE)) return 0;
  if (ground.isPlainIn(areaAround(x, z, 0)) && y >= ground.heightAt(x, z)) return 0;
  const block = ground.blockOf(areaAround(Math.round(x / cellSize), Math.round(z / cellSize), SHELTER_REACH));
  return new Shelter(block).at(x / cellSize, y / cellSize, z / cellSize);
}

/** Of one column: under so many metres of roof, and so deep under the height surface. */
export function shelterUnder(roof: number, depth: number): number {
  return Math.max(darkness(roof, ROOF_FALLOFF), PIT_SHELTER * darkness(depth, PIT_FALLOFF));
}

/** Rises smoothly from 0 toward 1. */
function darkness(metres: number, falloff: number): number {
  const ratio = Math.max(metres, 0) / falloff;
  return 1 - 1 / (1 + ratio + ratio * ratio);
}
