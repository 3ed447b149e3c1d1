import { describe, expect, it } from "vitest";
import {
  drapeLine,
  drapeRibbon,
  extrudeProfile,
  extrudeRibbon,
  extrudeTube,
  parseDefinition,
  Spline,
  SplinePath,
  splinePreset,
  travelAlong,
  World,
} from "../../src/core.ts";
import { generator } from "../../src/generators/extrusions/spline-mesh.generator.ts";
import { DrawnStroke, extractGroup } from "../../src/meshes.ts";
import { hashBytes } from "../support/fingerprint.js";
import { expectRefusal } from "../support/refusal.js";
import { openEdgesOf, placesOf, triples, volumeOf } from "../support/swept-meshes.js";
import { seededRandom } from "../support/worlds.js";

const at = (x, y, z, more) => ({ x, y, z, ...more });
const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
const near = (x, y, z) => at(...[x, y, z].map((value) => expect.closeTo(value, 5)));
const straight = (first, last = first) => ({ points: [at(0, 0, 0, first), at(0, 0, 10, last)] });
const BROKEN = { points: [at(0, 0, 0), at(0, 0, 10), at(0, 0, 30), at(0, 0, 35)], breaks: [2] };

describe("a SplinePath", () => {
  it("follows a quadratic Bézier's parabola, at its analytic length", () => {
    const path = new SplinePath({ kind: "quadratic", points: [at(-1, 0, 1), at(0, 0, -1), at(1, 0, 1)] });
    expect(path.length).toBeCloseTo(Math.sqrt(5) + Math.asinh(2) / 2, 9);
    for (const { position } of path.sample(0.1)[0]) expect(position.z).toBeCloseTo(position.x ** 2, 12);
    const points = [at(0, 0, 0), at(2, 0, 2), at(4, 0, 0, { yaw: 0.3 }), at(2, 0, -2)];
    const [lens, repeated] = [points, [...points, points[0]]].map(
      (list) => new SplinePath({ kind: "quadratic", closed: true, points: list }),
    );
    expect(lens.frameAt(1.5 * lens.length)).toMatchObject({
      position: near(4, 0, 0),
      yaw: expect.closeTo(0.3),
    });
    expect(repeated.frameAt(7)).toEqual(lens.frameAt(7));
  });

  it("turns its frame by the roll, the yaw and the pitch, and blends them with the scales", () => {
    const turned = (pose) => new SplinePath(straight(pose)).frameAt(3);
    const [sin, cos] = [Math.sin(0.4), Math.cos(0.4)];
    expect(turned({ yaw: 0.4 })).toMatchObject({ forward: near(sin, 0, cos), right: near(cos, 0, -sin) });
    expect(turned({ pitch: 0.4 })).toMatchObject({ forward: near(0, sin, cos), up: near(0, cos, -sin) });
    expect(turned({ roll: Math.PI / 2, yaw: 0.4 })).toMatchObject({
      forward: near(0, sin, cos),
      tangent: near(0, 0, 1),
    });
    const { pitch, scaleX, scaleY } = new SplinePath(
      straight({ scaleY: 5 }, { pitch: 1, scaleX: 3 }),
    ).frameAt(2.5);
    expect([pitch, scaleX, scaleY]).toEqual([0.25, 1.5, 4].map((value) => expect.closeTo(value, 9)));
  });

  it("has the bits of a Spline where it uses nothing more", () => {
    const definition = {
      points: [at(0, 0, 0), at(5, 2, 9, { width: 3, roll: 1 }), at(-5, 60, 10)],
      closed: true,
    };
    const [spline, path] = [new Spline(definition), new SplinePath(definition)];
    expect(path.definition).toEqual(spline.definition);
    for (const distance of [-7, 0, 13.3, spline.length, 500])
      expect(path.frameAt(distance)).toMatchObject(spline.frameAt(distance));
  });

  it("bridges a break by no length, query or triangle", () => {
    const path = new SplinePath(JSON.parse(JSON.stringify(new SplinePath(BROKEN).definition)));
    expect(path.starts).toEqual([0, 10, 15].map((start) => expect.closeTo(start, 9)));
    expect([9.99, path.starts[1], 99].map((distance) => path.pointAt(distance))).toEqual(
      [9.99, 30, 35].map((z) => near(0, 0, z)),
    );
    expect(path.closestTo(at(1, 0, 19))).toMatchObject({ position: near(0, 0, 10), part: 0 });
    expect(path.closestTo(at(1, 0, 21))).toMatchObject({
      position: near(0, 0, 30),
      part: 1,
      distance: path.starts[1],
    });
    expect(path.sample(6).map((frames) => frames.map(({ position }) => Math.round(position.z)))).toEqual([
      [0, 5, 10],
      [30, 35],
    ]);
    const square = [
      [0, 0],
      [0, 1],
      [1, 1],
      [1, 0],
    ].map(([x, y]) => ({ x, y }));
    for (const [mesh, area] of [
      [extrudeTube(path, { sides: 4 }), 0.5],
      [extrudeRibbon(BROKEN, { thickness: 0.2 }), 0.2],
      [extrudeProfile(path, square), 1],
    ]) {
      expect(openEdgesOf(mesh)).toEqual([]);
      expect(volumeOf(mesh)).toBeCloseTo(15 * area, 4);
      const places = placesOf(mesh);
      for (const corners of triples(mesh.indices))
        expect(new Set(corners.map((one) => places[one].z > 20)).size).toBe(1);
    }
  });

  it("is refused with its breaks by all that cannot honour them, while its parts fit", async () => {
    const world = await World.create({ seed: 1, terrain: [], structures: [] });
    const path = new SplinePath(BROKEN);
    const define = (keys) => () => parseDefinition(JSON.stringify({ seed: 1, terrain: [], ...keys }));
    const fence = (given) => ({ op: "addStructure", structure: { type: "fence", path: given } });
    for (const [action, code] of [
      [() => new Spline(BROKEN), "invalid-argument"],
      [() => drapeLine(world, path), "invalid-argument"],
      [() => drapeRibbon(world, BROKEN), "invalid-argument"],
      [() => world.edit(fence(path)), "invalid-edit"],
      [define({ structures: [{ type: "wall", path: BROKEN }] }), "invalid-definition"],
      [define({ roads: [BROKEN] }), "invalid-definition"],
      [
        define({ scatter: [{ name: "row", nodes: [{ op: "spline", spacing: 1, ...BROKEN }] }] }),
        "invalid-definition",
      ],
    ])
      await expectRefusal(action, code, ".breaks is not a known key");
    for (const part of path.parts) world.edit(fence(part));
    expect(drapeLine(world, path.parts[1]).at(-1).z).toBeCloseTo(35);
  });

  it("names a fault by the points that it was given", async () => {
    const { points } = BROKEN;
    for (const [definition, message] of [
      [{ points, breaks: [3] }, "path.breaks[0] must leave 2 or more"],
      [{ points: [...points, ...points], breaks: [4, 2] }, "path.breaks[1]"],
      [{ points: [...points, points[3]], breaks: [2] }, "path.points[4] lies on points[3]"],
      [{ points, kind: "quadratic" }, "must number 3, 5, 7"],
      [
        { points: [0, 5, 10, 5, 0].map((z) => at(0, 0, z)), kind: "quadratic" },
        "path.points[2] makes the spline turn",
      ],
      [straight({ scaleX: 0 }), "path.points[0].scaleX must be a number from 0.0001"],
    ])
      await expectRefusal(() => new SplinePath(definition), "invalid-argument", message);
    await expectRefusal(() => extrudeTube(straight({}, { yaw: 2 })), "invalid-argument", "inside out");
  });
});

