import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { Autosave, fileStore } from "../../src/core.ts";
import { at, create } from "./edits.js";
import { FLAT } from "./worlds.js";

export const dig = (x, z = 0) => ({ op: "dig", center: at(x, 0, z), radius: 2 });

export function newFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "worldstream-")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export const newFile = () => join(newFolder(), "ground.wsv");

/** A game on a store, or on the file at a path. By default it saves only when told to. */
export async function startGame(store, { definition = FLAT, ...options } = {}) {
  const world = await create(definition);
  const autosave = await Autosave.open(world, typeof store === "string" ? fileStore(store) : store, {
    delayMs: 1e6,
    ...options,
  });
  onTestFinished(() => autosave.dispose().catch(() => {}));
  return { world, autosave };
}

/** The checksum of the world in a save, or in the file at a path. */
export async function checksumIn(save, definition = FLAT) {
  const world = await create(definition);
  await world.load(typeof save === "string" ? readFileSync(save) : save);
  return world.checksum();
}
