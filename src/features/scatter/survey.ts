/** The generated ground under points: the same bits as the lattice gives, without generating the lattice. */
import { heightInCell, pastDiagonal } from "../../ground/cell.js";
import type { ReliefMeasure } from "../../raster/relief.js";
import { isOfRelief, type MaskWriter } from "../../terrain/masks.js";
import { MATERIALS_PER_TEXEL } from "../../terrain/materials.js";
import type { Terrain } from "../../terrain/terrain.js";
import type { Points } from "./points.js";

/** The columns that depend on where a point stands. A node that moves points drops them. */
export const SURVEYED = ["height", "riseX", "riseZ", "slope", "aspect", "curvature"];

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

function measureTriangles(
  terrain: Terrain,
  points: Points,
  { first, size }: Batch,
  { height, riseX, riseZ }: Record<"height" | "riseX" | "riseZ", Float64Array>,
): void {
  const { workspace, cellSize } = terrain;
  const { x, z } = points.columns;
  const corners = { h00: 0, h10: 0, h01: 0, h11: 0 };
  const { xs, zs, east, north, height: square } = workspace;
  for (let at = 0; at < size; at++) {
    xs[at] = (Math.floor(x[first + at] / cellSize) + 1) * cellSize;
    zs[at] = Math.floor(z[first + at] / cellSize) * cellSize;
  }
  workspace.usePoints(size);
  terrain.generateHeights(east);
  workspace.shift(-cellSize, cellSize);
  terrain.generateHeights(north);
  // Both triangles have those two corners. The third is the one at the right angle.
  for (let at = 0; at < size; at++) {
    if (pastDiagonal(fractionOf(x[first + at] / cellSize), fractionOf(z[first + at] / cellSize)) > 0)
      xs[at] += cellSize;
    else zs[at] -= cellSize;
  }
  terrain.generateHeights(square);
  for (let at = 0, point = first; at < size; at++, point++) {
    const u = fractionOf(x[point] / cellSize);
    const v = fractionOf(z[point] / cellSize);
    corners.h00 = corners.h11 = square[at];
    corners.h10 = east[at];
    corners.h01 = north[at];
    height[point] = heightInCell(corners, u, v);
    const isSecond = pastDiagonal(u, v) > 0;
    riseX[point] = (isSecond ? square[at] - north[at] : east[at] - square[at]) / cellSize;
    riseZ[point] = (isSecond ? square[at] - east[at] : north[at] - square[at]) / cellSize;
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

/** Those that no water covers. Each needs its height. */
export function* keepDry(terrain: Terrain, points: Points): Generator<undefined, Points> {
  const { workspace, waters } = terrain;
  if (waters.isEmpty) return points;
  const { height } = points.columns;
  const levels = new Float32Array(points.count);
  for (const batch of batchesOf(terrain, points)) {
    usePositions(terrain, points, batch);
    levels.set(waters.survey(workspace, workspace.height).level.subarray(0, batch.size), batch.first);
    yield;
  }
  return points.filter((at) => levels[at] <= (height as Float64Array)[at]);
}

/** Spreads one group of materials over `weights`, which has `stride` of them for each point. */
function unpackWeights(texels: Uint32Array, group: number, weights: Uint8Array, stride: number): void {
  const firstMaterial = group * MATERIALS_PER_TEXEL;
  for (let channel = 0; channel < MATERIALS_PER_TEXEL && firstMaterial + channel < stride; channel++) {
    for (let at = 0, to = firstMaterial + channel; to < weights.length; at++, to += stride)
      weights[to] = texels[at] >>> (8 * channel);
  }
}

/** Each point's weights of all materials, which sum to 255, at the nearest column of the lattice. */
export function* weighMaterials(terrain: Terrain, points: Points): Generator<undefined, Uint8Array> {
  const { workspace } = terrain;
  const stride = terrain.recipe.materials.length;
  const weights = new Uint8Array(points.count * stride);
  for (const batch of batchesOf(terrain, points)) {
    useNearestColumns(terrain, points, batch);
    terrain.generateHeights();
    const part = weights.subarray(batch.first * stride, (batch.first + batch.size) * stride);
    terrain.weighMaterials((group) => unpackWeights(workspace.texels, group, part, stride));
    yield;
  }
  return weights;
}
