import { World } from "babylon-worldstream/core";
import { randomEdit } from "../support/random-edit.js";
import { CAVERNOUS, FLAT, LAYERED, ROUGH, seededRandom } from "../support/worlds.js";
import { expect, openTestPage, test as testInOwnTab, testInSharedTab as test } from "./fixtures.js";

/**
 * Runs in the page. A trench and deep pits cross every border between levels, while more are dug. Each view is of nothing
 * but ground: down into the trench, or along a tunnel. It ends on more than `enough` pixels of background.
 */
async function lookIntoCraters({ definition, hasSkirts = true, enough = Infinity, ...settings }) {
  const { BABYLON, World, WorldStream, createStage, paintPlain } = globalThis.kit;
  const { scene, camera, draw, width, height } = await createStage(settings);
  const world = await World.create(definition);
  const point = (x, z, depth = 0) => ({ x, y: world.heightAt(x, z) - depth, z });
  const along = (depth, z) =>
    Array.from({ length: 30 }, (_, step) => point(10 * step - 20, z + 3 * Math.sin(step), depth));
  const tunnel = {
    op: "dig",
    center: { x: -9, y: -60, z: 1 },
    radius: 4,
    shape: { type: "capsule", to: { x: 300, y: -60, z: 1 } },
  };
  world.edit([
    ...[32, 64, 96, 128, 192, 256].map((x) => ({ op: "dig", center: point(x + 1, -15, 6), radius: 11 })),
    { op: "stroke", brush: { op: "dig", radius: 5 }, paths: [along(3, 9)] },
    tunnel,
  ]);
  const stream = new WorldStream(scene, world, {
    followActiveCamera: false,
    viewDistance: 600,
    frameBudgetMs: 8,
  });
  paintPlain(stream.material);
  // The source sees so coarsely that borders lie close together, and the camera is free to go and look at them.
  stream.maxScreenError = 200;
  stream.addSource({ x: 0, y: 0, z: 0 });
  if (!hasSkirts)
    stream.onMeshAddedObservable.add(({ mesh }) => (mesh.subMeshes[0].indexCount = mesh.metadata.skirtStart));
  await stream.whenIdle();

  const result = { magenta: 0, lone: 0, levels: new Set() };
  camera.minZ = 0.2;
  for (let view = 0; view < 24 && result.magenta <= enough; view++) {
    const x = [32, 64, 96, 128, 192, 256][view % 6];
    const side = view % 12 < 6 ? 1 : -1;
    const isInTunnel = view >= 18;
    const target = isInTunnel ? { x, y: -60, z: 1 } : point(x, view < 12 ? -15 : 9);
    camera.position.set(x + side * 9, target.y + (isInTunnel ? 0 : 26), target.z + 0.4);
    camera.setTarget(new BABYLON.Vector3(target.x, target.y, target.z));
    if (!isInTunnel) world.edit({ op: "dig", center: point(x - side * 2, target.z + 2), radius: 3 });
    for (let tick = 0; tick < view % 4; tick++)
      await new Promise((resume) => setTimeout(() => resume(stream.update()), 20));
    const pixels = draw();
    const isMagenta = (at) =>
      pixels[at * 4 + 3] < 255 || Math.min(pixels[at * 4], pixels[at * 4 + 2]) > 200 + pixels[at * 4 + 1];
    for (let at = 0; at < width * height; at++) {
      if (isMagenta(at))
        result[[at - 1, at + 1, at - width, at + width].some(isMagenta) ? "magenta" : "lone"]++;
    }
    for (const mesh of stream.terrainMeshes) if (mesh.hasVolume) result.levels.add(mesh.metadata.level);
  }
  return { ...result, levels: result.levels.size };
}

const LAYERED_HILLS = {
  ...ROUGH,
  materials: LAYERED.materials,
  underground: LAYERED.underground.slice(0, 2),
};

