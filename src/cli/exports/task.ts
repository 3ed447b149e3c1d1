/** What the outputs of `export` share. */
import type { Area } from "../../base/geometry.js";
import type { GroundLookOptions } from "../../io/exports/baking/ground-shader.js";
import type { ExportMask } from "../../io/exports/mask-sampler.js";
import type { ResolvedDefinition } from "../../world/definition.js";
import type { World } from "../../world/world.js";
import type { Output } from "../files.js";
import type { Flags } from "../flags.js";

/** Along the longer side, where neither an area nor a spacing is asked for. */
export const [USUAL_IMAGE_CELLS, USUAL_MESH_CELLS] = [2048, 512];

/** One export, whose limits are checked and whose files are known before the world is made. */
export interface Task {
  readonly paths: readonly string[];
  run(world: World): Promise<{ outputs: Output[]; facts: object }>;
}

export interface Setting {
  readonly definition: ResolvedDefinition;
  readonly area: Area;
  readonly flags: Flags;
}

/** A whole world is rarely wanted at full resolution, and seldom fits. */
export function spacingFor({ definition, area, flags }: Setting, usualCells: number): number | undefined {
  if (["area", "spacing", "size"].some((name) => flags.has(name))) return flags.positive("spacing");
  let spacing = definition.cellSize;
  while (Math.max(area.maxX - area.minX, area.maxZ - area.minZ) > usualCells * spacing) spacing *= 2;
  return spacing;
}

export function lookOf(flags: Flags): GroundLookOptions {
  return { far: flags.has("far"), wetness: flags.share("wetness"), snowCover: flags.share("snow-cover") };
}

/** A material's name, or the JSON of one mask or of a list. The export checks the rest. */
export function maskOf(flags: Flags, name: string): ExportMask | undefined {
  const text = flags.text(name);
  if (text === undefined || !/^\s*[[{]/.test(text)) return text;
  try {
    return [JSON.parse(text)].flat() as ExportMask;
  } catch {
    throw flags.refusal(name, `a material's name, or JSON such as '{"by":"height","from":0,"to":90}'`);
  }
}
