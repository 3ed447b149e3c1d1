/** Babylon's Vector3 fits as an argument, and is copied. Results are plain objects: see `toVector3`. */
export interface Vec3 {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** Includes its min edges, not its max. */
export interface Area {
  readonly minX: number;
  readonly minZ: number;
  readonly maxX: number;
  readonly maxZ: number;
}

export type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

/** Heights are whole multiples of 1/1024 m, which float32 holds exactly up to this many metres. */
export const MAX_HEIGHT = 16384;
export const HEIGHT_STEPS_PER_METRE = 1024;

/** How far from the origin the world can be asked about, in metres. */
export const MAX_COORDINATE = 1e9;

export function clamp(value: number, min: number, max: number): number {
  return value < min ? min : value > max ? max : value;
}

/** How far `value` lies outside the span from `min` to `max`; 0 inside it. */
export function distanceToSpan(value: number, min: number, max: number): number {
  return value < min ? min - value : value > max ? value - max : 0;
}

/** Horizontal distance from a point to an area; 0 inside it. */
export function distanceToArea(x: number, z: number, area: Area): number {
  const dx = distanceToSpan(x, area.minX, area.maxX);
  const dz = distanceToSpan(z, area.minZ, area.maxZ);
  return Math.sqrt(dx * dx + dz * dz);
}

/** Unlike `Math.hypot`, this gives the same bits on every engine. */
export function lengthOf(x: number, y: number, z: number): number {
  return Math.sqrt(x * x + y * y + z * z);
}

/** Whether every coordinate is a number that the world can be asked about. */
export function isInWorld({ x, y, z }: Vec3): boolean {
  return Math.abs(x) <= MAX_COORDINATE && Math.abs(y) <= MAX_COORDINATE && Math.abs(z) <= MAX_COORDINATE;
}
