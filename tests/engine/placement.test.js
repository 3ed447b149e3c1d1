/** The scatter nodes that work in three dimensions, against Babylon's own maths and brute force. */
import {
  CreateBox,
  CreateSphere,
  CreateTorus,
  Matrix,
  NullEngine,
  Quaternion,
  Ray,
  Scene,
  Vector3,
} from "@babylonjs/core";
import { describe, expect, it, onTestFinished } from "vitest";
import { trianglesOf, World } from "../../plugin/index.ts";
import { byId, idsOf, square } from "../support/groves.js";
import { expectRefusal } from "../support/refusal.js";
import { createStage } from "../support/stage.js";
import { at, FLAT } from "../support/worlds.js";

const HILLS = { ...FLAT, terrain: [{ op: "noise", wavelength: 120, amplitude: 20, octaves: 2 }] };
const AREA = square(-60, -60, 120);
const SEEDS = { op: "jitter", density: 0.02 };
const SPUN = { op: "vary", rotation: [0, 6], tilt: 0.4, scale: [0.5, 2] };

const worldOf = (nodes, base = HILLS) => World.create({ ...base, scatter: [{ name: "things", nodes }] });
const itemsOf = async (nodes, base) => byId((await worldOf(nodes, base)).scatterIn(AREA));
const vectorOf = ({ x, y, z }) => new Vector3(x, y, z);
const quaternionOf = ({ x, y, z, w }) => new Quaternion(x, y, z, w);
const upOf = ({ rotation }) => Vector3.Up().applyRotationQuaternion(quaternionOf(rotation));
const matrixOf = ({ scale, rotation, position }) =>
  Matrix.Compose(vectorOf(scale), quaternionOf(rotation), vectorOf(position));
const expectNear = (a, b, most = 1e-3) =>
  expect(Vector3.Distance(vectorOf(a), vectorOf(b))).toBeLessThan(most);
const expectSameTurn = (a, b) =>
  expect(Math.abs(Quaternion.Dot(quaternionOf(a), quaternionOf(b)))).toBeCloseTo(1, 6);
const expectAbout = (count, expected) => expect(Math.abs(count / expected - 1)).toBeLessThan(0.05);

function createScene(isRightHanded = false) {
  const engine = new NullEngine();
  onTestFinished(() => engine.dispose());
  return Object.assign(new Scene(engine), { useRightHandedSystem: isRightHanded });
}

const SHEET = { positions: [-50, 30, -40, 55, 40, -30, 0, 35, 50], indices: [0, 1, 2] };
const BALL = { type: "sphere", center: at(5, 10, -3), radius: 20 };

describe.each([0, 500_000])("any split of an area at x = %i", (x) => {
  const sheet = { ...SHEET, positions: SHEET.positions.map((part, index) => part + (index % 3 ? 0 : x)) };
  const ball = { ...BALL, center: at(x, 10, 0) };
  const boxes = [SEEDS, SPUN, { op: "bounds", width: 6, depth: 2, height: 2 }];
  it.each([
    ["surface", [{ op: "surface", mesh: sheet, density: 0.1 }]],
    ["volume", [{ op: "volume", shapes: [ball], density: 0.01 }]],
    ["counts", [{ op: "counts", x: x - 21.3, z: -14, spacing: 9, rows: Array(4).fill([3, 0, 9, 1, 5]) }]],
    ["transform", [SEEDS, SPUN, { op: "transform", offset: at(4, 9, 0), offsetSpread: at(3, 3, 3) }]],
    ["copy", [{ ...SEEDS, name: "parts" }, SEEDS, SPUN, { op: "copy", other: "parts", radius: 9 }]],
    ["separate", [...boxes, { op: "separate", clearance: 1 }]],
    ["separate on a grid", [...boxes, { op: "separate", grid: 3 }]],
    ["fit", [...boxes, { op: "fit", where: [{ by: "slope", from: 0.5, to: 0.3 }] }]],
    ["project", [SEEDS, { op: "project", mesh: sheet, misses: "keep" }]],
  ])("gives the items of %s, and their ids find them", async (_, nodes) => {
    const world = await worldOf(nodes);
    const whole = byId(world.scatterIn(square(x - 60, -60, 120)));
    const cuts = [-60, -17.3, 0, 11, 60];
    const spans = cuts.slice(1).map((to, index) => [cuts[index], to]);
    const parts = spans.flatMap(([minX, maxX]) =>
      spans.flatMap(([minZ, maxZ]) => world.scatterIn({ minX: x + minX, minZ, maxX: x + maxX, maxZ })),
    );
    expect(whole.length).toBeGreaterThan(30);
    expect(new Set(idsOf(whole)).size).toBe(whole.length);
    expect(byId(parts)).toEqual(whole);
    for (const item of whole.slice(0, 30)) expect(world.scatterItem(item.id)).toEqual(item);
  });
});

