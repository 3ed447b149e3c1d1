/** One cubic Bézier curve, in operations that give the same bits on every engine. */
import { along, between, dot, lengthOf, toUnit, type Vec3 } from "../geometry.js";

/** Five-point Gauss–Legendre quadrature on 0 to 1: each node and its weight. */
const QUADRATURE = [
  [0.046910077030668, 0.1184634425280945],
  [0.2307653449471585, 0.2393143352496832],
  [0.5, 0.2844444444444444],
  [0.7692346550528415, 0.2393143352496832],
  [0.953089922969332, 0.1184634425280945],
] as const;
/** A handle may lie on its anchor, where the curve then stands still. A tangent is taken this far inside. */
const INSET = 1e-9;
const HALVINGS = 44;

export class Cubic {
  readonly #start: Vec3;
  /** From each control point to the next. */
  readonly #legs: readonly Vec3[];

  constructor(start: Vec3, leaving: Vec3, arriving: Vec3, end: Vec3) {
    this.#start = { x: start.x, y: start.y, z: start.z };
    this.#legs = [between(start, leaving), between(leaving, arriving), between(arriving, end)];
  }

  /** No point of it is further from its start. */
  get reach(): number {
    return this.#legs.reduce((sum, { x, y, z }) => sum + lengthOf(x, y, z), 0);
  }

  pointAt(t: number): Vec3 {
    const rest = 1 - t;
    return along(this.#start, this.#blendLegs(1 - rest * rest * rest, t * t * (3 - 2 * t), t * t * t), 1);
  }

  tangentAt(t: number): Vec3 {
    return toUnit(this.#velocityAt(Math.min(Math.max(t, INSET), 1 - INSET)));
  }

  /** Exact to rounding where the curve hardly turns. */
  lengthBetween(from: number, to: number): number {
    let sum = 0;
    for (const [node, weight] of QUADRATURE) sum += weight * this.#speedAt(from + node * (to - from));
    return sum * (to - from);
  }

  /** The parameter that lies `length` after `from`, and not after `to`: Newton's method, kept inside a bracket. */
  parameterAfter(from: number, to: number, length: number): number {
    let [low, high] = [from, to];
    let t = Math.min(from + ((to - from) * length) / this.lengthBetween(from, to), to);
    for (let round = 0; round < HALVINGS; round++) {
      const excess = this.lengthBetween(from, t) - length;
      if (Math.abs(excess) < 1e-10) break;
      if (excess > 0) high = t;
      else low = t;
      const next = t - excess / this.#speedAt(t);
      t = next > low && next < high ? next : (low + high) / 2;
    }
    return t;
  }

  /** Of a part that hardly turns, where the distance to a point has one low at most. */
  parameterNearest(point: Vec3, from: number, to: number): number {
    let [low, high] = [from, to];
    for (let round = 0; round < HALVINGS; round++) {
      const t = (low + high) / 2;
      if (dot(between(this.pointAt(t), point), this.#velocityAt(t)) > 0) low = t;
      else high = t;
    }
    return low === from ? from : high;
  }

  #velocityAt(t: number): Vec3 {
    return this.#blendLegs(3 * (1 - t) * (1 - t), 6 * t * (1 - t), 3 * t * t);
  }

  #speedAt(t: number): number {
    const { x, y, z } = this.#velocityAt(t);
    return lengthOf(x, y, z);
  }

  #blendLegs(first: number, second: number, third: number): Vec3 {
    const [a, b, c] = this.#legs;
    return {
      x: first * a.x + second * b.x + third * c.x,
      y: first * a.y + second * b.y + third * c.y,
      z: first * a.z + second * b.z + third * c.z,
    };
  }
}
