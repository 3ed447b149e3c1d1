import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { Color, Vector3 } from "three";
import { ConvexHull } from "three/addons/math/ConvexHull.js";
import { describe, expect, it } from "vitest";
import { paintAtlas } from "../../src/generators/plants/atlas.ts";
import { growPlant } from "../../src/generators/plants/grow.ts";
import { boulderHull } from "../../src/generators/plants/boulder.ts";
import { REGIONS } from "../../src/generators/plants/regions.ts";
import { PLANT_RECIPES, RECIPE_DEFAULTS } from "../../src/generators/plants/shape.ts";

const TREE = [3500, 900, 220];
const TRIANGLE_LIMITS = {
  ...{ broadleaf: TREE, conifer: TREE, palm: TREE, dead: TREE },
  ...{ bush: [300, 60], fern: [120, 30], flower: [24, 8], grass: [12, 6], rock: [400, 80] },
};
const TREES = PLANT_RECIPES.filter((recipe) => RECIPE_DEFAULTS[recipe].kind === "tree");
const SEEDS = [0, 1, 2, -7.5, 1e12];

function finish(job) {
  for (;;) {
    const { done, value } = job.next();
    if (done) return value;
  }
}

const shapeOf = (recipe, changes) => ({ ...RECIPE_DEFAULTS[recipe], recipe, seed: 0, ...changes });
const grow = (recipe, changes) => finish(growPlant(shapeOf(recipe, changes))).lods;
const atlas = finish(paintAtlas());
const LINEAR = Array.from({ length: 256 }, (_, byte) => new Color(byte).b);
const sum = (values) => values.reduce((total, value) => total + value, 0);

function vectorsOf(array) {
  return Array.from({ length: array.length / 3 }, (_, index) => new Vector3().fromArray(array, 3 * index));
}

function trianglesOf({ indices }) {
  return Array.from({ length: indices.length / 3 }, (_, index) => [
    ...indices.slice(3 * index, 3 * index + 3),
  ]);
}

function texelAt(u, v) {
  return 4 * (Math.floor((v - Math.floor(v)) * atlas.side) * atlas.side + Math.floor(u * atlas.side));
}

const PIXELS = 128;

/** Draws the albedo of what stands above the ground, seen level from `yaw`, in a square `span` metres wide. */
function photograph(mesh, span, yaw) {
  const pixels = new Map();
  const points = vectorsOf(mesh.positions).map((point) =>
    point.applyAxisAngle(new Vector3(0, 1, 0), yaw).multiplyScalar(PIXELS / span),
  );
  for (const [i, j, k] of trianglesOf(mesh)) {
    const [a, b, c] = [points[i], points[j], points[k]];
    const area = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
    for (let y = Math.ceil(Math.max(Math.min(a.y, b.y, c.y), 0)); y < Math.max(a.y, b.y, c.y); y++) {
      for (let x = Math.ceil(Math.min(a.x, b.x, c.x) - 0.5) + 0.5; x < Math.max(a.x, b.x, c.x); x++) {
        const s = ((x - a.x) * (c.y - a.y) - (c.x - a.x) * (y - a.y)) / area;
        const t = ((b.x - a.x) * (y - a.y) - (x - a.x) * (b.y - a.y)) / area;
        if (!(s >= 0 && t >= 0 && s + t <= 1)) continue;
        const blend = (array, size, part) =>
          array[size * i + part] * (1 - s - t) + array[size * j + part] * s + array[size * k + part] * t;
        const texel = texelAt(blend(mesh.uvs, 2, 0), blend(mesh.uvs, 2, 1));
        const depth = a.z * (1 - s - t) + b.z * s + c.z * t;
        const key = x * 1000 + y;
        if (atlas.texels[texel + 3] < 128 || pixels.get(key)?.depth < depth) continue;
        const albedo = [0, 1, 2].map(
          (part) => LINEAR[atlas.texels[texel + part]] * blend(mesh.colors, 4, part),
        );
        pixels.set(key, { x, y, depth, albedo });
      }
    }
  }
  return [...pixels.values()];
}

