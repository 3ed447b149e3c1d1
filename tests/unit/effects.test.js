import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { applyEffects, createMask, findDrainage, measureTerrain } from "../../src/core.ts";
import { compileCurve } from "../../src/base/compile-curve.ts";
import { angleOf, power } from "../../src/base/portable.ts";
import { finish } from "../../src/base/steps.ts";
import { grow } from "../../src/raster/grow.ts";
import {
  hillsMap,
  isOnBorder,
  largestDifference,
  mapOf,
  metresApart,
  neighboursOf,
  smallMaps,
  sumOf,
} from "../support/rasters.js";
import { expectRefusal } from "../support/refusal.js";

const apply = async (map, ...effects) => (await applyEffects(map, effects)).data;
const middleOf = ({ data }) => data[(data.length - 1) / 2];
const PLANE = (x, z) => 0.3 * x - 0.4 * z;
const UNEVEN = { x: 2, z: 3 };

describe("portable maths", () => {
  const number = (min, max) => fc.double({ min, max, noNaN: true });

  it("agrees with the engine's angles and powers", () => {
    fc.assert(
      fc.property(fc.integer({ min: -99, max: 99 }), fc.integer({ min: -99, max: 99 }), (y, x) => {
        expect(angleOf(y, x)).toBeCloseTo(Math.atan2(y, x), 7);
      }),
    );
    fc.assert(
      fc.property(
        number(0, 1),
        number(0.1, 10),
        (base, by) => void expect(power(base, by)).toBeCloseTo(base ** by, 5),
      ),
    );
  });

  it("draws a curve through its points that stays between each two", () => {
    fc.assert(
      fc.property(
        fc.array(fc.tuple(number(0.01, 9), number(-9, 9)), { minLength: 2 }),
        number(0, 1),
        (steps, share) => {
          let input = 0;
          const points = steps.map(([run, output]) => [(input += run), output]);
          const curve = compileCurve(points);
          points.slice(1).forEach(([to, after], index) => {
            const [from, before] = points[index];
            expect(curve(to)).toBeCloseTo(after, 9);
            expect(Math.abs(curve(from + share * (to - from)) - (before + after) / 2)).toBeLessThan(
              Math.abs(after - before) / 2 + 1e-9,
            );
          });
        },
      ),
    );
  });
});

