import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, test } from "vitest";
import { booleanMesh } from "../../src/generators/booleans/boolean-mesh.ts";
import { extractGroup } from "../../src/generators/meshes/extract-group.ts";
import { readMesh } from "../../src/generators/meshes/read-mesh.ts";
import { MeshGraph } from "../../src/generators/modifiers/mesh-graph.ts";
import { modifyMesh } from "../../src/generators/modifiers/modify-mesh.ts";
import { modifierSchema, stepOf } from "../../src/generators/modifiers/modifiers.ts";
import { createBlock, moveVertices } from "../../src/generators/modifiers/move-vertices.ts";
import { startMeshWasm } from "../../src/kernels/mesh-wasm.ts";
import { parseArgument } from "../../src/base/schema.ts";
import { createRandom } from "../../src/generators/vector.ts";
import { sumFaces } from "../../src/kernels/facings-simd.ts";
import { sumFacesTwin } from "../../src/kernels/facings.ts";
import {
  areaOf,
  countOpenEdges,
  faceOf,
  gapOf,
  ground,
  minus,
  rowsOf,
  shapes,
  trianglesOf,
  volumeOf,
  worstNormalOf,
} from "../support/solids.js";

const { box, sphere, cylinder } = shapes;
const xyz = (x, y, z) => ({ x, y, z });
const ZERO = xyz(0, 0, 0);
const near = (list, digits = 5) => list.map((part) => expect.closeTo(part, digits));
const moved = (point, ...modifiers) => [
  ...modifyMesh({ positions: point, indices: [] }, modifiers).positions,
];
const furthest = (a, b) => a.reduce((most, part, at) => Math.max(most, Math.abs(part - b[at])), 0);
const refusal = (text, code = "invalid-argument") =>
  expect.objectContaining({ name: "WorldError", code, message: expect.stringContaining(text) });
const LINE = { points: [xyz(0, 0, 0), xyz(4, 0, 0)] };

const PER_VERTEX = [
  { op: "transform", rotation: xyz(0.3, 0.2, 0.1), scale: xyz(1, 1.2, 0.9) },
  { op: "twist", angle: 0.8 },
  { op: "bend", angle: 0.5 },
  { op: "angularBend", angle: 0.4 },
  { op: "bezier", offsets: [ZERO, xyz(0.4, 0, 0), xyz(-0.4, 0, 0), ZERO] },
  { op: "push" },
  { op: "spherify", weight: 0.5 },
  { op: "lattice", offsets: [...Array(7).fill(ZERO), xyz(0.2, 0.3, 0)] },
  { op: "noise", amplitude: 0.05, octaves: 2 },
  { op: "followSpline", spline: { points: [xyz(0, -1, 0), xyz(0.2, 0, 0), xyz(0, 1, 0.2)] } },
  { op: "sound", frequency: 0.7 },
  { op: "effectors", spheres: [{ center: xyz(0.4, 0.4, 0.4), radius: 1 }] },
  { op: "fit", other: ground({ at: [0.7, -1, 0] }), gap: 0.1, keepThickness: true },
];

