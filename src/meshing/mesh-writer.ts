import type { Block } from "../ground/block.js";
import { PLANE_LIFT } from "../ground/brick.js";
import type { Vec3 } from "../math/geometry.js";
import { TOPSOIL } from "../terrain/geology.js";
import { MATERIALS_PER_TEXEL } from "../terrain/materials.js";
import type { Terrain } from "../terrain/terrain.js";
import { CHUNK_CELLS, CHUNK_SIDE, CHUNK_VERTICES, chunkTopology, SPLAT_SIDE } from "./chunk-layout.js";
import { CHUNK_MARGIN } from "./snapshot.js";

/** How a chunk with caves, rocks or digs differs from the others. Its first vertices are the usual ones. */
export interface ChunkVolume {
  /** In place of the usual triangles. */
  readonly indices: Uint16Array | Uint32Array;
  /** The skirt's triangles start at this index. */
  readonly skirtStart: number;
  readonly uvs: Float32Array;
  /**
   * Eight bytes per vertex, one for each material. They sum to 255 on a face that the splat map cannot show, which is also
   * lit by its vertices' normals, and to 0 elsewhere.
   */
  readonly weights: Uint8Array;
}

/** The usual vertices and splat map of a chunk. */
export interface ChunkGrid {
  readonly originY: number;
  readonly positions: Float32Array;
  readonly normals: Uint32Array;
  readonly splat: Uint32Array;
}

export function packNormal(x: number, y: number, z: number): number {
  return (
    (Math.round(x * 127) & 0xff) | ((Math.round(y * 127) & 0xff) << 8) | ((Math.round(z * 127) & 0xff) << 16)
  );
}

/** On a chunk's scale this is far coarser than rounding, and far finer than the gap between two vertices. */
function borderKey(x: number, y: number, z: number): string {
  return `${Math.round(x * 1e7)} ${Math.round(y * 1e7)} ${Math.round(z * 1e7)}`;
}

/** Collects a volume chunk's triangles, and the vertices that follow the usual ones. x and z count cells from its corner. */
export class MeshWriter {
  readonly block: Block;
  readonly grid: ChunkGrid;
  readonly indices: number[] = [];
  /** The chunk's corner, on the block's lattice. */
  readonly firstX: number;
  readonly firstZ: number;
  minY = Infinity;
  maxY = -Infinity;
  readonly #terrain: Terrain;
  readonly #positions: number[] = [];
  readonly #normals: number[] = [];
  readonly #weights: number[] = [];
  /** The vertices on the chunk's border, by position. A skirt that shares them shows no seam where it peeks through. */
  readonly #onBorder = new Map<string, number>();

  constructor(terrain: Terrain, block: Block, grid: ChunkGrid) {
    this.#terrain = terrain;
    this.block = block;
    this.grid = grid;
    this.firstX = block.range.minX + CHUNK_MARGIN;
    this.firstZ = block.range.minZ + CHUNK_MARGIN;
  }

  /** `y` is on the lattice. The vertex looks as the splat map says, until `dress` is called. */
  addVertex(x: number, y: number, z: number, normal: number): number {
    const { cellSize } = this.block;
    const height = y * cellSize + PLANE_LIFT - this.grid.originY;
    this.#positions.push(x * cellSize, height, z * cellSize);
    this.#weights.push(0, 0);
    if (height < this.minY) this.minY = height;
    if (height > this.maxY) this.maxY = height;
    const vertex = CHUNK_VERTICES + this.#normals.push(normal) - 1;
    if (x % CHUNK_CELLS === 0 || z % CHUNK_CELLS === 0) this.#onBorder.set(borderKey(x, y, z), vertex);
    return vertex;
  }

  /** Of a vertex that was added here. */
  normalOf(vertex: number): number {
    return this.#normals[vertex - CHUNK_VERTICES];
  }

