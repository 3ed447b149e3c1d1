import fc from "fast-check";
import { expect, it } from "vitest";
import { digestOf, Table } from "../../src/base/table.ts";

const key = fc.oneof(fc.nat(3000).map(String), fc.string());
const batches = fc.array(
  fc.array(fc.tuple(key, fc.option(fc.string(), { nil: undefined })), { size: "large" }),
);
const digestIn = ({ root }) => root && digestOf(root).toString();

it("a table holds what a Map would, keeps its earlier states, and lists the changes between any two", () => {
  fc.assert(
    fc.property(batches, (batches) => {
      const states = [{ table: new Table(), map: new Map() }];
      for (const rows of batches) {
        const { table, map } = states.at(-1);
        const kept = [...new Map([...map, ...rows])].filter(([, value]) => value !== undefined);
        states.push({ table: table.with(rows), map: new Map(kept) });
      }
      const last = states.at(-1).table;
      for (const { table, map } of states) {
        expect(new Map(table.changesFrom())).toEqual(map);
        expect(batches.flat().filter(([key]) => table.get(key) !== map.get(key))).toEqual([]);
        expect(new Map(last.with([...table.changesFrom(last)]).changesFrom())).toEqual(map);
        expect(digestIn(new Table().with([...map].reverse()))).toBe(digestIn(table));
      }
    }),
    { numRuns: 20 },
  );
});

it("a table's digest tells a changed row, and two large tables that share most rows give only the others", () => {
  const large = new Table().with(Array.from({ length: 100_000 }, (_, at) => [`row ${at}`, "a"]));
  const changed = large.with([
    ["row 5", "b"],
    ["row 6", "a"],
    ["row 7", undefined],
  ]);
  expect([...changed.changesFrom(large)].sort()).toEqual([
    ["row 5", "b"],
    ["row 7", undefined],
  ]);
  expect(digestIn(changed)).not.toBe(digestIn(large));
});
