import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { presets, World, WorldError } from "../../src/core.ts";
import { expectRefusal } from "../support/refusal.js";

const NOISE = { op: "noise", wavelength: 100, amplitude: 10 };
const withLayer = (changes) => ({ seed: 1, terrain: [NOISE, { ...NOISE, ...changes }] });
const withMaterials = (...materials) => ({ seed: 1, terrain: [], materials });
const AREA = { minX: 0, minZ: 0, maxX: 9, maxZ: 9 };
const withMap = (changes) => ({
  seed: 1,
  terrain: [{ op: "heightmap", source: "map", area: AREA, ...changes }],
});

describe("a definition", () => {
  it.each([
    [undefined, "The definition is missing: it must be an object."],
    ["temperate", 'The definition must be an object, got "temperate".'],
    [presets.temperate, "The definition must be an object, got a function."],
    [{ terrain: [] }, "seed is missing."],
    [{ seed: NaN, terrain: [] }, "seed must be a finite number, got NaN."],
    [{ seed: 1, terrain: [], sed: 2 }, /^sed is not a known key. Known keys: "seed", "cellSize"/],
    [{ seed: 1, terrain: [], cellSize: 0 }, "cellSize must be a number from 0.0625 to 64, got 0."],
    [{ seed: 1, terrain: {} }, "terrain must be a list of 0 to 256 items, got an object."],
    [
      { seed: 1, terrain: new Array(1e9) },
      "terrain must be a list of 0 to 256 items, got a list of 1000000000.",
    ],
    [{ seed: 1, terrain: [null] }, "terrain[0] must be an object, got null."],
    [withLayer({ op: "nosie" }), /terrain\[1\]\.op must be one of "noise", "heightmap", .*, got "nosie"\./],
    [
      withLayer({ wavelength: "300m" }),
      'terrain[1].wavelength must be a number from 0.125 to 10000000, got "300m".',
    ],
    [withLayer({ amplitude: Infinity }), /^terrain\[1\]\.amplitude must be .* got Infinity/],
    [withLayer({ octaves: 1e9 }), "terrain[1].octaves must be a whole number from 1 to 16, got 1000000000."],
    [withLayer({ octaves: 2.5 }), "terrain[1].octaves must be a whole number from 1 to 16, got 2.5."],
    [withLayer({ frequency: 2 }), "terrain[1].frequency is not a known key."],
    [withLayer({ warp: { wavelength: 5 } }), "terrain[1].warp.amplitude is missing."],
    [
      withLayer({ where: [{ by: "slope", from: 0, to: 1 }] }),
      'terrain[1].where[0].by must be one of "height", "distance"',
    ],
    [withMap({ area: { ...AREA, maxX: 0 } }), "terrain[0].area must have maxX above minX"],
    [
      withMap({ source: "constructor" }),
      'terrain[0].source names the heightmap "constructor", which was not given.',
    ],
    [
      withMaterials({ name: "a", color: "green" }),
      'materials[0].color must be a colour such as "#5a7d3a", got "green".',
    ],
    [
      withMaterials({ name: "a" }, { name: "a" }),
      'materials[1].name must be unique, but materials[0] is also named "a".',
    ],
    [
      withMaterials({ name: "a", where: [{ by: "height", from: 0, to: 1 }] }),
      "materials[0].where must be left out",
    ],
    [
      withMaterials({ name: "a" }, { name: "b", where: [{ by: "slope", from: 30, to: 40 }] }),
      "materials[1].where[0].from must be an angle in radians, from 0 to π/2, got 30.",
    ],
  ])("is refused with the place of its fault: %#", (definition, message) =>
    expectRefusal(() => World.create(definition), "invalid-definition", message),
  );

  it("with any one value replaced gives either finite ground or a WorldError", async () => {
    const pathsIn = (value, path = []) =>
      typeof value === "object"
        ? [path, ...Object.keys(value).flatMap((key) => pathsIn(value[key], [...path, key]))]
        : [path];
    const paths = pathsIn(presets.alpine()).slice(1);
    const survives = async (path, value) => {
      const definition = presets.alpine();
      path.slice(0, -1).reduce((parent, key) => parent[key], definition)[path.at(-1)] = value;
      const world = await World.create(definition).catch(
        (error) => void expect(error).toBeInstanceOf(WorldError),
      );
      if (world) expect(world.heightAt(1234, -987)).toSatisfy(Number.isFinite);
    };
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...paths), fc.oneof(fc.double(), fc.anything()), survives),
      {
        numRuns: 600,
      },
    );
  });

  it("is resolved into a frozen copy that makes the same world after a trip through JSON", async () => {
    const input = { seed: -0, cellSize: 0.3, terrain: [{ ...NOISE }] };
    const world = await World.create(input);
    const before = world.heightAt(31.3, -8.1);
    input.terrain[0].amplitude = 999;

    expect(world.definition).toMatchObject({
      cellSize: 307 / 1024,
      terrain: [{ amplitude: 10, octaves: 4 }],
    });
    expect(world.definition.materials.map(({ name }) => name)).toEqual(["soil"]);
    expect(Object.isFrozen(world.definition.terrain[0])).toBe(true);
    const again = await World.create(JSON.parse(JSON.stringify(world.definition)));
    expect(again.definition).toEqual({ ...world.definition, seed: 0 });
    expect(again.heightAt(31.3, -8.1)).toBe(before);
  });

  it("in assets/ makes a world", async () => {
    const world = await World.create(JSON.parse(readFileSync("assets/badlands.json", "utf8")));
    const heights = world.sampleHeights({ x: -2000, z: -2000, columns: 80, rows: 80, spacing: 50 });
    expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(50);
  });
});

it("passes over a file's $schema", async () => {
  const world = await World.create({ $schema: "./definition.schema.json", seed: 1, terrain: [] });
  expect(world.definition).toEqual((await World.create({ seed: 1, terrain: [] })).definition);
});
