import { lengthOf, type Vec3 } from "../../base/geometry.js";
import { gather } from "../deform/mesh-arrays.js";
import { setVector, vectorAt, ZERO } from "../deform/placement.js";
import { AT_REST, type Motion, type Workbench } from "../deform/workbench.js";

export interface Spring {
  readonly stiffness: number;
  readonly damping: number;
  readonly maxSpeed: number;
}

/**
 * Solves x″ = −stiffness · x − damping · x′ exactly, so no step is too long. Afterward, x is `a · x + b · x′` and
 * x′ is `c · x + d · x′`.
 */
function stepOf({ stiffness, damping }: Spring, time: number): [a: number, b: number, c: number, d: number] {
  const seconds = Math.min(time, 1e12);
  const half = damping / 2;
  const excess = half * half - stiffness;
  const rate = Math.sqrt(Math.abs(excess));
  let even: number;
  let odd: number;
  if (excess < 0) {
    const decay = Math.exp(-half * seconds);
    [even, odd] = [decay * Math.cos(rate * seconds), (decay * Math.sin(rate * seconds)) / rate];
  } else {
    // By the slower of the two decays, since cosh and sinh would overflow.
    const slow = Math.exp((-stiffness / (half + rate)) * seconds);
    const faster = Math.expm1(-2 * rate * seconds);
    [even, odd] = [slow * (1 + faster / 2), slow * (rate > 0 ? -faster / (2 * rate) : seconds)];
  }
  return [even + half * odd, odd, -stiffness * odd, even - half * odd];
}

/** A spring and a damper for each point. Offsets and velocities are in the mesh's space. */
export class Wobble implements Motion {
  /** Replaced, never changed, so an undo step can keep it. */
  points: readonly number[] = [];
  spring: Spring;
  readonly #bench: Workbench;
  readonly #offsets: Float32Array;
  readonly #velocities: Float32Array;
  readonly #isMoving: Uint8Array;

  constructor(bench: Workbench, spring: Spring) {
    this.#bench = bench;
    this.spring = spring;
    this.#offsets = new Float32Array(bench.lasting.length);
    this.#velocities = this.#offsets.slice();
    this.#isMoving = new Uint8Array(bench.surface.pointCount);
  }

  offsetOf(point: number): Vec3 {
    return this.#isMoving[point] ? vectorAt(this.#offsets, point) : ZERO;
  }

  /** Adds `weight` times a velocity to each point's. */
  kick(kicks: readonly { point: number; weight: number }[], { x, y, z }: Vec3): void {
    const woken = kicks.map(({ point }) => point).filter((point) => !this.#isMoving[point]);
    this.points = this.points.concat(woken);
    for (const { point, weight } of kicks) {
      const was = vectorAt(this.#velocities, point);
      this.#isMoving[point] = 1;
      this.#setVelocity(point, was.x + weight * x, was.y + weight * y, was.z + weight * z);
    }
  }

  advance(seconds: number): void {
    const { stiffness, maxSpeed } = this.spring;
    const [a, b, c, d] = stepOf(this.spring, seconds);
    const [offsets, velocities, { placement }] = [this.#offsets, this.#velocities, this.#bench];
    const [frequency, furthest] = [Math.sqrt(stiffness), maxSpeed * seconds];
    this.points = this.points.filter((point) => {
      const x = vectorAt(offsets, point);
      const v = vectorAt(velocities, point);
      const step = { x: (a - 1) * x.x + b * v.x, y: (a - 1) * x.y + b * v.y, z: (a - 1) * x.z + b * v.z };
      const share = Math.min(furthest / placement.metres(step) || 1, 1);
      const offset = { x: x.x + share * step.x, y: x.y + share * step.y, z: x.z + share * step.z };
      setVector(offsets, point, offset);
      const speed = this.#setVelocity(point, c * x.x + d * v.x, c * x.y + d * v.y, c * x.z + d * v.z);
      if (lengthOf(placement.metres(offset), speed / frequency, 0) >= AT_REST) return true;
      this.#rest(point);
      return false;
    });
  }

  stop(): void {
    for (const point of this.points) this.#rest(point);
    this.points = [];
  }

  save(): () => void {
    const { points } = this;
    const [offsets, velocities] = [gather(this.#offsets, 3, points), gather(this.#velocities, 3, points)];
    return () => {
      this.points = points;
      points.forEach((point, at) => {
        this.#isMoving[point] = 1;
        setVector(this.#offsets, point, vectorAt(offsets, at));
        setVector(this.#velocities, point, vectorAt(velocities, at));
      });
    };
  }

  /** Returns the speed, which is at most the top speed. */
  #setVelocity(point: number, x: number, y: number, z: number): number {
    const speed = this.#bench.placement.metres({ x, y, z });
    const share = Math.min(this.spring.maxSpeed / speed, 1);
    setVector(this.#velocities, point, { x: share * x, y: share * y, z: share * z });
    return share * speed;
  }

  #rest(point: number): void {
    this.#isMoving[point] = 0;
    setVector(this.#offsets, point, ZERO);
    setVector(this.#velocities, point, ZERO);
  }
}
