/** The triangles of 16 × 16 columns of a chunk: the grid where it still holds, marching cubes elsewhere, and their part of the skirt. */
import { growArea } from "../../base/geometry.js";
import type { GridRange } from "../../ground/edit-tree.js";
import { Marcher } from "../../ground/march.js";
import type { Surface } from "../../ground/surface.js";
import type { Terrain } from "../../terrain/terrain.js";
import { addCap, extentAtRim } from "./cap.js";
import { blockOf, type ChunkLattice } from "./chunk-lattice.js";
import { CHUNK_CELLS, CHUNK_SIDE, chunkTopology, GRID_INDICES } from "./chunk-layout.js";
import { MeshScratch, MeshWriter, packNormal, type BlockMesh, type ChunkGrid } from "./mesh-writer.js";
import { CHUNK_MARGIN } from "./snapshot.js";

const BLOCK_CELLS = 16;
const BLOCKS_PER_SIDE = CHUNK_CELLS / BLOCK_CELLS;
export const BLOCKS = BLOCKS_PER_SIDE * BLOCKS_PER_SIDE;
/** One more cell is marched on every side, so that normals match the neighbours'. */
const MARCHED_SIDE = BLOCK_CELLS + 2;
const ROWS_PER_STEP = 8;

/** A paused job keeps its own. */
const idleTools: { marcher: Marcher; scratch: MeshScratch }[] = [];
const usualBlocks: BlockMesh[] = [];

/** A block's first cell, counted from the chunk's. */
interface Corner {
  readonly x: number;
  readonly z: number;
}

function cornerOf(index: number): Corner {
  return { x: (index % BLOCKS_PER_SIDE) * BLOCK_CELLS, z: Math.floor(index / BLOCKS_PER_SIDE) * BLOCK_CELLS };
}

/** On the chunk's lattice. */
export function cellsOfBlock({ firstX, firstZ }: ChunkLattice, index: number): GridRange {
  const { x, z } = cornerOf(index);
  return {
    minX: firstX + x,
    minZ: firstZ + z,
    maxX: firstX + x + BLOCK_CELLS - 1,
    maxZ: firstZ + z + BLOCK_CELLS - 1,
  };
}

/** Takes a cell of the block. */
function marchedIndex(column: number, row: number): number {
  return (row + 1) * MARCHED_SIDE + column + 1;
}

/** The pieces of the chunk's rim that a block has, each with the marched column just outside it. */
function rimOf({ x, z }: Corner): { place: number; outside: number }[] {
  const pieces = [];
  for (let along = 0; along < BLOCK_CELLS; along++) {
    if (z === 0) pieces.push({ place: x + along, outside: marchedIndex(along, -1) });
    if (x + BLOCK_CELLS === CHUNK_CELLS)
      pieces.push({ place: CHUNK_CELLS + z + along, outside: marchedIndex(BLOCK_CELLS, along) });
    if (z + BLOCK_CELLS === CHUNK_CELLS)
      pieces.push({ place: 3 * CHUNK_CELLS - 1 - x - along, outside: marchedIndex(along, BLOCK_CELLS) });
    if (x === 0) pieces.push({ place: 4 * CHUNK_CELLS - 1 - z - along, outside: marchedIndex(-1, along) });
  }
  return pieces;
}

