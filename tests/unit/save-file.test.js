/** What `fileStore` leaves on the disk, also when processes meet or die. */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import fc from "fast-check";
import { describe, expect, inject, it, onTestFinished } from "vitest";
import { fileStore, readSaveInfo } from "../../src/core.ts";
import { checksumIn, dig, newFile, newFolder, startGame } from "../support/autosaves.js";
import { at, CAVERNOUS, create, editAtRandom, LAYERED } from "../support/edits.js";
import { expectRefusal } from "../support/refusal.js";
import { framesOf } from "../support/save-format.js";
import { FLAT, tiltedPlane } from "../support/worlds.js";

const sizeOf = (path) => fs.statSync(path).size;

/** Digs and saves once for each x. Returns the checksum and the size of the file after each. */
async function digAndSave({ world, autosave }, path, ...places) {
  const states = [];
  for (const x of places) {
    world.edit(dig(x));
    await autosave.flush();
    states.push({ checksum: world.checksum(), size: sizeOf(path) });
  }
  return states;
}

describe("a save file", () => {
  it("grows by what changed, however much has been dug around it, in the next game too", async () => {
    const growthAfter = async (surroundings) => {
      const path = newFile();
      const first = await startGame(path);
      first.world.edit([dig(-99), ...surroundings]);
      await first.autosave.dispose();
      const before = fs.readFileSync(path);
      const [{ checksum, size }] = await digAndSave(await startGame(path), path, 0);
      expect(fs.readFileSync(path).subarray(0, before.length).equals(before)).toBe(true);
      expect(await checksumIn(path)).toBe(checksum);
      return size - before.length;
    };
    const field = Array.from({ length: 400 }, (_, index) =>
      dig(12 + 3 * (index % 20), 3 * Math.floor(index / 20)),
    );
    const mineBelow = Array.from({ length: 40 }, (_, index) => ({
      ...dig(0),
      center: at(0, -12 - 3 * index, 0),
    }));
    const alone = await growthAfter([]);
    expect(alone).toBeLessThan(2000);
    expect(Math.abs((await growthAfter([...field, ...mineBelow])) - alone)).toBeLessThan(16);
  });

  it("holds the world after any run of edits, undos, restores, loads and restarts", async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.nat(5), fc.integer()), { minLength: 14, maxLength: 14 }),
        async (steps) => {
          const path = newFile();
          const restart = async () => {
            const { world, autosave } = await startGame(path, { definition: CAVERNOUS });
            return { world, autosave, start: world.checkpoint() };
          };
          let game = await restart();
          for (const [kind, seed] of steps) {
            const { world, autosave, start } = game;
            editAtRandom(world, seed, 4);
            await autosave.flush();
            if (kind === 1) world.undo();
            if (kind === 2) start.restore();
            if (kind === 3) await world.load(await world.save());
            await autosave.flush();
            expect(await checksumIn(path, CAVERNOUS)).toBe(world.checksum());
            if (kind === 4) game = await autosave.dispose().then(restart);
          }
        },
      ),
      { numRuns: 3 },
    );
  });

  it("is written whole again before its frames outweigh it by far", async () => {
    const path = newFile();
    const { world, autosave } = await startGame(path);
    let largest = 0;
    for (let count = 0; count < 300; count++) {
      world.edit({ ...dig(0), op: count % 2 ? "fill" : "dig" });
      await autosave.flush();
      largest = Math.max(largest, sizeOf(path));
    }
    expect(framesOf(fs.readFileSync(path)).length).toBeLessThan(150);
    expect(largest).toBeLessThan(300_000);
    expect(await checksumIn(path)).toBe(world.checksum());
  });

  it("of format 1 opens, and goes on in format 2", async () => {
    const path = newFile();
    fs.copyFileSync(new URL("../fixtures/save-format-1.wsv", import.meta.url), path);
    const { definition } = readSaveInfo(fs.readFileSync(path));
    const game = await startGame(path, { definition });
    const expected = JSON.parse(fs.readFileSync(new URL("../fixtures/save-format-1.json", import.meta.url)));
    expect(game.world.checksum()).toBe(expected.checksum);
    for (const x of [0, 9]) {
      game.world.edit({ op: "raise", center: at(x, 0, 0), radius: 3, amount: 1 });
      await game.autosave.flush();
      expect(await checksumIn(path, definition)).toBe(game.world.checksum());
    }
    expect(framesOf(fs.readFileSync(path))).toHaveLength(2);
  });

  it("follows a game that changes its materials and then its ground", async () => {
    const path = newFile();
    const named = (...names) => ({
      ...LAYERED,
      underground: [],
      materials: names.map((name) => ({ name, color: "#123456" })),
    });
    const stages = [
      [named("moss", "sand", "rock"), ["sand", "rock"], ["sand", "rock"]],
      [named("rock", "clay", "sand"), ["clay"], ["sand", "rock", "clay"]],
      [{ ...named("moss", "clay", "rock"), seed: 5 }, ["rock"], ["moss", "rock", "clay", "rock"]],
      [
        { ...named("moss", "sand", "clay", "rock"), seed: 5 },
        ["sand"],
        ["moss", "rock", "clay", "rock", "sand"],
      ],
    ];
    let count = 0;
    for (const [definition, painted, expected] of stages) {
      const { world, autosave } = await startGame(path, { definition, onDifferentGround: "keep-edits" });
      for (const material of painted) world.edit({ ...dig(9 * count++), op: "paint", material });
      await autosave.dispose();
      const next = await create(definition);
      await next.load(fs.readFileSync(path));
      expect(expected.map((_, index) => next.materialAt(at(9 * index, 9, 0)))).toEqual(expected);
      expect([next.checksum(), readSaveInfo(fs.readFileSync(path)).definition]).toEqual([
        world.checksum(),
        world.definition,
      ]);
    }
    const elsewhere = await create(tiltedPlane(0.1, 0));
    await expectRefusal(() => elsewhere.load(fs.readFileSync(path)), "different-ground", "different ground");
  });

  it("whose last write a crash cut short holds the save before it, and goes on from there", async () => {
    const path = newFile();
    const game = await startGame(path);
    const [, second, third] = await digAndSave(game, path, 0, 9, 18);
    const whole = fs.readFileSync(path);
    await game.autosave.dispose();
    const world = await create(FLAT);
    for (let size = second.size; size < third.size; size += size < second.size + 24 ? 1 : 37) {
      // After a power cut, the file may have its new length without its new bytes.
      for (const torn of [whole.subarray(0, size), Buffer.from(whole).fill(0, size)]) {
        await world.load(torn);
        expect(world.checksum()).toBe(second.checksum);
      }
    }
    fs.writeFileSync(path, whole.subarray(0, -9));
    const [, last] = await digAndSave(await startGame(path), path, 27, 36);
    expect(await checksumIn(path)).toBe(last.checksum);
  });

  it("that is damaged is refused, and never taken for an older save", async () => {
    const path = newFile();
    const game = await startGame(path);
    const [, second] = await digAndSave(game, path, 0, 9, 18);
    const running = fs.readFileSync(path);
    await game.autosave.dispose();
    const closed = fs.readFileSync(path);
    const flipped = (bytes, end) =>
      Array.from({ length: end }, (_, index) => bytes.with(index, bytes[index] ^ 4));
    const damaged = [
      ...flipped(running, second.size),
      ...flipped(closed, closed.length),
      ...Array.from(closed, (_, length) => closed.subarray(0, length)),
    ];
    const world = await create(FLAT);
    const codes = await Promise.all(damaged.map((save) => world.load(save).catch((error) => error.code)));
    expect(new Set(codes)).toEqual(new Set(["corrupt-save"]));
  });

  it("is written whole after the game has cleared or replaced it, or somebody has deleted it", async () => {
    const path = newFile();
    const game = await startGame(path);
    const other = await create(FLAT);
    other.edit(dig(-50));
    const changes = [
      () => fileStore(path).clear(),
      async () => fileStore(path).write(await other.save()),
      () => fs.rmSync(path),
    ];
    for (const [index, change] of changes.entries()) {
      await digAndSave(game, path, 20 * index);
      await change();
      const [{ checksum }] = await digAndSave(game, path, 20 * index + 9);
      expect(await checksumIn(path)).toBe(checksum);
    }
    await fileStore(path).clear();
    await game.autosave.dispose();
    expect(fs.existsSync(path)).toBe(false);
  });

  it("that a program beyond the lock's reach has written is not written over", async () => {
    const path = newFile();
    const game = await startGame(path, { onError: () => {} });
    await digAndSave(game, path, 0);
    const theirs = await (await create(FLAT)).save();
    fs.writeFileSync(path, theirs);
    await expectRefusal(() => digAndSave(game, path, 9), "save-in-use", "another program");
    expect([game.autosave.isSaved, fs.readFileSync(path).equals(theirs)]).toEqual([false, true]);
  });
});

