/** What the nearest water is like at each whole metre: a blend of the nearest stretches, so that no bend or fork has a step. */
import { clamp } from "../../base/geometry.js";
import { smoothStep } from "../../base/portable.js";
import {
  ALONG_X,
  ALONG_Z,
  BEND,
  BANK_REACH,
  BUCKET_BITS,
  HAS_LAKE,
  BUCKETS,
  channelsOf,
  FROM_X,
  FROM_Z,
  HALF_WIDTH,
  KNOWN_REACH,
  LENGTH,
  LEVEL,
  SPEED,
  STRETCH_SIZE,
  type Channels,
} from "./channels.js";
import type { Lake } from "./lake.js";
import { DETAILS, SQUARE_BITS, SQUARE_SIZE, type Square, type Squares } from "./squares.js";

/** Metres from a channel's edge to the crest of its bank. Up to there the ground is the river's own, so the water cannot get out. */
export const CREST = 1.5;

/** A reading is this many numbers. */
const READING_SIZE = 8;
/** Metres outside the channel, and below 0 within. It is Infinity where no water is near. */
export const OUTSIDE = 0;
export const SURFACE = 1;
/** The ground's height over the water, if neither the bank nor the bed levelled off. */
export const RISE = 2;
/** Where the bed levels off. */
export const DEPTH = 3;
/** How much of the ground is the water's own. */
export const SWAY = 4;
export const HALF_CHANNEL = 5;
export const FLOW_X = 6;
export const FLOW_Z = 7;

/** Along each side: 650 kB. */
const CACHED_POINTS = 128;
/** Rises in a metre: of a straight river's bed at the water's edge, of a bank, of a gravel bar, and of a lake's bed. */
const BED_SLOPE = 0.5;
const BANK_SLOPE = 0.45;
const BAR_SLOPE = 0.09;
const LAKE_SLOPE = 0.14;
/** No gravel bar stands higher above the water. */
const BAR_HEIGHT = 0.2;
/** On the inside of a full bend, the bar takes this much for each metre from the middle of the channel. */
const BAR_SHARE = 1.3;
/** How sharply the water at a channel's edge turns toward the deepest line. It keeps floating things off the banks. */
const STEERING = 0.7;

const NO_LAKES: readonly Lake[] = [];

export class Gauge {
  readonly readings = new Float32Array(READING_SIZE * CACHED_POINTS * CACHED_POINTS);
  readonly #squares: Squares;
  /** An index into `DETAILS`. */
  readonly #detail: number;
  /** The x and the z of each reading. */
  readonly #places = new Int32Array(2 * CACHED_POINTS * CACHED_POINTS).fill(-0x80000000);
  /** Scratch, for each member of a bucket, and after those for each lake. */
  #outsides = new Float64Array(64);
  #alongs = new Float64Array(64);

  constructor(squares: Squares, detail: number) {
    this.#squares = squares;
    this.#detail = detail;
  }

  /** Null where no water comes near the square. */
  channelsAt(squareX: number, squareZ: number): Channels | null {
    return this.#channelsOf(this.#squares.at(squareX, squareZ));
  }

  /** Returns where the reading starts. It lasts while the points that are read lie within `CACHED_POINTS` metres of it. */
  read(x: number, z: number): number {
    const slot = (z & (CACHED_POINTS - 1)) * CACHED_POINTS + (x & (CACHED_POINTS - 1));
    if (this.#places[2 * slot] !== x || this.#places[2 * slot + 1] !== z) {
      this.#measure(x, z, slot * READING_SIZE);
      this.#places[2 * slot] = x;
      this.#places[2 * slot + 1] = z;
    }
    return slot * READING_SIZE;
  }

