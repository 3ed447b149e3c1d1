import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Deformer, subdivideMesh, weldMesh } from "../../src/core.ts";
import { expectRefusal } from "../support/refusal.js";
import { seededRandom } from "../support/worlds.js";

const at = (x, y, z) => ({ x, y, z });
const FORWARD = at(0, 0, 1);
const triples = (list) =>
  Array.from({ length: list.length / 3 }, (_, item) => [...list.slice(3 * item, 3 * item + 3)]);
const minus = (a, b) => a.map((value, axis) => value - b[axis]);
const gap = (a, b) => Math.hypot(...minus(a, b));
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) =>
  [0, 1, 2].map((k) => a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]);

/** Each face has vertices, a normal and UVs of its own. */
function box(...size) {
  const mesh = { positions: [], normals: [], tangents: [], indices: [], attributes: { uv: [] } };
  for (let face = 0; face < 6; face++) {
    const [axis, side] = [face >> 1, face % 2 ? 1 : -1];
    const turned = (...parts) => [0, 1, 2].map((k) => parts[(k + 3 - axis) % 3]);
    for (const [u, v] of [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ]) {
      mesh.positions.push(...turned(side / 2, (u - 0.5) * side, v - 0.5).map((value, k) => value * size[k]));
      mesh.normals.push(...turned(side, 0, 0));
      mesh.tangents.push(...turned(0, side, 0), 1);
      mesh.attributes.uv.push(u, v);
    }
    mesh.indices.push(...[0, 1, 2, 0, 2, 3].map((corner) => 4 * face + corner));
  }
  return mesh;
}

function trianglesOf({ positions, indices }) {
  const places = triples(positions);
  return triples(indices).map((corners) => corners.map((vertex) => places[vertex]));
}

const volumeOf = (mesh) => trianglesOf(mesh).reduce((sum, [a, b, c]) => sum + dot(a, cross(b, c)) / 6, 0);

/** Edges, by their ends' exact places, along which no triangle runs back. */
function openEdges(mesh) {
  const edges = trianglesOf(mesh).flatMap((corners) =>
    corners.map((a, k) => [`${a}`, `${corners[(k + 1) % 3]}`]),
  );
  const all = new Set(edges.map(([a, b]) => `${a} ${b}`));
  return edges.filter(([a, b]) => !all.has(`${b} ${a}`)).length;
}

/** A plate of 4 × 4 × 0.2 m that faces along z. */
function plate(options) {
  const deformer = new Deformer(box(4, 4, 0.2), { maxEdge: 0.2, maxDisplacement: 1, ...options });
  const rest = triples(deformer.mesh.positions);
  const vertexAt = (...place) => rest.findIndex((other) => gap(place, other) < 1e-6);
  /** How far the vertex that lay there has gone along z. */
  const moveAt = (x, y, z = -0.1) => deformer.mesh.positions[3 * vertexAt(x, y, z) + 2] - Math.fround(z);
  const furthest = () =>
    Math.max(...triples(deformer.mesh.positions).map((place, vertex) => gap(place, rest[vertex])));
  const hit = (energy = 50_000, more) =>
    deformer.impact({ point: at(0, 0, -0.1), direction: FORWARD, energy, ...more });
  const brush = (op, more) => deformer.brush({ op, center: at(0, 0, -0.1), radius: 1, ...more });
  return { deformer, rest, moveAt, furthest, hit, brush };
}

describe("subdivideMesh", () => {
  it("leaves no long edge and no crack, and keeps the volume and the UVs", () => {
    const side = fc.double({ min: 0.05, max: 2, noNaN: true });
    fc.assert(
      fc.property(side, side, side, fc.double({ min: 0.4, max: 3, noNaN: true }), (x, y, z, maxEdge) => {
        const mesh = subdivideMesh(box(x, y, z), { maxEdge });
        const edges = trianglesOf(mesh).flatMap(([a, b, c]) => [gap(a, b), gap(b, c), gap(c, a)]);
        expect(Math.max(...edges)).toBeLessThan(maxEdge * 1.0001);
        expect(openEdges(mesh)).toBe(0);
        expect(volumeOf(mesh)).toBeCloseTo(x * y * z, 5);
        const last = mesh.indices.at(-1);
        expect(mesh.attributes.uv[2 * last]).toBeCloseTo(mesh.positions[3 * last] / x + 0.5, 5);
        expect(mesh.firstTriangles.at(-1)).toBe(mesh.indices.length / 3);
      }),
      { numRuns: 25 },
    );
  });

  it("measures edges under a transform", () => {
    const transform = [0, 3, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1];
    const stretched = subdivideMesh(box(1, 1, 1), { maxEdge: 0.6, transform });
    expect(stretched.indices).toEqual(subdivideMesh(box(3, 1, 1), { maxEdge: 0.6 }).indices);
  });
});

