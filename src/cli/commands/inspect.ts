import { readArchive } from "../../io/archives/archive.js";
import { parseDefinition } from "../../io/parse-definition.js";
import { presets } from "../../world/presets/index.js";
import { readSaveInfo } from "../../io/save-info.js";
import { soleOperand, type Command, type Report } from "../command.js";
import type { Flags } from "../flags.js";
import { READ_AS_FLAG, READING_FLAGS, readMapFile } from "../heightmap-files.js";
import { readOperand, type Input } from "../input.js";
import { summariseDefinition, summariseMap, summariseParts } from "../summaries.js";
import { formatBytes } from "../terminal.js";
import { naming } from "../world-input.js";

const MAP_FLAGS = { ...READING_FLAGS, ...READ_AS_FLAG };

async function contentsOf(input: Input, flags: Flags): Promise<Report> {
  if (input.kind === "heightmap") return summariseMap(await readMapFile(input, input.bytes, flags));
  flags.forbid(Object.keys(MAP_FLAGS), `is for a heightmap, not for this ${input.kind}`);
  if (input.kind === "preset") return summariseDefinition(presets[input.preset]());
  const { path, bytes } = input;
  if (input.kind === "definition") return summariseDefinition(parseDefinition(bytes, { name: path }));

  if (input.kind === "save") {
    const { definition, formatVersion, revision } = await naming(path, () => readSaveInfo(bytes));
    const { facts, lines } = summariseDefinition(definition, [
      ["Format version", String(formatVersion)],
      ["Revision", String(revision)],
    ]);
    return { facts: { formatVersion, revision, ...facts }, lines };
  }
  const { definition, formatVersion, parts } = await readArchive(bytes, { name: path });
  const [world, packed] = [
    summariseDefinition(definition, [["Format version", String(formatVersion)]]),
    summariseParts(parts),
  ];
  return {
    facts: { formatVersion, ...packed.facts, ...world.facts },
    lines: [...world.lines, parts.length > 0 ? "Parts" : "No parts", ...packed.lines],
  };
}

export const inspect: Command = {
  summary: "Say what a heightmap, archive, save, definition or preset holds",
  usage: "<file> [flags]",
  notes: ["With --json it also prints the whole definition, where there is one."],
  examples: ["N44W072.hgt", "mac.raw --width 513 --byte-order big", "slot1.wsv --json"],
  flags: { "A heightmap": MAP_FLAGS },

  async run(flags) {
    const name = soleOperand(flags, "one file");
    const input = await readOperand(name);
    const { facts, lines } = await contentsOf(input, flags);
    const bytes = input.kind === "preset" ? undefined : input.bytes.length;
    return {
      facts: { input: name, kind: input.kind, bytes, ...facts },
      lines: [`${name}: ${input.kind}${bytes === undefined ? "" : `, ${formatBytes(bytes)}`}`, ...lines],
    };
  },
};
