/** The keys that several modifiers have. */
import * as v from "valibot";
import { fields, flag, numberIn, oneOf, vector } from "../../base/schema.js";
import type { MeshInput } from "../meshes/read-mesh.js";

const MAX_METRES = 1e6;
const AXES = ["x", "y", "z"] as const;

export type Axis = (typeof AXES)[number];

export const metres = () => numberIn(-MAX_METRES, MAX_METRES);
export const distance = (least = 0) => numberIn(least, MAX_METRES);
export const size = () => distance(1e-6);
export const radians = () => numberIn(-1e4, 1e4);
export const point = () => vector(metres());
export const center = () => v.optional(point(), { x: 0, y: 0, z: 0 });
export const axisName = () => oneOf(AXES);
export const axis = () => v.optional(axisName(), "y");

export const direction = () =>
  v.pipe(
    point(),
    v.check(({ x, y, z }) => Math.hypot(x, y, z) > 1e-9, "must be a direction, but has no length."),
  );

/** `readMesh` checks it, once a graph has put a mesh in the place of a node's name. */
export const otherMesh = () => v.custom<MeshInput>((mesh) => mesh !== undefined, "is missing.");

const maskSchema = fields({
  /** Of the sphere. Default: the mesh's origin. */
  center: center(),
  /** Of the sphere. 0 turns the mask off. Default 0. */
  radius: v.optional(distance(), 0),
  /** The effect is `(1 − distance / radius)` to this power. 0 gives a hard edge. Default 1. */
  falloff: v.optional(numberIn(0, 16), 1),
  /** The sphere protects what is inside it. Default false. */
  invert: v.optional(flag(), false),
});

/** Limits a modifier to a sphere. */
export type ModifierMask = v.InferInput<typeof maskSchema>;
export type ParsedMask = v.InferOutput<typeof maskSchema>;

export const masked = {
  /** Limits the modifier to a sphere. */
  mask: v.optional(maskSchema),
};

/** 0, 1 or 2 for the axis, and then for the two others in the order in which a positive angle turns them. */
export function axesOf(name: Axis): [number, number, number] {
  const index = AXES.indexOf(name);
  return [index, (index + 1) % 3, (index + 2) % 3];
}