describe("a per-vertex modifier", () => {
  test.each(
    [
      [{ op: "twist", angle: Math.PI / 4 }, [1, 2, 0], [0, 2, -1]],
      [{ op: "twist", axis: "x", length: 2, to: 2, center: xyz(0, 1, 0) }, [9, 2, 0], [9, 1, 1]],
      [{ op: "twist", angle: Math.PI, mask: { center: xyz(1, 0, 0), radius: 2 } }, [1, 1, 0], [0, 1, -1]],
      [{ op: "bend", angle: 1 }, [0, Math.PI / 2, 3], [1, 1, 3]],
      [
        { op: "bend", angle: 1, to: Math.PI / 2, toward: xyz(0, 0, -2) },
        [0, Math.PI / 2 + 2, 0.5],
        [0, 1.5, -3],
      ],
      [{ op: "bend", angle: 0 }, [1, 2, 3], [1, 2, 3]],
      [{ op: "angularBend", length: Math.PI / 2 }, [0.2, -1, 0], [0.2, -1, 0]],
      [{ op: "angularBend", length: Math.PI / 2 }, [0, Math.PI / 4 + 2, 0], [3, 1 - Math.PI / 4, 0]],
      [
        { op: "bezier", from: 0, to: 2, offsets: [ZERO, xyz(8, 0, 0), xyz(0, 0, 16), ZERO] },
        [0, 1, 0],
        [3, 1, 6],
      ],
      [{ op: "push", distance: 5 }, [3, 4, 0], [6, 8, 0]],
      [{ op: "push", distance: 1, axis: "y" }, [3, 4, 0], [4, 4, 0]],
      [{ op: "push", distance: -9 }, [3, 4, 0], [0, 0, 0]],
      [{ op: "push" }, [0, 0, 0], [0, 0, 0]],
      [{ op: "spherify", radius: 15, weight: 0.5 }, [3, 4, 0], [6, 8, 0]],
      [
        {
          op: "lattice",
          box: { min: ZERO, max: xyz(2, 2, 2) },
          offsets: [ZERO, xyz(0, 16, 0), ...Array(6).fill(ZERO)],
        },
        [1.5, 1, 1],
        [1.5, 4, 1],
      ],
      [{ op: "morph", weight: 0.25, other: { positions: [4, 8, 0], indices: [] } }, [0, 0, 4], [1, 2, 3]],
      [{ op: "followSpline", spline: LINE, axis: "z", from: 0, to: 1 }, [1, 2, 0.5], [2, 2, -1]],
      [
        { op: "followSpline", spline: LINE, axis: "x", from: 0, to: 1, stretch: false, offset: 5 },
        [0.5, 1, 2],
        [5.5, 1, 2],
      ],
      [
        {
          op: "followSpline",
          spline: LINE,
          axis: "z",
          from: 0,
          to: 1,
          endRoll: Math.PI,
          endScale: 3,
          weight: 0.5,
        },
        [1, 0, 0.5],
        [1.5, 1, 0.25],
      ],
      [
        { op: "sound", level: 0.6, threshold: 0.2, strength: 2, frequency: 1, phase: Math.PI / 2 },
        [1, 0.25, 0],
        [2, 0.25, 0],
      ],
      [{ op: "sound", level: 0.2, threshold: 0.2 }, [1, 0, 0], [1, 0, 0]],
      [
        {
          op: "effectors",
          gain: 2,
          spheres: [
            { radius: 2, weight: 1 },
            { center: xyz(1, 0, 0), direction: xyz(0, 0, 5) },
          ],
        },
        [1, 0, 0],
        [1, 0.5, 0.5],
      ],
      [{ op: "transform", translation: xyz(0, 8, 0), mask: { radius: 2, falloff: 3 } }, [1, 0, 0], [1, 1, 0]],
      [
        { op: "transform", translation: xyz(0, 8, 0), mask: { radius: 2, falloff: 3, invert: true } },
        [1, 0, 0],
        [1, 7, 0],
      ],
      [{ op: "transform", translation: xyz(0, 8, 0), mask: { radius: 0 } }, [1, 0, 0], [1, 8, 0]],
      [{ op: "fit", other: box({ at: [0, -2, 0] }), gap: 0.1 }, [0, 0, 0], [0, -1.4, 0]],
      [{ op: "fit", other: box({ at: [0, -2, 0] }), maxDistance: 1 }, [0, 0, 0], [0, 0, 0]],
      [{ op: "fit", other: box({ at: [0, 2, 0] }) }, [0, 0, 0], [0, 0, 0]],
      [{ op: "fit", other: box({ at: [0, 2, 0] }), bothWays: true }, [0.5, 0, 0.5], [0.5, 1.5, 0.5]],
      [
        { op: "fit", other: box({ at: [2, 2, 0], size: 3 }), direction: xyz(1, 1, 0), gap: 0.25 },
        [0, 1, 0],
        [0.25, 1.5, 0],
      ],
      [{ op: "fit", other: box({ at: [0, -2, 0] }), keepThickness: true }, [0, 0.3, 0], [0, -1.2, 0]],
    ].map(([modifier, ...rest]) => [modifier.op, modifier, ...rest]),
  )("%s moves a point as worked out by hand (%#)", (_, modifier, from, to) => {
    expect(moved(from, modifier)).toEqual(near(to));
  });

  test("transform agrees with Babylon, and a mirrored mesh still faces outward", () => {
    const [scale, rotation, translation] = [
      new Vector3(2, -1, 3),
      new Vector3(0.4, 2.9, -1),
      new Vector3(1, 2, 3),
    ];
    const matrix = Matrix.Compose(scale, Quaternion.FromEulerVector(rotation), translation);
    const result = modifyMesh(box(), [{ op: "transform", scale, rotation, translation }]);
    const expected = rowsOf(box().positions).flatMap((point) =>
      Vector3.TransformCoordinates(new Vector3(...point), matrix).asArray(),
    );
    expect(furthest(result.positions, expected)).toBeLessThan(1e-5);
    expect(furthest(modifyMesh(box(), [{ op: "transform", matrix }]).positions, expected)).toBeLessThan(1e-5);
    expect([volumeOf(result), worstNormalOf(result)]).toEqual(near([6, 1], 4));
  });

  test("noise stays within its amplitude, is smooth, and follows its seed and direction", () => {
    const line = {
      positions: Array.from({ length: 3000 }, (_, at) => Math.floor(at / 3) * [0.01, 0.003, -0.002][at % 3]),
      indices: [],
    };
    const offsetsOf = (keys) =>
      rowsOf(
        minus(
          [...modifyMesh(line, [{ op: "noise", amplitude: 0.2, octaves: 2, ...keys }]).positions],
          line.positions,
        ),
      );
    const offsets = offsetsOf({});
    const most = Math.max(...offsets.map((offset) => Math.hypot(...offset)));
    expect(most).toBeLessThanOrEqual(0.2);
    expect(most).toBeGreaterThan(0.12);
    expect(Math.max(...offsets.slice(1).map((offset, at) => gapOf(offset, offsets[at])))).toBeLessThan(0.03);
    expect(offsetsOf({})).toEqual(offsets);
    expect(offsetsOf({ seed: 1 })).not.toEqual(offsets);
    expect(offsetsOf({ direction: xyz(0, 3, 0) }).every(([x, , z]) => Math.hypot(x, z) < 1e-6)).toBe(true);
  });

  test("a mask leaves every bit outside it", () => {
    const mesh = readMesh(ground({ subdivisions: 24 }));
    const result = modifyMesh(mesh, [{ op: "noise", mask: { radius: 0.4 } }]);
    const outside = (list) =>
      rowsOf(list).filter((_, at) => Math.hypot(mesh.positions[3 * at], mesh.positions[3 * at + 2]) > 0.55);
    expect(outside(result.positions)).toEqual(outside(mesh.positions));
    expect(outside(result.normals)).toEqual(outside(mesh.normals));
    expect(furthest(result.positions, mesh.positions)).toBeGreaterThan(0.01);
  });

  test("a fused run gives what its modifiers give one by one, and says how many fused", () => {
    const mesh = sphere({ segments: 16 });
    let stats;
    const fused = modifyMesh(mesh, PER_VERTEX, { onStats: (told) => (stats = told) });
    const single = PER_VERTEX.reduce((last, modifier) => modifyMesh(last, [modifier]), mesh);
    expect(furthest(fused.positions, single.positions)).toBeLessThan(1e-5);
    expect(stats).toEqual({ passes: 1, fused: PER_VERTEX.length });
    const mixed = ["twist", "noise", "smooth", "push"].map((op) => ({ op }));
    modifyMesh(mesh, mixed, { onStats: (told) => (stats = told) });
    expect(stats).toEqual({ passes: 3, fused: 2 });
  });
});

