/** Each short cut in generation beside the plain way to the same result. */
import { beforeAll, describe, expect, it } from "vitest";
import { PATCH_NODES } from "../../src/kernels/types.ts";
import { loadWorkspace } from "../../src/kernels/load-workspace.ts";
import { Noise3 } from "../../src/base/noise3.ts";
import { NoiseSlice } from "../../src/features/landforms/noise-slice.ts";
import { smoothStep } from "../../src/base/portable.ts";
import { CoarseField, PATCH } from "../../src/features/landforms/coarse-field.ts";
import { Fractal } from "../../src/terrain/fractal.ts";
import { compileMasks } from "../../src/features/masks/masks.ts";
import { RiseMeter } from "../../src/features/landforms/rises.ts";
import { SiteLattice } from "../../src/features/landforms/site-lattice.ts";
import { StampPlacer } from "../../src/features/landforms/stamps/placing.ts";
import { resolveDefinition } from "../../src/io/resolve-definition.ts";

let workspace;
beforeAll(async () => void (workspace = await loadWorkspace()));

const read = (plane) => [...plane.subarray(0, workspace.count)];
const hills = new Fractal({ wavelength: 60, amplitude: 20, octaves: 3 }, 1, "hills");

describe("masks", () => {
  it("are the same as if jitter were added to every sample", () => {
    const { height, mask, maskInput, kernels } = workspace;
    workspace.useGrid({ x: 40, z: -90, columns: 128, rows: 128, spacing: 1.5 });
    for (const [by, from, to, octaves] of [
      ["height", 2, 4, 1],
      ["height", 4, -3, 4],
      ["distance", 90, 100, 3],
      // The grid begins beyond this edge, but within reach of its jitter.
      ["distance", 30, 39, 1],
      ["distance", 10, 5, 1],
    ]) {
      const jitter = { wavelength: 5, amplitude: -6, octaves };
      hills.writeTo(workspace, height);
      compileMasks([{ by, from, to, jitter, x: 0, z: 0 }], { seed: 3 }, "rock")(workspace, height);
      const quick = read(mask);

      if (by === "height") maskInput.set(height);
      else kernels.measureDistances(workspace, maskInput, 0, 0);
      new Fractal(jitter, 3, `rock/mask/${by}/jitter`).addTo(workspace, maskInput);
      workspace.fill(mask, 1);
      kernels.multiplyByRamp(workspace, mask, maskInput, { from, perUnit: 1 / (to - from) });
      expect(quick).toEqual(read(mask));
    }
  });
});

describe("rises", () => {
  it.each([
    [2, true],
    [8, true],
    [3, false],
    [16, false],
    [0.125, false],
  ])("are those of a shifted grid when samples are %s m apart", (spacing, isCheaper) => {
    const { height, east, north, layer } = workspace;
    const grid = { x: -32, z: 8, columns: 41, rows: 30, spacing };
    let generated = 0;
    const meter = new RiseMeter(8, (on, into) => {
      generated += on.count;
      hills.writeTo(on, into);
    });
    workspace.useGrid(grid);
    hills.writeTo(workspace, height);
    meter.measure(workspace, height, { x: east, z: north });
    expect(generated < workspace.count).toBe(isCheaper);
    hills.writeTo(workspace, layer);
    expect(read(layer)).toEqual(read(height));

    for (const [rises, shifted] of [
      [east, { x: -24 }],
      [north, { z: 16 }],
    ]) {
      workspace.useGrid({ ...grid, ...shifted });
      hills.writeTo(workspace, layer);
      expect(read(rises)).toEqual(read(layer).map((ahead, at) => Math.fround(ahead - height[at]) / 8));
    }
  });
});

