/** A heightmap's samples, with what level of detail must know about them. */
import { Digest } from "../base/digest.js";
import { WorldError } from "../base/errors.js";
import type { Heightmap } from "./heightmap.js";

const BLOCK = 64;
const SAMPLES_PER_STEP = 1 << 18;

type Samples = Pick<Heightmap, "width" | "height" | "data">;

/** Plain data, so that it can be sent to a worker. */
export interface SurveyedMap<Data = Float32Array> {
  readonly width: number;
  readonly height: number;
  readonly data: Data;
  /** Its samples run from 0 for black to 1 for white. */
  readonly isNormalized?: boolean;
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

/** The blocks of a map's `detail`, and the number of its steps. */
export function shapeOfDetail({ width, height }: Omit<Samples, "data">) {
  const steps = 32 - Math.clz32(Math.max(width, height) - 1);
  return { columns: Math.ceil(width / BLOCK), rows: Math.ceil(height / BLOCK), steps };
}

/** Measures a map, pausing with the fraction done. The result shares its samples. `name` is for errors. */
export function* surveyMap(map: Samples, name: string): Generator<number, SurveyedMap> {
  const { width, height, data } = map;
  const { columns, rows, steps } = shapeOfDetail(map);
  const detail = Array.from({ length: steps }, () => new Float32Array(columns * rows));

  const digest = new Digest();
  let min = Infinity;
  let max = -Infinity;
  const rowsPerStep = Math.ceil(SAMPLES_PER_STEP / width);
  for (let row = 0; row < height; row++) {
    checkFiniteSamples(map, name, row * width, (row + 1) * width);
    for (let column = 0; column < width; column++) {
      const value = data[row * width + column];
      if (value < min) min = value;
      if (value > max) max = value;
    }
    digest.addArray(data.subarray(row * width, (row + 1) * width));
    for (let level = 0; level < detail.length && row % (1 << level) === 0; level++) {
      surveyRow(map, row, 1 << level, detail[level]);
    }
    if ((row + 1) % rowsPerStep === 0) yield row / height;
  }
  return { width, height, data, min, max, fingerprint: digest.toString(), detail };
}

/** How much of a part of the map can hide between readings that lie `step` samples apart. */
export function hiddenDetail(map: SurveyedMap<unknown>, span: SampleSpan, step: number): number {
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
