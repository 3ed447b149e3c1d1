/** The twin of `sites.as.ts`: blends sites over the places of a patch. See `Kernels`. */
import { smoothStep } from "../base/portable.js";
import { PATCH_NODES, type SiteBlend, type SitePatch } from "./types.js";

const distances: number[] = [];

export function blendSites({ xs, zs, sites, means }: SitePatch, { count, channels, width }: SiteBlend): void {
  means.fill(0, 0, channels * PATCH_NODES);
  for (let at = 0; at < PATCH_NODES; at++) {
    let nearest = Infinity;
    for (let site = 0; site < count; site++) {
      const dx = sites[4 * site] - xs[at];
      const dz = sites[4 * site + 1] - zs[at];
      distances[site] = Math.sqrt(dx * dx + dz * dz);
      nearest = Math.min(nearest, distances[site]);
    }

    let total = 0;
    for (let site = 0; site < count; site++) {
      const weight = smoothStep(1 - (distances[site] - nearest) * (1 / width));
      means[at] += weight * sites[4 * site + 2];
      means[(1 + sites[4 * site + 3]) * PATCH_NODES + at] += weight;
      total += weight;
    }
    for (let channel = 0; channel < channels; channel++) means[channel * PATCH_NODES + at] /= total;
  }
}
