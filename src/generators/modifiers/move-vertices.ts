import { WorldError } from "../../base/errors.js";
import { BLOCK, X, Y, Z, type Block, type Step } from "./block.js";

/** As `readMesh` allows. */
const MAX_VALUE = 1e15;

function load({ points, start, count }: Block, positions: Float32Array): void {
  for (let at = 0, from = 3 * start; at < count; at++, from += 3) {
    points[X + at] = positions[from];
    points[Y + at] = positions[from + 1];
    points[Z + at] = positions[from + 2];
  }
}

function store({ points, start, count }: Block, positions: Float32Array): void {
  for (let at = 0, to = 3 * start; at < count; at++, to += 3) {
    const x = (positions[to] = points[X + at]);
    const y = (positions[to + 1] = points[Y + at]);
    const z = (positions[to + 2] = points[Z + at]);
    if (!(x * x + y * y + z * z <= MAX_VALUE * MAX_VALUE))
      throw new WorldError(
        "limit-exceeded",
        `The modifiers move vertex ${start + at} beyond 1e15. Use smaller values.`,
      );
  }
}

/** The one pass over the vertices, however many steps there are. */
export function moveVertices(positions: Float32Array, steps: readonly Step[]): Float32Array {
  const moved = new Float32Array(positions.length);
  const block = {
    points: new Float64Array(3 * BLOCK),
    weights: new Float64Array(BLOCK).fill(1),
    start: 0,
    count: 0,
  };
  for (; 3 * block.start < positions.length; block.start += BLOCK) {
    block.count = Math.min(BLOCK, positions.length / 3 - block.start);
    load(block, positions);
    for (const step of steps) step.move(block);
    store(block, moved);
  }
  return moved;
}
