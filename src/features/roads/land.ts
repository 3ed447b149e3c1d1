import type { Vec2 } from "../../base/polygon.js";
import type { Terrain } from "../../terrain/terrain.js";
import type { WaterPlanes } from "../../terrain/water/planes.js";
import type { Waters } from "../../terrain/water/waters.js";

/** The generated ground at some places. */
export interface Land {
  readonly heights: Float64Array;
  /** Of the water that covers each, or would if it were lower; else -Infinity. */
  readonly levels: Float64Array;
  /** 1 for each that lies in a channel which a road must bridge, up to the crest of its bank. */
  readonly bridged: Uint8Array;
}

/** Whether roads always cross the rivers on bridges. */
export function isBridged({ layers }: Waters): boolean {
  return layers.some((layer) => layer.isBridged);
}

/** Metres beyond its edge that count as the channel of a river at the sea's level. */
const ESTUARY_BANK = 1.5;

/** Whether a sample lies in a lake or a river, or on the bank that holds it. */
export function isInChannel(
  { level, offRiver, halfWidth }: WaterPlanes,
  at: number,
  seaLevel: number,
): boolean {
  return level[at] > seaLevel || offRiver[at] < halfWidth[at] + ESTUARY_BANK;
}

export function* surveyLand(
  terrain: Terrain,
  count: number,
  placeOf: (index: number) => Vec2,
): Generator<void, Land> {
  const { workspace, waters, pointsPerStep } = terrain;
  const [heights, levels] = [new Float64Array(count), new Float64Array(count)];
  const bridged = new Uint8Array(count);
  for (let first = 0; first < count; first += pointsPerStep) {
    const size = Math.min(pointsPerStep, count - first);
    for (let at = 0; at < size; at++) ({ x: workspace.xs[at], z: workspace.zs[at] } = placeOf(first + at));
    workspace.usePoints(size);
    heights.set(terrain.generateHeights().subarray(0, size), first);
    const planes = waters.surveyUnsealed(workspace, workspace.height);
    levels.set(planes.level.subarray(0, size), first);
    for (let at = 0; isBridged(waters) && at < size; at++)
      bridged[first + at] = Number(isInChannel(planes, at, waters.seaLevel));
    yield;
  }
  return { heights, levels, bridged };
}
