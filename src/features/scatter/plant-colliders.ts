/** The trunks and boulders of a tile. */
import type { Ground } from "../../ground/ground.js";
import { squareOf, type Vec3 } from "../../base/geometry.js";
import { boulderHull } from "../../generators/plants/boulder.js";
import type { ScatterAsset } from "./assets.js";
import { standOf, type ScatterItem } from "./items.js";
import { SCALE_LIMITS } from "./nodes/dressing.js";
import { SAMPLER_CELL } from "./nodes/samplers.js";
import type { ScatterPlan } from "./plan.js";
import { isInArea } from "./points.js";
import { Scatter } from "./scatter.js";

export const PLANT_TILE_SIZE = SAMPLER_CELL / 2;

/** The solid part of a scatter item. Its shape is shared with like items, and is to be scaled and turned as the item is. */
export interface PlantCollider {
  readonly kind: "plant-collider";
  /** Unique in the scene. A piece replaces the one with its key. */
  readonly key: string;
  /** The item's root. */
  readonly center: Vec3;
  /** What it is the collider of. */
  readonly item: ScatterItem;
  /** At a scale of 1, from the root. */
  readonly shape:
    | /** Its axis runs from the root up to `height - radius`. */
      { readonly type: "capsule"; readonly radius: number; readonly height: number }
      /** x, y and z of each point. */
    | { readonly type: "hull"; readonly points: Float32Array };
}

/** The keys of a tile's colliders. */
export type PlantLayout = ReadonlySet<string>;

const shapesByAsset = /* @__PURE__ */ new WeakMap<ScatterAsset, PlantCollider["shape"][]>();

function shapeOf(asset: ScatterAsset, variant: number): PlantCollider["shape"] {
  const shapes = shapesByAsset.get(asset) ?? [];
  shapesByAsset.set(asset, shapes);
  return (shapes[variant] ??=
    typeof asset.collider === "object"
      ? { type: "capsule", ...asset.collider }
      : { type: "hull", points: boulderHull(asset.shapes[variant]) });
}

export function solidLayers({ layers, assets }: ScatterPlan): number[] {
  return [...layers.keys()].filter((layer) => layers[layer].assets.some((asset) => assets[asset].collider));
}

/** No item of a node is larger than this. */
function largestScales({ nodes }: ScatterPlan): number[] {
  const scales: number[] = [];
  for (const { operator, inputs } of nodes) {
    const scale = Math.max(1, ...inputs.map((input) => scales[input]));
    if (operator.op === "vary") scales.push(scale * (operator.scale?.[1] ?? 1));
    else if (operator.op === "remap" && operator.into === "scale")
      scales.push(Math.max(scale, ...operator.to));
    else scales.push(operator.op === "custom" ? Math.max(scale, SCALE_LIMITS[1]) : scale);
  }
  return scales;
}

/** No collider rises further above its root. */
export function tallestCollider(plan: ScatterPlan): number {
  const scales = largestScales(plan);
  const heightOf = ({ collider, height }: ScatterAsset): number =>
    typeof collider === "object" ? collider.height : collider ? height : 0;
  const heights = plan.layers.flatMap(({ assets, output }) =>
    assets.map((asset) => heightOf(plan.assets[asset]) * scales[output]),
  );
  return Math.max(0, ...heights);
}

/** Yields each collider that the old layout lacks, and pauses in between. `x` and `z` count tiles. */
export function* layOutPlants(
  ground: Ground,
  { x, z }: { x: number; z: number },
  old?: PlantLayout,
): Generator<PlantCollider | undefined, PlantLayout> {
  const area = squareOf(x, z, PLANT_TILE_SIZE);
  const scatter = Scatter.of(ground.terrain);
  const keys = new Set<string>();
  for (const layer of solidLayers(scatter.plan)) {
    const stand = yield* standOf(scatter, layer, Math.floor(x / 2), Math.floor(z / 2));
    const { x: xs, z: zs } = stand.points.columns;
    for (let at = 0; at < xs.length; at++) {
      const asset = stand.assetOf(at);
      const y = asset.collider && isInArea(xs[at], zs[at], area) ? stand.rootOn(ground, at) : NaN;
      if (Number.isNaN(y)) continue;
      // One that sculpting has moved is another piece.
      const key = `plant ${stand.idOf(at)} at ${y}`;
      keys.add(key);
      if (old?.has(key)) continue;
      const item = stand.itemOf(at, y);
      yield { kind: "plant-collider", key, center: item.position, item, shape: shapeOf(asset, item.variant) };
    }
  }
  return keys;
}
