import { WorldError } from "../../base/errors.js";
import { PAGE_BYTES, startMeshWasm } from "../../kernels/mesh-wasm.js";
import {
  CONSTANTS,
  createWarpTwins,
  PACKED,
  PACKED_WORDS,
  SERIES,
  VECTORS,
  WEIGHTS,
  type WarpKernels,
} from "../../kernels/warps.js";
import { MAX_BITS, MAX_VALUE, WITHOUT_SIGN, type RangeCheck } from "../meshes/range.js";
import { GOLDEN_ANGLE } from "../vector.js";
import { BLOCK, type Block, type Step } from "./block.js";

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
  const packed = new Float32Array(buffer, 8 * PACKED, 3 * BLOCK);
  return { points, weights, packed, kernels: wasm ?? createWarpTwins(buffer), start: 0, count: 0 };
}

const sharedBlock = (): Block => (shared ??= createBlock(startMeshWasm()));

/** A faster check for `readMesh`, where the kernels are loaded anyway. */
export const areWithinByKernel: RangeCheck = (words, mask, most) => {
  const { kernels, packed } = sharedBlock();
  const to = new Int32Array(packed.buffer, packed.byteOffset, PACKED_WORDS);
  for (let start = 0; start < words.length; start += PACKED_WORDS) {
    const part = words.subarray(start, start + PACKED_WORDS);
    to.set(part);
    if (kernels.largestWord(part.length, mask) >>> 0 > most) return false;
  }
  return true;
};

function tooFar({ packed, start }: Block): WorldError {
  const vertex = start + Math.floor(packed.findIndex((value) => !(Math.abs(value) <= MAX_VALUE)) / 3);
  return new WorldError(
    "limit-exceeded",
    `The modifiers move vertex ${vertex} beyond 1e15. Use smaller values.`,
  );
}

/** The one pass over the vertices, however many steps there are. */
export function moveVertices(
  positions: Float32Array,
  steps: readonly Step[],
  block = sharedBlock(),
): Float32Array {
  const moved = new Float32Array(positions.length);
  const { kernels, packed } = block;
  for (block.start = 0; 3 * block.start < positions.length; block.start += BLOCK) {
    block.count = Math.min(BLOCK, (positions.length / 3 - block.start) | 0);
    packed.set(positions.subarray(3 * block.start, 3 * (block.start + block.count)));
    kernels.unpack(block.count);
    for (const step of steps) step.move(block);
    kernels.pack(block.count);
    if (kernels.largestWord(3 * block.count, WITHOUT_SIGN) > MAX_BITS) throw tooFar(block);
    moved.set(block.count === BLOCK ? packed : packed.subarray(0, 3 * block.count), 3 * block.start);
  }
  return moved;
}
