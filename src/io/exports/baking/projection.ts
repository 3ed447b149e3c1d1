/** The ground as seen along one axis: the twin of the shader's `splatProject`. */
import { cosine, linearColor, smoothStep } from "../../../base/portable.js";
import { recipeOf, RECIPES, ROCK_STRATA, traitsOf } from "../../../features/surface/recipes.js";
import { bakeLayer } from "../../../generators/textures/bake.js";
import type { GroundLayer } from "../../../generators/textures/layer.js";
import { bakeMottle } from "../../../generators/textures/mottle.js";
import { LAYER_SIDE, type GroundTexture } from "../../../generators/textures/names.js";
import type { Progress } from "../../../base/steps.js";
import type { ResolvedMaterial } from "../../../terrain/materials.js";
import { standingAt } from "../job.js";
import { LayerSampler, PERIOD, Sampler } from "./sampler.js";

/** The numbers of a material's look, after its red, green and blue. */
export const [ROUGHNESS, ROCK, ALIVE, CANOPY, MOTTLING, STRATA, WEIGHT, LOOK_SIZE] = [
  3, 4, 5, 6, 7, 8, 9, 10,
];
/** The numbers of a view, after its colour and roughness: the way downhill along u and v, height, and openness to the sky. */
export const [ALONG_U, ALONG_V, HEIGHT, OPENNESS] = [4, 5, 6, 7];
/** A family with less weight does not show. */
const LEAST_WEIGHT = 0.06;

/** The images of the recipes in use. */
export interface GroundImages {
  readonly mottle: Uint8Array;
  readonly layers: ReadonlyMap<GroundTexture, GroundLayer>;
}

export function* bakeImages(materials: readonly ResolvedMaterial[]): Progress<GroundImages> {
  const layers = new Map<GroundTexture, GroundLayer>();
  for (const recipe of new Set(materials.map(recipeOf)))
    layers.set(recipe, yield* standingAt(0, bakeLayer({ recipe, side: LAYER_SIDE })));
  return { layers, mottle: yield* standingAt(0, bakeMottle()) };
}

/** Materials with the same texture. */
interface Family {
  readonly sampler: LayerSampler;
  /** Shifts the noise of its borders. */
  readonly phase: number;
  /** The sum of its materials' looks, times their weights. */
  readonly look: Float64Array;
}

export class Projection {
  /** The sum of all materials' looks, times their weights. */
  readonly look = new Float64Array(LOOK_SIZE);
  readonly view = new Float64Array(8);
  readonly #looks: Float64Array[];
  readonly #familyOf: Family[];
  readonly #families: Family[];
  readonly #broadNoise: Sampler;
  readonly #fineNoise: Sampler;
  readonly #crags: LayerSampler | undefined;
  readonly #isFar: boolean;
  readonly #blank = Float64Array.of(0.5, 0.5, 0.5, 0.5, 0, 0, 1, 1);
  readonly #place = new Float64Array(3);
  readonly #broad = new Float64Array(4);
  readonly #fine = new Float64Array(4);

