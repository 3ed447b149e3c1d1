/** Edited stacks as bytes. Only samples that differ from the definition's are stored. `docs/saves.md` specifies it. */
import {
  BRICK_COLUMNS,
  BRICK_SIDE,
  CARVE,
  EMPTY_BRICK,
  FILL,
  MATERIAL,
  type Brick,
} from "../../ground/brick.js";
import type { GeneratedGround } from "../../ground/generated-ground.js";
import { spanOf, Stack } from "../../ground/stack.js";
import type { ByteWriter } from "./bytes.js";

export const HAS_OFFSETS = 1;
export const HAS_COVER = 2;
export const HAS_REMOVED = 4;

/** A plane through the three values before this one, in the two directions that `stride` and `nextStride` step. */
export function predict(
  values: Int8Array | Int32Array,
  at: number,
  place: number,
  stride: number,
  nextStride: number,
): number {
  const [hasFirst, hasSecond] = [(place & (7 * stride)) !== 0, (place & (7 * nextStride)) !== 0];
  if (hasFirst && hasSecond)
    return values[at - stride] + values[at - nextStride] - values[at - stride - nextStride];
  return hasFirst ? values[at - stride] : hasSecond ? values[at - nextStride] : 0;
}

function writeBrick(writer: ByteWriter, brick: Brick, natural: Brick): void {
  const edited: number[] = [];
  for (let column = 0; column < BRICK_COLUMNS; column++) {
    let bits = 0;
    for (let layer = 0, at = column * BRICK_SIDE; layer < BRICK_SIDE; layer++, at++) {
      const isNatural =
        brick[FILL + at] === natural[FILL + at] &&
        brick[CARVE + at] === natural[CARVE + at] &&
        brick[MATERIAL + at] === natural[MATERIAL + at];
      if (isNatural) continue;
      bits |= 1 << layer;
      edited.push(at);
    }
    writer.byte(bits);
  }
  // Predictions read only stored samples, so that they hold over other ground too.
  const stored = EMPTY_BRICK.slice();
  for (const plane of [FILL, CARVE, MATERIAL]) {
    for (const at of edited) {
      stored[plane + at] = brick[plane + at];
      writer.byte(
        stored[plane + at] - (plane === MATERIAL ? 0 : predict(stored, plane + at, at, 1, BRICK_SIDE)),
      );
    }
  }
}

/** The heights of the bricks in which a stack differs from any of the others, from the bottom up. */
function changedBricks(stack: Stack, others: readonly Stack[]): number[] {
  const heights = new Set<number>();
  for (const other of others) {
    const { firstY, length } = spanOf(stack, other);
    for (let y = firstY; y < firstY + length; y++) if (stack.brickAt(y) !== other.brickAt(y)) heights.add(y);
  }
  return [...heights].sort((a, b) => a - b);
}

/**
 * `previous` is the stack that was written last. `replaced` is what the reader may have in this stack's place: bricks that
 * all of those share with it are left out.
 */
export function writeStack(
  writer: ByteWriter,
  stack: Stack,
  previous: Stack,
  replaced: readonly Stack[],
  generated: GeneratedGround,
): void {
  const { x, z, offsets, cover, removed } = stack;
  writer.integer(x - previous.x);
  writer.integer(z - previous.z);
  writer.byte((offsets ? HAS_OFFSETS : 0) | (cover ? HAS_COVER : 0) | (removed ? HAS_REMOVED : 0));
  offsets?.forEach((offset, column) =>
    writer.integer(offset - predict(offsets, column, column, 1, BRICK_SIDE)),
  );
  cover?.forEach((material) => writer.byte(material));
  if (removed) writer.integer(removed.length);
  removed?.forEach((id) => writer.text(id));

  const heights = changedBricks(stack, replaced);
  writer.integer(heights.length);
  heights.forEach((y, index) => {
    writer.integer(y - (heights[index - 1] ?? 0));
    const natural = generated.stackAt(x, z).brickAt(y) ?? EMPTY_BRICK;
    writeBrick(writer, stack.brickAt(y) ?? natural, natural);
  });
}
