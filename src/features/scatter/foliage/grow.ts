/** The instances of one square of foliage, as they were generated. */
import type { Area } from "../../../base/geometry.js";
import type { AssetKind } from "../../../generators/plants/shape.js";
import { GeneratedStand, rotationOf } from "../generated-stand.js";
import { Scatter } from "../scatter.js";
import { sinesOf } from "../sines.js";
import { weighMaterials } from "../survey.js";
import type { Terrain } from "../../../terrain/terrain.js";
import { INSTANCE_FLOATS, RANK_STEPS, rankAt } from "./foliage-cell.js";
import { GroundTints } from "./ground-tints.js";

const MAX_INSTANCES = 1 << 24;
const INSTANCES_PER_STEP = 256;

export interface FoliageOrder {
  readonly area: Area;
  readonly minRank: number;
  readonly maxRank: number;
  readonly kinds: readonly AssetKind[];
  /** Of each layer, only the lowest `share` of the ranks is drawn, and those are spread from 0 to 1 again. */
  readonly layers: readonly { readonly layer: number; readonly share: number }[];
  /** The first model of each asset, or -1 for one that is not drawn. */
  readonly firstModels: readonly number[];
  readonly sortsByModel: boolean;
}

/** Its arrays share one buffer. */
export interface GrownFoliage {
  readonly originY: number;
  readonly instances: Float32Array;
  /** Their y once more, which stays when that of `instances` is changed. */
  readonly roots: Float32Array;
  /** How far each root is above the ground. NaN for a height of its own, and empty in a cell without such items. */
  readonly lifts: Float32Array;
  /** Of their ids. */
  readonly fingerprints: Int32Array;
  /** The heaviest material under each, where its asset is cover. */
  readonly materials: Uint8Array;
}

interface Planting {
  readonly stand: GeneratedStand;
  readonly share: number;
  /** Of all materials under each plant, if any plant needs them. */
  readonly weights: Uint8Array | undefined;
}

function* plant(
  scatter: Scatter,
  order: FoliageOrder,
  layer: number,
  share: number,
): Generator<void, Planting> {
  const { assets, layers } = scatter.plan;
  const isWanted = assets.map(
    ({ kind }, asset) => order.firstModels[asset] >= 0 && order.kinds.includes(kind),
  );
  const query = { area: order.area, minRank: order.minRank * share, maxRank: order.maxRank * share };
  const all = yield* scatter.plantsIn(layer, query);
  const chosen = all.read("asset");
  const points = all.filter((at) => isWanted[chosen[at]]);
  const needsGround = layers[layer].assets.some(
    (asset) => isWanted[asset] && (assets[asset].groundTint > 0 || assets[asset].kind === "cover"),
  );
  const weights = needsGround ? (yield* weighMaterials(scatter.terrain, points)).weights : undefined;
  return { stand: new GeneratedStand(scatter, layer, points), share, weights };
}

/** Where each plant comes, from keys that end in the plants' numbers. */
function placesOf(keys: Float64Array): Int32Array {
  const places = new Int32Array(keys.length);
  keys.sort();
  for (let place = 0; place < keys.length; place++) places[keys[place] & (MAX_INSTANCES - 1)] = place;
  return places;
}

function allocate(
  count: number,
  liftCount: number,
  spare: ArrayBuffer | undefined,
): Omit<GrownFoliage, "originY"> {
  const liftsAt = 4 * INSTANCE_FLOATS * count;
  const rootsAt = liftsAt + 4 * liftCount;
  const bytes = rootsAt + 9 * count;
  const buffer = spare && spare.byteLength >= bytes ? spare : new ArrayBuffer(bytes);
  return {
    instances: new Float32Array(buffer, 0, INSTANCE_FLOATS * count),
    lifts: new Float32Array(buffer, liftsAt, liftCount),
    roots: new Float32Array(buffer, rootsAt, count),
    fingerprints: new Int32Array(buffer, rootsAt + 4 * count, count),
    materials: new Uint8Array(buffer, rootsAt + 8 * count, count),
  };
}

/** Each array has an entry for each plant of a stand. */
interface Placing {
  readonly places: Int32Array;
  readonly codes: Float32Array;
  readonly area: Area;
  readonly tints: GroundTints;
}

