import { describe, expect, it } from "vitest";
import { World } from "../../src/core.ts";

const SIDE = 200;
const sample = async (terrain, grid = {}, seed = 1) =>
  (await World.create({ seed, terrain })).sampleHeights({
    x: -700,
    z: -900,
    columns: SIDE,
    rows: SIDE,
    spacing: 13,
    ...grid,
  });
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

function correlation(a, b) {
  const [meanA, meanB] = [mean(a), mean(b)];
  const covariance = (p, meanP, q, meanQ) =>
    mean(p.map((value, index) => (value - meanP) * (q[index] - meanQ)));
  return (
    covariance(a, meanA, b, meanB) /
    Math.sqrt(covariance(a, meanA, a, meanA) * covariance(b, meanB, b, meanB))
  );
}

const NOISE = { op: "noise", wavelength: 10, amplitude: 100, octaves: 1 };

describe("a noise layer", () => {
  it.each(["plain", "ridged", "billow", "cellular"])(
    "in the %s style uses its amplitude and stays within it",
    async (style) => {
      const peak = largest(await sample([{ ...NOISE, style }]));
      expect(peak).toBeLessThanOrEqual(100);
      expect(peak).toBeGreaterThan(70);
    },
  );

  it.each(["plain", "ridged", "billow", "cellular"])(
    "in the %s style has no step, even warped and far out",
    async (style) => {
      const layer = {
        ...NOISE,
        style,
        wavelength: 40,
        amplitude: 10,
        warp: { wavelength: 90, amplitude: 20, octaves: 1 },
      };
      const heights = await sample([layer], { x: 9e8, z: -9e8, spacing: 0.5 });
      const alongX = heights.map((height, index) => (index % SIDE ? height - heights[index - 1] : 0));
      const alongZ = heights.map((height, index) => (index >= SIDE ? height - heights[index - SIDE] : 0));
      expect(Math.max(largest(alongX), largest(alongZ))).toBeLessThan(1.2);
      expect(largest(alongX)).toBeGreaterThan(0.05);
    },
  );

  it("is smooth within a wavelength, and unrelated to itself two wavelengths on", async () => {
    const here = await sample([NOISE]);
    expect(Math.abs(mean(here))).toBeLessThan(1);
    expect(correlation(here, await sample([NOISE], { x: -699.5 }))).toBeGreaterThan(0.95);
    for (const shift of [
      { x: -680 },
      { z: -880 },
      { x: -680, z: -880 },
      { x: -700 + 2560 },
      { z: -900 + 655360 },
    ]) {
      expect(Math.abs(correlation(here, await sample([NOISE], shift)))).toBeLessThan(0.03);
    }
  });

  it("gives unrelated ground for every other seed or name", async () => {
    const here = await sample([NOISE]);
    for (const seed of [2, -1, 1.5, 2 ** 32 + 1]) {
      expect(Math.abs(correlation(here, await sample([NOISE], {}, seed)))).toBeLessThan(0.03);
    }
    expect(Math.abs(correlation(here, await sample([{ ...NOISE, name: "other" }])))).toBeLessThan(0.03);
  });

  it("is not moved by a layer put before it", async () => {
    const first = { op: "noise", wavelength: 77, amplitude: 5 };
    const [alone, other, both] = [await sample([NOISE]), await sample([first]), await sample([first, NOISE])];
    expect(largest(both.map((height, index) => height - alone[index] - other[index]))).toBeLessThanOrEqual(
      2 / 1024,
    );
  });

  it("gives heights that are whole multiples of 1/1024 m", async () => {
    expect((await sample([NOISE])).every((height) => Number.isInteger(height * 1024))).toBe(true);
  });

  it("applies only where its masks allow", async () => {
    const where = [{ by: "distance", x: 100, z: -50, from: 20, to: 40 }];
    const masked = await World.create({ seed: 1, terrain: [{ ...NOISE, where }] });
    const plain = await World.create({ seed: 1, terrain: [NOISE] });
    expect(masked.heightAt(112, -38)).toBe(0);
    expect(masked.heightAt(130, -50)).toBeCloseTo(plain.heightAt(130, -50) / 2, 2);
    expect(masked.heightAt(100, -95)).toBe(plain.heightAt(100, -95));
  });
});
