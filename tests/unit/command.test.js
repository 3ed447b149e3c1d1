/** The built `worldstream` command, in processes of its own. */
import { execFile } from "node:child_process";
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  watch,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { beforeEach, describe, expect, inject, it } from "vitest";
import { defineOperator, readArchive, readHeightmap, World } from "../../src/core.ts";
import { GDAL_FILES } from "../support/gdal-files.js";
import { createOperators, CUSTOM, waves } from "../support/operators.js";
import { at, ERODED, FLAT, LAYERED, ROUGH } from "../support/worlds.js";
import { writePng } from "../support/write-png.js";

const { bin, version } = JSON.parse(readFileSync("package.json", "utf8"));
const COMMAND = resolve(bin.worldstream);

let folder;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "worldstream-"));
  return () => rmSync(folder, { recursive: true });
});

function put(files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content));
  }
}
const get = (name) => readFileSync(join(folder, name));
const listing = () => readdirSync(folder).sort();

/** `preload` is a module in the folder, to run before the command. */
function worldstream(line, { preload, onStart } = {}) {
  const before = preload ? ["--import", pathToFileURL(join(folder, preload)).href] : [];
  return new Promise((done) => {
    const args = [...inject("v8Flags"), ...before, COMMAND, ...line.split(" ").filter(Boolean)];
    const child = execFile(process.execPath, args, { cwd: folder }, (_, stdout, stderr) =>
      done({ code: child.exitCode, stdout, stderr }),
    );
    onStart?.(child);
  });
}

async function factsOf(line) {
  const { code, stdout, stderr } = await worldstream(`${line} --json`);
  expect({ code, stderr }, stdout).toEqual({ code: 0, stderr: "" });
  return JSON.parse(stdout);
}

