/** The generated ground under points: the same bits as the lattice gives, without generating the lattice. */
import { heightInCell, pastDiagonal } from "../../ground/cell.js";
import { MAX_AXIS } from "../../kernels/types.js";
import type { ReliefMeasure } from "../../raster/relief.js";
import type { MaskWriter } from "../masks/masks.js";
import { isOfRelief } from "../../terrain/measure.js";
import { MATERIALS_PER_TEXEL, MAX_MATERIALS } from "../../terrain/materials.js";
import type { Terrain } from "../../terrain/terrain.js";
import type { Points } from "./points.js";

/** Each holds the weights of a group of materials as a texel does. */
const WEIGHT_COLUMNS = /* @__PURE__ */ Array.from(
  { length: MAX_MATERIALS / MATERIALS_PER_TEXEL },
  (_, group) => `weights${group}`,
);

/**
 * The columns that depend on where a point stands. A node that moves points drops them. `columnHeight` is the height of the
 * nearest column of the lattice.
 */
export const SURVEYED = /* @__PURE__ */ [
  "height",
  "riseX",
  "riseZ",
  "slope",
  "aspect",
  "curvature",
  "columnHeight",
].concat(WEIGHT_COLUMNS);

/** The points that one step works on. */
interface Batch {
  readonly first: number;
  readonly size: number;
}

/** Its users do their work in named functions: V8 optimises a closure again after each full collection that finds none of it alive. */
function* batchesOf({ pointsPerStep }: Terrain, { count }: Points): Generator<Batch> {
  for (let first = 0; first < count; first += pointsPerStep)
    yield { first, size: Math.min(pointsPerStep, count - first) };
}

function partOf(column: Float64Array, { first, size }: Batch): Float64Array {
  return column.subarray(first, first + size);
}

function usePositions({ workspace }: Terrain, { columns }: Points, batch: Batch): void {
  workspace.xs.set(partOf(columns.x, batch));
  workspace.zs.set(partOf(columns.z, batch));
  workspace.usePoints(batch.size);
}

function useNearestColumns({ workspace, cellSize }: Terrain, points: Points, { first, size }: Batch): void {
  const { x, z } = points.columns;
  for (let at = 0; at < size; at++) {
    workspace.xs[at] = Math.round(x[first + at] / cellSize) * cellSize;
    workspace.zs[at] = Math.round(z[first + at] / cellSize) * cellSize;
  }
  workspace.usePoints(size);
}

function fractionOf(value: number): number {
  return value - Math.floor(value);
}

/** The corners of a triangle. Both of a cell's triangles have the first two, and the third is the one at the right angle. */
const EAST = 0;
const NORTH = 1;
const SQUARE = 2;
const cornerHeights = /* @__PURE__ */ new Float32Array(3 * MAX_AXIS);
const knownCorners = /* @__PURE__ */ new Uint8Array(MAX_AXIS);

/** Notes which corner of each triangle has its height in `columnHeight`, and copies that. Returns whether all have one. */
function findKnownCorners({ cellSize }: Terrain, points: Points, { first, size }: Batch): boolean {
  const { x, z, columnHeight } = points.columns;
  if (!columnHeight) return false;
  for (let at = 0, point = first; at < size; at++, point++) {
    const [across, down] = [x[point] / cellSize, z[point] / cellSize];
    const east = Math.round(across) - Math.floor(across);
    const north = Math.round(down) - Math.floor(down);
    if (east === north && pastDiagonal(fractionOf(across), fractionOf(down)) > 0 !== (east === 1))
      return false;
    knownCorners[at] = east === north ? SQUARE : east === 1 ? EAST : NORTH;
    cornerHeights[3 * at + knownCorners[at]] = columnHeight[point];
  }
  return true;
}

/** Generates the height of one corner of each triangle. Where that one is known, it takes the third in its place. */
function generateCorners(terrain: Terrain, points: Points, { first, size }: Batch, wanted: number): void {
  const { workspace, cellSize } = terrain;
  const { x, z } = points.columns;
  for (let at = 0, point = first; at < size; at++, point++) {
    const [across, down] = [x[point] / cellSize, z[point] / cellSize];
    const isSquare = wanted === knownCorners[at] || wanted === SQUARE;
    const isSecond = Number(pastDiagonal(fractionOf(across), fractionOf(down)) > 0);
    workspace.xs[at] = (Math.floor(across) + (isSquare ? isSecond : 1 - wanted)) * cellSize;
    workspace.zs[at] = (Math.floor(down) + (isSquare ? isSecond : wanted)) * cellSize;
  }
  workspace.usePoints(size);
  const heights = terrain.generateHeights();
  for (let at = 0; at < size; at++)
    cornerHeights[3 * at + (wanted === knownCorners[at] ? SQUARE : wanted)] = heights[at];
}

function measureTriangles(
  terrain: Terrain,
  points: Points,
  batch: Batch,
  { height, riseX, riseZ }: Record<"height" | "riseX" | "riseZ", Float64Array>,
): void {
  const { cellSize } = terrain;
  const { first, size } = batch;
  const { x, z } = points.columns;
  const corners = { h00: 0, h10: 0, h01: 0, h11: 0 };
  if (!findKnownCorners(terrain, points, batch)) {
    knownCorners.fill(SQUARE);
    generateCorners(terrain, points, batch, SQUARE);
  }
  generateCorners(terrain, points, batch, EAST);
  generateCorners(terrain, points, batch, NORTH);
  for (let at = 0, point = first; at < size; at++, point++) {
    const u = fractionOf(x[point] / cellSize);
    const v = fractionOf(z[point] / cellSize);
    const square = (corners.h00 = corners.h11 = cornerHeights[3 * at + SQUARE]);
    const east = (corners.h10 = cornerHeights[3 * at + EAST]);
    const north = (corners.h01 = cornerHeights[3 * at + NORTH]);
    height[point] = heightInCell(corners, u, v);
    const isSecond = pastDiagonal(u, v) > 0;
    riseX[point] = (isSecond ? square - north : east - square) / cellSize;
    riseZ[point] = (isSecond ? square - east : north - square) / cellSize;
  }
}

