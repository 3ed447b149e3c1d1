/**
 * Draws the land toward the level of the water that is near. The pull is worked out on a coarse lattice, and is a quadratic B-spline in
 * between, so a sample costs a few products however many rivers there are.
 */
import { clamp, lengthOf } from "../../base/geometry.js";
import { smoothStep } from "../../base/portable.js";
import type { Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import type { Lake } from "./lake.js";
import type { Reach } from "./network.js";
import { SQUARE_SIZE, VALLEY_REACH, type Square, type Squares } from "./squares.js";

/** Along each side of a square. A node lies in the middle of each, and a ring of them lies around the square. */
const CELLS = 12;
const CELL_SIZE = SQUARE_SIZE / CELLS;
const SIDE = CELLS + 2;
/** How far a valley's floor lies above its water. */
export const FLOOR_HEIGHT = 1.1;
/** Metres from the water's edge to the end of that floor. */
const FLOOR_WIDTH = 9;
/** A valley's side is this wide, and this much wider for each metre of its depth. */
const [LEAST_SIDE, SIDE_PER_METRE] = [38, 4];
/** A valley follows every so many stations of its river. */
const STRIDE = 4;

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
    const [fromX, fromZ, alongX, alongZ] = [
      x[from] - west,
      z[from] - south,
      x[to] - x[from],
      z[to] - z[from],
    ];
    const length = lengthOf(alongX, 0, alongZ);
    const floor = halfWidth[from] + FLOOR_WIDTH;
    const side = Math.min(LEAST_SIDE + SIDE_PER_METRE * Math.max(cut[from], cut[to]), VALLEY_REACH - floor);
    const range = (floor + side + length / 2) / CELL_SIZE;
    const [middleX, middleZ] = [(fromX + alongX / 2) / CELL_SIZE, (fromZ + alongZ / 2) / CELL_SIZE];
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
    const [x, z] = [west + (node % SIDE) * CELL_SIZE, south + Math.floor(node / SIDE) * CELL_SIZE];
    if (lengthOf(x - lake.x, 0, z - lake.z) < lake.radius + side)
      pull(node, lake.outsideAt(x, z), side, lake.level, 60);
  }
}

/** Two numbers for each node: the share of the land's height that goes, and the height that comes in its place. */
function valleysOf({ x, z, reaches, lakes }: Square): Float32Array | null {
  const [west, south] = [x, z].map((square) => square * SQUARE_SIZE - CELL_SIZE / 2);
  for (const sums of [pulls, weights, levels]) sums.fill(0);
  for (const reach of reaches) addReach(reach, west, south);
  for (const lake of lakes) addLake(lake, west, south);
  if (!weights.some(Boolean)) return null;
  const nodes = new Float32Array(2 * SIDE * SIDE);
  for (let node = 0; node < SIDE * SIDE; node++) {
    if (weights[node] === 0) continue;
    nodes[2 * node] = pulls[node];
    nodes[2 * node + 1] = nodes[2 * node] * (levels[node] / weights[node] + FLOOR_HEIGHT);
  }
  return nodes;
}

export function cutValleys(workspace: Workspace, heights: Plane, squares: Squares): void {
  const { xs, zs, stride, rows, isScattered } = workspace;
  // A run of columns lies in one column of cells.
  for (let first = 0, end = 1; first < stride; first = end++) {
    const cellX = Math.floor(xs[first] / CELL_SIZE);
    while (!isScattered && end < stride && Math.floor(xs[end] / CELL_SIZE) === cellX) end++;
    const squareX = Math.floor(cellX / CELLS) | 0;
    let nodes: Float32Array | null = null;
    for (let row = 0, lastZ = NaN; row < rows; row++) {
      const place = zs[isScattered ? first : row] / CELL_SIZE;
      const cellZ = Math.floor(place);
      const squareZ = Math.floor(cellZ / CELLS) | 0;
      if (squareZ !== lastZ) {
        const square = squares.at(squareX, (lastZ = squareZ));
        nodes = square.valleys === undefined ? (square.valleys = valleysOf(square)) : square.valleys;
      }
      if (!nodes) continue;

      const at = (2 * ((cellZ - squareZ * CELLS) * SIDE + cellX - squareX * CELLS)) | 0;
      const down = place - cellZ;
      const near = 0.5 * (1 - down) * (1 - down);
      const far = 0.5 * down * down;
      const pull0 = blendRows(nodes, at, near, far);
      const pull1 = blendRows(nodes, at + 2, near, far);
      const pull2 = blendRows(nodes, at + 4, near, far);
      if (pull0 + pull1 + pull2 === 0) continue;
      const floor0 = blendRows(nodes, at + 1, near, far);
      const floor1 = blendRows(nodes, at + 3, near, far);
      const floor2 = blendRows(nodes, at + 5, near, far);
      const [keepA, keepB, keepC] = [1 - (pull0 + pull1) / 2, pull0 - pull1, pull1 - (pull0 + pull2) / 2];
      const [addA, addB, addC] = [(floor0 + floor1) / 2, floor1 - floor0, (floor0 + floor2) / 2 - floor1];
      for (let column = first, sample = row * stride + first; column < end; column++, sample++) {
        const t = xs[column] * (1 / CELL_SIZE) - cellX;
        heights[sample] = heights[sample] * (keepA + t * (keepB + t * keepC)) + addA + t * (addB + t * addC);
      }
    }
  }
}

function blendRows(nodes: Float32Array, at: number, near: number, far: number): number {
  return near * nodes[at] + (1 - near - far) * nodes[at + 2 * SIDE] + far * nodes[at + 4 * SIDE];
}