  #channelsOf(square: Square): Channels | null {
    const known = square.channels[this.#detail];
    return known === undefined
      ? (square.channels[this.#detail] = channelsOf(square, DETAILS[this.#detail].leastWidth))
      : known;
  }

  #measure(worldX: number, worldZ: number, into: number): void {
    const square = this.#squares.at(worldX >> SQUARE_BITS, worldZ >> SQUARE_BITS);
    const channels = this.#channelsOf(square);
    this.readings[into + OUTSIDE] = Infinity;
    if (!channels) return;
    const { stretches, starts, members } = channels;
    const x = worldX & (SQUARE_SIZE - 1);
    const z = worldZ & (SQUARE_SIZE - 1);
    const bucket = (z >> BUCKET_BITS) * BUCKETS + (x >> BUCKET_BITS);
    const lakes = channels.waters[bucket] & HAS_LAKE ? square.lakes : NO_LAKES;
    const first = starts[bucket];
    const count = starts[bucket + 1] - first;
    if (count + lakes.length > this.#alongs.length) {
      this.#outsides = new Float64Array(count + lakes.length);
      this.#alongs = new Float64Array(count + lakes.length);
    }
    const outsides = this.#outsides;
    const alongs = this.#alongs;

    let least = KNOWN_REACH;
    for (let index = 0; index < count; index++) {
      const at = members[first + index] * STRETCH_SIZE;
      const dx = x - stretches[at + FROM_X];
      const dz = z - stretches[at + FROM_Z];
      const alongX = stretches[at + ALONG_X];
      const alongZ = stretches[at + ALONG_Z];
      const length = stretches[at + LENGTH];
      const ahead = dx * alongX + dz * alongZ;
      const along = ahead < 0 ? 0 : ahead > length ? length : ahead;
      const offX = dx - along * alongX;
      const offZ = dz - along * alongZ;
      alongs[index] = along;
      const outside = Math.sqrt(offX * offX + offZ * offZ) - valueOn(stretches, at + HALF_WIDTH, along);
      if ((outsides[index] = outside) < least) least = outside;
    }
    for (let index = 0; index < lakes.length; index++)
      least = Math.min(least, (outsides[count + index] = lakes[index].outsideAt(worldX, worldZ)));
    if (least >= KNOWN_REACH) return;

    const blur = 1 + Math.abs(least) / 2;
    let total = 0;
    let level = 0;
    let halfWidth = 0;
    let inner = 0;
    let bar = 0;
    let slope = 0;
    let depth = 0;
    let flowX = 0;
    let flowZ = 0;
    for (let index = 0; index < count + lakes.length; index++) {
      const outside = outsides[index];
      const nearness = least + blur - outside;
      if (nearness <= 0 || outside >= KNOWN_REACH) continue;
      const weight = nearness * nearness * (KNOWN_REACH - outside);
      total += weight;
      if (index >= count) {
        const lake = lakes[index - count];
        level += weight * lake.level;
        halfWidth += weight * KNOWN_REACH;
        inner += weight;
        slope += weight * LAKE_SLOPE;
        depth += weight * lake.depth;
        continue;
      }
      const at = members[first + index] * STRETCH_SIZE;
      const along = alongs[index];
      const alongX = stretches[at + ALONG_X];
      const alongZ = stretches[at + ALONG_Z];
      const half = valueOn(stretches, at + HALF_WIDTH, along);
      const bend = valueOn(stretches, at + BEND, along);
      const speed = weight * valueOn(stretches, at + SPEED, along);
      const side = clamp(
        (alongX * (z - stretches[at + FROM_Z]) - alongZ * (x - stretches[at + FROM_X])) / half,
        -1,
        1,
      );
      const inside = side * bend;
      const turn = -STEERING * (side + 0.3 * bend);
      level += weight * valueOn(stretches, at + LEVEL, along);
      halfWidth += weight * half;
      inner += weight * inside;
      bar += inside > 0 ? weight * BAR_SHARE * inside * half : 0;
      slope += weight * BED_SLOPE * (1 - 0.6 * inside);
      depth += weight * (0.6 + 0.25 * half);
      flowX += speed * (alongX - turn * alongZ);
      flowZ += speed * (alongZ + turn * alongX);
    }

    const { readings } = this;
    const fromWater = least + bar / total;
    const onBar = (BAR_SLOPE * fromWater) / (1 + (BAR_SLOPE / BAR_HEIGHT) * fromWater);
    // The outside of a bend has a steep bank, which the river has cut.
    const bank = least > 0 ? least * BANK_SLOPE * (1 + (inner < 0 ? -2 : -0.5) * (inner / total)) : 0;
    readings[into + OUTSIDE] = least;
    readings[into + SURFACE] = level / total;
    readings[into + RISE] = fromWater < 0 ? (fromWater * slope) / total : onBar + bank;
    readings[into + DEPTH] = depth / total;
    readings[into + SWAY] = smoothStep((BANK_REACH - least) / (BANK_REACH - CREST));
    readings[into + HALF_CHANNEL] = halfWidth / total;
    readings[into + FLOW_X] = flowX / total;
    readings[into + FLOW_Z] = flowZ / total;
  }
}

function valueOn(stretches: Float32Array, at: number, along: number): number {
  return stretches[at] + along * stretches[at + 1];
}
