import { RegisterVertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.pure.js";
import { RegisterEnginesExtensionsEngineRawTexture } from "@babylonjs/core/Engines/Extensions/engine.rawTexture.pure.js";
import { RegisterEnginesExtensionsEngineReadTexture } from "@babylonjs/core/Engines/Extensions/engine.readTexture.pure.js";
import { RegisterEnginesExtensionsEngineRenderTarget } from "@babylonjs/core/Engines/Extensions/engine.renderTarget.pure.js";
import { RegisterPbrMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.pure.js";
import { RegisterTexture } from "@babylonjs/core/Materials/Textures/texture.pure.js";
import { RegisterMesh } from "@babylonjs/core/Meshes/mesh.pure.js";

/**
 * Babylon's pure modules have no side effects, so what drawing needs from them is switched on here. Safe to repeat.
 * WebGPU's raw textures come with `WebGPUEngine`; naming them here would put that engine into every game's bundle.
 */
export function registerBabylonParts(engine: AbstractEngine): void {
  RegisterVertexBuffer();
  RegisterMesh();
  RegisterTexture();
  RegisterPbrMaterial();
  if (engine.isWebGPU) return;
  RegisterEnginesExtensionsEngineRawTexture();
  RegisterEnginesExtensionsEngineRenderTarget();
  RegisterEnginesExtensionsEngineReadTexture();
}
