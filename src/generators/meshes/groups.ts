/** Rearranges a mesh's triangles and vertices. */
import type { MeshGeometry, MeshGroup } from "../../base/mesh-geometry.js";

/** `owners` has an index into `names` for each triangle. Triangles keep their order within a group, and empty groups are left out. */
export function sortIntoGroups(
  indices: ArrayLike<number>,
  owners: ArrayLike<number>,
  names: readonly string[],
): { indices: Uint32Array; groups: MeshGroup[] } {
  const next = new Uint32Array(names.length + 1);
  for (let triangle = 0; triangle < indices.length / 3; triangle++) next[owners[triangle] + 1] += 3;
  const groups = names.map((name, index) => {
    const count = next[index + 1];
    next[index + 1] += next[index];
    return { name, start: next[index], count };
  });
  const sorted = new Uint32Array(indices.length);
  for (let at = 0; at < indices.length; at++) sorted[next[owners[(at / 3) | 0]]++] = indices[at];
  return { indices: sorted, groups: groups.filter(({ count }) => count > 0) };
}

/** A copy without the vertices that no triangle uses. */
export function dropUnusedVertices(mesh: MeshGeometry): MeshGeometry {
  const places = new Int32Array(mesh.positions.length / 3).fill(-1);
  const [kept, indices] = [new Uint32Array(places.length), mesh.indices.slice()];
  let count = 0;
  for (let at = 0; at < indices.length; at++) {
    const vertex = indices[at];
    if (places[vertex] < 0) kept[(places[vertex] = count++)] = vertex;
    indices[at] = places[vertex];
  }
  const pick = (list: Float32Array, size: number): Float32Array => {
    const picked = new Float32Array(size * count);
    for (let vertex = 0, at = 0; vertex < count; vertex++)
      for (let part = 0; part < size; part++) picked[at++] = list[size * kept[vertex] + part];
    return picked;
  };
  return {
    ...mesh,
    indices,
    positions: pick(mesh.positions, 3),
    normals: pick(mesh.normals, 3),
    uvs: pick(mesh.uvs, 2),
    ...(mesh.colors && { colors: pick(mesh.colors, 4) }),
  };
}
