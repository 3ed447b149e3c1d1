/** Functions of place that are dear and change slowly. They are worked out together on an endless lattice of their own, and are cubic B-splines in between. */
import { MAX_AXIS, PATCH_NODES, type Plane, type SplineAxis } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { WindowCache } from "../../base/window-cache.js";

const PATCH_BITS = 3;
/** Nodes along each side of a patch, which is worked out in one go. */
export const PATCH = 1 << PATCH_BITS;
/** Along each side: about 2 MB for each channel. */
const CACHED_PATCHES = 64;

/** Along each side: about 150 kB for each list of channels. */
const CACHED_SQUARES = 32;

/** The summed 4 × 4 nodes that scattered points have needed lately, each under the column and the row of its first. */
function createSquares() {
  const slots = (size: number): Float64Array => new Float64Array(size * CACHED_SQUARES * CACHED_SQUARES);
  return { columns: slots(1).fill(NaN), rows: slots(1), nodes: slots(16) };
}

interface Patch {
  readonly x: number;
  readonly z: number;
  readonly nodes: Float64Array;
}

/** Writes one channel after another, each row-major, for the nodes at every pair of an x and a z. It may use `workspace.sitePatch`. */
export type PatchWriter = (
  xs: Float64Array,
  zs: Float64Array,
  into: Float64Array,
  workspace: Workspace,
) => void;

/** Writes the weights of the four nodes around a place, and returns the first of them. */
function weigh(place: number, weights: Float64Array, index: number): number {
  const node = Math.floor(place);
  const t = place - node;
  const rest = 1 - t;
  weights[4 * index] = (rest * rest * rest) / 6;
  weights[4 * index + 1] = 2 / 3 - t * t * (1 - t / 2);
  weights[4 * index + 2] = 2 / 3 - rest * rest * (1 - rest / 2);
  weights[4 * index + 3] = (t * t * t) / 6;
  return (node - 1) | 0;
}

/** Along x and then z, for each of the latest scattered points: its place among the nodes, the first of its four, and their weights. */
const places = /* @__PURE__ */ new Float64Array(2 * MAX_AXIS).fill(NaN);
const firstNodes = /* @__PURE__ */ new Int32Array(2 * MAX_AXIS);
const pointWeights = /* @__PURE__ */ new Float64Array(8 * MAX_AXIS);

/** As `drawSpline` blends 4 × 4 nodes, by the eight of `pointWeights` from `at` on. */
function blendSquare(nodes: Float64Array, start: number, at: number): number {
  const a = pointWeights[at];
  const b = pointWeights[at + 1];
  const c = pointWeights[at + 2];
  const d = pointWeights[at + 3];
  return (
    pointWeights[at + 4] *
      (a * nodes[start] + b * nodes[start + 1] + c * nodes[start + 2] + d * nodes[start + 3]) +
    pointWeights[at + 5] *
      (a * nodes[start + 4] + b * nodes[start + 5] + c * nodes[start + 6] + d * nodes[start + 7]) +
    pointWeights[at + 6] *
      (a * nodes[start + 8] + b * nodes[start + 9] + c * nodes[start + 10] + d * nodes[start + 11]) +
    pointWeights[at + 7] *
      (a * nodes[start + 12] + b * nodes[start + 13] + c * nodes[start + 14] + d * nodes[start + 15])
  );
}

/** The nodes that some samples need along one axis. Samples far apart leave out those between them. */
class NodeList {
  readonly nodes = new Int32Array(4 * MAX_AXIS);
  count = 0;
  /** Where the last run of neighbouring nodes begins. */
  #run = 0;

  /** Lists the four nodes around a sample, and tells `axis` where they are and what they weigh. */
  add(place: number, axis: SplineAxis, index: number): void {
    const { nodes, count } = this;
    const first = weigh(place, axis.weights, index);
    if (count === 0 || first < nodes[this.#run] || first > nodes[count - 1]) {
      this.#run = count;
      nodes[count] = first;
    }
    const start = this.#run + first - nodes[this.#run];
    for (; this.count < start + 4; this.count++) nodes[this.count] = first + this.count - start;
    axis.starts[index] = start;
  }
}

export class CoarseField {
  readonly #spacing: number;
  readonly #channels: number;
  readonly #writePatch: PatchWriter;
  readonly #patches = new WindowCache<Patch>(CACHED_PATCHES);
  readonly #squares = new WeakMap<readonly number[], ReturnType<typeof createSquares>>();
  readonly #columns = new NodeList();
  readonly #rows = new NodeList();
  readonly #xs = new Float64Array(PATCH);
  readonly #zs = new Float64Array(PATCH);

  /** `spacing` is at least a metre, so that nodes count in 32 bits. */
  constructor(spacing: number, channels: number, writePatch: PatchWriter) {
    this.#spacing = spacing;
    this.#channels = channels;
    this.#writePatch = writePatch;
  }

  /** Writes the sum of those channels. A caller keeps its list, which some work is remembered under. */
  writeTo(workspace: Workspace, target: Plane, channels: readonly number[]): void {
    if (channels.length === 0) workspace.fill(target, 0);
    else if (workspace.isScattered) this.#writePoints(workspace, target, channels);
    else this.#writeGrid(workspace, target, channels);
  }

