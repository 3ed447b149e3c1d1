/** Checks and prepares the heightmaps that a definition names. */
import { finishInSlices } from "../../jobs/slices.js";
import { checkObject } from "../../base/arguments.js";
import { describe, WorldError } from "../../base/errors.js";
import { checkMap } from "../../raster/check-map.js";
import type { SourceMap } from "../../terrain/sources.js";
import { nameOfMap, prepareMap } from "./prepare-map.js";
import type { WorldOptions } from "../../world/world-options.js";
import { ordersIn } from "../../world/map-orders.js";

/** Prepares the heightmaps that `parts` order, unless they are among the `archived` ones. */
export async function loadMaps(
  parts: object,
  { heightmaps = {}, signal, onProgress }: WorldOptions,
  archived: ReadonlyMap<string, SourceMap> = new Map(),
): Promise<Map<string, SourceMap>> {
  checkObject("options.heightmaps", heightmaps);
  const orders = ordersIn(parts);
  for (const [key, { order, path }] of orders) {
    for (const source of archived.has(key) ? [] : [order.source].flat(2)) {
      if (!Object.hasOwn(heightmaps, source)) {
        throw new WorldError(
          "invalid-definition",
          `${path} names the heightmap ${describe(source)}, which was not given. ` +
            `Pass it in the options as { heightmaps: { ${describe(source)}: map } }.`,
        );
      }
      checkMap(nameOfMap(source), heightmaps[source]);
    }
  }

  const maps = new Map<string, SourceMap>();
  const onPause = (fraction: number): void => {
    signal?.throwIfAborted();
    onProgress?.((maps.size + fraction) / orders.size);
  };
  for (const [key, { order, path }] of orders)
    maps.set(key, archived.get(key) ?? (await finishInSlices(prepareMap(order, heightmaps, path), onPause)));
  return maps;
}
