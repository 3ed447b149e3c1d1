/** Saving and loading, in slices that leave the game its frames. */
import { Deflate } from "fflate";
import { EditTree } from "../../ground/edit-tree.js";
import type { Ground } from "../../ground/ground.js";
import { NO_STACK, type Stack } from "../../ground/stack.js";
import { describe, messageOf, WorldError } from "../../math/errors.js";
import { finishInSlices } from "../../jobs/slices.js";
import { differsAsJson } from "../../math/plain-json.js";
import type { ResolvedRoad, ResolvedSite } from "../../terrain/roads/schema.js";
import { isWaterLayer } from "../../terrain/stages.js";
import type { TerrainRecipe } from "../../terrain/terrain.js";
import { resolveDefinition, type ResolvedDefinition, type WorldDefinition } from "../definition.js";
import { ordersIn } from "../load-maps.js";
import { ByteReader, ByteWriter, corruptSave } from "./bytes.js";
import { checkGroundSize, inflate, pack, unpack, type Description, type Packed } from "./container.js";
import { readStack, writeStack, type Palette } from "./stack-codec.js";

const DEFLATE_BYTES = 16384;
const STACKS_PER_INSERT = 256;

type Shaping = Pick<
  TerrainRecipe,
  "cellSize" | "seed" | "terrain" | "volumes" | "stopAfter" | "seaLevel" | "sites" | "roads"
>;

/** Undefined for an empty list. */
function withoutLooks<Work extends ResolvedSite | ResolvedRoad>(
  works: readonly Work[] = [],
): Work[] | undefined {
  const looks = { name: undefined, material: undefined, clearance: undefined };
  return works.length > 0 ? works.map((work) => ({ ...work, ...looks })) : undefined;
}

/** The parts of a definition that decide the shape of the ground under the edits. Rivers and lakes end at the sea, and roads keep above it. */
export function shapingOf(recipe: Shaping): Shaping {
  const { cellSize, seed, terrain, volumes, stopAfter, seaLevel } = recipe;
  const [sites, roads] = [withoutLooks(recipe.sites), withoutLooks(recipe.roads)];
  return {
    cellSize,
    seed,
    terrain,
    volumes,
    stopAfter,
    sites,
    roads,
    seaLevel: terrain.some(isWaterLayer) || sites || roads ? seaLevel : undefined,
  };
}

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
}

/**
 * Of the heightmaps that shape the ground. One that is only a mask for materials or scatter may change. An archive's bakes are
 * rounded, so they count too.
 */
export function fingerprintsOf({
  maps,
  bakes,
  terrain,
}: TerrainRecipe): [source: string, fingerprint: string][] {
  const shaping = ordersIn(terrain);
  return [
    ...[...maps].filter(([key]) => shaping.has(key)),
    ...[...bakes].map(([index, bake]) => [`terrain[${index}]`, bake] as const),
  ].flatMap(([key, { fingerprint }]) => (fingerprint ? [[key, fingerprint]] : []));
}

function* encode({ edits, generated }: Ground): Generator<void, Packed> {
  const parts: Uint8Array[] = [];
  const deflate = new Deflate({ level: 6, mem: 4 }, (part) => parts.push(part));
  const writer = new ByteWriter();
  let length = 0;
  let previous = NO_STACK;
  const flush = (isLast: boolean): void => {
    checkGroundSize((length += writer.length));
    deflate.push(writer.take(), isLast);
  };
  for (const stack of edits.stacksIn()) {
    writeStack(writer, stack, previous, generated);
    previous = stack;
    if (writer.length >= DEFLATE_BYTES) flush(false);
    yield;
  }
  flush(true);
  return { parts, length };
}

export async function writeSave(
  ground: Ground,
  definition: ResolvedDefinition,
  revision: number,
): Promise<Uint8Array> {
  const description = { revision, definition, heightmaps: fingerprintsOf(ground.terrain.recipe) };
  return pack(description, await finishInSlices(encode(ground)));
}

function definitionOf({ definition }: Description): ResolvedDefinition {
  try {
    return resolveDefinition(definition);
  } catch (cause) {
    throw new WorldError(
      "newer-save",
      `The save's definition is not one that this release knows (${messageOf(cause)}) Update babylon-worldstream.`,
      { cause },
    );
  }
}

/** Reads a save's definition without a world, so that a game can find its seed first. */
export function readSaveInfo(bytes: Uint8Array): SaveInfo {
  const { formatVersion, description } = unpack(bytes);
  return { formatVersion, revision: description.revision, definition: definitionOf(description) };
}

function differentGround(what: string, canKeep = true): WorldError {
  const orKeep = canKeep ? ', or load it with { onDifferentGround: "keep-edits" }' : "";
  return new WorldError(
    "different-ground",
    `The save was made on different ground: ${what}. Create the world from readSaveInfo(bytes).definition${orKeep}.`,
  );
}

function checkGround(
  recipe: TerrainRecipe,
  saved: ResolvedDefinition,
  heightmaps: unknown,
  keepsEdits: boolean,
): void {
  if (saved.cellSize !== recipe.cellSize) {
    throw differentGround(`its cellSize is ${saved.cellSize} and this world's is ${recipe.cellSize}`, false);
  }
  if (keepsEdits) return;
  const [ours, theirs] = [shapingOf(recipe), shapingOf({ ...saved, seaLevel: saved.water.seaLevel })];
  const key = (Object.keys(ours) as (keyof Shaping)[]).find((key) => differsAsJson(ours[key], theirs[key]));
  if (key === "seed") throw differentGround(`its seed is ${saved.seed} and this world's is ${recipe.seed}`);
  if (key) throw differentGround(`its definition differs in "${key}"`);
  if (differsAsJson(heightmaps, fingerprintsOf(recipe)))
    throw differentGround("a heightmap holds other samples, or an archive's bakes are others");
}

/** Materials are matched by name, so a game may reorder them and add others. */
function paletteFor({ materials }: TerrainRecipe, saved: ResolvedDefinition, keepsEdits: boolean): Palette {
  const ours = saved.materials.map(
    ({ name }) => materials.findIndex((material) => material.name === name) + 1,
  );
  return (stored) => {
    if (stored === 0) return 0;
    if (stored > ours.length) throw corruptSave("it uses a material that it does not define");
    if (ours[stored - 1] > 0 || keepsEdits) return ours[stored - 1];
    throw differentGround(
      `it uses the material ${describe(saved.materials[stored - 1].name)}, which this world lacks`,
    );
  };
}

function* decode({ generated }: Ground, packed: Packed, palette: Palette): Generator<void, EditTree> {
  const reader = new ByteReader(yield* inflate(packed));
  const stacks: Stack[] = [];
  let edits = new EditTree();
  for (let previous = NO_STACK; !reader.isAtEnd;) {
    previous = readStack(reader, previous, generated, palette);
    if (stacks.push(previous) === STACKS_PER_INSERT) edits = edits.with(stacks.splice(0));
    // The world asks for it as soon as the load ends, and each stack keeps its own.
    void previous.digest;
    yield;
  }
  return edits.with(stacks);
}

export async function readSave(
  ground: Ground,
  bytes: Uint8Array,
  keepsEdits: boolean,
): Promise<{ edits: EditTree; revision: number }> {
  const { description, ground: packed } = unpack(bytes);
  const { recipe } = ground.terrain;
  const saved = definitionOf(description);
  checkGround(recipe, saved, description.heightmaps, keepsEdits);
  const edits = await finishInSlices(decode(ground, packed, paletteFor(recipe, saved, keepsEdits)));
  return { edits, revision: description.revision };
}
