import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { presets } from "../../src/core.ts";
import { createSimdKernels } from "../../src/kernels/simd.ts";
import { createTwinKernels } from "../../src/kernels/twins.ts";
import { BLENDS, MAX_SITE_KINDS, MAX_SITES, NOISE_STYLES } from "../../src/kernels/types.ts";
import { kernelBinary } from "../../src/kernels/binary.ts";
import { ALL_FEATURES } from "../../src/features/features.generated.ts";
import { Workspace } from "../../src/kernels/workspace.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { STAGES } from "../../src/terrain/stages.ts";
import { Terrain } from "../../src/terrain/terrain.ts";
import { resolveDefinition } from "../../src/io/resolve-definition.ts";
import { hashChunk } from "../support/fingerprint.js";
import { HIGHLANDS } from "../support/worlds.js";

const KNOLLS = {
  op: "stamps",
  spacing: 32,
  attempts: 2,
  prefer: ["top"],
  warp: { wavelength: 9, amplitude: 2 },
  choices: [
    {
      mode: "raise",
      radius: [9, 25],
      height: [2, 9],
      children: { count: 2, choices: [{ radius: 8, height: 3 }] },
    },
  ],
};

let simd;
const twin = new Workspace(createTwinKernels());
beforeAll(async () => void (simd = new Workspace(await createSimdKernels(kernelBinary()))));

function terrainOn(workspace, definition) {
  const resolved = resolveDefinition(definition);
  const regions = resolved.terrain.find(({ op }) => op === "regions");
  return new Terrain(
    {
      ...resolved,
      features: ALL_FEATURES,
      regions,
      seaLevel: resolved.water.seaLevel,
      maps: new Map(),
      bakes: new Map(),
    },
    workspace,
  );
}
const between = (min, max) =>
  fc.integer({ min: 0, max: 1e6 }).map((share) => min + ((max - min) * share) / 1e6);
const wavelength = between(-3, 13).map((exponent) => 2 ** exponent);
const fractal = { wavelength, amplitude: between(-300, 300), octaves: fc.integer({ min: 1, max: 8 }) };
const jitter = fc.option(fc.record(fractal), { nil: undefined });
const optional = (value) => fc.option(value, { nil: undefined, freq: 2 });
const joining = {
  blend: optional(fc.constantFrom(...BLENDS)),
  curve: optional(fc.tuple(between(0, 1), between(0, 1)).map((ends) => ends.map((end, at) => [at, end]))),
};
const mask = fc.oneof(
  fc.record({
    by: fc.constantFrom("height", "distance"),
    from: between(-99, 99),
    to: between(-99, 99),
    jitter,
    ...joining,
  }),
  fc.record({ by: fc.constant("noise"), wavelength, from: between(-1, 1), to: between(-1, 1), ...joining }),
);
const where = fc.option(fc.array(mask, { minLength: 1, maxLength: 3 }), { nil: undefined });
const slopeMask = fc.record({ by: fc.constant("slope"), from: between(0, 1.5), to: between(0, 1.5) });
const layer = fc.record({
  op: fc.constant("noise"),
  ...fractal,
  style: fc.constantFrom(...NOISE_STYLES),
  gain: between(0, 1),
  lacunarity: between(1.1, 4),
  warp: jitter,
  where,
});
const gullies = fc.record({
  op: fc.constant("gullies"),
  wavelength: between(1, 900),
  amplitude: between(0, 90),
  octaves: fc.integer({ min: 1, max: 5 }),
  slope: between(0.01, 1),
  branching: between(0, 4),
  where,
});
const terrace = fc.record({
  op: fc.constant("terrace"),
  step: between(0.01, 50),
  tread: between(0, 0.99),
  offset: between(-99, 99),
  where,
});
const definition = fc.record({
  seed: fc.integer(),
  terrain: fc
    .tuple(
      fc.constantFrom([], [], [], [HIGHLANDS.terrain[0]]),
      fc.array(layer, { minLength: 1, maxLength: 3 }),
      fc.array(gullies, { maxLength: 2 }),
      fc.array(terrace, { maxLength: 1 }),
    )
    .map((lists) => lists.flat()),
  materials: fc
    .array(fc.array(fc.oneof(mask, slopeMask), { minLength: 1, maxLength: 2 }), { maxLength: 7 })
    .map((rules) => [{ name: "base" }, ...rules.map((where, index) => ({ name: `m${index}`, where }))]),
});
const coordinate = fc.oneof(fc.integer({ min: -200, max: 200 }), fc.integer({ min: -9e8, max: 9e8 }));
const grid = fc.record({
  x: coordinate,
  z: coordinate,
  columns: fc.integer({ min: 1, max: 23 }),
  rows: fc.integer({ min: 1, max: 23 }),
  spacing: fc.constantFrom(0.25, 0.5, 8, 1024),
});

function bitsOf(workspace, world, samples) {
  const terrain = terrainOn(workspace, world);
  workspace.useGrid(samples);
  const bits = [...new Uint32Array(terrain.generateHeights().slice(0, workspace.count).buffer)];
  terrain.weighMaterials(() => bits.push(...workspace.texels.subarray(0, workspace.count)));
  return bits;
}

