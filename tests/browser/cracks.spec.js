import { CLIFFS, FLAT } from "../support/worlds.js";
import { expect, openTestPage, testInSharedTab as test } from "./fixtures.js";
import { installStudio } from "./studio.js";

/** Runs in the page. Looks down steeply enough that any magenta is seen through the ground. It ends on more than `enough`. */
async function fly({ definition, first = 0, frames, hasSkirts = true, enough = Infinity, ...settings }) {
  const { BABYLON, World, WorldStream, createStage, paintPlain } = globalThis.kit;
  const { scene, camera, draw, width, height } = await createStage(settings);
  const world = await World.create(definition);
  const flyTo = (step) => {
    const frame = first + step;
    // Every other frame is taken from right over a border, where an upright skirt would be seen edge-on.
    const x = -400 + frame * 23;
    camera.position.set(frame % 2 ? 64 * Math.round(x / 64) : x, 190, 150 * Math.sin(frame / 7));
    camera.rotation.set(settings.rightHanded ? -0.62 : 0.62, frame * 0.45, 0);
  };
  flyTo(0);
  // A coarse setting puts many borders between levels close to the camera.
  const stream = new WorldStream(scene, world, { viewDistance: 2500, maxScreenError: 12, frameBudgetMs: 6 });
  paintPlain(stream.material);
  if (!hasSkirts)
    stream.onMeshAddedObservable.add(({ mesh }) => (mesh.subMeshes[0].indexCount = mesh.metadata.skirtStart));
  await stream.whenReady();

  // The software rasteriser loses about one pixel in four million to triangles that are nearly edge-on, in the middle
  // of a mesh whose vertices are shared. No geometry can prevent that, so those are told apart from cracks.
  const isInsideOneMesh = (x, y) => {
    const picks = [
      [0.4, 0.4],
      [0.6, 0.4],
      [0.4, 0.6],
      [0.6, 0.6],
    ].map(([dx, dy]) => scene.pick(x + dx, y + dy));
    return picks.every(
      ({ hit, pickedMesh, faceId }) => hit && pickedMesh === picks[0].pickedMesh && faceId < 64 * 64 * 2,
    );
  };

  const result = { magenta: 0, droppedSlivers: 0, swaps: 0, busyFrames: 0, levels: new Set() };
  stream.onMeshRemovedObservable.add(() => result.swaps++);
  for (let frame = 0; frame < frames && result.magenta <= enough; frame++) {
    flyTo(frame);
    // A new light means a new shader, in mid-flight.
    if (frame === 4) new BABYLON.PointLight("lamp", camera.position, scene);
    const pixels = draw();
    const isMagenta = (at) =>
      pixels[at * 4 + 3] < 255 || Math.min(pixels[at * 4], pixels[at * 4 + 2]) > pixels[at * 4 + 1] + 60;
    for (let at = 0; at < width * height; at++) {
      if (!isMagenta(at)) continue;
      const isLone = ![at - 1, at + 1, at - width, at + width].some(isMagenta);
      if (isLone && isInsideOneMesh(at % width, Math.floor(at / width))) result.droppedSlivers++;
      else result.magenta++;
    }
    if (stream.stats.pendingJobs > 0) result.busyFrames++;
    for (const mesh of stream.terrainMeshes)
      if (camera.isInFrustum(mesh)) result.levels.add(mesh.metadata.level);
    // Frames that are not drawn, in which the stream moves on. It swaps some chunks, however slow its workers are.
    const swapsDue = result.swaps + 8;
    for (let tick = 0; tick < 3 || (result.swaps < swapsDue && stream.stats.pendingJobs > 0); tick++)
      await new Promise((resume) => setTimeout(() => resume(stream.update()), 5));
  }
  return { ...result, levels: result.levels.size, isWebGpu: scene.getEngine().isWebGPU };
}

// Each backend flies one half of the course.
for (const [half, backend] of ["WebGL2", "WebGPU"].entries()) {
  for (const [rightHanded, frames] of [
    [false, 20],
    [true, 8],
  ]) {
    test(`no frame of a flight over cliffs shows the background: ${backend}, ${rightHanded ? "right" : "left"}-handed`, async ({
      page,
    }) => {
      await openTestPage(page);
      const flight = await page.evaluate(fly, {
        definition: CLIFFS,
        backend,
        rightHanded,
        first: half * frames,
        frames,
      });
      expect(flight).toMatchObject({ magenta: 0, isWebGpu: backend === "WebGPU" });
      expect(flight.droppedSlivers).toBeLessThan(5);
      expect(flight.swaps).toBeGreaterThan(frames / 2);
      expect(flight.busyFrames).toBeGreaterThan(frames / 4);
      expect(flight.levels).toBeGreaterThan(2);
    });
  }
}

test("the same flight does show the background once the skirts are cut off", async ({ page }) => {
  await openTestPage(page);
  expect(
    (await page.evaluate(fly, { definition: CLIFFS, frames: 8, hasSkirts: false, enough: 20 })).magenta,
  ).toBeGreaterThan(20);
});

// This draws without multisampling. With it, the software rasteriser takes a sample's depth from the wrong side of
// its pixel along x, so that even a triangle that lies wholly behind another shows as an upright hairline.
test("a skirt between equal neighbours stays hidden from an eye that looks along it", async ({ page }) => {
  await openTestPage(page);
  await page.evaluate(installStudio);
  const changed = await page.evaluate(async (definition) => {
    const streamOptions = () => ({ viewDistance: 30 });
    const { camera, stream, settleUnread, draw } = await globalThis.openStudio(definition, { streamOptions });
    stream.world.edit({ op: "fill", center: { x: 0.4, y: 0, z: 9 }, radius: 3 });
    stream.world.edit({ op: "dig", center: { x: -0.3, y: 1, z: 6 }, radius: 1.2 });
    camera.position.set(0, 3, 0);
    camera.rotation.set(0.5, 0.01, 0);
    await settleUnread();
    return [0.03, -0.1].map((x) => {
      camera.position.x = x;
      const [without, whole] = [false, true].map((hasSkirts) => {
        for (const mesh of stream.terrainMeshes)
          mesh.subMeshes[0].indexCount = hasSkirts ? mesh.getTotalIndices() : mesh.metadata.skirtStart;
        return draw();
      });
      return whole.filter((value, at) => at % 4 === 1 && Math.abs(value - without[at]) > 4).length;
    });
  }, FLAT);
  expect(Math.max(...changed)).toBeLessThan(5);
});
