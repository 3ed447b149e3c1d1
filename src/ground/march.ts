/**
 * Meshes what the height grid cannot show. A column of cells keeps its two grid triangles unless a field changes a sign or a
 * crossing in a cell that the height surface passes through; then it is opened, and marching cubes mesh all of it.
 * Queries, drawn chunks and colliders all take their triangles from here.
 */
import { lowestBit, signsUnder, WORD_CELLS, type Block } from "./block.js";
import { cubeCase } from "./cube-cases.js";
import type { GridRange } from "./edit-tree.js";
import { Surface } from "./surface.js";

const WORD_MASK = (1 << WORD_CELLS) - 1;
const MAX_CASE_INDICES = 15;
/** Rows of cells, times words of signs, between pauses. */
const WORK_PER_STEP = 6;

/** The bits from `first` to `last`, cut to one word's cells. */
function bitsBetween(first: number, last: number): number {
  if (last < 0 || first >= WORD_CELLS) return 0;
  return (WORD_MASK >> Math.max(WORD_CELLS - 1 - last, 0)) & (-1 << Math.max(first, 0));
}

/** Whether a field decides a sign or a crossing on a lattice line or on the edges that leave it, from `low` to `high`. */
function isDisturbed(
  block: Block,
  x: number,
  z: number,
  dx: number,
  dz: number,
  low: number,
  high: number,
): boolean {
  const level = block.levelAt(x, z);
  for (let brickY = low >> 3; brickY * 8 <= high; brickY += 3) {
    const differences = block.signs(x, brickY, z) ^ signsUnder(level, brickY * 8);
    if (differences & bitsBetween(low - brickY * 8, high - brickY * 8)) return true;
  }
  const top = Math.floor(level);
  block.crossing(x, top, z, x, top + 1, z);
  if (block.squareness >= 0) return true;

  const nextTop = Math.floor(block.levelAt(x + dx, z + dz));
  for (let y = Math.min(top, nextTop) + 1; y <= Math.max(top, nextTop); y++) {
    if (top > nextTop) block.crossing(x, y, z, x + dx, y, z + dz);
    else block.crossing(x + dx, y, z + dz, x, y, z);
    if (block.squareness >= 0) return true;
  }
  return false;
}

function isOpened(block: Block, x: number, z: number, low: number, high: number): boolean {
  return (
    isDisturbed(block, x, z, 1, 0, low, high) ||
    isDisturbed(block, x + 1, z, 0, 1, low, high) ||
    isDisturbed(block, x + 1, z + 1, -1, 0, low, high) ||
    isDisturbed(block, x, z + 1, 0, -1, low, high)
  );
}

/** Holds the result of its latest run, and its scratch. */
export class Marcher {
  readonly surface = new Surface();
  /** For each column of cells, row by row: 1 if it is opened. */
  opened = new Uint8Array(0);
  /** For each column, where its indices start. One more entry ends the last. */
  columnStarts = new Int32Array(0);
  /** The signs of two rows of lattice lines, and the vertex on each edge that leaves them. */
  #signs = new Int32Array(0);
  #vertices = new Int32Array(0);
  /** Entries of `#vertices` count on from run to run, so that the table need not be cleared. */
  #serial = 1;
  readonly #edgeSlots = new Int32Array(24);