/** Pixels from three sides, with the same scale for each mesh of a recipe. */
function portrait(recipe, mesh) {
  const span = RECIPE_DEFAULTS[recipe].height * (TREES.includes(recipe) ? 1 : 2);
  return [0, 1.1, 2.2].flatMap((yaw, view) =>
    photograph(mesh, span, yaw).map((pixel) => ({ ...pixel, view })),
  );
}

const meanAlbedo = (pixels, part) => sum(pixels.map(({ albedo }) => albedo[part])) / pixels.length;

/** The share of two silhouettes that they have in common, once blurred to blocks of 16 pixels. */
function overlap(first, second) {
  const blocks = new Map();
  [first, second].forEach((pixels, side) => {
    for (const { x, y, view } of pixels) {
      const key = `${view} ${Math.floor(x / 16)} ${Math.floor(y / 16)}`;
      if (!blocks.has(key)) blocks.set(key, [0, 0]);
      blocks.get(key)[side]++;
    }
  });
  return (2 * sum([...blocks.values()].map((pair) => Math.min(...pair)))) / (first.length + second.length);
}

function expectNear(actual, wanted, share, label) {
  expect(Math.abs(actual / wanted - 1), `${label}: ${actual} for ${wanted}`).toBeLessThan(share);
}

describe.each(PLANT_RECIPES)("the %s recipe", (recipe) => {
  const usual = RECIPE_DEFAULTS[recipe].height;
  const specimens = SEEDS.map((seed, index) => {
    const height = usual * [1, 1, 0.02, 0.4, 4][index];
    return { height, lods: grow(recipe, { seed, height }) };
  });

  it("is as tall as asked, and keeps to its triangle limits", () => {
    for (const { height, lods } of specimens) {
      expect(lods).toHaveLength(TRIANGLE_LIMITS[recipe].length);
      expectNear(Math.max(...vectorsOf(lods[0].positions).map(({ y }) => y)), height, 1e-6, "top");
      lods.forEach((mesh, lod) => {
        expect(mesh.indices.length / 3).toBeLessThanOrEqual(TRIANGLE_LIMITS[recipe][lod]);
      });
    }
  });

  it("has whole, finite vertices with unit normals, in buffers that can be transferred", () => {
    for (const { lods } of specimens) {
      const buffers = lods.flatMap((mesh) => Object.values(mesh).map(({ buffer }) => buffer));
      expect(new Set(buffers).size).toBe(buffers.length);
      for (const { positions, normals, uvs, colors, sway, indices } of lods) {
        const count = positions.length / 3;
        expect([normals, uvs, colors, sway].map(({ length }) => length / count)).toEqual([3, 2, 4, 2]);
        expect(Math.max(...indices)).toBeLessThan(count);
        expect(positions.every(Number.isFinite)).toBe(true);
        expect(vectorsOf(normals).every((normal) => Math.abs(normal.length() - 1) < 1e-5)).toBe(true);
        expect(
          uvs.every((value, index) => (index % 2 ? Number.isFinite(value) : value > 0 && value < 1)),
        ).toBe(true);
        expect(colors.every((value, index) => (index % 4 === 3 ? value === 1 : value > 0))).toBe(true);
        expect(sway.every((value) => value >= 0 && value <= 1)).toBe(true);
      }
    }
  });

  it("is wound as Babylon winds, and stands still at the ground", () => {
    for (const mesh of specimens[0].lods) {
      const [points, normals] = [vectorsOf(mesh.positions), vectorsOf(mesh.normals)];
      const backward = trianglesOf(mesh).filter((corners) => {
        const face = [];
        VertexData.ComputeNormals(
          corners.flatMap((corner) => points[corner].toArray()),
          [0, 1, 2],
          face,
        );
        return sum(corners.map((corner) => normals[corner].dot(new Vector3(...face)))) < 0;
      });
      expect(backward).toEqual([]);
      expect(points.filter(({ y }, index) => y <= 0 && mesh.sway[2 * index] > 0)).toEqual([]);
    }
  });

  it("gives the same bits for a seed, and another specimen for another", () => {
    const bytesOf = (lods) =>
      Buffer.concat(lods.flatMap(Object.values).map(({ buffer }) => Buffer.from(buffer)));
    expect(bytesOf(grow(recipe)).equals(bytesOf(specimens[0].lods))).toBe(true);
    expect(bytesOf(specimens[1].lods).equals(bytesOf(specimens[0].lods))).toBe(false);
  });

  it("keeps its silhouette, bulk and brightness from one level of detail to the next", () => {
    // A clump of flowers drops four of its six sprigs.
    const [leastOverlap, bulkError] = recipe === "flower" ? [0.6, 0.3] : [0.82, 0.22];
    for (const { lods } of specimens.slice(0, 2)) {
      const portraits = lods.map((mesh) => portrait(recipe, mesh));
      portraits.slice(1).forEach((coarse, lod) => {
        const fine = portraits[lod];
        expect(overlap(fine, coarse)).toBeGreaterThan(leastOverlap);
        expectNear(coarse.length, fine.length, bulkError, "pixels");
        expectNear(meanAlbedo(coarse, 1), meanAlbedo(fine, 1), 0.12, "brightness");
      });
    }
  });

  it("has the colour asked for", () => {
    const color = "#907850";
    const pixels = portrait(recipe, grow(recipe, { color, accent: color })[0]);
    const share = recipe === "grass" ? 0.08 : 0.2;
    new Color(color)
      .toArray()
      .forEach((wanted, part) => expectNear(meanAlbedo(pixels, part), wanted, share, "albedo"));
  });
});

