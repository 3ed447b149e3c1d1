import * as v from "valibot";
import { flag, name } from "../../base/schema.js";

/** What lies in either mesh, in the first but not in the second, or in both. */
export type BooleanOperation = "union" | "difference" | "intersection";

/** The options of a Boolean. */
export interface BooleanOptions {
  /** The group of the second mesh's faces. A named group of that mesh, such as "stone", becomes "cut:stone". Default "cut". */
  group?: string;
  /** The second mesh's groups keep their own names, and join the first mesh's groups of those names. Default false. */
  joinGroups?: boolean;
}

export const OPERATIONS: readonly BooleanOperation[] = ["union", "difference", "intersection"];

export const booleanEntries = { group: v.optional(name(), "cut"), joinGroups: v.optional(flag(), false) };

export const isBoolean = (op: unknown): op is BooleanOperation => OPERATIONS.includes(op as BooleanOperation);
