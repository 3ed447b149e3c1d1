/** Reading a save: what it says about itself, and its ground, in slices that leave the game its frames. */
import * as v from "valibot";
import { EditTree } from "../../ground/edit-tree.js";
import type { Ground } from "../../ground/ground.js";
import { finishInSlices } from "../../jobs/slices.js";
import { invalidArgument } from "../../base/arguments.js";
import { describe, messageOf, WorldError } from "../../base/errors.js";
import type { Json } from "../../base/plain-json.js";
import { finish } from "../../base/steps.js";
import { resolveDefinition, type ResolvedDefinition, type WorldDefinition } from "../definition.js";
import { corruptSave } from "./bytes.js";
import { copyOfSave, readFrames, type Frames } from "./container.js";
import { unpackGround } from "./ground-section.js";
import { unpackJson, type SaveRecord } from "./records.js";
import { checkGround, paletteFor } from "./same-ground.js";

/** A save with any other is refused: to load it would drop that section from the next save. */
const SECTIONS = ["description", "data", "ground"];

const descriptionSchema = v.object({
  revision: v.pipe(v.number(), v.safeInteger(), v.minValue(0)),
  definition: v.optional(v.looseObject({})),
  /** A fingerprint of each heightmap that the definition names. */
  heightmaps: v.optional(v.array(v.tuple([v.string(), v.string()]))),
});

/** The options of `world.load`. */
export interface LoadSaveOptions {
  /** Default "refuse". "keep-edits" lays the edits over this world's ground, at the same places. */
  onDifferentGround?: "refuse" | "keep-edits";
}

/** What a save says about itself. */
export interface SaveInfo {
  /** That of the file. */
  formatVersion: number;
  /** The world's, when it was saved. */
  revision: number;
  /** The one that it was made on. Heightmaps and archives are not in a save. */
  definition: WorldDefinition;
  /** The game's own state, if it was saved with any. */
  data?: Json;
}

interface Description {
  readonly revision: number;
  readonly definition: ResolvedDefinition;
  readonly heightmaps: unknown;
}

export interface Contents extends Frames, Description {
  /** One for each frame. */
  readonly descriptions: readonly Description[];
  readonly data: Json | undefined;
}

export type LoadedSave = Contents & { readonly edits: EditTree };

export function keepsEdits(onDifferentGround: LoadSaveOptions["onDifferentGround"] = "refuse"): boolean {
  if (["refuse", "keep-edits"].includes(onDifferentGround)) return onDifferentGround === "keep-edits";
  throw invalidArgument("options.onDifferentGround", '"refuse" or "keep-edits"', onDifferentGround);
}

function newerSave(what: string, cause?: unknown): WorldError {
  return new WorldError("newer-save", `${what} Update babylon-worldstream.`, { cause });
}

function recordsIn(records: readonly SaveRecord[], name: string): SaveRecord[] {
  return records.filter(({ section }) => section === name);
}

function describeFrame(frame: readonly SaveRecord[], before: Description | undefined): Description {
  const [record] = recordsIn(frame, "description");
  if (!record) throw corruptSave("it has no description");
  const { revision, definition, heightmaps } = unpackJson(record, (json) => v.parse(descriptionSchema, json));
  if (!definition && before) return { ...before, revision };
  if (!definition || !heightmaps) throw corruptSave("its description has no definition");
  try {
    return { revision, definition: resolveDefinition(definition), heightmaps };
  } catch (cause) {
    throw newerSave(`The save's definition is not one that this release knows (${messageOf(cause)})`, cause);
  }
}

function* readContents(bytes: Uint8Array): Generator<void, Contents> {
  const file = yield* readFrames(bytes);
  const records = file.frames.flat();
  const unknown = records.find(({ section }) => !SECTIONS.includes(section));
  if (unknown)
    throw newerSave(`The save has a section ${describe(unknown.section)}, which this release does not know.`);
  const descriptions: Description[] = [];
  for (const frame of file.frames) {
    descriptions.push(describeFrame(frame, descriptions.at(-1)));
    yield;
  }
  const dataRecord = recordsIn(records, "data").at(-1);
  const data = dataRecord && unpackJson(dataRecord, (json) => v.parse(v.array(v.unknown()), json)[0] as Json);
  return { ...file, ...descriptions[descriptions.length - 1], descriptions, data };
}

/** Reads a save's definition and the game's data without a world, so that a game can find its seed first. */
export function readSaveInfo(bytes: Uint8Array): SaveInfo {
  const { formatVersion, revision, definition, data } = finish(readContents(copyOfSave(bytes)));
  return { formatVersion, revision, definition, ...(data !== undefined && { data }) };
}

function* readAll(
  { terrain, generated }: Ground,
  bytes: Uint8Array,
  keeps: boolean,
): Generator<void, LoadedSave> {
  const contents = yield* readContents(bytes);
  checkGround(terrain.recipe, contents.definition, contents.heightmaps, keeps);
  let edits = new EditTree();
  const definitions = [...new Set(contents.descriptions.map(({ definition }) => definition))];
  for (const [index, frame] of contents.frames.entries()) {
    const { definition } = contents.descriptions[index];
    const later = definitions.slice(definitions.indexOf(definition) + 1);
    const palette = paletteFor(terrain.recipe, definition, later, keeps);
    edits = yield* unpackGround(edits, recordsIn(frame, "ground"), generated, palette);
  }
  return { ...contents, edits };
}

export function readSave(ground: Ground, bytes: Uint8Array, keeps: boolean): Promise<LoadedSave> {
  return finishInSlices(readAll(ground, copyOfSave(bytes), keeps));
}