  /** Marches a range of cells. The block must hold their corners. */
  *march(block: Block, cells: GridRange): Generator<void> {
    const { surface } = this;
    const columns = cells.maxX - cells.minX + 1;
    const count = columns * (cells.maxZ - cells.minZ + 1);
    this.#serial += surface.vertexCount;
    surface.vertexCount = surface.indexCount = 0;
    this.opened = new Uint8Array(count);
    this.columnStarts = new Int32Array(count + 1);

    const span = spanToMarch(block, cells);
    if (span.words === 0) return;
    const lineSlots = 3 * (span.words * WORD_CELLS + 1);
    if (this.#signs.length < 2 * (columns + 1) * span.words)
      this.#signs = new Int32Array(2 * (columns + 1) * span.words);
    if (this.#vertices.length < 2 * (columns + 1) * lineSlots || this.#serial > 1 << 29) {
      this.#vertices = new Int32Array(2 * (columns + 1) * lineSlots);
      this.#serial = 1;
    }

    this.#readSigns(block, cells, span, cells.minZ);
    let previousRowStart = 0;
    for (let z = cells.minZ, work = 0; z <= cells.maxZ; z++) {
      const rowStart = surface.vertexCount;
      this.#readSigns(block, cells, span, z + 1);
      this.#marchRow(block, cells, span, z, previousRowStart);
      previousRowStart = rowStart;
      work += (span.words * columns) / 64;
      if (work < WORK_PER_STEP) continue;
      work = 0;
      yield;
    }
    this.columnStarts[count] = surface.indexCount;
  }

  #readSigns(block: Block, cells: GridRange, { firstY, words }: Span, z: number): void {
    const signs = this.#signs;
    let at = (z & 1) * (cells.maxX - cells.minX + 2) * words;
    for (let x = cells.minX; x <= cells.maxX + 1; x++) {
      for (let word = 0; word < words; word++) signs[at++] = block.signs(x, firstY + 3 * word, z);
    }
  }

  /** A table entry is stale unless it was made in this row, or, on the near side, in the row before. */
  #marchRow(
    block: Block,
    cells: GridRange,
    { firstY, words }: Span,
    z: number,
    previousRowStart: number,
  ): void {
    const { surface } = this;
    const signs = this.#signs;
    const vertices = this.#vertices;
    const edgeSlots = this.#edgeSlots;
    const serial = this.#serial;
    const lines = cells.maxX - cells.minX + 2;
    const lineSlots = 3 * (words * WORD_CELLS + 1);
    const nearRow = (z & 1) * lines;
    const farRow = lines - nearRow;
    const freshNear = serial + previousRowStart;
    const freshFar = serial + surface.vertexCount;
    for (let edge = 0; edge < 24; edge++) {
      const corner = Math.floor(edge / 3);
      edgeSlots[edge] =
        ((corner & 4 ? farRow : nearRow) + ((corner >> 1) & 1)) * lineSlots + 3 * (corner & 1) + (edge % 3);
    }

    for (let line = 0; line < lines - 1; line++) {
      const x = cells.minX + line;
      const column = (z - cells.minZ) * (lines - 1) + line;
      this.columnStarts[column] = surface.indexCount;
      if (!hasBricksAround(block, x, z)) continue;
      const low = Math.floor(lowestAround(block, x, z));
      const high = Math.floor(highestAround(block, x, z));
      const isOpen = isOpened(block, x, z, low, high + 1);
      if (isOpen) this.opened[column] = 1;

      for (let word = 0; word < words; word++) {
        const wordY = firstY * 8 + word * WORD_CELLS;
        const a = signs[(nearRow + line) * words + word];
        const b = signs[(nearRow + line + 1) * words + word];
        const c = signs[(farRow + line) * words + word];
        const d = signs[(farRow + line + 1) * words + word];
        const any = a | b | c | d;
        const all = a & b & c & d;
        let crossed = (any | (any >> 1)) & ~(all & (all >> 1)) & WORD_MASK;
        if (!isOpen) crossed &= ~bitsBetween(low - wordY, high - wordY);

        for (; crossed !== 0; crossed &= crossed - 1) {
          const bit = lowestBit(crossed);
          const solid =
            ((a >> bit) & 3) | (((b >> bit) & 3) << 2) | (((c >> bit) & 3) << 4) | (((d >> bit) & 3) << 6);
          const edges = cubeCase(solid);
          const cellSlot = line * lineSlots + 3 * (word * WORD_CELLS + bit);
          surface.reserve(MAX_CASE_INDICES);
          const { indices } = surface;
          let next = surface.indexCount;
          for (let at = 0; at < edges.length; at++) {
            const edge = edges[at];
            const slot = cellSlot + edgeSlots[edge];
            // Edges along z belong to this row alone.
            if (vertices[slot] < (edge >= 12 || edge % 3 === 2 ? freshFar : freshNear)) {
              vertices[slot] = serial + this.#addVertex(block, cells, x, wordY + bit, z, edge, solid);
            }
            indices[next++] = vertices[slot] - serial;
          }
          surface.indexCount = next;
        }
      }
    }
  }

  #addVertex(
    block: Block,
    cells: GridRange,
    cellX: number,
    cellY: number,
    cellZ: number,
    edge: number,
    solid: number,
  ): number {
    const lower = (edge / 3) | 0;
    const upper = lower + (1 << (edge % 3));
    const from = (solid >> lower) & 1 ? lower : upper;
    const to = lower + upper - from;
    const x = cellX + ((from >> 1) & 1);
    const y = cellY + (from & 1);
    const z = cellZ + (from >> 2);
    const airX = cellX + ((to >> 1) & 1);
    const airY = cellY + (to & 1);
    const airZ = cellZ + (to >> 2);
    const t = block.crossing(x, y, z, airX, airY, airZ);

    const vertex = this.surface.addVertex();
    const { positions, sources } = this.surface;
    positions[3 * vertex] = x - cells.minX + t * (airX - x);
    positions[3 * vertex + 1] = y + t * (airY - y);
    positions[3 * vertex + 2] = z - cells.minZ + t * (airZ - z);
    sources[4 * vertex] = x;
    sources[4 * vertex + 1] = y;
    sources[4 * vertex + 2] = z;
    sources[4 * vertex + 3] = block.squareness < 0 ? 0 : 1;
    return vertex;
  }
}

