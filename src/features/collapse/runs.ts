/** Sets of samples as upright runs. */

/** Samples of one column, from `foot` up to but without `end`. The ground's lowest run in a column has its foot at -Infinity. */
export interface Run {
  readonly x: number;
  readonly z: number;
  readonly foot: number;
  readonly end: number;
}

export interface Columns {
  /** From the lowest up. It gives the same objects each time. */
  runsAt(x: number, z: number): readonly Run[];
}

/** The steps to the four columns beside one. */
export const SIDES_X = [-1, 1, 0, 0];
export const SIDES_Z = [0, 0, -1, 1];

export function countSamples(runs: readonly Run[]): number {
  return runs.reduce((sum, { foot, end }) => sum + end - foot, 0);
}

/** The parts of some runs that lie at the heights of others. */
export function clipRuns(runs: readonly Run[], others: readonly Run[]): Run[] {
  const parts: Run[] = [];
  for (const { x, z, foot, end } of runs) {
    for (const other of others) {
      if (other.foot < end && other.end > foot)
        parts.push({ x, z, foot: Math.max(foot, other.foot), end: Math.min(end, other.end) });
    }
  }
  return parts;
}

/** The samples of `within` that are in the runs, or share an edge with one that is. */
export function growRuns(runs: readonly Run[], within: Columns): Run[] {
  const byColumn = new Map<readonly Run[], Run[]>();
  const add = (run: Run): void => {
    const column = within.runsAt(run.x, run.z);
    if (!byColumn.get(column)?.push(run)) byColumn.set(column, [run]);
  };
  for (const { x, z, foot, end } of runs) {
    add({ x, z, foot: foot - 1, end: end + 1 });
    for (let side = 0; side < 4; side++) add({ x: x + SIDES_X[side], z: z + SIDES_Z[side], foot, end });
  }
  return [...byColumn].flatMap(([column, parts]) => {
    const joined: Run[] = [];
    for (const part of parts.sort((a, b) => a.foot - b.foot)) {
      const last = joined.at(-1);
      if (!last || last.end < part.foot) joined.push(part);
      else if (last.end < part.end) joined[joined.length - 1] = { ...last, end: part.end };
    }
    return clipRuns(joined, column);
  });
}
