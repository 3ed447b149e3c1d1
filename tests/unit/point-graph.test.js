import { Quaternion, Vector3 } from "@babylonjs/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { PointGraph, presets, World } from "../../src/core.ts";
import { apart, byId, idsOf, square } from "../support/groves.js";
import { CLIFFS, FLAT, mapOf, ROUGH, tiltedPlane } from "../support/worlds.js";

const AREA = square(-50, -40, 100);

async function itemsOf(nodes, { area = AREA, ground = FLAT, ...rest } = {}) {
  const [definition, options] = [ground].flat();
  const world = await World.create({ ...definition, scatter: [{ name: "things", nodes }], ...rest }, options);
  return byId(world.scatterIn(area, "things"));
}

function nearestPair(items) {
  let nearest = Infinity;
  items.forEach((a, index) => {
    for (let other = 0; other < index; other++)
      nearest = Math.min(nearest, apart(a.position, items[other].position));
  });
  return nearest;
}

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const upOf = ({ rotation: { x, y, z, w } }) =>
  Vector3.Up().applyRotationQuaternion(new Quaternion(x, y, z, w));

describe("any split of an area", () => {
  const TANGLE = {
    ...CLIFFS,
    subgraphs: [
      {
        name: "clump",
        parameters: { reach: 2 },
        nodes: [{ op: "cluster", count: [0, 4], radius: "$reach" }],
      },
    ],
    scatter: [
      { name: "trees", asset: "palm", spacing: 5, materials: ["grass"] },
      {
        name: "tangle",
        nodes: [
          { op: "grid", name: "rows", spacing: 7.3, jitter: 1 },
          { op: "subgraph", name: "clumps", graph: "clump", with: { reach: 9 } },
          { op: "layer", layer: "trees" },
          { op: "subgraph", name: "seedlings", graph: "clump" },
          { op: "jitter", name: "even", density: 0.05 },
          { op: "union", inputs: ["clumps", "seedlings", "even", "rows"] },
          { op: "prune", distance: 1.5 },
          { op: "exclude", layer: "trees", distance: 1 },
          { op: "filter", where: [{ by: "curvature", from: -0.3, to: 0.1 }] },
          { op: "vary", tilt: 0.3, scale: [1, 2] },
          { op: "align" },
        ],
      },
    ],
  };

  it("gives the same items as the whole, near the origin and 1,000 km out", async () => {
    const [whole, parts] = await Promise.all([World.create(TANGLE), World.create(TANGLE)]);
    const cut = fc.oneof(fc.double({ min: 0, max: 80, noNaN: true }), fc.constantFrom(8, 40, 72));
    const property = fc.property(fc.constantFrom(-40, 1e6 - 8), cut, cut, (start, across, down) => {
      const [xs, zs] = [across, down].map((at) => [start, start + at, start + 80]);
      const pieces = [0, 1, 2, 3].flatMap((part) => {
        const [x, z] = [part & 1, part >> 1];
        return parts.scatterIn({ minX: xs[x], maxX: xs[x + 1], minZ: zs[z], maxZ: zs[z + 1] });
      });
      expect(pieces.length).toBeGreaterThan(100);
      expect(byId(pieces)).toEqual(byId(whole.scatterIn(square(start, start, 80))));
      expect(new Set(idsOf(pieces)).size).toBe(pieces.length);
    });
    fc.assert(property, { numRuns: 12, seed: 4 });
  });

  it("keeps blue noise's spacing across its borders", async () => {
    const world = await World.create({ ...FLAT, scatter: [{ name: "posts", spacing: 1.7 }] });
    const tiles = Array.from({ length: 4 }, (_, at) => square(35 * (at & 1) - 30, 35 * (at >> 1) - 30, 35));
    const nearest = nearestPair(tiles.flatMap((tile) => world.scatterIn(tile)));
    expect(nearest).toBeGreaterThanOrEqual(1.7);
    expect(nearest).toBeLessThan(1.72);
  });

  it("lets every item be found again by its id", async () => {
    const world = await World.create(TANGLE);
    for (const item of world.scatterIn(square(20, -30, 25))) expect(world.scatterItem(item.id)).toEqual(item);
  });
});

