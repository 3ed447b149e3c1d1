/** What marching reads and writes. A word of signs has a bit for each solid sample of a lattice line, the lowest first. */
import type { Area } from "../base/geometry.js";

/** The cells of a column that one word of signs covers: three bricks, and a spare one for the top corners. */
export const WORD_CELLS = 24;
export const WORD_MASK = (1 << WORD_CELLS) - 1;

/** The bits from `first` to `last`, cut to one word's cells. */
export function bitsBetween(first: number, last: number): number {
  if (last < 0 || first >= WORD_CELLS) return 0;
  return (WORD_MASK >> Math.max(WORD_CELLS - 1 - last, 0)) & (-1 << Math.max(first, 0));
}

/** The signs of 32 samples from `firstY` up, for a height surface at `level`. */
export function signsUnder(level: number, firstY: number): number {
  const count = (Math.ceil(level) | 0) - firstY;
  return count <= 0 ? 0 : count >= 32 ? -1 : ~(-1 << count);
}

export function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}

/** A `Block`, which documents these. The kernel copies its data, and the twin calls its methods. */
export interface Lattice {
  readonly columns: number;
  readonly levels: Float64Array;
  readonly footY: number;
  readonly topY: number;
  readonly squareness: number;
  indexOf(x: number, z: number): number;
  levelAt(x: number, z: number): number;
  stackAt(x: number, z: number): { brickAt(y: number): Int8Array | undefined };
  signs(x: number, brickY: number, z: number): number;
  readSigns(brickY: number): Int32Array;
  crossing(x: number, y: number, z: number, airX: number, airY: number, airZ: number): number;
}

/** Each array has an entry for each column of cells, row by row. */
export interface ColumnStates {
  /** 1 where a field changes a sign or a crossing in a cell that the height surface passes through. */
  readonly opened: Uint8Array;
  /** The lowest and the highest of those cells. */
  readonly lows: Int32Array;
  readonly highs: Int32Array;
}

/** The cells that a kernel works on. The lattice holds their corners. */
export interface Cells {
  readonly lattice: Lattice;
  /** Whole numbers, with the max edges included. */
  readonly range: Area;
  readonly columns: ColumnStates;
  /** In bricks: the first layer, and one past the last. */
  readonly firstY: number;
  readonly endY: number;
}

/** A `Surface`, which documents these. */
export interface Triangles {
  readonly vertexCount: number;
  readonly indexCount: number;
  readonly positions: Float64Array;
  readonly sources: Int32Array;
  readonly indices: Int32Array;
  resize(vertexCount: number, indexCount: number): void;
}

export interface MarchKernels {
  /** Takes `opened` with a 1 for each column that may be, and clears those that are not. */
  openColumns(cells: Cells): void;
  /**
   * Writes the surface, and where each column's indices start and the last one's end. In a column that is not opened, it leaves
   * out the cells that the height surface passes through. Every vertex belongs to a triangle.
   */
  march(cells: Cells, surface: Triangles, columnStarts: Int32Array): void;
  /** Writes a unit normal for each vertex, weighted by the areas of its triangles. */
  computeNormals(surface: Triangles, normals: Float64Array): void;
}
