/** The histograms, the statistics and the timings. */
import type { Distribution } from "babylon-worldstream/core";
import { element } from "../page.js";
import { compileRamp, cssOf, SLOPE_RAMP, type Ramp } from "./colors.js";
import { listFigures, make } from "../dom.js";
import { formatLength, formatNumber, formatShare } from "./format.js";
import { heightRampOf } from "./maps.js";
import { spacingOf, type Survey } from "./survey.js";

const DEGREES = 180 / Math.PI;

/** Its bars have the colours of the map of the same measure. */
function drawHistogram(
  id: string,
  { histogram }: Distribution,
  [from, to]: number[],
  ramp: Ramp,
  unit: string,
): void {
  const colorOf = compileRamp(ramp);
  const tallest = Math.max(...histogram);
  const valueAt = (share: number): number => from + (to - from) * share;
  const labelAt = (share: number): string => formatNumber(valueAt(share), to - from < 30 ? 1 : 0) + unit;
  const bars = histogram.map((share, bin, { length }) => {
    const bar = make("i");
    bar.style.height = share > 0 ? `max(1px, ${(100 * share) / tallest}%)` : "0";
    bar.style.backgroundColor = cssOf(colorOf(valueAt((bin + 0.5) / length)));
    return make(
      "span",
      { title: `${labelAt(bin / length)} to ${labelAt((bin + 1) / length)}: ${formatShare(share)}` },
      bar,
    );
  });
  element(id, HTMLElement).replaceChildren(
    make("div", { className: "bars" }, ...bars),
    make(
      "div",
      { className: "ticks" },
      ...[0, 1 / 3, 2 / 3, 1].map((share) => make("span", {}, labelAt(share))),
    ),
  );
}

export function showStatistics(survey: Survey): void {
  const { heights, slopes, walkableShare, roughness } = survey.statistics;
  const ramp = heightRampOf(survey);
  drawHistogram("heights", heights, [ramp.from, ramp.to], ramp, " m");
  drawHistogram("slopes", slopes, [0, 90], SLOPE_RAMP, "°");

  const metres = (value: number | null, decimals = 0): string =>
    value === null ? "–" : `${formatNumber(value, decimals)} m`;
  const degrees = (radians: number): string => `${formatNumber(radians * DEGREES, 1)}°`;
  const wetCount = survey.waterLevels.reduce((count, level) => count + Number(!Number.isNaN(level)), 0);
  element("sampling", HTMLElement).textContent = `every ${formatLength(spacingOf(survey.extent))}`;
  listFigures(element("statistics", HTMLElement), [
    ["Mean height", metres(heights.mean)],
    ["Relief, P1 to P99", metres(heights.percentiles[99] - heights.percentiles[1])],
    ["Mean slope", degrees(slopes.mean)],
    ["Slope at P95", degrees(slopes.percentiles[95])],
    ["Walkable", formatShare(walkableShare)],
    ["Under water", formatShare(wetCount / survey.waterLevels.length)],
    ...Object.entries(roughness).map(
      ([wavelength, value]) => [`Roughness at ${wavelength} m`, metres(value, 2)] as const,
    ),
  ]);
}

/** Undefined is a time that is still running. */
export function showTimings(id: string, timingsMs: Iterable<readonly [string, number | undefined]>): void {
  listFigures(
    element(id, HTMLElement),
    [...timingsMs].map(([name, ms]) => [name, ms === undefined ? "…" : `${formatNumber(ms)} ms`]),
  );
}
