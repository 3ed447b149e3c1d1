/**
 * Foliage's own grids. Impostors and cover come in three bands of ranks, each on a grid twice as coarse as the last and seen
 * twice as far. So coming nearer only adds plants.
 */
import { squareOf } from "../../../base/geometry.js";
import type { FoliageOrder } from "./grow.js";
import type { AssetKind } from "../../../generators/plants/shape.js";
import type { ScatterAsset } from "../assets.js";
import { dearestStep, MAX_POINTS } from "../graph.js";
import type { Scatter } from "../scatter.js";
import {
  NEAR_CELL_SIZE,
  NEAR_MARGIN,
  type FoliageCell,
  type FoliageModel,
  type FoliageRanges,
} from "./foliage-cell.js";

type Tier = FoliageCell["tier"];

/** `density` is the most of one layer that is drawn, per square metre. */
const TIERS: Record<Tier, { kinds: AssetKind[]; size: number; density: number }> = {
  near: { kinds: ["tree", "prop"], size: NEAR_CELL_SIZE, density: 2 },
  cover: { kinds: ["cover"], size: 24, density: 16 },
  far: { kinds: ["tree"], size: 768, density: 0.05 },
};
const BANDS = [
  [1 / 4, 1],
  [1 / 16, 1 / 4],
  [0, 1 / 16],
];

/** At the rim of its reach, a far cell is grown only up to this many times its band's least rank. That is a fifth of its trees. */
const RIM_RANKS = 1.6;
/** The rest are there this many metres before the first of them can be seen. */
const RIM_MARGIN = 64;

export interface FoliageGrid {
  readonly name: string;
  readonly tier: Tier;
  readonly size: number;
  readonly order: Omit<FoliageOrder, "area">;
}

/** The assets that layers place and that have a look, with all their variants. */
export function modelsOf({ plan }: Scatter, ownAssets: readonly string[]): FoliageModel[] {
  const isPlaced = (_: ScatterAsset, index: number): boolean =>
    plan.layers.some(({ assets }) => assets.includes(index));
  return plan.assets.filter(isPlaced).flatMap((asset) => {
    const length = asset.shapes.length || Number(ownAssets.includes(asset.name));
    return Array.from({ length }, (_, variant) => ({ asset, variant }));
  });
}

export function gridsOf(
  { plan, graph }: Scatter,
  models: readonly FoliageModel[],
  warn: (message: string) => void,
): FoliageGrid[] {
  const firstModels = plan.assets.map((asset) => models.findIndex((model) => model.asset === asset));
  const tooDear = new Set<string>();
  const gridOf = (tier: Tier, band: number, [minRank, maxRank]: number[]): FoliageGrid => {
    const { kinds, density } = TIERS[tier];
    const size = TIERS[tier].size << band;
    const layers = plan.layers.flatMap(({ name, assets, output }, layer) => {
      if (!assets.some((asset) => firstModels[asset] >= 0 && kinds.includes(plan.assets[asset].kind)))
        return [];
      const share = Math.min(density / plan.nodes[output].density, 1);
      const { points } = dearestStep(
        plan.nodes,
        graph.stepsTo(output),
        squareOf(0, 0, size),
        maxRank * share,
      );
      if (points <= MAX_POINTS / 4) return [{ layer, share }];
      tooDear.add(name);
      return [];
    });
    const order = { minRank, maxRank, kinds, layers, firstModels, sortsByModel: tier !== "far" };
    return { name: `${tier} ${band}`, tier, size, order };
  };
  const banded = (tier: Tier): FoliageGrid[] => BANDS.map((ranks, band) => gridOf(tier, band, ranks));
  const grids = [gridOf("near", 0, [0, 1]), ...banded("cover"), ...banded("far")];
  for (const name of tooDear)
    warn(
      `The layer ${JSON.stringify(name)} is thinner far away, because it prunes or avoids so many points. Give those a lower density.`,
    );
  return grids.filter(({ order }) => order.layers.length > 0);
}

/** How far from a source a grid's cells are needed. */
export function reachOf({ tier, order }: FoliageGrid, ranges: FoliageRanges, density: number): number {
  if (order.minRank >= density) return 0;
  if (tier === "near") return ranges.near + NEAR_MARGIN;
  return order.minRank > 0
    ? Math.min(ranges[tier].full / Math.sqrt(order.minRank), ranges[tier].last)
    : ranges[tier].last;
}

/** Whether a cell at this distance shows none of the plants that `rimOrderOf` leaves out. */
export function isAtRim({ tier, order }: FoliageGrid, ranges: FoliageRanges, distance: number): boolean {
  return tier === "far" && distance > ranges.far.full / Math.sqrt(RIM_RANKS * order.minRank) + RIM_MARGIN;
}

export function rimOrderOf({ order }: FoliageGrid): FoliageGrid["order"] {
  return { ...order, maxRank: RIM_RANKS * order.minRank };
}
