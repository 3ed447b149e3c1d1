import type { Vec2 } from "../../base/polygon.js";
import type { Terrain } from "../../terrain/terrain.js";

/** The generated ground at some places. */
export interface Land {
  readonly heights: Float64Array;
  /** Of the water that covers each, or would if it were lower; else -Infinity. */
  readonly levels: Float64Array;
}

export function* surveyLand(
  terrain: Terrain,
  count: number,
  placeOf: (index: number) => Vec2,
): Generator<void, Land> {
  const { workspace, waters, pointsPerStep } = terrain;
  const [heights, levels] = [new Float64Array(count), new Float64Array(count)];
  for (let first = 0; first < count; first += pointsPerStep) {
    const size = Math.min(pointsPerStep, count - first);
    for (let at = 0; at < size; at++) ({ x: workspace.xs[at], z: workspace.zs[at] } = placeOf(first + at));
    workspace.usePoints(size);
    heights.set(terrain.generateHeights().subarray(0, size), first);
    levels.set(waters.survey(workspace, workspace.height).level.subarray(0, size), first);
    yield;
  }
  return { heights, levels };
}
