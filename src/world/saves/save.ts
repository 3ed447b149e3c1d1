/** Reading a save: what it says about itself, and its ground, in slices that leave the game its frames. */
import * as v from "valibot";
import { EditTree } from "../../ground/edit-tree.js";
import type { Ground } from "../../ground/ground.js";
import { finishInSlices } from "../../jobs/slices.js";
import { describe, messageOf, WorldError } from "../../base/errors.js";
import type { Json } from "../../base/plain-json.js";
import { parse } from "../../base/schema.js";
import { resolveWith, type ResolvedDefinition } from "../definition.js";
import type { Feature } from "../../features/feature.js";
import { FEATURES } from "../feature-table.js";
import { loadFeatures, scanDefinition } from "../load-features.js";
import type { Simulations } from "../simulations.js";
import { corruptSave } from "./read-bytes.js";
import { readFrames, type Frames } from "./read-container.js";
import { unpackGround } from "./read-ground.js";
import type { SaveRecord } from "./records.js";
import { unpackJson } from "./read-records.js";
import { unpackTables } from "./read-tables.js";
import { checkGround, paletteFor } from "./same-ground.js";

/** A save with any other but a feature's table is refused: to load it would drop that section from the next save. */
const SECTIONS = ["description", "data", "ground"];

/** The name of the feature whose table a section holds. */
function ownerOf(section: string): string | undefined {
  return Object.keys(FEATURES).find((name) => FEATURES[name].tables?.includes(section));
}

const descriptionSchema = v.object({
  revision: v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(Number.MAX_SAFE_INTEGER)),
  definition: v.optional(v.record(v.string(), v.unknown())),
  /** A fingerprint of each heightmap that the definition names. */
  heightmaps: v.optional(v.array(v.tuple([v.string(), v.string()]))),
});

interface Description<Definition = ResolvedDefinition> {
  readonly revision: number;
  readonly definition: Definition;
  readonly heightmaps: unknown;
}

export interface Contents<Definition = ResolvedDefinition> extends Frames, Description<Definition> {
  /** One for each frame. */
  readonly descriptions: readonly Description<Definition>[];
  readonly data: Json | undefined;
}

export interface LoadedSave extends Contents {
  readonly edits: EditTree;
  /** With the tables of simulations too. */
  readonly stored: EditTree;
  /** Switches the simulations to their saved state. */
  readonly take: () => void;
}

function newerSave(what: string, cause?: unknown): WorldError {
  return new WorldError("newer-save", `${what} Update babylon-worldstream.`, { cause });
}

function recordsIn(records: readonly SaveRecord[], name: string): SaveRecord[] {
  return records.filter(({ section }) => section === name);
}

function unpackChecked<Schema extends v.GenericSchema>(
  record: SaveRecord,
  schema: Schema,
): v.InferOutput<Schema> {
  return unpackJson(record, (json) => parse(schema, json, { code: "corrupt-save", name: record.section }));
}

/** A frame that has no definition has that of the one before it. */
function describeFrame(
  frame: readonly SaveRecord[],
  before: Description<object> | undefined,
): Description<object> {
  const [record] = recordsIn(frame, "description");
  if (!record) throw corruptSave("it has no description");
  const { revision, definition, heightmaps } = unpackChecked(record, descriptionSchema);
  if (!definition && before) return { ...before, revision };
  if (!definition || !heightmaps) throw corruptSave("its description has no definition");
  return { revision, definition, heightmaps };
}

/** With its definitions as they were written. */
export function* readContents(bytes: Uint8Array): Generator<void, Contents<object>> {
  const file = yield* readFrames(bytes);
  const records = file.frames.flat();
  const unknown = records.find(({ section }) => !SECTIONS.includes(section) && !ownerOf(section));
  if (unknown)
    throw newerSave(`The save has a section ${describe(unknown.section)}, which this release does not know.`);
  const descriptions: Description<object>[] = [];
  for (const frame of file.frames) {
    descriptions.push(describeFrame(frame, descriptions.at(-1)));
    yield;
  }
  const dataRecord = recordsIn(records, "data").at(-1);
  const data = dataRecord && (unpackChecked(dataRecord, v.array(v.unknown()))[0] as Json);
  return { ...file, ...descriptions[descriptions.length - 1], descriptions, data };
}

/** Frames that shared a definition still do. */
export function* resolveContents(
  contents: Contents<object>,
  features: readonly Feature[],
): Generator<void, Contents> {
  const resolved = new Map<object, ResolvedDefinition>();
  const descriptions: Description[] = [];
  for (const description of contents.descriptions) {
    try {
      const definition =
        resolved.get(description.definition) ?? resolveWith(features, description.definition);
      resolved.set(description.definition, definition);
      descriptions.push({ ...description, definition });
    } catch (cause) {
      throw newerSave(
        `The save's definition is not one that this release knows (${messageOf(cause)})`,
        cause,
      );
    }
    yield;
  }
  return { ...contents, ...descriptions[descriptions.length - 1], descriptions };
}

function* readGround(
  ground: Ground,
  simulations: Simulations,
  contents: Contents,
  features: readonly Feature[],
  keeps: boolean,
): Generator<void, LoadedSave> {
  const { terrain, generated } = ground;
  const isSameGround = checkGround(terrain.recipe, contents.definition, contents.heightmaps, keeps);
  let edits = new EditTree();
  const definitions = [...new Set(contents.descriptions.map(({ definition }) => definition))];
  for (const [index, frame] of contents.frames.entries()) {
    const { definition } = contents.descriptions[index];
    const later = definitions.slice(definitions.indexOf(definition) + 1);
    const palette = paletteFor(terrain.recipe, definition, later, keeps);
    edits = yield* unpackGround(edits, recordsIn(frame, "ground"), generated, palette);
    edits = yield* unpackTables(edits, frame, features);
  }
  const stored = edits;
  for (const { name, simulate } of features) if (simulate) edits = edits.withTable(name);
  const take = yield* simulations.read(ground.with(edits), ground.with(stored), isSameGround);
  return { ...contents, edits, stored, take };
}

/** `bytes` must not change until it has ended. */
export async function readSave(
  ground: Ground,
  simulations: Simulations,
  bytes: Uint8Array,
  keeps: boolean,
): Promise<LoadedSave> {
  const written = await finishInSlices(readContents(bytes));
  const definitions = new Set(written.descriptions.map(({ definition }) => definition));
  const sections = new Set(written.frames.flat().map(({ section }) => section));
  const features = await loadFeatures([
    ...[...definitions].flatMap((definition) => scanDefinition(definition).uses),
    ...[...sections].flatMap((section) => ownerOf(section) ?? []),
  ]);
  const contents = await finishInSlices(resolveContents(written, features));
  return finishInSlices(readGround(ground, simulations, contents, features, keeps));
}
