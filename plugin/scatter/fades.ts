/** Where plants change their level of detail and fade. The shaders and the code that feeds them share these. */
import type { Thinning } from "../../src/features/scatter/foliage/foliage-cell.js";
import type { Model } from "./model.js";

/** Meshes are gathered round this many cameras at most. */
export const MAX_EYES = 4;
/** What is gathered is right for an eye up to this far from where it was gathered. */
export const SLACK = 6;
/** Two levels cross-fade over this share of their border's distance, to either side of it. */
export const LOD_BLEND = 0.06;
/** A tree's mesh gives way to its impostor over this last share of its range. */
export const END_BLEND = 0.1;
/** A prop shrinks into the ground over this last share of its range. */
export const PROP_FADE = 0.25;
/** A prop of this height is seen as far as the trees' meshes, and a smaller one less far. */
export const TALL_PROP = 2.2;
export const LEAST_PROP_SHARE = 0.3;
/** Thinned-out cover grows at most this much wider. */
export const MAX_COVER_GROWTH = 2.2;
/** Thinned-out trees grow at most this much wider. */
export const MAX_TREE_GROWTH = 3;

/** How the shader places an instance. */
export const ROLES = { tree: 0, prop: 1, cover: 2 } as const;

/** The distances between which a level is drawn, as shares of the plant's range. */
export interface Band {
  readonly inner: number;
  readonly outer: number;
}

/** No eye is as far as this many ranges from a plant, nor less than nothing. */
const BEYOND = 1e6;
export const EVERYWHERE: Band = { inner: -1, outer: BEYOND };

export function bandsOf({ lods, asset }: Model): Band[] {
  const borders = lods.length > 2 ? [0.2, 0.48] : [asset.kind === "tree" ? 0.35 : 0.3];
  return lods.map((_, level) => ({
    inner: level === 0 ? EVERYWHERE.inner : borders[level - 1],
    outer: level === lods.length - 1 ? EVERYWHERE.outer : borders[level],
  }));
}

/** The share of the near range within which a plant is drawn as a mesh. */
export function rangeShare({ asset, height }: Model, scale: number): number {
  return asset.kind === "tree" ? 1 : Math.min(Math.max((height * scale) / TALL_PROP, LEAST_PROP_SHARE), 1);
}

/** Plants of this rank and above cannot be seen from that distance. */
export function rankSeenFrom(distance: number, { full, last }: Thinning): number {
  return distance >= last ? 0 : (full / Math.max(distance, 1e-3)) ** 2;
}

/** The strongest wind moves no vertex of a plant further than this. */
export function swayOf(height: number): number {
  return 0.7 * height ** 0.4;
}
