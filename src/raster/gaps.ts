/**
 * Fills gaps with a taut membrane over their rims: each filled sample tends to the mean of its neighbours. It is solved coarse to
 * fine, as in Bornemann and Deuflhard, "The Cascadic Multigrid Method for Elliptic Problems" (1996).
 */
import { clamp } from "../base/geometry.js";
import type { Heightmap } from "./heightmap.js";
import { eachLine } from "./raster.js";

/** On the finest grid. Each coarser one gets half as many again. */
const SWEEPS = 12;

type Samples = Pick<Heightmap, "width" | "height" | "data">;

/** Each sample is the mean of the known ones among four. */
function* halve({ width, height, data }: Samples): Generator<unknown, Samples> {
  const [columns, rows] = [Math.ceil(width / 2), Math.ceil(height / 2)];
  const means = new Float32Array(columns * rows);
  yield* eachLine(rows, width, (row) => {
    for (let column = 0; column < columns; column++) {
      let sum = 0;
      let known = 0;
      for (let corner = 0; corner < 4; corner++) {
        const value =
          data[
            Math.min(2 * row + (corner >> 1), height - 1) * width +
              Math.min(2 * column + (corner & 1), width - 1)
          ];
        if (Number.isNaN(value)) continue;
        sum += value;
        known++;
      }
      means[row * columns + column] = sum / known;
    }
  });
  return { width: columns, height: rows, data: means };
}

function readBetween({ width, height, data }: Samples, column: number, row: number): number {
  const [x, y] = [clamp(column, 0, width - 1), clamp(row, 0, height - 1)];
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const [right, down] = [Math.ceil(x) - left, (Math.ceil(y) - top) * width];
  const along = (at: number): number => data[at] + (x - left) * (data[at + right] - data[at]);
  return (1 + top - y) * along(top * width + left) + (y - top) * along(top * width + left + down);
}

/** In place, with pauses. Known samples stay as they are, and there must be one. */
export function* fillGaps(map: Samples, sweeps = SWEEPS): Generator<unknown, void> {
  const { width, height, data } = map;
  if (!data.includes(NaN) || data.length === 1) return;
  const isGap = new Uint8Array(data.length);
  const coarse = yield* halve(map);
  yield* fillGaps(coarse, 1.5 * sweeps);
  yield* eachLine(height, width, (row) => {
    for (let column = 0, at = row * width; column < width; column++, at++) {
      if (!Number.isNaN(data[at])) continue;
      isGap[at] = 1;
      data[at] = readBetween(coarse, column / 2 - 0.25, row / 2 - 0.25);
    }
  });

  const rowsWithGaps = Array.from({ length: height }, (_, row) => row).filter((row) =>
    isGap.subarray(row * width, (row + 1) * width).includes(1),
  );
  for (let sweep = 0; sweep < sweeps; sweep++) {
    yield* eachLine(rowsWithGaps.length, width, (line) => {
      const row = rowsWithGaps[line];
      const [up, down] = [row > 0 ? width : 0, row < height - 1 ? width : 0];
      for (let column = 0, at = row * width; column < width; column++, at++) {
        if (!isGap[at]) continue;
        const across = data[column > 0 ? at - 1 : at] + data[column < width - 1 ? at + 1 : at];
        data[at] = (across + data[at - up] + data[at + down]) / 4;
      }
    });
  }
}
