/** Reads what `stack-codec.ts` writes, and refuses what no edit could have made. */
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
import { Stack } from "../../ground/stack.js";
import { HEIGHT_STEPS_PER_METRE, MAX_HEIGHT } from "../../base/geometry.js";
import { corruptSave, type ByteReader } from "./read-bytes.js";
import { HAS_OFFSETS, HAS_COVER, HAS_REMOVED, predict } from "./stack-codec.js";

const MAX_OFFSET = 2 * MAX_HEIGHT * HEIGHT_STEPS_PER_METRE;
/** Edits reach this many cells past the range of heights. */
const OVERSHOOT_CELLS = 512;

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