/** Adds the height of the triangle under each point, and its rise per metre along x and z. */
export function* withHeights(terrain: Terrain, points: Points): Generator<undefined, Points> {
  if (points.columns.height) return points;
  const column = (): Float64Array => new Float64Array(points.count);
  const triangles = { height: column(), riseX: column(), riseZ: column() };
  for (const batch of batchesOf(terrain, points)) {
    measureTriangles(terrain, points, batch, triangles);
    yield;
  }
  return points.with(triangles);
}

/** Adds a measure as material rules see it at the nearest column of the lattice. */
export function* withMeasure(terrain: Terrain, points: Points, name: string): Generator<undefined, Points> {
  if (name === "height") return yield* withHeights(terrain, points);
  if (points.columns[name] || !isOfRelief(name)) return points;
  const values = new Float64Array(points.count);
  for (const batch of batchesOf(terrain, points)) {
    useNearestColumns(terrain, points, batch);
    if (name === "curvature") {
      terrain.measureCurvature();
    } else {
      terrain.generateHeights();
      terrain.generateStencil();
      if (name === "slope") terrain.measureSlopes();
      else terrain.measureAspects();
    }
    values.set(terrain.workspace[name].subarray(0, batch.size), batch.first);
    yield;
  }
  return points.with({ [name]: values });
}

function isColumn(by: string): by is "height" | ReliefMeasure {
  return by === "height" || isOfRelief(by);
}

function needsHeight(by: string): boolean {
  return by === "water" || by === "temperature" || by === "biome" || by === "custom";
}

/** Whether a mask by that measure needs the ground under a point. */
export function isOfGround(by: string): boolean {
  return isColumn(by) || needsHeight(by);
}

/** The value of masks at each point, and the points with the measures that those needed. */
export function* readMasks(
  terrain: Terrain,
  input: Points,
  { measures, write }: { measures: readonly string[]; write: MaskWriter },
): Generator<undefined, { points: Points; values: Float64Array }> {
  const { workspace } = terrain;
  let points = input;
  const needed = new Set(measures.some(needsHeight) ? [...measures, "height"] : measures);
  for (const by of needed) points = yield* withMeasure(terrain, points, by);
  const values = new Float64Array(points.count);
  for (const batch of batchesOf(terrain, points)) {
    usePositions(terrain, points, batch);
    for (const by of needed) if (isColumn(by)) workspace[by].set(partOf(points.read(by), batch));
    terrain.measureSetting(needed);
    write(workspace, workspace.height);
    values.set(workspace.mask.subarray(0, batch.size), batch.first);
    yield;
  }
  return { points, values };
}

/** Of the water at each point, which needs its height. It lies below the ground where that is dry. */
export function* surveyWater(terrain: Terrain, points: Points): Generator<undefined, Float32Array> {
  const { workspace, waters } = terrain;
  const levels = new Float32Array(points.count);
  for (const batch of batchesOf(terrain, points)) {
    usePositions(terrain, points, batch);
    levels.set(waters.survey(workspace, workspace.height).level.subarray(0, batch.size), batch.first);
    yield;
  }
  return levels;
}

/** Those that no water covers. Each needs its height. */
export function* keepDry(terrain: Terrain, points: Points): Generator<undefined, Points> {
  if (terrain.waters.isEmpty) return points;
  const [levels, height] = [yield* surveyWater(terrain, points), points.read("height")];
  return points.filter((at) => levels[at] <= height[at]);
}

/** Spreads one group of materials over `weights`, which has `stride` of them for each point. */
function unpackWeights(texels: Float64Array, group: number, weights: Uint8Array, stride: number): void {
  const firstMaterial = group * MATERIALS_PER_TEXEL;
  for (let channel = 0; channel < MATERIALS_PER_TEXEL && firstMaterial + channel < stride; channel++) {
    for (let at = 0, to = firstMaterial + channel; to < weights.length; at++, to += stride)
      weights[to] = texels[at] >>> (8 * channel);
  }
}

/** Adds the height and the weights of the materials at the nearest column of the lattice. */
function* withWeights(terrain: Terrain, points: Points): Generator<undefined, Points> {
  if (points.columns.columnHeight) return points;
  const { workspace } = terrain;
  const columnHeight = new Float64Array(points.count);
  const groups = Array.from({ length: terrain.weightGroups }, () => new Float64Array(points.count));
  for (const batch of batchesOf(terrain, points)) {
    useNearestColumns(terrain, points, batch);
    columnHeight.set(terrain.generateHeights().subarray(0, batch.size), batch.first);
    terrain.weighMaterials((group) =>
      groups[group].set(workspace.texels.subarray(0, batch.size), batch.first),
    );
    yield;
  }
  return points.with({
    columnHeight,
    ...Object.fromEntries(groups.map((texels, group) => [WEIGHT_COLUMNS[group], texels])),
  });
}

/** Each point's weights of all materials, which sum to 255, and the points with the columns that those came from. */
export function* weighMaterials(
  terrain: Terrain,
  input: Points,
): Generator<undefined, { points: Points; weights: Uint8Array }> {
  const points = yield* withWeights(terrain, input);
  const stride = terrain.recipe.materials.length;
  const weights = new Uint8Array(points.count * stride);
  for (let group = 0; group < terrain.weightGroups; group++)
    unpackWeights(points.read(WEIGHT_COLUMNS[group]), group, weights, stride);
  return { points, weights };
}