describe("worldstream", () => {
  it("prints its version and its help", async () => {
    const [number, general, own] = await Promise.all(
      ["--version", "--help", "export -h"].map((line) => worldstream(line)),
    );
    expect(number).toEqual({ code: 0, stdout: `${version}\n`, stderr: "" });
    expect(general.stdout).toMatch(/validate.*bake.*export.*preview.*inspect/s);
    expect(own).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Usage: worldstream export.*--splat/s),
    });
  });

  it.each([
    ["", 2, "Start with a command"],
    ["preview plains -o a.png --sise 4", 2, "--sise is not a flag"],
    ["preview plains -o --force", 2, "-o needs a value"],
    ["export plains -o a.png --area 5,0,1,9", 2, "each MAX above its MIN"],
    ["export plains -o a.png --erosion", 2, "--erosion is for a heightmap"],
    ["export plains -o a.png -o a.glb --area 4000", 1, "more than the limit of 2048 × 2048"],
    ["export plains -o a.png -o lost/a.r16", 1, "lost/a.r16 cannot be written"],
    ["inspect alpin", 1, "neither a file nor a preset"],
  ])("refuses `%s` with %i, and writes nothing", async (line, code, message) => {
    expect(await worldstream(line)).toEqual({ code, stdout: "", stderr: expect.stringContaining(message) });
    expect(listing()).toEqual([]);
  });

  it("validates several worlds, and says where the faults are", async () => {
    const area = { minX: 0, minZ: 0, maxX: 9, maxZ: 9 };
    put({
      "good.json": '\ufeff// Flat.\r\n{ "seed": 1, "terrain": [], }',
      "bad.json": '{ "seed": 1,\n  "terrain": [{ "op": "nois" }] }',
      "lonely.json": { seed: 1, terrain: [{ op: "heightmap", source: "hills", area }] },
    });
    const { code, stdout, stderr } = await worldstream("validate bad.json good.json lonely.json");
    expect([code, stdout]).toEqual([1, "good.json is a valid definition.\n"]);
    expect(stderr).toMatch(
      /^bad.json, line 2, column 17: terrain\[0\].op .*\nlonely.json: .*--heightmap hills=FILE/,
    );
  });

  it("exports several files at once, which it reads back in metres by their sidecars", async () => {
    put({ "rough.json": ROUGH });
    const line =
      "export rough.json --area -30,10,20,40 -o rough.png -o h.r16 --south-first -o m.obj --keep-x --splat s";
    const { files } = await factsOf(line);
    const names = [
      "rough.png",
      "rough.png.json",
      "h.r16",
      "h.r16.json",
      "m.obj",
      "s-0.png",
      "s-channels.json",
    ];
    expect(files).toEqual(names.map((path) => ({ path, bytes: get(path).length })));
    expect(listing()).toEqual([...names, "rough.json"].sort());
    const xs = [...String(get("m.obj")).matchAll(/^v (\S+)/gm)].map(([, x]) => Number(x));
    expect([Math.min(...xs), Math.max(...xs)]).toEqual([-30, 20]);

    // The PNG also carries its sidecar inside, and rough.json must not be taken for one.
    rmSync(join(folder, "rough.png.json"));
    const world = await World.create(ROUGH);
    const heights = world.sampleHeights({ x: -30, z: 39.5, columns: 2, rows: 2, spacing: 0.5 });
    for (const facts of await Promise.all(
      ["h.r16", "rough.png"].map((name) => factsOf(`inspect ${name} --crop 0,0,2,2`)),
    )) {
      expect(facts).toMatchObject({ kind: "heightmap", unit: "metres", spacing: { x: 0.5, z: 0.5 } });
      expect(facts.max).toBeCloseTo(Math.max(...heights), 2);
    }
  });

  it("finds sources beside a definition or by a flag, and picks a channel by a suffix", async () => {
    const area = { minX: 0, minZ: 0, maxX: 1, maxZ: 1 };
    const layer = (source, scale) => ({ op: "heightmap", source, area, scale });
    put({
      "maps/world.json": {
        seed: 1,
        terrain: [layer("tints#green", 255), layer("base", 1), layer("extra", 1)],
      },
      "maps/tints.PNG": writePng({
        width: 2,
        height: 2,
        colorType: 2,
        rows: [0, 1].map(() => [9, 3, 9, 9, 3, 9]),
      }),
      "maps/base.r16": new Uint8Array(12).fill(255),
      "maps/base.json": { width: 3, height: 2, heightRange: [0, 20] },
      "other.asc": "ncols 2 nrows 2 100 100 100 100",
    });
    await factsOf("export maps/world.json --heightmap extra=other.asc -o out.r32");
    expect((await readHeightmap(get("out.r32"), { name: "out.r32" })).data).toEqual(
      new Float32Array(9).fill(123),
    );
  });

  it("finds a source whose file spells an accent in another way", async () => {
    const area = { minX: 0, minZ: 0, maxX: 9, maxZ: 9 };
    put({
      "hills.json": { seed: 1, terrain: [{ op: "heightmap", source: "H\u00fcgel", area }] },
      "Hu\u0308gel.asc": "ncols 2 nrows 2 cellsize 9 1 2 3 4",
    });
    expect((await factsOf("validate hills.json")).ok).toBe(true);
  });

  it("applies a save, alone or over its world, and refuses one from other ground", async () => {
    const world = await World.create(LAYERED);
    world.edit({ op: "dig", center: at(0, 0, 0), radius: 2 });
    put({ "slot.wsv": await world.save(), "layered.json": LAYERED });
    const [alone, over, inspected, other] = await Promise.all([
      factsOf("export slot.wsv --area 8 -o a.r16"),
      factsOf("validate layered.json --save slot.wsv"),
      factsOf("inspect slot.wsv"),
      worldstream("export layered.json --seed 9 --save slot.wsv -o b.r16 --json"),
    ]);
    expect(alone.exports[0].heightRange[0]).toBeCloseTo(world.heightAt(0, 0), 3);
    expect(over.results[0].checksum).toBe(world.checksum());
    expect(inspected).toMatchObject({ kind: "save", revision: 1, definition: { seed: LAYERED.seed } });
    expect([other.code, JSON.parse(other.stdout)]).toEqual([
      1,
      { ok: false, error: { code: "different-ground", message: expect.stringContaining("--keep-edits") } },
    ]);
  });

  it("bakes part of a heightmap into an archive that it can inspect and draw", async () => {
    const heights = Int16Array.from(
      { length: 40 * 40 },
      (_, index) => 100 + 2 * (index % 40) + Math.floor(index / 40),
    );
    put({ "hills.hgt": Buffer.from(heights.buffer).swap16() });
    const { parts } = await factsOf(
      "bake hills.hgt --crop 10,4,21,11 --map-spacing 10 --no-rivers --seed 5 -o hills.wsa",
    );
    expect(parts).toContainEqual(expect.objectContaining({ width: 21, height: 11 }));

    const archive = await readArchive(get("hills.wsa"));
    const world = await World.create(archive.definition, { archive });
    // It rises by 2 m with each column eastward, and by 1 m with each row southward.
    expect(Math.abs(world.heightAt(50, -30) - world.heightAt(-50, 30) - 26)).toBeLessThan(2);
    const [inspected] = await Promise.all([
      factsOf("inspect hills.wsa"),
      factsOf("preview hills.wsa --size 40 -o map.png"),
    ]);
    expect(inspected).toMatchObject({ kind: "archive", parts, definition: { seed: 5 } });
    expect(PNG.sync.read(get("map.png"))).toMatchObject({ width: 40, height: 20 });
  });

  it("replaces a file only when forced, and never one of its inputs", async () => {
    put({ "flat.json": FLAT, "a.png.json": "mine", "b.png.json": FLAT });
    const [refused, own] = await Promise.all([
      worldstream("export flat.json --area 4 -o a.png"),
      worldstream("export b.png.json --area 4 -o b.png --force"),
    ]);
    expect(refused).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("a.png.json exists. Pass --force"),
    });
    expect(own).toMatchObject({ code: 1, stderr: expect.stringContaining("b.png.json is an input") });
    expect([listing(), String(get("a.png.json"))]).toEqual([
      ["a.png.json", "b.png.json", "flat.json"],
      "mine",
    ]);
    await factsOf("export flat.json --area 4 -o a.png --force");
    expect(JSON.parse(get("a.png.json")).width).toBe(9);
  });

  it.skipIf(process.platform === "win32")(
    "keeps a link a link, and a private file private, when forced",
    async () => {
      put({ "flat.json": FLAT, "store/real.r16": "old", "a.r16.json": "old" });
      symlinkSync("store/real.r16", join(folder, "a.r16"));
      const replaced = ["store/real.r16", "a.r16.json"].map((name) => join(folder, name));
      for (const path of replaced) chmodSync(path, 0o600);
      await factsOf("export flat.json --area 4 -o a.r16 --force");
      expect(readlinkSync(join(folder, "a.r16"))).toBe("store/real.r16");
      expect([get("store/real.r16").length, JSON.parse(get("a.r16.json")).width]).toEqual([2 * 9 * 9, 9]);
      expect(replaced.map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);
    },
  );

  it.skipIf(process.platform === "win32").each([
    ["SIGINT", 130],
    ["SIGTERM", 143],
  ])("leaves the old file and no draft when %s comes during a write", async (signal, code) => {
    put({
      "flat.json": FLAT,
      "a.r16": "old",
      "stalled-disk.mjs": `
        import { open } from "node:fs/promises";
        const file = await open("flat.json");
        Object.getPrototypeOf(file).sync = () => new Promise((resume) => setTimeout(resume, 60_000));
        await file.close();`,
    });
    const before = listing();
    const onStart = (child) => {
      const watcher = watch(folder, () => (watcher.close(), child.kill(signal)));
    };
    const result = await worldstream("export flat.json --area 4 -o a.r16 -f", {
      preload: "stalled-disk.mjs",
      onStart,
    });
    expect([result.code, listing(), String(get("a.r16"))]).toEqual([code, before, "old"]);
  });

  it("draws its progress on a terminal's stderr, and clears it", async () => {
    put({
      "eroded.json": ERODED,
      "terminal.mjs": 'process.stderr.isTTY = true; process.env.TERM = "xterm";',
    });
    const { stdout, stderr } = await worldstream("validate eroded.json", { preload: "terminal.mjs" });
    expect(stdout).toBe("eroded.json is a valid definition.\n");
    expect(stderr.split("\r\x1b[K").slice(-2)).toEqual([expect.stringMatching(/^█+ 100% /), ""]);
  });

  it("prints a file's control characters as escapes", async () => {
    const name = "\x1b[2J\x9b\u202e\nsoil";
    put({ "odd.json": { ...FLAT, materials: [{ name }] } });
    const [text, json] = await Promise.all(
      ["", "--json"].map((flag) => worldstream(`inspect odd.json ${flag}`)),
    );
    expect(text.stdout).toContain(String.raw`\u001b[2J\u009b\u202e\u000asoil`);
    expect(json.stdout).toMatch(/^[\n -~]*$/);
    expect(JSON.parse(json.stdout).definition.materials[0].name).toBe(name);
  });
});

