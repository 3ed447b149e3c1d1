/** The edit `smoke`. */
import type { Vec3 } from "../../base/geometry.js";
import { Heap } from "../../base/heap.js";
import { BRICK_SIDE, sampleIndexInBrick } from "../../ground/brick.js";
import type { Ground } from "../../ground/ground.js";
import { FULL, isAtSide, LAST, Marks, SIDES, stepFrom, type Sample } from "./brick.js";
import { airAround } from "./corners.js";
import { kindsOf } from "./flooding.js";
import { MAX_BRICKS, type SmokeGrid } from "./grid.js";
import { ROCK, surveyBrick } from "./survey.js";

/** An edit looks at the samples that this many times its volume would fill, and at least at so many. */
const REACH = 4;
const LEAST_SAMPLES = 2048;
/** Edits make no more bricks than this, which leaves their smoke room to move. */
const MOST_BRICKS = MAX_BRICKS / 2;

/** The air that has a way to a sample of the lattice, nearest first. It makes the bricks that it enters, until there are `most`. */
function* airFrom(grid: SmokeGrid, { x, y, z }: Vec3, most: number): Generator<Sample> {
  const start = grid.ensure(x >> 3, y >> 3, z >> 3, most);
  if (!start) return;
  const found: Sample[] = [{ brick: start, at: sampleIndexInBrick(x, y, z) }];
  const [nearest, marks] = [new Heap(), new Marks()];
  marks.add(start, found[0].at);
  nearest.push(0, 0);
  while (nearest.size > 0) {
    const sample = found[nearest.pop()];
    yield sample;
    for (let side = 0; side < SIDES.length; side++) {
      const brick = isAtSide(sample.at, side) ? grid.ensureBeside(sample.brick, side, most) : sample.brick;
      const at = stepFrom(sample.at, side);
      if (!brick || brick.kinds[at] === ROCK || !marks.add(brick, at)) continue;
      const dx = brick.x * BRICK_SIDE + ((at >> 3) & LAST) - x;
      const dy = brick.y * BRICK_SIDE + (at & LAST) - y;
      const dz = brick.z * BRICK_SIDE + (at >> 6) - z;
      nearest.push(found.push({ brick, at }) - 1, dx * dx + dy * dy + dz * dz);
    }
  }
}

/** The first air over a sample that may lie under water. There is none in a cave that is full. */
function surfaceOver(grid: SmokeGrid, ground: Ground, { x, y, z }: Vec3): Vec3 | undefined {
  for (; ; y = (y | LAST) + 1) {
    const place = { x: x >> 3, y: y >> 3, z: z >> 3 };
    const survey =
      grid.get(place.x, place.y, place.z)?.survey ?? surveyBrick(ground, place.x, place.y, place.z);
    const kinds = kindsOf(grid.water(), place, survey);
    for (let above = y; above >> 3 === place.y; above++) {
      const at = sampleIndexInBrick(x, above, z);
      if (kinds[at] !== ROCK) return { x, y: above, z };
      if (survey.dry[at] === ROCK) return undefined;
    }
  }
}

/** Fills the nearest air, or clears it. Returns the cubic metres that it has added. The grid must have looked at the ground. */
export function release(grid: SmokeGrid, ground: Ground, center: Vec3, volume: number): number {
  const corner = airAround(ground, center).at(0);
  const start = corner && surfaceOver(grid, ground, corner);
  if (!start) return 0;
  const { cellSize } = ground;
  const perUnit = (cellSize * cellSize * cellSize) / FULL;
  const wanted = Math.round(Math.abs(volume) / perUnit);
  const sign = Math.sign(volume);
  let [left, samples] = [wanted, Math.max((REACH * wanted) / FULL, LEAST_SAMPLES)];
  for (const { brick, at } of airFrom(grid, start, sign > 0 ? MOST_BRICKS : 0)) {
    const part = Math.min(left, sign > 0 ? FULL - brick.amounts[at] : brick.amounts[at]);
    if (part > 0) {
      brick.amounts[at] += sign * part;
      left -= part;
      grid.disturb(brick);
    }
    if (left === 0 || --samples <= 0) break;
  }
  return sign * (wanted - left) * perUnit + 0;
}
