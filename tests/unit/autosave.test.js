import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Autosave, browserStore, fileStore, readSaveInfo } from "../../src/core.ts";
import { checksumIn, dig, newFile, newFolder, startGame } from "../support/autosaves.js";
import { create } from "../support/edits.js";
import { expectRefusal } from "../support/refusal.js";
import { FLAT } from "../support/worlds.js";

/** A game's own store. `beforeWrite` may wait or throw. */
function ownStore(beforeWrite = () => {}) {
  const written = [];
  return {
    written,
    read: async () => written.at(-1),
    write: async (bytes) => void (await beforeWrite(), written.push(bytes)),
    clear: async () => void written.splice(0),
  };
}

/** Only timers: slices of work pause by messages, which `pass` lets through. */
function useFakeClock() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"], now: 0 });
  onTestFinished(() => vi.useRealTimers());
  return async (milliseconds, isBusy = () => false) => {
    for (let left = milliseconds; left > 0; left -= 100) {
      await vi.advanceTimersByTimeAsync(100);
      do await new Promise(setImmediate);
      while (isBusy());
    }
  };
}

describe("an autosave", () => {
  it("saves by itself after edits and undos, into a folder that it makes, and loads them in the next game", async () => {
    const path = join(newFolder(), "saves/ground.wsv");
    const { world, autosave } = await startGame(path, { delayMs: 5 });
    expect(autosave.hasLoaded).toBe(false);
    for (const change of [() => [0, 9, 18].forEach((x) => world.edit(dig(x))), () => world.undo()]) {
      change();
      await expect.poll(() => checksumIn(path), { timeout: 20_000 }).toBe(world.checksum());
    }
    world.edit(dig(27));
    await autosave.dispose();
    const next = await startGame(path);
    expect([next.autosave.hasLoaded, next.world.checksum()]).toEqual([true, world.checksum()]);
    await expectRefusal(() => autosave.flush(), "disposed", "autosave");
  });

  it("writes one save at a time, the latest last, and none that it has written already", async () => {
    let writing = 0;
    const store = ownStore(async () => {
      expect(++writing).toBe(1);
      world.edit(dig(9));
      await new Promise((resume) => setTimeout(resume, 5));
      writing--;
    });
    const { world, autosave } = await startGame(store);
    world.edit(dig(0));
    await Promise.all([autosave.flush(), autosave.flush(), autosave.flush()]);
    await autosave.dispose();
    expect(store.written).toHaveLength(2);
    expect(store.written[1]).toEqual(await world.save());
  });

  it("lets no saves queue up behind a slow store", async () => {
    const pass = useFakeClock();
    const store = ownStore(() => new Promise((resume) => setTimeout(resume, 1500)));
    const { world, autosave } = await startGame(store, { delayMs: 1000 });
    for (let step = 0; step < 150; step++) {
      world.edit(dig(3 * (step % 5), 3 * Math.floor(step / 5)));
      await pass(200);
    }
    const before = store.written.length;
    let isFlushed = false;
    void Promise.all([autosave.flush(), autosave.flush()]).then(() => (isFlushed = true));
    while (!isFlushed) await pass(100);
    expect(before).toBeGreaterThan(5);
    expect(store.written.length - before).toBeLessThanOrEqual(2);
    expect(await checksumIn(store.written.at(-1))).toBe(world.checksum());
  });

  it.each([
    ["no further edit", false],
    ["steady digging", true],
  ])(
    "tries a failed write again after a second, and then ever more rarely, with %s",
    async (_, keepsDigging) => {
      const pass = useFakeClock();
      const [failedAt, codes] = [[], []];
      let [isDown, attempts] = [true, 0];
      const store = ownStore(() => {
        if (isDown) throw new Error(`offline at ${failedAt.push(Date.now())}`);
      });
      const { world, autosave } = await startGame(store, {
        delayMs: 500,
        // It is read when a write starts, so the clock can wait for the outcome.
        data: () => (attempts++, null),
        onError: ({ code }) => codes.push(code),
      });
      const isWriting = () => attempts > codes.length + store.written.length;
      for (let second = 0; second < 92; second++) {
        if (keepsDigging || second === 0) world.edit({ ...dig(0), op: second % 2 ? "fill" : "dig" });
        await pass(1000, isWriting);
      }
      const waits = failedAt.map((time, index) => time - (failedAt[index - 1] ?? 0));
      expect(waits).toEqual([500, 1000, 2000, 4000, 8000, 16_000, 30_000, 30_000]);
      expect([autosave.isSaved, new Set(codes)]).toEqual([false, new Set(["job-failed"])]);
      isDown = false;
      await pass(30_000, isWriting);
      expect([autosave.isSaved, await checksumIn(store.written[0])]).toEqual([true, world.checksum()]);
    },
  );

  it("goes on after its listener has thrown", async () => {
    const [store, errors] = [ownStore(), []];
    const onSaved = () => JSON.parse("{");
    const { world, autosave } = await startGame(store, {
      delayMs: 0,
      onSaved,
      onError: (error) => errors.push(error),
    });
    for (const x of [0, 9]) {
      world.edit(dig(x));
      await expect.poll(() => autosave.isSaved).toBe(true);
    }
    expect(errors).toEqual([expect.any(SyntaxError), expect.any(SyntaxError)]);
  });

  it("saves, when disposed, the state of that moment, and two stores on one file take turns", async () => {
    const path = newFile();
    const { world, autosave } = await startGame(path);
    const start = world.checkpoint();
    world.edit(dig(0));
    const [checksum, ending] = [world.checksum(), Promise.all([autosave.flush(), autosave.dispose()])];
    start.restore();
    await ending;
    expect(await checksumIn(path)).toBe(checksum);

    const [large, small] = [new Uint8Array(1 << 22).fill(1), new Uint8Array(9)];
    await Promise.all([fileStore(path).write(large), fileStore(path).write(small)]);
    expect([...(await fileStore(path).read())]).toEqual([...small]);
  });

  it("writes nothing for a world that nobody has touched", async () => {
    const path = newFile();
    await (await startGame(path, { delayMs: 0 })).autosave.dispose();
    expect(existsSync(path)).toBe(false);
  });

  it("leaves a save that it cannot load as it is, and keeps no lock on it", async () => {
    const path = newFile();
    writeFileSync(path, "not a save");
    await expectRefusal(() => startGame(path), "corrupt-save", "no world save");
    await expectRefusal(() => startGame(path), "corrupt-save", "no world save");
    expect(readFileSync(path, "utf8")).toBe("not a save");
    await expectRefusal(() => startGame(join(path, "inside")), "job-failed", "could not be read");
    await expectRefusal(() => browserStore("slot"), "invalid-argument", "In Node, use fileStore");
  });

  it("saves an edit that a listener makes as soon as the world is loaded", async () => {
    const path = newFile();
    const first = await startGame(path);
    first.world.edit(dig(0));
    await first.autosave.dispose();
    const world = await create(FLAT);
    world.on("change", ({ cause }) => cause === "load" && world.edit(dig(9)));
    const autosave = await Autosave.open(world, fileStore(path));
    expect(autosave.isSaved).toBe(false);
    await autosave.dispose();
    expect(await checksumIn(path)).toBe(world.checksum());
  });

  it("uses a game's wrapper around a store, and gives it whole saves", async () => {
    const [file, written] = [fileStore(newFile()), []];
    const { world, autosave } = await startGame({
      ...file,
      write: (bytes) => (written.push(bytes), file.write(bytes)),
    });
    for (const x of [0, 9]) {
      world.edit(dig(x));
      await autosave.flush();
      expect(written.at(-1)).toEqual(await world.save());
    }
  });
});

