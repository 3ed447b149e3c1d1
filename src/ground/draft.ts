import type { Block } from "./block.js";
import { BRICK_COLUMNS, columnIndex, EMPTY_BRICK, isSameBrick, seal, type Brick } from "./brick.js";
import type { GridRange } from "./edit-tree.js";
import type { Ground } from "./ground.js";
import { spanOf, Stack } from "./stack.js";

interface StackDraft {
  readonly x: number;
  readonly z: number;
  readonly bricks: Map<number, Brick>;
  offsets?: Int32Array;
  cover?: Uint8Array;
}

/** Changes to a range of columns, made on copies. Its block goes on showing the ground as it was. */
export class Draft {
  readonly ground: Ground;
  readonly block: Block;
  readonly #stacks: (StackDraft | undefined)[] = [];

  constructor(ground: Ground, place: GridRange | Block) {
    this.ground = ground;
    this.block = ground.blockOf(place);
  }

  /** The copy of the brick that holds a sample. */
  brickAt(x: number, y: number, z: number): Brick {
    const { bricks } = this.#stackAt(x, z);
    let brick = bricks.get(y >> 3);
    if (!brick) bricks.set(y >> 3, (brick = this.block.brickAt(x, y, z).slice()));
    return brick;
  }

  /** Takes a sealed copy, so that the inside of a large edit is never held as many bricks. */
  setBrick(x: number, y: number, z: number, brick: Brick): void {
    if (isSameBrick(brick, this.block.brickAt(x, y, z))) return;
    const sealed = seal(brick);
    this.#stackAt(x, z).bricks.set(y >> 3, sealed === brick ? brick.slice() : sealed);
  }

  setOffset(x: number, z: number, steps: number): void {
    const stack = this.#stackAt(x, z);
    stack.offsets ??= this.block.stackAt(x, z).offsets?.slice() ?? new Int32Array(BRICK_COLUMNS);
    stack.offsets[columnIndex(x, z)] = steps;
  }

  setCover(x: number, z: number, cover: number): void {
    const stack = this.#stackAt(x, z);
    if (!stack.cover && cover === this.block.coverAt(x, z)) return;
    stack.cover ??= this.block.stackAt(x, z).cover?.slice() ?? new Uint8Array(BRICK_COLUMNS);
    stack.cover[columnIndex(x, z)] = cover;
  }

  /** The ground with the changes. `isSealed` says that every brick came from `setBrick`. */
  finish(isSealed = false): Ground {
    const { ground } = this;
    const stacks: Stack[] = [];
    for (const draft of this.#stacks) {
      const stack = draft && this.#settle(draft, isSealed);
      if (stack) stacks.push(stack);
    }
    return ground.with(ground.edits.with(stacks));
  }

  #stackAt(x: number, z: number): StackDraft {
    return (this.#stacks[this.block.stackIndexOf(x, z)] ??= { x: x >> 3, z: z >> 3, bricks: new Map() });
  }

  /** Keeps what is unchanged as it was, and drops a brick that has come back to what the definition gives. */
  #settle(draft: StackDraft, isSealed: boolean): Stack | undefined {
    const { x, z } = draft;
    const old = this.ground.edits.stackAt(x, z);
    const generated = this.ground.generated.stackAt(x, z);
    const changed = new Map<number, Brick | undefined>();
    let { firstY, length } = spanOf(old, old);
    for (const [y, brick] of draft.bricks) {
      const natural = generated.brickAt(y) ?? EMPTY_BRICK;
      if (!isSealed && isSameBrick(brick, old.brickAt(y) ?? natural)) continue;
      const sealed = isSealed ? brick : seal(brick);
      // Sealing gives the one empty brick for any that is like it.
      const isNatural = natural === EMPTY_BRICK ? sealed === natural : isSameBrick(sealed, natural);
      changed.set(y, isNatural ? undefined : sealed);
      const endY = length > 0 ? Math.max(firstY + length, y + 1) : y + 1;
      firstY = length > 0 ? Math.min(firstY, y) : y;
      length = endY - firstY;
    }
    if (changed.size === 0 && !draft.offsets && !draft.cover) return undefined;

    const bricks: (Brick | undefined)[] = [];
    for (let y = firstY; y < firstY + length; y++)
      bricks.push(changed.has(y) ? changed.get(y) : old.brickAt(y));
    return new Stack(x, z, {
      offsets: draft.offsets ?? old.offsets,
      cover: draft.cover ?? old.cover,
      removed: old.removed,
      firstY,
      bricks,
    });
  }
}
