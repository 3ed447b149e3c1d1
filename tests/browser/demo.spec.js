import { readFileSync } from "node:fs";
import { join } from "node:path";
import { definitionFor, readHeightmap, World, writeArchive } from "babylon-worldstream/core";
import { writeTiff } from "../support/write-files.js";
import { writePng } from "../support/write-png.js";
import { mapOf } from "../support/worlds.js";
import { dropFiles, expect, stopLoopOf, test } from "./fixtures.js";

test.use({ viewport: { width: 640, height: 360 } });

const VALLEY = { landscape: "valley", viewDistance: 600 };

/** The demo's own loop is stopped. `tick` runs fixed steps of the game without drawing them. */
async function openDemo(page, query = { viewDistance: 600 }) {
  await stopLoopOf(page, "sandbox");
  await page.goto(
    `${process.env.DEMO_URL}sandbox.html?${new URLSearchParams({ landscape: "temperate", ...query })}`,
  );
  await page.waitForFunction(() => globalThis.sandbox);
  await page.evaluate(() => {
    const { sandbox } = globalThis;
    const { scene } = sandbox.stage;
    scene.useConstantAnimationDeltaTime = true;
    let solidRevision = 0;
    globalThis.tick = async (count) => {
      let leastClearance = Infinity;
      for (let step = 0; step < count; step++) {
        // The budget is real time, so the step at which a dig turns solid would depend on the machine's load.
        const { revision } = sandbox.stream.world;
        if (revision !== solidRevision) await sandbox.stream.whenReady();
        solidRevision = revision;
        scene.animate();
        sandbox.stream.update();
        const { x, y, z } = sandbox.player.character.getPosition();
        leastClearance = Math.min(leastClearance, y - sandbox.stream.world.heightAt(x, z));
        if (step % 10 === 0) await new Promise((resume) => setTimeout(resume));
      }
      const { x, y, z } = sandbox.player.character.getPosition();
      return { x, y, z, leastClearance, clearance: y - sandbox.stream.world.heightAt(x, z) };
    };
  });
  await expect(page.locator("#loading")).toBeHidden();
}

const tick = (page, count) => page.evaluate((steps) => globalThis.tick(steps), count);

async function hold(page, key, ticks) {
  await page.keyboard.down(key);
  const end = await tick(page, ticks);
  await page.keyboard.up(key);
  return end;
}

async function expectToWalk(page) {
  const start = await tick(page, 30);
  const end = await hold(page, "KeyS", 240);
  expect(Math.hypot(end.x - start.x, end.z - start.z)).toBeGreaterThan(12);
  expect(end.leastClearance).toBeGreaterThan(0.8);
  expect(end.clearance).toBeLessThan(1.3);
}

async function drop(page, name, bytes) {
  await dropFiles(page, { [name]: bytes });
  await expect(page.locator("#loading")).toBeHidden();
}

const control = (page, label) =>
  page.locator(".tp-lblv", { has: page.getByText(label, { exact: true }) }).locator("input, select");
const heightAt = (page, x, z) =>
  page.evaluate((point) => globalThis.sandbox.stream.world.heightAt(...point), [x, z]);

test("the player walks, jumps, throws a crate and flies, on SIMD kernels in workers", async ({ page }) => {
  await openDemo(page, {});
  await expectToWalk(page);
  await hold(page, "Space", 2);
  expect((await tick(page, 15)).clearance).toBeGreaterThan(1.5);

  await page.keyboard.press("KeyE");
  await tick(page, 300);
  const crate = await page.evaluate(() => globalThis.sandbox.crates.thrown[0].position.asArray());
  expect(crate[1] - (await heightAt(page, crate[0], crate[2]))).toBeCloseTo(0.45, 0);

  await page.keyboard.press("KeyF");
  expect((await hold(page, "Space", 60)).clearance).toBeGreaterThan(50);
  await page.keyboard.press("KeyL");
  expect(await page.evaluate(() => globalThis.sandbox.stream.showLodColors)).toBe(true);
  await page.evaluate(() => globalThis.sandbox.frame());
  await expect(page.locator("#figures")).toContainText(/SIMD, workers: [1-9]/);
});

