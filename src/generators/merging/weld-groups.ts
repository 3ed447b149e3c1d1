import { groupsOf, type MeshGeometry } from "../../base/mesh-geometry.js";
import { gather } from "../deform/mesh-arrays.js";
import { dropUnusedVertices, sortIntoGroups } from "../meshes/groups.js";
import { findPoints, isCollapsed, type Points } from "../simplifying/points.js";
import { areAlike, ownersOf } from "../simplifying/triangles.js";

/** A point of more kinds of vertex, such as a pole, is searched only this far. */
const MAX_SEARCH = 32;

/** For each vertex, the first one at its point that looks the same. */
function findTwins({ normals, uvs, colors }: MeshGeometry, { pointOf, places }: Points): Uint32Array {
  const heads = new Int32Array(places.length / 3).fill(-1);
  const next = new Int32Array(pointOf.length);
  return pointOf.map((point, vertex) => {
    for (let other = heads[point], step = 0; other >= 0 && step < MAX_SEARCH; other = next[other], step++) {
      if (
        areAlike(normals, 3, vertex, other) &&
        areAlike(uvs, 2, vertex, other) &&
        areAlike(colors, 4, vertex, other)
      )
        return other;
    }
    next[vertex] = heads[point];
    return (heads[point] = vertex);
  });
}

/** Moves vertices within the distance onto one point, and joins those that then look alike. Triangles that collapse are dropped. */
export function weldGroups(mesh: MeshGeometry, distance: number | undefined): MeshGeometry {
  if (mesh.indices.length === 0) return mesh;
  const points = findPoints(mesh.positions, distance);
  const positions = gather(points.places, 3, points.pointOf);
  const twins = findTwins(mesh, points);
  const allOwners = ownersOf(mesh);
  const [indices, owners] = [new Uint32Array(mesh.indices.length), new Uint32Array(allOwners.length)];
  let length = 0;
  for (let at = 0; at < indices.length; at += 3) {
    if (isCollapsed(points, mesh.indices, at)) continue;
    owners[length / 3] = allOwners[at / 3];
    for (let corner = at; corner < at + 3; corner++) indices[length++] = twins[mesh.indices[corner]];
  }
  const names = groupsOf(mesh).map(({ name }) => name);
  const kept = indices.subarray(0, length);
  return dropUnusedVertices({
    ...mesh,
    positions,
    ...(mesh.groups ? sortIntoGroups(kept, owners, names) : { indices: kept }),
  });
}
