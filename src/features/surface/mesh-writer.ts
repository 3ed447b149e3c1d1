import type { Block } from "../../ground/block.js";
import { PLANE_LIFT } from "../../ground/brick.js";
import { grown } from "../../ground/surface.js";
import { TOPSOIL } from "../../terrain/geology.js";
import { MATERIALS_PER_TEXEL } from "../../terrain/materials.js";
import type { Terrain } from "../../terrain/terrain.js";
import { CHUNK_CELLS, CHUNK_SIDE, CHUNK_VERTICES, PALETTE_GROUPS, SPLAT_SIDE } from "./chunk-layout.js";
import type { ChunkLattice } from "./chunk-lattice.js";
import { Shelter } from "../../ground/shelter.js";

/** A block's own vertices, which are numbered from the end of the usual ones, and its triangles. */
export interface BlockMesh {
  readonly positions: Float32Array;
  readonly normals: Int32Array;
  readonly weights: Int32Array;
  readonly surface: Int32Array;
  readonly skirt: Int32Array;
}

/** The usual vertices and splat map of a chunk. */
export interface ChunkGrid {
  readonly originY: number;
  readonly positions: Float32Array;
  readonly normals: Uint32Array;
  readonly splat: Uint32Array;
  /** Of the usual skirt. */
  readonly skirtDepth: number;
}

export function packNormal(x: number, y: number, z: number): number {
  return (
    (Math.round(x * 127) & 0xff) | ((Math.round(y * 127) & 0xff) << 8) | ((Math.round(z * 127) & 0xff) << 16)
  );
}

/** The edge of the lattice that a vertex lies on, as one number. */
function edgeKey(x: number, y: number, z: number): number {
  const twice = (value: number): number => Math.floor(value) + Math.ceil(value);
  return (twice(y) * 256 + twice(x)) * 256 + twice(z);
}

/** Arrays that grow, and serve one block after another. */
export class MeshScratch {
  positions = new Float32Array(3 * 4096);
  normals = new Int32Array(4096);
  weights = new Int32Array(2 * 4096);
  indices = new Int32Array(3 * 4096);
}

/** Collects a block's triangles, and its own vertices. x and z count cells from the chunk's corner. */
export class MeshWriter {
  readonly block: Block;
  readonly grid: ChunkGrid;
  /** The chunk's corner, on the block's lattice. */
  readonly firstX: number;
  readonly firstZ: number;
  indexCount = 0;
  readonly #terrain: Terrain;
  readonly #scratch: MeshScratch;
  readonly #shelter: Shelter;
  /** Words of weights per vertex. More than two are narrowed to a palette later. */
  readonly #groups: number;
  /** The vertices on the chunk's border. A skirt that shares them shows no seam where it peeks through. */
  readonly #onBorder = new Map<number, number>();
  #added = 0;

  constructor(
    terrain: Terrain,
    { firstX, firstZ }: ChunkLattice,
    block: Block,
    grid: ChunkGrid,
    scratch: MeshScratch,
  ) {
    this.#terrain = terrain;
    this.block = block;
    this.grid = grid;
    this.#scratch = scratch;
    this.#shelter = new Shelter(block);
    this.#groups = Math.max(terrain.weightGroups, PALETTE_GROUPS);
    this.firstX = firstX;
    this.firstZ = firstZ;
  }

  /** `y` is on the lattice. The vertex looks as the splat map says, until `dress` is called. */
  addVertex(x: number, y: number, z: number, normal: number): number {
    const scratch = this.#scratch;
    const added = this.#added++;
    if (added === scratch.normals.length) {
      scratch.positions = grown(scratch.positions);
      scratch.normals = grown(scratch.normals);
    }
    const groups = this.#groups;
    if (groups * (added + 1) > scratch.weights.length) scratch.weights = grown(scratch.weights);
    const { cellSize } = this.block;
    scratch.positions[3 * added] = x * cellSize;
    scratch.positions[3 * added + 1] = y * cellSize + PLANE_LIFT - this.grid.originY;
    scratch.positions[3 * added + 2] = z * cellSize;
    scratch.normals[added] = normal;
    for (let group = 0; group < groups; group++) scratch.weights[groups * added + group] = 0;
    if (x === 0 || z === 0 || x === CHUNK_CELLS || z === CHUNK_CELLS)
      this.#onBorder.set(edgeKey(x, y, z), CHUNK_VERTICES + added);
    return CHUNK_VERTICES + added;
  }

