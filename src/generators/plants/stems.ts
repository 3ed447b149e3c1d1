/** Curved stems, as in Weber and Penn, "Creation and Rendering of Realistic Trees" (1995). */
import type { Vec3 } from "../../base/geometry.js";
import { add, anyDirection, unit, UP, type Random } from "../vector.js";
import type { Habit } from "./tree.js";

export type Curve = Pick<Habit, "segments" | "branchCurve" | "backCurve" | "gnarl" | "tropism" | "droop">;

/** How fast a stem bends toward the ground at that share of its length, in radians for the whole length. */
export const bendOf = ({ branchCurve, backCurve, tropism, droop }: Curve, share: number) =>
  2 * (share <= 0.5 ? branchCurve : backCurve) + 3 * droop * share * share - tropism;

/** Evenly spaced points. */
export function growStem(point: Vec3, heading: Vec3, length: number, curve: Curve, random: Random): Vec3[] {
  const { segments, gnarl } = curve;
  const points = [point];
  for (let segment = 1; segment <= segments; segment++) {
    points.push((point = add(point, heading, length / segments)));
    const bent = add(heading, UP, -bendOf(curve, segment / segments) / segments);
    heading = unit(add(bent, anyDirection(random), gnarl / segments));
  }
  return points;
}
