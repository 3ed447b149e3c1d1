/** The little geometry and chance that the recipes share. */
import { createSequence, streamKey } from "../../math/hash.js";

export interface Vector {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export const vector = (x: number, y: number, z: number): Vector => ({ x, y, z });
export const ORIGIN = /* @__PURE__ */ vector(0, 0, 0);
export const UP = /* @__PURE__ */ vector(0, 1, 0);

export const lerp = (from: number, to: number, share: number) => from + (to - from) * share;
export const clamp = (value: number, low = 0, high = 1) => Math.min(Math.max(value, low), high);
export const dot = (a: Vector, b: Vector) => a.x * b.x + a.y * b.y + a.z * b.z;
export const lengthOf = (a: Vector) => Math.sqrt(dot(a, a));

/** `a` plus `times` of `b`. */
export function add(a: Vector, b: Vector, times = 1): Vector {
  return { x: a.x + b.x * times, y: a.y + b.y * times, z: a.z + b.z * times };
}

export function between(a: Vector, b: Vector, share: number): Vector {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share, z: a.z + (b.z - a.z) * share };
}

export function cross(a: Vector, b: Vector): Vector {
  return { x: a.y * b.z - a.z * b.y, y: a.z * b.x - a.x * b.z, z: a.x * b.y - a.y * b.x };
}

export function distance(a: Vector, b: Vector): number {
  return Math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

/** What has no direction points up. */
export function unit({ x, y, z }: Vector): Vector {
  const length = Math.sqrt(x * x + y * y + z * z);
  return length > 1e-12 ? { x: x / length, y: y / length, z: z / length } : UP;
}

export const toward = (from: Vector, to: Vector) => unit(add(to, from, -1));

/** A level unit vector at a right angle to `direction`. */
export function sideOf({ x, z }: Vector): Vector {
  return x * x + z * z > 1e-12 ? unit(vector(z, 0, -x)) : vector(1, 0, 0);
}

/** The unit vector `tilt` radians away from the unit vector `axis`, and `turn` radians around it. */
export function swing(axis: Vector, tilt: number, turn: number): Vector {
  const side = sideOf(axis);
  const outward = add(add(ORIGIN, side, Math.cos(turn)), cross(axis, side), Math.sin(turn));
  return add(add(ORIGIN, axis, Math.cos(tilt)), outward, Math.sin(tilt));
}

/** The turn from one shoot to the next that keeps them most evenly apart. */
export const GOLDEN_ANGLE = 2.39996;

/** Each call gives the stream's next number between the two. */
export type Random = (low?: number, high?: number) => number;

export function createRandom(seed: number, name: string): Random {
  const next = createSequence(streamKey(seed, name));
  return (low = 0, high = 1) => low + (high - low) * next();
}

export function anyDirection(random: Random): Vector {
  return unit(vector(random(-1, 1), random(-1, 1), random(-1, 1)));
}