describe("surface", () => {
  it.each([
    ["a left-handed scene", false, 1],
    ["a right-handed scene", true, 1],
    ["a mirrored mesh", false, -1],
  ])("covers a ball evenly, and points out of it, in %s", async (_, isRightHanded, mirror) => {
    const ball = CreateSphere("ball", { diameter: 10, segments: 24 }, createScene(isRightHanded));
    ball.position.set(3, 40, -7);
    ball.scaling.set(2 * mirror, 2, 2);
    const items = await itemsOf([{ op: "surface", mesh: trianglesOf(ball), density: 2 }]);
    expectAbout(items.length, 2 * 4 * Math.PI * 100);
    // A cap of a quarter of a ball's height has a quarter of its area.
    expectAbout(items.filter(({ position }) => position.y > 45).length, items.length / 4);
    for (const item of items)
      expectNear(vectorOf(item.position).subtract(ball.position).scale(0.1), upOf(item), 0.1);
  });

  it("only adds items at a higher density", async () => {
    const [few, many] = await Promise.all(
      [0.05, 0.3].map((density) => itemsOf([{ op: "surface", mesh: SHEET, density }])),
    );
    expect(many.filter(({ id }) => idsOf(few).includes(id))).toEqual(few);
  });
});

describe("regions", () => {
  const slab = { type: "box", center: at(5, 20, -3), size: at(100, 20, 100) };
  const ballVolume = (4 / 3) * Math.PI * 20 ** 3;
  it.each([
    ["union", ballVolume / 2 + 100 * 20 * 100],
    ["intersection", ballVolume / 2],
    ["difference", ballVolume / 2],
  ])("fill the %s of two shapes", async (blend, volume) => {
    const items = await itemsOf([{ op: "volume", shapes: [BALL, { ...slab, blend }], density: 0.1 }]);
    expectAbout(items.length, 0.1 * volume);
    const below = items.filter(({ position }) => position.y < 10).length;
    expectAbout(below + 1, blend === "intersection" ? 1 : 0.05 * ballVolume);
  });

  it("know the inside of a mesh with a hole", async () => {
    const ring = CreateTorus("ring", { diameter: 40, thickness: 16, tessellation: 48 }, createScene());
    const shapes = [{ type: "mesh", mesh: trianglesOf(ring) }];
    const depthOf = ({ position: { x, y, z } }) => 8 - Math.hypot(Math.hypot(x, z) - 20, y);
    const cloud = { op: "volume", shapes: [{ ...BALL, radius: 40 }], density: 0.02 };
    const [within, without] = await Promise.all(
      [false, true].map((invert) => itemsOf([cloud, { op: "inside", shapes, invert }])),
    );
    expect(idsOf([...within, ...without])).toEqual(idsOf(await itemsOf([cloud])));
    expect(Math.min(...within.map(depthOf))).toBeGreaterThan(-0.1);
    expect(Math.max(...without.map(depthOf))).toBeLessThan(0.1);
  });
});

it("project lands where Babylon's ray does, and keeps or drops the misses", async () => {
  const scene = createScene();
  const roof = CreateBox("roof", { width: 50, height: 4, depth: 70 }, scene);
  roof.position.y = 60;
  roof.rotation.set(0.3, 0.5, 0.1);
  const project = { op: "project", mesh: trianglesOf(roof), align: 1 };
  const before = await itemsOf([SEEDS]);
  const after = await itemsOf([SEEDS, { ...project, misses: "keep" }]);
  const hits = before.filter(({ position: { x, z } }, index) => {
    const pick = new Ray(new Vector3(x, 200, z), Vector3.Down()).intersectsMesh(roof);
    expectNear(after[index].position, pick.hit ? pick.pickedPoint : before[index].position);
    expectNear(upOf(after[index]), pick.hit ? pick.getNormal(true) : Vector3.Up());
    return pick.hit;
  });
  expect(hits.length).toBeGreaterThan(40);
  expect(idsOf(await itemsOf([SEEDS, project]))).toEqual(idsOf(hits));
  expect(await itemsOf([SEEDS, { ...project, range: 5 }])).toEqual([]);
});

