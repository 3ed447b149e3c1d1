/** What one stamp does to the ground. Shapes and modes are switches, not tables of functions, whose calls would box every number. */
import type { Plane } from "../../../kernels/types.js";
import type { Workspace } from "../../../kernels/workspace.js";
import { smoothStep } from "../../../base/portable.js";
import { findMap, placeMap, type Sources } from "../../../terrain/sources.js";
import type { Stamp } from "./placing.js";
import type { StampChoice } from "./schema.js";
import type { Stroke } from "./strokes.js";

/** From 0 to 1, or a little below 0. `u` and `v` run from -1 to 1 over the stamp, and `r` from 0 in its middle to 1 on its outline. */
function profileOf(shape: StampChoice["shape"], r: number, u: number, v: number): number {
  const dome = 1 - r * r;
  const rest = 1 - r;
  switch (shape) {
    case "hill":
      return dome * dome * dome;
    case "peak":
      return rest * rest;
    case "mesa":
      // A level top, a cliff, and an apron of scree.
      return 0.55 * smoothStep((0.6 - r) / 0.1) + 0.45 * Math.min(4 * rest * rest, 1);
    case "crater":
      // Its rim is a quarter as high as its bowl is deep.
      return r < 0.6 ? 1.25 * (r / 0.6) * (r / 0.6) - 1 : 0.25 * (rest / 0.4) * (rest / 0.4);
    case "dune":
      // A long back, and a slip face between two horns, which point toward +v.
      return dome * dome * Math.min(1, Math.max(0.75 - 2.2 * (v - 0.9 * u * u), 0));
    case "flat":
      return 1;
  }
}

/** The height that a stamp makes of another in full. */
function applyMode(mode: StampChoice["mode"], height: number, stamp: Stamp, profile: number): number {
  const rise = stamp.height * profile;
  switch (mode) {
    case "add":
      return height + rise;
    case "subtract":
      return height - rise;
    case "raise":
      return Math.max(height, stamp.ground + rise);
    case "lower":
      return Math.min(height, stamp.ground - rise);
    case "set":
      return stamp.ground + rise;
    case "blend":
      return height + Math.max(profile, 0) * (stamp.ground + stamp.height - height);
  }
}

const UNIT_SQUARE = { minX: -1, minZ: -1, maxX: 1, maxZ: 1 };

export type StampPen = (stroke: Stroke, workspace: Workspace, heights: Plane) => void;

/** A pen that `isWarped` moves each sample by `workspace.warp`. */
export function createPen(
  { shape, source, mode, falloff }: StampChoice,
  sources: Sources,
  isWarped: boolean,
): StampPen {
  const map = source === undefined ? undefined : findMap(sources, source);
  const placed = map && placeMap(map, UNIT_SQUARE, sources);
  return ({ stamp, left, right, top, bottom }, { xs, zs, stride, isScattered, warp }, heights) => {
    const { x, z, cos, sin, radius } = stamp;
    const width = radius * stamp.narrowing;
    for (let row = top; row < bottom; row++) {
      for (let column = left, at = row * stride + left; column < right; column++, at++) {
        const dx = xs[column] - x + (isWarped ? warp.x[at] : 0);
        const dz = zs[isScattered ? column : row] - z + (isWarped ? warp.z[at] : 0);
        const u = (dx * cos - dz * sin) / radius;
        const v = (dx * sin + dz * cos) / width;
        const square = u * u + v * v;
        if (square >= 1) continue;
        const r = Math.sqrt(square);
        const profile = placed
          ? (placed.read(u, v) - map.min) / (map.max - map.min || 1)
          : profileOf(shape, r, u, v);
        const height = heights[at];
        heights[at] =
          height + smoothStep((1 - r) / falloff) * (applyMode(mode, height, stamp, profile) - height);
      }
    }
  };
}
