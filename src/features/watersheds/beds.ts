/** Cuts the channels of rivers and the beds of lakes, and pours their water. Both interpolate the gauge's readings between whole metres. */
import { clamp } from "../../base/geometry.js";
import { MAX_AXIS, type Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { shoreOf, type WaterPlanes } from "../../terrain/water/planes.js";
import { BANK_REACH, BUCKET_SIZE, BUCKETS } from "./channels.js";
import { MOUTH_DEPTH } from "./drainage.js";
import {
  CREST,
  DEPTH,
  FLOW_X,
  FLOW_Z,
  HALF_CHANNEL,
  OUTSIDE,
  RISE,
  SURFACE,
  SWAY,
  type Gauge,
} from "./gauge.js";
import { FLOOR_HEIGHT } from "./valleys.js";

/** Where a bank levels off, above its water. */
export const BANK_HEIGHT = FLOOR_HEIGHT + 0.2;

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

/** For each row of the grid: its row of buckets, and where the run of rows in that ends. */
const bucketRows = /* @__PURE__ */ new Int32Array(MAX_AXIS);
const runEnds = /* @__PURE__ */ new Int32Array(MAX_AXIS);

function eachCellNearWater(workspace: Workspace, gauge: Gauge, visit: () => void): void {
  const { xs, zs, stride, rows, isScattered } = workspace;
  for (let at = (isScattered ? stride : rows) - 1, end = at + 1; at >= 0; at--) {
    bucketRows[at] = Math.floor(zs[at] / BUCKET_SIZE);
    if (bucketRows[at] !== bucketRows[end - 1] || isScattered) end = at + 1;
    runEnds[at] = end;
  }
  // A run of columns lies in one column of buckets.
  for (let west = 0, east = 1; west < stride; west = east++) {
    const bucketX = Math.floor(xs[west] / BUCKET_SIZE) | 0;
    while (!isScattered && east < stride && Math.floor(xs[east] / BUCKET_SIZE) === bucketX) east++;
    const shift = isScattered ? west : 0;
    let waters: Uint8Array | undefined;
    for (let south = shift, squareZ = 0; south < shift + rows; south = runEnds[south]) {
      const bucketZ = bucketRows[south];
      if (south === shift || bucketZ >> SQUARE_SHIFT !== squareZ)
        waters = gauge.channelsAt(bucketX >> SQUARE_SHIFT, (squareZ = bucketZ >> SQUARE_SHIFT))?.waters;
      if (
        waters === undefined ||
        waters[(bucketZ & (BUCKETS - 1)) * BUCKETS + (bucketX & (BUCKETS - 1))] === 0
      )
        continue;

      const north = runEnds[south];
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
          cell.firstRow = row - shift;
          cell.endRow = endRow - shift;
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
      const sway = cell.west(readings, SWAY, down);
      const swayStep = cell.east(readings, SWAY, down) - sway;
      const level = cell.west(readings, SURFACE, down);
      const levelStep = cell.east(readings, SURFACE, down) - level;
      const rise = cell.west(readings, RISE, down);
      const riseStep = cell.east(readings, RISE, down) - rise;
      const depth = cell.west(readings, DEPTH, down);
      const depthStep = cell.east(readings, DEPTH, down) - depth;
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

/** On dry land the flow only carries the picture of a river out to a far chunk's vertices, so one reading will do for a whole cell. */
function pourCurrent(
  workspace: Workspace,
  planes: WaterPlanes,
  { gauge: { readings }, seaLevel }: Water,
): void {
  const { xs, zs, stride, isScattered } = workspace;
  const { flowX, flowZ, offRiver, halfWidth } = planes;
  const { first, end, x, southWest } = cell;
  const isDry = readings[southWest + OUTSIDE] > CREST;
  // The current dies down toward the land, and in the sea.
  const current =
    Math.min((BANK_REACH - readings[southWest + OUTSIDE]) / (BANK_REACH - CREST), 1) *
    clamp(1 - (seaLevel - readings[southWest + SURFACE]) / MOUTH_DEPTH, 0, 1);
  if (current <= 0 || (readings[southWest + FLOW_X] === 0 && readings[southWest + FLOW_Z] === 0)) return;
  const half = readings[southWest + HALF_CHANNEL];
  for (let row = cell.firstRow; row < cell.endRow; row++) {
    const down = zs[isScattered ? first : row] - cell.z;
    const off = half + cell.west(readings, OUTSIDE, down);
    const offStep = half + cell.east(readings, OUTSIDE, down) - off;
    const alongX = isDry ? readings[southWest + FLOW_X] : cell.west(readings, FLOW_X, down);
    const alongXStep = isDry ? 0 : cell.east(readings, FLOW_X, down) - alongX;
    const alongZ = isDry ? readings[southWest + FLOW_Z] : cell.west(readings, FLOW_Z, down);
    const alongZStep = isDry ? 0 : cell.east(readings, FLOW_Z, down) - alongZ;
    for (let column = first, at = row * stride + first; column < end; column++, at++) {
      const t = xs[column] - x;
      flowX[at] = current * (alongX + t * alongXStep);
      flowZ[at] = current * (alongZ + t * alongZStep);
      offRiver[at] = off + t * offStep;
      halfWidth[at] = half;
    }
  }
}

export interface Water {
  readonly gauge: Gauge;
  readonly seaLevel: number;
}

export function pourWater(workspace: Workspace, heights: Plane, planes: WaterPlanes, water: Water): void {
  const { xs, zs, stride, isScattered } = workspace;
  const { gauge, seaLevel } = water;
  const { readings } = gauge;
  const { level: levels, shore } = planes;
  eachCellNearWater(workspace, gauge, () => {
    const { first, end, x } = cell;
    for (let row = cell.firstRow; row < cell.endRow; row++) {
      const down = zs[isScattered ? first : row] - cell.z;
      const outside = cell.west(readings, OUTSIDE, down);
      const outsideStep = cell.east(readings, OUTSIDE, down) - outside;
      const level = cell.west(readings, SURFACE, down);
      const levelStep = cell.east(readings, SURFACE, down) - level;
      for (let column = first, at = row * stride + first; column < end; column++, at++) {
        const t = xs[column] - x;
        const beyond = (outside + t * outsideStep - CREST) * (1 / (BANK_REACH - CREST));
        if (beyond >= 1) continue;
        const own = level + t * levelStep;
        const surface = own > seaLevel ? own : seaLevel;
        if (beyond < 0) levels[at] = surface;
        const above = shoreOf(heights[at] - surface, beyond * beyond * beyond);
        if (above < shore[at]) shore[at] = above;
      }
    }
    pourCurrent(workspace, planes, water);
  });
}
