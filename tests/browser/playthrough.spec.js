/* global bot, level */
import { discardPixels, expect, RELEASED, stopLoopOf, storeAsReleased, test } from "./fixtures.js";
import { installBot } from "./player-bot.js";

const PICTURES = "test-results/playthrough";
const HEIGHT_PX = Number(process.env.PLAYTHROUGH_HEIGHT ?? 360);
/** These are drawn even where no picture is taken. Between them, they have the water, the structures, the mine and the particles. */
const ALWAYS_DRAWN = ["1-bridge", "4-ore", "7-meteors"];
/** A picture takes ten seconds in software. */
const TAKES_PICTURES = process.env.npm_lifecycle_event === "test:playthrough";

test.use({ viewport: { width: (HEIGHT_PX * 16) / 9, height: HEIGHT_PX } });
test.beforeEach(({ context }) => TAKES_PICTURES || discardPixels(context));

/** For a page on which nobody walks, or not yet. */
const UNSTREAMED = "?viewDistance=100&unstreamed";

async function openLevel(page, url = process.env.DEMO_URL + (TAKES_PICTURES ? "" : "?viewDistance=200")) {
  await stopLoopOf(page, "level");
  await page.addInitScript(
    (quality) => localStorage.setItem("worldstream level quality", quality),
    process.env.PLAYTHROUGH_QUALITY ?? "low",
  );
  await page.goto(url);
  await expect(page.getByRole("heading", { name: "The Last Beacon" }).first()).toBeVisible();
  await expect(page.locator("#new")).toBeVisible();
  await page.evaluate(installBot);
}

async function photograph(page, name) {
  await page.evaluate((isDrawn) => bot.catchUp(isDrawn), TAKES_PICTURES || ALWAYS_DRAWN.includes(name));
  if (TAKES_PICTURES) await page.screenshot({ path: `${PICTURES}/${name}.png`, timeout: 120_000 });
}

async function expectFairPlay(page) {
  const { buried, longestStride, walked } = await page.evaluate(() => bot.record);
  expect(buried).toEqual([]);
  // A run is 0.18 m a tick.
  expect(longestStride).toBeLessThan(0.4);
  return walked;
}

const state = (page) =>
  page.evaluate(() => ({
    progress: level.game.progress,
    ground: level.stream.world.checksum(),
    feet: level.player.feet.asArray(),
  }));

