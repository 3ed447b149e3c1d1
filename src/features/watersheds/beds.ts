/** Cuts the channels of rivers and the beds of lakes, and pours their water. Both interpolate the gauge's readings between whole metres. */
import type { Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { REACH, shoreOf, type WaterPlanes } from "../../terrain/water/planes.js";
import { BUCKET_SIZE, BUCKETS } from "./channels.js";
import { MOUTH_DEPTH } from "./drainage.js";
import { CREST, READING, type Gauge } from "./gauge.js";
import { FLOOR_HEIGHT } from "./valleys.js";

/** Where a bank levels off, above its water. */
export const BANK_HEIGHT = FLOOR_HEIGHT + 0.2;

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

const cell = /* @__PURE__ */ new Cell();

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

function eachCellNearWater(workspace: Workspace, gauge: Gauge, visit: () => void): void {
  const { xs, zs, stride, rows, isScattered } = workspace;
  // A run of columns lies in one column of buckets, and a run of rows in one row of them.
  for (let west = 0, east = 1; west < stride; west = east++) {
    const bucketX = Math.floor(xs[west] / BUCKET_SIZE) | 0;
    while (!isScattered && east < stride && Math.floor(xs[east] / BUCKET_SIZE) === bucketX) east++;
    const shift = isScattered ? west : 0;
    let [squareZ, isNear]: [number, Uint8Array | undefined] = [NaN, undefined];
    for (let south = 0, north = 1; south < rows; south = north++) {
      const bucketZ = Math.floor(zs[shift + south] / BUCKET_SIZE) | 0;
      while (north < rows && Math.floor(zs[north] / BUCKET_SIZE) === bucketZ) north++;
      if (Math.floor(bucketZ / BUCKETS) !== squareZ) {
        squareZ = Math.floor(bucketZ / BUCKETS) | 0;
        isNear = gauge.channelsAt(Math.floor(bucketX / BUCKETS) | 0, squareZ)?.isNear;
      }
      if (!isNear?.[(bucketZ & (BUCKETS - 1)) * BUCKETS + (bucketX & (BUCKETS - 1))]) continue;

      for (let row = south, endRow = row + 1; row < north; row = endRow++) {
        const z = Math.floor(zs[shift + row]) | 0;
        while (endRow < north && Math.floor(zs[endRow]) === z) endRow++;
        const isDeep = endRow > row + 1 || zs[shift + row] !== z;
        for (let first = west, end = first + 1; first < east; first = end++) {
          const x = Math.floor(xs[first]) | 0;
          while (end < east && Math.floor(xs[end]) === x) end++;
          cell.x = x;
          cell.z = z;
          if (!readCorners(gauge, end > first + 1 || xs[first] !== x, isDeep)) continue;
          cell.first = first;
          cell.end = end;
          cell.firstRow = row;
          cell.endRow = endRow;
          visit();
        }
      }
    }
  }
}

export function cutBeds(workspace: Workspace, heights: Plane, gauge: Gauge): void {
  const { xs, zs, stride, isScattered } = workspace;
  const { readings } = gauge;
  eachCellNearWater(workspace, gauge, () => {
    const { first, end, x } = cell;
    for (let row = cell.firstRow; row < cell.endRow; row++) {
      const down = zs[isScattered ? first : row] - cell.z;
      const sway = cell.west(readings, READING.sway, down);
      const swayStep = cell.east(readings, READING.sway, down) - sway;
      const level = cell.west(readings, READING.level, down);
      const levelStep = cell.east(readings, READING.level, down) - level;
      const rise = cell.west(readings, READING.rise, down);
      const riseStep = cell.east(readings, READING.rise, down) - rise;
      const depth = cell.west(readings, READING.depth, down);
      const depthStep = cell.east(readings, READING.depth, down) - depth;
      for (let column = first, at = row * stride + first; column < end; column++, at++) {
        const t = xs[column] - x;
        const own = rise + t * riseStep;
        const limit = own < 0 ? -depth - t * depthStep : BANK_HEIGHT;
        const bed = level + t * levelStep + (own * limit) / (own + limit);
        heights[at] += (sway + t * swayStep) * (bed - heights[at]);
      }
    }
  });
}

export function pourWater(
  workspace: Workspace,
  heights: Plane,
  planes: WaterPlanes,
  { gauge, seaLevel }: { gauge: Gauge; seaLevel: number },
): void {
  const { xs, zs, stride, isScattered } = workspace;
  const { readings } = gauge;
  const { level: levels, shore, flowX, flowZ, offRiver, halfWidth } = planes;
  eachCellNearWater(workspace, gauge, () => {
    const { first, end, x } = cell;
    for (let row = cell.firstRow; row < cell.endRow; row++) {
      const down = zs[isScattered ? first : row] - cell.z;
      const outside = cell.west(readings, READING.outside, down);
      const outsideStep = cell.east(readings, READING.outside, down) - outside;
      const level = cell.west(readings, READING.level, down);
      const levelStep = cell.east(readings, READING.level, down) - level;
      const half = cell.west(readings, READING.halfWidth, down);
      const halfStep = cell.east(readings, READING.halfWidth, down) - half;
      const alongX = cell.west(readings, READING.flowX, down);
      const alongXStep = cell.east(readings, READING.flowX, down) - alongX;
      const alongZ = cell.west(readings, READING.flowZ, down);
      const alongZStep = cell.east(readings, READING.flowZ, down) - alongZ;
      for (let column = first, at = row * stride + first; column < end; column++, at++) {
        const t = xs[column] - x;
        const gap = outside + t * outsideStep;
        if (gap >= REACH) continue;
        const own = level + t * levelStep;
        const surface = own > seaLevel ? own : seaLevel;
        const beyond = (gap - CREST) * (1 / (REACH - CREST));
        if (beyond < 0) levels[at] = surface;
        const above = shoreOf(heights[at] - surface, beyond);
        if (above < shore[at]) shore[at] = above;
        // The current dies down toward the land, and in the sea.
        const current = (beyond < 0 ? 1 : 1 - beyond) * (1 - (surface - own) * (1 / MOUTH_DEPTH));
        const [towardX, towardZ] = [alongX + t * alongXStep, alongZ + t * alongZStep];
        if (current <= 0 || (towardX === 0 && towardZ === 0)) continue;
        flowX[at] = current * towardX;
        flowZ[at] = current * towardZ;
        offRiver[at] = gap + (halfWidth[at] = half + t * halfStep);
      }
    }
  });
}
