import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.pure.js";
import { isWaterLayer } from "../../src/terrain/stages.js";
import type { LookParts } from "../look.js";
import type { GroundTextures } from "../surface/ground-textures.js";
import { prepareStreamedMaterial } from "../streamed-mesh.js";
import { WaterMesh } from "./water-mesh.js";
import { WaterPlugin, type MirrorImage } from "./water-plugin.js";

const MAX_SPARES = 48;
/** That of low quality. */
const LEAST_MIRRORED_DETAIL = 70;

/** Owns the water's material and its spare meshes. It makes nothing until one of them is asked for. */
export class WaterPool {
  /** For the camera that is being drawn. */
  mirror: MirrorImage | undefined;
  readonly #parts: LookParts;
  readonly #textures: () => GroundTextures;
  readonly #spares: WaterMesh[] = [];
  #look: { material: PBRMaterial; plugin: WaterPlugin } | undefined;

  constructor(parts: LookParts, textures: () => GroundTextures) {
    this.#parts = parts;
    this.#textures = textures;
  }

  /** Whether the world may have water anywhere. */
  get isNeeded(): boolean {
    const { water, terrain } = this.#parts.definition;
    return water.seaLevel !== undefined || terrain.some(isWaterLayer);
  }

  get wantsMirror(): boolean {
    return this.#parts.settings.detailDistance > LEAST_MIRRORED_DETAIL;
  }

  get material(): PBRMaterial {
    if (this.#look) return this.#look.material;
    const textures = this.#textures();
    const material = new PBRMaterial("water", this.#parts.scene);
    material.metallic = 0;
    material.roughness = 0.14;
    material.indexOfRefraction = 1.33;
    material.transparencyMode = PBRMaterial.PBRMATERIAL_ALPHABLEND;
    material.forceIrradianceInFragment = true;
    material.backFaceCulling = false;
    // Far away the depth buffer cannot tell it from its bed. Where that is dry, the water has no opacity.
    material.zOffsetUnits = -4;
    prepareStreamedMaterial(material);
    this.#look = { material, plugin: new WaterPlugin(material, this.#parts, textures, this) };
    return material;
  }

  /** A spare, to compile the shader on before any water comes into view. */
  get model(): WaterMesh {
    const mesh = this.take();
    this.giveBack(mesh);
    return mesh;
  }

  get hasSurplus(): boolean {
    return this.#spares.length > MAX_SPARES;
  }

  onFrame(): void {
    this.#look?.plugin.onFrame();
  }

  /** A disabled mesh. */
  take(): WaterMesh {
    let spare = this.#spares.pop();
    // A game that clears its scene disposes our meshes with its own.
    while (spare?.isDisposed()) spare = this.#spares.pop();
    return spare ?? new WaterMesh(this.material);
  }

  giveBack(mesh: WaterMesh): void {
    mesh.setEnabled(false);
    this.#spares.push(mesh);
  }

  disposeSpare(): void {
    this.#spares.pop()?.dispose();
  }

  dispose(): void {
    for (const mesh of this.#spares.splice(0)) mesh.dispose();
    this.#look?.material.dispose();
    this.#look = undefined;
  }
}
