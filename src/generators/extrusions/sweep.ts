/** Lays a cross-section across each cut of a path, and joins the rings. */
import { WorldError } from "../../base/errors.js";
import { along, between, cross, dot, type Vec3 } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { readPath } from "../../base/splines/path-definition.js";
import { Spline } from "../../base/splines/spline.js";
import { Strand, type SplinePathFrame } from "../../base/splines/strand.js";
import { finish } from "../../base/steps.js";
import { GeometryBuilder } from "../geometry-builder.js";
import { sortIntoGroups } from "../meshes/groups.js";
import { cutsOf, type Fineness } from "./cuts.js";
import { triangulate, type ProfilePoint, type ProfileVertex } from "./profile.js";

/** Where the width is 0, the surface faces as it would at this width. */
const LEAST_WIDTH = 1e-6;
const ZERO: Vec3 = { x: 0, y: 0, z: 0 };
const CAP = "cap";

export interface Section {
  /** Clockwise, if it has caps. */
  readonly corners: readonly ProfilePoint[];
  readonly ring: readonly ProfileVertex[];
  /** For each vertex of the ring, the group of the face before it. Without them, the mesh has no groups. */
  readonly groups?: readonly string[];
}

interface SweepOptions extends Fineness {
  readonly caps: boolean;
  readonly scale: "x" | "both" | "none";
}

function strandsOf(path: unknown): Strand[] {
  if (path instanceof Spline) return [new Strand(path)];
  return readPath((Object(path) as Partial<Spline>).definition ?? path, "path").strands;
}

function checkFacing({ forward, tangent, distance }: SplinePathFrame, start: number): void {
  if (dot(forward, tangent) > 0) return;
  throw new WorldError(
    "invalid-argument",
    `path has a pitch or a yaw of a right angle or more at ${(start + distance).toFixed(2)} m, which would turn the extrusion inside out.`,
  );
}

export function sweep(
  path: unknown,
  { corners, ring, groups }: Section,
  options: SweepOptions,
): MeshGeometry {
  const strands = strandsOf(path);
  const { caps, scale } = options;
  const offset = (from: Vec3, frame: SplinePathFrame, width: number, { x, y }: ProfilePoint): Vec3 =>
    along(
      along(from, frame.right, (scale === "none" ? x : x * width) * frame.scaleX),
      frame.up,
      (scale === "both" ? y * width : y) * frame.scaleY,
    );
  const place = (frame: SplinePathFrame, point: ProfilePoint): Vec3 =>
    offset(frame.position, frame, frame.width, point);

  const mesh = new GeometryBuilder(strands[0].spline.pointAt(0));
  const names = [...new Set(groups), CAP];
  const owners: number[] = [];
  const triangle = (a: number, b: number, c: number, group = CAP): void => {
    mesh.triangle(a, b, c);
    if (groups) owners.push(names.indexOf(group));
  };
  const lid = caps && !strands[0].spline.definition.closed ? triangulate(corners) : undefined;
  let start = 0;
  for (const strand of strands) {
    const cuts = cutsOf(strand, options, ring.length, mesh.vertexCount);
    for (const { placed, frame, behind, ahead, isJoined } of cuts) {
      checkFacing(frame, start);
      ring.forEach((point, index) => {
        const across = offset(ZERO, frame, Math.max(frame.width, LEAST_WIDTH), point.heading);
        const onward = between(place(behind, point), place(ahead, point));
        // Inside a bend that is tighter than the profile is wide, the surface runs backward.
        const normal = cross(dot(onward, frame.forward) > 0 ? onward : frame.tangent, across);
        const at = mesh.vertex(place(placed, point), normal, point.u, start + placed.distance);
        if (!isJoined || !point.isJoined) return;
        triangle(at - ring.length - 1, at - ring.length, at, groups?.[index]);
        triangle(at - ring.length - 1, at, at - 1, groups?.[index]);
      });
    }
    start += strand.spline.length;
    if (!lid) continue;
    for (const [way, { placed }] of [
      [-1, cuts[0]],
      [1, cuts[cuts.length - 1]],
    ] as const) {
      const normal = along(ZERO, placed.forward, way);
      const vertices = corners.map((point) =>
        mesh.vertex(place(placed, point), normal, point.x + 0.5, point.y + 0.5),
      );
      for (const [a, b, c] of lid)
        triangle(vertices[a], vertices[way > 0 ? b : c], vertices[way > 0 ? c : b]);
    }
  }
  const swept = finish(mesh.finish());
  return groups ? { ...swept, ...sortIntoGroups(swept.indices, owners, names) } : swept;
}
