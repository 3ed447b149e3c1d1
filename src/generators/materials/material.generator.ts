import type * as v from "valibot";
import { invalidArgument } from "../../base/arguments.js";
import { kinds } from "../../base/schema.js";
import { defineGenerator } from "../generator.js";
import { mapsOf, type BakedMaterial } from "./maps.js";
import { blockoutSchema, paintBlockout } from "./recipes/blockout.js";
import { hempRopeSchema, paintHempRope } from "./recipes/hemp-rope.js";
import { ironChainSchema, paintIronChain } from "./recipes/iron-chain.js";
import { masonrySchema, paintMasonry } from "./recipes/masonry.js";
import { paintPlaster, plasterSchema } from "./recipes/plaster.js";
import { paintRoofTiles, roofTilesSchema } from "./recipes/roof-tiles.js";
import { paintSteelCable, steelCableSchema } from "./recipes/steel-cable.js";
import { paintThatch, thatchSchema } from "./recipes/thatch.js";
import { paintTiles, tilesSchema } from "./recipes/tiles.js";
import { paintTimber, timberSchema } from "./recipes/timber.js";
import { paintWoodFloor, woodFloorSchema } from "./recipes/wood-floor.js";
import { Surface, type Relief } from "./surface.js";

const schema = kinds("op", [
  woodFloorSchema,
  tilesSchema,
  masonrySchema,
  plasterSchema,
  timberSchema,
  thatchSchema,
  roofTilesSchema,
  steelCableSchema,
  ironChainSchema,
  hempRopeSchema,
  blockoutSchema,
]);

/** What `bakeMaterial` makes. `op` names the recipe, and every other key has a default. */
export type MaterialRecipe = v.InferInput<typeof schema>;

type Recipe = v.InferOutput<typeof schema>;
type Painter<Options> = (surface: Surface, options: Options) => Relief;

const PAINTERS: { [Op in Recipe["op"]]: Painter<Extract<Recipe, { op: Op }>> } = {
  woodFloor: paintWoodFloor,
  tiles: paintTiles,
  masonry: paintMasonry,
  plaster: paintPlaster,
  timber: paintTimber,
  thatch: paintThatch,
  roofTiles: paintRoofTiles,
  steelCable: paintSteelCable,
  ironChain: paintIronChain,
  hempRope: paintHempRope,
  blockout: paintBlockout,
};

function bake(recipe: Recipe): BakedMaterial {
  const { minRoughness, maxRoughness } = recipe;
  if (minRoughness > maxRoughness)
    throw invalidArgument("options.minRoughness", `at most maxRoughness, ${maxRoughness}`, minRoughness);
  const surface = new Surface(Math.ceil(recipe.size / recipe.pixelSize), recipe);
  return mapsOf(surface, (PAINTERS[recipe.op] as Painter<Recipe>)(surface, recipe), recipe);
}

/** A material that tiles: wood floors, tiles, walls, roofs, cable, chain, rope or a blockout grid. */
export const generator = defineGenerator({ output: "material", schema, make: bake });
