/** Where a ray enters a solid shape. The direction need not be of unit length, and distances count in its length. */
import { along, between, clamp, cross, dot, toUnit, type Box, type Vec3 } from "./geometry.js";

export interface RayEntry {
  /** 0 from inside. */
  readonly distance: number;
  /** Of any length. From inside, it points back along the ray. */
  readonly normal: Vec3;
}

interface Line {
  readonly origin: Vec3;
  readonly direction: Vec3;
}

/** What lies behind it is inside. */
interface Plane {
  readonly normal: Vec3;
  readonly offset: number;
}

/** In metres. Float32 points that were meant to lie in one plane are off by less. */
const ROUNDING = 1e-4;
const AXES = ["x", "y", "z"] as const;
const ZERO: Vec3 = { x: 0, y: 0, z: 0 };

const planesByHull = /* @__PURE__ */ new WeakMap<Float32Array, { box: Plane[]; faces?: Plane[] }>();

function pointOf(points: Float32Array, index: number): Vec3 {
  return { x: points[3 * index], y: points[3 * index + 1], z: points[3 * index + 2] };
}

function pointsOf(points: Float32Array): Vec3[] {
  return Array.from({ length: points.length / 3 }, (_, index) => pointOf(points, index));
}

function fromInside({ direction }: Line): RayEntry {
  return { distance: 0, normal: between(direction, ZERO) };
}

function enterPlanes(ray: Line, planes: readonly Plane[]): RayEntry | undefined {
  let [entry, exit] = [fromInside(ray), Infinity];
  for (const { normal, offset } of planes) {
    const [outside, leaving] = [dot(normal, ray.origin) - offset, dot(normal, ray.direction)];
    if (outside > 0 && leaving >= 0) return undefined;
    const distance = -outside / leaving;
    if (leaving > 0) exit = Math.min(exit, distance);
    else if (leaving < 0 && distance > entry.distance) entry = { distance, normal };
  }
  return entry.distance <= exit ? entry : undefined;
}

function planesOfBox({ min, max }: Box): Plane[] {
  return AXES.flatMap((axis) => [
    { normal: { ...ZERO, [axis]: -1 }, offset: -min[axis] },
    { normal: { ...ZERO, [axis]: 1 }, offset: max[axis] },
  ]);
}

/** x, y and z of each point. */
export function boxAround(points: Float32Array): Box {
  const [min, max] = [
    { x: Infinity, y: Infinity, z: Infinity },
    { x: -Infinity, y: -Infinity, z: -Infinity },
  ];
  points.forEach((value, at) => {
    const axis = AXES[at % 3];
    min[axis] = Math.min(min[axis], value);
    max[axis] = Math.max(max[axis], value);
  });
  return { min, max };
}

export function enterBox(ray: Line, box: Box): RayEntry | undefined {
  return enterPlanes(ray, planesOfBox(box));
}

/** Those through three of the points that have all others behind them. Hulls have a few dozen points, so every three are tried. */
function planesOfHull(points: readonly Vec3[]): Plane[] {
  const planes: Plane[] = [];
  for (let a = 0; a < points.length; a++) {
    for (let b = a + 1; b < points.length; b++) {
      for (let c = b + 1; c < points.length; c++) {
        const area = cross(between(points[a], points[b]), between(points[a], points[c]));
        if (dot(area, area) < ROUNDING * ROUNDING * ROUNDING) continue;
        const normal = toUnit(area);
        const offset = dot(normal, points[a]);
        let [isAnyAhead, isAnyBehind] = [false, false];
        for (let at = 0; at < points.length && !(isAnyAhead && isAnyBehind); at++) {
          const ahead = dot(normal, points[at]) - offset;
          isAnyAhead ||= ahead > ROUNDING;
          isAnyBehind ||= ahead < -ROUNDING;
        }
        if (!isAnyAhead) planes.push({ normal, offset });
        if (!isAnyBehind) planes.push({ normal: between(normal, ZERO), offset: -offset });
      }
    }
  }
  return planes;
}

