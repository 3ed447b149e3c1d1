/** Copies a lattice into the memory of `march.as.ts`, and its triangles out. That memory grows, since a block may be of any height. */
import { CASE_STRIDE, cubeCases, deriveCase } from "./cube-cases.js";
import { WORD_CELLS, type Cells, type MarchKernels } from "./lattice.js";

type Exports = Record<keyof MarchKernels | "findCells" | "crossEdges", (...values: number[]) => number> & {
  memory: WebAssembly.Memory;
};
type Values = Int8Array | Uint8Array | Int32Array | Float64Array;

const PAGE_BYTES = 65536;
/** These three are as in `march.as.ts`. */
const HEADER = PAGE_BYTES;
const CASES = HEADER + 128;
const NO_BRICK = CASES + 256 * CASE_STRIDE;
/** Of a brick: its two fields, and all that it takes in memory. */
const FIELD_BYTES = 1024;
const BRICK_ROOM = 1696;
const OUTSIDE = 127;
const CELL_EDGES = 12;

/** `instantiate` makes an instance whose memory is used for nothing else. */
export async function createMarchKernels(
  instantiate: (onCase: (solid: number) => void) => Promise<WebAssembly.Exports>,
): Promise<MarchKernels> {
  const wasm = (await instantiate((solid) => {
    deriveCase(solid);
    const row = cubeCases.subarray(solid * CASE_STRIDE, (solid + 1) * CASE_STRIDE);
    bytes.set(
      row.map((value, at) => (at > 0 ? 4 * value : value)),
      CASES + solid * CASE_STRIDE,
    );
  })) as Exports;
  let bytes = new Int8Array(wasm.memory.buffer).fill(OUTSIDE, NO_BRICK, NO_BRICK + FIELD_BYTES);
  let words = new Int32Array(bytes.buffer);
  let doubles = new Float64Array(bytes.buffer);
  let freeByte = 0;

  function allocate(length: number): number {
    const start = freeByte;
    freeByte += Math.ceil(length / 32) * 32;
    if (freeByte > bytes.length) {
      wasm.memory.grow(Math.ceil((freeByte - bytes.length) / PAGE_BYTES));
      bytes = new Int8Array(wasm.memory.buffer);
      words = new Int32Array(bytes.buffer);
      doubles = new Float64Array(bytes.buffer);
    }
    return start;
  }

  function viewFor({ BYTES_PER_ELEMENT: size }: Values): Values {
    return size === 1 ? bytes : size === 4 ? words : doubles;
  }

  function copyIn(values: Values): number {
    const start = allocate(values.byteLength);
    viewFor(values).set(values, start / values.BYTES_PER_ELEMENT);
    return start;
  }

  function copyOut(start: number, into: Values, length: number): void {
    const first = start / into.BYTES_PER_ELEMENT;
    into.set(viewFor(into).subarray(first, first + length));
  }

  /** Returns where `opened` lies. */
  function load({ lattice, range: { minX, minZ, maxX, maxZ }, columns, firstY, endY }: Cells): number {
    freeByte = NO_BRICK + BRICK_ROOM;
    const [originX, originZ] = [minX & ~7, minZ & ~7];
    const [across, down] = [((maxX + 1 - originX) >> 3) + 1, ((maxZ + 1 - originZ) >> 3) + 1];
    const foot = Math.max(lattice.footY >> 3, firstY);
    const layers = Math.max(Math.min(lattice.topY >> 3, endY + 1) - foot, 0);
    const bricks = allocate(4 * across * down * (layers + 1));
    for (let index = 0, at = bricks / 4; index < across * down; index++) {
      const stack = lattice.stackAt(originX + 8 * (index % across), originZ + 8 * Math.floor(index / across));
      for (let layer = 0; layer <= layers; layer++) {
        const brick = layer < layers && stack.brickAt(foot + layer);
        // Copying may replace `words`.
        const start = brick ? copyIn(brick) : NO_BRICK;
        words[at++] = start;
      }
    }
    const first = lattice.indexOf(minX, minZ);
    const levels = copyIn(lattice.levels.subarray(first, lattice.indexOf(maxX + 1, maxZ + 1) + 1));
    const opened = copyIn(columns.opened);
    // prettier-ignore
    const header = [
      minX & 7, 0, minZ & 7, originX, 0, originZ, maxX - minX + 1, maxZ - minZ + 1,
      8 * foot, layers, across, lattice.columns,
      levels + 8 * (lattice.indexOf(originX, originZ) - first),
      bricks, opened, copyIn(columns.lows), copyIn(columns.highs),
    ];
    words.set(header, HEADER / 4);
    return opened;
  }

  return {
    openColumns(cells) {
      const { opened } = cells.columns;
      const start = load(cells);
      wasm.openColumns();
      copyOut(start, opened, opened.length);
    },
    march(cells, surface, columnStarts) {
      const { minX, minZ, maxX, maxZ } = cells.range;
      const [firstY, endY] = [8 * cells.firstY, 8 * cells.endY];
      // The kernel works on four lines at a time, and reads the line before the first.
      const stride = 4 * (maxX - minX + 16);
      const rowBytes = stride * (Math.ceil((endY - firstY) / WORD_CELLS) + 2);
      load(cells);
      const signs = allocate(rowBytes * (maxZ - minZ + 3));
      const zeros = allocate(rowBytes * (maxZ - minZ + 4));
      const layout = [firstY, endY, signs, zeros + rowBytes + 2 * stride, stride, rowBytes];
      bytes.fill(0, zeros, freeByte);
      const most = wasm.findCells(...layout);

      const table = allocate(32 * (maxX - minX + 2) * (endY - firstY + 1));
      const starts = allocate(columnStarts.byteLength);
      const indices = allocate(4 * CASE_STRIDE * most);
      const sources = allocate(16 * CELL_EDGES * most);
      const vertexCount = wasm.march(...layout, table, starts, indices, sources);
      freeByte = sources + 16 * vertexCount;
      const positions = allocate(24 * vertexCount);
      wasm.crossEdges(sources, positions, positions);

      copyOut(starts, columnStarts, columnStarts.length);
      const indexCount = columnStarts[columnStarts.length - 1];
      surface.resize(vertexCount, indexCount);
      copyOut(positions, surface.positions, 3 * vertexCount);
      copyOut(sources, surface.sources, 4 * vertexCount);
      copyOut(indices, surface.indices, indexCount);
    },
    computeNormals({ positions, indices, vertexCount, indexCount }, normals) {
      freeByte = NO_BRICK + BRICK_ROOM;
      const start = copyIn(positions.subarray(0, 3 * vertexCount));
      const sums = allocate(24 * (vertexCount + 1));
      const corners = copyIn(indices.subarray(0, indexCount));
      bytes.fill(0, sums, corners);
      wasm.computeNormals(start, sums, corners, corners + 4 * indexCount);
      copyOut(sums, normals, 3 * vertexCount);
    },
  };
}
