/** The picture of one brick of smoke: a tile of the atlas, and what it was painted from. */
import { FULL, type SmokeBrick } from "../../src/features/smoke/brick.js";
import type { SmokeGrid } from "../../src/features/smoke/grid.js";
import { BRICK_SAMPLES, BRICK_SIDE, sampleIndexInBrick } from "../../src/ground/brick.js";
import { texelIndex, TILE_SIDE, TILE_TEXELS } from "./atlas.js";

/** A texel's shade is the mean of so many samples over it. They end in the brick above. */
export const SHADE_SAMPLES = BRICK_SIDE - 1;
/** A change shows if it is this many units, and a 32nd of what was there. */
const LEAST_CHANGE = FULL / 512;

const NO_SMOKE = /* @__PURE__ */ new Int32Array(BRICK_SAMPLES);
/** From the sample under a brick to the top of the brick above. */
const column = /* @__PURE__ */ new Int32Array(2 * BRICK_SIDE + 1);
/** For each 16 units, the square root of the density. That leaves thin smoke most of a byte's steps. */
const ROOTS = /* @__PURE__ */ Uint8Array.from({ length: FULL / 16 + 1 }, (_, at) =>
  Math.round(255 * Math.sqrt((16 * at) / FULL)),
);

export class Puff {
  /** These count bricks. */
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** In the atlas, while it has smoke to show. */
  tile: number | undefined;
  /** The greatest density in it, from 0 to 1. */
  peak = 0;
  /** The view's time when it began to fade to its last picture. */
  paintedAt = 0;
  /** Undefined while the ground has to be read again. */
  shelter: Uint8Array | undefined;
  wetness: Uint8Array | undefined;
  isWetnessKnown = false;
  /** The brick's, when they last differed enough. */
  readonly #amounts = new Int32Array(BRICK_SAMPLES);
  readonly #roots = new Uint8Array(TILE_TEXELS);

  constructor({ x, y, z }: SmokeBrick) {
    [this.x, this.y, this.z] = [x, y, z];
  }

  /** Whether a new picture would differ. If so, the next call compares with the brick as it is now. */
  noteChange({ amounts }: SmokeBrick, isExact: boolean): boolean {
    const known = this.#amounts;
    for (let at = 0; at < BRICK_SAMPLES; at++) {
      if (Math.abs(amounts[at] - known[at]) <= (isExact ? 0 : LEAST_CHANGE + (known[at] >> 5))) continue;
      known.set(amounts);
      return true;
    }
    return false;
  }

  /** Writes four bytes for each texel: its density, the density that it fades from, its shelter, and the smoke over it. */
  paint(grid: SmokeGrid, shelter: Uint8Array, texels: Uint8Array): void {
    const around: Int32Array[] = [];
    for (let z = -1; z <= 1; z++) {
      for (let x = -1; x <= 1; x++) {
        for (let y = -1; y <= 1; y++)
          around.push(grid.get(this.x + x, this.y + y, this.z + z)?.amounts ?? NO_SMOKE);
      }
    }
    const [roots, wetness] = [this.#roots, this.wetness];
    let peak = 0;
    for (let z = 0; z < TILE_SIDE; z++) {
      for (let x = 0; x < TILE_SIDE; x++) {
        const below = 9 * ((z + BRICK_SIDE - 1) >> 3) + 3 * ((x + BRICK_SIDE - 1) >> 3);
        const foot = sampleIndexInBrick(x - 1, 0, z - 1);
        const own = around[below + 1];
        const above = around[below + 2];
        column[0] = Math.min(around[below][foot + BRICK_SIDE - 1], FULL);
        let shade = 0;
        for (let y = 0; y < BRICK_SIDE; y++) {
          column[1 + y] = Math.min(own[foot + y], FULL);
          column[1 + BRICK_SIDE + y] = Math.min(above[foot + y], FULL);
        }
        for (let y = 0; y < SHADE_SAMPLES; y++) shade += column[y];
        for (let y = 0; y < TILE_SIDE; y++) {
          const at = texelIndex(x, y, z);
          const root = wetness?.[at] ? 0 : ROOTS[column[y] >> 4];
          shade += column[y + SHADE_SAMPLES] - column[y];
          texels[4 * at] = root;
          texels[4 * at + 1] = roots[at];
          texels[4 * at + 2] = shelter[at];
          texels[4 * at + 3] = ROOTS[(shade / SHADE_SAMPLES) >> 4];
          roots[at] = root;
          if (root > peak) peak = root;
        }
      }
    }
    this.peak = (peak / 255) ** 2;
  }
}
