/** Rules under the surface that go by masks, and the shelter that the ground gives. */
import { expect, it } from "vitest";
import { World } from "../../src/core.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { shelterAt } from "../../src/ground/shelter.ts";
import { groundOf } from "../../src/world/world.ts";
import { hashBytes } from "../support/fingerprint.js";
import { expectRefusal } from "../support/refusal.js";
import { at, FLAT, seededRandom } from "../support/worlds.js";

const MATERIALS = [{ name: "grass" }, { name: "rock" }, { name: "gold" }];
const minesOf = (where, rest) => ({
  seed: 3,
  terrain: [{ op: "noise", wavelength: 900, amplitude: 60, octaves: 2 }],
  climate: { wavelength: 400 },
  materials: MATERIALS,
  underground: [
    { material: "gold", depth: 1, where },
    { material: "rock", depth: 9 },
  ],
  ...rest,
});

it.each([
  [{ by: "biome", biomes: ["forest"] }],
  [{ by: "height", from: 0, to: 30 }],
  [{ by: "slope", from: 0.05, to: 0.15 }],
])("ore lies under the ground that a material with the mask %j covers", async (mask) => {
  const world = await World.create(minesOf([mask]));
  const painted = await World.create(
    minesOf([mask], { materials: [MATERIALS[0], { name: "gold", where: [mask] }], underground: [] }),
  );
  const random = seededRandom(5);
  const seen = { gold: 0, grass: 0 };
  for (let round = 0; round < 300; round++) {
    const [x, z] = [0, 1].map(() => Math.round(3000 * random() - 1500));
    // Masks are judged 2 m apart, so borders are left out.
    const weights = painted.sampleMaterials({ x: x - 4, z: z - 4, columns: 9, rows: 9, spacing: 1 });
    const sides = new Set(weights.filter((_, index) => index % 2).map((weight) => Math.floor(weight / 86)));
    if (sides.size > 1 || sides.has(1)) continue;
    const expected = sides.has(2) ? "gold" : "grass";
    seen[expected]++;
    expect([0.5, 4, 12].map((depth) => world.materialAt(at(x, world.heightAt(x, z) - depth, z)))).toEqual([
      "grass",
      expected,
      "rock",
    ]);
  }
  expect(Math.min(seen.gold, seen.grass)).toBeGreaterThan(15);
});

it("such ore is dug and drawn, and is not what fills are made of", async () => {
  const volumes = [{ op: "chamber", center: at(16, -3, 16), size: at(20, 8, 20) }];
  const create = (where) => World.create(minesOf(where, { terrain: [], volumes }));
  const near = (x, z) => [{ by: "distance", x, z, from: 61, to: 60 }];
  const [here, everywhere, elsewhere] = await Promise.all(
    [near(16, 16), undefined, near(900, 0)].map(create),
  );
  const chunkOf = (world) =>
    hashBytes(buildChunkNow(groundOf(world).terrain, { level: 0, x: 0, z: 0 }).volume.weights);
  expect(chunkOf(here)).toBe(chunkOf(everywhere));
  expect(chunkOf(here)).not.toBe(chunkOf(elsewhere));
  const dig = (x) => Object.keys(here.edit({ op: "dig", center: at(x, -5, 0), radius: 2 }).removed);
  expect([dig(0), dig(200)]).toEqual([["gold"], ["grass"]]);
  expect(Object.keys(here.edit({ op: "fill", center: at(0, 9, 0), radius: 2 }).added)).toEqual(["rock"]);
});

it("refuses a mask that the world cannot give, by its path", () =>
  expectRefusal(
    () => World.create(minesOf([{ by: "place", from: 0, to: 9 }])),
    "invalid-definition",
    /underground\[0\]\.where\[0\]/,
  ));

it("shelter is 0 in the open, grows with the roof, and follows edits", async () => {
  const world = await World.create(FLAT);
  const depths = [3, 6, 20];
  world.edit(depths.map((depth, index) => ({ op: "dig", center: at(20 * index, -depth, 0), radius: 1.5 })));
  // Under a whole roof of d metres it is 1 − 1 / (1 + r + r²), with r = d / 5.
  depths.forEach((depth, index) =>
    expect(world.shelterAt(at(20 * index, -depth, 0))).toBeCloseTo(
      1 - 1 / (1 + depth / 5 + (depth / 5) ** 2),
      2,
    ),
  );
  expect([world.shelterAt(at(0, 0.1, 0)), world.shelterAt(at(500, 3, 0))]).toEqual([0, 0]);
  for (const lost of [at(NaN, -5, 0), at(0, NaN, 0), at(0, -5, Infinity)])
    expect(shelterAt(groundOf(world), lost)).toBe(0);
  world.edit({ op: "dig", center: at(40, 0, 0), radius: 5, shape: { type: "capsule", to: at(40, -20, 0) } });
  expect(world.shelterAt(at(40, -20, 0))).toBeLessThanOrEqual(0.4);
});
