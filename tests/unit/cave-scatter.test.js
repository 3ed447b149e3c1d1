import { describe, expect, it } from "vitest";
import { axesOf } from "../../src/base/solids.ts";
import { along, dot } from "../../src/base/geometry.ts";
import { MemorySink, Streamer, World } from "../../src/core.ts";
import { byId, idsOf, square } from "../support/groves.js";
import { at, FLAT } from "../support/worlds.js";

const RADIUS = 8;
const AREA = square(-40, -40, 80);
const ALL = ["floor", "wall", "roof"];
const SMOOTH = { wavelength: 9, amplitude: 0 };
const ballAt = (center) => ({ op: "chamber", center, size: at(16, 16, 16), noise: SMOOTH });
const CENTER = at(3, -30, -2);
const caveOf = (node, more = {}, ...nodes) => ({
  ...FLAT,
  volumes: [ballAt(CENTER)],
  scatter: [{ name: "rock", nodes: [{ op: "cave", density: 1, on: ALL, ...node }, ...nodes] }],
  ...more,
});
const upOf = ({ rotation }) => axesOf(rotation)[1];
const inward = ({ position }) => along(at(0, 0, 0), along(CENTER, position, -1), 1 / RADIUS);
const nearest = (items, way) => items.reduce((a, b) => (dot(inward(a), way) < dot(inward(b), way) ? a : b));

describe("the cave node", () => {
  // A zone of a ball has the share of its area that it has of its height.
  it.each([
    ["floor", 0.15, [0.7, 1]],
    ["wall", 0.6, [-0.5, 0.7]],
    ["roof", 0.25, [-1, -0.5]],
  ])("covers the %s of a round chamber evenly", async (face, share, [least, most]) => {
    const world = await World.create(caveOf({ on: [face], density: 4 }));
    const items = world.scatterIn(AREA);
    expect(Math.abs(items.length / (4 * 4 * Math.PI * RADIUS ** 2 * share) - 1)).toBeLessThan(0.1);
    for (const item of items) {
      const up = upOf(item);
      expect(dot(up, inward(item))).toBeGreaterThan(0.97);
      expect(up.y >= least - 1e-6 && up.y <= most + 1e-6).toBe(true);
      expect([-0.01, 0.01].map((step) => world.isSolid(along(item.position, up, step)))).toEqual([
        true,
        false,
      ]);
    }
  });

  it("stands upright and hangs straight at an align of 0, and still turns", async () => {
    const world = await World.create(
      caveOf({ on: ["floor", "roof"], align: 0 }, {}, { op: "vary", rotation: [0, 6] }),
    );
    const items = world.scatterIn(AREA);
    for (const item of items) expect(upOf(item).y).toBeCloseTo(item.position.y > CENTER.y ? -1 : 1, 9);
    expect(new Set(items.map(({ rotation }) => rotation.x + rotation.y)).size).toBe(items.length);
  });

  it.each([0, 500_000])(
    "gives the same items in any split of real caves at x = %i, and only adds at a higher density",
    async (x) => {
      const terrain = [{ op: "noise", wavelength: 90, amplitude: 9 }];
      const volumes = [
        { op: "tunnel", points: [at(x - 30, 12, 3), at(x, -20, 0), at(x + 25, -22, 20)], radius: 3 },
      ];
      const [few, many] = await Promise.all(
        [0.3, 1].map((density) => World.create(caveOf({ density }, { terrain, volumes }))),
      );
      const whole = byId(few.scatterIn(square(x - 40, -40, 80)));
      const strips = [-40, -12, 3.3, 20].flatMap((from, index, all) =>
        few.scatterIn({ minX: x + from, maxX: x + (all[index + 1] ?? 40), minZ: -40, maxZ: 40 }),
      );
      expect(new Set(idsOf(whole)).size).toBeGreaterThan(200);
      expect(byId(strips)).toEqual(whole);
      expect(whole.map(({ id }) => many.scatterItem(id))).toEqual(whole);
    },
  );

  it("goes by the rock's material, and ignores the sea, sites, roads and walls above", async () => {
    const materials = [{ name: "soil" }, { name: "gold" }];
    const ore = await World.create(
      caveOf({ materials: ["gold"] }, { materials, underground: [{ material: "gold", depth: 31 }] }),
    );
    const all = (await World.create(caveOf({}))).scatterIn(AREA);
    const onGold = all.filter((item) => ore.materialAt(along(item.position, upOf(item), -1e-7)) === "gold");
    expect(onGold.length / all.length).toBeCloseTo(0.45, 1);
    expect(idsOf(ore.scatterIn(AREA))).toEqual(idsOf(onGold));
    const corners = [
      { x: -9, z: -9 },
      { x: 9, z: -9 },
      { x: 0, z: 9 },
    ];
    for (const more of [
      { water: { seaLevel: 3 } },
      { sites: [{ points: corners }] },
      {
        roads: [
          {
            points: [
              { x: -50, z: 0 },
              { x: 50, z: 0 },
            ],
          },
        ],
      },
      { structures: [{ id: "wall", type: "wall", path: { points: corners } }] },
    ])
      expect(idsOf((await World.create(caveOf({}, more))).scatterIn(AREA))).toEqual(idsOf(all));
  });

  it("keeps the road in a tunnel clear, and leaves rocks in the open bare", async () => {
    const terrain = [
      { op: "arithmetic", operation: "add", value: 60, where: [{ by: "distance", from: 45, to: 15 }] },
    ];
    const roads = [
      {
        points: [
          { x: -90, z: 0 },
          { x: 90, z: 0 },
        ],
        tunnelBelow: 10,
      },
    ];
    const volumes = [{ op: "rock", center: at(0, 3, 70), size: at(9, 9, 9) }];
    const world = await World.create(caveOf({}, { terrain, roads, volumes }));
    const places = world.scatterIn(square(-80, -80, 160)).map(({ position }) => position);
    expect(places.length).toBeGreaterThan(100);
    expect(places.filter(({ z }) => z > 30)).toEqual([]);
    expect(places.filter(({ x, y, z }) => Math.abs(z) < 2 && y < world.heightAt(x, 0, y) + 0.3)).toEqual([]);
  });

  it("lets clusters spread over the floor", async () => {
    const nodes = [
      { op: "cluster", count: [5, 5], radius: 2 },
      { op: "project", range: 3 },
    ];
    const world = await World.create(caveOf({ on: ["floor"], density: 0.2 }, {}, ...nodes));
    const items = world.scatterIn(AREA);
    expect(items.length).toBeGreaterThan(50);
    for (const { position } of items)
      expect(position.y).toBe(world.heightAt(position.x, position.z, CENTER.y));
  });
});

