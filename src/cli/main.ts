#!/usr/bin/env node
/** The `worldstream` command. */
import { createRequire } from "node:module";
import { constants } from "node:os";
import { describe } from "../base/errors.js";
import { flagsOf, generalHelp, helpFor, type Command } from "./command.js";
import { bake } from "./commands/bake.js";
import { exportCommand } from "./commands/export.js";
import { inspect } from "./commands/inspect.js";
import { preview } from "./commands/preview.js";
import { validate } from "./commands/validate.js";
import { faultOf } from "./faults.js";
import { removeDrafts } from "./files.js";
import { Flags, UsageError } from "./flags.js";
import { clearProgress, print, printJson } from "./terminal.js";

const COMMANDS: Record<string, Command> = { validate, bake, export: exportCommand, preview, inspect };
const [DONE, FAILED, MISUSED] = [0, 1, 2];
/** As shells count it, with the signal's number added. */
const SIGNALLED = 128;

function show(lines: readonly string[]): number {
  print(process.stdout, lines);
  return DONE;
}

function versionOf(): string {
  return (createRequire(import.meta.url)("babylon-worldstream/package.json") as { version: string }).version;
}

async function run(name: string | undefined, args: string[], isJson: boolean): Promise<number> {
  const wantsHelp = args.includes("--help") || args.includes("-h");
  if (name === undefined) {
    if (args.includes("--version") || args.includes("-v")) return show([versionOf()]);
    if (wantsHelp) return show(generalHelp(COMMANDS));
  }
  if (name === undefined || !Object.hasOwn(COMMANDS, name)) {
    const got = name === undefined ? "" : `, not ${describe(name)}`;
    throw new UsageError(`Start with a command: ${Object.keys(COMMANDS).join(", ")}${got}.`);
  }
  const command = COMMANDS[name];
  if (wantsHelp) return show(helpFor(name, command));

  const { facts, lines, faults = [] } = await command.run(new Flags(args, flagsOf(command)));
  if (isJson) printJson({ ok: faults.length === 0, ...facts });
  else print(process.stdout, lines);
  if (!isJson) print(process.stderr, faults);
  return faults.length === 0 ? DONE : FAILED;
}

async function main(typed: string[]): Promise<number> {
  const args = typed[0] === "help" ? [...typed.slice(1), "--help"] : [...typed];
  const at = args.findIndex((arg) => !arg.startsWith("-"));
  const name = at < 0 ? undefined : args.splice(at, 1)[0];
  const isJson = args.includes("--json");
  try {
    return await run(name, args, isJson);
  } catch (error) {
    const fault = faultOf(error);
    const topic = name !== undefined && Object.hasOwn(COMMANDS, name) ? `${name} ` : "";
    const hint = fault.code === "usage" ? [`See \`worldstream ${topic}--help\`.`] : [];
    if (isJson) printJson({ ok: false, error: fault });
    else print(process.stderr, [`worldstream: ${fault.message}`, ...hint]);
    return fault.code === "usage" ? MISUSED : FAILED;
  }
}

process.on("exit", () => {
  removeDrafts();
  clearProgress();
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
  process.on(signal, () => process.exit(SIGNALLED + constants.signals[signal]));
// A reader such as `head` may close the pipe early.
process.stdout.on("error", ({ code }: NodeJS.ErrnoException) =>
  process.exit(code === "EPIPE" ? undefined : FAILED),
);

process.exitCode = await main(process.argv.slice(2));
