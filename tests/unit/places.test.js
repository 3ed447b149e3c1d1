/** Places by rule, and the roads between them. */
import { describe, expect, it } from "vitest";
import { presets, World } from "../../src/core.ts";
import { areaAround as around } from "../../src/base/geometry.ts";
import { gapBetween as gap } from "../../src/base/polygon.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { fitHeights } from "../../src/features/places/profile.ts";
import { groundOf } from "../../src/world/world.ts";
import { hashChunk } from "../support/fingerprint.js";
import { expectRefusal } from "../support/refusal.js";
import { misfitAlong, PAVED, place, square, steepestAlong } from "../support/roads.js";
import { FLAT, seededRandom } from "../support/worlds.js";

const RULES = [
  { name: "village", spacing: 1100, radius: 40, roads: { width: 7, maxGrade: 0.1 }, material: "soil" },
  { name: "camp", spacing: 500, radius: 14, roads: true },
  { name: "ruin", spacing: 400, radius: 9, where: [{ by: "height", from: 10, to: 10 }] },
];
const FURNITURE = [
  { name: "fire", nodes: [{ op: "place", rule: "camp" }] },
  {
    name: "chest",
    nodes: [
      { op: "layer", layer: "fire" },
      { op: "cluster", count: [2, 4], radius: 9 },
    ],
  },
];
const temperate = presets.temperate({ seed: 7 });
const SETTLED = { ...temperate, places: RULES, scatter: [...temperate.scatter, ...FURNITURE] };
const CAMPS = {
  ...FLAT,
  materials: PAVED,
  places: [{ name: "camp", spacing: 300, radius: 12, roads: true }],
};

const byId = (a, b) => (a.id < b.id ? -1 : 1);
const ring = ({ x, z }, radius) =>
  Array.from({ length: 24 }, (_, at) =>
    place(x + radius * Math.cos(at / 3.82), z + radius * Math.sin(at / 3.82)),
  );
const pairsOf = (list) => list.flatMap((a, at) => list.slice(at + 1).map((b) => [a, b]));

const AREA = around(0, 0, 2000);
const world = await World.create(SETTLED);
const places = world.placesIn(AREA);
const roads = world.roadsIn(AREA);

