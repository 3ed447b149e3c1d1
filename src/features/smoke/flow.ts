/**
 * How smoke moves in one step. All that leaves one sample enters the next, in whole units, and only between two samples of air.
 * Sideways it keeps its momentum under a ceiling, as water does in the pipe model of O'Brien and Hodgins, "Dynamic Simulation of
 * Splashing Fluids" (1995). So it runs along a tunnel, where it would take many minutes to diffuse.
 */
import { BRICK_SAMPLES, BRICK_SIDE } from "../../ground/brick.js";
import { EAST, FULL, LAST, NORTH, STEPS_PER_SECOND, STRIDES, UP, type SmokeBrick } from "./brick.js";
import { CEILING, OPEN, ROCK, SHAFT } from "./survey.js";

/** Under a ceiling: the share of a difference that adds to the flow, and the share of the flow that lasts to the next step. */
const PUSH = 0.125;
const INERTIA = 0.96875;
/** Elsewhere smoke only diffuses, by so many square metres a second. */
const DIFFUSION = 0.125;
/** In the open it also sways by up to so many metres a second, to one side and back within these heights: along x, and along z. */
const SWAY = 0.9;
const SWAY_HEIGHTS = [15, 23];
/** Metres a second: under the sky, and under a roof. */
const RISE = 2;
const CAVE_RISE = 1;
/** At rest, thin smoke is about a third as thick this many metres further under a roof. */
const LAYER_DEPTH = 1.25;
/** What smoke in the open loses in a step: a share of itself, and some units, which end it. */
const THINNING = 0.1 / STEPS_PER_SECOND;
const FADING = Math.round((0.005 * FULL) / STEPS_PER_SECOND);

/** Shares of a sample's smoke in one step. On a fine lattice they are capped, and smoke is slower. */
export interface Rates {
  readonly cellSize: number;
  readonly diffusion: number;
  readonly sway: number;
  readonly rise: number;
  readonly caveRise: number;
  readonly caveMixing: number;
}

export function ratesFor(cellSize: number): Rates {
  const perStep = 1 / (cellSize * STEPS_PER_SECOND);
  const caveMixing = Math.min((CAVE_RISE * LAYER_DEPTH * perStep) / cellSize, 0.375);
  return {
    cellSize,
    sway: Math.min(SWAY * perStep, PUSH),
    diffusion: Math.min((DIFFUSION * perStep) / cellSize, PUSH),
    rise: Math.min(RISE * perStep, 0.625),
    caveRise: (caveMixing * cellSize) / LAYER_DEPTH,
    caveMixing,
  };
}

/** For each height in a brick. */
const sways = /* @__PURE__ */ new Float64Array(BRICK_SIDE);

function pushAlong(
  brick: SmokeBrick,
  side: number,
  axis: number,
  { cellSize, diffusion, sway }: Rates,
): void {
  const { kinds, amounts } = brick;
  const flows = brick.flows[axis];
  const next = brick.neighbours[side];
  if (!brick.mayHaveSmoke && !next?.mayHaveSmoke) return void flows.fill(0);
  for (let y = 0; y < BRICK_SIDE; y++) {
    const phase = ((brick.y * BRICK_SIDE + y) * cellSize) / SWAY_HEIGHTS[axis];
    sways[y] = sway * (4 * Math.abs(phase - Math.round(phase)) - 1);
  }
  const stride = STRIDES[side];
  const mask = LAST * stride;
  for (let at = 0; at < BRICK_SAMPLES; at++) {
    const kind = kinds[at];
    let otherKind = ROCK;
    let theirs = 0;
    if ((at & mask) !== mask) {
      otherKind = kinds[at + stride];
      theirs = amounts[at + stride];
    } else if (next) {
      otherKind = next.kinds[at - mask];
      theirs = next.amounts[at - mask];
    }
    const ours = amounts[at];
    if (kind === ROCK || otherKind === ROCK || (ours | theirs) === 0) {
      flows[at] = 0;
    } else if (kind === CEILING || otherKind === CEILING) {
      // A sample has four such faces, so it never gives more than it has.
      const flow = (INERTIA * flows[at] + PUSH * (ours - theirs)) | 0;
      flows[at] = Math.max(Math.min(flow, ours >> 2), -(theirs >> 2));
    } else {
      const drift = kind === OPEN && otherKind === OPEN ? sways[at & LAST] : 0;
      flows[at] = diffusion * (ours - theirs) + drift * (drift > 0 ? ours : theirs);
    }
  }
}

/** Decides the sideways flows. It changes no amount. */
export function push(brick: SmokeBrick, rates: Rates): void {
  pushAlong(brick, EAST, 0, rates);
  pushAlong(brick, NORTH, 1, rates);
}

function passAlong(brick: SmokeBrick, side: number, flows: Int32Array): void {
  const { amounts } = brick;
  const next = brick.neighbours[side];
  if (!brick.mayHaveSmoke && !next?.mayHaveSmoke) return;
  const stride = STRIDES[side];
  const mask = LAST * stride;
  for (let at = 0; at < BRICK_SAMPLES; at++) {
    const flow = flows[at];
    if (flow === 0) continue;
    amounts[at] -= flow;
    if ((at & mask) !== mask) {
      amounts[at + stride] += flow;
    } else if (next) {
      next.amounts[at - mask] += flow;
      brick.mayHaveSmoke = next.mayHaveSmoke = true;
    }
  }
}

/** Moves the smoke by those flows. */
export function pass(brick: SmokeBrick): void {
  passAlong(brick, EAST, brick.flows[0]);
  passAlong(brick, NORTH, brick.flows[1]);
}

/** Lifts a brick's smoke, and thins what is in the open. The brick above must have had its turn. */
export function lift(brick: SmokeBrick, { diffusion, rise, caveRise, caveMixing }: Rates): void {
  const { kinds, amounts } = brick;
  const above = brick.neighbours[UP];
  if (!brick.mayHaveSmoke && !above?.mayHaveSmoke) return;
  let [bits, lifted] = [0, 0];
  for (let foot = 0; foot < BRICK_SAMPLES; foot += BRICK_SIDE) {
    let isAirAbove = above !== undefined && above.kinds[foot] !== ROCK;
    let upper = above ? above.amounts[foot] : 0;
    for (let at = foot + LAST; at >= foot; at--) {
      const kind = kinds[at];
      let amount = amounts[at];
      if (kind !== ROCK && (amount | upper) !== 0) {
        if (isAirAbove) {
          // Under a roof, smoke rises only into the room that is left. So a cave fills from the top down.
          const wanted =
            kind >= SHAFT
              ? rise * amount + diffusion * (amount - upper)
              : caveRise * amount * (Math.max(FULL - upper, 0) / FULL) + caveMixing * (amount - upper);
          const flow = Math.min(wanted | 0, amount);
          amount -= flow;
          if (at < foot + LAST) amounts[at + 1] = upper + flow;
          else if (above) lifted |= above.amounts[foot] = upper + flow;
          bits |= flow;
        }
        if (kind === OPEN) amount = Math.max(amount - ((THINNING * amount) | 0) - FADING, 0);
        bits |= amounts[at] = amount;
      }
      isAirAbove = kind !== ROCK;
      upper = amount;
    }
  }
  brick.mayHaveSmoke = bits !== 0;
  if (above && lifted !== 0) above.mayHaveSmoke = true;
}
