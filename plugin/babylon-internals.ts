/** The private names of Babylon's that the plugin uses, apart from those of physics. */
import type { Camera } from "@babylonjs/core/Cameras/camera.pure.js";
import type { CascadedShadowGenerator } from "@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.pure.js";
import type { DrawWrapper } from "@babylonjs/core/Materials/drawWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import type { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.pure.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { Geometry } from "@babylonjs/core/Meshes/geometry.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.pure.js";
import type { SmartArray } from "@babylonjs/core/Misc/smartArray.js";
import type { RenderingManager } from "@babylonjs/core/Rendering/renderingManager.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";

const NONE: readonly never[] = [];
const SUB_MESH_LISTS = [
  "_opaqueSubMeshes",
  "_alphaTestSubMeshes",
  "_transparentSubMeshes",
  "_depthOnlySubMeshes",
] as const;

export function areActiveMeshesFrozen(scene: Scene): boolean {
  return scene._activeMeshesFrozen;
}

/** The camera is `scene.activeCamera` inside the action, as it is while a frame graph's task draws. No listener hears of that. */
export function withActiveCamera<Result>(camera: Camera, action: () => Result): Result {
  const scene = camera.getScene();
  const before = scene._activeCamera;
  scene._activeCamera = camera;
  try {
    return action();
  } finally {
    scene._activeCamera = before;
  }
}

/** What a rendering manager draws. */
export function subMeshListsOf(manager: RenderingManager): SmartArray<SubMesh>[] {
  const groups = manager.renderingGroups as unknown as Record<string, SmartArray<SubMesh>>[];
  return groups.flatMap((group) => SUB_MESH_LISTS.map((name) => group[name]));
}

/** A rendering manager that keeps its lists between frames takes no submesh that has this mark. */
export function markDispatched(subMesh: SubMesh, isDispatched: boolean): void {
  subMesh._wasDispatched = isDispatched;
}

/** Disposing a mesh inside the action leaves the scene's active meshes and rendering groups as they are. */
export function keepDrawLists(scene: Scene, action: () => void): void {
  const flags = scene as unknown as { _preventFreeActiveMeshesAndRenderingGroups: boolean };
  const before = flags._preventFreeActiveMeshesAndRenderingGroups;
  flags._preventFreeActiveMeshesAndRenderingGroups = true;
  try {
    action();
  } finally {
    flags._preventFreeActiveMeshesAndRenderingGroups = before;
  }
}

/** A frozen mesh is drawn even while it is disabled, and never in a render pass that is new to it. */
export function preventFreezing(mesh: AbstractMesh): void {
  mesh._freeze = () => undefined;
}

/** A scene's performance priority would freeze the material as soon as one of its shaders is ready. */
export function ignorePerformancePriority(material: Material): void {
  Object.assign(material, { _checkScenePerformancePriority: () => undefined });
}

/** A frozen mesh chooses no shader for a new submesh until this is called. */
export function forgetMaterial(mesh: Mesh): void {
  (
    mesh as unknown as { _internalMeshDataInfo: { _effectiveMaterial: null } }
  )._internalMeshDataInfo._effectiveMaterial = null;
}

/** Each shader that is chosen for the submesh, in any render pass, goes through `replace` first. */
export function replaceEffects(
  subMesh: SubMesh,
  replace: (effect: Effect, draw: DrawWrapper) => Effect,
): void {
  const getWrapper = subMesh._getDrawWrapper.bind(subMesh);
  subMesh._getDrawWrapper = (...query): DrawWrapper | undefined => {
    const wrapper = getWrapper(...query);
    if (wrapper && !Object.hasOwn(wrapper, "setEffect")) {
      const setEffect = wrapper.setEffect.bind(wrapper);
      wrapper.setEffect = (effect, ...rest) => setEffect(effect && replace(effect, wrapper), ...rest);
    }
    return wrapper;
  };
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

/** Every pass asks for a mesh's instances before it draws the mesh. While `isSkipped` says so, the answer is that there is nothing to draw. */
export function skipDraws(mesh: Mesh, isSkipped: () => boolean): void {
  const getBatch = mesh._getInstancesRenderList.bind(mesh);
  const nothing = { mustReturn: true } as ReturnType<typeof getBatch>;
  mesh._getInstancesRenderList = (...query) => (isSkipped() ? nothing : getBatch(...query));
}

/** The prepass and the geometry buffer then take the mesh's present matrix as its last one too. */
export function forgetMotion(mesh: Mesh): void {
  const { geometryBufferRenderer } = mesh.getScene() as Partial<Scene>;
  geometryBufferRenderer?._previousTransformationMatrices[mesh.uniqueId]?.world.copyFrom(
    mesh.getWorldMatrix(),
  );
  for (const part of mesh.subMeshes) {
    const material = part.getMaterial() as Partial<PBRMaterial> | null;
    material?.prePassConfiguration?.previousWorldMatrices[mesh.uniqueId]?.copyFrom(mesh.getWorldMatrix());
  }
}