describe("places", () => {
  it("keep their spacing, and keep off each other's plots", () => {
    for (const { name } of RULES) expect(world.placesIn(AREA, name).length).toBeGreaterThan(3);
    const crowded = pairsOf(places).filter(([a, b]) => {
      const { spacing } = RULES.find(({ name }) => name === a.name);
      return gap(a.position, b.position) < (a.name === b.name ? spacing : a.radius + b.radius + 40);
    });
    expect(crowded).toEqual([]);
    expect(new Set(places.map(({ seed }) => seed)).size).toBe(places.length);
  });

  it("are exactly level, dry and bare, and follow their masks", () => {
    for (const { name, position, radius } of places) {
      const points = [position, ...ring(position, radius), ...ring(position, radius / 2)];
      expect(new Set(points.map(({ x, z }) => world.heightAt(x, z)))).toEqual(new Set([position.y]));
      expect(points.filter(({ x, z }) => world.waterLevelAt(x, z) !== null)).toEqual([]);
      const plants = (position.x > 1500 ? ["trees", "grass"] : ["trees"]).flatMap((layer) =>
        world.scatterIn(around(position.x, position.z, radius), layer),
      );
      expect(plants.filter((plant) => gap(plant.position, position) < radius)).toEqual([]);
      if (name === "ruin") expect(position.y).toBeGreaterThan(8);
    }
  });

  it("can leave their ground and their plants as they are", async () => {
    const rule = { name: "grove", spacing: 400, radius: 30, level: false, clear: false };
    const [wild, bare] = [
      await World.create({ ...temperate, places: [rule] }),
      await World.create(temperate),
    ];
    const [{ id, position }] = wild.placesIn(around(0, 0, 400));
    const area = around(position.x, position.z, 15);
    const grid = { x: area.minX, z: area.minZ, columns: 30, rows: 30, spacing: 1 };
    expect(wild.sampleHeights(grid)).toEqual(bare.sampleHeights(grid));
    expect(position.y).toBe(bare.heightAt(position.x, position.z));
    expect(wild.scatterIn(area)).toEqual(bare.scatterIn(area).map((item) => ({ ...item, place: id })));
  });

  it("are painted, and masks measure from them", async () => {
    const ringed = { name: "sand", where: [{ by: "place", names: ["shrine"], from: 6, to: 6 - 1e-6 }] };
    const rules = [
      { name: "shrine", spacing: 300, radius: 10, material: "road" },
      { name: "other", spacing: 300, radius: 10 },
    ];
    const painted = await World.create({ ...FLAT, materials: [PAVED[0], PAVED[1], ringed], places: rules });
    const materialsOf = (name) => {
      const [{ position }] = painted.placesIn(around(0, 0, 400), name);
      return [0, 13, 19].map((away) => painted.materialAt({ ...position, x: position.x + away }));
    };
    expect(materialsOf("shrine")).toEqual(["road", "sand", "grass"]);
    expect(materialsOf("other")).toEqual(["grass", "grass", "grass"]);
  });

  it("give their items a place and a parent, on the roads' meeting point too", () => {
    for (const { id, position } of world.placesIn(around(0, 0, 900), "camp")) {
      const plot = around(position.x, position.z, 14);
      const [[fire], chests] = ["fire", "chest"].map((layer) => world.scatterIn(plot, layer));
      expect([fire.position, fire.place, fire.parent]).toEqual([position, id, undefined]);
      expect(chests.length).toBeGreaterThanOrEqual(2);
      for (const chest of chests) expect([chest.place, chest.parent]).toEqual([id, fire.id]);
      expect(world.scatterItem(chests[0].id)).toEqual(chests[0]);
    }
  });

  it("are the place of an item that is added on them, which has no parent", async () => {
    const own = await World.create({ ...CAMPS, scatter: FURNITURE });
    const [{ id, position }] = own.placesIn(around(0, 0, 400));
    const added = [3, 30].map((away) => {
      const edit = { op: "addScatter", layer: "chest", position: { ...position, x: position.x + away } };
      const [{ place, parent }] = own.edit(edit).addedScatter;
      return [place, parent];
    });
    expect(added).toEqual([
      [id, undefined],
      [undefined, undefined],
    ]);
  });

  it("keep away from the definition's own sites and roads, and cross such a road at its height", async () => {
    const own = {
      sites: [{ points: square(300, 300, 150) }],
      roads: [{ points: [place(-900, -20), place(900, 20)] }],
    };
    const hilly = {
      ...CAMPS,
      terrain: [{ op: "noise", wavelength: 500, amplitude: 25, octaves: 2 }],
      ...own,
    };
    const [both, alone] = [await World.create(hilly), await World.create({ ...hilly, places: [] })];
    const [highway, ...others] = both.roadsIn(around(0, 0, 900));
    expect(highway).toBe(both.roads[0]);
    for (const { position } of both.placesIn(around(0, 0, 850)))
      expect(gap(highway.spline.closestTo(position).position, position)).toBeGreaterThan(30);
    const grid = { x: 150, z: 150, columns: 61, rows: 61, spacing: 5 };
    expect(both.sampleHeights(grid)).toEqual(alone.sampleHeights(grid));
    const crosses = ({ spline }) => spline.pointAt(0).z * spline.pointAt(spline.length).z < 0;
    expect(others.filter(crosses).length).toBeGreaterThan(1);
    expect(misfitAlong(both, highway.spline)).toBeLessThan(0.3);
  });
});

