import { setTimeout as sleep } from "node:timers/promises";
import { test as base, expect } from "@playwright/test";
import { ROUGH } from "../support/worlds.js";
import { plainTab } from "./plain-tab.js";
import { installStudio } from "./studio.js";

const test = base.extend({ tab: plainTab });

test("a tab that is hidden in mid-load, and then frozen, keeps its edits and drops nothing through the ground", async ({
  tab,
}, { project }) => {
  // It is frozen for longer than a worker may be silent.
  const [hiddenMs, frozenMs] = project.name === "soak" ? [60_000, 60_000] : [1000, 7000];
  await expect.poll(() => tab.evaluate(() => "kit" in globalThis).catch(() => false)).toBe(true);
  await tab.evaluate(installStudio);
  await tab.evaluate(async (definition) => {
    let workers = 0;
    globalThis.Worker = new Proxy(Worker, { construct: (Real, parts) => (workers++, new Real(...parts)) });
    const streamOptions = () => ({ workers: 1, viewDistance: 300 });
    const studio = (globalThis.studio = await globalThis.openStudio(definition, {
      width: 32,
      height: 18,
      streamOptions,
    }));
    const { BABYLON, engine, scene, stream } = studio;
    const { world } = stream;
    scene.enablePhysics(undefined, new BABYLON.HavokPlugin(true, await globalThis.kit.loadHavok()));
    studio.lookDownFrom(0, 30, 0);
    Object.assign(studio, { events: [], countWorkers: () => workers });
    for (const type of ["visibilitychange", "freeze", "resume"])
      document.addEventListener(type, () => studio.events.push(`${type} ${document.visibilityState}`));
    const hide = () => {
      world.edit({ op: "dig", center: { x: 0, y: world.heightAt(0, 0), z: 0 }, radius: 4 });
      studio.ball = new BABYLON.TransformNode("ball", scene);
      studio.ball.position.set(0, world.heightAt(0, 0) + 3, 0);
      const { body } = new BABYLON.PhysicsAggregate(studio.ball, BABYLON.PhysicsShapeType.SPHERE, {
        mass: 1,
        radius: 0.1,
        extents: BABYLON.Vector3.One(),
        center: BABYLON.Vector3.Zero(),
      });
      body.setLinearVelocity(new BABYLON.Vector3(0, -100, 0));
      // This asks for more ground, and nobody waits for it.
      stream.addSource({ x: 900, y: 0, z: 0 }, { viewRadius: 50 });
      stream.update();
      studio.pendingJobs = stream.stats.pendingJobs;
    };
    document.addEventListener("visibilitychange", hide, { once: true });
    engine.runRenderLoop(() => scene.render());
    await new Promise((resume) => stream.onMeshAddedObservable.addOnce(resume));
  }, ROUGH);

  await tab.hide();
  await expect.poll(() => tab.evaluate(() => globalThis.studio.events.length)).toBe(1);
  await sleep(hiddenMs);
  await tab.freeze();
  await sleep(frozenMs);
  await tab.show();

  const after = await tab.evaluate(async () => {
    const { BABYLON, scene, stream, ball, events, pendingJobs, countWorkers } = globalThis.studio;
    const buried = [];
    for (let frame = 0; frame < 5; frame++) {
      await new Promise((resume) => scene.onAfterRenderObservable.addOnce(resume));
      if (stream.world.isSolid(ball.position)) buried.push(frame);
    }
    scene.getEngine().stopRenderLoop();
    await stream.whenIdle();
    const ray = new BABYLON.Ray(new BABYLON.Vector3(0.3, 99, 0.2), BABYLON.Vector3.Down());
    const { pickedPoint } = scene.pickWithRay(ray, (mesh) => stream.terrainMeshes.includes(mesh));
    const miss = pickedPoint.y - stream.world.heightAt(0.3, 0.2);
    return {
      events,
      wasLoading: pendingJobs > 0,
      revision: stream.world.revision,
      buried,
      miss,
      workers: countWorkers(),
    };
  });
  expect(after).toEqual({
    events: ["visibilitychange hidden", "freeze hidden", "resume hidden", "visibilitychange visible"],
    wasLoading: true,
    revision: 1,
    buried: [],
    workers: 1,
    miss: expect.closeTo(0, 2),
  });
  expect(tab.problems).toEqual([]);
});
