import { invalidArgument } from "../../base/arguments.js";
import { groupsOf, type MeshGeometry } from "../../base/mesh-geometry.js";
import { quoted } from "../../base/spelling.js";
import { dropUnusedVertices } from "./groups.js";
import { readMesh, type MeshInput } from "./read-mesh.js";

/** One group as a mesh of its own, with only the vertices that it uses. */
export function extractGroup(mesh: MeshInput, name: string): MeshGeometry {
  const whole = readMesh(mesh);
  const groups = groupsOf(whole);
  const group = groups.find((one) => one.name === name);
  if (!group) throw invalidArgument("name", `one of ${quoted(groups.map((one) => one.name))}`, name);
  const { start, count } = group;
  const indices = whole.indices.subarray(start, start + count);
  return dropUnusedVertices({ ...whole, indices, groups: [{ name, start: 0, count }] });
}
