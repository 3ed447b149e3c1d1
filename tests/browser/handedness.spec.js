import { expect, openTestPage, testInSharedTab as test } from "./fixtures.js";
import { installStudio } from "./studio.js";

const HILLS = { seed: 11, terrain: [{ op: "noise", wavelength: 60, amplitude: 3 }] };

/** Runs in the page. The same places, seen from the same eye, make mirror images in the two kinds of scene. */
async function drawYard([definition, rightHanded]) {
  const { BABYLON, Anchor, DeformSession, Spline, Structure, extrudeTube, extrudeRibbon, toMesh } =
    globalThis.kit;
  const streamOptions = () => ({ viewDistance: 30 });
  const { scene, camera, stream, settle, width } = await globalThis.openStudio(definition, {
    rightHanded,
    streamOptions,
  });
  const { world } = stream;
  scene.enablePhysics(undefined, new BABYLON.HavokPlugin(false, await globalThis.kit.loadHavok()));
  scene.defaultMaterial.diffuseColor.set(0.3, 0.3, 0.3);
  const above = (x, z, height) => new BABYLON.Vector3(x, world.heightAt(x, z) + height, z);
  camera.position = above(-2, -9, 7);
  camera.setTarget(above(0, 3, 0));

  const structures = ["wall", "hedge", "bridge"].map((type, index) => {
    const x = 5 * index - 6;
    return new Structure(stream, { type, path: { points: [above(x, 4, 1), above(x + 2, 12, 1)], width: 2 } });
  });
  toMesh(
    extrudeTube(new Spline({ points: [above(-7, -1, 1), above(-5, 1, 2), above(-3, -1, 1)], width: 0.8 })),
    scene,
  );
  toMesh(extrudeRibbon(new Spline({ points: [above(-5, -3, 1), above(-1, -3, 1)] })), scene);

  const [crate, post] = ["crate", "post"].map((name) => BABYLON.CreateBox(name, { size: 2 }, scene));
  crate.position = above(0, 0, 1);
  const dents = new DeformSession(crate, { maxEdge: 0.2 });
  dents.impact({ point: above(0, 0, 2), direction: BABYLON.Vector3.Down(), energy: 50_000 });
  dents.brush({
    op: "inflate",
    center: crate.position.add(new BABYLON.Vector3(0.3, 0, -1)),
    radius: 0.7,
    amount: 0.4,
  });
  post.position = above(4, -1, 0);
  post.rotation.y = 0.4;
  new Anchor(stream, post, { offset: 1, align: 1, maxDrop: 5 });
  world.edit({ op: "lower", center: above(5, -2, 0), radius: 4, amount: 2 });

  const pixels = await settle();
  const rowOf = (at) => at - (at % (4 * width));
  const mirror = (at) => 2 * rowOf(at) + 4 * (width - 1) - at + 2 * (at % 4);
  (globalThis.pictures ??= []).push(rightHanded ? pixels.map((_, at) => pixels[mirror(at)]) : pixels);
  const tops = structures.map((structure) => {
    const { x, z } = structure.path.pointAt(4);
    const { body, hitPointWorld } = scene.getPhysicsEngine().raycast(above(x, z, 9), above(x, z, -9));
    return Structure.of(body) === structure ? hitPointWorld.y : undefined;
  });
  return { tops, post: [...post.computeWorldMatrix(true).asArray()] };
}

test("a right-handed scene has structures, meshes, dents and anchors where a left-handed one has", async ({
  page,
}) => {
  await openTestPage(page);
  await page.evaluate(installStudio);
  const left = await page.evaluate(drawYard, [HILLS, false]);
  expect(await page.evaluate(drawYard, [HILLS, true])).toEqual(left);
  expect(left.tops).toEqual(Array(3).fill(expect.any(Number)));
  const difference = await page.evaluate(() => globalThis.meanDifference(...globalThis.pictures));
  expect(difference).toBeLessThan(0.1);
});
