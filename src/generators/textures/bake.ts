/** The table of the ground's texture recipes. */
import { Canvas, SIDE } from "./canvas.js";
import { drawGrass } from "./grass.js";
import { drawGravel } from "./gravel.js";
import { enlarged, packLayer, type Finish, type GroundLayer } from "./layer.js";
import { drawLitter } from "./litter.js";
import type { GroundTexture } from "./names.js";
import { drawRock } from "./rock.js";
import { drawSand } from "./sand.js";
import { drawSnow } from "./snow.js";
import { drawSoil } from "./soil.js";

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
export function* bakeLayer({
  recipe,
  side,
}: {
  recipe: GroundTexture;
  side: number;
}): Generator<void, GroundLayer> {
  const canvas = new Canvas(recipe.length);
  const layer = yield* packLayer(canvas, yield* RECIPES[recipe](canvas));
  if (side === SIDE) return layer;
  return { albedo: yield* enlarged(layer.albedo), surface: yield* enlarged(layer.surface) };
}
