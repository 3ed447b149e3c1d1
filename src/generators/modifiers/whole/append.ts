import * as v from "valibot";
import { WorldError } from "../../../base/errors.js";
import { between } from "../../../base/geometry.js";
import type { MeshGeometry } from "../../../base/mesh-geometry.js";
import { fields } from "../../../base/schema.js";
import { MAX_TRIANGLES } from "../../deform/mesh-arrays.js";
import { IDENTITY, readMatrix, type MatrixInput } from "../../meshes/matrix.js";
import { MeshBuilder } from "../../meshes/mesh-builder.js";
import { ORIGIN } from "../../vector.js";
import type { Context } from "../block.js";
import { otherMesh } from "../keys.js";

export const appendSchema = fields({
  /** Adds another mesh. Groups of the same name are joined. */
  op: v.literal("append"),
  /** The mesh to add. */
  other: otherMesh(),
  /** Sixteen numbers, or a Babylon `Matrix`. It moves `other` in the first mesh's space. */
  matrix: v.optional(v.custom<MatrixInput>(() => true)),
});

export function append(
  mesh: MeshGeometry,
  options: v.InferOutput<typeof appendSchema>,
  context: Context,
): MeshGeometry {
  const other = context.read(options.other);
  const matrix = readMatrix(`${context.path}.matrix`, options.matrix ?? IDENTITY);
  const triangles = (mesh.indices.length + other.indices.length) / 3;
  if (triangles > MAX_TRIANGLES)
    throw new WorldError(
      "limit-exceeded",
      `${context.path} must leave at most ${MAX_TRIANGLES} triangles, got ${triangles}.`,
    );
  const joined = new MeshBuilder()
    .append({ ...mesh, origin: ORIGIN })
    .append({ ...other, origin: between(mesh.origin, other.origin) }, matrix)
    .build(mesh.metadata);
  return { ...joined, origin: mesh.origin };
}
