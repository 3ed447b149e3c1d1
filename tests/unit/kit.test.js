import Module from "manifold-3d";
import { describe, expect, it } from "vitest";
import { generator } from "../../src/generators/kit/kit-piece.generator.ts";
import { kitPiece } from "../../src/generators/kit/kit-piece.ts";
import { KIT_PIECES } from "../../src/generators/kit/pieces.ts";
import { extractGroup } from "../../src/generators/meshes/extract-group.ts";
import { createRandom } from "../../src/generators/vector.ts";
import { expectRefusal } from "../support/refusal.js";

const ROUNDS = 2;
const minus = (a, b) => a.map((value, axis) => value - b[axis]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
const itemOf = (list, size, at) => Array.from(list.subarray(size * at, size * at + size));

/** Joins the vertices that lie in exactly the same place. */
function weld({ positions, indices }) {
  const ids = new Map();
  const points = [];
  const joined = Array.from({ length: positions.length / 3 }, (_, vertex) => {
    const point = itemOf(positions, 3, vertex);
    const key = point.join();
    if (!ids.has(key)) ids.set(key, points.push(point) - 1);
    return ids.get(key);
  });
  return { points, corners: indices.map((vertex) => joined[vertex]) };
}

/** The volume, and each way in which a mesh falls short of a closed solid with true normals and texture coordinates. */
function inspect(mesh, repeats = 1) {
  const { points, corners } = weld(mesh);
  const extent = Math.max(mesh.metadata.width, mesh.metadata.height, mesh.metadata.depth);
  const [faults, edges] = [new Set(), new Set()];
  let volume = 0;
  for (let at = 0; at < corners.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => points[corners[at + corner]]);
    const area = cross(minus(c, a), minus(b, a));
    const doubled = Math.hypot(...area);
    volume += dot(a, area) / 6;
    if (doubled === 0) faults.add("a triangle without area");
    for (let corner = 0; corner < 3; corner++) {
      const [from, to] = [at + corner, at + ((corner + 1) % 3)];
      const edge = corners[from] * points.length + corners[to];
      if (edges.has(edge)) faults.add("an edge of more than two triangles");
      edges.add(edge);
      const length = Math.hypot(...minus(points[corners[from]], points[corners[to]]));
      const [start, end] = [from, to].map((index) => itemOf(mesh.uvs, 2, mesh.indices[index]));
      if (Math.abs(Math.hypot(...minus(start, end)) / repeats - length) > 1e-5 * extent)
        faults.add("stretch");
      if (dot(itemOf(mesh.normals, 3, mesh.indices[from]), area) < 0.6 * doubled)
        faults.add("a wrong normal");
    }
  }
  for (const edge of edges)
    if (!edges.has((edge % points.length) * points.length + Math.floor(edge / points.length)))
      faults.add("a hole");
  if (!(volume > 0)) faults.add("no volume");
  return { volume, faults: [...faults] };
}

function boundsOf({ positions }) {
  return [0, 1, 2].flatMap((axis) => {
    const values = positions.filter((_, at) => at % 3 === axis).sort();
    return [values[0], values.at(-1)];
  });
}

