/** Keeps flush faces apart while the library works, by growing or shrinking one solid by a little more than rounding. */
import type { BooleanOperation } from "./operations.js";
import { findPlane, heightOver, Moves, PLANE } from "./planes.js";
import type { Part } from "./run-manifold.js";

type Solid = readonly Part[];

/** As a multiple of the distance within which points are one. */
const NUDGE = 2;
/** About the corners of a tetrahedron, turned so that no usual face is parallel to an edge. */
const SHIFTS = [
  [0.62, 1.78, 0.66],
  [1.32, -0.46, -1.44],
  [-1.84, -0.02, -0.78],
  [-0.1, -1.3, 1.52],
];

const withPoints = (solid: Solid, vertProperties: Float32Array): Solid =>
  solid.map((part) => ({ ...part, mesh: { ...part.mesh, vertProperties } }));

/** Moves each face outward. It gives nothing if a corner cannot follow all its faces, as where the solid touches itself. */
function grow(solid: Solid, distance: number, reach: number): Solid | undefined {
  const points = solid[0].mesh.vertProperties;
  const plane = new Float64Array(PLANE);
  const visitCorners = (visit: (point: number, height: number) => void): void => {
    for (const { mesh, isCavity } of solid)
      for (let at = 0; at < mesh.triVerts.length; at += 3)
        if (findPlane(plane, points, mesh.triVerts, at, reach))
          for (let corner = at; corner < at + 3; corner++)
            visit(mesh.triVerts[corner], isCavity ? -distance : distance);
  };
  const moves = new Moves(points);
  visitCorners((point, height) => moves.add(point, plane, height));
  const moved = moves.apply();
  let follows = true;
  visitCorners((point, height) => (follows &&= heightOver(plane, moved, point) / height > 0.25));
  return follows ? withPoints(solid, moved) : undefined;
}

/** The solids to combine in place of these. If neither can grow, the second becomes four shifted copies, which reach past each of its faces. */
export function nudge([first, second]: readonly Solid[], op: BooleanOperation, reach: number): Solid[] {
  const distance = NUDGE * reach;
  const newSecond = grow(second, op === "intersection" ? -distance : distance, reach);
  if (newSecond) return [first, newSecond];
  const newFirst = grow(first, op === "union" ? distance : -distance, reach);
  if (newFirst) return [newFirst, second];
  const points = second[0].mesh.vertProperties;
  const shifted = SHIFTS.map((shift) => points.map((value, at) => value + distance * shift[at % 3]));
  return [first, ...shifted.map((copy) => withPoints(second, copy))];
}
