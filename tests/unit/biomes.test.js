import { describe, expect, it } from "vitest";
import { BIOMES, MemorySink, parseDefinition, presets, Streamer, World } from "../../src/core.ts";
import { square } from "../support/groves.js";
import { expectRefusal } from "../support/refusal.js";
import { at, FLAT } from "../support/worlds.js";

const inBiome = (...biomes) => ({ by: "biome", biomes });
const BLIGHT = { name: "blight", where: [{ by: "distance", from: 200, to: 100 }] };
const HEART = { name: "heart", where: [inBiome("blight"), { by: "distance", x: 50, from: 21, to: 20 }] };
const CURSED = {
  ...FLAT,
  biomes: [BLIGHT, HEART],
  materials: [
    { name: "soil" },
    { name: "ash", where: [inBiome("blight")] },
    { name: "gold", where: [{ by: "height", from: 8, to: 9 }] },
  ],
  underground: [{ material: "gold", depth: 2, where: [inBiome("heart")] }],
  scatter: [{ name: "dead", density: 0.01, where: [inBiome("heart")] }],
};

describe("a game's own biomes", () => {
  it("take their share from the built-in ones and the earlier ones", async () => {
    const [world, plain] = await Promise.all([CURSED, FLAT].map((one) => World.create(one)));
    expect(world.biomes).toEqual([...BIOMES, "blight", "heart"]);
    expect([0, 50, 300].map((x) => world.biomeAt(x, 0))).toEqual(["blight", "heart", plain.biomeAt(300, 0)]);
    const halved = Object.entries(plain.climateAt(0, 150).biomes).map(([name, share]) => [
      name,
      expect.closeTo(share / 2, 5),
    ]);
    expect(world.climateAt(0, 150).biomes).toEqual({
      ...Object.fromEntries(halved),
      blight: expect.closeTo(0.5, 5),
      heart: 0,
    });
    const grid = { x: -300, z: 1, columns: 61, rows: 1, spacing: 10 };
    for (const one of [world, plain]) {
      const names = Array.from(one.sampleBiomes(grid), (index) => one.biomes[index]);
      expect(names).toEqual(names.map((_, column) => one.biomeAt(10 * column - 300, 1)));
    }
  });

  it("steer materials, ore and scatter, in a worker too", async () => {
    const world = await World.create(CURSED);
    const places = [at(0, 0, 0), at(300, 0, 0), at(50, -9, 0), at(0, -9, 0)];
    expect(places.map((place) => world.materialAt(place))).toEqual(["ash", "soil", "gold", "ash"]);
    const items = world.scatterIn(square(-300, -300, 600));
    expect(items.length).toBeGreaterThan(5);
    for (const { position } of items) expect(Math.hypot(position.x - 50, position.z)).toBeLessThan(21);

    const sink = new MemorySink();
    const streamer = new Streamer(world, sink, { viewDistance: 100, workers: 1 });
    streamer.addSource(() => ({ position: at(50, 2, 0) }));
    await streamer.whenIdle();
    const near = [...sink.pieces.values()].filter(({ tier }) => tier === "near");
    expect(near.reduce((sum, { instances }) => sum + instances.length / 12, 0)).toBe(items.length);
    streamer.dispose();
  });

  it("steer places, and are then part of the ground under a save", async () => {
    const reaching = (from) => [{ name: "blight", where: [{ by: "distance", from, to: from - 1 }] }];
    const places = [{ name: "shrine", spacing: 200, radius: 8, where: [inBiome("blight")] }];
    const definition = { ...presets.plains({ seed: 3 }), biomes: reaching(600), places };
    const world = await World.create(definition);
    const gaps = world.placesIn(square(-1500, -1500, 3000)).map(({ position: { x, z } }) => Math.hypot(x, z));
    expect(gaps.length).toBeGreaterThan(3);
    expect(Math.max(...gaps)).toBeLessThan(600);
    const other = await World.create({ ...definition, biomes: reaching(900) });
    await expectRefusal(async () => other.load(await world.save()), "different-ground", /"biomes"/);
  });

  it("can be retuned, and otherwise never block a load", async () => {
    const world = await World.create(CURSED);
    world.edit({ op: "dig", center: at(0, 0, 0), radius: 2 });
    const bytes = await world.save();
    await world.redefine({
      ...CURSED,
      biomes: [{ ...BLIGHT, where: [{ by: "distance", from: 501, to: 500 }] }, HEART],
    });
    await world.load(bytes);
    expect([world.materialAt(at(300, 0, 0)), world.heightAt(0, 0)]).toEqual(["ash", expect.closeTo(-2, 1)]);
  });

  it.each([
    ["a built-in name", { biomes: [{ ...BLIGHT, name: "forest" }] }, /biomes\[0\].name must be unique/],
    [
      "a later biome",
      { biomes: [HEART, BLIGHT] },
      /biomes\[0\].where\[0\].biomes\[0\] must be one of .*got "blight"/,
    ],
    [
      "a slope",
      { biomes: [{ name: "cliff", where: [{ by: "slope", from: 0, to: 1 }] }] },
      /biomes\[0\].where\[0\].by/,
    ],
    [
      "a misspelling",
      { ...CURSED, scatter: [{ name: "dead", density: 1, where: [inBiome("blihgt")] }] },
      /scatter\[0\].where\[0\].biomes\[0\].*Did you mean "blight"/,
    ],
  ])("are refused for %s", async (_, keys, message) => {
    await expectRefusal(() => World.create({ ...FLAT, ...keys }), "invalid-definition", message);
    await expectRefusal(
      () => parseDefinition(JSON.stringify({ ...FLAT, ...keys })),
      "invalid-definition",
      message,
    );
  });

  it("are checked in a subgraph once its parameters are filled in", async () => {
    const subgraphs = [
      {
        name: "wood",
        parameters: { land: "forest" },
        nodes: [{ op: "mask", density: 1, where: [inBiome("$land")] }],
      },
    ];
    const calling = (land) => ({
      ...CURSED,
      subgraphs,
      scatter: [{ name: "dead", nodes: [{ op: "subgraph", graph: "wood", with: { land } }] }],
    });
    expect((await World.create(calling("blight"))).scatterIn(square(0, 0, 8)).length).toBe(64);
    await expectRefusal(() => World.create(calling("moor")), "invalid-definition", /got "moor"/);
  });
});
