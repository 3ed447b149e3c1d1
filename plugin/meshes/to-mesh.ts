import { Material } from "@babylonjs/core/Materials/material.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { checkObject, checkOptions, invalidArgument } from "../../src/base/arguments.js";
import { groupsOf, type MeshGeometry, type MeshMaterial } from "../../src/base/mesh-geometry.js";
import { quoted } from "../../src/base/spelling.js";
import { finish } from "../../src/base/steps.js";
import { readMaterial } from "../../src/generators/meshes/read-material.js";
import { readMesh, type MeshInput } from "../../src/generators/meshes/read-mesh.js";
import { readChain, type LodChain } from "../../src/generators/simplifying/lod-chain.js";
import { diagonalOf } from "../../src/generators/simplifying/triangles.js";
import { registerBabylonParts } from "../register.js";
import { toVector3 } from "../to-vector3.js";
import { addCollider, checkCollider, type ColliderOptions } from "./collider.js";
import { fillMesh } from "./fill-mesh.js";
import { attachLevels, isPlain } from "./lod-levels.js";
import { divide, paint } from "./paint.js";
import { checkScene } from "./to-material.js";

/** The options of `toMesh`. */
export interface ToMeshOptions extends ColliderOptions {
  /** Default: "geometry". */
  name?: string;
  /** By the name of a group. They take the place of the geometry's own. */
  materials?: Readonly<Record<string, Material | MeshMaterial>>;
}

function readMaterials(
  levels: MeshGeometry[],
  names: string[],
  given: NonNullable<ToMeshOptions["materials"]>,
) {
  const own = Object.entries(checkObject("options.materials", given));
  const all = new Map([
    ...levels.flatMap(({ materials = {} }) => Object.entries(materials)).reverse(),
    ...own,
  ]);
  for (const name of names) {
    const one = all.get(name);
    if (one !== undefined && !(one instanceof Material)) readMaterial(one, `materials.${name}`);
  }
  // One table may serve many meshes, so only one that fits no group at all is a mistake.
  if (own.length > 0 && !own.some(([name]) => names.includes(name)))
    throw invalidArgument("A key of options.materials", `one of ${quoted(names)}`, own[0][0]);
  return all;
}

/** Every level is drawn with the matrix of the first. */
function atOriginOf({ origin }: MeshGeometry, level: MeshGeometry): MeshGeometry {
  const shift = [level.origin.x - origin.x, level.origin.y - origin.y, level.origin.z - origin.z];
  if (shift.every((part) => part === 0)) return level;
  return { ...level, origin, positions: level.positions.map((value, at) => value + shift[at % 3]) };
}

/**
 * An ordinary mesh that stands at the geometry's origin and shares its arrays, with a material for each group. A chain gives it levels of
 * detail. It is the caller's to dispose. A text in place of the options is its name.
 */
export function toMesh(
  geometry: MeshInput | LodChain,
  scene: Scene,
  options: string | ToMeshOptions = {},
): Mesh {
  const isChain = "levels" in checkObject("geometry", geometry, "a mesh");
  const chain = isChain ? readChain(geometry as LodChain, "geometry") : undefined;
  const levels = chain?.meshes ?? [readMesh(geometry as MeshInput, "geometry")];
  const [finest] = levels;
  checkScene(scene);
  const settings: ToMeshOptions = typeof options === "string" ? { name: options } : options;
  const { name = "geometry", materials = {} } = checkOptions(settings, {
    name: true,
    materials: true,
    collider: true,
    mass: true,
  });
  const names = [...new Set(levels.flatMap((level) => groupsOf(level).map((group) => group.name)))];
  const byName = readMaterials(levels, names, materials);
  checkCollider(settings, finest, scene);

  registerBabylonParts(scene.getEngine());
  const create = (level: MeshGeometry, title: string): Mesh => {
    // A mesh in a right-handed scene takes the other side of the screen's winding as its front, so one winding serves both.
    const mesh = new Mesh(title, scene);
    toVector3(level.origin, mesh.position);
    if (level.indices.length === 0) return mesh;
    finish(fillMesh(mesh, level));
    if (names.length > 1) divide(mesh, level, (group) => names.indexOf(group));
    return mesh;
  };
  const mesh = create(finest, name);
  mesh.metadata = finest.metadata ?? null;
  paint(
    mesh,
    names,
    byName,
    levels.some((level) => level.groups),
  );
  addCollider(mesh, finest, settings);
  if (!chain) return mesh;
  const drawn = chain.levels.map((level, at) => ({
    ...level,
    mesh: at === 0 && isPlain(level) ? mesh : create(atOriginOf(finest, levels[at]), `${name} level ${at}`),
  }));
  attachLevels(mesh, drawn, chain.fading, diagonalOf(finest.positions));
  return mesh;
}
