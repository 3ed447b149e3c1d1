import type { Curve } from "./curve.js";

/** Tangents are harmonic means, as in Fritsch and Butland, "A Method for Constructing Local Monotone Piecewise Cubic Interpolants" (1984). */
export function compileCurve(points: Curve): (input: number) => number {
  const [inputs, outputs] = [0, 1].map((part) => Float64Array.from(points, (point) => point[part]));
  const last = points.length - 1;
  const slopes = inputs.slice(1).map((input, at) => (outputs[at + 1] - outputs[at]) / (input - inputs[at]));
  const tangents = inputs.map((_, at) => {
    const [before, after] = [slopes[Math.max(at - 1, 0)], slopes[Math.min(at, last - 1)]];
    return before * after > 0 ? (2 * before * after) / (before + after) : 0;
  });
  return (input) => {
    if (input <= inputs[0]) return outputs[0];
    if (input >= inputs[last]) return outputs[last];
    let at = 0;
    while (inputs[at + 1] < input) at++;
    const run = input - inputs[at];
    const t = run / (inputs[at + 1] - inputs[at]);
    const leaving = tangents[at];
    const arriving = tangents[at + 1];
    const slope = slopes[at];
    return (
      outputs[at] +
      run * (leaving + t * (3 * slope - 2 * leaving - arriving + t * (leaving + arriving - 2 * slope)))
    );
  };
}
