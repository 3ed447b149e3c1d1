/** What sites do to the ground. */
import { distanceToArea } from "../../base/geometry.js";
import { boundsOf, distanceToPolygon } from "../../base/polygon.js";
import { smoothStep } from "../../base/portable.js";
import type { LaidSite } from "./laid.js";
import { Plots, type Plot } from "./plots.js";

/** A cell that the polygon touches has no corner further from it than this many cells. All of those are level. */
export const APRON_CELLS = 1.5;

export interface Pad extends Plot {
  readonly site: LaidSite;
  readonly apron: number;
}

export function padsOf(sites: readonly LaidSite[], cellSize: number): Plots<Pad> {
  const apron = APRON_CELLS * cellSize;
  return new Plots(
    sites.map((site) => ({ site, apron, area: boundsOf(site.points), reach: apron + site.falloff })),
  );
}

/** Below zero inside. It may be Infinity beyond `range`. */
export function distanceToPad({ area, site }: Pad, x: number, z: number, range: number): number {
  return distanceToArea(x, z, area) > range ? Infinity : distanceToPolygon(x, z, site.points);
}

/** Soft edges that overlap share the ground by their odds, so that none reaches into another's level part. */
export function levelGround(pads: readonly Pad[], x: number, z: number, ground: number): number {
  let lift = 0;
  let total = 1;
  let onApron: number | undefined;
  for (let index = pads.length - 1; index >= 0; index--) {
    const { site, apron, reach } = pads[index];
    const distance = distanceToPad(pads[index], x, z, reach);
    if (distance <= 0) return site.height;
    const weight = distance <= apron ? 1 : smoothStep(1 - (distance - apron) / site.falloff);
    if (weight === 1) onApron ??= site.height;
    else {
      lift += (weight / (1 - weight)) * (site.height - ground);
      total += weight / (1 - weight);
    }
  }
  return onApron ?? ground + lift / total;
}
