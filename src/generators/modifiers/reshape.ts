/**
 * Gives a mesh new positions. Each normal turns as the faces round it have turned, so hard edges stay hard, hand-made normals
 * survive, and a part that has not moved keeps its bits.
 */
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { sumFaces } from "../../kernels/facings-simd.js";
import { FACING } from "../../kernels/facings.js";
import { matchVertices, openVertices } from "./seams.js";

/** Copies of a point whose normals agree as well as this are shaded as one. */
const SAME_NORMAL = 0.999;
/** More than meet at any real corner. It bounds the search at the tip of a fine cone. */
const MAX_SIDES = 32;

function shareFacings(
  facings: Float32Array,
  normals: Float32Array,
  open: number[],
  firsts: Uint32Array,
): void {
  const agree = (a: number, b: number): boolean =>
    normals[a] * normals[b] + normals[a + 1] * normals[b + 1] + normals[a + 2] * normals[b + 2] > SAME_NORMAL;
  // The sides of a point are a list that starts at its first vertex. 0 ends it, as vertex 0 can only be a first.
  const next = new Uint32Array(normals.length / 3);
  const sides = firsts.map((first, at) => {
    const vertex = open[at];
    let side = first;
    for (let tries = 0; side !== vertex && !agree(3 * side, 3 * vertex); tries++)
      side = tries < MAX_SIDES ? (next[side] ||= vertex) : vertex;
    if (side !== vertex)
      for (let part = 0; part < FACING; part++)
        facings[FACING * side + part] += facings[FACING * vertex + part];
    return side;
  });
  sides.forEach((side, at) => {
    for (let part = 0; part < FACING; part++)
      facings[FACING * open[at] + part] = facings[FACING * side + part];
  });
}

/** Copies of a point may differ by rounding, which a sharp modifier would widen into a crack. */
function closeSeams(before: Float32Array, after: Float32Array, open: number[], firsts: Uint32Array): void {
  const hasMoved = (at: number): boolean =>
    before[at] !== after[at] || before[at + 1] !== after[at + 1] || before[at + 2] !== after[at + 2];
  firsts.forEach((first, index) => {
    if (!hasMoved(3 * first) && !hasMoved(3 * open[index])) return;
    for (let part = 0; part < 3; part++) after[3 * open[index] + part] = after[3 * first + part];
  });
}

/** It takes `positions` for its own. `source` has the positions by which seams are found. */
export function reshape(mesh: MeshGeometry, positions: Float32Array, source = mesh.positions): MeshGeometry {
  const { facings, tags, turn } = sumFaces(mesh.positions, positions, mesh.indices);
  const open = openVertices(tags);
  const firsts = matchVertices(source, open);
  closeSeams(source, positions, open, firsts);
  shareFacings(facings, mesh.normals, open, firsts);
  return { ...mesh, positions, normals: turn(mesh.normals) };
}
