/**
 * Splits a piece into compact stones: the Voronoi cells of points that Lloyd's algorithm has spread through it (Stuart Lloyd,
 * "Least squares quantization in PCM", 1982). Such cells are convex, so the stones' hulls do not overlap.
 */
import { along, clamp, type Vec3 } from "../../base/geometry.js";
import { cubeRoot } from "../../base/portable.js";
import type { PieceShape } from "./loose-piece.js";
import type { Run } from "./runs.js";

const MAX_STONES = 16;
/** A piece gets one stone for this volume or for this length, whichever gives more. Both are in metres, or in cells where that is more. */
const STONE_VOLUME = { metres: 8, cells: 150 };
const STONE_LENGTH = { metres: 2.5, cells: 6 };
/** A larger piece is read at every second sample, or more sparsely still. */
const MAX_SOLID_POINTS = 1 << 16;
const MAX_GRID_POINTS = 1 << 20;
const LLOYD_POINTS = 256;
const LLOYD_ROUNDS = 3;
const RUNS_PER_STEP = 256;

/** A grid over a piece, with one point of air all round. Points count from `origin`, in steps of `stride` samples. */
export interface Fracture {
  readonly origin: Vec3;
  readonly stride: number;
  /** From one point to the next in `labels`, along x, y and z. */
  readonly steps: readonly [number, number, number];
  /** For each point, the number of its stone plus one, or 0. */
  readonly labels: Uint8Array;
  /** For each stone, the middle of its cell, and its points as indices into `labels`. */
  readonly stones: readonly { readonly site: Vec3; readonly points: number[] }[];
}

export function squareDistance(point: Vec3, x: number, y: number, z: number): number {
  return (point.x - x) * (point.x - x) + (point.y - y) * (point.y - y) + (point.z - z) * (point.z - z);
}

function nearestOf(sites: readonly Vec3[], x: number, y: number, z: number): number {
  let nearest = 0;
  for (let index = 0, least = Infinity; index < sites.length; index++) {
    const square = squareDistance(sites[index], x, y, z);
    if (square >= least) continue;
    nearest = index;
    least = square;
  }
  return nearest;
}

/** Samples from all through the piece. */
function pickPoints({ runs, sampleCount }: PieceShape): Vec3[] {
  const every = Math.max(sampleCount / LLOYD_POINTS, 1);
  const points: Vec3[] = [];
  let next = 0;
  for (const { x, z, foot, end } of runs) {
    for (; next < end - foot; next += every) points.push({ x, y: foot + Math.floor(next), z });
    next -= end - foot;
  }
  return points;
}

/** Each first site is the point that lies furthest from those before it. */
function* placeSites(points: readonly Vec3[], count: number): Generator<void, Vec3[]> {
  let sites = [points[0]];
  const gaps = points.map(() => Infinity);
  while (sites.length < Math.min(count, points.length)) {
    const { x, y, z } = sites[sites.length - 1];
    points.forEach((point, index) => (gaps[index] = Math.min(gaps[index], squareDistance(point, x, y, z))));
    sites.push(points[gaps.indexOf(Math.max(...gaps))]);
  }
  for (let round = 0; round < LLOYD_ROUNDS; round++) {
    yield;
    const cells = sites.map((): Vec3[] => []);
    for (const point of points) cells[nearestOf(sites, point.x, point.y, point.z)].push(point);
    sites = cells
      .filter(({ length }) => length > 0)
      .map((cell) => cell.reduce((sum, point) => along(sum, point, 1 / cell.length), { x: 0, y: 0, z: 0 }));
  }
  return sites;
}

function countStones({ sampleCount, cut: { cellSize } }: PieceShape, longest: number): number {
  const volume = Math.max(STONE_VOLUME.metres / (cellSize * cellSize * cellSize), STONE_VOLUME.cells);
  const length = Math.max(STONE_LENGTH.metres / cellSize, STONE_LENGTH.cells);
  return clamp(Math.round(Math.max(sampleCount / volume, longest / length)), 1, MAX_STONES);
}

/** Gives each point in some runs to the stone of the nearest site. */
function label(
  { origin, stride, steps, labels, stones }: Fracture,
  sites: readonly Vec3[],
  runs: readonly Run[],
): void {
  for (const run of runs) {
    const x = (run.x - origin.x) / stride;
    const z = (run.z - origin.z) / stride;
    if (!Number.isInteger(x) || !Number.isInteger(z)) continue;
    for (let y = Math.ceil((run.foot - origin.y) / stride); origin.y + y * stride < run.end; y++) {
      const point = x * steps[0] + y + z * steps[2];
      const stone = nearestOf(sites, x, y, z);
      labels[point] = stone + 1;
      stones[stone].points.push(point);
    }
  }
}

export function* fracture(shape: PieceShape): Generator<void, Fracture> {
  const { min, max } = shape.samples;
  const sides = [max.x - min.x + 1, max.y - min.y + 1, max.z - min.z + 1];
  const excess = Math.max(
    shape.sampleCount / MAX_SOLID_POINTS,
    (sides[0] * sides[1] * sides[2]) / MAX_GRID_POINTS,
  );
  const stride = Math.ceil(cubeRoot(excess));
  const origin = { x: min.x - stride, y: min.y - stride, z: min.z - stride };
  const [width, height, depth] = sides.map((side) => Math.ceil(side / stride) + 2);
  const labels = new Uint8Array(width * height * depth);

  const found = yield* placeSites(pickPoints(shape), countStones(shape, Math.max(...sides)));
  const sites = found.map(({ x, y, z }) => ({
    x: (x - origin.x) / stride,
    y: (y - origin.y) / stride,
    z: (z - origin.z) / stride,
  }));
  const stones = sites.map((site) => ({ site, points: [] as number[] }));
  const result: Fracture = { origin, stride, steps: [height, 1, width * height], labels, stones };
  for (let first = 0; first < shape.runs.length; first += RUNS_PER_STEP) {
    yield;
    label(result, sites, shape.runs.slice(first, first + RUNS_PER_STEP));
  }
  return result;
}