describe("roads between places", () => {
  it("run from middle to middle, as both places' links say", () => {
    expect(roads.length).toBeGreaterThan(25);
    const all = new Map(world.placesIn(around(0, 0, 3300)).map((one) => [one.id, one]));
    for (const { spline, places: ids } of roads) {
      const [from, to] = ids.map((id) => all.get(id));
      expect(
        gap(spline.pointAt(0), from.position) + gap(spline.pointAt(spline.length), to.position),
      ).toBeLessThan(1e-6);
      expect([from.links.includes(to.id), to.links.includes(from.id)]).toEqual([true, true]);
    }
    for (const { id, name, links } of places) {
      expect(roads.filter((road) => road.places.includes(id))).toHaveLength(links.length);
      if (name === "ruin") expect(links).toEqual([]);
    }
  });

  it("keep their grade, at junctions too, and the ground is their surface", () => {
    for (const { spline, places: ids, bridges } of roads) {
      const limit = ids.some((id) => id.startsWith("village")) ? 0.1 : 0.12;
      const points = spline.sample(1).map(({ position }) => position);
      const grades = points
        .slice(1)
        .map((point, at) => Math.abs(point.y - points[at].y) / gap(point, points[at]));
      expect(Math.max(...grades)).toBeLessThanOrEqual(limit);
      if (bridges.length > 0) continue;
      expect(steepestAlong(world, spline)).toBeLessThanOrEqual(limit);
      expect(misfitAlong(world, spline)).toBeLessThan(0.06);
    }
  });

  it("meet only on plots, and keep off all others", () => {
    const lines = roads.map((road) => ({
      road,
      points: road.spline.sample(8).map(({ position }) => position),
    }));
    const plots = world.placesIn(around(0, 0, 3300));
    for (const { road, points } of lines) {
      const strangers = plots.filter(({ id }) => !road.places.includes(id));
      expect(
        strangers.filter(({ position, radius }) => points.some((point) => gap(point, position) < radius + 5)),
      ).toEqual([]);
    }
    for (const [a, b] of pairsOf(lines)) {
      const shared = plots.find(({ id }) => a.road.places.includes(id) && b.road.places.includes(id));
      const open = a.points.filter((point) => !shared || gap(point, shared.position) > shared.radius + 10);
      if (gap(a.points[0], b.points[0]) > 2500) continue;
      expect(open.some((point) => b.points.some((other) => gap(point, other) < 9))).toBe(false);
    }
  });

  it("go round a lake, and are a bridge wherever they cross water", async () => {
    const wet = ({ x, z }, owner) => owner.waterLevelAt(x, z) !== null;
    const terrain = [{ op: "noise", wavelength: 420, amplitude: 14, octaves: 2 }];
    const marsh = await World.create({ ...CAMPS, terrain, water: { seaLevel: -1.5 } });
    const all = marsh.roadsIn(around(0, 0, 1500));
    let [straightWet, routedWet] = [0, 0];
    for (const { spline, bridges } of all) {
      const [from, to] = [spline.pointAt(0), spline.pointAt(spline.length)];
      for (let along = 0, length = gap(from, to); along < length; along += 2)
        straightWet += wet(
          { x: from.x + ((to.x - from.x) * along) / length, z: from.z + ((to.z - from.z) * along) / length },
          marsh,
        );
      for (const { position } of spline.sample(2).filter(({ position }) => wet(position, marsh))) {
        routedWet++;
        expect(position.y).toBeGreaterThan(-1.5 + 1.7);
        expect(
          Math.min(...bridges.map((bridge) => gap(bridge.closestTo(position).position, position))),
        ).toBeLessThan(0.1);
      }
    }
    expect(routedWet).toBeGreaterThan(0);
    expect(routedWet).toBeLessThan(0.7 * straightWet);
  });

  it("have heights that keep any grade and any bounds that can be kept", () => {
    const random = seededRandom(3);
    for (let round = 0; round < 50; round++) {
      let height = 0;
      const ground = Float64Array.from({ length: 200 }, () => (height += 4 * (random() - 0.5)));
      const least = ground.map((_, at) => (at < 5 || at > 194 ? 0 : at === 100 ? 20 * random() : -Infinity));
      const most = least.map((bound, at) => (at === 100 || bound === -Infinity ? Infinity : 0));
      const fitted = fitHeights(ground, { least, most }, 0.3);
      expect(fitted.every((y, at) => y >= least[at] && y <= most[at])).toBe(true);
      expect(Math.max(...fitted.slice(1).map((y, at) => Math.abs(y - fitted[at])))).toBeLessThan(0.3 + 1e-9);
      least[100] = 30;
      expect(fitHeights(ground, { least, most }, 0.3)).toBeUndefined();
    }
  });
});

