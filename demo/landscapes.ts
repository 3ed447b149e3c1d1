/** The worlds that the demo can show. */
import { presets, World, type WorldDefinition, type WorldOptions } from "babylon-worldstream";
import badlands from "../assets/badlands.json";
import highlands from "../assets/highlands.json";
import riverlands from "../assets/riverlands.json";
import valley from "../assets/valley.json";
import { readHash } from "./link.js";

export interface Spawn {
  readonly x: number;
  readonly z: number;
  readonly yaw: number;
  readonly pitch?: number;
}

export interface Landscape {
  readonly world: World;
  readonly spawn: Spawn;
  readonly viewDistance: number;
  /** Where its edits are kept in the browser. */
  readonly slot?: string;
}

export const DEFINITIONS = {
  // Its caves are placed for its own seed.
  valley: () => valley as WorldDefinition,
  ...presets,
  // TypeScript widens a JSON file's texts, so it cannot tell that they name operators.
  badlands: ({ seed }: { seed: number }) => ({ ...badlands, seed }) as WorldDefinition,
  highlands: ({ seed }: { seed: number }) => ({ ...highlands, seed }) as WorldDefinition,
  riverlands: ({ seed }: { seed: number }) => ({ ...riverlands, seed }) as WorldDefinition,
};

export type LandscapeName = keyof typeof DEFINITIONS;

/** What an address asks for with `?landscape=alpine&seed=3`. */
export function choiceIn(
  query: URLSearchParams,
  usual: LandscapeName,
): { name: LandscapeName; seed: number } {
  const name = query.get("landscape") ?? "";
  const seed = Number(query.get("seed") ?? NaN);
  return {
    name: Object.hasOwn(DEFINITIONS, name) ? (name as LandscapeName) : usual,
    seed: Number.isFinite(seed) ? seed : 7,
  };
}

export async function createLandscape(
  name: LandscapeName,
  seed: number,
  options: WorldOptions,
): Promise<Landscape> {
  const world = await World.create(DEFINITIONS[name]({ seed }), options);
  const slot = `${name} ${world.definition.seed}`;
  if (name === "valley")
    return { world, slot, spawn: { x: 3, z: 0, yaw: -0.2, pitch: -0.08 }, viewDistance: 3000 };
  return { world, slot, spawn: { x: 0, z: 0, yaw: 0.55, pitch: -0.03 }, viewDistance: 8000 };
}

/** The world that the lab has put in an address, which may also say where to start: `?x=40&z=-300&yaw=1`. */
export async function createLinkedLandscape(
  { hash, searchParams }: URL,
  options: WorldOptions,
): Promise<Landscape> {
  const world = await World.create((await readHash(hash)) as object as WorldDefinition, options);
  const [x, z, yaw] = ["x", "z", "yaw"]
    .map((key) => Number(searchParams.get(key)))
    .map((value) => (Number.isFinite(value) ? value : 0));
  // Before any edit the checksum is that of the ground, so other ground gets another slot.
  return { world, slot: `linked ${world.checksum()}`, spawn: { x, z, yaw }, viewDistance: 8000 };
}
