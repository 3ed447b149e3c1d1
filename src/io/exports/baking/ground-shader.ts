/** What the ground looks like at a point, before it is lit: the twin of the shader's `splatGroundAt`. */
import * as v from "valibot";
import { clamp, lengthOf } from "../../../base/geometry.js";
import { smoothStep } from "../../../base/portable.js";
import { flag, numberIn } from "../../../base/schema.js";
import type { ResolvedMaterial } from "../../../terrain/materials.js";
import {
  ALIVE,
  ALONG_U,
  ALONG_V,
  CANOPY,
  HEIGHT,
  MOTTLING,
  OPENNESS,
  Projection,
  ROUGHNESS,
  STRATA,
  type GroundImages,
} from "./projection.js";
import { PERIOD, Sampler } from "./sampler.js";
import { Variation } from "./variation.js";

/** How the ground looks in a baked texture. */
export interface GroundLookOptions {
  /** Bakes the look from some hundred metres away, with each material's `farColor`. Default false. */
  far?: boolean;
  /** From 0 to 1, as on a stream. Default 0. */
  wetness?: number;
  /** From 0 to 1, as on a stream. Default 0. */
  snowCover?: number;
}

export function lookEntries(): v.ObjectEntries {
  return {
    far: v.optional(flag()),
    wetness: v.optional(numberIn(0, 1)),
    snowCover: v.optional(numberIn(0, 1)),
  };
}

/** The numbers of a point, after its x, y and z: the three of its unit normal, and how much of the sky the ground hides from it. */
export const [UP, SHELTER] = [3, 6];
/** A result has linear red, green and blue, `ROUGHNESS`, the three numbers of its normal, and `OPENNESS`. */
export const NORMAL = 4;
const SNOW = [0.8, 0.83, 0.88, 0.7];

export class GroundShader {
  /** The caller fills these two. */
  readonly point = new Float64Array(7);
  readonly weights: Float64Array;
  readonly #result = new Float64Array(8);
  /** The way downhill, and then the texture's height. */
  readonly #relief = new Float64Array(4);
  readonly #place = new Float64Array(2);
  readonly #bands = new Float64Array(4);
  readonly #projection: Projection;
  readonly #variation = new Variation();
  readonly #strata: Sampler;
  readonly #options: Required<GroundLookOptions>;

  constructor(
    materials: readonly ResolvedMaterial[],
    images: GroundImages,
    pixelSize: number,
    options: GroundLookOptions,
  ) {
    const { far = false, wetness = 0, snowCover = 0 } = options;
    this.weights = new Float64Array(materials.length);
    this.#options = { far, wetness, snowCover };
    this.#projection = new Projection(materials, images, pixelSize, far);
    this.#strata = new Sampler(images.mottle, 29, pixelSize);
  }

