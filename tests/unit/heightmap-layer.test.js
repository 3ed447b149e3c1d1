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
      mapOf(3, 3, (column, row) => (column === 2 && row === 1 ? NaN : 0)),
      "invalid-argument",
      "got NaN at column 2, row 1",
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
