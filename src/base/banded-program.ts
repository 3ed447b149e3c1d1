/**
 * Least squares with soft bounds, where each term joins only unknowns that are neighbours in a row or a ring. It is a primal-dual
 * interior-point method (Nocedal and Wright, "Numerical Optimization", 2006, section 16.6), so each round takes linear time.
 */

const MAX_ROUNDS = 80;
/** Of the mean product of slack and force. */
const TOLERANCE = 1e-7;
const CENTRING = 0.15;
const BAND = 4;
const WIDTH = BAND + 1;

/** A weighted sum of one to three unknowns, from `first` on. */
interface Sum {
  readonly first: number;
  readonly factors: readonly number[];
}

/** It costs `weight` times the square of the sum's distance from `value`. */
export interface Term extends Sum {
  readonly value: number;
  readonly weight: number;
}

export interface Program {
  readonly unknowns: number;
  /** Together they must settle every unknown. */
  readonly targets: readonly Term[];
  /** These cost nothing while the sum is under the value. */
  readonly bounds: readonly Term[];
}

/** Symmetric equations. Unknowns are stored from both ends inward, so that a ring lies within the band as well. */
class Equations {
  readonly matrix: Float64Array;
  readonly values: Float64Array;
  readonly #slots: Int32Array;

  constructor(count: number) {
    this.matrix = new Float64Array(WIDTH * count);
    this.values = new Float64Array(count);
    this.#slots = Int32Array.from({ length: count + 2 }, (_, index) => {
      const at = index % count;
      return 2 * at < count ? 2 * at : 2 * (count - at) - 1;
    });
  }

  add({ first, factors }: Sum, value: number, weight: number): void {
    for (let a = 0; a < factors.length; a++) {
      const row = this.#slots[first + a];
      this.values[row] += weight * factors[a] * value;
      for (let b = 0; b < factors.length; b++) {
        const back = row - this.#slots[first + b];
        if (back >= 0) this.matrix[WIDTH * row + back] += weight * factors[a] * factors[b];
      }
    }
  }

  /** By Cholesky's method, in place. */
  solve(): void {
    const { matrix, values } = this;
    for (let row = 0; row < values.length; row++) {
      const most = Math.min(BAND, row);
      for (let back = most; back >= 0; back--) {
        const column = row - back;
        const entry = matrix[WIDTH * row + back];
        let sum = entry;
        for (let far = back + 1; far <= most; far++)
          sum -= matrix[WIDTH * row + far] * matrix[WIDTH * column + far - back];
        matrix[WIDTH * row + back] =
          back > 0 ? sum / matrix[WIDTH * column] : Math.sqrt(Math.max(sum, 1e-15 * entry));
        if (back > 0) values[row] -= matrix[WIDTH * row + back] * values[column];
      }
      values[row] /= matrix[WIDTH * row];
    }
    for (let row = values.length - 1; row >= 0; row--) {
      values[row] /= matrix[WIDTH * row];
      for (let back = Math.min(BAND, row); back > 0; back--)
        values[row - back] -= matrix[WIDTH * row + back] * values[row];
    }
  }

  /** Once it is solved. */
  sumOf({ first, factors }: Sum): number {
    let sum = 0;
    for (let at = 0; at < factors.length; at++) sum += factors[at] * this.values[this.#slots[first + at]];
    return sum;
  }
}

/** Returns the unknowns that cost least. It pauses after each round. */
export function* solveProgram({ unknowns, targets, bounds }: Program): Generator<void, Float64Array> {
  const equations = new Equations(unknowns);
  for (const target of targets) equations.add(target, target.value, target.weight);
  const [matrix, values] = [equations.matrix.slice(), equations.values.slice()];
  const count = bounds.length;
  const [slacks, forces, slackSteps, forceSteps] = [10, 100, 0, 0].map((start) =>
    new Float64Array(count).fill(start),
  );

  for (
    let round = 0, gap = 1000, stride = 0;
    round < MAX_ROUNDS && (gap > TOLERANCE || stride < 0.5);
    round++
  ) {
    const aim = Math.max(CENTRING * gap, TOLERANCE / 10);
    const stiffnessOf = (at: number): number => 1 / (slacks[at] / forces[at] + 1 / bounds[at].weight);
    const restOf = (at: number): number => bounds[at].value - slacks[at] - aim / forces[at];
    equations.matrix.set(matrix);
    equations.values.set(values);
    for (let at = 0; at < count; at++) equations.add(bounds[at], restOf(at), stiffnessOf(at));
    equations.solve();

    stride = 1;
    for (let at = 0; at < count; at++) {
      const force = stiffnessOf(at) * (equations.sumOf(bounds[at]) - restOf(at));
      forceSteps[at] = force - forces[at];
      slackSteps[at] = (aim - slacks[at] * force) / forces[at];
      if (forceSteps[at] < 0) stride = Math.min(stride, (-0.99 * forces[at]) / forceSteps[at]);
      if (slackSteps[at] < 0) stride = Math.min(stride, (-0.99 * slacks[at]) / slackSteps[at]);
    }
    gap = 0;
    for (let at = 0; at < count; at++)
      gap += ((slacks[at] += stride * slackSteps[at]) * (forces[at] += stride * forceSteps[at])) / count;
    yield;
  }
  return Float64Array.from({ length: unknowns }, (_, first) => equations.sumOf({ first, factors: [1] }));
}
