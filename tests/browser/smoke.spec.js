import { FLAT } from "../support/worlds.js";
import { expect, openTestPage, testInSharedTab as test } from "./fixtures.js";
import { installStudio } from "./studio.js";

/** Runs in the page: white smoke that stands still, over plain ground, against black. */
function installSmokeStudio() {
  globalThis.openSmokeStudio = async (definition, settings) => {
    const smoke = { color: "#ffffff", clarity: 0.3 };
    const studio = await globalThis.openStudio(
      { ...definition, smoke },
      { width: 64, height: 48, ...settings },
    );
    const { BABYLON, scene, camera, stream } = studio;
    Object.assign(stream, { advancesWorld: false, viewDistance: 64 });
    globalThis.kit.paintPlain(stream.material);
    scene.clearColor.set(0, 0, 0, 1);
    scene.getAnimationRatio = () => 0;
    camera.minZ = 0.1;
    const point = ([x, y, z]) => new BABYLON.Vector3(x, y, z);
    return {
      ...studio,
      release: (center, volume) => stream.world.edit({ op: "smoke", center: point(center), volume }),
      dig: (center, size) =>
        stream.world.edit({
          op: "dig",
          center: point(center),
          radius: 2,
          shape: { type: "box", size: point(size) },
        }),
      look(from, to) {
        camera.position.copyFrom(point(from));
        camera.setTarget(point(to));
        return studio.settle();
      },
    };
  };
}

test.beforeEach(async ({ page }) => {
  await openTestPage(page);
  await page.evaluate(installStudio);
  await page.evaluate(installSmokeStudio);
});

for (const backend of ["WebGL2", "WebGPU"]) {
  test(`${backend} hides smoke behind rock and meshes, lights it in a cave only by lamps, and shows it vent`, async ({
    page,
  }) => {
    const seen = await page.evaluate(
      async ([definition, backend]) => {
        const studio = await globalThis.openSmokeStudio(definition, { backend });
        const { BABYLON, scene, stream, look, dig, release, colorAt } = studio;
        const { meanDifference } = globalThis;
        // Two rooms, with half a metre of rock between them.
        dig([-1.75, -14, 0], [6, 4, 6]);
        dig([4.75, -14, 0], [6, 4, 6]);
        const lamp = new BABYLON.PointLight("lamp", new BABYLON.Vector3(-2, -14, 0), scene);
        lamp.intensity = 60;
        const fromAbove = () => look([0, 4, -4], [-2, -14, 0]);
        const fromNextRoom = () => look([3.5, -14, 0], [0, -14, 0]);
        const clear = [await fromAbove(), await fromNextRoom()];
        release([-2, -14, 0], 500);
        const leaks = [
          meanDifference(clear[0], await fromAbove()),
          meanDifference(clear[1], await fromNextRoom()),
        ];

        const lit = colorAt(await look([-2, -14, -2], [-2, -14, 3]), -2, -14, 3);
        lamp.intensity = 0;
        const dark = colorAt(studio.draw(), -2, -14, 3);

        dig([-2, -6, 0], [3, 14, 3]);
        for (let second = 0; second < 10; second++) {
          release([-2, -14, 0], 30);
          stream.world.advance(1);
        }
        const plume = colorAt(await look([-2, 3, -10], [-2, 3, 0]), -2, 3, 0);
        const card = BABYLON.CreateBox("card", { size: 2 }, scene);
        card.material = Object.assign(new BABYLON.StandardMaterial("red", scene), { disableLighting: true });
        card.material.emissiveColor.set(1, 0, 0);
        card.position.set(-2, 3, -5);
        const before = colorAt(await studio.settle(), -2, 3, 0);
        card.position.z = 5;
        card.scaling.setAll(2);
        const behind = colorAt(studio.draw(), -2, 3, 0);
        stream.world.advance(200);
        await studio.settleUnread();
        return { leaks, lit, dark, plume, before, behind, isDrawn: scene.getMeshByName("smoke").isEnabled() };
      },
      [{ ...FLAT, cellSize: 0.5 }, backend],
    );
    expect(seen.leaks).toEqual([0, 0]);
    expect(Math.min(...seen.lit)).toBeGreaterThan(150);
    expect(Math.max(...seen.dark)).toBeLessThan(25);
    expect(Math.min(...seen.plume)).toBeGreaterThan(60);
    expect(seen.before).toEqual([255, 0, 0]);
    expect(seen.behind[1]).toBeCloseTo(seen.plume[1], 0);
    expect(seen.behind[0]).toBeLessThan(230);
    expect(seen.isDrawn).toBe(false);
  });
}

