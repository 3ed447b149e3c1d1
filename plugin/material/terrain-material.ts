import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import type { ResolvedMaterial } from "../../src/terrain/materials.js";
import { createGrainTexture } from "./grain.js";
import { SplatPlugin } from "./splat-plugin.js";

export interface TerrainMaterial {
  readonly material: PBRMaterial;
  readonly plugin: SplatPlugin;
  dispose(): void;
}

export function createTerrainMaterial(scene: Scene, materials: readonly ResolvedMaterial[]): TerrainMaterial {
  const material = new PBRMaterial("terrain", scene);
  material.metallic = 0;
  material.roughness = 1;
  // Earth and grass shade their own glints; at full strength they look wet against the sun.
  material.metallicF0Factor = 0.2;
  // The normals that matter are per pixel.
  material.forceIrradianceInFragment = true;
  material.doNotSerialize = true;

  const grain = createGrainTexture(scene);
  return {
    material,
    plugin: new SplatPlugin(material, materials, grain),
    dispose() {
      grain.dispose();
      material.dispose();
    },
  };
}
