/** Small changes to a mesh on its way into a file. */
import { isInArea, type Area } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { dropUnusedVertices } from "../../generators/meshes/groups.js";
import type { ColoredMesh, FileMaterial, FileMesh } from "../formats/mesh.js";

/** The indices of the triangles whose middles `keeps` accepts. It is given the world's x and z. */
export function trianglesWhere(
  { origin, positions, indices }: Pick<FileMesh, "origin" | "positions" | "indices">,
  keeps: (x: number, z: number) => boolean,
): Uint32Array {
  const kept = new Uint32Array(indices.length);
  let count = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [3 * indices[at], 3 * indices[at + 1], 3 * indices[at + 2]];
    const x = origin.x + (positions[a] + positions[b] + positions[c]) / 3;
    const z = origin.z + (positions[a + 2] + positions[b + 2] + positions[c + 2]) / 3;
    if (keeps(x, z)) for (let corner = at; corner < at + 3; corner++) kept[count++] = indices[corner];
  }
  return kept.subarray(0, count);
}

/** Of a mesh without groups. */
export function clipTo(area: Area, mesh: MeshGeometry): MeshGeometry {
  return dropUnusedVertices({ ...mesh, indices: trianglesWhere(mesh, (x, z) => isInArea(x, z, area)) });
}

/** The whole mesh as one group. */
export function withMaterial(mesh: FileMesh, name: string, material: FileMaterial): FileMesh {
  return {
    ...mesh,
    groups: [{ name, start: 0, count: mesh.indices.length }],
    materials: { [name]: material },
  };
}

/** Its `uvs` are x and z in metres from its origin. */
export function toGeometry({
  origin,
  positions,
  normals,
  indices,
  colors: words,
}: ColoredMesh): MeshGeometry {
  const colors = new Float32Array(words).map((part) => part / 65535);
  const uvs = new Float32Array((2 * positions.length) / 3).map((_, at) => positions[at + ((at + 1) >> 1)]);
  return { origin, positions, normals, uvs, indices, colors };
}
