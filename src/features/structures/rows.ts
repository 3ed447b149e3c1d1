/** The tables in which edits keep what they do to structures. Both go by a structure's id. */
import * as v from "valibot";
import { elevation, fields, finiteNumber } from "../../base/schema.js";
import { structureSchema, type StructureDefinition } from "../../generators/structures/definition.js";
import { resolveStructure, type Seating } from "../../generators/structures/structure.js";

/** An `AddedRow`, or null for one that is not there although the definition has it. */
export const STRUCTURES = "structures";
/** Its gaps, in order. */
export const BREACHES = "breaches";
export const REMOVED = "null";

export const ROW_SUBJECT = { code: "invalid-edit", path: "structure" } as const;

export interface AddedRow extends Seating {
  readonly definition: StructureDefinition;
}

function canBeLaidOut(row: AddedRow): boolean {
  try {
    resolveStructure(row.definition, ROW_SUBJECT, row);
    return true;
  } catch {
    return false;
  }
}

const pairs = v.array(v.strictTuple([finiteNumber(), finiteNumber()]));

export const rowSchemas = {
  [STRUCTURES]: v.nullable(
    v.pipe(
      fields({ definition: structureSchema, heights: v.record(v.string(), elevation()), rises: pairs }),
      v.check((row) => canBeLaidOut(row)),
    ),
  ),
  [BREACHES]: v.pipe(
    pairs,
    v.check((gaps) => gaps.flat().every((distance, at, all) => at === 0 || distance > all[at - 1])),
  ),
};