  /** The result is overwritten by the next call. */
  shade(): Float64Array {
    const { point } = this;
    const result = this.#result;
    const relief = this.#relief;
    const { look } = this.#projection;
    this.#projection.weigh(this.weights);
    this.#blendViews();
    const tint = this.#variation.read(point);
    const varied = look[ALIVE] + 0.35 * look[MOTTLING] * (1 - look[ALIVE]);
    for (let part = 0; part < 3; part++) result[part] *= 1 + varied * (tint[part] - 1);
    this.#addStrata();
    if (this.#options.wetness > 0) this.#addRain();
    if (this.#options.snowCover > 0) this.#addSnow();
    const length = lengthOf(point[UP] + relief[0], point[UP + 1] + relief[1], point[UP + 2] + relief[2]);
    for (let part = 0; part < 3; part++) {
      result[part] = clamp(result[part], 0, 1);
      result[NORMAL + part] = (point[UP + part] + relief[part]) / length;
    }
    result[OPENNESS] *= 1 - 0.85 * point[SHELTER];
    return result;
  }

  #blendViews(): void {
    const { point } = this;
    const result = this.#result;
    const relief = this.#relief;
    for (let part = 0; part < 4; part++) result[part] = relief[part] = 0;
    result[OPENNESS] = 0;
    const least = 0.7 * Math.max(Math.abs(point[UP]), Math.abs(point[UP + 1]), Math.abs(point[UP + 2]));
    let total = 0;
    for (let axis = 0; axis < 3; axis++) {
      const share = Math.abs(point[UP + axis]) - least;
      if (share <= 0) continue;
      const u = axis === 0 ? 2 : 0;
      const v = axis === 1 ? 2 : 1;
      const view = this.#projection.see(point, u, v);
      const bid = share * Math.max(view[HEIGHT] + 0.1, 0.1);
      const claim = bid * bid * bid;
      for (let part = 0; part < 4; part++) result[part] += claim * view[part];
      relief[u] += claim * view[ALONG_U];
      relief[v] += claim * view[ALONG_V];
      relief[3] += claim * view[HEIGHT];
      result[OPENNESS] += claim * view[OPENNESS];
      total += claim;
    }
    const outward = relief[0] * point[UP] + relief[1] * point[UP + 1] + relief[2] * point[UP + 2];
    for (let part = 0; part < 4; part++) {
      result[part] /= total;
      relief[part] = (relief[part] - (part < 3 ? outward * point[UP + part] : 0)) / total;
    }
    result[OPENNESS] /= total;
  }

  #addStrata(): void {
    const { point } = this;
    const banding = this.#projection.look[STRATA] * (1 - smoothStep((Math.abs(point[UP + 1]) - 0.75) / 0.2));
    if (banding <= 0.01) return;
    const bands = this.#bands;
    this.#place[0] = (point[0] + point[2]) / PERIOD;
    this.#place[1] = point[1] * this.#strata.scale + 0.1 * this.#variation.tint[0] + 0.004 * this.#relief[3];
    this.#strata.read(this.#place, bands);
    for (let part = 0; part < 3; part++) {
      const shade = 1.9 * (bands[0] - 0.5) + 0.6 * (1 - part) * (bands[1] - 0.5);
      this.#result[part] *= Math.max(1 + banding * shade, 0.2);
      this.#relief[part] -=
        ((part === 1 ? 1 : 0) - point[UP + part] * point[UP + 1]) * (bands[3] - 0.5) * banding;
    }
  }

  #outdoors(): number {
    return 1 - smoothStep((this.point[SHELTER] - 0.25) / 0.35);
  }

  #addRain(): void {
    const result = this.#result;
    const alive = this.#projection.look[ALIVE];
    const near = this.#options.far ? 0 : 1;
    const wet = this.#options.wetness * this.#outdoors();
    const flood = wet * (0.42 - 0.36 * alive) * smoothStep((this.point[UP + 1] - 0.95) / 0.04);
    const puddle = smoothStep((flood - Math.max(this.#relief[3], 0)) / 0.08) * near;
    for (let part = 0; part < 3; part++) {
      result[part] *= 1 - wet * (0.42 + 0.15 * puddle);
      this.#relief[part] *= 1 - puddle;
    }
    result[ROUGHNESS] += wet * Math.min(0.6 - near * (0.24 - 0.14 * alive) - result[ROUGHNESS], 0);
    result[ROUGHNESS] += puddle * (0.08 - result[ROUGHNESS]);
  }

  #addSnow(): void {
    const { point } = this;
    const result = this.#result;
    const relief = this.#relief;
    const { snowCover, far } = this.#options;
    const rise = point[UP + 1] + relief[1];
    const level =
      0.7 * point[UP + 1] + (0.3 * rise) / lengthOf(point[UP] + relief[0], rise, point[UP + 2] + relief[2]);
    const lie = level + 0.42 * (0.5 - relief[3]) + 0.3 * (this.#variation.tint[2] - 1);
    const open = this.#outdoors() * (far ? 1 - 0.75 * this.#projection.look[CANOPY] : 1);
    const snow = smoothStep((lie - 1.2 + 0.65 * snowCover) / 0.11) * Math.min(10 * snowCover, 1) * open;
    for (let part = 0; part < 4; part++) result[part] += snow * (SNOW[part] - result[part]);
    for (let part = 0; part < 3; part++) relief[part] *= 1 - 0.8 * snow;
    result[OPENNESS] += snow * (1 - result[OPENNESS]);
  }
}