describe("weldMesh", () => {
  it("joins a soup of triangles, up to its seams or through them", () => {
    const { positions, normals, indices } = box(1, 2, 3);
    const random = seededRandom(1);
    const spill = (list) => indices.flatMap((vertex) => list.slice(3 * vertex, 3 * vertex + 3));
    const soup = {
      positions: spill(positions).map((value) => value + 1e-3 * random()),
      normals: spill(normals),
    };
    expect(weldMesh(soup).positions).toHaveLength(3 * 36);
    for (const [keepSeams, count] of [
      [true, 24],
      [false, 8],
    ]) {
      const mesh = weldMesh(soup, { tolerance: 0.01, keepSeams });
      expect([mesh.positions.length / 3, mesh.indices.length, openEdges(mesh)]).toEqual([count, 36, 0]);
    }
  });

  it("drops the triangles that collapse", () => {
    expect(weldMesh(box(1, 1, 0.001), { tolerance: 0.01 }).indices).toHaveLength(12);
  });
});

describe("a blow", () => {
  it.each([
    [20_000, 1],
    [80_000, 1],
    [80_000, 4],
  ])("of %i J at hardness %i pushes in the volume that it pays for", (energy, hardness) => {
    const { deformer, hit } = plate({ hardness, thickness: 0, maxEdge: 0.1 });
    const front = () =>
      triples(deformer.mesh.positions).reduce(
        (sum, [, , z], vertex) => sum + (isFront[vertex] ? z + 0.1 : 0),
        0,
      );
    const isFront = triples(deformer.mesh.normals).map(([, , z]) => z === -1);
    const { radius, depth } = hit(energy);
    // The front is a lattice of 1/16 m.
    expect(front() / 16 ** 2 / (energy / (400_000 * hardness))).toBeCloseTo(1, 2);
    expect(radius / depth).toBeCloseTo(3, 3);
  });

  it("moves both faces of a plate, and not the far side of a block", () => {
    const { hit, moveAt } = plate();
    const { depth } = hit();
    expect([moveAt(0, 0), moveAt(0, 0, 0.1), moveAt(1, 0)]).toEqual(
      [depth, depth, 0].map((value) => expect.closeTo(value, 6)),
    );
    const block = new Deformer(box(2, 2, 2), { maxEdge: 0.3 });
    const { vertices } = block.impact({ point: at(0, 0, -1), direction: FORWARD, energy: 50_000 });
    expect(Math.max(...[...vertices].map((vertex) => block.mesh.positions[3 * vertex + 2]))).toBeLessThan(0);
  });

  it("never pushes the front of a plate through its back", () => {
    const { hit, moveAt } = plate({ maxDisplacement: 0.6 });
    for (let count = 0; count < 30; count++) {
      hit(4000, { point: at(0, 0, -0.1 + moveAt(0, 0)), radius: 0.3 });
      expect(moveAt(0, 0) - moveAt(0, 0, 0.1)).toBeLessThan(0.2);
    }
    expect(moveAt(0, 0)).toBeCloseTo(0.6, 6);
  });

  it("names every vertex that changed, and turns normals and tangents with the surface", () => {
    const { deformer, hit, rest } = plate({ maxEdge: 0.1 });
    const { mesh } = deformer;
    const before = triples(mesh.normals);
    const { vertices, depth } = hit(50_000, { radius: 1 });
    const [places, normals, named] = [triples(mesh.positions), triples(mesh.normals), new Set(vertices)];
    const hasChanged = (_, vertex) =>
      gap(places[vertex], rest[vertex]) + gap(normals[vertex], before[vertex]) > 0;
    expect(rest.filter((_, vertex) => hasChanged(_, vertex) && !named.has(vertex))).toEqual([]);
    for (const vertex of vertices.filter((vertex) => before[vertex][2] === -1)) {
      const [x, y] = rest[vertex];
      const slope = -6 * depth * Math.max(1 - x * x - y * y, 0) ** 2;
      const exact = [slope * x, slope * y, -1];
      expect(dot(normals[vertex], exact) / Math.hypot(...exact)).toBeGreaterThan(0.9999);
      expect(dot(normals[vertex], mesh.tangents.subarray(4 * vertex))).toBeCloseTo(0, 5);
    }
  });

  it("does nothing, and is no undo step, if it misses or has no energy", () => {
    const { deformer, hit } = plate();
    expect([hit(50_000, { point: at(9, 0, 0) }), hit(0), deformer.canUndo]).toEqual([null, null, false]);
  });

  it("leaves its plastic share, however the time is cut", () => {
    const [fine, coarse] = [1, 2].map(() => plate({ plasticity: 0.25, recovery: 3 }));
    const { depth } = fine.hit();
    coarse.hit();
    for (let step = 0; step < 50; step++) fine.deformer.update(0.01);
    coarse.deformer.update(0.5);
    for (const { moveAt } of [fine, coarse])
      expect(moveAt(0, 0)).toBeCloseTo(depth * (0.25 + 0.75 * Math.exp(-1.5)), 6);
    coarse.deformer.update(Infinity);
    expect([coarse.moveAt(0, 0), coarse.deformer.isSettled]).toEqual([expect.closeTo(depth / 4, 6), true]);
  });
});

