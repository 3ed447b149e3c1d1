/** The twin of `spline.as.ts`: a bicubic spline on rows of a grid, in doubles. */
import { MAX_AXIS, type Grid, type Plane, type Spline, type SplineBand } from "./types.js";

/** Four lines of nodes, read at the grid's columns. */
const lines = /* @__PURE__ */ new Float64Array(4 * MAX_AXIS);

const lineAt = (line: number): number => (line & 3) * MAX_AXIS;

/** Four nodes from `start` on, by the four weights of one column or row. */
function blendNodes(nodes: Float64Array, start: number, weights: Float64Array, index: number): number {
  const at = 4 * index;
  return (
    weights[at] * nodes[start] +
    weights[at + 1] * nodes[start + 1] +
    weights[at + 2] * nodes[start + 2] +
    weights[at + 3] * nodes[start + 3]
  );
}

export function drawSpline(
  { stride }: Grid,
  target: Plane,
  { nodes, across, down }: Spline,
  { width, firstRow, endRow }: SplineBand,
): void {
  for (let row = firstRow, held = -4; row < endRow; row++) {
    const start = down.starts[row];
    for (let line = start; line < start + 4; line++) {
      if (line >= held && line < held + 4) continue;
      for (let column = 0; column < stride; column++) {
        const first = line * width + across.starts[column];
        lines[lineAt(line) + column] = blendNodes(nodes, first, across.weights, column);
      }
    }
    held = start;

    for (let column = 0; column < stride; column++) {
      target[row * stride + column] =
        down.weights[4 * row] * lines[lineAt(start) + column] +
        down.weights[4 * row + 1] * lines[lineAt(start + 1) + column] +
        down.weights[4 * row + 2] * lines[lineAt(start + 2) + column] +
        down.weights[4 * row + 3] * lines[lineAt(start + 3) + column];
    }
  }
}
