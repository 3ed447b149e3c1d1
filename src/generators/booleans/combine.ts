/** The library gets bare points and triangles, which is faster than letting it carry normals and UVs. */
import { between } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { computeNormals } from "../meshes/normals.js";
import { partsOf } from "../modifiers/block.js";
import { reverseTriangles } from "../modifiers/place.js";
import { reachOf } from "../modifiers/seams.js";
import { inflate } from "../modifiers/whole/smooth.js";
import { dress, type Operand } from "./dress.js";
import type { ManifoldLibrary, ManifoldMesh } from "./load-manifold.js";
import type { BooleanOperation, BooleanOptions } from "./operations.js";
import { runManifold, type Part } from "./run-manifold.js";
import { hasSkin } from "./skins.js";
import { shellsOf, type Shell } from "./solid.js";
import { trim, untrim } from "./trim.js";

/** To be rid of a skin, the second mesh is grown by these multiples of the distance within which points are one. */
const NUDGES = [3, 7, 16];

/** The largest shell is solid, whichever way it is wound. */
function partsOfSolid({ mesh, firstFace }: Operand, shells: readonly Shell[]): Part[] {
  return shells.map(({ corners, sources, volume }) => {
    const faceID = sources.slice();
    for (let at = 0; at < faceID.length; at++) faceID[at] += firstFace;
    const triVerts = volume > 0 ? reverseTriangles(corners) : corners;
    const isCavity = volume > 0 !== shells[0].volume > 0;
    return { mesh: { numProp: 3, vertProperties: mesh.positions, triVerts, faceID }, isCavity };
  });
}

/** Whether most normals point to the side that the triangles' order makes the front. */
function agreesWithWinding({ positions, normals, indices }: MeshGeometry): boolean {
  return computeNormals(positions, indices).reduce((sum, part, at) => sum + part * normals[at], 0) >= 0;
}

function moveTo(mesh: MeshGeometry, { origin }: MeshGeometry): MeshGeometry {
  const shift = partsOf(between(origin, mesh.origin));
  if (shift.every((part) => part === 0)) return mesh;
  const positions = mesh.positions.slice();
  for (let at = 0; at < positions.length; at++) positions[at] += shift[at % 3];
  return { ...mesh, origin, positions };
}

/** Shells of one mesh may cut each other anywhere, so only a single one is trimmed. */
function runTrimmed(
  library: ManifoldLibrary,
  operands: Operand[],
  solids: Part[][],
  op: BooleanOperation,
): ManifoldMesh | undefined {
  const trims = solids.map((parts, index) =>
    parts.length === 1 ? trim(parts[0].mesh, operands[1 - index].mesh.positions) : undefined,
  );
  if (!trims.some(Boolean)) return undefined;
  const near = trims.map((one, index) => (one ? [{ mesh: one.near, isCavity: false }] : solids[index]));
  const kept = trims
    .slice(0, { union: 2, difference: 1, intersection: 0 }[op])
    .flatMap((one) => one?.far ?? []);
  return untrim(runManifold(library, near, op), kept);
}

/** `labels` start the sentences of errors about the two meshes. */
export function combine(
  library: ManifoldLibrary,
  meshes: readonly MeshGeometry[],
  labels: readonly string[],
  options: { op: BooleanOperation } & Required<BooleanOptions>,
): MeshGeometry {
  const { op } = options;
  const shells = meshes.map((mesh, index) => shellsOf(mesh, labels[index]));
  const operands = meshes.map((mesh, index): Operand => {
    const pointsInward = shells[index][0]?.volume < 0 && agreesWithWinding(mesh);
    return {
      mesh: moveTo(mesh, meshes[0]),
      firstFace: (index * meshes[0].indices.length) / 3,
      isFlipped: pointsInward !== (index === 1 && op === "difference"),
    };
  });
  const run = (both: Operand[]): ManifoldMesh => {
    const solids = both.map((operand, index) => partsOfSolid(operand, shells[index]));
    return runTrimmed(library, both, solids, op) ?? runManifold(library, solids, op);
  };
  const [first, second] = operands;
  const exact = run(operands);
  const reach = Math.min(reachOf(first.mesh.positions), 10 * reachOf(second.mesh.positions));
  if (!hasSkin(exact, second.firstFace, reach)) return dress(exact, operands, options);
  const outward = Math.sign(shells[1][0].volume) * (op === "intersection" ? -1 : 1);
  for (const nudge of NUDGES) {
    const { positions } = inflate(second.mesh, { op: "inflate", distance: outward * nudge * reach });
    const nudged = [first, { ...second, mesh: { ...second.mesh, positions } }];
    const result = run(nudged);
    if (!hasSkin(result, second.firstFace, reach)) return dress(result, nudged, options);
  }
  return dress(exact, operands, options);
}
