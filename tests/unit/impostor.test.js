import { describe, expect, it } from "vitest";
import { finish } from "../../src/base/steps.ts";
import { bakeImpostors } from "../../src/generators/impostor.ts";
import { AZIMUTHS, ELEVATION_STEP, ELEVATIONS } from "../../src/generators/impostor-views.ts";

function surfaceOf(points, indices, { color = [1, 1, 1], leaf = 0, normalOf, uvs, ...rest } = {}) {
  return {
    positions: new Float32Array(points.flat()),
    normals: new Float32Array(points.flatMap(normalOf ?? (() => [0, 0, 1]))),
    uvs: new Float32Array(uvs ?? 2 * points.length),
    colors: new Float32Array(points.flatMap(() => [...color, 1])),
    sway: new Float32Array(points.flatMap(() => [0, leaf])),
    indices: new Uint16Array(indices),
    cutoff: 0.5,
    ...rest,
  };
}

function ball([x, y, z], radius, options) {
  const [rings, segments] = [24, 48];
  const points = [];
  const indices = [];
  for (let ring = 0; ring <= rings; ring++) {
    for (let segment = 0; segment <= segments; segment++) {
      const [tilt, turn] = [(Math.PI * ring) / rings, (2 * Math.PI * segment) / segments];
      const out = radius * Math.sin(tilt);
      const at =
        points.push([x + out * Math.cos(turn), y + radius * Math.cos(tilt), z + out * Math.sin(turn)]) - 1;
      if (ring > 0 && segment > 0)
        indices.push(at, at - 1, at - segments - 1, at - 1, at - segments - 2, at - segments - 1);
    }
  }
  const normalOf = (point) => point.map((value, axis) => (value - [x, y, z][axis]) / radius);
  return surfaceOf(points, indices, { normalOf, ...options });
}

/** Two metres square, facing +z. */
function card(options) {
  const points = [0, 2].flatMap((y) => [-1, 1].map((x) => [x, y, 0]));
  return surfaceOf(points, [0, 1, 2, 2, 1, 3], { uvs: [0, 0, 1, 0, 0, 1, 1, 1], ...options });
}

/** The drawn texels of one view, each with where it lies in metres from the middle of the model's frame. */
function texelsOf(atlas, model, azimuth, elevation) {
  const { width, tileSide, colors, normals, frames } = atlas;
  const tile = (model * ELEVATIONS + elevation) * AZIMUTHS + azimuth;
  const [left, bottom] = [(tile * tileSide) % width, Math.floor((tile * tileSide) / width) * tileSide];
  const { radius, halfHeight } = frames[model];
  const angle = elevation * ELEVATION_STEP;
  const halfTall = halfHeight * Math.cos(angle) + radius * Math.sin(angle);
  const texels = [];
  for (let row = 0; row < tileSide; row++) {
    for (let column = 0; column < tileSide; column++) {
      const at = 4 * ((bottom + row) * width + left + column);
      if (colors[at + 3] === 0) continue;
      texels.push({
        right: ((2 * column + 1) / tileSide - 1) * radius,
        up: ((2 * row + 1) / tileSide - 1) * halfTall,
        area: (4 * radius * halfTall) / tileSide ** 2,
        color: [...colors.subarray(at, at + 3)].map((byte) => (byte / 255) ** 2),
        normal: [...normals.subarray(at, at + 3)].map((byte) => byte / 127.5 - 1),
        leaf: normals[at + 3] / 255,
      });
    }
  }
  return texels;
}

const bake = (...models) => finish(bakeImpostors(models));
const areaOf = (texels) => texels.reduce((sum, { area }) => sum + area, 0);
const meanOf = (texels, name) => texels.reduce((sum, texel) => sum + texel[name], 0) / texels.length;
const VIEWS = Array.from({ length: AZIMUTHS * ELEVATIONS }, (_, view) => [
  view % AZIMUTHS,
  Math.floor(view / AZIMUTHS),
]);