describe.each(TREES)("the trunk of a %s tree", (recipe) => {
  const { girth, height: usual } = RECIPE_DEFAULTS[recipe];

  /** How far from the origin the trunk's edges cross the height `y`. The trunk is the only wood that goes underground. */
  function radiiAt(mesh, y) {
    const [points, triangles] = [vectorsOf(mesh.positions), trianglesOf(mesh)];
    const isBark = (index) => mesh.uvs[2 * index] < 0.25;
    const trunk = new Set([...points.keys()].filter((index) => isBark(index) && points[index].y < 0));
    for (const corners of triangles) {
      if (corners.some((corner) => trunk.has(corner))) corners.forEach((corner) => trunk.add(corner));
    }
    return triangles
      .filter(([corner]) => trunk.has(corner))
      .flatMap((corners) =>
        corners.map((corner, index) => [points[corner], points[corners[(index + 1) % 3]]]),
      )
      .filter(([a, b]) => a.y < y && b.y >= y)
      .map(([a, b]) =>
        a
          .clone()
          .lerp(b, (y - a.y) / (b.y - a.y))
          .setY(0)
          .length(),
      );
  }

  it.each([0.7, 1, 2])("fills its collider at %s times its usual height", (scale) => {
    for (const seed of SEEDS) {
      const [mesh] = grow(recipe, { seed, height: usual * scale });
      for (const y of [1.3, 2]) {
        const radii = radiiAt(mesh, y);
        expect(radii.length).toBeGreaterThanOrEqual(10);
        for (const radius of radii) expectNear(radius, girth * usual * scale, 0.15, `radius at ${y} m`);
      }
    }
  });

  it("reaches the ground on the low side of a 35° slope, at every level of detail", () => {
    for (const mesh of grow(recipe)) {
      const points = vectorsOf(mesh.positions);
      const bottom = Math.min(...points.map(({ y }) => y));
      for (const { x, y, z } of points.filter(({ y }) => y < 0.9 * bottom)) {
        expect(y).toBeLessThan(-Math.hypot(x, z) * Math.tan((35 * Math.PI) / 180));
      }
      expect(bottom).toBeLessThan(-girth * usual);
    }
  });
});

