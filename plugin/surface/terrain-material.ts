import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.pure.js";
import type { LookParts } from "../look.js";
import { prepareStreamedMaterial } from "../streamed-mesh.js";
import { GroundTextures } from "./ground-textures.js";
import type { OwnMaterials } from "./own-materials.js";
import { SplatPlugin } from "./splat-plugin.js";

export interface TerrainMaterial {
  readonly material: PBRMaterial;
  readonly plugin: SplatPlugin;
  readonly textures: GroundTextures;
  dispose(): void;
}

export function createTerrainMaterial(parts: LookParts, own: OwnMaterials): TerrainMaterial {
  const material = new PBRMaterial("terrain", parts.scene);
  material.metallic = 0;
  material.roughness = 1;
  // The normals that matter are per pixel.
  material.forceIrradianceInFragment = true;
  prepareStreamedMaterial(material);

  const textures = new GroundTextures(parts, own);
  return {
    material,
    plugin: new SplatPlugin(material, parts, textures),
    textures,
    dispose() {
      textures.dispose();
      material.dispose();
    },
  };
}
