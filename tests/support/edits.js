/** Edits and mesh checks that the tests of digging share. */
import { World } from "../../src/core.ts";
import { GRID_INDICES, chunkTopology } from "../../src/features/surface/chunk-layout.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { takeSnapshot } from "../../src/features/surface/snapshot.ts";
import { finish } from "../../src/base/steps.ts";
import { groundOf } from "../../src/world/world.ts";
import { randomEdit } from "./random-edit.js";
import { seededRandom } from "./worlds.js";

export { at, CAVERNOUS, LAYERED } from "./worlds.js";
export const total = (amounts) => Object.values(amounts).reduce((sum, amount) => sum + amount, 0);
export const create = (definition) => World.create(...[definition].flat());

/** Edits of every kind within `span` metres of the origin. */
export function editAtRandom(world, seed, count, span = 14) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => world.edit(randomEdit(world, random, span)));
}

export function chunkOf(world, level, x, z) {
  const { terrain, edits } = groundOf(world);
  const address = { level, x, z };
  return buildChunkNow(terrain, address, { snapshot: finish(takeSnapshot(edits, address)) });
}

/** In world coordinates, as lists of three [x, y, z]. */
export function trianglesOf({ origin, positions, volume }, part = "surface") {
  const indices = volume?.indices ?? chunkTopology().indices;
  const skirtStart = volume?.skirtStart ?? GRID_INDICES;
  const wanted = part === "surface" ? indices.subarray(0, skirtStart) : indices.subarray(skirtStart);
  const corner = (index) =>
    [origin.x, origin.y, origin.z].map((base, axis) => base + positions[3 * index + axis]);
  return Array.from({ length: wanted.length / 3 }, (_, first) =>
    [...wanted.subarray(3 * first, 3 * first + 3)].map(corner),
  );
}

/** Twice the area, along the normal that points into the air. */
export function areaVector([a, b, c]) {
  const [u, v] = [c, b].map((corner) => corner.map((value, axis) => value - a[axis]));
  return [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
}

/** Edges that are not met by exactly one running the other way. Corners within 20 µm on a chunk border are one. */
export function openEdges(triangles, chunkSize) {
  const onBorders = [];
  const nameOf = (corner) => {
    if (corner[0] % chunkSize !== 0 && corner[2] % chunkSize !== 0) return corner.join();
    const same = onBorders.find((other) =>
      other.every((value, axis) => Math.abs(value - corner[axis]) < 2e-5),
    );
    if (!same) onBorders.push(corner);
    return (same ?? corner).join();
  };
  const edges = new Map();
  for (const triangle of triangles) {
    const names = triangle.map(nameOf);
    names.forEach((name, index) => {
      const key = `${name} ${names[(index + 1) % 3]}`;
      edges.set(key, (edges.get(key) ?? 0) + 1);
    });
  }
  return [...edges]
    .filter(([key, count]) => count !== 1 || edges.get(key.split(" ").reverse().join(" ")) !== 1)
    .map(([key]) => key.split(" ").map((name) => name.split(",").map(Number)));
}

/** The volume between a surface and y = 0, by the divergence theorem. */
export function volumeUnder(triangles) {
  return triangles.reduce(
    (sum, triangle) =>
      sum + ((areaVector(triangle)[1] / 2) * (triangle[0][1] + triangle[1][1] + triangle[2][1])) / 3,
    0,
  );
}