  /** Where the surface crosses the edge from a solid sample to an air one. Both are given from the chunk's corner. */
  addCrossing(solid: Vec3, air: Vec3): number {
    const { block, firstX, firstZ } = this;
    const t = block.crossing(
      firstX + solid.x,
      solid.y,
      firstZ + solid.z,
      firstX + air.x,
      air.y,
      firstZ + air.z,
    );
    const isCut = block.squareness >= 0;
    const at = (axis: keyof Vec3): number => solid[axis] + t * (air[axis] - solid[axis]);
    const [x, y, z] = [at("x"), at("y"), at("z")];
    const shared = this.#onBorder.get(borderKey(x, y, z));
    if (shared !== undefined) return shared;
    const vertex = this.addVertex(x, y, z, this.grid.normals[solid.z * CHUNK_SIDE + solid.x]);
    if (isCut) this.dress(firstX + solid.x, solid.y, firstZ + solid.z);
    return vertex;
  }

  /** Gives the last vertex the material of the ground there. It takes the solid sample that the vertex belongs to. */
  dress(x: number, y: number, z: number): void {
    const { block } = this;
    const [positions, weights] = [this.#positions, this.#weights];
    let material = block.givenMaterial(x, y, z);
    if (material < 0) {
      material = this.#terrain.geology.materialAt(
        this.firstX * block.cellSize + positions[positions.length - 3],
        this.grid.originY + positions[positions.length - 2],
        this.firstZ * block.cellSize + positions[positions.length - 1],
        block.topAt(x, z),
      );
    }
    if (material !== TOPSOIL) {
      weights[weights.length - 2 + Math.floor(material / MATERIALS_PER_TEXEL)] =
        0xff << (8 * (material % MATERIALS_PER_TEXEL));
      return;
    }
    const texel = 2 * ((z - this.firstZ) * SPLAT_SIDE + x - this.firstX);
    for (let group = 0; group < this.#terrain.weightGroups; group++) {
      weights[weights.length - 2 + group] =
        this.grid.splat[(1 + group) * SPLAT_SIDE * SPLAT_SIDE + texel] | 0;
    }
  }

  /** Triangles from the first vertex to each pair of the others. */
  addFan(vertices: readonly number[]): void {
    for (let at = 2; at < vertices.length; at++)
      this.indices.push(vertices[0], vertices[at - 1], vertices[at]);
  }

  /** All arrays share one new buffer. */
  finish(skirtStart: number): { positions: Float32Array; normals: Uint32Array; volume: ChunkVolume } {
    const count = CHUNK_VERTICES + this.#normals.length;
    const Indices = count > 0xffff ? Uint32Array : Uint16Array;
    // WebGPU uploads whole words.
    const buffer = new ArrayBuffer(32 * count + ((this.indices.length * Indices.BYTES_PER_ELEMENT + 3) & ~3));
    const positions = new Float32Array(buffer, 0, 3 * count);
    const normals = new Uint32Array(buffer, 12 * count, count);
    const uvs = new Float32Array(buffer, 16 * count, 2 * count);
    const indices = new Indices(buffer, 32 * count, this.indices.length);
    positions.set(this.grid.positions);
    positions.set(this.#positions, 3 * CHUNK_VERTICES);
    normals.set(this.grid.normals);
    normals.set(this.#normals, CHUNK_VERTICES);
    new Int32Array(buffer, 24 * count, 2 * count).set(this.#weights, 2 * CHUNK_VERTICES);
    indices.set(this.indices);
    uvs.set(chunkTopology().uvs);
    const size = CHUNK_CELLS * this.block.cellSize;
    for (let vertex = CHUNK_VERTICES; vertex < count; vertex++) {
      uvs[2 * vertex] = positions[3 * vertex] / size;
      uvs[2 * vertex + 1] = positions[3 * vertex + 2] / size;
    }
    return {
      positions,
      normals,
      volume: { indices, skirtStart, uvs, weights: new Uint8Array(buffer, 24 * count, 8 * count) },
    };
  }
}
