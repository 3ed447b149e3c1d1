/** Walks over the samples of a grid that lie near water, one square metre at a time. */
import { MAX_AXIS } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { BUCKET_SIZE, BUCKETS } from "./channels.js";
import type { Gauge } from "./gauge.js";

/** From a bucket to its square. */
const SQUARE_SHIFT = 5;

/** The samples of a grid that lie in one square metre, and where the readings at its corners start. */
class Cell {
  first = 0;
  end = 0;
  firstRow = 0;
  endRow = 0;
  x = 0;
  z = 0;
  southWest = 0;
  southEast = 0;
  northWest = 0;
  northEast = 0;

  /** On its west side, `down` metres from the south. */
  west(readings: Float32Array, field: number, down: number): number {
    const south = readings[this.southWest + field];
    return south + down * (readings[this.northWest + field] - south);
  }

  east(readings: Float32Array, field: number, down: number): number {
    const south = readings[this.southEast + field];
    return south + down * (readings[this.northEast + field] - south);
  }
}

/** The one that is being visited. */
export const cell = /* @__PURE__ */ new Cell();

/** Reads the corners of the cell, and tells whether water is near all of them. A corner that no sample needs is left unread. */
function readCorners(gauge: Gauge, isWide: boolean, isDeep: boolean): boolean {
  const { readings } = gauge;
  const { x, z } = cell;
  if (readings[(cell.southWest = gauge.read(x, z))] === Infinity) return false;
  cell.southEast = isWide ? readOr(gauge, x + 1, z, cell.southWest) : cell.southWest;
  cell.northWest = isDeep ? readOr(gauge, x, z + 1, cell.southWest) : cell.southWest;
  cell.northEast = isWide && isDeep ? readOr(gauge, x + 1, z + 1, cell.southWest) : cell.southWest;
  return true;
}

/** Beyond the water's reach a reading has no level. One that has stands in for it. */
function readOr(gauge: Gauge, x: number, z: number, other: number): number {
  const at = gauge.read(x, z);
  return gauge.readings[at] === Infinity ? other : at;
}

/** For each column and each row of the grid: its bucket, and where the run of those in that bucket ends. */
const columnBuckets = /* @__PURE__ */ new Int32Array(MAX_AXIS);
const columnEnds = /* @__PURE__ */ new Int32Array(MAX_AXIS);
const rowBuckets = /* @__PURE__ */ new Int32Array(MAX_AXIS);
const rowEnds = /* @__PURE__ */ new Int32Array(MAX_AXIS);

function findRuns(places: Float64Array, count: number, buckets: Int32Array, ends: Int32Array): void {
  for (let at = count - 1, end = count; at >= 0; at--) {
    buckets[at] = Math.floor(places[at] / BUCKET_SIZE);
    if (buckets[at] !== buckets[end - 1]) end = at + 1;
    ends[at] = end;
  }
}

/** Where the run of buckets that lie in one square ends. */
function squareEnd(buckets: Int32Array, first: number, count: number): number {
  let end = first + 1;
  while (end < count && buckets[end] >> SQUARE_SHIFT === buckets[first] >> SQUARE_SHIFT) end++;
  return end;
}

export function eachCellNearWater(workspace: Workspace, gauge: Gauge, visit: () => void): void {
  const { xs, zs, stride, rows, isScattered } = workspace;
  findRuns(xs, stride, columnBuckets, columnEnds);
  findRuns(zs, isScattered ? stride : rows, rowBuckets, rowEnds);
  for (let west = 0, east = 0; west < stride; west = east) {
    east = isScattered ? west + 1 : squareEnd(columnBuckets, west, stride);
    // A scattered point's z has the index of its x.
    const last = isScattered ? east : rows;
    for (let south = isScattered ? west : 0, north = 0; south < last; south = north) {
      north = squareEnd(rowBuckets, south, last);
      const channels = gauge.channelsAt(
        columnBuckets[west] >> SQUARE_SHIFT,
        rowBuckets[south] >> SQUARE_SHIFT,
      );
      if (!channels) continue;
      const { waters } = channels;
      for (let row = south; row < north; row = rowEnds[row]) {
        const line = (rowBuckets[row] & (BUCKETS - 1)) * BUCKETS;
        for (let column = west; column < east; column = columnEnds[column]) {
          if (waters[line + (columnBuckets[column] & (BUCKETS - 1))] === 0) continue;
          eachCellIn(workspace, gauge, column, row, visit);
        }
      }
    }
  }
}

/** Of the bucket whose first column and row those are. */
function eachCellIn(
  { xs, zs, isScattered }: Workspace,
  gauge: Gauge,
  west: number,
  south: number,
  visit: () => void,
): void {
  const east = isScattered ? west + 1 : columnEnds[west];
  const north = isScattered ? south + 1 : rowEnds[south];
  for (let row = south, endRow = row + 1; row < north; row = endRow++) {
    const z = Math.floor(zs[row]) | 0;
    while (endRow < north && zs[endRow] >= z && zs[endRow] < z + 1) endRow++;
    const isDeep = endRow > row + 1 || zs[row] !== z;
    for (let first = west, end = first + 1; first < east; first = end++) {
      const x = Math.floor(xs[first]) | 0;
      while (end < east && xs[end] >= x && xs[end] < x + 1) end++;
      cell.x = x;
      cell.z = z;
      if (!readCorners(gauge, end > first + 1 || xs[first] !== x, isDeep)) continue;
      cell.first = first;
      cell.end = end;
      cell.firstRow = isScattered ? 0 : row;
      cell.endRow = isScattered ? 1 : endRow;
      visit();
    }
  }
}
