/** Solids that a flat shape sweeps out. */
import { distanceBetween, dot, type Vec3 } from "../../base/geometry.js";
import { add, unit, vector } from "../vector.js";
import { fill } from "./fill.js";
import { around, loopsOf, range, rectangle, type Corner, type Outline, type Point } from "./outline.js";
import { areaOf, closeShell, trianglesOfQuad, type Face, type Patch, type Shell } from "./shell.js";

export interface Sweep {
  /** The sections are numbered from 0 to this. */
  readonly parts: number;
  /** Where a point of the shape lies in a section. A section must be flat. */
  readonly place: (x: number, y: number, section: number) => Vec3;
  /** Whether the sides are shaded as curved from one section to the next. */
  readonly isCurved?: boolean;
  /** The last section is the first, so there are no ends. */
  readonly isRing?: boolean;
}

function facesOfQuad(quad: readonly Vec3[], patch: Patch): Face[] {
  const triangles = trianglesOfQuad(quad);
  const [a, b, c, d] = quad;
  const normal = unit(areaOf(triangles));
  const twist = dot(normal, add(add(a, c), add(b, d), -1));
  if (Math.abs(twist) <= 1e-7 * distanceBetween(a, c)) return [{ triangles, patch }];
  patch.isTwisted = true;
  return triangles.map((triangle) => ({ triangles: [triangle], patch }));
}

function sidesOf(loop: readonly Corner[], { parts, place, isCurved }: Sweep): Face[] {
  const first = Math.max(
    loop.findIndex(({ isSmooth }) => !isSmooth),
    0,
  );
  const rails = loop.map(({ x, y }) => range(parts + 1, (section) => place(x, y, section)));
  let patches: Patch[] = [];
  return loop.flatMap((_, step) => {
    const at = (first + step) % loop.length;
    const shared = {};
    if (step === 0 || !loop[at].isSmooth) patches = range(parts, () => (isCurved ? shared : {}));
    const [near, far] = [rails[at], rails[(at + 1) % loop.length]];
    return patches.flatMap((patch, part) =>
      facesOfQuad([near[part], far[part], far[part + 1], near[part + 1]], patch),
    );
  });
}

/** `outlines` are a rim and the holes in it. */
export function loft(outlines: readonly Outline[], sweep: Sweep): Shell {
  const loops = loopsOf(outlines);
  const sides = loops.flatMap((loop) => sidesOf(loop, sweep));
  if (sweep.isRing) return closeShell(sides);
  const cover = fill(loops);
  const [start, end] = [0, sweep.parts].map((section) =>
    cover.map((triangle) => triangle.map(({ x, y }) => sweep.place(x, y, section))),
  );
  return closeShell([...sides, { triangles: start.map(([a, b, c]) => [a, c, b]) }, { triangles: end }]);
}

const PLANES = {
  x: (z: number, y: number, x: number) => vector(x, y, z),
  y: (x: number, z: number, y: number) => vector(x, y, z),
  z: vector,
};

/** Straight along an axis. The shape's points are (z, y) for "x", (x, z) for "y", and (x, y) for "z". */
export function prism(axis: keyof typeof PLANES, span: Point, ...outlines: Outline[]): Shell {
  return loft(outlines, { parts: 1, place: (x, y, section) => PLANES[axis](x, y, span[section ? 1 : 0]) });
}

/** Around the y axis. A point of the outline is its distance from the axis along x, and its height. */
export function lathe(outline: Outline, segments: number, depthPerWidth = 1): Shell {
  const ways = range(segments + 1, (section) => around(section / segments));
  return loft([outline], {
    parts: segments,
    place: (radius, y, section) =>
      vector(radius * ways[section][0], y, radius * ways[section][1] * depthPerWidth),
    isCurved: true,
    isRing: true,
  });
}

/** Level rectangles around the y axis, joined from the lowest up. */
export function tiers(...levels: (readonly [width: number, y: number, depth: number])[]): Shell {
  return loft([rectangle(-0.5, -0.5, 0.5, 0.5)], {
    parts: levels.length - 1,
    place: (x, z, at) => vector(x * levels[at][0], levels[at][1], z * levels[at][2]),
  });
}
