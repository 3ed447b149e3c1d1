import { beforeAll, describe, expect, it } from "vitest";
import { World } from "../../src/core.ts";
import { finish } from "../../src/base/steps.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { takeSnapshot } from "../../src/features/surface/snapshot.ts";
import { STRETCH, STRETCH_SIZE } from "../../src/features/rivers/reaches.ts";
import { groundOf } from "../../src/world/world.ts";
import { hashBytes } from "../support/fingerprint.js";
import { square } from "../support/groves.js";
import { expectRefusal } from "../support/refusal.js";
import { at, COAST, FLAT, LAKES, RIVERS } from "../support/worlds.js";

const gridOf = (side, spacing) => ({
  x: -side / 2,
  z: -side / 2,
  columns: side / spacing,
  rows: side / spacing,
  spacing,
});

/** Each connected body of water on a grid, and how tall its edge stands wherever the dry ground beside it is lower. */
function bodiesOf(world, grid) {
  const [levels, heights, { columns }] = [world.sampleWaterLevels(grid), world.sampleHeights(grid), grid];
  const seen = new Uint8Array(levels.length);
  const bodies = [];
  for (let first = 0; first < levels.length; first++) {
    if (seen[first] || Number.isNaN(levels[first])) continue;
    const body = { levels: new Set(), samples: 0, shore: 0, walls: [] };
    seen[first] = 1;
    for (const open = [first]; open.length > 0; body.samples++) {
      const here = open.pop();
      body.levels.add(levels[here]);
      const beside = [
        here % columns > 0 && here - 1,
        here % columns < columns - 1 && here + 1,
        here - columns,
        here + columns,
      ];
      for (const next of beside.filter((next) => next !== false && next in levels && !seen[next])) {
        if (Number.isNaN(levels[next])) {
          body.shore++;
          if (levels[here] > heights[next])
            body.walls.push(levels[here] - Math.max(heights[here], heights[next]));
        } else {
          seen[next] = 1;
          open.push(next);
        }
      }
    }
    bodies.push(body);
  }
  return bodies;
}

describe("the sea", () => {
  it("covers the generated ground below its level, and no other", async () => {
    const world = await World.create(COAST);
    for (let x = -30.2; x < 30; x += 0.7)
      expect(world.waterLevelAt(x, 3.3)).toBe(world.heightAt(x, 3.3) < 100 ? 100 : null);
    expect([world.waterLevelAt(-5, 0), world.waterLevelAt(5, 0)]).toEqual([100, null]);
    expect((await World.create(FLAT)).waterLevelAt(0, 0)).toBeNull();
  });

  it("leaves a pit on land dry, and ground that is raised above it", async () => {
    const world = await World.create(COAST);
    world.edit({ op: "lower", center: at(12, 0, 0), radius: 3, amount: 6 });
    world.edit({ op: "raise", center: at(-12, 0, 0), radius: 3, amount: 6 });
    expect([world.heightAt(12, 0) < 100, world.heightAt(-12, 0) > 100]).toEqual([true, true]);
    expect([world.waterLevelAt(12, 0), world.waterLevelAt(-12, 0)]).toEqual([null, null]);
  });

  it("keeps plants out, but for those of a layer that may stand under water", async () => {
    const scatter = [
      { name: "grass", density: 0.5 },
      {
        name: "weed",
        asset: "fern",
        density: 0.5,
        underwater: true,
        where: [{ by: "water", from: -1, to: -1.01 }],
      },
    ];
    const world = await World.create({ ...COAST, scatter });
    const heightsOf = (layer) => world.scatterIn(square(-32, 0, 64), layer).map(({ position }) => position.y);
    expect(Math.min(...heightsOf("grass"))).toBeGreaterThanOrEqual(100);
    expect(Math.min(...heightsOf("grass"))).toBeLessThan(100.05);
    expect(Math.max(...heightsOf("weed"))).toBeCloseTo(99, 1);
  });

  it("blocks a load only where lakes or rivers depend on it", async () => {
    const withSea = (definition, seaLevel) => World.create({ ...definition, water: { seaLevel } });
    const coast = await withSea(COAST, 90);
    await coast.load(await (await withSea(COAST, 100)).save());
    expect(coast.checksum()).toBe((await withSea(COAST, 100)).checksum());
    const [low, high] = [await withSea(LAKES, -50), await withSea(LAKES, 0)];
    await expectRefusal(async () => low.load(await high.save()), "different-ground", "seaLevel");
  });
});

