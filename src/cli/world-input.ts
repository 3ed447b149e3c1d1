/** From any input to a world, in two steps: all that is quick to read, and then the slow making of the ground. */
import { dirname } from "node:path";
import { readArchive } from "../io/archives/archive.js";
import { WorldError } from "../base/errors.js";
import { quoted } from "../base/spelling.js";
import type { Heightmap } from "../raster/heightmap.js";
import { definitionFor } from "../world/presets/from-heightmap.js";
import { resolveDefinition } from "../io/resolve-definition.js";
import type { ResolvedDefinition, WorldDefinition } from "../world/definition.js";
import { sourcesOf } from "../io/resolve-definition.js";
import { parseDefinition } from "../io/parse-definition.js";
import { presets } from "../world/presets/index.js";
import { readSaveInfo } from "../io/save-info.js";
import { World } from "../world/world.js";
import type { WorldOptions } from "../world/world-options.js";
import { readInput } from "./files.js";
import type { Flags, FlagTable } from "./flags.js";
import { findSource, READ_AS_FLAG, READING_FLAGS, readMapFile, splitSuffix } from "./heightmap-files.js";
import { PRESET_NAMES, readOperand, type Input, type InputFile } from "./input.js";
import { importOperators } from "./operator-module.js";
import { progressBar } from "./terminal.js";

/** What a heightmap that is the whole input is called in its definition. */
const SOURCE = "map";

export const WORLD_NOTES = [
  "A world is a definition file, a heightmap file, an archive, a save, or a preset:",
  `${PRESET_NAMES.join(", ")}.`,
];

const AROUND_MAP_FLAGS: FlagTable = {
  look: { value: "NAME", help: "Its materials and plants: temperate (the default), arid" },
  "map-spacing": { value: "METRES", help: "Between its samples. Default: what the file says" },
  "map-range": { value: "LOW,HIGH", help: "The heights that it spans, in metres" },
  "no-rivers": { help: "Trace no rivers" },
  "right-handed": { help: "Lay its north towards -z, for a right-handed scene" },
  erosion: { help: "Let streams cut their valleys into it" },
};
const MAP_FLAGS = { ...AROUND_MAP_FLAGS, ...READING_FLAGS };

const SOURCE_FLAGS: FlagTable = {
  seed: { value: "N", help: "Of a preset or a heightmap, or in place of a definition's" },
  heightmap: { value: "NAME=FILE", repeats: true, help: "A source's file. Default: beside the definition" },
  operators: { value: "FILE", help: "An ES module that exports the definition's custom `operators`" },
  ...READ_AS_FLAG,
};
const SAVE_FLAGS: FlagTable = {
  save: { value: "FILE", help: "Apply a save's edits" },
  "keep-edits": { help: "Even if the save was made on different ground" },
};

export const UNEDITED_WORLD_FLAGS = { "The world": SOURCE_FLAGS, "A heightmap as the world": MAP_FLAGS };
export const WORLD_FLAGS = { ...UNEDITED_WORLD_FLAGS, "The world": { ...SOURCE_FLAGS, ...SAVE_FLAGS } };

interface Makings extends Pick<WorldOptions, "heightmaps" | "archive"> {
  readonly definition: WorldDefinition;
  readonly save?: Uint8Array;
}

export interface WorldPlan extends Makings, Pick<WorldOptions, "operators"> {
  readonly kind: Input["kind"];
  readonly definition: ResolvedDefinition;
  readonly keepsEdits: boolean;
}

function filesByName(flags: Flags, sources: readonly string[]): Map<string, string> {
  const pairs = flags.texts("heightmap").map((text) => {
    const [, name, file] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
    if (sources.includes(name)) return [name, file] as const;
    const known = quoted(sources) || "it has none";
    throw flags.refusal("heightmap", `NAME=FILE, with one of the definition's sources (${known})`, text);
  });
  return new Map(pairs);
}

