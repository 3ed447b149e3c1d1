import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBoxVertexData } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateCylinderVertexData } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import { CreateGroundVertexData } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreateIcoSphereVertexData } from "@babylonjs/core/Meshes/Builders/icoSphereBuilder.js";
import { CreateSphereVertexData } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import { describe, expect, it } from "vitest";
import { mergeMeshes } from "../../src/generators/merging/merge-meshes.ts";
import { MeshBuilder } from "../../src/generators/meshes/mesh-builder.ts";
import { readMesh } from "../../src/generators/meshes/read-mesh.ts";
import { lodDistances } from "../../src/generators/simplifying/lod-chain.ts";
import { simplifyMesh } from "../../src/generators/simplifying/simplify-mesh.ts";
import { sliceMesh } from "../../src/generators/simplifying/slice-mesh.ts";
import { createLodChain } from "../../src/jobs/generators/create-lod-chain.ts";
import {
  areaOf,
  createTree,
  dot,
  facesOf,
  minus,
  openEdgesOf,
  partsAt,
  pointsOf,
  volumeOf,
} from "../support/mesh-measures.js";
import { expectRefusal } from "../support/refusal.js";

const ball = (options) => readMesh(CreateSphereVertexData({ diameter: 2, segments: 12, ...options }));
const box = () => readMesh({ ...CreateBoxVertexData({}), metadata: undefined });
const sheet = (subdivisions = 20, options) =>
  readMesh(CreateGroundVertexData({ width: 4, height: 4, subdivisions, ...options }));
const trianglesIn = (mesh) => mesh.indices.length / 3;
const keysOf = (points) => new Set(points.map((point) => point.join()));
const at = (x, y, z) => Matrix.Translation(x, y, z);
const worst = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

/** Its UVs and colours are linear in x and z. */
function hills() {
  const flat = sheet();
  const positions = flat.positions.map((value, i, all) =>
    i % 3 === 1 ? 0.3 * Math.sin(2 * all[i - 1]) * Math.cos(all[i + 1]) : value,
  );
  const colors = pointsOf(flat).flatMap(([x, , z]) => [x / 4 + 0.5, z / 4 + 0.5, 0, 1]);
  const groups = [
    { name: "far", start: 0, count: 1200 },
    { name: "near", start: 1200, count: 1200 },
  ];
  return readMesh({
    ...flat,
    positions,
    normals: null,
    colors,
    groups,
    metadata: { kept: true },
    materials: { far: { color: "#102030" } },
  });
}

function expectLinearAttributes(mesh) {
  const errors = pointsOf(mesh).flatMap(([x, , z], vertex) => {
    const expected = [x / 4 + 0.5, z / 4 + 0.5];
    return [
      ...minus(expected, partsAt(mesh.uvs, 2, vertex)),
      ...minus(expected, partsAt(mesh.colors, 4, vertex)),
    ];
  });
  expect(worst(errors)).toBeLessThan(1e-5);
}

