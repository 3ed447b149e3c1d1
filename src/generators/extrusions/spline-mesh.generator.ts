import * as v from "valibot";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { fields, flag, hexColor, integerIn, kinds, numberIn, oneOf } from "../../base/schema.js";
import { SplinePath } from "../../base/splines/path.js";
import { splinePreset } from "../../base/splines/preset.js";
import { Spline } from "../../base/splines/spline.js";
import { advanced, defineGenerator } from "../generator.js";
import { lerp } from "../vector.js";
import { extrudeRibbon, extrudeTube } from "./extrude.js";

const radius = {
  /** In metres. */
  radius: v.optional(numberIn(0.2, 20), 2),
};

const length = {
  /** From end to end, in metres. */
  length: v.optional(numberIn(0.5, 50), 8),
};

const look = {
  /** The cross-section. */
  shape: v.optional(oneOf(["tube", "ribbon"]), "tube"),
  /** A tube's diameter, or a ribbon's width, in metres. */
  width: v.optional(numberIn(0.02, 5), 0.6),
  /** A ribbon's, in metres. At 0 it is flat. */
  thickness: v.optional(numberIn(0, 2), 0.12),
  /** A tube's height over its width. Other than 1, it is an ellipse. */
  aspect: v.optional(numberIn(0.1, 4), 1),
  /** Its size at the end over its size at the start. A circle has this size halfway round. */
  taper: v.optional(numberIn(0.02, 4), 1),
  /** Raises the right side, in radians. */
  roll: v.optional(numberIn(-3.2, 3.2), 0),
  /** Turns of the cross-section from end to end. A circle rounds it to whole turns. */
  twist: v.optional(numberIn(-8, 8), 0),
  /** sRGB. */
  color: v.optional(hexColor(), "#c9783c"),
  /** Faces round a tube. */
  sides: advanced(v.optional(integerIn(3, 64), 20)),
  /** Whether the ends are closed. */
  caps: advanced(v.optional(flag(), true)),
  /** The most that it turns from one cut to the next, in radians. */
  maxAngle: advanced(v.optional(numberIn(0.02, 0.8), 0.12)),
};

const schema = kinds("op", [
  /** A helix, a cone or a flat coil. */
  fields({
    op: v.optional(v.literal("spiral"), "spiral"),
    ...radius,
    /** The radius at the top, in metres. Default: the radius. */
    endRadius: v.optional(numberIn(0, 20)),
    /** How far it rises, in metres. */
    height: v.optional(numberIn(0, 50), 5),
    /** How often it goes round. */
    turns: v.optional(numberIn(0.25, 16), 3),
    ...look,
  }),
  /** Straight along z. */
  fields({ op: v.literal("line"), ...length, ...look }),
  /** A closed, level ring. */
  fields({ op: v.literal("circle"), ...radius, ...look }),
  /** A part of a level ring. */
  fields({
    op: v.literal("arc"),
    ...radius,
    /** How far it goes round, in radians. */
    angle: v.optional(numberIn(0.1, 6.28), 3.14),
    ...look,
  }),
  /** A sine wave along z. */
  fields({
    op: v.literal("wave"),
    ...length,
    /** How far it swings to each side, in metres. */
    amplitude: v.optional(numberIn(0, 10), 0.7),
    /** How many whole waves it has. */
    waves: v.optional(numberIn(0.25, 12), 2),
    /** Whether it swings up and down, and not from side to side. */
    upright: v.optional(flag(), false),
    ...look,
  }),
]);

/** The options of the generator `splineMesh`. */
export type SplineMeshOptions = v.InferInput<typeof schema>;

function make(options: v.InferOutput<typeof schema>): MeshGeometry {
  const { shape, thickness, aspect, taper, roll, twist, color, sides, caps, maxAngle, ...preset } = options;
  const { definition, distances, length } = new Spline(splinePreset(preset));
  const { closed } = definition;
  const turns = closed ? Math.round(twist) : twist;
  // A closed path would undo its twist on the way from its last point to its first, so a twisted ring is left open.
  const isOpened = closed && turns !== 0;
  const points = [...definition.points, ...(isOpened ? [definition.points[0]] : [])].map((point, at) => {
    const share = distances[Math.round(at / 3)] / length;
    const size = lerp(1, taper, closed ? Math.sin(Math.PI * share) ** 2 : share);
    const scaleY = shape === "tube" ? size * aspect : size;
    return { ...point, roll: roll + 2 * Math.PI * turns * share, scaleX: size, scaleY };
  });
  const path = new SplinePath({ ...definition, points, closed: closed && !isOpened });
  const common = { maxAngle, caps: caps && !closed };
  const mesh =
    shape === "tube"
      ? extrudeTube(path, { ...common, sides })
      : extrudeRibbon(path, { ...common, thickness });
  const groups = mesh.groups ?? [{ name: shape, start: 0, count: mesh.indices.length }];
  const material = { color, roughness: 0.45, isTwoSided: !caps || (shape === "ribbon" && thickness === 0) };
  return { ...mesh, groups, materials: Object.fromEntries(groups.map(({ name }) => [name, material])) };
}

/** A tube or a ribbon along a spiral, a line, a circle, an arc or a wave. */
export const generator = defineGenerator({ output: "mesh", schema, make });
