/** What the nearest water is like at each whole metre: a blend of the nearest stretches, so that no bend or fork has a step. */
import { clamp } from "../../base/geometry.js";
import { smoothStep } from "../../base/portable.js";
import { REACH } from "../../terrain/water/planes.js";
import {
  ALONG_X,
  ALONG_Z,
  BEND,
  BUCKET_SIZE,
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
import { SQUARE_SIZE, type Squares } from "./squares.js";

/** Metres from a channel's edge to the crest of its bank. Up to there the ground is the river's own, so the water cannot get out. */
export const CREST = 1.5;

/** A reading is this many numbers. */
const READING_SIZE = 8;
export const READING = {
  /** Metres outside the channel, and below 0 within. It is Infinity where no water is near. */
  outside: 0,
  level: 1,
  /** The ground's height over the water, if neither the bank nor the bed levelled off. */
  rise: 2,
  /** Where the bed levels off. */
  depth: 3,
  /** How much of the ground is the water's own. */
  sway: 4,
  halfWidth: 5,
  flowX: 6,
  flowZ: 7,
} as const;

/** Along each side: 2.6 MB. */
const CACHED_POINTS = 256;
/** Rises in a metre: of a straight river's bed at the water's edge, of a bank, of a gravel bar, and of a lake's bed. */
const [BED_SLOPE, BANK_SLOPE, BAR_SLOPE, LAKE_SLOPE] = [0.5, 0.45, 0.09, 0.14];
/** No gravel bar stands higher above the water. */
const BAR_HEIGHT = 0.2;
/** On the inside of a full bend, the bar takes this much for each metre from the middle of the channel. */
const BAR_SHARE = 1.3;
/** How sharply the water at a channel's edge turns toward the deepest line. It keeps floating things off the banks. */
const STEERING = 0.55;

export class Gauge {
  readonly readings = new Float32Array(READING_SIZE * CACHED_POINTS * CACHED_POINTS);
  readonly #squares: Squares;
  /** The x and the z of each reading. */
  readonly #places = new Int32Array(2 * CACHED_POINTS * CACHED_POINTS).fill(-0x80000000);
  /** Scratch, for each member of a bucket, and after those for each lake. */
  #outsides = new Float64Array(64);
  #shares = new Float64Array(64);

  constructor(squares: Squares) {
    this.#squares = squares;
  }

  /** Null where no water comes near the square. */
  channelsAt(squareX: number, squareZ: number): Channels | null {
    const square = this.#squares.at(squareX, squareZ);
    return square.channels === undefined ? (square.channels = channelsOf(square)) : square.channels;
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

  #measure(worldX: number, worldZ: number, into: number): void {
    const squareX = Math.floor(worldX / SQUARE_SIZE) | 0;
    const squareZ = Math.floor(worldZ / SQUARE_SIZE) | 0;
    const channels = this.channelsAt(squareX, squareZ);
    this.readings[into + READING.outside] = Infinity;
    if (!channels) return;
    const { lakes } = this.#squares.at(squareX, squareZ);
    const { stretches, starts, members } = channels;
    const x = worldX & (SQUARE_SIZE - 1);
    const z = worldZ & (SQUARE_SIZE - 1);
    const bucket = Math.floor(z / BUCKET_SIZE) * BUCKETS + Math.floor(x / BUCKET_SIZE);
    const first = starts[bucket];
    const count = starts[bucket + 1] - first;
    if (count + lakes.length > this.#shares.length) {
      this.#outsides = new Float64Array(count + lakes.length);
      this.#shares = new Float64Array(count + lakes.length);
    }
    const [outsides, shares] = [this.#outsides, this.#shares];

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
      const share = (shares[index] = along / length);
      const outside = Math.sqrt(offX * offX + offZ * offZ) - valueOn(stretches, at + HALF_WIDTH, share);
      if ((outsides[index] = outside) < least) least = outside;
    }
    for (let index = 0; index < lakes.length; index++)
      least = Math.min(least, (outsides[count + index] = outsideOf(lakes[index], worldX, worldZ)));
    if (least >= KNOWN_REACH) return;

    const blur = least > 0 ? 1 + least : 1 - least / 2;
    let [total, level, halfWidth, inner, bar, slope, depth, flowX, flowZ] = [0, 0, 0, 0, 0, 0, 0, 0, 0];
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
      const share = shares[index];
      const alongX = stretches[at + ALONG_X];
      const alongZ = stretches[at + ALONG_Z];
      const half = valueOn(stretches, at + HALF_WIDTH, share);
      const bend = valueOn(stretches, at + BEND, share);
      const speed = weight * valueOn(stretches, at + SPEED, share);
      const side = clamp(
        (alongX * (z - stretches[at + FROM_Z]) - alongZ * (x - stretches[at + FROM_X])) / half,
        -1,
        1,
      );
      const inside = side * bend;
      const turn = -STEERING * (side + 0.4 * bend);
      level += weight * valueOn(stretches, at + LEVEL, share);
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
    readings[into + READING.outside] = least;
    readings[into + READING.level] = level / total;
    readings[into + READING.rise] = fromWater < 0 ? (fromWater * slope) / total : onBar + bank;
    readings[into + READING.depth] = depth / total;
    readings[into + READING.sway] = smoothStep((REACH - least) / (REACH - 2 * CREST));
    readings[into + READING.halfWidth] = halfWidth / total;
    readings[into + READING.flowX] = flowX / total;
    readings[into + READING.flowZ] = flowZ / total;
  }
}

function valueOn(stretches: Float32Array, at: number, share: number): number {
  return stretches[at] + share * stretches[at + 1];
}

function outsideOf(lake: Lake, x: number, z: number): number {
  const range = lake.radius + KNOWN_REACH;
  const [dx, dz] = [x - lake.x, z - lake.z];
  return dx * dx + dz * dz < range * range ? lake.outsideAt(x, z) : KNOWN_REACH;
}
