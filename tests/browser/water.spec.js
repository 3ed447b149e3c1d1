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

for (const backend of ["WebGL2", "WebGPU"]) {
  test(`${backend} joins a moat to the sea without a seam, and fogs a diving camera up to the surface`, async ({
    page,
  }) => {
    const seen = await page.evaluate(
      async ([definition, backend]) => {
        const streamOptions = () => ({ viewDistance: 150, quality: "low", advancesWorld: false });
        const studio = await globalThis.openStudio(definition, {
          backend,
          width: 160,
          height: 90,
          streamOptions,
        });
        const { scene, stream, camera, BABYLON, colorAt } = studio;
        scene.clearColor.set(0, 0, 0, 1);
        scene.getAnimationRatio = () => 0;
        studio.lookDownFrom(-10, 150, -3);
        const places = [-38, -33, -28, -23].map((x) => [x, 100, 4]);
        const before = await studio.settle();
        const shape = { type: "box", size: { x: 40, y: 12, z: 6 } };
        stream.world.edit({ op: "dig", center: { x: 0, y: 102, z: -4 }, radius: 2, shape });
        const dry = colorAt(await studio.settle(), 12, 100, -4);
        stream.world.advance(120);
        const after = await studio.settle();
        const [seas, moat] = [
          [before, after].map((pixels) => places.flatMap((at) => colorAt(pixels, ...at))),
          colorAt(after, 12, 100, -4),
        ];

        const material = Object.assign(new BABYLON.StandardMaterial("white"), {
          disableLighting: true,
          emissiveColor: BABYLON.Color3.White(),
        });
        const [near, far] = [
          [-81, 0.4],
          [-110, -8],
        ].map(([x, z]) =>
          Object.assign(BABYLON.CreateBox("box", { size: Math.abs(z) / 2 }), {
            material,
            position: new BABYLON.Vector3(x, 98, z),
          }),
        );
        camera.minZ = 0.1;
        camera.position.set(-80, 98, 0);
        camera.rotation.set(0, -Math.PI / 2, 0);
        const dived = await studio.settle();
        return {
          seas,
          dry,
          moat,
          boxes: [near, far].map(({ position }) => colorAt(dived, ...position.asArray())),
        };
      },
      [RED_COAST, backend],
    );
    seen.seas[0].forEach((value, at) => expect(Math.abs(seen.seas[1][at] - value)).toBeLessThan(3));
    expect(seen.dry[0]).toBeGreaterThan(3 * seen.dry[2]);
    expect(seen.moat[2]).toBeGreaterThan(seen.moat[0]);
    expect(seen.boxes[0][0]).toBeGreaterThan(170);
    expect(seen.boxes[1][0]).toBeLessThan(20);
  });

  test(`${backend} mirrors a hill where its image lies, unless the quality is low`, async ({ page }) => {
    const [medium, low] = await page.evaluate(
      async ([definition, backend]) => {
        const streamOptions = () => ({ viewDistance: 150, advancesWorld: false });
        const settings = {
          backend,
          width: 160,
          height: 90,
          streamOptions,
          rightHanded: backend === "WebGPU",
        };
        const studio = await globalThis.openStudio(definition, settings);
        const { scene, stream, camera, BABYLON } = studio;
        scene.clearColor.set(0, 0, 0, 1);
        stream.wind = { x: 0, z: 0 };
        stream.world.edit({
          op: "raise",
          center: { x: 25, y: 0, z: 25 },
          radius: 6,
          falloff: 12,
          amount: 25,
        });
        camera.position.set(-90, 103, 0);
        camera.setTarget(new BABYLON.Vector3(0, 98, 0));
        const look = async () => {
          const pixels = await studio.settle();
          // The hill's image, and the same place on the side that has no hill.
          return [25, -25].map((z) => studio.colorAt(pixels, 25, 86, z)[0]);
        };
        const mirrored = await look();
        stream.quality = "low";
        return [mirrored, await look()];
      },
      [RED_COAST, backend],
    );
    expect(medium[0]).toBeGreaterThan(medium[1] + 30);
    expect(Math.abs(low[0] - low[1])).toBeLessThan(10);
  });
}
