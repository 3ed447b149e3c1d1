/** Finds the points of a road between two places. */
import * as v from "valibot";
import { finishInSlices } from "../../jobs/slices.js";
import type { SampleGrid } from "../../kernels/workspace.js";
import { checkCoordinate, checkObject, invalidArgument } from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import { clamp, distanceToArea, growArea, type Area } from "../../base/geometry.js";
import { boundsOf, gapBetween, type Vec2 } from "../../base/polygon.js";
import { checkProgressOptions, type ProgressOptions } from "../../base/progress-options.js";
import { fields, numberIn, parseArgument } from "../../base/schema.js";
import type { Progress } from "../../base/steps.js";
import { areaSchema } from "../../terrain/area-schema.js";
import type { RouteMap } from "./route-costs.js";
import { searchRoute } from "./route-search.js";
import { DEFAULT_GRADE, GRADES } from "./schema.js";
import { groundOf, type World } from "../../world/world.js";

/** A search takes 320 bytes for each. */
const MAX_SAMPLES = 640 * 640;
/** The default grid has about this many, unless they would lie closer than the least spacing. */
const USUAL_SAMPLES = 200 * 200;
const LEAST_USUAL_SPACING = 6;
const LEAST_MARGIN = 150;
/** Of the progress. */
const SURVEY_SHARE = 0.2;

/** The options of `findRoute`. */
export interface RouteOptions extends ProgressOptions {
  /** The road's. A steeper way is not forbidden, but costs 30 times its length for each further multiple. Default 0.12. */
  maxGrade?: number;
  /** Of its tightest bend. Default 12. */
  turnRadius?: number;
  /** How many metres of detour a metre of water is worth. Default 20. */
  waterCost?: number;
  /** Where it may go. Default: around both ends, by half their distance and 150 m at least. */
  area?: Area;
  /**
   * Metres between the samples of the ground. What is narrower can be missed. Default: 200 × 200 cover the area,
   * but 6 at least.
   */
  spacing?: number;
}

function parseRouteOptions(options: RouteOptions) {
  checkProgressOptions(options);
  const schema = fields({
    maxGrade: v.optional(numberIn(...GRADES), DEFAULT_GRADE),
    turnRadius: v.optional(numberIn(1, 1000), 12),
    waterCost: v.optional(numberIn(1, 1e4), 20),
    area: v.optional(areaSchema),
    spacing: v.optional(numberIn(0.5, 1e4)),
    signal: v.optional(v.unknown()),
    onProgress: v.optional(v.unknown()),
  });
  return parseArgument("options", schema, options);
}

function checkPlace(name: string, place: Vec2): Vec2 {
  const { x, z } = checkObject(name, place, "an object with x and z");
  return { x: checkCoordinate(`${name}.x`, x), z: checkCoordinate(`${name}.z`, z) };
}

/** It lies within the area, and has a sample on `from`. */
function gridOver({ minX, minZ, maxX, maxZ }: Area, from: Vec2, given: number | undefined): SampleGrid {
  const spacing =
    given ??
    Math.max(Math.ceil(Math.sqrt(((maxX - minX) * (maxZ - minZ)) / USUAL_SAMPLES)), LEAST_USUAL_SPACING);
  const [west, south, east, north] = [from.x - minX, from.z - minZ, maxX - from.x, maxZ - from.z].map(
    (room) => Math.floor(room / spacing),
  );
  const [columns, rows] = [west + east + 1, south + north + 1];
  const size = `The area comes to ${columns} × ${rows} samples at a spacing of ${spacing} m`;
  if (columns * rows > MAX_SAMPLES)
    throw new WorldError(
      "limit-exceeded",
      `${size}, more than the limit of 640 × 640. Raise options.spacing, or take a smaller options.area.`,
    );
  if (Math.min(columns, rows) < 2)
    throw new WorldError(
      "invalid-argument",
      `${size}, and a route needs 2 × 2. Lower options.spacing, or take a larger options.area.`,
    );
  return { x: from.x - west * spacing, z: from.z - south * spacing, columns, rows, spacing };
}

function* survey(world: World, grid: SampleGrid): Progress<RouteMap> {
  const { columns, rows, spacing } = grid;
  const [heights, wet] = [new Float32Array(columns * rows), new Uint8Array(columns * rows)];
  for (let row = 0; row < rows; row++) {
    const line = { ...grid, z: grid.z + row * spacing, rows: 1 };
    const [ground, water] = [world.sampleHeights(line), world.sampleWaterLevels(line)];
    for (let column = 0, at = row * columns; column < columns; column++, at++) {
      wet[at] = water[column] > ground[column] ? 1 : 0;
      heights[at] = wet[at] ? water[column] : ground[column];
    }
    yield row / rows;
  }
  return { columns, rows, spacing, heights, wet };
}

/** Points for a road from one place to another, over the ground as it is now. It works in slices, so a page keeps its frames. */
export async function findRoute(
  world: World,
  from: Vec2,
  to: Vec2,
  options: RouteOptions = {},
): Promise<Vec2[]> {
  groundOf(world);
  const ends = { from: checkPlace("from", from), to: checkPlace("to", to) };
  const distance = gapBetween(to, from);
  if (distance < 1) throw invalidArgument("The distance between from and to", "1 m or more", distance);
  const around = growArea(boundsOf([from, to]), Math.max(distance / 2, LEAST_MARGIN));
  const { area = around, spacing: wanted, ...rules } = parseRouteOptions(options);
  for (const [name, { x, z }] of Object.entries(ends))
    if (distanceToArea(x, z, area) > 0) throw invalidArgument(name, "inside options.area", `${x}, ${z}`);

  const grid = gridOver(area, ends.from, wanted);
  const { columns, rows, spacing } = grid;
  const [start, goal] = [ends.from, ends.to].map(
    ({ x, z }) =>
      clamp(Math.round((z - grid.z) / spacing), 0, rows - 1) * columns +
      clamp(Math.round((x - grid.x) / spacing), 0, columns - 1),
  );
  const between = (least: number, most: number) => (fraction: number) => {
    options.signal?.throwIfAborted();
    options.onProgress?.(least + (most - least) * fraction);
  };
  const map = await finishInSlices(survey(world, grid), between(0, SURVEY_SHARE));
  const samples =
    start === goal
      ? []
      : await finishInSlices(searchRoute(map, start, goal, rules), between(SURVEY_SHARE, 1));
  if (!samples)
    throw new WorldError(
      "invalid-argument",
      `options.area leaves no room for a route with a turnRadius of ${rules.turnRadius} m. Widen it, or lower that.`,
    );
  between(1, 1)(1);

  // A curve through the middles of the moves has none of the grid's corners. The ends stand for the first and the last.
  const middles = samples.slice(2, -1).map((sample, index) => {
    const before = samples[index + 1];
    return {
      x: grid.x + (spacing * ((before % columns) + (sample % columns))) / 2,
      z: grid.z + (spacing * (Math.floor(before / columns) + Math.floor(sample / columns))) / 2,
    };
  });
  return [ends.from, ...middles, ends.to];
}