/** The convex hull of x, y and z of each point. Its faces are kept for as long as the array is. */
export function enterHull(ray: Line, points: Float32Array): RayEntry | undefined {
  let planes = planesByHull.get(points);
  if (!planes) planesByHull.set(points, (planes = { box: planesOfBox(boxAround(points)) }));
  if (!enterPlanes(ray, planes.box)) return undefined;
  // The box also closes a hull that is flat.
  return enterPlanes(ray, (planes.faces ??= [...planes.box, ...planesOfHull(pointsOf(points))]));
}

/** Where the ray comes within `radius` of the origin. Infinite if it never does, or already is. */
function distanceToBall({ origin, direction }: Line, radius: number): number {
  const [speed, closing] = [dot(direction, direction), -dot(origin, direction)];
  const nearest = along(origin, direction, closing / speed);
  const distance = closing / speed - Math.sqrt((radius * radius - dot(nearest, nearest)) / speed);
  return distance >= 0 ? distance : Infinity;
}

/** Its axis runs from the origin up to `length`. */
export function enterCapsule(ray: Line, radius: number, length: number): RayEntry | undefined {
  const { origin, direction } = ray;
  const offAxis = ({ x, y, z }: Vec3): Vec3 => ({ x, y: y - clamp(y, 0, length), z });
  if (dot(offAxis(origin), offAxis(origin)) <= radius * radius) return fromInside(ray);
  const toSide = distanceToBall({ origin: { ...origin, y: 0 }, direction: { ...direction, y: 0 } }, radius);
  const height = origin.y + toSide * direction.y;
  const distance = Math.min(
    height >= 0 && height <= length ? toSide : Infinity,
    ...[0, length].map((y) => distanceToBall({ origin: { ...origin, y: origin.y - y }, direction }, radius)),
  );
  return distance < Infinity ? { distance, normal: offAxis(along(origin, direction, distance)) } : undefined;
}

/** The nearest triangle, from either side, as in Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection" (1997). */
export function meetTriangles(
  { origin, direction }: Line,
  positions: Float32Array,
  indices: ArrayLike<number>,
): RayEntry | undefined {
  let nearest: RayEntry | undefined;
  for (let at = 0; at < indices.length; at += 3) {
    const corner = pointOf(positions, indices[at]);
    const first = between(corner, pointOf(positions, indices[at + 1]));
    const second = between(corner, pointOf(positions, indices[at + 2]));
    const across = cross(direction, second);
    const offset = between(corner, origin);
    const facing = dot(first, across);
    const u = dot(offset, across) / facing;
    if (!(u >= -ROUNDING && u <= 1 + ROUNDING)) continue;
    const turned = cross(offset, first);
    const [v, distance] = [dot(direction, turned) / facing, dot(second, turned) / facing];
    if (
      v >= -ROUNDING &&
      u + v <= 1 + ROUNDING &&
      distance >= 0 &&
      distance < (nearest?.distance ?? Infinity)
    )
      nearest = { distance, normal: facing > 0 ? cross(first, second) : cross(second, first) };
  }
  return nearest;
}

/** For a shape that has been moved, turned and evenly scaled. `axes` are what its own x, y and z have become. */
export function enterPlaced(
  ray: Line,
  position: Vec3,
  axes: readonly Vec3[],
  enter: (local: Line) => RayEntry | undefined,
): RayEntry | undefined {
  const toLocal = (vector: Vec3): Vec3 => {
    const [x, y, z] = axes.map((axis) => dot(vector, axis) / dot(axis, axis));
    return { x, y, z };
  };
  const entry = enter({ origin: toLocal(between(position, ray.origin)), direction: toLocal(ray.direction) });
  return (
    entry && {
      ...entry,
      normal: AXES.reduce((sum, name, at) => along(sum, axes[at], entry.normal[name]), ZERO),
    }
  );
}
