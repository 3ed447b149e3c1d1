/** Turns the triangles that meshoptimizer leaves into a mesh again. */
import { groupsOf, type MeshGeometry } from "../../base/mesh-geometry.js";
import { gather } from "../deform/mesh-arrays.js";
import { sortIntoGroups } from "../meshes/groups.js";
import { areAlike, diagonalOf, faceOf, facing } from "./triangles.js";
import { LOCKED, type Wedges } from "./wedges.js";

/** A simplified mesh. */
export interface Reduction {
  readonly mesh: MeshGeometry;
  /** For each of its vertices, the original's vertex. Further attributes, such as bone weights, are copied by it. */
  readonly sources: Uint32Array;
}

/** As a share of the squared diagonal. */
const NO_AREA = 1e-14;

export function rebuild(original: MeshGeometry, wedges: Wedges, triangles: Uint32Array): Reduction {
  const { normals, uvs, colors } = original;
  const { vertices, owners, siblings, isFlat, fronts, locks } = wedges;
  const leastArea = NO_AREA * diagonalOf(wedges.positions) ** 2;
  const face = new Float64Array(3);
  const known = new Int32Array(vertices.length).fill(-1);
  const [sources, positions, newNormals, indices, triangleOwners]: number[][] = [[], [], [], [], []];

  /** At a crease, or on a two-sided sheet, a corner may have been given the normal of the other side. */
  const bestSide = (first: number): number => {
    let best = first;
    for (
      let wedge = siblings[first], step = 0;
      wedge !== first && step < 16;
      wedge = siblings[wedge], step++
    ) {
      const isTwin =
        owners[wedge] === owners[first] &&
        areAlike(uvs, 2, vertices[wedge], vertices[first]) &&
        areAlike(colors, 4, vertices[wedge], vertices[first]);
      if (isTwin && facing(normals, vertices[wedge], face) > facing(normals, vertices[best], face) + 0.5)
        best = wedge;
    }
    return best;
  };
  const vertexOf = (wedge: number): number => {
    const [vertex, last, isFaceted] = [vertices[wedge], known[wedge], isFlat[owners[wedge]]];
    const fits =
      !isFaceted ||
      newNormals[3 * last] * face[0] +
        newNormals[3 * last + 1] * face[1] +
        newNormals[3 * last + 2] * face[2] >
        1 - 1e-7;
    if (last >= 0 && fits) return last;
    for (let axis = 0; axis < 3; axis++) {
      // A locked vertex is not even moved onto the point that it was joined to.
      positions.push(
        locks[wedge] & LOCKED ? original.positions[3 * vertex + axis] : wedges.positions[3 * wedge + axis],
      );
      newNormals.push(isFaceted ? face[axis] : normals[3 * vertex + axis]);
    }
    return (known[wedge] = sources.push(vertex) - 1);
  };

  for (let at = 0; at < triangles.length; at += 3) {
    if (faceOf(wedges.positions, triangles, at, face) <= leastArea) continue;
    const owner = owners[triangles[at]];
    triangleOwners.push(owner);
    for (let axis = 0; axis < 3; axis++) face[axis] *= fronts[owner];
    for (let corner = at; corner < at + 3; corner++) indices.push(vertexOf(bestSide(triangles[corner])));
  }
  const names = groupsOf(original).map(({ name }) => name);
  const mesh = {
    ...original,
    positions: new Float32Array(positions),
    normals: new Float32Array(newNormals),
    uvs: gather(uvs, 2, sources),
    ...(colors && { colors: gather(colors, 4, sources) }),
    ...(original.groups
      ? sortIntoGroups(indices, triangleOwners, names)
      : { indices: new Uint32Array(indices) }),
  };
  return { mesh, sources: new Uint32Array(sources) };
}