describe("impostors", () => {
  it("show a ball from every side as a disc, with a ball's normals", () => {
    const atlas = bake([ball([0, 5, 0], 2, { color: [0.5, 0.2, 0.04], leaf: 1 })]);
    for (const view of VIEWS) {
      const texels = texelsOf(atlas, 0, ...view);
      expect(areaOf(texels) / (4 * Math.PI)).toBeCloseTo(1, 1.7);
      const errors = texels.map(({ right, up, normal }) =>
        Math.hypot(normal[0] - right / 2, normal[1] - up / 2),
      );
      expect(Math.max(...errors)).toBeLessThan(0.02);
      expect(Math.min(...texels.map(({ normal }) => normal[2]))).toBeGreaterThan(-0.1);
      expect(texels[0]).toMatchObject({
        color: [0.5, 0.2, 0.04].map((value) => expect.closeTo(value, 2)),
        leaf: 1,
      });
    }
  });

  it("put a lopsided model's parts where a viewer sees them, the nearer over the further", () => {
    const atlas = bake([ball([3, 1, 0], 1, { color: [1, 0, 0] }), ball([-3, 1, 0], 1, { color: [0, 0, 1] })]);
    const red = (...view) => texelsOf(atlas, 0, ...view).filter(({ color }) => color[0] > 0.5);
    expect(meanOf(red(0, 0), "right")).toBeCloseTo(3, 1);
    expect(meanOf(red(4, 0), "right")).toBeCloseTo(-3, 1);
    // From +x the red ball hides the blue one, and from 30° higher it lies below the middle.
    expect(red(2, 0)).toHaveLength(texelsOf(atlas, 0, 2, 0).length);
    expect(red(6, 0)).toHaveLength(0);
    expect(meanOf(red(2, 1), "up")).toBeCloseTo(-1.5, 1);
  });

  it("take colours from the texture, and holes from its alpha", () => {
    const side = 8;
    const texels = new Uint8Array(4 * side * side);
    // Only the quarter at the least u and v is there.
    for (let row = 0; row < 4; row++)
      for (let column = 0; column < 4; column++) texels.set([255, 128, 0, 255], 4 * (row * side + column));
    const image = { width: side, height: side, texels };
    const seen = texelsOf(bake([card({ image, mask: image })]), 0, 0, 0);
    expect(areaOf(seen)).toBeCloseTo(1, 1);
    expect([meanOf(seen, "right"), meanOf(seen, "up")]).toEqual([
      expect.closeTo(-0.5, 1),
      expect.closeTo(-0.5, 1),
    ]);
    expect(seen[0].color).toEqual([1, expect.closeTo(0.216, 2), 0]);
  });

  it("average a texture that is finer than their texels", () => {
    const side = 1024;
    const texels = Uint8Array.from({ length: 4 * side * side }, (_, at) => (at & 4 ? 200 : 100));
    const greys = texelsOf(bake([card({ image: { width: side, height: side, texels } })]), 0, 0, 0).map(
      ({ color }) => color[0],
    );
    expect([...new Set(greys)]).toEqual([expect.closeTo((150 / 255) ** 2.2, 2)]);
  });

  it("turn normals toward the viewer only on a two-sided surface", () => {
    const atlas = bake([card()], [card({ isTwoSided: true })]);
    const towards = [0, 1].map((model) => Math.round(texelsOf(atlas, model, 4, 0)[0].normal[2]));
    expect(towards).toEqual([-1, 1]);
  });

  it("leave out the back of a one-sided surface", () => {
    const atlas = bake([card({ front: 1 })]);
    expect([0, 4].map((azimuth) => Math.round(areaOf(texelsOf(atlas, 0, azimuth, 0))))).toEqual([4, 0]);
  });

  it.each([1, 10, 11, 43, 256])(
    "of %i models fit the least texture size of WebGL2, each in its own tiles",
    (count) => {
      const atlas = bake(
        ...Array.from({ length: count }, (_, model) => [card({ color: [(model / 255) ** 2, 0, 0] })]),
      );
      expect(Math.max(atlas.width, atlas.height)).toBeLessThanOrEqual(2048);
      expect(atlas.tileSide === 128).toBe(count <= 10);
      const shade = (model) => Math.round(255 * Math.sqrt(texelsOf(atlas, model, 7, 2)[0].color[0]));
      expect([shade(0), shade(count - 1)]).toEqual([0, count - 1]);
    },
  );
});
