import { describe, expect, it } from "vitest";
import { presets, World } from "../../src/core.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { groundOf } from "../../src/world/world.ts";
import { tiltedPlane } from "../support/worlds.js";

const at = (x, z) => ({ x, y: 9000, z });
const weightsAt = ({ splat }, column, row) =>
  Array.from(
    { length: splat.length / 129 ** 2 - 4 },
    (_, material) => splat[(((1 + (material >> 2)) * 129 + row) * 129 + column) * 4 + (material & 3)],
  );

describe("material rules", () => {
  it("follow height, with later materials covering earlier ones", async () => {
    const materials = [
      { name: "sand" },
      { name: "grass", where: [{ by: "height", from: 0, to: 10 }] },
      { name: "unplaced" },
      {
        name: "ledge",
        where: [
          { by: "height", from: 50, to: 50 },
          { by: "height", from: 61, to: 60 },
        ],
      },
      { name: "snow", where: [{ by: "height", from: 100, to: 100 }] },
    ];
    const world = await World.create(...tiltedPlane(0.5, 0, { materials }));
    const found = [4.5, 5.5, 49, 55, 62, 101].map((height) => world.materialAt(at(height * 2, 7)));
    expect(found).toEqual(["sand", "grass", "grass", "ledge", "grass", "snow"]);
  });

  it.each([
    [0.59, "grass"],
    [0.61, "rock"],
  ])("follow slope in radians: %f is %s", async (angle, name) => {
    const materials = [{ name: "grass" }, { name: "rock", where: [{ by: "slope", from: 0.5, to: 0.7 }] }];
    const rise = Math.tan(angle);
    const world = await World.create(...tiltedPlane(0.6 * rise, -0.8 * rise, { materials }));
    expect(world.materialAt(at(-20, 33))).toBe(name);
  });

  it("give the same weights at every level of detail, summing to 255, with materialAt the heaviest", async () => {
    const world = await World.create(presets.temperate({ seed: 7 }));
    const { terrain } = groundOf(world);
    const coarse = buildChunkNow(terrain, { level: 5, x: -1, z: 1 });
    const seen = new Set();
    for (const level of [0, 1, 2, 3]) {
      const scale = 2 ** (5 - level);
      const fine = buildChunkNow(terrain, { level, x: -scale, z: scale });
      for (let row = 0; row <= 128 / scale; row++) {
        for (let column = 0; column <= 128 / scale; column++) {
          const weights = weightsAt(coarse, column, row);
          expect(weightsAt(fine, column * scale, row * scale)).toEqual(weights);
          expect(weights.reduce((sum, weight) => sum + weight)).toBe(255);
          const name = world.materialAt(at(-1024 + column * 8, 1024 + row * 8));
          expect(weights[world.definition.materials.findIndex((material) => material.name === name)]).toBe(
            Math.max(...weights),
          );
          seen.add(name);
        }
      }
    }
    expect(seen.size).toBeGreaterThan(2);
  });
});
