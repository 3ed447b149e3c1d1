/** The triangles of a chunk with volumes in it: the grid where it still holds, marching cubes elsewhere, and a skirt. */
import { Marcher } from "../../ground/march.js";
import type { Surface } from "../../ground/surface.js";
import type { Terrain } from "../../terrain/terrain.js";
import { addCap, extentAtRim } from "./cap.js";
import type { ChunkBlock } from "./chunk-block.js";
import { CHUNK_CELLS, CHUNK_SIDE, chunkTopology, GRID_INDICES, RIM_VERTICES } from "./chunk-layout.js";
import { MeshScratch, MeshWriter, packNormal, type ChunkGrid, type VolumeMesh } from "./mesh-writer.js";

/** One more cell is marched on every side, so that normals match the neighbours'. */
const MARCHED_SIDE = CHUNK_CELLS + 2;
const ROWS_PER_STEP = 4;

/** A paused job keeps its own. */
const idleTools: { marcher: Marcher; scratch: MeshScratch }[] = [];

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
  for (let y = topA; y > topB; y--) vertices.push(writer.addCrossing(a.x, y, a.z, b.x, y, b.z));
  for (let y = topA + 1; y <= topB; y++) vertices.push(writer.addCrossing(b.x, y, b.z, a.x, y, a.z));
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

function addUsualQuad(writer: MeshWriter, usual: Uint16Array, start: number): void {
  writer.addTriangle(usual[start], usual[start + 1], usual[start + 2]);
  writer.addTriangle(usual[start + 3], usual[start + 4], usual[start + 5]);
}

function addGridRow(writer: MeshWriter, cut: Uint8Array, row: number): void {
  const usual = chunkTopology().indices;
  for (let column = 0; column < CHUNK_CELLS; column++) {
    const at = marchedIndex(column, row);
    if (cut[at]) continue;
    const start = 6 * (row * CHUNK_CELLS + column);
    if (cut[at - 1] | cut[at + 1] | cut[at - MARCHED_SIDE] | cut[at + MARCHED_SIDE]) {
      const [first, east, north, , last] = usual.subarray(start, start + 6);
      addCutTriangle(writer, [first, east, north], cut[at - MARCHED_SIDE] > 0, cut[at - 1] > 0);
      addCutTriangle(writer, [last, north, east], cut[at + MARCHED_SIDE] > 0, cut[at + 1] > 0);
    } else {
      addUsualQuad(writer, usual, start);
    }
  }
}

/** A vertex of the height surface on a lattice line is the grid's own. */
function adoptVertex(
  writer: MeshWriter,
  { positions, sources }: Surface,
  normals: Float64Array,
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

function addMarchedRow(
  writer: MeshWriter,
  { surface, columnStarts }: Marcher,
  normals: Float64Array,
  adopted: Int32Array,
  row: number,
): void {
  const { indices } = surface;
  const [start, end] = [columnStarts[marchedIndex(0, row)], columnStarts[marchedIndex(CHUNK_CELLS, row)]];
  for (let at = start; at < end; at++) {
    if (adopted[indices[at]] < 0) adopted[indices[at]] = adoptVertex(writer, surface, normals, indices[at]);
  }
  for (let at = start; at < end; at += 3) {
    writer.addTriangle(adopted[indices[at]], adopted[indices[at + 1]], adopted[indices[at + 2]]);
  }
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

function* writeMesh(
  writer: MeshWriter,
  marcher: Marcher,
  chunk: ChunkBlock,
  skirtDepth: number,
): Generator<void, VolumeMesh | undefined> {
  const { block, firstX, firstZ } = writer;
  yield* marcher.march(block, {
    minX: firstX - 1,
    minZ: firstZ - 1,
    maxX: firstX + CHUNK_CELLS,
    maxZ: firstZ + CHUNK_CELLS,
  });
  const { surface, opened: cut } = marcher;
  const extents = Array.from({ length: RIM_VERTICES }, (_, place) => extentAtRim(chunk, place));
  if (surface.indexCount === 0 && !extents.some(Boolean)) return undefined;
  extents.forEach((extent, place) => extent && (cut[outsideRim(place)] = 1));
  yield;

  const normals = surface.computeNormals();
  const adopted = new Int32Array(surface.vertexCount).fill(-1);
  for (let row = 0; row < CHUNK_CELLS; row++) {
    if (row % ROWS_PER_STEP === 0) yield;
    addMarchedRow(writer, marcher, normals, adopted, row);
    addGridRow(writer, cut, row);
  }

  const skirtStart = writer.indexCount;
  for (const [place, extent] of extents.entries()) {
    if (extent) addCap(writer, place, extent, skirtDepth / block.cellSize);
    else addUsualQuad(writer, chunkTopology().indices, GRID_INDICES + 6 * place);
    if (place % 32 === 31) yield;
  }
  return writer.finish(skirtStart);
}

/** Nothing if the usual triangles will do. `skirtDepth` is that of the usual skirt. */
export function* meshVolume(
  terrain: Terrain,
  chunk: ChunkBlock,
  grid: ChunkGrid,
  skirtDepth: number,
): Generator<void, VolumeMesh | undefined> {
  const tools = idleTools.pop() ?? { marcher: new Marcher(), scratch: new MeshScratch() };
  const mesh = yield* writeMesh(
    new MeshWriter(terrain, chunk.block, grid, tools.scratch),
    tools.marcher,
    chunk,
    skirtDepth,
  );
  idleTools.push(tools);
  return mesh;
}
