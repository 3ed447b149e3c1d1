import {
  DirectionalLight,
  PhysicsShapeBox,
  Quaternion,
  Ray,
  ShadowGenerator,
  StandardMaterial,
  TransformNode,
  Vector3,
} from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { Spline, Structure, WorldStream } from "../../plugin/index.ts";
import { expectRefusal } from "../support/refusal.js";
import { createStage, STEP } from "../support/stage.js";

const TYPES = ["fence", "wall", "bridge", "hedge", "rope", "chain"];
const FLAT = { seed: 1, terrain: [{ op: "arithmetic", operation: "add", value: 10 }] };
const HILLS = {
  seed: 1,
  terrain: [...FLAT.terrain, { op: "noise", wavelength: 50, amplitude: 3, octaves: 2 }],
};
const PIT = {
  op: "arithmetic",
  operation: "add",
  value: -14,
  where: [{ by: "distance", x: 0, z: 0, from: 16, to: 6 }],
};
const VALLEY = { ...HILLS, terrain: [...HILLS.terrain, PIT] };
const NEARBY = { stream: { viewDistance: 40 } };

const line = (...pairs) => ({ points: pairs.map(([x, z, y]) => ({ x, y, z })) });
const ACROSS = line([-12, 0], [12, 0]);
const cast = ({ scene }, from, to) =>
  scene.getPhysicsEngine().raycast(new Vector3(...from), new Vector3(...to));
const bodiesOf = ({ scene }, structure) =>
  scene
    .getPhysicsEngine()
    .getBodies()
    .filter((body) => Structure.of(body) === structure);
const lowestOf = ({ meshes }) =>
  Math.min(...meshes.map((mesh) => mesh.getBoundingInfo().boundingBox.minimumWorld.y));

/** The highest point of what is drawn there. It looks on both sides of a joint, and of a hole in a link. */
function drawnTop(structure, x, z) {
  const rays = [-0.025, 0, 0.025].map(
    (shift) => new Ray(new Vector3(x + shift, 100, z + shift), Vector3.Down()),
  );
  const hits = structure.meshes.flatMap((mesh) => rays.map((ray) => ray.intersectsMesh(mesh).pickedPoint));
  return Math.max(...hits.map((point) => point?.y ?? -Infinity));
}

async function build(definition, options, settings = NEARBY) {
  const stage = await createStage(definition, settings);
  const structure = new Structure(
    stage.stream,
    typeof options === "function" ? options(stage.world) : options,
  );
  const source = new TransformNode("source", stage.scene);
  source.position.y = 10;
  stage.stream.addSource(source);
  await stage.stream.whenReady();
  return { ...stage, structure, source };
}

describe("on the ground", () => {
  it.each([
    ["fence", 0.2],
    ["wall", 0.1],
    ["hedge", 0.3],
  ])("a %s is drawn and solid at its height over hills", async (type, tolerance) => {
    const stage = await build(HILLS, { type, path: ACROSS, height: 2 });
    for (let x = -11.3; x < 12; x += 1.7) {
      const ground = stage.world.heightAt(x, 0);
      const hit = cast(stage, [x, 50, 0], [x, 0, 0]);
      expect(Structure.of(hit.body)).toBe(stage.structure);
      expect(stage.stream.isGround(hit.body)).toBe(false);
      expect(Math.abs(hit.hitPointWorld.y - ground - 2)).toBeLessThan(0.08);
      expect(Math.abs(drawnTop(stage.structure, x, 0) - ground - 2)).toBeLessThan(tolerance);
    }
  });

  it("a wall shows no gap, at its ends, its corners or its foot", async () => {
    const path = { ...line([0, 0], [0, 3], [3, 3]), kind: "linear" };
    const { structure } = await build(FLAT, { type: "wall", path, width: 1 });
    const [mesh] = structure.meshes;
    for (const [x, z] of [
      [0, 0.3],
      [0, 3],
      [2.7, 3],
    ]) {
      for (let n = 0; n < 400; n++) {
        const way = new Vector3(Math.cos(2.4 * n), 0, Math.sin(2.4 * n));
        const hit = new Ray(new Vector3(x, 10 + (1.3 * n) / 400, z), way).intersectsMesh(mesh);
        expect(hit.hit).toBe(true);
      }
    }
  });

  it("a wall stops rays where its bays meet", async () => {
    const stage = await build(FLAT, { type: "wall", path: ACROSS });
    for (let x = -11.2; x < 12; x += 0.4) expect(cast(stage, [x, 11, -3], [x, 11, 3]).hasHit).toBe(true);
  });

  it("a character slides along a fence without catching or getting through", async () => {
    const stage = await build(HILLS, { type: "fence", path: line([-5, 0], [60, 0]) });
    const character = stage.addCharacter(stage.above(0, -1, 1));
    stage.stream.addSource(character, { viewRadius: 0 });
    stage.step(600, () => stage.walk(character, 5, 2));
    expect(character.getPosition().z).toBeLessThan(-0.4);
    expect(character.getPosition().x).toBeGreaterThan(46);
  });

  it("a fast ball far from every source bounces off a wall", async () => {
    const stage = await build(FLAT, { type: "wall", path: line([990, 0], [1010, 0]), height: 30 });
    const ball = stage.addBall(new Vector3(1000, 35, -20));
    ball.setLinearVelocity(new Vector3(0, 0, 80));
    stage.step(40);
    expect(ball.transformNode.position.z).toBeLessThan(0);
  });

  it("follows an edit and its undo, and leaves other sections alone", async () => {
    const stage = await build(FLAT, { type: "wall", path: line([-39, 0], [39, 0]), height: 2 });
    const { world, stream, structure } = stage;
    const [west, east] = structure.meshes;
    world.edit({ op: "dig", center: { x: 12, y: 10, z: 0 }, radius: 4 });
    await stream.whenReady();
    expect(world.heightAt(12, 0)).toBeLessThan(6.5);
    expect(cast(stage, [12, 50, 0], [12, 0, 0]).hitPointWorld.y).toBeCloseTo(world.heightAt(12, 0) + 2, 0);
    expect(lowestOf(structure)).toBeLessThan(world.heightAt(12, 0));
    expect([west.isDisposed(), east.isDisposed()]).toEqual([false, true]);
    world.undo();
    await stream.whenIdle();
    expect(cast(stage, [12, 50, 0], [12, 0, 0]).hitPointWorld.y).toBeCloseTo(12, 1);
  });
});

