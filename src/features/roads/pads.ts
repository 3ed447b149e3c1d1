/** What sites do to the ground. */
import { distanceToArea, lengthOf } from "../../base/geometry.js";
import { boundsOf, distanceToPolygon, type Vec2 } from "../../base/polygon.js";
import { smoothStep } from "../../base/portable.js";
import type { LaidSite } from "./laid.js";
import { Plots, type Plot } from "./plots.js";

/** A cell that the polygon touches has no corner further from it than this many cells. All of those are level. */
export const APRON_CELLS = 1.5;

interface Disc extends Vec2 {
  readonly radius: number;
  /** Of its rule. */
  readonly name: string;
  readonly level: boolean;
  /** Turns the distance from its edge into a greater one, from that of its paint. */
  fray(distance: number, x: number, z: number): number;
}

export interface Pad extends Plot {
  readonly site: LaidSite;
  readonly apron: number;
  /** The plot of a place is this, and its site has no corners. */
  readonly disc?: Disc;
}

export function padsOf(sites: readonly LaidSite[], cellSize: number): Plots<Pad> {
  const apron = APRON_CELLS * cellSize;
  return new Plots(
    sites.map((site) => ({ site, apron, area: boundsOf(site.points), reach: apron + site.falloff })),
  );
}

/** Below zero inside. It may be Infinity beyond `range`. */
export function distanceToPad({ area, site, disc }: Pad, x: number, z: number, range: number): number {
  if (disc) return lengthOf(x - disc.x, 0, z - disc.z) - disc.radius;
  return distanceToArea(x, z, area) > range ? Infinity : distanceToPolygon(x, z, site.points);
}

/** Soft edges that overlap share the ground by their odds, so that none reaches into another's level part. */
export function levelGround(pads: readonly Pad[], x: number, z: number, ground: number): number {
  let lift = 0;
  let total = 1;
  let onApron: number | undefined;
  for (let index = pads.length - 1; index >= 0; index--) {
    const { site, apron, reach, disc } = pads[index];
    if (disc?.level === false) continue;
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
