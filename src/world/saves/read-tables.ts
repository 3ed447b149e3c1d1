/** Reads what `table-sections.ts` writes. */
import * as v from "valibot";
import { digestOf, type Row } from "../../base/table.js";
import type { Feature } from "../../features/feature.js";
import type { EditTree } from "../../ground/edit-tree.js";
import { unpackJson } from "./read-records.js";
import type { SaveRecord } from "./records.js";

function readRows(json: unknown, schema: v.GenericSchema): Row[] {
  return v.parse(v.array(v.looseTuple([v.string()])), json).map(([key, value]: [string, ...unknown[]]) => {
    if (value !== undefined) v.assert(schema, value);
    return [key, JSON.stringify(value)];
  });
}

/** Lays the records of one frame over what the frames before it gave. */
export function* unpackTables(
  earlier: EditTree,
  records: readonly SaveRecord[],
  features: readonly Feature[],
): Generator<void, EditTree> {
  const schemas = new Map(features.flatMap(({ tables = {} }) => Object.entries(tables)));
  let edits = earlier;
  for (const record of records) {
    const schema = schemas.get(record.section);
    if (!schema) continue;
    edits = edits.withRows(
      record.section,
      unpackJson(record, (json) => readRows(json, schema)),
    );
    yield;
    // The world asks for it as soon as the load ends, and each part keeps its own.
    const { root } = edits.table(record.section);
    if (root) digestOf(root);
    yield;
  }
  return edits;
}
