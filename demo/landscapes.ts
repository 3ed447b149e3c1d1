/** The worlds that the demo can show. */
import { presets, World, type Area, type WorldDefinition, type WorldOptions } from "babylon-worldstream/core";
import badlands from "../assets/badlands.json";
import highlands from "../assets/highlands.json";
import riverlands from "../assets/riverlands.json";
import valley from "../assets/valley.json";

/** Metres around a viewpoint in which no tree stands. */
const CLEARING = 12;

export interface Spawn {
  readonly x: number;
  readonly z: number;
  readonly yaw: number;
  readonly pitch?: number;
  /** For a place under a roof. */
  readonly belowY?: number;
}

export interface Landscape {
  readonly world: World;
  readonly spawn: Spawn;
  readonly viewDistance: number;
  /** Where its edits are kept in the browser. */
  readonly slot: string;
}

/** Its cave is placed for the hill of its own seed. Another seed's may be too low, so it gets a hill of a fixed height. */
function valleyOf({ seed }: { seed: number }): WorldDefinition {
  const terrain = valley.terrain.map((layer) =>
    layer.name === "hill" && seed !== valley.seed
      ? { op: "arithmetic", operation: "add", value: 19, where: layer.where }
      : layer,
  );
  return { ...valley, seed, terrain } as WorldDefinition;
}

export const DEFINITIONS = {
  valley: valleyOf,
  ...presets,
  rivers: ({ seed }: { seed: number }) => presets.temperate({ seed, rivers: true }),
  // TypeScript widens a JSON file's texts, so it cannot tell that they name operators.
  badlands: ({ seed }: { seed: number }) => ({ ...badlands, seed }) as WorldDefinition,
  highlands: ({ seed }: { seed: number }) => ({ ...highlands, seed }) as WorldDefinition,
  riverlands: ({ seed }: { seed: number }) => ({ ...riverlands, seed }) as WorldDefinition,
};

export type LandscapeName = keyof typeof DEFINITIONS;

export interface PresetChoice {
  readonly name: LandscapeName;
  readonly seed: number;
}

export function usualSeedOf(name: LandscapeName): number {
  return name === "valley" ? valley.seed : 7;
}

/** What an address asks for with `?landscape=alpine&seed=3`. */
export function choiceIn(query: URLSearchParams, usual: LandscapeName): PresetChoice {
  const asked = query.get("landscape") ?? "";
  const name = Object.hasOwn(DEFINITIONS, asked) ? (asked as LandscapeName) : usual;
  const seed = Number(query.get("seed") ?? NaN);
  return { name, seed: Number.isFinite(seed) ? seed : usualSeedOf(name) };
}

/** Whether `whole` has all that `part` says. */
function includes(whole: unknown, part: unknown): boolean {
  if (typeof part !== "object" || part === null) return part === undefined || part === whole;
  return Object.entries(part).every(([key, value]) =>
    includes((Object(whole) as Record<string, unknown>)[key], value),
  );
}

/** The landscape that an untouched world is, if it is one. */
export async function presetOf(world: World): Promise<PresetChoice | undefined> {
  const { seed, terrain } = world.definition;
  for (const name of Object.keys(DEFINITIONS) as LandscapeName[]) {
    const definition = DEFINITIONS[name]({ seed });
    // Some take seconds to create.
    if (!includes(terrain, definition.terrain)) continue;
    const preset = await World.create({ ...definition, collapse: world.definition.collapse });
    if (
      preset.checksum() === world.checksum() &&
      JSON.stringify(preset.definition) === JSON.stringify(world.definition)
    )
      return { name, seed };
  }
  return undefined;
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

/** Gentle, open ground with the longest drop in front of it, looking toward the area's middle. */
function findViewpoint(world: World, { minX, minZ, maxX, maxZ }: Area): Spawn {
  const [middleX, middleZ] = [(minX + maxX) / 2, (minZ + maxZ) / 2];
  const reach = Math.min(maxX - minX, maxZ - minZ) / 2;
  let best = { spawn: { x: middleX, z: middleZ, yaw: 0, pitch: 0 }, score: -Infinity };
  for (let row = -20; row <= 20; row++) {
    for (let column = -20; column <= 20; column++) {
      const [x, z] = [middleX + (column / 54) * (maxX - minX), middleZ + (row / 54) * (maxZ - minZ)];
      if (world.normalAt(x, z).y < 0.93 || world.waterLevelAt(x, z) !== null) continue;
      const yaw = Math.atan2(middleX - x, middleZ - z);
      const here = world.heightAt(x, z);
      const descentAt = (share: number): number => {
        const distance = reach * share;
        return (here - world.heightAt(x + Math.sin(yaw) * distance, z + Math.cos(yaw) * distance)) / distance;
      };
      const score = Math.min(descentAt(0.003), descentAt(0.02), descentAt(0.08), descentAt(0.25));
      const around = { minX: x - CLEARING, minZ: z - CLEARING, maxX: x + CLEARING, maxZ: z + CLEARING };
      const isOpen = (): boolean => !hasTrees(world) || world.scatterIn(around, "trees").length === 0;
      if (score > best.score && isOpen()) best = { spawn: { x, z, yaw, pitch: 0.16 }, score };
    }
  }
  return best.spawn;
}

function hasTrees({ definition }: World): boolean {
  return definition.scatter.some(({ name }) => name === "trees");
}

/** A world of the user's own. By default it starts at a viewpoint of its first heightmap, or else at the origin. */
export function ownLandscapeOf(world: World, spawn?: Spawn): Landscape {
  const area = world.definition.terrain.find((layer) => layer.op === "heightmap")?.area;
  return {
    world,
    // Before any edit the checksum is that of the ground, so other ground gets another slot.
    slot: `own ${world.checksum()}`,
    spawn: spawn ?? (area ? findViewpoint(world, area) : { x: 0, z: 0, yaw: 0 }),
    viewDistance: area ? Math.min(Math.max(area.maxX - area.minX, 4000), 30_000) : 8000,
  };
}