describe("a brush", () => {
  it("inflates both faces outward, and dents both the same way, whatever the plasticity", () => {
    const { brush, moveAt, deformer } = plate({ plasticity: 0, hardness: 100 });
    brush("inflate", { amount: 0.1 });
    expect([moveAt(0, 0), moveAt(0, 0, 0.1)]).toEqual([
      expect.closeTo(-0.1, 6),
      expect.closeTo(0.1 * 0.96 ** 3, 6),
    ]);
    deformer.undo();
    brush("dent", { amount: 0.3 });
    deformer.update(10);
    expect([moveAt(0, 0), moveAt(0, 0, 0.1)]).toEqual([expect.closeTo(0.3, 6), expect.closeTo(0.3, 6)]);
  });

  it("flattens a dent to its plane, and keeps a plate's thickness", () => {
    const { brush, moveAt } = plate();
    brush("dent", { amount: 0.1, radius: 0.6 });
    for (let count = 0; count < 8; count++)
      brush("flatten", { radius: 1.5, strength: 1, normal: at(0, 0, -2) });
    expect(Math.abs(moveAt(0, 0))).toBeLessThan(0.002);
    expect(Math.abs(moveAt(0, 0, 0.1) - moveAt(0.5, 0, 0.1))).toBeLessThan(0.002);
    expect(Math.abs(moveAt(0, 0, 0.1))).toBeLessThan(0.02);
  });

  it("smooths a sharp dent away, and leaves a box its corners", () => {
    const { brush, moveAt, furthest } = plate();
    brush("smooth", { center: at(2, 2, -0.1) });
    expect(furthest()).toBeLessThan(1e-6);
    brush("dent", { amount: 0.05, radius: 0.25, direction: FORWARD });
    for (let count = 0; count < 20; count++) brush("smooth");
    expect(moveAt(0, 0)).toBeLessThan(0.01);
  });
});

