/** The parts of the demo that keep a player's or a designer's work, as far as they need no page. */
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { parseDefinition, readHeightmap, World, writeArchive } from "babylon-worldstream/core";
import { zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { idOf, keepAssets } from "../../demo/assets.ts";
import { ACCEPTED, readSources, sortFiles } from "../../demo/dropped-files.ts";
import { readMap } from "../../demo/dropped-map.ts";
import { findGroundOf } from "../../demo/dropped-save.ts";
import { Draft } from "../../demo/lab/draft.ts";
import { placeOfLayer } from "../../demo/lab/layers.ts";
import { branchesOf, DEFINITION_SCHEMA, resolve, startingValue } from "../../demo/lab/schema.ts";
import { choiceIn, DEFINITIONS, presetOf } from "../../demo/landscapes.ts";
import { hashOf, readHash } from "../../demo/link.ts";
import { addressOf, choiceOf } from "../../demo/sandbox/choice.ts";
import { isGameKey } from "../../demo/sandbox/focus.ts";
import { MISREAD } from "../support/first-release.js";
import { GDAL_FILES } from "../support/gdal-files.js";

const AREA = { minX: -50, minZ: -50, maxX: 50, maxZ: 50 };
const ON_MAP = { seed: 1, terrain: [{ op: "heightmap", source: "hills.asc", area: AREA }] };
const mapOf = (...values) => ({ width: 2, height: 2, data: Float32Array.from(values), unit: "metres" });
const ascOf = (values) =>
  new File([`ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 100\n${values}\n`], "hills.asc");

describe("the lab", () => {
  it("puts a new layer of any kind where every landscape takes it", () => {
    const kinds = branchesOf(resolve(resolve(DEFINITION_SCHEMA.properties.terrain).items));
    const refusalOf = (definition) => {
      try {
        parseDefinition(JSON.stringify(definition));
        return [];
      } catch ({ message }) {
        return [message];
      }
    };
    const refusals = Object.entries(DEFINITIONS).flatMap(([name, define]) => {
      const { terrain } = define({ seed: 1 });
      return kinds.flatMap((kind) => {
        const layer = startingValue(kind, "terrain");
        // A second of these is refused wherever it stands.
        if (["regions", "rivers", "lakes"].includes(layer.op) && terrain.some(({ op }) => op === layer.op))
          return [];
        // So are endless rivers beside any other water.
        const waters = [layer, ...terrain].map(({ op }) => op).filter((op) => /rivers|lakes/i.test(op));
        if (waters.length > 1 && waters.includes("endlessRivers")) return [];
        const longer = terrain.toSpliced(placeOfLayer(terrain, layer), 0, layer);
        return refusalOf({ seed: 1, terrain: longer }).map((message) => `${layer.op} in ${name}: ${message}`);
      });
    });
    expect(kinds.length).toBeGreaterThan(10);
    expect(refusals).toEqual([]);
  });

  it("undoes a drop that changes only the files, also after a reload", () => {
    const draft = new Draft({ design: { definition: ON_MAP, files: "first" } });
    draft.replace(ON_MAP, "second");
    draft.set({ ...ON_MAP, seed: 2 });
    const reloaded = new Draft(structuredClone(draft.state));
    const steps = ["undo", "undo", "redo"].map((step) => {
      reloaded[step]();
      return reloaded.design.files;
    });
    expect(steps).toEqual(["second", "first", "second"]);
  });

  it("tells files apart by their contents", () => {
    const ids = [
      { heightmaps: { a: mapOf(1, 2, 3, 4) } },
      { heightmaps: { b: mapOf(1, 2, 3, 4) } },
      { heightmaps: { a: mapOf(2, 1, 3, 4) } },
      { heightmaps: { a: mapOf(-1, -2, 3, 4) } },
      { heightmaps: { a: { ...mapOf(1, 2, 3, 4), unit: "stored" } } },
      { archiveBytes: Uint8Array.of(1, 2) },
      {},
    ].map(idOf);
    expect(new Set(ids).size).toBe(ids.length);
    expect(idOf({ heightmaps: { a: mapOf(1, 2, 3, 4) } })).toBe(ids[0]);
  });

  it.each(["", "00ff"])("keeps the files %j in a link", async (files) => {
    expect(await readHash(hashOf({ definition: ON_MAP, files }))).toEqual({ definition: ON_MAP, files });
  });
});

describe("the sandbox", () => {
  it("writes each world into the address in place of the last", async () => {
    const own = { design: { definition: ON_MAP, files: "00ff" }, title: "from the link" };
    let address = "http://127.0.0.1/sandbox.html?viewDistance=300";
    for (const choice of [{ ...own, spawn: { x: 1, z: -2, yaw: 3 } }, { name: "alpine", seed: 3 }, own]) {
      address = addressOf(choice, address);
      expect(await choiceOf(address)).toEqual(choice);
    }
    expect(address.search).toBe("?viewDistance=300");
  });

  it("gives the valley other ground for another seed, with its cave under a hill", async () => {
    expect(choiceIn(new URLSearchParams(), "valley")).toEqual({ name: "valley", seed: 12 });
    const worlds = await Promise.all([12, 1, 2, 7].map((seed) => World.create(DEFINITIONS.valley({ seed }))));
    expect(new Set(worlds.map((world) => world.heightAt(300, 200))).size).toBe(4);
    for (const world of worlds) {
      expect([3, 8, 15].map((y) => world.isSolid({ x: 0, y, z: 54 }))).toEqual([false, true, true]);
      expect(world.isSolid({ x: 0, y: 2, z: 22 })).toBe(false);
    }
  });

  it("knows a landscape by a save's definition, and a changed one from it", async () => {
    const { definition } = await World.create(DEFINITIONS.plains({ seed: 4 }));
    expect(await presetOf(await World.create(definition))).toEqual({ name: "plains", seed: 4 });
    for (const change of [{ scatter: [] }, { terrain: [...definition.terrain, definition.terrain.at(-1)] }])
      expect(await presetOf(await World.create({ ...definition, ...change }))).toBeUndefined();
  });

  it("finds the map of a save among those dropped with it or before, and names one that is missing", async () => {
    const world = await World.create(ON_MAP, { heightmaps: { "hills.asc": mapOf(1, 2, 3, 4) } });
    world.edit({ op: "dig", center: { x: 0, y: 2, z: 0 }, radius: 1 });
    const save = new File([await world.save()], "ground.wsv");
    const find = async (...files) => findGroundOf(save, await sortFiles(files), "");
    await expect(find()).rejects.toThrow(
      'ground.wsv was made on the heightmap "hills.asc", which this browser',
    );
    expect((await find(ascOf("1 2\n3 4"))).checksum).toBe(world.checksum());
    expect((await find(ascOf("4 3\n2 1"))).checksum).toBeUndefined();

    await expect(findGroundOf(new File([save.slice(0, 90)], "cut.wsv"), { maps: [] }, "")).rejects.toThrow(
      "cut.wsv is damaged, or is not a save.",
    );

    // Node has no IndexedDB, so these are kept in memory.
    const other = await World.create(DEFINITIONS.plains({ seed: 1 }));
    const refusals = [];
    for (const assets of [
      { archiveBytes: await writeArchive(other) },
      { heightmaps: { "hills.asc": mapOf(4, 3, 2, 1) } },
      { heightmaps: { "hills.asc": mapOf(1, 2, 3, 4) } },
    ])
      await keepAssets(assets, ({ message }) => refusals.push(message));
    expect(refusals).toEqual(Array(3).fill(expect.stringContaining("After a reload, open them again.")));
    expect((await find()).checksum).toBe(world.checksum());
  });

  it("leaves a control the keys that it needs", () => {
    const codes = ["KeyW", "Space", "ArrowUp", "Digit1", "Enter", "Tab", "Backspace"];
    const gameKeys = (focus) => codes.filter((code) => isGameKey(code, focus));
    expect(gameKeys({ isField: false, isTabbing: false })).toEqual(["KeyW", "Space", "ArrowUp", "Digit1"]);
    expect(gameKeys({ isField: false, isTabbing: true })).toEqual(["KeyW"]);
    expect(gameKeys({ isField: true, isTabbing: false })).toEqual(["KeyW", "Space"]);
  });
});

describe("dropped files", () => {
  const filesOf = (contents) => Object.entries(contents).map(([name, bytes]) => new File([bytes], name));
  const open = async (contents) => readMap((await sortFiles(filesOf(contents))).maps[0]);
  const named = (stem) =>
    Object.fromEntries(Object.entries(GDAL_FILES).filter(([name]) => name.startsWith(`${stem}.`)));
  const bil = named("us-feet-bil");

  it("give each kind of heightmap with its companions, in any order and among other files", async () => {
    const isCompanion = (name) => /\.(hdr|prj|xml|msk|tfw|wld)$/i.test(name);
    const kinds = new Map(
      Object.keys(GDAL_FILES)
        .filter((name) => !isCompanion(name))
        .map((name) => [
          String(Object.keys(named(name.split(".")[0])).map((other) => other.replace(/^[^.]*/, ""))),
          name,
        ]),
    );
    expect(kinds.size).toBeGreaterThan(15);
    for (const name of kinds.values()) {
      const files = Object.entries(named(name.split(".")[0])).sort(
        ([a], [b]) => isCompanion(b) - isCompanion(a),
      );
      const wanted = await readHeightmap(GDAL_FILES[name], { name, companions: GDAL_FILES }).catch(String);
      const dropped = open({ "read me.txt": "Hills.", ...Object.fromEntries(files) });
      expect(await dropped.then(({ map }) => map, String), name).toEqual(wanted);
      for (const [file] of files) expect(ACCEPTED.split(",")).toContain(/\.\w+$/.exec(file.toLowerCase())[0]);
    }
    expect((await open({ "preview.jpg": "", ...bil })).name).toBe("us-feet-bil.bil");
  });

  it("serve a source that names them unpacked, with their sidecar", async () => {
    const { maps } = await sortFiles(
      filesOf({
        "other.asc": "",
        "Hills.r8.gz": gzipSync(Uint8Array.of(0, 0, 0, 255, 255, 255)),
        "hills.json": '{ "width": 3, "height": 2 }',
      }),
    );
    const { hills } = await readSources({ source: "hills" }, maps);
    expect([hills.width, hills.data[5]]).toEqual([3, 1]);
  });

  it.each([
    [
      { "a.bil": bil["us-feet-bil.bil"] },
      /a.bil needs the .hdr file that came with it. Open the two files together.$/,
    ],
    [
      { "a.hdr": bil["us-feet-bil.hdr"] },
      /a.hdr only describes a heightmap. Open it together with the heightmap.$/,
    ],
    [
      { "a.zip": zipSync({ "a.tif": new Uint8Array(1), "b.tif": new Uint8Array(1) }) },
      /Unpack it, and open one of them.$/,
    ],
    [{ "a.doc": "Hills." }, /give it a name that ends in .raw, .r8, .r16, .r32 or .hgt.$/],
    [{ "a.r16": new Uint8Array(14) }, /Open it together with a JSON sidecar/],
    [{ "a.raw": new Uint8Array(64) }, /open it together with a JSON sidecar/],
  ])("are refused with advice that needs no code: %#", async (contents, message) => {
    await expect(open(contents)).rejects.toThrow(message);
  });

  it.each(MISREAD)("open a save that release 0.1 made on the misread %s", async (name) => {
    const fixture = (name) => readFileSync(new URL(`../fixtures/read-by-0.1/${name}`, import.meta.url));
    const sorted = await sortFiles(filesOf({ [name]: GDAL_FILES[name], "a.wsv": fixture(`${name}.wsv`) }));
    const { checksum } = await findGroundOf(sorted.save, sorted, "");
    expect(checksum).toBe(JSON.parse(fixture("expected.json")).surveys[name].checksum);
  });
});
