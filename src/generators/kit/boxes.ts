/** The outside of boxes that overlap or touch, as one surface without inner faces. */
import type { Vec3 } from "../../base/geometry.js";
import { vector } from "../vector.js";
import { closeShell, trianglesOfQuad, type Face, type Patch, type Shell } from "./shell.js";

/** Two boxes must not meet along an edge alone, or the surface would be no manifold. */
export type Box = readonly [
  minX: number,
  maxX: number,
  minY: number,
  maxY: number,
  minZ: number,
  maxZ: number,
];

export interface BoxOptions {
  /** These are taken away. */
  readonly cuts?: readonly Box[];
  /** Further values of x at which faces are divided. */
  readonly divisions?: readonly number[];
  /** Moves each corner. It must keep the faces flat. */
  readonly warp?: (x: number, y: number, z: number) => Vec3;
  /** The warp bends x into a curve. */
  readonly isCurved?: boolean;
  /** The warp brings the greatest x round to the least. */
  readonly isRing?: boolean;
}

/** Values that differ only by rounding are one plane. */
const TOLERANCE = 1e-9;
const QUAD = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

function planesOf(values: number[]): number[] {
  return values.sort((a, b) => a - b).filter((value, at) => at === 0 || value - values[at - 1] > TOLERANCE);
}

/** All sides of all boxes cut space into cells. A face lies wherever a full cell meets an empty one. */
export function boxes(solids: readonly Box[], options: BoxOptions = {}): Shell {
  const { cuts = [], divisions = [], warp = vector, isCurved, isRing } = options;
  const all = [...solids, ...cuts];
  const planes = [0, 1, 2].map((axis) =>
    planesOf([...all.flatMap((box) => box.slice(2 * axis, 2 * axis + 2)), ...(axis === 0 ? divisions : [])]),
  );
  const counts = planes.map(({ length }) => length - 1);
  const strides = [1, counts[0], counts[0] * counts[1]];
  const isFull = new Uint8Array(strides[2] * counts[2]);
  all.forEach((box, index) => {
    const [x0, x1, y0, y1, z0, z1] = box.map((value, at) =>
      planes[at >> 1].findIndex((plane) => plane >= value - TOLERANCE),
    );
    for (let z = z0; z < z1; z++)
      for (let row = z * strides[2] + y0 * strides[1], y = y0; y < y1; y++, row += strides[1])
        isFull.fill(Number(index < solids.length), row + x0, row + x1);
  });

  const faces: Face[] = [];
  const patches: Patch[] = [];
  const addFace = (cell: number, axis: number, side: number): void => {
    const low = strides.map(
      (stride, at) => (Math.floor(cell / stride) % counts[at]) + (at === axis ? side : 0),
    );
    const quad = QUAD.map((steps) => {
      const corner = [...low];
      corner[(axis + 1) % 3] += steps[side];
      corner[(axis + 2) % 3] += steps[1 - side];
      return warp(planes[0][corner[0]], planes[1][corner[1]], planes[2][corner[2]]);
    });
    const patch = isCurved && axis === 2 && (patches[2 * low[2] + side] ??= {});
    faces.push({ triangles: trianglesOfQuad(quad), ...(patch && { patch }) });
  };
  for (let cell = 0; cell < isFull.length; cell++) {
    for (let axis = 0; isFull[cell] && axis < 3; axis++) {
      const at = Math.floor(cell / strides[axis]) % counts[axis];
      for (let side = 0; side < 2; side++) {
        const beyond = at + 2 * side - 1;
        const next = isRing && axis === 0 ? (beyond + counts[0]) % counts[0] : beyond;
        if (next < 0 || next === counts[axis] || !isFull[cell + (next - at) * strides[axis]])
          addFace(cell, axis, side);
      }
    }
  }
  return closeShell(faces);
}
