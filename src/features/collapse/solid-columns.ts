/** The ground as upright runs of solid samples. A column is read when it is first asked for, which is cheaper than a `Block` for so few. */
import { HEIGHT_STEPS_PER_METRE } from "../../base/geometry.js";
import {
  BRICK_COLUMNS,
  BRICK_SIDE,
  CARVE_SIGNS,
  columnIndex,
  EMPTY_BRICK,
  FILL_SIGNS,
  PLANE_LIFT,
} from "../../ground/brick.js";
import type { CellCorners } from "../../ground/cell.js";
import type { Ground } from "../../ground/ground.js";
import type { Stack } from "../../ground/stack.js";
import { lowestBit } from "../../kernels/lattice.js";
import type { Columns, Run } from "./runs.js";

/** Stacks are also kept in a square of this side that wraps around, which spares most look-ups by key. */
const NEAR_SIDE = 8;

const corners: CellCorners = { h00: 0, h10: 0, h01: 0, h11: 0 };

function readRuns(ground: Ground, { bricks, firstY, offsets }: Stack, x: number, z: number): Run[] {
  const column = columnIndex(x, z);
  ground.generated.readCorners(x, z, corners);
  const height = corners.h00 + (offsets?.[column] ?? 0) / HEIGHT_STEPS_PER_METRE;
  const firstAir = Math.ceil((height - PLANE_LIFT) / ground.cellSize);

  const runs: Run[] = [];
  let y = bricks.length > 0 ? firstY * BRICK_SIDE : firstAir;
  let foot = -Infinity;
  let isSolid = firstAir >= y;
  if (!isSolid) runs.push({ x, z, foot, end: firstAir });
  for (let index = 0; index < bricks.length; index++, y += BRICK_SIDE) {
    const brick = bricks[index] ?? EMPTY_BRICK;
    const buried = (1 << Math.min(Math.max(firstAir - y, 0), BRICK_SIDE)) - 1;
    const solid = (buried | brick[FILL_SIGNS + column]) & ~brick[CARVE_SIGNS + column];
    for (let flips = (solid ^ ((solid << 1) | (isSolid ? 1 : 0))) & 0xff; flips !== 0; flips &= flips - 1) {
      if (isSolid) runs.push({ x, z, foot, end: y + lowestBit(flips) });
      else foot = y + lowestBit(flips);
      isSolid = !isSolid;
    }
  }
  if (isSolid || y < firstAir) runs.push({ x, z, foot: isSolid ? foot : y, end: Math.max(y, firstAir) });
  return runs;
}

interface StackRuns {
  readonly x: number;
  readonly z: number;
  readonly stack: Stack;
  readonly columns: (readonly Run[] | undefined)[];
}

export class SolidColumns implements Columns {
  readonly ground: Ground;
  readonly #stacks = new Map<string, StackRuns>();
  readonly #near = new Array<StackRuns | undefined>(NEAR_SIDE * NEAR_SIDE);

  constructor(ground: Ground) {
    this.ground = ground;
  }

  runsAt(x: number, z: number): readonly Run[] {
    const slot = ((z >> 3) & (NEAR_SIDE - 1)) * NEAR_SIDE + ((x >> 3) & (NEAR_SIDE - 1));
    let entry = this.#near[slot];
    if (!entry || entry.x !== x >> 3 || entry.z !== z >> 3)
      entry = this.#near[slot] = this.#stackAt(x >> 3, z >> 3);
    return (entry.columns[columnIndex(x, z)] ??= readRuns(this.ground, entry.stack, x, z));
  }

  #stackAt(x: number, z: number): StackRuns {
    const key = `${x} ${z}`;
    const entry = this.#stacks.get(key) ?? {
      x,
      z,
      stack: this.ground.stackAt(x, z),
      columns: new Array<undefined>(BRICK_COLUMNS),
    };
    this.#stacks.set(key, entry);
    return entry;
  }
}
