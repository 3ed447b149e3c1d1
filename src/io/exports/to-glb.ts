import { invalidArgument } from "../../base/arguments.js";
import { isPlainJson } from "../../base/plain-json.js";
import type { Progress } from "../../base/steps.js";
import { readMaterial } from "../../generators/meshes/read-material.js";
import { readMesh, type MeshInput } from "../../generators/meshes/read-mesh.js";
import { finishInSlices } from "../../jobs/slices.js";

const METADATA_LEVELS = 64;

/**
 * A mesh as a binary glTF file, with a primitive for each group, its materials, textures and vertex colours, and its metadata as the
 * node's `extras`. Babylon's loader gives it back as it was, in a left-handed scene.
 */
export async function toGlb(mesh: MeshInput): Promise<Uint8Array<ArrayBuffer>> {
  const checked = readMesh(mesh);
  for (const [name, material] of Object.entries(checked.materials ?? {}))
    readMaterial(material, `mesh.materials.${name}`);
  if (!isPlainJson(checked.metadata ?? null, METADATA_LEVELS, true))
    throw invalidArgument("mesh.metadata", "plain JSON", checked.metadata);
  const { GlbWriter } = await import("../formats/write-glb.js");

  function* steps(): Progress<Uint8Array<ArrayBuffer>> {
    const writer = new GlbWriter();
    yield* writer.addObject("mesh", checked);
    return writer.finish();
  }
  return finishInSlices(steps());
}
