import { closeCracks } from "../modifiers/close-cracks.js";
import { findOpenEdges } from "../modifiers/seams.js";
import type { ManifoldMesh } from "./load-manifold.js";
import { findPlane, PLANE } from "./planes.js";

interface Triangles {
  readonly corners: number[];
  readonly faces: number[];
}

function select(
  all: ArrayLike<number>,
  allFaces: ArrayLike<number>,
  isKept: (at: number) => boolean,
): Triangles {
  const [corners, faces]: number[][] = [[], []];
  for (let at = 0; at < all.length; at += 3) {
    if (!isKept(at)) continue;
    corners.push(all[at], all[at + 1], all[at + 2]);
    faces.push(allFaces[at / 3]);
  }
  return { corners, faces };
}

/** Splits each triangle at the open points that lie on its open edges. */
function splitAtCracks({ corners, faces }: Triangles, points: Float32Array, reach: number): void {
  const patch = closeCracks(points, findOpenEdges(Uint32Array.from(corners), points.length / 3), reach);
  const pieces = new Map<number, number[]>();
  patch.sources.forEach((source, index) => {
    const [to, from, middle] = patch.corners.slice(3 * index, 3 * index + 3);
    const own = pieces.get(source) ?? [3 * source];
    pieces.set(source, own);
    for (const at of own) {
      const side = [0, 1, 2].find(
        (step) => corners[at + step] === from && corners[at + ((step + 1) % 3)] === to,
      );
      if (side === undefined) continue;
      own.push(corners.push(middle, to, corners[at + ((side + 2) % 3)]) - 3);
      faces.push(faces[source]);
      corners[at + ((side + 1) % 3)] = middle;
      break;
    }
  });
}

/** Drops the triangles that have a point twice, and the pairs that lie back to back. */
function dropEmpty({ corners, faces }: Triangles, pointCount: number): Triangles {
  const isDropped = new Uint8Array(faces.length);
  // Each triangle is listed under its lowest point, and counted from 1.
  const [newest, older] = [new Uint32Array(pointCount), new Uint32Array(faces.length + 1)];
  const [seconds, thirds] = [new Uint32Array(older.length), new Uint32Array(older.length)];
  for (let at = 0, own = 1; at < corners.length; at += 3, own++) {
    const lowest = Math.min(corners[at], corners[at + 1], corners[at + 2]);
    const step = corners.indexOf(lowest, at) - at;
    const second = (seconds[own] = corners[at + ((step + 1) % 3)]);
    const third = (thirds[own] = corners[at + ((step + 2) % 3)]);
    if (second === third || second === lowest || third === lowest) {
      isDropped[own - 1] = 1;
      continue;
    }
    let other = newest[lowest];
    while (other > 0 && (isDropped[other - 1] || seconds[other] !== third || thirds[other] !== second))
      other = older[other];
    if (other > 0) isDropped[own - 1] = isDropped[other - 1] = 1;
    else [older[own], newest[lowest]] = [newest[lowest], own];
  }
  return select(corners, faces, (at) => !isDropped[at / 3]);
}

/** Drops the triangles that are no wider than `reach`, and splits their neighbours in their place. It takes a lesser width if that leaves a crack. */
export function dropSlivers(mesh: ManifoldMesh, reach: number): ManifoldMesh {
  const { vertProperties: points, triVerts, faceID } = mesh;
  const plane = new Float64Array(PLANE);
  const without = (width: number): Triangles | undefined => {
    const wide = select(triVerts, faceID, (at) => findPlane(plane, points, triVerts, at, width));
    splitAtCracks(wide, points, 2 * width);
    return findOpenEdges(Uint32Array.from(wide.corners), points.length / 3).length === 0 ? wide : undefined;
  };
  const closed =
    without(reach) ?? without(reach / 4) ?? without(reach / 16) ?? select(triVerts, faceID, () => true);
  const { corners, faces } = dropEmpty(closed, points.length / 3);
  return { ...mesh, triVerts: Uint32Array.from(corners), faceID: Uint32Array.from(faces) };
}