/** A run of words of signs, from the foot of the brick at `firstY`. */
interface Span {
  readonly firstY: number;
  readonly words: number;
}

function hasBricksAround(block: Block, x: number, z: number): boolean {
  return (
    block.stackAt(x, z).bricks.length > 0 ||
    block.stackAt(x + 1, z).bricks.length > 0 ||
    block.stackAt(x, z + 1).bricks.length > 0 ||
    block.stackAt(x + 1, z + 1).bricks.length > 0
  );
}

function lowestAround(block: Block, x: number, z: number): number {
  const { levels, columns } = block;
  const at = block.indexOf(x, z);
  return Math.min(levels[at], levels[at + 1], levels[at + columns], levels[at + columns + 1]);
}

function highestAround(block: Block, x: number, z: number): number {
  const { levels, columns } = block;
  const at = block.indexOf(x, z);
  return Math.max(levels[at], levels[at + 1], levels[at + columns], levels[at + columns + 1]);
}

/** Every cell that touches a brick, and the whole height surface of each column where it touches one. */
function spanToMarch(block: Block, cells: GridRange): Span {
  let foot = Infinity;
  let top = -Infinity;
  for (const { bricks, firstY, endY } of block.stacks) {
    if (bricks.length === 0) continue;
    foot = Math.min(foot, firstY * 8 - 1);
    top = Math.max(top, endY * 8 - 1);
  }
  if (foot > top) return { firstY: 0, words: 0 };

  let [first, last] = [foot, top];
  for (let z = cells.minZ; z <= cells.maxZ; z++) {
    for (let x = cells.minX; x <= cells.maxX; x++) {
      const low = Math.floor(lowestAround(block, x, z));
      const high = Math.floor(highestAround(block, x, z));
      if (low > top || high < foot || (low >= first && high <= last) || !hasBricksAround(block, x, z))
        continue;
      first = Math.min(first, low);
      last = Math.max(last, high);
    }
  }
  const firstY = first >> 3;
  return { firstY, words: Math.ceil((last + 1 - firstY * 8) / WORD_CELLS) };
}
