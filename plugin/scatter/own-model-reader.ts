/** All that only a game with meshes of its own downloads. */
import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { describe, messageOf } from "../../src/base/errors.js";
import { loadModule } from "../../src/base/load-module.js";
import type { ScatterAsset } from "../../src/features/scatter/assets.js";
import type { SurfaceImage } from "../../src/generators/impostor-image.js";
import type { Surface } from "../../src/generators/impostor-raster.js";
import type { LookParts } from "../look.js";
import { Timeout } from "../timeout.js";
import { ImageReader } from "./image-reader.js";
import type { Steps } from "./model-loader.js";
import type { Model } from "./model.js";
import { hasLevels, readOwnModel } from "./own-models.js";
import { surfaceOf, texturesOf } from "./own-surfaces.js";

/** The colour of a game's texture that cannot be read, unless its asset has one. */
const LEAF_GREEN = "#4f7030";
/** A tree of up to this many triangles needs no levels of detail. */
const LIGHT_TREE = 2000;
const LEVELS_TIMEOUT_MS = 30_000;

export class OwnModelReader {
  readonly #parts: LookParts;
  readonly #images = new Map<BaseTexture, SurfaceImage | undefined>();
  #reader: ImageReader | undefined;

  constructor(parts: LookParts) {
    this.#parts = parts;
  }

  /** A heavy tree without levels of detail gets them from a worker. If that fails, it is drawn whole. */
  *read(asset: ScatterAsset, own: Mesh | AssetContainer): Steps<Model> {
    const model = yield* readOwnModel(asset, own);
    const triangles = model.lods[0].reduce((sum, { indices }) => sum + indices.length / 3, 0);
    if (asset.kind !== "tree" || triangles <= LIGHT_TREE || hasLevels(own)) return model;
    let outcome: Model | string | undefined;
    loadModule("levels of detail", () => import("./own-levels.js"))
      .then(({ withLevels }) => withLevels(model, triangles))
      .then(
        (made) => (outcome = made),
        (error) => (outcome = messageOf(error)),
      );
    const timeout = new Timeout(LEVELS_TIMEOUT_MS);
    yield () => outcome !== undefined || timeout.hasExpired();
    if (typeof outcome === "object") return outcome;
    this.#parts.warn(
      `The asset ${describe(asset.name)} is drawn without levels of detail. ${outcome ?? "They took too long."}`,
    );
    return model;
  }

  /** What its impostor is baked from. It waits for the textures until the timeout. */
  *surfacesOf({ asset, lods }: Model, timeout: Timeout): Steps<Surface[]> {
    const parts = lods[lods.length - 1];
    const images = this.#images;
    const hasGpu = Boolean(this.#parts.scene.getEngine().getRenderingCanvas());
    for (const { texture, channel } of hasGpu ? parts.flatMap(texturesOf) : []) {
      if (images.has(texture)) continue;
      const reader = (this.#reader ??= new ImageReader(this.#parts.scene));
      yield () => reader.canRead(texture) || texture.loadingError || timeout.hasExpired();
      const keep = (image?: SurfaceImage): unknown => images.set(texture, image);
      if (reader.canRead(texture)) reader.read({ texture, channel }).then(keep, () => keep());
      else keep();
      yield () => images.has(texture) || timeout.hasExpired();
      if (images.get(texture)) continue;
      this.#parts.warn(
        `The texture ${describe(texture.name)} of the asset ${describe(asset.name)} cannot be read back, ` +
          "so its impostors take the asset's `color` and have no cut-outs. Did it fail to load?",
      );
    }
    const standIn = Color3.FromHexString(
      asset.color === "#ffffff" ? LEAF_GREEN : asset.color,
    ).toLinearSpace();
    return parts.map((part) => surfaceOf(part, images, standIn));
  }

  dispose(): void {
    this.#reader?.dispose();
    this.#reader = undefined;
    this.#images.clear();
  }
}
