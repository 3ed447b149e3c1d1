/** Gets a stream's models and impostors made, and owns their materials. */
import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import type { InputOf, JobKind, ResultOf } from "../../src/jobs/work.js";
import { describe, messageOf, WorldError } from "../../src/base/errors.js";
import type { SurfaceImage } from "../../src/generators/impostor-image.js";
import type { Surface } from "../../src/generators/impostor-raster.js";
import type { FoliageModel } from "../../src/features/scatter/foliage/foliage-cell.js";
import type { LookParts } from "../look.js";
import type { OwnAssets } from "../own-assets.js";
import { Timeout } from "../timeout.js";
import { registerBabylonParts } from "../register.js";
import { castImpostors } from "./lazy-impostor-shadows.js";
import type { Impostors } from "./impostors.js";
import { createTexture } from "../create-texture.js";
import { createModel, type Model } from "./model.js";
import type { OwnModelReader } from "./own-model-reader.js";
import { ALPHA_CUTOFF, createImpostorMaterial, createPlantMaterial } from "./plant-materials.js";
import { addPlantPlugin } from "./plant-plugin.js";

export interface ModelLoaderParts extends LookParts {
  readonly models: readonly FoliageModel[];
  readonly assets: OwnAssets;
  /** Needed if there are any `assets`. */
  readonly OwnModelReader?: typeof OwnModelReader;
}

export type Condition = () => boolean;

/** Each step may name what the next one must wait for. */
export type Steps<Result = void> = Generator<Condition | undefined, Result>;

/** A game's texture may never come. */
export const TIMEOUT_MS = 30_000;
const CLEAR: SurfaceImage = { width: 1, height: 1, texels: new Uint8Array(4) };

export class ModelLoader {
  /** By the index that cells give. One that could not be read is missing. */
  readonly models: (Model | undefined)[] = [];
  /** Of impostors, if there are trees. */
  far: { readonly material: Material; readonly impostors: Impostors } | undefined;
  readonly #parts: ModelLoaderParts;
  readonly #cleanUps: (() => void)[] = [];

  constructor(parts: ModelLoaderParts) {
    this.#parts = parts;
  }

  /** Returns the steps that bake the impostors, whose shader can be compiled before that. */
  *loadModels(): Steps<Steps> {
    const { scene, models, assets } = this.#parts;
    registerBabylonParts(scene.getEngine());
    const grown = models.map(({ asset, variant }) =>
      Object.hasOwn(assets, asset.name) || variant >= asset.shapes.length
        ? undefined
        : this.#order(
            asset.shapes[variant].custom ? "tree" : "plant",
            asset.shapes[variant],
            `The model of the asset ${describe(asset.name)}`,
          ),
    );
    let atlas: SurfaceImage | undefined;
    let material: Material | undefined;
    if (grown.some(Boolean)) {
      const { side, texels } = yield* this.#order("plantAtlas", undefined, "The plants' texture");
      atlas = { width: side, height: side, texels };
      const texture = this.#own(createTexture("plants", atlas, scene));
      yield;
      material = this.#own(createPlantMaterial(texture, scene));
    }

    const trees = new Map<Model, Surface[]>();
    const reader = this.#parts.OwnModelReader && this.#own(new this.#parts.OwnModelReader(this.#parts));
    for (const [index, { asset }] of models.entries()) {
      const plant = grown[index] && (yield* grown[index]);
      if (plant && material) {
        const lods = plant.lods.map((lod) => [{ ...lod, material }]);
        const model = (this.models[index] = createModel(asset, lods));
        // The coarsest level is the one that an impostor must match.
        const coarsest = {
          ...plant.lods[plant.lods.length - 1],
          image: atlas,
          mask: atlas,
          cutoff: ALPHA_CUTOFF,
        };
        if (asset.kind === "tree") trees.set(model, [coarsest]);
      } else if (reader) {
        const model = (this.models[index] = yield* this.#readOwn(index, reader));
        if (model && asset.kind === "tree" && !trees.has(model))
          trees.set(model, yield* reader.surfacesOf(model, new Timeout(TIMEOUT_MS)));
      }
      yield;
    }
    reader?.dispose();
    return this.#bake(trees, trees.size > 0 ? this.#createImpostors() : undefined);
  }

  dispose(): void {
    for (const cleanUp of this.#cleanUps.splice(0).reverse()) cleanUp();
    this.models.length = 0;
    this.far = undefined;
  }

  #own<Thing extends { dispose(): void }>(thing: Thing): Thing {
    this.#cleanUps.push(() => thing.dispose());
    return thing;
  }

  /** Starts a job at once, and returns the steps that wait for it. */
  #order<Kind extends JobKind>(kind: Kind, input: InputOf<Kind>, subject: string): Steps<ResultOf<Kind>> {
    const results: ResultOf<Kind>[] = [];
    this.#cleanUps.push(
      this.#parts.runJob({ kind, input, subject, onDone: (result) => results.push(result) }),
    );
    return (function* () {
      yield () => results.length > 0;
      return results[0];
    })();
  }

  *#readOwn(index: number, reader: OwnModelReader): Steps<Model | undefined> {
    const { asset, variant } = this.#parts.models[index];
    if (!Object.hasOwn(this.#parts.assets, asset.name)) return undefined;
    if (variant > 0) return this.models[index - variant];
    try {
      const model = yield* reader.read(asset, this.#parts.assets[asset.name]);
      for (const { material } of model.lods.flat()) addPlantPlugin(material);
      return model;
    } catch (cause) {
      const message = `The model of the asset ${describe(asset.name)} could not be read: ${messageOf(cause)}`;
      this.#parts.report(
        cause instanceof WorldError ? cause : new WorldError("invalid-argument", message, { cause }),
      );
      return undefined;
    }
  }

  #createImpostors(): Impostors {
    const { scene, models } = this.#parts;
    const clear = this.#own(createTexture("impostors to come", CLEAR, scene));
    const impostors = {
      colors: clear,
      normals: clear,
      frames: new Float32Array(4 * models.length),
      tileSide: 1,
    };
    const material = this.#own(createImpostorMaterial(impostors, scene));
    this.#own(castImpostors(material, impostors, (error) => this.#parts.report(error)));
    this.far = { material, impostors };
    return impostors;
  }

  *#bake(trees: ReadonlyMap<Model, Surface[]>, impostors: Impostors | undefined): Steps {
    if (!impostors) return;
    const atlas = yield* this.#order("impostors", [...trees.values()], "The trees' impostors");
    const upload = (name: string, texels: Uint8Array): BaseTexture => {
      const texture = this.#own(createTexture(name, { ...atlas, texels }, this.#parts.scene));
      texture.anisotropicFilteringLevel = 1;
      return texture;
    };
    const colors = upload("impostor colours", atlas.colors);
    yield;
    const normals = upload("impostor normals", atlas.normals);
    Object.assign(impostors, { colors, normals, tileSide: atlas.tileSide });
    const baked = [...trees.keys()];
    this.models.forEach((model, index) => {
      const place = baked.findIndex((tree) => tree === model);
      if (place < 0) return;
      const { radius, middle, halfHeight } = atlas.frames[place];
      impostors.frames.set([radius, middle, halfHeight, place], 4 * index);
    });
  }
}
