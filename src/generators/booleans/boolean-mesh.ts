import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { fields, oneOf, parseArgument } from "../../base/schema.js";
import { readMesh, type MeshInput } from "../meshes/read-mesh.js";
import { combine } from "./combine.js";
import { loadManifold } from "./load-manifold.js";
import { booleanEntries, OPERATIONS, type BooleanOperation, type BooleanOptions } from "./operations.js";

const operationSchema = oneOf(OPERATIONS);
const optionsSchema = fields(booleanEntries);

/**
 * The union, difference or intersection of two closed meshes, each at its own origin. The result is closed, and has the origin and
 * the metadata of `a`. It may have no triangles. The first call downloads manifold-3d.
 */
export async function booleanMesh(
  a: MeshInput,
  b: MeshInput,
  operation: BooleanOperation,
  options: BooleanOptions = {},
): Promise<MeshGeometry> {
  const op = parseArgument("operation", operationSchema, operation);
  const checked = parseArgument("options", optionsSchema, options);
  const meshes = [readMesh(a, "a"), readMesh(b, "b")];
  return combine(await loadManifold(), meshes, ["The mesh a", "The mesh b"], { op, ...checked });
}