describe("simplifyMesh", () => {
  it.each([
    ["a sphere with a seam and empty triangles at its poles", ball()],
    ["a flat-shaded sphere that shares no vertex", readMesh(CreateIcoSphereVertexData({ subdivisions: 6 }))],
    ["a capped cylinder", readMesh(CreateCylinderVertexData({ tessellation: 48, subdivisions: 6 }))],
    ["a sphere wound as a glTF file's", { ...ball(), indices: ball().indices.reverse() }],
  ])("keeps %s closed and in shape", async (_, mesh) => {
    const simple = await simplifyMesh(mesh, { ratio: 0.3 });
    expect(trianglesIn(simple) / trianglesIn(mesh)).toBeCloseTo(0.3, 2);
    expect(openEdgesOf(simple)).toEqual([]);
    const front = Math.sign(volumeOf(mesh));
    expect(volumeOf(simple) / volumeOf(mesh)).toBeGreaterThan(0.92);
    for (const { face, vertices } of facesOf(simple)) {
      for (const vertex of vertices)
        expect((front * dot(face, partsAt(simple.normals, 3, vertex))) / Math.hypot(...face)).toBeGreaterThan(
          0.7,
        );
    }
    expect(await simplifyMesh(mesh, { ratio: 0.3 })).toEqual(simple);
  });

  it("keeps flat shading flat, and stretches no triangle across a UV seam", async () => {
    const faceted = await simplifyMesh(CreateIcoSphereVertexData({ subdivisions: 6 }), { ratio: 0.2 });
    for (const { face, vertices } of facesOf(faceted))
      expect(dot(face, partsAt(faceted.normals, 3, vertices[2])) / Math.hypot(...face)).toBeCloseTo(1, 5);
    const simple = await simplifyMesh(ball(), { ratio: 0.2 });
    const spans = facesOf(simple).map(({ vertices }) => {
      const us = vertices.map((vertex) => simple.uvs[2 * vertex]);
      return Math.max(...us) - Math.min(...us);
    });
    expect(worst(spans)).toBeLessThan(0.51);
  });

  it("keeps groups, UVs, colours, materials and metadata, and flips nothing", async () => {
    const mesh = hills();
    const simple = await simplifyMesh(mesh, { ratio: 0.15 });
    expectLinearAttributes(simple);
    expect(simple).toMatchObject({ metadata: mesh.metadata, materials: mesh.materials });
    expect(simple.groups.map(({ name }) => name)).toEqual(["far", "near"]);
    for (const group of simple.groups) {
      const shadows = facesOf(simple, group).map(({ face }) => face[1] / 2);
      expect(Math.min(...shadows)).toBeGreaterThanOrEqual(0);
      expect(shadows.reduce((sum, area) => sum + area)).toBeCloseTo(8, 1);
    }
    expect(mesh).toEqual(hills());
  });

  it.each([0.3, 0])("never moves a locked border, at a ratio of %d", async (ratio) => {
    const edgesOf = (mesh) => keysOf(openEdgesOf(mesh));
    const simple = await simplifyMesh(hills(), { ratio, lockBorders: true, aggressiveness: 1 });
    expect(trianglesIn(simple)).toBeLessThanOrEqual(240);
    expect(edgesOf(simple)).toEqual(edgesOf(hills()));
  });

  it("locks seams, folds, and the outline of a two-sided sheet", async () => {
    const onSeam = (mesh) =>
      keysOf(
        pointsOf(mesh).filter(
          (_, vertex) => mesh.uvs[2 * vertex] === 0 && Math.abs(mesh.positions[3 * vertex + 1]) < 1,
        ),
      );
    expect(onSeam(await simplifyMesh(ball(), { ratio: 0.1, lockSeams: true }))).toEqual(onSeam(ball()));
    expect(onSeam(await simplifyMesh(ball(), { ratio: 0.1 })).size).toBeLessThan(onSeam(ball()).size);

    const blade = readMesh({
      ...ball(),
      normals: null,
      positions: ball().positions.map((value, i) => (i % 3 === 1 ? value / 100 : value)),
    });
    const rim = (mesh) =>
      pointsOf(mesh)
        .filter(([x, , z]) => Math.hypot(x, z) > 0.9999)
        .map(([x, , z]) => Math.round(1e3 * x) + 1e4 * Math.round(1e3 * z));
    expect(new Set(rim(await simplifyMesh(blade, { ratio: 0.04, lockFolds: true }))).size).toBe(28);
    expect(new Set(rim(await simplifyMesh(blade, { ratio: 0.04 }))).size).toBeLessThan(28);

    const both = new MeshBuilder()
      .append(sheet(8))
      .append(sheet(8), Matrix.Scaling(1, -1, 1))
      .build();
    const simple = await simplifyMesh(both, { ratio: 0, lockBorders: true });
    expect(keysOf(pointsOf(simple).filter(([x, , z]) => worst([x, z]) === 2)).size).toBe(32);
    expect(areaOf(simple)).toBeCloseTo(32);
    for (const { face, vertices } of facesOf(simple))
      expect(face[1] * simple.normals[3 * vertices[0] + 1]).toBeGreaterThan(0);
  });

  it("links borders across a gap, and each side keeps its UVs", async () => {
    const pair = new MeshBuilder()
      .append(sheet(8))
      .append(sheet(8), at(4.01, 0, 0))
      .build();
    const simple = await simplifyMesh(pair, { ratio: 0, lockBorders: true, linkDistance: 0.02 });
    const middle = pointsOf(simple).flatMap(([x, , z], vertex) =>
      Math.abs(x - 2) < 0.1 ? [[z, simple.uvs[2 * vertex]]] : [],
    );
    expect(keysOf(middle)).toEqual(
      keysOf([
        [2, 0],
        [2, 1],
        [-2, 0],
        [-2, 1],
      ]),
    );
  });

  it("stops at the error's limit, and goes further the more aggressive it is", async () => {
    const counts = [];
    for (const aggressiveness of [0, 0.5, 1])
      counts.push(trianglesIn(await simplifyMesh(ball(), { ratio: 0, aggressiveness })));
    expect(counts[0]).toBeGreaterThan(2 * counts[1]);
    expect(counts[1]).toBeGreaterThan(2 * counts[2]);
    const near = await simplifyMesh(ball({ segments: 24 }), { ratio: 0, maxError: 0.02, curvature: 0 });
    expect(trianglesIn(near)).toBeLessThan(600);
    expect(
      worst(
        facesOf(near).map(
          ({ corners: [a, b, c] }) => 1 - Math.hypot(...a.map((part, axis) => part + b[axis] + c[axis])) / 3,
        ),
      ),
    ).toBeLessThan(0.06);
    const curved = await simplifyMesh(ball({ segments: 24 }), { ratio: 0, maxError: 0.02, curvature: 2 });
    expect(trianglesIn(curved)).toBeGreaterThan(trianglesIn(near));
  });

  it("loses no group, however small", async () => {
    const mesh = new MeshBuilder()
      .group("body")
      .append(ball())
      .group("eye")
      .append(ball({ diameter: 0.01 }), at(1, 0, 0))
      .build();
    expect((await simplifyMesh(mesh, { ratio: 0.01 })).groups.map(({ name }) => name)).toEqual([
      "body",
      "eye",
    ]);
    expect(trianglesIn(await simplifyMesh({ positions: [] }))).toBe(0);
    expect(trianglesIn(await simplifyMesh({ positions: new Float32Array(90) }, { ratio: 0.1 }))).toBe(0);
  });

  it("keeps the area of leaves in each half of a crown, inside the tree's box", async () => {
    const tree = createTree(new MeshBuilder(), 1000);
    const simple = await simplifyMesh(tree, { ratio: 0.15 });
    expect(trianglesIn(simple)).toBeLessThan(0.16 * trianglesIn(tree));
    const leavesOf = (mesh, sign) =>
      facesOf(mesh, mesh.groups[1]).reduce(
        (sum, { corners, face }) => sum + (sign * corners[0][0] > 0) * Math.hypot(...face),
        0,
      );
    for (const sign of [-1, 1])
      expect(Math.abs(leavesOf(simple, sign) / leavesOf(tree, sign) - 1)).toBeLessThan(0.1);
    const topOf = (mesh) => worst(pointsOf(mesh).map(([, y]) => y));
    expect(topOf(simple)).toBeLessThan(topOf(tree) + 1e-5);
    expect(areaOf(await simplifyMesh(tree, { ratio: 0.15, cards: [] }))).toBeLessThan(0.9 * areaOf(simple));
  });
});