/** `path` is that of the file that held the definition. */
async function withMaps(definition: WorldDefinition, path: string, flags: Flags): Promise<Makings> {
  const sources = sourcesOf(definition);
  const files = filesByName(flags, sources);
  const readAs = flags.choice("read-as", ["0.1"]);
  const maps: [string, Heightmap][] = [];
  for (const source of sources) {
    const file = files.get(source);
    const named = file === undefined ? findSource(source, dirname(path)) : splitSuffix(file);
    maps.push([source, (await readMapFile({ ...named, readAs }, await readInput(named.path))).map]);
  }
  return { definition, heightmaps: Object.fromEntries(maps) };
}

async function aroundMap(input: InputFile, flags: Flags): Promise<Makings> {
  const options = {
    source: SOURCE,
    look: flags.choice("look", ["temperate", "arid"]),
    seed: flags.number("seed"),
    spacing: flags.positive("map-spacing"),
    heightRange: flags.range("map-range"),
    erosion: flags.has("erosion"),
    rightHanded: flags.has("right-handed"),
    rivers: !flags.has("no-rivers"),
  };
  const { map } = await readMapFile(input, input.bytes, flags);
  return { definition: definitionFor(map, options), heightmaps: { [SOURCE]: map } };
}

async function makingsOf(input: Input, flags: Flags): Promise<Makings> {
  const seed = flags.number("seed");
  const inapplicable = {
    preset: ["heightmap", "operators", "read-as"],
    definition: [],
    heightmap: ["heightmap", "operators"],
    archive: ["seed", "heightmap", "read-as"],
    save: ["seed", "save"],
  }[input.kind];
  flags.forbid(inapplicable, `does not apply to this ${input.kind}`);
  if (input.kind === "heightmap") return aroundMap(input, flags);
  flags.forbid(Object.keys(MAP_FLAGS), `is for a heightmap as the world, not for this ${input.kind}`);

  if (input.kind === "preset") return { definition: presets[input.preset]({ seed }) };
  const { path, bytes } = input;
  if (input.kind === "archive") {
    const archive = await readArchive(bytes, { name: path });
    return { definition: archive.definition, archive };
  }
  if (input.kind === "save") {
    const { definition } = await naming(path, () => readSaveInfo(bytes));
    return { ...(await withMaps(definition, path, flags)), save: bytes };
  }
  const definition = parseDefinition(bytes, { name: path });
  return withMaps({ ...definition, seed: seed ?? definition.seed }, path, flags);
}

/** For readers that do not know their file's name. */
export async function naming<Result>(path: string, read: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (cause) {
    throw cause instanceof WorldError
      ? new WorldError(cause.code, `${path}: ${cause.message}`, { cause })
      : cause;
  }
}

export async function planWorld(operand: string, flags: Flags): Promise<WorldPlan> {
  const input = await readOperand(operand);
  const makings = await makingsOf(input, flags);
  const savePath = flags.text("save");
  const save = savePath === undefined ? makings.save : await readInput(savePath);
  if (!save) flags.forbid(["keep-edits"], "needs a save");
  // A damaged save should not wait for a bake to be found out.
  if (save && savePath) await naming(savePath, () => readSaveInfo(save));
  const definition = resolveDefinition(makings.definition);
  const modulePath = flags.text("operators");
  const operators = modulePath === undefined ? undefined : await importOperators(modulePath);
  return { ...makings, kind: input.kind, definition, operators, save, keepsEdits: flags.has("keep-edits") };
}

export async function createWorld({
  definition,
  heightmaps,
  archive,
  operators,
  save,
  keepsEdits,
}: WorldPlan): Promise<World> {
  const onProgress = progressBar("Making the ground");
  // The only warning is of a bake on the main thread, which has no frames to keep here.
  const onWarning = (): void => undefined;
  const options = { heightmaps, archive, operators, onProgress, onWarning, undoBytes: 0 };
  const world = await World.create(definition, options);
  if (save) await world.load(save, { onDifferentGround: keepsEdits ? "keep-edits" : "refuse" });
  return world;
}
