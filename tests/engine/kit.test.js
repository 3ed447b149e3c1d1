import {
  CreateGround,
  PhysicsAggregate,
  PhysicsShapeType,
  Ray,
  TransformNode,
  Vector3,
} from "@babylonjs/core";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Structure } from "../../plugin/index.ts";
import { toMesh } from "../../plugin/meshes/to-mesh.ts";
import { kitPiece } from "../../src/generators/kit/kit-piece.ts";
import { generator } from "../../src/generators/structures/structure-mesh.generator.ts";
import { structureMesh } from "../../src/generators/structures/structure-mesh.ts";
import { expectRefusal } from "../support/refusal.js";
import { createStage } from "../support/stage.js";

const FLAT = { seed: 1, terrain: [{ op: "arithmetic", operation: "add", value: 10 }] };
const HILLS = {
  seed: 1,
  terrain: [...FLAT.terrain, { op: "noise", wavelength: 50, amplitude: 3, octaves: 2 }],
};
const ACROSS = { points: [-11, 11].map((x) => ({ x, z: 0 })) };
/** From the middle of the character's capsule to its feet. */
const LEGS = 0.9;

/** Heads for each point in turn, and gives up on one after six seconds. Returns where its feet come to rest. */
function follow(stage, character, route) {
  for (const [x, z] of route) {
    for (let step = 0; step < 360; step++) {
      const way = new Vector3(x, 0, z).subtract(character.getPosition());
      const distance = Math.hypot(way.x, way.z);
      if (distance < 0.1) break;
      stage.walk(character, (2.5 * way.x) / distance, (2.5 * way.z) / distance);
      stage.step();
    }
  }
  stage.step(40, () => stage.walk(character));
  return character.getPosition().add(new Vector3(0, -LEGS, 0));
}

describe("a character among the kit's pieces", () => {
  async function walkOver(name, [[x, z], ...route]) {
    const stage = await createStage(FLAT, { stream: false });
    const floor = CreateGround("floor", { width: 30, height: 30 }, stage.scene);
    new PhysicsAggregate(floor, PhysicsShapeType.BOX, { mass: 0 }, stage.scene);
    const mesh = toMesh(kitPiece(name), stage.scene, { collider: true });
    expect(mesh.physicsBody.shape.type).toBe(PhysicsShapeType.MESH);
    stage.step();
    return follow(stage, stage.addCharacter(new Vector3(x, LEGS + 0.05, z)), route);
  }
  const straight = (x, from, to) => [from, to].map((z) => [x, z]);
  const round = ([x, z], radius, turns) =>
    Array.from({ length: 13 }, (_, at) => (2 * Math.PI * turns * at) / 12).map((angle) => [
      x + radius * Math.cos(angle),
      z + radius * Math.sin(angle),
    ]);

  it.each(["doorway", "archedDoorway", "pointedDoorway"])(
    "walks through a %s, and not its wall",
    async (name) => {
      expect((await walkOver(name, straight(0, -2, 2))).z).toBeGreaterThan(1.8);
      expect((await walkOver(name, straight(1.5, -2, 2))).z).toBeLessThan(-0.4);
    },
  );

  it.each([
    ["stairs", 2, straight(0, -3, 1.7)],
    ["openStairs", 3, straight(0, -4, 2.6)],
    ["podium", 2 / 3, straight(0, -3, 0)],
    ["ramp", 1.5, straight(0, -3, 1.95)],
    ["cornerStairs", 3, [...straight(1.2, -3, 1.35), [-1.85, 1.35]]],
    ["switchbackStairs", 3, [...straight(0.75, -3, 1.35), ...straight(-0.75, 1.35, -2)]],
    ["curvedStairs", 3, [[1.25, -3], ...round([-2, -2], 3.25, 0.245)]],
    ["curvedRamp", 1.5, [[1.25, -3], ...round([-2, -2], 3.25, 0.245)]],
    ["spiralStairs", 3, [[1.3, -1], ...round([0, 0], 1.3, 0.98)]],
  ])("climbs the %s", async (name, height, route) => {
    // The controller floats up to 0.15 m over its floor, so on the step below it would be under this height.
    const { y } = await walkOver(name, route);
    expect(y).toBeGreaterThan(height);
    expect(y).toBeLessThan(height + 0.16);
  });
});

