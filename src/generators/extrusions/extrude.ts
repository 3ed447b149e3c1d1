/** Tubes, ribbons and any other cross-section, swept along a spline. */
import * as v from "valibot";
import { WorldError } from "../../base/errors.js";
import { along, between, cross, dot, type Vec3 } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { polygonOf } from "../../base/polygon.js";
import {
  fields,
  fieldsOfPoint,
  flag,
  integerIn,
  listOf,
  numberIn,
  oneOf,
  parseArgument,
} from "../../base/schema.js";
import type { SplineDefinition } from "../../base/splines/pieces.js";
import { splineOf, type Spline, type SplineFrame } from "../../base/splines/spline.js";
import { finish } from "../../base/steps.js";
import { GeometryBuilder } from "../geometry-builder.js";
import { cutsOf, type Fineness } from "./cuts.js";
import { clockwise, isSame, triangulate, verticesOf, type ProfilePoint } from "./profile.js";

const MAX_PROFILE_POINTS = 1024;
const MAX_PROFILE_REACH = 1e4;
/** Where the width is 0, the surface faces as it would at this width. */
const LEAST_WIDTH = 1e-6;

/** The options that every extrusion takes. */
export interface ExtrudeOptions {
  /** The most that the path turns or rolls from one cut to the next. A straight piece has two cuts. Default 0.1. */
  readonly maxAngle?: number;
  /** The longest step from one cut to the next. Default: no limit. */
  readonly spacing?: number;
}

/** The options of `extrudeTube`. */
export interface TubeOptions extends ExtrudeOptions {
  /** Faces round it, from 3 to 1,024. Default 12. */
  readonly sides?: number;
  /** Whether the ends are closed. Default true. */
  readonly caps?: boolean;
}

/** The options of `extrudeProfile`. */
export interface ProfileOptions extends ExtrudeOptions {
  /** Whether the profile's last point is joined to its first. Default true. */
  readonly closed?: boolean;
  /** Whether the ends of a closed profile are filled. Default true. */
  readonly caps?: boolean;
  /** Which of the profile's coordinates the path's width multiplies. Default `"x"`. */
  readonly scale?: "x" | "both" | "none";
  /** A corner of the profile that turns by more is shaded as an edge. Default 0.7. */
  readonly creaseAngle?: number;
}

function finenessEntries() {
  return {
    maxAngle: v.optional(numberIn(0.001, 1.5), 0.1),
    spacing: v.optional(numberIn(0.001, Infinity), Infinity),
  };
}

function sweep(
  given: Spline | SplineDefinition,
  corners: readonly ProfilePoint[],
  options: Required<ProfileOptions> & Fineness,
): MeshGeometry {
  const path = splineOf(given, { code: "invalid-argument", path: "path" });
  const { closed, caps, scale, creaseAngle } = options;
  const ring = verticesOf(corners, closed, creaseAngle);
  const cuts = cutsOf(path, options, ring.length);
  const offset = (from: Vec3, { right, up }: SplineFrame, width: number, { x, y }: ProfilePoint): Vec3 =>
    along(along(from, right, scale === "none" ? x : x * width), up, scale === "both" ? y * width : y);
  const place = (frame: SplineFrame, point: ProfilePoint): Vec3 =>
    offset(frame.position, frame, frame.width, point);

  const mesh = new GeometryBuilder(path.pointAt(0));
  for (const { placed, frame, behind, ahead, isJoined } of cuts) {
    for (const point of ring) {
      const across = offset({ x: 0, y: 0, z: 0 }, frame, Math.max(frame.width, LEAST_WIDTH), point.heading);
      const onward = between(place(behind, point), place(ahead, point));
      // Inside a bend that is tighter than the profile is wide, the surface runs backward.
      const normal = cross(dot(onward, frame.tangent) > 0 ? onward : frame.tangent, across);
      const at = mesh.vertex(place(placed, point), normal, point.u, placed.distance);
      if (!isJoined || !point.isJoined) continue;
      mesh.triangle(at - ring.length - 1, at - ring.length, at);
      mesh.triangle(at - ring.length - 1, at, at - 1);
    }
  }

  if (!closed || !caps || path.definition.closed) return finish(mesh.finish());
  const triangles = triangulate(corners);
  for (const [way, { placed }] of [
    [-1, cuts[0]],
    [1, cuts[cuts.length - 1]],
  ] as const) {
    const normal = along({ x: 0, y: 0, z: 0 }, placed.tangent, way);
    const vertices = corners.map((point) =>
      mesh.vertex(place(placed, point), normal, point.x + 0.5, point.y + 0.5),
    );
    for (const [a, b, c] of triangles)
      mesh.triangle(vertices[a], vertices[way > 0 ? b : c], vertices[way > 0 ? c : b]);
  }
  return finish(mesh.finish());
}

/** A round tube whose diameter is the path's width. */
export function extrudeTube(path: Spline | SplineDefinition, options: TubeOptions = {}): MeshGeometry {
  const entries = { sides: v.optional(integerIn(3, MAX_PROFILE_POINTS), 12), caps: v.optional(flag(), true) };
  const { sides, ...rest } = parseArgument("options", fields({ ...finenessEntries(), ...entries }), options);
  // The seam lies underneath.
  const circle = Array.from({ length: sides }, (_, side) => {
    const angle = (2 * Math.PI * side) / sides;
    return { x: -Math.sin(angle) / 2, y: -Math.cos(angle) / 2 };
  });
  return sweep(path, circle, { ...rest, closed: true, scale: "both", creaseAngle: Math.PI });
}

/** A flat strip as wide as the path, which faces its frames' `up`. */
export function extrudeRibbon(path: Spline | SplineDefinition, options: ExtrudeOptions = {}): MeshGeometry {
  const fineness = parseArgument("options", fields(finenessEntries()), options);
  const edges = [-0.5, 0.5].map((x) => ({ x, y: 0 }));
  return sweep(path, edges, { ...fineness, closed: false, caps: false, scale: "x", creaseAngle: Math.PI });
}

/**
 * Any cross-section along a path. A closed one faces outward, whichever way it runs. An open one faces up where
 * it runs from left to right.
 */
export function extrudeProfile(
  path: Spline | SplineDefinition,
  profile: readonly ProfilePoint[],
  options: ProfileOptions = {},
): MeshGeometry {
  const schema = fields({
    ...finenessEntries(),
    closed: v.optional(flag(), true),
    caps: v.optional(flag(), true),
    scale: v.optional(oneOf(["x", "both", "none"]), "x"),
    creaseAngle: v.optional(numberIn(0, 3), 0.7),
  });
  const settings = parseArgument("options", schema, options);
  const { closed } = settings;
  const reach = numberIn(-MAX_PROFILE_REACH, MAX_PROFILE_REACH);
  const points = parseArgument(
    "profile",
    listOf(fieldsOfPoint({ x: reach, y: reach }), closed ? 3 : 2, MAX_PROFILE_POINTS),
    profile,
  );
  if (closed)
    parseArgument(
      "profile",
      polygonOf(MAX_PROFILE_POINTS),
      points.map(({ x, y }) => ({ x, z: y })),
    );
  const corners = points.filter((point, at) => {
    const next = points[closed ? (at + 1) % points.length : at + 1];
    return !next || !isSame(point, next);
  });
  if (corners.length < 2)
    throw new WorldError("invalid-argument", "profile must have 2 or more different points, got 1.");
  return sweep(path, closed ? clockwise(corners) : corners, settings);
}
