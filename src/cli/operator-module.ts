/** The module that `--operators` names. */
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { invalidFile } from "../io/formats/file.js";
import { describe, messageOf } from "../base/errors.js";
import { quoted } from "../base/spelling.js";
import type { CustomOperator } from "../terrain/custom/operator.js";
import { checkOperators } from "../terrain/custom/registry.js";
import { readInput } from "./files.js";

const EXAMPLE = "`export const operators = [defineOperator(…)]`";

async function exportsOf(path: string): Promise<Record<string, unknown>> {
  // Node's own error does not tell a missing module from one that it imports.
  await readInput(path);
  try {
    return (await import(pathToFileURL(resolve(path)).href)) as Record<string, unknown>;
  } catch (error) {
    const isForeign = (error as NodeJS.ErrnoException | null)?.code === "ERR_UNKNOWN_FILE_EXTENSION";
    const hint = isForeign ? " Compile it to JavaScript first." : "";
    throw invalidFile(path, `failed to load: ${messageOf(error).replace(/\.$/, "")}.${hint}`);
  }
}

/** Runs the module, and checks its `operators` export, or else its default one. */
export async function importOperators(path: string): Promise<readonly CustomOperator[]> {
  const exported = await exportsOf(path);
  const list = exported.operators ?? exported.default;
  if (list === undefined) {
    const names = quoted(Object.keys(exported)) || "nothing";
    throw invalidFile(path, `has no "operators" or default export (it exports ${names}). Add ${EXAMPLE}.`);
  }
  if (!Array.isArray(list))
    throw invalidFile(path, `must export a list of operators, as in ${EXAMPLE}, got ${describe(list)}.`);
  const operators = list as CustomOperator[];
  try {
    checkOperators(operators, "operators");
  } catch (error) {
    throw invalidFile(path, `exports a faulty list: ${messageOf(error)}`);
  }
  return operators;
}
