import { describe, expect, it } from "vitest";
import { findRoute, World } from "../../src/core.ts";
import { expectRefusal } from "../support/refusal.js";
import { place } from "../support/roads.js";
import { FLAT, tiltedPlane } from "../support/worlds.js";

const [WEST, EAST] = [place(-150.3, 0.4), place(151, 2)];
const hump = (value) => ({
  op: "arithmetic",
  operation: "add",
  value,
  where: [{ by: "distance", from: 70, to: 10 }],
});
const lengthOf = (points) =>
  points.slice(1).reduce((sum, { x, z }, at) => sum + Math.hypot(x - points[at].x, z - points[at].z), 0);

describe("findRoute", () => {
  it("goes straight over level ground, from one end to the other", async () => {
    const fractions = [];
    const points = await findRoute(await World.create(FLAT), WEST, EAST, {
      onProgress: (part) => fractions.push(part),
    });
    expect([points[0], points.at(-1)]).toEqual([WEST, EAST]);
    expect(lengthOf(points)).toBeCloseTo(lengthOf([WEST, EAST]), 0);
    expect([fractions, fractions.at(-1)]).toEqual([fractions.toSorted((a, b) => a - b), 1]);
  });

  it("goes round a steep hill", async () => {
    const world = await World.create({ ...FLAT, terrain: [hump(40)] });
    const points = await findRoute(world, WEST, EAST);
    expect(Math.max(...points.map(({ x, z }) => world.heightAt(x, z)))).toBeLessThan(2);
    // Two tangents to the hill's foot and the arc between them come to 335 m.
    expect(lengthOf(points)).toBeLessThan(345);
  });

  it("goes round water, unless water is cheap", async () => {
    const world = await World.create({ ...FLAT, terrain: [hump(-3)], water: { seaLevel: -0.2 } });
    const isWet = async (options) =>
      (await findRoute(world, WEST, EAST, options)).some(({ x, z }) => world.heightAt(x, z) < -0.5);
    expect([await isWet(), await isWet({ waterCost: 1 })]).toEqual([false, true]);
  });

  it("climbs a hillside in a few long legs, where a road needs far less digging", async () => {
    const area = { minX: -100, minZ: -10, maxX: 100, maxZ: 190 };
    const options = { maxGrade: 0.1, area };
    const points = await findRoute(
      await World.create(...tiltedPlane(0, 0.3)),
      place(0, 0),
      place(0, 180),
      options,
    );
    const turns = points
      .slice(2)
      .filter(({ x }, at) => (x - points[at + 1].x) * (points[at + 1].x - points[at].x) < 0);
    expect(turns.length).toBeLessThan(5);
    expect(points.every(({ x }) => Math.abs(x) <= 100)).toBe(true);
    const deepestOf = async (road) => {
      const world = await World.create(...tiltedPlane(0, 0.3, { roads: [{ points: road, maxGrade: 0.1 }] }));
      return Math.max(
        ...world.roads[0].spline.sample(5).map(({ position: { y, z } }) => Math.abs(y - 0.3 * z)),
      );
    };
    expect(await deepestOf(points)).toBeLessThan(0.4 * (await deepestOf([points[0], points.at(-1)])));
  });

  it("joins two places within one sample", async () => {
    expect(await findRoute(await World.create(FLAT), place(0, 0), place(2, 0))).toEqual([
      place(0, 0),
      place(2, 0),
    ]);
  });

  it("stops when it is aborted", async () => {
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort("enough"), spacing: 2 };
    await expect(findRoute(await World.create(FLAT), WEST, EAST, options)).rejects.toBe("enough");
  });

  it.each([
    [[WEST, WEST], "invalid-argument", "The distance between from and to must be 1 m or more, got 0."],
    [[WEST, { x: 1 }], "invalid-argument", "to.z must be a finite number"],
    [
      [WEST, EAST, { maxGrade: 0 }],
      "invalid-argument",
      "options.maxGrade must be a number from 0.005 to 1, got 0.",
    ],
    [
      [WEST, EAST, { area: { minX: 0, minZ: 0, maxX: 200, maxZ: 50 } }],
      "invalid-argument",
      "from must be inside options.area",
    ],
    [[WEST, EAST, { spacing: 0.5 }], "limit-exceeded", "more than the limit of 640 × 640"],
    [[WEST, EAST, { spacing: 900 }], "invalid-argument", "a route needs 2 × 2"],
  ])("refuses %j", (given, code, message) =>
    expectRefusal(async () => findRoute(await World.create(FLAT), ...given), code, message),
  );
});