describe("regions", () => {
  it("are warped by a slice of the noise in three dimensions", () => {
    const shape = { wavelength: 50, amplitude: 20, octaves: 2 };
    const [xs, zs] = [Float64Array.of(-310, -3, 0, 2, 77), Float64Array.of(-60, -58, 15, 400)];
    const values = new Float64Array(20);
    new NoiseSlice(shape, 9).addTo(values, xs, zs);
    values.forEach((value, at) =>
      expect(value).toBeCloseTo(new Noise3(shape, 9).at(xs[at % 5], 0, zs[Math.floor(at / 5)]), 10),
    );
  });

  it.each([0.1, 0.9])("leave out no site that reaches a patch, with a border of %s", (border) => {
    const sites = [];
    const lattice = new SiteLattice(100, 4, (x, z, hash) => {
      sites.push({ x, z, kind: hash & 1, height: hash % 50, support: hash % 31 });
      return sites.at(-1);
    });
    for (let at = 0; at < 25; at++) lattice.nearest(500 * (at % 5) - 1000, 500 * Math.floor(at / 5) - 1000);

    for (let patch = 0; patch < 12; patch++) {
      const [minX, minZ, side] = [73 * patch - 500, 200 - 51 * patch, 20 + 15 * patch];
      const along = (from, stepOf) =>
        Float64Array.from({ length: PATCH_NODES }, (_, at) => from + (side * stepOf(at)) / (PATCH - 1));
      const [xs, zs] = [along(minX, (at) => at % PATCH), along(minZ, (at) => Math.floor(at / PATCH))];
      const cluster = { xs, zs, bounds: { minX, minZ, maxX: minX + side, maxZ: minZ + side } };
      const [means, supports] = [new Float64Array(3 * PATCH_NODES), new Float64Array(PATCH_NODES)];
      lattice.blend(cluster, border, means, workspace);
      lattice.addSupport(cluster, supports);

      xs.forEach((x, at) => {
        const distances = sites.map((site) => Math.hypot(site.x - x, site.z - zs[at]) / 100);
        const sum = (weigh) => sites.reduce((total, site, index) => total + weigh(site, distances[index]), 0);
        const least = Math.min(...distances);
        const weighed = (valueOf) =>
          sum((site, away) => valueOf(site) * smoothStep(1 - (away - least) / border));
        expect(means[at]).toBeCloseTo(weighed(({ height }) => height) / weighed(() => 1), 9);
        expect(means[2 * PATCH_NODES + at]).toBeCloseTo(weighed(({ kind }) => kind) / weighed(() => 1), 9);
        expect(supports[at]).toBeCloseTo(
          sum(({ support }, away) => support * smoothStep(1 - away / 0.8)),
          9,
        );
      });
    }
  });

  it.each([3, 25, 70])("are the same on a wide grid with samples %s m apart as at lone points", (spacing) => {
    const field = new CoarseField(10, 2, (xs, zs, into) =>
      into.forEach((_, at) => (into[at] = Math.sin(xs[at % PATCH] * zs[(at >> 3) % PATCH] + at))),
    );
    workspace.useGrid({ x: -999, z: -333, columns: 256, rows: 20, spacing });
    field.writeTo(workspace, workspace.height, [0, 1]);
    const onGrid = read(workspace.height);
    for (let column = 0; column < 256; column++) workspace.zs[column] = -333 + (column % 20) * spacing;
    workspace.usePoints(256);
    field.writeTo(workspace, workspace.height, [0, 1]);
    expect(read(workspace.height)).toEqual(
      read(workspace.height).map((_, at) => onGrid[(at % 20) * 256 + at]),
    );
  });
});

describe("stamps", () => {
  it("within an area are all found, by asking less of the ground", () => {
    const choices = [{ radius: 20, height: 5 }];
    const group = { op: "stamps", spacing: 50, prefer: ["top"], choices };
    const [layer] = resolveDefinition({ seed: 1, terrain: [group] }).terrain;
    const area = { minX: -110, minZ: -105, maxX: 110, maxZ: 105 };
    const [whole, near] = [undefined, area].map((within) => {
      let asked = 0;
      const generateBelow = (probe, into) => {
        asked += probe.count;
        hills.writeTo(probe, into);
      };
      const placer = new StampPlacer(layer, { seed: 1, generateBelow }, "knolls");
      const stamps = Array.from({ length: 36 }, (_, at) =>
        placer.stampsOf((at % 6) - 3, Math.floor(at / 6) - 3, workspace.inner, within),
      ).flat();
      return { asked, stamps: stamps.filter(({ x, z }) => Math.abs(x) <= 110 && Math.abs(z) <= 105) };
    });
    expect(whole.stamps.length).toBeGreaterThan(3);
    expect(near.stamps).toEqual(whole.stamps);
    expect(near.asked).toBeLessThan(whole.asked);
  });
});
