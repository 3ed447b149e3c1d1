/**
 * Meshes what the height grid cannot show. A column of cells keeps its two grid triangles unless a field changes a sign or a
 * crossing in a cell that the height surface passes through; then it is opened, and marching cubes mesh all of it.
 * Queries, drawn chunks and colliders all take their triangles from here.
 */
import { bitsBetween, lowestBit, WORD_CELLS, type Block } from "./block.js";
import { CASE_STRIDE, cubeCases, deriveCase, MAX_CASE_EDGES } from "./cube-cases.js";
import type { GridRange } from "./edit-tree.js";
import { surveyColumns, type Columns } from "./opened-columns.js";
import { Surface } from "./surface.js";

/** Rows of 64 cells, times words of signs, between pauses. */
const WORK_PER_STEP = 6;

/** The first and the last layer of bricks. */
export type Layers = readonly [first: number, last: number];

export const ALL_LAYERS: Layers = [-Infinity, Infinity];

/** Holds the result of its latest run, and its scratch. */
export class Marcher {
  readonly surface = new Surface();
  /** For each column of cells, row by row: 1 if it is opened. */
  opened: Uint8Array = new Uint8Array(0);
  /** For each column, where its indices start. One more entry ends the last. */
  columnStarts = new Int32Array(0);
  /** The vertex on each edge that leaves two rows of lattice lines. */
  #vertices = new Int32Array(0);
  /** Entries of `#vertices` count on from run to run, so that the table need not be cleared. */
  #serial = 1;
  /** For each word of signs, the cells to march. */
  #wanted: number[] = [];
  #firstX = 0;
  #firstZ = 0;
  /** For each edge of a cell: its place in that table, and the least entry there that is not stale. */
  readonly #edgeSlots = new Int32Array(24);
  readonly #freshFrom = new Int32Array(24);
  readonly #cellVertices = new Int32Array(MAX_CASE_EDGES);

  /** Marches a range of cells, or only some layers of them. The block must hold their corners. */
  *march(
    block: Block,
    cells: GridRange,
    columns = surveyColumns(block, cells),
    layers = ALL_LAYERS,
  ): Generator<void> {
    const { surface } = this;
    const width = (cells.maxX - cells.minX + 1) | 0;
    this.#serial += surface.vertexCount;
    surface.vertexCount = surface.indexCount = 0;
    this.#firstX = cells.minX | 0;
    this.#firstZ = cells.minZ | 0;
    this.opened = columns.opened;
    this.columnStarts = new Int32Array(columns.opened.length + 1);
    if (columns.words === 0) return;

    const slots = 2 * (width + 1) * 3 * (columns.words * WORD_CELLS + 1);
    if (this.#vertices.length < slots || this.#serial > 1 << 29) {
      this.#vertices = new Int32Array(slots);
      this.#serial = 1;
    }
    const signs: Int32Array[] = [];
    this.#wanted = [];
    for (let word = 0; word < columns.words; word++) {
      const brickY = columns.firstY + 3 * word;
      this.#wanted.push(bitsBetween((layers[0] - brickY) * 8, (layers[1] - brickY) * 8 + 7));
      signs.push(block.readSigns(brickY));
    }

    yield;

    let previousRowStart = 0;
    for (let z = cells.minZ | 0, work = 0; z <= cells.maxZ; z++) {
      if (work >= WORK_PER_STEP) {
        work = 0;
        yield;
      }
      const rowStart = surface.vertexCount;
      this.#beginRow(z, width + 1, columns.words, previousRowStart);
      this.#marchRow(block, cells, columns, signs, z);
      previousRowStart = rowStart;
      work += (columns.words * width) / 64;
    }
    this.columnStarts[columns.opened.length] = surface.indexCount;
  }

