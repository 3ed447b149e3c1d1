/** Materials, and the rules that spread them. Each one covers those before it where its masks allow. */
import * as v from "valibot";
import { MAX_SAMPLES } from "../kernels/types.js";
import type { Workspace } from "../kernels/workspace.js";
import { describe, WorldError, type WorldErrorCode } from "../base/errors.js";
import { clamp } from "../base/geometry.js";
import { fields, flag, hexColor, listOf, name, numberIn, oneOf } from "../base/schema.js";
import { quoted } from "../base/spelling.js";
import { GROUND_TEXTURES } from "../generators/textures/names.js";
import { materialMasksSchema } from "./mask-schema.js";
import type { MaskWriter } from "../features/masks/masks.js";
import { areaSchema } from "./area-schema.js";
import type { PlacedMap } from "../features/heightmaps/placed-map.js";
import { earthworksOf, findMap, maskWriterOf, placeMap, type Sources } from "./sources.js";
import type { Paint } from "../features/roads/paint.js";
import { requireHook } from "./feature.js";

export const MAX_MATERIALS = 32;
export const MATERIALS_PER_TEXEL = 4;
export const MIN_TILE_SIZE = 0.05;
export const MAX_TILE_SIZE = 1024;

const materialSchema = fields({
  /** Unique. Edits, queries and other keys name it by this. */
  name: name(),
  /** sRGB. Its texture is tinted so that this is the mean. */
  color: v.optional(hexColor(), "#6b7f45"),
  /**
   * What it fades to between 50 and 260 m, as a forest's floor does to its canopy. On `litter` it also gets a
   * canopy's lumps. Default: `color`.
   */
  farColor: v.optional(hexColor()),
  /** As on a `PBRMaterial`. The texture varies it. */
  roughness: v.optional(numberIn(0, 1), 0.95),
  /** The recipe of its texture. Default: by its name, or else by its hardness and colour. */
  texture: v.optional(oneOf(GROUND_TEXTURES)),
  /** Metres after which its texture repeats. It is rounded so that whole tiles fit 4,096 m. Default: the recipe's. */
  tileSize: v.optional(numberIn(MIN_TILE_SIZE, MAX_TILE_SIZE)),
  /** How strongly level bands of colour show on its steep faces. Default: 0.4 for rock, else 0. */
  strata: v.optional(numberIn(0, 1)),
  /** Divides a dig's `work` and a blow's energy. */
  hardness: v.optional(numberIn(0.001, 1e6), 1),
  /** No edit removes or repaints it. */
  unbreakable: v.optional(flag(), false),
  /** Of its colliders. */
  friction: v.optional(numberIn(0, 100), 0.8),
  /** Where it covers the materials before it. The first material lies under all others and has no rule. */
  where: v.optional(materialMasksSchema),
  /** One channel of a splat map: its share of the ground, from 0 to 1. What the shares leave goes to the materials without one. */
  weight: v.optional(
    fields({
      /** A key of `heightmaps`. */
      source: name(),
      /** Where the map's corner samples lie. */
      area: areaSchema,
    }),
  ),
});

/** One entry of a definition's `materials`. */
export type MaterialDefinition = v.InferInput<typeof materialSchema>;
/** A material with its defaults filled in. */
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
  /** What the rules' masks go by. */
  readonly measures: ReadonlySet<string>;
  /** How many texels it takes to hold every material's weight. */
  readonly groups: number;
  readonly #masks: readonly (MaskWriter | undefined)[];
  readonly #weights: readonly (PlacedMap | undefined)[];
  /** What the shares of later materials have left of each sample. */
  readonly #unshared: Float32Array;
  readonly #coatsOn: ((workspace: Workspace) => Paint[]) | undefined;

  constructor(materials: readonly ResolvedMaterial[], sources: Sources) {
    this.measures = new Set(materials.flatMap(({ where = [] }) => where.map(({ by }) => by)));
    this.groups = Math.ceil(materials.length / MATERIALS_PER_TEXEL);
    this.#masks = materials.map(
      ({ name, where }) => where && maskWriterOf(where, sources, `material/${name}`),
    );
    this.#weights = materials.map(({ weight }, index) =>
      weight && index > 0 ? placeMap(findMap(sources, weight.source), weight.area, sources) : undefined,
    );
    const works = earthworksOf(sources);
    this.#coatsOn =
      works && requireHook(sources.features, "coatsOf", ({ coatsOf }) => coatsOf).bind(undefined, works);
    this.#unshared = new Float32Array(this.#weights.some(Boolean) ? MAX_SAMPLES : 0);
  }

  /**
   * Weighs the materials from the workspace's heights and relief. Calls `take` for each group of four, with
   * their weights in `workspace.texels`. All groups together sum to 255.
   */
  weigh(workspace: Workspace, take: (group: number) => void): void {
    const planes = { cover: workspace.mask, uncovered: workspace.uncovered };
    workspace.fill(planes.uncovered, 1);
    workspace.fill(workspace.texels, 0);
    this.#unshared.fill(1, 0, workspace.count);
    const paints = this.#coatsOn?.(workspace) ?? [];
    for (let index = this.#masks.length - 1; index >= 0; index--) {
      const channel = index % MATERIALS_PER_TEXEL;
      const writeMask = this.#masks[index];
      const weight = this.#weights[index];
      if (writeMask) writeMask(workspace, workspace.height);
      else workspace.fill(planes.cover, index === 0 || weight ? 1 : 0);
      if (weight) this.#coverShare(workspace, weight);
      for (const paint of paints) paint.mixInto(planes.cover, index);
      workspace.kernels.packWeight(workspace, workspace.texels, channel, planes);

      if (channel === 0) take(index / MATERIALS_PER_TEXEL);
      if (channel === 0 && index > 0) workspace.fill(workspace.texels, 0);
    }
  }

  /** A material covers only what later ones have left, so to get its share of the whole it must cover more of that. */
  #coverShare(workspace: Workspace, weight: PlacedMap): void {
    const { mask, maskInput: shares, count } = workspace;
    workspace.fill(shares, 0);
    weight.addTo(workspace, shares);
    for (let at = 0; at < count; at++) {
      const left = this.#unshared[at];
      const share = clamp(shares[at], 0, left) * mask[at];
      mask[at] = share > 0 ? share / left : 0;
      this.#unshared[at] = left - share;
    }
  }
}
