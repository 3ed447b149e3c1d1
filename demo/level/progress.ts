/** How far the player has come, and the autosave that keeps it. */
import type { World } from "babylon-worldstream";
import { del, get, set } from "idb-keyval";
import type { Spawn } from "../landscapes.js";
import type { GateState } from "./gate.js";

const KEY = "worldstream level 1";

export const TOOLS = ["pick", "drill", "cannon", "ramp", "torch"] as const;
export type Tool = (typeof TOOLS)[number];

/** Plain data. Amounts are in cubic metres. */
export interface Progress {
  objective: number;
  seconds: number;
  tools: Tool[];
  stone: number;
  ore: number;
  hasTriedTheWall: boolean;
  isBeaconLit: boolean;
  gate: GateState;
  place: Spawn;
}

export interface SavedGame {
  readonly progress: Progress;
  readonly ground: Uint8Array;
}

export function startProgress(): Progress {
  const place = { x: 0, z: -4, yaw: 0.08 };
  return {
    objective: 0,
    seconds: 0,
    tools: ["pick"],
    stone: 0,
    ore: 0,
    hasTriedTheWall: false,
    isBeaconLit: false,
    gate: { blows: 0 },
    place,
  };
}

/** One record holds both, so that ore is never gone from the wall and missing from the bag. */
export async function saveGame(world: World, present: Progress): Promise<void> {
  const progress = structuredClone(present);
  await set(KEY, { progress, ground: await world.save() } satisfies SavedGame);
}

/** A browser that refuses its storage has none. */
export async function readSavedGame(): Promise<SavedGame | undefined> {
  try {
    return await get<SavedGame>(KEY);
  } catch {
    return undefined;
  }
}

export async function forgetSavedGame(): Promise<void> {
  if (await readSavedGame()) await del(KEY);
}