test("a cloud hides as much as `smokeAt` and the law of Beer and Lambert say, while it thins", async ({
  page,
}) => {
  const ratios = await page.evaluate(async (definition) => {
    const studio = await globalThis.openSmokeStudio(definition, { width: 48, height: 48 });
    const { BABYLON, scene, camera, stream, look, release } = studio;
    const { world } = stream;
    await world.redefine({ ...definition, smoke: { color: "#000000", clarity: 1 } });
    scene.clearColor.set(1, 1, 1, 1);
    Object.assign(camera, { orthoLeft: -12, orthoRight: 12, orthoBottom: -12, orthoTop: 12 });
    camera.mode = BABYLON.Camera.ORTHOGRAPHIC_CAMERA;
    release([0, 20, 0], 200);
    const metres = Array.from({ length: 24 }, (_, at) => at - 12);
    const sum = (values, valueOf) => values.reduce((total, value, at) => total + valueOf(value, at), 0);
    const ratios = [];
    for (const middle of [20, 26, 32]) {
      const pixels = await look([0, middle, -20], [0, middle, 0]);
      const drawn = sum(pixels, (value, at) => (at % 4 === 0 ? (1 - value / 255) / 4 : 0));
      const depthAt = (x, y) => sum(metres, (z) => world.smokeAt({ x, y: middle + y, z }));
      ratios.push(drawn / sum(metres, (x) => sum(metres, (y) => 1 - Math.exp(-depthAt(x, y)))));
      world.advance(3);
    }
    return ratios;
  }, FLAT);
  // Billows gather some of it, and leave gaps.
  for (const ratio of ratios) expect(Math.abs(ratio - 1)).toBeLessThan(0.2);
});

test("smoke is drawn where it is: far from the origin, right-handed, with reversed depth, and through an orthographic camera", async ({
  page,
}) => {
  const views = await page.evaluate(async (definition) => {
    const engineOptions = { useLargeWorldRendering: true };
    const studio = await globalThis.openSmokeStudio(definition, { rightHanded: true, engineOptions });
    const { BABYLON, engine, camera, look, release, colorAt } = studio;
    engine.useReverseDepthBuffer = true;
    const x = 700_000;
    release([x + 4, 7, 0], 30);
    release([x - 4, 1, 0], 30);
    const read = (pixels) =>
      [
        [4, 7],
        [-4, 7],
        [-4, 1.5],
        [-4, -1.5],
      ].map(([aside, y]) => colorAt(pixels, x + aside, y, 0)[2] > 100);
    const perspective = read(await look([x, 3, 18], [x, 3, 0]));
    Object.assign(camera, { orthoLeft: -9, orthoRight: 9, orthoBottom: -7, orthoTop: 7 });
    camera.mode = BABYLON.Camera.ORTHOGRAPHIC_CAMERA;
    return [perspective, read(await studio.settle())];
  }, FLAT);
  expect(views).toEqual([0, 1].map(() => [true, false, true, false]));
});

test("smoke is not drawn under water, takes a new colour, outlives a lost context, and goes with its stream", async ({
  page,
  log,
}) => {
  const seen = await page.evaluate(
    async (definition) => {
      const studio = await globalThis.openSmokeStudio(definition);
      const { scene, engine, stream, look, release, colorAt } = studio;
      const { world } = stream;
      stream.waterMaterial.alpha = 0;
      release([0, 10, 0], 200);
      const pixels = await look([0, 10, -12], [0, 10, 0]);
      const [over, under] = [11.8, 8.5].map((y) => colorAt(pixels, 0, y, 0));
      await world.redefine({ ...world.definition, smoke: { ...world.definition.smoke, color: "#00ff00" } });
      const green = await studio.settle();

      const lose = engine._gl.getExtension("WEBGL_lose_context");
      await new Promise((lost) => engine.onContextLostObservable.addOnce(lost) && lose.loseContext());
      await new Promise((resume) => setTimeout(resume));
      await new Promise((back) => engine.onContextRestoredObservable.addOnce(back) && lose.restoreContext());
      const restored = globalThis.meanDifference(green, await studio.settle());
      const names = () =>
        [...scene.meshes, ...scene.materials, ...scene.textures].filter(({ name }) => /smoke/.test(name))
          .length;
      const owned = names();
      stream.dispose();
      return { over, under, green: colorAt(green, 0, 11.8, 0), restored, owned, left: names() };
    },
    { ...FLAT, water: { seaLevel: 10 } },
  );
  expect(Math.min(...seen.over)).toBeGreaterThan(80);
  expect(seen.under[2]).toBeLessThan(55);
  expect(seen.green[1]).toBeGreaterThan(80 + Math.max(seen.green[0], seen.green[2]));
  expect([seen.restored < 0.1, seen.owned, seen.left]).toEqual([true, 4, 0]);
  log.warnings = log.warnings.filter((warning) => !/context/i.test(warning));
});