describe.each([
  ["floor", at(0, 1, 0)],
  ["wall", at(1, 0, 0)],
  ["roof", at(0, -1, 0)],
])("an item on a %s", (face, way) => {
  const create = async (onEdit) => {
    const world = await World.create(caveOf({}, { assets: [{ name: "rock", onEdit, footprint: 0 }] }));
    const before = byId(world.scatterIn(AREA));
    return { world, before, item: nearest(before, along(at(0, 0, 0), way, -1)) };
  };

  it.each(["dig", "fill"])("goes with a %s at its root, in saves too, and comes back by undo", async (op) => {
    const { world, before, item } = await create("remove");
    const { removedScatter } = world.edit({ op, center: item.position, radius: 1.5 });
    const gapOf = ({ position }) => Math.hypot(...Object.values(along(position, item.position, -1)));
    expect(idsOf(removedScatter)).toEqual(
      expect.arrayContaining(idsOf(before.filter((one) => gapOf(one) < 1))),
    );
    expect(Math.max(...removedScatter.map(gapOf))).toBeLessThan(2.5);
    const loaded = await World.create(world.definition);
    await loaded.load(await world.save());
    expect(loaded.scatterIn(AREA).length).toBe(before.length - removedScatter.length);
    world.undo();
    expect(byId(world.scatterIn(AREA))).toEqual(before);
  });

  it("falls to the floor if it settles, and ignores the surface above", async () => {
    const { world, before, item } = await create("settle");
    const { x, y, z } = item.position;
    world.edit({ op: "raise", center: at(x, 0, z), radius: 9, amount: 4 });
    world.edit({ op: "dig", center: at(x, 0, z), radius: 5 });
    expect(byId(world.scatterIn(AREA))).toEqual(before);
    world.edit({ op: "dig", center: item.position, radius: 1.5 });
    const floor = world.heightAt(x, z, y);
    expect([world.scatterItem(item.id).position.y, floor < y - 1]).toEqual([expect.closeTo(floor, 6), true]);
  });
});

it.each([0, 1])(
  "with %i workers, a stream draws them in their places, as dark as the cave is now",
  async (workers) => {
    const world = await World.create(caveOf({ density: 0.2 }, {}, { op: "transform", width: [2, 2] }));
    const sink = new MemorySink();
    const streamer = new Streamer(world, sink, { viewDistance: 100, workers });
    streamer.addSource(() => ({ position: CENTER }));
    const expectToShowTheWorld = async () => {
      await streamer.whenIdle();
      const drawn = [...sink.pieces.values()].flatMap(({ kind, origin, instances }) =>
        Array.from({ length: kind === "foliage" ? instances.length / 12 : 0 }, (_, index) => {
          const [x, y, z, , ...rest] = instances.subarray(12 * index, 12 * index + 12);
          const shelter = ((((rest[7] % 1) * 2 ** 14) % 32) - 1) / 30;
          return [origin.x + x, origin.y + y, origin.z + z, ...rest.slice(0, 4), shelter];
        }),
      );
      const expected = world
        .scatterIn(AREA)
        .map(({ position, rotation }) => [
          ...Object.values(position),
          ...Object.values(rotation).map((part) => part * Math.SQRT2),
          world.shelterAt(position),
        ]);
      const sorted = (rows) => rows.toSorted((a, b) => a[0] - b[0]);
      expect(sorted(drawn)).toEqual(
        sorted(expected).map((row) => row.map((part, index) => expect.closeTo(part, index < 7 ? 3 : 1.4))),
      );
      return Math.min(...drawn.map((row) => row[7]));
    };
    expect(await expectToShowTheWorld()).toBeGreaterThan(0.9);
    world.edit({ op: "dig", center: at(3, 0, -2), radius: 5, shape: { type: "capsule", to: CENTER } });
    expect(await expectToShowTheWorld()).toBeLessThan(0.5);
    streamer.dispose();
  },
);
