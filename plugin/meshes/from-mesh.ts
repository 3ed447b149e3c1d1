import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import type { Matrix } from "@babylonjs/core/Maths/math.vector.pure.js";
import { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.pure.js";
import { checkVector, invalidArgument } from "../../src/base/arguments.js";
import { WorldError } from "../../src/base/errors.js";
import type { Vec3 } from "../../src/base/geometry.js";
import { DEFAULT_GROUP, type MeshGeometry, type MeshMaterial } from "../../src/base/mesh-geometry.js";
import { MAX_TRIANGLES } from "../../src/generators/deform/mesh-arrays.js";
import { joinParts, type PlacedPart } from "../../src/generators/meshes/join-parts.js";
import { readMatrix } from "../../src/generators/meshes/matrix.js";
import { ORIGIN } from "../../src/generators/vector.js";
import { meshesOf } from "../own-assets.js";
import type { Paint } from "../scatter/paint.js";
import { localGeometryOf, materialOf, sourceOf } from "./local-geometry.js";

/** The meshes of a model that have vertices. It throws if there is none. */
export function readModel(model: TransformNode | AssetContainer, name = "model"): AbstractMesh[] {
  const isBare = model instanceof TransformNode && !(model instanceof AbstractMesh);
  const own = (isBare ? { meshes: model.getChildMeshes() } : model) as AbstractMesh | AssetContainer;
  const meshes = own instanceof AbstractMesh || Array.isArray(own?.meshes) ? meshesOf(own) : [];
  if (meshes.length > 0) return meshes;
  throw invalidArgument(name, "a Mesh, a TransformNode or an AssetContainer with triangles", model);
}

/** What can be said without the pixels of its textures. */
function lookOf(material: Material): MeshMaterial {
  const { albedoColor, diffuseColor, roughness, metallic } = material as Paint & {
    roughness?: number | null;
    metallic?: number | null;
  };
  const color = albedoColor?.toGammaSpace(true) ?? diffuseColor?.clone();
  const share = (value: number): number => Math.min(Math.max(value, 0), 1);
  return {
    ...(color && { color: color.clampToRef(0, 1, color).toHexString().toLowerCase() }),
    ...(albedoColor && typeof roughness === "number" && { roughness: share(roughness) }),
    ...(typeof metallic === "number" && { metallic: share(metallic) }),
    ...(material.needAlphaTesting() && { isCutOut: true }),
    ...(!material.backFaceCulling && { isTwoSided: true }),
  };
}

function placesOf(mesh: AbstractMesh): Matrix[] {
  const [world, source] = [mesh.computeWorldMatrix(true), sourceOf(mesh)];
  if (source !== mesh || !source.hasThinInstances) return [world];
  return source
    .thinInstanceGetWorldMatrices()
    .slice(0, source.thinInstanceCount)
    .map((own) => own.multiply(world));
}

/** The meshes as they stand in the world now. */
export function joinMeshes(meshes: readonly AbstractMesh[], origin: Vec3 = ORIGIN): MeshGeometry {
  const parts: PlacedPart[] = [];
  let corners = 0;
  const names = new Map<Material | null, string>();
  const materials = new Map<string, MeshMaterial>();
  const nameOf = (material: Material | null): string => {
    const wanted = material?.name || DEFAULT_GROUP;
    let name = names.get(material) ?? wanted;
    if (names.has(material)) return name;
    for (let count = 2; [...names.values()].includes(name); count++) name = `${wanted} ${count}`;
    names.set(material, name);
    if (material) materials.set(name, lookOf(material));
    return name;
  };
  for (const mesh of meshes) {
    const [geometry, places] = [localGeometryOf(mesh, (part) => nameOf(materialOf(part))), placesOf(mesh)];
    if ((corners += places.length * geometry.indices.length) > 3 * MAX_TRIANGLES)
      throw new WorldError(
        "limit-exceeded",
        `model must have at most ${MAX_TRIANGLES} triangles, with its instances.`,
      );
    if (geometry.indices.length > 0)
      for (const matrix of places) parts.push({ mesh: geometry, matrix: readMatrix("matrix", matrix) });
  }
  return {
    ...joinParts(parts, checkVector("origin", origin)),
    ...(materials.size > 0 && { materials: Object.fromEntries(materials) }),
  };
}

/**
 * A copy of a node and its children, or of a container, as they stand in the world now and in their rest pose. Each material becomes a
 * group with that material's name and colour, but not its textures. The origin is the node's position.
 */
export function fromMesh(model: TransformNode | AssetContainer): MeshGeometry {
  const meshes = readModel(model);
  const origin = model instanceof TransformNode ? model.computeWorldMatrix(true).getTranslation() : undefined;
  const geometry = joinMeshes(meshes, origin);
  if (geometry.indices.length > 0) return geometry;
  throw new WorldError("invalid-argument", "model has only lines or points, and no triangles.");
}
