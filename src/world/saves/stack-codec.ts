/** Edited stacks as bytes. Only samples that differ from the definition's are stored. `docs/saves.md` specifies it. */
import {
  BRICK_COLUMNS,
  BRICK_SAMPLES,
  BRICK_SIDE,
  CARVE,
  EMPTY_BRICK,
  FILL,
  isSameBrick,
  MATERIAL,
  seal,
  type Brick,
} from "../../ground/brick.js";
import { STACK_LIMIT, type EditTree } from "../../ground/edit-tree.js";
import type { GeneratedGround } from "../../ground/generated-ground.js";
import { spanOf, Stack } from "../../ground/stack.js";
import { HEIGHT_STEPS_PER_METRE, MAX_HEIGHT } from "../../base/geometry.js";
import { corruptSave, type ByteReader, type ByteWriter } from "./bytes.js";

const HAS_OFFSETS = 1;
const HAS_COVER = 2;
const HAS_REMOVED = 4;
const MAX_OFFSET = 2 * MAX_HEIGHT * HEIGHT_STEPS_PER_METRE;
/** Edits reach this many cells past the range of heights. */
const OVERSHOOT_CELLS = 512;

/** A plane through the three values before this one, in the two directions that `stride` and `nextStride` step. */
function predict(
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

/** Turns a stored material byte into this world's. */
export type Palette = (stored: number) => number;

function readBrick(reader: ByteReader, natural: Brick, palette: Palette): Brick | undefined {
  const edited: number[] = [];
  for (let at = 0; at < BRICK_SAMPLES; at += BRICK_SIDE) {
    const bits = reader.byte();
    for (let layer = 0; layer < BRICK_SIDE; layer++) if ((bits >> layer) & 1) edited.push(at + layer);
  }
  const stored = EMPTY_BRICK.slice();
  const brick = natural.slice();
  for (const plane of [FILL, CARVE]) {
    for (const at of edited) {
      stored[plane + at] = reader.byte() + predict(stored, plane + at, at, 1, BRICK_SIDE);
      brick[plane + at] = stored[plane + at];
    }
  }
  for (const at of edited) brick[MATERIAL + at] = palette(reader.byte());
  return isSameBrick(brick, natural) ? undefined : seal(brick);
}

/** Bricks that it does not list are those of `earlier`. */
export function readStack(
  reader: ByteReader,
  previous: Stack,
  earlier: EditTree,
  generated: GeneratedGround,
  palette: Palette,
): Stack {
  const [x, z, flags] = [previous.x + reader.integer(), previous.z + reader.integer(), reader.byte()];
  if (
    Math.max(Math.abs(x), Math.abs(z)) >= STACK_LIMIT - 1 ||
    flags > (HAS_OFFSETS | HAS_COVER | HAS_REMOVED)
  ) {
    throw corruptSave("a stack in it makes no sense");
  }
  const offsets = flags & HAS_OFFSETS ? new Int32Array(BRICK_COLUMNS) : undefined;
  offsets?.forEach((_, column) => {
    const offset = reader.integer() + predict(offsets, column, column, 1, BRICK_SIDE);
    if (Math.abs(offset) > MAX_OFFSET) throw corruptSave("a height in it is out of range");
    offsets[column] = offset;
  });
  const cover =
    flags & HAS_COVER ? Uint8Array.from({ length: BRICK_COLUMNS }, () => palette(reader.byte())) : undefined;
  const removed: string[] = [];
  for (let left = flags & HAS_REMOVED ? reader.integer() : 0; left > 0; left--) removed.push(reader.text());

  const listed = new Map<number, Brick | undefined>();
  const replaced = earlier.stackAt(x, z);
  const highestY = (MAX_HEIGHT / generated.terrain.cellSize + OVERSHOOT_CELLS) / BRICK_SIDE;
  let [firstY, endY] = [replaced.bricks.length > 0 ? replaced.firstY : Infinity, replaced.endY];
  for (let index = 0, y = 0, count = reader.integer(); index < count; index++) {
    const rise = reader.integer();
    y += rise;
    if (Math.abs(y) > highestY || (index > 0 && rise < 1)) throw corruptSave("a brick in it is out of place");
    [firstY, endY] = [Math.min(firstY, y), Math.max(endY, y + 1)];
    listed.set(y, readBrick(reader, generated.stackAt(x, z).brickAt(y) ?? EMPTY_BRICK, palette));
  }
  const bricks: (Brick | undefined)[] = [];
  for (let y = firstY; y < endY; y++) bricks.push(listed.has(y) ? listed.get(y) : replaced.brickAt(y));
  return new Stack(x, z, { offsets, cover, removed, firstY, bricks });
}
