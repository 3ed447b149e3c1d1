/** Finds the open edges and the folds of a mesh whose indices name points, not vertices. */
import { bucketsOf } from "../deform/mesh-arrays.js";
import { faceOf } from "./triangles.js";

export const BORDER = 1;
export const FOLD = 2;

/** Faces whose normals are more than about 150° apart fold back. */
const FOLD_COSINE = -0.85;

const following = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);

/**
 * An edge is named by the corner where it starts. `onPair` gets each further use of an edge, with its first use, and returns whether
 * that closes it. `onOpen` gets the edges that nothing closes.
 */
export function visitEdges(
  indices: Uint32Array,
  pointCount: number,
  onPair: (first: number, corner: number) => boolean,
  onOpen?: (corner: number) => void,
): void {
  const lows = indices.map((point, corner) => Math.min(point, indices[following(corner)]));
  const { starts, items } = bucketsOf(lows, pointCount);
  const firstCorners = new Int32Array(pointCount).fill(-1);
  const isClosed = new Uint8Array(pointCount);
  const highOf = (corner: number): number => Math.max(indices[corner], indices[following(corner)]);
  for (let low = 0; low < pointCount; low++) {
    for (let at = starts[low]; at < starts[low + 1]; at++) {
      const high = highOf(items[at]);
      if (firstCorners[high] < 0) firstCorners[high] = items[at];
      else if (onPair(firstCorners[high], items[at])) isClosed[high] = 1;
    }
    for (let at = starts[low]; at < starts[low + 1]; at++) {
      const high = highOf(items[at]);
      if (firstCorners[high] >= 0 && !isClosed[high]) onOpen?.(items[at]);
      firstCorners[high] = -1;
      isClosed[high] = 0;
    }
  }
}

/** `BORDER` and `FOLD` for each point. A triangle's own back is no neighbour, so a two-sided sheet has an outline too. */
export function markEdges(points: Float32Array, indices: Uint32Array): Uint8Array {
  const marks = new Uint8Array(points.length / 3);
  const [one, other] = [new Float64Array(3), new Float64Array(3)];
  const apexOf = (corner: number): number => indices[following(following(corner))];
  const mark = (corner: number, kind: number): void => {
    marks[indices[corner]] |= kind;
    marks[indices[following(corner)]] |= kind;
  };
  const onPair = (first: number, corner: number): boolean => {
    if (apexOf(first) === apexOf(corner)) return false;
    faceOf(points, indices, first - (first % 3), one);
    faceOf(points, indices, corner - (corner % 3), other);
    const sign = indices[first] === indices[corner] ? -1 : 1;
    if (sign * (one[0] * other[0] + one[1] * other[1] + one[2] * other[2]) < FOLD_COSINE) mark(corner, FOLD);
    return true;
  };
  visitEdges(indices, marks.length, onPair, (corner) => mark(corner, BORDER));
  return marks;
}
