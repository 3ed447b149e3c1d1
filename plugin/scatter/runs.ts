import { INSTANCE_FLOATS } from "../../src/features/scatter/foliage/foliage-cell.js";

/** Instances of one model that follow each other. */
export interface Run {
  readonly model: number;
  /** In floats. */
  readonly start: number;
  readonly end: number;
  /** The greatest of their scales. */
  readonly largest: number;
}

export function runsOf(instances: Float32Array, longest = Infinity): Run[] {
  const runs: Run[] = [];
  for (let start = 0, end = 0; start < instances.length; start = end) {
    const model = Math.floor(instances[start + 11]);
    const limit = Math.min(start + longest * INSTANCE_FLOATS, instances.length);
    let largest = 0;
    do {
      if (instances[end + 3] > largest) largest = instances[end + 3];
      end += INSTANCE_FLOATS;
    } while (end < limit && Math.floor(instances[end + 11]) === model);
    runs.push({ model, start, end, largest });
  }
  return runs;
}
