import { Material } from "@babylonjs/core/Materials/material.pure.js";
import { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { SubMesh } from "@babylonjs/core/Meshes/subMesh.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { checkObject, checkOptions } from "../../src/base/arguments.js";
import { groupsOf, type MeshGeometry, type MeshMaterial } from "../../src/base/mesh-geometry.js";
import { finish } from "../../src/base/steps.js";
import { readMaterial } from "../../src/generators/meshes/read-material.js";
import { readMesh, type MeshInput } from "../../src/generators/meshes/read-mesh.js";
import { registerBabylonParts } from "../register.js";
import { addCollider, checkCollider, type ColliderOptions } from "./collider.js";
import { fillMesh } from "./fill-mesh.js";
import { checkScene, toMaterial } from "./to-material.js";

/** The options of `toMesh`. */
export interface ToMeshOptions extends ColliderOptions {
  /** Default: "geometry". */
  name?: string;
  /** By the name of a group. They take the place of the geometry's own. */
  materials?: Readonly<Record<string, Material | MeshMaterial>>;
}

type Given = Material | MeshMaterial | undefined;

/** Materials that are made here go with the mesh. */
function paint(mesh: Mesh, geometry: MeshGeometry, given: readonly Given[]): void {
  const scene = mesh.getScene();
  const groups = groupsOf(geometry);
  const made = new Map<Given, Material>();
  const materials = given.map((one = geometry.groups && PLAIN, index) => {
    if (!one || one instanceof Material) return one ?? null;
    if (!made.has(one)) made.set(one, toMaterial(one, scene, groups[index].name));
    return made.get(one) as Material;
  });
  mesh.onDisposeObservable.addOnce(() => made.forEach((material) => material.dispose(false, true)));
  if (groups.length === 1) return void (mesh.material = materials[0]);

  const all = (mesh.material = new MultiMaterial(mesh.name, scene));
  all.subMaterials = materials;
  mesh.onDisposeObservable.addOnce(() => all.dispose());
  mesh.releaseSubMeshes();
  groups.forEach(({ start, count }, index) => SubMesh.CreateFromIndices(index, start, count, mesh));
}

/** For a group that has no material. */
const PLAIN: MeshMaterial = { color: "#c8c8c8" };

/**
 * An ordinary mesh that stands at the geometry's origin and shares its arrays, with a material for each group. It is the caller's to
 * dispose. A text in place of the options is its name.
 */
export function toMesh(geometry: MeshInput, scene: Scene, options: string | ToMeshOptions = {}): Mesh {
  const checked = readMesh(geometry, "geometry");
  checkScene(scene);
  const settings: ToMeshOptions = typeof options === "string" ? { name: options } : options;
  const { name = "geometry", materials = {} } = checkOptions(settings, {
    name: true,
    materials: true,
    collider: true,
    mass: true,
  });
  const byName = new Map(
    Object.entries({ ...checked.materials, ...checkObject("options.materials", materials) }),
  );
  const given = groupsOf(checked).map((group) => byName.get(group.name));
  for (const [key, one] of byName) if (!(one instanceof Material)) readMaterial(one, `materials.${key}`);
  checkCollider(settings, checked, scene);

  registerBabylonParts(scene.getEngine());
  // A mesh in a right-handed scene takes the other side of the screen's winding as its front, so one winding serves both.
  const mesh = new Mesh(name, scene);
  finish(fillMesh(mesh, checked));
  mesh.metadata = checked.metadata ?? null;
  paint(mesh, checked, given);
  addCollider(mesh, settings);
  return mesh;
}