describe("a rock", () => {
  const hullOf = (array) => new ConvexHull().setFromPoints(vectorsOf(array));
  const protrusion = (hull, array) =>
    Math.max(
      ...vectorsOf(array).map((point) => Math.max(...hull.faces.map((face) => face.distanceToPoint(point)))),
    );

  it.each(SEEDS)("has a hull that fits its mesh, with seed %s", (seed) => {
    const height = 3;
    const [{ positions }] = grow("rock", { seed, height });
    const points = boulderHull(shapeOf("rock", { seed, height }));
    expect(points.length / 3).toBe(40);
    expect(protrusion(hullOf(positions), points)).toBeLessThan(1e-4);
    const showing = vectorsOf(positions).filter(({ y }) => y > 0);
    expect(
      protrusion(
        hullOf(points),
        showing.flatMap((point) => point.toArray()),
      ),
    ).toBeLessThan(0.1 * height);
  });

  it.each(SEEDS)("is bedded in a 35° slope up to most of its width, with seed %s", (seed) => {
    const points = vectorsOf(grow("rock", { seed })[0].positions);
    for (let turn = 0; turn < 6; turn++) {
      const run = ({ x, z }) => x * Math.cos(turn) + z * Math.sin(turn);
      const buried = points.filter((point) => point.y < -run(point) * Math.tan((35 * Math.PI) / 180));
      expect(Math.max(...buried.map(run))).toBeGreaterThan(0.4 * Math.max(...points.map(run)));
    }
  });
});

describe("a tuft of grass", () => {
  it.each([0.2, 0.45, 1.2])("is about a metre across and faces the sky when it is %s m tall", (height) => {
    const [mesh] = grow("grass", { height });
    for (const yaw of [0, 1, 2]) {
      const across = photograph(mesh, 1, yaw).map(({ x }) => x / PIXELS);
      expectNear(Math.max(...across) - Math.min(...across), 0.9, 0.2, "width");
    }
    expect(Math.min(...vectorsOf(mesh.normals).map(({ y }) => y))).toBeGreaterThan(0.95);
  });
});

describe("the plant atlas", () => {
  const { side, texels } = atlas;
  const rowOf = ({ left, width }, y) => Array.from({ length: width }, (_, x) => 4 * (y * side + left + x));

  it.each(["furrowedBark", "scalyBark", "ringedBark"])("has solid %s that repeats without a seam", (name) => {
    const step = (y) => {
      const next = rowOf(REGIONS[name], (y + 1) % side);
      return sum(rowOf(REGIONS[name], y).map((index, x) => Math.abs(texels[index] - texels[next[x]])));
    };
    const rows = Array.from({ length: side }, (_, y) => y);
    const inside = rows.filter((y) => y % (side / 2) < side / 2 - 1);
    expect(step(side - 1)).toBeLessThanOrEqual(Math.max(...inside.map(step)));
    expect(rows.every((y) => rowOf(REGIONS[name], y).every((index) => texels[index + 3] === 255))).toBe(true);
  });

  it("has clear texels of the same brightness as the pictures, and a clear rim round each, for mipmaps", () => {
    for (const [name, region] of Object.entries(REGIONS).filter(([name]) => !/Bark|stone/.test(name))) {
      const rows = Array.from({ length: region.height }, (_, y) => rowOf(region, region.top + y));
      const brightness = (isSolid) => {
        const chosen = rows.flat().filter((index) => texels[index + 3] >= 128 === isSolid);
        return sum(chosen.map((index) => texels[index + 1])) / chosen.length;
      };
      expectNear(brightness(false), brightness(true), 0.05, name);
      const rim = [...rows[0], ...rows.at(-1), ...rows.flatMap((row) => [row[0], row.at(-1)])];
      expect(rim.filter((index) => texels[index + 3] > 0)).toEqual([]);
    }
  });

  it("is the same each time", () => {
    expect(Buffer.from(finish(paintAtlas()).texels).equals(texels)).toBe(true);
  });
});
