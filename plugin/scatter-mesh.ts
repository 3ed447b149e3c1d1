import { Quaternion } from "@babylonjs/core/Maths/math.vector.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { checkObject } from "../src/base/arguments.js";
import type { ScatterItem } from "../src/features/scatter/items.js";
import type { FoliageSink } from "./scatter/foliage-sink.js";
import { toVector3 } from "./to-vector3.js";

/** An ordinary mesh that looks and stands as an item does. Null while the item has no model. */
export function createScatterMesh(foliage: FoliageSink | undefined, item: ScatterItem): Mesh | null {
  const { asset, variant, position, rotation, scale } = checkObject("item", item, "a ScatterItem");
  const mesh = foliage?.createMesh(asset, variant);
  if (!mesh) return null;
  toVector3(position, mesh.position);
  toVector3(scale, mesh.scaling);
  mesh.rotationQuaternion = new Quaternion(rotation.x, rotation.y, rotation.z, rotation.w);
  return mesh;
}
