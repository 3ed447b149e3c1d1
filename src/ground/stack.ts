import { Digest } from "../base/digest.js";
import { HEIGHT_STEPS_PER_METRE } from "../base/geometry.js";
import { BRICK_BYTES, BRICK_COLUMNS, type Brick } from "./brick.js";

export interface StackParts {
  /** For each column, how far sculpting has moved the generated height, in 1/1024 m. */
  readonly offsets?: Int32Array | undefined;
  /** For each column, the material painted on the height surface: its index plus one, or 0. */
  readonly cover?: Uint8Array | undefined;
  /** The sorted ids of the scatter items here that have been removed for good. */
  readonly removed?: readonly string[] | undefined;
  /** Counts bricks up from y = 0. */
  readonly firstY?: number;
  readonly bricks?: readonly (Brick | undefined)[];
}

/** What an object and its slot in a tree take, roughly. */
const OVERHEAD_BYTES = 200;

/** All that differs from plain generated heights in 8² columns of the lattice. It never changes. */
export class Stack implements StackParts {
  /** Counts stacks from the origin. */
  readonly x: number;
  readonly z: number;
  readonly offsets: Int32Array | undefined;
  readonly cover: Uint8Array | undefined;
  readonly removed: readonly string[] | undefined;
  readonly firstY: number;
  /** From `firstY` up. The first and the last are present. */
  readonly bricks: readonly (Brick | undefined)[];
  /** The most that sculpting has raised any column, in metres. */
  readonly rise: number = 0;
  /** The most that it has moved any, up or down. */
  readonly relief: number = 0;
  #digest: Digest | undefined;

  /** Parts that say nothing are dropped, so that the same ground always makes the same stack. */
  constructor(x: number, z: number, { offsets, cover, removed, firstY = 0, bricks = [] }: StackParts = {}) {
    let [from, to] = [0, bricks.length];
    while (from < to && !bricks[from]) from++;
    while (from < to && !bricks[to - 1]) to--;
    this.x = x;
    this.z = z;
    this.offsets = offsets?.some(Boolean) ? offsets : undefined;
    this.cover = cover?.some(Boolean) ? cover : undefined;
    this.removed = removed?.length ? removed : undefined;
    this.firstY = from < to ? firstY + from : 0;
    this.bricks = bricks.slice(from, to);
    for (const offset of this.offsets ?? []) {
      this.rise = Math.max(this.rise, offset / HEIGHT_STEPS_PER_METRE);
      this.relief = Math.max(this.relief, Math.abs(offset) / HEIGHT_STEPS_PER_METRE);
    }
  }

  get isEmpty(): boolean {
    return !this.offsets && !this.cover && !this.removed && this.bricks.length === 0;
  }

  /** One past its last brick; -Infinity with none. */
  get endY(): number {
    return this.bricks.length > 0 ? this.firstY + this.bricks.length : -Infinity;
  }

  get digest(): Digest {
    if (this.#digest) return this.#digest;
    const digest = new Digest().addWord(this.x).addWord(this.z).addWord(this.firstY);
    for (const part of [this.offsets, this.cover, ...this.bricks]) {
      if (part) digest.addArray(part);
      else digest.addWord(0);
    }
    for (const id of this.removed ?? []) digest.addText(id);
    return (this.#digest = digest);
  }

  brickAt(y: number): Brick | undefined {
    const index = y - this.firstY;
    return index >= 0 && index < this.bricks.length ? this.bricks[index] : undefined;
  }

  /** This stack, with the other's bricks wherever it has none of its own. */
  over(other: Stack): Stack {
    if (other.bricks.length === 0) return this;
    if (this.isEmpty) return other;
    const { firstY, length } = spanOf(this, other);
    const bricks: (Brick | undefined)[] = [];
    for (let y = firstY; y < firstY + length; y++) bricks.push(this.brickAt(y) ?? other.brickAt(y));
    return new Stack(this.x, this.z, { offsets: this.offsets, cover: this.cover, firstY, bricks });
  }

  /** The memory that this stack holds and the other does not. */
  bytesBeside(other: Stack): number {
    let bytes = OVERHEAD_BYTES + 8 * this.bricks.length;
    if (this.offsets && this.offsets !== other.offsets) bytes += 4 * BRICK_COLUMNS + OVERHEAD_BYTES;
    if (this.cover && this.cover !== other.cover) bytes += BRICK_COLUMNS + OVERHEAD_BYTES;
    if (this.removed && this.removed !== other.removed) bytes += 8 * this.removed.length + OVERHEAD_BYTES;
    this.bricks.forEach((brick, index) => {
      if (brick && brick !== other.brickAt(this.firstY + index)) bytes += BRICK_BYTES + OVERHEAD_BYTES;
    });
    return bytes;
  }
}

/** Stands for untouched ground anywhere. */
export const NO_STACK = /* @__PURE__ */ new Stack(0, 0);

/** The run of bricks that takes in those of both. */
export function spanOf(a: Stack, b: Stack): { firstY: number; length: number } {
  const endY = Math.max(a.endY, b.endY);
  const firstY = Math.min(a.bricks.length > 0 ? a.firstY : endY, b.bricks.length > 0 ? b.firstY : endY);
  return endY === -Infinity ? { firstY: 0, length: 0 } : { firstY, length: endY - firstY };
}