/** One step's worth of a stand's plants, from `first` on. */
function writeInstances(
  { originY, instances, roots, lifts, fingerprints, materials }: GrownFoliage,
  { stand, weights }: Planting,
  first: number,
  { places, codes, area, tints }: Placing,
): void {
  const { x, z, key, lift, leanY, width } = stand.points.columns;
  const [y, scale, asset, red, green, blue, leanX, leanZ] = [
    "height",
    "scale",
    "asset",
    "red",
    "green",
    "blue",
    "leanX",
    "leanZ",
  ].map((name) => stand.column(name));
  const halves = stand.column("yaw").slice(first, first + INSTANCES_PER_STEP);
  for (let index = 0; index < halves.length; index++) halves[index] /= 2;
  const [sines, cosines] = [sinesOf(halves, 0), sinesOf(halves, Math.PI / 2)];
  for (let index = 0, at = first; index < halves.length; index++, at++) {
    const place = places[at];
    const start = place * INSTANCE_FLOATS;
    const turn = rotationOf(sines[index], cosines[index], leanX[at], leanZ[at], leanY?.[at]);
    const length = width ? Math.sqrt(width[at]) : 1;
    instances[start] = x[at] - area.minX;
    const above = lift ? lift[at] : 0;
    if (lifts.length > 0) lifts[place] = above;
    instances[start + 1] = roots[place] = y[at] + (above || 0) - originY;
    instances[start + 2] = z[at] - area.minZ;
    instances[start + 3] = scale[at];
    instances[start + 4] = turn.x * length;
    instances[start + 5] = turn.y * length;
    instances[start + 6] = turn.z * length;
    instances[start + 7] = turn.w * length;
    instances[start + 8] = red[at];
    instances[start + 9] = green[at];
    instances[start + 10] = blue[at];
    instances[start + 11] = codes[at];
    fingerprints[place] = Scatter.fingerprint(stand.layer, key[at]);
    materials[place] = weights ? tints.match(weights, at, asset[at], instances, start + 8) : 0;
  }
}

/** `spare` is the buffer of an earlier result, to build in if it is large enough. */
export function* growFoliage(
  terrain: Terrain,
  order: FoliageOrder,
  spare?: ArrayBuffer,
): Generator<void, GrownFoliage> {
  const scatter = Scatter.of(terrain);
  const plantings: Planting[] = [];
  for (const { layer, share } of order.layers) plantings.push(yield* plant(scatter, order, layer, share));
  const count = plantings.reduce((sum, { stand }) => sum + stand.points.count, 0);
  const originY =
    Math.round(plantings.find(({ stand }) => stand.points.count)?.stand.column("height")[0] ?? 0) + 0;

  // Each sort key ends in its plant's number, so one sort of plain numbers gives the order.
  const codes = new Float32Array(count);
  const sorted = new Float64Array(count);
  let number = 0;
  for (const { stand, share } of plantings) {
    const [ranks, assets] = [stand.column("rank"), stand.column("asset")];
    const { lift } = stand.points.columns;
    for (let at = 0; at < ranks.length; at++, number++) {
      const model = order.firstModels[assets[at]] + stand.variantOf(at);
      const step = Math.min(Math.floor((ranks[at] / share) * RANK_STEPS), RANK_STEPS - 1);
      codes[number] = model + rankAt(step, lift !== undefined && lift[at] !== 0);
      sorted[number] = ((order.sortsByModel ? model : 0) * RANK_STEPS + step) * MAX_INSTANCES + number;
    }
    yield;
  }
  const places = placesOf(sorted);

  const isAloft = plantings.some(({ stand }) => stand.points.columns.lift?.some((lift) => lift !== 0));
  const grown = { originY, ...allocate(count, isAloft ? count : 0, spare) };
  const tints = new GroundTints(scatter);
  number = 0;
  for (const planting of plantings) {
    for (let first = 0; first < planting.stand.points.count; first += INSTANCES_PER_STEP) {
      yield;
      writeInstances(grown, planting, first, {
        places: places.subarray(number),
        codes: codes.subarray(number),
        area: order.area,
        tints,
      });
    }
    number += planting.stand.points.count;
  }
  return grown;
}
