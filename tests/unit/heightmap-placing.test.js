import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { definitionFor, World } from "../../src/core.ts";
import { largestDifference } from "../support/rasters.js";
import { expectRefusal } from "../support/refusal.js";
import { mapOf } from "../support/worlds.js";

const areaOf = (width, height) => ({ minX: 0, minZ: 0, maxX: width - 1, maxZ: height - 1 });
const rowsOf = (world, width, height) => {
  const { data } = world.sampleHeightmap({ x: 0, z: 0, columns: width, rows: height, spacing: 1 });
  return Array.from({ length: height }, (_, row) => [...data.subarray(row * width, (row + 1) * width)]);
};
const mapFrom = (rows) => mapOf(rows[0].length, rows.length, (column, row) => rows[row][column]);
const create = (heightmaps, area, layer, rest) =>
  World.create(
    { seed: 1, terrain: [{ op: "heightmap", source: "map", area, ...layer }], ...rest },
    { heightmaps },
  );

describe("flipping and turning", () => {
  const ROWS = [
    [1, 2, 3],
    [4, 5, 6],
  ];
  const clockwise = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]).reverse());

  it("brings the north-west corner to the north-east with one turn", async () => {
    const world = await create({ map: mapFrom(ROWS) }, areaOf(2, 3), { quarterTurns: 1 });
    expect([world.heightAt(1, 2), world.heightAt(0, 2), world.heightAt(1, 0)]).toEqual([1, 4, 3]);
  });

  it("mirrors first and turns after, in every combination", async () => {
    for (const [flipX, flipZ] of [0, 1, 2, 3].map((bits) => [bits % 2 === 1, bits > 1])) {
      for (let quarterTurns = -3; quarterTurns <= 3; quarterTurns++) {
        let rows = (flipZ ? ROWS.toReversed() : ROWS).map((row) => (flipX ? row.toReversed() : row));
        for (let turn = 0; turn < (quarterTurns + 4) % 4; turn++) rows = clockwise(rows);
        const size = [rows[0].length, rows.length];
        const world = await create({ map: mapFrom(ROWS) }, areaOf(...size), { flipX, flipZ, quarterTurns });
        expect(rowsOf(world, ...size)).toEqual(rows);
      }
    }
  });

  it("lets two layers use one map in different ways", async () => {
    const layer = { op: "heightmap", source: "map", area: areaOf(3, 2) };
    const terrain = [layer, { ...layer, flipX: true, scale: 10 }];
    const world = await World.create({ seed: 1, terrain }, { heightmaps: { map: mapFrom(ROWS) } });
    expect(rowsOf(world, 3, 2)[0]).toEqual([31, 22, 13]);
  });
});

describe("a height range", () => {
  const map = mapFrom([
    [0.25, 0.5],
    [0.75, 0.5],
  ]);

  it.each([
    ["normalized", [150, 200, 250]],
    ["stored", [100, 200, 300]],
  ])("of a %s map", async (unit, heights) => {
    const world = await create({ map: { ...map, unit } }, areaOf(2, 2), { heightRange: [100, 300] });
    expect(rowsOf(world, 2, 2).flat().slice(0, 3)).toEqual(heights);
  });

  it("does not go with a scale", () =>
    expectRefusal(
      () => create({ map }, areaOf(2, 2), { heightRange: [0, 1], scale: 2 }),
      "invalid-definition",
      "terrain[0] has a heightRange, so it must have no scale",
    ));
});

describe("a map that replaces the ground", () => {
  it("is exact in its area, and meets the ground beyond without a step", async () => {
    const hills = { op: "noise", wavelength: 60, amplitude: 30 };
    const layer = { op: "heightmap", source: "map", area: areaOf(41, 41), mode: "replace", falloff: 40 };
    const heightmaps = { map: mapOf(5, 5, () => 20) };
    const [world, beyond] = await Promise.all(
      [[hills, layer], [hills]].map((terrain) => World.create({ seed: 1, terrain }, { heightmaps })),
    );
    const line = { x: 0, z: 20, columns: 241, rows: 1, spacing: 0.5 };
    const heights = [...world.sampleHeights(line)];
    expect(new Set(heights.slice(0, 81))).toEqual(new Set([20]));
    expect(heights.slice(160)).toEqual([...beyond.sampleHeights(line)].slice(160));
    expect(largestDifference(heights.slice(1), heights)).toBeLessThan(1.5);
  });
});