describe("sliceMesh", () => {
  it("clips triangles into cells that together are the closed whole", () => {
    const mesh = { ...ball(), origin: { x: 100, y: 0, z: 0 } };
    const [xs, zs] = [
      [-Infinity, 99.7, 100, 105, Infinity],
      [-Infinity, 0.2, Infinity],
    ];
    const slices = sliceMesh(mesh, { x: [105, 100, 99.7], z: [0.2] });
    expect(slices.map(({ column, row }) => 4 * row + column)).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
    expect(trianglesIn(slices[3].mesh)).toBe(0);
    for (const { column, row, mesh: slice } of slices) {
      const outside = pointsOf(slice).map(([x, , z]) =>
        Math.max(xs[column] - x, x - xs[column + 1], zs[row] - z, z - zs[row + 1], 0),
      );
      expect(worst(outside)).toBeLessThan(1e-6);
    }
    expect(slices.reduce((sum, slice) => sum + volumeOf(slice.mesh), 0)).toBeCloseTo(volumeOf(mesh), 3);
    expect(openEdgesOf(...slices.map((slice) => slice.mesh))).toEqual([]);
  });

  it.each([
    ["corner", 0],
    ["center", -1],
  ])("interpolates attributes, and puts the pivot at the %s", (pivot, least) => {
    const [left, right] = sliceMesh(hills(), { x: [0.33], pivot }).map(({ mesh }) => mesh);
    for (const mesh of [left, right]) expectLinearAttributes(mesh);
    expect(left).toMatchObject({ groups: [{ name: "far" }, { name: "near" }], metadata: { kept: true } });
    expect(Math.min(...right.positions.filter((_, i) => i % 3 === 0))).toBeCloseTo((least * 1.67) / 2, 5);
  });

  it("gives a wall that lies in a plane to the piece behind it", () => {
    expect(sliceMesh(box(), { x: [-0.5, 0.5] }).map(({ mesh }) => trianglesIn(mesh))).toEqual([0, 12, 0]);
  });
});