describe("samplers", () => {
  it.each([
    [{ op: "jitter" }, [0.003, 0.2, 1.5]],
    [{ op: "blueNoise", spacing: 1 }, [0.01, 0.2, 0.4]],
  ])("%o gives the density asked for, and more of it only adds points", async (node, densities) => {
    const area = square(0, 0, 160);
    let thinner = [];
    for (const density of densities) {
      const graph = await PointGraph.create({ seed: 2, nodes: [{ ...node, density }] });
      const { count, ids, x, z } = graph.run(area);
      expect(count / (density * 160 * 160)).toBeCloseTo(1, 0.8);
      const places = new Set(ids.map((id, at) => `${id} ${x[at]} ${z[at]}`));
      expect(thinner.filter((place) => !places.has(place))).toEqual([]);
      thinner = [...places];
    }
  });

  it("jitter puts one point in each square of its density", async () => {
    const items = await itemsOf([{ op: "jitter", density: 0.25 }], { area: square(-64, -64, 128) });
    const squares = items.map(({ position: { x, z } }) => `${Math.floor(x / 2)} ${Math.floor(z / 2)}`);
    expect([items.length, new Set(squares).size]).toEqual([64 * 64, 64 * 64]);
  });

  it("a grid has a point in the middle of each cell", async () => {
    const items = await itemsOf([{ op: "grid", spacing: 10 }], { area: square(-10, 0, 20) });
    const places = items.map(({ position }) => `${position.x} ${position.z}`);
    expect(places.sort()).toEqual(["-5 15", "-5 5", "5 15", "5 5"]);
  });

  it("a polygon is filled up to its edges and no further", async () => {
    const points = [
      { x: 0, z: 0 },
      { x: 40, z: 0 },
      { x: 0, z: 30 },
    ];
    const items = await itemsOf([{ op: "polygon", points, density: 2 }]);
    expect(items.every(({ position: { x, z } }) => x >= 0 && z >= 0 && x / 40 + z / 30 <= 1 + 1e-9)).toBe(
      true,
    );
    expect(items.length / (2 * 600)).toBeCloseTo(1, 1.5);
  });
});

describe("roots", () => {
  const map = mapOf(9, 9, (column, row) => 7 * Math.sin(column * row));
  const mapped = [
    { seed: 1, terrain: [{ op: "heightmap", source: "map", area: AREA }] },
    { heightmaps: { map } },
  ];

  it.each([
    ["temperate", [presets.temperate({ seed: 3 })], 900_000],
    ["warped cliffs", [CLIFFS], -50],
    ["a heightmap", mapped, -50],
  ])("are exactly the ground's height on %s", async (_, [definition, options], start) => {
    const world = await World.create({ ...definition, scatter: [{ name: "posts", density: 0.1 }] }, options);
    const items = world.scatterIn(square(start, start, 90));
    expect(items.length).toBeGreaterThan(700);
    expect(items.filter(({ position: { x, y, z } }) => y !== world.heightAt(x, z))).toEqual([]);
  });
});

describe("filters", () => {
  const seeds = { op: "jitter", density: 0.3 };

  it("on height and slope keep what the ground's own queries say", async () => {
    const world = await World.create(ROUGH);
    const all = await itemsOf([seeds], { ground: ROUGH });
    const filtered = (mask) => itemsOf([seeds, { op: "filter", where: [mask] }], { ground: ROUGH });
    const level = mean(all.map(({ position }) => position.y));
    expect(await filtered({ by: "height", from: level, to: level })).toEqual(
      all.filter(({ position }) => position.y > level),
    );

    const slopeAt = ({ position }) => {
      const [x, z] = [position.x, position.z].map((at) => Math.round(at * 2) / 2);
      const here = world.heightAt(x, z);
      return Math.atan(Math.hypot(world.heightAt(x + 1, z) - here, world.heightAt(x, z + 1) - here));
    };
    const steep = new Set(idsOf(await filtered({ by: "slope", from: 0.3, to: 0.3 })));
    expect(steep.size).toBeGreaterThan(300);
    const wrong = all.filter(
      (item) => steep.has(item.id) !== slopeAt(item) > 0.3 && Math.abs(slopeAt(item) - 0.3) > 1e-4,
    );
    expect(wrong).toEqual([]);
  });

  it("on curvature, and the same mask on a material, find the crests", async () => {
    const where = [{ by: "curvature", from: 0.03, to: 0.03 }];
    const ground = { ...ROUGH, materials: [{ name: "soil" }, { name: "crest", where }] };
    const world = await World.create(ground);
    const crests = new Set(idsOf(await itemsOf([seeds, { op: "filter", where }], { ground })));
    expect(crests.size).toBeGreaterThan(300);
    for (const { id, position } of await itemsOf([seeds], { ground })) {
      const [x, z] = [position.x, position.z].map((at) => Math.round(at * 2) / 2);
      const around =
        world.heightAt(x + 4, z) +
        world.heightAt(x - 4, z) +
        world.heightAt(x, z + 4) +
        world.heightAt(x, z - 4);
      const isCrest = (4 * world.heightAt(x, z) - around) / 16 > 0.03;
      expect([crests.has(id), world.materialAt(position) === "crest"]).toEqual([isCrest, isCrest]);
    }
  });

  it("on a material keep only points that stand on it", async () => {
    const world = await World.create({
      ...CLIFFS,
      scatter: [{ name: "moss", density: 0.3, materials: ["rock"] }],
    });
    const items = world.scatterIn(AREA);
    expect(items.length).toBeGreaterThan(200);
    expect(new Set(items.map(({ position }) => world.materialAt(position)))).toEqual(new Set(["rock"]));
  });

  it("with a named noise split the points between two layers", async () => {
    const half = (name, from, to) => ({
      name,
      density: 1,
      where: [{ by: "noise", name: "soil", wavelength: 30, from, to }],
    });
    const world = await World.create({
      ...FLAT,
      scatter: [half("heather", 0.1, 0.11), half("sedge", -0.1, -0.11)],
    });
    const [heather, sedge] = ["heather", "sedge"].map((layer) => world.scatterIn(square(0, 0, 60), layer));
    expect(Math.min(heather.length, sedge.length)).toBeGreaterThan(200);
    expect(heather.some((a) => sedge.some((b) => apart(a.position, b.position) < 1))).toBe(false);
  });

  it("thin points by a remapped density", async () => {
    const nodes = [
      { op: "jitter", density: 1 },
      { op: "density", where: [{ by: "height", from: 0, to: 0 }] },
      { op: "remap", to: [0.8, 0.2] },
      { op: "thin" },
    ];
    const items = await itemsOf(nodes, { ground: tiltedPlane(0.1, 0) });
    const [low, high] = [-1, 1].map(
      (side) => items.filter(({ position }) => position.x * side > 0).length / 5000,
    );
    expect([low, high]).toEqual([expect.closeTo(0.8, 1.3), expect.closeTo(0.2, 1.3)]);
  });
});

