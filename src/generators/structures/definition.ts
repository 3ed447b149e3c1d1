/** A structure as plain JSON, and its schema. Edits are checked with it, so it imports no recipe. */
import * as v from "valibot";
import { fields, flag, hexColor, integerIn, name, numberIn, oneOf } from "../../base/schema.js";
import { splineEntries } from "../../base/splines/entries.js";
import type { SplineDefinition } from "../../base/splines/pieces.js";
import type { Spline } from "../../base/splines/spline.js";

/** What a structure can be. */
export type StructureType =
  | "fence"
  | "wall"
  | "bridge"
  | "hedge"
  | "rope"
  | "chain"
  | "rampart"
  | "barricade"
  | "cable"
  | "twistedRope";

/** A fence, a wall, a bridge, a rope or the like along a spline. */
export interface StructureDefinition {
  /** Unique in its world, and without "@". Edits name the structure by it. Default: made from its type and path. */
  readonly id?: string;
  /** What it is. This also sets the defaults of its size and view distance. */
  readonly type: StructureType;
  /** What it runs along, up to 100 km: a `Spline`, or the definition of one. */
  readonly path: Pick<Spline, "definition"> | SplineDefinition;
  /**
   * 0.1 to 100. Of a bridge it is the railings', and 0 leaves them out. Of a rope or a chain, where it is fixed to
   * its posts.
   */
  readonly height?: number;
  /** 0.005 to 100. Of a bridge it is the room between the railings, and by default the path's width. */
  readonly width?: number;
  /** sRGB, such as "#8d7358". */
  readonly color?: string;
  /** Whether the ground's height takes the place of the path's. Default: true, but for bridges and for what hangs. */
  readonly onGround?: boolean;
  /** How far a rope or a chain hangs in the middle, as a share of the way between its points. Default 0.08, and 0.03 for a cable. */
  readonly sag?: number;
  /** Of a cable or a twisted rope, from 2 to 12. Default: 6 and 3. */
  readonly strands?: number;
  /** How often those go round in a metre, from -20 to 20. Each span rounds it to whole twists. Default: what suits the width. */
  readonly twists?: number;
  /** How far from a source it is drawn, and no further than the source's `viewRadius`. */
  readonly viewDistance?: number;
  /** Whether it has colliders. Default true. */
  readonly solid?: boolean;
  /** It clears the plants under it. All but cover, such as grass, keep this much further off. Up to 50. Default 1.5. */
  readonly clearance?: number;
}

/** A `Spline` stands for its definition. */
const path = v.pipe(
  v.custom(() => true),
  v.transform((given) => ("definition" in Object(given) ? (given as Spline).definition : given)),
  fields(splineEntries) as v.GenericSchema,
) as v.GenericSchema<StructureDefinition["path"]>;

export const structureEntries = {
  /** Unique in its world, and without "@". Edits name the structure by it. Default: made from its type and path. */
  id: v.optional(name()),
  /** What it is. This also sets the defaults of its size and view distance. */
  type: oneOf([
    "fence",
    "wall",
    "bridge",
    "hedge",
    "rope",
    "chain",
    "rampart",
    "barricade",
    "cable",
    "twistedRope",
  ]),
  /** The spline that it runs along. */
  path,
  /** Of a bridge it is the railings', and 0 leaves them out. Of a rope or a chain, where it is fixed to its posts. */
  height: v.optional(numberIn(0, 100)),
  /** Of a bridge it is the room between the railings, and by default the path's width. */
  width: v.optional(numberIn(0.005, 100)),
  /** sRGB. */
  color: v.optional(hexColor()),
  /** Whether the ground's height takes the place of the path's. Default: true, but for bridges and for what hangs. */
  onGround: v.optional(flag()),
  /** How far a rope or a chain hangs in the middle, as a share of the way between its points. Default 0.08, and 0.03 for a cable. */
  sag: v.optional(numberIn(0, 1)),
  /** Of a cable or a twisted rope. Default: 6 and 3. */
  strands: v.optional(integerIn(2, 12)),
  /** How often those go round in a metre. Each span rounds it to whole twists. Default: what suits the width. */
  twists: v.optional(numberIn(-20, 20)),
  /** How far from a source it is drawn, and no further than the source's `viewRadius`. */
  viewDistance: v.optional(numberIn(0, 100_000)),
  /** Whether it has colliders. Default true. */
  solid: v.optional(flag()),
  /** It clears the plants under it. All but cover, such as grass, keep this much further off. Default 1.5. */
  clearance: v.optional(numberIn(0, 50)),
};

export const structureSchema = fields(structureEntries) as v.GenericSchema<StructureDefinition>;
