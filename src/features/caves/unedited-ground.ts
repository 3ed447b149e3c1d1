import { Ground } from "../../ground/ground.js";
import type { Terrain } from "../../terrain/terrain.js";

/** For what stands on caves and rocks. A worker needs the ground's queries for nothing else. */
export function uneditedGround(terrain: Terrain): Ground {
  return Ground.of(terrain);
}
