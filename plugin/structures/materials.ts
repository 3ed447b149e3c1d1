import { Constants } from "@babylonjs/core/Engines/constants.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import type { SurfaceName } from "../../src/generators/structures/recipe.js";
import { finishOf, paintSurface, SURFACE_ALBEDO } from "../../src/generators/structures/surfaces.js";
import { createTexture } from "../create-texture.js";
import { prepareStreamedMaterial } from "../streamed-mesh.js";

/** One material for each kind of surface, made when a section first needs it. */
export class StructureMaterials {
  readonly #scene: Scene;
  readonly #materials = new Map<SurfaceName, PBRMaterial>();

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  *of(surface: SurfaceName): Generator<void, PBRMaterial> {
    const known = this.#materials.get(surface);
    if (known) return known;
    const image = yield* paintSurface(surface);
    yield;
    // Another section may have asked for it meanwhile.
    if (this.#materials.has(surface)) return yield* this.of(surface);
    const material = new PBRMaterial(`structure ${surface}`, this.#scene);
    const texture = (material.albedoTexture = createTexture(material.name, image, this.#scene));
    texture.wrapU = texture.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
    material.albedoColor.set(1 / SURFACE_ALBEDO, 1 / SURFACE_ALBEDO, 1 / SURFACE_ALBEDO);
    const { metallic, roughness } = finishOf(surface);
    material.metallic = metallic;
    material.roughness = roughness;
    material.metallicF0Factor = metallic > 0 ? 1 : 0.25;
    prepareStreamedMaterial(material);
    if (surface === "leaves") {
      texture.hasAlpha = true;
      material.backFaceCulling = false;
      material.transparencyMode = PBRMaterial.PBRMATERIAL_ALPHATEST;
    }
    this.#materials.set(surface, material);
    return material;
  }

  clear(): void {
    for (const material of this.#materials.values()) {
      material.albedoTexture?.dispose();
      material.dispose();
    }
    this.#materials.clear();
  }
}
