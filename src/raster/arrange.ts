/** Mirroring, turning and stitching grids of samples. Row 0 lies at the greatest z, as on a map. */
import { WorldError } from "../math/errors.js";
import type { Progress } from "../math/steps.js";
import { MAX_HEIGHTMAP_SAMPLES, type Heightmap } from "./heightmap.js";
import { eachLine } from "./raster.js";

export type Grid = Pick<Heightmap, "width" | "height" | "data">;

export interface Orientation {
  readonly flipX?: boolean;
  readonly flipZ?: boolean;
  /** Clockwise as seen from above, after the flips. */
  readonly quarterTurns?: number;
}

/** Returns a copy. */
export function* orient(
  { width, height, data }: Grid,
  { flipX, flipZ, quarterTurns = 0 }: Orientation,
): Progress<Grid> {
  let first = (flipX ? width - 1 : 0) + (flipZ ? (height - 1) * width : 0);
  let [columns, rows, across, down] = [width, height, flipX ? -1 : 1, flipZ ? -width : width];
  for (let turn = 0; turn < (quarterTurns & 3); turn++) {
    first += (rows - 1) * down;
    [columns, rows, across, down] = [rows, columns, -down, across];
  }
  const turned = new Float32Array(data.length);
  yield* eachLine(rows, columns, (row) => {
    const start = first + row * down;
    if (across === 1) return turned.set(data.subarray(start, start + columns), row * columns);
    for (let column = 0; column < columns; column++)
      turned[row * columns + column] = data[start + column * across];
  });
  return { width: columns, height: rows, data: turned };
}

/** Whether every two neighbours repeat the samples of their common edge. A gap matches anything. */
function shareEdges(rows: readonly (readonly Grid[])[]): boolean {
  const differ = (a: number, b: number): boolean => Math.abs(a - b) > 0;
  return rows.every((tiles, row) =>
    tiles.every(({ width, height, data }, column) => {
      const [east, south] = [tiles.at(column + 1), rows.at(row + 1)?.[column]];
      for (let at = 0; east && at < height; at++)
        if (differ(data[at * width + width - 1], east.data[at * east.width])) return false;
      for (let at = 0; south && at < width; at++)
        if (differ(data[(height - 1) * width + at], south.data[at])) return false;
      return true;
    }),
  );
}

function checkFit(rows: readonly (readonly Grid[])[], path: string): void {
  rows.forEach((tiles, row) => {
    if (tiles.length !== rows[0].length) {
      throw new WorldError(
        "invalid-definition",
        `${path}[${row}] must name as many tiles as the first row, ${rows[0].length}, got ${tiles.length}.`,
      );
    }
    tiles.forEach(({ width, height }, column) => {
      if (width === rows[0][column].width && height === tiles[0].height) return;
      throw new WorldError(
        "invalid-definition",
        `${path}[${row}][${column}] must be ${rows[0][column].width} × ${tiles[0].height} to fit its column and its row, got ${width} × ${height}.`,
      );
    });
  });
}

/** Joins rows of tiles, each of which repeats `overlap` samples of its neighbours: by default 1 if all do. `path` is for errors. */
export function* stitch(
  rows: readonly (readonly Grid[])[],
  overlap: number | undefined,
  path: string,
): Progress<Grid> {
  checkFit(rows, path);
  const shared = overlap ?? Number(shareEdges(rows));
  const [widths, heights] = [rows[0].map(({ width }) => width), rows.map(([{ height }]) => height)];
  if (Math.min(...widths, ...heights) <= shared)
    throw new WorldError(
      "invalid-definition",
      `${path} names a tile that is no larger than the overlap of ${shared}.`,
    );
  const startOf = (sizes: number[], index: number): number =>
    sizes.slice(0, index).reduce((sum, size) => sum + size - shared, 0);
  const [width, height] = [widths, heights].map((sizes) => startOf(sizes, sizes.length) + shared);
  if (width * height > MAX_HEIGHTMAP_SAMPLES) {
    throw new WorldError(
      "limit-exceeded",
      `${path} comes to ${width} × ${height}, more than the limit of 8193 × 8193 samples. Give each part a layer of its own.`,
    );
  }
  const data = new Float32Array(width * height).fill(NaN);
  for (const [row, tiles] of rows.entries()) {
    for (const [column, tile] of tiles.entries()) {
      const corner = startOf(heights, row) * width + startOf(widths, column);
      const copying = eachLine(tile.height, tile.width, (line) => {
        for (let at = 0; at < tile.width; at++) {
          const sample = tile.data[line * tile.width + at];
          if (!Number.isNaN(sample)) data[corner + line * width + at] = sample;
        }
      });
      while (!copying.next().done) yield (row + column / tiles.length) / rows.length;
    }
  }
  return { width, height, data };
}
