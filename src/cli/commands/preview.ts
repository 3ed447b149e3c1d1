import { previewMap } from "../../io/exports/preview.js";
import { AREA_FLAG, areaFor, formatArea } from "../area.js";
import { soleOperand, type Command } from "../command.js";
import { checkOutputs, FORCE_FLAG, soleOutput, writeOutputs } from "../files.js";
import { formatNumber, progressBar } from "../terminal.js";
import { createWorld, planWorld, WORLD_FLAGS, WORLD_NOTES } from "../world-input.js";

export const preview: Command = {
  summary: "Draw a shaded map of a world as a PNG, north up",
  usage: "<world> -o <map.png> [flags]",
  notes: WORLD_NOTES,
  examples: ["alpine --seed 7 -o alpine.png", "valley.json --area -500,0,500,800 --size 2048 -o north.png"],
  flags: {
    Output: {
      output: { short: "o", value: "FILE", help: "The PNG to write" },
      ...AREA_FLAG,
      size: { value: "PIXELS", help: "Along the longer side, up to 4096. Default 1024" },
      ...FORCE_FLAG,
    },
    ...WORLD_FLAGS,
  },

  async run(flags) {
    const [operand, path] = [soleOperand(flags, "one world"), soleOutput(flags, ".png")];
    const size = flags.integers("size", 1, 1, 4096)?.[0];
    const plan = await planWorld(operand, flags);
    const area = areaFor(plan.definition, flags);
    checkOutputs([path], flags);

    const world = await createWorld(plan);
    const { bytes, ...picture } = await previewMap(world, { area, size, onProgress: progressBar("Drawing") });
    const { width, height, metresPerPixel } = picture;
    const remark = `${width} × ${height} pixels of ${formatNumber(metresPerPixel)} m, ${formatArea(area)}`;
    const { files, lines } = await writeOutputs([{ path, bytes, remark }], flags);
    return { facts: { files, area, ...picture }, lines };
  },
};
