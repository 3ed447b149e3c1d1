/** Gives a mesh a material for each group of its geometry. */
import { Material } from "@babylonjs/core/Materials/material.pure.js";
import { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.pure.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { SubMesh } from "@babylonjs/core/Meshes/subMesh.pure.js";
import { groupsOf, type MeshGeometry, type MeshMaterial } from "../../src/base/mesh-geometry.js";
import { toMaterial } from "./to-material.js";

/** For a group that has no material. */
const PLAIN: MeshMaterial = { color: "#c8c8c8" };

/** `indexOf` gives a group's place in the mesh's `MultiMaterial`. */
export function divide(mesh: Mesh, geometry: MeshGeometry, indexOf: (group: string) => number): void {
  mesh.releaseSubMeshes();
  for (const { name, start, count } of groupsOf(geometry))
    if (count > 0) SubMesh.CreateFromIndices(indexOf(name), start, count, mesh);
}

/** A clone shares its original's material, which must last as long as either does. */
function disposeWithLastUser(mesh: AbstractMesh, material: Material, dispose: () => void): void {
  mesh.onDisposeObservable.addOnce(() => {
    const heir = material
      .getBindedMeshes()
      .find((other) => other !== mesh && !other.isDisposed() && !other.isAnInstance);
    if (heir) disposeWithLastUser(heir, material, dispose);
    else dispose();
  });
}

/** Materials that are made here go with the mesh. A geometry without groups or materials leaves the mesh without any. */
export function paint(
  mesh: Mesh,
  names: readonly string[],
  given: ReadonlyMap<string, Material | MeshMaterial>,
  hasGroups: boolean,
): void {
  if (!hasGroups && !given.has(names[0])) return;
  const scene = mesh.getScene();
  const made = new Map<MeshMaterial, Material>();
  const materials = names.map((name) => {
    const one = given.get(name) ?? PLAIN;
    if (one instanceof Material) return one;
    if (!made.has(one)) made.set(one, toMaterial(one, scene, name));
    return made.get(one) as Material;
  });
  const multi = names.length > 1 ? new MultiMaterial(mesh.name, scene) : undefined;
  if (multi) multi.subMaterials = materials;
  mesh.material = multi ?? materials[0];
  if (!multi && made.size === 0) return;
  // Textures that the game adds later are its own.
  const own = [...made.values()].flatMap((material) => [material, ...material.getActiveTextures()]);
  disposeWithLastUser(mesh, multi ?? materials[0], () => {
    multi?.dispose();
    for (const one of own) one.dispose();
  });
}