describe.each([0, 500_000])("%i m from the origin", (far) => {
  const area = around(far, -far, 900);
  const quarters = [-450, 450].flatMap((x) => [450, -450].map((z) => around(far + x, z - far, 450)));
  const describeRoads = (list) =>
    Object.fromEntries(
      list.map(({ name, spline }) => [name, spline.sample(40).map(({ position }) => position)]),
    );

  it("any split and any order give the same places, roads, items and ground", async () => {
    const [whole, parts, pointwise] = await Promise.all([0, 1, 2].map(() => World.create(SETTLED)));
    const expected = describeRoads(whole.roadsIn(area));
    expect(Object.keys(expected).length).toBeGreaterThan(1);
    const backward = quarters.toReversed();
    expect(backward.flatMap((part) => parts.scatterIn(part, "chest")).sort(byId)).toEqual(
      whole.scatterIn(area, "chest").sort(byId),
    );
    expect(backward.flatMap((part) => parts.placesIn(part)).sort(byId)).toEqual(
      whole.placesIn(area).sort(byId),
    );
    expect(describeRoads(backward.flatMap((part) => parts.roadsIn(part)))).toEqual(expected);

    // Each sample alone, beside one grid over all of them and the chunk that holds them.
    const grid = { x: area.minX, z: area.minZ, columns: 226, rows: 226, spacing: 8 };
    const heights = whole.sampleHeights(grid);
    for (const { x, z } of Object.values(expected).flat()) {
      for (const aside of [-3, -1, 0, 2, 5]) {
        const [column, row] = [Math.round((x - grid.x) / 8) + aside, Math.round((z - grid.z) / 8)];
        if (Math.min(column, row) < 0 || Math.max(column, row) > 225) continue;
        expect(pointwise.heightAt(grid.x + 8 * column, grid.z + 8 * row)).toBe(heights[226 * row + column]);
      }
    }
  });

  it("a chunk is the same whether or not its own samples first ask for its roads", async () => {
    const [{ spline }] = world.roadsIn(area);
    const { x, z } = spline.pointAt(30);
    for (const level of [0, 3]) {
      const address = { level, x: Math.floor(x / (32 << level)), z: Math.floor(z / (32 << level)) };
      const chunkOf = (owner, rowsPerStep) =>
        hashChunk(buildChunkNow(groundOf(owner).terrain, address, { rowsPerStep }));
      expect(chunkOf(await World.create(SETTLED), 8)).toBe(chunkOf(world));
    }
  });
});

describe("a definition with places", () => {
  const withRule = (rule) => World.create({ ...CAMPS, places: [{ ...CAMPS.places[0], ...rule }] });

  it("leaves the ground away from them as it was", async () => {
    const bare = await World.create(temperate);
    const isFar = (point) =>
      places.every(({ position }) => gap(position, point) > 100) &&
      roads.every(({ spline }) => gap(spline.pointAt(spline.length / 2), point) > spline.length / 2 + 60);
    const points = ring(place(0, 0), 1500)
      .concat(ring(place(0, 0), 1000))
      .filter(isFar);
    expect(points.length).toBeGreaterThan(3);
    for (const { x, z } of points) expect(world.heightAt(x, z)).toBe(bare.heightAt(x, z));
  });

  it("has none where a rule fits nowhere", async () => {
    const drowned = await World.create({ ...CAMPS, water: { seaLevel: 5 } });
    const masked = await withRule({ where: [{ by: "height", from: 100, to: 101 }] });
    for (const empty of [drowned, masked])
      expect([empty.placesIn(AREA), empty.roadsIn(AREA), empty.heightAt(0, 0)]).toEqual([[], [], 0]);
  });

  it("opens a save after a change of looks, and refuses one of other places", async () => {
    const save = await (await withRule({})).save();
    await (await withRule({ material: "sand", clear: false, roads: { material: "sand" } })).load(save);
    await expectRefusal(
      async () => (await withRule({ spacing: 310 })).load(save),
      "different-ground",
      /"places"/,
    );
  });

  it("is refused with the cause", async () => {
    await expectRefusal(
      () => withRule({ radius: 160 }),
      "invalid-definition",
      /places\[0\]\.radius .* 150, got 160/,
    );
    await expectRefusal(() => withRule({ level: false }), "invalid-definition", /places\[0\]\.level/);
    await expectRefusal(() => withRule({ spacing: 6000 }), "limit-exceeded", /5000 m at most/);
    await expectRefusal(
      () => withRule({ roads: { material: "tar" } }),
      "invalid-definition",
      /places\[0\]\.roads\.material/,
    );
    await expectRefusal(
      () => withRule({ where: [{ by: "place", from: 0, to: 1 }] }),
      "invalid-definition",
      /places\[0\]\.where/,
    );
    const scatter = [
      { name: "rock", density: 0.01, where: [{ by: "place", names: ["town"], from: 9, to: 0 }] },
    ];
    await expectRefusal(
      () => World.create({ ...CAMPS, scatter }),
      "invalid-definition",
      /\("camp"\), got "town"/,
    );
    await expectRefusal(
      () => World.create({ ...FLAT, scatter: FURNITURE }),
      "invalid-definition",
      /it has none\), got "camp"/,
    );
    await expectRefusal(() => world.placesIn(AREA, "town"), "invalid-argument", /"village", "camp", "ruin"/);
    await expectRefusal(() => world.placesIn(around(0, 0, 1e6)), "limit-exceeded", /in parts/);
    await expectRefusal(() => world.roadsIn(around(0, 0, 5e4)), "limit-exceeded", /in parts/);
  });
});
