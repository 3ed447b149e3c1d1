/** Finds out what a name on the command line stands for. */
import { existsSync } from "node:fs";
import { extname } from "node:path";
import { isArchive } from "../io/archives/container.js";
import { heightmapFormatOf } from "../io/formats/detect.js";
import { invalidFile } from "../io/formats/file.js";
import { looksLikeJson } from "../io/formats/json.js";
import { presets, type PresetName } from "../world/presets/index.js";
import { isFile, readInput } from "./files.js";
import { splitSuffix, type MapPath } from "./heightmap-files.js";

export const PRESET_NAMES = Object.keys(presets) as PresetName[];

type FileKind = "definition" | "heightmap" | "archive" | "save";

export interface InputFile extends MapPath {
  readonly kind: FileKind;
  readonly bytes: Uint8Array;
}

export type Input = InputFile | { readonly kind: "preset"; readonly preset: PresetName };

const KINDS_BY_EXTENSION = new Map<string, FileKind>([
  [".json", "definition"],
  [".jsonc", "definition"],
  [".wsa", "archive"],
  [".wsv", "save"],
]);

/** By its contents. A damaged file goes by its name, so that its own reader can say what is wrong. */
function kindOf(bytes: Uint8Array, path: string): FileKind {
  if (isArchive(bytes)) return "archive";
  if (String.fromCharCode(...bytes.subarray(0, 4)) === "\x89WSV") return "save";
  const format = heightmapFormatOf(bytes, path);
  // A definition's lists of numbers look like points.
  if (format && format !== "XYZ") return "heightmap";
  return (
    KINDS_BY_EXTENSION.get(extname(path).toLowerCase()) ?? (looksLikeJson(bytes) ? "definition" : "heightmap")
  );
}

/** A file goes before a preset of the same name. */
export async function readOperand(text: string): Promise<Input> {
  const named = splitSuffix(text);
  const preset = PRESET_NAMES.find((name) => name.toLowerCase() === text.toLowerCase().replaceAll("-", ""));
  if (preset && !isFile(text)) return { kind: "preset", preset };
  if (/^[\w-]+$/.test(text) && !existsSync(text))
    throw invalidFile(text, `is neither a file nor a preset (${PRESET_NAMES.join(", ")}).`);
  const bytes = await readInput(named.path);
  return { ...named, kind: kindOf(bytes, named.path), bytes };
}