describe("sets of points", () => {
  const seeds = { op: "jitter", name: "all", density: 0.1 };
  const disc = (name, x) => ({
    op: "filter",
    name,
    input: "all",
    where: [{ by: "distance", x, from: 25.001, to: 25 }],
  });
  const discs = [seeds, disc("west", -10), disc("east", 10)];

  it.each([
    [{ op: "union", inputs: ["west", "east"] }, (west, east) => west || east],
    [{ op: "intersection", input: "west", other: "east" }, (west, east) => west && east],
    [{ op: "difference", input: "west", other: "east" }, (west, east) => west && !east],
  ])("%o matches them by id", async (node, holds) => {
    const isIn = ({ position }, x) => apart(position, { x, z: 0 }) <= 25;
    const expected = (await itemsOf([seeds])).filter((item) => holds(isIn(item, -10), isIn(item, 10)));
    expect(await itemsOf([...discs, node])).toEqual(expected);
  });

  it.each(["intersection", "difference"])("%s with a distance agrees with brute force", async (op) => {
    const posts = { op: "blueNoise", name: "posts", spacing: 14 };
    const others = await itemsOf([posts], { area: square(-60, -50, 120) });
    const isNear = (item) => others.some((other) => apart(item.position, other.position) < 5);
    const expected = (await itemsOf([seeds])).filter((item) => isNear(item) === (op === "intersection"));
    expect(await itemsOf([posts, seeds, { op, other: "posts", distance: 5 }])).toEqual(expected);
  });

  it("pruning keeps points apart, and keeps those that were", async () => {
    const all = await itemsOf([seeds], { area: square(-60, -50, 120) });
    const pruned = await itemsOf([seeds, { op: "prune", distance: 2.5 }]);
    expect(nearestPair(pruned)).toBeGreaterThanOrEqual(2.5);
    const isLonely = (item) =>
      all.every((other) => other.id === item.id || apart(item.position, other.position) >= 2.5);
    const lonely = (await itemsOf([seeds])).filter(isLonely);
    expect(lonely.length).toBeGreaterThan(20);
    expect(idsOf(pruned)).toEqual(expect.arrayContaining(idsOf(lonely)));
  });

  it("clusters put children around each parent, with its attributes", async () => {
    const nodes = [
      { op: "grid", spacing: 20 },
      { op: "attribute", attribute: "family", range: [0, 1] },
      { op: "cluster", count: [2, 5], radius: 4 },
    ];
    const families = new Map();
    for (const { position, attributes } of await itemsOf(nodes, { area: square(0, 0, 200) })) {
      const parent = { x: Math.floor(position.x / 20) * 20 + 10, z: Math.floor(position.z / 20) * 20 + 10 };
      expect(apart(position, parent)).toBeLessThanOrEqual(4);
      families.set(attributes.family, (families.get(attributes.family) ?? 0) + 1);
    }
    expect([families.size, new Set(families.values())]).toEqual([100, new Set([2, 3, 4, 5])]);
  });
});

