/** Where an extrusion's profile is laid across its path: close together where the path turns or rolls, and nowhere else. */
import { WorldError } from "../../base/errors.js";
import { dot } from "../../base/geometry.js";
import type { SplinePathFrame, Strand } from "../../base/splines/strand.js";
import { cornerAt, mitred } from "../mitre.js";

const MAX_VERTICES = 4_000_000;
/** A path that turns within less than this is cut no finer. */
const LEAST_STEP = 1e-3;
/** Frames this far before and after a cut tell which way the surface runs there. */
const PROBE = 1e-3;

export interface Cut {
  /** In a corner, its `right` and `up` are mitred. */
  readonly placed: SplinePathFrame;
  readonly frame: SplinePathFrame;
  readonly behind: SplinePathFrame;
  readonly ahead: SplinePathFrame;
  /** False at the start, and for the second of a corner's two cuts. */
  readonly isJoined: boolean;
}

export interface Fineness {
  readonly spacing: number;
  readonly maxAngle: number;
}

/** `ringSize` is the vertices of one cut, and `taken` those of the path's earlier parts. */
export function cutsOf(
  strand: Strand,
  { spacing, maxAngle }: Fineness,
  ringSize: number,
  taken: number,
): Cut[] {
  const path = strand.spline;
  const { distances, length, definition } = path;
  const leastCosine = Math.cos(maxAngle);
  const cuts: Cut[] = [];
  const checkRoom = (count: number): void => {
    if (taken + count * ringSize <= MAX_VERTICES) return;
    throw new WorldError(
      "limit-exceeded",
      `This extrusion has more than the limit of ${MAX_VERTICES} vertices. Raise options.spacing or options.maxAngle, or cut the path into several.`,
    );
  };
  const probe = (distance: number): SplinePathFrame => strand.frameAt(distance);
  // Where the width and a scale both change, their product is a curve.
  const isStraight = (a: SplinePathFrame, b: SplinePathFrame, scale: "scaleX" | "scaleY"): boolean =>
    Math.abs((a.width - b.width) * (a[scale] - b[scale])) <=
    maxAngle * maxAngle * Math.max(a.width, b.width) * Math.max(a[scale], b[scale]);
  const isAlike = (a: SplinePathFrame, b: SplinePathFrame): boolean =>
    Math.max(Math.abs(a.roll - b.roll), Math.abs(a.pitch - b.pitch), Math.abs(a.yaw - b.yaw)) <= maxAngle &&
    isStraight(a, b, "scaleX") &&
    isStraight(a, b, "scaleY") &&
    Math.min(dot(a.tangent, b.tangent), dot(a.right, b.right)) >= leastCosine;
  const add = (frame: SplinePathFrame, changes?: Partial<Cut>): void => {
    const [behind, ahead] = [probe(frame.distance - PROBE), probe(frame.distance + PROBE)];
    checkRoom(cuts.push({ placed: frame, frame, behind, ahead, isJoined: cuts.length > 0, ...changes }));
  };
  const fill = (from: SplinePathFrame, to: SplinePathFrame): void => {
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
    const sides = definition.kind === "catmullRom" ? undefined : cornerAt(path, distance);
    const corner = sides?.map((frame) => strand.pose(frame));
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