describe("seams and normals", () => {
  const sharp = { center: xyz(0.5, 0, 0), radius: 0.7, falloff: 0 };
  const ALL = [...PER_VERTEX, { op: "smooth" }, { op: "inflate" }];

  test.each(Object.keys(shapes))("no modifier tears a %s, or writes into it", (name) => {
    const mesh = readMesh({ ...shapes[name](), metadata: { id: 7 } });
    const copy = structuredClone(mesh);
    const torn = {
      op: "morph",
      other: { ...mesh, positions: mesh.positions.map((part, at) => part + at / 1e4) },
    };
    for (const modifier of [...ALL, torn]) {
      const result = modifyMesh(mesh, [modifier, { op: "noise", wavelength: 1e-4, mask: sharp }]);
      expect([modifier.op, countOpenEdges(result), result.metadata]).toEqual([modifier.op, 0, { id: 7 }]);
      expect(rowsOf(result.normals).every((normal) => Math.abs(Math.hypot(...normal) - 1) < 1e-4)).toBe(true);
    }
    expect(mesh).toEqual(copy);
  });

  test("normals follow the surface, hard edges stay hard, and a smooth seam does not show", () => {
    const changes = [{ op: "transform", rotation: xyz(0, 3, 0) }, { op: "twist", angle: 1 }, { op: "bend" }];
    const bar = modifyMesh(box(), [{ op: "subdivide", maxEdge: 0.15 }, ...changes]);
    expect(worstNormalOf(bar)).toBeGreaterThan(0.97);
    const ball = modifyMesh(sphere({ segments: 16 }), [...changes, { op: "noise", amplitude: 0.05 }]);
    expect(worstNormalOf(ball)).toBeGreaterThan(0.9);
    const [normals, seen] = [rowsOf(ball.normals), new Map()];
    const gaps = rowsOf(ball.positions).map((point, at) =>
      gapOf(normals[at], seen.get(`${point}`) ?? seen.set(`${point}`, normals[at]).get(`${point}`)),
    );
    expect(seen.size).toBeLessThan(normals.length);
    expect(Math.max(...gaps)).toBeLessThan(1e-5);
  });

  test("the kernels that move vertices and their twins give the same bits", () => {
    const random = createRandom(1, "twins");
    const positions = Float32Array.from({ length: 3 * 601 }, (_, at) => (at < 3 ? 0 : random(-9, 9)));
    const center = xyz(0.1, -0.2, 0.3);
    const blocks = [createBlock(startMeshWasm()), createBlock()];
    expect(blocks[0].kernels.memory).toBeInstanceOf(WebAssembly.Memory);
    for (const modifier of [
      { op: "twist", axis: "z", center, from: -5, to: 7 },
      { op: "bend", axis: "x", center, from: 1, to: 8, toward: xyz(0, 1, 2) },
      { op: "push", distance: -6 },
      { op: "sound", center, phase: 1 },
      { op: "noise", octaves: 3 },
      { op: "noise", direction: center },
    ]) {
      const step = stepOf(parseArgument("modifier", modifierSchema, modifier), {});
      const [kernel, twin] = blocks.map((block) => [
        moveVertices(positions, [step], block),
        block.points.slice(0, 88),
      ]);
      expect(kernel).toEqual(twin);
    }
  });

  test("the kernel that sums faces and its twin give the same bits", () => {
    const { positions, normals, indices } = readMesh(shapes.cone({ tessellation: 15 }));
    const after = positions.map((part, at) => part + Math.sin(at) / 10);
    const used = ({ facings, tags, turn }) => [
      turn(normals),
      facings.filter((_, at) => at % 4 < 3),
      tags.slice(),
    ];
    const kernel = sumFaces(positions, after, indices);
    expect(kernel.tags.buffer).toBe(kernel.facings.buffer);
    expect(used(kernel)).toEqual(used(sumFacesTwin(positions, after, indices)));
  });
});

