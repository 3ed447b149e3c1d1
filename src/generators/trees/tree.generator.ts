import type * as v from "valibot";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { parseArgument } from "../../base/schema.js";
import { finish } from "../../base/steps.js";
import { defineGenerator } from "../generator.js";
import { buildTreeLevels } from "./build-levels.js";
import { shapeOf, SPECIES } from "./plan.js";
import { treeSchema, type TreeOptions } from "./schema.js";
import { sharedAtlas, toGeometry } from "./to-geometry.js";

function make(settings: v.InferOutput<typeof treeSchema>, atlas: () => Uint8Array): MeshGeometry {
  const [level] = finish(buildTreeLevels(settings, [settings.lod]));
  const { height } = shapeOf(settings);
  const { trunkRadius = SPECIES[settings.species].trunkRadius * height } = settings;
  return toGeometry(level, atlas(), { height, trunkRadius });
}

/** A tree or a bush, whose branches grow by Weber and Penn's rules or by space colonisation. */
export const generator = defineGenerator({
  output: "mesh",
  schema: treeSchema,
  make: (settings) => make(settings, () => sharedAtlas().slice()),
});

/**
 * Grows a tree on the origin, with the groups "leaves" and "bark". Its metadata has `height` and `trunkRadius`.
 * All plants share one `albedo` array, so copy that before you change it.
 */
export function growTree(options: TreeOptions = {}): MeshGeometry {
  return make(parseArgument("options", treeSchema, options), sharedAtlas);
}
