/** The straight stretches of river in a square, sorted into buckets so that a place finds those that reach it. */
import { lengthOf } from "../../base/geometry.js";
import type { Lake } from "./lake.js";
import type { Reach } from "./network.js";
import { SQUARE_SIZE, type Square } from "./squares.js";

export const BUCKET_BITS = 3;
export const BUCKET_SIZE = 8;
/** Along each side of a square. */
export const BUCKETS = 32;
/** Metres from a channel's edge to where the ground is that of its valley. */
export const BANK_REACH = 6.5;
/** Water is known this far from its edge. A place within `BANK_REACH` of it then has known points all around. */
export const KNOWN_REACH = 8;

/** A stretch is this many numbers. Each of the last four is followed by its change over a metre of the stretch. */
export const STRETCH_SIZE = 13;
export const FROM_X = 0;
export const FROM_Z = 1;
export const ALONG_X = 2;
export const ALONG_Z = 3;
export const LENGTH = 4;
export const HALF_WIDTH = 5;
export const LEVEL = 7;
export const BEND = 9;
export const SPEED = 11;

/** Bits of a bucket. */
const HAS_RIVER = 1;
export const HAS_LAKE = 2;

export interface Channels {
  /** Places count from the square's corner. */
  readonly stretches: Float32Array;
  /** `members[starts[n]]` up to `members[starts[n + 1]]` are the stretches that reach bucket n. */
  readonly starts: Uint16Array;
  readonly members: Uint16Array;
  /** For each bucket, the bits of the waters that may reach it. */
  readonly waters: Uint8Array;
}

/** A lake is looked for in blocks of so many buckets a side. It may reach one whose middle is up to this far from its shore. */
const LAKE_BLOCK = 2;
const LAKE_MARGIN = KNOWN_REACH + 30;

/** Adds to `numbers` the stretches that reach the square, and to `pairs` a bucket and a stretch for each that they reach. */
function addStretches(reach: Reach, west: number, south: number, numbers: number[], pairs: number[]): void {
  const { x, z, halfWidth, level, bend, speed } = reach;
  for (let at = 0; at < x.length - 1; at++) {
    // In buckets.
    const middleX = ((x[at] + x[at + 1]) / 2 - west) / BUCKET_SIZE;
    const middleZ = ((z[at] + z[at + 1]) / 2 - south) / BUCKET_SIZE;
    const length = lengthOf(x[at + 1] - x[at], 0, z[at + 1] - z[at]);
    const gap = Math.max(halfWidth[at], halfWidth[at + 1]) + KNOWN_REACH;
    const range = (gap + length / 2) / BUCKET_SIZE;
    const alongX = (x[at + 1] - x[at]) / length;
    const alongZ = (z[at + 1] - z[at]) / length;
    // A bucket whose middle lies further from the stretch's line has no corner within the gap.
    const aside = gap / BUCKET_SIZE + (Math.abs(alongX) + Math.abs(alongZ)) / 2;
    const before = pairs.length;
    for (let row = Math.max(Math.floor(middleZ - range), 0); row < BUCKETS && row < middleZ + range; row++) {
      const dz = Math.max(row - middleZ, middleZ - row - 1, 0);
      const half = Math.sqrt(Math.max(range * range - dz * dz, 0));
      for (
        let column = Math.max(Math.floor(middleX - half), 0);
        column < BUCKETS && column < middleX + half;
        column++
      )
        if (Math.abs(alongX * (row + 0.5 - middleZ) - alongZ * (column + 0.5 - middleX)) < aside)
          pairs.push((row * BUCKETS + column) | 0, (numbers.length / STRETCH_SIZE) | 0);
    }
    if (pairs.length === before) continue;
    numbers.push(x[at] - west, z[at] - south, alongX, alongZ, length);
    for (const values of [halfWidth, level, bend, speed])
      numbers.push(values[at], (values[at + 1] - values[at]) / length);
  }
}

/** Tells whether it has marked any bucket. */
function markLake(lake: Lake, west: number, south: number, waters: Uint8Array): boolean {
  let isMarked = false;
  for (let row = 0; row < BUCKETS; row += LAKE_BLOCK) {
    for (let column = 0; column < BUCKETS; column += LAKE_BLOCK) {
      const x = west + (column + LAKE_BLOCK / 2) * BUCKET_SIZE;
      const z = south + (row + LAKE_BLOCK / 2) * BUCKET_SIZE;
      if (
        lengthOf(x - lake.x, 0, z - lake.z) > lake.radius + LAKE_MARGIN ||
        lake.outsideAt(x, z) > LAKE_MARGIN
      )
        continue;
      for (let at = 0; at < LAKE_BLOCK * LAKE_BLOCK; at++)
        waters[(row + Math.floor(at / LAKE_BLOCK)) * BUCKETS + column + (at % LAKE_BLOCK)] |= HAS_LAKE;
      isMarked = true;
    }
  }
  return isMarked;
}

/** Null where no water is near. */
export function channelsOf({ x, z, reaches, lakes }: Square, leastWidth: number): Channels | null {
  const [west, south] = [x * SQUARE_SIZE, z * SQUARE_SIZE];
  const [numbers, pairs]: number[][] = [[], []];
  for (const reach of reaches)
    if (reach.width >= leastWidth) addStretches(reach, west, south, numbers, pairs);
  if (pairs.length + lakes.length === 0) return null;
  const waters = new Uint8Array(BUCKETS * BUCKETS);
  if (lakes.filter((lake) => markLake(lake, west, south, waters)).length + pairs.length === 0) return null;

  const starts = new Uint16Array(BUCKETS * BUCKETS + 1);
  for (let at = 0; at < pairs.length; at += 2) {
    starts[pairs[at]]++;
    waters[pairs[at]] |= HAS_RIVER;
  }
  for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket] += starts[bucket - 1];
  const members = new Uint16Array(pairs.length / 2);
  for (let at = 0; at < pairs.length; at += 2) members[--starts[pairs[at]]] = pairs[at + 1];
  return { stretches: new Float32Array(numbers), starts, members, waters };
}
