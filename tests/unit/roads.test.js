import { describe, expect, it } from "vitest";
import * as core from "../../src/core.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { groundOf } from "../../src/world/world.ts";
import { vertexOf } from "../support/chunks.js";
import { fingerprint, hashChunk } from "../support/fingerprint.js";
import { expectRefusal } from "../support/refusal.js";
import { beside, floorAt, misfitAlong, PAVED, place, square, steepestAlong } from "../support/roads.js";
import { at, FLAT, LAKES, RIVERS, ROUGH, tiltedPlane } from "../support/worlds.js";

const { presets, World } = core;
const HILLS = { ...ROUGH, materials: PAVED };
const WINDING = [place(-150, -40), place(-70, 10), place(0, -5), place(50, 60), place(140, 70)];

const withRoad = (road, rest) => World.create({ ...HILLS, roads: [{ points: WINDING, ...road }], ...rest });
const mound = (value) => ({
  op: "arithmetic",
  operation: "add",
  value,
  where: [{ by: "distance", from: 50, to: 20 }],
});
/** Along the x axis, pinned every 20 m. */
const across = (y, rest) => ({
  points: Array.from({ length: 11 }, (_, step) => place(20 * step - 100, 0, { y })),
  ...rest,
});
const chunkOf = (world, level, x, z) => buildChunkNow(groundOf(world).terrain, { level, x, z });