describe("createLodChain", () => {
  it("stops at a signal", async () => {
    const stop = new AbortController();
    const making = createLodChain(box(), {}, { signal: stop.signal });
    stop.abort(new Error("No longer needed"));
    await expect(making).rejects.toThrow("No longer needed");
  });

  it("simplifies each level from the original, in a worker, with the same bytes as on this thread", async () => {
    const mesh = hills();
    const chain = await createLodChain(mesh, { fade: "timed", lockBorders: true, aggressiveness: 0.8 });
    expect(chain.levels[0].mesh).toEqual(hills());
    for (const [at, ratio] of [0.4, 0.15, 0.05].entries())
      expect(chain.levels[at + 1].mesh).toEqual(await simplifyMesh(mesh, { ratio, lockBorders: true }));
  });

  it("by default spoils no mesh that has nothing to spare", async () => {
    const posts = new MeshBuilder()
      .append(box(), Matrix.Scaling(1, 3, 1))
      .append(box(), at(2, 0, 0))
      .build();
    expect((await createLodChain(posts)).levels.map(({ mesh }) => trianglesIn(mesh))).toEqual([
      24, 24, 24, 24,
    ]);
  });

  it("converts screen heights to distances", () => {
    const levels = [0.5, 0.1, 0].map((screenHeight) => ({ screenHeight, mesh: box() }));
    const [near, far, last] = lodDistances({ levels }, Math.PI / 2, 2);
    expect([near / Math.sqrt(3), far / Math.sqrt(3), last]).toEqual([
      expect.closeTo(2),
      expect.closeTo(10),
      Infinity,
    ]);
  });
});

describe("mergeMeshes", () => {
  it("places its sources, also mirrored ones, and groups them by material", async () => {
    const [red, blue] = ["#ff0000", "#0000ff"].map((color) => ({
      ...box(),
      materials: { default: { color } },
    }));
    const mirror = Matrix.Compose(
      new Vector3(-2, 1, 3),
      Quaternion.FromEulerAngles(1, 2, 3),
      new Vector3(1e6, 5, 0),
    );
    const sources = [
      { mesh: red, matrix: at(1e6, 0, 0), group: "brick" },
      {
        mesh: { ...blue, colors: new Float32Array(96).fill(0.5), metadata: 7 },
        matrix: mirror,
        group: "brick",
      },
      { mesh: structuredClone(red), matrix: at(1e6, 0, 5), group: "brick" },
    ];
    const merged = await mergeMeshes(sources);
    expect(merged).toMatchObject({ origin: { x: 1e6, y: 0, z: 0 }, metadata: 7 });
    expect(merged.groups).toEqual([
      { name: "brick", start: 0, count: 72 },
      { name: "brick 2", start: 72, count: 36 },
    ]);
    expect(merged.materials).toEqual({ brick: { color: "#ff0000" }, "brick 2": { color: "#0000ff" } });
    expect(volumeOf({ ...merged, origin: undefined })).toBeCloseTo(8, 4);
    expect([merged.colors[0], merged.colors.at(-1)]).toEqual([1, 0.5]);
    expect((await mergeMeshes(sources, { pivot: "origin" })).origin).toEqual({ x: 0, y: 0, z: 0 });
  });

  it("welds, and then simplifies across the joint", async () => {
    const plain = { ...sheet(4), uvs: null };
    const sources = [plain, { mesh: plain, matrix: at(4.001, 0, 0) }];
    expect(pointsOf(await mergeMeshes(sources))).toHaveLength(50);
    expect(pointsOf(await mergeMeshes(sources, { weldDistance: 0.01 }))).toHaveLength(45);
    expect(pointsOf(await mergeMeshes([plain, plain], { weld: false }))).toHaveLength(50);
    expect(
      trianglesIn(await mergeMeshes(sources, { weldDistance: 0.01, simplify: { ratio: 0, maxError: 0.1 } })),
    ).toBe(2);
  });

  it("weighs each vertex by its true distance to the other surface, and leaves positions and UVs alone", async () => {
    const sources = [sheet(), { mesh: box(), matrix: at(0, 0.6, 0) }];
    const plain = await mergeMeshes(sources, { weld: false });
    const blended = await mergeMeshes(sources, { weld: false, blend: { radius: 0.8, strength: 0.5 } });
    expect([blended.positions, blended.uvs]).toEqual([plain.positions, plain.uvs]);
    pointsOf(blended).forEach(([x, y, z], vertex) => {
      const distance =
        y > 0 ? y : Math.hypot(Math.max(Math.abs(x) - 0.5, 0), 0.1, Math.max(Math.abs(z) - 0.5, 0));
      const t = Math.max(1 - distance / 0.8, 0);
      expect(blended.colors[4 * vertex + 3]).toBeCloseTo(0.5 * t * t * (3 - 2 * t), 5);
      if (t === 0) expect(partsAt(blended.normals, 3, vertex)).toEqual(partsAt(plain.normals, 3, vertex));
    });
  });

  it("gives both sides of a contact the same normal, or that of a fixed source", async () => {
    const wall = { mesh: sheet(4), matrix: Matrix.RotationZ(Math.PI / 2) };
    for (const [isFixed, expected] of [
      [false, [-Math.SQRT1_2, Math.SQRT1_2, 0]],
      [true, [0, 1, 0]],
    ]) {
      const mesh = await mergeMeshes([{ mesh: sheet(4), isFixed }, wall], { blend: {}, weld: false });
      const errors = pointsOf(mesh).flatMap(([x, y], vertex) =>
        Math.hypot(x, y) < 1e-4 ? minus(partsAt(mesh.normals, 3, vertex), expected) : [],
      );
      expect(errors).toHaveLength(30);
      expect(worst(errors)).toBeLessThan(1e-4);
    }
  });

  it("pulls a mesh across a gap without tearing its seam", async () => {
    const mesh = await mergeMeshes(
      [
        { mesh: ball(), matrix: at(0, 1.05, 0) },
        { mesh: sheet(1), isFixed: true },
      ],
      { blend: { radius: 0.6, pull: 1 } },
    );
    expect(openEdgesOf(mesh)).toHaveLength(4);
    const heights = pointsOf(mesh).flatMap(([x, y]) => (Math.abs(x) < 2 ? [y] : []));
    expect(Math.min(...heights)).toBeCloseTo(0, 2);
    expect(Math.max(...heights)).toBeCloseTo(2.05, 5);
    expect(
      worst(pointsOf({ positions: mesh.normals }).map((normal) => Math.hypot(...normal) - 1)),
    ).toBeLessThan(1e-5);
  });
});

