/** The little geometry and chance that the recipes share. */
import { cross, type Vec3 } from "../base/geometry.js";
import { createSequence, streamKey } from "../base/hash.js";

export const vector = (x: number, y: number, z: number): Vec3 => ({ x, y, z });
export const ORIGIN = /* @__PURE__ */ vector(0, 0, 0);
export const UP = /* @__PURE__ */ vector(0, 1, 0);

export const lerp = (from: number, to: number, share: number) => from + (to - from) * share;
export const clamp = (value: number, low = 0, high = 1) => Math.min(Math.max(value, low), high);

/** `a` plus `times` of `b`. */
export function add(a: Vec3, b: Vec3, times = 1): Vec3 {
  return { x: a.x + b.x * times, y: a.y + b.y * times, z: a.z + b.z * times };
}

export function between(a: Vec3, b: Vec3, share: number): Vec3 {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share, z: a.z + (b.z - a.z) * share };
}

/** What has no direction points up. */
export function unit({ x, y, z }: Vec3): Vec3 {
  const length = Math.sqrt(x * x + y * y + z * z);
  return length > 1e-12 ? { x: x / length, y: y / length, z: z / length } : UP;
}

export const toward = (from: Vec3, to: Vec3) => unit(add(to, from, -1));

/** A level unit vector at a right angle to `direction`. */
export function sideOf({ x, z }: Vec3): Vec3 {
  return x * x + z * z > 1e-12 ? unit(vector(z, 0, -x)) : vector(1, 0, 0);
}

/** The unit vector `tilt` radians away from the unit vector `axis`, and `turn` radians around it. */
export function swing(axis: Vec3, tilt: number, turn: number): Vec3 {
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

export function anyDirection(random: Random): Vec3 {
  return unit(vector(random(-1, 1), random(-1, 1), random(-1, 1)));
}