describe("smoothing steps", () => {
  it("brings an 8-bit hill back to the true one", async () => {
    const hill = (column, row) => 0.5 + 0.05 * Math.sin(column / 23) * Math.cos(row / 31);
    const map = {
      ...mapOf(129, 129, (...place) => Math.round(255 * hill(...place)) / 255),
      unit: "normalized",
    };
    const truth = mapOf(129, 129, (...place) => 255 * hill(...place)).data;
    const [stepped, smoothed] = await Promise.all(
      [false, true].map(async (smoothSteps) =>
        rowsOf(await create({ map }, areaOf(129, 129), { scale: 255, smoothSteps }), 129, 129).flat(),
      ),
    );
    const errorOf = (values, wanted) => Math.hypot(...values.map((value, at) => value - wanted[at]));
    const risesOf = (heights) => heights.map((height, at) => (at % 129 > 0 ? height - heights[at - 1] : 0));
    expect(errorOf(smoothed, truth)).toBeLessThan(errorOf(stepped, truth) / 2);
    expect(errorOf(risesOf(smoothed), risesOf(truth))).toBeLessThan(
      errorOf(risesOf(stepped), risesOf(truth)) / 10,
    );
    expect(largestDifference(smoothed, stepped)).toBeLessThan(0.502);
  });
});

describe("stitching", () => {
  const valueAt = (column, row) => ((column * 7 + row * 13) % 17) + column;

  it("gives back the map that the tiles were cut from, whether or not they share their edges", async () => {
    const sizes = fc.array(fc.integer({ min: 3, max: 6 }), { minLength: 1, maxLength: 3 });
    await fc.assert(
      fc.asyncProperty(sizes, sizes, fc.nat(2), async (widths, heights, shared) => {
        const startOf = (list, index) => list.slice(0, index).reduce((sum, size) => sum + size - shared, 0);
        const heightmaps = {};
        const source = heights.map((height, row) =>
          widths.map((width, column) => {
            const name = `${column}/${row}`;
            heightmaps[name] = mapOf(width, height, (x, y) =>
              valueAt(startOf(widths, column) + x, startOf(heights, row) + y),
            );
            return name;
          }),
        );
        const size = [widths, heights].map((list) => startOf(list, list.length) + shared);
        const world = await create(heightmaps, areaOf(...size), {
          source,
          ...(shared > 1 && { overlap: shared }),
        });
        expect(rowsOf(world, ...size).flat()).toEqual([...mapOf(...size, valueAt).data]);
      }),
    );
  });

  it("lays tiles whose first row is the southern one as they are listed, from north to south", async () => {
    const tile = (left, top) => mapOf(3, 3, (x, y) => valueAt(left + x, top + 2 - y));
    const heightmaps = {
      nw: tile(0, 0),
      ne: tile(2, 0),
      sw: tile(0, 2),
      se: tile(2, 2),
      all: mapOf(5, 5, (x, y) => valueAt(x, 4 - y)),
    };
    const whole = rowsOf(await create({ map: mapOf(5, 5, valueAt) }, areaOf(5, 5)), 5, 5);
    const source = [
      ["nw", "ne"],
      ["sw", "se"],
    ];
    const laid = async (layer) => rowsOf(await create(heightmaps, areaOf(5, 5), layer), 5, 5);
    expect(await laid({ source, southFirst: true })).toEqual(whole);
    expect(await laid({ source: "all", southFirst: true })).toEqual(whole);
    expect(await laid({ source, southFirst: true, flipZ: true })).toEqual(whole.toReversed());
    // Alone, flipZ mirrors the whole, and so wants the southern tiles listed first.
    expect(await laid({ source: source.toReversed(), flipZ: true })).toEqual(whole);
  });

  it.each([
    ["share their edges", 1, 5, 9],
    ["do not", 0, 4, 8],
  ])("stretches tiles with fewer columns, where tiles %s", async (_, shared, narrow, wide) => {
    const plane = (x, y) => 2 * x + 10 * y;
    const tile = (width, left, top) => {
      const step = (wide - shared) / (width - shared);
      const xOf = (column) => left + step * column + (shared ? 0 : (step - 1) / 2);
      return { ...mapOf(width, 3, (x, y) => plane(xOf(x), top + y)), spacing: { x: 30 * step, z: 30 } };
    };
    const [east, south] = [wide - shared, 3 - shared];
    const heightmaps = {
      nw: tile(narrow, 0, 0),
      ne: tile(narrow, east, 0),
      sw: tile(wide, 0, south),
      se: tile(wide, east, south),
    };
    for (const source of [
      [["nw"], ["sw"]],
      [
        ["nw", "ne"],
        ["sw", "se"],
      ],
    ]) {
      const size = [source[0].length * east + shared, 2 * south + shared];
      const rows = rowsOf(await create(heightmaps, areaOf(...size), { source }), ...size);
      // A tile that shares no edge has nothing to go by beyond its outer samples.
      const isInner = (_, at) => shared === 1 || ![0, wide - 1].includes((at % size[0]) % wide);
      expect(rows.flat().filter(isInner)).toEqual([...mapOf(...size, plane).data].filter(isInner));
    }
  });

  it("joins rows that are cut at different places", async () => {
    const tile = (width, left, top) => mapOf(width, 3, (x, y) => valueAt(left + x, top + y));
    const heightmaps = { a: tile(3, 0, 0), b: tile(6, 2, 0), c: tile(5, 0, 2), d: tile(4, 4, 2) };
    const world = await create(heightmaps, areaOf(8, 5), {
      source: [
        ["a", "b"],
        ["c", "d"],
      ],
    });
    expect(rowsOf(world, 8, 5).flat()).toEqual([...mapOf(8, 5, valueAt).data]);
  });

  it("does not stretch a tile that covers less ground", () => {
    const tile = (width) => ({ ...mapOf(width, 3, valueAt), spacing: { x: 10, z: 10 } });
    return expectRefusal(
      () => create({ a: tile(9), b: tile(5) }, areaOf(9, 5), { source: [["a"], ["b"]] }),
      "invalid-definition",
      "terrain[0].source[1][0] must cover as much ground as the others in its column, 90 m, got 50 m.",
    );
  });

  it("fills a gap that lies across a seam", async () => {
    const tile = (left) =>
      mapOf(5, 5, (column, row) => (Math.abs(left + column - 4) < 2 && row === 2 ? NaN : left + column));
    const world = await create({ a: tile(0), b: tile(4) }, areaOf(9, 5), { source: [["a", "b"]] });
    expect(largestDifference(rowsOf(world, 9, 5)[2], [0, 1, 2, 3, 4, 5, 6, 7, 8])).toBeLessThan(0.1);
  });

  it.each([
    [[["a", "tall"]], "terrain[0].source[0][1] must be 3 × 3 to fit its column and its row, got 3 × 4."],
    [[["a", "a"], ["a"]], "terrain[0].source[1] must name as many tiles as the first row, 2, got 1."],
    [[["a", "grey"]], "stitches normalized maps to others"],
    [[["a", "b"]], 'terrain[0].source names the heightmap "b", which was not given.'],
  ])("refuses %j", (source, message) => {
    const a = mapOf(3, 3, valueAt);
    const heightmaps = { a, tall: mapOf(3, 4, valueAt), grey: { ...a, unit: "normalized" } };
    return expectRefusal(() => create(heightmaps, areaOf(3, 3), { source }), "invalid-definition", message);
  });
});

