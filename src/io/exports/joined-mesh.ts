/** Joins the triangles that chunks draw into one mesh, cut to a range of cells and without skirts. */
import type { ColoredMesh } from "../formats/mesh.js";
import { PLANE_LIFT } from "../../ground/brick.js";
import { WorldError } from "../../base/errors.js";
import { lengthOf } from "../../base/geometry.js";
import { linearColor } from "../../base/portable.js";
import {
  CHUNK_CELLS,
  CHUNK_SIDE,
  chunkTopology,
  GRID_INDICES,
  GRID_VERTICES,
  PALETTE_SIZE,
  SPLAT_SIDE,
} from "../../features/surface/chunk-layout.js";
import type { Chunk } from "../../features/surface/chunk.js";
import { MATERIALS_PER_TEXEL, type ResolvedMaterial } from "../../terrain/materials.js";

/** Cells of `spacing` metres, counted from the world's origin. */
export interface Cells {
  readonly firstX: number;
  readonly firstZ: number;
  readonly columns: number;
  readonly rows: number;
  readonly spacing: number;
}

export interface GroundMesh extends ColoredMesh {
  /**
   * Only where it has caves or digs. For each vertex, a weight for each material and then its shelter, all times 255. The weights are
   * 0 where the ground's surface is uncut.
   */
  readonly cuts?: Uint8Array;
}

function withRoom<Values extends Uint8Array | Float32Array | Uint16Array | Uint32Array>(
  values: Values,
  length: number,
): Values {
  if (length <= values.length) return values;
  const larger = new (values.constructor as new (length: number) => Values)(Math.ceil(1.25 * length));
  larger.set(values);
  return larger;
}

/** The weight of one slot of the palette at the texel nearest to a vertex. */
function splatWeight({ splat, positions, size }: Chunk, vertex: number, slot: number): number {
  const column = Math.round((positions[3 * vertex] / size) * (SPLAT_SIDE - 1));
  const row = Math.round((positions[3 * vertex + 2] / size) * (SPLAT_SIDE - 1));
  const band = 1 + Math.floor(slot / MATERIALS_PER_TEXEL);
  return splat[4 * ((band * SPLAT_SIDE + row) * SPLAT_SIDE + column) + (slot % MATERIALS_PER_TEXEL)];
}

function hasOwnWeights({ volume }: Chunk, vertex: number): boolean {
  return volume?.weights.subarray(PALETTE_SIZE * vertex, PALETTE_SIZE * (vertex + 1)).some(Boolean) ?? false;
}

/** A grid vertex inside a chunk is the only one at its place. */
function mayHaveTwin(vertex: number): boolean {
  const [column, row] = [vertex % CHUNK_SIDE, Math.floor(vertex / CHUNK_SIDE)];
  return vertex >= GRID_VERTICES || column % CHUNK_CELLS === 0 || row % CHUNK_CELLS === 0;
}

export class JoinedMesh {
  readonly #cells: Cells;
  readonly #maxVertices: number;
  readonly #materialColors: readonly number[][];
  /** By the edge of the lattice that they lie on, which has one vertex at most. */
  readonly #shared = new Map<string, number>();
  #positions: Float32Array;
  #normals: Float32Array;
  #colors: Uint16Array;
  #indices: Uint32Array;
  #cuts: Uint8Array | undefined;
  #vertexCount = 0;
  #indexCount = 0;

  constructor(cells: Cells, materials: readonly ResolvedMaterial[], maxVertices: number) {
    const vertices = (cells.columns + 1) * (cells.rows + 1);
    this.#cells = cells;
    this.#maxVertices = maxVertices;
    this.#materialColors = materials.map(({ color }) => linearColor(color));
    this.#positions = new Float32Array(3 * vertices);
    this.#normals = new Float32Array(3 * vertices);
    this.#colors = new Uint16Array(4 * vertices);
    this.#indices = new Uint32Array(6 * cells.columns * cells.rows);
  }

