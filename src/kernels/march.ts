/** The twin of `march.as.ts`: marching cubes over heights and bricks. See `MarchKernels`. */
import { CASE_STRIDE, cubeCases, deriveCase } from "./cube-cases.js";
import {
  bitsBetween,
  lowestBit,
  signsUnder,
  WORD_CELLS,
  type Cells,
  type Lattice,
  type Triangles,
} from "./lattice.js";

/** Whether a field decides a sign or a crossing on a lattice line or on the edges that leave it, from `low` to `high`. */
function isDisturbed(
  lattice: Lattice,
  x: number,
  z: number,
  dx: number,
  dz: number,
  low: number,
  high: number,
): boolean {
  const level = lattice.levelAt(x, z);
  for (let brickY = low >> 3; brickY * 8 <= high; brickY += 3) {
    const differences = lattice.signs(x, brickY, z) ^ signsUnder(level, brickY * 8);
    if (differences & bitsBetween(low - brickY * 8, high - brickY * 8)) return true;
  }
  const top = Math.floor(level) | 0;
  lattice.crossing(x, top, z, x, top + 1, z);
  if (lattice.squareness >= 0) return true;

  const nextTop = Math.floor(lattice.levelAt(x + dx, z + dz)) | 0;
  for (let y = Math.min(top, nextTop) + 1; y <= Math.max(top, nextTop); y++) {
    if (top > nextTop) lattice.crossing(x, y, z, x + dx, y, z + dz);
    else lattice.crossing(x + dx, y, z + dz, x, y, z);
    if (lattice.squareness >= 0) return true;
  }
  return false;
}

export function openColumns({ lattice, range, columns: { opened, lows, highs } }: Cells): void {
  for (let z = range.minZ | 0, column = 0; z <= range.maxZ; z++) {
    for (let x = range.minX | 0; x <= range.maxX; x++, column++) {
      if (!opened[column]) continue;
      const [low, high] = [lows[column], highs[column] + 1];
      opened[column] = Number(
        isDisturbed(lattice, x, z, 1, 0, low, high) ||
          isDisturbed(lattice, x + 1, z, 0, 1, low, high) ||
          isDisturbed(lattice, x + 1, z + 1, -1, 0, low, high) ||
          isDisturbed(lattice, x, z + 1, 0, -1, low, high),
      );
    }
  }
}

/** Bits for the cells to march, laid out as a word of `signs` is. */
function findCells({ lattice, range, columns, endY }: Cells, signs: Int32Array, wordY: number): Int32Array {
  const found = new Int32Array(signs.length);
  for (let z = range.minZ | 0, column = 0; z <= range.maxZ; z++) {
    for (let x = range.minX | 0, at = lattice.indexOf(x, z); x <= range.maxX; x++, at++, column++) {
      const far = at + lattice.columns;
      const any = signs[at] | signs[at + 1] | signs[far] | signs[far + 1];
      const all = signs[at] & signs[at + 1] & signs[far] & signs[far + 1];
      found[at] = (any | (any >> 1)) & ~(all & (all >> 1)) & bitsBetween(0, 8 * endY - 1 - wordY);
      if (!columns.opened[column])
        found[at] &= ~bitsBetween(columns.lows[column] - wordY, columns.highs[column] - wordY);
    }
  }
  return found;
}

/** One run over some cells. Vertices are numbered by row, word, group of four lines, axis and line, and then upward. */
class March {
  readonly positions: number[] = [];
  readonly sources: number[] = [];
  readonly indices: number[] = [];
  readonly #cells: Cells;
  readonly #words: { readonly y: number; readonly signs: Int32Array; readonly found: Int32Array }[] = [];
  /** The vertex on each edge that leaves two rows of lattice lines. */
  readonly #vertices: Int32Array;

  constructor(cells: Cells) {
    const { lattice, range, firstY, endY } = cells;
    this.#cells = cells;
    this.#vertices = new Int32Array(6 * (range.maxX - range.minX + 2) * (8 * (endY - firstY) + 1));
    for (let y = 8 * firstY; y < 8 * endY; y += WORD_CELLS) {
      const signs = lattice.readSigns(y >> 3);
      this.#words.push({ y, signs, found: findCells(cells, signs, y) });
    }
  }

