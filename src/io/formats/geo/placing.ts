/** Where a grid lies in its coordinate system, whose x runs east and whose y runs north. */
import type { Orientation } from "../../../raster/arrange.js";

type Step = readonly [x: number, y: number];

export interface Placing {
  /** From one column to the next, and from one row to the next. */
  readonly column: Step;
  readonly row: Step;
  readonly middleY: number;
  /** Its cells are small, and it lies where longitudes and latitudes do. */
  readonly couldBeDegrees: boolean;
}

const WIDEST_DEGREES = 0.1;

/** A grid that starts at (0, 0) is taken to be a local one. */
export function couldBeDegrees(west: number, south: number, rows: number, step: number): boolean {
  const isOnGlobe = Math.abs(west) <= 360 && south >= -91 && south + rows * step <= 91;
  return isOnGlobe && step <= WIDEST_DEGREES && (west !== 0 || south !== 0);
}

/** Takes GDAL's six numbers, which start from the outer corner of the first sample. Undefined if they place nothing. */
export function placingOf(transform: readonly number[], width: number, height: number): Placing | undefined {
  const [x, columnX, rowX, y, columnY, rowY] = transform;
  const area = columnX * rowY - rowX * columnY;
  // GDAL gives these for a file that has no place, and some tools write them down.
  const isBlank = transform.join() === "0,1,0,0,0,1";
  if (isBlank || area === 0 || !Number.isFinite(area + x + y)) return undefined;
  const [lastX, lastY] = [x + columnX * width + rowX * height, y + columnY * width + rowY * height];
  const [stepX, stepY] = [Math.abs(columnX + rowX), Math.abs(columnY + rowY)];
  const touchesOrigin =
    [x, lastX].some((edge) => Math.abs(edge) <= stepX) && [y, lastY].some((edge) => Math.abs(edge) <= stepY);
  return {
    column: [columnX, columnY],
    row: [rowX, rowY],
    middleY: (y + lastY) / 2,
    couldBeDegrees:
      !touchesOrigin &&
      couldBeDegrees(Math.min(x, lastX), Math.min(y, lastY), Math.abs(lastY - y) / stepY, stepY),
  };
}

/** Whether its rows run north and south. */
export function isSideways({ column }: Placing): boolean {
  return Math.abs(column[1]) > Math.abs(column[0]);
}

/** Whether a row or a column strays from its axis by over half a sample. */
export function isAskew(placing: Placing, width: number, height: number): boolean {
  const [along, across] = isSideways(placing) ? [1, 0] : [0, 1];
  const { column, row } = placing;
  return (
    Math.abs(column[across] * width) > Math.abs(row[across]) / 2 ||
    Math.abs(row[along] * height) > Math.abs(column[along]) / 2
  );
}

/** What brings the north to the top and the west to the left. Undefined if they are there. */
export function orientationOf(placing: Placing): Orientation | undefined {
  const { column, row } = placing;
  if (isSideways(placing)) return { flipX: column[1] > 0, flipZ: row[0] > 0, quarterTurns: 1 };
  return column[0] < 0 || row[1] > 0 ? { flipX: column[0] < 0, flipZ: row[1] > 0 } : undefined;
}