it("travels once, in a loop, or there and back", () => {
  const path = new Spline(straight());
  const trip = (mode) =>
    [-3, 4, 13, 24].map((distance) => {
      const { position, direction } = travelAlong(path, distance, mode);
      return direction * Math.round(position.z);
    });
  expect(trip()).toEqual([0, 4, 10, 10]);
  expect(trip("loop")).toEqual([7, 4, 3, 4]);
  expect(trip("pingPong")).toEqual([-3, 4, -7, 4]);
  expect(travelAlong(new SplinePath(BROKEN), 18, "pingPong").position).toEqual(near(0, 0, 32));
});

it.each([
  [{ op: "line", length: 6, rotation: Math.PI / 2 }, 6, ({ y, z }) => Math.hypot(y, z)],
  [{ op: "circle", center: at(1, 2, 3) }, 10 * Math.PI, (point) => gap(point, at(1, 2, 3)) - 5],
  [{ op: "arc", radius: 2, angle: -2 }, 4, ({ x, z }) => Math.hypot(x, z) - 2 + Math.max(x, 0)],
  [
    { op: "spiral", radius: 1, height: 4, turns: 2 },
    Math.hypot(4 * Math.PI, 4),
    ({ x, y, z }) => Math.hypot(x - Math.sin(Math.PI * y), z - Math.cos(Math.PI * y)),
  ],
  [{ op: "wave", length: 2 * Math.PI, waves: 1, upright: true }, 7.640395578, ({ y, z }) => y + Math.sin(z)],
])("the preset %j has its curve's length and shape", (preset, length, errorAt) => {
  const spline = new Spline(splinePreset(preset));
  expect(spline.length / length).toBeCloseTo(1, 4);
  for (const { position } of spline.sample(0.2)) expect(Math.abs(errorAt(position))).toBeLessThan(2e-3);
});

