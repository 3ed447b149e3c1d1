/** The library gets bare points and triangles, which is faster than letting it carry normals and UVs. */
import { messageOf, WorldError } from "../../base/errors.js";
import { between } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { computeNormals } from "../meshes/normals.js";
import { partsOf } from "../modifiers/block.js";
import { dress, type Operand } from "./dress.js";
import { releaseManifold, type Manifold, type ManifoldLibrary, type ManifoldMesh } from "./load-manifold.js";
import type { BooleanOperation, BooleanOptions } from "./operations.js";
import { shellsOf, type Shell } from "./solid.js";

/** A memory that has grown beyond this is let go after the call. */
const KEPT_BYTES = 128 * 2 ** 20;

/** `numbers` is all -1 before and after. A cavity becomes the solid that would fill it. */
function bareMeshOf(
  { mesh, firstFace }: Operand,
  { corners, sources, volume }: Shell,
  numbers: Int32Array,
): ManifoldMesh {
  const triVerts = new Uint32Array(corners.length);
  const points = new Float32Array(3 * Math.min(corners.length, numbers.length));
  let count = 0;
  for (let at = 0; at < corners.length; at++) {
    const vertex = corners[volume > 0 ? at + 2 - 2 * (at % 3) : at];
    if (numbers[vertex] < 0) {
      for (let part = 0; part < 3; part++) points[3 * count + part] = mesh.positions[3 * vertex + part];
      numbers[vertex] = count++;
    }
    triVerts[at] = numbers[vertex];
  }
  for (let at = 0; at < corners.length; at++) numbers[corners[at]] = -1;
  const faceID = sources.map((triangle) => firstFace + triangle);
  return { numProp: 3, vertProperties: points.subarray(0, 3 * count), triVerts, faceID };
}

/** Whether most normals point to the side that the triangles' order makes the front. */
function agreesWithWinding({ positions, normals, indices }: MeshGeometry): boolean {
  return computeNormals(positions, indices).reduce((sum, part, at) => sum + part * normals[at], 0) >= 0;
}

function moveTo(mesh: MeshGeometry, { origin }: MeshGeometry): MeshGeometry {
  const shift = partsOf(between(origin, mesh.origin));
  if (shift.every((part) => part === 0)) return mesh;
  return { ...mesh, origin, positions: mesh.positions.map((value, at) => value + shift[at % 3]) };
}

/** `labels` start the sentences of errors about the two meshes. */
export function combine(
  { Manifold, memory }: ManifoldLibrary,
  meshes: readonly MeshGeometry[],
  labels: readonly string[],
  options: { op: BooleanOperation } & Required<BooleanOptions>,
): MeshGeometry {
  const shells = meshes.map((mesh, index) => shellsOf(mesh, labels[index]));
  const operands = meshes.map((mesh, index): Operand => {
    const pointsInward = shells[index][0]?.volume < 0 && agreesWithWinding(mesh);
    return {
      mesh: moveTo(mesh, meshes[0]),
      firstFace: (index * meshes[0].indices.length) / 3,
      isFlipped: pointsInward !== (index === 1 && options.op === "difference"),
    };
  });
  const made: Manifold[] = [];
  const keep = (manifold: Manifold): Manifold => made[made.push(manifold) - 1];
  // From the largest shell to the smallest, each is added or taken away. So parts may overlap, and lie in each other's cavities.
  const solidOf = (operand: Operand, own: readonly Shell[]): Manifold => {
    const numbers = new Int32Array(operand.mesh.positions.length / 3).fill(-1);
    let parts: Manifold[] = [];
    const joined = (): Manifold => (parts.length === 1 ? parts[0] : keep(Manifold.union(parts)));
    for (const shell of own) {
      const part = keep(new Manifold(bareMeshOf(operand, shell, numbers)));
      if (shell.volume > 0 === own[0].volume > 0) parts.push(part);
      else parts = [keep(Manifold.difference([joined(), part]))];
    }
    return joined();
  };
  let bare: ManifoldMesh;
  try {
    const result = keep(
      Manifold[options.op](operands.map((operand, index) => solidOf(operand, shells[index]))),
    );
    if (result.status() !== "NoError") throw new Error(result.status());
    bare = result.getMesh();
    for (const manifold of made) manifold.delete();
  } catch (cause) {
    // After a trap its memory cannot be trusted, so all of it goes.
    releaseManifold();
    throw new WorldError(
      "job-failed",
      `The ${options.op} failed (${messageOf(cause)}). Try simpler meshes.`,
      { cause },
    );
  }
  if (memory.buffer.byteLength > KEPT_BYTES) releaseManifold();
  return dress(bare, operands, options);
}