describe("a road", () => {
  it.each([0.03, 0.08, 0.2])("keeps a grade of %f on hills that are steeper", async (maxGrade) => {
    for (const seed of [1, 2, 3]) {
      const [world, bare] = [await withRoad({ maxGrade }, { seed }), await World.create({ ...HILLS, seed })];
      const { spline } = world.roads[0];
      const natural = spline.sample(1).map(({ position }) => bare.heightAt(position.x, position.z));
      expect(natural.some((height, step) => Math.abs(height - natural[step - 1]) > 0.4)).toBe(true);
      expect(steepestAlong(world, spline)).toBeLessThanOrEqual(maxGrade);
      expect(misfitAlong(world, spline)).toBeLessThan(0.01);
    }
  });

  it("is drawn on its exact heights, and shaded without a seam, however a chunk's work is paused", async () => {
    const world = await withRoad({ maxGrade: 0.03 });
    const [west, east] = [-1, 0].map((x) => chunkOf(world, 0, x, -1));
    for (let vertex = 0; vertex < 65 * 65; vertex++) {
      const { x, y, z } = vertexOf(east, vertex);
      expect(y).toBe(world.heightAt(x, z));
    }
    const edgeOf = ({ splat }, column) =>
      new Uint32Array(splat.slice().buffer).filter((_, texel) => texel % 129 === column);
    expect(edgeOf(west, 128)).toEqual(edgeOf(east, 0));
    expect(hashChunk(buildChunkNow(groundOf(world).terrain, east, { rowsPerStep: 3 }))).toBe(hashChunk(east));
  });

  it("follows ground that is gentle enough", async () => {
    const world = await World.create(...tiltedPlane(0.05, 0, { roads: [across(undefined)] }));
    for (const x of [-100, -33, 0, 71]) expect(world.heightAt(x, 0)).toBeCloseTo(0.05 * x, 2);
  });

  it("cuts and fills at the slopes that it states, and leaves the land beyond alone", async () => {
    const slopes = { cutSlope: 2, fillSlope: 0.5, width: 6, shoulder: 1 };
    for (const [y, slope] of [
      [-8, 2],
      [8, -0.5],
    ]) {
      const world = await World.create({ ...FLAT, roads: [across(y, slopes)] });
      const middle = 4.7 + Math.abs(y / slope) / 2;
      expect(world.heightAt(0, 4)).toBeCloseTo(y, 2);
      expect((world.heightAt(0, middle + 0.5) - world.heightAt(0, middle - 0.5)) / slope).toBeCloseTo(1, 1);
      expect(world.heightAt(0, 30)).toBe(0);
    }
  });

  it("passes through its pins, with each point's width and roll", async () => {
    const points = [
      place(0, 0, { y: 3 }),
      place(0, 80, { y: 9, width: 12, roll: 0.2 }),
      place(0, 160, { y: 4 }),
    ];
    const world = await withRoad({ points });
    for (const { x, y, z } of points) expect(world.heightAt(x, z)).toBeCloseTo(y, 2);
    expect(world.heightAt(5, 80) - world.heightAt(-5, 80)).toBeCloseTo(10 * Math.tan(0.2), 2);
    expect(world.materialAt(at(5.5, 20, 80))).toBe("road");
    expect(world.materialAt(at(5.5, 20, 0))).toBe("grass");
  });

  it("leans into a curve, all round a closed loop", async () => {
    const points = Array.from({ length: 24 }, (_, step) => (step * Math.PI) / 12).map((angle) =>
      place(50 * Math.cos(angle), 50 * Math.sin(angle)),
    );
    const world = await withRoad({ points, closed: true, bank: 0.1 });
    for (const { x, z } of points)
      expect(world.heightAt(1.05 * x, 1.05 * z) - world.heightAt(0.95 * x, 0.95 * z)).toBeCloseTo(0.5, 1);
    expect(steepestAlong(world, world.roads[0].spline)).toBeLessThanOrEqual(0.12);
  });

  it.each(["linear", "catmullRom"])("climbs a hillside by %s hairpins", async (kind) => {
    const points = [0, 1, 2, 3, 4].map((leg) => place(120 * (leg % 2), 20 * leg));
    const world = await World.create(...tiltedPlane(0, 0.45, { roads: [{ points, kind }] }));
    const { spline } = world.roads[0];
    expect(spline.pointAt(spline.length).y - spline.pointAt(0).y).toBeGreaterThan(30);
    expect(steepestAlong(world, spline)).toBeLessThanOrEqual(0.12);
    expect(misfitAlong(world, spline)).toBeLessThan(0.1);
  });

  it("joins a site, another road and itself with no step", async () => {
    const loop = [
      place(-60, 150),
      place(40, 150),
      place(80, 190),
      place(40, 230),
      place(0, 190),
      place(0, 100),
    ];
    const world = await World.create({
      ...HILLS,
      sites: [{ points: square(-70, 10, 15), height: 6 }],
      roads: [
        { points: WINDING },
        { points: [place(20, -70), place(0, -5), place(-30, 60)] },
        { points: loop },
      ],
    });
    for (const { spline } of world.roads) {
      expect(misfitAlong(world, spline)).toBeLessThan(0.05);
      expect(steepestAlong(world, spline)).toBeLessThan(0.15);
    }
    expect(world.roads[0].spline.closestTo(at(-70, 6, 10)).position.y).toBeCloseTo(6, 6);
  });

  it("has no plant on it, and no tree within its clearance", async () => {
    const scatter = [
      { name: "trees", asset: "conifer", spacing: 3 },
      { name: "grass", asset: "grass", density: 1 },
    ];
    const green = { ...HILLS, scatter };
    const area = { minX: -80, minZ: -20, maxX: 0, maxZ: 25 };
    const [world, bare] = await Promise.all([withRoad({ clearance: 5 }, green), World.create(green)]);
    const line = world.roads[0].spline.sample(0.25).map(({ position }) => position);
    const near = line.filter(({ x }) => x > -95 && x < 15);
    const nearest = (some, layer) =>
      some
        .scatterIn(area, layer)
        .reduce(
          (least, { position }) =>
            Math.min(least, ...near.map(({ x, z }) => Math.hypot(x - position.x, z - position.z))),
          99,
        );
    expect(nearest(bare, "grass")).toBeLessThan(1);
    expect(nearest(bare, "trees")).toBeLessThan(3);
    expect(nearest(world, "grass")).toBeGreaterThan(3);
    expect(nearest(world, "grass")).toBeLessThan(4.5);
    expect(nearest(world, "trees")).toBeGreaterThan(8);
  });

  it("has no step and no seam of colour where chunks meet, at any level", async () => {
    const world = await withRoad();
    const heightOf = ({ origin, positions }, vertex) => origin.y + positions[3 * vertex + 1];
    const texelOf = ({ splat }, texel) => new Uint32Array(splat.buffer, splat.byteOffset)[texel];
    for (const level of [0, 1, 3]) {
      const [west, east] = [chunkOf(world, level, -1, -1), chunkOf(world, level, 0, -1)];
      for (let row = 0; row <= 64; row++) {
        expect(heightOf(west, 65 * row + 64)).toBe(heightOf(east, 65 * row));
        expect(heightOf(east, 65 * row)).toBe(world.heightAt(0, east.origin.z + (row * east.size) / 64));
      }
      const rows = Array.from({ length: 2 * 129 }, (_, row) => 129 * row);
      expect(rows.map((row) => texelOf(west, row + 128))).toEqual(rows.map((row) => texelOf(east, row)));
      expect(rows.map((row) => texelOf(east, row))).toContain(0xff00);
    }
  });

  it("gives a place the same height alone, in a grid and under a plant", async () => {
    const roads = [
      { points: WINDING, maxGrade: 0.02 },
      { points: [place(20, -70), place(0, -5), place(-30, 60)] },
    ];
    const sites = [{ points: square(40, 10, 12) }];
    const world = await World.create({ ...HILLS, sites, roads, scatter: [{ name: "posts", density: 0.02 }] });
    const { terrain } = groundOf(world);
    const alone = (x, z) => {
      terrain.workspace.useGrid({ x, z, columns: 1, rows: 1, spacing: 1 });
      return terrain.generateHeights()[0];
    };
    const heights = world.sampleHeights({ x: -75, z: -75, columns: 61, rows: 61, spacing: 2.5 });
    expect(heights).toEqual(
      heights.map((_, index) => alone(2.5 * (index % 61) - 75, 2.5 * Math.floor(index / 61) - 75)),
    );
    const posts = world
      .scatterIn({ minX: -60, minZ: -60, maxX: 60, maxZ: 60 })
      .map(({ position }) => position);
    expect(posts.length).toBeGreaterThan(100);
    for (const { x, y, z } of posts) expect(y).toBeCloseTo(world.heightAt(x, z), 6);
  });

  it("has the same bits in a worker as on the main thread", async () => {
    const points = [
      place(-1600, 1180),
      place(-1520, 1215, { tunnel: true }),
      place(-1490, 1205),
      place(-1400, 1260),
    ];
    const definition = {
      ...HILLS,
      sites: [{ points: square(-1560, 1240, 9), material: "sand" }],
      roads: [{ points }],
    };
    const [inline, pooled] = await Promise.all(
      [0, 1].map((workers) => fingerprint(core, definition, { workers })),
    );
    expect(pooled).toEqual({ ...inline, workers: 1 });
    expect(pooled.chunks).not.toBe((await fingerprint(core, HILLS, { workers: 0 })).chunks);
  });

  it("of 10 km costs only the chunks that it crosses", async () => {
    const upTo = (end) => Array.from({ length: end / 250 + 1 }, (_, step) => place(250 * step, 250 * step));
    const [long, short] = await Promise.all([7250, 500].map((end) => withRoad({ points: upTo(end) })));
    const bare = await World.create(HILLS);
    expect(long.roads[0].spline.length).toBeGreaterThan(10_000);
    const workFor = (world, x, z) => {
      const { grader } = groundOf(world).terrain.earthworks;
      const before = grader.work;
      chunkOf(world, 0, x, z);
      return grader.work - before;
    };
    for (const [x, z] of [
      [100, 104],
      [5, 200],
      [200, 5],
    ]) {
      expect(workFor(long, x, z)).toBe(0);
      expect(hashChunk(chunkOf(long, 0, x, z))).toBe(hashChunk(chunkOf(bare, 0, x, z)));
    }
    expect(workFor(long, 5, 5)).toBeGreaterThan(0);
    expect(workFor(long, 5, 5)).toBeLessThan(1.1 * workFor(short, 5, 5));
  });

  it("never cuts through the rim of a lake", async () => {
    const level = (await World.create(LAKES)).waterLevelAt(200, 0);
    // The shore lies at x = 174.
    const sunken = (x) =>
      World.create({
        ...LAKES,
        roads: [{ cutSlope: 0.3, points: [-20, 0, 20].map((z) => place(x, z, { y: level - 15 })) }],
      });
    const world = await sunken(144);
    expect(world.heightAt(144, 0)).toBeCloseTo(level - 15, 2);
    for (const x of [160, 165, 170]) expect(world.heightAt(x, 0)).toBeGreaterThan(level);
    await expectRefusal(() => sunken(164), "invalid-definition", "roads[0] is held under a lake or a river");
  });

  it("is a measure for masks", async () => {
    const verge = { name: "sand", where: [{ by: "road", from: 5, to: 5 }] };
    const world = await World.create({
      ...FLAT,
      materials: [PAVED[0], verge, PAVED[1]],
      roads: [across(0)],
      scatter: [{ name: "posts", density: 0.2, where: [{ by: "road", from: 6.01, to: 6 }] }],
    });
    expect([0, 7, 9].map((z) => world.materialAt(at(0, 1, z)))).toEqual(["road", "grass", "sand"]);
    const gaps = world
      .scatterIn({ minX: -50, minZ: -30, maxX: 50, maxZ: 30 })
      .map(({ position }) => Math.abs(position.z));
    expect(gaps.length).toBeGreaterThan(20);
    expect(Math.max(...gaps)).toBeLessThan(9.01);
  });

  it("outlasts undo and load, and a save is refused only where its ground differs", async () => {
    const world = await withRoad();
    const { x, y, z } = world.roads[0].spline.pointAt(100);
    const [empty, paved] = [await world.save(), world.heightAt(x, z)];
    for (const revert of [() => world.undo(), () => world.load(empty)]) {
      world.edit({ op: "dig", center: at(x, y, z), radius: 2 });
      expect(world.heightAt(x, z)).toBeLessThan(paved - 1);
      await revert();
      expect([world.undo(), world.heightAt(x, z), world.materialAt(at(x, y + 1, z))]).toEqual([
        false,
        paved,
        "road",
      ]);
    }
    const again = await World.create(core.readSaveInfo(empty).definition);
    expect([again.checksum(), again.heightAt(x, z)]).toEqual([world.checksum(), paved]);
    await (await withRoad({ name: "lane", material: "sand", clearance: 9 })).load(empty);
    await expectRefusal(
      async () => (await withRoad({ width: 7 })).load(empty),
      "different-ground",
      /"roads"/,
    );
  });

  it("leaves the checksum of a world without any as it was", async () => {
    const worlds = await Promise.all(
      [RIVERS, { ...RIVERS, sites: [], roads: [] }].map((one) => World.create(one)),
    );
    expect(worlds[1].checksum()).toBe(worlds[0].checksum());
    expect([worlds[0].roads, worlds[0].sites]).toEqual([[], []]);
  });
});

