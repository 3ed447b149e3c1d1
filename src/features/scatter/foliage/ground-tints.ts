import { linearColor } from "../../../base/portable.js";
import type { Scatter } from "../scatter.js";

/** Keeps a black asset from dividing by zero. */
const DARKEST = 0.002;

/** The linear colours of a world's ground and plants. */
export class GroundTints {
  readonly #assets: Scatter["plan"]["assets"];
  readonly #grounds: readonly (readonly number[])[];
  readonly #owns: readonly (readonly number[])[];

  constructor({ plan, terrain }: Scatter) {
    this.#assets = plan.assets;
    this.#grounds = terrain.recipe.materials.map(({ color }) => linearColor(color));
    this.#owns = plan.assets.map(({ color }) => linearColor(color).map((part) => Math.max(part, DARKEST)));
  }

  /** Gives an instance the colour of its ground, and says which material is the heaviest there. */
  match(weights: Uint8Array, point: number, asset: number, instances: Float32Array, tintAt: number): number {
    const grounds = this.#grounds;
    const first = point * grounds.length;
    let heaviest = 0;
    for (let channel = 0; channel < 3; channel++) {
      let ground = 0;
      for (let material = 0; material < grounds.length; material++) {
        ground += (weights[first + material] / 255) * grounds[material][channel];
        if (weights[first + material] > weights[first + heaviest]) heaviest = material;
      }
      instances[tintAt + channel] *=
        1 + this.#assets[asset].groundTint * (ground / this.#owns[asset][channel] - 1);
    }
    return heaviest;
  }
}
