/** Joins meshes that are all known beforehand. It gives what a `MeshBuilder` would, and writes each number only once. */
import type { Vec3 } from "../../base/geometry.js";
import { DEFAULT_GROUP, groupsOf, type MeshGeometry, type MeshGroup } from "../../base/mesh-geometry.js";
import { normalAxesOf } from "./matrix.js";
import { MAX_VALUE } from "./range.js";
import { readMesh } from "./read-mesh.js";

/** A mesh that has been read, and its matrix. */
export interface PlacedPart {
  readonly mesh: MeshGeometry;
  readonly matrix: ArrayLike<number>;
}

/** It gives false if a number has left the range of a mesh's. */
function placeVertices({ mesh, matrix }: PlacedPart, whole: MeshGeometry, first: number): boolean {
  const { positions, normals } = mesh;
  const [toPositions, toNormals] = [whole.positions.subarray(3 * first), whole.normals.subarray(3 * first)];
  const m = Float64Array.from(matrix);
  const n = Float64Array.from(normalAxesOf(matrix).axes.flatMap(({ x, y, z }) => [x, y, z]));
  const o = Float64Array.from([mesh.origin, whole.origin].flatMap(({ x, y, z }) => [x, y, z]));
  let isSound = true;
  for (let at = 0; at < positions.length; at += 3) {
    const x = positions[at] + o[0];
    const y = positions[at + 1] + o[1];
    const z = positions[at + 2] + o[2];
    const px = (toPositions[at] = x * m[0] + y * m[4] + z * m[8] + m[12] - o[3]);
    const py = (toPositions[at + 1] = x * m[1] + y * m[5] + z * m[9] + m[13] - o[4]);
    const pz = (toPositions[at + 2] = x * m[2] + y * m[6] + z * m[10] + m[14] - o[5]);
    const a = normals[at] * n[0] + normals[at + 1] * n[3] + normals[at + 2] * n[6];
    const b = normals[at] * n[1] + normals[at + 1] * n[4] + normals[at + 2] * n[7];
    const c = normals[at] * n[2] + normals[at + 1] * n[5] + normals[at + 2] * n[8];
    const length = Math.sqrt(a * a + b * b + c * c);
    const scale = length > 0 ? 1 / length : 1;
    toNormals[at] = a * scale;
    toNormals[at + 1] = b * scale;
    toNormals[at + 2] = c * scale;
    if (!(px * px + py * py + pz * pz + length <= MAX_VALUE * MAX_VALUE)) isSound = false;
  }
  whole.uvs.set(mesh.uvs, 2 * first);
  if (mesh.colors) whole.colors?.set(mesh.colors, 4 * first);
  return isSound;
}

function placeTriangles(from: Uint32Array, to: Uint32Array, first: number, isMirrored: boolean): void {
  const second = isMirrored ? 2 : 1;
  for (let at = 0; at < from.length; at += 3) {
    to[at] = first + from[at];
    to[at + 1] = first + from[at + second];
    to[at + 2] = first + from[at + 3 - second];
  }
}

/** Groups of one name join, in the order of their first use. The result has no materials. */
export function joinParts(parts: readonly PlacedPart[], { x, y, z }: Vec3): MeshGeometry {
  const counts = new Map<string, number>();
  for (const { name, count } of parts.flatMap(({ mesh }) => groupsOf(mesh)))
    if (count > 0) counts.set(name, (counts.get(name) ?? 0) + count);
  const groups: MeshGroup[] = [];
  let end = 0;
  for (const [name, count] of counts) groups.push({ name, start: (end += count) - count, count });
  const vertexCount = parts.reduce((sum, { mesh }) => sum + mesh.positions.length / 3, 0);
  const whole: MeshGeometry = {
    origin: { x, y, z },
    positions: new Float32Array(3 * vertexCount),
    normals: new Float32Array(3 * vertexCount),
    uvs: new Float32Array(2 * vertexCount),
    indices: new Uint32Array(end),
    ...(parts.some(({ mesh }) => mesh.colors?.length) && {
      colors: new Float32Array(4 * vertexCount).fill(1),
    }),
    ...(groups.some(({ name }) => name !== DEFAULT_GROUP) && { groups }),
  };
  const next = new Map(groups.map(({ name, start }) => [name, start]));
  let [first, isSound] = [0, true];
  for (const part of parts) {
    isSound = placeVertices(part, whole, first) && isSound;
    const { isMirrored } = normalAxesOf(part.matrix);
    for (const { name, start, count } of groupsOf(part.mesh)) {
      const to = next.get(name) ?? 0;
      placeTriangles(
        part.mesh.indices.subarray(start, start + count),
        whole.indices.subarray(to),
        first,
        isMirrored,
      );
      next.set(name, to + count);
    }
    first += part.mesh.positions.length / 3;
  }
  return isSound ? whole : readMesh(whole);
}
