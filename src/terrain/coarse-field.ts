/** A function of place that is dear and changes slowly. It is worked out on an endless lattice of its own, and is a cubic B-spline in between. */
import { MAX_AXIS, type Grid, type Plane } from "../kernels/types.js";
import { WindowCache } from "../math/window-cache.js";

const PATCH = 16;
/** Along each side: about 2 MB. */
const CACHED_PATCHES = 32;

interface Patch {
  readonly x: number;
  readonly z: number;
  /** NaN until it is asked for. */
  readonly nodes: Float64Array;
}

/** Writes the weights of the four nodes around a place, and returns the first of them. */
function weigh(place: number, weights: Float64Array, at: number): number {
  const node = Math.floor(place);
  const t = place - node;
  const rest = 1 - t;
  weights[at] = (rest * rest * rest) / 6;
  weights[at + 1] = 2 / 3 - t * t * (1 - t / 2);
  weights[at + 2] = 2 / 3 - rest * rest * (1 - rest / 2);
  weights[at + 3] = (t * t * t) / 6;
  return node - 1;
}

export class CoarseField {
  readonly #spacing: number;
  readonly #valueAt: (x: number, z: number) => number;
  readonly #patches = new WindowCache<Patch>(CACHED_PATCHES);
  /** Scratch: the first node and the weights of each column, and four lines of nodes read at the columns. */
  readonly #firsts = new Int32Array(MAX_AXIS);
  readonly #across = new Float64Array(4 * MAX_AXIS);
  readonly #fetched = new Float64Array(4);
  readonly #down = new Float64Array(4);
  readonly #lines = [0, 1, 2, 3].map(() => new Float64Array(MAX_AXIS));
  readonly #lineRows = [0, 0, 0, 0];

  /** `spacing` is at least a metre, so that nodes count in 32 bits. */
  constructor(spacing: number, valueAt: (x: number, z: number) => number) {
    this.#spacing = spacing;
    this.#valueAt = valueAt;
  }

  writeTo({ xs, zs, stride, rows, isScattered }: Grid, target: Plane): void {
    const down = this.#down;
    for (let column = 0; column < stride; column++)
      this.#firsts[column] = weigh(xs[column] / this.#spacing, this.#across, 4 * column);
    if (isScattered) {
      for (let at = 0; at < stride; at++) {
        const first = weigh(zs[at] / this.#spacing, down, 0);
        target[at] =
          down[0] * this.#readLine(first, at) +
          down[1] * this.#readLine(first + 1, at) +
          down[2] * this.#readLine(first + 2, at) +
          down[3] * this.#readLine(first + 3, at);
      }
      return;
    }

    this.#lineRows.fill(NaN);
    for (let row = 0; row < rows; row++) {
      const first = weigh(zs[row] / this.#spacing, down, 0);
      const a = this.#line(first, stride);
      const b = this.#line(first + 1, stride);
      const c = this.#line(first + 2, stride);
      const d = this.#line(first + 3, stride);
      for (let column = 0; column < stride; column++)
        target[row * stride + column] =
          down[0] * a[column] + down[1] * b[column] + down[2] * c[column] + down[3] * d[column];
    }
  }

  #line(row: number, stride: number): Float64Array {
    const line = this.#lines[row & 3];
    if (this.#lineRows[row & 3] === row) return line;
    this.#lineRows[row & 3] = row;
    const firsts = this.#firsts;
    for (let column = 0; column < stride; column++) {
      if (column === 0 || firsts[column] !== firsts[column - 1]) this.#fetch(firsts[column], row);
      line[column] = this.#blendAt(column);
    }
    return line;
  }

  #readLine(row: number, column: number): number {
    this.#fetch(this.#firsts[column], row);
    return this.#blendAt(column);
  }

  #blendAt(column: number): number {
    const nodes = this.#fetched;
    const weights = this.#across;
    const at = 4 * column;
    return (
      weights[at] * nodes[0] +
      weights[at + 1] * nodes[1] +
      weights[at + 2] * nodes[2] +
      weights[at + 3] * nodes[3]
    );
  }

  #fetch(first: number, row: number): void {
    const z = Math.floor(row / PATCH);
    let { nodes } = this.#patch(Math.floor(first / PATCH), z);
    for (let step = 0; step < 4; step++) {
      const along = (first + step) & (PATCH - 1);
      if (along === 0 && step > 0) nodes = this.#patch((first + step) / PATCH, z).nodes;
      const at = (row & (PATCH - 1)) * PATCH + along;
      if (Number.isNaN(nodes[at]))
        nodes[at] = this.#valueAt((first + step) * this.#spacing, row * this.#spacing);
      this.#fetched[step] = nodes[at];
    }
  }

  #patch(x: number, z: number): Patch {
    return (
      this.#patches.get(x, z) ?? this.#patches.add({ x, z, nodes: new Float64Array(PATCH * PATCH).fill(NaN) })
    );
  }
}