describe("the further structures", () => {
  const cast = ({ scene }, from, to) =>
    scene.getPhysicsEngine().raycast(new Vector3(...from), new Vector3(...to));
  const meshesOf = ({ scene, stream }) => scene.meshes.filter((mesh) => stream.structureOf(mesh));
  const drawnTop = (stage, x, z) => {
    const ray = new Ray(new Vector3(x, 50, z), Vector3.Down());
    return Math.max(...meshesOf(stage).map((mesh) => ray.intersectsMesh(mesh).pickedPoint?.y ?? -Infinity));
  };
  async function build(ground, structure) {
    const stage = await createStage({ ...ground, structures: [structure] }, { stream: { viewDistance: 30 } });
    const source = new TransformNode("source", stage.scene);
    source.position.y = 10;
    stage.stream.addSource(source);
    await stage.stream.whenReady();
    return stage;
  }

  it("a rampart follows hills, carries a character, and is solid where it is drawn", async () => {
    const stage = await build(HILLS, { type: "rampart", path: ACROSS });
    // The walk, a merlon and a notch.
    for (const [along, z, height] of [
      [0.7, 0, 3.2],
      [0.3, 1.2, 5],
      [1.1, -1.2, 4.14],
    ]) {
      for (let x = along - 11; x < 11; x += 4.4) {
        const solid = cast(stage, [x, 50, z], [x, 0, z]).hitPointWorld.y;
        expect(Math.abs(solid - stage.world.heightAt(x, 0) - height)).toBeLessThan(0.08);
        expect(Math.abs(drawnTop(stage, x, z) - solid)).toBeLessThan(0.1);
        expect(stage.world.pick({ x, y: 50, z }, { x: 0, y: -1, z: 0 }).point.y).toBeCloseTo(solid, 1);
      }
    }
    // It leans against the parapet for the second half of the way.
    const feet = follow(stage, stage.addCharacter(stage.above(-10, 0, 4.3)), [
      [0, 0],
      [6, 3],
    ]);
    expect(feet.x).toBeGreaterThan(5.5);
    expect(stage.clearance(feet)).toBeGreaterThan(3);
  });

  it.each([
    ["rampart", 11],
    ["barricade", 10.6],
    ["cable", 11],
    ["twistedRope", 11],
  ])("a %s stops rays until it is breached, and is mended by an undo", async (type, y) => {
    const stage = await build(FLAT, { type, path: ACROSS, sag: 0 });
    const state = () => [cast(stage, [0, y, -5], [0, y, 5]).hasHit, drawnTop(stage, 0.01, 0) > y - 0.1];
    expect(state()).toEqual([true, true]);
    stage.world.edit({ op: "breachStructure", center: { x: 0, y, z: 0 }, radius: 1 });
    await stage.stream.whenIdle();
    expect(state()).toEqual([false, false]);
    expect(cast(stage, [10.99, 50, 0], [10.99, 0, 0]).hitPointWorld.y).toBeGreaterThan(11);
    stage.world.undo();
    await stage.stream.whenIdle();
    expect(state()).toEqual([true, true]);
  });

  it("are solid without the code that draws them, which the other types never ask for", async () => {
    const looks = "../../src/generators/structures/load-looks.ts";
    vi.doMock(looks, () => Promise.reject(new Error("offline")));
    onTestFinished(() => vi.doUnmock(looks));
    const stage = await build(FLAT, { type: "fence", path: ACROSS });
    stage.world.edit({ op: "addStructure", structure: { type: "rampart", path: ACROSS } });
    await expectRefusal(() => stage.stream.whenIdle(), "load-failed", "The code for drawing structures");
    expect(cast(stage, [0, 50, 0], [0, 0, 0]).hitPointWorld.y).toBeCloseTo(13.2, 1);
    vi.doUnmock(looks);
    await stage.stream.whenIdle();
    expect(meshesOf(stage).length).toBe(2);
  });

  it("a cable of one stream takes its strands and twists", async () => {
    const { stream } = await build(FLAT, { type: "fence", path: ACROSS });
    const cables = [{}, { strands: 8 }, { twists: 0 }].map(
      (options) => new Structure(stream, { type: "cable", path: ACROSS, ...options }),
    );
    await stream.whenIdle();
    const [usual, more, straight] = cables.map(({ meshes }) => meshes[0].getTotalIndices());
    expect(more / usual).toBeCloseTo(8 / 6, 1);
    expect(straight).toBeLessThan(usual / 5);
  });
});

