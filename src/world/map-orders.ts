/** Which heightmaps a definition names, and what it asks to have done to them. */
import type { MapOrder } from "../features/heightmaps/heightmap.js";
import { mapKeyOf } from "../terrain/map-key.js";
import { findAll } from "./references.js";

/** The maps that anything in `parts` orders through its `source`, by their keys. */
export function ordersIn(parts: object): Map<string, { order: MapOrder; path: string }> {
  const orders = new Map<string, { order: MapOrder; path: string }>();
  for (const { path, owner } of findAll(parts, "source")) {
    const key = mapKeyOf(owner as MapOrder);
    if (!orders.has(key)) orders.set(key, { order: owner as MapOrder, path: `${path}.source` });
  }
  return orders;
}