for (const backend of ["WebGL2", "WebGPU"]) {
  test(`no background shows through craters and tunnels on the borders between levels: ${backend}`, async ({
    page,
  }) => {
    await openTestPage(page);
    const seen = await page.evaluate(lookIntoCraters, { definition: LAYERED_HILLS, backend });
    expect(seen.magenta).toBe(0);
    // As in the flight over cliffs, the software rasteriser drops about one pixel in a million.
    expect(seen.lone).toBeLessThan(4);
    expect(seen.levels).toBeGreaterThan(2);
  });

  test(`fresh faces, fills and paint are drawn in their materials, through reused meshes: ${backend}`, async ({
    page,
  }) => {
    await openTestPage(page);
    const colours = await page.evaluate(
      async ([definition, backend]) => {
        const { BABYLON, World, WorldStream, createStage } = globalThis.kit;
        const { scene, camera, draw, drawUnread, width, height } = await createStage({
          backend,
          width: 192,
          height: 108,
        });
        const world = await World.create(definition);
        camera.position.set(8, 22, 8);
        camera.rotation.set(Math.PI / 2, 0, 0);
        scene.getLightByName("sun").direction = BABYLON.Vector3.Down();
        const stream = new WorldStream(scene, world, { viewDistance: 60, frameBudgetMs: 20 });
        for (const edit of [
          { op: "dig", center: { x: 8, y: 0, z: 8 }, radius: 2 },
          { op: "dig", center: { x: 8, y: 0, z: 8 }, radius: 4 },
          { op: "fill", center: { x: 14, y: 1, z: 8 }, radius: 1.5, material: "sand" },
          { op: "dig", center: { x: 2, y: 0, z: 2 }, radius: 1 },
          { op: "paint", center: { x: 2, y: 0, z: 8 }, radius: 1, material: "rock" },
        ]) {
          world.edit(edit);
          await stream.whenIdle();
          drawUnread();
        }
        world.undo();
        world.redo();
        await stream.whenIdle();
        const pixels = draw();
        return [8, 11.3, 14, 2, 18].map((x) => {
          const point = new BABYLON.Vector3(x, world.heightAt(x, 8), 8);
          const at = BABYLON.Vector3.Project(
            point,
            BABYLON.Matrix.Identity(),
            scene.getTransformMatrix(),
            camera.viewport.toGlobal(width, height),
          );
          const [r, g, b] = pixels.subarray(4 * (Math.round(at.y) * width + Math.round(at.x)));
          return [r, g, b].map((part) => Number(part > 0.6 * Math.max(r, g, b))).join("");
        });
      },
      [LAYERED, backend],
    );
    // Blue rock at the bottom, red soil up the side, yellow sand, blue paint and green grass.
    expect(colours).toEqual(["001", "100", "110", "001", "010"]);
  });
}

test("the same craters do show the background once the skirts are cut off", async ({ page }) => {
  await openTestPage(page);
  const seen = await page.evaluate(lookIntoCraters, {
    definition: LAYERED_HILLS,
    hasSkirts: false,
    enough: 100,
  });
  expect(seen.magenta).toBeGreaterThan(100);
});

test("Chromium makes of the same edits the bits that Node does, and reads Node's save", async ({ page }) => {
  const world = await World.create(CAVERNOUS);
  const random = seededRandom(7);
  const edits = Array.from({ length: 150 }, () => {
    const edit = randomEdit(world, random, 12);
    world.edit(edit);
    return edit;
  });
  await openTestPage(page);
  const checksums = await page.evaluate(
    async ([definition, edits, save]) => {
      const [replayed, loaded] = await Promise.all([1, 2].map(() => globalThis.kit.World.create(definition)));
      replayed.edit(edits);
      await loaded.load(Uint8Array.from(save));
      return [replayed.checksum(), loaded.checksum()];
    },
    [CAVERNOUS, edits, [...(await world.save())]],
  );
  expect(checksums).toEqual([world.checksum(), world.checksum()]);
});