  /** Of a vertex that was added here. */
  normalOf(vertex: number): number {
    return this.#scratch.normals[vertex - CHUNK_VERTICES];
  }

  /** Where the surface crosses the edge from a solid sample to an air one. */
  addCrossing(x: number, y: number, z: number, airX: number, airY: number, airZ: number): number {
    const shared = this.#onBorder.get(edgeKey((x + airX) / 2, (y + airY) / 2, (z + airZ) / 2));
    if (shared !== undefined) return shared;
    const { block, firstX, firstZ } = this;
    const t = block.crossing(firstX + x, y, firstZ + z, firstX + airX, airY, firstZ + airZ);
    const isCut = block.squareness >= 0;
    const normal = this.grid.normals[z * CHUNK_SIDE + x];
    const vertex = this.addVertex(x + t * (airX - x), y + t * (airY - y), z + t * (airZ - z), normal);
    if (isCut) this.dress(firstX + x, y, firstZ + z);
    return vertex;
  }

  /** Gives the last vertex the material and the shelter of the ground there. It takes the solid sample that the vertex belongs to. */
  dress(x: number, y: number, z: number): void {
    const { block } = this;
    const { positions, normals, weights } = this.#scratch;
    const last = this.#added - 1;
    const shelter = this.#shelter.at(
      this.firstX + positions[3 * last] / block.cellSize,
      (this.grid.originY + positions[3 * last + 1]) / block.cellSize,
      this.firstZ + positions[3 * last + 2] / block.cellSize,
    );
    normals[last] = (normals[last] & 0xffffff) | (Math.round(127 * shelter) << 24);
    let material = block.givenMaterial(x, y, z);
    if (material < 0) {
      material = this.#terrain.geology.materialAt(
        this.firstX * block.cellSize + positions[3 * last],
        this.grid.originY + positions[3 * last + 1],
        this.firstZ * block.cellSize + positions[3 * last + 2],
        block.topAt(x, z),
      );
    }
    if (material !== TOPSOIL) {
      weights[this.#groups * last + Math.floor(material / MATERIALS_PER_TEXEL)] =
        0xff << (8 * (material % MATERIALS_PER_TEXEL));
      return;
    }
    const texel = 2 * ((z - this.firstZ) * SPLAT_SIDE + x - this.firstX);
    for (let group = 0; group < this.#terrain.weightGroups; group++) {
      weights[this.#groups * last + group] = this.grid.splat[(1 + group) * SPLAT_SIDE * SPLAT_SIDE + texel];
    }
  }

  addTriangle(a: number, b: number, c: number): void {
    const scratch = this.#scratch;
    if (this.indexCount === scratch.indices.length) scratch.indices = grown(scratch.indices);
    scratch.indices[this.indexCount] = a;
    scratch.indices[this.indexCount + 1] = b;
    scratch.indices[this.indexCount + 2] = c;
    this.indexCount += 3;
  }

  /** Triangles from the first vertex to each pair of the others. */
  addFan(vertices: readonly number[]): void {
    for (let at = 2; at < vertices.length; at++)
      this.addTriangle(vertices[0], vertices[at - 1], vertices[at]);
  }

  finish(skirtStart: number): BlockMesh {
    const { positions, normals, weights, indices } = this.#scratch;
    return {
      positions: positions.slice(0, 3 * this.#added),
      normals: normals.slice(0, this.#added),
      weights: weights.slice(0, this.#groups * this.#added),
      surface: indices.slice(0, skirtStart),
      skirt: indices.slice(skirtStart, this.indexCount),
    };
  }
}
