import type { MapOrder } from "../features/heightmaps/heightmap.js";

/** Orders for the same samples have the same key. That of a map as it was given is its name. */
export function mapKeyOf(order: MapOrder): string {
  const { source, flipX, flipZ, southFirst, quarterTurns = 0, smoothSteps, overlap } = order;
  const changes = Object.entries({
    flipX,
    flipZ,
    quarterTurns: quarterTurns & 3,
    smoothSteps,
    southFirst,
  }).filter(([, how]) => how);
  if (typeof source === "string" && changes.length === 0) return source;
  return JSON.stringify({ source, overlap, ...Object.fromEntries(changes) });
}