  /** A table entry is stale unless it was made in this row, or, on the row's near side, in the one before. */
  #beginRow(z: number, lines: number, words: number, previousRowStart: number): void {
    const lineSlots = 3 * (words * WORD_CELLS + 1);
    for (let edge = 0; edge < 24; edge++) {
      const corner = edge & 7;
      const row = (z + (corner >> 2)) & 1;
      this.#edgeSlots[edge] =
        (row * lines + ((corner >> 1) & 1)) * lineSlots + 3 * (corner & 1) + (edge >> 3);
      this.#freshFrom[edge] =
        this.#serial + (corner < 4 && edge < 16 ? previousRowStart : this.surface.vertexCount);
    }
  }

  #marchRow(block: Block, cells: GridRange, columns: Columns, signs: readonly Int32Array[], z: number): void {
    const width = (cells.maxX - cells.minX + 1) | 0;
    const firstX = this.#firstX;
    const lineSlots = 3 * (signs.length * WORD_CELLS + 1);
    const first = block.indexOf(firstX, z);
    for (let line = 0, column = (z - this.#firstZ) * width; line < width; line++, column++) {
      this.columnStarts[column] = this.surface.indexCount;
      for (let word = 0; word < signs.length; word++) {
        const a = signs[word][first + line];
        const b = signs[word][first + line + 1];
        const c = signs[word][first + line + block.columns];
        const d = signs[word][first + line + block.columns + 1];
        const any = a | b | c | d;
        const all = a & b & c & d;
        let crossed = (any | (any >> 1)) & ~(all & (all >> 1)) & this.#wanted[word];
        if (crossed === 0) continue;
        const wordY = columns.firstY * 8 + word * WORD_CELLS;
        if (!columns.opened[column])
          crossed &= ~bitsBetween(columns.lows[column] - wordY, columns.highs[column] - wordY);

        for (; crossed !== 0; crossed &= crossed - 1) {
          const bit = lowestBit(crossed);
          const solid =
            ((a >> bit) & 3) | (((b >> bit) & 3) << 2) | (((c >> bit) & 3) << 4) | (((d >> bit) & 3) << 6);
          this.#marchCell(
            block,
            firstX + line,
            wordY + bit,
            z,
            solid,
            line * lineSlots + 3 * (word * WORD_CELLS + bit),
          );
        }
      }
    }
  }

  #marchCell(
    block: Block,
    cellX: number,
    cellY: number,
    cellZ: number,
    solid: number,
    cellSlot: number,
  ): void {
    const { surface } = this;
    const vertices = this.#vertices;
    const cellVertices = this.#cellVertices;
    const serial = this.#serial;
    let at = solid * CASE_STRIDE;
    if (cubeCases[at] === 0) deriveCase(solid);
    const edges = cubeCases[at++];
    const corners = cubeCases[at++];
    surface.reserve(edges, corners);
    const { positions, sources, indices } = surface;

    for (let index = 0; index < edges; index++) {
      const edge = cubeCases[at++];
      const slot = cellSlot + this.#edgeSlots[edge];
      if (vertices[slot] >= this.#freshFrom[edge]) {
        cellVertices[index] = vertices[slot] - serial;
        continue;
      }
      const step = 1 << (edge >> 3);
      const from = (solid >> (edge & 7)) & 1 ? edge & 7 : (edge & 7) + step;
      const to = from ^ step;
      const x = cellX + ((from >> 1) & 1);
      const y = cellY + (from & 1);
      const z = cellZ + (from >> 2);
      const airX = cellX + ((to >> 1) & 1);
      const airY = cellY + (to & 1);
      const airZ = cellZ + (to >> 2);
      const t = block.crossing(x, y, z, airX, airY, airZ);
      const vertex = (cellVertices[index] = surface.vertexCount++);
      vertices[slot] = serial + vertex;
      positions[3 * vertex] = x - this.#firstX + t * (airX - x);
      positions[3 * vertex + 1] = y + t * (airY - y);
      positions[3 * vertex + 2] = z - this.#firstZ + t * (airZ - z);
      sources[4 * vertex] = x;
      sources[4 * vertex + 1] = y;
      sources[4 * vertex + 2] = z;
      sources[4 * vertex + 3] = block.squareness < 0 ? 0 : 1;
    }
    const start = surface.indexCount;
    for (let index = 0; index < corners; index++)
      indices[start + index] = cellVertices[cubeCases[at + index]];
    surface.indexCount = start + corners;
  }
}