describe("worldstream on GIS files", () => {
  const gdalFiles = (...stems) =>
    Object.fromEntries(Object.entries(GDAL_FILES).filter(([name]) => stems.includes(name.split(".")[0])));

  it("reads the companions beside a map, and an entry of a ZIP archive", async () => {
    put(gdalFiles("us-feet-bil", "mask-beside", "bil"));
    const [bil, masked, zipped] = await Promise.all(
      ["us-feet-bil.bil", "mask-beside.tif", "bil.zip#web-mercator-png.png"].map((name) =>
        factsOf(`inspect ${name}`),
      ),
    );
    expect(bil).toMatchObject({
      format: "BIL",
      companions: expect.arrayContaining(["us-feet-bil.hdr", "us-feet-bil.prj"]),
    });
    expect([bil.spacing.x, bil.max]).toEqual([
      expect.closeTo(9.144, 3),
      expect.closeTo((207 * 1200) / 3937, 3),
    ]);
    expect([masked.gaps, zipped.format]).toEqual([2, "PNG"]);
  });

  it("finds a definition's source that is gzipped, with its companions", async () => {
    const { "us-feet-asc.asc": grid, "us-feet-asc.prj": prj } = GDAL_FILES;
    const area = { minX: 0, minZ: 0, maxX: 6, maxZ: 4 };
    put({
      "hills.asc.gz": gzipSync(grid),
      "hills.prj": prj,
      "a.json": { seed: 1, terrain: [{ op: "heightmap", source: "hills", area }] },
    });
    await factsOf("export a.json -o a.r32");
    expect(get("a.r32").readFloatLE(0)).toBeCloseTo(60.96, 2);
  });

  it("opens a save of release 0.1 on a map that it misread", async () => {
    put({
      "map.tif": GDAL_FILES["us-feet.tif"],
      "a.wsv": readFileSync("tests/fixtures/read-by-0.1/us-feet.tif.wsv"),
    });
    const [refused, opened] = await Promise.all(
      ["validate a.wsv", "validate a.wsv --read-as 0.1"].map((line) => worldstream(line)),
    );
    expect([refused.code, opened.code]).toEqual([1, 0]);
    expect(refused.stdout + refused.stderr).toContain("read its heightmaps with --read-as 0.1");
  });
});

