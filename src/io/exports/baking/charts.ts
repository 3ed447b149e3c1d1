/** Cuts caves, digs and cliffs into small pieces that each lie flat when seen along one axis. */
import { lengthOf } from "../../../base/geometry.js";
import type { Progress } from "../../../base/steps.js";
import type { GroundMesh } from "../joined-mesh.js";

/** No chart is larger than a cube of this many cells, so it has no room to wind over itself. */
const BLOCK_CELLS = 8;
/** The least upward part of a normal that is textured from above. A steeper face would be stretched by more than 2.5. */
const LEAST_UPRIGHT = 0.4;
const TRIANGLES_PER_STEP = 4096;

export interface Chart {
  /** Where each of its triangles starts in the indices. */
  readonly starts: number[];
  /** The axes that its columns and rows follow. */
  readonly axes: readonly [u: number, v: number];
}

function heaviestOf(vector: Float64Array): number {
  const [x, y, z] = [Math.abs(vector[0]), Math.abs(vector[1]), Math.abs(vector[2])];
  return y >= x && y >= z ? 1 : x >= z ? 0 : 2;
}

function isCut({ cuts, indices }: GroundMesh, start: number, materials: number): boolean {
  for (let corner = start; cuts && corner < start + 3; corner++) {
    for (let material = 0; material < materials; material++)
      if (cuts[(materials + 1) * indices[corner] + material] > 0) return true;
  }
  return false;
}

/** Into the sets that share vertices. */
function splitApart(starts: readonly number[], indices: Uint32Array): number[][] {
  const parents = starts.map((_, index) => index);
  const rootOf = (index: number): number => {
    while (parents[index] !== index) index = parents[index] = parents[parents[index]];
    return index;
  };
  const users = new Map<number, number>();
  starts.forEach((start, index) => {
    for (let corner = start; corner < start + 3; corner++) {
      parents[rootOf(users.get(indices[corner]) ?? index)] = rootOf(index);
      users.set(indices[corner], index);
    }
  });
  const sets = starts.map((): number[] => []);
  starts.forEach((start, index) => sets[rootOf(index)].push(start));
  return sets.filter((set) => set.length > 0);
}

/** `top` is the uncut surface that is seen well from above. */
export function* findCharts(
  mesh: GroundMesh,
  spacing: number,
  materials: number,
): Progress<{ top: number[]; charts: Chart[] }> {
  const { positions, normals, indices } = mesh;
  const [face, smooth, middle] = [0, 1, 2].map(() => new Float64Array(3));
  const top: number[] = [];
  const blocks = new Map<string, Chart>();
  for (let start = 0; start < indices.length; start += 3) {
    if (start % (3 * TRIANGLES_PER_STEP) === 0) yield start / indices.length;
    const a = 3 * indices[start];
    const b = 3 * indices[start + 1];
    const c = 3 * indices[start + 2];
    for (let axis = 0; axis < 3; axis++) {
      const next = (axis + 1) % 3;
      const last = (axis + 2) % 3;
      face[axis] =
        (positions[c + next] - positions[a + next]) * (positions[b + last] - positions[a + last]) -
        (positions[c + last] - positions[a + last]) * (positions[b + next] - positions[a + next]);
      smooth[axis] = normals[a + axis] + normals[b + axis] + normals[c + axis];
      middle[axis] = Math.floor(
        (positions[a + axis] + positions[b + axis] + positions[c + axis]) / (3 * BLOCK_CELLS * spacing),
      );
    }
    const least = LEAST_UPRIGHT * lengthOf(face[0], face[1], face[2]);
    if (face[1] >= least && !isCut(mesh, start, materials)) {
      top.push(start);
      continue;
    }
    // Going by the smooth normals makes fewer and rounder charts.
    let axis = heaviestOf(smooth);
    if (face[axis] * Math.sign(smooth[axis]) < least) axis = heaviestOf(face);
    const key = `${axis} ${face[axis] > 0} ${middle.join()}`;
    const block = blocks.get(key) ?? { starts: [], axes: [axis === 0 ? 2 : 0, axis === 1 ? 2 : 1] };
    blocks.set(key, block);
    block.starts.push(start);
  }
  const charts: Chart[] = [];
  for (const { starts, axes } of blocks.values()) {
    for (const set of splitApart(starts, indices)) charts.push({ starts: set, axes });
    yield 1;
  }
  return { top, charts };
}
