/** Each fault strikes again and again while a player walks and digs. Afterwards all must be as if it never had. */
import { Worker } from "node:worker_threads";
import { BaseTexture, FreeCamera, Ray, TransformNode, Vector3 } from "@babylonjs/core";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Anchor, DigSession, ImpactSession, Structure, World, WorldStream } from "../../plugin/index.ts";
import { WORKER_SOURCE } from "../support/worker-source.js";
import { census } from "../support/census.js";
import { captureWarnings, createStage } from "../support/stage.js";
import { at, CLIFFS, ROUGH } from "../support/worlds.js";

const WOODS = {
  ...ROUGH,
  water: { seaLevel: -6 },
  assets: [{ name: "chest", kind: "prop" }],
  scatter: [
    { name: "conifer", spacing: 14 },
    { name: "grass", spacing: 2 },
    { name: "chest", spacing: 12, range: 30 },
  ],
};
const DIGS = 12;
const placeOf = (dig) => ({ x: 9 * dig + 0.3, z: 4 * (dig % 3) + 0.2 });

const nextTurn = () => new Promise((resume) => setTimeout(resume, 1));

function open(stream = {}) {
  return createStage(WOODS, { camera: true, stream: { workers: 1, frameBudgetMs: 8, ...stream } });
}

/** `strike` is called before each frame. Returns the edits that were made. */
async function walkAndDig({ scene, world }, strike, render = () => scene.render()) {
  const edits = [];
  for (let frame = 0; frame < 10 * DIGS; frame++) {
    scene.activeCamera.position.set(0.9 * frame, world.heightAt(0.9 * frame, 0) + 2, 0);
    if (frame % 10 === 0) {
      const { x, z } = placeOf(frame / 10);
      edits.push({ op: "dig", center: at(x, world.heightAt(x, z), z), radius: 2 });
      world.edit(edits.at(-1));
    }
    await strike(frame);
    render();
    await nextTurn();
  }
  return edits;
}

/** Against a world that met no fault, every dig is in the world, drawn and solid. */
async function expectWhole(stage, edits) {
  const twin = await World.create(WOODS);
  twin.edit(edits);
  expect(stage.world.checksum()).toBe(twin.checksum());

  for (let dig = 0; dig < DIGS; dig += 3) stage.stream.addSource(at(placeOf(dig + 1).x, 0, 4));
  await stage.stream.whenIdle();
  for (let dig = 0; dig < DIGS; dig++) {
    const { x, z } = placeOf(dig);
    const ray = new Ray(new Vector3(x, 100, z), Vector3.Down());
    const drawn = stage.scene.multiPickWithRay(ray, (mesh) => stage.stream.terrainMeshes.includes(mesh));
    expect(drawn.map(({ pickedPoint }) => pickedPoint.y)).toEqual([expect.closeTo(twin.heightAt(x, z), 2)]);
    expect(Math.abs(stage.havokHeightAt(x, z) - twin.heightAt(x, z))).toBeLessThan(0.02);
  }
}

function errorsOf(stream) {
  const errors = [];
  stream.onErrorObservable.add((error) => errors.push(error.message));
  return errors;
}

