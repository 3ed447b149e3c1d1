/** A heightmap's own copy of its samples, with what level of detail must know about them. */
import { Digest } from "../math/digest.js";
import { WorldError } from "../math/errors.js";
import { fillGaps } from "./gaps.js";
import type { Heightmap } from "./heightmap.js";

const BLOCK = 64;
const SAMPLES_PER_STEP = 1 << 18;
/** Of the filling of gaps, in one of ours. A browser spends 4 ms on each pause. */
const FILLING_STEPS = 32;

type Samples = Pick<Heightmap, "width" | "height" | "data">;

/** Plain data, so that it can be sent to a worker. */
export interface SurveyedMap {
  readonly width: number;
  readonly height: number;
  readonly data: Float32Array;
  readonly min: number;
  readonly max: number;
  /** Of its size and samples. A save holds it, to know its ground again. */
  readonly fingerprint: string;
  /** For steps of 1, 2, 4… samples, and for each block of 64²: the most that skipping every other one loses. */
  readonly detail: readonly Float32Array[];
}

/** A rectangle of samples; it may reach past the map. */
export interface SampleSpan {
  readonly firstColumn: number;
  readonly lastColumn: number;
  readonly firstRow: number;
  readonly lastRow: number;
}

function surveyRow({ width, height, data }: Samples, row: number, step: number, blocks: Float32Array): void {
  const firstBlock = Math.floor(row / BLOCK) * Math.ceil(width / BLOCK);
  const above = Math.max(row - step, 0) * width;
  const below = Math.min(row + step, height - 1) * width;
  const start = row * width;
  for (let column = 0; column < width; column += step) {
    const across =
      data[start + Math.max(column - step, 0)] + data[start + Math.min(column + step, width - 1)];
    const down = data[above + column] + data[below + column];
    const value = data[start + column];
    const lost = Math.max(Math.abs(value - across / 2), Math.abs(value - down / 2));
    const block = firstBlock + Math.floor(column / BLOCK);
    if (lost > blocks[block]) blocks[block] = lost;
  }
}

export function checkFiniteSamples({ width, data }: Samples, name: string, first: number, end: number): void {
  for (let at = first; at < end; at++) {
    if (Number.isFinite(data[at])) continue;
    throw new WorldError(
      "invalid-argument",
      `${name} must hold finite heights, got ${data[at]} at column ${at % width}, row ${Math.floor(at / width)}.`,
    );
  }
}

/** A map of nothing but gaps keeps them. */
function* mend(map: Samples, name: string): Generator<number, void> {
  // An infinity would spread into the gaps.
  const infinite = [Infinity, -Infinity].map((value) => map.data.indexOf(value)).find((at) => at >= 0);
  if (infinite !== undefined) checkFiniteSamples(map, name, infinite, infinite + 1);
  const filling = fillGaps(map);
  for (let step = 1; !filling.next().done; step++) if (step % FILLING_STEPS === 0) yield 0;
}

/** Copies a map, fills its gaps and measures it, pausing with the fraction done. `name` is for errors. */
export function* surveyMap(map: Samples, name: string): Generator<number, SurveyedMap> {
  const { width, height } = map;
  const data = map.data.slice();
  const copy = { ...map, data };
  if (data.includes(NaN)) yield* mend(copy, name);
  const detail: Float32Array[] = [];
  for (let step = 1; step < Math.max(width, height); step *= 2) {
    detail.push(new Float32Array(Math.ceil(width / BLOCK) * Math.ceil(height / BLOCK)));
  }

  const digest = new Digest();
  let min = Infinity;
  let max = -Infinity;
  const rowsPerStep = Math.ceil(SAMPLES_PER_STEP / width);
  for (let row = 0; row < height; row++) {
    checkFiniteSamples(copy, name, row * width, (row + 1) * width);
    for (let column = 0; column < width; column++) {
      const value = data[row * width + column];
      if (value < min) min = value;
      if (value > max) max = value;
    }
    digest.addArray(data.subarray(row * width, (row + 1) * width));
    for (let level = 0; level < detail.length && row % (1 << level) === 0; level++) {
      surveyRow(copy, row, 1 << level, detail[level]);
    }
    if ((row + 1) % rowsPerStep === 0) yield row / height;
  }
  return { width, height, data, min, max, fingerprint: digest.toString(), detail };
}

/** How much of a part of the map can hide between readings that lie `step` samples apart. */
export function hiddenDetail(map: SurveyedMap, span: SampleSpan, step: number): number {
  const blockColumns = Math.ceil(map.width / BLOCK);
  const blockOf = (sample: number, size: number): number =>
    Math.floor(Math.min(Math.max(sample, 0), size - 1) / BLOCK);
  const [firstRow, lastRow] = [blockOf(span.firstRow, map.height), blockOf(span.lastRow, map.height)];
  const [first, last] = [blockOf(span.firstColumn, map.width), blockOf(span.lastColumn, map.width)];

  let hidden = 0;
  for (let level = 0; level < map.detail.length && 1 << level < step; level++) {
    for (let row = firstRow; row <= lastRow; row++) {
      for (let column = first; column <= last; column++) {
        hidden = Math.max(hidden, map.detail[level][row * blockColumns + column]);
      }
    }
  }
  return hidden;
}