describe("a whole-mesh modifier", () => {
  test("smooth removes noise, keeps a rim, and can keep the volume", () => {
    const rough = modifyMesh(ground(), [{ op: "noise", wavelength: 0.05, direction: xyz(0, 1, 0) }]);
    const smoothed = modifyMesh(rough, [{ op: "smooth", iterations: 10 }]);
    const rim = (mesh) => rowsOf(mesh.positions).filter((_, at) => at < 9 || at % 9 === 0);
    expect(rim(smoothed)).toEqual(rim(rough));
    expect(areaOf(smoothed) - 4).toBeLessThan((areaOf(rough) - 4) / 3);
    expect(areaOf(modifyMesh(rough, [{ op: "smooth", lockBorders: false }]))).toBeLessThan(3.7);
    const shareOf = (keepVolume) =>
      volumeOf(modifyMesh(sphere(), [{ op: "smooth", iterations: 10, keepVolume }])) / volumeOf(sphere());
    expect(shareOf(false)).toBeLessThan(0.8);
    expect(shareOf(true)).toBeCloseTo(1, 1);
  });

  test("inflate moves each face of a box by the distance", () => {
    const grown = modifyMesh(box(), [{ op: "inflate", distance: 0.25 }]);
    expect([...grown.positions]).toEqual(near(box().positions.map((part) => 1.5 * part)));
  });

  test("append places by origins far from the world's, and groups, colours and metadata survive", () => {
    const groups = [{ name: "lid", start: 24, count: 6 }];
    const first = {
      ...box({ at: [1e8, 0, 0] }),
      groups,
      metadata: [1],
      materials: { lid: { color: "#102030" } },
    };
    const other = { ...box({ at: [1e8 + 2, 0, 0] }), colors: Array(96).fill(0.5) };
    const steps = [
      { op: "append", other, matrix: Matrix.Scaling(1, 2, 1) },
      { op: "subdivide", maxEdge: 0.8 },
      { op: "projectUvs" },
    ];
    const both = modifyMesh(first, [...steps, { op: "cut", normal: xyz(1, 0, 0), center: xyz(2, 0, 0) }]);
    expect(both).toMatchObject({ origin: first.origin, metadata: [1], materials: first.materials });
    expect([volumeOf(both), ...["lid", "cap"].map((name) => areaOf(extractGroup(both, name)))]).toEqual(
      near([2, 1, 2]),
    );
    expect(new Set(both.colors)).toEqual(new Set([1, 0.5]));
  });

  test("projected UVs have the stated size, are not mirrored, and do not smear across the sphere's seam", () => {
    const uvTriangles = (mesh) =>
      trianglesOf({ ...mesh, positions: rowsOf(mesh.uvs, 2).flatMap((uv) => [...uv, 0]) });
    const turnsOf = (mesh) => uvTriangles(mesh).map((triangle) => -faceOf(triangle)[2]);
    expect(turnsOf(modifyMesh(box(), [{ op: "projectUvs", size: 0.5, rotation: 1 }]))).toEqual(
      near(Array(12).fill(2)),
    );
    const flat = modifyMesh(ground(), [{ op: "projectUvs", projection: "planar", center: xyz(-1, 0, 0) }]);
    expect(rowsOf(flat.uvs, 2)).toEqual(rowsOf(flat.positions).map(([x, , z]) => near([x + 1, z])));
    const globe = modifyMesh(shapes.icosphere({ subdivisions: 4 }), [
      { op: "projectUvs", projection: "spherical" },
    ]);
    expect(Math.min(...turnsOf(globe))).toBeGreaterThan(0);
    expect(Math.max(...turnsOf(globe))).toBeLessThan(0.02);
    expect(countOpenEdges(globe)).toBe(0);
  });

  test.each(Object.keys(shapes))("the two halves of a cut %s are closed, and add up to it", (name) => {
    const [mesh, random] = [shapes[name](), createRandom(1, name)];
    const any = (reach) => xyz(random(-reach, reach), random(-reach, reach), random(-reach, reach));
    const planes = [
      [ZERO, xyz(0, 1, 0)],
      [ZERO, xyz(1, 0, 1)],
      [xyz(0, 0.5, 0), xyz(0, 1, 0)],
      [any(0.2), any(1)],
      [any(0.2), any(1)],
    ];
    for (const [center, { x, y, z }] of planes) {
      const halves = [1, -1].map((side) =>
        modifyMesh(mesh, [{ op: "cut", center, normal: xyz(side * x, side * y, side * z) }]),
      );
      expect(halves.map(countOpenEdges)).toEqual([0, 0]);
      expect(volumeOf(halves[0]) + volumeOf(halves[1])).toBeCloseTo(volumeOf(mesh), 5);
      expect(Math.min(...halves.map(worstNormalOf))).toBeGreaterThan(0.5);
    }
  });

  test("a cap leaves holes open and fills the islands in them", async () => {
    let plate = box({ width: 4, depth: 4 });
    for (const x of [-1, 0, 1])
      for (const z of [-1, 0, 1])
        plate = await booleanMesh(plate, box({ size: 0.5, height: 2, at: [x, 0, z] }), "difference");
    const result = modifyMesh(plate, [
      { op: "append", other: box({ size: 0.25 }) },
      { op: "cut", group: "top" },
    ]);
    const top = extractGroup(result, "top");
    expect([areaOf(top), worstNormalOf(top), countOpenEdges(result)]).toEqual(
      near([16 - 9 / 4 + 1 / 16, 1, 0]),
    );
  });

  test("a cap is not upset by triangles without area", () => {
    const spike = modifyMesh(shapes.cone(), [
      { op: "subdivide", maxEdge: 0.2 },
      { op: "twist", angle: 0.4 },
    ]);
    const cap = extractGroup(modifyMesh(spike, [{ op: "cut", center: xyz(0, 0.1, 0) }]), "cap");
    expect(worstNormalOf(cap)).toBeCloseTo(1);
    expect(areaOf(cap)).toBeCloseTo(8 * 0.2 ** 2 * Math.sin(Math.PI / 8), 2);
  });

  test("copies of a vertex stay together among points that are nearly in one place", () => {
    const corners = [-0.9e-6, 0, 0.9e-6, 0].flatMap((x) => [x, 0, 0, 0.6, 0, 0, 0, 0.8, 0]);
    const { positions } = modifyMesh({ positions: corners }, [{ op: "noise", wavelength: 1e-5 }]);
    expect(rowsOf(positions)[3]).toEqual(rowsOf(positions)[9]);
  });

  test("a cut without a cap, or through an open mesh, stays open", () => {
    expect(areaOf(modifyMesh(box(), [{ op: "cut", cap: false }]))).toBeCloseTo(3);
    const half = modifyMesh(ground(), [{ op: "cut", normal: xyz(1, 0, 0), center: xyz(0.1, 0, 0) }]);
    expect([areaOf(half), half.groups]).toEqual([expect.closeTo(2.2), undefined]);
    const nothing = modifyMesh(cylinder(), [{ op: "cut", center: xyz(0, -2, 0) }]);
    const rest = [
      ...PER_VERTEX,
      ...["subdivide", "smooth", "inflate", "projectUvs", "cut"].map((op) => ({ op })),
    ];
    expect(modifyMesh(nothing, rest).indices).toHaveLength(0);
  });
});

