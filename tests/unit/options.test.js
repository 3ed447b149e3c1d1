/** A misspelt key would leave its default in force without a word. */
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import * as core from "../../src/core.ts";
import { expectRefusal } from "../support/refusal.js";
import { at, FLAT } from "../support/worlds.js";

const world = await core.World.create(FLAT);
const [archive, save] = [await core.writeArchive(world), await world.save()];
const area = { minX: 0, minZ: 0, maxX: 8, maxZ: 8 };
const map = world.sampleHeightmap({ x: 0, z: 0, columns: 9, rows: 9, spacing: 1 });
const path = [at(0, 0, 0), at(9, 0, 0), at(9, 0, 9)];
const mesh = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 2] };
const store = { read: async () => undefined, write: async () => {} };

/** Each call of the core that takes options, and one of its keys. */
const CALLS = {
  ...Object.fromEntries(Object.entries(core.presets).map(([name, preset]) => [name, ["seed", preset]])),
  "World.create": ["undoBytes", (options) => core.World.create(FLAT, options)],
  edit: ["joinUndo", (options) => world.edit([], options)],
  beginStroke: ["joinUndo", (options) => world.beginStroke({ op: "dig", radius: 1 }, options)],
  save: ["data", (options) => world.save(options)],
  redefine: ["operators", (options) => world.redefine(FLAT, options)],
  sampleMaterials: [
    "generated",
    (options) => world.sampleMaterials({ x: 0, z: 0, columns: 1, rows: 1, spacing: 1 }, options),
  ],
  load: ["onDifferentGround", (options) => world.load(save, options)],
  "Autosave.open": ["delayMs", (options) => core.Autosave.open(world, store, options)],
  "PointGraph.create": ["operators", (options) => core.PointGraph.create({ seed: 1, nodes: [] }, options)],
  parseDefinition: ["name", (options) => core.parseDefinition("{}", options)],
  findRoute: ["maxGrade", (options) => core.findRoute(world, path[0], path[1], options)],
  drapeLine: ["lift", (options) => core.drapeLine(world, path, options)],
  drapeRibbon: ["width", (options) => core.drapeRibbon(world, path, options)],
  extendToGround: ["thickness", (options) => core.extendToGround(world, path, options)],
  extrudeTube: ["sides", (options) => core.extrudeTube({ points: path }, options)],
  extrudeRibbon: ["spacing", (options) => core.extrudeRibbon({ points: path }, options)],
  extrudeProfile: ["closed", (options) => core.extrudeProfile({ points: path }, path, options)],
  readArchive: ["name", (options) => core.readArchive(archive, options)],
  loadArchive: ["signal", (options) => core.loadArchive("data:,", options)],
  writeArchive: ["precision", (options) => core.writeArchive(world, options)],
  exportHeights: ["format", (options) => core.exportHeights(world, { area, ...options })],
  exportMesh: ["spacing", (options) => core.exportMesh(world, { area, ...options })],
  exportSplatMaps: ["spacing", (options) => core.exportSplatMaps(world, { area, ...options })],
  exportScene: ["spacing", (options) => core.exportScene(world, { area, ...options })],
  exportTiles: ["shares", (options) => core.exportTiles(world, { area, ...options })],
  exportMasks: ["spacing", (options) => core.exportMasks(world, { area, ...options })],
  exportTextures: ["spacing", (options) => core.exportTextures(world, { area, ...options })],
  previewMap: ["area", (options) => core.previewMap(world, options)],
  drawMap: ["area", (options) => core.drawMap(world, options)],
  extractMesh: ["area", (options) => core.extractMesh(world, options)],
  readHeightmap: ["byteOrder", (options) => core.readHeightmap(new Uint8Array(8), options)],
  loadHeightmap: ["encoding", (options) => core.loadHeightmap("data:,", options)],
  definitionFor: ["rivers", (options) => core.definitionFor(map, options)],
  applyEffects: ["seed", (options) => core.applyEffects(map, [], options)],
  createMask: ["area", (options) => core.createMask(map, [], options)],
  findDrainage: ["minFlow", (options) => core.findDrainage(map, options)],
  measureTerrain: ["walkableSlope", (options) => core.measureTerrain(map, options)],
  Deformer: ["hardness", (options) => new core.Deformer(mesh, options)],
  subdivideMesh: ["maxEdge", (options) => core.subdivideMesh(mesh, options)],
  weldMesh: ["tolerance", (options) => core.weldMesh(mesh, options)],
  Streamer: ["viewDistance", (options) => new core.Streamer(world, new core.MemorySink(), options)],
};

describe("a misspelt option", () => {
  it.each(Object.entries(CALLS))("of %s is refused, with the name that was meant", (_, [key, call]) => {
    const misspelt = key[1] + key[0] + key.slice(2);
    const message = new RegExp(`^options.${misspelt} is not a known key.* Did you mean "${key}"\\?$`);
    return expectRefusal(() => call({ [misspelt]: 1 }), "invalid-argument", message);
  });

  it("is tried above for every function of the core that the reference gives options", () => {
    const folder = "docs/reference/api";
    const reference = readdirSync(folder).map((name) => readFileSync(`${folder}/${name}`, "utf8"));
    const names = [...reference.join().matchAll(/(?:function|`new) (\w+)\([^)]*options\??:/g)].map(
      ([, name]) => name,
    );
    expect(names.length).toBeGreaterThan(20);
    expect(names.filter((name) => name in core && !(name in CALLS))).toEqual(["WorldError"]);
  });

  it("gets no guess that is far off, and a list is no options", async () => {
    await expectRefusal(
      () => core.presets.temperate({ colour: 1 }),
      "invalid-argument",
      /^options.colour is not a known key. Known keys: "seed", "cellSize", "rivers".$/,
    );
    await expectRefusal(
      () => world.edit([], [{ op: "dig" }]),
      "invalid-argument",
      "options must be an object",
    );
  });
});

it.each([
  [
    { op: "noise", wavelength: 9, amplitud: 2 },
    /^terrain\[0\].amplitud is not a known key.* Did you mean "amplitude"\?$/,
  ],
  [
    { op: "noise", waveLength: 9, amplitude: 2 },
    /^terrain\[0\].waveLength is not a known key.* Did you mean "wavelength"\?$/,
  ],
  [{ op: "noise", wavelength: 9, colour: 2 }, "terrain[0].amplitude is missing."],
  [{ op: "noize" }, 'got "noize". Did you mean "noise"?'],
  [{ op: "noise", wavelength: 9, amplitude: 2, style: "ridge" }, 'got "ridge". Did you mean "ridged"?'],
])("a misspelling in a definition names what was meant: %j", (layer, message) =>
  expectRefusal(() => core.World.create({ seed: 1, terrain: [layer] }), "invalid-definition", message),
);

it("an asset knows the keys of features that its world has not loaded", async () => {
  const create = (asset) => core.World.create({ ...FLAT, assets: [{ name: "oak", ...asset }] });
  const { definition } = await create({ tree: undefined, lSystem: undefined });
  expect(definition.assets).toEqual([{ name: "oak" }]);
  await expectRefusal(() => create({ lsystem: {} }), "invalid-definition", 'Did you mean "lSystem"?');
  await expectRefusal(() => create({ tree: null }), "invalid-definition", "assets[0].tree must be an object");
});
