import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it, onTestFinished } from "vitest";
import { Autosave, browserStore, fileStore } from "../../src/core.ts";
import { at, create } from "../support/edits.js";
import { expectRefusal } from "../support/refusal.js";
import { FLAT } from "../support/worlds.js";

const dig = (x) => ({ op: "dig", center: at(x, 0, 0), radius: 2 });

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), "worldstream-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function reopen(path) {
  const world = await create(FLAT);
  const autosave = await Autosave.open(world, fileStore(path), { delayMs: 5 });
  onTestFinished(() => autosave.dispose());
  return { world, autosave };
}

describe("an autosave", () => {
  it("saves by itself after edits and undos, into a folder that it makes, and loads them in the next game", async () => {
    const path = join(newFolder(), "saves/ground.wsv");
    const { world, autosave } = await reopen(path);
    expect(autosave.hasLoaded).toBe(false);
    for (const change of [() => [0, 9, 18].forEach((x) => world.edit(dig(x))), () => world.undo()]) {
      change();
      await expect
        .poll(async () => (await reopen(path)).world.checksum(), { timeout: 20_000 })
        .toBe(world.checksum());
    }
    world.edit(dig(27));
    await autosave.dispose();
    const next = await reopen(path);
    expect([next.autosave.hasLoaded, next.world.checksum()]).toEqual([true, world.checksum()]);
    await expectRefusal(() => autosave.flush(), "disposed", "autosave");
  });

  it("writes one save at a time, the latest last, and none that it has written already", async () => {
    const world = await create(FLAT);
    const written = [];
    let writing = 0;
    const write = async (bytes) => {
      expect(++writing).toBe(1);
      world.edit(dig(9));
      await new Promise((resume) => setTimeout(resume, 5));
      written.push(bytes);
      writing--;
    };
    const autosave = await Autosave.open(world, { read: async () => undefined, write }, { delayMs: 1e6 });
    world.edit(dig(0));
    await Promise.all([autosave.flush(), autosave.flush(), autosave.flush()]);
    await autosave.dispose();
    expect(written).toHaveLength(2);
    expect(written[1]).toEqual(await world.save());
  });

  it("saves, when disposed, the state of that moment, and two stores on one file take turns", async () => {
    const path = join(newFolder(), "ground.wsv");
    const { world, autosave } = await reopen(path);
    const start = world.checkpoint();
    world.edit(dig(0));
    const [checksum, ending] = [world.checksum(), Promise.all([autosave.flush(), autosave.dispose()])];
    start.restore();
    await ending;
    expect((await reopen(path)).world.checksum()).toBe(checksum);

    const [large, small] = [new Uint8Array(1 << 22).fill(1), new Uint8Array(9)];
    await Promise.all([fileStore(path).write(large), fileStore(path).write(small)]);
    expect([...(await fileStore(path).read())]).toEqual([...small]);
  });

  it("leaves a save that it cannot load as it is", async () => {
    const path = join(newFolder(), "ground.wsv");
    writeFileSync(path, "not a save");
    await expectRefusal(() => reopen(path), "corrupt-save", "no world save");
    expect(readFileSync(path, "utf8")).toBe("not a save");
    await expectRefusal(() => reopen(join(path, "inside")), "job-failed", "could not be read");
    await expectRefusal(() => browserStore("slot"), "invalid-argument", "In Node, use fileStore");
  });
});

describe.skipIf(process.platform === "win32")("a save file", () => {
  const program = (path, rest) => `
    import { Autosave, fileStore, World } from "babylon-worldstream/core";
    const world = await World.create(${JSON.stringify(FLAT)});
    const store = fileStore(${JSON.stringify(path)});
    ${rest}`;

  it("is whole whenever the process is killed", async () => {
    const path = join(newFolder(), "ground.wsv");
    const writer = program(
      path,
      `
      for (let x = 0; x < 300; x += 3) world.edit({ op: "dig", center: { x, y: 0, z: x / 7 }, radius: 3 });
      const bytes = await world.save();
      await store.write(bytes);
      console.log("writing");
      for (;;) await store.write(bytes);`,
    );
    for (let attempt = 0; attempt < 6; attempt++) {
      const child = spawn(process.execPath, ["--input-type=module", "-e", writer]);
      await once(child.stdout, "data");
      await new Promise((resume) => setTimeout(resume, 3 * attempt));
      child.kill("SIGKILL");
      await once(child, "exit");
      expect((await reopen(path)).world.heightAt(0, 0)).toBeLessThan(-2.9);
    }
    await fileStore(path).write(new Uint8Array(1));
    expect(readdirSync(join(path, ".."))).toEqual(["ground.wsv"]);
  });

  it("that outgrows the space it has is reported, and the last one stays", async () => {
    const folder = newFolder();
    const path = join(folder, "ground.wsv");
    const writer = program(
      path,
      `
      process.on("SIGXFSZ", () => {});
      const autosave = await Autosave.open(world, store, { delayMs: 0, onError: (error) => console.log(error.code, error.message) });
      world.edit(${JSON.stringify(dig(0))});
      await autosave.flush();
      for (let x = 9; x < 300; x += 3) world.edit({ op: "dig", center: { x, y: 0, z: x / 7 }, radius: 3 });`,
    );
    // The system refuses to let the process write a file past a few kilobytes.
    const { stdout } = await promisify(execFile)("sh", [
      "-c",
      'ulimit -f 16; exec "$0" --input-type=module -e "$1"',
      process.execPath,
      writer,
    ]);
    expect(stdout).toMatch(/^limit-exceeded .* the disk is full/);
    const { world } = await reopen(path);
    expect([world.heightAt(0, 0) < 0, world.heightAt(9, 1), readdirSync(folder)]).toEqual([
      true,
      0,
      ["ground.wsv"],
    ]);
  });
});
