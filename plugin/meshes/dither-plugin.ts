/** Fades levels of detail by leaving pixels out, so that opaque materials stay opaque and need no sorting. */
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.pure.js";
import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.pure.js";
import type { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.pure.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";

const NAME = "WorldstreamDither";
/** The materials whose shaders have the hooks. */
const HOOKED = /^(PBR|OpenPBR|Standard)/;

/** A mesh draws the pixels whose noise, from 0 to 1, is at least `from` and less than `to`. */
export interface DitherRange {
  from: number;
  to: number;
}

/** Only these meshes get a shader that discards. */
export const ditherRanges = /* @__PURE__ */ new WeakMap<AbstractMesh, DitherRange>();

const GLSL = {
  CUSTOM_FRAGMENT_DEFINITIONS: "\n#ifdef LOD_DITHER\nuniform vec2 lodDither;\n#endif\n",
  CUSTOM_FRAGMENT_MAIN_END: `
#ifdef LOD_DITHER
float lodNoise=fract(52.9829189*fract(dot(gl_FragCoord.xy,vec2(0.06711056,0.00583715))));
if (lodNoise<lodDither.x || lodNoise>=lodDither.y) discard;
#endif
`,
};
const WGSL = {
  CUSTOM_FRAGMENT_DEFINITIONS: "\n#ifdef LOD_DITHER\nuniform lodDither: vec2f;\n#endif\n",
  CUSTOM_FRAGMENT_MAIN_END: `
#ifdef LOD_DITHER
let lodNoise=fract(52.9829189*fract(dot(fragmentInputs.position.xy,vec2f(0.06711056,0.00583715))));
if (lodNoise<uniforms.lodDither.x || lodNoise>=uniforms.lodDither.y) { discard; }
#endif
`,
};

class DitherPlugin extends MaterialPluginBase {
  constructor(material: Material) {
    super(material, NAME, 220, { LOD_DITHER: false });
    this.doNotSerialize = true;
    this.registerForExtraEvents = true;
    this._enable(true);
  }

  override getClassName(): string {
    return "WorldstreamDitherPlugin";
  }

  override isCompatible(): boolean {
    return true;
  }

  override prepareDefines(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
    defines.LOD_DITHER = ditherRanges.has(mesh);
  }

  override getUniforms(): ReturnType<MaterialPluginBase["getUniforms"]> {
    return { externalUniforms: ["lodDither"] };
  }

  override hardBindForSubMesh(
    _uniforms: UniformBuffer,
    _scene: Scene,
    _engine: AbstractEngine,
    subMesh: SubMesh,
  ): void {
    const range = ditherRanges.get(subMesh.getRenderingMesh());
    if (range) subMesh.effect?.setFloat2("lodDither", range.from, range.to);
  }

  override getCustomCode(stage: string, language?: ShaderLanguage): Record<string, string> | null {
    return stage === "vertex" ? null : language === ShaderLanguage.WGSL ? WGSL : GLSL;
  }
}

/** Returns whether the material, or each part of a `MultiMaterial`, can fade. A material keeps its plugin for good. */
export function addDither(material: Material): boolean {
  const parts = (
    (material as Partial<Pick<MultiMaterial, "subMaterials">>).subMaterials ?? [material]
  ).filter((part) => !!part);
  if (!parts.every((part) => HOOKED.test(part.getClassName()))) return false;
  for (const part of parts) if (!part.pluginManager?.getPlugin(NAME)) new DitherPlugin(part);
  return true;
}
