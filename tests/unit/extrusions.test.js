import { Mesh, NullEngine, Scene, VertexData } from "@babylonjs/core";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { extrudeProfile, extrudeRibbon, extrudeTube, Spline, toMesh } from "../../plugin/index.ts";
import { expectRefusal } from "../support/refusal.js";
import { openEdgesOf, placesOf, triples, volumeOf } from "../support/swept-meshes.js";

const at = (x, y, z, more) => ({ x, y, z, ...more });
const outline = (...pairs) => pairs.map(([x, y]) => ({ x, y }));
const circle = (radius, count) =>
  Array.from({ length: count }, (_, n) =>
    at(radius * Math.cos((2 * Math.PI * n) / count), 0, radius * Math.sin((2 * Math.PI * n) / count)),
  );
const STRAIGHT = { points: [at(0, 0, 0), at(0, 0, 10)] };
const WINDING = {
  points: [at(0, 0, 0), at(5, 2, 10, { width: 3, roll: 1 }), at(-5, 9, 20), at(0, 0, 30, { roll: -2 })],
};
const SQUARE = outline([-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]);
const CHANNEL = outline([-2, 2], [-1, 2], [-1, 1], [1, 1], [1, 2], [2, 2], [2, 0], [0, 0], [-2, 0]);

describe("a tube", () => {
  it("holds the volume of its prism, its cone and its torus, without a gap", () => {
    const polygon = 32 * Math.sin(Math.PI / 32);
    const ring = new Spline({ points: circle(10, 24), closed: true, width: 2 });
    for (const [path, length] of [
      [{ ...STRAIGHT, width: 2 }, 10],
      [{ points: [at(0, 0, 0, { width: 2 }), at(0, 9, 0, { width: 0 })] }, 3],
      [ring, ring.length],
    ]) {
      const tube = extrudeTube(path, { sides: 64, maxAngle: 0.03 });
      expect(volumeOf(tube) / (polygon * length)).toBeCloseTo(1, 3);
      expect(openEdgesOf(tube)).toEqual([]);
    }
  });

  it("lies half the path's width from it, and counts v in metres along it", () => {
    const path = new Spline(WINDING);
    const tube = extrudeTube(path, { caps: false, sides: 5 });
    placesOf(tube).forEach((place, vertex) => {
      const { position, width } = path.frameAt(tube.uvs[2 * vertex + 1]);
      expect(Math.hypot(place.x - position.x, place.y - position.y, place.z - position.z)).toBeCloseTo(
        width / 2,
        4,
      );
      expect(tube.uvs[2 * vertex]).toBeCloseTo((vertex % 6) / 5, 6);
    });
    expect(tube.uvs.at(-1)).toBeCloseTo(path.length, 4);
  });

  it("closes round a loop that stands on end", () => {
    const points = circle(8, 9).map(({ x, z }, n) => at(x, z, 2 * Math.sin(2 * n)));
    expect(openEdgesOf(extrudeTube({ points, closed: true }))).toEqual([]);
  });

  it("keeps its shape a thousand kilometres out", () => {
    const far = extrudeTube({ points: WINDING.points.map((point) => ({ ...point, x: point.x + 1e6 })) });
    const near = extrudeTube(WINDING);
    expect(far.origin.x).toBe(1e6);
    near.positions.forEach((value, index) => expect(far.positions[index]).toBeCloseTo(value, 4));
  });
});

describe("a ribbon", () => {
  it("is two triangles where the path is straight, unless a spacing asks for more", () => {
    const ribbon = extrudeRibbon({ ...STRAIGHT, width: 4 });
    expect(placesOf(ribbon)).toEqual([at(-2, 0, 0), at(2, 0, 0), at(-2, 0, 10), at(2, 0, 10)]);
    expect([...ribbon.uvs]).toEqual([0, 0, 1, 0, 0, 10, 1, 10]);
    expect(extrudeRibbon(STRAIGHT, { spacing: 1 }).indices).toHaveLength(60);
  });

  it("follows a roll of whole turns", () => {
    const ribbon = extrudeRibbon({ points: [at(0, 0, 0), at(0, 0, 10, { roll: 8 * Math.PI })], width: 2 });
    const right = placesOf(ribbon).filter((_, vertex) => vertex % 2 === 1);
    expect(right.length).toBeGreaterThan((8 * Math.PI) / 0.1);
    for (const { y, z } of right) expect(y).toBeCloseTo(Math.sin(0.8 * Math.PI * z), 4);
  });
});

