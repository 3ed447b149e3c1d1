import { beforeAll, describe, expect, it } from "vitest";
import * as core from "../../src/core.ts";
import { fingerprint } from "../support/fingerprint.js";
import { square } from "../support/groves.js";
import { expectRefusal } from "../support/refusal.js";
import { findRivers, followFlow, speedOf, spreadOf, surveyAt, wallsIn } from "../support/rivers.js";

const { presets, World } = core;
const HILLS = { op: "noise", wavelength: 1500, amplitude: 70, octaves: 5 };
const withRivers = (keys, rest) => ({ seed: 3, terrain: [HILLS, { op: "endlessRivers", ...keys }], ...rest });
const gridAround = ({ x, z }, side, spacing) => ({
  x: Math.round(x) - side / 2,
  z: Math.round(z) - side / 2,
  columns: side / spacing,
  rows: side / spacing,
  spacing,
});
const meanOf = (values) => values.reduce((sum, value) => sum + value) / values.length;

/** Of the water, square to its flow. */
function widthAt(world, { x, z, flowX, flowZ }) {
  const speed = Math.hypot(flowX, flowZ);
  const across = Array.from({ length: 161 }, (_, at) => (at - 80) / 4);
  const line = across.map((gap) => ({ x: x - (gap * flowZ) / speed, z: z + (gap * flowX) / speed }));
  return surveyAt(world, line).filter(({ level, height }) => level > height).length / 4;
}

describe("following the flow", () => {
  it.each([
    ["temperate", 0],
    ["temperate", 700_000],
    ["alpine", -700_000],
    ["plains", 700_000],
    ["crimson", 700_000],
  ])("never goes uphill in %s, %i m from the origin, and ends in still water", async (name, x) => {
    const world = await World.create(presets[name]({ seed: 2, rivers: true }));
    const trips = followFlow(world, spreadOf(findRivers(world, { x, z: x, side: 4000, spacing: 13 }), 100));
    expect(trips.length).toBeGreaterThan(50);
    expect(Math.max(...trips.map(({ length }) => length))).toBeGreaterThan(1000);
    expect(Math.max(...trips.map(({ climb }) => climb))).toBeLessThan(0.001);
    // A leaf that starts beside a gravel bar may strand on it.
    const arrived = trips.filter(({ fate }) => fate === "still");
    expect(arrived.length / trips.length).toBeGreaterThan(0.95);
    for (const { end } of spreadOf(arrived, 10)) {
      const around = world.sampleWaterLevels(gridAround(end, 120, 2));
      expect(4 * around.filter((level) => Math.abs(level - end.level) < 0.001).length).toBeGreaterThan(1200);
    }
  });

  it.each([
    ["level ground", { terrain: [{ op: "endlessRivers" }] }],
    ["the densest net", withRivers({ minFlow: 60_000, maxCut: 200 })],
    ["hollows that are never breached", withRivers({ minFlow: 60_000, maxCut: 0 })],
    ["gorges down to the sea", withRivers({ valleyDepth: 50 }, { water: { seaLevel: -25 } })],
  ])("never goes uphill on %s", async (_, definition) => {
    const world = await World.create({ seed: 3, ...definition });
    const trips = followFlow(world, spreadOf(findRivers(world, { x: 0, z: 0, side: 4000, spacing: 13 }), 60));
    expect(trips.length).toBeGreaterThan(30);
    expect(Math.max(...trips.map(({ climb }) => climb))).toBeLessThan(0.001);
  });
});