describe("a bridge", () => {
  const ROAD = {
    width: 5,
    maxGrade: 0.1,
    points: [
      { x: -70, z: -14 },
      { x: -20, z: 0, bridge: true },
      { x: 20, z: 2 },
      { x: 70, z: -10 },
    ],
  };
  const roadBridge = (world) => ({ type: "bridge", path: world.roads[0].bridges[0] });

  /** Walks from 8 m before the bridge to 8 m after it. Gives the slowest step as a share of the speed, and how far the feet left the way. */
  function cross(stage, way, { from, to, offset }) {
    const beside = (distance) => {
      const { position, right } = way.frameAt(distance);
      return new Vector3(
        position.x + offset * right.x,
        position.y + offset * right.y,
        position.z + offset * right.z,
      );
    };
    const character = stage.addCharacter(beside(from).addInPlaceFromFloats(0, 1.3, 0));
    const source = stage.stream.addSource(character, { viewRadius: 0 });
    stage.step(30, () => stage.walk(character));
    const sign = Math.sign(to - from);
    const seen = { slowest: Infinity, furthest: 0, left: Infinity };
    for (let step = 0; step < 1000 && seen.left > 1.5; step++) {
      const before = character.getPosition().clone();
      const { distance } = way.closestTo(before);
      const heading = beside(distance + sign)
        .subtract(before)
        .multiplyByFloats(1, 0, 1)
        .normalize();
      stage.step();
      stage.walk(character, 6 * heading.x, 6 * heading.z);
      seen.slowest = Math.min(
        seen.slowest,
        character.getPosition().subtract(before).dot(heading) / (6 * STEP),
      );
      seen.furthest = Math.max(seen.furthest, Math.abs(before.y - 0.95 - beside(distance).y));
      seen.left = sign * (to - distance);
    }
    source.dispose();
    character.dispose();
    return seen;
  }

  it("carries a character from the road and back onto it, both ways and at both edges, without catching", async () => {
    const stage = await build({ ...VALLEY, roads: [ROAD] }, roadBridge);
    const [{ spline, bridges }] = stage.world.roads;
    const [start, end] = [0, bridges[0].length].map(
      (at) => spline.closestTo(bridges[0].pointAt(at)).distance,
    );
    expect(bridges[0].pointAt(20).y - stage.world.heightAt(0, 1)).toBeGreaterThan(8);
    for (const offset of [-1.8, 0, 1.8]) {
      for (const [from, to] of [
        [start - 8, end + 8],
        [end + 8, start - 8],
      ]) {
        const { slowest, furthest, left } = cross(stage, spline, { from, to, offset });
        expect(left).toBeLessThanOrEqual(1.5);
        expect(slowest).toBeGreaterThan(0.9);
        expect(furthest).toBeLessThan(0.2);
      }
    }
  });

  it("rests on the ground at ends without a height, spans what lies between, and can be walked onto", async () => {
    const stage = await build(VALLEY, {
      type: "bridge",
      path: { ...line([-22, 0], [0, 0], [22, 0]), width: 4 },
    });
    const { world, structure } = stage;
    for (let x = -21.9; x < 22; x += 0.9)
      for (const z of [-1.7, 0, 1.7]) expect(drawnTop(structure, x, z)).toBeGreaterThan(world.heightAt(x, z));
    expect(drawnTop(structure, 0, 0)).toBeGreaterThan(world.heightAt(0, 0) + 8);
    expect(lowestOf(structure)).toBeLessThan(world.heightAt(0, 0) + 1);
    const way = new Spline(line([-30, 0, world.heightAt(-30, 0)], [30, 0, world.heightAt(30, 0)]));
    for (const [from, to] of [
      [0, way.length],
      [way.length, 0],
    ]) {
      const { slowest, left } = cross(stage, way, { from, to, offset: 0 });
      expect(left).toBeLessThanOrEqual(1.5);
      expect(slowest).toBeGreaterThan(0.8);
    }
  });

  it("keeps a ball at 50 m/s on its deck, from one section to the next", async () => {
    const stage = await build(FLAT, { type: "bridge", path: line([0, 0, 60], [300, 0, 60]), width: 5 });
    const ball = stage.addBall(new Vector3(2, 60.5, 0));
    stage.step(300, () => {
      ball.setLinearVelocity(new Vector3(50, ball.getLinearVelocity().y, 0));
      expect(Math.abs(ball.transformNode.position.y - 60.5)).toBeLessThan(0.1);
    });
    expect(ball.transformNode.position.x).toBeGreaterThan(230);
  });

  it("holds a crate while its legs follow a dig, and drops it when disposed", async () => {
    const stage = await build(FLAT, { type: "bridge", path: line([-15, 0, 30], [15, 0, 30]), width: 4 });
    const shape = new PhysicsShapeBox(Vector3.Zero(), Quaternion.Identity(), Vector3.One(), stage.scene);
    const { position } = stage.addBody(new Vector3(0, 30.6, 0), shape).transformNode;
    stage.step(200);
    stage.world.edit({ op: "dig", center: { x: 0, y: 10, z: 0 }, radius: 8 });
    await stage.stream.whenIdle();
    stage.step(200);
    expect(lowestOf(stage.structure)).toBeLessThan(3.5);
    expect(position.y).toBeCloseTo(30.5, 1);
    stage.structure.dispose();
    stage.step(60);
    expect(position.y).toBeLessThan(27);
  });
});

