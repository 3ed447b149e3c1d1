/** What the ground reads of the caves and rocks that the definition places. */
import type { Area } from "../base/geometry.js";
import type { Roughness, Solid } from "../base/solids.js";
import type { CaveSystem } from "../features/caves/layout.js";

/** A volume, or as much of it as comes near some area. */
export interface Mass {
  readonly solid: Solid;
  readonly roughness?: Roughness;
  /** Undefined for a cave. */
  readonly material: number | undefined;
}

export interface Volumes {
  /** No rock is higher. */
  readonly ceiling: number;
  readonly caves: readonly CaveSystem[];
  readonly isEmpty: boolean;
  /** The heights between which volumes may lie in an area. `minY` is above `maxY` where there are none. */
  spanIn(area: Area): { minY: number; maxY: number };
  /** In the definition's order. Each solid's bounds take in its noise. */
  massesIn(area: Area): Mass[];
}

export const NO_VOLUMES: Volumes = {
  ceiling: -Infinity,
  caves: [],
  isEmpty: true,
  spanIn: () => ({ minY: Infinity, maxY: -Infinity }),
  massesIn: () => [],
};
