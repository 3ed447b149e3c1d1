/** From stored samples to a heightmap. Each step changes the samples in place. */
import { MAX_HEIGHT } from "../../base/geometry.js";
import { finish } from "../../base/steps.js";
import { orient } from "../../raster/arrange.js";
import type { Heightmap } from "../../raster/heightmap.js";
import type { Decoded, Meaning } from "./decoded.js";

/** What tools write for a missing sample. So is all from `HUGE` on. */
const USUAL_VOIDS = new Set([-999_999, -99_999, -32_768, -32_767, -9999, 32_767, 65_535, 99_999, 999_999]);
const [LEAST_VOID, HUGE] = [9999, 1e9];
/** A void lies at least this far from all other samples, and a quarter of their range. */
const LEAST_LEAP = 500;

/**
 * Many files lose the tag that names their void. A real depth of 9,999 m, or the end of a range that was stretched to fill its
 * type, has other samples near it, and stays.
 */
function clearUntaggedVoids(data: Decoded["data"], hasTag: boolean): void {
  const isSuspect = (value: number): boolean =>
    Math.abs(value) >= (hasTag ? MAX_HEIGHT : LEAST_VOID) &&
    (Math.abs(value) >= HUGE || USUAL_VOIDS.has(value));
  let [least, greatest, hasSuspect] = [Infinity, -Infinity, false];
  for (let at = 0; at < data.length; at++) {
    const value = data[at];
    if (isSuspect(value)) {
      hasSuspect = true;
    } else {
      if (value < least) least = value;
      if (value > greatest) greatest = value;
    }
  }
  if (!hasSuspect) return;
  const leap = Math.max(LEAST_LEAP, (greatest - least) / 4);
  // One value beside the type's greatest is a picture in black and white.
  const ceiling = greatest > least ? greatest + leap : HUGE;
  for (let at = 0; at < data.length; at++)
    if ((data[at] < Math.min(least - leap, 0) || data[at] > ceiling) && isSuspect(data[at])) data[at] = NaN;
}

export function clearValue({ data }: Decoded, noData = NaN): void {
  const stored = data instanceof Float32Array ? Math.fround(noData) : noData;
  for (let at = data.indexOf(stored); at >= 0 && at < data.length; at++)
    if (data[at] === stored) data[at] = NaN;
}

export function clearGaps(decoded: Decoded, { unit, noData }: Meaning): void {
  const { data, mask } = decoded;
  clearValue(decoded, noData);
  for (let at = 0; mask && at < data.length; at++) if (mask[at] === 0) data[at] = NaN;
  if (unit !== "normalized") clearUntaggedVoids(data, noData !== undefined);
}

export function toHeightmap(decoded: Decoded, meaning: Meaning): Heightmap {
  const { width, height, data: stored, white = 1, isZeroWhite } = decoded;
  const { unit, spacing, orientation } = meaning;
  const normalizing = isZeroWhite ? [-1 / white, 1] : [1 / white, 0];
  const [scale = 1, offset = 0] = unit === "normalized" ? normalizing : [meaning.scale, meaning.offset];
  const data = stored instanceof Float32Array ? stored : new Float32Array(stored.length);
  if (data !== stored || scale !== 1 || offset !== 0)
    for (let at = 0; at < data.length; at++) data[at] = offset + scale * stored[at];
  const grid = { width, height, data };
  return { ...(orientation ? finish(orient(grid, orientation)) : grid), unit, ...(spacing && { spacing }) };
}
