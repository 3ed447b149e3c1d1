/** Chunks of 16 km and more, which leave out what their cells cannot show. */
import { describe, expect, it } from "vitest";
import { presets, World } from "../../src/core.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { groundOf } from "../../src/world/world.ts";
import { skirtAt, vertexOf } from "../support/chunks.js";

const build = (world, level, x, z) => buildChunkNow(groundOf(world).terrain, { level, x, z });

/** The smallest and most warped regions, a mask that makes a wall of their borders, and spires of 2 km. */
const HARSH = {
  seed: 3,
  terrain: [
    {
      op: "regions",
      size: 800,
      subregions: 8,
      warp: 1,
      kinds: [{ name: "low" }, { name: "high", height: [300, 900] }],
    },
    {
      op: "noise",
      wavelength: 9000,
      amplitude: 4000,
      octaves: 1,
      where: [{ by: "region", kinds: ["high"] }],
    },
    { op: "stamps", spacing: 700, attempts: 1, choices: [{ radius: 200, height: 2000 }] },
  ],
};

describe("a distant chunk", () => {
  it.each(["temperate", "tundra", "desert"])(
    "of %s lies within its error of the true ground",
    async (name) => {
      const world = await World.create(presets[name]({ seed: 7 }));
      for (const level of [9, 11]) {
        const chunk = build(world, level, -1, 2);
        const offs = Array.from({ length: 200 }, (_, index) => {
          const { x, y, z } = vertexOf(chunk, 21 * index);
          return Math.abs(y - world.heightAt(x, z));
        });
        expect(Math.max(...offs)).toBeLessThan(chunk.error);
        // At that distance a cell covers some 20 pixels.
        expect(Math.max(...offs)).toBeLessThan(chunk.size / 64 / 5);
      }
    },
  );

  it("has no water where it has left the lakes out", async () => {
    const world = await World.create(presets.temperate({ seed: 7 }));
    expect(build(world, 8, 1, 1).water).toBeDefined();
    expect(build(world, 9, 0, 0).water).toBeUndefined();
  });

  it.each([8, 9])("meets a neighbour of level %i without a gap, however unlike they are", async (level) => {
    const world = await World.create(HARSH);
    const [coarse, fine] = [build(world, level + 1, 0, 0), build(world, level, 2, 0)];
    let widest = 0;
    for (let z = 0; z <= fine.size; z += fine.size / 64) {
      const [a, b] = [coarse, fine].map((chunk) => skirtAt(chunk, coarse.size, z));
      expect(Math.max(a.hem - b.top, b.hem - a.top)).toBeLessThan(0);
      widest = Math.max(widest, Math.abs(a.top - b.top));
    }
    expect(widest).toBeGreaterThan(coarse.size / 64);
  });

  it("changes no query, whichever comes first", async () => {
    const grid = { x: 300, z: -8000, columns: 40, rows: 40, spacing: 512 };
    const [world, fresh] = await Promise.all([1, 2].map(() => World.create(presets.temperate({ seed: 7 }))));
    build(world, 10, 0, -1);
    const heights = world.sampleHeights(grid);
    for (let index = 0; index < heights.length; index += 7) {
      const [x, z] = [grid.x + 512 * (index % 40), grid.z + 512 * Math.floor(index / 40)];
      expect(heights[index]).toBe(fresh.heightAt(x, z));
    }
  });
});
