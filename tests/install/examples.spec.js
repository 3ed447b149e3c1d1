/** Each example, built against the packed package, and used as its caption says. */
import { join } from "node:path";
import { expect, expectGround, openGame, test } from "./fixtures.js";
import { pinned } from "./project.js";

let url;

test.beforeAll(({ installed }) => {
  installed.install(...["vite", "@babylonjs/loaders", "valibot", "ws"].map(pinned));
  installed.copy("examples", "examples");
  installed.run("npx --no -- vite build", "examples");
});

test.beforeEach(async ({ serveFiles }) => {
  url = await serveFiles("examples/dist");
});

/** Runs the game for fixed ticks of 16 ms, and draws nothing. */
function tick(page, count) {
  return page.evaluate((count) => {
    const { scene } = globalThis.stream;
    const { layerMask } = scene.activeCamera;
    scene.useConstantAnimationDeltaTime = true;
    scene.getEngine().getDeltaTime = () => 16;
    scene.activeCamera.layerMask = 0;
    for (let done = 0; done < count; done++) scene.render();
    scene.activeCamera.layerMask = layerMask;
  }, count);
}

test("the minimal scene", async ({ page }) => {
  await openGame(page, `${url}minimal/`);
  await expectGround(page);
});

test("a game's own character walks among its own trees", async ({ page, project }) => {
  // Havok's own WebAssembly is what usually breaks under the dev server.
  await openGame(page, `${(await project.serveWithVite("dev", "examples")).url}own-game/`);
  await page.keyboard.down("KeyW");
  await tick(page, 200);
  const { x, z, clearance, instances } = await page.evaluate(() => {
    const { scene, world, stats } = globalThis.stream;
    const { x, y, z } = scene.getMeshByName("player").position;
    return { x, z, clearance: y - world.heightAt(x, z), instances: stats.instances };
  });
  expect(Math.hypot(x, z)).toBeGreaterThan(10);
  expect(Math.abs(clearance - 0.95)).toBeLessThan(0.15);
  expect(instances).toBeGreaterThan(0);
  await page.keyboard.up("KeyW");
  await expectGround(page);
});

test("mining fills the inventory, and building spends it", async ({ page }) => {
  const rock = async () => Number(/rock: (\S+)/.exec(await page.getByRole("status").innerText())?.[1] ?? 0);
  const hold = async (x, ticks) => {
    await page.mouse.move(x, 200);
    await page.mouse.down();
    await tick(page, ticks);
    await page.mouse.up();
  };
  await openGame(page, `${url}mining/`);
  await tick(page, 1);
  await expect(page.getByRole("checkbox")).toBeDisabled();
  for (const x of [290, 320, 350]) await hold(x, 200);
  const mined = await rock();
  await expect(page.getByRole("status")).toContainText("gold");
  await expectGround(page);

  await page.getByRole("checkbox").check();
  await hold(450, 600);
  expect(await rock()).toBeLessThan(mined);
  expect(await rock()).toBeGreaterThanOrEqual(0);
  await expect(page.getByRole("checkbox")).toBeDisabled();
});

