/** The one diff of the edit tree that all layers of a stream share. */
import type { Area } from "../base/geometry.js";
import { BRICK_SIDE } from "../ground/brick.js";
import { compareStacks, type Difference } from "../ground/difference.js";
import type { Ground } from "../ground/ground.js";
import { NO_STACK, type Stack } from "../ground/stack.js";

/** A stack that an edit has replaced. */
export class GroundChange {
  /** Counts stacks from the origin. */
  readonly x: number;
  readonly z: number;
  /** Where the ground may have moved, in metres. A stack's first columns are also corners of the cells before it. */
  readonly area: Area;
  #compare: (() => Difference | undefined) | undefined;
  #difference: Difference | undefined;

  constructor(ground: Ground, now: Stack, before: Stack) {
    const { x, z } = now === NO_STACK ? before : now;
    const { cellSize } = ground;
    const side = BRICK_SIDE * cellSize;
    this.x = x;
    this.z = z;
    this.area = {
      minX: x * side - cellSize,
      minZ: z * side - cellSize,
      maxX: (x + 1) * side,
      maxZ: (z + 1) * side,
    };
    this.#compare = () => compareStacks(ground, now, before);
  }

  /** The samples that differ, if any do. They are compared when this is first read. */
  get difference(): Difference | undefined {
    this.#difference ??= this.#compare?.();
    this.#compare = undefined;
    return this.#difference;
  }
}

export class GroundChanges {
  /** A count that orders changes and waits. Whatever is spoiled is stamped with it. */
  time = 0;
  readonly ground: () => Ground;
  #latest: { before: Ground; after: Ground; changes: readonly GroundChange[] } | undefined;

  constructor(ground: () => Ground) {
    this.ground = ground;
  }

  /** Layers that are in step get the same list. */
  between(before: Ground, after: Ground): readonly GroundChange[] {
    if (this.#latest?.before !== before || this.#latest.after !== after) {
      const pairs = after.edits.differencesFrom(before.edits);
      this.#latest = { before, after, changes: pairs.map((pair) => new GroundChange(after, ...pair)) };
    }
    return this.#latest.changes;
  }

  /** Lets go of the earlier ground. */
  forget(): void {
    this.#latest = undefined;
  }
}