describe("SIMD kernels and their twins", () => {
  it("give the same bits for any definition, anywhere", () => {
    const agree = (world, samples) =>
      void expect(bitsOf(simd, world, samples)).toEqual(bitsOf(twin, world, samples));
    fc.assert(fc.property(definition, grid, agree), { numRuns: 400 });
  });

  it("give the same bits for stamps upon stamps, on a grid and at lone points", () => {
    const world = {
      seed: 8,
      terrain: [...HIGHLANDS.terrain.slice(0, 4), KNOLLS, { ...KNOLLS, spacing: 50 }],
    };
    const samples = { x: -1700, z: 2000, columns: 16, rows: 16, spacing: 16 };
    const bits = bitsOf(simd, world, samples);
    expect(bitsOf(twin, world, samples)).toEqual(bits);
    for (const count of [8, 256]) {
      const indices = Array.from({ length: count }, (_, at) => (at * 37) % 256);
      simd.xs.set(indices.map((index) => samples.x + 16 * (index % 16)));
      simd.zs.set(indices.map((index) => samples.z + 16 * (index >> 4)));
      simd.usePoints(count);
      const lone = new Uint32Array(terrainOn(simd, world).generateHeights().slice(0, count).buffer);
      expect([...lone]).toEqual(indices.map((index) => bits[index]));
    }
  });

  it("give a lone point the bits that it has on a grid", () => {
    const agree = (world, samples) => {
      const terrain = terrainOn(simd, world);
      simd.useGrid(samples);
      const heights = terrain.generateHeights().slice();
      const { stride } = simd;
      const places = Array.from({ length: 23 }, (_, at) => [
        (7 * at) % samples.columns,
        (5 * at) % samples.rows,
      ]);
      for (const workspace of [simd, twin]) {
        const lone = terrainOn(workspace, world);
        workspace.xs.set(places.map(([column]) => samples.x + column * samples.spacing));
        workspace.zs.set(places.map(([, row]) => samples.z + row * samples.spacing));
        workspace.usePoints(places.length);
        expect([...lone.generateHeights().subarray(0, 23)]).toEqual(
          places.map(([column, row]) => heights[row * stride + column]),
        );
      }
    };
    fc.assert(fc.property(definition, grid, agree), { numRuns: 200 });
  });

  it("give the same bits under the strongest warp of the finest noise", () => {
    const warp = { wavelength: 50, amplitude: 16384, octaves: 16 };
    const world = { seed: 3, terrain: [{ op: "noise", wavelength: 0.125, amplitude: 9, warp }] };
    const samples = { x: -40, z: 7, columns: 64, rows: 64, spacing: 3 };
    expect(bitsOf(simd, world, samples)).toEqual(bitsOf(twin, world, samples));
  });

  it.each(Object.keys(presets))("build the same %s chunks", (name) => {
    for (const address of [
      { level: 0, x: -41, z: 37 },
      { level: 5, x: 1, z: -2 },
    ]) {
      const [fast, plain] = [simd, twin].map((workspace) =>
        buildChunkNow(terrainOn(workspace, presets[name]()), address),
      );
      expect(hashChunk(fast)).toBe(hashChunk(plain));
    }
  });

  it.each(Object.keys(presets))("give the same heights after each stage of %s", (name) => {
    for (const stopAfter of STAGES) {
      const [fast, plain] = [simd, twin].map((workspace) => {
        const terrain = terrainOn(workspace, { ...presets[name]({ seed: 7 }), stopAfter });
        workspace.useGrid({ x: -3000, z: -2000, columns: 49, rows: 31, spacing: 128 });
        return terrain.generateHeights().slice(0, workspace.count);
      });
      expect(fast).toEqual(plain);
    }
  });

  it("blend the most sites of the most kinds to the same doubles", () => {
    const [fast, plain] = [simd, twin].map(({ kernels, sitePatch }) => {
      const { xs, zs, sites, means } = sitePatch;
      xs.forEach((_, at) => ([xs[at], zs[at]] = [400 * Math.sin(at), 400 * Math.sin(3 * at)]));
      for (let site = 0; site < MAX_SITES; site++)
        sites.set(
          [500 * Math.sin(7 * site), 500 * Math.sin(site * site), site - 9.3, site % MAX_SITE_KINDS],
          4 * site,
        );
      kernels.blendSites(sitePatch, { count: MAX_SITES, channels: 1 + MAX_SITE_KINDS, width: 90 });
      return [...means];
    });
    expect(fast).toEqual(plain);
  });

  it("measure slopes as Math.atan does", () => {
    const { height: here, east, north, slope } = simd;
    simd.useAxes(200, 1);
    for (let index = 0; index < 200; index++)
      [here[index], east[index], north[index]] = [5, 5 + 0.002 * index ** 2, 4.9];
    simd.kernels.measureSlopes(simd, slope, { here, east, north, length: 2 });
    for (let index = 0; index < 200; index++) {
      expect(slope[index]).toBeCloseTo(Math.atan(Math.hypot(east[index] - 5, 0.1) / 2), 4);
    }
  });
});