describe("what stands on a point", () => {
  const seeds = { op: "jitter", density: 0.5 };

  it("is chosen by weight, and varies within the bounds given", async () => {
    const vary = {
      op: "vary",
      rotation: [0, 1],
      scale: [2, 3],
      tint: ["#ff0000", "#ff8000"],
      brightness: [0.5, 0.5],
    };
    const items = await itemsOf([seeds, { op: "asset", asset: { palm: 1, bush: 3, dead: 0 } }, vary]);
    expect(mean(items.map(({ asset }) => Number(asset === "palm")))).toBeCloseTo(0.25, 1.4);
    expect(new Set(items.map(({ asset, variant }) => asset + variant))).toEqual(
      new Set(["palm0", "palm1", "bush0", "bush1"]),
    );
    const span = (valueOf) =>
      [Math.min, Math.max].map((end) => Number(end(...items.map(valueOf)).toFixed(2)));
    expect(span(({ scale }) => scale.y)).toEqual([2, 3]);
    expect(span(({ rotation }) => 2 * Math.atan2(rotation.y, rotation.w))).toEqual([0, 1]);
    expect(["r", "g", "b"].map((part) => span(({ tint }) => tint[part]))).toEqual([
      [0.5, 0.5],
      [0, 0.11],
      [0, 0],
    ]);
  });

  it("aligns to the triangle under it, or leans no further than its tilt", async () => {
    const world = await World.create(ROUGH);
    const turned = { op: "vary", rotation: [0, 6] };
    for (const item of await itemsOf([seeds, turned, { op: "align" }], {
      ground: ROUGH,
      area: square(0, 0, 20),
    })) {
      const { x, y, z } = world.normalAt(item.position.x, item.position.z);
      expect(Vector3.Distance(upOf(item), new Vector3(x, y, z))).toBeLessThan(1e-6);
    }
    const leans = (await itemsOf([seeds, { ...turned, tilt: 0.4 }])).map((item) => Math.acos(upOf(item).y));
    expect(Math.max(...leans)).toBeCloseTo(0.4, 2);
  });

  it("has typed attributes, as columns too, and each node reports its count and time", async () => {
    const graph = await PointGraph.create({
      seed: 1,
      nodes: [
        { op: "grid", spacing: 2 },
        { op: "attribute", attribute: "loot", choices: ["gold", "nothing"] },
        { op: "attribute", attribute: "locked", choices: [true, false] },
        { op: "attribute", attribute: "x", range: [10, 20] },
        { op: "remap", attribute: "x", into: "scale", from: [10, 20], to: [1, 2] },
        { op: "filter", name: "inner", where: [{ by: "distance", from: 2.1, to: 2 }] },
      ],
    });
    const set = graph.run(square(-10, -10, 20));
    expect(set.nodes.map(({ node, count }) => `${node} ${count}`)).toEqual(
      ["grid 100", "attribute 100", "attribute2 100", "attribute3 100", "remap 100", "inner 4"].map(
        (row) => `points/${row}`,
      ),
    );
    expect(set.nodes.every(({ ms }) => Number.isFinite(ms))).toBe(true);
    for (let at = 0; at < set.count; at++) {
      const { loot, locked, x } = set.attributes;
      expect(set.item(at)).toMatchObject({
        id: set.ids[at],
        position: { x: set.x[at], y: 0, z: set.z[at] },
        attributes: { loot: loot[at], locked: locked[at], x: x[at] },
      });
      expect([typeof loot[at], typeof locked[at], set.scale[at]]).toEqual([
        "string",
        "boolean",
        expect.closeTo(x[at] / 10),
      ]);
    }
  });
});

describe("a change to a definition", () => {
  const area = square(60, 20, 70);
  const layersOf = async (change) => {
    const definition = presets.temperate({ seed: 7 });
    change(definition);
    const world = await World.create(JSON.parse(JSON.stringify(definition)));
    return Object.fromEntries(
      ["trees", "rocks", "grass"].map((layer) => [layer, byId(world.scatterIn(area, layer))]),
    );
  };

  it("of one layer moves no other, and a change of density renames nothing", async () => {
    const before = await layersOf(() => {});
    const after = await layersOf(({ scatter, assets }) => {
      scatter.find(({ name }) => name === "grass").nodes[0].density /= 3;
      scatter.reverse().unshift({ name: "palms", asset: "palm", spacing: 3 });
      assets.reverse();
    });
    expect(before.trees.length).toBeGreaterThan(10);
    expect([after.trees, after.rocks]).toEqual([before.trees, before.rocks]);
    const kept = new Set(idsOf(after.grass));
    expect(after.grass).toEqual(before.grass.filter(({ id }) => kept.has(id)));
    expect(after.grass.length / before.grass.length).toBeCloseTo(1 / 3, 1);
  });
});
