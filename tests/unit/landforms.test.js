import { describe, expect, it } from "vitest";
import { measureTerrain, World } from "../../src/core.ts";
import { loadWorkspace } from "../../src/kernels/load-workspace.ts";
import { CoarseField } from "../../src/features/landforms/coarse-field.ts";
import { STAGES } from "../../src/terrain/stages.ts";
import { hashBytes } from "../support/fingerprint.js";
import { largestDifference, sumOf } from "../support/rasters.js";
import { expectRefusal } from "../support/refusal.js";
import { at, HIGHLANDS } from "../support/worlds.js";

const WIDE = { x: -6000, z: -5000, columns: 120, rows: 100, spacing: 100 };
const BARE = { ...HIGHLANDS, volumes: [] };
const heightsOf = async (definition, grid = WIDE) => (await World.create(definition)).sampleHeights(grid);
const regions = (kinds, more) => ({ seed: 2, terrain: [{ op: "regions", size: 600, kinds, ...more }] });

describe("stages", () => {
  it("keep their bits", async () => {
    const hashes = {};
    for (const stopAfter of STAGES) hashes[stopAfter] = hashBytes(await heightsOf({ ...BARE, stopAfter }));
    expect(new Set(Object.values(hashes)).size).toBe(STAGES.length);
    expect(hashBytes(await heightsOf(BARE))).toBe(hashes.water);
    expect(hashes).toMatchInlineSnapshot(`
      {
        "borders": "f3682bef",
        "forms": "77769946",
        "groups": "b0a951a5",
        "regions": "9b51b273",
        "residual": "28df13ff",
        "stamps": "ae7db826",
        "support": "d0e1f51f",
        "water": "f21fa99b",
      }
    `);
  });

  it.each([
    ["groups", ([layer]) => (layer.kinds[1].groups = [7, 8, 9, 10])],
    ["borders", ([layer]) => (layer.border = 0.4)],
    ["support", ([layer]) => (layer.kinds[2].support = 99)],
    ["forms", (layers) => layers.splice(2, 1)],
    ["residual", (layers) => (layers[6].amplitude = 3)],
    ["stamps", (layers) => layers.splice(-2, 1)],
    ["water", (layers) => layers.pop()],
  ])("are not changed by a change to %s, if they come before it", async (stage, change) => {
    const changed = structuredClone(BARE);
    change(changed.terrain);
    const differs = async (stopAfter) =>
      largestDifference(await heightsOf({ ...BARE, stopAfter }), await heightsOf({ ...changed, stopAfter })) >
      0;
    expect([await differs(STAGES[STAGES.indexOf(stage) - 1]), await differs(stage)]).toEqual([false, true]);
  });

  it.each(STAGES)("have no step, after %s: the largest rise shrinks with the distance", async (stopAfter) => {
    const world = await World.create({ ...BARE, cellSize: 1 / 16, stopAfter });
    for (const line of [
      { x: -5000, z: 2040 },
      { x: 1e8, z: -333 },
    ]) {
      const heights = world.sampleHeights({ ...line, columns: 80_000, rows: 1, spacing: 1 / 8 });
      const everyEighth = heights.filter((_, index) => index % 8 === 0);
      const rise = (values) => largestDifference(values.slice(1), values);
      expect(rise(heights)).toBeLessThan(rise(everyEighth) / 4);
    }
  });

  it("must be in order, and are part of a save's ground", async () => {
    const noise = (stage) => ({ op: "noise", wavelength: 9, amplitude: 1, stage });
    const refuse = (terrain, message, code = "invalid-definition") =>
      expectRefusal(() => World.create({ seed: 1, terrain }), code, message);
    await refuse(
      [noise("residual"), noise(), noise("forms")],
      'terrain[2].stage must not come before that of the layer above it, "residual"',
    );
    await refuse([noise(), HIGHLANDS.terrain[0]], "must be the first");
    await refuse(
      Array(3).fill({ op: "gullies", wavelength: 9, amplitude: 1 }),
      "2 entries",
      "limit-exceeded",
    );
    const save = await (await World.create({ ...BARE, stopAfter: "forms" })).save();
    await expectRefusal(async () => (await World.create(BARE)).load(save), "different-ground", "stopAfter");
  });
});