describe("the blockout kit", () => {
  it("has 75 pieces that all differ", () => {
    const shapes = KIT_PIECES.map((name) => kitPiece(name).positions.join());
    expect([KIT_PIECES.length, new Set(shapes).size]).toEqual([75, 75]);
  });

  it.each(KIT_PIECES)("%s is closed, unstretched and of the size asked for", (name) => {
    const random = createRandom(1, name);
    const within = (low, high) => low * (high / low) ** random();
    const chosen = Array.from({ length: ROUNDS }, (_, round) => ({
      ...{ width: within(0.1, 12), height: within(0.1, 12), depth: within(0.1, 12) },
      ...{ scale: within(0.5, 2), uvRepeat: within(0.25, 4), segments: Math.floor(within(3, 20)) },
      steps: Math.floor(within(1, 12)),
      ...(round % 2 && { thickness: within(0.01, 5), sillHeight: within(0.02, 5) }),
      ...(round % 2 && { openingWidth: within(0.1, 10), openingHeight: within(0.1, 10) }),
    }));
    for (const options of [{}, ...chosen]) {
      const mesh = kitPiece(name, options);
      const { width, height, depth, scale = 1 } = { ...mesh.metadata, ...options };
      const expected = [-width / 2, width / 2, 0, height, -depth / 2, depth / 2];
      expect(boundsOf(mesh)).toEqual(expected.map((value) => Math.fround(value * scale)));
      expect(inspect(mesh, options.uvRepeat).faults, JSON.stringify(options)).toEqual([]);
    }
  });

  const SIZE = { width: 4, height: 3, depth: 2, thickness: 0.25, segments: 96 };
  it.each([
    ["cube", {}, 24],
    ["crate", {}, 24 - 3.5 * 2.75 * 1.5],
    ["pyramid", {}, 8],
    ["cone", {}, 2 * Math.PI],
    ["sphere", {}, 4 * Math.PI],
    ["tube", {}, 3 * Math.PI * (2 - 1.75 * 0.75)],
    ["ramp", {}, 12],
    ["stairs", { steps: 5 }, 24 * 0.6],
    ["curvedRamp", { depth: 4, thickness: 1 }, (1.5 * Math.PI * 7) / 4],
    ["doorway", { openingWidth: 1, openingHeight: 2 }, 20],
    ["roundWindow", { openingWidth: 2, openingHeight: 1 }, 24 - Math.PI],
    ["hatchFloor", { openingWidth: 2, openingHeight: 1 }, 18],
    ["crossWall", {}, 3 * 0.25 * 5.75],
  ])("%s has the volume of its formula", (name, options, volume) => {
    expect(inspect(kitPiece(name, { ...SIZE, ...options })).volume / volume).toBeCloseTo(1, 2);
  });

  it("gives solids that a Boolean cuts into parts that add up", async () => {
    const library = await Module();
    library.setup();
    const { Manifold, Mesh } = library;
    for (const name of KIT_PIECES) {
      const mesh = kitPiece(name, { segments: 8, steps: 4 });
      const { points, corners } = weld(mesh);
      const vertProperties = new Float32Array(points.flat());
      const solid = new Manifold(new Mesh({ numProp: 3, vertProperties, triVerts: corners.reverse() }));
      const parts = solid.splitByPlane([0.6, 0.48, 0.64], 0.2 * mesh.metadata.height);
      expect((parts[0].volume() + parts[1].volume()) / inspect(mesh).volume, name).toBeCloseTo(1, 4);
      // A union counts only once what two parts both fill.
      const apart = solid.decompose();
      const union = Manifold.union(apart);
      expect([apart.length, union.volume() / solid.volume()], name).toEqual([
        mesh.groups.length,
        expect.closeTo(1, 6),
      ]);
      for (const one of [solid, ...parts, ...apart, union]) one.delete();
    }
  });

  it("shades a sphere as round, and stands the texture upright from a wall's corner", () => {
    const { positions, normals } = kitPiece("sphere", { scale: 2 });
    for (let vertex = 0; vertex < positions.length / 3; vertex++)
      expect(dot(minus(itemOf(positions, 3, vertex), [0, 1, 0]), itemOf(normals, 3, vertex))).toBeGreaterThan(
        0.999,
      );
    const wall = kitPiece("doorway", { width: 3 });
    for (let vertex = 0; vertex < wall.positions.length / 3; vertex++) {
      const [x, y] = itemOf(wall.positions, 3, vertex);
      if (wall.normals[3 * vertex + 2] !== -1) continue;
      expect(itemOf(wall.uvs, 2, vertex)).toEqual([expect.closeTo(x + 1.5, 5), expect.closeTo(y, 5)]);
    }
  });

  it("names a door's leaf and its hinge", () => {
    const door = kitPiece("door");
    expect(door.metadata).toMatchObject({ piece: "door", motion: "turn", axis: "y" });
    expect(boundsOf(extractGroup(door, "moving"))[0]).toBeCloseTo(door.metadata.pivot.x, 6);
  });

  it("gives the same bytes as a generator, and refuses bad input by name", async () => {
    expect(generator.run({ piece: "gear", steps: 9 })).toEqual(kitPiece("gear", { steps: 9 }));
    await expectRefusal(() => kitPiece("stair"), "invalid-argument", 'Did you mean "stairs"');
    await expectRefusal(() => kitPiece("constructor"), "invalid-argument", "name must be one of");
    await expectRefusal(() => kitPiece("cube", { width: NaN }), "invalid-argument", "options.width");
    await expectRefusal(() => kitPiece("stairs", { steps: 1e9 }), "invalid-argument", "options.steps");
    await expectRefusal(() => kitPiece("cube", { hieght: 2 }), "invalid-argument", "hieght");
  });
});