describe("effects on a heightmap", () => {
  it("smooths a spike into a Gaussian of half the radius, and leaves a slope as it is", async () => {
    const spike = mapOf(101, 81, UNEVEN, (x, z) => Number(x === 0 && z === 0));
    const spread = await apply(spike, { op: "smooth", radius: 25 });
    const moment = (square) =>
      sumOf(mapOf(101, 81, UNEVEN, square).data.map((value, at) => value * spread[at]));
    expect(sumOf(spread)).toBeCloseTo(1, 4);
    for (const square of [(x) => x * x, (_, z) => z * z])
      expect(Math.sqrt(moment(square))).toBeCloseTo(12.5, 2);
    expect(middleOf(spike)).toBe(1);
    for (const [width, radius] of [
      [40, 9],
      [2, 9],
      [3, 1e6],
    ]) {
      const plane = mapOf(width, 31, UNEVEN, PLANE);
      expect(largestDifference(await apply(plane, { op: "smooth", radius }), plane.data)).toBeLessThan(1e-4);
    }
  });

  it("takes the steps out of rounded heights", async () => {
    const ground = (x, z) => 8 * Math.sin(x / 45) + 0.05 * z;
    const exact = mapOf(200, 120, 1, ground);
    const rounded = mapOf(200, 120, 1, (x, z) => Math.round(ground(x, z)));
    const restored = await apply(rounded, { op: "unterrace", step: 1 });
    const error = (data) => Math.sqrt(sumOf(data.map((value, at) => (value - exact.data[at]) ** 2)));
    expect(error(restored)).toBeLessThan(error(rounded.data) / 3);
    expect(largestDifference(restored, rounded.data)).toBeLessThanOrEqual(0.5);
  });

  it("resamples over the same rectangle, and leaves out what the new samples cannot hold", async () => {
    const finer = await applyEffects(mapOf(11, 21, UNEVEN, PLANE), [{ op: "resample", spacing: 0.5 }]);
    expect(finer).toMatchObject({ width: 41, height: 121, spacing: { x: 0.5, z: 0.5 }, unit: "metres" });
    expect(largestDifference(finer.data, mapOf(41, 121, 0.5, PLANE).data)).toBeLessThan(1e-4);
    const ripples = mapOf(161, 161, 1, (x) => Math.sin((2 * Math.PI * x) / 6.4 + Math.PI));
    const coarse = await apply(ripples, { op: "resample", spacing: 8 });
    expect(Math.max(...coarse.map(Math.abs))).toBeLessThan(0.05);
  });

  it.each([
    [
      { op: "terrace", step: 10, tread: 0.5 },
      { 0: 0, 2: 0, 5: 5, 8: 10, 12: 10, "-3.75": -1.5625 },
    ],
    [
      { op: "ridges", level: 10 },
      { 4: 4, 10: 10, 13: 7 },
    ],
    [
      { op: "contrast", amount: 3, level: 10 },
      { 10: 10, 12: 16, 0: -20 },
    ],
    [
      { op: "power", from: 10, to: 26, exponent: 1.5 },
      { 5: 5, 14: 12, 26: 26, 30: 30 },
    ],
    [
      {
        op: "curve",
        points: [
          [0, 5],
          [10, 25],
        ],
      },
      { "-4": 5, 5: 15, 99: 25 },
    ],
    [
      { op: "arithmetic", operation: "max", value: 3 },
      { 1: 3, 7: 7 },
    ],
    [
      { op: "arithmetic", operation: "multiply", value: -2 },
      { 1: -2, 7: -14 },
    ],
  ])("%j maps heights as its formula says", async (effect, pairs) => {
    const row = Object.keys(pairs).map(Number);
    const map = { ...mapOf(row.length, 2, 1, () => 0), data: Float32Array.from([...row, ...row]) };
    expect([...(await apply(map, effect))].slice(0, row.length)).toEqual(Object.values(pairs));
  });

  it("combines two maps, and acts only as far as its masks allow", async () => {
    const [map, other] = [mapOf(9, 7, 2, PLANE), mapOf(9, 7, 2, (x, z) => z - x)];
    const image = { source: "other", area: { minX: -8, minZ: -6, maxX: 8, maxZ: 6 } };
    const where = [{ by: "distance", from: 5, to: 5 }];
    const { data } = await applyEffects(map, [{ op: "arithmetic", operation: "min", image, where }], {
      heightmaps: { other },
    });
    const expected = mapOf(9, 7, 2, (x, z) =>
      Math.hypot(x, z) > 5 ? Math.min(PLANE(x, z), z - x) : PLANE(x, z),
    );
    expect(largestDifference(data, expected.data)).toBeLessThan(1e-5);
  });

  it("names what is wrong with a map or an effect", async () => {
    const map = mapOf(5, 4, 1, PLANE);
    const gap = { ...map, data: map.data.with(7, NaN) };
    await expectRefusal(() => applyEffects(gap, []), "invalid-argument", "got NaN at column 2, row 1");
    await expectRefusal(
      () => findDrainage({ ...map, spacing: undefined }),
      "invalid-argument",
      "options.area must be given",
    );
    await expectRefusal(
      () => apply(map, { op: "smooth" }),
      "invalid-argument",
      "effects[0].radius is missing",
    );
    await expectRefusal(
      () => apply(map, { op: "erode" }),
      "invalid-argument",
      /effects\[0\]\.op must be one of .*"rivers"/,
    );
    await expectRefusal(
      () =>
        apply(map, {
          op: "curve",
          points: [
            [1, 0],
            [1, 2],
          ],
        }),
      "invalid-argument",
      "no input twice",
    );
    const area = { minX: 0, minZ: 0, maxX: 1e5, maxZ: 1e5 };
    await expectRefusal(
      () => applyEffects(map, [{ op: "resample", spacing: 1 }], { area }),
      "limit-exceeded",
      "100001 × 100001",
    );
  });
});

