import * as v from "valibot";
import { fields, flag, oneOf, parseArgument } from "../../base/schema.js";
import type { Progress } from "../../base/steps.js";
import type { MeshInput } from "../../generators/meshes/read-mesh.js";
import { finishInSlices } from "../../jobs/slices.js";
import { readModel } from "./read-model.js";

/** The options of `toGlb`. */
export interface GlbOptions {
  /** Set it for a scene with `useRightHandedSystem`: the file's x is then the mesh's x. Default false. */
  rightHanded?: boolean;
  /** Of the textures that have no holes. "jpeg" makes the file several times smaller. Default "png". */
  textureFormat?: "png" | "jpeg";
}

/**
 * A mesh as a binary glTF file, with a primitive for each group, its materials, textures and vertex colours, and its metadata as the
 * node's `extras`. Babylon's loader gives it back as it was.
 */
export async function toGlb(mesh: MeshInput, options: GlbOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  const checked = readModel(mesh, "mesh");
  const schema = fields({
    rightHanded: v.optional(flag()),
    textureFormat: v.optional(oneOf(["png", "jpeg"])),
  });
  const settings = parseArgument("options", schema, options);
  const { GlbWriter } = await import("../formats/write-glb.js");

  function* steps(): Progress<Uint8Array<ArrayBuffer>> {
    const writer = new GlbWriter(settings);
    yield* writer.addObject("mesh", checked);
    return writer.finish();
  }
  return finishInSlices(steps());
}
