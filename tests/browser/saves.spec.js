/** `browserStore` across reloads and tabs. Its page has the core alone, and loads in a moment. */
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { FLAT } from "../support/worlds.js";
import { expect, test } from "./fixtures.js";

let server;
test.beforeAll(async () => {
  server = createServer(({ url }, response) => {
    const isScript = url.endsWith(".js");
    response.setHeader("Content-Type", isScript ? "text/javascript" : "text/html");
    response.end(isScript ? readFileSync(`dist/browser${url}`) : '<link rel="icon" href="data:,">');
  });
  await new Promise((resume) => server.listen(0, "127.0.0.1", resume));
});
test.afterAll(() => server.close().closeAllConnections());

/** Loads the page afresh, and starts a game that never saves by its timer. Gives its `state()`, or the code of the refusal. */
async function start(page, definition = FLAT) {
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  return page.evaluate(async (definition) => {
    const core = await import("/core.js");
    const [world, store] = [await core.World.create(definition), core.browserStore("slot")];
    const game = (globalThis.game = { core, world, store, ore: 0 });
    game.state = () => ({ checksum: world.checksum(), ore: game.ore });
    game.dig = (x, count = 1) => {
      for (let z = 0; z < count; z++) world.edit({ op: "dig", center: { x, y: 0, z: 3.1 * z }, radius: 2 });
      game.ore += count;
      return game.state();
    };
    const options = { delayMs: 1e6, data: () => game.ore, onDifferentGround: "keep-edits" };
    return core.Autosave.open(world, store, options).then(
      (autosave) => Object.assign(game, { autosave, ore: autosave.data ?? 0 }).state(),
      (error) => error.code,
    );
  }, definition);
}

/** As a browser does that drops the transactions of a page which is closing. */
function dropTransactionsOfClosingPages(context) {
  return context.addInitScript(() => {
    function dropWithoutAnswer() {
      for (const type of ["abort", "error"])
        this.addEventListener(type, (event) => event.stopImmediatePropagation());
      this.abort();
    }
    for (const type of ["beforeunload", "pagehide"])
      addEventListener(type, () => (IDBTransaction.prototype.commit = dropWithoutAnswer));
  });
}

for (const [browser, setUp] of [
  ["as it is", () => {}],
  ["where IndexedDB takes nothing from a closing page", dropTransactionsOfClosingPages],
]) {
  test(`a reload right after an edit loses nothing, in a browser ${browser}`, async ({ page, context }) => {
    await setUp(context);
    await start(page);
    const lastActs = [
      () => globalThis.game.dig(0),
      () => globalThis.game.dig(9, 60),
      () => (globalThis.game.ore++, globalThis.game.state()),
      async () => {
        const { dig, autosave, world, state } = globalThis.game;
        dig(18);
        await autosave.flush();
        world.undo();
        return state();
      },
      () => {
        const { dig, autosave, world } = globalThis.game;
        dig(27);
        addEventListener("beforeunload", () => {
          world.redo();
          void autosave.dispose();
        });
        dig(36);
        const state = globalThis.game.state();
        world.undo();
        void autosave.flush();
        return state;
      },
      () => {
        const state = globalThis.game.dig(45);
        globalThis.game.world.undo();
        addEventListener("pagehide", () => globalThis.game.world.redo());
        return state;
      },
    ];
    for (const act of lastActs) {
      const state = await page.evaluate(act);
      expect(await start(page)).toEqual(state);
    }
    await start(page, { ...FLAT, seed: 2 });
    const state = await page.evaluate(() => globalThis.game.dig(54));
    expect(await start(page, { ...FLAT, seed: 2 })).toEqual(state);
    expect(await page.evaluate(() => localStorage.length)).toBe(0);
  });
}

