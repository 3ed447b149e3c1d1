/** The library gets bare points and triangles, which is faster than letting it carry normals and UVs. */
import { between } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { computeNormals } from "../meshes/normals.js";
import { partsOf } from "../modifiers/block.js";
import { reverseTriangles } from "../modifiers/place.js";
import { reachOf } from "../modifiers/seams.js";
import { chartsOf, planesOf } from "./charts.js";
import { dress, type Operand } from "./dress.js";
import { areFlush } from "./flush.js";
import type { ManifoldLibrary, ManifoldMesh } from "./load-manifold.js";
import { nudge } from "./nudge.js";
import type { BooleanOperation, BooleanOptions } from "./operations.js";
import { runManifold, type Part } from "./run-manifold.js";
import { settle } from "./settle.js";
import { shellsOf, type Shell } from "./solid.js";
import { concat, trim, untrim } from "./trim.js";

type Solids = readonly (readonly Part[])[];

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
  solids: Solids,
  op: BooleanOperation,
): ManifoldMesh | undefined {
  const trims = solids.map((parts, index) => {
    const other = solids[1 - index][0]?.mesh.vertProperties;
    return parts.length === 1 && other ? trim(parts[0].mesh, other) : undefined;
  });
  if (!trims.some(Boolean)) return undefined;
  const near = trims.map((one, index) => (one ? [{ mesh: one.near, isCavity: false }] : solids[index]));
  const kept = trims
    .slice(0, { union: 2, difference: 1, intersection: 0 }[op])
    .flatMap((one) => one?.far ?? []);
  return untrim(runManifold(library, near, op), kept);
}

function run(library: ManifoldLibrary, solids: Solids, op: BooleanOperation): ManifoldMesh {
  return (solids.length === 2 && runTrimmed(library, solids, op)) || runManifold(library, solids, op);
}

function runFlush(
  library: ManifoldLibrary,
  operands: readonly Operand[],
  solids: Solids,
  op: BooleanOperation,
  reach: number,
): ManifoldMesh {
  const charts = operands.map(({ mesh }) => chartsOf(mesh, reach));
  const charted = operands.map(({ firstFace }, side) =>
    solids[side].map((part) => {
      const faceID = part.mesh.faceID.map((face) => firstFace + charts[side][face - firstFace]);
      return { ...part, mesh: { ...part.mesh, faceID, tolerance: reach / 2 } };
    }),
  );
  const nudged = nudge(charted, op, reach);
  // The second mesh's points win a weld, since in a chain they have been through less rounding.
  const pointsOf = (all: Solids): Float32Array =>
    concat(Float32Array, [all[1][0].mesh.vertProperties, all[0][0].mesh.vertProperties]);
  const planes = operands.map(({ mesh }, side) => planesOf(mesh, charts[side], reach));
  return settle(
    run(library, nudged, op),
    pointsOf(solids),
    pointsOf(nudged),
    concat(Float64Array, planes),
    reach,
  );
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
  const solids = operands.map((operand, index) => partsOfSolid(operand, shells[index]));
  const reaches = operands.map(({ mesh }) => reachOf(mesh.positions));
  const reach = Math.min(Math.max(...reaches), 10 * Math.min(...reaches));
  const bare = areFlush(operands[0].mesh, operands[1].mesh, reach)
    ? runFlush(library, operands, solids, op, reach)
    : run(library, solids, op);
  return dress(bare, operands, options);
}
