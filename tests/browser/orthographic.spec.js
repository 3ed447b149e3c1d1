import { writeFileSync } from "node:fs";
import { presets } from "babylon-worldstream/core";
import { expect, openTestPage, testInSharedTab as test } from "./fixtures.js";
import { installGarden } from "./garden.js";

/** Runs in the page. Frames `height` metres of ground from two distances. */
async function compare({ definition, backend, height }) {
  const settings = { backend, width: 160, height: 90, showsGround: true };
  const { BABYLON, engine, camera, stream, look, settle, tiers } = await globalThis.openGarden(
    definition,
    settings,
  );
  const [orthoTop, orthoRight] = [height / 2, (height * 8) / 9];
  const sides = { orthoTop, orthoRight, orthoBottom: -orthoTop, orthoLeft: -orthoRight };
  Object.assign(camera, { mode: BABYLON.Camera.ORTHOGRAPHIC_CAMERA, maxZ: 3000, ...sides });
  const y = stream.world.heightAt(0, 0);
  const shots = [];
  for (const distance of [2 * height, 1500]) {
    look([0.5 * distance, y + 0.7 * distance, -0.5 * distance], [0, y, 0]);
    shots.push(await settle());
  }
  const png = engine.getRenderingCanvas().toDataURL();
  return { difference: globalThis.pictures.difference(...shots), tiers: tiers(), png };
}

for (const [backend, height, tier] of [
  ["WebGL2", 20, "cover"],
  ["WebGPU", 200, "far"],
]) {
  test(`an orthographic camera draws ${height} m alike from near and from far: ${backend}`, async ({
    page,
  }) => {
    await openTestPage(page);
    await page.evaluate(installGarden);
    const { difference, tiers, png } = await page.evaluate(compare, {
      definition: presets.temperate({ seed: 7 }),
      backend,
      height,
    });
    writeFileSync(test.info().outputPath("far.png"), png.split(",")[1], "base64");
    expect(tiers).toContain(tier);
    expect(difference).toBeLessThan(1.5);
  });
}