test("a dropped heightmap becomes the world, and a bad file leaves it standing", async ({ page }) => {
  await openDemo(page);
  // A Terrarium ramp that climbs 4 m with each column, from 1,000 m.
  const row = Array.from({ length: 33 }, (_, column) => 33768 + 4 * column).flatMap((value) => [
    value >> 8,
    value & 255,
    0,
  ]);
  await drop(
    page,
    "ramp_<b>terrarium.png",
    writePng({ width: 33, height: 33, colorType: 2, rows: Array(33).fill(row) }),
  );
  await expect(page.getByText("ramp_<b>terrarium.png")).toBeVisible();
  await expect(control(page, "encoding")).toHaveValue("Terrarium");
  expect(Math.abs((await heightAt(page, 800, 0)) - (await heightAt(page, -800, 0)) - 128)).toBeLessThan(6);
  await expectToWalk(page);

  await control(page, "height, m").fill("400");
  await control(page, "height, m").press("Enter");
  await expect.poll(() => heightAt(page, 800, 0)).toBeGreaterThan(390);
  await expect(page.locator("#loading")).toBeHidden();

  await drop(page, "holiday.png", Buffer.from([0xff, 0xd8, 0xff, 0xe0]));
  await expect(page.getByRole("alert")).toContainText("holiday.png is a damaged or cut-short JPEG");
  expect(await heightAt(page, 800, 0)).toBeGreaterThan(390);

  // A GeoTIFF knows its size, and this one has a void in its middle.
  const values = Array.from({ length: 81 }, (_, at) => (at === 40 ? -9999 : 10 * (at % 9)));
  const tags = { 33550: [12, [50, 50, 0]], 42113: [2, "-9999"] };
  await drop(
    page,
    "survey.TIF",
    writeTiff({ width: 9, height: 9, type: "int16", compression: "lzw", values, tags }),
  );
  await expect(control(page, "size, m")).toHaveValue("400");
  expect(Math.abs((await heightAt(page, 0, 0)) - 40)).toBeLessThan(6);
});

test("the Grand Canyon can be walked", async ({ page }) => {
  test.skip(!process.env.HEIGHTMAP_SAMPLES, "HEIGHTMAP_SAMPLES does not name a folder of real heightmaps.");
  const name = "terrarium_grand_canyon.png";
  await openDemo(page);
  await drop(page, name, readFileSync(join(process.env.HEIGHTMAP_SAMPLES, name)));
  await expect(control(page, "height, m")).toHaveValue("1774");
  await expectToWalk(page);
});

test("an archive with rivers and forests can be walked and dug in", async ({ page }) => {
  const { HEIGHTMAP_SAMPLES } = process.env;
  const valley = (column, row) => 600 + 3 * column + 9 * Math.abs(row - 20);
  const tile =
    HEIGHTMAP_SAMPLES &&
    (await readHeightmap(readFileSync(join(HEIGHTMAP_SAMPLES, "N44W072.hgt")), { name: "a.hgt" }));
  const heightOf = tile ? (column, row) => tile.data[(850 + row) * 1201 + 720 + column] : valley;
  const map = { ...mapOf(61, 41, heightOf), spacing: { x: 66, z: 93 } };
  const baked = await World.create(definitionFor(map), { heightmaps: { map } });
  await openDemo(page, { landscape: "desert" });
  await drop(page, "hills.wsa", await writeArchive(baked));
  expect(Math.abs((await heightAt(page, 900, -700)) - baked.heightAt(900, -700))).toBeLessThan(0.02);
  const { wetMeshes, plants } = await page.evaluate(() => ({
    wetMeshes: globalThis.sandbox.stage.scene.meshes.filter(
      (mesh) => /water/.test(mesh.name) && mesh.isEnabled(),
    ).length,
    plants: globalThis.sandbox.stream.stats.instances,
  }));
  expect([wetMeshes > 3, plants > 50_000]).toEqual([true, true]);
  await expectToWalk(page);

  const before = await tick(page, 30);
  await page.evaluate(() => (globalThis.sandbox.stage.camera.rotation.x = 1.5));
  for (let bites = 0; bites < 4; bites++) {
    await page.keyboard.press("KeyQ");
    await tick(page, 60);
  }
  const after = await tick(page, 60);
  expect(after.y).toBeLessThan(before.y - 2);
  expect(await page.evaluate((place) => globalThis.sandbox.stream.world.isSolid(place), after)).toBe(false);
});

