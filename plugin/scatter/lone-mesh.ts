import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { EVERYWHERE } from "./fades.js";
import { dress, interleave, setVertices } from "./geometry.js";
import type { Model } from "./model.js";
import { viewsByMesh, type FoliageView } from "./foliage-view.js";

/** An ordinary mesh of a model's finest level, lit as its plants are. Further materials are on its children. */
export function createLoneMesh(model: Model, view: FoliageView): Mesh {
  const [mesh, ...children] = model.lods[0].map((part) => {
    const mesh = new Mesh(model.asset.name, part.material.getScene());
    viewsByMesh.set(mesh, view);
    dress(mesh, part);
    setVertices(mesh, interleave(part, model, EVERYWHERE));
    return mesh;
  });
  for (const child of children) child.parent = mesh;
  return mesh;
}