describe("the lakes layer", () => {
  it.each([1, 2, 3, 4])("makes level lakes that the ground holds all round, with seed %i", async (seed) => {
    const bodies = bodiesOf(await World.create({ ...LAKES, seed }), gridOf(1000, 2));
    expect(bodies.filter(({ samples }) => samples > 200).length).toBeGreaterThan(2);
    expect(bodies.filter(({ levels, walls }) => levels.size > 1 || walls.length > 0)).toEqual([]);
  });

  it("puts them in the basins of the regions", async () => {
    const kinds = [
      { name: "basin", support: -40 },
      { name: "massif", support: 40 },
    ];
    const terrain = [
      { op: "regions", size: 900, kinds },
      { op: "lakes", spacing: 700, radius: 300 },
    ];
    const grid = gridOf(8000, 40);
    const levels = (await World.create({ seed: 1, terrain })).sampleWaterLevels(grid);
    const before = await World.create({ seed: 1, terrain, stopAfter: "stamps" });
    const heights = before.sampleHeights(grid);
    const around = [
      [-320, 0],
      [320, 0],
      [0, -320],
      [0, 320],
    ].map(([x, z]) => before.sampleHeights({ ...grid, x: grid.x + x, z: grid.z + z }));
    const hollowness = [...levels.keys()]
      .filter((sample) => !Number.isNaN(levels[sample]))
      .map((sample) => around.reduce((sum, ring) => sum + ring[sample] / 4, -heights[sample]));
    expect(hollowness.length).toBeGreaterThan(500);
    expect(hollowness.filter((depth) => depth > 2).length / hollowness.length).toBeGreaterThan(0.9);
  });

  it("leaves no step, and gives a place the same ground however it is asked for", async () => {
    const world = await World.create(LAKES);
    const grid = gridOf(500, 0.5);
    const heights = world.sampleHeights(grid);
    const steepest = heights.reduce(
      (most, height, sample) =>
        sample % 1000 ? Math.max(most, Math.abs(height - heights[sample - 1])) : most,
      0,
    );
    expect(steepest).toBeLessThan(0.5);
    const fresh = await World.create(LAKES);
    const levels = world.sampleWaterLevels(grid);
    for (let sample = heights.length - 1; sample >= 0; sample -= 997) {
      const [x, z] = [grid.x + (sample % 1000) / 2, grid.z + Math.floor(sample / 1000) / 2];
      expect([fresh.heightAt(x, z), fresh.waterLevelAt(x, z) ?? NaN]).toEqual([
        heights[sample],
        levels[sample],
      ]);
    }
    expect(hashBytes(heights)).toBe("c84c54ac");
  });

  it("stands on as many groups of stamps as a definition may have", async () => {
    const stamps = Array.from({ length: 8 }, (_, index) => ({
      op: "stamps",
      spacing: 2000 + index,
      attempts: 1,
      choices: [{ radius: 9, height: 1 }],
    }));
    const world = await World.create({ seed: 1, terrain: [...stamps, LAKES.terrain[1]] });
    expect(bodiesOf(world, gridOf(800, 8)).length).toBeGreaterThan(0);
  });

  it("refuses lakes that could meet, and layers after the water", async () => {
    const [hills, lakes] = LAKES.terrain;
    for (const [terrain, message] of [
      [[{ ...lakes, radius: 131 }], "terrain[0].radius must be at most half of its spacing"],
      [[lakes, hills], 'terrain[1] comes after a "lakes" layer'],
      [[lakes, RIVERS.terrain[2]], 'terrain[1] comes after a "lakes" layer'],
      [[RIVERS.terrain[2], RIVERS.terrain[2]], "terrain[1].area overlaps that of terrain[0]"],
      [[RIVERS.terrain[2], hills], 'terrain[1] comes after a "rivers" layer'],
    ])
      await expectRefusal(() => World.create({ seed: 1, terrain }), "invalid-definition", message);
  });
});

