/** Adding water to several nodes at once, to the last unit. */
import { STILL } from "../../kernels/flow.js";
import type { Site } from "./tiles.js";

export function roomOf({ tile, node }: Site): number {
  return Math.max(tile.roofs[node] - tile.floors[node] - tile.volumes[node], 0);
}

/** Moves as much into or out of each node as the next, within its limit. Returns what is left over. */
export function share(sites: readonly Site[], amount: number, limitOf: (site: Site) => number): number {
  const limits = sites.map((site) => ({ ...site, limit: limitOf(site) })).sort((a, b) => a.limit - b.limit);
  let left = Math.abs(amount);
  limits.forEach(({ tile, node, limit }, at) => {
    const part = Math.min(limit, Math.ceil(left / (limits.length - at)));
    if (tile.kinds[node] !== STILL) tile.volumes[node] += Math.sign(amount) * part;
    left -= part;
  });
  for (const tile of new Set(sites.map((site) => site.tile))) tile.refresh();
  return left;
}
