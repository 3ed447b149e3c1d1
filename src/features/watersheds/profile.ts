/** The levels of a river from one node to the next. They keep near the land, and never rise. */

/** Of the levels, that comes from an even fall. It keeps the water moving behind a rise in the land. */
const EVEN_SHARE = 0.3;
/** No step falls by more than this many times the mean. */
const STEEPEST = 2.2;
const SMOOTHING_PASSES = 6;

export interface Fall {
  readonly from: number;
  readonly to: number;
  /** The water is level up to the station `first`, and again from `last` on. That is where it meets other water. */
  readonly first: number;
  readonly last: number;
}

/** `wanted` has a level for each station. */
export function fitLevels(wanted: Float64Array, { from, to, first, last }: Fall): Float64Array {
  const mean = (from - to) / (last - first);
  const levels = new Float64Array(wanted.length).fill(from, 0, last).fill(to, last);
  for (let at = first + 1, lowest = from; at < last; at++) {
    lowest = Math.min(lowest, wanted[at]);
    const least = Math.max(from - STEEPEST * mean * (at - first), to);
    const most = to + STEEPEST * mean * (last - at);
    const near = Math.min(Math.max(lowest, least), most);
    levels[at] = near + EVEN_SHARE * (from - mean * (at - first) - near);
  }
  for (let pass = 0; pass < SMOOTHING_PASSES; pass++) {
    for (let at = first + 1, before = from; at < last; at++) {
      const own = levels[at];
      levels[at] = (before + 2 * own + levels[at + 1]) / 4;
      before = own;
    }
  }
  return levels;
}
