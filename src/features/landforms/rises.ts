/** How steeply the ground under a layer rises along x and along z. */
import { MAX_AXIS, type Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";

export interface Rises {
  readonly x: Plane;
  readonly z: Plane;
}

/** How many places on the list lie a whole `run` before another one, always the same number of places further on. */
function countKnown(places: Float64Array, count: number, run: number): number {
  const step = Math.round(run / (places[1] - places[0]));
  if (!(step > 0 && step < count)) return 0;
  for (let at = step; at < count; at++) if (places[at] !== places[at - step] + run) return 0;
  return count - step;
}

/** Where the run ends on another sample of the grid, that height is known. Only the strip beyond the grid's edge is generated. */
export class RiseMeter {
  readonly #run: number;
  readonly #generate: (workspace: Workspace, into: Plane) => void;
  /** The grid is put back from these, as a shift there and back would round places that are off the lattice. */
  readonly #xs = new Float64Array(MAX_AXIS);
  readonly #zs = new Float64Array(MAX_AXIS);

  /** `run` is a power of two, which moves the lattice exactly. */
  constructor(run: number, generate: (workspace: Workspace, into: Plane) => void) {
    this.#run = run;
    this.#generate = generate;
  }

  /** Per metre. `heights` holds what `generate` gives for the workspace's grid. */
  measure(workspace: Workspace, heights: Plane, rises: Rises): void {
    this.#xs.set(workspace.xs);
    this.#zs.set(workspace.zs);
    this.#writeEast(workspace, heights, rises.x, rises.z);
    this.#writeNorth(workspace, heights, rises.z);
    workspace.kernels.subtractAndScale(workspace, rises.x, heights, 1 / this.#run);
    workspace.kernels.subtractAndScale(workspace, rises.z, heights, 1 / this.#run);
  }

  #writeEast(workspace: Workspace, heights: Plane, into: Plane, spare: Plane): void {
    const { xs, columns, stride, rows, count, isScattered } = workspace;
    const known = isScattered ? 0 : countKnown(xs, columns, this.#run);
    if (known === 0) return this.#generateShifted(workspace, into, this.#run, 0);

    const missing = columns - known;
    xs.copyWithin(0, known, columns);
    workspace.useAxes(missing, rows);
    this.#generateShifted(workspace, spare, this.#run, 0);
    const stripStride = workspace.stride;
    workspace.useAxes(columns, rows);

    into.set(heights.subarray(missing, count));
    for (let row = 0; row < rows; row++) {
      // The padding of a row repeats its last column.
      for (let column = known; column < stride; column++)
        into[row * stride + column] = spare[row * stripStride + Math.min(column - known, missing - 1)];
    }
  }

  #writeNorth(workspace: Workspace, heights: Plane, into: Plane): void {
    const { zs, columns, stride, rows, count, isScattered } = workspace;
    const known = isScattered ? 0 : countKnown(zs, rows, this.#run);
    if (known === 0) return this.#generateShifted(workspace, into, 0, this.#run);

    const missing = rows - known;
    zs.copyWithin(0, known, rows);
    workspace.useAxes(columns, missing);
    this.#generateShifted(workspace, into, 0, this.#run);
    workspace.useAxes(columns, rows);

    into.copyWithin(known * stride, 0, missing * stride);
    into.set(heights.subarray(missing * stride, count));
  }

  #generateShifted(workspace: Workspace, into: Plane, dx: number, dz: number): void {
    workspace.shift(dx, dz);
    this.#generate(workspace, into);
    workspace.xs.set(this.#xs);
    workspace.zs.set(this.#zs);
  }
}
