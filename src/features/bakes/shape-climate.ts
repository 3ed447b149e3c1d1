/** What the lie of the land does to the climate: damp valleys, dry ridges, a rain shadow, and slopes in the sun or the shade. */
import { cosine, sine, smoothStep } from "../../base/portable.js";
import { asPart, type Progress } from "../../base/steps.js";
import { blur } from "../../raster/blur.js";
import { eachLine } from "../../raster/raster.js";
import type { ResolvedRelief } from "../../terrain/climate.js";
import type { ClimateBake } from "../../terrain/sources.js";
import type { Sheet } from "./sheet.js";

/** In metres: the surroundings that make a place a valley or a ridge, and those that lift the wind. */
const VALLEY_REACH = 250;
const WIND_REACH = 800;
/** What gives seven tenths of each effect: metres under the surroundings, and rises per metre. */
const VALLEY_DEPTH = 12;
const WINDWARD_RISE = 0.06;
const SUNWARD_RISE = 0.35;
/** Of the area's shorter side. */
const FADE = 1 / 16;

/** From -1 to 1. */
function saturate(value: number): number {
  return value / Math.sqrt(1 + value * value);
}

function* blurred(ground: Sheet, deviation: number): Progress<Float32Array> {
  const data = ground.data.slice();
  yield* blur({ ...ground, data }, deviation);
  return data;
}

export function* shapeClimate(
  ground: Sheet,
  { valleys, rainShadow, wind, sun }: ResolvedRelief,
): Progress<ClimateBake> {
  const { width, height, data, spacing, area } = ground;
  const around = yield* asPart(blurred(ground, VALLEY_REACH), 0, 3);
  const broad = yield* asPart(blurred(ground, WIND_REACH), 1, 3);
  const [temperature, moisture] = [0, 1].map(() => ({ width, height, data: new Float32Array(data.length) }));
  const fade = FADE * Math.min(area.maxX - area.minX, area.maxZ - area.minZ);
  const [windX, windZ] = [sine(wind) / (2 * spacing.x), cosine(wind) / (2 * spacing.z)];
  // The border's own samples stay 0.
  const shapeRow = (row: number): void => {
    const insideZ = Math.min(row, height - 1 - row) * spacing.z;
    for (let column = 1, at = row * width + 1; column < width - 1 && insideZ > 0; column++, at++) {
      const share = smoothStep(Math.min(Math.min(column, width - 1 - column) * spacing.x, insideZ) / fade);
      const windward =
        (broad[at + 1] - broad[at - 1]) * windX + (broad[at - width] - broad[at + width]) * windZ;
      const sunward = (data[at - width] - data[at + width]) / (2 * spacing.z);
      const sunk = around[at] - data[at];
      moisture.data[at] =
        share * (valleys * saturate(sunk / VALLEY_DEPTH) + rainShadow * saturate(windward / WINDWARD_RISE));
      temperature.data[at] = share * sun * saturate(sunward / SUNWARD_RISE);
    }
  };
  yield* asPart(eachLine(height, width, shapeRow), 2, 3);
  return { area, temperature, moisture };
}