test("a camp's chest stays open through a journey, a retuning and a reload", async ({ page }) => {
  const expectOpen = async (count) => {
    await page.evaluate(() => globalThis.stream.whenReady());
    await expect
      .poll(() => tick(page, 5).then(() => page.getByRole("status").innerText()))
      .toMatch(new RegExp(`^${count} of [1-9]`));
  };
  const chestOnScreen = () =>
    page.evaluate(() => {
      const { scene } = globalThis.stream;
      const { position } = scene.getMeshByName(globalThis.stream.scatterInRange()[0].id);
      const { x, y } = position.constructor.TransformCoordinates(position, scene.getTransformMatrix());
      return [((1 + x) * globalThis.innerWidth) / 2, ((1 - y) * globalThis.innerHeight) / 2];
    });
  const openedAt = () =>
    page.evaluate(() => globalThis.stream.scatterInRange().find(({ state }) => state).position);
  await openGame(page, `${url}camps/`);
  await expectOpen(0);
  await page.mouse.click(...(await chestOnScreen()));
  await expectOpen(1);
  const before = await openedAt();

  const home = await page.evaluate(() => globalThis.stream.scene.activeCamera.target.asArray());
  await page.getByRole("button").click();
  await expectOpen(0);
  await page.evaluate((home) => void globalThis.stream.scene.activeCamera.target.set(...home), home);
  await expectOpen(1);

  await page.getByRole("slider").fill("15");
  await expect
    .poll(() =>
      tick(page, 5)
        .then(openedAt)
        .catch(() => before),
    )
    .not.toEqual(before);
  const moved = await openedAt();
  await page.reload();
  await page.waitForFunction(() => globalThis.stream);
  await expectOpen(1);
  expect(await openedAt()).toEqual(moved);
  await expectGround(page);
});

test("a layer's beacons stand on the ground, and one moves when its top is dug away", async ({ page }) => {
  await openGame(page, `${url}layer/`);
  await expect(page.getByRole("status")).toHaveText(/^\d\d+ beacons$/);
  const { moved, clearance } = await page.evaluate(async () => {
    const { scene, world } = globalThis.stream;
    const { position } = scene.getMeshByName("beacon");
    const before = position.clone();
    world.edit({ op: "dig", center: before, radius: 5 });
    await globalThis.stream.whenIdle();
    return {
      moved: position.subtract(before).length(),
      clearance: position.y - world.heightAt(position.x, position.z),
    };
  });
  expect(moved).toBeGreaterThan(2);
  expect(clearance).toBeCloseTo(1.8, 3);
  await expectGround(page);
});

test("a heightmap gets a road, and a file that is none is refused", async ({ page }) => {
  await openGame(page, `${url}heightmap/`);
  await expect(page.getByRole("status")).toHaveText(/^257 × 257 samples, and \d{4} m of road/);
  await expectGround(page);
  await page
    .locator("input")
    .setInputFiles({ name: "<b>.png", mimeType: "image/png", buffer: Buffer.from("no") });
  await expect(page.getByRole("status")).toContainText("<b>.png");
});

test("a real elevation tile gets a road", async ({ page }) => {
  test.skip(!process.env.HEIGHTMAP_SAMPLES, "HEIGHTMAP_SAMPLES is not set.");
  await openGame(page, `${url}heightmap/`);
  await page.locator("input").setInputFiles(join(process.env.HEIGHTMAP_SAMPLES, "N44W072.hgt"));
  await expect(page.getByRole("status")).toHaveText(/^1201 × 1201 samples, and \d{4} m of road/);
  await expectGround(page);
});

test("a custom operator runs in the game's worker", async ({ page }) => {
  await openGame(page, `${url}operator/`);
  await expectGround(page);
  expect(page.workers()[0].url()).toMatch(/assets\/worker-/);
});

test("two players and a late joiner dig the same ground", async ({ page, context, project }) => {
  const { match: port } = await project.start(["shared-digging/server.js", "0"], "examples", /port (\d+)\n/);
  const join = async (tab) => {
    await openGame(tab, `${url}shared-digging/?port=${port}`);
    await tick(tab, 1);
    return tab;
  };
  const dig = async (player, x) => {
    const before = await player.getByRole("status").innerText();
    await player.mouse.click(x, 200);
    await expect(player.getByRole("status")).not.toHaveText(before);
  };
  const players = [await join(page), await join(await context.newPage())];
  await dig(players[0], 260);
  await dig(players[1], 320);
  players.push(await join(await context.newPage()));
  await dig(players[2], 380);

  const status = await players[2].getByRole("status").innerText();
  expect(status).toMatch(/^Ground [\da-f]{16}$/);
  for (const player of players) await expect(player.getByRole("status")).toHaveText(status);
  await expectGround(players[2]);
});
