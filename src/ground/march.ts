/**
 * Meshes what the height grid cannot show. A column of cells keeps its two grid triangles unless a field changes a sign or a
 * crossing in a cell that the height surface passes through; then it is opened, and marching cubes mesh all of it.
 * Queries, drawn chunks and colliders all take their triangles from here.
 */
import { threadKernels } from "../kernels/thread-kernels.js";
import type { Kernels } from "../kernels/types.js";
import type { Block } from "./block.js";
import type { GridRange } from "./edit-tree.js";
import { surveyColumns } from "./opened-columns.js";
import { Surface } from "./surface.js";

/** The first and the last layer of bricks. */
export type Layers = readonly [first: number, last: number];

export const ALL_LAYERS: Layers = [-Infinity, Infinity];

/** Holds the result of its latest run. */
export class Marcher {
  readonly surface: Surface;
  /** For each column of cells, row by row: 1 if it is opened. */
  opened: Uint8Array = new Uint8Array(0);
  /** For each column, where its indices start. One more entry ends the last. */
  columnStarts = new Int32Array(0);
  readonly #kernels: Kernels;

  constructor(kernels = threadKernels()) {
    this.#kernels = kernels;
    this.surface = new Surface(kernels);
  }

  /** Marches a range of cells, or only some layers of them. The block must hold their corners. */
  *march(
    block: Block,
    cells: GridRange,
    columns = surveyColumns(block, cells, this.#kernels),
    layers = ALL_LAYERS,
  ): Generator<void> {
    const { surface } = this;
    const { opened } = columns;
    surface.vertexCount = surface.indexCount = 0;
    this.opened = opened;
    this.columnStarts = new Int32Array(opened.length + 1);
    const firstY = Math.max(columns.firstY, layers[0]);
    const endY = Math.min(columns.firstY + 3 * columns.words, layers[1] + 1);
    if (firstY >= endY) return;
    yield;
    this.#kernels.march({ lattice: block, range: cells, columns, firstY, endY }, surface, this.columnStarts);
  }
}
