/** Cuts the channels of rivers and the beds of lakes, and pours their water. Both interpolate the gauge's readings between whole metres. */
import { clamp } from "../../base/geometry.js";
import type { Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { shoreOf, type WaterPlanes } from "../../terrain/water/planes.js";
import { cell, eachCellNearWater } from "./cells.js";
import { BANK_REACH } from "./channels.js";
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