describe("a splat map", () => {
  it("gives each material its share, and the rest to those without one", async () => {
    const area = areaOf(3, 2);
    const shares = { map: [0, 0, 0], rock: [0.2, 0.6, 1], sand: [0.4, 0.4, 0.6] };
    const heightmaps = Object.fromEntries(
      Object.entries(shares).map(([name, row]) => [name, mapFrom([row, row])]),
    );
    const materials = [
      { name: "grass" },
      ...["rock", "sand"].map((name) => ({ name, weight: { source: name, area } })),
    ];
    const world = await create(heightmaps, area, {}, { materials });
    const weights = [...world.sampleMaterials({ x: 0, z: 0, columns: 4, rows: 1, spacing: 1 })];
    expect(
      largestDifference(weights, [102, 51, 102, 0, 153, 102, 0, 102, 153, 255, 0, 0]),
    ).toBeLessThanOrEqual(1);
  });
});

describe("the relief's climate", () => {
  const area = { minX: -4000, minZ: -4000, maxX: 4000, maxZ: 4000 };
  const NONE = { valleys: 0, rainShadow: 0, sun: 0 };
  /** A round hill 500 m high, with a narrow trench through its top from north to south. */
  const map = mapOf(
    161,
    161,
    (column, row) =>
      500 * Math.exp(-((column - 80) ** 2 + (row - 80) ** 2) / 900) -
      60 * Math.exp(-((column - 80) ** 2) / 4),
  );
  const climateWith = async (relief) => {
    const climate = {
      temperature: 10,
      lapse: 0,
      temperatureSpread: 0,
      moistureSpread: 0,
      relief: { area, spacing: 50, ...NONE, ...relief },
    };
    const world = await create({ map }, area, {}, { climate });
    expect(world.climateAt(4000, 1000)).toMatchObject({ temperature: 10, moisture: 0.5 });
    return (x, z) => world.climateAt(x, z);
  };

  it("warms slopes that face the sun by what their rise gives", async () => {
    const at = await climateWith({ sun: 3 });
    const rise = (500 * Math.exp(-400 / 900) * 40) / 900 / 50;
    const gain = (3 * rise) / Math.hypot(rise, 0.35);
    expect([at(0, -1000).temperature, at(0, 1000).temperature]).toEqual([
      expect.closeTo(10 + gain, 1),
      expect.closeTo(10 - gain, 1),
    ]);
  });

  it("wets the side that the wind climbs, and dries the lee", async () => {
    const at = await climateWith({ rainShadow: 0.2, wind: Math.PI / 2 });
    expect([at(-1200, 0).moisture > 0.65, at(1200, 0).moisture < 0.35]).toEqual([true, true]);
    expect(at(0, 1200).moisture).toBeCloseTo(0.5, 2);
  });

  it("wets a valley, and dries the ridges beside it", async () => {
    const at = await climateWith({ valleys: 0.2 });
    expect([at(0, 0).moisture > 0.6, at(250, 0).moisture < 0.4]).toEqual([true, true]);
  });
});