  /** On the edges that leave a row of lattice lines, where a cell to march has that edge. */
  addVertices(z: number): void {
    const { lattice, range } = this.#cells;
    this.#words.forEach(({ y, signs }, word) => {
      for (let group = range.minX | 0; group <= range.maxX + 1; group += 4) {
        for (let axis = 0; axis < 3; axis++) {
          for (let x = group; x < group + 4 && x <= range.maxX + 1; x++) {
            const around = this.#cellsAround(word, x, z, axis);
            if (around === 0) continue;
            const at = lattice.indexOf(x, z);
            const next = axis === 0 ? signs[at] >> 1 : signs[at + (axis === 1 ? 1 : lattice.columns)];
            // A word's lowest sample is left to the word under it, if that has the edge too.
            const taken = word > 0 ? this.#cellsAround(word - 1, x, z, axis) >> (WORD_CELLS - 1) : 0;
            const wanted = axis === 0 ? around : (around | (around << 1)) & ~taken;
            for (let crossed = (signs[at] ^ next) & wanted; crossed !== 0; crossed &= crossed - 1) {
              const bit = lowestBit(crossed);
              this.#addVertex(x, y + bit, z, axis, (signs[at] >> bit) & 1);
            }
          }
        }
      }
    });
  }

  /** Of a column, whose four lines have their vertices. */
  addTriangles(x: number, z: number): void {
    const { lattice } = this.#cells;
    const near = lattice.indexOf(x, z);
    const far = near + lattice.columns;
    for (const { y, signs, found } of this.#words) {
      for (let crossed = found[near]; crossed !== 0; crossed &= crossed - 1) {
        const bit = lowestBit(crossed);
        const pairAt = (at: number): number => (signs[at] >> bit) & 3;
        const solid = pairAt(near) | (pairAt(near + 1) << 2) | (pairAt(far) << 4) | (pairAt(far + 1) << 6);
        const row = solid * CASE_STRIDE;
        if (cubeCases[row] === 0) deriveCase(solid);
        for (let corner = 1; corner <= cubeCases[row]; corner++) {
          const edge = cubeCases[row + corner];
          const slot = this.#slotOf(x + ((edge >> 1) & 1), y + bit + (edge & 1), z + (edge >> 2), edge >> 3);
          this.indices.push(this.#vertices[slot]);
        }
      }
    }
  }

  /** The cells to march in the columns that share a lattice line's edges along an axis. */
  #cellsAround(word: number, x: number, z: number, axis: number): number {
    const { lattice, range } = this.#cells;
    const { found } = this.#words[word];
    const at = lattice.indexOf(x, z);
    const west = axis !== 1 && x > range.minX ? 1 : 0;
    const south = axis !== 2 && z > range.minZ ? lattice.columns : 0;
    return found[at] | found[at - west] | found[at - south] | found[at - west - south];
  }

  #slotOf(x: number, y: number, z: number, axis: number): number {
    const { range, firstY, endY } = this.#cells;
    return 6 * ((x - range.minX) * (8 * (endY - firstY) + 1) + y - 8 * firstY) + 3 * (z & 1) + axis;
  }

  /** On the edge from a sample along an axis. `isSolid` is 1 if that sample is its solid end. */
  #addVertex(firstX: number, firstY: number, firstZ: number, axis: number, isSolid: number): void {
    const { lattice, range } = this.#cells;
    const from = (1 - isSolid) << axis;
    const to = isSolid << axis;
    const x = firstX + ((from >> 1) & 1);
    const y = firstY + (from & 1);
    const z = firstZ + (from >> 2);
    const airX = firstX + ((to >> 1) & 1);
    const airY = firstY + (to & 1);
    const airZ = firstZ + (to >> 2);
    const t = lattice.crossing(x, y, z, airX, airY, airZ);
    this.#vertices[this.#slotOf(firstX, firstY, firstZ, axis)] = this.sources.length / 4;
    this.positions.push(x - range.minX + t * (airX - x), y + t * (airY - y), z - range.minZ + t * (airZ - z));
    this.sources.push(x, y, z, lattice.squareness < 0 ? 0 : 1);
  }
}

export function march(cells: Cells, surface: Triangles, columnStarts: Int32Array): void {
  const { minX, minZ, maxX, maxZ } = cells.range;
  const run = new March(cells);
  for (let z = minZ | 0, column = 0; z <= maxZ + 1; z++) {
    run.addVertices(z);
    for (let x = minX | 0; z > minZ && x <= maxX; x++) {
      run.addTriangles(x, z - 1);
      columnStarts[++column] = run.indices.length;
    }
  }
  surface.resize(run.sources.length / 4, run.indices.length);
  surface.positions.set(run.positions);
  surface.sources.set(run.sources);
  surface.indices.set(run.indices);
}

export function computeNormals(
  { positions, indices, vertexCount, indexCount }: Triangles,
  normals: Float64Array,
): void {
  sumFaceNormals(positions, indices.subarray(0, indexCount), normals.fill(0, 0, 3 * vertexCount));
  normalize(normals.subarray(0, 3 * vertexCount));
}

function sumFaceNormals(positions: Float64Array, indices: Int32Array, normals: Float64Array): void {
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    const ux = positions[c] - positions[a];
    const uy = positions[c + 1] - positions[a + 1];
    const uz = positions[c + 2] - positions[a + 2];
    const vx = positions[b] - positions[a];
    const vy = positions[b + 1] - positions[a + 1];
    const vz = positions[b + 2] - positions[a + 2];
    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    normals[a] += x;
    normals[a + 1] += y;
    normals[a + 2] += z;
    normals[b] += x;
    normals[b + 1] += y;
    normals[b + 2] += z;
    normals[c] += x;
    normals[c + 1] += y;
    normals[c + 2] += z;
  }
}

function normalize(normals: Float64Array): void {
  for (let at = 0; at < normals.length; at += 3) {
    const x = normals[at];
    const y = normals[at + 1];
    const z = normals[at + 2];
    const scale = 1 / (Math.sqrt(x * x + y * y + z * z) || 1);
    normals[at] = x * scale;
    normals[at + 1] = y * scale;
    normals[at + 2] = z * scale;
  }
}
