/** Seas, lakes, rivers and flowing water, as one mesh whose vertices have the colour and the opacity of their depth. */
import { isInArea, squareOf, touches, type Area, type Vec3 } from "../../../base/geometry.js";
import type { MeshGeometry } from "../../../base/mesh-geometry.js";
import type { Progress } from "../../../base/steps.js";
import type { WaterFlow } from "../../../features/water/flow.js";
import { SIDE } from "../../../features/water/spans.js";
import { SurfaceMesher, VERTEX_SIZE } from "../../../features/water/surface.js";
import { createTile, keyOf } from "../../../features/water/tiles.js";
import { dropUnusedVertices } from "../../../generators/meshes/groups.js";
import { computeNormals } from "../../../generators/meshes/normals.js";
import type { Ground } from "../../../ground/ground.js";
import type { ResolvedDefinition } from "../../../world/definition.js";
import type { FileMesh } from "../../formats/mesh.js";
import { trianglesWhere, withMaterial } from "../mesh-parts.js";
import { chunksUnder, type MeshPlan } from "../triangles.js";
import { shadesOf } from "../water-shades.js";

/** `states` is as in `ChunkWater`. */
export interface WaterPiece {
  readonly origin: Vec3;
  readonly positions: Float32Array;
  readonly states: Float32Array;
  readonly indices: Uint32Array;
}

/** The simulated water as it is now, by the keys of its tiles. */
export function meshFlow(flow: WaterFlow | undefined, area: Area): Map<string, WaterPiece> {
  const pieces = new Map<string, WaterPiece>();
  if (!flow) return pieces;
  const [{ tiles }, mesher] = [flow, new SurfaceMesher()];
  const { ground } = tiles;
  for (const { x, z } of [...tiles.all.values()].sort((a, b) => a.z - b.z || a.x - b.x)) {
    const square = squareOf(x, z, SIDE * ground.cellSize);
    if (!touches(square, area)) continue;
    const around = [0, 1, 2, 3].map(
      (at) => tiles.get(x + (at & 1), z + (at >> 1)) ?? createTile(ground, x + (at & 1), z + (at >> 1)),
    );
    const { vertices, indices } = mesher.mesh(around, ground.cellSize);
    pieces.set(keyOf(x, z), {
      origin: { x: square.minX, y: 0, z: square.minZ },
      positions: vertices.filter((_, at) => at % VERTEX_SIZE < 3),
      states: vertices.filter((_, at) => at % VERTEX_SIZE >= 3),
      indices: Uint32Array.from(indices),
    });
  }
  return pieces;
}

function join(pieces: readonly WaterPiece[], origin: Vec3, look: ResolvedDefinition["water"]): MeshGeometry {
  const count = pieces.reduce((sum, { positions }) => sum + positions.length / 3, 0);
  const [positions, uvs, colors] = [3, 2, 4].map((size) => new Float32Array(size * count));
  const indices = new Uint32Array(pieces.reduce((sum, piece) => sum + piece.indices.length, 0));
  const shadeAt = shadesOf(look);
  let [vertex, index] = [0, 0];
  for (const piece of pieces) {
    const shift = [piece.origin.x - origin.x, piece.origin.y - origin.y, piece.origin.z - origin.z];
    for (const own of piece.indices) indices[index++] = vertex + own;
    for (let own = 0; own < piece.positions.length / 3; own++, vertex++) {
      for (let axis = 0; axis < 3; axis++)
        positions[3 * vertex + axis] = shift[axis] + piece.positions[3 * own + axis];
      const depth = piece.states[4 * own];
      colors.set(shadeAt(depth), 4 * vertex);
      colors[4 * vertex + 3] *= depth > 0 ? Math.min(piece.states[4 * own + 3], 1) : 0;
    }
  }
  return dropUnusedVertices({
    origin,
    positions,
    normals: computeNormals(positions, indices),
    uvs,
    colors,
    indices,
  });
}

/** As in a stream, a cell of natural water gives way where `flow` covers all of it. */
export function* meshWater(
  ground: Ground,
  plan: MeshPlan,
  flow: ReadonlyMap<string, WaterPiece>,
  look: ResolvedDefinition["water"],
): Progress<FileMesh> {
  const { area, spacing } = plan;
  const tileSize = SIDE * ground.cellSize;
  const isCovered = (x: number, z: number): boolean => {
    const step = Math.max(spacing, tileSize);
    const [left, near] = [x, z].map((along) => Math.round((Math.floor(along / step) * step) / tileSize));
    for (let row = 0; row < step / tileSize; row++)
      for (let column = 0; column < step / tileSize; column++)
        if (!flow.has(keyOf(left + column, near + row))) return false;
    return true;
  };
  const pieces = [...flow.values()].map((piece) => ({
    ...piece,
    indices: trianglesWhere(piece, (x, z) => isInArea(x, z, area)),
  }));
  for (const [{ origin, water }, done] of ground.terrain.waters.isEmpty
    ? []
    : chunksUnder(ground, area, plan.level)) {
    yield done;
    if (!water) continue;
    const piece = { ...water, origin, indices: Uint32Array.from(water.indices) };
    pieces.push({
      ...piece,
      indices: trianglesWhere(piece, (x, z) => isInArea(x, z, area) && !(flow.size > 0 && isCovered(x, z))),
    });
  }
  const mesh = join(pieces, { x: area.minX, y: 0, z: area.minZ }, look);
  return withMaterial({ ...mesh, uvs: undefined }, "water", {
    roughness: 0.1,
    isBlended: true,
    isTwoSided: true,
  });
}