describe("endless rivers", () => {
  let world, dry, rivers;
  beforeAll(async () => {
    world = await World.create(withRivers());
    dry = await World.create({ seed: 3, terrain: [HILLS] });
    rivers = findRivers(world, { x: 0, z: 0, side: 5000, spacing: 13 });
  });

  it("rise narrow in high ground, join, widen, and wind", () => {
    const trips = followFlow(world, spreadOf(rivers, 120)).filter(({ length }) => length > 2000);
    expect(trips.length).toBeGreaterThan(10);
    const later = followFlow(
      world,
      trips.map(({ start }) => start),
      1800,
    );
    const [first, last] = ["start", "end"].map((key) =>
      meanOf(later.map((trip) => widthAt(world, trip[key]))),
    );
    expect(last / first).toBeGreaterThan(1.4);
    expect(meanOf(later.map(({ start, end }) => start.level - end.level))).toBeGreaterThan(5);
    const mouths = new Set(trips.map(({ end }) => `${Math.round(end.x / 40)} ${Math.round(end.z / 40)}`));
    expect(mouths.size).toBeLessThan(trips.length / 2);

    const short = followFlow(world, spreadOf(rivers, 100), 150).filter(({ fate }) => !fate);
    const sinuosity = short.map(({ start, end }) => 150 / Math.hypot(end.x - start.x, end.z - start.z));
    expect(meanOf(sinuosity)).toBeGreaterThan(1.1);
  });

  it("cut valleys, and leave the land far from them as it was", () => {
    const cuts = spreadOf(rivers, 200).map(({ x, z, flowX, flowZ }) => {
      const scale = 20 / Math.hypot(flowX, flowZ);
      const place = [x - scale * flowZ, z + scale * flowX];
      return dry.heightAt(...place) - world.heightAt(...place);
    });
    expect(meanOf(cuts)).toBeGreaterThan(1.5);
    const grid = gridAround({ x: 0, z: 0 }, 4000, 40);
    const [after, before] = [world, dry].map((one) => one.sampleHeights(grid));
    expect(after.filter((height, at) => height === before[at]).length / after.length).toBeGreaterThan(0.5);
  });

  it("are held by their banks, and leave no step in the ground", () => {
    let [edges, steepest] = [0, 0];
    const lakes = followFlow(world, spreadOf(rivers, 10)).map(({ end }) => end);
    for (const place of [...spreadOf(rivers, 30), ...lakes]) {
      const grid = gridAround(place, 80, 0.5);
      const walls = wallsIn(world, grid);
      edges += walls.length;
      // A river falls between two samples, so a dry one may lie under its wet neighbour, but only by that fall.
      for (const { x, z, dry: beside } of walls.filter(({ height }) => height > 0)) {
        const [wet, bank] = surveyAt(world, [{ x, z }, beside]);
        expect(speedOf(wet)).toBeGreaterThan(0.3);
        expect(wet.level - bank.level).toBeLessThan(grid.spacing / 2);
      }
      const heights = world.sampleHeights(grid);
      for (let at = grid.columns; at < heights.length; at++)
        steepest = Math.max(steepest, Math.abs(heights[at] - heights[at - grid.columns]));
    }
    expect(edges).toBeGreaterThan(10_000);
    expect(steepest).toBeLessThan(1.5);
  });

  it("give a place the same ground and water in any order, on a grid or alone, and after forgetting it", async () => {
    const places = spreadOf(rivers, 12).map(({ x, z }) => ({ x: Math.round(x), z: Math.round(z) }));
    const fresh = await World.create(withRivers());
    for (const place of places.toReversed()) {
      // These take the slots that the place has in each cache.
      for (const [x, z] of [
        [128, 128],
        [16_384, 16_384],
        [46_080, 39_936],
      ])
        fresh.heightAt(place.x + x, place.z + z);
      for (const spacing of [0.5, 3.5]) {
        const grid = gridAround(place, 14 * spacing * 2, spacing);
        const [heights, levels] = [world.sampleHeights(grid), world.sampleWaterLevels(grid)];
        const samples = [...heights.keys()].filter((at) => at % 5 === 0).reverse();
        const alone = surveyAt(
          fresh,
          samples.map((at) => ({
            x: grid.x + (at % 28) * spacing,
            z: grid.z + Math.floor(at / 28) * spacing,
          })),
        );
        expect(alone.map(({ height, level }) => [height, level > height ? level : NaN])).toEqual(
          samples.map((at) => [heights[at], levels[at]]),
        );
      }
    }
  });

  it("are the same in workers as on the main thread", async () => {
    const definition = withRivers({ minFlow: 60_000 });
    const [threaded, inline] = [
      await fingerprint(core, definition),
      await fingerprint(core, definition, { workers: 0 }),
    ];
    expect(threaded.workers).toBeGreaterThan(0);
    expect(threaded.chunks).toBe(inline.chunks);
  });

  it("keep out of the ground that their masks bar", async () => {
    const [{ x, z }] = spreadOf(rivers, 1);
    const barred = await World.create(withRivers({ where: [{ by: "distance", x, z, from: 700, to: 701 }] }));
    const grid = gridAround({ x, z }, 600, 4);
    expect(barred.sampleHeights(grid)).toEqual(dry.sampleHeights(grid));
    expect(findRivers(barred, { x, z, side: 3000, spacing: 13 }).length).toBeGreaterThan(50);
  });

  it("refuse other inland water, later layers and widths that contradict", async () => {
    const endless = { op: "endlessRivers" };
    const baked = { op: "rivers", area: square(0, 0, 100), spacing: 4 };
    for (const [terrain, message] of [
      [
        [baked, endless],
        "terrain[1] makes rivers and lakes everywhere, so they would cross those of terrain[0]",
      ],
      [
        [endless, { op: "lakes", spacing: 200, radius: 50 }],
        'terrain[1] comes after a "endlessRivers" layer',
      ],
      [[endless, HILLS], 'terrain[1] comes after a "endlessRivers" layer'],
      [[{ ...endless, width: 25 }], "terrain[0].maxWidth must be at least its width, 25, got 24"],
      [[{ ...endless, minFlow: 10 }], "terrain[0].minFlow"],
    ])
      await expectRefusal(() => World.create({ seed: 1, terrain }), "invalid-definition", message);
    await expectRefusal(
      () => presets.plains({ rivers: "yes" }),
      "invalid-argument",
      "options.rivers must be true or false",
    );
  });

  describe("and roads", () => {
    /** The ground under the water near each bridge is as it is without the road, and no road lies on the ground in water. */
    function expectBridged(built, roads) {
      const bridges = roads.flatMap((road) => road.bridges);
      expect(bridges.length).toBeGreaterThan(1);
      let crossings = 0;
      for (const { spline } of roads) {
        const line = spline.sample(1).map(({ position }) => position);
        for (const place of line.filter(({ x, z }) => world.waterLevelAt(x, z) !== null)) {
          crossings++;
          expect(place.y - world.waterLevelAt(place.x, place.z)).toBeGreaterThan(1);
        }
        for (const place of line.filter((_, at) => at % 50 === 0)) {
          const grid = gridAround(place, 72, 1.5);
          const [levels, before, after] = [
            world.sampleWaterLevels(grid),
            world.sampleHeights(grid),
            built.sampleHeights(grid),
          ];
          expect(
            after.filter((height, at) => !Number.isNaN(levels[at]) && height !== before[at]).length,
          ).toBe(0);
        }
      }
      expect(crossings).toBeGreaterThan(8);
    }

    it("are bridged by the definition's roads, unasked", async () => {
      const roads = spreadOf(rivers, 5).map(({ x, z, flowX, flowZ }) => {
        const scale = 70 / Math.hypot(flowX, flowZ);
        return {
          maxGrade: 0.3,
          points: [-scale, scale].map((side) => ({ x: x - side * flowZ, z: z + side * flowX })),
        };
      });
      const built = await World.create(withRivers({}, { roads }));
      expect(built.roads.filter(({ bridges }) => bridges.length === 0)).toEqual([]);
      expectBridged(built, built.roads);
    });

    it("are bridged by the roads between places, and run through no place", async () => {
      const places = [{ name: "camp", spacing: 450, radius: 30, roads: true }];
      const built = await World.create(withRivers({}, { places }));
      const area = square(-1500, -1500, 3000);
      expectBridged(built, built.roadsIn(area));
      expect(built.structuresIn(area).length).toBeGreaterThan(1);
      for (const { position } of built.placesIn(area))
        expect(world.sampleWaterLevels(gridAround(position, 42, 1)).every(Number.isNaN)).toBe(true);
    });
  });
});

