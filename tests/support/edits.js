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
  const corner = (at) => {
    const first = 3 * wanted[at];
    return [origin.x + positions[first], origin.y + positions[first + 1], origin.z + positions[first + 2]];
  };
  const triangles = [];
  for (let at = 0; at < wanted.length; at += 3) triangles.push([corner(at), corner(at + 1), corner(at + 2)]);
  return triangles;
}

/** Twice the area, along the normal that points into the air. */
export function areaVector([a, b, c]) {
  const u = [c[0] - a[0], c[1] - a[1], c[2] - a[2]];
  const v = [b[0] - a[0], b[1] - a[1], b[2] - a[2]];
  return [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
}

/** Edges that are not met by exactly one running the other way. Corners within 20 µm on a chunk border are one. */
export function openEdges(triangles, chunkSize) {
  const [corners, onBorders, columns] = [[], new Map(), new Map()];
  const listAt = (lists, key) => lists.get(key) ?? lists.set(key, []).get(key);
  const add = (corner, ...lists) => {
    for (const list of lists) list.push(corners.length);
    return corners.push(corner) - 1;
  };
  const idOf = (corner) => {
    const [x, y, z] = corner;
    const key = Math.round(x * 64) * 65_536 + Math.round(z * 64);
    const column = listAt(columns, key);
    const same = column.find((id) => corners[id][0] === x && corners[id][1] === y && corners[id][2] === z);
    if (same !== undefined) return same;
    if (x % chunkSize !== 0 && z % chunkSize !== 0) return add(corner, column);
    const isNear = (id) => corners[id].every((value, axis) => Math.abs(value - corner[axis]) < 2e-5);
    const [before, own, after] = [-1e-4, 0, 1e-4].map((by) =>
      listAt(onBorders, Math.floor(8 * (x + z + by))),
    );
    return before.find(isNear) ?? after.find(isNear) ?? add(corner, column, own);
  };
  /** For each corner, those that its edges lead to. */
  const ends = [];
  for (const triangle of triangles) {
    const ids = triangle.map(idOf);
    ids.forEach((id, index) => (ends[id] ??= []).push(ids[(index + 1) % 3]));
  }
  const hasOne = (from, to) =>
    ends[from].includes(to) && ends[from].indexOf(to) === ends[from].lastIndexOf(to);
  return ends.flatMap((list, from) =>
    list.filter((to) => !hasOne(from, to) || !hasOne(to, from)).map((to) => [corners[from], corners[to]]),
  );
}

/** The volume between a surface and y = 0, by the divergence theorem. */
export function volumeUnder(triangles) {
  return triangles.reduce(
    (sum, triangle) =>
      sum + ((areaVector(triangle)[1] / 2) * (triangle[0][1] + triangle[1][1] + triangle[2][1])) / 3,
    0,
  );
}