describe("the game's own data", () => {
  it("is stored with the ground, alone if only it has changed, and stays when a game gives none", async () => {
    const path = newFile();
    const bag = { ore: 0 };
    const first = await startGame(path, { data: () => bag });
    first.world.edit(dig(0));
    bag.ore = 3;
    await first.autosave.flush();
    expect([first.autosave.data, readSaveInfo(readFileSync(path)).data]).toEqual([undefined, { ore: 3 }]);
    bag.ore = 4;
    await first.autosave.dispose();

    const editor = await startGame(path);
    editor.world.edit(dig(9));
    await editor.autosave.dispose();
    const last = await startGame(path, { data: () => undefined });
    expect([editor.autosave.data, last.autosave.data]).toEqual([{ ore: 4 }, { ore: 4 }]);
    await last.autosave.dispose();
    expect(readSaveInfo(readFileSync(path))).not.toHaveProperty("data");
  });

  it("that is no JSON fails the write, and leaves the last save whole", async () => {
    const path = newFile();
    const bag = { ore: 1 };
    const { world, autosave } = await startGame(path, { data: () => bag, onError: () => {} });
    await autosave.flush();
    const saved = readFileSync(path);
    world.edit(dig(0));
    bag.ore = NaN;
    await expectRefusal(() => autosave.flush(), "invalid-argument", "options.data gives must be plain JSON");
    await expectRefusal(() => autosave.dispose(), "invalid-argument", "plain JSON");
    expect([readFileSync(path), (await startGame(path)).autosave.data]).toEqual([saved, { ore: 1 }]);
  });
});

describe.each([
  ["file", () => newFile()],
  ["store of the game's own", () => ownStore()],
])("a second autosave on one %s", (_, createStore) => {
  it("is refused, and changes nothing, until the first is disposed", async () => {
    const store = createStore();
    const first = await startGame(store);
    first.world.edit(dig(0));
    await first.autosave.flush();
    const world = await create(FLAT);
    const second = () => Autosave.open(world, typeof store === "string" ? fileStore(store) : store);
    await expectRefusal(second, "save-in-use", "in use by another Autosave");
    expect(world.revision).toBe(0);

    first.world.edit(dig(9));
    void first.autosave.dispose();
    await (await second()).dispose();
    expect(world.checksum()).toBe(first.world.checksum());
  });

  it("opens if the first is disposed as soon as it has opened, as React's strict mode does", async () => {
    const made = createStore();
    const [store, world] = [typeof made === "string" ? fileStore(made) : made, await create(FLAT)];
    void Autosave.open(world, store).then((autosave) => autosave.dispose());
    const results = await Promise.allSettled([Autosave.open(world, store), Autosave.open(world, store)]);
    expect(results.map(({ reason }) => reason?.code)).toEqual([undefined, "save-in-use"]);
    await results[0].value.dispose();
  });
});
