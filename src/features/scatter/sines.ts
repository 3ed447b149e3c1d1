/** The bits that the portable `sine` gives for each angle plus `phase`. One sine waits for each of its divisions in turn, and here the processor overlaps them. */
export function sinesOf(angles: Float64Array, phase: number): Float64Array {
  const sums = new Float64Array(angles.length).fill(1);
  const xs = new Float64Array(angles.length);
  for (let at = 0; at < xs.length; at++) {
    const angle = phase === 0 ? angles[at] : angles[at] + phase;
    xs[at] = angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
  }
  for (let power = 27; power > 1; power -= 2) {
    const divisor = power * (power - 1);
    for (let at = 0; at < xs.length; at++) sums[at] = 1 - (sums[at] * xs[at] * xs[at]) / divisor;
  }
  for (let at = 0; at < xs.length; at++) sums[at] *= xs[at];
  return sums;
}
