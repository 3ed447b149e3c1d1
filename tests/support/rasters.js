/** Heightmaps from formulas and from noise. */
import fc from "fast-check";
import { World } from "../../src/core.ts";

/** `heightAt` is given metres from the map's middle. */
export function mapOf(width, height, spacing, heightAt) {
  const { x, z } = typeof spacing === "number" ? { x: spacing, z: spacing } : spacing;
  const data = Float32Array.from({ length: width * height }, (_, at) =>
    heightAt(((at % width) - (width - 1) / 2) * x, ((height - 1) / 2 - Math.floor(at / width)) * z),
  );
  return { width, height, data, unit: "metres", spacing: { x, z } };
}

export const HILLS = { seed: 3, terrain: [{ op: "noise", wavelength: 500, amplitude: 160, octaves: 5 }] };

export async function hillsMap(side = 97, spacing = 10) {
  const corner = (-(side - 1) * spacing) / 2;
  return (await World.create(HILLS)).sampleHeightmap({
    x: corner,
    z: corner,
    columns: side,
    rows: side,
    spacing,
  });
}

/** Few heights, so that there are plateaus, ties and nested pits. */
export const smallMaps = fc
  .record({
    width: fc.integer({ min: 2, max: 14 }),
    height: fc.integer({ min: 2, max: 14 }),
    spacing: fc.record({ x: fc.integer({ min: 1, max: 3 }), z: fc.integer({ min: 1, max: 3 }) }),
    heights: fc.array(fc.integer({ min: 0, max: 6 }), { minLength: 196, maxLength: 196 }),
  })
  .map(({ heights, ...map }) => ({
    ...map,
    unit: "metres",
    data: Float32Array.from(heights.slice(0, map.width * map.height)),
  }));

export function neighboursOf({ width, height }, at) {
  const [column, row] = [at % width, Math.floor(at / width)];
  return [-1, 0, 1]
    .flatMap((down) => [-1, 0, 1].map((across) => [column + across, row + down]))
    .filter(([x, y]) => x >= 0 && y >= 0 && x < width && y < height && y * width + x !== at)
    .map(([x, y]) => y * width + x);
}

export const isOnBorder = (map, at) => neighboursOf(map, at).length < 8;
export const metresApart = ({ width, spacing }, a, b) =>
  Math.hypot(
    ((a % width) - (b % width)) * spacing.x,
    (Math.floor(a / width) - Math.floor(b / width)) * spacing.z,
  );
export const sumOf = (values) => values.reduce((sum, value) => sum + value, 0);
export const largestDifference = (a, b) =>
  a.reduce((most, value, at) => Math.max(most, Math.abs(value - b[at])), 0);
