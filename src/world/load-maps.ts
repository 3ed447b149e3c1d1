/** Checks and prepares the heightmaps that a definition names. */
import { finishInSlices } from "../jobs/slices.js";
import { checkInteger, checkObject, invalidArgument } from "../base/arguments.js";
import { describe, WorldError } from "../base/errors.js";
import { MAX_HEIGHTMAP_SAMPLES, type Heightmap } from "../raster/heightmap.js";
import { planScatter } from "../features/scatter/planner.js";
import { mapKeyOf, type MapOrder } from "../terrain/operators/heightmap.js";
import type { SourceMap } from "../terrain/placed-maps.js";
import { resolveDefinition, type WorldDefinition } from "./definition.js";
import { nameOfMap, prepareMap } from "./prepare-map.js";
import { findAll, partsWithMasks } from "./references.js";
import type { WorldOptions } from "./world-options.js";

export function checkMap(name: string, map: Heightmap): void {
  const { width, height, data } = checkObject(name, map, "a heightmap, as readHeightmap gives");
  const samples = checkInteger(`${name}.width`, width, 2) * checkInteger(`${name}.height`, height, 2);
  if (samples > MAX_HEIGHTMAP_SAMPLES) {
    throw new WorldError(
      "limit-exceeded",
      `${name} is ${width} × ${height}, more than the limit of 8193 × 8193 samples.`,
    );
  }
  if (!(data instanceof Float32Array)) throw invalidArgument(`${name}.data`, "a Float32Array", data);
  if (data.length !== samples) {
    throw invalidArgument(`${name}.data.length`, `width × height, which is ${samples}`, data.length);
  }
}

/** The maps that anything in `parts` orders through its `source`, by their keys. */
export function ordersIn(parts: object): Map<string, { order: MapOrder; path: string }> {
  const orders = new Map<string, { order: MapOrder; path: string }>();
  for (const { path, owner } of findAll(parts, "source")) {
    const key = mapKeyOf(owner as MapOrder);
    if (!orders.has(key)) orders.set(key, { order: owner as MapOrder, path: `${path}.source` });
  }
  return orders;
}

/** The names of the heightmaps that a definition needs. */
export function sourcesOf(definition: WorldDefinition): string[] {
  const resolved = resolveDefinition(definition);
  const orders = ordersIn(partsWithMasks(resolved, planScatter(resolved)));
  return [...new Set([...orders.values()].flatMap(({ order }) => [order.source].flat(2)))];
}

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
