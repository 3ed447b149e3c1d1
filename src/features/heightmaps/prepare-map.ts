/** Makes the world's own copy of a heightmap, as a definition orders it: stitched, turned, without gaps or steps, and surveyed. */
import { describe, WorldError } from "../../base/errors.js";
import { asPart, type Progress } from "../../base/steps.js";
import { orient, type Grid } from "../../raster/arrange.js";
import { fillGaps } from "../../raster/gaps.js";
import type { Heightmap } from "../../raster/heightmap.js";
import { stitch } from "../../raster/stitch.js";
import { checkFiniteSamples, surveyMap, type SurveyedMap } from "../../raster/survey.js";
import { unterrace } from "../../raster/unterrace.js";
import type { MapOrder } from "./heightmap.js";

/** In samples. Wider treads are taken for ground that is truly level. */
const WIDEST_TREAD = 16;

export function nameOfMap(source: string): string {
  return `heightmaps[${describe(source)}]`;
}

/** The least rise between neighbours that is not 0. */
function stepOf({ width, data }: Grid): number {
  let step = Infinity;
  for (let at = 1; at < data.length; at++) {
    const across = Math.abs(data[at] - data[at - 1]);
    const down = at < width ? 0 : Math.abs(data[at] - data[at - width]);
    if (across > 0 && across < step) step = across;
    if (down > 0 && down < step) step = down;
  }
  return step;
}

/** An infinity would spread into the gaps. */
function checkNoInfinity(map: Grid, name: string): void {
  const at = [Infinity, -Infinity].map((value) => map.data.indexOf(value)).find((at) => at >= 0);
  if (at !== undefined) checkFiniteSamples(map, name, at, at + 1);
}

function checkUnits(rows: readonly (readonly Heightmap[])[], path: string): void {
  const units = new Set(rows.flat().map(({ unit }) => unit === "normalized"));
  if (units.size > 1)
    throw new WorldError(
      "invalid-definition",
      `${path} stitches normalized maps to others. Read them all in the same way.`,
    );
}

/** `path` is that of the `source`, for errors. */
export function* prepareMap(
  order: MapOrder,
  heightmaps: Readonly<Record<string, Heightmap>>,
  path: string,
): Progress<SurveyedMap> {
  const { source, overlap, smoothSteps, southFirst = false, flipZ = false } = order;
  const isSingle = typeof source === "string";
  const name = isSingle ? nameOfMap(source) : path;
  const rows = (isSingle ? [[source]] : source).map((names) => names.map((name) => heightmaps[name]));
  checkUnits(rows, path);
  const whole = isSingle ? rows[0][0] : yield* asPart(stitch(rows, { overlap, southFirst }, path), 0, 8);
  const map = yield* asPart(orient(whole, { ...order, flipZ: flipZ !== southFirst }), 1, 8);
  const step = smoothSteps ? stepOf(map) : Infinity;
  // A map of nothing but gaps keeps them, and the survey refuses it.
  if (map.data.includes(NaN)) {
    checkNoInfinity(whole, name);
    for (const filling = fillGaps(map); !filling.next().done;) yield 0.25;
  }
  if (step < Infinity) {
    checkFiniteSamples(map, name, 0, map.data.length);
    yield* asPart(unterrace({ ...map, spacing: { x: 1, z: 1 } }, step, WIDEST_TREAD), 1, 4);
  }
  return { ...(yield* asPart(surveyMap(map, name), 1, 2)), isNormalized: rows[0][0].unit === "normalized" };
}