describe("erosion", () => {
  it("by heat keeps the mass, and leaves no slope much over its angle", async () => {
    const tower = mapOf(41, 37, UNEVEN, (x, z) => (Math.abs(x - 30) < 9 && Math.abs(z) < 9 ? 40 : 0));
    const data = await apply(tower, { op: "thermal", angle: 0.6, iterations: 300 });
    expect(sumOf(data) / sumOf(tower.data)).toBeCloseTo(1, 5);
    const slopes = Array.from(data, (height, at) =>
      Math.max(
        ...neighboursOf(tower, at).map((next) => (height - data[next]) / metresApart(tower, at, next)),
      ),
    );
    expect(Math.atan(Math.max(...slopes))).toBeCloseTo(0.6, 2);
    const gentle = mapOf(20, 20, 1, PLANE);
    expect(await apply(gentle, { op: "thermal" })).toEqual(gentle.data);
  });

  it("by rain carries a bowl's sides to its floor, and loses next to nothing on the way", async () => {
    const bowl = mapOf(81, 81, 2, (x, z) => 0.5 * Math.hypot(x, z));
    const moved = (await apply(bowl, { op: "hydraulic" })).map((height, at) => height - bowl.data[at]);
    const within = (from, to) => sumOf(moved.filter((_, at) => bowl.data[at] >= from && bowl.data[at] < to));
    expect(within(0, 8)).toBeGreaterThan(100);
    expect(within(30, 99)).toBeLessThan(-100);
    expect(Math.abs(sumOf(moved))).toBeLessThan(0.01 * sumOf(moved.map(Math.abs)));
  });

  it("by rivers only lowers, cuts deepest where most drains, and empties lakes", async () => {
    const map = await hillsMap();
    const eroded = await applyEffects(map, [{ op: "rivers", strength: 3 }]);
    const cuts = map.data.map((height, at) => height - eroded.data[at]);
    expect(cuts.every((cut, at) => (isOnBorder(map, at) ? cut === 0 : cut >= 0))).toBe(true);
    const { flow, lakes } = findDrainage(eroded);
    const meanCut = (isWanted) => sumOf(cuts.filter(isWanted)) / cuts.filter(isWanted).length;
    expect(meanCut((_, at) => flow[at] > 2000)).toBeGreaterThan(1.3 * meanCut((_, at) => flow[at] <= 100));
    const water = (all) => sumOf(all.map(({ volume }) => volume));
    expect(water(lakes)).toBeLessThan(0.7 * water(findDrainage(map).lakes));
  });

  it("leaves no lake once depressions are filled", async () => {
    const map = await hillsMap();
    expect(findDrainage(map).lakes.length).toBeGreaterThan(0);
    expect(findDrainage(await applyEffects(map, [{ op: "fillDepressions" }])).lakes).toEqual([]);
  });
});

