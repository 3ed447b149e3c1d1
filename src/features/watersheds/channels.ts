/** The straight stretches of river in a square, sorted into buckets so that a place finds those that reach it. */
import { lengthOf } from "../../base/geometry.js";
import { REACH } from "../../terrain/water/planes.js";
import type { Reach } from "./network.js";
import { SQUARE_SIZE, type Square } from "./squares.js";

export const BUCKET_SIZE = 16;
/** Along each side of a square. */
export const BUCKETS = SQUARE_SIZE / BUCKET_SIZE;
/** Water is known this far from its edge. A place within `REACH` of it then has known points all around. */
export const KNOWN_REACH = REACH + 2;

/** A stretch is this many numbers. Each of the last four is followed by its change along the stretch. */
export const STRETCH_SIZE = 13;
export const [FROM_X, FROM_Z, ALONG_X, ALONG_Z, LENGTH] = [0, 1, 2, 3, 4];
export const [HALF_WIDTH, LEVEL, BEND, SPEED] = [5, 7, 9, 11];

export interface Channels {
  /** Places count from the square's corner. */
  readonly stretches: Float32Array;
  /** `members[starts[n]]` up to `members[starts[n + 1]]` are the stretches that reach bucket n. */
  readonly starts: Uint16Array;
  readonly members: Uint16Array;
  /** 1 for each bucket that a river or a lake may reach. */
  readonly isNear: Uint8Array;
}

const HALF_DIAGONAL = 0.71 * BUCKET_SIZE;

function addStretches(reach: Reach, west: number, south: number, numbers: number[], pairs: number[]): void {
  const { x, z, halfWidth, level, bend, speed } = reach;
  for (let at = 0; at < x.length - 1; at++) {
    const [middleX, middleZ] = [(x[at] + x[at + 1]) / 2 - west, (z[at] + z[at + 1]) / 2 - south];
    const length = lengthOf(x[at + 1] - x[at], 0, z[at + 1] - z[at]);
    const range = length / 2 + Math.max(halfWidth[at], halfWidth[at + 1]) + KNOWN_REACH;
    const before = pairs.length;
    const [left, right] = [Math.max(middleX - range, 0), Math.min(middleX + range, SQUARE_SIZE - 1)];
    const [near, far] = [Math.max(middleZ - range, 0), Math.min(middleZ + range, SQUARE_SIZE - 1)];
    for (let row = Math.floor(near / BUCKET_SIZE); row * BUCKET_SIZE <= far; row++) {
      for (let column = Math.floor(left / BUCKET_SIZE); column * BUCKET_SIZE <= right; column++) {
        const dx = Math.max(Math.abs((column + 0.5) * BUCKET_SIZE - middleX) - BUCKET_SIZE / 2, 0);
        const dz = Math.max(Math.abs((row + 0.5) * BUCKET_SIZE - middleZ) - BUCKET_SIZE / 2, 0);
        if (dx * dx + dz * dz < range * range)
          pairs.push(row * BUCKETS + column, numbers.length / STRETCH_SIZE);
      }
    }
    if (pairs.length === before) continue;
    numbers.push(
      x[at] - west,
      z[at] - south,
      (x[at + 1] - x[at]) / length,
      (z[at + 1] - z[at]) / length,
      length,
    );
    for (const values of [halfWidth, level, bend, speed])
      numbers.push(values[at], values[at + 1] - values[at]);
  }
}

/** Null where no water is near. */
export function channelsOf({ x, z, reaches, lakes }: Square): Channels | null {
  const [west, south] = [x * SQUARE_SIZE, z * SQUARE_SIZE];
  const [numbers, pairs]: number[][] = [[], []];
  for (const reach of reaches) addStretches(reach, west, south, numbers, pairs);
  if (pairs.length + lakes.length === 0) return null;

  const starts = new Uint16Array(BUCKETS * BUCKETS + 1);
  const isNear = new Uint8Array(BUCKETS * BUCKETS);
  for (let at = 0; at < pairs.length; at += 2) starts[pairs[at]]++;
  for (let bucket = 0; bucket < isNear.length; bucket++) {
    const middleX = west + ((bucket % BUCKETS) + 0.5) * BUCKET_SIZE;
    const middleZ = south + (Math.floor(bucket / BUCKETS) + 0.5) * BUCKET_SIZE;
    isNear[bucket] = Number(starts[bucket] > 0);
    for (const lake of lakes)
      if (lengthOf(middleX - lake.x, 0, middleZ - lake.z) < lake.radius + KNOWN_REACH + HALF_DIAGONAL)
        isNear[bucket] = 1;
  }
  for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket] += starts[bucket - 1];
  const members = new Uint16Array(pairs.length / 2);
  for (let at = 0; at < pairs.length; at += 2) members[--starts[pairs[at]]] = pairs[at + 1];
  return { stretches: Float32Array.from(numbers), starts, members, isNear };
}