  add(chunk: Chunk): void {
    const { positions, volume } = chunk;
    const { firstX, firstZ, columns, rows, spacing } = this.#cells;
    const indices = volume?.indices ?? chunkTopology().indices;
    const numbers = new Int32Array(positions.length / 3).fill(-1);
    const numberOf = (vertex: number): number =>
      numbers[vertex] < 0 ? (numbers[vertex] = this.#adopt(chunk, vertex)) : numbers[vertex];
    const middleOf = (at: number, axis: number): number =>
      (positions[3 * indices[at] + axis] +
        positions[3 * indices[at + 1] + axis] +
        positions[3 * indices[at + 2] + axis]) /
      (3 * spacing);

    for (let at = 0; at < (volume?.skirtStart ?? GRID_INDICES); at += 3) {
      // No triangle spans two cells, so its middle decides.
      const column = chunk.x * CHUNK_CELLS - firstX + middleOf(at, 0);
      const row = chunk.z * CHUNK_CELLS - firstZ + middleOf(at, 2);
      if (column < 0 || row < 0 || column > columns || row > rows) continue;
      this.#addTriangle(numberOf(indices[at]), numberOf(indices[at + 1]), numberOf(indices[at + 2]));
    }
  }

  finish(): GroundMesh {
    const { firstX, firstZ, spacing } = this.#cells;
    return {
      origin: { x: firstX * spacing, y: 0, z: firstZ * spacing },
      positions: this.#positions.subarray(0, 3 * this.#vertexCount),
      normals: this.#normals.subarray(0, 3 * this.#vertexCount),
      colors: this.#colors.subarray(0, 4 * this.#vertexCount),
      indices: this.#indices.subarray(0, this.#indexCount),
      cuts: this.#cuts && withRoom(this.#cuts, (this.#materialColors.length + 1) * this.#vertexCount),
    };
  }

  #addTriangle(a: number, b: number, c: number): void {
    if (a === b || b === c || c === a) return;
    const indices = (this.#indices = withRoom(this.#indices, this.#indexCount + 3));
    indices[this.#indexCount++] = a;
    indices[this.#indexCount++] = b;
    indices[this.#indexCount++] = c;
  }

  #adopt(chunk: Chunk, vertex: number): number {
    const { firstX, firstZ, spacing } = this.#cells;
    const x = chunk.origin.x - firstX * spacing + chunk.positions[3 * vertex];
    const y = chunk.origin.y + chunk.positions[3 * vertex + 1];
    const z = chunk.origin.z - firstZ * spacing + chunk.positions[3 * vertex + 2];
    if (mayHaveTwin(vertex)) {
      const edge = [x, y - PLANE_LIFT, z]
        .map((part) => Math.floor(part / spacing) + Math.ceil(part / spacing))
        .join();
      const twin = this.#shared.get(edge);
      if (twin !== undefined) return twin;
      this.#shared.set(edge, this.#vertexCount);
    }
    const number = this.#reserveVertex();
    this.#positions[3 * number] = x;
    this.#positions[3 * number + 1] = y;
    this.#positions[3 * number + 2] = z;
    this.#writeNormal(chunk, vertex, number);
    this.#writeColor(chunk, vertex, number);
    return number;
  }

  #reserveVertex(): number {
    const count = ++this.#vertexCount;
    if (count > this.#maxVertices) {
      throw new WorldError(
        "limit-exceeded",
        `With its caves and digs the mesh has more than the limit of ${this.#maxVertices} vertices. Take a smaller area.`,
      );
    }
    this.#positions = withRoom(this.#positions, 3 * count);
    this.#normals = withRoom(this.#normals, 3 * count);
    this.#colors = withRoom(this.#colors, 4 * count);
    return count - 1;
  }

  /** Where a vertex's faces cancel out it has no normal, and glTF demands one. */
  #writeNormal({ normals }: Chunk, vertex: number, number: number): void {
    const at = 4 * vertex;
    const length = lengthOf(normals[at], normals[at + 1], normals[at + 2]);
    this.#normals[3 * number] = length && normals[at] / length;
    this.#normals[3 * number + 1] = length ? normals[at + 1] / length : 1;
    this.#normals[3 * number + 2] = length && normals[at + 2] / length;
  }

  #writeColor(chunk: Chunk, vertex: number, number: number): void {
    const own = hasOwnWeights(chunk, vertex) ? chunk.volume?.weights : undefined;
    for (let slot = 0; slot < chunk.palette.length; slot++) {
      const weight = own ? own[PALETTE_SIZE * vertex + slot] : splatWeight(chunk, vertex, slot);
      const color = this.#materialColors[chunk.palette[slot]];
      // 255 × 257 is 65535, and the array rounds down, so the sum never overflows.
      for (let channel = 0; channel < 3; channel++)
        this.#colors[4 * number + channel] += 257 * weight * color[channel];
    }
    this.#colors[4 * number + 3] = 65535;
    if (own) this.#writeCut(chunk, own, vertex, number);
  }

  #writeCut({ palette, normals }: Chunk, weights: Uint8Array, vertex: number, number: number): void {
    const stride = this.#materialColors.length + 1;
    const cuts = (this.#cuts = withRoom(this.#cuts ?? new Uint8Array(0), stride * (number + 1)));
    for (let slot = 0; slot < palette.length; slot++)
      cuts[stride * number + palette[slot]] += weights[PALETTE_SIZE * vertex + slot];
    cuts[stride * (number + 1) - 1] = 2 * normals[4 * vertex + 3];
  }
}
