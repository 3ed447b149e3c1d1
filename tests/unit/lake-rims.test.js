import { describe, expect, it } from "vitest";
import { World } from "../../src/core.ts";
import { hashBytes } from "../support/fingerprint.js";
import { square } from "../support/groves.js";
import { wallsIn } from "../support/rivers.js";

const HILLS = { op: "noise", wavelength: 300, amplitude: 60, octaves: 7 };
const GRID = { x: -400, z: -400, columns: 1600, rows: 1600, spacing: 0.5 };
const baked = (keys) => ({ op: "rivers", area: square(-400, -400, 800), spacing: 30, ...keys });

function tallestWall(world, grid = GRID) {
  const walls = wallsIn(world, grid);
  expect(walls.length).toBeGreaterThan(1000);
  return walls.reduce((most, { height }) => Math.max(most, height), 0);
}

describe("a lake never ends in mid-air", () => {
  // The water may slope down to the ground, and then falls a little between two samples.
  it.each([
    [1, { minFlow: 1e12 }, 0.1],
    [2, { minFlow: 1e12, spacing: 12 }, 0.1],
    [2, { minFlow: 30_000 }, 0.4],
  ])("where the ground dips between the samples of a bake, with seed %i and %j", async (seed, keys, most) => {
    expect(tallestWall(await World.create({ seed, terrain: [HILLS, baked(keys)] }))).toBeLessThan(most);
  });

  it.each([
    [0.5, 16],
    [2, 16],
    [8, 16],
    [8, 40],
  ])("in a lakes layer, with cells of %d m and a radius of %i m", async (cellSize, radius) => {
    const terrain = [
      { ...HILLS, amplitude: 20, gain: 0.7 },
      { op: "lakes", spacing: 80, radius },
    ];
    const grid = { ...GRID, x: 0, z: 0, columns: 1200, rows: 1200 };
    expect(tallestWall(await World.create({ seed: 2, cellSize, terrain }), grid)).toBe(0);
  });

  it("and leaves the ground of a road through the gap in a rim as it was", async () => {
    const points = [
      { x: 250, z: -177 },
      { x: 370, z: -177 },
    ];
    const world = await World.create({
      seed: 1,
      terrain: [HILLS, baked({ minFlow: 1e12 })],
      roads: [{ points }],
    });
    expect(hashBytes(world.sampleHeights({ x: 240, z: -220, columns: 140, rows: 90, spacing: 1 }))).toBe(
      "6702fb7e",
    );
  });
});
