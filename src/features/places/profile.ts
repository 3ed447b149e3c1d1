/**
 * The heights of a road between places, in time that grows only with its length. Its stations are evenly spaced, so a running mean of
 * heights that keep the grade keeps it too.
 */

/** Stations to each side of a running mean. Two of those round every crest and dip. */
const BLUR = 3;
const REACH = 2 * BLUR;

/** The least heights that lie nowhere under these, and change by `rise` at most from one station to the next. */
function envelopeOver(heights: Float64Array, rise: number): Float64Array {
  const over = heights.slice();
  for (let at = 1; at < over.length; at++) over[at] = Math.max(over[at], over[at - 1] - rise);
  for (let at = over.length - 1; at > 0; at--) over[at - 1] = Math.max(over[at - 1], over[at] - rise);
  return over;
}

function negate(heights: Float64Array): Float64Array {
  return heights.map((height) => -height);
}

function blur(heights: Float64Array): Float64Array {
  return heights.map((_, at) => {
    let sum = 0;
    for (let near = at - BLUR; near <= at + BLUR; near++)
      sum += heights[Math.min(Math.max(near, 0), heights.length - 1)];
    return sum / (2 * BLUR + 1);
  });
}

/** Each bound also holds for the stations that are blurred into its own. */
function widen(least: Float64Array): Float64Array {
  const widened = least.slice();
  for (let at = 0; at < least.length; at++) {
    if (least[at] === -Infinity) continue;
    for (let near = Math.max(at - REACH, 0); near <= at + REACH && near < least.length; near++)
      widened[near] = Math.max(widened[near], least[at]);
  }
  return widened;
}

/**
 * As near to the ground as `rise` allows, with cuts and fills alike, and within the bounds of each station. Undefined where no such
 * road keeps within them.
 */
export function fitHeights(
  ground: Float64Array,
  bounds: { readonly least: Float64Array; readonly most: Float64Array },
  rise: number,
): Float64Array | undefined {
  const least = envelopeOver(widen(bounds.least), rise);
  const most = negate(envelopeOver(widen(negate(bounds.most)), rise));
  if (least.some((height, at) => height > most[at])) return undefined;
  const wanted = blur(ground.map((height, at) => Math.min(Math.max(height, least[at]), most[at])));
  const [over, under] = [envelopeOver(wanted, rise), negate(envelopeOver(negate(wanted), rise))];
  const fitted = over.map((height, at) => Math.min(Math.max((height + under[at]) / 2, least[at]), most[at]));
  // Clamping again undoes the rounding of the means, so that a plot stays exactly level.
  return blur(blur(fitted)).map((height, at) =>
    Math.min(Math.max(height, bounds.least[at]), bounds.most[at]),
  );
}