  #writeGrid(workspace: Workspace, target: Plane, channels: readonly number[]): void {
    const { xs, zs, stride, rows, spline } = workspace;
    this.#columns.count = 0;
    for (let column = 0; column < stride; column++)
      this.#columns.add(xs[column] / this.#spacing, spline.across, column);

    const width = this.#columns.count;
    for (let row = 0; row < rows;) {
      const firstRow = row;
      this.#rows.count = 0;
      for (; row < rows && (this.#rows.count + 4) * width <= spline.nodes.length; row++)
        this.#rows.add(zs[row] / this.#spacing, spline.down, row);
      this.#gather(workspace, channels);
      workspace.kernels.drawSpline(workspace, target, spline, { width, firstRow, endRow: row });
    }
  }

  #writePoints(workspace: Workspace, target: Plane, channels: readonly number[]): void {
    const { xs, zs, stride, spline } = workspace;
    const squares = this.#squares.get(channels) ?? createSquares();
    const { columns, rows, nodes } = squares;
    this.#squares.set(channels, squares);
    for (let at = 0; at < stride; at++) {
      // A field's channels are read one after another at the same points.
      const across = xs[at] / this.#spacing;
      const down = zs[at] / this.#spacing;
      if (across !== places[2 * at] || down !== places[2 * at + 1]) {
        firstNodes[2 * at] = weigh((places[2 * at] = across), pointWeights, 2 * at);
        firstNodes[2 * at + 1] = weigh((places[2 * at + 1] = down), pointWeights, 2 * at + 1);
      }
      const column = firstNodes[2 * at];
      const row = firstNodes[2 * at + 1];
      const slot = (row & (CACHED_SQUARES - 1)) * CACHED_SQUARES + (column & (CACHED_SQUARES - 1));
      if (columns[slot] !== column || rows[slot] !== row) {
        this.#gatherSquare(workspace, channels, column, row);
        for (let node = 0; node < 16; node++) nodes[16 * slot + node] = spline.nodes[node];
        columns[slot] = column;
        rows[slot] = row;
      }
      target[at] = blendSquare(nodes, 16 * slot, 8 * at);
    }
  }

  /** Writes the 4 × 4 nodes from that one on to the spline. */
  #gatherSquare(workspace: Workspace, channels: readonly number[], column: number, row: number): void {
    const into = workspace.spline.nodes;
    const x = column >> PATCH_BITS;
    const first = column & (PATCH - 1);
    for (let at = 0; at < 16; at++) into[at] = 0;
    for (let line = 0; line < 4;) {
      const z = (row + line) >> PATCH_BITS;
      const west = this.#nodesOf(x, z, workspace);
      const east = first + 3 < PATCH ? west : this.#nodesOf(x + 1, z, workspace);
      const second = first + 1 < PATCH ? west : east;
      const third = first + 2 < PATCH ? west : east;
      for (; line < 4 && (row + line) >> PATCH_BITS === z; line++) {
        for (let index = 0; index < channels.length; index++) {
          const start = channels[index] * PATCH_NODES + ((row + line) & (PATCH - 1)) * PATCH;
          into[4 * line] += west[start + first];
          into[4 * line + 1] += second[start + ((first + 1) & (PATCH - 1))];
          into[4 * line + 2] += third[start + ((first + 2) & (PATCH - 1))];
          into[4 * line + 3] += east[start + ((first + 3) & (PATCH - 1))];
        }
      }
    }
  }

  /** Writes the listed nodes to the spline, row by row. */
  #gather(workspace: Workspace, channels: readonly number[]): void {
    const into = workspace.spline.nodes;
    const { nodes: columns, count: width } = this.#columns;
    const { nodes: rows, count: height } = this.#rows;
    for (let top = 0, bottom = 0; top < height; top = bottom) {
      const z = rows[top] >> PATCH_BITS;
      while (bottom < height && rows[bottom] >> PATCH_BITS === z) bottom++;
      for (let left = 0, right = 0; left < width; left = right) {
        const x = columns[left] >> PATCH_BITS;
        while (right < width && columns[right] >> PATCH_BITS === x) right++;
        const nodes = this.#nodesOf(x, z, workspace);
        for (let index = 0; index < channels.length; index++) {
          for (let row = top; row < bottom; row++) {
            const line = channels[index] * PATCH_NODES + (rows[row] & (PATCH - 1)) * PATCH;
            for (let column = left, at = row * width + left; column < right; column++, at++)
              into[at] = (index === 0 ? 0 : into[at]) + nodes[line + (columns[column] & (PATCH - 1))];
          }
        }
      }
    }
  }

  #nodesOf(x: number, z: number, workspace: Workspace): Float64Array {
    return (this.#patches.get(x, z) ?? this.#addPatch(x, z, workspace)).nodes;
  }

  #addPatch(x: number, z: number, workspace: Workspace): Patch {
    for (let step = 0; step < PATCH; step++) {
      this.#xs[step] = (x * PATCH + step) * this.#spacing;
      this.#zs[step] = (z * PATCH + step) * this.#spacing;
    }
    const nodes = new Float64Array(PATCH_NODES * this.#channels);
    this.#writePatch(this.#xs, this.#zs, nodes, workspace);
    return this.#patches.add({ x, z, nodes });
  }
}
