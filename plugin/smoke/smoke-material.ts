import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { ShaderMaterial } from "@babylonjs/core/Materials/shaderMaterial.pure.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import type { Vec3 } from "../../src/base/geometry.js";
import { linearColor } from "../../src/base/portable.js";
import type { ResolvedSmoke } from "../../src/features/smoke/schema.js";
import { drawingCameraOf } from "../cameras.js";
import { prepareStreamedMaterial } from "../streamed-mesh.js";
import { createBillows, NOISE_SIDE } from "./billows.js";
import { bindSceneLight } from "./scene-light.js";
import { ATTRIBUTES, BILLOW_SIZE, MATRICES, SAMPLERS, smokeSources, VECTORS } from "./smoke-shader.js";

/** The noise's velocity in metres a second, and how fast its finer parts roll. */
const DRIFTS = { smokeOpenDrift: [0.1, 1.7, 0.05, 0.5], smokeCaveDrift: [0.13, 0.1, 0.07, 0.2] };

/** What the shader needs to know besides the scene. */
export interface SmokeState {
  readonly look: ResolvedSmoke;
  readonly atlas: BaseTexture;
  readonly cellSize: number;
  /** The low corner of the box that the instances count their bricks from. */
  readonly origin: Vec3;
  readonly seconds: number;
}

const [toWorld, turn, toClip] = /* @__PURE__ */ [0, 1, 2].map(() => new Matrix());
const eye = /* @__PURE__ */ new Vector3();

/** It takes the view from the scene's matrices, which a mirror changes too. Positions are made relative to the eye here, in doubles. */
function bindView(effect: Effect, scene: Scene, { origin, cellSize, atlas }: SmokeState): void {
  const [view, projection] = [scene.getViewMatrix(), scene.getProjectionMatrix()];
  view.invertToRef(toWorld).getTranslationToRef(eye);
  effect.setMatrix(
    "smokeToClip",
    turn.copyFrom(view).setTranslationFromFloats(0, 0, 0).multiplyToRef(projection, toClip),
  );
  effect.setFloat4("smokeOrigin", origin.x - eye.x, origin.y - eye.y, origin.z - eye.z, cellSize);
  const [{ m }, sign] = [toWorld, scene.useRightHandedSystem ? -1 : 1];
  const isOrthographic = projection.m[11] === 0;
  effect.setFloat4("smokeForward", sign * m[8], sign * m[9], sign * m[10], Number(isOrthographic));
  const [scale, shift] = scene.getEngine().isNDCHalfZRange ? [1, 0] : [0.5, 0.5];
  effect.setFloat4("smokeLens", drawingCameraOf(scene)?.minZ ?? 0, scale, shift, 1 / atlas.getSize().height);
}

function bindLook(effect: Effect, { look, seconds }: SmokeState): void {
  const [red, green, blue] = linearColor(look.color);
  effect.setFloat4("smokeLook", red, green, blue, 1 / look.clarity);
  for (const [name, speeds] of Object.entries(DRIFTS)) {
    const [x, y, z] = eye
      .asArray()
      .map((along, axis) => ((along - speeds[axis] * seconds) / BILLOW_SIZE) % NOISE_SIDE);
    effect.setFloat4(name, x, y, z, (speeds[3] * seconds) % NOISE_SIDE);
  }
}

/** `stateOf` is asked at each draw. Disposing the material disposes its noise. */
export function createSmokeMaterial(scene: Scene, stateOf: () => SmokeState): ShaderMaterial {
  const { isWebGPU } = scene.getEngine();
  const material = new ShaderMaterial("smoke", scene, smokeSources(isWebGPU), {
    attributes: [...ATTRIBUTES],
    uniforms: [...MATRICES, ...VECTORS],
    samplers: [...SAMPLERS],
    needAlphaBlending: true,
    useClipPlane: false,
    shaderLanguage: isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL,
  });
  material.alphaMode = Constants.ALPHA_PREMULTIPLIED_PORTERDUFF;
  material.backFaceCulling = false;
  material.disableDepthWrite = true;
  prepareStreamedMaterial(material);
  const billows = createBillows(scene);
  material.onDisposeObservable.add(() => billows.dispose());
  material.onBindObservable.add((mesh: AbstractMesh) => {
    const [{ effect }, state] = [mesh.subMeshes[0], stateOf()];
    if (!effect) return;
    effect.setTexture("smokeAtlas", state.atlas);
    effect.setTexture("smokeBillows", billows);
    bindView(effect, scene, state);
    bindLook(effect, state);
    bindSceneLight(effect, scene, mesh.lightSources, eye);
  });
  return material;
}
