/** The trunks and boulders of a tile. */
import type { Ground } from "../../ground/ground.js";
import { isInArea, squareOf, type Vec3 } from "../../base/geometry.js";
import { streamKey } from "../../base/hash.js";
import { boulderHull } from "../../generators/plants/boulder.js";
import type { ScatterAsset } from "./assets.js";
import { standOf, type ScatterItem } from "./items.js";
import { SAMPLER_CELL } from "./nodes/samplers.js";
import type { ScatterPlan } from "./plan.js";
import { Scatter } from "./scatter.js";
import { ADDED } from "./state/addition-row.js";
import { addedStandsIn } from "./state/additions.js";
import { STATES } from "./state/states.js";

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
    | { readonly type: "hull"; readonly points: Float32Array }
    /** Three indices for each triangle, which is solid from both sides. */
    | { readonly type: "mesh"; readonly points: Float32Array; readonly indices: readonly number[] };
}

/** The keys of a tile's colliders, and the states of their items as JSON. */
export type PlantLayout = ReadonlyMap<string, string>;

const shapesByAsset = /* @__PURE__ */ new WeakMap<ScatterAsset, PlantCollider["shape"][]>();

function shapeOf(asset: ScatterAsset, variant: number): PlantCollider["shape"] {
  const shapes = shapesByAsset.get(asset) ?? [];
  shapesByAsset.set(asset, shapes);
  return (shapes[variant] ??= createShape(asset, variant));
}

function createShape({ collider, shapes }: ScatterAsset, variant: number): PlantCollider["shape"] {
  if (typeof collider !== "object") return { type: "hull", points: boulderHull(shapes[variant]) };
  const { radius, height, points, indices } = collider;
  if (!points) return { type: "capsule", radius, height };
  const corners = Float32Array.from(points);
  return indices ? { type: "mesh", points: corners, indices } : { type: "hull", points: corners };
}

/** How far from its root a collider can reach on the map, if its asset gives its shape: as generated, and at a scale of 1. */
export function widestCollider(plan: ScatterPlan): { generated: number; unscaled: number } {
  const widest = { generated: 0, unscaled: 0 };
  for (const { assets, largest } of plan.layers) {
    for (const { collider } of assets.map((asset) => plan.assets[asset])) {
      if (typeof collider !== "object") continue;
      widest.unscaled = Math.max(widest.unscaled, collider.radius);
      widest.generated = Math.max(widest.generated, collider.radius * largest);
    }
  }
  return widest;
}

export function solidLayers({ layers, assets }: ScatterPlan): number[] {
  return [...layers.keys()].filter((layer) => layers[layer].assets.some((asset) => assets[asset].collider));
}

/** No generated collider rises further above the ground. */
export function tallestCollider(plan: ScatterPlan): number {
  const heightOf = ({ collider, height, onEdit }: ScatterAsset, isAloft: boolean): number => {
    if (!collider) return 0;
    if (onEdit === "stay" || isAloft) return Infinity;
    return typeof collider === "object" ? collider.height : height;
  };
  const heights = plan.layers.flatMap(({ assets, largest, isAloft }) =>
    assets.map((asset) => heightOf(plan.assets[asset], isAloft) * largest),
  );
  return Math.max(0, ...heights);
}

/** Yields each collider that the old layout lacks or has with another state, and pauses in between. `x` and `z` count tiles. */
export function* layOutPlants(
  ground: Ground,
  { x, z }: { x: number; z: number },
  old?: PlantLayout,
): Generator<PlantCollider | undefined, PlantLayout> {
  const area = squareOf(x, z, PLANT_TILE_SIZE);
  const scatter = Scatter.of(ground.terrain);
  const [added, states] = [ground.edits.table(ADDED), ground.edits.table(STATES)];
  const layout = new Map<string, string>();
  for (const layer of solidLayers(scatter.plan)) {
    const generated = yield* standOf(scatter, layer, Math.floor(x / 2), Math.floor(z / 2));
    for (const stand of [generated, ...addedStandsIn(ground, layer, area)]) {
      const { x: xs, z: zs } = stand.points.columns;
      for (let at = 0; at < xs.length; at++) {
        const asset = stand.assetOf(at);
        const y = asset.collider && isInArea(xs[at], zs[at], area) ? stand.rootOn(ground, at) : NaN;
        if (Number.isNaN(y)) continue;
        const id = stand.idOf(at);
        // One that has moved is another piece, and so is one that was added again under its id.
        const key = `plant ${id} at ${y}${stand === generated ? "" : ` as ${streamKey(0, added.get(id) ?? "")}`}`;
        layout.set(key, states.get(id) ?? "");
        if (old?.get(key) === layout.get(key)) continue;
        const item = stand.itemOf(ground, at, y);
        yield {
          kind: "plant-collider",
          key,
          center: item.position,
          item,
          shape: shapeOf(asset, item.variant),
        };
      }
    }
  }
  return layout;
}
