/** Takes the nudge out of a result: each point goes back onto the planes of its faces. So nothing adds up in a chain of Booleans. */
import { findWelds } from "../deform/weld.js";
import type { ManifoldMesh } from "./load-manifold.js";
import { heightOver, Moves, PLANE } from "./planes.js";
import { dropSlivers } from "./slivers.js";
import { concat } from "./trim.js";

/** What the nudge leaves is narrower than this, as a multiple of the distance within which points are one. */
const TIDY = 8;
/** A move of under this multiple is only rounding, and the point keeps its bits. */
const STILL = 1 / 32;

function weld(mesh: ManifoldMesh, reach: number): ManifoldMesh {
  const { pointOf, firsts } = findWelds(mesh.vertProperties, reach);
  return { ...mesh, triVerts: mesh.triVerts.map((point) => firsts[pointOf[point]]) };
}

function project(mesh: ManifoldMesh, planes: Float64Array, reach: number): ManifoldMesh {
  const { vertProperties: points, triVerts, faceID } = mesh;
  const plane = new Float64Array(PLANE);
  const moves = new Moves(points);
  for (let triangle = 0; triangle < faceID.length; triangle++) {
    for (let part = 0; part < PLANE; part++) plane[part] = planes[PLANE * faceID[triangle] + part];
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
      moves.add(triVerts[corner], plane, -heightOver(plane, points, triVerts[corner]));
  }
  return { ...mesh, vertProperties: moves.apply(STILL * reach) };
}

/** `own` has the operands' points, `nudged` has them as the library got them, and `planes` has a plane for each `faceID`. */
export function settle(
  result: ManifoldMesh,
  own: Float32Array,
  nudged: Float32Array,
  planes: Float64Array,
  reach: number,
): ManifoldMesh {
  // The operands' points come first, so that a point that is welded to one gets its bits.
  const vertProperties = concat(Float32Array, [nudged, result.vertProperties]);
  const triVerts = result.triVerts.map((point) => point + own.length / 3);
  const back = project(weld({ ...result, vertProperties, triVerts }, reach / 4), planes, reach);
  back.vertProperties.set(own);
  return project(dropSlivers(weld(back, TIDY * reach), TIDY * reach), planes, reach);
}
