/** Mirroring and turning grids of samples. Row 0 lies at the greatest z, as on a map. */
import type { Progress } from "../base/steps.js";
import type { Heightmap } from "./heightmap.js";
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
