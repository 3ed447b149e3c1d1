import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { measureTerrain, presets, World } from "../../src/core.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { groundOf } from "../../src/world/world.ts";
import { hashBytes } from "../support/fingerprint.js";
import {
  GOLDEN,
  GOLDEN_PLANTS,
  GOLDEN_STAGES,
  hashHeights,
  hashPlants,
  hashStages,
} from "../support/golden.js";
import { square } from "../support/groves.js";

/** The table in the manual: five pairs of bounds for each preset. */
function statedRanges(name) {
  const manual = readFileSync(new URL("../../docs/presets.md", import.meta.url), "utf8");
  const row = manual.split("\n").find((line) => line.startsWith(`| \`${name}\``));
  return Array.from(row.matchAll(/([\d.]+) to ([\d.]+)/g), ([, least, greatest]) => [+least, +greatest]);
}

describe.each(Object.keys(presets))("the %s preset", (name) => {
  it("keeps its bits", async () => {
    const world = await World.create(presets[name]({ seed: 7 }));
    const heights = hashHeights(world);
    const { splat } = buildChunkNow(groundOf(world).terrain, { level: 7, x: 0, z: -1 });
    expect({ heights, weights: hashBytes(splat.subarray(129 * 129 * 4)) }).toEqual(GOLDEN[name]);
  });

  it("keeps the bits of each stage", async () => {
    expect(await hashStages({ World, presets }, name)).toBe(GOLDEN_STAGES[name]);
  });

  it("keeps to its stated statistics over 20 seeds", async () => {
    const ranges = statedRanges(name);
    for (let seed = 0; seed < 20; seed++) {
      const world = await World.create(presets[name]({ seed }));
      const map = world.sampleHeightmap({ x: -4096, z: -4096, columns: 257, rows: 257, spacing: 32 });
      const { heights, slopes, walkableShare, roughness } = measureTerrain(map);
      const relief = heights.percentiles[99] - heights.percentiles[1];
      [relief, (slopes.mean * 180) / Math.PI, 100 * walkableShare, roughness[64], roughness[256]].forEach(
        (value, index) => {
          expect(value).toBeGreaterThanOrEqual(ranges[index][0]);
          expect(value).toBeLessThanOrEqual(ranges[index][1]);
        },
      );
    }
  });

  it("keeps its plants, and has none that is solid near the origin", async () => {
    const world = await World.create(presets[name]({ seed: 7 }));
    const sideFor = (layer) =>
      ({ trees: 2400, rocks: 1200, grass: name === "arctic" ? 1600 : 200 })[layer] /
      (["temperate", "alpine"].includes(name) ? 4 : 1);
    // What a part of the square holds, the whole does too.
    const hasSome = (layer) =>
      [1 / 16, 1 / 4, 1]
        .map((share) => share * sideFor(layer))
        .some((side) => world.scatterIn(square(-side / 2, -side / 2, side), layer).length > 5);
    expect(["trees", "rocks", "grass"].map(hasSome)).toEqual([true, true, true]);
    expect(hashPlants(world)).toBe(GOLDEN_PLANTS[name]);
    for (let seed = 0; seed < 40; seed++) {
      const other = await World.create(presets[name]({ seed }));
      expect(["trees", "rocks"].flatMap((layer) => other.scatterIn(square(-11, -11, 22), layer))).toEqual([]);
    }
  });

  it("starts on dry ground of under 30°, whatever the seed and the cell size", async () => {
    let leastUpright = 1;
    for (let seed = 0; seed < 400; seed++) {
      const world = await World.create(presets[name]({ seed, cellSize: [0.25, 0.5, 2][seed % 3] }));
      expect(world.waterLevelAt(0, 0)).toBeNull();
      for (const at of [0, -0.1]) leastUpright = Math.min(leastUpright, world.normalAt(at, at).y);
    }
    expect(Math.acos(leastUpright)).toBeLessThan(Math.PI / 6);
  });

  it("shows every one of its surface materials, within 4 km", async () => {
    const world = await World.create(presets[name]({ seed: 7 }));
    const { materials } = world.definition;
    const weights = world.sampleMaterials({ x: -4000, z: -4000, columns: 100, rows: 100, spacing: 80 });
    const seen = new Set(
      [...weights.keys()]
        .filter((at) => weights[at] > 127)
        .map((at) => materials[at % materials.length].name),
    );
    const onSurface = materials.filter(({ where }, index) => where || index === 0);
    expect(seen).toEqual(new Set(onSurface.map((material) => material.name)));
  });

  it("is plain JSON, and fresh each time", () => {
    const first = presets[name]({ seed: 3, cellSize: 1 });
    expect(JSON.parse(JSON.stringify(first))).toEqual(first);
    expect(first).toMatchObject({ seed: 3, cellSize: 1 });
    first.terrain.length = 0;
    expect(presets[name]().terrain.length).toBeGreaterThan(0);
  });
});