/** The usual triangles of a block, which must not be changed. */
export function usualBlock(index: number): BlockMesh {
  if (usualBlocks[index]) return usualBlocks[index];
  const { x, z } = cornerOf(index);
  const quads = (first: number, count: number): number[] => [
    ...chunkTopology().indices.subarray(6 * first, 6 * (first + count)),
  ];
  const rows = Array.from({ length: BLOCK_CELLS }, (_, row) =>
    quads((z + row) * CHUNK_CELLS + x, BLOCK_CELLS),
  );
  const skirt = Int32Array.from(rimOf({ x, z }).flatMap(({ place }) => quads(GRID_INDICES / 6 + place, 1)));
  const [positions, normals, weights] = [new Float32Array(0), new Int32Array(0), new Int32Array(0)];
  return (usualBlocks[index] = { positions, normals, weights, surface: Int32Array.from(rows.flat()), skirt });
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

function addGridRow(writer: MeshWriter, cut: Uint8Array, corner: Corner, row: number): void {
  const usual = chunkTopology().indices;
  for (let column = 0; column < BLOCK_CELLS; column++) {
    const at = marchedIndex(column, row);
    if (cut[at]) continue;
    const start = 6 * ((corner.z + row) * CHUNK_CELLS + corner.x + column);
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
  corner: Corner,
  { positions, sources }: Surface,
  normals: Float64Array,
  vertex: number,
): number {
  const x = corner.x + (positions[3 * vertex] - 1);
  const z = corner.z + (positions[3 * vertex + 2] - 1);
  const isCut = sources[4 * vertex + 3] === 1;
  if (!isCut && Number.isInteger(x) && Number.isInteger(z)) return z * CHUNK_SIDE + x;
  const normal = packNormal(normals[3 * vertex], normals[3 * vertex + 1], normals[3 * vertex + 2]);
  const adopted = writer.addVertex(x, positions[3 * vertex + 1], z, normal);
  if (isCut) writer.dress(sources[4 * vertex], sources[4 * vertex + 1], sources[4 * vertex + 2]);
  return adopted;
}

function addMarchedRow(
  writer: MeshWriter,
  corner: Corner,
  { surface, columnStarts }: Marcher,
  normals: Float64Array,
  adopted: Int32Array,
  row: number,
): void {
  const { indices } = surface;
  const [start, end] = [columnStarts[marchedIndex(0, row)], columnStarts[marchedIndex(BLOCK_CELLS, row)]];
  for (let at = start; at < end; at++) {
    if (adopted[indices[at]] < 0)
      adopted[indices[at]] = adoptVertex(writer, corner, surface, normals, indices[at]);
  }
  for (let at = start; at < end; at += 3) {
    writer.addTriangle(adopted[indices[at]], adopted[indices[at + 1]], adopted[indices[at + 2]]);
  }
}

function* writeBlock(
  writer: MeshWriter,
  marcher: Marcher,
  lattice: ChunkLattice,
  index: number,
): Generator<void, BlockMesh | undefined> {
  const corner = cornerOf(index);
  yield* marcher.march(writer.block, growArea(cellsOfBlock(lattice, index), 1));
  const { surface, opened: cut } = marcher;
  const rim = rimOf(corner).map((piece) => ({ ...piece, extent: extentAtRim(lattice, piece.place) }));
  if (surface.indexCount === 0 && !rim.some(({ extent }) => extent)) return undefined;
  for (const { outside, extent } of rim) if (extent) cut[outside] = 1;

  const normals = surface.computeNormals();
  const adopted = new Int32Array(surface.vertexCount).fill(-1);
  for (let row = 0; row < BLOCK_CELLS; row++) {
    if (row % ROWS_PER_STEP === 0) yield;
    addMarchedRow(writer, corner, marcher, normals, adopted, row);
    addGridRow(writer, cut, corner, row);
  }

  const skirtStart = writer.indexCount;
  for (const { place, extent } of rim) {
    if (extent) addCap(writer, place, extent, writer.grid.skirtDepth / lattice.cellSize);
    else addUsualQuad(writer, chunkTopology().indices, GRID_INDICES + 6 * place);
  }
  return writer.finish(skirtStart);
}

/** Nothing if the usual triangles will do. */
export function* meshBlock(
  terrain: Terrain,
  lattice: ChunkLattice,
  grid: ChunkGrid,
  index: number,
): Generator<void, BlockMesh | undefined> {
  const { minX, minZ, maxX, maxZ } = growArea(cellsOfBlock(lattice, index), CHUNK_MARGIN);
  const block = blockOf(lattice, { minX, minZ, maxX: maxX + 1, maxZ: maxZ + 1 });
  if (!block) return undefined;
  const tools = idleTools.pop() ?? { marcher: new Marcher(), scratch: new MeshScratch() };
  const mesh = yield* writeBlock(
    new MeshWriter(terrain, lattice, block, grid, tools.scratch),
    tools.marcher,
    lattice,
    index,
  );
  idleTools.push(tools);
  return mesh;
}
