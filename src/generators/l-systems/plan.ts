/** From an L-system's options to its limbs and leaves, in metres. */
import { distanceBetween, dot } from "../../base/geometry.js";
import { add, ORIGIN, unit } from "../vector.js";
import { derive } from "./derive.js";
import { resolveLSystem, type LSystem } from "./presets.js";
import type { LSystemSettings } from "./schema.js";
import { walk, type Drawing, type Step } from "./turtle.js";

export interface LSystemPlan extends Drawing {
  readonly system: LSystem;
  /** How far it reaches along its heading. */
  readonly reach: number;
  /** Its reach, or more if it is much wider than that. */
  readonly size: number;
  readonly radius: number;
  readonly leafSize: number;
  /** The length of the longest way from each step to a tip. */
  readonly ahead: ReadonlyMap<Step, number>;
}

/** Every limit is checked here, before any mesh is built. */
export function* planLSystem(settings: LSystemSettings): Generator<void, LSystemPlan> {
  const system = resolveLSystem(settings);
  const drawing = yield* walk(yield* derive(system), system);
  const places = [...drawing.steps, ...drawing.leaves];
  const heading = unit(system.heading);
  const reach = places.reduce((most, { point }) => Math.max(most, dot(point, heading)), 0);
  const furthest = places.reduce((most, { point }) => Math.max(most, distanceBetween(point, ORIGIN)), 0);
  // What never advances along its heading is fitted by its width.
  const scale = (system.height ?? 0) / (reach > 1e-3 * furthest ? reach : furthest) || 1;
  if (furthest > 0) for (const place of places) place.point = add(ORIGIN, place.point, scale);
  yield;

  const ahead = new Map<Step, number>();
  for (const step of [...drawing.steps].reverse()) {
    const wayThrough = (child: Step) => distanceBetween(step.point, child.point) + (ahead.get(child) ?? 0);
    // A limb goes on outside the brackets, or else through its longest branch.
    step.children.sort((a, b) => a.depth - b.depth || wayThrough(b) - wayThrough(a));
    ahead.set(
      step,
      step.children.reduce((most, child) => Math.max(most, wayThrough(child)), 0),
    );
  }
  const size = Math.max(reach, furthest / 2) * scale || (system.height ?? system.step);
  const { radius = system.girth * size, leafSize = system.leafShare * size } = system;
  return { ...drawing, system, reach: reach * scale || 0, size, radius, leafSize, ahead };
}
