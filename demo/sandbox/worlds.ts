/** Makes the world that a choice or dropped files ask for, and shows it. */
import type { World, WorldOptions } from "babylon-worldstream";
import { createWorld, keepAssets, keptAssets, type Assets } from "../assets.js";
import {
  bytesOf,
  readWorldFiles,
  sortFiles,
  sourcesOf,
  type MapFile,
  type SortedFiles,
} from "../dropped-files.js";
import { guessSettings, mapIn, readMap, worldOfMap, type MapSettings } from "../dropped-map.js";
import { findGroundOf } from "../dropped-save.js";
import { createLandscape, ownLandscapeOf, presetOf } from "../landscapes.js";
import { showError, showNotice } from "../page.js";
import { ask } from "../question.js";
import type { Choice, OwnChoice } from "./choice.js";
import type { Chosen, Sandbox } from "./sandbox.js";
import { listEarlierEdits } from "./unlisted.js";

/** Without a strength, the last thread of an arch's leg would hold all of it up. */
const COLLAPSE = { strength: 100 };

function createOwnWorld(definition: object, assets: Assets, options: WorldOptions): Promise<World> {
  const missing = sourcesOf(definition).find((source) => !assets.heightmaps?.[source]);
  if (missing !== undefined && !assets.archiveBytes)
    throw new Error(
      `This world needs the heightmap "${missing}". Open that file together with the world's definition.`,
    );
  return createWorld(definition, assets, options);
}

async function create(choice: Choice, options: WorldOptions): Promise<Chosen> {
  if ("name" in choice) return { ...(await createLandscape(choice.name, choice.seed, options)), choice };
  const { definition, files } = choice.design;
  const world = await createOwnWorld(definition, await keptAssets(files), options);
  return { ...ownLandscapeOf(world, choice.spawn), choice };
}

async function keep(definition: object, assets: Assets, title: string): Promise<OwnChoice> {
  return { design: { definition: { ...definition }, files: await keepAssets(assets, showError) }, title };
}

/** Files are kept only once they have made a world. */
async function createOwn(
  { definition, assets }: { definition: object; assets: Assets },
  { title, map }: Pick<OwnChoice, "title" | "map">,
  options: WorldOptions,
): Promise<Chosen> {
  const landscape = ownLandscapeOf(await createOwnWorld(definition, assets, options));
  return { ...landscape, choice: { ...(await keep(definition, assets, title)), map } };
}

async function createAround(
  file: MapFile,
  options: WorldOptions,
  encoding?: MapSettings["encoding"],
): Promise<Chosen> {
  const read = await readMap(file, encoding);
  const map = guessSettings(read);
  return createOwn(worldOfMap(read, map), { title: read.name, map }, options);
}

/** In the sandbox, loose ground falls in every world. That leaves the ground and its saves as they are. */
async function addCollapse(world: World, options: WorldOptions): Promise<void> {
  if (!world.definition.collapse) await world.redefine({ ...world.definition, collapse: COLLAPSE }, options);
}

function show(sandbox: Sandbox, make: Parameters<Sandbox["show"]>[0]): Promise<boolean> {
  return sandbox.show(async (options) => {
    const chosen = await make(options);
    if (chosen) await addCollapse(chosen.world, options);
    return chosen;
  });
}

export function showChoice(sandbox: Sandbox, choice: Choice | Promise<Choice>): Promise<boolean> {
  return show(sandbox, async (options) => create(await choice, options));
}

/** Shows the dropped map of `choice` with other settings. Another encoding starts the settings afresh. */
export function showMap(sandbox: Sandbox, choice: OwnChoice, map: MapSettings): Promise<boolean> {
  return show(sandbox, async (options) => {
    const read = mapIn(await keptAssets(choice.design.files), map.encoding);
    if (map.encoding !== choice.map?.encoding) return createAround(read.file, options, map.encoding);
    const definition = { ...worldOfMap(read, map).definition };
    return create({ ...choice, map, design: { ...choice.design, definition } }, options);
  });
}

/** Shows the save's own world first, so that the player sees any edits that it would replace. */
async function openSave(sandbox: Sandbox, save: File, sorted: SortedFiles): Promise<void> {
  let saved: { checksum: string | undefined } | undefined;
  const isShown = await show(sandbox, async (options) => {
    const shown = sandbox.shown;
    const files = shown && "design" in shown.choice ? shown.choice.design.files : "";
    const { definition, assets, world, checksum } = await findGroundOf(save, sorted, files, options);
    saved = { checksum };
    await addCollapse(world, options);
    if (
      shown?.groundChecksum === world.checksum() &&
      JSON.stringify(shown.world.definition) === JSON.stringify(world.definition)
    )
      return undefined;
    const preset = await presetOf(world);
    if (preset) return create(preset, options);
    return { ...ownLandscapeOf(world), choice: await keep(definition, assets, save.name) };
  });
  const world = sandbox.shown?.world;
  if (!isShown || !saved || !world) return;
  if (sandbox.saves.isInUse)
    throw new Error(
      `The world of ${save.name} is open in another tab. Open the file there, or close that tab first.`,
    );

  const movedQuestion = {
    title: "Load the save onto other ground?",
    text: `${save.name} was made on ground that differs from this. Its edits keep their places, so some may hang in the air or lie buried.`,
    no: "Do not load it",
    yes: "Load it",
  };
  const replaceQuestion = {
    title: "Replace your edits?",
    text: `You have edited this world. The edits in ${save.name} take the place of yours. Undo brings yours back until you reload or leave this world.`,
    no: "Keep my edits",
    yes: "Replace them",
  };
  if (saved.checksum === undefined && !(await ask(movedQuestion))) return;
  if (sandbox.isEdited && saved.checksum !== world.checksum() && !(await ask(replaceQuestion))) return;
  const bytes = await bytesOf(save);
  await sandbox.erase(() => world.load(bytes, { onDifferentGround: "keep-edits" }));
  showNotice(`Loaded ${save.name}`);
}

export async function openFiles(sandbox: Sandbox, files: readonly File[]): Promise<void> {
  const sorted = await sortFiles(files);
  const named = sorted.definition ?? sorted.archive;
  if (sorted.save) return openSave(sandbox, sorted.save, sorted);
  if (named)
    await show(sandbox, async (options) =>
      createOwn(await readWorldFiles(sorted), { title: named.name }, options),
    );
  else await show(sandbox, (options) => createAround(sorted.maps[0], options));
  if (!(await listEarlierEdits(sorted.maps))) return;
  sandbox.onChange();
  showNotice('Your earlier edits of this map are under "my edits"');
}
