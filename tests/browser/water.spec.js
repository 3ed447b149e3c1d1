import { COAST, RIVERS } from "../support/worlds.js";
import { expect, openTestPage, testInSharedTab as test } from "./fixtures.js";
import { installStudio } from "./studio.js";

test.beforeEach(async ({ page }) => {
  await openTestPage(page);
  await page.evaluate(installStudio);
});

const RED_COAST = {
  ...COAST,
  water: { seaLevel: 100, color: "#000080", shallowColor: "#008000", clarity: 1.5 },
  materials: [{ name: "bed", texture: "snow", color: "#800000" }],
};

for (const backend of ["WebGL2", "WebGPU"]) {
  test(`${backend} draws water that thickens from a clear shore, through the shallows' colour, to the deep's`, async ({
    page,
  }) => {
    const [land, edge, shallows, deep] = await page.evaluate(
      async ([definition, backend]) => {
        const studio = await globalThis.openStudio(definition, { backend });
        studio.scene.clearColor.set(0, 0, 0, 1);
        studio.stream.wind = { x: 0, z: 0 };
        studio.lookDownFrom(-35, 190, -6);
        const pixels = await studio.settle();
        return [5, -0.3, -12, -85].map((x) => studio.colorAt(pixels, x, 100, 0));
      },
      [RED_COAST, backend],
    );
    expect(land[0]).toBeGreaterThan(3 * Math.max(land[1], land[2]));
    expect(Math.abs(edge[0] - land[0])).toBeLessThan(0.15 * land[0]);
    expect(shallows[1]).toBeGreaterThan(Math.max(land[1], deep[1]) + 20);
    expect(deep[2]).toBeGreaterThan(3 * Math.max(deep[0], deep[1]));
  });
}

test("a river's picture moves downstream, and comes back whole after a lost context", async ({
  page,
  log,
}) => {
  const { along, against, restored, dry } = await page.evaluate(async (definition) => {
    const studio = await globalThis.openStudio(definition, { width: 128, height: 128 });
    const { scene, camera, stream, engine } = studio;
    stream.viewDistance = 60;
    stream.wind = { x: 0, z: 0 };
    scene.getAnimationRatio = () => 0;

    // The middle of the fastest, deepest water in a few chunks.
    const wet = [];
    stream.onMeshAddedObservable.add(({ mesh, kind }) => {
      const [positions, states] = ["position", "waterState"].map((name) => mesh.getVerticesData(name));
      for (let vertex = 0; kind === "water" && vertex < positions.length / 3; vertex++) {
        const [depth, flowX, flowZ] = states.subarray(4 * vertex);
        const place = mesh.position.add(studio.BABYLON.Vector3.FromArray(positions, 3 * vertex));
        if (depth > 0.4) wet.push({ place, flowX, flowZ, speed: Math.hypot(flowX, flowZ) });
      }
    });
    camera.position.set(-260, 30, -16);
    await stream.whenIdle();
    const { place, flowX, flowZ, speed } = wet.reduce((best, one) => (one.speed > best.speed ? one : best));
    camera.position.set(place.x, place.y + 4, place.z);
    camera.rotation.set(Math.PI / 2 - 1e-3, Math.atan2(flowX, flowZ), 0);
    await studio.settleUnread();

    // Downstream is up. The bed stands still, so it is taken out as the mean of all frames.
    const ROWS = 4;
    const metresPerRow = (8 * Math.tan(camera.fov / 2)) / 128;
    scene.getAnimationRatio = () => (60 * ROWS * metresPerRow) / speed;
    const frames = Array.from({ length: 16 }, () => studio.draw());
    const mean = frames[0].map((_, at) => frames.reduce((sum, frame) => sum + frame[at], 0) / frames.length);
    const likeness = (rows) => {
      let sum = 0;
      for (let frame = 1; frame < frames.length; frame++) {
        for (let at = 4 * 128 * 16; at < 4 * 128 * 112; at += 4) {
          const moved = at - 4 * 128 * rows;
          sum += (frames[frame - 1][at] - mean[at]) * (frames[frame][moved] - mean[moved]);
        }
      }
      return sum;
    };

    scene.getAnimationRatio = () => 0;
    const before = studio.draw();
    const lose = engine._gl.getExtension("WEBGL_lose_context");
    await new Promise((lost) => engine.onContextLostObservable.addOnce(lost) && lose.loseContext());
    await new Promise((resume) => setTimeout(resume));
    await new Promise((back) => engine.onContextRestoredObservable.addOnce(back) && lose.restoreContext());
    const restored = globalThis.meanDifference(before, await studio.settle());
    stream.waterMaterial.alpha = 0;
    return {
      along: likeness(ROWS),
      against: likeness(-ROWS),
      restored,
      dry: globalThis.meanDifference(before, await studio.settle()),
    };
  }, RIVERS);
  expect(along).toBeGreaterThan(1.5 * Math.max(against, 0));
  expect([restored < 0.5, dry > 5]).toEqual([true, true]);
  log.warnings = log.warnings.filter((warning) => !/context/i.test(warning));
});