  /** It looks as the ground does from 30 m, or else from 300 m. */
  constructor(
    materials: readonly ResolvedMaterial[],
    { layers, mottle }: GroundImages,
    pixelSize: number,
    isFar: boolean,
  ) {
    const families = new Map<string, Family>();
    this.#familyOf = materials.map((material) => {
      const recipe = recipeOf(material);
      const repeats = Math.round(PERIOD / (material.tileSize ?? RECIPES[recipe].tileSize));
      const family = families.get(recipe + repeats) ?? {
        sampler: new LayerSampler(layers.get(recipe) as GroundLayer, repeats, pixelSize),
        phase: cosine(2.4 * [...layers.keys()].indexOf(recipe)),
        look: new Float64Array(LOOK_SIZE),
      };
      families.set(recipe + repeats, family);
      return family;
    });
    this.#families = [...families.values()];
    this.#looks = materials.map((material) => {
      const recipe = recipeOf(material);
      const { color, farColor = color, roughness, strata = recipe === "rock" ? ROCK_STRATA : 0 } = material;
      const shown = linearColor(isFar ? farColor : color);
      return Float64Array.of(...shown, roughness, ...traitsOf(recipe, material), strata, 1);
    });
    const rock = layers.get("rock");
    this.#crags = rock && new LayerSampler(rock, 89, pixelSize);
    this.#broadNoise = new Sampler(mottle, 7, pixelSize);
    this.#fineNoise = new Sampler(mottle, 61, pixelSize);
    this.#isFar = isFar;
  }

  /** Sets the weight of each material, for the views that follow. */
  weigh(weights: Float64Array): void {
    const { look } = this;
    for (let part = 0; part < LOOK_SIZE; part++) look[part] = 0;
    for (const family of this.#families) family.look[WEIGHT] = 0;
    for (let material = 0; material < weights.length; material++) {
      if (weights[material] === 0) continue;
      const own = this.#looks[material];
      const sum = this.#familyOf[material].look;
      const isFirst = sum[WEIGHT] === 0;
      for (let part = 0; part < LOOK_SIZE; part++) {
        const share = weights[material] * own[part];
        sum[part] = isFirst ? share : sum[part] + share;
        look[part] += share;
      }
    }
  }

  /** `u` and `v` say which numbers of `point` to use. */
  see(point: Float64Array, u: number, v: number): Float64Array {
    const { view } = this;
    const place = this.#place;
    const broad = this.#broad;
    const fine = this.#fine;
    const far = this.#isFar ? 1 : 0;
    place[0] = point[u] * this.#broadNoise.scale;
    place[1] = point[v] * this.#broadNoise.scale;
    this.#broadNoise.read(place, broad);
    for (let part = 0; part < 4; part++) broad[part] -= 0.5;
    place[0] = point[u] * this.#fineNoise.scale + 0.12 * broad[1];
    place[1] = point[v] * this.#fineNoise.scale + 0.12 * broad[1];
    this.#fineNoise.read(place, fine);
    for (let part = 0; part < 4; part++) fine[part] -= 0.5;

    place[0] = point[u];
    place[1] = point[v];
    place[2] = 9 * broad[1];
    const cragShare = smoothStep((this.look[ROCK] - 0.02) / 0.08) * (far ? 1 : 0.7);
    const crag = cragShare > 0 && this.#crags ? this.#crags.read(place) : this.#blank;
    place[2] = 9 * fine[1];
    for (let part = 0; part < 8; part++) view[part] = 0;
    let total = 0;
    for (const { sampler, phase, look } of this.#families) {
      const weight = look[WEIGHT];
      if (weight <= LEAST_WEIGHT) continue;
      const texel = far ? this.#blank : sampler.read(place);
      const rocky = (look[ROCK] / weight) * cragShare;
      const canopy = (look[CANOPY] / weight) * far;
      const noise = (1.3 * fine[0] + 0.5 * broad[0] * far) * phase;
      const height = texel[3] + 0.7 * (crag[3] - 0.5) * rocky + noise;
      const bid = (weight - LEAST_WEIGHT) * Math.max(height + 0.15, 0.1);
      const claim = bid * bid * (far ? 1 : bid * bid * bid) + 1e-20;
      const mottle = (look[MOTTLING] / weight) * (0.16 * broad[0] + (0.24 + 0.5 * canopy) * fine[0]);
      for (let part = 0; part < 3; part++) {
        const hue = 1 + (look[ALIVE] / weight) * (part === 0 ? 0.35 : -0.1 * part);
        const craggy = 1 + rocky * (2 * crag[part] * (0.6 + 0.44 * crag[7]) - 1);
        const root = craggy * (1 + mottle * hue) * 2 * texel[part];
        view[part] += claim * (look[part] / weight) * root * root;
      }
      for (let part = 0; part < 2; part++) {
        const lumps = fine[2 + part] * (0.22 + 1.6 * canopy) + broad[2 + part] * (0.3 * far + 1.4 * canopy);
        view[ALONG_U + part] += claim * (crag[4 + part] * rocky - lumps + texel[4 + part]);
      }
      view[ROUGHNESS] += claim * (look[ROUGHNESS] / weight) * texel[6];
      view[HEIGHT] += claim * height;
      view[OPENNESS] += claim * texel[7];
      total += claim;
    }
    for (let part = 0; part < 8; part++) view[part] /= Math.max(total, 1e-20);
    return view;
  }
}