describe("regions", () => {
  const KINDS = [
    { name: "low", weight: 3 },
    { name: "high", height: 100, groups: [0, 10, 30] },
  ];

  it("cover the ground by their kinds' weights, with their subregions on the heights of their groups", async () => {
    const grid = { ...WIDE, columns: 200, rows: 200 };
    const plateaus = await heightsOf({ ...regions(KINDS), stopAfter: "regions" }, grid);
    expect(sumOf(plateaus) / plateaus.length / 100).toBeCloseTo(0.25, 1);
    const groups = await heightsOf({ ...regions(KINDS), stopAfter: "groups" }, grid);
    const shareAt = (level) =>
      groups.filter((height) => Math.abs(height - level) < 0.5).length / groups.length;
    for (const level of [100, 110, 130]) expect(shareAt(level)).toBeGreaterThan(0.025);
    expect(sumOf([0, 100, 110, 130].map(shareAt))).toBeGreaterThan(0.75);
  });

  it("give a mask the very weights that blend their heights", async () => {
    const world = regions([KINDS[0], { name: "high", height: 100 }]);
    const where = [
      {
        by: "region",
        kinds: ["high"],
        curve: [
          [0, 0],
          [1, 1],
        ],
      },
    ];
    const level = await heightsOf({
      ...world,
      terrain: [...world.terrain, { op: "arithmetic", operation: "subtract", value: 100, where }],
    });
    expect(Math.max(...level.map(Math.abs))).toBeLessThan(0.002);
    expect(Math.max(...(await heightsOf(world)))).toBe(100);
  });

  it("put the origin in the middle of the kind that is named for it", async () => {
    const kinds = [{ name: "moor" }, { name: "home", weight: 0, height: 20, support: 50 }];
    const where = [{ by: "region", kinds: ["home"] }];
    for (let seed = 0; seed < 20; seed++) {
      const world = await World.create({
        ...regions(kinds, { origin: "home" }),
        seed,
        materials: [{ name: "a" }, { name: "b", where }],
      });
      expect([
        Math.abs(world.heightAt(0, 0) - 70) < 2,
        world.materialAt(at(0, 99, 0)),
        world.heightAt(2000, 0),
      ]).toEqual([true, "b", 0]);
    }
  });

  it("refuse an unknown kind by its place", async () => {
    const scatter = [{ name: "grass", density: 1, where: [{ by: "region", kinds: ["low", "hihg"] }] }];
    await expectRefusal(
      () => World.create({ ...regions(KINDS), scatter }),
      "invalid-definition",
      /grass.*kinds\[1\] must be one of .*"high"\), got "hihg"/,
    );
    await expectRefusal(
      () => World.create({ seed: 1, terrain: [], scatter }),
      "invalid-definition",
      "there is none",
    );
    await expectRefusal(
      () => World.create(regions(KINDS, { origin: "x" })),
      "invalid-definition",
      "terrain[0].origin",
    );
    await expectRefusal(
      () => World.create(regions(KINDS, { subregions: 7 })),
      "invalid-definition",
      "terrain[0].size",
    );
    await expectRefusal(
      () => World.create(regions([{ name: "a", height: [9, 1] }])),
      "invalid-definition",
      "kinds[0].height must have the lesser",
    );
  });

  it("are interpolated so that a plane stays a plane", async () => {
    const [xs, zs] = [Float64Array.of(-700.5, -3, 159, 161), Float64Array.of(44, -1e4, 3)];
    const workspace = await loadWorkspace();
    workspace.xs.set(xs);
    workspace.zs.set(zs);
    workspace.useAxes(4, 3);
    const field = new CoarseField(10, 3, (columns, rows, into) =>
      into.set(
        [(x) => 2 * x, () => 99, (_, z) => -z].flatMap((valueAt) =>
          [...rows].flatMap((z) => [...columns].map((x) => valueAt(x, z))),
        ),
      ),
    );
    field.writeTo(workspace, workspace.height, [0, 2]);
    expect([...workspace.height.subarray(0, 12)]).toEqual(
      [...zs].flatMap((z) => [...xs].map((x) => 2 * x - z)),
    );
  });
});

describe("gullies", () => {
  const GULLIES = { op: "gullies", wavelength: 40, amplitude: 3, octaves: 1 };
  const GRID = { x: -300, z: -300, columns: 301, rows: 301, spacing: 2 };
  const area = { minX: -400, minZ: -400, maxX: 400, maxZ: 400 };
  async function cutInto(corners, gullies = GULLIES) {
    const heightmaps = { plane: { width: 2, height: 2, data: Float32Array.from(corners), unit: "metres" } };
    const terrain = [{ op: "heightmap", source: "plane", area }];
    const [plain, cut] = await Promise.all(
      [terrain, [...terrain, gullies]].map((terrain) => World.create({ seed: 1, terrain }, { heightmaps })),
    );
    const [before, map] = [plain.sampleHeightmap(GRID), cut.sampleHeightmap(GRID)];
    return { ...map, data: map.data.map((height, index) => height - before.data[index]) };
  }
  const changeAlong = ({ data }, step) =>
    sumOf(data.subarray(step).map((height, index) => Math.abs(height - data[index])));

  it("run down the slope, whichever way it faces, and are as deep as asked", async () => {
    const [eastward, northward] = [await cutInto([0, 800, 0, 800]), await cutInto([800, 800, 0, 0])];
    expect(changeAlong(eastward, 301)).toBeGreaterThan(3 * changeAlong(eastward, 1));
    expect(changeAlong(northward, 1)).toBeGreaterThan(3 * changeAlong(northward, 301));
    const { percentiles, mean } = measureTerrain(eastward).heights;
    expect([percentiles[0], mean, percentiles[100]]).toEqual(
      [-2.88, 0, 2.88].map((height) => expect.closeTo(height, 1)),
    );
  });

  it("have half their depth at their slope, and leave level ground alone", async () => {
    const { data } = await cutInto([0, 200, 0, 200], { ...GULLIES, slope: Math.atan(0.25) });
    expect(Math.max(...data.subarray(0, 60_000))).toBeCloseTo(1.5, 1);
    expect((await cutInto([5, 5, 5, 5])).data.every((height) => height === 0)).toBe(true);
  });
});