describe("elevate", () => {
  const COAST = { ...HILLS, water: { seaLevel: 1 } };
  it.each([
    ["ground", (world, { x, z }) => world.heightAt(x, z), (world, { x, z }) => !world.waterLevelAt(x, z)],
    ["sea", () => 1, () => true],
    ["water", () => 1, (world, { x, z }) => world.waterLevelAt(x, z)],
    ["zero", () => 0, () => true],
  ])("counts from the %s", async (from, baseAt, stays) => {
    const world = await worldOf([SEEDS, { op: "elevate", from, offset: [2, 3] }], COAST);
    const items = world.scatterIn(AREA);
    const offsets = items.map(({ position }) => position.y - baseAt(world, position));
    expect([Math.min(...offsets), Math.max(...offsets)]).toEqual([
      expect.closeTo(2, 0),
      expect.closeTo(3, 0),
    ]);
    const all = await itemsOf([SEEDS]);
    expect(idsOf(items)).toEqual(idsOf(all.filter(({ position }) => stays(world, position))));
  });

  it("leaves what floats alone when the ground under it is dug or raised", async () => {
    const world = await worldOf([SEEDS, { op: "elevate", from: "zero", offset: [6, 6] }], FLAT);
    const before = world.scatterIn(AREA);
    world.edit({ op: "dig", center: at(0, -9, 0), radius: 12 });
    world.edit({ op: "raise", center: at(25, 0, 0), radius: 12, amount: 2 });
    expect(world.scatterIn(AREA)).toEqual(before);
  });
});

describe("transform", () => {
  const HIGH = [SEEDS, SPUN, { op: "elevate", from: "zero", offset: [30, 40] }];
  const turn = Quaternion.FromEulerAngles(2.5, -1, 0.7);
  it.each(["local", "world"])("moves, turns and stretches in %s space", async (space) => {
    const node = { op: "transform", space, offset: at(1, 2, -3), rotation: at(2.5, -1, 0.7) };
    const world = await worldOf([...HIGH, { ...node, width: [3, 3], height: [0.5, 0.5] }]);
    for (const item of await itemsOf(HIGH)) {
      const [, cell, ordinal] = /jitter:(.*):(\d+)$/.exec(item.id);
      const moved = world.scatterItem(`things:jitter+transform:${cell}:${256 * ordinal}`);
      const [offset, before] = [vectorOf(node.offset), quaternionOf(item.rotation)];
      const isLocal = space === "local";
      const place = isLocal
        ? Vector3.TransformCoordinates(offset, matrixOf(item))
        : offset.add(vectorOf(item.position));
      expectNear(moved.position, place);
      expectSameTurn(moved.rotation, isLocal ? before.multiply(turn) : turn.multiply(before));
      expectNear(moved.scale, vectorOf(item.scale).multiplyByFloats(3, 0.5, 3));
    }
  });

  it.each([at(Math.PI, 0, 0), at(0, 1, Math.PI), at(0, 0, 0)])("turns exactly by %o", async (rotation) => {
    const [item] = await itemsOf([SEEDS, { op: "transform", rotation }]);
    expectSameTurn(item.rotation, Quaternion.FromEulerVector(vectorOf(rotation)));
  });

  it.each([
    ["capsule", { radius: 0.5, height: 3 }],
    ["box", { type: "box", size: at(1, 3, 2) }],
  ])("stretches a %s for Havok and for world.pick alike", async (_, collider) => {
    const nodes = [
      { op: "counts", x: 0, z: 0, spacing: 4, rows: [[1]] },
      { op: "elevate", offset: [8, 8] },
      { op: "transform", rotation: at(0.4, 1, 0.2), width: [2.5, 2.5], height: [1.5, 1.5] },
    ];
    const assets = [{ name: "things", kind: "prop", collider }];
    const { world, stream, scene } = await createStage({
      ...FLAT,
      assets,
      scatter: [{ name: "things", nodes }],
    });
    stream.addSource(Vector3.Zero());
    await stream.whenIdle();
    const middle = Vector3.TransformCoordinates(new Vector3(0, 1.5, 0), matrixOf(world.scatterIn(AREA)[0]));
    for (const way of [at(1, 0, 0), at(0.3, -1, 0.2), at(-0.4, 0.5, 1), at(-0.5, -1, -0.2)].map(vectorOf)) {
      const from = middle.subtract(way.normalize().scale(7));
      expectNear(
        world.pick(from, way).point,
        scene.getPhysicsEngine().raycast(from, middle).hitPointWorld,
        0.03,
      );
    }
  });
});