describe("the rivers layer", () => {
  let world, stretches;
  beforeAll(async () => {
    world = await World.create(RIVERS);
    const { rivers, area } = groundOf(world).terrain.recipe.bakes.get(2);
    stretches = Array.from({ length: rivers.reaches.stretches.length / STRETCH_SIZE }, (_, index) => {
      const stretch = Object.fromEntries(
        Object.entries(STRETCH).map(([key, at]) => [
          key,
          rivers.reaches.stretches[index * STRETCH_SIZE + at],
        ]),
      );
      stretch.placeAt = (share, aside = 0) => [
        area.minX + stretch.fromX + share * stretch.length * stretch.alongX + aside * stretch.alongZ,
        area.minZ + stretch.fromZ + share * stretch.length * stretch.alongZ - aside * stretch.alongX,
      ];
      return stretch;
    }).filter(({ fromHalfWidth, toHalfWidth }) => Math.min(fromHalfWidth, toHalfWidth) >= 1.25);
  });

  it("is wet all the way down each river, and never runs uphill", () => {
    expect(stretches.length).toBeGreaterThan(500);
    let [rise, fall] = [0, 0];
    for (const { placeAt } of stretches) {
      const levels = [0, 0.25, 0.5, 0.75, 1].map((share) => world.waterLevelAt(...placeAt(share)));
      expect(levels).not.toContain(null);
      rise = Math.max(rise, levels[4] - levels[0]);
      fall += levels[0] - levels[4];
    }
    expect(rise).toBeLessThan(0.01);
    expect(fall).toBeGreaterThan(100);
  });

  it("is twice as wide where four times as much drains", async () => {
    // On a funnel all rain meets in one valley, which runs along z.
    const [side, spacing] = [201, 4];
    const data = Float32Array.from(
      { length: side * side },
      (_, sample) => 0.8 * Math.abs((sample % side) - 100) + 0.04 * Math.floor(sample / side),
    );
    const area = square(-400, -400, 800);
    const terrain = [
      { op: "heightmap", source: "funnel", area },
      { op: "rivers", area, spacing, minFlow: 20_000, width: 3 },
    ];
    const funnel = await World.create(
      { seed: 1, terrain },
      { heightmaps: { funnel: { width: side, height: side, data, unit: "metres" } } },
    );
    const widthAround = (z) =>
      funnel
        .sampleWaterLevels({ x: -50, z: z - 20, columns: 200, rows: 80, spacing: 0.5 })
        .filter((level) => level >= 0).length / 160;
    // 800 m of hillside drain into each metre of the valley.
    for (const z of [-240, 240])
      expect(widthAround(z) / (3 * Math.sqrt((800 * (z + 400)) / 20_000))).toBeCloseTo(1, 0.5);
    expect(widthAround(240) / widthAround(-240)).toBeCloseTo(2, 0.3);
  });

  it("makes level lakes, and ground that holds its water", () => {
    const levels = groundOf(world).terrain.recipe.bakes.get(2).rivers.lakes.data;
    const [onSamples, heights] = [world.sampleWaterLevels, world.sampleHeights].map((sample) =>
      sample.call(world, { x: -600, z: -600, columns: 301, rows: 301, spacing: 4 }),
    );
    const deep = [...levels.keys()]
      .map((sample) => [levels[sample], (300 - Math.floor(sample / 301)) * 301 + (sample % 301)])
      .filter(([level, sample]) => level - heights[sample] > 1);
    expect(deep.length).toBeGreaterThan(500);
    expect(deep.filter(([level, sample]) => onSamples[sample] !== level)).toEqual([]);

    const bodies = bodiesOf(world, gridOf(1200, 1));
    // A river falls between two samples, so a neighbour may lie a little under it.
    const walls = bodies.flatMap(({ walls }) => walls).filter((height) => height > 0.4);
    expect(bodies.reduce((sum, { shore }) => sum + shore, 0)).toBeGreaterThan(10_000);
    expect(walls).toEqual([]);
  });

  it.each([1, 2, 3])(
    "holds its water in mountains, at the outlets of lakes too, with seed %i",
    async (seed) => {
      const rivers = { op: "rivers", area: square(-400, -400, 800), spacing: 2, minFlow: 20_000 };
      const mountains = await World.create({
        seed,
        terrain: [{ op: "noise", wavelength: 700, amplitude: 300, octaves: 7 }, rivers],
      });
      const walls = bodiesOf(mountains, gridOf(800, 0.5)).flatMap(({ walls }) => walls);
      expect(Math.max(0, ...walls)).toBeLessThan(0.75);
    },
  );

  it("gathers the rain on level ground into a few rivers", async () => {
    const flat = await World.create({
      seed: 1,
      terrain: [{ op: "rivers", area: square(-500, -500, 1000), spacing: 2, minFlow: 40_000 }],
    });
    const wet = flat.sampleWaterLevels(gridOf(1000, 4)).filter((level) => level < 0).length / 250 ** 2;
    expect(wet).toBeGreaterThan(0.005);
    expect(wet).toBeLessThan(0.1);
  });

  it("is not drawn over ground that is raised on a brook narrower than a cell", async () => {
    const coarse = await World.create({ ...RIVERS, cellSize: 4 });
    const { placeAt } = stretches.find(({ speed, fromHalfWidth }) => speed > 0 && fromHalfWidth < 1.5);
    const [x, z] = placeAt(0).map((place) => 4 * Math.round(place / 4));
    const depth = () => {
      const { water, origin } = buildChunkNow(groundOf(coarse).terrain, address, {
        snapshot: finish(takeSnapshot(groundOf(coarse).edits, address)),
      });
      return water.states[65 * (z - origin.z) + x - origin.x];
    };
    const address = { level: 0, x: Math.floor(x / 256), z: Math.floor(z / 256) };
    expect(depth()).toBeGreaterThan(0);
    coarse.edit({ op: "raise", center: at(x, 0, z), radius: 10, amount: 8 });
    expect(depth()).toBeLessThan(0);
  });

  it("changes nothing outside its area, and keeps its bits", async () => {
    const before = await World.create({ ...RIVERS, stopAfter: "stamps" });
    for (const z of [-600, 600]) {
      const line = { x: -700, z, columns: 1400, rows: 1, spacing: 1 };
      expect(world.sampleHeights(line)).toEqual(before.sampleHeights(line));
    }
    expect(hashBytes(world.sampleHeights(gridOf(1200, 6)))).toBe("19f241c2");
  });

  it("refuses more samples than a bake takes", async () => {
    const rivers = { op: "rivers", area: square(0, 0, 20_000), spacing: 2 };
    await expectRefusal(
      () => World.create({ seed: 1, terrain: [rivers] }),
      "limit-exceeded",
      "terrain[0].spacing",
    );
  });

  it.each([0, 2, 4])("is drawn without a break at chunk borders, on level %i", (level) => {
    const { terrain } = groundOf(world);
    const size = 32 << level;
    const chunks = new Map();
    const chunkAt = (x, z) =>
      chunks.get(`${x} ${z}`) ??
      chunks.set(`${x} ${z}`, buildChunkNow(terrain, { level, x, z })).get(`${x} ${z}`);
    const edgeOf = ({ water, origin }, column) =>
      Array.from({ length: 65 }, (_, row) => 65 * row + column)
        .filter((vertex) => water?.states[4 * vertex] > 0)
        .map((vertex) => [
          Math.floor(vertex / 65),
          (water.positions[3 * vertex + 1] + origin.y).toFixed(2),
          ...water.states.subarray(4 * vertex, 4 * vertex + 4),
        ]);
    const crossing = stretches.filter(
      ({ placeAt, speed }) =>
        speed > 0 && Math.floor(placeAt(0)[0] / size) !== Math.floor(placeAt(1)[0] / size),
    );
    expect(crossing.length).toBeGreaterThan(2);
    for (const { placeAt } of crossing.slice(0, 12)) {
      const [x, z] = [Math.round(placeAt(0)[0] / size), Math.floor(placeAt(0)[1] / size)];
      expect(edgeOf(chunkAt(x, z), 0)).not.toEqual([]);
      expect(edgeOf(chunkAt(x - 1, z), 64)).toEqual(edgeOf(chunkAt(x, z), 0));
    }
    // Even where a brook is narrower than a cell, a corner of each cell that it crosses is wet.
    for (const { placeAt } of stretches.filter(({ placeAt }) =>
      chunks.has(
        placeAt(0)
          .map((place) => Math.floor(place / size))
          .join(" "),
      ),
    )) {
      const { water, origin } = chunkAt(...placeAt(0).map((place) => Math.floor(place / size)));
      const [column, row] = [placeAt(0)[0] - origin.x, placeAt(0)[1] - origin.z].map((local) =>
        Math.floor((64 * local) / size),
      );
      expect(
        Math.max(...[0, 1, 65, 66].map((corner) => water.states[4 * (65 * row + column + corner)])),
      ).toBeGreaterThan(0);
    }
  });

  it("is drawn at the level and the depth that the queries give, flowing down its stretch", () => {
    const running = stretches.filter(({ speed }) => speed > 0);
    for (const { placeAt, alongX, alongZ } of running.filter((_, index) => index % 150 === 0)) {
      const [x, z] = placeAt(0.5).map((place) => Math.round(2 * place) / 2);
      const { water, origin } = buildChunkNow(groundOf(world).terrain, {
        level: 0,
        x: Math.floor(x / 32),
        z: Math.floor(z / 32),
      });
      const vertex = 2 * (65 * (z - origin.z) + x - origin.x);
      const [depth, flowX, flowZ] = water.states.subarray(4 * vertex);
      expect(water.positions[3 * vertex + 1] + origin.y).toBeCloseTo(world.waterLevelAt(x, z), 3);
      expect(depth).toBeCloseTo(world.waterLevelAt(x, z) - world.heightAt(x, z), 3);
      expect((flowX * alongX + flowZ * alongZ) / Math.hypot(flowX, flowZ)).toBeGreaterThan(0.8);
    }
  });
});
