import * as v from "valibot";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { fields, flag, numberIn, oneOf, parseArgument } from "../../base/schema.js";
import type { MeshInput } from "../meshes/read-mesh.js";
import { simplifySchema, type SimplifyOptions } from "../simplifying/options.js";
import { simplifyMesh } from "../simplifying/simplify-mesh.js";
import { blendContacts, blendSchema, type BlendOptions } from "./blend-contacts.js";
import { concatenate, type MergeSource } from "./concatenate.js";
import { NearestSurface } from "./nearest-surface.js";
import { weldGroups } from "./weld-groups.js";

/** The options of `mergeMeshes`, in the order of its steps. */
export interface MergeOptions {
  /** Blends the sources where they touch, and writes each vertex's weight to its alpha. Default: no blending. */
  readonly blend?: BlendOptions;
  /** Whether vertices that lie together are joined. Hard edges and UV seams remain. Default true. */
  readonly weld?: boolean;
  /** How near those vertices must be, in metres. Default: a millionth of the result's diagonal, and 1 mm at most. */
  readonly weldDistance?: number;
  /** Simplifies the result. Default: all triangles remain. */
  readonly simplify?: SimplifyOptions;
  /** The result's `origin`: that of the first source after its matrix, or the world's. Default "first". */
  readonly pivot?: "first" | "origin";
}

const schema = fields({
  blend: v.optional(blendSchema),
  weld: v.optional(flag(), true),
  weldDistance: v.optional(numberIn(0, 1e6)),
  simplify: v.optional(simplifySchema),
  pivot: v.optional(oneOf(["first", "origin"]), "first"),
});

/** One mesh with a group for each material, in the order of their first use. It has the first metadata among the sources. */
export async function mergeMeshes(
  sources: readonly (MeshInput | MergeSource)[],
  options: MergeOptions = {},
): Promise<MeshGeometry> {
  const { blend, weld, weldDistance, simplify, pivot } = parseArgument("options", schema, options);
  const all = concatenate(sources, pivot);
  const blended = blend
    ? blendContacts(all.mesh, new NearestSurface(all.mesh, all.sourceOf), blend, all)
    : all.mesh;
  const welded = weld ? weldGroups(blended, weldDistance) : blended;
  return simplify ? simplifyMesh(welded, simplify) : welded;
}
