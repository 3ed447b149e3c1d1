/** Plants as the game sees them: one object each, on the ground as it is now. */
import type { Ground } from "../../ground/ground.js";
import type { Area, Vec3 } from "../../base/geometry.js";
import type { Json } from "../../base/plain-json.js";
import { cosine, sine } from "../../base/portable.js";
import type { Rotation } from "../../base/solids.js";
import { finish } from "../../base/steps.js";
import { findHook } from "../../terrain/feature.js";
import type { Kin } from "../clusters/kin.js";
import type { Feature } from "../feature.js";
import { isCleared, mayClear } from "./cleared.js";
import { mayHaveMoved, seatOn } from "./footing.js";
import { GeneratedStand, rotationOf } from "./generated-stand.js";
import type { AttributeValue } from "./node.js";
import { columnOf } from "./nodes/filters.js";
import { SAMPLER_CELL } from "./nodes/samplers.js";
import { squaresUnder, type Scatter } from "./scatter.js";
import { removalsOf } from "./state/removals.js";
import { stateOf } from "./state/states.js";

/** A plant, a rock or another scattered thing, on the ground as it is now. */
export interface ScatterItem {
  /** The same on every machine and in every session. */
  readonly id: string;
  /** The name of its scatter layer. */
  readonly layer: string;
  /** The name of what stands there. */
  readonly asset: string;
  /** Which of a recipe's specimens it is. */
  readonly variant: number;
  /** Of its root. Sinking a model's base is the renderer's business. */
  readonly position: Vec3;
  /** Its turn and its lean. */
  readonly rotation: Rotation;
  /** It multiplies the asset's size. */
  readonly scale: Vec3;
  /** Linear. It multiplies the asset's colour. */
  readonly tint: { readonly r: number; readonly g: number; readonly b: number };
  /** Those that its layer's graph gives it. */
  readonly attributes: Readonly<Record<string, AttributeValue>>;
  /** What the game has given it with `setScatterState`, if anything. */
  readonly state?: Json;
  /** The id of the place that a `place` node made it for, or else of the one whose plot it stands on. */
  readonly place?: string;
  /** The id of the point that a `cluster` or a `copy` made it around. That is an item too, if a layer keeps it. */
  readonly parent?: string;
}

/** One layer's plants in some area, and what edits have made of them. */
export class Stand extends GeneratedStand {
  rotationOf(at: number): Rotation {
    const half = this.column("yaw")[at] / 2;
    const [leanX, leanZ] = [this.column("leanX")[at], this.column("leanZ")[at]];
    return rotationOf(sine(half), cosine(half), leanX, leanZ, this.points.columns.leanY?.[at]);
  }

  idOf(at: number): string {
    return this.scatter.idOf(this.layer, this.points, at);
  }

  /** NaN where it has been removed. */
  rootOn(ground: Ground, at: number): number {
    const removals = removalsOf(ground);
    return removals.root && removals.get(this.idOf(at)) ? NaN : this.seatOn(ground, at);
  }

  /** Where structures and edits of the ground have left it. */
  protected seatOn(ground: Ground, at: number): number {
    const [x, y, z] = [this.points.columns.x[at], this.column("height")[at], this.points.columns.z[at]];
    const lift = this.points.columns.lift?.[at] ?? 0;
    if (ground.edits.isEmpty && !mayClear(ground)) return y + (lift || 0);
    const [asset, scale] = [this.assetOf(at), this.column("scale")[at]];
    if (isCleared(ground, { x, y, z }, asset, scale)) return NaN;
    if (!mayHaveMoved(ground, x, z, asset, scale)) return y + (lift || 0);
    return seatOn(ground, { x, y, z }, asset, scale, lift);
  }

  protected kinOf(at: number): Kin {
    const features: readonly Feature[] = this.scatter.terrain.recipe.features;
    const clusters = findHook(features, ({ clusters }) => clusters);
    return clusters?.kinOf(this.scatter, this.layer, this.points, at) ?? {};
  }

  attributesOf(at: number): Record<string, AttributeValue> {
    const { layers, texts } = this.scatter.plan;
    const entries = layers[this.layer].attributes.flatMap(([name, type]): [string, AttributeValue][] => {
      const value = this.column(columnOf(name))[at];
      if (Number.isNaN(value)) return [];
      return [[name, type === "string" ? texts[value] : type === "boolean" ? value === 1 : value]];
    });
    return Object.fromEntries(entries);
  }

  itemOf(ground: Ground, at: number, y: number): ScatterItem {
    const { x, z } = this.points.columns;
    const scale = this.column("scale")[at];
    const width = scale * (this.points.columns.width?.[at] ?? 1);
    const id = this.idOf(at);
    const state = stateOf(ground, id);
    const { parent, place = ground.terrain.earthworks?.plotAt?.(x[at], z[at])?.id } = this.kinOf(at);
    return {
      id,
      layer: this.scatter.plan.layers[this.layer].name,
      asset: this.assetOf(at).name,
      variant: this.variantOf(at),
      position: { x: x[at], y, z: z[at] },
      rotation: this.rotationOf(at),
      scale: { x: width, y: scale, z: width },
      tint: { r: this.column("red")[at], g: this.column("green")[at], b: this.column("blue")[at] },
      attributes: this.attributesOf(at),
      ...(state !== undefined && { state }),
      ...(place !== undefined && { place }),
      ...(parent !== undefined && { parent }),
    };
  }
}

/** A layer's plants in one square of `SAMPLER_CELL`. */
export function* standOf(scatter: Scatter, layer: number, x: number, z: number): Generator<undefined, Stand> {
  return new Stand(scatter, layer, yield* scatter.plantsOfTile(layer, x, z));
}

/** Stands that together hold a layer's generated plants in an area, and perhaps more. Small areas come from the cache. */
export function standsIn(scatter: Scatter, layer: number, area: Area): Stand[] {
  if (Math.max(area.maxX - area.minX, area.maxZ - area.minZ) > SAMPLER_CELL)
    return [new Stand(scatter, layer, finish(scatter.plantsIn(layer, { area, minRank: 0, maxRank: 1 })))];
  return [...squaresUnder(area, SAMPLER_CELL)].map(([x, z]) => finish(standOf(scatter, layer, x, z)));
}