it("copy puts one set onto each point of another, under ids that name the parent", async () => {
  const crown = [
    { op: "volume", shapes: [{ type: "sphere", center: at(0, 5, 0), radius: 2 }], density: 0.2 },
    { op: "transform", rotationSpread: at(3, 3, 3) },
    { op: "attribute", attribute: "ripeness", range: [0, 1] },
    { op: "asset", name: "fruit", asset: "rock" },
  ];
  const trees = [SEEDS, SPUN, { op: "elevate", from: "zero" }];
  const world = await worldOf([...crown, ...trees, { op: "copy", other: "fruit", radius: 7 }]);
  const [fruits, copies] = [await itemsOf(crown), world.scatterIn(square(-80, -80, 160))];
  expect(fruits.length).toBeGreaterThan(3);
  for (const tree of await itemsOf(trees)) {
    const own = copies.filter(({ parent }) => parent === tree.id);
    expect(own.length).toBe(fruits.length);
    for (const fruit of fruits) {
      const copy = own.find(({ attributes }) => attributes.ripeness === fruit.attributes.ripeness);
      expect([copy.asset, copy.scale]).toEqual(["rock", tree.scale]);
      expectNear(copy.position, Vector3.TransformCoordinates(vectorOf(fruit.position), matrixOf(tree)));
      expectSameTurn(copy.rotation, quaternionOf(tree.rotation).multiply(quaternionOf(fruit.rotation)));
    }
  }
});

it("counts gives each cell its number, and changing one cell changes no other", async () => {
  const paint = (middle) => [
    {
      op: "counts",
      x: -7,
      z: 2,
      spacing: 4,
      rows: [
        [5, middle, 0],
        [1, 16],
      ],
    },
  ];
  const cellOf = ({ position: { x, z } }) => Math.floor((x + 7) / 4) + 3 * Math.floor((z - 2) / 4);
  const [before, after] = [await itemsOf(paint(3)), await itemsOf(paint(9))];
  const counts = [0, 1, 2, 3, 4].map((cell) => after.filter((item) => cellOf(item) === cell).length);
  expect(counts).toEqual([5, 9, 0, 1, 16]);
  expect(after.filter(({ id }) => idsOf(before).includes(id))).toEqual(before);
});

describe("compute", () => {
  const compute = (formula, attribute = "out") => ({ op: "compute", attribute, formula });
  it.each([
    ["1 + 2 * 3 - 4 / 8 - -1", () => 7.5],
    ["10 - 3 - 2 + 7 % 4 + (2 >= 2) + (1 > 2) + .5e1", () => 14],
    ["position.x * 2 + position.y - height", ({ position }) => 2 * position.x],
    ["mix(1, 3, clamp(worth, 2, 4) / 4)", ({ worth }) => 1 + Math.min(Math.max(worth, 2), 4) / 2],
    ["dot(normal, vec(1, 2, 3))", ({ normal: { x, y, z } }) => x + 2 * y + 3 * z],
    ["cross(normal, vec(0, 1, 0)).z + length(2 * normal)", ({ normal }) => normal.x + 2],
    [
      "max(abs(sin(worth)), cos(1)) + floor(sqrt(10))",
      ({ worth }) => Math.max(Math.abs(Math.sin(worth)), Math.cos(1)) + 3,
    ],
  ])("works out %s", async (formula, expected) => {
    const world = await worldOf([
      SEEDS,
      { op: "attribute", attribute: "worth", range: [0, 6] },
      compute(formula),
    ]);
    for (const { position, attributes } of world.scatterIn(square(0, 0, 40))) {
      const normal = world.normalAt(position.x, position.z);
      expect(attributes.out).toBeCloseTo(expected({ position, normal, ...attributes }), 5);
    }
  });

  it("keeps a vector as three numbers, and leaves out what is not finite", async () => {
    const nodes = [
      compute("vec(1, 2, 3) * 2", "wind"),
      compute("wind.z + length(wind - wind)"),
      compute("1 / 0", "bad"),
    ];
    const [{ attributes }] = await itemsOf([SEEDS, ...nodes]);
    expect(attributes).toEqual({ "wind.x": 2, "wind.y": 4, "wind.z": 6, out: 6 });
  });

  it("thins a mesh's points by their normals, and draws each random number anew", async () => {
    const mesh = trianglesOf(CreateBox("box", { size: 10 }, createScene()));
    const nodes = [{ op: "surface", mesh, density: 9 }, compute("normal.y", "density"), { op: "thin" }];
    const items = await itemsOf([...nodes, compute("random < random")]);
    expectAbout(items.length, 900);
    expect(new Set(items.map(({ position }) => position.y))).toEqual(new Set([5]));
    expect(items.filter(({ attributes }) => attributes.out).length / items.length).toBeCloseTo(0.5, 1);
  });
});

