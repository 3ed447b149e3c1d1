import { invalidArgument } from "../../base/arguments.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { isPlainJson } from "../../base/plain-json.js";
import { readMaterial } from "../../generators/meshes/read-material.js";
import { readMesh, type MeshInput } from "../../generators/meshes/read-mesh.js";

const METADATA_LEVELS = 64;

/** Checks a mesh that a user gives, with all else of it that goes into a file. */
export function readModel(mesh: MeshInput, name: string): MeshGeometry {
  const checked = readMesh(mesh, name);
  for (const [group, material] of Object.entries(checked.materials ?? {}))
    readMaterial(material, `${name}.materials.${group}`);
  if (!isPlainJson(checked.metadata ?? null, METADATA_LEVELS, true))
    throw invalidArgument(`${name}.metadata`, "plain JSON", checked.metadata);
  return checked;
}