it.each(["rope", "chain"])("a %s hangs by its sag from a post to a point in the air", async (type) => {
  const stage = await build(FLAT, { type, path: line([-5, 0], [5, 0, 16]), height: 2, sag: 0.1 });
  for (const x of [-4, -2, 0, 3]) {
    const share = (x + 5) / 10;
    const expected = 12 + 4 * share - 4 * share * (1 - share);
    expect(Math.abs(cast(stage, [x, 50, 0], [x, 0, 0]).hitPointWorld.y - expected)).toBeLessThan(0.08);
    expect(Math.abs(drawnTop(stage.structure, x, 0) - expected)).toBeLessThan(0.06);
  }
  expect([-5, 5].map((x) => cast(stage, [x, 11, -1], [x, 11, 1]).hasHit)).toEqual([true, false]);
});

describe("streaming", () => {
  it("a 10 km fence has meshes and bodies only near the source, wherever that goes", async () => {
    const stage = await build(FLAT, { type: "fence", path: line([-5000, 0], [5000, 0]) });
    for (const x of [0, 4000]) {
      stage.source.position.x = x;
      stage.source.computeWorldMatrix(true);
      await stage.stream.whenIdle();
      const { meshes } = stage.structure;
      for (const parts of [meshes, bodiesOf(stage, stage.structure).map((body) => body.transformNode)]) {
        expect(parts.length).toBeGreaterThan(1);
        for (const { position } of parts) expect(Math.abs(position.x - x)).toBeLessThan(150);
      }
    }
    stage.structure.viewDistance = 0;
    await stage.stream.whenIdle();
    expect(stage.structure.meshes).toEqual([]);
  });

  it.each(TYPES)(
    "a %s has finite geometry near and far, round sharp corners and closed loops",
    async (type) => {
      const stage = await createStage(HILLS, { stream: { viewDistance: 70 } });
      const paths = [
        { ...line([0, 0], [6, 0], [0, 1]), kind: "linear" },
        { ...line([60, 0], [66, 0], [66, 6]), closed: true },
        { ...line([0, 0], [1, 1], [2, 1], [3, 0]), kind: "bezier" },
        line([0, 0], [0.001, 0]),
      ];
      const structures = paths.map((path) => new Structure(stage.stream, { type, path }));
      await stage.stream.addSource({ x: 0, y: 10, z: 0 }).whenReady();
      for (const { meshes } of structures) {
        expect(meshes).toHaveLength(1);
        for (const kind of ["position", "normal", "uv", "color"])
          expect(meshes[0].getVerticesData(kind).every(Number.isFinite)).toBe(true);
      }
    },
  );

  it("casts shadows, is announced, and leaves nothing behind", async () => {
    const stage = await createStage(FLAT, { ...NEARBY, camera: true });
    const { scene, stream } = stage;
    const shadows = new ShadowGenerator(64, new DirectionalLight("sun", Vector3.Down(), scene));
    stream.addShadowGenerator(shadows);
    const announced = new Set();
    stream.onMeshAddedObservable.add(({ mesh, kind }) => kind === "structure" && announced.add(mesh));
    stream.onMeshRemovedObservable.add(({ mesh }) => announced.delete(mesh));
    await stream.whenIdle();
    const { renderList } = shadows.getShadowMap();
    const lists = () => [
      scene.meshes,
      scene.geometries,
      scene.materials,
      scene.textures,
      scene.transformNodes,
      renderList,
    ];
    const census = () => [...lists(), scene.getPhysicsEngine().getBodies()].map(({ length }) => length);
    const shapes = () => stage.havok.HP_GetStatistics()[1][1];
    const before = [census(), shapes()];

    const structures = TYPES.map((type) => new Structure(stream, { type, path: ACROSS }));
    await stream.whenIdle();
    expect(shapes()).toBeGreaterThan(before[1]);
    const meshes = structures.flatMap((structure) => structure.meshes);
    expect(
      meshes.filter((mesh) => announced.has(mesh) && renderList.includes(mesh) && mesh.receiveShadows),
    ).toHaveLength(6);
    for (const structure of structures) structure.dispose();
    stage.step();
    expect([census(), shapes(), announced.size]).toEqual([...before, 0]);

    // At whatever step of its building it is disposed.
    stream.frameBudgetMs = 0.01;
    const material = new StandardMaterial("own", scene);
    for (let frames = 0; frames < 160; frames += 3) {
      const fence = new Structure(stream, { type: "fence", path: line([0, 0], [4, 0]), material });
      for (let frame = 0; frame < frames; frame++) stream.update();
      fence.dispose();
    }
    material.dispose();
    stage.step();
    expect([census(), shapes()]).toEqual(before);

    const last = new Structure(stream, { type: "wall", path: ACROSS });
    stream.frameBudgetMs = 2;
    await stream.whenReady();
    stream.dispose();
    expect([last.isDisposed, announced.size, scene.meshes.length]).toEqual([true, 0, 0]);
  });

  it("may be disposed by a listener that hears of its mesh", async () => {
    const { scene, stream } = await createStage(FLAT, NEARBY);
    const fence = new Structure(stream, { type: "fence", path: line([-60, 0], [60, 0]) });
    stream.onMeshAddedObservable.add(({ mesh }) => Structure.of(mesh)?.dispose());
    stream.addSource({ x: 0, y: 10, z: 0 });
    await stream.whenIdle();
    expect(fence.isDisposed).toBe(true);
    expect(scene.meshes.filter((mesh) => Structure.of(mesh))).toEqual([]);
  });

  it("becomes solid when physics is enabled later, unless it is told not to", async () => {
    const stage = await build(FLAT, { type: "wall", path: ACROSS }, { ...NEARBY, physics: false });
    const ghost = new Structure(stage.stream, { type: "wall", path: ACROSS, solid: false });
    stage.enablePhysics();
    await stage.stream.whenReady();
    expect([stage.structure, ghost].map((one) => [one.meshes.length, bodiesOf(stage, one).length])).toEqual([
      [1, 1],
      [1, 0],
    ]);
  });
});

it("refuses bad options by name", async () => {
  const { scene, world, stream } = await createStage(FLAT, { physics: false });
  for (const [options, message] of [
    [{ type: "moat" }, /options\.type .*"fence".*"moat"/],
    [{ path: undefined }, "options.path"],
    [{ path: line([1, 1], [1, 1]) }, "options.path.points[1] lies on points[0]"],
    [{ height: 0 }, "options.height must be 0.1 or more"],
    [{ width: NaN }, "options.width"],
    [{ heigth: 2 }, "heigth"],
    [{ material: "oak" }, "options.material must be a Babylon Material"],
  ]) {
    await expectRefusal(
      () => new Structure(stream, { type: "fence", path: ACROSS, ...options }),
      "invalid-argument",
      message,
    );
  }
  await expectRefusal(
    () => new Structure(stream, { type: "fence", path: line([0, 0], [2e5, 0]) }),
    "limit-exceeded",
    "100000 m",
  );
  const gone = new WorldStream(scene, world, { workers: 0 });
  gone.dispose();
  await expectRefusal(() => new Structure(gone, { type: "fence", path: ACROSS }), "disposed", "stream");
});