describe("bounds", () => {
  const BOXES = [
    SEEDS,
    { op: "vary", rotation: [0, 6], scale: [0.5, 2] },
    { op: "bounds", width: 6, depth: 2 },
  ];
  /** Places 10 cm apart all over an item's bounds. */
  function coverOf(item) {
    const matrix = matrixOf(item);
    const steps = (size) => Array.from({ length: 20 * size + 1 }, (_, step) => step / 20 - size / 2);
    return steps(6).flatMap((x) =>
      steps(2).map((z) => Vector3.TransformCoordinates(new Vector3(x, 0, z), matrix)),
    );
  }
  const holds = (item, margin) => {
    const inverse = Matrix.Invert(matrixOf(item));
    return (point) => {
      const { x, z } = Vector3.TransformCoordinates(point, inverse);
      return Math.abs(x) < 3 + margin && Math.abs(z) < 1 + margin;
    };
  };
  const SMALL = square(-25, -25, 50);
  const near = (item, others) =>
    others.filter(
      (other) =>
        other.id !== item.id && Vector3.Distance(vectorOf(item.position), vectorOf(other.position)) < 13,
    );

  it("keep items from overlapping, and drop no item that has room", async () => {
    const all = await itemsOf(BOXES, FLAT);
    const kept = await itemsOf([...BOXES, { op: "separate" }], FLAT);
    const inner = (await worldOf(BOXES, FLAT)).scatterIn(SMALL);
    for (const item of inner) {
      const cover = coverOf(item);
      const meets = (others, margin) => near(item, others).some((other) => cover.some(holds(other, margin)));
      if (kept.some(({ id }) => id === item.id)) expect(meets(kept, -0.01)).toBe(false);
      else expect(meets(all, 0.2)).toBe(true);
    }
    expect(kept.length).toBeLessThan(0.9 * all.length);
  });

  it("keep another set out of every grid cell that they reach into, with a clearance", async () => {
    const houses = [
      { op: "counts", x: 0, z: 0, spacing: 1, rows: [[1]] },
      { op: "bounds", name: "houses", width: 12, depth: 5 },
    ];
    const grass = { op: "jitter", density: 1 };
    const kept = await itemsOf(
      [...houses, grass, { op: "separate", other: "houses", grid: 4, clearance: 1 }],
      FLAT,
    );
    // The house and half the clearance reach from -6.5 or more to under 7.5 along x, and from -3 to under 4 along z.
    const hasRoom = ({ position: { x, z } }) => Math.abs(x) >= 8.5 || Math.abs(z) >= 4.5;
    expect(idsOf(kept)).toEqual(idsOf((await itemsOf([grass], FLAT)).filter(hasRoom)));
  });

  it("let items lie above each other if they have a height", async () => {
    const stack = (height) => [
      { op: "volume", shapes: [{ type: "box", center: at(0, 50, 0), size: at(1, 100, 1) }], density: 0.1 },
      { op: "bounds", width: 3, height },
      { op: "separate" },
    ];
    const heights = (await itemsOf(stack(4))).map(({ position }) => position.y).sort((a, b) => a - b);
    expect(heights.length).toBeGreaterThan(3);
    expect(Math.min(...heights.slice(1).map((y, below) => y - heights[below]))).toBeGreaterThan(4);
    expect((await itemsOf(stack(undefined))).length).toBe(1);
  });

  it("are judged by the mean of the ground under them", async () => {
    const east = {
      by: "polygon",
      points: [
        { x: 0, z: -99 },
        { x: 99, z: -99 },
        { x: 99, z: 99 },
        { x: 0, z: 99 },
      ],
    };
    const fit = { op: "fit", where: [east], least: 0.6 };
    const note = { op: "compute", attribute: "fitness", formula: "density" };
    const items = await itemsOf([SEEDS, { op: "bounds", width: 20, depth: 2 }, fit, note]);
    expect(idsOf(items)).toEqual(idsOf((await itemsOf([SEEDS])).filter(({ position }) => position.x > 0)));
    for (const { position, attributes } of items)
      expect(attributes.fitness).toBeCloseTo(position.x > 10 ? 1 : 2 / 3);
  });
});

