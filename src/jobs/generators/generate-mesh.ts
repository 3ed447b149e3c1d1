import { invalidArgument } from "../../base/arguments.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { quoted } from "../../base/spelling.js";
import { MESH_THREADS } from "../embedded/generators.generated.js";
import type { GenerateOptions } from "./generator-thread.js";

/** Runs a mesh generator in a worker, by its name. The generator's code is downloaded at the first call. */
export async function generateMesh(
  name: string,
  options: object = {},
  settings?: GenerateOptions,
): Promise<MeshGeometry> {
  if (!Object.hasOwn(MESH_THREADS, name))
    throw invalidArgument("name", `one of ${quoted(Object.keys(MESH_THREADS))}`, name);
  return (await MESH_THREADS[name].run(options, settings)) as MeshGeometry;
}