describe("definitionFor", () => {
  const valley = mapOf(61, 41, (column, row) => 900 + 2 * column + 4 * Math.abs(row - 20));

  it("keeps a map's metres and spacing, runs a river down its valley, and grows forests", async () => {
    const map = { ...valley, spacing: { x: 20, z: 30 } };
    const world = await World.create(definitionFor(map), { heightmaps: { map } });
    expect(Math.abs(world.heightAt(600, 600) - 1100)).toBeLessThan(1.5);
    expect(Math.abs(world.heightAt(-600, -300) - 940)).toBeLessThan(1.5);
    const across = world.sampleWaterLevels({ x: -300, z: -40, columns: 1, rows: 161, spacing: 0.5 });
    expect(across.some((level) => level > 925 && level < 935)).toBe(true);
    expect(
      world.scatterIn({ minX: -400, minZ: -100, maxX: -200, maxZ: 100 }, "trees").length,
    ).toBeGreaterThan(200);
  });

  it("gives a definition that a world can be made of, for any map and options", async () => {
    const maps = fc
      .record({
        width: fc.integer({ min: 2, max: 12 }),
        height: fc.integer({ min: 2, max: 12 }),
        unit: fc.constantFrom("metres", "normalized", "stored"),
        relief: fc.constantFrom(0, 1e-6, 1),
      })
      .map(({ width, height, unit, relief }) => ({
        ...mapOf(width, height, (x, y) => (unit === "metres" ? 4000 : 1) * relief * Math.sin(x + y) ** 2),
        unit,
      }));
    const options = fc.record(
      {
        spacing: fc.constantFrom(0.01, 1, 30),
        heightRange: fc.constantFrom([0, 0], [-11_000, 8000], [300, 20]),
        look: fc.constantFrom("temperate", "arid"),
        erosion: fc.boolean(),
        rivers: fc.boolean(),
      },
      { requiredKeys: [] },
    );
    await fc.assert(
      fc.asyncProperty(maps, options, async (map, options) => {
        const world = await World.create(definitionFor(map, options), { heightmaps: { map } });
        expect(Math.abs(world.heightAt(0, 0))).toBeLessThan(12_000);
      }),
      { numRuns: 20 },
    );
  });

  it.each([false, true])(
    "shows the map unmirrored to a camera, and warms its south: rightHanded %s",
    async (rightHanded) => {
      const peak = (column, row) => 300 - 40 * Math.hypot(column - 4, row - 4);
      const map = {
        ...mapOf(21, 21, (column, row) => Math.max(peak(column, row), 0)),
        spacing: { x: 50, z: 50 },
      };
      const definition = definitionFor(map, { rightHanded });
      const world = await World.create(definition, { heightmaps: { map } });
      // Seen from above with east to the right, the peak in the file's top left must be in the top left.
      const north = rightHanded ? -1 : 1;
      const lookAt = rightHanded ? Matrix.LookAtRH : Matrix.LookAtLH;
      const view = lookAt(new Vector3(0, 1000, 0), Vector3.Zero(), new Vector3(0, 0, north));
      const seen = Vector3.TransformCoordinates(new Vector3(-300, 0, 300 * north), view);
      expect([seen.x < 0, seen.y > 0, world.heightAt(-300, 300 * north) > 200]).toEqual([true, true, true]);
      expect(world.heightAt(-300, -300 * north)).toBeLessThan(20);
      const flat = await World.create(
        {
          ...definition,
          climate: { ...definition.climate, relief: { ...definition.climate.relief, sun: 0 } },
        },
        { heightmaps: { map } },
      );
      const warming = (z) =>
        world.climateAt(-300, z * north).temperature - flat.climateAt(-300, z * north).temperature;
      expect([warming(150) > 0.5, warming(420) < -0.5]).toEqual([true, true]);
    },
  );

  it("names a wrong option", () =>
    expectRefusal(
      () => definitionFor(valley, { look: "lunar" }),
      "invalid-argument",
      'options.look must be one of "temperate", "arid"',
    ));
});
