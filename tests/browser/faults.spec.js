/** What only a real graphics context can show. `npm run soak` runs all of it, and `npm test` what no other test covers. */
import { ROUGH } from "../support/worlds.js";
import { expect, openTestPage, testInSharedTab as test } from "./fixtures.js";
import { installStudio } from "./studio.js";

const WOODS = { ...ROUGH, scatter: [{ name: "conifer", spacing: 25 }] };

test.beforeEach(async ({ page }) => {
  await openTestPage(page);
  await page.evaluate(installStudio);
});

for (const backend of ["WebGL2", "WebGPU"]) {
  test(`${backend}: a context lost in mid-load, with a dig meanwhile, ends in the picture that no loss gives`, async ({
    page,
    log,
  }, { project }) => {
    test.skip(backend === "WebGL2" && project.name !== "soak", "Other tests lose a WebGL2 context.");
    const { byLoss, byDig } = await page.evaluate(
      async ([definition, backend]) => {
        const next = (observable) => new Promise((resume) => observable.addOnce(resume));
        const open = async () => {
          const streamOptions = () => ({ viewDistance: 60 });
          const studio = await globalThis.openStudio(definition, {
            backend,
            width: 128,
            height: 72,
            streamOptions,
          });
          const { world } = Object.assign(studio.stream, { wind: { x: 0, z: 0 } });
          const center = { x: 0, y: world.heightAt(0, 0), z: 0 };
          studio.lookDownFrom(0, center.y + 30, 0);
          return { ...studio, dig: () => world.edit({ op: "dig", center, radius: 8 }) };
        };

        const calm = await open();
        const whole = await calm.settle();
        calm.dig();
        const dug = await calm.settle();
        calm.engine.dispose();

        const { engine, stream, dig, settle, settleUnread } = await open();
        const context = engine._gl?.getExtension("WEBGL_lose_context");
        const [idle, lost, restored] = [
          stream.whenIdle(),
          next(engine.onContextLostObservable),
          next(engine.onContextRestoredObservable),
        ];
        await next(stream.onMeshAddedObservable);
        if (context) context.loseContext();
        else engine._device.destroy();
        await lost;
        dig();
        // Babylon asks for a new WebGPU device by itself.
        for (let frame = 0; context && frame < 100; frame++)
          await new Promise((resume) => setTimeout(resume, 15));
        context?.restoreContext();
        await Promise.all([restored, idle]);
        await settleUnread();
        return {
          byLoss: globalThis.meanDifference(dug, await settle()),
          byDig: globalThis.meanDifference(dug, whole),
        };
      },
      [WOODS, backend],
    );
    expect(byLoss).toBeLessThan(0.5);
    expect(byDig).toBeGreaterThan(2);
    log.warnings = log.warnings.filter((warning) => !/context/i.test(warning));
  });
}

test("streams that come and go give back their textures, buffers, programs and workers", async ({ page }, {
  project,
}) => {
  test.skip(project.name !== "soak", "The engine's soak has the short form.");
  const [first, last] = await page.evaluate(
    async ([definition, count]) => {
      const { BABYLON, World, WorldStream, createStage, loadHavok, census } = globalThis.kit;
      const { engine, scene, sun, draw } = await createStage({ width: 64, height: 36 });
      const gl = engine.getRenderingCanvas().getContext("webgl2");
      const alive = {};
      for (const kind of ["Buffer", "Texture", "Program", "VertexArray", "Framebuffer"]) {
        const objects = (alive[kind] = new Set());
        const [create, remove] = [gl[`create${kind}`].bind(gl), gl[`delete${kind}`].bind(gl)];
        gl[`create${kind}`] = (object = create()) => (objects.add(object), object);
        gl[`delete${kind}`] = (object) => (objects.delete(object), remove(object));
      }
      const havok = await loadHavok();
      scene.enablePhysics(undefined, new BABYLON.HavokPlugin(false, havok));
      const shadows = new BABYLON.ShadowGenerator(64, sun);
      const world = await World.create(definition);
      world.edit({ op: "dig", center: { x: 0, y: world.heightAt(0, 0), z: 0 }, radius: 4 });
      const counts = [];
      for (let round = 0; round < count; round++) {
        const stream = new WorldStream(scene, world, { viewDistance: 60, frameBudgetMs: 20 });
        stream.addShadowGenerator(shadows);
        await stream.whenIdle();
        draw();
        await scene.whenReadyAsync(true);
        draw();
        const programsInUse = alive.Program.size;
        stream.dispose();
        draw();
        const left = await census(scene, havok);
        // Babylon keeps some shaders for the next stream. They are counted as programs.
        delete left.observers["engine.onReleaseEffectsObservable"];
        for (const [kind, { size }] of Object.entries(alive)) if (kind !== "Program") left[kind] = size;
        counts.push({ left, programsInUse, programsLeft: alive.Program.size });
      }
      return [counts[0], counts.at(-1)];
    },
    [{ ...WOODS, water: { seaLevel: -6 } }, 100],
  );
  expect(last.left).toEqual(first.left);
  expect(last.programsLeft).toBeLessThan(first.programsInUse);
  await expect.poll(() => page.workers().length).toBe(0);
});
