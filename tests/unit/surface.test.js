import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { CASE_STRIDE, cubeCases, deriveCase } from "../../src/kernels/cube-cases.ts";
import {
  areaVector,
  at,
  CAVERNOUS,
  chunkOf,
  create,
  editAtRandom,
  LAYERED,
  openEdges,
  trianglesOf,
} from "../support/edits.js";
import { seededRandom } from "../support/worlds.js";

const aroundOrigin = (world, level) =>
  [
    [-1, -1],
    [0, -1],
    [-1, 0],
    [0, 0],
  ].map(([x, z]) => chunkOf(world, level, x, z));

function expectClosed(chunks) {
  const { size } = chunks[0];
  const triangles = chunks.flatMap((chunk) => trianglesOf(chunk));
  const isOnOuterRim = (edge) => [0, 2].some((axis) => edge.every((end) => Math.abs(end[axis]) === size));
  expect(openEdges(triangles, size).filter((edge) => !isOnOuterRim(edge))).toEqual([]);
  const all = [...triangles, ...chunks.flatMap((chunk) => trianglesOf(chunk, "skirt"))];
  expect(all.filter((triangle) => !(Math.hypot(...areaVector(triangle)) > 0))).toEqual([]);
}

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** Brute force: the nearest triangle that faces the ray. */
function castAtTriangles(triangles, origin, direction) {
  const offBy = (corner, distance, axis) =>
    Math.abs(origin[axis] + distance * direction[axis] - corner[axis]);
  let nearest = Infinity;
  for (const { corners, normal } of triangles) {
    const facing = dot(normal, direction);
    const distance = (dot(normal, corners[0]) - dot(normal, origin)) / facing;
    if (!(facing < 0 && distance >= 0 && distance < nearest)) continue;
    if (offBy(corners[0], distance, 0) > 2 || offBy(corners[0], distance, 2) > 2) continue;
    const point = origin.map((value, axis) => value + distance * direction[axis]);
    if (corners.every((_, left) => dot(areaVector(corners.with(left, point)), normal) >= 0))
      nearest = distance;
  }
  return nearest;
}

/** Finds all triangles that `castAtTriangles` could accept for a ray that stays between two points, and some more. */
function indexByColumn(triangles) {
  const columns = new Map();
  for (const triangle of triangles) {
    const [x, , z] = triangle.corners[0];
    const key = 1000 * Math.floor(x) + Math.floor(z);
    (columns.get(key) ?? columns.set(key, []).get(key)).push(triangle);
  }
  return (x, z, toX = x, toZ = z) => {
    const found = [];
    for (let column = Math.floor(Math.min(x, toX) - 2); column <= Math.max(x, toX) + 2; column++)
      for (let row = Math.floor(Math.min(z, toZ) - 2); row <= Math.max(z, toZ) + 2; row++)
        found.push(...(columns.get(1000 * column + row) ?? []));
    return found;
  };
}

describe("the cases of marching cubes", () => {
  it("use exactly the edges that the surface crosses", () => {
    for (let solid = 0; solid < 256; solid++) {
      const crossed = Array.from({ length: 24 }, (_, edge) => edge).filter((edge) => {
        const [corner, step] = [edge & 7, 1 << (edge >> 3)];
        return !(corner & step) && ((solid >> corner) & 1) !== ((solid >> (corner + step)) & 1);
      });
      deriveCase(solid);
      const [corners, ...row] = cubeCases.subarray(solid * CASE_STRIDE, (solid + 1) * CASE_STRIDE);
      expect([...new Set(row.slice(0, corners))].sort((a, b) => a - b)).toEqual(crossed);
      expect(corners).toBeLessThanOrEqual(row.length);
    }
  });
});