describe.skipIf(process.platform === "win32")("a save file", () => {
  const program = (path, rest) => `
    import { Autosave, fileStore, World } from "babylon-worldstream/core";
    const world = await World.create(${JSON.stringify(FLAT)});
    const store = fileStore(${JSON.stringify(path)});
    ${rest}`;

  /** Resolves when it has printed something. `kill` gives all that it printed. */
  async function start(path, rest) {
    const child = spawn(process.execPath, [
      ...inject("v8Flags"),
      "--input-type=module",
      "-e",
      program(path, rest),
    ]);
    onTestFinished(() => child.kill("SIGKILL"));
    let printed = "";
    await once(
      child.stdout.on("data", (text) => (printed += text)),
      "data",
    );
    return { kill: () => (child.kill("SIGKILL"), once(child, "close").then(() => printed)) };
  }

  it("keeps its symbolic links and its mode", async () => {
    const folder = newFolder();
    const [link, real] = [join(folder, "current.wsv"), join(folder, "volume/ground.wsv")];
    fs.symlinkSync("volume/ground.wsv", link);
    const game = await startGame(link);
    await expectRefusal(() => startGame(real), "save-in-use", real);
    await digAndSave(game, link, 0);
    await game.autosave.dispose();
    const owner = process.getuid() === 0 ? 1234 : process.getuid();
    fs.chownSync(real, owner, -1);
    for (const mode of [0o600, 0o666]) {
      fs.chmodSync(real, mode);
      await fileStore(link).write(await game.world.save());
      const next = await startGame(link);
      const [, { checksum }] = await digAndSave(next, link, mode, mode + 9);
      await next.autosave.dispose();
      expect([fs.statSync(real).mode & 0o777, fs.statSync(real).uid, await checksumIn(real)]).toEqual([
        mode,
        owner,
        checksum,
      ]);
    }
    await fileStore(link).clear();
    expect([fs.readlinkSync(link), fs.readdirSync(dirname(real))]).toEqual(["volume/ground.wsv", []]);
  });

  it("is refused to a second process, until the first one dies", async () => {
    const path = newFile();
    const first = await start(
      path,
      `
      const autosave = await Autosave.open(world, store);
      world.edit(${JSON.stringify(dig(0))});
      await autosave.flush();
      console.log(world.checksum());
      setInterval(() => {}, 1000);`,
    );
    await expectRefusal(() => startGame(path), "save-in-use", `${path} is in use by another process`);
    await expectRefusal(() => fileStore(path).clear(), "save-in-use", "another process");
    const checksum = await checksumIn(await fileStore(path).read());
    expect([await first.kill(), (await startGame(path)).world.checksum()]).toEqual([
      `${checksum}\n`,
      checksum,
    ]);
    expect(fs.readdirSync(dirname(path))).toEqual(["ground.wsv"]);
  });

  it("is whole whenever the process is killed", async () => {
    const path = newFile();
    const [dug, source] = [await create(FLAT), newFile()];
    for (let x = 0; x < 300; x += 3) dug.edit({ op: "dig", center: { x, y: 0, z: x / 7 }, radius: 3 });
    fs.writeFileSync(source, await dug.save());
    const writer = `
      const bytes = (await import("node:fs")).readFileSync(${JSON.stringify(source)});
      await store.write(bytes);
      console.log("writing");
      for (;;) await store.write(bytes);`;
    for (let attempt = 0; attempt < 6; attempt++) {
      const child = await start(path, writer);
      await new Promise((resume) => setTimeout(resume, 3 * attempt));
      await child.kill();
      const { world, autosave } = await startGame(path);
      expect(world.heightAt(0, 0)).toBeLessThan(-2.9);
      await autosave.dispose();
    }
    await fileStore(path).write(new Uint8Array(1));
    expect(fs.readdirSync(dirname(path))).toEqual(["ground.wsv"]);
  });

  it("holds every dig that was flushed, with its data, whenever the process is killed", async () => {
    const path = newFile();
    const digger = `
      let count;
      const autosave = await Autosave.open(world, store, { data: () => count });
      for (count = (autosave.data ?? 0) + 1; ; count++) {
        world.edit({ op: "dig", center: { x: 9 * count, y: 0, z: 0 }, radius: 2 });
        await autosave.flush();
        console.log(count);
      }`;
    for (let attempt = 0; attempt < 4; attempt++) {
      const child = await start(path, digger);
      await new Promise((resume) => setTimeout(resume, 23 * attempt));
      const flushed = Number((await child.kill()).trim().split("\n").at(-1));
      const { data } = readSaveInfo(fs.readFileSync(path));
      const expected = await create(FLAT);
      expected.edit(Array.from({ length: data }, (_, index) => dig(9 * (index + 1))));
      expect([data >= flushed, await checksumIn(path)]).toEqual([true, expected.checksum()]);
    }
  });

  it.each([
    ["a frame", ""],
    ["a whole save", "await store.write(await world.save());"],
  ])("that has no room for %s is reported, and the last save stays", async (_, setUp) => {
    const path = newFile();
    const writer = program(
      path,
      `
      process.on("SIGXFSZ", () => {});
      const autosave = await Autosave.open(world, store, { delayMs: 0, onError: (error) => console.log(error.code, error.message) });
      world.edit(${JSON.stringify(dig(0))});
      await autosave.flush();
      ${setUp}
      for (let x = 9; x < 300; x += 3) world.edit({ op: "dig", center: { x, y: 0, z: x / 7 }, radius: 3 });`,
    );
    // The system refuses to let the process write a file past a few kilobytes.
    const { stdout } = await promisify(execFile)("sh", [
      "-c",
      'ulimit -f 16; exec "$0" "$@"',
      process.execPath,
      ...inject("v8Flags"),
      "--input-type=module",
      "-e",
      writer,
    ]);
    expect(stdout).toMatch(/^limit-exceeded .* the disk is full/);
    expect(framesOf(fs.readFileSync(path))).toHaveLength(1);
    const { world } = await startGame(path);
    expect([world.heightAt(0, 0) < 0, world.heightAt(9, 1), fs.readdirSync(dirname(path))]).toEqual([
      true,
      0,
      ["ground.wsv"],
    ]);
  });
});
