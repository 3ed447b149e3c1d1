/** The ground as upright runs of solid samples. A column is read when it is first asked for. */
import type { Block } from "../../ground/block.js";
import { BRICK_SIDE, CARVE_SIGNS, columnIndex, EMPTY_BRICK, FILL_SIGNS } from "../../ground/brick.js";
import type { Ground } from "../../ground/ground.js";
import { lowestBit } from "../../kernels/lattice.js";
import type { Columns, Run } from "./runs.js";

/** From the lowest up. */
function readRuns(block: Block, x: number, z: number): Run[] {
  const { bricks, firstY } = block.stackAt(x, z);
  const column = columnIndex(x, z);
  const firstAir = Math.ceil(block.levelAt(x, z));
  const runs: Run[] = [];
  let foot: number | undefined = -Infinity;
  const flip = (y: number): void => {
    if (foot !== undefined) runs.push({ x, z, foot, end: y });
    foot = foot === undefined ? y : undefined;
  };

  let y = bricks.length > 0 ? firstY * BRICK_SIDE : firstAir;
  if (firstAir < y) flip(firstAir);
  for (let index = 0; index < bricks.length; index++, y += BRICK_SIDE) {
    const brick = bricks[index] ?? EMPTY_BRICK;
    const buried = (1 << Math.min(Math.max(firstAir - y, 0), BRICK_SIDE)) - 1;
    const solid = (buried | brick[FILL_SIGNS + column]) & ~brick[CARVE_SIGNS + column];
    const below = (solid << 1) | Number(foot !== undefined);
    for (let flips = (solid ^ below) & 0xff; flips !== 0; flips &= flips - 1) flip(y + lowestBit(flips));
  }
  if (foot === undefined && y < firstAir) flip(y);
  if (foot !== undefined) flip(Math.max(y, firstAir));
  return runs;
}

interface StackRuns {
  readonly x: number;
  readonly z: number;
  readonly block: Block;
  readonly columns: (readonly Run[] | undefined)[];
}

export class SolidColumns implements Columns {
  readonly ground: Ground;
  readonly #stacks = new Map<string, StackRuns>();
  #latest: StackRuns | undefined;

  constructor(ground: Ground) {
    this.ground = ground;
  }

  runsAt(x: number, z: number): readonly Run[] {
    let stack = this.#latest;
    if (stack?.x !== x >> 3 || stack.z !== z >> 3) stack = this.#latest = this.#stackAt(x >> 3, z >> 3);
    return (stack.columns[columnIndex(x, z)] ??= readRuns(stack.block, x, z));
  }

  #stackAt(x: number, z: number): StackRuns {
    const key = `${x} ${z}`;
    let stack = this.#stacks.get(key);
    if (stack) return stack;
    const [minX, minZ] = [x * BRICK_SIDE, z * BRICK_SIDE];
    const block = this.ground.blockOf({ minX, minZ, maxX: minX + 7, maxZ: minZ + 7 });
    this.#stacks.set(key, (stack = { x, z, block, columns: new Array<undefined>(BRICK_SIDE * BRICK_SIDE) }));
    return stack;
  }
}