describe("after hundreds of random edits", () => {
  it("the surface is closed across chunks and has no degenerate triangle, at every level", async () => {
    await fc.assert(
      fc.asyncProperty(fc.integer(), fc.constantFrom(0.25, 0.3, 0.5, 1), async (seed, cellSize) => {
        const world = await create({ ...CAVERNOUS, cellSize });
        editAtRandom(world, seed, 250, 12);
        for (const level of [0, 1, 3]) expectClosed(aroundOrigin(world, level));
      }),
      { numRuns: 4 },
    );
  });

  it("every query agrees with the drawn triangles, on cave floors and roofs too", async () => {
    const world = await create(CAVERNOUS);
    editAtRandom(world, 5, 300);
    const triangles = aroundOrigin(world, 0)
      .flatMap((chunk) => trianglesOf(chunk))
      .filter(([[x, , z]]) => Math.max(Math.abs(x), Math.abs(z)) < 22)
      .map((corners) => ({ corners, normal: areaVector(corners) }));
    const near = indexByColumn(triangles);
    const random = seededRandom(8);
    const spread = (width) => (random() - 0.5) * width;
    const seen = { caves: 0, rock: 0, roofs: 0 };
    for (let count = 0; count < 350; count++) {
      const [x, z] = [spread(26), spread(26)];
      const y = world.heightAt(x, z) + 1 - 9 * random();
      const column = near(x, z);
      expect(world.heightAt(x, z)).toBeCloseTo(99 - castAtTriangles(column, [x, 99, z], [0, -1, 0]), 3);

      // Inside rock, the first surface above is a floor. The triangles tell that by facing a ray from over it.
      const roof = castAtTriangles(column, [x, y, z], [0, 1, 0]);
      const floor = world.heightAt(x, z, y);
      expect(world.isSolid(at(x, y, z))).toBe(floor > y);
      if (floor > y) {
        expect(floor - y).toBeLessThan(roof);
        expect(castAtTriangles(column, [x, floor + 0.001, z], [0, -1, 0])).toBeCloseTo(0.001, 3);
        seen.rock++;
        continue;
      }
      expect(y - floor).toBeCloseTo(castAtTriangles(column, [x, y, z], [0, -1, 0]), 3);
      expect(world.normalAt(x, z, y)).toEqual(world.raycast(at(x, y, z), at(0, -1, 0)).normal);
      if (roof < Infinity) seen.caves++;
      for (let ray = 0; ray < 3; ray++) {
        const slant = [spread(2), spread(2), spread(2)];
        const direction = slant.map((part) => part / Math.hypot(...slant));
        const hit = world.raycast(at(x, y, z), at(...direction), 8);
        const along = near(x, z, x + 8 * direction[0], z + 8 * direction[2]);
        const distance = castAtTriangles(along, [x, y, z], direction);
        expect(hit?.distance ?? 8).toBeCloseTo(Math.min(distance, 8), 3);
        if (hit?.normal.y < -0.3) seen.roofs++;
      }
    }
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(20);
  });

  it("queries on lattice lines and cell borders find what is just beside them", async () => {
    const world = await create(CAVERNOUS);
    editAtRandom(world, 6, 200, 8);
    const grid = { x: -9, z: -9, columns: 73, rows: 73, spacing: 0.25 };
    const heights = world.sampleHeights(grid);
    heights.forEach((height, index) => {
      const [x, z] = [grid.x + (index % 73) * 0.25, grid.z + Math.floor(index / 73) * 0.25];
      expect(height).toBe(Math.fround(world.heightAt(x, z)));
      // Right on a sheer wall, its foot and its top are both right.
      const beside = [1e-8, -1e-8].flatMap((dx) =>
        [1.7e-8, -1.7e-8].map((dz) => world.heightAt(x + dx, z + dz)),
      );
      expect(height).toSatisfy((y) => y > Math.min(...beside) - 1e-3 && y < Math.max(...beside) + 1e-3);
      // A ray along a wall may touch its top edge, which belongs to the next column.
      expect(world.raycast(at(x, 99, z), at(0, -1, 0)).point.y).toBeGreaterThan(height - 1e-3);
    });
  });
});

