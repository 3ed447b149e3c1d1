import {
  checkFunction,
  checkNumber,
  checkObject,
  checkOptions,
  checkVector,
  invalidArgument,
} from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import { along, between, distanceToSpan, dot, lengthOf, type Box, type Vec3 } from "../../base/geometry.js";
import { smoothStep } from "../../base/portable.js";
import { scaled, ZERO } from "../deform/placement.js";
import { MAX_LENGTH } from "../deform/tools.js";
import type { Deformation, Workbench } from "../deform/workbench.js";
import { startGrab, type Grab } from "./grab.js";
import { inspect, readTarget, type Deformable, type Target } from "./target.js";

/** A sphere, or a box along the world's axes. Its surface is part of it. */
export type SelectionShape = { readonly center: Vec3; readonly radius: number } | Box;

/** The options of `VertexSelection.select`. */
export interface SelectOptions {
  /** What becomes of the vertices that are selected already. Default "replace". */
  readonly mode?: "replace" | "add" | "remove";
  /** Vertices up to this far outside the shape follow in part, so that no step forms at its rim. Default 0. */
  readonly softness?: number;
}

interface Region {
  readonly center: Vec3;
  readonly reach: number;
  /** How far the end of a way from the centre lies outside. */
  gapTo(way: Vec3): number;
}

function regionOf(shape: SelectionShape): Region {
  const given = checkObject("shape", shape, "{ center, radius } or { min, max }");
  if (!("min" in given)) {
    const radius = checkNumber("shape.radius", given.radius, 0, MAX_LENGTH);
    const gapTo = ({ x, y, z }: Vec3): number => lengthOf(x, y, z) - radius;
    return { center: checkVector("shape.center", given.center), reach: radius, gapTo };
  }
  const min = checkVector("shape.min", given.min);
  const half = scaled(between(min, checkVector("shape.max", given.max)), 0.5);
  if (Math.min(half.x, half.y, half.z) < 0)
    throw new WorldError("invalid-argument", "shape.max must not lie below shape.min on any axis.");
  const gapOn = (way: Vec3, axis: keyof Vec3): number => distanceToSpan(way[axis], -half[axis], half[axis]);
  const gapTo = (way: Vec3): number => lengthOf(gapOn(way, "x"), gapOn(way, "y"), gapOn(way, "z"));
  return { center: along(min, half, 1), reach: Math.sqrt(dot(half, half)), gapTo };
}

/** Some vertices of a mesh, to move by hand. Vertices at one place are selected together, so no seam tears. Selecting is no undo step. */
export class VertexSelection {
  readonly #target: Target;
  /** How far each point follows: wholly inside the shapes, and less in their soft rims. */
  readonly #weights = new Map<number, number>();
  readonly #listeners = new Set<() => void>();

  constructor(target: Deformable) {
    this.#target = readTarget(target);
  }

  /** Whether no vertex is selected. */
  get isEmpty(): boolean {
    return this.#weights.size === 0;
  }

  /** The selected vertices, those of soft rims included, in rising order. */
  get vertices(): Uint32Array {
    const { pointOf } = inspect(this.#target, ({ surface }) => surface);
    return pointOf.map((_, vertex) => vertex).filter((vertex) => this.#weights.has(pointOf[vertex]));
  }

  /** The mean of their present places in the world, without the soft rims if more than those is selected. Null if it is empty. */
  get center(): Vec3 | null {
    return inspect(this.#target, (bench) => this.#centerOn(bench));
  }

  /** Selects by where the vertices are in the world now. They stay selected wherever they then go. */
  select(shape: SelectionShape, options: SelectOptions = {}): void {
    const region = regionOf(shape);
    const { mode = "replace", softness = 0 } = checkOptions(options, { mode: true, softness: true });
    if (!["replace", "add", "remove"].includes(mode))
      throw invalidArgument("options.mode", '"replace", "add" or "remove"', mode);
    checkNumber("options.softness", softness, 0, MAX_LENGTH);
    // Positions are float32, so a vertex on the shape's surface may seem to lie just outside.
    const slack = 1e-6 * (region.reach + 1);
    const near = inspect(this.#target, ({ surface, placement }) =>
      surface.near(region.center, region.reach + softness + 2 * slack, placement),
    );
    const weights = this.#weights;
    if (mode === "replace") weights.clear();
    for (const { point, way } of near) {
      const gap = region.gapTo(way);
      const inside = gap <= slack ? 1 : gap < softness ? smoothStep(1 - gap / softness) : 0;
      const was = weights.get(point) ?? 0;
      const weight = mode === "remove" ? Math.min(was, 1 - inside) : Math.max(was, inside);
      if (weight > 0) weights.set(point, weight);
      else weights.delete(point);
    }
    this.#notify();
  }

  /** Selects nothing. */
  clear(): void {
    this.#weights.clear();
    this.#notify();
  }

  /** Calls the listener after each `select` and `clear`. Returns the function that stops that. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(checkFunction("listener", listener));
    return () => void this.#listeners.delete(listener);
  }

  /** Moves them all by one offset in the world, as one undo step. Null if nothing moved. */
  move(offset: Vec3): Deformation | null {
    const checked = checkVector("offset", offset);
    return this.#shift(() => checked);
  }

  /** Moves each outward along its own normal, as one undo step. Null if nothing moved. */
  pull(distance: number): Deformation | null {
    checkNumber("distance", distance, -MAX_LENGTH, MAX_LENGTH);
    return this.#shift(({ surface, placement }, point) => {
      const normal = surface.normalOf(point);
      // A sheet with triangles for both of its faces has no outside, so it follows its first face.
      return scaled(
        placement.normalToWorld(normal === ZERO ? surface.sideNormalOf(point) : normal),
        distance,
      );
    });
  }

  /** Moves each inward along its own normal, as one undo step. Null if nothing moved. */
  push(distance: number): Deformation | null {
    return this.pull(-checkNumber("distance", distance, -MAX_LENGTH, MAX_LENGTH));
  }

  /** Starts a drag of the vertices that are selected now. Null if there are none. */
  grab(): Grab | null {
    return inspect(this.#target, (bench) => {
      const center = this.#centerOn(bench);
      return center && startGrab(this.#target, bench, this.#weights, center);
    });
  }

  /** @internal What it was made on. */
  get target(): Target {
    return this.#target;
  }

  #notify(): void {
    for (const listener of [...this.#listeners]) listener();
  }

  #centerOn({ surface, placement }: Workbench): Vec3 | null {
    let [most, count, sum] = [0, 0, ZERO];
    for (const [point, weight] of this.#weights) {
      if (weight > most) [most, count, sum] = [weight, 0, ZERO];
      if (weight < most) continue;
      sum = along(sum, surface.positionOf(point), 1);
      count++;
    }
    return count > 0 ? placement.pointToWorld(scaled(sum, 1 / count)) : null;
  }

  #shift(offsetOf: (bench: Workbench, point: number) => Vec3): Deformation | null {
    return this.#target.work((bench) =>
      bench.shift(
        "move",
        Array.from(this.#weights, ([point, weight]) => ({
          point,
          by: scaled(offsetOf(bench, point), weight),
        })),
      ),
    );
  }
}
