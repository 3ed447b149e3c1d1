import { describe, expect, it } from "vitest";
import { World } from "../../src/core.ts";
import { expectRefusal } from "../support/refusal.js";
import { mapOf } from "../support/worlds.js";

const AREA = { minX: -40, minZ: 100, maxX: 40, maxZ: 140 };
const create = (map, layer = {}, options = {}) =>
  World.create(
    { seed: 1, terrain: [{ op: "heightmap", source: "map", area: AREA, ...layer }] },
    { heightmaps: { map }, ...options },
  );
const row = (world, z) => [...world.sampleHeights({ x: -40, z, columns: 161, rows: 1, spacing: 0.5 })];

describe("a heightmap layer", () => {
  it("meets every sample, with column 0 at minX and row 0 at maxZ", async () => {
    const valueAt = (column, row) => ((column * 7 + row * 13) % 11) - 3;
    const world = await create(mapOf(9, 5, valueAt), { scale: 2, offset: 100 });
    for (let row = 0; row < 5; row++) {
      for (let column = 0; column < 9; column++) {
        expect(world.heightAt(-40 + column * 10, 140 - row * 10)).toBe(100 + 2 * valueAt(column, row));
      }
    }
  });

  it("follows a smooth surface between samples, without the creases of linear blending", async () => {
    const surface = (x, z) => (x + 90) ** 2 / 100 + z ** 2 / 200;
    const world = await create(mapOf(9, 5, (column, row) => surface(-40 + column * 10, 140 - row * 10)));
    // Linear blending would be out by 0.375 m in the middle of a cell.
    for (let x = -30; x <= 30; x += 2.5) expect(world.heightAt(x, 115)).toBeCloseTo(surface(x, 115), 2);
  });

  it("keeps the ground beside a cliff flat", async () => {
    const heights = row(await create(mapOf(9, 5, (column) => (column > 4 ? 50 : 0))), 117);
    expect(heights.slice(0, 81).every((height) => height === 0)).toBe(true);
    expect(heights.slice(100).every((height) => height === 50)).toBe(true);
    expect(heights).toEqual(heights.toSorted((a, b) => a - b));
  });

  it("fades to nothing outside its area, or ends at a wall if told to", async () => {
    const plateau = mapOf(2, 2, () => 8);
    const faded = await create(plateau);
    expect([40, 42.5, 45, 900].map((x) => faded.heightAt(x, 120))).toEqual([8, 4, 0, 0]);
    const walled = await create(plateau, { falloff: 0 });
    expect([100, 99.5].map((z) => walled.heightAt(0, z))).toEqual([8, 0]);
  });

  it("keeps its own copy of the map", async () => {
    const map = mapOf(2, 2, () => 8);
    const world = await create(map);
    map.data.fill(99);
    expect(world.heightAt(0, 120)).toBe(8);
  });

  it("reports progress on a large map, and can be aborted on the way", async () => {
    const map = mapOf(1025, 1025, (column) => column / 100);
    const fractions = [];
    await create(map, {}, { onProgress: (fraction) => fractions.push(fraction) });
    expect(fractions.length).toBeGreaterThan(3);
    expect(fractions).toEqual(fractions.toSorted());
    expect(fractions.at(-1)).toBe(1);

    const controller = new AbortController();
    const aborted = create(
      map,
      {},
      { signal: controller.signal, onProgress: () => controller.abort("enough") },
    );
    await expect(aborted).rejects.toBe("enough");
  });

  it.each([
    [
      mapOf(3, 3, (column, row) => (column === 2 && row === 1 ? Infinity : 0)),
      "invalid-argument",
      "got Infinity at column 2, row 1",
    ],
    [
      { ...mapOf(3, 3, () => 0), width: 4 },
      "invalid-argument",
      'heightmaps["map"].data.length must be width × height',
    ],
    [{ ...mapOf(3, 3, () => 0), width: 1e5, height: 1e5 }, "limit-exceeded", "100000 × 100000"],
    [mapOf(1, 3, () => 0), "invalid-argument", 'heightmaps["map"].width must be a whole number of 2 or more'],
    [Promise.resolve(), "invalid-argument", "await it first"],
    [mapOf(2, 2, () => 829_000), "invalid-definition", /^terrain\[0\] gives heights from 829000 .* encoding/],
  ])("refuses a map that cannot be ground: %#", (map, code, message) =>
    expectRefusal(() => create(map), code, message),
  );
});

describe("a map with gaps", () => {
  const area = { minX: 0, minZ: 0, maxX: 99, maxZ: 70 };
  const create = (map) =>
    World.create({ seed: 1, terrain: [{ op: "heightmap", source: "map", area }] }, { heightmaps: { map } });

  it("has them filled from their rims: a saddle comes back, and the game's map is left alone", async () => {
    const saddle = (column, row) => 0.01 * (column - 40) * (row - 30) + 0.3 * column;
    const isGap = (column, row) =>
      Math.hypot(column - 45, row - 33) < 22 || (column * 7 + row * 13) % 31 === 0;
    const map = mapOf(100, 71, (column, row) => (isGap(column, row) ? NaN : saddle(column, row)));
    const world = await create(map);
    for (let column = 1; column < 99; column++) {
      const miss = Math.abs(world.heightAt(column, 70 - 33) - saddle(column, 33));
      expect(miss).toBeLessThan(isGap(column, 33) ? 0.25 : 0.001);
    }
    expect(map.data[33 * 100 + 45]).toBeNaN();
  });

  it("is level if one sample is known, and refused if none is", async () => {
    const world = await create(mapOf(9, 5, (column, row) => (column === 8 && row === 4 ? 12 : NaN)));
    expect([world.heightAt(0, 70), world.heightAt(50, 30)]).toEqual([12, 12]);
    await expectRefusal(() => create(mapOf(9, 5, () => NaN)), "invalid-argument", "got NaN");
  });
});
