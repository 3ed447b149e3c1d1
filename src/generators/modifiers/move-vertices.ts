import { WorldError } from "../../base/errors.js";
import { PAGE_BYTES, startMeshWasm } from "../../kernels/mesh-wasm.js";
import {
  CONSTANTS,
  createWarpTwins,
  SERIES,
  VECTORS,
  WEIGHTS,
  type WarpKernels,
} from "../../kernels/warps.js";
import { GOLDEN_ANGLE } from "../vector.js";
import { BLOCK, X, Y, Z, type Block, type Step } from "./block.js";

/** As `readMesh` allows. */
const MAX_VALUE = 1e15;

let shared: Block | undefined;

/** Without kernels, it runs their twins. */
export function createBlock(wasm?: WarpKernels & { memory: WebAssembly.Memory }): Block {
  const buffer = wasm?.memory.buffer ?? new ArrayBuffer(PAGE_BYTES);
  const cells = new Float64Array(buffer);
  cells.set(CONSTANTS, SERIES);
  // The noise's values are unit vectors, spread evenly by a spiral.
  for (let index = 0; index < 256; index++) {
    const y = (index + 0.5) / 128 - 1;
    const [across, turn] = [Math.sqrt(1 - y * y), index * GOLDEN_ANGLE];
    new Float32Array(buffer, 8 * VECTORS).set(
      [across * Math.cos(turn), y, across * Math.sin(turn)],
      4 * index,
    );
  }
  const [points, weights] = [cells.subarray(0, WEIGHTS), cells.subarray(WEIGHTS, WEIGHTS + BLOCK).fill(1)];
  return { points, weights, kernels: wasm ?? createWarpTwins(buffer), start: 0, count: 0 };
}

function load({ points, start, count }: Block, positions: Float32Array): void {
  for (let at = 0, from = 3 * start; at < count; at++, from += 3) {
    points[X + at] = positions[from];
    points[Y + at] = positions[from + 1];
    points[Z + at] = positions[from + 2];
  }
}

function store({ points, start, count }: Block, positions: Float32Array): void {
  let at = 0;
  for (let to = 3 * start; at < count; at++, to += 3) {
    const x = (positions[to] = points[X + at]);
    const y = (positions[to + 1] = points[Y + at]);
    const z = (positions[to + 2] = points[Z + at]);
    if (!(x * x + y * y + z * z <= MAX_VALUE * MAX_VALUE)) break;
  }
  if (at < count)
    throw new WorldError(
      "limit-exceeded",
      `The modifiers move vertex ${start + at} beyond 1e15. Use smaller values.`,
    );
}

/** The one pass over the vertices, however many steps there are. */
export function moveVertices(
  positions: Float32Array,
  steps: readonly Step[],
  block = (shared ??= createBlock(startMeshWasm())),
): Float32Array {
  const moved = new Float32Array(positions.length);
  for (block.start = 0; 3 * block.start < positions.length; block.start += BLOCK) {
    block.count = Math.min(BLOCK, (positions.length / 3 - block.start) | 0);
    load(block, positions);
    for (const step of steps) step.move(block);
    store(block, moved);
  }
  return moved;
}
