/** The built-in species, as settings of the tree generator. */
import { GOLDEN_ANGLE } from "../vector.js";
import type { Habit } from "./tree.js";

/**
 * The columns are broadleaf, conifer, palm, dead, bush and fern, which is a palm's crown on the ground. Where a row ends early,
 * its first value holds. A tree's `trunkRadius` is the `girth` of its collider.
 */
const TABLE: { readonly [Key in keyof Habit]: readonly Habit[Key][] } = {
  trunkRadius: [0.02, 0.013, 0.017, 0.026, 0.025, 0],
  trunkTaper: [0.85, 0.95, 0.3, 0.85, 0.85, 0.3],
  trunkCurve: [0.08, 0, 0.34, 0.08, 0.08, 0.34],
  crownRadius: [0.43, 0.23, 0.4, 0.43, 0.55, 1.25],
  crownStart: [0.17, 0.21, 0.75, 0.3, 0.06, 0],
  crownTaper: [0.12, 1, 0, 0.4, 0, 0],
  levels: [2, 1, 1, 3, 1, 1],
  branchCount: [13, 97, 24, 8, 15, 15],
  twigCount: [4, 4, 4, 3],
  branchAngle: [1.2, 1.85, 1.95, 1.1, 1.45, 1],
  topAngle: [0.3, 1.05, 0.15, 0.6, 0.2],
  angleVariation: [0.15],
  phyllotaxis: [GOLDEN_ANGLE],
  apicalDominance: [0.46, 1, 0.05, 0.7, 0.2, 0],
  segments: [6, 4, 8, 6, 6, 4],
  branchCurve: [0, 0.25, 0.75, 0, 0, 0.75],
  backCurve: [0, -0.75, 1.5, 0, 0, 1.5],
  gnarl: [1.1, 0.3, 0.25, 2.4, 1.1, 0.25],
  tropism: [0.15, 0, 0, 0.6, 0.15, 0],
  droop: [0],
  lengthFalloff: [0.56],
  radiusFalloff: [0.48, 0.24, 0, 0.66, 0.48, 0],
  leafSize: [0.18, 0.64, 0.34, 0.18, 0.66, 0.44],
  leafDensity: [1],
  foliageStart: [0.3, 0.13, 0, 0.3, 0.2, 0],
  sides: [12, 10, 10, 12, 3, 10],
  bark: ["furrowed", "scaly", "ringed", "furrowed", "scaly", "ringed"],
  tufts: [84, 84, 84, 84, 15],
  cards: [
    [12, 3, 1],
    [12, 3, 1],
    [12, 3, 1],
    [12, 3, 1],
    [8, 2, 1],
  ],
  triangles: [
    [3450, 894, 220],
    [3060, 816, 216],
    [1200, 510, 220],
    [2200, 900, 220],
    [300, 60],
    [120, 30],
  ],
};

const columnOf = (column: number) =>
  Object.fromEntries(
    Object.entries(TABLE).map(([key, row]) => [key, row[column] ?? row[0]]),
  ) as unknown as Habit;

export const [broadleaf, conifer, palm, dead, bush, fern] = [0, 1, 2, 3, 4, 5].map(columnOf);
