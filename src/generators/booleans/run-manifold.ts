/** The calls into the library, which leave nothing in its memory. */
import { messageOf, WorldError } from "../../base/errors.js";
import { releaseManifold, type Manifold, type ManifoldLibrary, type ManifoldMesh } from "./load-manifold.js";
import type { BooleanOperation } from "./operations.js";
import { unpinch } from "./unpinch.js";

/** A memory that has grown beyond this is let go after the call. */
const KEPT_BYTES = 128 * 2 ** 20;

/** One shell of a solid, facing outward. */
export interface Part {
  readonly mesh: ManifoldMesh;
  readonly isCavity: boolean;
}

/** Without the points that it does not use. `numbers` is all 0 before and after. */
function compact(mesh: ManifoldMesh, numbers: Uint32Array): ManifoldMesh {
  const { vertProperties: all, triVerts: corners } = mesh;
  const triVerts = new Uint32Array(corners.length);
  const points = new Float32Array(Math.min(3 * corners.length, all.length));
  let count = 0;
  for (let at = 0; at < corners.length; at++) {
    const point = corners[at];
    if (numbers[point] === 0) {
      for (let part = 0; part < 3; part++) points[3 * count + part] = all[3 * point + part];
      numbers[point] = ++count;
    }
    triVerts[at] = numbers[point] - 1;
  }
  for (let at = 0; at < corners.length; at++) numbers[corners[at]] = 0;
  return { ...mesh, vertProperties: points.subarray(0, 3 * count), triVerts };
}

/** Each solid's parts go from the largest to the smallest, so they may overlap, and lie in each other's cavities. */
export function runManifold(
  { Manifold, memory }: ManifoldLibrary,
  solids: readonly (readonly Part[])[],
  op: BooleanOperation,
): ManifoldMesh {
  const made: Manifold[] = [];
  const keep = (manifold: Manifold): Manifold => made[made.push(manifold) - 1];
  const build = (parts: readonly Part[]): Manifold => {
    const numbers = new Uint32Array((parts[0]?.mesh.vertProperties.length ?? 0) / 3);
    let added: Manifold[] = [];
    const joined = (): Manifold => (added.length === 1 ? added[0] : keep(Manifold.union(added)));
    for (const { mesh, isCavity } of parts) {
      if (mesh.triVerts.length === 0) continue;
      const part = keep(new Manifold(unpinch(compact(mesh, numbers))));
      if (isCavity) added = [keep(Manifold.difference([joined(), part]))];
      else added.push(part);
    }
    return joined();
  };
  try {
    const result = keep(Manifold[op](solids.map(build)));
    if (result.status() !== "NoError") throw new Error(result.status());
    const { numProp, vertProperties, triVerts, faceID } = result.getMesh();
    for (const manifold of made) manifold.delete();
    if (memory.buffer.byteLength > KEPT_BYTES) releaseManifold();
    return { numProp, vertProperties, triVerts, faceID };
  } catch (cause) {
    // After a trap its memory cannot be trusted, so all of it goes.
    releaseManifold();
    throw new WorldError("job-failed", `The ${op} failed (${messageOf(cause)}). Try simpler meshes.`, {
      cause,
    });
  }
}
