/** Finds the open edges and the folds of a mesh whose indices name points, not vertices. */
import { bucketsOf } from "../deform/mesh-arrays.js";
import { faceOf } from "./triangles.js";

export const BORDER = 1;
export const FOLD = 2;

/** Faces whose normals are more than about 150° apart fold back. */
const FOLD_COSINE = -0.85;

const following = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);

/** `BORDER` and `FOLD` for each point. A triangle's own back is no neighbour, so a two-sided sheet has an outline too. */
export function markEdges(points: Float32Array, indices: Uint32Array): Uint8Array {
  const count = points.length / 3;
  const marks = new Uint8Array(count);
  const lows = indices.map((point, corner) => Math.min(point, indices[following(corner)]));
  const { starts, items } = bucketsOf(lows, count);
  const firstCorners = new Int32Array(count).fill(-1);
  const isShared = new Uint8Array(count);
  const [one, other] = [new Float64Array(3), new Float64Array(3)];
  const highOf = (corner: number): number => Math.max(indices[corner], indices[following(corner)]);
  const apexOf = (corner: number): number => indices[following(following(corner))];

  for (let low = 0; low < count; low++) {
    for (let at = starts[low]; at < starts[low + 1]; at++) {
      const corner = items[at];
      const high = highOf(corner);
      const first = firstCorners[high];
      if (first < 0) firstCorners[high] = corner;
      if (first < 0 || apexOf(first) === apexOf(corner)) continue;
      isShared[high] = 1;
      faceOf(points, indices, first - (first % 3), one);
      faceOf(points, indices, corner - (corner % 3), other);
      const sign = indices[first] === indices[corner] ? -1 : 1;
      if (sign * (one[0] * other[0] + one[1] * other[1] + one[2] * other[2]) > FOLD_COSINE) continue;
      marks[low] |= FOLD;
      marks[high] |= FOLD;
    }
    for (let at = starts[low]; at < starts[low + 1]; at++) {
      const high = highOf(items[at]);
      if (firstCorners[high] >= 0 && !isShared[high]) {
        marks[low] |= BORDER;
        marks[high] |= BORDER;
      }
      firstCorners[high] = -1;
      isShared[high] = 0;
    }
  }
  return marks;
}