describe("an extrusion", () => {
  it("is an ellipse by the two scales, with the ellipse's normals", () => {
    const tube = extrudeTube(straight({ scaleX: 4, scaleY: 2 }), { sides: 64, caps: false });
    const normals = triples(tube.normals);
    placesOf(tube).forEach(({ x, y }, vertex) => {
      expect((x / 2) ** 2 + y ** 2).toBeCloseTo(1, 5);
      expect((normals[vertex][0] * x) / 4 + normals[vertex][1] * y).toBeCloseTo(Math.hypot(x / 4, y), 4);
    });
  });

  it("slants with the pitch, and curves where the width and a scale both change", () => {
    const area = 8 * Math.sin(Math.PI / 32);
    expect(volumeOf(extrudeTube(straight({ pitch: 0.5 }), { sides: 64 }))).toBeCloseTo(
      10 * area * Math.cos(0.5),
      4,
    );
    // The width of (1 + t) times the scale of (2 − t) has a mean of 13/6.
    const bulge = straight({ width: 1, scaleX: 2 }, { width: 2, scaleX: 1 });
    expect(volumeOf(extrudeRibbon(bulge, { thickness: 1 })) / 10).toBeCloseTo(13 / 6, 1);
  });

  it("gives a thick ribbon its four groups, and the top of a flat one", () => {
    const ribbon = extrudeRibbon(straight({ width: 2 }), { thickness: 0.5 });
    const facing = (name) =>
      [
        ...new Set(triples(extractGroup(ribbon, name).normals).map((one) => one.map(Math.round).join())),
      ].sort();
    expect(Object.fromEntries(ribbon.groups.map(({ name }) => [name, facing(name)]))).toEqual({
      top: ["0,1,0"],
      side: ["-1,0,0", "1,0,0"],
      bottom: ["0,-1,0"],
      cap: ["0,0,-1", "0,0,1"],
    });
    const [top, flat] = [extractGroup(ribbon, "top"), extrudeRibbon(straight({ width: 2 }))];
    const cornersOf = ({ indices, positions, uvs }) =>
      Array.from(indices, (one) => [positions[3 * one], positions[3 * one + 1], uvs[2 * one]]);
    expect(cornersOf(top)).toEqual(cornersOf(flat));
  });

  it("keeps its released bytes", () => {
    const points = [
      at(0, 0, 0),
      at(5, 2, 10, { width: 3, roll: 1 }),
      at(-5, 9, 20),
      at(0, 0, 30, { roll: -2 }),
    ];
    const meshes = ["linear", "catmullRom", "bezier"].flatMap((kind) => [
      extrudeTube({ points, kind }),
      extrudeRibbon({ points, kind }),
    ]);
    expect(
      hashBytes(
        ...meshes.flatMap(({ positions, normals, uvs, indices }) => [positions, normals, uvs, indices]),
      ),
    ).toBe("378e17f5");
  });

  it("is made by splineMesh as a closed solid for every preset", () => {
    expect(generator.run({})).toEqual(generator.run({ op: "spiral" }));
    for (const op of ["line", "circle", "arc", "spiral", "wave"]) {
      const mesh = generator.run({ op, shape: "ribbon", twist: 1, taper: 0.5, maxAngle: 0.5 });
      expect(openEdgesOf(mesh)).toEqual([]);
      expect(Object.keys(mesh.materials)).toEqual(mesh.groups.map(({ name }) => name));
    }
    expect(volumeOf(generator.run({ op: "circle", sides: 64 })) / (4 * Math.PI ** 2 * 0.09)).toBeCloseTo(
      1,
      2,
    );
  });
});