describe("bridges and tunnels", () => {
  const marked = (key) => ({
    points: [place(-100, 0, { y: 0 }), place(-50, 0, { [key]: true }), place(50, 0), place(100, 0, { y: 0 })],
  });
  const over = (height, road) =>
    World.create({ ...FLAT, materials: PAVED, terrain: [mound(height)], roads: [road] });
  const endsOf = (spline) => [spline.pointAt(0).x, spline.pointAt(spline.length).x];

  it("a bridge leaves the valley as it is, and its ends lie on the road", async () => {
    const world = await over(-20, marked("bridge"));
    const [bridge, ...others] = world.roads[0].bridges;
    expect([endsOf(bridge), others, world.roads[0].tunnels]).toEqual([[-50, 50], [], []]);
    expect([world.heightAt(0, 0), world.materialAt(at(0, 0, 0))]).toEqual([-20, "grass"]);
    for (const frame of [bridge.frameAt(0), bridge.frameAt(bridge.length)]) {
      expect(frame.width).toBe(6);
      expect(floorAt(world, beside(frame, 2))).toBeCloseTo(frame.position.y, 2);
    }
  });

  it("a bridge does not sag where the road falls toward both its ends", async () => {
    const points = [
      place(-200, 0),
      place(-30, 0, { y: -8, bridge: true }),
      place(30, 0, { y: -8 }),
      place(200, 0),
    ];
    const world = await over(-20, { points });
    expect(world.roads[0].bridges[0].pointAt(30).y).toBeGreaterThan(-8.25);
  });

  it("a tunnel leaves the hilltop as it is, and is paved and clear from end to end", async () => {
    const world = await over(20, marked("tunnel"));
    expect([world.heightAt(0, 0), world.materialAt(at(0, 30, 0))]).toEqual([20, "grass"]);
    expect(misfitAlong(world, world.roads[0].spline)).toBeLessThan(0.02);
    expect(world.materialAt(at(0, 1, 0))).toBe("road");
    expect(world.raycast(at(0, 1, 0), at(0, 1, 0)).point.y).toBeCloseTo(5.5, 1);
    for (const z of [-3, 0, 3]) expect(world.raycast(at(-99, 3.5, z), at(1, 0, 0), 198)).toBeNull();
  });

  it("the wall over a tunnel's mouth is not painted", async () => {
    const world = await over(20, across(0, { tunnelBelow: 8 }));
    const mouth = world.roads[0].tunnels[0].pointAt(0).x;
    const floors = Array.from({ length: 20 }, (_, step) => world.materialAt(at(mouth - 5 + step / 2, 1, 0)));
    expect(new Set(floors)).toEqual(new Set(["road"]));
    expect(world.heightAt(mouth + 3, 0)).toBeGreaterThan(5.5);
    expect(world.materialAt(at(mouth + 3, 30, 0))).toBe("grass");
  });

  it.each([
    ["bridges", "bridgeAbove", -20],
    ["tunnels", "tunnelBelow", 20],
  ])("%s come by themselves past %s", async (list, key, height) => {
    const world = await over(height, across(0, { [key]: 10, maxGrade: 0.005 }));
    expect(world.roads[0][list]).toHaveLength(1);
    // The mound has half its height 35 m from its middle.
    for (const end of endsOf(world.roads[0][list][0])) expect(Math.abs(Math.abs(end) - 35)).toBeLessThan(2.5);
    expect(world.heightAt(0, 0)).toBe(height);
  });

  it("a bridge passes over another road without joining it", async () => {
    const points = [
      place(0, -150),
      place(0, -15, { y: 8, bridge: true }),
      place(0, 15, { y: 8 }),
      place(0, 150),
    ];
    const world = await World.create({ ...FLAT, roads: [across(0), { points }] });
    expect(misfitAlong(world, world.roads[0].spline)).toBeLessThan(0.01);
    expect(world.heightAt(0, 16)).toBeCloseTo(8, 0);
  });

  it.each([
    ["lakes", LAKES],
    ["rivers and the sea", RIVERS],
  ])("a road keeps above %s, and bridges them if it may", async (_, definition) => {
    const points = [place(-500, -300), place(0, 40), place(200, 0), place(500, 100)];
    const bare = await World.create(definition);
    for (const bridgeAbove of [undefined, 30]) {
      const world = await World.create({ ...definition, roads: [{ points, bridgeAbove }] });
      const wet = world.roads[0].spline
        .sample(2)
        .map(({ position }) => position)
        .filter(({ x, z }) => bare.waterLevelAt(x, z) !== null);
      expect(wet.length).toBeGreaterThan(5);
      for (const { x, y, z } of wet) expect(y).toBeGreaterThan(bare.waterLevelAt(x, z) + 0.5);
      const left = wet.filter(({ x, z }) => world.waterLevelAt(x, z) !== null).length;
      if (bridgeAbove) expect(left).toBeGreaterThan(wet.length / 2);
      else expect(left).toBe(0);
    }
  });
});

