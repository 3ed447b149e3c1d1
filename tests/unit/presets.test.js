import { describe, expect, it } from "vitest";
import { presets, World } from "../../src/core.ts";
import { buildChunkNow } from "../../src/meshing/chunk.ts";
import { groundOf } from "../../src/world/world.ts";
import { hashBytes, hashItems } from "../support/fingerprint.js";
import { square } from "../support/groves.js";

/** Saves will lie on this ground. Different bits need a new version of the preset or the operator. */
const GOLDEN = {
  temperate: { heights: "db83ed73", weights: "6b864aa8" },
  alpine: { heights: "235c2f44", weights: "c04d13f6" },
};

/** Saves name removed plants by their ids. */
const GOLDEN_PLANTS = { temperate: "401a6c77", alpine: "446ea5c5" };

describe.each(Object.keys(presets))("the %s preset", (name) => {
  it("keeps its bits", async () => {
    const world = await World.create(presets[name]({ seed: 7 }));
    const heights = hashBytes(
      world.sampleHeights({ x: -3000, z: -2000, columns: 97, rows: 61, spacing: 64 }),
    );
    const { splat } = buildChunkNow(groundOf(world).terrain, { level: 7, x: 0, z: -1 });
    expect({ heights, weights: hashBytes(splat.subarray(129 * 129 * 4)) }).toEqual(GOLDEN[name]);
  });

  it("keeps its plants, and has none that is solid near the origin", async () => {
    const world = await World.create(presets[name]({ seed: 7 }));
    const layers = ["trees", "rocks", "grass"].map((layer) =>
      world.scatterIn(square(-100, -100, 200), layer),
    );
    expect(layers.map((items) => items.length > 5)).toEqual([true, true, true]);
    expect(hashItems(world.scatterIn(square(-100, -100, 200)))).toBe(GOLDEN_PLANTS[name]);
    for (let seed = 0; seed < 40; seed++) {
      const other = await World.create(presets[name]({ seed }));
      expect(["trees", "rocks"].flatMap((layer) => other.scatterIn(square(-11, -11, 22), layer))).toEqual([]);
    }
  });

  it("starts on ground of under 30°, whatever the seed and the cell size", async () => {
    let leastUpright = 1;
    for (let seed = 0; seed < 2000; seed++) {
      const world = await World.create(presets[name]({ seed, cellSize: [0.25, 0.5, 2][seed % 3] }));
      for (const at of [0, -0.1]) leastUpright = Math.min(leastUpright, world.normalAt(at, at).y);
    }
    expect(Math.acos(leastUpright)).toBeLessThan(Math.PI / 6);
  });

  it("has relief, and shows every one of its surface materials, within 4 km", async () => {
    const world = await World.create(presets[name]({ seed: 7 }));
    const heights = world.sampleHeights({ x: -4000, z: -4000, columns: 50, rows: 50, spacing: 160 });
    expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(name === "alpine" ? 900 : 200);
    const pointOf = (index) => ({
      x: (index % 50) * 160 - 4000,
      y: 9000,
      z: Math.floor(index / 50) * 160 - 4000,
    });
    const seen = new Set(Array.from(heights, (_, index) => world.materialAt(pointOf(index))));
    const onSurface = world.definition.materials.filter(({ where }, index) => where || index === 0);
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
