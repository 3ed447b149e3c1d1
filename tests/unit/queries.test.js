import { Ray, Vector3 } from "@babylonjs/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { World } from "../../src/core.ts";
import { expectRefusal } from "../support/refusal.js";
import { CLIFFS, FLAT, ROUGH, tiltedPlane } from "../support/worlds.js";

const between = (min, max) => fc.integer({ min: min * 1000, max: max * 1000 }).map((value) => value / 1000);
const UP = { x: 0, y: 1, z: 0 };
const ORIGIN = { x: 0, y: 0, z: 0 };

describe("point queries", () => {
  it("find flat ground at 0 where there are no layers", async () => {
    const world = await World.create(FLAT);
    expect(world.heightAt(-123.4, 9e8)).toBe(0);
    expect(world.normalAt(5, 5)).toEqual(UP);
    expect([-1e-9, 0, 1].map((y) => world.isSolid({ x: 1, y, z: 2 }))).toEqual([true, false, false]);
    expect(world.heightAt(0, 0, -50)).toBe(0);
    expect(world.materialAt(ORIGIN)).toBe("soil");
  });

  it("give the height and the normal of a known plane", async () => {
    const world = await World.create(...tiltedPlane(0.25, -0.5));
    const length = Math.hypot(0.25, 1, 0.5);
    fc.assert(
      fc.property(between(-3000, 3000), between(-3000, 3000), (x, z) => {
        expect(world.heightAt(x, z)).toBeCloseTo(0.25 * x - 0.5 * z, 9);
        const normal = world.normalAt(x, z);
        expect(
          Math.hypot(normal.x + 0.25 / length, normal.y - 1 / length, normal.z - 0.5 / length),
        ).toBeLessThan(1e-12);
      }),
    );
  });

  it("do not depend on what was asked before, however much that was", async () => {
    const [fresh, used] = [await World.create(ROUGH), await World.create(ROUGH)];
    // These patches share a cache key with the one at the origin.
    const period = 32768 * 15 * 0.5;
    for (let index = 0; index < 6000; index++) used.heightAt(index * 9, 3);
    for (const x of [1, 1 + period, 1, 1 - period])
      expect(used.heightAt(x, 2)).toBe(fresh.sampleHeights({ x, z: 2, columns: 1, rows: 1, spacing: 1 })[0]);
  });
});

describe("sampleHeights", () => {
  it.each([0.5, 0.3])("gives what heightAt gives, on and off a lattice of %f m", async (cellSize) => {
    const world = await World.create({ ...ROUGH, cellSize });
    const onLattice = fc.integer({ min: -900, max: 900 }).map((cells) => cells * world.definition.cellSize);
    const grid = fc.record({
      x: fc.oneof(onLattice, between(-500, 500)),
      z: onLattice,
      columns: fc.integer({ min: 1, max: 150 }),
      rows: fc.integer({ min: 1, max: 70 }),
      spacing: fc.constantFrom(world.definition.cellSize, 2 * world.definition.cellSize, 0.07, 0.8),
    });
    fc.assert(
      fc.property(grid, ({ x, z, columns, rows, spacing }) => {
        const expected = Float32Array.from({ length: columns * rows }, (_, index) =>
          world.heightAt(x + (index % columns) * spacing, z + Math.floor(index / columns) * spacing),
        );
        const heights = world.sampleHeights({ x, z, columns, rows, spacing });
        expect(heights.findIndex((height, index) => height !== expected[index])).toBe(-1);
      }),
    );
  });

  it("fills the start of an array that it is given, and nothing else", async () => {
    const world = await World.create(FLAT);
    const into = new Float32Array(8).fill(7);
    expect(world.sampleHeights({ x: 0, z: 0, columns: 3, rows: 2, spacing: 1 }, into)).toBe(into);
    expect([...into]).toEqual([0, 0, 0, 0, 0, 0, 7, 7]);
  });
});