testInOwnTab(
  "an autosave in IndexedDB outlasts a reload, and a full disk is reported and spares it",
  async ({ page }) => {
    const open = async () => {
      await openTestPage(page);
      return page.evaluate(async (definition) => {
        const { Autosave, browserStore, World } = globalThis.kit;
        const world = await World.create(definition);
        Object.assign(globalThis, {
          world,
          autosave: await Autosave.open(world, browserStore("test"), { delayMs: 1e6 }),
        });
        return world.checksum();
      }, FLAT);
    };
    const digAndSave = (count) =>
      page.evaluate(async (count) => {
        const { world, autosave } = globalThis;
        for (let x = 0; x < count; x++)
          world.edit({ op: "dig", center: { x: 3.1 * x, y: 0, z: x / 7 }, radius: 3 });
        return autosave.flush().then(
          () => world.checksum(),
          (error) => error.code,
        );
      }, count);

    // The browser reads its quota once, so this comes before the first write.
    const devTools = await page.context().newCDPSession(page);
    await devTools.send("Storage.overrideQuotaForOrigin", {
      origin: new URL(process.env.TEST_PAGE_URL).origin,
      quotaSize: 150_000,
    });
    await open();
    const saved = await digAndSave(2);
    expect(await open()).toBe(saved);
    expect(await digAndSave(600)).toBe("limit-exceeded");
    await page.evaluate(() => globalThis.autosave.dispose().catch(() => {}));
    expect(await open()).toBe(saved);
  },
);

testInOwnTab.describe("a DigSession on a canvas", () => {
  testInOwnTab.use({ hasTouch: true });

  testInOwnTab.beforeEach(async ({ page }) => {
    await openTestPage(page);
    await page.evaluate(async (definition) => {
      const { BABYLON, DigSession, World, WorldStream, createStage } = globalThis.kit;
      const { scene, engine } = await createStage();
      Object.assign(engine.getRenderingCanvas().style, { position: "fixed", left: "40px", top: "20px" });
      const camera = (scene.activeCamera = new BABYLON.ArcRotateCamera(
        "orbit",
        -Math.PI / 2,
        1.3,
        20,
        BABYLON.Vector3.Zero(),
        scene,
      ));
      camera.attachControl();
      const world = await World.create(definition);
      const session = new DigSession(new WorldStream(scene, world, { viewDistance: 0 }), {
        tool: "raise",
        radius: 1,
      });
      globalThis.look = () => {
        scene.render();
        return {
          isRaised: [-3, 0, 3].map((x) => world.heightAt(x, 0) > 0),
          revision: world.revision,
          hasTurned: camera.alpha !== -Math.PI / 2,
          ring: session.ring.isEnabled(),
        };
      };
    }, FLAT);
  });
  const look = (page) => page.evaluate(() => globalThis.look());

  testInOwnTab(
    "follows the mouse, keeps the camera still meanwhile, and leaves it a drag on the sky",
    async ({ page }) => {
      await page.mouse.move(160, 110);
      expect(await look(page)).toMatchObject({ ring: true, revision: 0 });
      await page.mouse.down();
      await page.mouse.move(240, 110, { steps: 3 });
      expect(await look(page)).toMatchObject({ isRaised: [true, true, true], revision: 0 });
      await page.mouse.up();
      expect(await look(page)).toMatchObject({ isRaised: [true, true, true], revision: 1, hasTurned: false });

      await page.mouse.move(160, 25);
      await page.mouse.down();
      await page.mouse.move(240, 25, { steps: 3 });
      await page.mouse.up();
      expect(await look(page)).toMatchObject({ revision: 1, hasTurned: true, ring: false });
    },
  );

  testInOwnTab(
    "follows a finger, and takes the stroke back when the system cancels the touch",
    async ({ page }) => {
      const devTools = await page.context().newCDPSession(page);
      const touch = async (type, x) => {
        await devTools.send("Input.dispatchTouchEvent", { type, touchPoints: x ? [{ x, y: 110 }] : [] });
        await page.evaluate(() => new Promise((resume) => requestAnimationFrame(resume)));
        return look(page);
      };
      await touch("touchStart", 160);
      expect((await touch("touchMove", 240)).isRaised).toEqual([true, true, true]);
      expect(await touch("touchCancel")).toMatchObject({ isRaised: [false, false, false], revision: 0 });
      await touch("touchStart", 200);
      expect(await touch("touchEnd")).toEqual({
        isRaised: [false, true, false],
        revision: 1,
        hasTurned: false,
        ring: false,
      });
    },
  );
});
