import {
  CreateBox,
  DirectionalLight,
  FreeCamera,
  PBRMaterial,
  Scene,
  ShadowGenerator,
  TransformNode,
  Vector3,
} from "@babylonjs/core";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Anchor, DeformSession, ImpactSession, toVector3, World, WorldStream } from "../../plugin/index.ts";
import { census } from "../support/census.js";
import { expectRefusal } from "../support/refusal.js";
import { createStage } from "../support/stage.js";
import { FLAT, ROUGH } from "../support/worlds.js";

const levelAt = (stream, x, z) =>
  stream.terrainMeshes.find(({ position, metadata }) =>
    [x - position.x, z - position.z].every((at) => at >= 0 && at < metadata.size),
  )?.metadata.level;

describe("WorldStream", () => {
  it("is ready without a render loop, with ground shown, solid and drawable", async () => {
    const stage = await createStage(ROUGH, { camera: true, stream: { workers: 1, viewDistance: 500 } });
    const { stream } = stage;
    expect(stream.progress).toBe(0);
    await stream.whenReady();
    expect([stream.progress, levelAt(stream, 0, 0), stream.stats.workers]).toEqual([1, 0, 1]);
    expect(stage.havokHeightAt(-31, 31)).toBeCloseTo(stage.world.heightAt(-31, 31), 3);
    expect(stream.material).toBeInstanceOf(PBRMaterial);
    expect(
      stream.terrainMeshes.every((mesh) => mesh.material === stream.material && mesh.isReady(true)),
    ).toBe(true);
    await stream.whenIdle();
    expect(stream.stats).toMatchObject({
      pendingJobs: 0,
      runningJobs: 0,
      chunks: stream.terrainMeshes.length,
    });
  });

  it("streams by rendering alone, and announces every mesh that comes and goes", async () => {
    const stage = await createStage(FLAT, { camera: true, stream: { frameBudgetMs: 30 } });
    const { stream, scene } = stage;
    const announced = new Set();
    stream.onMeshAddedObservable.add(({ mesh, kind }) =>
      expect([announced.has(mesh), announced.add(mesh) && kind]).toEqual([false, "terrain"]),
    );
    stream.onMeshRemovedObservable.add(({ mesh }) => expect(announced.delete(mesh)).toBe(true));
    stage.step(400, () => {
      stage.camera.position.x += 2;
      expect(announced.size).toBe(stream.terrainMeshes.length);
      expect(scene.meshes.filter((mesh) => mesh.isEnabled() !== announced.has(mesh))).toEqual([]);
    });
    expect([levelAt(stream, 800, 0), levelAt(stream, 0, 0)]).toEqual([0, undefined]);
    stream.dispose();
    expect(announced.size).toBe(0);
  });

  it("follows whichever cameras are active, and only if asked to", async () => {
    const { stream, scene, camera, world } = await createStage(FLAT, { camera: true });
    const other = new FreeCamera("other", new Vector3(5000, 2, 0), scene);
    const levels = () => stream.whenIdle().then(() => [levelAt(stream, 0, 0), levelAt(stream, 5000, 0)]);
    expect(await levels()).toEqual([0, undefined]);
    scene.activeCamera = other;
    expect(await levels()).toEqual([undefined, 0]);
    scene.activeCameras = [camera, other];
    expect(await levels()).toEqual([0, 0]);

    const blind = new WorldStream(scene, world, { followActiveCamera: false });
    await blind.whenReady();
    expect(blind.terrainMeshes).toEqual([]);
  });

  it("copies a point, and follows a function or a node until that is disposed", async () => {
    const { stream, scene } = await createStage(FLAT);
    const point = new Vector3(1000, 0, 0);
    const parent = new TransformNode("parent", scene);
    const node = Object.assign(new TransformNode("node", scene), { parent });
    let x = 0;
    const sources = [point, node, () => ({ x, y: 0, z: 0 })].map((target) => stream.addSource(target));
    await stream.whenIdle();

    [point.x, parent.position.x, x] = [9000, 2000, 3000];
    await sources[1].whenReady();
    expect(levelAt(stream, 2000, 0)).toBe(0);
    await stream.whenIdle();
    expect([0, 1000, 2000, 3000, 9000].map((at) => levelAt(stream, at, 0))).toEqual([
      undefined,
      0,
      0,
      0,
      undefined,
    ]);
    node.dispose();
    await stream.whenIdle();
    expect(levelAt(stream, 2000, 0)).toBeUndefined();
  });

  it("waits for where a camera's parent has just been put", async () => {
    const { stream, scene, camera } = await createStage(FLAT, { camera: true });
    camera.parent = new TransformNode("player", scene);
    await stream.whenReady();
    camera.parent.position.x = 5000;
    const ready = stream.whenReady();
    expect(stream.progress).toBe(0);
    await ready;
    expect(levelAt(stream, 5000, 0)).toBe(0);
  });

  it("reports a source that throws once, and streams on for the others", async () => {
    const stage = await createStage(FLAT, { camera: true });
    const errors = [];
    stage.stream.onErrorObservable.add((error) => errors.push(error.message));
    stage.stream.addSource(() => JSON.parse("{"));
    stage.stream.addSource(() => undefined);
    stage.step(5);
    await stage.stream.whenReady();
    expect(errors).toEqual([expect.stringContaining("JSON"), expect.stringContaining("got undefined")]);
    expect(levelAt(stage.stream, 0, 0)).toBe(0);

    stage.stream.onErrorObservable.add(() => stage.stream.dispose());
    stage.stream.addSource(() => ({ x: NaN, y: 0, z: 0 }));
    await expectRefusal(() => stage.stream.whenReady(), "disposed", "disposed");
  });

  it("gives a frame's sub-steps one budget between them", async () => {
    vi.useFakeTimers({ toFake: ["performance"] });
    onTestFinished(() => vi.useRealTimers());
    const stage = await createStage(FLAT);
    const read = vi.fn(() => Vector3.Zero());
    stage.stream.addSource(read, { viewRadius: 0 });
    stage.stream.update();
    stage.step(4);
    expect(read).toHaveBeenCalledTimes(1);
    vi.advanceTimersByTime(1000);
    stage.step(4);
    expect(read).toHaveBeenCalledTimes(5);
  });

  it("makes no mesh, material or worker on a server that asks for colliders only", async () => {
    const stage = await createStage(ROUGH, { stream: { workers: 2 } });
    const player = { x: 0, y: 0, z: 0 };
    stage.stream.addSource(() => player, { viewRadius: 0, colliderRadius: 50 });
    for (player.x = 0; player.x < 500; player.x++) {
      stage.stream.update();
      stage.step();
    }
    await stage.stream.whenIdle();
    expect([stage.havokHeightAt(549, 49), stage.havokHeightAt(0, 0)]).toEqual([
      expect.closeTo(stage.world.heightAt(549, 49), 3),
      NaN,
    ]);
    expect([stage.scene.meshes.length, stage.scene.materials.length, stage.stream.stats.workers]).toEqual([
      0, 0, 0,
    ]);
  });

  it("gives the ground the friction and bounce that it is told to, or no body at all", async () => {
    const bouncy = await createStage(FLAT, { stream: { physics: { friction: 0, restitution: 0.9 } } });
    const ball = bouncy.addBall(new Vector3(0, 5.5, 0));
    ball.setLinearVelocity(new Vector3(3, 0, 0));
    bouncy.step(110);
    expect(ball.transformNode.position.y).toBeGreaterThan(2.5);
    expect(ball.getAngularVelocity().length()).toBeLessThan(0.01);

    const none = await createStage(FLAT, { camera: true, stream: { physics: false } });
    const falling = none.addBall(new Vector3(0, 1, 0));
    await none.stream.whenReady();
    none.step(60);
    expect([falling.transformNode.position.y < 0, none.stream.stats.colliders]).toEqual([true, 0]);
  });

  it("keeps near ground in a shadow generator's list, beside the game's own casters", async () => {
    const stage = await createStage(FLAT, { camera: true, stream: { viewDistance: 600 } });
    const { stream, scene } = stage;
    const generator = new ShadowGenerator(256, new DirectionalLight("sun", new Vector3(1, -1, 0), scene));
    const crate = CreateBox("crate", {}, scene);
    generator.addShadowCaster(crate);
    const casting = stream.addShadowGenerator(generator);
    stage.camera.position.x = 700;
    await stream.whenIdle();
    generator.mapSize = 512;
    stage.step();

    const [first, ...ground] = generator.getShadowMap().renderList;
    expect([first, ground.length > 8]).toEqual([crate, true]);
    expect(
      ground.filter((mesh) => !stream.terrainMeshes.includes(mesh) || Math.abs(mesh.position.x - 700) > 200),
    ).toEqual([]);
    casting.dispose();
    expect([...generator.getShadowMap().renderList]).toEqual([crate]);
  });

  it("leaves the scene and Havok as it found them, however often it is made and disposed", async () => {
    const stage = await createStage(ROUGH, { camera: true, stream: false });
    const { scene, havok } = stage;
    const ball = stage.addBall(stage.above(90, 0, 1));
    const counts = [];
    for (let round = 0; round < 3; round++) {
      const stream = new WorldStream(scene, stage.world, { viewDistance: 100, workers: 0 });
      await stream.whenReady();
      stage.step(3);
      stream.dispose();
      stream.dispose();
      expect([stream.isDisposed, stream.terrainMeshes.length, stream.stats.colliders]).toEqual([true, 0, 0]);
      counts.push(await census(scene, havok));
    }
    expect(counts[2]).toEqual(counts[0]);
    expect([scene.meshes, scene.getPhysicsEngine().getBodies()]).toEqual([[], [ball]]);
  });

  it("is disposed with its scene, which ends any wait", async () => {
    const { stream, scene } = await createStage(ROUGH, { camera: true });
    const waiting = stream.whenReady();
    scene.render();
    scene.dispose();
    await expectRefusal(() => waiting, "disposed", "disposed");
    await expectRefusal(() => stream.addSource(Vector3.Zero()), "disposed", "disposed");
    stream.update();
  });

  it("can be disposed by its own listener", async () => {
    const { stream, scene, camera } = await createStage(FLAT, {
      camera: true,
      stream: { viewDistance: 900 },
    });
    await stream.whenReady();
    stream.onMeshRemovedObservable.add(() => stream.dispose());
    camera.position.x += 5000;
    await expectRefusal(() => stream.whenReady(), "disposed", "disposed");
    expect([scene.meshes, scene.materials]).toEqual([[], []]);
  });

  it("rejects a wait when a listener throws, and carries on afterwards", async () => {
    const { stream } = await createStage(FLAT, { camera: true });
    const listener = vi.fn().mockImplementationOnce(() => JSON.parse("{"));
    stream.onMeshAddedObservable.add(listener);
    await expectRefusal(() => stream.whenReady(), "job-failed", "JSON");
    await stream.whenReady();
    expect(levelAt(stream, 0, 0)).toBe(0);
  });

  it("shares a world and a physics engine with another stream", async () => {
    const stage = await createStage(FLAT);
    const second = new WorldStream(stage.scene, stage.world);
    const ball = stage.addBall(new Vector3(0, 1, 0));
    stage.step(5);
    stage.stream.dispose();
    stage.step(60);
    expect([ball.transformNode.position.y, second.stats.colliders]).toEqual([expect.closeTo(0.5, 1), 4]);
  });

  it.each([
    [({ world }) => new WorldStream(world, world), "scene must be a Babylon Scene"],
    [
      ({ scene }) => new WorldStream(scene, Promise.resolve()),
      "world must be a World, from `await World.create(…)`, got a promise",
    ],
    [
      ({ scene, world }) => new WorldStream(scene, world, { viewDistance: Infinity }),
      "viewDistance must be a number from 0 to 100000",
    ],
    [
      ({ scene, world }) => new WorldStream(scene, world, { workers: -1 }),
      "workers must be a whole number from 0 to 64",
    ],
    [
      ({ scene, world }) => new WorldStream(scene, world, { createWorker: "a.js" }),
      "createWorker must be a function",
    ],
    [
      ({ scene, world }) => new WorldStream(scene, world, { physics: { friction: NaN } }),
      "physics.friction must be",
    ],
    [
      ({ scene, world }) => new WorldStream(scene, world, { physics: { fricton: 1 } }),
      /^physics.fricton is not a known key.* Did you mean "friction"\?$/,
    ],
    [
      ({ scene, world }) => new WorldStream(scene, world, { viewdistance: 100 }),
      /^options.viewdistance is not a known key.* Did you mean "viewDistance"\?$/,
    ],
    [
      ({ stream }) => stream.addSource(Vector3.Zero(), { radius: 9 }),
      'options.radius is not a known key. Known keys: "viewRadius", "colliderRadius".',
    ],
    [({ stream }) => new ImpactSession(stream, { minspeed: 1 }), 'Did you mean "minSpeed"?'],
    [
      ({ stream, scene }) => new Anchor(stream, new TransformNode("", scene), { drop: 1 }),
      "options.drop is not a known key",
    ],
    [
      ({ scene }) => new DeformSession(CreateBox("", {}, scene), { hard: 1 }),
      "options.hard is not a known key",
    ],
    [({ stream }) => (stream.frameBudgetMs = NaN), "frameBudgetMs must be"],
    [({ stream }) => stream.addSource({ x: 0, z: 0 }), "target.y must be a finite number"],
    [() => toVector3(null), "value must be an object with x, y and z, got null."],
    [
      ({ world }) => World.create(world.definition, { signal: new AbortController() }),
      "options.signal must be",
    ],
    [
      ({ world }) => World.create(world.definition, { onProgress: 1 }),
      "options.onProgress must be a function",
    ],
    [({ stream }) => stream.addSource(undefined), "target must be a camera"],
    [
      ({ stream }) => stream.addSource(Vector3.Zero(), { colliderRadius: 1e6 }),
      "colliderRadius must be a number from 0 to 2048",
    ],
    [
      ({ stream, scene }) => stream.addShadowGenerator(new Scene(scene.getEngine())),
      "generator must be a ShadowGenerator",
    ],
  ])("refuses a bad argument by name: %#", async (action, message) => {
    const stage = await createStage(FLAT);
    await expectRefusal(() => action(stage), "invalid-argument", message);
  });
});

describe("toVector3", () => {
  it("makes a Babylon vector, or fills the one that it is given", () => {
    const into = new Vector3();
    expect(toVector3({ x: 1, y: 2, z: 3 })).toEqual(new Vector3(1, 2, 3));
    expect(toVector3({ x: 4, y: 5, z: 6 }, into)).toBe(into);
    expect(into.asArray()).toEqual([4, 5, 6]);
  });
});