test.each(
  [
    [[{ op: "twsit" }], 'Did you mean "twist"?'],
    [[{ op: "push" }, { op: "twist", angel: 1 }], "modifiers[1].angel is not a known key"],
    [[{ op: "noise", amplitude: NaN }], "modifiers[0].amplitude must be a number"],
    [[{ op: "transform", scale: xyz(1, NaN, 1) }], "modifiers[0].scale.y must be a number"],
    [[{ op: "twist", from: 1, to: 0 }], "modifiers[0].to must be above"],
    [[{ op: "bend", toward: xyz(0, 1, 0) }], "must not point along the axis"],
    [[{ op: "cut", normal: ZERO }], "modifiers[0].normal must be a direction"],
    [[{ op: "morph", other: sphere() }], "must have the mesh's 24 vertices"],
    [[{ op: "append", other: { positions: [0, NaN, 0], indices: [] } }], "modifiers[0].other.positions[1]"],
    [[{ op: "lattice", offsets: Array(9).fill(ZERO) }], "each of 2 × 2 × 2 points"],
    [[{ op: "followSpline", spline: { points: [] } }], "modifiers[0].spline.points"],
    [[{ op: "union", other: box() }], "Use booleanMesh"],
    [[null], "modifiers[0] must be an object"],
    [{ op: "twist" }, "modifiers must be a list"],
    [[{ op: "subdivide", maxEdge: 1e-5 }], "modifiers[0].maxEdge must leave at most", "limit-exceeded"],
    [Array(3).fill({ op: "transform", scale: 1e6 }), "beyond 1e15", "limit-exceeded"],
  ].map(([modifiers, text, code]) => ({ modifiers, text, code })),
)("a bad modifier is refused: $text", ({ modifiers, text, code }) => {
  expect(() => modifyMesh(box(), modifiers)).toThrow(refusal(text, code));
});

