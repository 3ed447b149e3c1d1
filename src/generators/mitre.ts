/** Where a spline turns on the spot, what runs along it is cut in the plane that halves the turn. */
import { along, dot, type Vec3 } from "../base/geometry.js";
import type { Spline, SplineFrame } from "../base/splines/spline.js";

/** A turn of less than about a tenth of a degree is no corner. */
const STRAIGHT_COSINE = 1 - 1e-6;
/** Pieces are at least a hundred times as long. */
const JUST_BEFORE = 1e-6;
/** A mitre reaches no further along the path than this many times the distance from it. */
export const MITRE_LIMIT = 4;

export type Axes = Pick<SplineFrame, "tangent" | "right" | "up">;

/** The frames on both sides of a point of the path, or undefined where it passes smoothly or ends. */
export function cornerAt(
  path: Spline,
  distance: number,
): [before: SplineFrame, after: SplineFrame] | undefined {
  const isEnd = distance === 0 || distance === path.length;
  if (isEnd && !path.definition.closed) return undefined;
  const after = path.frameAt(isEnd ? 0 : distance);
  const before = path.frameAt(isEnd ? path.length : distance - JUST_BEFORE);
  return dot(before.tangent, after.tangent) < STRAIGHT_COSINE ? [before, after] : undefined;
}

/** What an axis of the frame comes to in a corner. It is longer than 1, so that both legs keep their thickness. */
export function mitred([before, after]: readonly Axes[], axis: "right" | "up"): Vec3 {
  const halfway = along(before.tangent, after.tangent, 1);
  const slide = ({ tangent, [axis]: direction }: Axes): Vec3 => {
    const reach = -dot(direction, halfway) / dot(tangent, halfway);
    return along(direction, tangent, Math.sign(reach) * Math.min(Math.abs(reach), MITRE_LIMIT));
  };
  const { x, y, z } = along(slide(before), slide(after), 1);
  return { x: x / 2, y: y / 2, z: z / 2 };
}
