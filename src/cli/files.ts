/** The command's reading and writing. An output appears whole or not at all, and replaces nothing unasked. */
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { open, readFile } from "node:fs/promises";
import paths, { basename, dirname, extname, join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { invalidFile } from "../io/formats/file.js";
import { followLinks, inheritAccess } from "../jobs/node-files.js";
import { messageOf } from "../base/errors.js";
import { UsageError, type Flags, type FlagTable } from "./flags.js";
import { formatBytes } from "./terminal.js";

export const FORCE_FLAG: FlagTable = { force: { short: "f", help: "Replace files that exist" } };

/** The real paths of all that this run has read. */
const inputs = new Set<string>();
const drafts = new Set<string>();

/** In the system's words, without the call and the path that Node adds. */
function reasonOf(error: unknown): string {
  const { errno = 0 } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? messageOf(error);
}

export function isFile(path: string): boolean {
  return fs.existsSync(path) && !fs.statSync(path).isDirectory();
}

function isLink(path: string): boolean {
  return (
    fs.existsSync(`${dirname(path)}/.`) && !!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
  );
}

export async function readInput(path: string): Promise<Uint8Array> {
  if (fs.existsSync(path) && !isFile(path)) throw invalidFile(path, "is a folder. Name a file.");
  try {
    const bytes = await readFile(path);
    if (fs.statSync(path).isFile()) inputs.add(fs.realpathSync(path));
    return bytes;
  } catch (error) {
    throw invalidFile(path, `cannot be read (${reasonOf(error)}).`);
  }
}

/** For when the process ends, however it does. */
export function removeDrafts(): void {
  for (const draft of drafts) fs.rmSync(draft, { force: true });
  drafts.clear();
}

/** A symbolic link stays, and the file that it leads to is written. */
function targetOf(path: string): string {
  try {
    return followLinks({ fs, paths }, resolve(path));
  } catch (error) {
    throw invalidFile(path, `cannot be written (${reasonOf(error)}).`);
  }
}

function checkOutput(path: string, mayReplace: boolean): void {
  if (fs.existsSync(path)) {
    if (!fs.statSync(path).isFile()) throw invalidFile(path, "is a folder or a device. Name a file.");
    if (inputs.has(fs.realpathSync(path)))
      throw invalidFile(path, "is an input of this run. Write to another name.");
    if (!mayReplace) throw invalidFile(path, "exists. Pass --force to replace it.");
  }
  const folder = dirname(isLink(path) ? targetOf(path) : path);
  try {
    fs.accessSync(`${folder}/.`, fs.constants.W_OK);
  } catch (error) {
    throw invalidFile(path, `cannot be written into the folder ${folder} (${reasonOf(error)}).`);
  }
}

export function soleOutput(flags: Flags, extension: string): string {
  const path = flags.text("output");
  if (path === undefined) throw new UsageError(`Name the output, as in -o world${extension}.`);
  if (extname(path).toLowerCase() === extension) return path;
  throw flags.refusal("output", `a name that ends in ${extension}`);
}

/** Takes all outputs of a run, after its inputs are read and before any work. */
export function checkOutputs(outputs: readonly string[], flags: Flags): void {
  for (const path of outputs) checkOutput(path, flags.has("force"));
  const targets = outputs.map(targetOf);
  const twice = outputs.find((_, index) => targets.indexOf(targets[index]) < index);
  if (twice) throw new UsageError(`${twice} would be written twice. Give each output a name of its own.`);
}

export interface Output {
  readonly path: string;
  readonly bytes: Uint8Array;
  /** For the report. */
  readonly remark: string;
}

/** Beside its target, since a rename cannot cross file systems. */
async function writeDraft({ path, bytes }: Output, target: string): Promise<string> {
  const draft = join(dirname(target), `.${basename(target).slice(0, 40)}.${randomUUID()}.tmp`);
  try {
    const replaced = fs.statSync(target, { throwIfNoEntry: false });
    // It is made at once, so that it cannot appear after the drafts were removed.
    fs.writeFileSync(draft, "", { flag: "wx", mode: replaced && 0o600 });
    drafts.add(draft);
    const file = await open(draft, "r+");
    try {
      if (replaced) await inheritAccess(file, replaced);
      await file.writeFile(bytes);
      await file.sync();
    } finally {
      await file.close();
    }
    return draft;
  } catch (error) {
    throw invalidFile(path, `cannot be written (${reasonOf(error)}).`);
  }
}

/** Returns what a report says of them. */
export async function writeOutputs(outputs: readonly Output[], flags: Flags) {
  const written: string[] = [];
  const targets = outputs.map(({ path }) => targetOf(path));
  for (const [index, output] of outputs.entries()) written.push(await writeDraft(output, targets[index]));
  // A file may have appeared during the work. Nothing pauses from here on, so no signal parts an image from its sidecar.
  for (const { path } of outputs) checkOutput(path, flags.has("force"));
  written.forEach((draft, index) => fs.renameSync(draft, targets[index]));
  return {
    files: outputs.map(({ path, bytes }) => ({ path, bytes: bytes.length })),
    lines: outputs.map(
      ({ path, bytes, remark }) => `Wrote ${path} (${formatBytes(bytes.length)}): ${remark}`,
    ),
  };
}
