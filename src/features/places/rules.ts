/** The rules of places as every thread gets them. It is plain data. */
import type { Vec3 } from "../../base/geometry.js";
import type { ResolvedPlaceRule } from "./schema.js";

export interface RoadStyle {
  readonly maxGrade: number;
  readonly width: number;
  /** An index into the materials. */
  readonly material: number;
}

export interface PlannedRule extends Omit<ResolvedPlaceRule, "material" | "roads"> {
  /** An index into the materials. */
  readonly material: number | undefined;
  readonly roads: RoadStyle | undefined;
  /** Of what it builds, in the place's own frame. */
  readonly markers: readonly { readonly role: string; readonly offset: Vec3 }[];
}

/** No soft edge of a rule's plots is wider. */
export function widestFalloff({ radius, level }: PlannedRule): number {
  return level ? Math.min(Math.max(24, radius), 120) : 0;
}
