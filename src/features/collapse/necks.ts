/**
 * Breaks the thin necks that heavy pieces hang by. The core of the ground is what is left when its outermost samples are peeled off.
 * A neck of one or two samples has none, so a piece on such necks has a core that hangs in the air.
 */
import type { Ground } from "../../ground/ground.js";
import { erase, mayErase } from "./erase.js";
import { Flood } from "./flood.js";
import { clipRuns, countSamples, growRuns, SIDES_X, SIDES_Z, type Columns, type Run } from "./runs.js";
import { findLoose } from "./search.js";
import { SolidColumns } from "./solid-columns.js";

/** A neck breaks up to this many samples from the core. */
const MAX_BREAK_DISTANCE = 4;

/** The solid samples whose six neighbours are solid too. */
class CoreColumns implements Columns {
  readonly #solid: Columns;
  readonly #cores = new Map<readonly Run[], readonly Run[]>();

  constructor(solid: Columns) {
    this.#solid = solid;
  }

  runsAt(x: number, z: number): readonly Run[] {
    const runs = this.#solid.runsAt(x, z);
    let core = this.#cores.get(runs);
    if (core) return core;
    core = runs
      .filter(({ foot, end }) => end - foot > 2)
      .map(({ foot, end }) => ({ x, z, foot: foot + 1, end: end - 1 }));
    for (let side = 0; side < 4; side++)
      core = clipRuns(core, this.#solid.runsAt(x + SIDES_X[side], z + SIDES_Z[side]));
    this.#cores.set(runs, core);
    return core;
  }
}

export interface Limits {
  readonly maxSamples: number;
  /** The samples that one sample of a neck holds. */
  readonly maxLoad: number;
}

/** The cores that hang in the air, among those of some overhanging runs. */
export function findHangingCores(
  solid: Columns,
  overhangs: Iterable<Run>,
  { maxSamples, maxLoad }: Limits,
): Run[][] {
  // The piece has a sample above and below each run of its core.
  const flood = new Flood(new CoreColumns(solid), maxSamples, 2);
  for (const { x, z, foot, end } of overhangs) if (end - foot > 2) flood.from(x, z, foot, end);
  // A piece is seldom more than four times its core, and each try takes a while.
  return flood.pieces.filter((core) => 4 * countSamples(core) > maxLoad);
}

/** The piece around a core and the ground without it, if its necks cannot hold it. */
export function breakOff(
  ground: Ground,
  core: readonly Run[],
  { maxSamples, maxLoad }: Limits,
): { runs: Run[]; left: Ground } | undefined {
  const solid = new SolidColumns(ground);
  // Nothing, if it has gone with another piece.
  let body = growRuns(core, solid);
  for (let distance = 1; distance <= MAX_BREAK_DISTANCE && body.length > 0; distance++) {
    if (countSamples(body) > maxSamples) return undefined;
    const hollowed = erase(ground, body);
    const edges = findLoose(ground, new SolidColumns(hollowed), maxSamples).pieces.flat();
    const runs = [...body, ...edges];
    const samples = countSamples(runs);
    if (samples > maxSamples || !mayErase(ground, runs)) return undefined;
    const left = erase(hollowed, edges);
    if (samples > maxLoad * countSamples(growRuns(body, new SolidColumns(left)))) return { runs, left };
    body = growRuns(body, solid);
  }
  return undefined;
}
