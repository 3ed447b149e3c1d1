/** Shapes as signed distances: below zero inside, and never more than the true distance to the surface. */
import { clamp, growBox, joinBoxes, lengthOf, type Box, type Vec3 } from "./geometry.js";

export interface Solid {
  readonly bounds: Box;
  /** Of a brush. The bounds hold its reach. */
  readonly roughness?: Roughness;
  distance(x: number, y: number, z: number): number;
}

/** What is added to a solid's distance. */
export interface Roughness {
  /** The most that it adds or takes away. */
  readonly reach: number;
  at(x: number, y: number, z: number): number;
}

/** A quaternion, of any length but zero. Babylon's Quaternion fits. */
export interface Rotation extends Vec3 {
  readonly w: number;
}

export const NO_ROTATION: Rotation = { x: 0, y: 0, z: 0, w: 1 };

/** With both ends in one place, it is a sphere. */
export class Capsule implements Solid {
  readonly bounds: Box;
  readonly from: Vec3;
  readonly along: Vec3;
  /** One over the square of its length, or 0 for a sphere. */
  readonly perSquare: number;
  readonly radius: number;

  constructor(from: Vec3, to: Vec3, radius: number) {
    const along = { x: to.x - from.x, y: to.y - from.y, z: to.z - from.z };
    const square = along.x * along.x + along.y * along.y + along.z * along.z;
    this.bounds = growBox(joinBoxes({ min: from, max: from }, { min: to, max: to }), radius);
    this.from = { x: from.x, y: from.y, z: from.z };
    this.along = along;
    this.perSquare = square > 1e-18 ? 1 / square : 0;
    this.radius = radius;
  }

  distance(x: number, y: number, z: number): number {
    const along = this.along;
    const dx = x - this.from.x;
    const dy = y - this.from.y;
    const dz = z - this.from.z;
    const t = clamp((dx * along.x + dy * along.y + dz * along.z) * this.perSquare, 0, 1);
    return lengthOf(dx - t * along.x, dy - t * along.y, dz - t * along.z) - this.radius;
  }
}

/** The directions of a rotated body's own x, y and z. */
export function axesOf(rotation: Rotation): Vec3[] {
  const { x, y, z, w } = rotation;
  const s = 2 / (x * x + y * y + z * z + w * w);
  return [
    { x: 1 - s * (y * y + z * z), y: s * (x * y + z * w), z: s * (x * z - y * w) },
    { x: s * (x * y - z * w), y: 1 - s * (x * x + z * z), z: s * (y * z + x * w) },
    { x: s * (x * z + y * w), y: s * (y * z - x * w), z: 1 - s * (x * x + y * y) },
  ];
}

/** A shape that is the same in each eighth of its own space. */
export abstract class Placed implements Solid {
  readonly bounds: Box;
  protected readonly half: Vec3;
  readonly #center: Vec3;
  readonly #axes: Vec3[];

  constructor(center: Vec3, size: Vec3, rotation: Rotation) {
    const [a, b, c] = (this.#axes = axesOf(rotation));
    const half = (this.half = { x: size.x / 2, y: size.y / 2, z: size.z / 2 });
    const corner = (side: number): Vec3 => {
      const along = (axis: keyof Vec3): number =>
        center[axis] +
        side * (Math.abs(a[axis]) * half.x + Math.abs(b[axis]) * half.y + Math.abs(c[axis]) * half.z);
      return { x: along("x"), y: along("y"), z: along("z") };
    };
    this.#center = center;
    this.bounds = { min: corner(-1), max: corner(1) };
  }

  distance(x: number, y: number, z: number): number {
    const axes = this.#axes;
    const dx = x - this.#center.x;
    const dy = y - this.#center.y;
    const dz = z - this.#center.z;
    return this.localDistance(
      Math.abs(dx * axes[0].x + dy * axes[0].y + dz * axes[0].z),
      Math.abs(dx * axes[1].x + dy * axes[1].y + dz * axes[1].z),
      Math.abs(dx * axes[2].x + dy * axes[2].y + dz * axes[2].z),
    );
  }

  protected abstract localDistance(x: number, y: number, z: number): number;
}

export class RoundedBox extends Placed {
  readonly #rounding: number;

  /** `rounding` is the radius of its edges. */
  constructor(center: Vec3, size: Vec3, rotation: Rotation, rounding = 0) {
    super(center, size, rotation);
    this.#rounding = rounding;
  }

  protected localDistance(x: number, y: number, z: number): number {
    const dx = x - this.half.x + this.#rounding;
    const dy = y - this.half.y + this.#rounding;
    const dz = z - this.half.z + this.#rounding;
    const outside = lengthOf(Math.max(dx, 0), Math.max(dy, 0), Math.max(dz, 0));
    return outside + Math.min(Math.max(dx, dy, dz), 0) - this.#rounding;
  }
}
