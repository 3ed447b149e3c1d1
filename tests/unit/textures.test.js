import { describe, expect, it } from "vitest";
import { finish } from "../../src/base/steps.ts";
import { bakeLayer } from "../../src/generators/textures/bake.ts";
import { bakeMottle } from "../../src/generators/textures/mottle.ts";
import { GROUND_TEXTURES } from "../../src/generators/textures/names.ts";

const sideOf = (image) => Math.sqrt(image.length / 4);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

function channelOf(image, channel) {
  const values = new Uint8Array(image.length / 4);
  for (let at = 0; at < values.length; at++) values[at] = image[4 * at + channel];
  return values;
}

/** For each column, or row, how much it differs from the one before. The first is across the tile's edge. */
function stepsAlong(image, channel, isRows) {
  const side = sideOf(image);
  const [along, across] = isRows ? [side, 1] : [1, side];
  return Array.from({ length: side }, (_, line) => {
    const before = (line + side - 1) % side;
    let sum = 0;
    for (let at = 0; at < side; at++)
      sum += Math.abs(
        image[4 * (line * along + at * across) + channel] -
          image[4 * (before * along + at * across) + channel],
      );
    return sum / side;
  });
}

/** Near its edge, it changes no faster than it does somewhere well inside. */
function isSeamless(image) {
  return [0, 1, 2, 3].every((channel) =>
    [false, true].every((isRows) => {
      const steps = stepsAlong(image, channel, isRows);
      return Math.max(steps.at(-1), steps[0], steps[1]) <= 1.1 * Math.max(...steps.slice(4, -4));
    }),
  );
}

const bake = (recipe, side = 512) => finish(bakeLayer({ recipe, side }));

describe.each(GROUND_TEXTURES)("the %s recipe", (recipe) => {
  let baked;
  const layer = () => (baked ??= bake(recipe));

  it("has no seam", () => {
    expect([layer().albedo, layer().surface].map(isSeamless)).toEqual([true, true]);
  });

  it("leaves a material's colour as it is on average, and the ground level", () => {
    const { albedo, surface } = layer();
    for (const channel of [0, 1, 2])
      expect(Math.abs(mean(channelOf(albedo, channel)) - 127.5)).toBeLessThan(1.5);
    for (const channel of [0, 1]) expect(Math.abs(mean(channelOf(surface, channel)) - 128)).toBeLessThan(2);
  });

  it("has normals that point down the slopes of its heights", () => {
    const heights = channelOf(layer().albedo, 3);
    for (const [channel, step] of [
      [0, 1],
      [1, 512],
    ]) {
      const tilts = channelOf(layer().surface, channel);
      let [agreeing, opposed] = [0, 0];
      for (let at = 512; at < heights.length - 512; at++) {
        const product = (heights[at - step] - heights[at + step]) * (tilts[at] - 128);
        if (product > 0) agreeing++;
        if (product < 0) opposed++;
      }
      expect(agreeing).toBeGreaterThan(Math.max(100_000, 100 * opposed));
    }
  });
});

it("the check for seams finds one in a tile that is cut out of a larger one", () => {
  const { albedo } = bake("sand");
  const corner = Uint8Array.from(
    { length: 4 * 300 * 300 },
    (_, at) => albedo[4 * 512 * Math.floor(at / 1200) + (at % 1200)],
  );
  expect(isSeamless(corner)).toBe(false);
});

it("a layer enlarged to sit beside a game's textures keeps its texels, and has no seam", () => {
  const [small, large] = [512, 1024].map((side) => bake("snow", side).albedo);
  for (const [column, row] of [
    [0, 0],
    [17, 300],
    [511, 511],
  ]) {
    const texel = (image, at) => [...image.subarray(4 * at, 4 * at + 4)];
    expect(texel(large, 2 * row * 1024 + 2 * column)).toEqual(texel(small, row * 512 + column));
  }
  expect(isSeamless(large)).toBe(true);
});

it("the shader's noise has no seam, and no bias", () => {
  const mottle = finish(bakeMottle());
  expect(isSeamless(mottle)).toBe(true);
  for (const channel of [0, 1, 2, 3])
    expect(Math.abs(mean(channelOf(mottle, channel)) - 127.5)).toBeLessThan(1.5);
});
