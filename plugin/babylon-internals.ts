/** The private names of Babylon's that the plugin uses, apart from those of physics. */
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { CascadedShadowGenerator } from "@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.pure.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import type { Geometry } from "@babylonjs/core/Meshes/geometry.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";

interface DepthRenderer {
  readonly isPacked: boolean;
  readonly _storeNonLinearDepth?: boolean;
  readonly _storeCameraSpaceZ?: boolean;
  getDepthMap(): { readonly renderPassId: number };
}

export const DEPTH_FORMATS = { linear: 1, nonLinear: 2, viewZ: 3, negativeViewZ: 4 } as const;

const NONE: readonly never[] = [];

/** Those that `scene.enableDepthRenderer` made. */
function depthRenderersOf(scene: Scene): readonly DepthRenderer[] {
  const renderers = (scene as unknown as { _depthRenderer?: Record<string, DepthRenderer> })._depthRenderer;
  return renderers ? Object.values(renderers) : NONE;
}

function formatOf(scene: Scene, renderer: DepthRenderer): number {
  if (renderer.isPacked) return 0;
  if (!renderer._storeCameraSpaceZ)
    return DEPTH_FORMATS[renderer._storeNonLinearDepth ? "nonLinear" : "linear"];
  if (scene.activeCamera?.mode === Constants.ORTHOGRAPHIC_CAMERA) return 0;
  return DEPTH_FORMATS[scene.useRightHandedSystem ? "negativeViewZ" : "viewZ"];
}

/** The render passes of the depth maps whose format the plants' shaders can write. */
export function depthPassesOf(scene: Scene): readonly number[] {
  const renderers = depthRenderersOf(scene);
  if (renderers.length === 0) return NONE;
  return renderers
    .filter((renderer) => formatOf(scene, renderer) > 0)
    .map((renderer) => renderer.getDepthMap().renderPassId);
}

/** One of `DEPTH_FORMATS`, or 0. */
export function depthFormatOf(scene: Scene, pass: number): number {
  const renderer = depthRenderersOf(scene).find((renderer) => renderer.getDepthMap().renderPassId === pass);
  return renderer ? formatOf(scene, renderer) : 0;
}

/** How far from the camera each cascade ends. */
export function cascadeEndsOf(generator: CascadedShadowGenerator): readonly number[] {
  return (generator as unknown as { _viewSpaceFrustumsZ?: number[] })._viewSpaceFrustumsZ ?? NONE;
}

/** Whether the GPU decodes the texture from sRGB as it reads it. */
export function isSrgbBuffer(texture: BaseTexture | undefined): boolean {
  return texture?.getInternalTexture()?._useSRGBBuffer ?? false;
}

/** The copy of the vertices that picking and Babylon's own collisions read, once one of them has run. */
export function pickedPointsOf(geometry: Geometry): readonly Vector3[] | null {
  return geometry._positions;
}

/** Babylon's own collisions keep the vertices in world space. */
export function forgetCollisionPoints(subMesh: SubMesh): void {
  subMesh._lastColliderWorldVertices = null;
}

export function forgetWireframe(subMesh: SubMesh): void {
  subMesh._rebuild();
}
