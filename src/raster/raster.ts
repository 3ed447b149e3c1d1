/** The grid that whole-map work is done on. */
import type { Progress } from "../base/steps.js";

/** Row 0 lies at the greatest z, and column 0 at the least x. */
export interface Raster {
  readonly width: number;
  readonly height: number;
  readonly data: Float32Array;
  /** Metres between samples. */
  readonly spacing: { readonly x: number; readonly z: number };
}

/** The most samples that effects and drainage take: a square of 4097, or any other shape of that size. */
export const MAX_RASTER_SAMPLES = 4097 * 4097;
export const SAMPLES_PER_STEP = 1 << 15;

/** Visits `count` lines of `length` samples, and pauses every few. */
export function* eachLine(count: number, length: number, visit: (line: number) => void): Progress {
  const linesPerStep = Math.ceil(SAMPLES_PER_STEP / length);
  for (let line = 0; line < count; line++) {
    visit(line);
    if ((line + 1) % linesPerStep === 0) yield (line + 1) / count;
  }
}

export interface Neighbours {
  readonly columns: Int32Array;
  readonly rows: Int32Array;
  /** In samples, and in metres. */
  readonly offsets: Int32Array;
  readonly distances: Float64Array;
}

/** The eight around a sample. The first four come before it in memory, and neighbour `7 - n` lies opposite `n`. */
export function neighboursOf({ width, spacing }: Raster): Neighbours {
  const columns = Int32Array.of(-1, 0, 1, -1, 1, -1, 0, 1);
  const rows = Int32Array.of(-1, -1, -1, 0, 0, 1, 1, 1);
  return {
    columns,
    rows,
    offsets: columns.map((column, way) => rows[way] * width + column),
    distances: Float64Array.from(columns, (column, way) => {
      const [x, z] = [column * spacing.x, rows[way] * spacing.z];
      return Math.sqrt(x * x + z * z);
    }),
  };
}

/** Replaces every row, and then every column, by what `filter` makes of it in place. It is told the line's spacing. */
export function* filterLines(
  { width, height, data, spacing }: Raster,
  filter: (line: Float64Array, spacing: number) => void,
): Progress {
  const [row, column] = [new Float64Array(width), new Float64Array(height)];
  yield* eachLine(height + width, Math.max(width, height), (line) => {
    const isRow = line < height;
    const values = isRow ? row : column;
    const [first, stride] = isRow ? [line * width, 1] : [line - height, width];
    for (let at = 0; at < values.length; at++) values[at] = data[first + at * stride];
    filter(values, isRow ? spacing.x : spacing.z);
    for (let at = 0; at < values.length; at++) data[first + at * stride] = values[at];
  });
}