describe("worldstream --operators", () => {
  const urlOf = (path) => JSON.stringify(pathToFileURL(path).href);
  const moduleOf = (statement) =>
    `import * as worldstream from ${urlOf("dist/worker.js")};
     import { createOperators } from ${urlOf("tests/support/operators.js")};
     ${statement} createOperators(worldstream);`;
  const area = { minX: -40, minZ: -40, maxX: 40, maxZ: 40 };
  const BAKED = {
    ...CUSTOM,
    terrain: [waves(), { op: "bake", area, spacing: 1, effects: [waves({}, { version: 2 })] }],
  };

  it("makes the library's world from a named or a default export, and warns of nothing", async () => {
    const options = { operators: createOperators({ defineOperator }), onWarning() {} };
    const world = await World.create(BAKED, options);
    world.edit({ op: "dig", center: at(30, world.heightAt(30, 30), 30), radius: 2 });
    put({
      "dunes.json": BAKED,
      "slot.wsv": await world.save(),
      "game#1/named.mjs": moduleOf("export const operators ="),
      "default.mjs": moduleOf("export default"),
    });
    const [saved] = await Promise.all([
      factsOf("validate slot.wsv --operators game#1/named.mjs"),
      factsOf("bake dunes.json --operators default.mjs -o dunes.wsa"),
      factsOf("inspect dunes.json"),
    ]);
    expect(saved.results[0].checksum).toBe(world.checksum());

    await Promise.all([
      factsOf("export dunes.wsa --operators default.mjs --area 8 -o a.r32 -o a.glb --splat ground"),
      factsOf("preview dunes.wsa --operators default.mjs --size 16 -o map.png"),
    ]);
    // The first sample lies at x -4 and z 4.
    expect(get("a.r32").readFloatLE(0)).toBeCloseTo(8 * Math.sin(4 / 40), 2);
  });

  it.each([
    ["lost.mjs", "", /^worldstream: own.mjs cannot be read \(no such file/],
    ["own.mjs", 'throw new Error("boom");', /own.mjs failed to load: boom\.\n$/],
    ["own.mjs", 'import "./lost.mjs";', /own.mjs failed to load: Cannot find module .*lost.mjs/],
    ["own.mjs", "export const dunes = [];", /no "operators" or default export \(it exports "dunes"\)/],
    ["own.mjs", "export default {};", /own.mjs must export a list of operators, .* got an object/],
    ["own.mjs", "export default [{}];", /own.mjs exports a faulty list: operators\[0\].kind must be/],
    ["own.mjs", "export default [];", /"prospect", which is not registered .* pass --operators FILE\.\n$/],
  ])("says what is wrong with a module: %#", async (name, source, message) => {
    put({ "dunes.json": CUSTOM, [name]: source });
    const { code, stderr } = await worldstream("preview dunes.json --operators own.mjs -o map.png");
    expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
  });

  it("is asked for by a definition that needs it, and refused with a preset", async () => {
    put({ "dunes.json": CUSTOM });
    const [needed, needless] = await Promise.all(
      ["validate dunes.json", "validate plains --operators own.mjs"].map((line) => worldstream(line)),
    );
    expect(needed).toMatchObject({ code: 1, stderr: expect.stringContaining("pass --operators FILE") });
    expect(needless).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--operators does not apply"),
    });
  });
});
