/** A plant as a `MeshGeometry`, with the plants' atlas as its materials. */
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import type { Json } from "../../base/plain-json.js";
import { finish } from "../../base/steps.js";
import { paintAtlas } from "../plants/atlas.js";
import { ATLAS_SIDE } from "../plants/regions.js";
import type { PlantLevel } from "./build-levels.js";

let atlas: Uint8Array | undefined;

/** It is painted again if its buffer was given to another thread. */
export function sharedAtlas(): Uint8Array {
  if (!atlas?.length) atlas = finish(paintAtlas()).texels;
  return atlas;
}

export function toGeometry(
  { mesh, leafTriangles, isSolid }: PlantLevel,
  albedo: Uint8Array,
  metadata: Json,
): MeshGeometry {
  const { positions, normals, uvs, colors } = mesh;
  const indices = mesh.indices instanceof Uint32Array ? mesh.indices : new Uint32Array(mesh.indices);
  const groups = [
    { name: "leaves", start: 0, count: 3 * leafTriangles },
    { name: "bark", start: 3 * leafTriangles, count: indices.length - 3 * leafTriangles },
  ].filter(({ count }) => count > 0);
  const bark = { size: ATLAS_SIDE, albedo, roughness: 0.95 };
  const leaves = { ...bark, roughness: 0.8, isCutOut: !isSolid, isTwoSided: true };
  const materials = Object.fromEntries(groups.map(({ name }) => [name, name === "bark" ? bark : leaves]));
  return {
    origin: { x: 0, y: 0, z: 0 },
    positions,
    normals,
    uvs,
    colors,
    indices,
    groups,
    materials,
    metadata,
  };
}
