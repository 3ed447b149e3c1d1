/** The simulated water as smoke sees it. Only its types are imported, so smoke on dry land does not download it. */
import type { Vec3 } from "../../base/geometry.js";
import { BRICK_SIDE } from "../../ground/brick.js";
import type { Tile } from "../water/tile.js";
import type { Tiles } from "../water/tiles.js";
import { submerge, type Survey } from "./survey.js";

/** A tile of water is two bricks wide. */
function tileAt(water: Tiles | undefined, { x, z }: Vec3): Tile | undefined {
  return water?.get(x >> 1, z >> 1);
}

/** `place` counts bricks. */
export function isByFlow(water: Tiles | undefined, place: Vec3): boolean {
  const tile = water?.awake.size ? tileAt(water, place) : undefined;
  return tile !== undefined && water?.awake.has(tile) === true;
}

/** A brick's kinds with the water as it is now. */
export function kindsOf(water: Tiles | undefined, place: Vec3, { dry, natural }: Survey): Uint8Array {
  const tile = tileAt(water, place);
  if (!water || !tile) return natural;
  const first = ((place.z & 1) * 2 * BRICK_SIDE + (place.x & 1)) * BRICK_SIDE;
  return submerge(dry, place.y, water.ground.cellSize, (column, height) =>
    tile.isUnderWater(first + (column >> 3) * 2 * BRICK_SIDE + (column & 7), height),
  );
}
