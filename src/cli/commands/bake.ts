import { readArchive } from "../../io/archives/archive.js";
import { writeArchive } from "../../io/archives/write-archive.js";
import { soleOperand, type Command } from "../command.js";
import { checkOutputs, FORCE_FLAG, soleOutput, writeOutputs } from "../files.js";
import { UsageError } from "../flags.js";
import { summariseParts } from "../summaries.js";
import { progressBar } from "../terminal.js";
import { createWorld, planWorld, UNEDITED_WORLD_FLAGS, WORLD_NOTES } from "../world-input.js";

export const bake: Command = {
  summary: "Pack a world's heightmaps, erosion and rivers into an archive, so that a game bakes nothing",
  usage: "<world> -o <world.wsa> [flags]",
  notes: WORLD_NOTES,
  examples: ["valley.json -o valley.wsa", "N44W072.hgt --crop 700,760,200,200 -o peaks.wsa"],
  flags: {
    Output: {
      output: { short: "o", value: "FILE", help: "The archive to write" },
      precision: { value: "METRES", help: "The step that heights are rounded to. Default: by their spacing" },
      ...FORCE_FLAG,
    },
    ...UNEDITED_WORLD_FLAGS,
  },

  async run(flags) {
    const [operand, path] = [soleOperand(flags, "one world"), soleOutput(flags, ".wsa")];
    const precision = flags.positive("precision");
    const plan = await planWorld(operand, flags);
    if (plan.save)
      throw new UsageError("An archive holds no edits. Bake the definition, and ship the save beside it.");
    checkOutputs([path], flags);

    const bytes = await writeArchive(await createWorld(plan), {
      precision,
      onProgress: progressBar("Packing"),
    });
    const { parts } = await readArchive(bytes);
    const remark =
      parts.length > 0 ? "the definition and these parts" : "the definition, which has nothing to bake";
    const { files, lines } = await writeOutputs([{ path, bytes, remark }], flags);
    const summary = summariseParts(parts);
    return { facts: { files, ...summary.facts }, lines: [...lines, ...summary.lines] };
  },
};
