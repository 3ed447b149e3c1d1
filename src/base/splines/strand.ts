/** One unbroken part of a `SplinePath`: a `Spline`, with the turn and the stretch of its cross-section. */
import { along, type Vec3 } from "../geometry.js";
import { cosine, sine } from "../portable.js";
import type { Spline, SplineFrame } from "./spline.js";

const ZERO: Vec3 = { x: 0, y: 0, z: 0 };

/** A place on a `SplinePath`. Here `right` and `up` are square to `forward`, and `tangent` stays the curve's own. */
export interface SplinePathFrame extends SplineFrame {
  /** The tangent, turned by the yaw and the pitch. */
  readonly forward: Vec3;
  /** The path's, at this place. */
  readonly pitch: number;
  /** The path's, at this place. */
  readonly yaw: number;
  /** The path's, at this place. */
  readonly scaleX: number;
  /** The path's, at this place. */
  readonly scaleY: number;
  /** Which of the path's `parts` it lies on. */
  readonly part: number;
}

export type Pose = Partial<Pick<SplinePathFrame, "pitch" | "yaw" | "scaleX" | "scaleY">>;

/** Turns `first` toward `second`, in their plane. */
function turn(first: Vec3, second: Vec3, angle: number): [Vec3, Vec3] {
  if (angle === 0) return [first, second];
  const [cos, sin] = [cosine(angle), sine(angle)];
  return [along(along(ZERO, first, cos), second, sin), along(along(ZERO, second, cos), first, -sin)];
}

/** Its distances count from its own start. */
export class Strand {
  readonly spline: Spline;
  readonly #poses: readonly Pose[];
  readonly #part: number;

  /** There is a pose for each of the spline's `distances`, or none at all. */
  constructor(spline: Spline, poses: readonly Pose[] = [], part = 0) {
    this.spline = spline;
    this.#poses = poses;
    this.#part = part;
  }

  frameAt(distance: number): SplinePathFrame {
    return this.pose(this.spline.frameAt(distance));
  }

  pose(frame: SplineFrame): SplinePathFrame {
    const { distance, position, tangent, width, roll } = frame;
    const { distances } = this.spline;
    const piece = lastStartBefore(distances, distance);
    const share = (distance - distances[piece]) / (distances[piece + 1] - distances[piece]);
    const valueOf = (key: keyof Pose, usual: number): number => {
      const from = this.#poses[piece]?.[key] ?? usual;
      return from + share * ((this.#poses[piece + 1]?.[key] ?? usual) - from);
    };
    const [pitch, yaw] = [valueOf("pitch", 0), valueOf("yaw", 0)];
    const [scaleX, scaleY] = [valueOf("scaleX", 1), valueOf("scaleY", 1)];
    const [heading, right] = turn(tangent, frame.right, yaw);
    const [forward, up] = turn(heading, frame.up, pitch);
    const part = this.#part;
    return { distance, position, tangent, forward, right, up, width, roll, pitch, yaw, scaleX, scaleY, part };
  }
}

/** Which stretch between rising marks a distance lies on. A mark belongs to the stretch after it, if there is one. */
export function lastStartBefore(marks: readonly number[], distance: number): number {
  let low = 0;
  for (let high = marks.length - 2; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (marks[middle] <= distance) low = middle;
    else high = middle - 1;
  }
  return low;
}
