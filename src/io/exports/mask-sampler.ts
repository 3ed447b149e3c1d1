/** Masks that an export is given, on the ground as it is now. */
import * as v from "valibot";
import { describe, WorldError } from "../../base/errors.js";
import { clamp } from "../../base/geometry.js";
import { parseArgument } from "../../base/schema.js";
import { quoted } from "../../base/spelling.js";
import { compileMasks } from "../../features/masks/masks.js";
import type { Ground } from "../../ground/ground.js";
import { sampleHeights } from "../../ground/sample-heights.js";
import type { Plane } from "../../kernels/types.js";
import type { SampleGrid } from "../../kernels/workspace.js";
import { invalidArgument } from "../../base/arguments.js";
import { biomeNamesOf } from "../../terrain/climate.js";
import { materialMasksSchema, type Mask, type ResolvedMask } from "../../terrain/mask-schema.js";
import { materialIndex } from "../../terrain/materials.js";
import { SLOPE_STENCIL_CELLS, type Terrain } from "../../terrain/terrain.js";
import { eachSample, weighTopmost } from "../../world/surface-maps.js";

/** A share from 0 to 1 for each place: the weight of the material with this name, a list as in a material's `where`, or your own function. */
export type ExportMask = string | readonly Mask[] | ((x: number, z: number) => number);

/** Gives the shares of a grid's samples, with rows from south to north. */
export type MaskSampler = (grid: SampleGrid) => Float32Array;

/** The masks that read a part of the definition. */
const NEEDS: Partial<Record<Mask["by"], string>> = {
  image: "a heightmap that the definition uses",
  region: "a regions layer",
  flow: "a bake",
  custom: "a custom mask that the definition uses",
};

/** `readMask` checks it. */
export function maskEntry(): v.GenericSchema {
  return v.optional(v.unknown());
}

function checkSources({ recipe }: Terrain, masks: readonly ResolvedMask[], path: string): void {
  for (const [index, mask] of masks.entries()) {
    const isKnown = recipe.features.some((feature) => Object.hasOwn(feature.masks ?? {}, mask.by));
    const lacks =
      (mask.by === "image" && !recipe.maps.has(mask.source)) || (mask.by === "region" && !recipe.regions);
    if (NEEDS[mask.by] && (!isKnown || lacks))
      throw new WorldError(
        "invalid-argument",
        `${path}[${index}] is by ${describe(mask.by)}, which needs ${NEEDS[mask.by]}.`,
      );
    const biomes: readonly string[] = biomeNamesOf(recipe);
    const unknown = mask.by === "biome" && mask.biomes.find((name) => !biomes.includes(name));
    if (unknown)
      throw invalidArgument(`Each of ${path}[${index}].biomes`, `one of ${quoted(biomes)}`, unknown);
  }
}

function sampleRules(ground: Ground, masks: readonly ResolvedMask[]): MaskSampler {
  const { terrain } = ground;
  const { workspace } = terrain;
  const write = compileMasks(masks, terrain.recipe, "export");
  const measures = new Set<string>(masks.map(({ by }) => by));
  const stencil = SLOPE_STENCIL_CELLS * terrain.cellSize;
  const shifts =
    measures.has("slope") || measures.has("aspect")
      ? [
          [0, 0],
          [stencil, 0],
          [0, stencil],
        ]
      : [[0, 0]];
  return (grid) => {
    const shares = new Float32Array(grid.columns * grid.rows);
    eachSample(terrain, grid, (block) => {
      const { columns, rows } = block;
      const [here, east, north] = shifts.map(([x, z]) => {
        const heights = new Float32Array(columns * rows);
        sampleHeights(ground, { ...block, x: block.x + x, z: block.z + z }, heights);
        return heights;
      });
      const load = (plane: Plane, heights: Float32Array): void => {
        for (let row = 0; row < rows; row++)
          plane.set(heights.subarray(row * columns, (row + 1) * columns), row * workspace.stride);
      };
      workspace.useGrid(block);
      load(workspace.height, here);
      terrain.measure(measures, () => {
        load(workspace.east, east);
        load(workspace.north, north);
      });
      write(workspace, workspace.height);
      return (at, sample) => (shares[sample] = clamp(workspace.mask[at], 0, 1));
    });
    return shares;
  };
}

/** `path` names the option, for errors. */
export function readMask(ground: Ground, mask: ExportMask, path: string): MaskSampler {
  if (typeof mask === "function") {
    return ({ x, z, columns, rows, spacing }) =>
      new Float32Array(columns * rows).map((_, at) => {
        const share = mask(x + (at % columns) * spacing, z + Math.floor(at / columns) * spacing);
        if (typeof share === "number" && !Number.isNaN(share)) return clamp(share, 0, 1);
        throw invalidArgument(`What ${path} returns`, "a number", share);
      });
  }
  if (typeof mask === "string") {
    const { materials } = ground.terrain.recipe;
    const index = materialIndex(materials, mask, path, "invalid-argument");
    return (grid) => {
      const weights = weighTopmost(ground, grid);
      return new Float32Array(grid.columns * grid.rows).map(
        (_, at) => weights[at * materials.length + index] / 255,
      );
    };
  }
  const masks = parseArgument(path, materialMasksSchema, mask);
  checkSources(ground.terrain, masks, path);
  return sampleRules(ground, masks);
}