describe("no edit is lost, and nothing hangs,", () => {
  it("when workers are killed in the middle of their jobs", async () => {
    let kills = 0;
    // A job that is blamed for three deaths is given up on, so none may be in the way of more than two.
    const deaths = new Map();
    const createWorker = () => {
      const worker = new Worker(WORKER_SOURCE, { eval: true });
      const [post, jobs] = [worker.postMessage.bind(worker), new Map()];
      worker.postMessage = (request, transfer) => {
        const { type, ticket, kind, input } = request;
        if (type === "job") jobs.set(ticket, JSON.stringify([kind, input?.address ?? input?.area]));
        post(request, transfer);
      };
      let results = 0;
      worker.on("message", ({ status, ticket }) => {
        jobs.delete(ticket);
        if (status !== "done" || ++results < 9 || kills >= 8) return;
        const names = new Set(jobs.values());
        if ([...names].some((name) => deaths.get(name) === 2)) return;
        for (const name of names) deaths.set(name, (deaths.get(name) ?? 0) + 1);
        results = -Infinity;
        kills++;
        void worker.terminate();
      });
      return worker;
    };
    const stage = await open({ workers: 2, createWorker });
    const errors = errorsOf(stage.stream);
    await expectWhole(
      stage,
      await walkAndDig(stage, (frame) => frame % 30 === 5 && stage.stream.whenReady()),
    );
    expect([kills, errors]).toEqual([8, []]);
  });

  it("when physics is turned off and on again", async () => {
    const stage = await open();
    await stage.stream.whenReady();
    const edits = await walkAndDig(stage, (frame) => {
      if (frame % 13 === 1) stage.scene.disablePhysicsEngine();
      // Every other time it is back within the frame.
      const isDue = frame % 13 === 3 || frame % 26 === 1;
      if (isDue && !stage.scene.getPhysicsEngine()) stage.enablePhysics();
    });
    // The walk ends with physics off.
    stage.enablePhysics();
    await expectWhole(stage, edits);
  });

  it("when the camera is replaced by one far away, and the old one is disposed", async () => {
    const stage = await open();
    const errors = errorsOf(stage.stream);
    const edits = await walkAndDig(stage, (frame) => {
      if (frame % 10 !== 4) return;
      const old = stage.scene.activeCamera;
      stage.scene.activeCamera = new FreeCamera("next", stage.above(3000, -frame * 50, 2), stage.scene);
      old.dispose();
      return frame % 40 === 4 && stage.stream.whenReady();
    });
    await expectWhole(stage, edits);
    expect(errors).toEqual([]);
    expect(stage.stream.terrainMeshes.filter(({ position }) => position.x > 1500).length).toBe(0);
  });

  it("when a save is loaded in the middle of a stroke", async () => {
    const stage = await open();
    const { world, stream } = stage;
    stage.camera.rotation.x = 1.2;
    const tool = new DigSession(stream, { tool: "raise", aim: "crosshair", amount: 3, radius: 3 });
    const edits = await walkAndDig(stage, async (frame) => {
      if (frame % 10 === 2) tool.press();
      if (frame % 10 !== 7) return;
      expect(tool.isPressed).toBe(true);
      await world.load(await world.save());
      expect(tool.isPressed).toBe(false);
      tool.release();
    });
    await expectWhole(stage, edits);
  });

  it.each([
    "onMeshAddedObservable",
    "onMeshRemovedObservable",
    "onScatterEnterObservable",
    "onScatterLeaveObservable",
  ])("when a listener of %s throws, and every mesh and item is still announced", async (name) => {
    const stage = await open();
    const { stream, scene } = stage;
    const [meshes, items] = [new Set(), new Set()];
    stream.onMeshAddedObservable.add(({ mesh }) => meshes.add(mesh));
    stream.onMeshRemovedObservable.add(({ mesh }) => meshes.delete(mesh));
    stream.onScatterEnterObservable.add(({ id }) => items.add(id));
    stream.onScatterLeaveObservable.add(({ id }) => items.delete(id));
    new Structure(stream, { type: "fence", path: { points: [at(0, 0, -9), at(100, 0, -9)] } });
    await stream.whenReady();

    let heard = 0;
    const faulty = stream[name].add(() => {
      if (heard++ % 2 === 0) throw new Error("The game's own fault.");
    });
    const thrown = new Set();
    const render = () => {
      try {
        scene.render();
      } catch (error) {
        thrown.add(error.message);
      }
    };
    const edits = await walkAndDig(stage, () => {}, render);
    while (stream.stats.pendingJobs > 0) await nextTurn().then(render);
    faulty.remove();
    expect([...thrown]).toEqual(["The game's own fault."]);

    await expectWhole(stage, edits);
    expect(stream.terrainMeshes.every((mesh) => meshes.has(mesh))).toBe(true);
    expect(items.size).toBeGreaterThan(10);
    stream.dispose();
    expect([meshes.size, items.size]).toEqual([0, 0]);
  });
});

