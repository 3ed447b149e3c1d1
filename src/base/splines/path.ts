import { checkFinite, checkNumber, checkVector } from "../arguments.js";
import { WorldError } from "../errors.js";
import { clamp, distanceBetween, type Vec3 } from "../geometry.js";
import { readPath, type SplinePathDefinition } from "./path-definition.js";
import type { Spline, SplineFrame } from "./spline.js";
import { lastStartBefore, type SplinePathFrame, type Strand } from "./strand.js";

const MAX_FRAMES = 1_000_000;

/**
 * One or more splines, measured as one, whose cross-section can turn and stretch. A break has no length. The path never changes,
 * and gives the same bits on every engine.
 */
export class SplinePath {
  /** Plain JSON, with its defaults filled in. */
  readonly definition: SplinePathDefinition;
  /** The curves between the breaks, with their width and roll. Each fits a structure, a road or a drape. */
  readonly parts: readonly Spline[];
  /** The distance at which each part starts, and last the whole length. */
  readonly starts: readonly number[];
  /** In metres along the parts. */
  readonly length: number;
  readonly #strands: readonly Strand[];

  constructor(definition: SplinePathDefinition) {
    ({ definition: this.definition, strands: this.#strands } = readPath(definition, "path"));
    this.parts = this.#strands.map(({ spline }) => spline);
    let length = 0;
    this.starts = [0, ...this.parts.map((part) => (length += part.length))];
    this.length = length;
  }

  /** The position at a distance from the start. One beyond an end stops there, or on a closed path goes round. */
  pointAt(distance: number): Vec3 {
    const [part, within] = this.#find(distance);
    return this.parts[part].pointAt(within);
  }

  /** The frame at a distance from the start. At a corner or a break, it is that of what follows. */
  frameAt(distance: number): SplinePathFrame {
    const [part, within] = this.#find(distance);
    return this.#frame(part, this.parts[part].frameAt(within));
  }

  /** For each part, frames at equal steps of at most `spacing`, with both of its ends. At most a million in all. */
  sample(spacing: number): SplinePathFrame[][] {
    const count =
      Math.ceil(this.length / checkNumber("spacing", spacing, 1e-6, Infinity)) + this.parts.length;
    if (count > MAX_FRAMES)
      throw new WorldError(
        "limit-exceeded",
        `A spacing of ${spacing} gives ${count} frames, more than the limit of ${MAX_FRAMES}. Raise it.`,
      );
    return this.parts.map((spline, part) => spline.sample(spacing).map((frame) => this.#frame(part, frame)));
  }

  /** The frame that lies nearest to a point, and never in a break. Its cost grows with the path's number of points. */
  closestTo(point: Vec3): SplinePathFrame {
    const wanted = checkVector("point", point);
    const frames = this.parts.map((spline) => spline.closestTo(wanted));
    const gaps = frames.map(({ position }) => distanceBetween(position, wanted));
    const part = gaps.reduce((best, gap, at) => (gap < gaps[best] ? at : best), 0);
    return this.#frame(part, frames[part]);
  }

  #find(wanted: number): [part: number, within: number] {
    const { length, starts } = this;
    const isBeyond = checkFinite("distance", wanted) < 0 || wanted > length;
    const distance = wanted - (this.definition.closed && isBeyond ? Math.floor(wanted / length) * length : 0);
    const part = lastStartBefore(starts, distance);
    const own = this.parts[part].length;
    return [part, distance >= length ? own : clamp(distance - starts[part], 0, own)];
  }

  #frame(part: number, frame: SplineFrame): SplinePathFrame {
    return { ...this.#strands[part].pose(frame), distance: this.starts[part] + frame.distance };
  }
}
