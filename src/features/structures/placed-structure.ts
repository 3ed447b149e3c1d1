/** A structure that has been laid out on the ground, and its sections. */
import type { Area } from "../../base/geometry.js";
import type { SplineSubject } from "../../base/splines/pieces.js";
import type { Spline } from "../../base/splines/spline.js";
import type { StructureDefinition, StructureType } from "../../generators/structures/definition.js";
import { gapsNear } from "../../generators/structures/gaps.js";
import type { Layout, SectionPlan } from "../../generators/structures/layout.js";
import type { Gap } from "../../generators/structures/recipe.js";
import { resolveStructure, type PlacingGround, type Seating } from "../../generators/structures/structure.js";
import type { Ground } from "../../ground/ground.js";
import { BREACHES } from "./rows.js";

/** A gap changes the look of what stands this near to it, for each metre of height. */
const GAP_REACH = 3;
const NO_GAPS: readonly Gap[] = [];

/** One of a world's structures, as it is now. */
export interface WorldStructure {
  /** What edits name it by. It is the same on every machine and in every session. */
  readonly id: string;
  /** What it is. */
  readonly type: StructureType;
  /** What it was given to run along. */
  readonly path: Spline;
  /** The stretches that have been breached, in order, as metres from its start. */
  readonly gaps: readonly (readonly [from: number, to: number])[];
}

/** A stretch of about 40 m, which is one mesh and one body. */
export interface Section {
  /** Unique in a stream. */
  readonly name: string;
  readonly structure: PlacedStructure;
  readonly plan: SectionPlan;
  readonly area: Area;
}

export interface Placing {
  /** In its world. One that belongs to a stream has none. */
  readonly id?: string;
  /** Two with the same name are alike in all things. */
  readonly name: string;
  readonly subject: SplineSubject;
  readonly place: PlacingGround | Seating;
}

export class PlacedStructure {
  readonly id: string | undefined;
  readonly name: string;
  readonly type: StructureType;
  readonly path: Spline;
  readonly layout: Layout;
  readonly seating: Seating;
  readonly isSolid: boolean;
  readonly clearance: number;
  readonly sections: readonly Section[];
  viewDistance: number;
  #latest: { readonly row: string; readonly gaps: readonly Gap[] } | undefined;

  constructor(definition: StructureDefinition, { id, name, subject, place }: Placing) {
    const resolved = resolveStructure(definition, subject, place);
    this.id = id;
    this.name = name;
    this.type = resolved.type;
    this.path = resolved.path;
    this.layout = resolved.layout;
    this.seating = resolved.seating;
    this.isSolid = resolved.solid;
    this.viewDistance = resolved.viewDistance;
    this.clearance = definition.clearance ?? 1.5;
    this.sections = this.layout.sections.map((plan) => ({
      name: `${name}/${plan.firstBay}`,
      structure: this,
      plan,
      area: plan.area,
    }));
  }

  /** All its gaps, or those that one section shows. */
  gapsOn({ edits }: Ground, plan?: SectionPlan): readonly Gap[] {
    const row = this.id && edits.table(BREACHES).get(this.id);
    if (!row) return NO_GAPS;
    if (this.#latest?.row !== row) this.#latest = { row, gaps: JSON.parse(row) as Gap[] };
    if (!plan) return this.#latest.gaps;
    const { distances, style } = this.layout;
    const reach = GAP_REACH * Math.max(style.height, 1);
    const stretch = [distances[plan.firstBay] - reach, distances[plan.endBay] + reach] as const;
    return gapsNear(this.layout, this.#latest.gaps, stretch);
  }

  describe(ground: Ground): WorldStructure {
    const { id = "", type, path } = this;
    return { id, type, path, gaps: this.gapsOn(ground).map(([from, to]) => [from, to]) };
  }
}
