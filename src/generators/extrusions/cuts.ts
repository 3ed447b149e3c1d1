/** Where an extrusion's profile is laid across its path: close together where the path turns or rolls, and nowhere else. */
import { WorldError } from "../../base/errors.js";
import { dot } from "../../base/geometry.js";
import type { Spline, SplineFrame } from "../../base/splines/spline.js";
import { cornerAt, mitred } from "../mitre.js";

const MAX_VERTICES = 4_000_000;
/** A path that turns within less than this is cut no finer. */
const LEAST_STEP = 1e-3;
/** Frames this far before and after a cut tell which way the surface runs there. */
const PROBE = 1e-3;

export interface Cut {
  /** In a corner, its `right` and `up` are mitred. */
  readonly placed: SplineFrame;
  readonly frame: SplineFrame;
  readonly behind: SplineFrame;
  readonly ahead: SplineFrame;
  /** False at the start, and for the second of a corner's two cuts. */
  readonly isJoined: boolean;
}

export interface Fineness {
  readonly spacing: number;
  readonly maxAngle: number;
}

/** `ringSize` is the vertices of one cut. */
export function cutsOf(path: Spline, { spacing, maxAngle }: Fineness, ringSize: number): Cut[] {
  const { distances, length, definition } = path;
  const leastCosine = Math.cos(maxAngle);
  const cuts: Cut[] = [];
  const checkRoom = (count: number): void => {
    if (count * ringSize <= MAX_VERTICES) return;
    throw new WorldError(
      "limit-exceeded",
      `This extrusion has more than the limit of ${MAX_VERTICES} vertices. Raise options.spacing or options.maxAngle, or cut the path into several.`,
    );
  };
  const probe = (distance: number): SplineFrame => path.frameAt(distance);
  const isAlike = (a: SplineFrame, b: SplineFrame): boolean =>
    Math.abs(a.roll - b.roll) <= maxAngle &&
    Math.min(dot(a.tangent, b.tangent), dot(a.right, b.right)) >= leastCosine;
  const add = (frame: SplineFrame, changes?: Partial<Cut>): void => {
    const [behind, ahead] = [probe(frame.distance - PROBE), probe(frame.distance + PROBE)];
    checkRoom(cuts.push({ placed: frame, frame, behind, ahead, isJoined: cuts.length > 0, ...changes }));
  };
  const fill = (from: SplineFrame, to: SplineFrame): void => {
    const step = to.distance - from.distance;
    // The ends of an S-bend are alike.
    const [early, middle, late] = [0.25, 0.5, 0.75].map((share) => probe(from.distance + share * step));
    if (step < LEAST_STEP || [early, middle, late, to].every((other) => isAlike(from, other))) return;
    fill(from, middle);
    add(middle);
    fill(middle, to);
  };

  checkRoom(length / spacing);
  let last = probe(0);
  distances.forEach((distance, point) => {
    const corner = definition.kind === "catmullRom" ? undefined : cornerAt(path, distance);
    const [before, after] = corner ?? [probe(distance), probe(distance)];
    const start = last.distance;
    const steps = point === 0 ? 0 : Math.max(Math.ceil((distance - start) / spacing - 1e-9), 1);
    for (let step = 1; step <= steps; step++) {
      const next = step === steps ? before : probe(start + (step / steps) * (distance - start));
      fill(last, next);
      if (step < steps) add(next);
      last = next;
    }
    last = after;
    if (!corner) return add(after);
    const placed = { ...after, distance, right: mitred(corner, "right"), up: mitred(corner, "up") };
    if (point > 0) add(before, { placed, ahead: before });
    if (distance < length) add(after, { placed, behind: after, isJoined: false });
  });
  return cuts;
}
