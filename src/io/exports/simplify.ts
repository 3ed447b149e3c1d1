import { WorldError } from "../../base/errors.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { MAX_TRIANGLES } from "../../generators/deform/mesh-arrays.js";
import { simplifyMesh } from "../../generators/simplifying/simplify-mesh.js";
import type { MeshPlan } from "./triangles.js";

/** Refuses before any work what `simplify` would refuse after it. */
export function checkSimplifiable({ columns, rows, spacing }: MeshPlan): void {
  if (2 * columns * rows <= MAX_TRIANGLES) return;
  throw new WorldError(
    "limit-exceeded",
    `A mesh of ${columns} × ${rows} cells of ${spacing} m has more than the limit of ${MAX_TRIANGLES} triangles for simplifying. ` +
      "Raise the spacing, or take a smaller area.",
  );
}

/** Its outline stays, so it meets any level of its neighbours without a crack. */
export async function simplify(mesh: MeshGeometry, share: number): Promise<MeshGeometry> {
  return share < 1 && mesh.indices.length > 0
    ? simplifyMesh(mesh, { ratio: share, lockBorders: true })
    : mesh;
}