describe("a faulty road is refused", () => {
  it.each([
    [{ points: [place(0, 0)] }, "roads[0].points must be a list of 2 to"],
    [{ points: [place(5, 5), place(5, 5)] }, "roads[0].points[1]"],
    [{ points: [place(0, 0), place(0, 0.1)] }, "roads[0] is too short"],
    [{ points: [place(0, 0), place(40, 0), place(0, 0)], kind: "linear" }, "roads[0]"],
    [
      { points: [place(0, 0, { y: 0 }), place(0, 100, { y: 30 })] },
      "a grade of 0.3, and its maxGrade is 0.12",
    ],
    [
      { points: [place(0, 0, { bridge: true, tunnel: true }), place(0, 50)] },
      "a bridge or a tunnel, not both",
    ],
    [{ material: "tar" }, /roads\[0\]\.material must be .*"tar"/],
    [{ maxGrade: 12 }, "roads[0].maxGrade must be a number from 0.005 to 1, got 12."],
  ])("%j", (road, message) => expectRefusal(() => withRoad(road), "invalid-definition", message));

  it("where a pin disagrees with a site", () =>
    expectRefusal(
      () => World.create({ ...FLAT, sites: [{ points: square(100, 0, 9), height: 2 }], roads: [across(0)] }),
      "invalid-definition",
      "roads[0].points[10].y must be the height of sites[0], which the road meets there: 2, got 0.",
    ));

  it("where it is too long", () =>
    expectRefusal(
      () => withRoad({ points: [place(0, 0), place(0, 1e7)] }),
      "limit-exceeded",
      "50000 m long at most",
    ));
});

describe("a road that names no material", () => {
  const roads = [
    {
      points: [
        { x: 0, z: 0 },
        { x: 60, z: 0 },
      ],
    },
  ];

  it.each(Object.keys(presets))("can be seen on %s, and its definition can be used again", async (preset) => {
    const { definition } = await World.create({ ...presets[preset](), roads });
    const world = await World.create(definition);
    expect(world.materialAt(at(20, world.heightAt(20, 0) + 1, 0))).toBe("road");
    expect(world.materialAt(at(20, world.heightAt(20, 12) + 1, 12))).not.toBe("road");
    expect(world.definition.materials).toHaveLength(presets[preset]().materials.length + 1);
  });

  it("is refused where the world has no room for one", async () => {
    const materials = Array.from({ length: 32 }, (_, index) => ({ name: `m${index}` }));
    await expect(World.create({ ...FLAT, materials, roads })).rejects.toThrow(
      /roads\[0\]\.material must name one of/,
    );
  });
});