it.each([
  [() => simplifyMesh(box(), { ratio: 2 }), /options.ratio must be a number from 0 to 1/],
  [() => simplifyMesh(box(), { lockBorder: true }), /lockBorders/],
  [() => simplifyMesh(box(), { cards: ["leaves"] }), /cards must be one of "default"/],
  [() => simplifyMesh({ positions: [0, 0, NaN, 0, 0, 0, 1, 1, 1] }), /positions\[2\]/],
  [() => sliceMesh(box(), { x: [1, 1] }), /same plane twice/],
  [
    () => createLodChain(box(), { levels: [0.1, 0.1].map((screenHeight) => ({ ratio: 1, screenHeight })) }),
    /smaller screenHeight/,
  ],
  [
    () =>
      createLodChain(box(), { levels: [5, 4, 3, 2, 1].map((screenHeight) => ({ ratio: 1, screenHeight })) }),
    /1 to 4/,
  ],
  [() => mergeMeshes([]), /one mesh or more/],
  [() => mergeMeshes([box(), { mesh: box(), matrix: [1] }]), /sources\[1\].matrix/],
  [() => mergeMeshes([box()], { blend: { radius: 0 } }), /options.blend.radius/],
])("names the cause of bad input: %#", (action, message) =>
  expectRefusal(action, "invalid-argument", message),
);

it("refuses to merge more triangles than a mesh may have", () =>
  expectRefusal(() => mergeMeshes(new Array(3000).fill(ball())), "limit-exceeded", /2000000 triangles/));

it("keeps every triangle of small meshes that are merged far apart", async () => {
  const ball = readMesh(CreateIcoSphereVertexData({ radius: 0.5, subdivisions: 2 }));
  const merged = await mergeMeshes([ball, { ...ball, origin: { x: 1e5, y: 0, z: 1e5 } }], {
    pivot: "origin",
  });
  const distant = await mergeMeshes([ball, { ...ball, origin: { x: 5e5, y: 0, z: 5e5 } }]);
  expect([merged.indices.length, distant.indices.length]).toEqual(Array(2).fill(2 * ball.indices.length));
});
