import { isKeys } from "./schema.js";

/** The order that the world asks of a terrain's layers. Any other operator is at 0. */
const RANKS = new Map<unknown, number>([
  ["regions", -1],
  ["rivers", 1],
  ["lakes", 2],
  ["endlessRivers", 2],
]);

const rankOf = (layer: unknown): number => (isKeys(layer) && RANKS.get(layer.op)) || 0;

/** The last index at which a new layer may stand. */
export function placeOfLayer(layers: readonly unknown[], layer: unknown): number {
  const next = layers.findIndex((other) => rankOf(other) > rankOf(layer));
  return next < 0 ? layers.length : next;
}
