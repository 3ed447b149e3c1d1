import * as v from "valibot";
import { WorldError } from "../../../base/errors.js";
import type { MeshGeometry } from "../../../base/mesh-geometry.js";
import { fields } from "../../../base/schema.js";
import { subdivideMesh } from "../../deform/subdivide.js";
import type { Context } from "../block.js";
import { size } from "../keys.js";

export const subdivideSchema = fields({
  /** Splits triangles, so that later modifiers have vertices to move. The shape stays. */
  op: v.literal("subdivide"),
  /** No edge is left longer than this. Default: a sixteenth of the diagonal of the mesh's box. */
  maxEdge: v.optional(size()),
});

export function subdivide(
  mesh: MeshGeometry,
  options: v.InferOutput<typeof subdivideSchema>,
  context: Context,
): MeshGeometry {
  if (mesh.indices.length === 0 || mesh.positions.length < 9) return mesh;
  const { maxEdge = Math.max(Math.hypot(...context.extent().size) / 16, 1e-6) } = options;
  const { uvs, colors, groups } = mesh;
  try {
    const { positions, normals, indices, attributes, firstTriangles } = subdivideMesh(
      { ...mesh, attributes: { uvs, ...(colors && { colors }) } },
      { maxEdge },
    );
    const placeOf = (index: number): number => 3 * firstTriangles[index / 3];
    const grown = groups?.map(({ name, start, count }) => ({
      name,
      start: placeOf(start),
      count: placeOf(start + count) - placeOf(start),
    }));
    return {
      ...mesh,
      positions,
      normals: normals as Float32Array,
      indices,
      ...attributes,
      ...(grown && { groups: grown }),
    };
  } catch (error) {
    if (!(error instanceof WorldError)) throw error;
    throw new WorldError(
      error.code,
      error.message.replace(/^options/, () => context.path),
    );
  }
}