test("the player walks into the cave, digs out the far side, shells the hill, and finds it all after a reload", async ({
  page,
}) => {
  await openDemo(page, VALLEY);
  const face = (x, z, pitch = 0) =>
    page.evaluate(
      ([x, z, pitch]) => {
        const { position, rotation } = globalThis.sandbox.stage.camera;
        rotation.set(pitch, Math.atan2(x - position.x, z - position.z), 0);
      },
      [x, z, pitch],
    );
  const walkTo = async (x, z) => {
    let place = await tick(page, 1);
    for (let legs = 0; legs < 80 && place.z < z - 1; legs++) {
      await face(x, z);
      place = await hold(page, "KeyW", 15);
    }
    return place;
  };
  const state = () =>
    page.evaluate(() => [
      globalThis.sandbox.stream.world.checksum(),
      globalThis.sandbox.stream.world.revision,
    ]);

  for (const [x, z] of [
    [0, 22],
    [0, 33],
    [2.5, 41],
    [0, 50],
  ])
    await walkTo(x, z);
  const inChamber = await walkTo(0, 58);
  expect([inChamber.z > 56, inChamber.clearance < -10]).toEqual([true, true]);

  await page.mouse.move(320, 100);
  for (let notch = 0; notch < 3; notch++) await page.mouse.wheel(0, -100);
  await expect(control(page, "radius, m")).toHaveValue("2.3");
  let place = inChamber;
  for (let bites = 0, stride = Infinity; bites < 40 && place.z < 77; bites++) {
    // A bite can leave a rim that stops the feet, and that a level look passes over.
    await face(0, 99, stride < 0.5 ? 0.9 : 0);
    await page.keyboard.press("KeyQ");
    await tick(page, 10);
    const { z } = place;
    place = await hold(page, "KeyW", 24);
    stride = place.z - z;
  }
  expect(place.z).toBeGreaterThan(77);
  expect(place.clearance).toBeGreaterThan(0.8);

  const [, dug] = await state();
  await hold(page, "KeyW", 90);
  await face(7, 50, -0.4);
  await page.keyboard.press("Digit8");
  await page.keyboard.press("KeyQ");
  await tick(page, 90);
  const shelled = await state();
  expect(shelled[1]).toBe(dug + 1);
  await page.keyboard.press("KeyZ");
  expect((await state())[0]).not.toBe(shelled[0]);
  await page.keyboard.press("KeyY");
  const left = await state();
  expect(left[0]).toBe(shelled[0]);

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save to a file" }).click();
  const file = readFileSync(await (await download).path());
  await expect.poll(() => page.evaluate(() => globalThis.sandbox.saves.isSaved)).toBe(true);
  await openDemo(page, VALLEY);
  expect(await state()).toEqual(left);

  await page.getByRole("button", { name: "Reset the ground" }).click();
  expect((await state())[0]).not.toBe(left[0]);
  await drop(page, "ground.wsv", file);
  await expect.poll(async () => (await state())[0]).toBe(left[0]);
});

test("a tree that loses its ground topples, and stands again on undo", async ({ page }) => {
  await openDemo(page, VALLEY);
  const id = await page.evaluate(async () => {
    const { stream } = globalThis.sandbox;
    const [tree] = stream.world.scatterIn({ minX: 14, minZ: -4, maxX: 24, maxZ: 10 }, "trees");
    stream.world.edit({ op: "dig", center: tree.position, radius: 1.2 });
    await stream.whenReady();
    return tree.id;
  });
  const fallen = () =>
    page.evaluate((id) => {
      const { timber, stream } = globalThis.sandbox;
      const mesh = timber.fallen.get(id);
      mesh?.computeWorldMatrix(true);
      const { x, y, z } = mesh?.position ?? { x: 0, y: 0, z: 0 };
      return mesh && { upright: mesh.up.y, clearance: y - stream.world.heightAt(x, z) };
    }, id);
  expect((await fallen()).upright).toBeGreaterThan(0.99);
  await tick(page, 600);
  expect((await fallen()).upright).toBeLessThan(0.5);
  expect((await fallen()).clearance).toBeGreaterThan(-0.3);
  await page.keyboard.press("KeyZ");
  expect(await fallen()).toBeUndefined();
});