describe("a mesh graph", () => {
  const nodes = [
    { op: "input", name: "ball" },
    { op: "twist", angle: 0.5 },
    { op: "noise", amplitude: 0.02 },
    { op: "input", name: "drill" },
    { op: "transform", scale: new Vector3(0.3, 2, 0.3) },
    { op: "difference", input: "noise", other: "transform" },
  ];
  const create = () => new MeshGraph({ nodes }).bind("ball", sphere()).bind("drill", cylinder());

  test("gives what the functions give, also from its saved JSON", async () => {
    const expected = await booleanMesh(
      modifyMesh(sphere(), nodes.slice(1, 3)),
      modifyMesh(cylinder(), [nodes[4]]),
      "difference",
    );
    const graph = create();
    expect(await graph.evaluate()).toEqual(expected);
    expect(graph.stats).toEqual({ passes: 3, fused: 2, cached: 0 });
    const reopened = new MeshGraph(JSON.parse(JSON.stringify(graph.definition)));
    await expect(reopened.evaluate()).rejects.toEqual(refusal('"ball" has no mesh'));
    expect(await reopened.bind("ball", sphere()).bind("drill", cylinder()).evaluate()).toEqual(expected);
    expect(await graph.evaluate("twist")).toEqual(modifyMesh(sphere(), [nodes[1]]));
  });

  test("runs only what lies downstream of a change, and a refused change leaves it as it was", async () => {
    const graph = create();
    const first = await graph.evaluate();
    expect(() => graph.update("twist", { input: "difference" })).toThrow(refusal("reads itself"));
    expect(await graph.redefine({ nodes }).evaluate()).toBe(first);
    expect(graph.stats).toEqual({ passes: 0, fused: 0, cached: 3 });
    const [before, after] = await Promise.all([
      graph.evaluate(),
      graph.update("transform", { scale: 0.2 }).evaluate(),
    ]);
    expect(before).toBe(first);
    expect(volumeOf(after)).toBeGreaterThan(volumeOf(first));
    expect(graph.stats).toEqual({ passes: 2, fused: 0, cached: 1 });
    await graph.bind("ball", box()).evaluate();
    expect(graph.stats).toEqual({ passes: 2, fused: 2, cached: 1 });
  });

  test("saves Babylon's matrices and vectors as plain JSON", async () => {
    const modifiers = [
      { op: "transform", matrix: Matrix.RotationX(1) },
      { op: "followSpline", spline: { points: [new Vector3(0, 0, 0), new Vector3(1, 2, 0)] } },
    ];
    const saved = JSON.stringify(new MeshGraph({ nodes: [nodes[0], ...modifiers] }).definition);
    expect(await new MeshGraph(JSON.parse(saved)).bind("ball", box()).evaluate()).toEqual(
      modifyMesh(box(), modifiers),
    );
  });

  test("does not fuse past a node that two others read", async () => {
    const forked = [...nodes.slice(0, 3), { op: "push" }, { op: "morph", other: "noise", weight: 0.5 }];
    const graph = new MeshGraph({ nodes: forked }).bind("ball", sphere());
    const expected = modifyMesh(sphere(), [...nodes.slice(1, 3), { op: "push", distance: 0.05 }]);
    expect(furthest((await graph.evaluate()).positions, expected.positions)).toBeLessThan(1e-6);
    expect(graph.stats).toEqual({ passes: 2, fused: 4, cached: 0 });
  });

  test.each([
    ["twist ← noise ← twist", [{ op: "twist", input: "noise" }, { op: "noise" }]],
    ['reads "bal", which is none', [nodes[0], { op: "twist", input: "bal" }]],
    ["needs a mesh", [{ op: "twist" }]],
    ["graph.nodes[1].other is missing", [nodes[0], { op: "union" }]],
    ["has the name of another node", [nodes[0], nodes[0]]],
    [
      "graph.nodes[1].input must be the name of one node",
      [nodes[0], { op: "twist", input: ["ball", "ball"] }],
    ],
    ["graph.nodes[1].other must be the name of one node", [nodes[0], { op: "append", other: box() }]],
    ['Did you mean "union"?', [nodes[0], { op: "onion" }]],
  ])("is refused: %s", (text, nodes) => {
    expect(() => new MeshGraph({ nodes })).toThrow(refusal(text));
  });
});
