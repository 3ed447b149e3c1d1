import { DirectionalLight, PhysicsMotionType, ShadowGenerator, Vector3 } from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { DigSession, World, WorldStream } from "../../plugin/index.ts";
import { ARCH, cutLeg, LEGS } from "../support/arch.js";
import { expectRefusal } from "../support/refusal.js";
import { createStage } from "../support/stage.js";
import { at } from "../support/worlds.js";

const FRAMES_PER_SECOND = 60;

/** With the arch's colliders built, so that there are stale ones to meet. */
async function stageArch({ stream, ...settings } = {}, definition = ARCH) {
  const stage = await createStage(definition, {
    ...settings,
    stream: { viewDistance: 40, frameBudgetMs: 50, ...stream },
  });
  const { scene, world } = stage;
  stage.stream.addSource(at(0, 2, -8), { viewRadius: settings.viewRadius ?? 30, colliderRadius: 16 });
  await stage.stream.whenIdle();
  stage.bodies = () =>
    scene
      .getPhysicsEngine()
      .getBodies()
      .filter(({ transformNode }) => transformNode.name === "rubble");
  stage.meshes = () => scene.meshes.filter(({ name }) => name === "rubble");
  stage.run = (frames, afterEach) => {
    for (let frame = 0; frame < frames; frame++) {
      stage.stream.tick();
      afterEach?.(frame);
    }
  };
  stage.cut = async () => {
    const { loose } = world.edit(LEGS.map(cutLeg));
    await stage.stream.whenIdle();
    return loose[0];
  };
  return stage;
}

describe("an arch that is cut loose", () => {
  it("falls freely from where it stood, comes to rest on the ground, and leaves the world alone", async () => {
    const { world, run, cut, bodies } = await stageArch();
    const piece = await cut();
    const [checksum, revision] = [world.checksum(), world.revision];
    const starts = bodies().map(({ transformNode }) => transformNode.position.clone());
    const masses = bodies().map((body) => body.getMassProperties().mass);
    const mass = masses.reduce((sum, one) => sum + one);
    expect(bodies().length).toBeGreaterThan(3);
    expect(bodies().every((body) => body.getMotionType() === PhysicsMotionType.DYNAMIC)).toBe(true);
    expect(mass / piece.volume).toBeCloseTo(2000, 0);
    const middle = starts.reduce(
      (sum, start, index) => sum.add(start.scale(masses[index] / mass)),
      Vector3.Zero(),
    );
    expect(
      Vector3.Distance(middle, new Vector3(piece.center.x, piece.center.y, piece.center.z)),
    ).toBeLessThan(0.1);

    run(20);
    bodies().forEach(({ transformNode: { position } }, index) => {
      expect(starts[index].y - position.y).toBeCloseTo((9.81 * (20 / 60) ** 2) / 2, 1);
      expect(Math.hypot(position.x - starts[index].x, position.z - starts[index].z)).toBeLessThan(0.02);
    });
    run(600);
    for (const body of bodies()) {
      const { x, y, z } = body.transformNode.position;
      expect(y - world.heightAt(x, z)).toBeGreaterThan(0.1);
      expect(y).toBeLessThan(3.5);
      expect(body.getLinearVelocity().length()).toBeLessThan(0.05);
    }
    expect([world.checksum(), world.revision]).toEqual([checksum, revision]);
  });

  it.each([0.3, 2, 50])(
    "is drawn exactly once in every frame, on a budget of %f ms",
    async (frameBudgetMs) => {
      const { world, stream, meshes } = await stageArch({ physics: false });
      stream.frameBudgetMs = frameBudgetMs;
      world.edit(LEGS.map(cutLeg));
      const isInChunks = () =>
        stream.terrainMeshes.some((mesh) => mesh.getBoundingInfo().boundingBox.maximumWorld.y > 5);
      for (let isFalling = false; !isFalling;) {
        stream.update();
        isFalling = meshes().some((mesh) => mesh.isEnabled());
        expect(isInChunks()).toBe(!isFalling);
      }
    },
  );

  it("has the ground's material and casts its shadow, and then fades and leaves nothing behind", async () => {
    const { scene, stream, havok, world, run, cut, meshes, bodies } = await stageArch({
      stream: { rubbleSeconds: 2 },
    });
    const light = new DirectionalLight("sun", Vector3.Down(), scene);
    const generator = new ShadowGenerator(16, light);
    stream.addShadowGenerator(generator);
    const casters = () => generator.getShadowMap().renderList.filter(({ name }) => name === "rubble");
    const announced = new Set();
    stream.onMeshAddedObservable.add(({ mesh, kind }) => kind === "rubble" && announced.add(mesh));
    stream.onMeshRemovedObservable.add(({ mesh }) => announced.delete(mesh));
    const census = () => [
      ...[
        scene.meshes,
        scene.transformNodes,
        scene.textures,
        scene.geometries,
        scene.morphTargetManagers,
      ].map(({ length }) => length),
      ...havok.HP_GetStatistics()[1],
    ];
    const censuses = [];
    for (let round = 0; round < 3; round++) {
      await cut();
      expect(meshes().length).toBeGreaterThan(3);
      expect([announced.size, casters().length, bodies().length]).toEqual(Array(3).fill(meshes().length));
      expect(meshes().every(({ material }) => material === stream.material)).toBe(true);
      run(1.9 * FRAMES_PER_SECOND);
      expect(bodies()).toHaveLength(meshes().length);
      run(4 * FRAMES_PER_SECOND);
      expect([meshes(), bodies(), casters(), announced.size]).toEqual([[], [], [], 0]);
      world.undo();
      await stream.whenIdle();
      run(40);
      await stream.whenIdle();
      censuses.push(census());
    }
    expect(censuses[2]).toEqual(censuses[1]);
  });

  it("is taken away by an undo, and falls once for a client that makes its guess again", async () => {
    const { world, run, cut, bodies } = await stageArch();
    const confirmed = world.checkpoint();
    await cut();
    const first = bodies();
    run(5);
    confirmed.restore();
    await cut();
    expect([bodies().length, bodies().every((body) => first.includes(body))]).toEqual([first.length, true]);
    world.undo();
    run(1);
    expect(bodies()).toEqual([]);
  });

  it("falls without a mesh on a server, and is gone with the physics engine or the stream", async () => {
    const { scene, stream, world, run, cut, bodies, meshes, enablePhysics } = await stageArch({
      viewRadius: 0,
    });
    await cut();
    expect([bodies().length > 3, meshes(), scene.materials]).toEqual([true, [], []]);
    scene.disablePhysicsEngine();
    enablePhysics();
    world.undo();
    run(1);
    await cut();
    run(5);
    expect(bodies().length).toBeGreaterThan(3);
    stream.dispose();
    expect([scene.getPhysicsEngine().getBodies(), scene.transformNodes]).toEqual([[], []]);
  });

  it("fades where the ground is not solid", async () => {
    const { run, cut, meshes, bodies } = await stageArch({ stream: { physics: false } });
    await cut();
    expect([meshes().length > 3, bodies()]).toEqual([true, []]);
    run(2 * FRAMES_PER_SECOND);
    expect(meshes()).toEqual([]);
  });

  it("makes no stones if the game wants none, or far from every source", async () => {
    const off = await stageArch({ stream: { rubbleSeconds: 0 }, viewRadius: 0 });
    const far = await stageArch({ viewRadius: 0 });
    await off.cut();
    const center = at(900, 9, 0);
    const edits = [
      { op: "fill", center, radius: 2 },
      { op: "dig", center, radius: 0.5 },
    ];
    expect(far.world.edit(edits).loose).toHaveLength(1);
    await far.stream.whenIdle();
    expect([off.bodies(), far.bodies()]).toEqual([[], []]);
    const create = async () => new WorldStream(off.scene, await World.create(ARCH), { rubbleSeconds: -1 });
    await expectRefusal(create, "invalid-argument", /^rubbleSeconds must be/);
  });
});