describe("a profile", () => {
  it("keeps its thickness round corners", () => {
    const points = [at(0, 0, 0), at(0, 0, 10), at(10, 0, 10), at(20, 0, -5)];
    for (const closed of [false, true]) {
      const path = new Spline({ points, kind: "linear", closed });
      const frame = extrudeProfile(path, SQUARE);
      expect(volumeOf(frame)).toBeCloseTo(path.length, 3);
      expect(openEdgesOf(frame)).toEqual([]);
    }
  });

  it.each([
    ["x", 180],
    ["both", 540],
    ["none", 60],
  ])("is multiplied by the width as scale %s says, and faces outward either way round", (scale, volume) => {
    for (const profile of [CHANNEL, CHANNEL.toReversed(), [...CHANNEL, CHANNEL[0]]]) {
      const channel = extrudeProfile({ ...STRAIGHT, width: 3 }, profile, { scale });
      expect(volumeOf(channel)).toBeCloseTo(volume, 3);
      expect(openEdgesOf(channel)).toEqual([]);
    }
  });

  it("has caps that cover any star exactly once", () => {
    const radii = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 3, maxLength: 24 });
    const property = fc.property(radii, (list) => {
      const turn = (2 * Math.PI) / list.length;
      const star = list.map((radius, n) => ({
        x: radius * Math.cos(n * turn),
        y: radius * Math.sin(n * turn),
      }));
      const area = list.reduce((sum, radius, n) => sum + (radius * list.at(n - 1) * Math.sin(turn)) / 2, 0);
      const { positions, indices } = extrudeProfile(STRAIGHT, star);
      const points = triples(positions);
      const cap = triples(indices)
        .map((corners) => corners.map((corner) => points[corner]))
        .filter((corners) => corners.every(([, , z]) => z === 0));
      const covered = cap.reduce(
        (sum, [a, b, c]) => sum + Math.abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2,
        0,
      );
      expect(covered).toBeCloseTo(area, 3);
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });
});

it.each([
  ["a tube", () => extrudeTube(WINDING, { sides: 32, spacing: 0.1, maxAngle: 0.03 })],
  ["a cone", () => extrudeTube({ points: [at(0, 0, 0, { width: 6 }), at(0, 0, 2)] }, { sides: 64 })],
  [
    "a ribbon",
    () => extrudeRibbon({ points: circle(9, 6).map((point) => ({ ...point, roll: 0.5 })), closed: true }),
  ],
  ["a channel", () => extrudeProfile({ ...STRAIGHT, width: 2 }, CHANNEL)],
  [
    "a roof",
    () => extrudeProfile({ ...STRAIGHT, width: 2 }, outline([-1, 0], [0, 1], [1, 0]), { closed: false }),
  ],
])("%s has the normals that Babylon finds for its triangles", (_, extrude) => {
  const { positions, indices, normals } = extrude();
  const found = new Float32Array(normals.length);
  VertexData.ComputeNormals(positions, indices, found);
  const others = triples(found);
  const cosines = triples(normals).map(
    ([x, y, z], n) => x * others[n][0] + y * others[n][1] + z * others[n][2],
  );
  expect(cosines.reduce((least, cosine) => Math.min(least, cosine))).toBeGreaterThan(0.99);
});

it("toMesh puts a geometry where its path is", async () => {
  const engine = new NullEngine();
  onTestFinished(() => engine.dispose());
  const scene = new Scene(engine);
  const ribbon = extrudeRibbon({ points: [at(100, 5, 0), at(100, 5, 10)], width: 4 });
  const mesh = toMesh(ribbon, scene, "strip");
  mesh.computeWorldMatrix(true);
  const { minimumWorld, maximumWorld } = mesh.getBoundingInfo().boundingBox;
  expect(mesh).toBeInstanceOf(Mesh);
  expect([minimumWorld.asArray(), maximumWorld.asArray()]).toEqual([
    [98, 5, 0],
    [102, 5, 10],
  ]);
  await expectRefusal(
    () => toMesh({ ...ribbon, uvs: new Float32Array(2) }, scene),
    "invalid-argument",
    "geometry.uvs",
  );
  await expectRefusal(() => toMesh(ribbon), "invalid-argument", "scene must be a Babylon Scene");
});

it.each([
  [() => extrudeTube({ points: [at(0, 0, 0), at(0, 0, 0)] }), "path.points[1] lies on points[0]"],
  [() => extrudeTube(undefined), "path"],
  [() => extrudeTube(STRAIGHT, { sides: 2 }), "options.sides"],
  [() => extrudeRibbon(STRAIGHT, { spacing: 0 }), "options.spacing"],
  [() => extrudeProfile(STRAIGHT, outline([0, 0], [1, 1], [1, 0], [0, 1])), "profile must not cross itself"],
  [() => extrudeProfile(STRAIGHT, outline([0, 0], [1, NaN], [1, 0])), "profile[1].y"],
  [() => extrudeProfile(STRAIGHT, outline([1, 1], [1, 1]), { closed: false }), "2 or more different points"],
])("refuses bad input: %#", (action, message) => expectRefusal(action, "invalid-argument", message));

it("refuses more vertices than its limit", () =>
  expectRefusal(
    () => extrudeTube({ points: [at(0, 0, 0), at(0, 0, 1e5)] }, { spacing: 0.01 }),
    "limit-exceeded",
    "4000000 vertices",
  ));
