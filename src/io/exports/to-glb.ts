import type { Progress } from "../../base/steps.js";
import type { MeshInput } from "../../generators/meshes/read-mesh.js";
import { finishInSlices } from "../../jobs/slices.js";
import { readModel } from "./read-model.js";

/**
 * A mesh as a binary glTF file, with a primitive for each group, its materials, textures and vertex colours, and its metadata as the
 * node's `extras`. Babylon's loader gives it back as it was, in a left-handed scene.
 */
export async function toGlb(mesh: MeshInput): Promise<Uint8Array<ArrayBuffer>> {
  const checked = readModel(mesh, "mesh");
  const { GlbWriter } = await import("../formats/write-glb.js");

  function* steps(): Progress<Uint8Array<ArrayBuffer>> {
    const writer = new GlbWriter();
    yield* writer.addObject("mesh", checked);
    return writer.finish();
  }
  return finishInSlices(steps());
}
