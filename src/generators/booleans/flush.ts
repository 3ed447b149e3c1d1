/** Finds faces of two meshes that are flush but for rounding, between which the library would leave a skin without thickness. */
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { findPlane, heightOver, PLANE } from "./planes.js";

/** Planes are sorted by their normals, in steps of one over this. */
const STEPS = 101;
/** The planes of one key that a face is compared with. */
const MAX_COMPARED = 16;
/** The table of keys has this many slots for each face, or more. */
const SLOTS = 2;

/** The same from both sides. The steps are shifted, so that no round number lies between two of them. */
function keyOf(plane: Float64Array, reach: number): number {
  let key = (Math.abs(plane[3]) / (1000 * reach) + 0.37) | 0;
  for (let part = 0; part < 3; part++)
    key = Math.imul(key, 0x2c1b3c6d) + ((Math.abs(plane[part]) * STEPS + 0.37) | 0);
  return Math.imul(key, 0x9e3779b1) >>> 8;
}

/** How far the triangle at `at` strays from the plane. */
function gapOf(plane: Float64Array, { positions, indices }: MeshGeometry, at: number): number {
  let gap = 0;
  for (let corner = at; corner < at + 3; corner++)
    gap = Math.max(gap, Math.abs(heightOver(plane, positions, indices[corner])));
  return gap;
}

/** Faces that lie exactly in one plane across an axis do not count, since the library gets those right. */
export function areFlush(first: MeshGeometry, second: MeshGeometry, reach: number): boolean {
  const [few, many] = first.indices.length < second.indices.length ? [first, second] : [second, first];
  const [plane, other] = [new Float64Array(PLANE), new Float64Array(PLANE)];
  const mask = 2 ** Math.ceil(Math.log2((SLOTS * few.indices.length) / 3 + 1)) - 1;
  // The faces of one slot are a list, with one face for each plane. They are counted from 1.
  const newest = new Uint32Array(mask + 1);
  const older = new Uint32Array(few.indices.length / 3 + 1);
  const keys = new Uint32Array(older.length);
  /** Whether a listed face lies in `plane`, which is that of the triangle at `at`. The larger face has the surer plane. */
  const isListed = (key: number, mesh: MeshGeometry, at: number, countsExact: boolean): boolean => {
    for (
      let face = newest[key & mask], tries = 0;
      face > 0 && tries < MAX_COMPARED;
      face = older[face], tries++
    ) {
      if (keys[face] !== key) continue;
      findPlane(other, few.positions, few.indices, 3 * face - 3, 0);
      const gap = other[4] > plane[4] ? gapOf(other, mesh, at) : gapOf(plane, few, 3 * face - 3);
      const isExact = gap === 0 && Math.abs(plane[0]) + Math.abs(plane[1]) + Math.abs(plane[2]) === 1;
      if (gap <= reach && (countsExact || !isExact)) return true;
    }
    return false;
  };
  for (let at = 0, face = 1; at < few.indices.length; at += 3, face++) {
    if (!findPlane(plane, few.positions, few.indices, at, reach)) continue;
    const key = (keys[face] = keyOf(plane, reach));
    if (isListed(key, few, at, true)) continue;
    older[face] = newest[key & mask];
    newest[key & mask] = face;
  }
  for (let at = 0; at < many.indices.length; at += 3)
    if (
      findPlane(plane, many.positions, many.indices, at, reach) &&
      isListed(keyOf(plane, reach), many, at, false)
    )
      return true;
  return false;
}
