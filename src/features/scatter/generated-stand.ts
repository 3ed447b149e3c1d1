/** Plants as they were generated. Workers need no more, so nothing here may import the code of edits. */
import { lengthOf } from "../../base/geometry.js";
import type { Rotation } from "../../base/solids.js";
import type { ScatterAsset } from "./assets.js";
import { chanceOf, type Points } from "./points.js";
import type { Scatter } from "./scatter.js";

const VARIANT_STREAM = 1;

/** A turn around y, given by the sine and the cosine of half its angle, and then the shortest one from y to the lean. That must not point straight down. */
export function rotationOf(across: number, along: number, leanX: number, leanZ: number, leanY = 1): Rotation {
  const upright = leanY + lengthOf(leanX, leanY, leanZ);
  const length = lengthOf(leanX, upright, leanZ);
  const x = leanZ / length;
  const z = -leanX / length;
  const w = upright / length;
  return { x: x * along - z * across + 0, y: w * across + 0, z: z * along + x * across + 0, w: w * along };
}

/** One layer's plants in some area. */
export class GeneratedStand {
  readonly layer: number;
  readonly points: Points;
  protected readonly scatter: Scatter;
  readonly #columns: Record<string, Float64Array> = {};

  constructor(scatter: Scatter, layer: number, points: Points) {
    this.scatter = scatter;
    this.layer = layer;
    this.points = points;
  }

  column(name: string): Float64Array {
    return (this.#columns[name] ??= this.points.read(name));
  }

  assetOf(at: number): ScatterAsset {
    return this.scatter.plan.assets[this.column("asset")[at]];
  }

  variantOf(at: number): number {
    return Math.floor(chanceOf(this.points.columns.key[at], VARIANT_STREAM) * this.assetOf(at).shapes.length);
  }
}
