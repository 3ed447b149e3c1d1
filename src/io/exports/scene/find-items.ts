import { WorldError } from "../../../base/errors.js";
import { intersectAreas, isInArea, squareOf, type Area } from "../../../base/geometry.js";
import type { Progress } from "../../../base/steps.js";
import { GroundTints } from "../../../features/scatter/foliage/ground-tints.js";
import { Stand, type ScatterItem } from "../../../features/scatter/items.js";
import { Scatter, squaresUnder } from "../../../features/scatter/scatter.js";
import { addedStandsIn } from "../../../features/scatter/state/additions.js";
import { weighMaterials } from "../../../features/scatter/survey.js";
import type { AssetKind } from "../../../generators/plants/shape.js";
import type { Ground } from "../../../ground/ground.js";
import { standingAt } from "../job.js";

const MAX_ITEMS = 250_000;
const SQUARE = 128;

/** Their tints include that of the ground under them. */
function* itemsOf(
  ground: Ground,
  stand: Stand,
  area: Area,
  isWanted: readonly boolean[],
): Generator<unknown, ScatterItem[]> {
  const scatter = Scatter.of(ground.terrain);
  const { x, z } = stand.points.columns;
  const assets = stand.column("asset");
  const isTinted = assets.some((asset) => isWanted[asset] && scatter.plan.assets[asset].groundTint > 0);
  const weights = isTinted && (yield* weighMaterials(ground.terrain, stand.points)).weights;
  const [tints, color] = [new GroundTints(scatter), new Float32Array(3)];
  const items: ScatterItem[] = [];
  for (let at = 0; at < x.length; at++) {
    const y = isWanted[assets[at]] && isInArea(x[at], z[at], area) ? stand.rootOn(ground, at) : NaN;
    if (Number.isNaN(y)) continue;
    const item = stand.itemOf(ground, at, y);
    color.set([item.tint.r, item.tint.g, item.tint.b]);
    if (weights) tints.match(weights, at, assets[at], color, 0);
    items.push({ ...item, tint: { r: color[0], g: color[1], b: color[2] } });
    if (items.length % 256 === 0) yield;
  }
  return items;
}

/** Those of some kinds that stand in an area. */
export function* findItems(ground: Ground, area: Area, kinds: readonly AssetKind[]): Progress<ScatterItem[]> {
  const scatter = Scatter.of(ground.terrain);
  const isWanted = scatter.plan.assets.map(({ kind }) => kinds.includes(kind));
  const squares = kinds.length > 0 ? [...squaresUnder(area, SQUARE)] : [];
  const items: ScatterItem[] = [];
  for (const [index, square] of squares.entries()) {
    const [part, done] = [intersectAreas(area, squareOf(...square, SQUARE)), index / squares.length];
    for (const [layer, { assets }] of scatter.plan.layers.entries()) {
      const stands = addedStandsIn(ground, layer, part);
      if (assets.some((asset) => isWanted[asset]))
        stands.unshift(
          new Stand(
            scatter,
            layer,
            yield* standingAt(done, scatter.plantsIn(layer, { area: part, minRank: 0, maxRank: 1 })),
          ),
        );
      for (const stand of stands)
        for (const item of yield* standingAt(done, itemsOf(ground, stand, part, isWanted))) items.push(item);
      if (items.length <= MAX_ITEMS) continue;
      throw new WorldError(
        "limit-exceeded",
        `The area has more than the limit of ${MAX_ITEMS} plants and other items. Take a smaller area, or fewer kinds of items.`,
      );
    }
  }
  return items;
}