describe("a chunk", () => {
  it("keeps the grid over a deep tunnel, and the usual mesh where it is only sculpted or painted", async () => {
    const world = await create({ ...CAVERNOUS, volumes: [] });
    const before = trianglesOf(chunkOf(world, 0, 0, 0));
    world.edit({
      op: "dig",
      center: at(8, -40, 16),
      radius: 2,
      shape: { type: "capsule", to: at(24, -40, 16) },
    });
    const after = trianglesOf(chunkOf(world, 0, 0, 0));
    const sorted = (triangles) => triangles.map(String).sort().join();
    expect(sorted(after.filter(([[, y]]) => y > -35)) === sorted(before)).toBe(true);
    expect(after.length).toBeGreaterThan(before.length + 1000);

    world.edit({ op: "raise", center: at(-16, 0, 16), radius: 3, amount: 2 });
    world.edit({ op: "paint", center: at(-16, world.heightAt(-16, 16), 16), radius: 3, material: "sand" });
    expect(chunkOf(world, 0, -1, 0).volume).toBeUndefined();
  });

  it("hangs no skirt across a tunnel that passes through its border", async () => {
    const world = await create({ ...LAYERED, underground: [] });
    // Its roof is thinner than the usual skirt is deep.
    world.edit({
      op: "dig",
      center: at(-20, -2.1, 9),
      radius: 2,
      shape: { type: "capsule", to: at(20, -2.1, 9) },
    });
    for (const level of [0, 1, 2]) {
      const skirts = aroundOrigin(world, level).flatMap((chunk) => trianglesOf(chunk, "skirt"));
      const slack = level === 0 ? 0.02 : 0.2;
      const inTunnel = skirts.filter((corners) => {
        const [x, y, z] = [0, 1, 2].map(
          (axis) => (corners[0][axis] + corners[1][axis] + corners[2][axis]) / 3,
        );
        return Math.abs(x) < 20 && Math.hypot(y + 2.1, z - 9) < 2 - slack;
      });
      expect(inTunnel).toEqual([]);
      const walls = skirts.map((corners) => ({ corners, normal: areaVector(corners) }));
      expect(castAtTriangles(walls, [-1, -2.1, 9.1], [1, 0, 0])).toBeGreaterThan(10);
      expect(castAtTriangles(walls, [-1, -4.6, 9.1], [1, 0, 0])).toBeCloseTo(1, 1);
    }
  });

  it("shows a crater from afar, and owns up to the error of one that it misses", async () => {
    const world = await create({ ...LAYERED, underground: [] });
    world.edit({ op: "dig", center: at(41, 0, 37), radius: 9 });
    const lowest = (chunk) => Math.min(...trianglesOf(chunk).map(([[, y]]) => y));
    expect(lowest(chunkOf(world, 2, 0, 0))).toBeCloseTo(-9, 1);
    expect(lowest(chunkOf(world, 4, 0, 0))).toBeLessThan(-7);
    expect(chunkOf(world, 8, 0, 0).error).toBeGreaterThan(9);
    expect(chunkOf(world, 8, 1, 0).error).toBe(0);
  });

  it.each([0, 2])("gives fresh faces the material that they cut through, at level %i", async (level) => {
    const world = await create(LAYERED);
    world.edit([
      { op: "dig", center: at(8, 0, 8), radius: 5 },
      { op: "fill", center: at(8, 9, 8), radius: 2, material: "sand" },
    ]);
    const { positions, origin, volume } = chunkOf(world, level, 0, 0);
    const found = new Set();
    for (const vertex of new Set(volume.indices.subarray(0, volume.skirtStart))) {
      const y = origin.y + positions[3 * vertex + 1];
      const weights = [...volume.weights.subarray(8 * vertex, 8 * vertex + 8)];
      if (Math.abs(y) < 0.001) continue;
      const expected = y > 1 ? 4 : y >= -0.5 ? 0 : y >= -3 ? 1 : 2;
      expect(weights).toEqual(Array(8).fill(0).with(expected, 255));
      found.add(expected);
    }
    expect([...found]).toEqual(expect.arrayContaining([1, 2, 4]));
  });

  it.each([0, 3])("shows paint and what sculpting lays bare in its splat map, at level %i", async (level) => {
    const world = await create(LAYERED);
    world.edit([
      { op: "paint", center: at(4, 0, 4), radius: 2.5, material: "sand" },
      { op: "lower", center: at(11, 0, 11), radius: 2.5, amount: 4, falloff: 1 },
    ]);
    const { splat, size } = chunkOf(world, level, 0, 0);
    const weightsAt = (texel) =>
      [1, 2].flatMap((band) => [...splat.subarray(4 * (band * 129 * 129 + texel)).subarray(0, 4)]);
    const heaviestAt = (x, z) => weightsAt(((z * 129 + x) * 128) / size).indexOf(255);
    expect([heaviestAt(4, 4), heaviestAt(11, 11), heaviestAt(4, 11)]).toEqual([4, 2, 0]);
    const sums = Array.from({ length: 129 * 129 }, (_, texel) => weightsAt(texel).reduce((a, b) => a + b));
    expect(new Set(sums)).toEqual(new Set([255]));
  });
});
