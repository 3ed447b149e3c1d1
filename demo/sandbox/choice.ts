/** Which world the sandbox shows. The address says it, so a reload comes back to the same world. */
import type { MapSettings } from "../dropped-map.js";
import { choiceIn, type PresetChoice, type Spawn } from "../landscapes.js";
import { hashOf, holdsDefinition, isBare, readHash, type Design } from "../link.js";
import { keepNote, keptNote } from "../notes.js";

const NOTES = { latest: "sandbox world", edited: "sandbox edited worlds" };
const SPAWN_KEYS = ["x", "z", "yaw"] as const;

export interface OwnChoice {
  readonly design: Design;
  /** What the panel calls it. */
  readonly title: string;
  /** For a world that was made around a dropped heightmap. */
  readonly map?: MapSettings;
  readonly spawn?: Spawn;
}

/** It is JSON. */
export type Choice = PresetChoice | OwnChoice;

export function titleOf(choice: Choice): string {
  if ("name" in choice) return `${choice.name}, seed ${choice.seed}`;
  const { title, map } = choice;
  if (!map) return title;
  return `${title}, ${map.size} m wide, ${map.height} m high, ${map.look}${map.rivers ? ", rivers" : ""}`;
}

/** A link from the lab may also say where to start: `?x=40&z=-300&yaw=1`. */
export async function choiceOf({ hash, searchParams }: URL): Promise<Choice> {
  if (!holdsDefinition(hash)) return choiceIn(searchParams, "valley");
  const [x, z, yaw] = SPAWN_KEYS.map((key) => Number(searchParams.get(key))).map((value) =>
    Number.isFinite(value) ? value : 0,
  );
  const spawn = SPAWN_KEYS.some((key) => searchParams.has(key)) ? { x, z, yaw } : undefined;
  return { design: await readHash(hash), title: "from the link", spawn };
}

/** `page` with another world. It keeps what is not about the world, such as `viewDistance`. */
export function addressOf(choice: Choice, page: string | URL): URL {
  const address = new URL(page);
  const { searchParams: query } = address;
  for (const key of ["landscape", "seed", ...SPAWN_KEYS]) query.delete(key);
  address.hash = "name" in choice ? "" : hashOf(choice.design);
  if ("name" in choice) {
    query.set("landscape", choice.name);
    query.set("seed", String(choice.seed));
  } else if (choice.spawn) {
    for (const key of SPAWN_KEYS) query.set(key, String(choice.spawn[key]));
  }
  return address;
}

/** An address that asks for nothing gets the latest world of any tab. */
export async function recallChoice(): Promise<Choice> {
  const kept = (isBare(location) ? keptNote(NOTES.latest, "any tab") : history.state) as Choice | undefined;
  return kept ?? choiceOf(new URL(location.href));
}

export function rememberChoice(choice: Choice): void {
  keepNote(NOTES.latest, choice);
  history.replaceState(choice, "", addressOf(choice, location.href));
}

/** By slot. Nobody could type the settings of some of them again. */
export function editedWorlds(): Record<string, Choice> {
  return (keptNote(NOTES.edited, "any tab") ?? {}) as Record<string, Choice>;
}

/** Lists a world as edited, or with no choice takes it off the list. */
export function noteEditedWorld(slot: string, choice?: Choice): void {
  keepNote(NOTES.edited, { ...editedWorlds(), [slot]: choice });
}