describe("raycast", () => {
  function bruteForce(world, origin, direction, range) {
    const ray = new Ray(
      new Vector3().copyFromFloats(origin.x, origin.y, origin.z),
      direction.normalizeToNew(),
      range,
    );
    const corner = (x, z) => new Vector3(x, world.heightAt(x, z), z);
    let nearest = null;
    for (let z = Math.floor(origin.z - range); z < origin.z + range; z += 0.5) {
      for (let x = Math.floor(origin.x - range); x < origin.x + range; x += 0.5) {
        const [east, north] = [corner(x + 0.5, z), corner(x, z + 0.5)];
        for (const third of [corner(x, z), corner(x + 0.5, z + 0.5)]) {
          const distance = ray.intersectsTriangle(east, north, third)?.distance;
          if (distance >= 0 && distance < (nearest ?? Infinity)) nearest = distance;
        }
      }
    }
    return nearest;
  }

  it("finds what a test of every triangle finds", async () => {
    const world = await World.create(CLIFFS);
    const outcomes = { hits: 0, misses: 0 };
    const part = between(-1, 1);
    const agrees = (x, z, height, dx, dy, dz) => {
      const origin = { x, y: world.heightAt(x, z) + height, z };
      const direction = new Vector3(dx, dy - 0.3, dz + 1e-3);
      const [hit, expected] = [
        world.raycast(origin, direction, 15),
        bruteForce(world, origin, direction, 15),
      ];
      outcomes[hit ? "hits" : "misses"]++;
      if (expected === null) return void expect(hit).toBeNull();
      // Babylon widens each triangle by a thousandth.
      expect(hit.distance).toBeCloseTo(expected, 2);
      expect(hit.point.y).toBeCloseTo(world.heightAt(hit.point.x, hit.point.z), 8);
    };
    fc.assert(fc.property(between(-99, 99), between(-99, 99), between(0.1, 6), part, part, part, agrees), {
      numRuns: 120,
    });
    expect(Math.min(outcomes.hits, outcomes.misses)).toBeGreaterThan(15);
  });

  it("never slips between triangles, along lattice lines or diagonals", async () => {
    const world = await World.create(ROUGH);
    for (const [x, z] of [
      [0, 0],
      [1, 0],
      [0, -1],
      [1, -1],
      [-1, -1],
    ]) {
      for (let start = -15; start <= 15; start += 0.5) {
        const hit = world.raycast({ x: start, y: 70, z: -7.5 }, { x, y: -1, z });
        expect(hit.point.y).toBeCloseTo(world.heightAt(hit.point.x, hit.point.z), 8);
      }
    }
  });

  it("hits a known plane kilometres away, and reports its normal and material", async () => {
    const world = await World.create(...tiltedPlane(0.125, 0));
    const hit = world.raycast({ x: 0, y: 400, z: 3 }, { x: 1e-200, y: 0, z: 0 });
    expect(hit.distance).toBeCloseTo(3200, 6);
    expect(hit.normal).toEqual(world.normalAt(3200, 3));
    expect(hit.material).toBe("soil");
    expect(world.raycast({ x: 0, y: 400, z: 3 }, { x: 5, y: 0, z: 0 }, 3199)).toBeNull();
  });

  it("hits at once from inside the ground, and not at all when it leaves the surface", async () => {
    const world = await World.create(FLAT);
    expect(world.raycast({ x: 1, y: -5, z: 2 }, UP)).toMatchObject({
      distance: 0,
      point: { x: 1, y: -5, z: 2 },
    });
    expect(world.raycast(ORIGIN, UP)).toBeNull();
    expect(world.raycast({ x: 0, y: 0.5, z: 0 }, { x: 1, y: 0, z: 0 }, Number.MAX_VALUE)).toBeNull();
    expect(
      world.raycast({ x: 0, y: 500_000, z: 0 }, { x: 0, y: -1, z: 0 }, Number.MAX_VALUE).distance,
    ).toBeCloseTo(500_000, 6);
  });
});

describe("a bad argument", () => {
  const GRID = { x: 0, z: 0, columns: 2, rows: 2, spacing: 1 };
  it.each([
    [(world) => world.heightAt(NaN, 0), "invalid-argument", "x must be a finite number, got NaN."],
    [(world) => world.heightAt(0), "invalid-argument", "z must be a finite number, got undefined."],
    [(world) => world.heightAt(0, 0, NaN), "invalid-argument", "belowY must be"],
    [(world) => world.heightAt(1e300, 0), "limit-exceeded", "x must lie within 1000000000 m of the origin"],
    [(world) => world.normalAt(0, Infinity), "invalid-argument", "z must be a finite number, got Infinity."],
    [
      (world) => world.isSolid({ x: 0, y: "1", z: 0 }),
      "invalid-argument",
      'point.y must be a finite number, got "1".',
    ],
    [
      (world) => world.materialAt(null),
      "invalid-argument",
      "point must be an object with x, y and z, got null.",
    ],
    [(world) => world.raycast(ORIGIN, ORIGIN), "invalid-argument", "direction must have a length"],
    [
      (world) => world.raycast(ORIGIN, { ...UP, x: NaN }),
      "invalid-argument",
      "direction.x must be a finite number",
    ],
    [
      (world) => world.raycast(ORIGIN, UP, -1),
      "invalid-argument",
      "maxDistance must be a number of 0 or more, got -1.",
    ],
    [
      (world) => world.sampleHeights({ ...GRID, columns: 1e6, rows: 1e6 }),
      "limit-exceeded",
      "got 1000000 × 1000000",
    ],
    [
      (world) => world.sampleHeights({ ...GRID, rows: 1.5 }),
      "invalid-argument",
      "grid.rows must be a whole number",
    ],
    [
      (world) => world.sampleHeights({ ...GRID, spacing: 0 }),
      "invalid-argument",
      "grid.spacing must be above 0",
    ],
    [
      (world) => world.sampleHeights({ ...GRID, spacing: 1e30 }),
      "limit-exceeded",
      "grid.columns × grid.spacing",
    ],
    [
      (world) => world.sampleHeights(GRID, new Float32Array(3)),
      "invalid-argument",
      "into.length must be at least 4, got 3.",
    ],
  ])("is refused by name: %#", async (query, code, message) => {
    const world = await World.create(FLAT);
    await expectRefusal(() => query(world), code, message);
  });
});
