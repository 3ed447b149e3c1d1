/** The jobs that make the ground's textures. */
import { Canvas, SIDE } from "./textures/canvas.js";
import { drawGrass } from "./textures/grass.js";
import { drawGravel } from "./textures/gravel.js";
import { enlarged, packLayer, type Finish, type GroundLayer } from "./textures/layer.js";
import { drawLitter } from "./textures/litter.js";
import { bakeMottle } from "./textures/mottle.js";
import type { GroundTexture } from "./textures/names.js";
import { drawRock } from "./textures/rock.js";
import { drawSand } from "./textures/sand.js";
import { drawSnow } from "./textures/snow.js";
import { drawSoil } from "./textures/soil.js";

const RECIPES: Record<GroundTexture, (canvas: Canvas) => Generator<void, Finish>> = {
  grass: drawGrass,
  soil: drawSoil,
  rock: drawRock,
  sand: drawSand,
  snow: drawSnow,
  gravel: drawGravel,
  litter: drawLitter,
};

/** `side` is 512 or 1024. */
function* bakeLayer({ recipe, side }: { recipe: GroundTexture; side: number }): Generator<void, GroundLayer> {
  const canvas = new Canvas(recipe.length);
  const layer = yield* packLayer(canvas, yield* RECIPES[recipe](canvas));
  if (side === SIDE) return layer;
  return { albedo: yield* enlarged(layer.albedo), surface: yield* enlarged(layer.surface) };
}

export const TEXTURE_JOBS = { groundLayer: bakeLayer, groundMottle: bakeMottle };
