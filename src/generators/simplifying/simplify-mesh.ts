import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { parseArgument } from "../../base/schema.js";
import { readMesh, type MeshInput } from "../meshes/read-mesh.js";
import { simplifySchema, type SimplifyOptions } from "./options.js";
import { loadReducer } from "./reducer.js";

/** A copy with fewer triangles. Its vertices are some of the original's, with their normals, UVs and colours, and every group remains. */
export async function simplifyMesh(mesh: MeshInput, options: SimplifyOptions = {}): Promise<MeshGeometry> {
  const checked = readMesh(mesh);
  const { ratio, ...settings } = parseArgument("options", simplifySchema, options);
  const createReducer = await loadReducer();
  return createReducer(checked, settings)((ratio * checked.indices.length) / 3).mesh;
}
