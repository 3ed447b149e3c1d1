import type * as v from "valibot";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { parseArgument } from "../../base/schema.js";
import type { SplineDefinition } from "../../base/splines/pieces.js";
import { finish } from "../../base/steps.js";
import { defineGenerator } from "../generator.js";
import { traceLimbs } from "../trees/nodes.js";
import { sharedAtlas, toGeometry } from "../trees/to-geometry.js";
import { buildLSystemLevels, checkDrawn } from "./build-levels.js";
import { derive } from "./derive.js";
import { planLSystem } from "./plan.js";
import { resolveLSystem } from "./presets.js";
import { lSystemSchema, type LSystemOptions } from "./schema.js";

const read = (options: LSystemOptions) => parseArgument("options", lSystemSchema, options);

function make(settings: v.InferOutput<typeof lSystemSchema>, atlas: () => Uint8Array): MeshGeometry {
  const plan = checkDrawn(finish(planLSystem(settings)));
  const [level] = finish(buildLSystemLevels(plan, [settings.lod]));
  return toGeometry(level, atlas(), { height: plan.reach, trunkRadius: plan.radius });
}

/** A plant from a stochastic, bracketed L-system: tapered limbs with leaves. */
export const generator = defineGenerator({
  output: "mesh",
  schema: lSystemSchema,
  make: (settings) => make(settings, () => sharedAtlas().slice()),
});

/** Grows an L-system from the origin, with the same groups, materials and metadata as `growTree`. */
export function growLSystem(options: LSystemOptions = {}): MeshGeometry {
  return make(read(options), sharedAtlas);
}

/** The word that an L-system's rules make of its axiom. */
export function deriveLSystem(options: LSystemOptions = {}): string {
  return finish(derive(resolveLSystem(read(options))));
}

/** An L-system's limbs as linear splines, for roads and layouts. A branch starts on a point of an earlier spline. A point's `width` is twice the turtle's radius. */
export function traceLSystem(options: LSystemOptions = {}): SplineDefinition[] {
  const { roots, radius } = finish(planLSystem(read(options)));
  return traceLimbs(roots, 1).map(({ points, radii }) => ({
    kind: "linear",
    points: points.map((point, index) => ({ ...point, width: 2 * radius * radii[index] })),
  }));
}