test("the level plays from the title screen to the end, with a reload halfway", async ({ page }) => {
  test.setTimeout(1_200_000);
  const play = (moves) => page.evaluate(moves);
  const objective = (title, moves) =>
    test.step(title, async () => {
      await expect(page.locator("#title")).toHaveText(title, { timeout: 1000 });
      await moves();
      await expectFairPlay(page);
    });

  await openLevel(page);
  await expect(page.locator("#continue")).toBeHidden();
  await photograph(page, "0-title");
  await page.click("#new");
  await page.waitForFunction(() => document.pointerLockElement);
  await play(() => bot.wait(0.5));

  await objective("Cross the old bridge", async () => {
    await play(() => bot.follow("highway", () => bot.range() < 72, 70));
    await photograph(page, "1-bridge");
    await play(() => bot.follow("highway", () => bot.range() < 30, 10));
    const overWater = await play(
      () => level.player.feet.y - level.stream.world.waterLevelAt(level.player.feet.x, level.player.feet.z),
    );
    expect(overWater).toBeCloseTo(15.8, 0);
    await play(() => bot.follow("highway", bot.isTold("Find the mine"), 10));
  });

  await objective("Find the mine", async () => {
    await play(() => bot.follow("highway", () => bot.range() < 62, 70));
    await photograph(page, "2-road");
    await play(() => bot.follow("highway", bot.isTold("rockfall"), 10));
    expect(await expectFairPlay(page)).toBeGreaterThan(1000);
  });

  await objective("Dig through the rockfall", async () => {
    await play(() => bot.walk(() => bot.range() < 7, 10));
    await play(() =>
      bot.holding(["KeyW", "mouse"], () => bot.until(() => level.game.progress.stone > 0, 5, bot.faceMarker)),
    );
    await play(() => bot.holding(["KeyS"], () => bot.wait(0.4)));
    await photograph(page, "3-rockfall");
    await play(() => bot.digToward({ x: 0, y: 40, z: 1034 }, bot.isTold("Mine the ore"), 60));
    expect((await state(page)).progress.stone).toBeGreaterThan(20);
  });

  await objective("Mine the ore", async () => {
    await play(() => bot.walk(() => bot.range() < 4, 20));
    await play(() => bot.holding(["mouse"], () => bot.wait(2, bot.faceMarker)));
    await expect(page.locator("#notice")).toHaveText("Too hard for the pick");
    expect((await state(page)).progress.ore).toBe(0);
    await play(() => bot.walk(bot.isTold("Drill the yellow ore"), 10));
    await play(() => bot.walk(() => bot.range() < 7, 10));
    await photograph(page, "4-ore");
    await play(() => bot.digToward({ x: 2, y: 40, z: 1076 }, bot.isTold("Breach the gate"), 30));
  });

  await test.step("reload without a pause, continue, and pause", async () => {
    await play(() => bot.wait(1));
    const before = await state(page);
    await openLevel(page);
    await page.click("#continue");
    const after = await state(page);
    expect(after.progress).toEqual(before.progress);
    expect(after.ground).toBe(before.ground);
    expect(Math.hypot(...after.feet.map((part, axis) => part - before.feet[axis]))).toBeLessThan(0.5);
    await page.waitForFunction(() => document.pointerLockElement);
    await play(() => bot.wait(0.5));

    await play(() => bot.tap("KeyP"));
    await expect(page.getByRole("heading", { name: "Paused" })).toBeVisible();
    const paused = await state(page);
    await play(() => bot.holding(["KeyW", "KeyQ"], () => bot.wait(1)));
    expect(await state(page)).toEqual(paused);
    await expect(page.locator("#saved")).toHaveText("Saved.");
    await page.click("#resume");
    await page.waitForFunction(() => document.pointerLockElement);
  });

  await objective("Breach the gate", async () => {
    await play(() => bot.digToward({ x: 2, y: 40, z: 1078 }, bot.isTold("Take the cannon"), 40));
    await play(() => bot.walk(bot.isTold("Aim at the gate"), 20));
    await play(() => bot.walk(() => bot.range() < 11, 10));
    const fire = (x, y) =>
      page.evaluate(
        async (target) => {
          await bot.lookAt(target);
          await bot.tap("mouse");
          await bot.wait(1);
        },
        { x, y, z: 1142 },
      );
    await fire(-1.5, 43.4);
    await fire(1.4, 41.6);
    await fire(1.2, 43.8);
    await expect(page.locator("#hint")).toContainText("3 of 4 hits");
    const depth = await play(() => level.game.gate.mesh.getBoundingInfo().boundingBox.maximum.z);
    expect(depth).toBeGreaterThan(0.3);
    await play(() => bot.lookAt());
    await photograph(page, "5-gate");
    await fire(-0.6, 42);
  });

  await objective("Build a ramp across the gorge", async () => {
    const { stone } = (await state(page)).progress;
    const layAndWalk = () =>
      play(async () => {
        await bot.lookAt();
        await bot.tap("mouse");
        const { z } = level.player.feet;
        await bot.wait(0.3);
        await bot.walk(() => level.player.feet.z > z + 3.5, 3);
        await bot.wait(0.3);
      });
    await play(() => bot.walk(() => level.player.feet.z > 1173, 20));
    await layAndWalk();
    await play(async () => {
      await bot.tap("mouse");
      await bot.holding(["KeyS"], () => bot.until(() => level.player.feet.z < 1173.2, 3));
      await bot.holding(["KeyD"], () => bot.until(() => level.player.feet.x > 2.6, 3));
      await bot.lookAt({ x: -4, y: 40.5, z: 1184 });
    });
    await photograph(page, "6-gorge");
    await play(() =>
      bot.holding(["KeyA"], () => bot.until(() => level.player.feet.x < 0.4, 3, bot.faceMarker)),
    );
    await play(() => bot.walk(() => level.player.feet.z > 1180.5, 5));
    await layAndWalk();
    await layAndWalk();
    await play(() => bot.walk(bot.isTold("Light the beacon"), 10));
    expect((await state(page)).progress.stone).toBeLessThan(stone - 25);
  });

  await objective("Light the beacon", async () => {
    const { ground } = await state(page);
    await play(() => bot.walk(() => level.player.feet.z > 1200, 5));
    await play(() => bot.wait(16, bot.faceMarker));
    await photograph(page, "7-meteors");
    await play(() => bot.follow("trail", bot.isTold("Step up"), 60));
    await play(() => bot.walk(() => bot.range() < 6, 10));
    await play(() => bot.tap("mouse"));
    await play(() => bot.until(() => level.screen === "end", 5));
    expect(await play(() => level.game.progress.meteors)).toBeGreaterThan(10);
    expect((await state(page)).ground).not.toBe(ground);
  });

  await expect(page.getByRole("heading", { name: "The beacon burns" })).toBeVisible();
  await photograph(page, "8-end");

  await test.step("the ending and what comes after it are saved", async () => {
    const tally = await page.locator("#tally").textContent();
    expect(tally).toMatch(/^You lit the beacon in \d\d:\d\d\./);
    await page.click("#restart");
    await page.getByRole("button", { name: "Keep my game" }).click();
    await page.click("#resume");
    await play(() => bot.wait(1));
    const before = await state(page);
    await openLevel(page, process.env.DEMO_URL + UNSTREAMED);
    await expect(page.locator("#tally")).toHaveText(tally);
    await page.click("#continue");
    expect(await state(page)).toMatchObject({ progress: before.progress, ground: before.ground });
    await play(() => bot.wait(3.5));
    expect(await play(() => level.screen)).toBe("play");
  });
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 640, height: 360 }, hasTouch: true, isMobile: true });

  test("a game of release 0.1.0 opens, and a new one asks first", async ({ page }) => {
    const url = process.env.DEMO_URL + UNSTREAMED;
    const { progress: released } = RELEASED.databases[1].records["worldstream level 1"];
    await storeAsReleased(page);
    await openLevel(page, url);
    await page.tap("#new");
    await page.getByRole("button", { name: "Keep my game" }).tap();
    await page.tap("#continue");
    expect(await state(page)).toMatchObject({ ground: RELEASED.levelChecksum, progress: released });

    // That game has a pit of 2 m at the start.
    await page.tap("#pause");
    await page.selectOption("#quality", "medium");
    expect(await page.evaluate(() => level.stream.quality)).toBe("medium");
    await page.tap("#recover");
    const { feet } = await state(page);
    expect(feet[1]).toBeCloseTo(16.15, 0);
    expect(Math.hypot(feet[0], feet[2])).toBeLessThan(4.5);

    const second = await page.context().newPage();
    await second.goto(url);
    await expect(second.getByRole("dialog")).toContainText("The game is open in another tab");
    await second.close();

    await openLevel(page, url);
    expect(await page.evaluate(() => level.stream.world.checksum())).toBe(RELEASED.levelChecksum);
    await page.tap("#new");
    await page.getByRole("button", { name: "Erase and start" }).tap();
    await expect(page.locator("#objective")).toBeVisible();
    const untouched = await page.evaluate(() => level.generated.checksum());
    expect(await state(page)).toMatchObject({ ground: untouched, progress: { stone: 0 } });

    // The page is left in the same task as the dig.
    const reloaded = page.waitForEvent("load");
    const dug = await page.evaluate(() => {
      level.stream.world.edit({ op: "dig", center: level.player.feet, radius: 1 });
      level.game.progress.stone = 2;
      location.reload();
      return level.stream.world.checksum();
    });
    await reloaded;
    await page.tap("#continue");
    expect(dug).not.toBe(untouched);
    expect(await state(page)).toMatchObject({ ground: dug, progress: { stone: 2 } });
  });

  test("fingers walk, look, dig and jump, as npm start serves it", async ({ page }) => {
    const device = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => device.send("Input.dispatchTouchEvent", { type, touchPoints });
    const middleOf = async (selector, id) => {
      const { x, y, width, height } = await page.locator(selector).boundingBox();
      return { x: x + width / 2, y: y + height / 2, id };
    };
    const wait = (seconds) => page.evaluate((time) => bot.wait(time), seconds);
    await openLevel(page, `${process.env.STARTED_DEMO_URL}?viewDistance=100`);
    await page.tap("#new");
    await wait(0.5);
    await expect(page.locator("#hint")).toContainText("The stick walks");
    const start = await state(page);

    // One thumb keeps walking while the other looks down.
    const stick = await middleOf("#stick", 0);
    const thumb = { ...stick, y: stick.y - 40 };
    await touch("touchStart", thumb);
    await touch("touchStart", thumb, { x: 400, y: 120, id: 1 });
    await touch("touchMove", thumb, { x: 400, y: 280, id: 1 });
    await page.waitForFunction(() => level.stage.camera.rotation.x > 0.7);
    await wait(2);
    await touch("touchEnd");
    await wait(0.5);
    const walked = await state(page);
    expect(walked.feet[2] - start.feet[2]).toBeGreaterThan(5);

    await touch("touchStart", await middleOf("#jump", 0));
    await wait(0.25);
    await touch("touchEnd");
    expect((await state(page)).feet[1] - walked.feet[1]).toBeGreaterThan(0.6);
    await touch("touchStart", await middleOf("#use", 0));
    await wait(2);
    await touch("touchEnd");
    expect((await state(page)).progress.stone).toBeGreaterThan(1);
  });
});
