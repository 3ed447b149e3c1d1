import type { Command } from "../command.js";
import { faultOf, type Fault } from "../faults.js";
import { UsageError, type Flags } from "../flags.js";
import { createWorld, planWorld, WORLD_FLAGS, WORLD_NOTES } from "../world-input.js";

type Verdict = { input: string } & (
  { ok: true; kind: string; checksum: string } | { ok: false; error: Fault }
);

async function judge(input: string, flags: Flags): Promise<Verdict> {
  try {
    const plan = await planWorld(input, flags);
    return { input, ok: true, kind: plan.kind, checksum: (await createWorld(plan)).checksum() };
  } catch (error) {
    if (error instanceof UsageError) throw error;
    return { input, ok: false, error: faultOf(error) };
  }
}

export const validate: Command = {
  summary: "Check that worlds can be made, with their heightmaps, bakes and edits",
  usage: "<world>... [flags]",
  notes: WORLD_NOTES,
  examples: ["worlds/*.json", "valley.json --save slot1.wsv --json"],
  flags: WORLD_FLAGS,

  async run(flags) {
    if (flags.operands.length === 0) throw new UsageError("Name one or more worlds.");
    const results: Verdict[] = [];
    for (const input of flags.operands) results.push(await judge(input, flags));
    const named = (input: string, message: string): string =>
      message.startsWith(input) ? message : `${input}: ${message}`;
    return {
      facts: { results },
      lines: results.flatMap((result) => (result.ok ? `${result.input} is a valid ${result.kind}.` : [])),
      faults: results.flatMap((result) => (result.ok ? [] : named(result.input, result.error.message))),
    };
  },
};
