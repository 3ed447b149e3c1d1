import { loadModule } from "../../base/load-module.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { parseArgument } from "../../base/schema.js";
import { readMesh, type MeshInput } from "../meshes/read-mesh.js";
import { cardGroupsOf } from "./card-groups.js";
import { simplifySchema, type SimplifyOptions } from "./options.js";
import { reducerOf } from "./reducer.js";

/** A copy with fewer triangles, made on this thread. Normals, UVs, colours and every group remain. */
export async function simplifyMesh(mesh: MeshInput, options: SimplifyOptions = {}): Promise<MeshGeometry> {
  const checked = readMesh(mesh);
  const { ratio, ...settings } = parseArgument("options", simplifySchema, options);
  const cards = cardGroupsOf(checked, settings);
  const { MeshoptSimplifier } = await loadModule(
    "simplifying meshes",
    () => import("meshoptimizer/simplifier"),
  );
  const createReducer = await reducerOf(MeshoptSimplifier);
  return createReducer(checked, { ...settings, cards })(ratio).mesh;
}