it("keeps 64 stones solid and 96 in all, however much falls", async () => {
  const { scene, world, stream, run, bodies } = await stageArch({
    viewRadius: 0,
    stream: { rubbleSeconds: Infinity },
  });
  let most = 0;
  for (let wave = 0; wave < 6; wave++) {
    const centers = Array.from({ length: 10 }, (_, index) =>
      at(5 * index - 25, 4 + 0.25 * wave, 6 + 5 * wave),
    );
    const { loose } = world.edit(
      centers.flatMap((center) => [
        { op: "fill", center, radius: 1.7 },
        { op: "dig", center, radius: 0.3 },
      ]),
    );
    expect(loose).toHaveLength(10);
    await stream.whenIdle();
    run(3);
    most = Math.max(most, bodies().length);
    expect(scene.transformNodes.filter(({ name }) => name === "rubble").length).toBeLessThanOrEqual(96);
  }
  expect(most).toBe(64);
});

it("gives a session's roughness and repose to its edits", async () => {
  const { world, stream, camera } = await createStage(ARCH, { camera: true, physics: false });
  camera.rotation.x = 0.3;
  const session = new DigSession(stream, { aim: "crosshair", radius: 1, roughness: 0.5, repose: 0.7 });
  const made = [];
  world.on("change", ({ edits: [{ op, roughness, repose }] }) => made.push([op, roughness, repose]));
  for (const tool of ["dig", "fill"]) {
    session.tool = tool;
    session.press();
    session.release();
  }
  expect(made).toEqual([
    ["dig", 0.5, undefined],
    ["fill", 0.5, 0.7],
  ]);
});
