import { describe, expect, it } from "vitest";
import { BIOMES, World } from "../../src/core.ts";
import { square } from "../support/groves.js";
import { expectRefusal } from "../support/refusal.js";
import { at, COAST, LAKES } from "../support/worlds.js";

const EVEN = { temperatureSpread: 0, moistureSpread: 0 };
const VARIED = {
  seed: 5,
  terrain: [{ op: "noise", wavelength: 2500, amplitude: 1500, octaves: 2 }],
  water: { seaLevel: -300 },
  climate: { temperatureSpread: 40, moistureSpread: 1.2, wavelength: 1500 },
};

describe("the climate", () => {
  it.each([
    ["ocean", -20, 11, 0.6],
    ["beach", 1, 11, 0.6],
    ["desert", 50, 28, 0.1],
    ["grassland", 50, 15, 0.35],
    ["forest", 50, 12, 0.65],
    ["rainforest", 50, 27, 0.95],
    ["tundra", 50, -6, 0.5],
    ["taiga", 50, 3, 0.65],
    ["alpine", 2500, 11, 0.6],
    ["wetland", 50, 12, 0.97],
  ])(
    "gives %s at %d m, with %d °C at sea level and a moisture of %d",
    async (biome, height, temperature, moisture) => {
      const terrain = [{ op: "arithmetic", operation: "set", value: height }];
      const world = await World.create({
        seed: 1,
        terrain,
        water: { seaLevel: 0 },
        climate: { ...EVEN, temperature, moisture },
      });
      const local = world.climateAt(12.3, -4);
      expect([world.biomeAt(12.3, -4), local.biomes[biome]]).toEqual([biome, 1]);
      expect(local.temperature).toBeCloseTo(temperature - 0.0065 * height, 4);
      expect(local.moisture).toBeCloseTo(moisture, 6);
    },
  );

  it("makes wetland of a lake and its shore", async () => {
    // Some of the beds are lower than this sea.
    const world = await World.create({ ...LAKES, water: { seaLevel: -9 } });
    const grid = { x: -500, z: -500, columns: 100, rows: 100, spacing: 10 };
    const levels = world.sampleWaterLevels(grid);
    const heights = world.sampleHeights(grid);
    const isInLake = (_, sample) => levels[sample] > Math.max(-9, heights[sample]) + 0.1;
    expect(Math.min(...heights.filter(isInLake))).toBeLessThan(-10);
    const under = world.sampleBiomes(grid).filter(isInLake);
    expect(new Set(under)).toEqual(new Set([BIOMES.indexOf("wetland")]));
  });

  it("has all ten biomes in a varied world, the same on a grid as at each place", async () => {
    const world = await World.create(VARIED);
    const grid = { x: -9000.3, z: -9000, columns: 150, rows: 150, spacing: 120.1 };
    const indices = world.sampleBiomes(grid);
    expect(new Set(indices).size).toBe(10);
    for (let sample = 0; sample < indices.length; sample += 53) {
      const [x, z] = [
        grid.x + (sample % 150) * grid.spacing,
        grid.z + Math.floor(sample / 150) * grid.spacing,
      ];
      expect(world.biomeAt(x, z)).toBe(BIOMES[indices[sample]]);
    }
  });

  it("blends biomes at their borders, with weights that sum to 1", async () => {
    const world = await World.create({ ...VARIED, water: {} });
    let [largestStep, blended] = [0, 0];
    let before = Object.values(world.climateAt(0, 0).biomes);
    for (let x = 0.5; x < 4000; x += 0.5) {
      const weights = Object.values(world.climateAt(x, 0).biomes);
      expect(weights.reduce((sum, weight) => sum + weight)).toBeCloseTo(1, 5);
      largestStep = Math.max(
        largestStep,
        ...weights.map((weight, index) => Math.abs(weight - before[index])),
      );
      blended += Math.max(...weights) < 0.9;
      before = weights;
    }
    expect(blended).toBeGreaterThan(100);
    expect(largestStep).toBeLessThan(0.1);
  });

  it("drives materials and scatter", async () => {
    const dry = { by: "biome", biomes: ["desert", "grassland"] };
    const world = await World.create({
      ...VARIED,
      terrain: [],
      climate: { ...VARIED.climate, wavelength: 200 },
      materials: [
        { name: "turf" },
        { name: "sand", where: [dry] },
        { name: "snow", where: [{ by: "temperature", from: -3, to: -3.001 }] },
      ],
      scatter: [
        {
          name: "palm",
          density: 0.02,
          where: [
            { by: "biome", biomes: ["rainforest"] },
            { by: "moisture", from: 0.8, to: 0.8 },
          ],
        },
      ],
    });
    const weights = world.sampleMaterials({ x: 0, z: 0, columns: 200, rows: 1, spacing: 5 });
    const seen = new Set();
    for (let sample = 0; sample < 200; sample++) {
      const { biomes, temperature } = world.climateAt(5 * sample, 0);
      const share = biomes.desert + biomes.grassland;
      const [turf, sand, snow] = weights.subarray(3 * sample);
      expect([turf + sand + snow, snow]).toEqual([255, temperature < -3 ? 255 : 0]);
      expect(Math.abs(sand - 255 * share * share * (3 - 2 * share))).toBeLessThan(1.01);
      if (sand > 128) expect(world.materialAt(at(5 * sample, 1, 0))).toBe("sand");
      seen.add(world.materialAt(at(5 * sample, 1, 0)));
    }
    expect(seen.size).toBe(3);
    const palms = world
      .scatterIn(square(0, 0, 900))
      .map(({ position }) => world.climateAt(position.x, position.z));
    expect(palms.length).toBeGreaterThan(50);
    expect(palms.filter(({ biomes, moisture }) => biomes.rainforest === 0 || moisture < 0.8)).toEqual([]);
  });

  it("refuses an unknown biome, a climate mask on a layer, and a place that is no number", async () => {
    const where = [{ by: "biome", biomes: ["jungle"] }];
    await expectRefusal(
      () => World.create({ ...COAST, materials: [{ name: "a" }, { name: "b", where }] }),
      "invalid-definition",
      /where\[0\].biomes\[0\] must be one of "ocean"/,
    );
    await expectRefusal(
      () => World.create({ seed: 1, terrain: [{ op: "terrace", step: 1, where }] }),
      "invalid-definition",
      "terrain[0].where[0].by",
    );
    const world = await World.create(COAST);
    for (const query of ["biomeAt", "climateAt", "waterLevelAt"])
      await expectRefusal(() => world[query](NaN, 0), "invalid-argument", "x");
    for (const query of ["sampleBiomes", "sampleMaterials", "sampleWaterLevels"])
      await expectRefusal(() => world[query]({}), "invalid-argument", "grid.columns");
  });
});