test("a tab without localStorage that was hidden and came back keeps what was undone afterwards undone", async ({
  page,
}) => {
  await page.addInitScript(() => delete globalThis.localStorage);
  await start(page);
  const state = await page.evaluate(async () => {
    const { dig, autosave, world, state } = globalThis.game;
    dig(0);
    await autosave.flush();
    dig(9);
    Object.defineProperty(document, "visibilityState", { value: "hidden", configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
    delete document.visibilityState;
    world.undo();
    await autosave.dispose();
    return state();
  });
  expect(await start(page)).toEqual(state);
});

test("clearing the store and reloading starts a new game", async ({ page }) => {
  const fresh = await start(page);
  await page.evaluate(async () => {
    const { dig, autosave, store } = globalThis.game;
    dig(0);
    await autosave.flush();
    dig(9);
    await store.clear();
  });
  expect(await start(page)).toEqual(fresh);
});

for (const [browser, setUp] of [
  ["with Web Locks", () => {}],
  ["without them, as on plain HTTP", () => delete Navigator.prototype.locks],
]) {
  test(`a second tab is refused until the first has gone, ${browser}`, async ({ page, context }) => {
    await context.addInitScript(setUp);
    const first = await context.newPage();
    await start(first);
    await start(first);
    await first.evaluate(() => (globalThis.game.dig(0), globalThis.game.autosave.flush()));
    expect(await start(page)).toBe("save-in-use");
    const seen = await page.evaluate(async () => {
      const { core, store } = globalThis.game;
      return [await store.clear().catch(({ code }) => code), core.readSaveInfo(await store.read()).data];
    });
    expect(seen).toEqual(["save-in-use", 1]);

    const state = await first.evaluate(() => globalThis.game.dig(9));
    await Promise.all([first.waitForEvent("close"), first.close({ runBeforeUnload: true })]);
    expect(await start(page)).toEqual(state);
  });
}

test("a slot of format 1 goes on with frames as small as what changed, and asks to persist", async ({
  page,
  context,
}) => {
  await context.addInitScript(() => (navigator.storage.persist = async () => (globalThis.hasAsked = true)));
  const bytes = [...readFileSync("tests/fixtures/save-format-1.wsv")];
  const { checksum } = JSON.parse(readFileSync("tests/fixtures/save-format-1.json"));
  await start(page);
  const definition = await page.evaluate(async (bytes) => {
    await globalThis.game.autosave.dispose();
    const request = indexedDB.open("babylon-worldstream");
    await new Promise((resume) => (request.onsuccess = resume));
    const saves = request.result.transaction("saves", "readwrite").objectStore("saves");
    saves.clear();
    saves.put(Uint8Array.from(bytes), "slot");
    await new Promise((resume) => (saves.transaction.oncomplete = resume));
    return globalThis.game.core.readSaveInfo(Uint8Array.from(bytes)).definition;
  }, bytes);
  expect(await start(page, definition)).toEqual({ checksum, ore: 0 });
  const [state, size] = await page.evaluate(async () => {
    const { dig, autosave, store } = globalThis.game;
    const state = dig(30);
    await autosave.flush();
    return [state, (await store.read()).length];
  });
  expect(size - bytes.length).toBeGreaterThan(0);
  expect(size - bytes.length).toBeLessThan(2000);
  expect(await start(page, definition)).toEqual(state);
  expect(await page.evaluate(() => globalThis.hasAsked)).toBe(true);
});

test("a slot is written whole again after many frames, and after the player has cleared the site's data", async ({
  page,
  context,
}) => {
  await start(page);
  const [state, size] = await page.evaluate(async () => {
    const { world, autosave, store, state } = globalThis.game;
    for (let count = 0; count < 201; count++) {
      world.edit({ op: count % 2 ? "fill" : "dig", center: { x: 0, y: 0, z: 0 }, radius: 2 });
      await autosave.flush();
    }
    return [state(), (await store.read()).length / (await world.save()).length];
  });
  expect(size).toBeLessThan(100);
  expect(await start(page)).toEqual(state);

  const devTools = await context.newCDPSession(page);
  await devTools.send("Storage.clearDataForOrigin", {
    origin: new URL(page.url()).origin,
    storageTypes: "indexeddb",
  });
  const last = await page.evaluate(() => globalThis.game.dig(9));
  await expect
    .poll(() => page.evaluate(() => globalThis.game.autosave.flush().then(() => true, String)))
    .toBe(true);
  expect(await start(page)).toEqual(last);
});
