/**
 * How far a given amount of work wears the ground back from where it is exposed. The work needed to reach a sample is the
 * hardness summed along the easiest way in: the eikonal equation, with the upwind update of Rouy and Tourin (1992).
 */
import { clamp, type Box } from "../../base/geometry.js";
import { NEIGHBOURS } from "../block.js";
import { BAND_CELLS, CARVE, FILL, INSIDE, OUTSIDE, sampleIndexInBrick, toCells, toSteps } from "../brick.js";
import { materialOfSample } from "../materials.js";
import type { Resistance } from "./resistance.js";

const AIR = -1;
const UNREAD = 0;
/** Smaller gains are not passed on. */
const SETTLED = 1e-4;

export class Wear {
  readonly #resistance: Resistance;
  readonly #samples: Box;
  /** In cells of hardness 1. */
  readonly #work: number;
  readonly #strideX: number;
  readonly #strideZ: number;
  readonly #hardness: Float32Array;
  readonly #needed: Float32Array;

  /** `samples` must lie two columns inside the block. Its outermost ones stay as they are. */
  constructor(resistance: Resistance, samples: Box, work: number) {
    const { min, max } = samples;
    this.#resistance = resistance;
    this.#samples = samples;
    this.#work = work;
    this.#strideX = max.y - min.y + 1;
    this.#strideZ = this.#strideX * (max.x - min.x + 1);
    this.#hardness = new Float32Array(this.#strideZ * (max.z - min.z + 1));
    this.#needed = new Float32Array(this.#hardness.length).fill(Infinity);
    this.#spread(this.#findExposed());
  }

  /** The least that a sample's `carve` may become. */
  limitAt(x: number, y: number, z: number): number {
    if (!this.#isInner(x, y, z)) return OUTSIDE;
    const at = this.#indexOf(x, y, z);
    const hardness = this.#hardness[at];
    if (hardness !== AIR) {
      return this.#needed[at] === Infinity ? OUTSIDE : toSteps((this.#needed[at] - this.#work) / hardness);
    }
    let hardest = 0;
    for (const step of NEIGHBOURS) {
      const next = this.#indexOf(x + step.x, y + step.y, z + step.z);
      if (this.#hardness[next] !== AIR) hardest = Math.max(hardest, this.#hardnessAt(next));
    }
    return hardest === 0 ? INSIDE : toSteps(clamp(this.#depthAt(x, y, z), -1, 0) - this.#work / hardest);
  }

  #indexOf(x: number, y: number, z: number): number {
    const { min } = this.#samples;
    return (z - min.z) * this.#strideZ + (x - min.x) * this.#strideX + y - min.y;
  }

  #placeOf(at: number): [x: number, y: number, z: number] {
    const { min } = this.#samples;
    const inSlab = at % this.#strideZ;
    return [
      min.x + Math.floor(inSlab / this.#strideX),
      min.y + (inSlab % this.#strideX),
      min.z + Math.floor(at / this.#strideZ),
    ];
  }

  #isInner(x: number, y: number, z: number): boolean {
    const { min, max } = this.#samples;
    return x > min.x && x < max.x && y > min.y && y < max.y && z > min.z && z < max.z;
  }

  #hardnessAt(at: number): number {
    if (this.#hardness[at] === UNREAD) {
      const { ground, block } = this.#resistance;
      const place = this.#placeOf(at);
      const { hardness } = ground.terrain.recipe.materials[materialOfSample(ground, block, ...place)];
      this.#hardness[at] = this.#resistance.holds(...place) ? Infinity : hardness;
    }
    return this.#hardness[at];
  }

  /** How far inside the ground a sample next to the surface lies, in cells. */
  #depthAt(x: number, y: number, z: number): number {
    const { block } = this.#resistance;
    const [alongX, alongZ] = [block.slopeAt(x, z, "x"), block.slopeAt(x, z, "z")];
    const underHeights = (block.levelAt(x, z) - y) / Math.sqrt(1 + alongX * alongX + alongZ * alongZ);
    const brick = block.brickAt(x, y, z);
    const at = sampleIndexInBrick(x, y, z);
    return Math.min(Math.max(underHeights, -toCells(brick[FILL + at])), toCells(brick[CARVE + at]));
  }

  #findExposed(): number[] {
    const { min, max } = this.#samples;
    const { block } = this.#resistance;
    const hardness = this.#hardness;
    for (let z = min.z, at = 0; z <= max.z; z++) {
      for (let x = min.x; x <= max.x; x++) {
        for (let y = min.y; y <= max.y; y++, at++) if (!block.isSolid(x, y, z)) hardness[at] = AIR;
      }
    }

    const exposed: number[] = [];
    const strides = [1, this.#strideX, this.#strideZ];
    for (let at = this.#strideZ; at < hardness.length - this.#strideZ; at++) {
      if (hardness[at] === AIR || !this.#isExposed(at, strides)) continue;
      const place = this.#placeOf(at);
      if (!this.#isInner(...place) || this.#hardnessAt(at) === Infinity) continue;
      this.#needed[at] = clamp(this.#depthAt(...place), 0, 1) * hardness[at];
      exposed.push(at);
    }
    return exposed;
  }

  #isExposed(at: number, strides: readonly number[]): boolean {
    for (const stride of strides)
      if (this.#hardness[at - stride] === AIR || this.#hardness[at + stride] === AIR) return true;
    return false;
  }

  #spread(queue: number[]): void {
    const needed = this.#needed;
    const strides = [1, this.#strideX, this.#strideZ];
    const steps = strides.flatMap((stride) => [stride, -stride]);
    for (const from of queue) {
      if (needed[from] > this.#work + BAND_CELLS * this.#hardness[from]) continue;
      for (const step of steps) {
        const at = from + step;
        if (needed[at] <= needed[from] || this.#hardness[at] === AIR) continue;
        if (!this.#isInner(...this.#placeOf(at)) || this.#isExposed(at, strides)) continue;
        const cost = this.#hardnessAt(at);
        const [a, b, c] = strides.map((stride) => Math.min(needed[at - stride], needed[at + stride]));
        const reached = arrival(
          Math.min(a, b, c),
          Math.max(Math.min(a, b), Math.min(Math.max(a, b), c)),
          Math.max(a, b, c),
          cost,
        );
        if (!(reached < needed[at] - SETTLED * cost)) continue;
        needed[at] = reached;
        queue.push(at);
      }
    }
  }
}

/** From the earliest neighbour along each axis, in rising order. */
function arrival(a: number, b: number, c: number, cost: number): number {
  if (a + cost <= b) return a + cost;
  const fromTwo = (a + b + Math.sqrt(2 * cost * cost - (a - b) * (a - b))) / 2;
  if (fromTwo <= c) return fromTwo;
  const sum = a + b + c;
  return (sum + Math.sqrt(sum * sum - 3 * (a * a + b * b + c * c - cost * cost))) / 3;
}