it("a minute without frames is not held against a texture that is still loading", async () => {
  const warnings = captureWarnings();
  const { scene, stream, step } = await createStage(ROUGH, { camera: true, stream: { viewDistance: 30 } });
  stream.material.albedoTexture = new BaseTexture(scene);
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => vi.useRealTimers());
  const ready = stream.whenReady();
  const stepAfter = (ms) => (vi.advanceTimersByTime(ms), step());

  do stepAfter(16);
  while (stream.stats.pendingJobs > 0);
  [16, 60_000, 16].forEach(stepAfter);
  expect(warnings()).toEqual([]);
  Array(300).fill(100).forEach(stepAfter);
  await ready;
  expect(warnings()).toEqual([expect.stringContaining("not ready after 30 s")]);
});

describe("fast bodies stay out of the ground", () => {
  it("when a collision's listener throws in their steps", async () => {
    const stage = await createStage(CLIFFS);
    const balls = Array.from({ length: 100 }, (_, index) => {
      const ball = stage.addBall(stage.above(3 * index, 0, 2 + 0.23 * index), 0.05);
      ball.setLinearVelocity(new Vector3(0, -120, 90));
      ball.setCollisionCallbackEnabled(true);
      ball.getCollisionObservable().add(() => JSON.parse("{"));
      return ball;
    });
    const thrown = new Set();
    for (let step = 0; step < 20; step++) {
      try {
        stage.step();
      } catch (error) {
        thrown.add(error.name);
      }
      expect(balls.filter(({ transformNode }) => stage.clearance(transformNode.position) < 0).length).toBe(0);
    }
    expect([...thrown]).toEqual(["SyntaxError"]);
  });
});

describe("a stream leaves nothing behind", () => {
  it("when it goes with its scene, and no other listener misses the news", async () => {
    const { scene, world, stream } = await createStage(ROUGH, { camera: true });
    const other = new WorldStream(scene, world, { workers: 0 });
    const node = new TransformNode("flag", scene);
    const heard = [];
    new ImpactSession(stream);
    stream.onDisposeObservable.add(() => heard.push("stream"));
    new DigSession(stream);
    new Anchor(stream, node);
    node.onDisposeObservable.add(() => heard.push("node"));
    scene.onDisposeObservable.add(() => heard.push("scene"));
    node.dispose();
    scene.dispose();
    expect([other.isDisposed, heard]).toEqual([true, ["node", "stream", "scene"]]);
  });

  it("when it is disposed at any point of its loading", async () => {
    const { scene, havok, world } = await createStage(WOODS, { camera: true, stream: false });
    world.edit({ op: "dig", center: at(3, world.heightAt(3, 3), 3), radius: 3 });
    const options = { viewDistance: 100, workers: 0, frameBudgetMs: 4 };
    const first = new WorldStream(scene, world, options);
    let frames = 0;
    for (; frames === 0 || first.stats.pendingJobs > 0; frames++) first.update();
    first.dispose();
    const before = await census(scene, havok);

    for (let share = 0; share < 1; share += 1 / 12) {
      const stream = new WorldStream(scene, world, options);
      const waits = [stream.whenReady(), stream.whenIdle()].map((wait) => wait.catch(({ code }) => code));
      for (let frame = 0; frame < share * share * frames; frame++) stream.update();
      stream.dispose();
      for (const code of await Promise.all(waits)) expect([undefined, "disposed"]).toContain(code);
      expect(await census(scene, havok)).toEqual(before);
    }
  });

  it("when a listener throws while it is disposed", async () => {
    const { scene, havok, world } = await createStage(WOODS, { camera: true, stream: false });
    const load = async (faulty) => {
      const stream = new WorldStream(scene, world, { viewDistance: 100, workers: 1, frameBudgetMs: 20 });
      if (faulty) stream[faulty].add(() => JSON.parse("{"));
      const tool = new DigSession(stream);
      tool.ring.isVisible = true;
      new Structure(stream, { type: "fence", path: { points: [at(0, 0, -9), at(60, 0, -9)] } });
      await stream.whenIdle();
      return stream;
    };
    (await load()).dispose();
    const withoutFault = await census(scene, havok);
    for (const name of ["onMeshRemovedObservable", "onScatterLeaveObservable", "onDisposeObservable"]) {
      const stream = await load(name);
      expect(() => stream.dispose(), name).toThrow(SyntaxError);
      expect(await census(scene, havok), name).toEqual(withoutFault);
    }
  });
});