describe.each(Object.keys(presets))("the %s preset with rivers", (name) => {
  it("has rivers with gravel beside them, and the ground at the origin that it has without", async () => {
    for (let seed = 0; seed < 4; seed++) {
      const [wet, plain] = await Promise.all(
        [true, false].map((rivers) => World.create(presets[name]({ seed, rivers }))),
      );
      expect([wet.heightAt(0, 0), wet.waterLevelAt(0, 0)]).toEqual([plain.heightAt(0, 0), null]);
    }
    const world = await World.create(presets[name]({ seed: 7, rivers: true }));
    const places = spreadOf(findRivers(world, { x: 0, z: 0, side: 3000, spacing: 13, depth: 0.4 }), 6);
    expect(places.length).toBeGreaterThan(3);
    const { materials } = world.definition;
    const gravel = materials.findIndex(
      (material) =>
        ["shingle", "scree"].includes(material.name) && material.where.some(({ by }) => by === "water"),
    );
    const shares = places.map(
      (place) => world.sampleMaterials(gridAround(place, 2, 1))[3 * materials.length + gravel],
    );
    expect(Math.max(...shares)).toBeGreaterThan(200);
  });
});

it("grows bank plants beside the water, and nowhere else", async () => {
  const world = await World.create(presets.temperate({ seed: 7, rivers: true }));
  const places = spreadOf(findRivers(world, { x: 0, z: 0, side: 2000, depth: 0.8 }), 4);
  for (const layer of ["alders", "willows", "reeds"]) {
    const items = places.flatMap(({ x, z }) => world.scatterIn(square(x - 40, z - 40, 80), layer));
    expect(items.length).toBeGreaterThan(5);
    for (const { position } of spreadOf(items, 20))
      expect(world.sampleWaterLevels(gridAround(position, 36, 1)).every(Number.isNaN)).toBe(false);
  }
});
