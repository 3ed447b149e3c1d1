/** The table of modifiers. */
import type * as v from "valibot";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { kinds } from "../../base/schema.js";
import type { Context, Step } from "./block.js";
import { angularBend, angularBendSchema, bend, bendSchema } from "./vertex/bend.js";
import { effectors, effectorsSchema } from "./vertex/effectors.js";
import { fit, fitSchema } from "./vertex/fit.js";
import { followSpline, followSplineSchema } from "./vertex/follow-spline.js";
import { bezier, bezierSchema, lattice, latticeSchema } from "./vertex/lattice.js";
import { morph, morphSchema } from "./vertex/morph.js";
import { noise, noiseSchema } from "./vertex/noise.js";
import { push, pushSchema, sound, soundSchema, spherify, spherifySchema } from "./vertex/radial.js";
import { transform, transformSchema } from "./vertex/transform.js";
import { twist, twistSchema } from "./vertex/twist.js";
import { append, appendSchema } from "./whole/append.js";
import { cut, cutSchema } from "./whole/cut.js";
import { projectUvs, projectUvsSchema } from "./whole/project-uvs.js";
import { inflate, inflateSchema, smooth, smoothSchema } from "./whole/smooth.js";
import { subdivide, subdivideSchema } from "./whole/subdivide.js";

export const modifierSchema = kinds("op", [
  transformSchema,
  twistSchema,
  bendSchema,
  angularBendSchema,
  bezierSchema,
  pushSchema,
  spherifySchema,
  latticeSchema,
  morphSchema,
  noiseSchema,
  followSplineSchema,
  soundSchema,
  effectorsSchema,
  fitSchema,
  subdivideSchema,
  smoothSchema,
  inflateSchema,
  appendSchema,
  projectUvsSchema,
  cutSchema,
]);

/** One change of a mesh. Its points and directions are in the mesh's own space, which starts at the mesh's `origin`. */
export type Modifier = v.InferInput<typeof modifierSchema>;
export type ParsedModifier = v.InferOutput<typeof modifierSchema>;

type Table<Result, Before extends unknown[] = []> = {
  [One in ParsedModifier as One["op"]]?: (...values: [...Before, One, Context]) => Result;
};

const PER_VERTEX: Table<Step> = {
  transform,
  twist,
  bend,
  angularBend,
  bezier,
  push,
  spherify,
  lattice,
  morph,
  noise,
  followSpline,
  sound,
  effectors,
  fit,
};
const WHOLE: Table<MeshGeometry, [MeshGeometry]> = { subdivide, smooth, inflate, append, projectUvs, cut };

export const isPerVertex = ({ op }: { op: string }): boolean => Object.hasOwn(PER_VERTEX, op);

export function stepOf(modifier: ParsedModifier, context: Context): Step {
  return (PER_VERTEX[modifier.op] as (modifier: ParsedModifier, context: Context) => Step)(modifier, context);
}

export function applyWhole(modifier: ParsedModifier, context: Context): MeshGeometry {
  const apply = WHOLE[modifier.op] as (
    mesh: MeshGeometry,
    modifier: ParsedModifier,
    context: Context,
  ) => MeshGeometry;
  return apply(context.mesh, modifier, context);
}
