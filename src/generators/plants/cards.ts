/** The sheets that carry the atlas's cut-out pictures. */
import { cross, type Vec3 } from "../../base/geometry.js";
import { add, between, toward, unit } from "../vector.js";
import type { PlantBuilder, Shading } from "./builder.js";
import { KITE_WAIST, type Region } from "./regions.js";

/** A picture, and how it takes light at each point. `along` is 0 at its root and 1 at its tip. */
export interface Foliage {
  readonly region: Region;
  readonly shade: (point: Vec3, along: number) => Shading;
}

/** A sheet along a curved spine. */
export interface Frond {
  readonly spine: readonly Vec3[];
  /** A unit vector across it. */
  readonly side: Vec3;
  readonly halfWidth: number;
  /** How far its edges hang below the spine, in half widths. */
  readonly droop: number;
}

/** The point at `share` of the way along a line of evenly spaced points. */
export function pointAlong(line: readonly Vec3[], share: number): Vec3 {
  const place = share * (line.length - 1);
  const index = Math.min(Math.floor(place), line.length - 2);
  return between(line[index], line[index + 1], place - index);
}

export function directionAlong(line: readonly Vec3[], share: number): Vec3 {
  return toward(pointAlong(line, Math.max(share - 0.1, 0)), pointAlong(line, Math.min(share + 0.1, 1)));
}

function corner(mesh: PlantBuilder, { region, shade }: Foliage, point: Vec3, u: number, v: number): number {
  return mesh.vertex(point, shade(point, v), region, u, v);
}

/** Two triangles from `root` to `tip`, which reach `side` to the left and the right, or `tipSide` at the tip. */
export function addCard(
  mesh: PlantBuilder,
  foliage: Foliage,
  root: Vec3,
  tip: Vec3,
  side: Vec3,
  tipSide = side,
): void {
  mesh.quad(
    corner(mesh, foliage, add(root, side, -1), 0, 0),
    corner(mesh, foliage, add(root, side), 1, 0),
    corner(mesh, foliage, add(tip, tipSide), 1, 1),
    corner(mesh, foliage, add(tip, tipSide, -1), 0, 1),
  );
}

/** The left edge, the spine and the right edge, at `share` of the frond's length. */
function addRib(mesh: PlantBuilder, foliage: Foliage, frond: Frond, share: number): [number, number, number] {
  const { spine, side, halfWidth, droop } = frond;
  const middle = pointAlong(spine, share);
  const hem = add(middle, unit(cross(side, directionAlong(spine, share))), droop * halfWidth);
  return [
    corner(mesh, foliage, add(hem, side, -halfWidth), 0, share),
    corner(mesh, foliage, middle, 0.5, share),
    corner(mesh, foliage, add(hem, side, halfWidth), 1, share),
  ];
}

/** Four triangles a segment, or two if the frond does not droop. */
export function addRibbon(mesh: PlantBuilder, foliage: Foliage, frond: Frond, segments: number): void {
  let last = addRib(mesh, foliage, frond, 0);
  for (let segment = 1; segment <= segments; segment++) {
    const next = addRib(mesh, foliage, frond, segment / segments);
    if (frond.droop === 0) {
      mesh.quad(last[0], last[2], next[2], next[0]);
    } else {
      mesh.quad(last[1], last[0], next[0], next[1]);
      mesh.quad(last[1], last[2], next[2], next[1]);
    }
    last = next;
  }
}

/** For kite-shaped pictures: four triangles that meet on the spine, or two with one fold. */
export function addKite(mesh: PlantBuilder, foliage: Foliage, frond: Frond, triangles: 2 | 4): void {
  const root = corner(mesh, foliage, pointAlong(frond.spine, 0), 0.5, 0);
  const tip = corner(mesh, foliage, pointAlong(frond.spine, 1), 0.5, 1);
  const [left, middle, right] = addRib(mesh, foliage, frond, KITE_WAIST);
  if (triangles === 4) {
    mesh.quad(middle, root, left, tip);
    mesh.quad(middle, root, right, tip);
  } else if (frond.droop === 0) {
    mesh.quad(left, root, right, tip);
  } else {
    mesh.quad(root, left, tip, right);
  }
}
