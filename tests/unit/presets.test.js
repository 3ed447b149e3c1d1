import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { measureTerrain, presets, World } from "../../src/core.ts";
import { buildChunkNow } from "../../src/meshing/chunk.ts";
import { STAGES } from "../../src/terrain/stages.ts";
import { groundOf } from "../../src/world/world.ts";
import { hashBytes, hashItems } from "../support/fingerprint.js";
import { square } from "../support/groves.js";

/** Saves will lie on this ground. Different bits need a new version of the preset or the operator. */
const GOLDEN = {
  temperate: { heights: "b7a6916e", weights: "fdbda34a" },
  alpine: { heights: "195650e6", weights: "e9f1cae8" },
  desert: { heights: "2106b6a3", weights: "493dd520" },
  arctic: { heights: "1f26c4d6", weights: "a006dd2e" },
  plains: { heights: "7e14e18e", weights: "d6c691fe" },
  tundra: { heights: "2f2ba0c1", weights: "2614f272" },
  scorchedMoor: { heights: "34cbbb95", weights: "240c6534" },
  crimson: { heights: "68a83c60", weights: "024306c6" },
};

const GOLDEN_STAGES = {
  temperate: "5cd37510 20cd74e7 1de28155 20f0516e 7468dce1 c1295ad1 e902f41f 4e007956",
  alpine: "2ebb4c5c 26ab8d4c e4b21e32 20e037a6 0111cd6c e902a6eb e902a6eb e4d138e3",
  desert: "dff8cde0 993e8a61 ee579134 8fb102f5 1bb005d1 3bed1601 7c71a41d 7c71a41d",
  arctic: "e7512a79 327325d2 517d3a6b 2dab2812 6f19f524 3d246fb1 8de804e1 8de804e1",
  plains: "9e3990d4 06c6d0bd dac2b714 84eb25c0 8e4ea2f2 24df6af3 e369b394 e369b394",
  tundra: "7f3ccc44 7eead28f 088e07b4 ea9d9a3d 68963f94 c900206b c9b23a7e 6ba14c88",
  scorchedMoor: "4ad318dd e224dc75 4a26754b 933d4185 8081efa0 f12f7315 a2519cb5 a2519cb5",
  crimson: "f2259a42 110f4689 e46db94b 907ba299 f669628f f0dbf60f 1bd75aa0 1bd75aa0",
};

/** Saves name removed plants by their ids. */
const GOLDEN_PLANTS = {
  temperate: "c704724a",
  alpine: "f01d38e8",
  desert: "3dcc5aa7",
  arctic: "91cd09c7",
  plains: "88eb443b",
  tundra: "be243b9a",
  scorchedMoor: "d1668f70",
  crimson: "15ffdf2b",
};

/** The table in the manual: five pairs of bounds for each preset. */
function statedRanges(name) {
  const manual = readFileSync(new URL("../../docs/presets.md", import.meta.url), "utf8");
  const row = manual.split("\n").find((line) => line.startsWith(`| \`${name}\``));
  return Array.from(row.matchAll(/([\d.]+) to ([\d.]+)/g), ([, least, greatest]) => [+least, +greatest]);
}

describe.each(Object.keys(presets))("the %s preset", (name) => {
  it("keeps its bits", async () => {
    const world = await World.create(presets[name]({ seed: 7 }));
    const heights = hashBytes(
      world.sampleHeights({ x: -3000, z: -2000, columns: 97, rows: 61, spacing: 64 }),
    );
    const { splat } = buildChunkNow(groundOf(world).terrain, { level: 7, x: 0, z: -1 });
    expect({ heights, weights: hashBytes(splat.subarray(129 * 129 * 4)) }).toEqual(GOLDEN[name]);
  });

  it("keeps the bits of each stage", async () => {
    const grid = { x: -3000, z: -2000, columns: 49, rows: 31, spacing: 128 };
    const hashes = [];
    for (const stopAfter of STAGES)
      hashes.push(
        hashBytes((await World.create({ ...presets[name]({ seed: 7 }), stopAfter })).sampleHeights(grid)),
      );
    expect(hashes.join(" ")).toBe(GOLDEN_STAGES[name]);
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
    const layers = ["trees", "rocks", "grass"].map((layer) =>
      world.scatterIn(square(-sideFor(layer) / 2, -sideFor(layer) / 2, sideFor(layer)), layer),
    );
    expect(layers.map((items) => items.length > 5)).toEqual([true, true, true]);
    expect(hashItems(world.scatterIn(square(-100, -100, 200)))).toBe(GOLDEN_PLANTS[name]);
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
