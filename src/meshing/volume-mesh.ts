/** The triangles of a chunk with volumes in it: the grid where it still holds, marching cubes elsewhere, and a skirt. */
import { CELL_TRIANGLES } from "../ground/cell.js";
import { Marcher } from "../ground/march.js";
import type { Surface } from "../ground/surface.js";
import { addCap, extentAtRim } from "./cap.js";
import type { ChunkBlock } from "./chunk-block.js";
import { CHUNK_CELLS, CHUNK_SIDE, chunkTopology, GRID_INDICES, RIM_VERTICES } from "./chunk-layout.js";
import { packNormal, type MeshWriter } from "./mesh-writer.js";

/** One more cell is marched on every side, so that normals match the neighbours'. */
const MARCHED_SIDE = CHUNK_CELLS + 2;
const ROWS_PER_STEP = 8;

const idleMarchers: Marcher[] = [];

function marchedIndex(column: number, row: number): number {
  return (row + 1) * MARCHED_SIDE + column + 1;
}

/** The vertices strictly between two neighbouring grid vertices, where the lattice's planes cut the edge. */
function cutEdge(writer: MeshWriter, from: number, to: number): number[] {
  const [a, b] = [from, to].map((vertex) => ({ x: vertex % CHUNK_SIDE, z: Math.floor(vertex / CHUNK_SIDE) }));
  const [topA, topB] = [a, b].map(({ x, z }) =>
    Math.floor(writer.block.levelAt(writer.firstX + x, writer.firstZ + z)),
  );
  const vertices: number[] = [];
  for (let y = topA; y > topB; y--) vertices.push(writer.addCrossing({ ...a, y }, { ...b, y }));
  for (let y = topA + 1; y <= topB; y++) vertices.push(writer.addCrossing({ ...b, y }, { ...a, y }));
  return vertices;
}

/** A grid triangle, from its right angle, fanned through the vertices that a marched neighbour has on either leg. */
function addCutTriangle(writer: MeshWriter, [corner, a, b]: number[], cutsA: boolean, cutsB: boolean): void {
  const towardA = cutsA ? cutEdge(writer, corner, a) : [];
  const fromB = cutsB ? cutEdge(writer, b, corner) : [];
  const [pivot, ...rest] = [...towardA, a];
  writer.addFan([b, pivot, ...rest]);
  writer.addFan([pivot, b, ...fromB, corner]);
}

function addGridRow(writer: MeshWriter, cut: Uint8Array, row: number): void {
  for (let column = 0; column < CHUNK_CELLS; column++) {
    const at = marchedIndex(column, row);
    if (cut[at]) continue;
    const vertex = row * CHUNK_SIDE + column;
    if (cut[at - 1] | cut[at + 1] | cut[at - MARCHED_SIDE] | cut[at + MARCHED_SIDE]) {
      const [first, east, north, , last] = CELL_TRIANGLES.map(([x, z]) => vertex + z * CHUNK_SIDE + x);
      addCutTriangle(writer, [first, east, north], cut[at - MARCHED_SIDE] > 0, cut[at - 1] > 0);
      addCutTriangle(writer, [last, north, east], cut[at + MARCHED_SIDE] > 0, cut[at + 1] > 0);
    } else {
      for (const [x, z] of CELL_TRIANGLES) writer.indices.push(vertex + z * CHUNK_SIDE + x);
    }
  }
}

/** A vertex of the height surface on a lattice line is the grid's own. */
function adoptVertex(
  writer: MeshWriter,
  { positions, sources }: Surface,
  normals: Float32Array,
  vertex: number,
): number {
  const x = positions[3 * vertex] - 1;
  const z = positions[3 * vertex + 2] - 1;
  const isCut = sources[4 * vertex + 3] === 1;
  if (!isCut && Number.isInteger(x) && Number.isInteger(z)) return z * CHUNK_SIDE + x;
  const normal = packNormal(normals[3 * vertex], normals[3 * vertex + 1], normals[3 * vertex + 2]);
  const adopted = writer.addVertex(x, positions[3 * vertex + 1], z, normal);
  if (isCut) writer.dress(sources[4 * vertex], sources[4 * vertex + 1], sources[4 * vertex + 2]);
  return adopted;
}

/** The marched column just outside a piece of the rim. */
function outsideRim(place: number): number {
  const along = place % CHUNK_CELLS;
  const back = CHUNK_CELLS - 1 - along;
  return [
    marchedIndex(along, -1),
    marchedIndex(CHUNK_CELLS, along),
    marchedIndex(back, CHUNK_CELLS),
    marchedIndex(-1, back),
  ][Math.floor(place / CHUNK_CELLS)];
}

/**
 * Returns where the skirt's indices start, or nothing if the usual triangles will do. `skirtDepth` is that of the usual
 * skirt, in cells.
 */
export function* meshVolume(
  writer: MeshWriter,
  chunk: ChunkBlock,
  skirtDepth: number,
): Generator<void, number | undefined> {
  const { block, firstX, firstZ, indices } = writer;
  const marcher = idleMarchers.pop() ?? new Marcher();
  yield* marcher.march(block, {
    minX: firstX - 1,
    minZ: firstZ - 1,
    maxX: firstX + CHUNK_CELLS,
    maxZ: firstZ + CHUNK_CELLS,
  });
  const { surface, columnStarts, opened: cut } = marcher;
  const extents = Array.from({ length: RIM_VERTICES }, (_, place) => extentAtRim(chunk, place));
  if (surface.indexCount === 0 && !extents.some(Boolean)) {
    idleMarchers.push(marcher);
    return undefined;
  }
  extents.forEach((extent, place) => extent && (cut[outsideRim(place)] = 1));
  yield;

  const normals = surface.computeNormals();
  const adopted = new Int32Array(surface.vertexCount).fill(-1);
  for (let row = 0; row < CHUNK_CELLS; row++) {
    if (row % ROWS_PER_STEP === 0) yield;
    addGridRow(writer, cut, row);
    const end = columnStarts[marchedIndex(CHUNK_CELLS, row)];
    for (let at = columnStarts[marchedIndex(0, row)]; at < end; at++) {
      const vertex = surface.indices[at];
      if (adopted[vertex] < 0) adopted[vertex] = adoptVertex(writer, surface, normals, vertex);
      indices.push(adopted[vertex]);
    }
  }
  idleMarchers.push(marcher);

  const skirtStart = indices.length;
  const usual = chunkTopology().indices;
  for (const [place, extent] of extents.entries()) {
    if (extent) addCap(writer, place, extent, skirtDepth);
    else for (let at = 0; at < 6; at++) indices.push(usual[GRID_INDICES + 6 * place + at]);
    if (place % 32 === 31) yield;
  }
  return skirtStart;
}
