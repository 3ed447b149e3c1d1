/** Turns solids into bricks. */
import { Capsule, type Roughness, type Solid } from "../base/solids.js";
import type { Vec3 } from "../base/geometry.js";
import {
  BAND_CELLS,
  BRICK_COLUMNS,
  BRICK_SAMPLES,
  BRICK_SIDE,
  INSIDE,
  OUTSIDE,
  PLANE_LIFT,
  ScratchBrick,
  STEPS_PER_CELL,
  toSteps,
} from "./brick.js";
import { ALL_INSIDE, ALL_OUTSIDE } from "./brick-words.js";

/** From the middle of a brick, or of one of its columns, to its furthest sample, in cells. */
const BRICK_REACH = 6.1;
const COLUMN_REACH = 3.5;

/**
 * Round numbers put samples right on a surface, where the last bit of a distance would decide. Every solid is this many
 * metres larger, just over `PLANE_LIFT`, which puts them inside and gives a box on the lattice sharp edges.
 */
const SWELL = 0.0007;

/** The bricks that a solid can change along one axis. */
export function brickSpan(
  { bounds }: Solid,
  axis: keyof Vec3,
  cellSize: number,
): [first: number, last: number] {
  return [
    Math.floor(bounds.min[axis] / cellSize - BAND_CELLS) >> 3,
    Math.ceil(bounds.max[axis] / cellSize + BAND_CELLS) >> 3,
  ];
}

/** From the square of the distance to a solid's core. Below `inner` and from `outer` on, that is out of the fields' range. */
function stepsAt(square: number, reach: number, inner: number, outer: number): number {
  // Adding and taking `INSIDE` makes the truncation round down.
  return square >= outer
    ? OUTSIDE
    : square < inner
      ? INSIDE
      : ((Math.sqrt(square) - reach - INSIDE) | 0) + INSIDE;
}

const layerSquares = /* @__PURE__ */ new Float64Array(BRICK_SIDE);

/** All in steps. `first` is the brick's first sample, from the centre. */
function rasterizeSphere(
  first: Vec3,
  reach: number,
  inner: number,
  outer: number,
  { bytes, words }: ScratchBrick,
): boolean {
  let [least, most] = [Infinity, 0];
  for (let layer = 0, y = first.y; layer < BRICK_SIDE; layer++, y += STEPS_PER_CELL) {
    layerSquares[layer] = y * y;
    least = Math.min(least, y * y);
    most = Math.max(most, y * y);
  }
  let hasEffect = false;
  for (let column = 0; column < BRICK_COLUMNS; column++) {
    const x = first.x + (column & 7) * STEPS_PER_CELL;
    const z = first.z + (column >> 3) * STEPS_PER_CELL;
    const flat = x * x + z * z;
    const isOutside = flat + least >= outer;
    hasEffect ||= !isOutside;
    if (isOutside || flat + most < inner) {
      words[2 * column] = words[2 * column + 1] = isOutside ? ALL_OUTSIDE : ALL_INSIDE;
      continue;
    }
    for (let layer = 0; layer < BRICK_SIDE; layer++)
      bytes[column * BRICK_SIDE + layer] = stepsAt(flat + layerSquares[layer], reach, inner, outer);
  }
  return hasEffect;
}

/** Nearly every brush is one of these, and a call for each sample would take most of an edit's time. */
function rasterizeCapsule(
  { from, along, perSquare, radius }: Capsule,
  first: Vec3,
  cellSize: number,
  into: ScratchBrick,
): boolean {
  const steps = into.bytes;
  // In steps, from the capsule's start.
  const scale = STEPS_PER_CELL / cellSize;
  const [alongX, alongY, alongZ] = [along.x * scale, along.y * scale, along.z * scale];
  const [firstX, firstY, firstZ] = [
    (first.x - from.x) * scale,
    (first.y - from.y) * scale,
    (first.z - from.z) * scale,
  ];
  const perStepSquare = perSquare / (scale * scale);
  const reach = (radius + SWELL) * scale;
  const outer = (reach + OUTSIDE) * (reach + OUTSIDE);
  const inner = Math.max(reach + INSIDE, 0) * Math.max(reach + INSIDE, 0);
  if (perStepSquare === 0)
    return rasterizeSphere({ x: firstX, y: firstY, z: firstZ }, reach, inner, outer, into);
  let hasEffect = false;
  for (let column = 0, at = 0; column < BRICK_COLUMNS; column++) {
    const x = firstX + (column & 7) * STEPS_PER_CELL;
    const z = firstZ + (column >> 3) * STEPS_PER_CELL;
    for (let y = firstY, end = at + BRICK_SIDE; at < end; at++, y += STEPS_PER_CELL) {
      const t = Math.min(Math.max((x * alongX + y * alongY + z * alongZ) * perStepSquare, 0), 1);
      const dx = x - t * alongX;
      const dy = y - t * alongY;
      const dz = z - t * alongZ;
      const square = dx * dx + dy * dy + dz * dz;
      steps[at] = stepsAt(square, reach, inner, outer);
      hasEffect ||= square < outer;
    }
  }
  return hasEffect;
}

/** Writes the solid's distance at each sample of a brick, into the first plane. Returns false, and may write nothing, where it has no effect. */
export function rasterize(
  { solid, roughness }: { solid: Solid; roughness?: Roughness },
  brick: Vec3,
  cellSize: number,
  into: ScratchBrick,
): boolean {
  const steps = into.bytes;
  const band = BAND_CELLS * cellSize + (roughness?.reach ?? 0);
  const firstX = brick.x * BRICK_SIDE * cellSize;
  const firstY = brick.y * BRICK_SIDE * cellSize + PLANE_LIFT;
  const firstZ = brick.z * BRICK_SIDE * cellSize;
  const half = COLUMN_REACH * cellSize;
  const middle = solid.distance(firstX + half, firstY + half, firstZ + half);
  if (Math.abs(middle) > band + BRICK_REACH * cellSize) {
    if (middle < 0) steps.fill(INSIDE, 0, BRICK_SAMPLES);
    return middle < 0;
  }

  if (solid instanceof Capsule && !roughness)
    return rasterizeCapsule(solid, { x: firstX, y: firstY, z: firstZ }, cellSize, into);

  let least = OUTSIDE;
  for (let column = 0; column < BRICK_COLUMNS; column++) {
    const x = firstX + (column & 7) * cellSize;
    const z = firstZ + (column >> 3) * cellSize;
    const atMiddle = solid.distance(x, firstY + half, z);
    const isFar = Math.abs(atMiddle) > band + half;
    for (let layer = 0; layer < BRICK_SIDE; layer++) {
      const y = firstY + layer * cellSize;
      let distance = isFar ? atMiddle : solid.distance(x, y, z);
      if (roughness && Math.abs(distance) < band) distance += roughness.at(x, y, z);
      const value = toSteps((distance - SWELL) / cellSize);
      steps[column * BRICK_SIDE + layer] = value;
      if (value < least) least = value;
    }
  }
  return least < OUTSIDE;
}
