/** Keeps a level of detail out of the passes that its settings exclude. */
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import type { LodLevelSettings } from "../../src/generators/simplifying/lod-chain.js";
import { forgetMotion, skipDraws } from "../babylon-internals.js";

function isShadowPass(scene: Scene, pass: number): boolean {
  for (const light of scene.lights) {
    for (const generator of light.getShadowGenerators()?.values() ?? [])
      if (generator.getShadowMap()?.renderPassIds.includes(pass)) return true;
  }
  return false;
}

function isProbePass({ reflectionProbes = [] }: Partial<Scene>, pass: number): boolean {
  return reflectionProbes.some(({ cubeTexture }) => cubeTexture.renderPassIds.includes(pass));
}

export function limitPasses(
  mesh: Mesh,
  { castsShadows, isInProbes, hasMotionVectors }: Required<LodLevelSettings>,
): void {
  if (castsShadows && isInProbes && hasMotionVectors) return;
  const scene = mesh.getScene();
  skipDraws(mesh, () => {
    const pass = scene.getEngine().currentRenderPassId;
    if (!hasMotionVectors) forgetMotion(mesh);
    return (!castsShadows && isShadowPass(scene, pass)) || (!isInProbes && isProbePass(scene, pass));
  });
}
