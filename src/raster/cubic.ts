/**
 * Catmull-Rom interpolation with its tangents limited as in Fritsch and Carlson, "Monotone Piecewise Cubic
 * Interpolation" (1980). It is smooth, meets every sample, and never overshoots: ground beside a cliff stays flat.
 */

function tangent(riseBefore: number, riseAfter: number): number {
  if (riseBefore * riseAfter <= 0) return 0;
  const mean = (riseBefore + riseAfter) / 2;
  return mean > 0
    ? Math.min(mean, 3 * riseBefore, 3 * riseAfter)
    : Math.max(mean, 3 * riseBefore, 3 * riseAfter);
}

/** The value at fraction `t` between `from` and `to`. Pass NaN for a neighbour that lies past the data's end. */
export function interpolateCubic(before: number, from: number, to: number, after: number, t: number): number {
  const rise = to - from;
  const leaving = Number.isNaN(before) ? rise : tangent(from - before, rise);
  const arriving = Number.isNaN(after) ? rise : tangent(rise, after - to);
  return from + t * (leaving + t * (3 * rise - 2 * leaving - arriving + t * (leaving + arriving - 2 * rise)));
}