describe("a DrawnStroke", () => {
  function draw(options, points) {
    const stroke = new DrawnStroke(options);
    for (const point of points) stroke.add(point);
    return stroke;
  }
  const BEND = [at(0, 5, 0), at(0, 5, 4), at(3, 5, 8)];

  it.each([
    ["box", 0.08],
    ["prism", 0.04],
  ])("makes a closed %s of its area times its length", (shape, area) => {
    const mesh = draw({ shape, width: 0.4, depth: 0.2 }, BEND).build();
    expect(openEdgesOf(mesh)).toEqual([]);
    expect(volumeOf(mesh)).toBeCloseTo(9 * area, 5);
  });

  it("shares one ring at each point, and keeps its width round a bend", () => {
    const strip = draw({ width: 0.4 }, BEND).build();
    const slide = 0.2 * Math.tan(Math.atan2(3, 4) / 2);
    expect(placesOf(strip).slice(0, 4)).toEqual([
      near(-0.2, 5, 0),
      near(0.2, 5, 0),
      near(-0.2, 5, 4 + slide),
      near(0.2, 5, 4 - slide),
    ]);
    expect([strip.positions.length / 3, strip.indices.length / 3, strip.uvs.at(-1)]).toEqual([6, 4, 9]);
  });

  it("holds a level, faces a normal, and leaves out points that come too soon", () => {
    const wavy = [at(0, 1, 0), at(0, 9, 0.3), at(0, 3, 0.5), at(2, -4, 1)];
    expect(draw({ level: true, minSpacing: 0.5 }, wavy).points).toEqual([
      at(0, 1, 0),
      at(0, 1, 0.5),
      at(2, 1, 1),
    ]);
    expect(placesOf(draw({ level: 7 }, wavy).build()).every(({ y }) => y === 7)).toBe(true);
    const onWall = new DrawnStroke();
    for (const point of [at(0, 0, 2), at(1, 1, 2), at(1, 3, 2)]) onWall.add(point, at(0, 0, -1));
    for (const normal of triples(onWall.build().normals)) expect(normal[2]).toBeCloseTo(-1);
  });

  it("stays closed and near its points through any scribble, and after undos is what the other points alone give", () => {
    const random = seededRandom(5);
    const options = { shape: "box", width: 0.2 };
    const stroke = new DrawnStroke(options);
    for (let step = 0; step < 150; step++) {
      if (random() < 0.25) stroke.undo();
      else stroke.add(at(...[0, 1, 2].map(() => Math.floor(3 * random()))));
      if (step % 7 === 0) stroke.build();
    }
    const { points } = stroke;
    const mesh = stroke.build();
    expect(points.length).toBeGreaterThan(40);
    expect(mesh).toEqual(draw(options, points).build());
    expect(openEdgesOf(mesh)).toEqual([]);
    for (const place of placesOf(mesh))
      expect(Math.min(...points.map((point) => gap(point, place)))).toBeLessThan(0.3);
    stroke.clear();
    expect([stroke.undo(), stroke.length, stroke.build().indices.length]).toEqual([false, 0, 0]);
  });

  it("refuses bad input, and stays as it was", async () => {
    const stroke = draw({}, BEND);
    await expectRefusal(() => stroke.add(at(NaN, 0, 0)), "invalid-argument", "point.x");
    await expectRefusal(() => new DrawnStroke({ shape: "tube" }), "invalid-argument", "options.shape");
    expect(stroke.points).toEqual(BEND);
  });
});
