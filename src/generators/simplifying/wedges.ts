/** Prepares a mesh for meshoptimizer, which needs equal vertices to be one, and the sides of a seam to meet exactly. */
import { groupsOf, type MeshGeometry } from "../../base/mesh-geometry.js";
import { BORDER, FOLD, markEdges } from "./edges.js";
import type { SimplifySettings } from "./options.js";
import { findPoints, isCollapsed, linkBorders, pointTriangles } from "./points.js";
import { areAlike, faceOf, facing, ownersOf } from "./triangles.js";

/** meshoptimizer's marks: a locked vertex stays, and a protected one only moves along its seam. */
export const LOCKED = 1;
export const PROTECTED = 2;

/** A point of more wedges, such as a pole, is searched only this far. */
const MAX_SEARCH = 16;

/** A wedge is a point of the surface with one group and one set of attributes. */
export interface Wedges {
  /** Three wedges for each triangle. */
  readonly indices: Uint32Array;
  /** The rest are for each wedge. Its vertex in the mesh: */
  readonly vertices: readonly number[];
  readonly owners: readonly number[];
  /** The next wedge of the same point, in a ring. */
  readonly siblings: readonly number[];
  readonly positions: Float32Array;
  readonly locks: Uint8Array;
  /** As `locks`, but UV seams may be crossed. */
  readonly looseLocks: Uint8Array;
  /** For each group: whether it is flat shaded. Its wedges then ignore normals. */
  readonly isFlat: readonly boolean[];
  /** For each group: -1 if it is wound against its normals, as the arrays of a glTF file are, or else 1. */
  readonly fronts: readonly number[];
}

function findShading(mesh: MeshGeometry): Pick<Wedges, "isFlat" | "fronts"> {
  const { positions, normals, indices } = mesh;
  const face = new Float64Array(3);
  const groups = groupsOf(mesh).map(({ start, count }) => {
    let [all, flat, agreement, isEven] = [0, 0, 0, true];
    for (let at = start; at < start + count; at += 3) {
      const first = indices[at];
      isEven &&= areAlike(normals, 3, first, indices[at + 1]) && areAlike(normals, 3, first, indices[at + 2]);
      const area = faceOf(positions, indices, at, face);
      const cosine = facing(normals, first, face);
      all += area;
      agreement += area * cosine;
      if (Math.abs(cosine) > 0.98) flat += area * Math.sign(cosine);
    }
    return { isFlat: isEven && Math.abs(flat) > 0.99 * all, front: agreement < 0 ? -1 : 1 };
  });
  return { isFlat: groups.map(({ isFlat }) => isFlat), fronts: groups.map(({ front }) => front) };
}

export function findWedges(mesh: MeshGeometry, settings: SimplifySettings): Wedges {
  const { normals, uvs, colors } = mesh;
  const exact = findPoints(mesh.positions);
  const points = settings.linkDistance > 0 ? linkBorders(exact, mesh.indices, settings.linkDistance) : exact;
  const { pointOf, places } = points;
  const { isFlat, fronts } = findShading(mesh);
  const triangleOwners = ownersOf(mesh);
  const heads = new Int32Array(places.length / 3).fill(-1);
  const known = new Int32Array(pointOf.length).fill(-1);
  const [vertices, owners, siblings]: number[][] = [[], [], []];

  const wedgeOf = (vertex: number, owner: number): number => {
    const head = heads[pointOf[vertex]];
    for (let wedge = head, step = 0; wedge >= 0 && step < MAX_SEARCH; step++) {
      const other = vertices[wedge];
      const isSame =
        owners[wedge] === owner &&
        areAlike(uvs, 2, vertex, other) &&
        areAlike(colors, 4, vertex, other) &&
        (isFlat[owner] || areAlike(normals, 3, vertex, other));
      if (isSame) return wedge;
      if ((wedge = siblings[wedge]) === head) break;
    }
    const wedge = vertices.push(vertex) - 1;
    owners.push(owner);
    siblings.push(head < 0 ? wedge : siblings[head]);
    if (head < 0) heads[pointOf[vertex]] = wedge;
    else siblings[head] = wedge;
    return wedge;
  };
  const indices = new Uint32Array(mesh.indices.length);
  let length = 0;
  for (let at = 0; at < indices.length; at += 3) {
    if (isCollapsed(points, mesh.indices, at)) continue;
    const owner = triangleOwners[at / 3];
    for (let corner = at; corner < at + 3; corner++) {
      const vertex = mesh.indices[corner];
      if (known[vertex] < 0 || owners[known[vertex]] !== owner) known[vertex] = wedgeOf(vertex, owner);
      indices[length++] = known[vertex];
    }
  }

  const lockedEdges = (settings.lockBorders ? BORDER : 0) | (settings.lockFolds ? FOLD : 0);
  const marks = lockedEdges ? markEdges(places, pointTriangles(points, mesh.indices)) : undefined;
  const seam = settings.lockSeams ? LOCKED : PROTECTED;
  const [pointLocks, looseLocks] = [new Uint8Array(heads.length), new Uint8Array(heads.length)];
  const positions = new Float32Array(3 * vertices.length);
  vertices.forEach((vertex, wedge) => {
    const point = pointOf[vertex];
    const edge = marks && marks[point] & lockedEdges ? LOCKED : 0;
    const isGroupSeam = owners[wedge] !== owners[heads[point]];
    const isUvSeam = !areAlike(uvs, 2, vertex, vertices[heads[point]]);
    pointLocks[point] |= edge | (isGroupSeam || isUvSeam ? seam : 0);
    looseLocks[point] |= edge | (isGroupSeam || (isUvSeam && settings.lockSeams) ? seam : 0);
    for (let axis = 0; axis < 3; axis++) positions[3 * wedge + axis] = places[3 * point + axis];
  });
  const byWedge = (list: Uint8Array) =>
    new Uint8Array(vertices.length).map((_, wedge) => list[pointOf[vertices[wedge]]]);
  return {
    indices: indices.subarray(0, length),
    vertices,
    owners,
    siblings,
    positions,
    locks: byWedge(pointLocks),
    looseLocks: byWedge(looseLocks),
    isFlat,
    fronts,
  };
}
