import { readFileSync } from "node:fs";
import { join } from "node:path";
import { definitionFor, readHeightmap, World, writeArchive } from "babylon-worldstream/core";
import { GDAL_FILES } from "../support/gdal-files.js";
import { writeTiff } from "../support/write-files.js";
import { writePng } from "../support/write-png.js";
import { mapOf } from "../support/worlds.js";
import { discardPixels, dropFiles, expect, RELEASED, stopLoopOf, storeAsReleased, test } from "./fixtures.js";

test.use({ viewport: { width: 640, height: 360 } });
test.beforeEach(({ context }) => discardPixels(context));

const UNSTREAMED = { viewDistance: 150, unstreamed: "" };
const VALLEY = { ...UNSTREAMED, landscape: "valley" };

/** The demo's own loop is stopped. `tick` runs fixed steps of the game without drawing them. */
async function openDemo(page, query = UNSTREAMED) {
  await stopLoopOf(page, "sandbox");
  await page.goto(
    `${process.env.DEMO_URL}sandbox.html?${new URLSearchParams({ landscape: "temperate", ...query })}`,
  );
  await page.waitForFunction(() => globalThis.sandbox);
  await page.evaluate(() => {
    const { sandbox } = globalThis;
    const { scene } = sandbox.stage;
    scene.useConstantAnimationDeltaTime = true;
    globalThis.tick = async (count) => {
      let leastClearance = Infinity;
      await globalThis.streamIn?.();
      for (let step = 0; step < count; step++) {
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
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const heightAt = (page, x, z) =>
  page.evaluate((point) => globalThis.sandbox.stream.world.heightAt(...point), [x, z]);

test("the player walks, jumps, throws a crate and flies, on SIMD kernels in workers", async ({ page }) => {
  await openDemo(page, { viewDistance: 300 });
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

test("the player swims in a flooded pit, dives and leaps out, and a crate floats in it", async ({ page }) => {
  await openDemo(page);
  const { x, y, z } = await tick(page, 30);
  const level = await page.evaluate(
    (center) => {
      const { world } = globalThis.sandbox.stream;
      world.edit({ op: "flatten", center, radius: 12, height: center.y });
      world.edit({ op: "dig", center, radius: 4, shape: { type: "box", size: { x: 8, y: 10, z: 8 } } });
      while ((world.waterLevelAt(center.x, center.z) ?? -Infinity) < center.y - 0.5) {
        world.edit({ op: "water", center, volume: 16 });
        world.advance(5);
      }
      world.advance(20);
      return world.waterLevelAt(center.x, center.z);
    },
    { x, y: y - 1, z },
  );
  expect(Math.abs((await tick(page, 240)).y - (level - 0.35))).toBeLessThan(0.15);
  expect((await hold(page, "KeyC", 70)).y).toBeLessThan(level - 2);
  expect(Math.abs((await tick(page, 240)).y - (level - 0.35))).toBeLessThan(0.15);

  await page.keyboard.down("Space");
  const awayOf = (place) => Math.max(Math.abs(place.x - x), Math.abs(place.z - z));
  for (let turn = 0; turn < 40 && awayOf(await hold(page, "KeyW", 10)) < 5; turn++);
  await page.keyboard.up("Space");
  const ashore = await tick(page, 120);
  expect(awayOf(ashore)).toBeGreaterThan(4.5);
  expect(ashore.clearance).toBeLessThan(1.3);

  await page.evaluate(
    ([x, y, z]) => {
      const { stage, crates } = globalThis.sandbox;
      stage.camera.position.set(x, y, z);
      stage.camera.rotation.set(1.55, 0, 0);
      stage.camera.getViewMatrix();
      crates.throwOne();
    },
    [x, level + 2, z],
  );
  await tick(page, 300);
  const crate = await page.evaluate(() => globalThis.sandbox.crates.thrown[0].position.y);
  expect(Math.abs(crate - level - 0.3)).toBeLessThan(0.2);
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
  await expect(page.getByRole("button", { name: "ramp_<b>terrarium.png" })).toBeVisible();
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
  await page.getByRole("alert").click({ position: { x: 5, y: 15 } });
  expect(await page.evaluate(() => document.activeElement.id)).toBe("");
  await press(page, "Close the message");
  await expect(page.getByRole("alert")).toBeHidden();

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

  const header = "nrows 2\nncols 2\nnbits 8\nulxmap 0\nulymap 0\nxdim 300\nydim 300\n";
  await dropFiles(page, { "dem.hdr": header, "dem.bil": [0, 50, 0, 50] });
  await expect(control(page, "size, m")).toHaveValue("300");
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
  await openDemo(page, { ...UNSTREAMED, viewDistance: 2000, landscape: "desert" });
  await drop(page, "hills.wsa", await writeArchive(baked));
  expect(Math.abs((await heightAt(page, 900, -700)) - baked.heightAt(900, -700))).toBeLessThan(0.02);
  await tick(page, 0);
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
  await openDemo(page, VALLEY);
  expect(await state()).toEqual(left);

  await press(page, "Reset the ground");
  await press(page, "Erase them");
  await expect.poll(async () => (await state())[0]).not.toBe(left[0]);
  await drop(page, "ground.wsv", file);
  await expect.poll(async () => (await state())[0]).toBe(left[0]);
});

test("a tree that loses its ground topples, and stands again on undo", async ({ page }) => {
  await openDemo(page, VALLEY);
  const id = await page.evaluate(async () => {
    const { stream } = globalThis.sandbox;
    await globalThis.streamIn();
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

test("the arch falls when the player has dug through its legs, and stands again on undo", async ({
  page,
}) => {
  await openDemo(page, VALLEY);
  const bites = await page.evaluate(async () => {
    const { stream, stage, player, tools } = globalThis.sandbox;
    const { world } = stream;
    player.spawn(world, { x: -30, z: 6, yaw: 0 });
    await globalThis.tick(2);
    const eye = stage.camera.position;
    let bites = 0;
    // The player sweeps the crosshair across both legs at head height, and bites wherever it meets one.
    for (let yaw = 0; yaw < 1.4 && world.heightAt(-21.5, 18) > 5; yaw += 0.02) {
      const direction = { x: Math.sin(yaw), y: 0, z: Math.cos(yaw) };
      while (world.raycast(eye, direction, 22)?.material === "sandstone") {
        stage.camera.rotation.set(0, yaw, 0);
        tools.press();
        tools.release();
        bites++;
      }
    }
    await stream.whenIdle();
    return bites;
  });
  expect(bites).toBeLessThan(20);
  const stones = () =>
    page.evaluate(() =>
      globalThis.sandbox.stage.scene.meshes.flatMap(({ name, position }) =>
        name === "rubble" ? position.y : [],
      ),
    );
  expect(Math.max(...(await stones()))).toBeGreaterThan(7);
  await tick(page, 240);
  expect(Math.max(...(await stones()))).toBeLessThan(4.5);
  await page.keyboard.press("KeyZ");
  await tick(page, 1);
  expect(await stones()).toEqual([]);
  expect(await heightAt(page, -21.5, 18)).toBeGreaterThan(7);
});

test.describe("no edit is lost", () => {
  test.use({ viewport: { width: 640, height: 720 } });

  const loaded = async (page) => {
    await page.waitForFunction(() => globalThis.sandbox?.stream);
    await expect(page.locator("#loading")).toBeHidden();
  };
  const checksumOf = (page) => page.evaluate(() => globalThis.sandbox.stream.world.checksum());
  const expectGround = async (page, checksum) => {
    await expect.poll(() => checksumOf(page)).toBe(checksum);
    await loaded(page);
  };
  const dig = (page, x) =>
    page.evaluate((x) => {
      const { world } = globalThis.sandbox.stream;
      world.edit({ op: "dig", center: { x, y: world.heightAt(x, 9), z: 9 }, radius: 1 });
      return world.checksum();
    }, x);
  const reload = async (page) => {
    await page.reload();
    await loaded(page);
  };
  const releasedSave = (slot) => Buffer.from(RELEASED.databases[0].records[slot].base64, "base64");

  test("to a reload, a reset, a dropped save or a key, and those of release 0.1.0 open", async ({ page }) => {
    await storeAsReleased(page);
    await openDemo(page, VALLEY);
    expect(await checksumOf(page)).toBe(RELEASED.valleyChecksum);

    await test.step("a reset asks, and can be undone", async () => {
      await press(page, "Reset the ground");
      await page.keyboard.press("Space");
      await expect(page.getByRole("dialog")).toBeHidden();
      expect(await checksumOf(page)).toBe(RELEASED.valleyChecksum);
      await press(page, "Reset the ground");
      await press(page, "Erase them");
      await expect.poll(() => checksumOf(page)).not.toBe(RELEASED.valleyChecksum);
      await page.keyboard.press("KeyZ");
      expect(await checksumOf(page)).toBe(RELEASED.valleyChecksum);
    });

    await test.step("game keys go to the game", async () => {
      await page.getByRole("button", { name: "Reset the ground" }).focus();
      await page.keyboard.press("Space");
      await expect(page.getByRole("dialog")).toHaveCount(0);
      for (const [label, isFlying] of [
        ["landscape", true],
        ["seed", false],
      ]) {
        await control(page, label).focus();
        for (const key of ["KeyF", "KeyD", "ArrowDown"]) await page.keyboard.press(key);
        expect(await page.evaluate(() => globalThis.sandbox.player.isFlying)).toBe(isFlying);
      }
      await expect(control(page, "landscape")).toHaveValue("valley");
      await expect(control(page, "seed")).toHaveValue("12");
    });

    const edited = await dig(page, 5);
    await test.step("the seed counts, and stays", async () => {
      await control(page, "seed").fill("5");
      await control(page, "seed").press("Enter");
      await page.waitForFunction(() => globalThis.sandbox.stream.world.definition.seed === 5);
      await loaded(page);
      const dug = await dig(page, 5);
      await reload(page);
      expect(await checksumOf(page)).toBe(dug);
    });

    await test.step("a save opens its own world, and asks before it replaces edits", async () => {
      await dropFiles(page, { "ground.wsv": releasedSave("valley 12") });
      await press(page, "Keep my edits");
      await expect(control(page, "seed")).toHaveValue("12");
      expect(await checksumOf(page)).toBe(edited);
      await dropFiles(page, { "ground.wsv": releasedSave("valley 12") });
      await press(page, "Replace them");
      await expectGround(page, RELEASED.valleyChecksum);
      await page.keyboard.press("KeyZ");
      expect(await checksumOf(page)).toBe(edited);
    });

    await test.step("edits on a map that the release read upside down are found again", async () => {
      await dropFiles(page, { "south-up.tif": GDAL_FILES["south-up.tif"] });
      await control(page, "my edits").selectOption("south-up.tif, earlier edits");
      await expectGround(page, RELEASED.misreadChecksum);
    });

    await test.step("a dropped map stays with its settings, and each setting with its edits", async () => {
      await page.goto(`${process.env.DEMO_URL}sandbox.html?unstreamed${RELEASED.link}`);
      await loaded(page);
      expect(await checksumOf(page)).toBe(RELEASED.mapChecksum);
      const rows = Array(5).fill([240, 180, 120, 60, 0]);
      await dropFiles(page, { "hills.png": writePng({ width: 5, height: 5, colorType: 0, rows }) });
      await control(page, "height, m").fill("40");
      await control(page, "height, m").press("Enter");
      await expect.poll(() => heightAt(page, -100, 0)).toBeGreaterThan(35);
      await loaded(page);
      const dug = await dig(page, 0);
      await reload(page);
      expect(await checksumOf(page)).toBe(dug);
      await control(page, "height, m").fill("10");
      await control(page, "height, m").press("Enter");
      await control(page, "my edits").selectOption("hills.png, 200 m wide, 40 m high, temperate");
      await expectGround(page, dug);

      // Its map has the same name as the one that is shown.
      const [slot] = Object.keys(RELEASED.databases[0].records);
      await dropFiles(page, { "ground.wsv": releasedSave(slot) });
      await expectGround(page, RELEASED.mapChecksum);
      await expect(page.locator("#notice")).toHaveText(/Loaded|Saved/);
      await expect(page.getByRole("alert")).toBeHidden();
    });

    await test.step("a second tab only looks, until the first is closed", async () => {
      const second = await page.context().newPage();
      await stopLoopOf(second, "sandbox");
      await second.goto(`${process.env.DEMO_URL}sandbox.html?unstreamed`);
      await loaded(second);
      await expect(second.locator("#save-state")).toContainText("This world is open in another tab.");
      await second.evaluate(() => (globalThis.sandbox.stage.camera.rotation.x = 1.5));
      await second.keyboard.press("KeyQ");
      await expect(second.locator("#notice")).toHaveText("Open in another tab");
      expect(await checksumOf(second)).toBe(RELEASED.mapChecksum);
      const dug = await dig(page, 20);
      await page.goto("about:blank");
      await expect(async () => {
        await second.evaluate(() => document.querySelector("#save-state button")?.click());
        expect(await checksumOf(second)).toBe(dug);
      }).toPass();
      await expect(second.locator("#save-state")).toBeHidden();
    });
  });

  test("without a word, where a stored save is damaged or the disk is full", async ({ page }) => {
    const fillDisk = () =>
      page.evaluate(() => {
        IDBObjectStore.prototype.put = () => {
          throw new DOMException("Full.", "QuotaExceededError");
        };
      });
    const state = page.locator("#save-state");
    await storeAsReleased(page, { isCut: true });
    await openDemo(page, VALLEY);
    await expect(state).toContainText("The stored edits of this world cannot be opened");
    const dug = await dig(page, 5);
    await control(page, "landscape").selectOption("plains");
    await press(page, "Stay");
    await expect(control(page, "landscape")).toHaveValue("valley");
    await press(page, "Delete them…");
    await press(page, "Delete them");
    await expect(state).toBeHidden();
    await reload(page);
    expect(await checksumOf(page)).toBe(dug);

    await fillDisk();
    await dig(page, 10);
    await expect(state).toContainText("The disk is full. Your edits are not being saved.");
    const warnings = [];
    page.on("dialog", (dialog) => {
      warnings.push(dialog.type());
      return dialog.accept();
    });
    await page.mouse.click(5, 300);

    await stopLoopOf(page, "level");
    await page.goto(`${process.env.DEMO_URL}?unstreamed`);
    expect(warnings).toEqual(["beforeunload"]);
    await expect(page.getByRole("alert")).toContainText("The saved game cannot be opened.");
    await press(page, "New game");
    await press(page, "Erase and start");
    await expect(page.locator("#objective")).toBeVisible();
    await page.keyboard.press("KeyP");
    await expect(page.locator("#saved")).toHaveText("Saved.");
    await fillDisk();
    await page.evaluate(() => globalThis.level.game.progress.stone++);
    for (let presses = 0; presses < 2; presses++) await page.keyboard.press("KeyP");
    await expect(page.locator("#saved")).toContainText("Not saved");
  });
});
