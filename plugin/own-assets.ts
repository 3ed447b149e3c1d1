/** The `assets` option: a game's own models for plants. */
import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { checkObject, invalidArgument } from "../src/base/arguments.js";
import { describe, WorldError } from "../src/base/errors.js";
import { quoted } from "../src/base/spelling.js";

/** The game's own models, by the asset names of the definition. */
export type OwnAssets = Record<string, Mesh | AssetContainer>;

export function meshesOf(own: AbstractMesh | AssetContainer): AbstractMesh[] {
  const all = own instanceof AbstractMesh ? [own, ...own.getChildMeshes()] : own.meshes;
  const solid = all.filter((mesh) => !mesh.isDisposed() && !mesh.isBlocked && mesh.getTotalVertices() > 0);
  // A game hides its whole model, or else what it hides is a collider or the like.
  const visible = solid.filter((mesh) => mesh.isVisible);
  return visible.length > 0 ? visible : solid;
}

export function checkOwnAssets(assets: OwnAssets, scene: Scene): void {
  for (const [name, own] of Object.entries(assets)) {
    const expected = "a Mesh or an AssetContainer";
    checkObject(`assets.${name}`, own, expected);
    if (
      !(own instanceof AbstractMesh) &&
      !(own.scene && Array.isArray(own.rootNodes) && Array.isArray(own.meshes))
    ) {
      throw invalidArgument(`assets.${name}`, expected, own);
    }
    const meshes = meshesOf(own);
    if (meshes.length === 0) throw emptyError(name);
    if (meshes.some((mesh) => mesh.getScene() !== scene)) {
      throw new WorldError("invalid-argument", `assets.${name} belongs to another scene than the stream.`);
    }
  }
}

export function emptyError(name: string): WorldError {
  return new WorldError(
    "invalid-argument",
    `The model of the asset ${describe(name)} has no triangles, or has been disposed.`,
  );
}

export function checkAssetNames(assets: OwnAssets, known: ReadonlySet<string>): void {
  const unknown = Object.keys(assets).find((name) => !known.has(name));
  if (unknown === undefined) return;
  throw invalidArgument(
    "Each key of assets",
    `one of the world's assets (${quoted([...known]) || "it has none"})`,
    unknown,
  );
}
