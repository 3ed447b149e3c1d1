import type { Vec3 } from "../../base/geometry.js";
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
  readonly offsets: Float32Array;
  readonly #velocities: Float32Array;
  readonly isMoving: Uint8Array;

  constructor(bench: Workbench, spring: Spring) {
    this.#bench = bench;
    this.spring = spring;
    this.offsets = new Float32Array(bench.lasting.length);
    this.#velocities = this.offsets.slice();
    this.isMoving = new Uint8Array(bench.surface.pointCount);
  }

  /** Adds `weight` times a velocity to each point's. */
  kick(kicks: readonly { point: number; weight: number }[], { x, y, z }: Vec3): void {
    const woken = kicks.map(({ point }) => point).filter((point) => !this.isMoving[point]);
    this.points = this.points.concat(woken);
    for (const { point, weight } of kicks) {
      const was = vectorAt(this.#velocities, point);
      this.isMoving[point] = 1;
      this.#setVelocity(3 * point, was.x + weight * x, was.y + weight * y, was.z + weight * z);
    }
  }

  advance(seconds: number): void {
    const { stiffness, maxSpeed } = this.spring;
    const [a, b, c, d] = stepOf(this.spring, seconds);
    const { offsets } = this;
    const velocities = this.#velocities;
    const { placement } = this.#bench;
    const furthest = maxSpeed * seconds;
    let hasRested = false;
    for (const point of this.points) {
      const at = 3 * point;
      const x = offsets[at];
      const y = offsets[at + 1];
      const z = offsets[at + 2];
      const stepX = (a - 1) * x + b * velocities[at];
      const stepY = (a - 1) * y + b * velocities[at + 1];
      const stepZ = (a - 1) * z + b * velocities[at + 2];
      const step = placement.lengthOf(stepX, stepY, stepZ);
      const share = step > furthest ? furthest / step : 1;
      offsets[at] = x + share * stepX;
      offsets[at + 1] = y + share * stepY;
      offsets[at + 2] = z + share * stepZ;
      const speed = this.#setVelocity(
        at,
        c * x + d * velocities[at],
        c * y + d * velocities[at + 1],
        c * z + d * velocities[at + 2],
      );
      // How far it would swing without a damper tells whether it is at rest.
      const left = AT_REST * AT_REST - (speed * speed) / stiffness;
      if (left <= 0 || placement.lengthOf(offsets[at], offsets[at + 1], offsets[at + 2]) ** 2 >= left)
        continue;
      this.#rest(point);
      hasRested = true;
    }
    if (hasRested) this.points = this.points.filter((point) => this.isMoving[point]);
  }

  stop(): void {
    for (const point of this.points) this.#rest(point);
    this.points = [];
  }

  save(): () => void {
    const { points } = this;
    const [offsets, velocities] = [gather(this.offsets, 3, points), gather(this.#velocities, 3, points)];
    return () => {
      this.points = points;
      points.forEach((point, at) => {
        this.isMoving[point] = 1;
        setVector(this.offsets, point, vectorAt(offsets, at));
        setVector(this.#velocities, point, vectorAt(velocities, at));
      });
    };
  }

  /** Returns the speed, which is at most the top speed. */
  #setVelocity(at: number, x: number, y: number, z: number): number {
    const speed = this.#bench.placement.lengthOf(x, y, z);
    const share = speed > this.spring.maxSpeed ? this.spring.maxSpeed / speed : 1;
    this.#velocities[at] = share * x;
    this.#velocities[at + 1] = share * y;
    this.#velocities[at + 2] = share * z;
    return share * speed;
  }

  #rest(point: number): void {
    this.isMoving[point] = 0;
    setVector(this.offsets, point, ZERO);
    setVector(this.#velocities, point, ZERO);
  }
}
