/** The sections of a save that hold features' tables. Each record is a JSON list of rows, which take the place of those in earlier frames. */
import { changesBetween, type Row, type TablePart } from "../../base/table.js";
import type { EditTree } from "../../ground/edit-tree.js";
import { packJson, type SaveRecord } from "./records.js";

/** A record ends once it is this long, because reading one cannot pause. */
const RECORD_LETTERS = 1 << 16;

/** A part never changes, so it is packed once, however many saves hold it. */
const packedParts = /* @__PURE__ */ new WeakMap<TablePart, SaveRecord[]>();

function* packRows(section: string, rows: Iterable<Row>): Generator<void, SaveRecord[]> {
  const records: SaveRecord[] = [];
  let list = "";
  for (const [key, json] of rows) {
    if (list.length > RECORD_LETTERS) {
      records.push(yield* packJson(section, `[${list}]`));
      list = "";
    }
    list += `${list && ","}[${JSON.stringify(key)}${json === undefined ? "" : `,${json}`}]`;
  }
  return list ? [...records, yield* packJson(section, `[${list}]`)] : records;
}

export function* packTables({ tables }: EditTree): Generator<void, SaveRecord[]> {
  const records: SaveRecord[] = [];
  for (const [section, { root }] of tables) {
    for (const part of root?.children ?? []) {
      if (!part) continue;
      const packed = packedParts.get(part) ?? (yield* packRows(section, changesBetween(part)));
      packedParts.set(part, packed);
      records.push(...packed);
    }
  }
  return records;
}

/** What turns the tables of any of the `earlier` states into these. */
export function* packTableChanges(
  edits: EditTree,
  earlier: readonly EditTree[],
): Generator<void, SaveRecord[]> {
  const records: SaveRecord[] = [];
  for (const section of new Set([edits, ...earlier].flatMap(({ tables }) => [...tables.keys()]))) {
    const rows = earlier.flatMap((other) => [...edits.table(section).changesFrom(other.table(section))]);
    records.push(...(yield* packRows(section, new Map(rows))));
  }
  return records;
}
