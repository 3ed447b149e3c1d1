/** Tubes, ribbons and any other cross-section, swept along a spline. */
import * as v from "valibot";
import { WorldError } from "../../base/errors.js";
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
import type { SplinePathDefinition } from "../../base/splines/path-definition.js";
import type { SplinePath } from "../../base/splines/path.js";
import type { Spline } from "../../base/splines/spline.js";
import { clockwise, isSame, verticesOf, type ProfilePoint } from "./profile.js";
import { sweep, type Section } from "./sweep.js";

const MAX_PROFILE_POINTS = 1024;
const MAX_PROFILE_REACH = 1e4;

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

/** The options of `extrudeRibbon`. */
export interface RibbonOptions extends ExtrudeOptions {
  /** How far it reaches below the path. Above 0, it is a solid with the groups "top", "side", "bottom" and "cap". Default 0. */
  readonly thickness?: number;
  /** Whether the ends of a thick one are closed. Default true. */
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

/** Each face has the whole of `u`, so the top is textured as a flat ribbon is. */
function slabOf(thickness: number): Section {
  const corners = [
    { x: -0.5, y: 0 },
    { x: 0.5, y: 0 },
    { x: 0.5, y: -thickness },
    { x: -0.5, y: -thickness },
  ];
  const ring = verticesOf(corners, true, 0).map((vertex) => ({ ...vertex, u: Number(vertex.isJoined) }));
  return { corners, ring, groups: ["top", "side", "bottom", "side"].flatMap((name) => [name, name]) };
}

/** A tube whose diameter is the path's width. It is round, or an ellipse where the path's two scales differ. */
export function extrudeTube(
  path: Spline | SplinePath | SplinePathDefinition,
  options: TubeOptions = {},
): MeshGeometry {
  const entries = { sides: v.optional(integerIn(3, MAX_PROFILE_POINTS), 12), caps: v.optional(flag(), true) };
  const { sides, ...rest } = parseArgument("options", fields({ ...finenessEntries(), ...entries }), options);
  // The seam lies underneath.
  const circle = Array.from({ length: sides }, (_, side) => {
    const angle = (2 * Math.PI * side) / sides;
    return { x: -Math.sin(angle) / 2, y: -Math.cos(angle) / 2 };
  });
  return sweep(
    path,
    { corners: circle, ring: verticesOf(circle, true, Math.PI) },
    { ...rest, scale: "both" },
  );
}

/** A strip as wide as the path, which faces its frames' `up`. It is flat unless it has a thickness. */
export function extrudeRibbon(
  path: Spline | SplinePath | SplinePathDefinition,
  options: RibbonOptions = {},
): MeshGeometry {
  const entries = {
    thickness: v.optional(numberIn(0, MAX_PROFILE_REACH), 0),
    caps: v.optional(flag(), true),
  };
  const { thickness, ...rest } = parseArgument(
    "options",
    fields({ ...finenessEntries(), ...entries }),
    options,
  );
  if (thickness > 0) return sweep(path, slabOf(thickness), { ...rest, scale: "x" });
  const edges = [-0.5, 0.5].map((x) => ({ x, y: 0 }));
  const ring = verticesOf(edges, false, Math.PI);
  return sweep(path, { corners: edges, ring }, { ...rest, caps: false, scale: "x" });
}

/**
 * Any cross-section along a path. A closed one faces outward, whichever way it runs. An open one faces up where
 * it runs from left to right.
 */
export function extrudeProfile(
  path: Spline | SplinePath | SplinePathDefinition,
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
  const ordered = closed ? clockwise(corners) : corners;
  const ring = verticesOf(ordered, closed, settings.creaseAngle);
  return sweep(path, { corners: ordered, ring }, { ...settings, caps: closed && settings.caps });
}
