/** Babylon's Vector3 fits as an argument, and is copied. Results are plain objects: see `toVector3`. */
/**
 * A point or a direction. Babylon's Vector3 fits as an argument, and is copied. Results are plain objects: see
 * `toVector3`.
 */
export interface Vec3 {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** A rectangle on the map. It includes its min edges, not its max. */
export interface Area {
  readonly minX: number;
  readonly minZ: number;
  readonly maxX: number;
  readonly maxZ: number;
}

/** An upright box along the axes. It includes all its faces. */
export interface Box {
  /** The corner with the least x, y and z. */
  readonly min: Vec3;
  /** The corner with the greatest. */
  readonly max: Vec3;
}

export type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

/** Heights are whole multiples of 1/1024 m, which float32 holds exactly up to this many metres. */
export const MAX_HEIGHT = 16384;
export const HEIGHT_STEPS_PER_METRE = 1024;

/** How far from the origin the world can be asked about, in metres. */
export const MAX_COORDINATE = 1e9;

/** How far from the origin volumes and edits may lie. At the smallest cell size, lattice coordinates still fit 31 bits. */
export const MAX_VOLUME_COORDINATE = 5e7;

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

export function distanceBetween(a: Vec3, b: Vec3): number {
  return lengthOf(a.x - b.x, a.y - b.y, a.z - b.z);
}

export function along({ x, y, z }: Vec3, direction: Vec3, distance: number): Vec3 {
  return { x: x + direction.x * distance, y: y + direction.y * distance, z: z + direction.z * distance };
}

/** The vector from one point to another. */
export function between(from: Vec3, to: Vec3): Vec3 {
  return { x: to.x - from.x, y: to.y - from.y, z: to.z - from.z };
}

export function joinBoxes(a: Box, b: Box): Box {
  return {
    min: { x: Math.min(a.min.x, b.min.x), y: Math.min(a.min.y, b.min.y), z: Math.min(a.min.z, b.min.z) },
    max: { x: Math.max(a.max.x, b.max.x), y: Math.max(a.max.y, b.max.y), z: Math.max(a.max.z, b.max.z) },
  };
}

/** Its greatest edges are left out. */
export function isInArea(x: number, z: number, area: Area): boolean {
  return x >= area.minX && x < area.maxX && z >= area.minZ && z < area.maxZ;
}

export function joinAreas(a: Area, b: Area): Area {
  return {
    minX: Math.min(a.minX, b.minX),
    minZ: Math.min(a.minZ, b.minZ),
    maxX: Math.max(a.maxX, b.maxX),
    maxZ: Math.max(a.maxZ, b.maxZ),
  };
}

export function growBox({ min, max }: Box, margin: number): Box {
  return {
    min: { x: min.x - margin, y: min.y - margin, z: min.z - margin },
    max: { x: max.x + margin, y: max.y + margin, z: max.z + margin },
  };
}

/** The square of a grid with that side. */
export function squareOf(x: number, z: number, size: number): Area {
  return { minX: x * size, minZ: z * size, maxX: (x + 1) * size, maxZ: (z + 1) * size };
}

export function growArea({ minX, minZ, maxX, maxZ }: Area, margin: number): Area {
  return { minX: minX - margin, minZ: minZ - margin, maxX: maxX + margin, maxZ: maxZ + margin };
}

export function scaleArea({ minX, minZ, maxX, maxZ }: Area, factor: number): Area {
  return { minX: minX * factor, minZ: minZ * factor, maxX: maxX * factor, maxZ: maxZ * factor };
}

/** Whether two areas share a point, taking both to include their max edges. */
export function contains(outer: Area, inner: Area): boolean {
  return (
    outer.minX <= inner.minX &&
    outer.minZ <= inner.minZ &&
    outer.maxX >= inner.maxX &&
    outer.maxZ >= inner.maxZ
  );
}

/** What two areas share. Where that is nothing, a max lies below its min. */
export function intersectAreas(a: Area, b: Area): Area {
  return {
    minX: Math.max(a.minX, b.minX),
    minZ: Math.max(a.minZ, b.minZ),
    maxX: Math.min(a.maxX, b.maxX),
    maxZ: Math.min(a.maxZ, b.maxZ),
  };
}

/** The square that reaches this far to each side of a point. */
export function areaAround(x: number, z: number, reach: number): Area {
  return { minX: x - reach, minZ: z - reach, maxX: x + reach, maxZ: z + reach };
}

export function touches(a: Area, b: Area): boolean {
  return a.minX <= b.maxX && b.minX <= a.maxX && a.minZ <= b.maxZ && b.minZ <= a.maxZ;
}

/** Scales by the largest part first, so that huge and tiny directions neither overflow nor vanish. Zero gives NaN. */
export function toUnit(direction: Vec3): Vec3 {
  const largest = Math.max(Math.abs(direction.x), Math.abs(direction.y), Math.abs(direction.z));
  const [x, y, z] = [direction.x / largest, direction.y / largest, direction.z / largest];
  const length = lengthOf(x, y, z);
  return { x: x / length, y: y / length, z: z / length };
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return { x: a.y * b.z - a.z * b.y, y: a.z * b.x - a.x * b.z, z: a.x * b.y - a.y * b.x };
}

export function dot(a: Vec3, b: Vec3): number {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