describe("a Deformer", () => {
  it("stays within its limit and closed, as does its collision mesh, whatever is done to it", () => {
    const place = fc.record(
      Object.fromEntries(
        [..."xyz"].map((axis) => [axis, fc.integer({ min: -6, max: 6 }).map((n) => n / 10 + 0.01)]),
      ),
    );
    const op = fc.constantFrom(
      "impact",
      "impact",
      "inflate",
      "dent",
      "flatten",
      "smooth",
      "undo",
      "redo",
      "update",
    );
    fc.assert(
      fc.property(fc.array(fc.tuple(op, place, place), { minLength: 10, maxLength: 20 }), (steps) => {
        const deformer = new Deformer(box(1, 1, 1), { maxEdge: 0.25, maxDisplacement: 0.1, plasticity: 0.7 });
        const rest = triples(deformer.mesh.positions);
        for (const [op, point, direction] of steps) {
          if (op === "impact") deformer.impact({ point, direction, energy: 1e6 });
          else if (op in deformer) deformer[op](0.05);
          else deformer.brush({ op, center: point, radius: 0.7 });
          const moves = triples(deformer.mesh.positions).map((now, vertex) => gap(now, rest[vertex]));
          expect(Math.max(...moves)).toBeLessThan(0.1 + 1e-6);
        }
        expect([openEdges(deformer.mesh), openEdges(deformer.collisionMesh())]).toEqual([0, 0]);
        expect(deformer.mesh.normals.every(Number.isFinite)).toBe(true);
      }),
      { numRuns: 20 },
    );
  });

  it("gives a collision mesh that is fine only at the dents", () => {
    const { deformer, hit } = plate();
    expect(deformer.collisionMesh().indices).toHaveLength(36);
    hit();
    expect(deformer.collisionMesh().indices.length).toBeLessThan(deformer.mesh.indices.length / 5);
  });

  it("undoes, redoes and restores to the bit, up to its undo limit", () => {
    const { deformer, hit, brush } = plate({ undoLimit: 3, maxEdge: 0.4 });
    const shape = () =>
      [deformer.mesh.positions, deformer.mesh.normals].map((list) => list.map((value) => value + 0));
    const shapes = [shape()];
    for (const change of [hit, () => brush("inflate"), () => brush("smooth"), () => deformer.restore()]) {
      change();
      shapes.push(shape());
    }
    expect(shapes[4]).toEqual(shapes[0]);
    for (const step of [3, 2, 1]) expect([deformer.undo().cause, shape()]).toEqual(["undo", shapes[step]]);
    expect(deformer.undo()).toBe(null);
    deformer.redo();
    expect(shape()).toEqual(shapes[2]);
    hit();
    expect(deformer.canRedo).toBe(false);
  });

  it("measures its limit from a baked shape, and restores to it", () => {
    const { deformer, hit, moveAt } = plate({ maxDisplacement: 0.1 });
    hit();
    deformer.bake();
    expect(deformer.canUndo).toBe(false);
    hit();
    expect(moveAt(0, 0)).toBeCloseTo(0.2, 6);
    deformer.restore();
    expect(moveAt(0, 0)).toBeCloseTo(0.1, 6);
  });

  it("reads the dents of format 1, which hold what lasts and what was baked", () => {
    const dents = JSON.parse(readFileSync("tests/fixtures/dents-format-1.json", "utf8"));
    const [made, loaded] = [1, 2].map(() => plate({ maxEdge: 0.8, plasticity: 0.5 }));
    made.brush("dent", { amount: 0.2, radius: 0.6, center: at(1, 1, -0.1) });
    made.deformer.bake();
    made.hit(40_000 * Math.PI, { radius: 1 });
    expect(made.deformer.getDents()).toEqual(dents);
    loaded.deformer.setDents(dents);
    expect([loaded.moveAt(0, 0), loaded.moveAt(1, 1)]).toEqual([
      expect.closeTo(0.2, 6),
      expect.closeTo(0.2, 6),
    ]);
    loaded.deformer.restore();
    expect([loaded.moveAt(0, 0), loaded.moveAt(1, 1)]).toEqual([0, expect.closeTo(0.2, 6)]);
  });

  it("refuses damaged or foreign dents, and keeps its own", async () => {
    const { deformer, hit } = plate({ maxEdge: 0.8 });
    hit();
    const dents = deformer.getDents();
    for (const [bad, message] of [
      [null, "dents must be what getDents() returned"],
      [{ ...dents, version: 2 }, "dents.version must be 1, got 2"],
      [plate({ maxEdge: 2 }).deformer.getDents(), "made on another mesh"],
      [{ ...dents, offsets: dents.offsets.slice(1) }, "dents.offsets must be a list of"],
      [{ ...dents, points: [1e6], offsets: [0, 0, 1] }, "dents.points[0]"],
      [{ ...dents, baked: { points: [0], offsets: [0, null, 0] } }, "dents.baked.offsets[1]"],
    ]) {
      await expectRefusal(() => deformer.setDents(bad), "invalid-argument", message);
    }
    expect([deformer.getDents(), deformer.canUndo]).toEqual([dents, true]);
  });

  it("names what is wrong with a mesh, an option or a tool", async () => {
    const cube = box(1, 1, 1);
    const { hit, brush, deformer } = plate({ maxEdge: 2 });
    for (const [action, message, code = "invalid-argument"] of [
      [() => new Deformer({}), "mesh.positions must be an array"],
      [() => new Deformer({ ...cube, positions: cube.positions.with(4, NaN) }), "mesh.positions[4]"],
      [
        () => new Deformer({ ...cube, indices: [0, 1, 24] }),
        "mesh.indices[2] must be a whole number from 0 to 23",
      ],
      [() => new Deformer({ ...cube, indices: [0, 1] }), "whole triangles"],
      [() => weldMesh({ ...cube, attributes: { uv: [0] } }), "mesh.attributes.uv"],
      [() => weldMesh(cube, { tolerance: -1 }), "options.tolerance"],
      [() => new Deformer(cube, { hardness: 0 }), "options.hardness"],
      [() => new Deformer(cube, { transform: [1] }), "16 numbers"],
      [() => subdivideMesh(cube, {}), "options.maxEdge"],
      [() => subdivideMesh(cube, { maxEdge: 1e-4 }), "Use a longer edge", "limit-exceeded"],
      [() => hit(-1), "impact.energy"],
      [() => hit(1, { direction: at(0, 0, 0) }), "impact.direction must have a length"],
      [() => brush("pinch"), "brush.op"],
      [() => brush("smooth", { strength: 2 }), "brush.strength"],
      [() => deformer.update(NaN), "seconds"],
    ]) {
      await expectRefusal(action, code, message);
    }
  });
});
