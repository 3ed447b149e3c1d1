/** What all meshes of a stream need, since they are hidden, refilled and moved while the scene goes on. */
import { PickingInfo } from "@babylonjs/core/Collisions/pickingInfo.js";
import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { ignorePerformancePriority } from "./babylon-internals.js";
import { DrawLists } from "./draw-lists.js";

/**
 * Picks miss the mesh while it is disabled. They miss one that is not made pickable here until the game makes it so. Babylon would
 * leave both checks to the pick's predicate, which a game writes for its own meshes.
 */
export function prepareStreamedMesh(mesh: Mesh, { isPickable }: { isPickable: boolean }): void {
  mesh.doNotSerialize = true;
  // A scene's performance priority may have turned these around.
  mesh.isPickable = isPickable;
  mesh.alwaysSelectAsActiveMesh = false;
  const intersects = mesh.intersects.bind(mesh);
  mesh.intersects = (...query) =>
    mesh.isEnabled() && (isPickable || mesh.isPickable) ? intersects(...query) : new PickingInfo();
  DrawLists.add(mesh);
}

/**
 * Under a frozen material each mesh would keep the shader of the moment when it was made, and the first are made before there is
 * a shadow to receive.
 */
export function prepareStreamedMaterial(material: Material): void {
  material.doNotSerialize = true;
  ignorePerformancePriority(material);
}