describe("masks on a heightmap", () => {
  const plane = mapOf(9, 9, UNEVEN, PLANE);
  const LINE = [
    [0, 0],
    [1, 1],
  ];

  it("measure slope, aspect, curvature and flow", async () => {
    const measure = async (map, mask) =>
      middleOf(await createMask(map, [{ from: 0, to: 1, curve: LINE, ...mask }]));
    expect(await measure(plane, { by: "slope" })).toBeCloseTo(Math.atan(0.5), 5);
    expect(await measure(plane, { by: "aspect", direction: 0 })).toBeCloseTo(Math.atan(0.75), 5);
    expect(await measure(plane, { by: "aspect", direction: 1.5 * Math.PI })).toBeCloseTo(Math.atan(4 / 3), 5);
    expect(
      await measure(
        mapOf(9, 9, UNEVEN, (x, z) => -0.1 * x * x - 0.05 * z * z),
        { by: "curvature" },
      ),
    ).toBeCloseTo(0.3, 5);
    // Three samples and its own drain along a row: the border keeps its rain.
    expect(
      await measure(
        mapOf(9, 9, UNEVEN, (x) => x),
        { by: "flow", to: 100 },
      ),
    ).toBeCloseTo(0.24, 5);
  });

  it("blend in order", async () => {
    const level = (value, blend) => ({
      by: "height",
      from: -1,
      to: 1,
      curve: [
        [0, value],
        [1, value],
      ],
      blend,
    });
    const masks = [
      level(0.5, "subtract"),
      level(0.25, "add"),
      level(0.5),
      level(0.125, "subtract"),
      level(0.4, "max"),
      level(0.3, "min"),
    ];
    const values = await Promise.all(
      masks.map(async (_, last) => middleOf(await createMask(plane, masks.slice(0, last + 1)))),
    );
    expect(values).toEqual([0.5, 0.75, 0.375, 0.25, 0.4, 0.3].map(Math.fround));
  });

  it("grow and shrink by true distances", async () => {
    fc.assert(
      fc.property(smallMaps, fc.constantFrom(-4, -2, 3, 6), (map, distance) => {
        const before = map.data.map((height) => Number(height < 1 === distance > 0));
        const mask = { ...map, data: before.slice() };
        finish(grow(mask, distance));
        const full = Number(distance > 0);
        const isReached = (at) =>
          before.some((value, from) => value === full && metresApart(map, at, from) <= Math.abs(distance));
        expect(Array.from(mask.data, (value) => value === full)).toEqual(
          Array.from(before.keys(), isReached),
        );
      }),
    );
    const disc = await createMask(
      mapOf(101, 101, 1, () => 0),
      [{ by: "distance", from: 21, to: 19, grow: 10, soften: 4 }],
    );
    expect(Math.sqrt(sumOf(disc.data) / Math.PI)).toBeCloseTo(30, 0);
  });
});

describe("statistics", () => {
  it("give a ramp's heights, slope and walkable share", () => {
    const ramp = mapOf(201, 11, 1, (x) => (x < 0 ? 0.1 * x : x));
    const { heights, slopes, walkableShare } = measureTerrain(ramp);
    expect([0, 25, 50, 100].map((percent) => heights.percentiles[percent])).toEqual([-10, -5, 0, 100]);
    expect(heights.mean).toBeCloseTo(4545 / 201, 4);
    expect([slopes.percentiles[25], slopes.percentiles[75]]).toEqual(
      [0.1, 1].map((rise) => expect.closeTo(Math.atan(rise), 4)),
    );
    expect([sumOf(slopes.histogram), slopes.histogram[1]]).toEqual(
      [1, 100 / 201].map((share) => expect.closeTo(share, 9)),
    );
    expect(walkableShare).toBe(101 / 201);
    expect(measureTerrain(ramp, { walkableSlope: 0.8 }).walkableShare).toBe(1);
  });

  it.each([16, 64, 256])(
    "find a wave of %i m in its band, as much as two Gaussians let through",
    (wavelength) => {
      const wave = mapOf(1025, 5, 2, (x) => 3 * Math.sin((2 * Math.PI * x) / wavelength) + 0.2 * x);
      const { roughness } = measureTerrain(wave);
      for (const band of [16, 64, 256]) {
        const passed = 0.5 ** ((band / 2 / wavelength) ** 2) - 0.5 ** (((band * 2) / wavelength) ** 2);
        expect(Math.abs(roughness[band] - (3 / Math.SQRT2) * passed)).toBeLessThan(0.15);
      }
    },
  );

  it("leave out a band that the samples are too far apart for", () => {
    expect(measureTerrain(mapOf(9, 9, 30, PLANE)).roughness).toEqual({
      16: null,
      64: expect.closeTo(0, 4),
      256: expect.closeTo(0, 4),
    });
  });
});