describe("a structure as a plain mesh", () => {
  const verticesOf = ({ positions, uvs }) =>
    Array.from({ length: uvs.length / 2 }, (_, at) => {
      const [x, y, z] = positions.subarray(3 * at, 3 * at + 3);
      return { x, y, z, u: uvs[2 * at], v: uvs[2 * at + 1] };
    });
  /** Where a mesh ends at this x, and which texel lies there. */
  function jointOf(mesh, x) {
    const round = (value) => Math.round(value * 1000);
    const texel = (value) => ((round(value) % 1000) + 1000) % 1000;
    const cut = verticesOf(mesh).filter((vertex) => Math.abs(vertex.x - x) < 1e-5);
    return [
      ...new Set(cut.map(({ y, z, u, v }) => `${round(y) + 0} ${round(z) + 0} ${texel(u)} ${texel(v)}`)),
    ].sort();
  }

  it.each([
    "fence",
    "wall",
    "bridge",
    "hedge",
    "rope",
    "chain",
    "rampart",
    "barricade",
    "cable",
    "twistedRope",
  ])("a %s runs along +x on y = 0, with its texture", (type) => {
    const mesh = structureMesh({ type, units: 2, unitLength: 1.5, scale: 2 });
    const [xs, ys] = ["x", "y"].map((axis) => Float32Array.from(verticesOf(mesh), (one) => one[axis]).sort());
    expect(Math.max(Math.abs(xs[0]), Math.abs(xs.at(-1) - 6))).toBeLessThan(type === "hedge" ? 1.2 : 0.4);
    expect(Math.abs(ys[0])).toBeLessThan(0.05);
    const { size, albedo } = mesh.materials[mesh.groups[0].name];
    expect(albedo.length).toBe(4 * size * size);
  });

  it.each(["rope", "cable", "twistedRope"])("a %s ends as it begins, in shape and texture", (type) => {
    const mesh = structureMesh({ type, units: 3, unitLength: 0.7, twists: 2, uvRepeat: 2.4, ends: "none" });
    expect(jointOf(mesh, 0).length).toBeGreaterThan(7);
    for (const x of [0.7, 2.1]) expect(jointOf(mesh, x)).toEqual(jointOf(mesh, 0));
  });

  it("winds the strands of a cable as helices of the radius and twists asked for", () => {
    const options = {
      units: 1,
      unitLength: 1,
      depth: 0.2,
      thickness: 0.02,
      strands: 4,
      twists: 3,
      height: 1,
    };
    for (const { x, y, z } of verticesOf(structureMesh({ type: "cable", ...options, ends: "none" }))) {
      const angles = [0, 1, 2, 3].map((strand) => 2 * Math.PI * (3 * x + strand / 4));
      const gaps = angles.map((angle) =>
        Math.hypot(y - 1 - 0.09 * Math.sin(angle), z + 0.09 * Math.cos(angle)),
      );
      expect(Math.min(...gaps)).toBeCloseTo(0.01, 4);
    }
  });

  it.each(["wall", "rampart", "barricade"])("a %s in two meshes is the same as in one", (type) => {
    const options = { type, unitLength: 2 };
    const [first, second, whole] = [
      { units: 1, ends: "start" },
      { units: 2, firstUnit: 1, ends: "end" },
      { units: 3 },
    ].map((part) => structureMesh({ ...options, ...part }));
    const joined = [...verticesOf(first), ...verticesOf(second).map((one) => ({ ...one, x: one.x + 2 }))];
    const errors = verticesOf(whole).map((one, at) =>
      Math.max(...Object.keys(one).map((key) => Math.abs(one[key] - joined[at][key]))),
    );
    expect([joined.length, Math.max(...errors)]).toEqual([errors.length, expect.closeTo(0, 4)]);
  });

  it("gives the same bytes as a generator, and refuses bad input by name", async () => {
    const bytesOf = ({ positions }) => Buffer.from(positions.buffer);
    expect(bytesOf(generator.run({ units: 1 })).equals(bytesOf(structureMesh({ units: 1 })))).toBe(true);
    await expectRefusal(() => structureMesh({ type: "moat" }), "invalid-argument", "options.type");
    await expectRefusal(() => structureMesh({ twists: 1.5 }), "invalid-argument", "options.twists");
    const huge = { type: "cable", units: 256, twists: 64, segmentsAlong: 64 };
    await expectRefusal(() => structureMesh(huge), "limit-exceeded", "1000000 triangles");
  });
});
