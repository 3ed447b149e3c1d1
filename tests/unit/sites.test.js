import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { World } from "../../src/core.ts";
import { resolveDefinition } from "../../src/io/resolve-definition.ts";
import { expectRefusal } from "../support/refusal.js";
import { PAVED, place, square } from "../support/roads.js";
import { at, COAST, FLAT, ROUGH, tiltedPlane } from "../support/worlds.js";

const ELL = [
  place(0.2, 0.3),
  place(30.1, 0.3),
  place(30.1, 10.4),
  place(10.3, 10.4),
  place(10.3, 30.2),
  place(0.2, 30.2),
];
const BOW_TIE = [place(0, 0), place(10, 10), place(10, 0), place(0, 10)];

describe("a site", () => {
  it("is exactly level up to its very edge, and leaves the land beyond its falloff alone", async () => {
    const world = await World.create({
      ...ROUGH,
      sites: [{ name: "yard", points: ELL, height: 7.25, falloff: 3 }],
    });
    const bare = await World.create(ROUGH);
    expect(world.sites).toEqual([{ name: "yard", points: ELL, height: 7.25, falloff: 3 }]);
    for (const { x, z } of [...ELL, place(5.1, 20.7), place(22.2, 4.9)])
      expect(world.heightAt(x, z)).toBe(7.25);
    for (const { x, z } of [place(20, 20), place(-4.5, 9), place(35, 5)])
      expect(world.heightAt(x, z)).toBe(bare.heightAt(x, z));
  });

  it("lies at the mean of the ground, with an edge of about 30°", async () => {
    const world = await World.create(...tiltedPlane(0.1, 0, { sites: [{ points: square(200, 0, 40) }] }));
    expect(world.sites[0].height).toBeCloseTo(20, 2);
    const heights = [...world.sampleHeights({ x: 230, z: 0, columns: 40, rows: 1, spacing: 1 })];
    const rises = heights.slice(1).map((height, step) => height - heights[step]);
    expect(Math.min(...rises)).toBe(0);
    expect(Math.atan(Math.max(...rises))).toBeCloseTo(0.6, 0);
  });

  it("keeps above the sea", async () => {
    const world = await World.create({ ...COAST, sites: [{ points: square(-60, 0, 10) }] });
    expect([world.heightAt(-60, 0), world.waterLevelAt(-60, 0)]).toEqual([100.75, null]);
  });

  it("stays level beside a higher site and a road's embankment", async () => {
    const world = await World.create({
      ...FLAT,
      sites: [
        { points: square(0, 0, 10), height: 1 },
        { points: square(26, 0, 10), height: 6, falloff: 30 },
      ],
      roads: [{ points: [-40, -20, 0, 20, 40].map((x) => place(x, 22, { y: 12 })) }],
    });
    for (const { points, height } of world.sites)
      for (const { x, z } of points) expect(world.heightAt(x, z)).toBe(height);
  });

  it("is painted, bare of plants, and a measure for masks", async () => {
    const world = await World.create({
      ...FLAT,
      materials: [PAVED[0], { name: "road", where: [{ by: "site", from: 4.01, to: 4 }] }, PAVED[2]],
      sites: [{ points: square(0, 0, 10), material: "sand", clearance: 3 }],
      scatter: [{ name: "posts", density: 0.5, onSites: false }],
    });
    expect([0, 13, 15].map((x) => world.materialAt(at(x, 1, 0)))).toEqual(["sand", "road", "grass"]);
    const gaps = world
      .scatterIn({ minX: -20, minZ: -10, maxX: 20, maxZ: 10 })
      .map(({ position }) => Math.abs(position.x));
    expect(Math.min(...gaps)).toBeGreaterThan(13);
    expect(Math.min(...gaps)).toBeLessThan(14);
  });

  it("keeps the game's own items and clears plants, unless a layer says otherwise", async () => {
    const nodes = (asset) => [
      { op: "grid", spacing: 4 },
      { op: "asset", asset },
    ];
    const world = await World.create({
      ...FLAT,
      sites: [{ points: square(0, 0, 10) }],
      roads: [{ points: [place(-50, 102), place(50, 102)], width: 6 }],
      assets: [{ name: "chest" }],
      scatter: [
        { name: "chests", nodes: nodes("chest") },
        { name: "bushes", nodes: nodes("bush") },
        { name: "wild chests", nodes: nodes("chest"), onSites: false },
        { name: "hedges", nodes: nodes("bush"), onSites: true },
      ],
    });
    const countsIn = (minZ, maxZ) =>
      world.definition.scatter.map(
        ({ name }) => world.scatterIn({ minX: -8, maxX: 8, minZ, maxZ }, name).length,
      );
    expect(countsIn(-8, 8)).toEqual([16, 0, 0, 16]);
    expect(countsIn(100, 104)).toEqual([0, 0, 0, 0]);
  });
});

describe("a polygon", () => {
  it.each([
    ["sites[0].points", (points) => ({ sites: [{ points }] })],
    ["editable[0]", (points) => ({ editable: [points] })],
    ["protected[0]", (points) => ({ protected: [points] })],
    [
      "materials[1].where[0].points",
      (points) => ({ materials: [PAVED[0], { name: "sand", where: [{ by: "polygon", points }] }] }),
    ],
    [
      "points",
      (points) => ({ scatter: [{ name: "orchard", nodes: [{ op: "polygon", points, spacing: 3 }] }] }),
    ],
  ])("that crosses itself is refused as %s", (path, partOf) =>
    expectRefusal(
      () => World.create({ ...FLAT, ...partOf(BOW_TIE) }),
      "invalid-definition",
      `${path} must not cross itself, but the edge from corner 0 crosses the one from corner 2.`,
    ),
  );

  it.each([
    [[place(0, 0), place(5, 5), place(9, 9)], "all of its corners lie on one line"],
    [[place(0, 0), place(5, 5), place(5, 5)], "must have 3 or more different corners, got 2."],
    [[place(0, 0), place(5, 5), place(10, 10), place(10, 0), place(0, 10)], "must not cross itself"],
    [
      [place(0, 0), place(5, 5), place(10, 10), place(10, 0), place(5, 5), place(0, 10)],
      "must not cross itself",
    ],
  ])("such as %j is refused", (points, message) =>
    expectRefusal(() => World.create({ ...FLAT, sites: [{ points }] }), "invalid-definition", message),
  );

  it("may touch itself, where a slit leads to a hole", async () => {
    const [outer, inner] = [square(0, 0, 30), square(0, 0, 15).reverse()];
    const points = [...outer, outer[0], inner[3], ...inner];
    const world = await World.create({ ...FLAT, sites: [{ points, height: 2, falloff: 1 }] });
    expect([world.heightAt(22, 0), world.heightAt(0, 0)]).toEqual([2, 0]);
  });

  it("passes if its corners go round a point, either way and with the first repeated", () => {
    const radii = fc.array(fc.integer({ min: 1, max: 500 }), { minLength: 3, maxLength: 40 });
    const passes = (lengths, turn) => {
      const step = (turn * 2 * Math.PI) / lengths.length;
      const points = lengths.map((length, index) =>
        place(length * Math.cos(step * index), length * Math.sin(step * index)),
      );
      expect(resolveDefinition({ ...FLAT, protected: [[...points, points[0]]] }).protected[0]).toHaveLength(
        points.length + 1,
      );
    };
    fc.assert(fc.property(radii, fc.constantFrom(-1, 1), passes));
  });
});
