/** Materials, and the rules that spread them. Each one covers those before it where its masks allow. */
import * as v from "valibot";
import type { Workspace } from "../kernels/workspace.js";
import { fields, hexColor, listOf, name, numberIn } from "../math/schema.js";
import { compileMasks, materialMasksSchema, type MaskWriter } from "./masks.js";

export const MAX_MATERIALS = 8;
export const MATERIALS_PER_TEXEL = 4;

const materialSchema = fields({
  name: name(),
  /** sRGB. */
  color: v.optional(hexColor(), "#6b7f45"),
  roughness: v.optional(numberIn(0, 1), 0.95),
  /** Where it covers the materials before it. The first material lies under all others and has no rule. */
  where: v.optional(materialMasksSchema),
});

/** One entry of a definition's `materials`. */
export type MaterialDefinition = v.InferInput<typeof materialSchema>;
export type ResolvedMaterial = v.InferOutput<typeof materialSchema>;

export const materialsSchema = listOf(materialSchema, 1, MAX_MATERIALS);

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
