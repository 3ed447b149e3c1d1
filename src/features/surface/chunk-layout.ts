/** What all chunks have in common: their grid, their skirt, and so their triangles. */
import { CELL_TRIANGLES } from "../../ground/cell.js";
import { MATERIALS_PER_TEXEL } from "../../terrain/materials.js";

/** Cells along a chunk's side. At level `n` each spans 2ⁿ cells of the lattice. */
export const CHUNK_CELLS = 64;
export const CHUNK_SIDE = CHUNK_CELLS + 1;
export const GRID_VERTICES = CHUNK_SIDE * CHUNK_SIDE;

export const GRID_INDICES = 6 * CHUNK_CELLS * CHUNK_CELLS;

/** The skirt has one vertex under each vertex of the rim, and follows the grid's vertices in the buffers. */
export const RIM_VERTICES = 4 * CHUNK_CELLS;
export const CHUNK_VERTICES = GRID_VERTICES + RIM_VERTICES;

/** Texels along a splat map's side: twice as fine as the mesh, with the outer ones centred on the border. */
export const SPLAT_SIDE = 2 * CHUNK_CELLS + 1;

/** A square of the quadtree. `x` and `z` count chunks of this level from the origin. */
export interface ChunkAddress {
  /** 0 is the finest, and each level doubles the cell. */
  readonly level: number;
  /** In chunks of this level from the origin. */
  readonly x: number;
  /** In chunks of this level from the origin. */
  readonly z: number;
}

export function chunkKey({ level, x, z }: ChunkAddress): string {
  return `chunk ${level}/${x}/${z}`;
}

/** A chunk's side in metres. */
export function chunkSize(level: number, cellSize: number): number {
  return CHUNK_CELLS * cellSize * (1 << level);
}

/** The `Workspace.coarseness` of a chunk: the spacing of its texels, unless they lie on every point of the lattice. */
export function chunkCoarseness(level: number, cellSize: number): number {
  return level > 1 ? chunkSize(level, cellSize) / (SPLAT_SIDE - 1) : 0;
}

/** The grid vertex at a place on the rim, which runs from the origin along x and on around the chunk. */
export function rimVertex(place: number): number {
  const along = place % CHUNK_CELLS;
  switch (Math.floor(place / CHUNK_CELLS) % 4) {
    case 0:
      return along;
    case 1:
      return along * CHUNK_SIDE + CHUNK_CELLS;
    case 2:
      return GRID_VERTICES - 1 - along;
    default:
      return (CHUNK_CELLS - along) * CHUNK_SIDE;
  }
}

/** The parts of a mesh that are the same for every chunk. */
export interface ChunkTopology {
  /** Triangles, wound as Babylon's `CreateGround` winds them. The skirt's come last and face outward. */
  readonly indices: Uint16Array;
  /** For each vertex, its fractions of the chunk along x and z. */
  readonly uvs: Float32Array;
}

/** The triangles and UVs that all chunks without a `volume` share. */
export function createChunkTopology(): ChunkTopology {
  const indices: number[] = [];
  for (let row = 0; row < CHUNK_CELLS; row++) {
    for (let column = 0; column < CHUNK_CELLS; column++) {
      for (const [x, z] of CELL_TRIANGLES) indices.push((row + z) * CHUNK_SIDE + column + x);
    }
  }
  for (let place = 0; place < RIM_VERTICES; place++) {
    const [top, nextTop] = [rimVertex(place), rimVertex(place + 1)];
    const [hem, nextHem] = [GRID_VERTICES + place, GRID_VERTICES + ((place + 1) % RIM_VERTICES)];
    indices.push(top, hem, nextTop, nextTop, hem, nextHem);
  }

  const uvs = new Float32Array(CHUNK_VERTICES * 2);
  for (let vertex = 0; vertex < CHUNK_VERTICES; vertex++) {
    const onGrid = vertex < GRID_VERTICES ? vertex : rimVertex(vertex - GRID_VERTICES);
    uvs[vertex * 2] = (onGrid % CHUNK_SIDE) / CHUNK_CELLS;
    uvs[vertex * 2 + 1] = Math.floor(onGrid / CHUNK_SIDE) / CHUNK_CELLS;
  }
  return { indices: Uint16Array.from(indices), uvs };
}

let sharedTopology: ChunkTopology | undefined;

/** This thread's copy, which must not be changed. */
export function chunkTopology(): ChunkTopology {
  return (sharedTopology ??= createChunkTopology());
}

/** A chunk's palette has this many texels of weights, and so this many materials. */
export const PALETTE_GROUPS = 2;
export const PALETTE_SIZE = PALETTE_GROUPS * MATERIALS_PER_TEXEL;
