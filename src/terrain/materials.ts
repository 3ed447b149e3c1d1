/** Materials, and the rules that spread them. Each one covers those before it where its masks allow. */
import * as v from "valibot";
import type { Workspace } from "../kernels/workspace.js";
import { describe, WorldError, type WorldErrorCode } from "../math/errors.js";
import { fields, flag, hexColor, listOf, name, numberIn, quoted } from "../math/schema.js";
import { compileMasks, materialMasksSchema, type MaskWriter } from "./masks.js";

export const MAX_MATERIALS = 8;
export const MATERIALS_PER_TEXEL = 4;

const materialSchema = fields({
  name: name(),
  /** sRGB. */
  color: v.optional(hexColor(), "#6b7f45"),
  roughness: v.optional(numberIn(0, 1), 0.95),
  /** How much work and energy it takes to break, beside soil at 1. */
  hardness: v.optional(numberIn(0.001, 1e6), 1),
  /** No edit removes or repaints it. */
  unbreakable: v.optional(flag(), false),
  /** Of its colliders. */
  friction: v.optional(numberIn(0, 100), 0.8),
  /** Where it covers the materials before it. The first material lies under all others and has no rule. */
  where: v.optional(materialMasksSchema),
});

/** One entry of a definition's `materials`. */
export type MaterialDefinition = v.InferInput<typeof materialSchema>;
export type ResolvedMaterial = v.InferOutput<typeof materialSchema>;

export const materialsSchema = listOf(materialSchema, 1, MAX_MATERIALS);

/** `path` says where the name was found, for the error. */
export function materialIndex(
  materials: readonly ResolvedMaterial[],
  wanted: string,
  path: string,
  code: WorldErrorCode,
): number {
  const index = materials.findIndex(({ name }) => name === wanted);
  if (index >= 0) return index;
  const names = quoted(materials.map(({ name }) => name));
  throw new WorldError(
    code,
    `${path} must be one of the world's materials (${names}), got ${describe(wanted)}.`,
  );
}

export class MaterialRules {
  readonly needsSlope: boolean;
  /** How many texels it takes to hold every material's weight. */
  readonly groups: number;
  readonly #masks: readonly (MaskWriter | undefined)[];

  constructor(materials: readonly ResolvedMaterial[], seed: number) {
    this.needsSlope = materials.some(({ where }) => where?.some((mask) => mask.by === "slope"));
    this.groups = Math.ceil(materials.length / MATERIALS_PER_TEXEL);
    this.#masks = materials.map(({ name, where }) => where && compileMasks(where, seed, `material/${name}`));
  }

  /**
   * Weighs the materials from `workspace.height` and `workspace.slope`. Calls `take` for each group of four, with
   * their weights in `workspace.texels`. All groups together sum to 255.
   */
  weigh(workspace: Workspace, take: (group: number) => void): void {
    const planes = { cover: workspace.mask, uncovered: workspace.uncovered };
    workspace.fill(planes.uncovered, 1);
    workspace.fill(workspace.texels, 0);
    for (let index = this.#masks.length - 1; index >= 0; index--) {
      const channel = index % MATERIALS_PER_TEXEL;
      const writeMask = this.#masks[index];
      if (writeMask) writeMask(workspace, workspace.height);
      else workspace.fill(planes.cover, index === 0 ? 1 : 0);
      workspace.kernels.packWeight(workspace, workspace.texels, channel, planes);

      if (channel === 0) take(index / MATERIALS_PER_TEXEL);
      if (channel === 0 && index > 0) workspace.fill(workspace.texels, 0);
    }
  }
}
