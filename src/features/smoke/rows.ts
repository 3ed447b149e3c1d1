/** Smoke as the rows of a table, for saves, checksums and checkpoints. `docs/smoke.md` specifies them. */
import * as v from "valibot";
import { MAX_VOLUME_COORDINATE } from "../../base/geometry.js";
import { integerIn, listOf } from "../../base/schema.js";
import type { Table } from "../../base/table.js";
import { BRICK_SAMPLES } from "../../ground/brick.js";
import type { Ground } from "../../ground/ground.js";
import { corruptSave } from "../../world/saves/read-bytes.js";
import { MAX_AMOUNT, SmokeBrick, STEPS_PER_SECOND } from "./brick.js";
import { MAX_BRICKS, SmokeGrid } from "./grid.js";
import { ROCK, surveyBrick } from "./survey.js";

export const CLOCK = "clock";

/** On the finest lattice a brick is half a metre wide, and smoke may drift past the last place for an edit. */
const MAX_PLACE = 4 * MAX_VOLUME_COORDINATE;
/** Smoke that a fill has squeezed may pile up a little further. */
const MAX_UNITS = 4 * MAX_AMOUNT;

const brickSchema = v.strictObject({
  place: listOf(integerIn(-MAX_PLACE, MAX_PLACE), 3, 3),
  kinds: v.pipe(v.string(), v.regex(/^[0-4]{512}$/)),
  amounts: listOf(integerIn(0, MAX_UNITS), 0, BRICK_SAMPLES),
  flows: listOf(listOf(integerIn(-MAX_UNITS, MAX_UNITS), 0, BRICK_SAMPLES), 2, 2),
  /** Only a brick that is awake has one. */
  age: v.optional(integerIn(0, Number.MAX_SAFE_INTEGER)),
});

const clockSchema = v.strictObject({ steps: integerIn(0, STEPS_PER_SECOND - 1) });

export const rowSchema = v.union([brickSchema, clockSchema]);

type BrickRow = v.InferOutput<typeof brickSchema>;

/** Zeros at the end are left out. */
function trimmed(values: Int32Array): number[] {
  let { length } = values;
  while (length > 0 && values[length - 1] === 0) length--;
  const list: number[] = [];
  for (let at = 0; at < length; at++) list.push(values[at]);
  return list;
}

export function rowOf({ x, y, z, kinds, amounts, flows, isAwake, age }: SmokeBrick): string {
  const row: BrickRow = {
    place: [x, y, z],
    kinds: kinds.join(""),
    amounts: trimmed(amounts),
    flows: flows.map(trimmed),
    age: isAwake ? age : undefined,
  };
  return JSON.stringify(row);
}

function brickOf(
  ground: Ground,
  key: string,
  { place: [x, y, z], kinds, amounts, flows, age = 0 }: BrickRow,
): SmokeBrick {
  const brick = new SmokeBrick(x, y, z, Uint8Array.from(kinds, Number), surveyBrick(ground, x, y, z));
  if (brick.key !== key) throw corruptSave("a brick of smoke is not where its key says");
  if (amounts.some((amount, at) => amount > 0 && brick.kinds[at] === ROCK))
    throw corruptSave("it has smoke inside rock");
  brick.amounts.set(amounts);
  brick.flows.forEach((own, axis) => own.set(flows[axis]));
  brick.age = age;
  brick.mayHaveSmoke = true;
  return brick;
}

/** It pauses after each brick. */
export function* readRows(ground: Ground, table: Table): Generator<void, SmokeGrid> {
  const grid = new SmokeGrid();
  const awake: SmokeBrick[] = [];
  for (const [key, text = ""] of table.changesFrom()) {
    const row = JSON.parse(text) as v.InferOutput<typeof rowSchema>;
    if ("steps" in row) {
      grid.steps = row.steps;
      continue;
    }
    if (grid.all.size === MAX_BRICKS) throw corruptSave(`it has more than ${MAX_BRICKS} bricks of smoke`);
    const brick = brickOf(ground, key, row);
    grid.put(brick);
    grid.ground = ground;
    if (row.age !== undefined) awake.push(brick);
    yield;
  }
  for (const brick of awake) grid.wake(brick);
  return grid;
}