it("shade makes neighbours alike, and uses both colours", async () => {
  const nodes = [
    { op: "grid", spacing: 2 },
    { op: "shade", tint: ["#00ff00", "#ffff00"], wavelength: 40 },
  ];
  const reds = (await worldOf(nodes)).scatterIn(AREA).map(({ tint }) => tint.r);
  const meanStep = (gap) => reds.slice(gap).reduce((sum, red, index) => sum + Math.abs(red - reds[index]), 0);
  expect(meanStep(1)).toBeLessThan(0.3 * meanStep(15));
  expect([Math.min(...reds), Math.max(...reds)]).toEqual([expect.closeTo(0, 1), expect.closeTo(1, 1)]);
});

it("a bypassed node changes nothing, and later nodes keep their random numbers", async () => {
  const [first, second] = [
    { op: "vary", scale: [2, 3] },
    { op: "vary", name: "vary2", rotation: [0, 6] },
  ];
  const bypassed = [SEEDS, { ...first, bypass: true }, { ...second, name: undefined }];
  expect(await itemsOf(bypassed)).toEqual(await itemsOf([SEEDS, second]));
  const union = { op: "union", inputs: ["jitter", "grid"] };
  expect(await itemsOf([SEEDS, { op: "grid", spacing: 5, bypass: true }, union])).toEqual(
    await itemsOf([SEEDS]),
  );
});

it("a subgraph can hold these nodes, with a parameter for the op", async () => {
  const subgraphs = [
    { name: "lift", parameters: { how: "elevate" }, nodes: [{ op: "$how", from: "zero", offset: [7, 7] }] },
  ];
  const [item] = await itemsOf([SEEDS, { op: "subgraph", graph: "lift" }], { ...HILLS, subgraphs });
  expect(item.position.y).toBe(7);
});

describe("a definition is refused, by the node's name, for", () => {
  const formula = (text, attribute = "out") => [SEEDS, { op: "compute", attribute, formula: text }];
  it.each([
    ["an unknown name", formula("hieght + 1"), /"things\/compute".*reads "hieght".*"height"/],
    [
      "a name of every object",
      formula("constructor(1) + toString"),
      /calls "constructor", which is none of "abs"/,
    ],
    ["an open bracket", formula("(1 + 2"), /needs "\)" at its end/],
    ["a missing operand", formula("1 + * 2"), /needs a number or a name before "\* 2"/],
    ["a missing operator", formula("2 ^ 3"), /needs an operator before "\^ 3"/],
    ["too few values", formula("mix(1, 2)"), /must give "mix" 3 values, got 2/],
    ["a part of a number", formula("slope.x"), /takes a part of a number/],
    ["a vector as a density", formula("normal", "density"), /cannot write a vector to "density"/],
    ["a computed scale", formula("2", "scale"), /cannot write "scale".*"remap"/],
    ["no sea", [SEEDS, { op: "elevate", from: "sea" }], /"things\/elevate".*"water.seaLevel"/],
    [
      "a stray index",
      [{ op: "surface", density: 1, mesh: { ...SHEET, indices: [0, 1, 3] } }],
      /mesh has an index beyond/,
    ],
    ["an unknown rock", [{ op: "cave", density: 1, materials: ["gold"] }], /"things\/cave".*got "gold"/],
    ["a misspelt op", [{ op: "cavee", density: 1 }], /Did you mean "cave"/],
  ])("%s", (_, nodes, message) => expectRefusal(() => worldOf(nodes), "invalid-definition", message));

  it.each([
    [
      "a million points",
      [{ op: "surface", mesh: SHEET, density: 256 }],
      /"things\/surface".*limit is 1000000/,
    ],
    ["too many copies", [SEEDS, { op: "copy", other: "jitter", radius: 100 }], /about 628 points onto each/],
    [
      "too many neighbours",
      [{ ...SEEDS, density: 4 }, { op: "bounds", width: 50 }, { op: "separate" }],
      /limit is 10000/,
    ],
  ])("%s", (_, nodes, message) => expectRefusal(() => worldOf(nodes), "limit-exceeded", message));
});
