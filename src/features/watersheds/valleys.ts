/**
 * Draws the land toward the level of the water that is near. The pull is worked out on a coarse lattice, and is a quadratic B-spline in
 * between, so a sample costs a few products however many rivers there are.
 */
import { clamp, lengthOf } from "../../base/geometry.js";
import { smoothStep } from "../../base/portable.js";
import { MAX_AXIS, type Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import type { Lake } from "./lake.js";
import type { Reach } from "./network.js";
import { SQUARE_SIZE, VALLEY_REACH, type Square, type Squares } from "./squares.js";

/** Along each side of a square. A node lies in the middle of each, and a ring of them lies around the square. */
const CELLS = 10;
const CELL_SIZE = SQUARE_SIZE / CELLS;
const SIDE = CELLS + 2;
/** How far a valley's floor lies above its water. */
export const FLOOR_HEIGHT = 1.1;
/** Metres from the water's edge to the end of that floor. */
const FLOOR_WIDTH = 12;
/** A valley's side is this wide, and this much wider for each metre of its depth. */
const [LEAST_SIDE, SIDE_PER_METRE] = [38, 4];
/** A valley follows every so many stations of its river. */
const STRIDE = 6;

/** For each node: the strongest pull, and the sums that give a mean level. */
const pulls = /* @__PURE__ */ new Float64Array(SIDE * SIDE);
const weights = /* @__PURE__ */ new Float64Array(SIDE * SIDE);
const levels = /* @__PURE__ */ new Float64Array(SIDE * SIDE);

/** `beyond` is the metres from the end of the valley's floor. */
function pull(node: number, beyond: number, side: number, level: number, length: number): void {
  const own = smoothStep(1 - beyond / side);
  const spread = 400 + (beyond > 0 ? beyond * beyond : 0);
  const weight = (own * length) / (spread * spread);
  if (own > pulls[node]) pulls[node] = own;
  weights[node] += weight;
  levels[node] += weight * level;
}

/** `west` and `south` are the place of the first node. */
function addReach({ x, z, halfWidth, level, cut }: Reach, west: number, south: number): void {
  for (let from = 0; from < x.length - 1; from += STRIDE) {
    const to = Math.min(from + STRIDE, x.length - 1);
    const fromX = x[from] - west;
    const fromZ = z[from] - south;
    const alongX = x[to] - x[from];
    const alongZ = z[to] - z[from];
    const length = lengthOf(alongX, 0, alongZ);
    const floor = halfWidth[from] + FLOOR_WIDTH;
    const side = Math.min(LEAST_SIDE + SIDE_PER_METRE * Math.max(cut[from], cut[to]), VALLEY_REACH - floor);
    const range = (floor + side + length / 2) / CELL_SIZE;
    const middleX = (fromX + alongX / 2) / CELL_SIZE;
    const middleZ = (fromZ + alongZ / 2) / CELL_SIZE;
    for (let row = Math.max(Math.ceil(middleZ - range), 0); row < SIDE && row <= middleZ + range; row++) {
      const dz = row * CELL_SIZE - fromZ;
      for (
        let column = Math.max(Math.ceil(middleX - range), 0);
        column < SIDE && column <= middleX + range;
        column++
      ) {
        const dx = column * CELL_SIZE - fromX;
        const share = clamp((dx * alongX + dz * alongZ) / (length * length), 0, 1);
        const beyond = lengthOf(dx - share * alongX, 0, dz - share * alongZ) - floor;
        if (beyond < side)
          pull(row * SIDE + column, beyond, side, level[from] + share * (level[to] - level[from]), length);
      }
    }
  }
}

function addLake(lake: Lake, west: number, south: number): void {
  const side = VALLEY_REACH - 2 * FLOOR_WIDTH;
  for (let node = 0; node < SIDE * SIDE; node++) {
    const x = west + (node % SIDE) * CELL_SIZE;
    const z = south + Math.floor(node / SIDE) * CELL_SIZE;
    if (lengthOf(x - lake.x, 0, z - lake.z) < lake.radius + side)
      pull(node, lake.outsideAt(x, z), side, lake.level, 60);
  }
}

/** Two numbers for each node: the share of the land's height that goes, and the height that comes in its place. */
function valleysOf({ x, z, reaches, lakes }: Square): Float32Array | null {
  if (reaches.length + lakes.length === 0) return null;
  const [west, south] = [x, z].map((square) => square * SQUARE_SIZE - CELL_SIZE / 2);
  for (const sums of [pulls, weights, levels]) sums.fill(0);
  for (const reach of reaches) addReach(reach, west, south);
  for (const lake of lakes) addLake(lake, west, south);
  let nodes: Float32Array | null = null;
  for (let node = 0; node < SIDE * SIDE; node++) {
    if (weights[node] === 0) continue;
    nodes ??= new Float32Array(2 * SIDE * SIDE);
    nodes[2 * node] = pulls[node];
    nodes[2 * node + 1] = nodes[2 * node] * (levels[node] / weights[node] + FLOOR_HEIGHT);
  }
  return nodes;
}

/** For each column of the grid: its first node in its square, and the weights of that and of the third. */
const firstNodes = /* @__PURE__ */ new Int32Array(MAX_AXIS);
const columnWeights = /* @__PURE__ */ new Float64Array(2 * MAX_AXIS);
/** A square's nodes, blended along z for one row of samples. */
const line = /* @__PURE__ */ new Float64Array(2 * SIDE);

export function cutValleys(workspace: Workspace, heights: Plane, squares: Squares): void {
  const { xs, zs, stride, rows, isScattered } = workspace;
  // A run of columns lies in one column of squares.
  for (let first = 0, end = 0; first < stride; first = end) {
    const squareX = Math.floor(xs[first] / SQUARE_SIZE) | 0;
    let least = CELLS;
    let most = 0;
    do {
      const place = (xs[end] - squareX * SQUARE_SIZE) / CELL_SIZE;
      const cell = Math.min(place | 0, CELLS - 1);
      firstNodes[end] = 2 * cell;
      columnWeights[2 * end] = 0.5 * (cell + 1 - place) * (cell + 1 - place);
      columnWeights[2 * end + 1] = 0.5 * (place - cell) * (place - cell);
      least = Math.min(least, cell);
      most = Math.max(most, cell);
    } while (++end < stride && !isScattered && Math.floor(xs[end] / SQUARE_SIZE) === squareX);

    let nodes: Float32Array | null = null;
    for (let row = 0, lastZ = 0; row < rows; row++) {
      const z = zs[isScattered ? first : row];
      const squareZ = Math.floor(z / SQUARE_SIZE) | 0;
      if (row === 0 || squareZ !== lastZ) {
        const square = squares.at(squareX, (lastZ = squareZ));
        nodes = square.valleys === undefined ? (square.valleys = valleysOf(square)) : square.valleys;
      }
      if (!nodes || !blendLine(nodes, (z - squareZ * SQUARE_SIZE) / CELL_SIZE, least, most + 3)) continue;
      for (let column = first, sample = row * stride + first; column < end; column++, sample++) {
        const at = firstNodes[column];
        const west = columnWeights[2 * column];
        const east = columnWeights[2 * column + 1];
        const middle = 1 - west - east;
        const pull = west * line[at] + middle * line[at + 2] + east * line[at + 4];
        const floor = west * line[at + 1] + middle * line[at + 3] + east * line[at + 5];
        heights[sample] += floor - pull * heights[sample];
      }
    }
  }
}

/** Writes `line` from one node up to another, and tells whether any of those pulls. */
function blendLine(nodes: Float32Array, place: number, first: number, end: number): boolean {
  const cell = Math.min(place | 0, CELLS - 1);
  const south = 0.5 * (cell + 1 - place) * (cell + 1 - place);
  const north = 0.5 * (place - cell) * (place - cell);
  const middle = 1 - south - north;
  let pulls = false;
  for (let at = 2 * first, node = 2 * (cell * SIDE + first); at < 2 * end; at++, node++) {
    line[at] = south * nodes[node] + middle * nodes[node + 2 * SIDE] + north * nodes[node + 4 * SIDE];
    if (line[at] !== 0) pulls = true;
  }
  return pulls;
}
