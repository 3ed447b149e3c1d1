/** What the lab's controls put into a definition must be what the schema allows, whichever operators there are. */
import Ajv from "ajv";
import { describe, expect, it } from "vitest";
import {
  branchesOf,
  branchIndexOf,
  branchNamesOf,
  DEFINITION_SCHEMA,
  hasShape,
  moveToBranch,
  resolve,
  startingValue,
} from "../../demo/lab/schema.ts";

/** Each part of the schema once, with the key that it stands under. */
function collect(declared, key, found = new Map()) {
  const schema = resolve(declared);
  if (found.has(schema) || Object.keys(schema).length === 0) return found;
  found.set(schema, key);
  for (const [name, part] of Object.entries(schema.properties ?? {})) collect(part, name, found);
  for (const part of [schema.items, ...branchesOf(schema)]) collect(part, key, found);
  return found;
}

const PARTS = [...collect(DEFINITION_SCHEMA, "")].slice(1);
const UNIONS = PARTS.filter(([schema]) => branchesOf(schema).length > 0);
const ajv = new Ajv({ inlineRefs: false, strictTuples: false, code: { optimize: false } });
const compile = (schema) => ajv.compile({ ...schema, definitions: DEFINITION_SCHEMA.definitions });

describe("the lab's reading of the schema", () => {
  it("starts every key and list entry with a value that is allowed, and that its control can show", () => {
    const values = PARTS.map(([schema, key]) => startingValue(schema, key));
    const validate = compile({ type: "array", items: PARTS.map(([schema]) => schema) });
    validate(values);
    expect(values.length).toBeGreaterThan(300);
    expect(validate.errors).toBeNull();
    expect(values.filter((value, at) => !hasShape(PARTS[at][0], value))).toEqual([]);
  });

  it("lands on the chosen branch with a value that is allowed, from any other", () => {
    expect(UNIONS.length).toBeGreaterThan(10);
    for (const [union, key] of UNIONS) {
      const branches = branchesOf(union);
      const isAllowed = compile(union);
      expect(new Set(branchNamesOf(union)).size, key).toBe(branches.length);
      for (const from of branches) {
        const moved = branches.map((to) => moveToBranch(to, startingValue(from, key), key));
        expect(
          moved.map((value) => branchIndexOf(union, value)),
          key,
        ).toEqual([...branches.keys()]);
        expect(
          moved.filter((value) => !isAllowed(value)),
          key,
        ).toEqual([]);
      }
    }
  });
});
