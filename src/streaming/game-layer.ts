/** Checks what a game's own layer hands to the stream. */
import { checkFinite, checkFunction, checkNumber, checkObject, invalidArgument } from "../base/arguments.js";
import { PRIORITY } from "./job-queue.js";
import type { OwnLayer, StreamLayer, StreamTile } from "./stream-layer.js";

function checkTile<Tile extends StreamTile>(tile: Tile): Tile {
  const { key, area, priority = 0, level = 0 } = checkObject("tile", tile);
  if (typeof key !== "string") throw invalidArgument("tile.key", "a text", key);
  checkObject("tile.area", area, "an object with minX, minZ, maxX and maxZ");
  for (const edge of ["minX", "minZ", "maxX", "maxZ"] as const) checkFinite(`tile.area.${edge}`, area[edge]);
  checkNumber("tile.priority", priority, 0, PRIORITY.urgent);
  checkFinite("tile.level", level);
  return tile;
}

/** The same layer, with nothing but the public members. */
export function checkGameLayer<Tile extends StreamTile, Content>(
  layer: StreamLayer<Tile, Content>,
): OwnLayer<Tile, Content> {
  checkObject("layer", layer, "a StreamLayer");
  for (const name of ["tilesFor", "build", "commit", "free"] as const)
    checkFunction(`layer.${name}`, Reflect.get(layer, name));
  return {
    isDrawn: layer.isDrawn ?? false,
    *tilesFor({ x, y, z, viewRadius }) {
      for (const tile of layer.tilesFor({ x, y, z, viewRadius })) yield checkTile(tile);
    },
    *build(tile) {
      const steps = layer.build(tile);
      if (typeof steps?.next !== "function")
        throw invalidArgument("layer.build", "a generator, as in `*build(tile) {…}`", steps);
      return yield* steps;
    },
    commit: (...parts) => layer.commit(...parts),
    free: (...parts) => layer.free(...parts),
  };
}
