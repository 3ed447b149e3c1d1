/** The JSON Schema that the package ships, judged by an independent validator and held against the real check. */
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import Ajv from "ajv";
import { describe, expect, it } from "vitest";
import { branchesOf, branchIndexOf, resolve } from "../../demo/lab/schema.ts";
import { presets } from "../../src/core.ts";
import { resolveDefinition } from "../../src/io/resolve-definition.ts";

const schema = createRequire(import.meta.url)("babylon-worldstream/definition.schema.json");
const validate = new Ajv({ strict: true, inlineRefs: false }).compile(schema);

const SHIPPED = [
  ...Object.entries(presets).map(([name, preset]) => [name, preset()]),
  ...readdirSync("assets")
    .filter((file) => file.endsWith(".json"))
    .map((file) => [file, JSON.parse(readFileSync(`assets/${file}`, "utf8"))]),
];

const world = (keys) => ({ seed: 1, terrain: [], ...keys });
const layer = (keys) => world({ terrain: [keys] });
const noise = (keys) => layer({ op: "noise", wavelength: 100, amplitude: 5, ...keys });
const regions = (height) => layer({ op: "regions", size: 900, kinds: [{ name: "plain", height }] });
const scatter = (keys) => world({ scatter: [{ name: "trees", ...keys }] });
const choices = (list) => scatter({ nodes: [{ op: "attribute", attribute: "loot", choices: list }] });
const street = [0, 50].map((x) => ({ x, z: 0 }));
const avenue = (offset) => scatter({ nodes: [{ op: "spline", points: street, spacing: 8, offset }] });
const collider = (value) => world({ assets: [{ name: "crate", collider: value }] });
const chamber = (center) => world({ volumes: [{ op: "chamber", center, size: { x: 5, y: 5, z: 5 } }] });
const road = (point) =>
  world({
    roads: [
      {
        points: [
          { x: 0, z: 0 },
          { x: 0, z: 90, ...point },
        ],
      },
    ],
  });
const site = (corners) =>
  world({
    sites: [
      {
        points: [
          { x: 0, z: 0 },
          { x: 9, z: 0 },
          { x: 0, z: 9 },
        ].slice(0, corners),
      },
    ],
  });
const masks = (count) => Array.from({ length: count }, () => ({ by: "height", from: 0, to: 1 }));
const weights = (count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`tree ${at}`, 1]));

/** What is tested, a definition at the edge of what is allowed, and one just beyond it. */
const EDGES = [
  ["a missing key", world(), { terrain: [] }],
  ["an unknown key", noise({ gain: 1 }), noise({ gian: 1 })],
  ["a number's type", noise({ wavelength: 300 }), noise({ wavelength: "300m" })],
  ["a lower bound", world({ cellSize: 1 / 16 }), world({ cellSize: 0.06 })],
  ["an upper bound", noise({ octaves: 16 }), noise({ octaves: 17 })],
  ["a whole number", noise({ octaves: 2 }), noise({ octaves: 2.5 })],
  ["an enum", noise({ style: "ridged" }), noise({ style: "jagged" })],
  ["an operator", noise(), noise({ op: "nosie" })],
  [
    "another operator's key",
    layer({ op: "terrace", step: 5 }),
    layer({ op: "terrace", step: 5, octaves: 2 }),
  ],
  [
    "a mask that layers lack",
    noise({ where: masks(1) }),
    noise({ where: [{ by: "slope", from: 0, to: 1 }] }),
  ],
  ["a list that is too long", noise({ where: masks(8) }), noise({ where: masks(9) })],
  ["a list that is too short", noise({ where: masks(1) }), noise({ where: [] })],
  ["an empty name", noise({ name: "a" }), noise({ name: "" })],
  ["a number for a range", regions(16384), regions(16385)],
  ["a pair for a range", regions([1, 2]), regions([1, 2, 3])],
  ["a colour", scatter({ tint: ["#AbCdEf", "#000000"] }), scatter({ tint: ["#abc", "#000000"] })],
  ["a rule or a graph", scatter({ spacing: 4 }), scatter({ spacing: 4, nodes: [{ op: "align" }] })],
  ["a spline's rows", avenue([-4, 4]), avenue([])],
  ["an asset's name", scatter({ asset: "palm" }), scatter({ asset: 3 })],
  ["assets' weights", scatter({ asset: weights(64) }), scatter({ asset: weights(65) })],
  ["an attribute's values", choices([1, "gold", true]), choices([[1]])],
  ["no collider", collider(false), collider(true)],
  ["a capsule", collider({ radius: 1, height: 2 }), collider({ radius: 1 })],
  ["a road's point", road({ y: 3, bridge: true }), road({ bridge: "yes" })],
  ["a site's corners", site(3), site(2)],
  ["a vector", chamber({ x: 0, y: 0, z: 0, w: 1 }), chamber({ x: 0, z: 0 })],
];

/** Ajv fills in no defaults inside a union. */
function withDefaults(declared, given) {
  const part = resolve(declared);
  const value = given ?? part.default;
  const { items, properties } = branchesOf(part)[branchIndexOf(part, value)] ?? part;
  if (value === undefined || !(items ?? properties)) return value;
  if (items) return value.map((item) => withDefaults(items, item));
  return Object.fromEntries(
    Object.entries(properties).map(([key, one]) => [key, withDefaults(one, value[key])]),
  );
}

describe("the JSON Schema of a definition", () => {
  it.each(SHIPPED)("passes %s, with and without its defaults", (_, definition) => {
    for (const form of [definition, resolveDefinition(definition)]) {
      validate(form);
      expect(validate.errors).toBeNull();
    }
  });

  it.each(EDGES)("draws the line where World.create does: %s", (_, good, bad) => {
    expect(() => resolveDefinition(good)).not.toThrow();
    expect(() => resolveDefinition(bad)).toThrow();
    expect([validate(good), validate(bad)]).toEqual([true, false]);
  });

  it.each([...SHIPPED, ["bare ground", world()]])("states the defaults that %s gets", (_, definition) => {
    expect(withDefaults(schema, definition)).toEqual(resolveDefinition(definition));
  });

  it("explains keys with the source's comments", () => {
    expect(schema.properties.cellSize.description).toMatch(/^Metres between height samples/);
    expect(schema.properties.materials.items.properties.tileSize.description).toMatch(/texture repeats/);
  });
});
