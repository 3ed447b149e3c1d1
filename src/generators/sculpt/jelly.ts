import * as v from "valibot";
import { dot, type Vec3 } from "../../base/geometry.js";
import { coordinate, fields, numberIn, parseArgument, vector } from "../../base/schema.js";
import { MAX_LENGTH } from "../deform/tools.js";
import type { Deformation } from "../deform/workbench.js";
import { fade, inspect, readTarget, type Deformable, type Target } from "./target.js";
import { Wobble } from "./wobble.js";

/** How a `Jelly` wobbles. */
export interface JellyOptions {
  /** The pull back, in m/s² for each metre. It swings about √stiffness / 2π times a second. Default 200. */
  readonly stiffness?: number;
  /** The braking, in m/s² for each m/s. From 2 √stiffness up, it creeps back without a swing. Default 5. */
  readonly damping?: number;
  /** No vertex moves faster, in metres a second. Default 10. */
  readonly maxSpeed?: number;
}

/** A kick to a `Jelly`, in the world's space. */
export interface JellyImpulse {
  /** Where it lands. */
  readonly point: Vec3;
  /** What the vertices at `point` gain, in metres a second. */
  readonly velocity: Vec3;
  /** It fades to nothing this far from `point`. */
  readonly radius: number;
  /** From 0.5 to 16. The higher, the more of the effect lies near the middle. Default 2. */
  readonly falloff?: number;
}

function impulseSchema() {
  return fields({
    point: vector(coordinate()),
    velocity: vector(numberIn(-MAX_LENGTH, MAX_LENGTH)),
    radius: numberIn(1e-6, MAX_LENGTH),
    falloff: v.optional(numberIn(0.5, 16), 2),
  });
}

let impulses: ReturnType<typeof impulseSchema> | undefined;

/**
 * Makes a mesh wobble round its dented shape. The target's `update(seconds)` moves it, and is stable at any step. A target has one
 * wobble, so a second `Jelly` on it only changes the options.
 */
export class Jelly {
  readonly #target: Target;
  readonly #wobble: Wobble;

  constructor(target: Deformable, options: JellyOptions = {}) {
    const schema = fields({
      stiffness: v.optional(numberIn(1e-3, 1e9), 200),
      damping: v.optional(numberIn(0, 1e6), 5),
      maxSpeed: v.optional(numberIn(1e-3, MAX_LENGTH), 10),
    });
    const spring = parseArgument("options", schema, options);
    this.#target = readTarget(target);
    this.#wobble = inspect(this.#target, (bench) => (bench.motion ??= new Wobble(bench, spring)) as Wobble);
    this.#wobble.spring = spring;
  }

  /** Adds to the velocities of the vertices in a ball, as one undo step. They move at the next update. Null if it missed the mesh. */
  impulse(impulse: JellyImpulse): Deformation | null {
    const { point, velocity, radius, falloff } = parseArgument(
      "impulse",
      (impulses ??= impulseSchema()),
      impulse,
    );
    return this.#target.work((bench) => {
      const { surface, placement } = bench;
      const kicks = surface
        .near(point, radius, placement)
        .map(({ point, way }) => ({ point, weight: fade(dot(way, way) / (radius * radius), falloff) }));
      if (kicks.length === 0 || dot(velocity, velocity) === 0) return null;
      bench.remember([]);
      this.#wobble.kick(kicks, placement.vectorToMesh(velocity));
      const points = kicks.map(({ point }) => point);
      return bench.show("impulse", points, radius);
    });
  }
}
