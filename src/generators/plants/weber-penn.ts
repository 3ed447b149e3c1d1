/** A skeleton of stems in levels, after Weber and Penn (1995), without splits or pruning. */
import { add, anyDirection, clamp, lerp, ORIGIN, swing, unit, UP } from "../vector.js";
import type { Specimen } from "./builder.js";
import { directionAlong, pointAlong } from "./cards.js";
import { growStem } from "./stems.js";
import { uprightOf, type Branch, type Habit } from "./tree.js";

const TRUNK_SEGMENTS = 12;

/** It stands upright and keeps its radius as far as its collider needs. Then it leans one way, and comes back. */
export function growTrunk(specimen: Specimen, habit: Habit): Branch {
  const { random } = specimen;
  const length = lerp(habit.crownStart + 0.03, 0.97, habit.apicalDominance);
  const upright = Math.min(uprightOf(specimen) / length, 0.7);
  const lean = swing(UP, Math.PI / 2, random(0, 7));
  const curve = habit.trunkCurve * random(0.6, 1.2);
  const points = [ORIGIN];
  const radii = [habit.trunkRadius];
  let wander = UP;
  for (let index = 0; index < TRUNK_SEGMENTS; index++) {
    const share = clamp((index / (TRUNK_SEGMENTS - 1) - upright) / (1 - upright));
    if (share) wander = add(unit(add(wander, UP)), anyDirection(random), 0.08 * habit.gnarl);
    points.push(
      add(points[index], unit(add(wander, lean, curve * Math.sin(3 * share))), length / TRUNK_SEGMENTS),
    );
    radii.push(radii[0] * (1 - habit.trunkTaper * share));
  }
  return { points, radii, length, along: 1, isTwig: !habit.levels };
}

export function* growWeberPenn(specimen: Specimen, habit: Habit): Generator<void, Branch[]> {
  const { random } = specimen;
  const { crownTaper } = habit;
  const limbs = [growTrunk(specimen, habit)];
  const crownRadius = habit.crownRadius * random(0.9, 1.1);
  // Where the trunk gives up early, the upper limbs take over and reach for the top.
  const headroom = Math.max(0.88 - limbs[0].length - crownRadius, 0);
  function* addChildren(parent: Branch, level: number): Generator<void, void> {
    const isFirst = level === 1;
    const count = isFirst ? habit.branchCount : habit.twigCount;
    const turn = random(0, 7);
    for (let index = 0; index < count; index++) {
      const along = ((index + random(0.2, 0.8)) / count) ** (1 - 0.15 * crownTaper);
      const share = isFirst ? lerp(habit.crownStart / parent.length, 1, along) : lerp(0.25, 0.92, along);
      // The paper's shape ratio: between a ball and a cone, whose lowest boughs are shaded out.
      const cone = 0.1 + 0.96 * (1 - along) ** 0.9 * Math.min(0.7 + 2.5 * along, 1);
      const shape = isFirst ? lerp(0.8 + 0.25 * Math.sin(3 * along), cone, crownTaper) : 1 - 0.5 * along;
      const size = shape * (1 + random(-1, 1) * lerp(0.14, 0.27, crownTaper));
      const length = size * (isFirst ? crownRadius + along * headroom : parent.length * habit.lengthFalloff);
      const angle = isFirst
        ? lerp(habit.branchAngle, habit.topAngle, along ** (1 + crownTaper))
        : (habit.branchAngle + habit.topAngle) / 2;
      const heading = swing(
        directionAlong(parent.points, share),
        angle + random(-1, 1) * habit.angleVariation,
        turn + index * habit.phyllotaxis + random(-1.5, 1.5) * habit.angleVariation,
      );
      const points = growStem(pointAlong(parent.points, share), heading, length, habit, random);
      const radius = Math.min(
        size * habit.radiusFalloff * parent.radii[0],
        0.8 * parent.radii[Math.round(share * (parent.radii.length - 1))],
      );
      const radii = points.map((_, joint) => radius * (1 - (0.85 * joint) / habit.segments));
      const isTwig = level === habit.levels;
      const child = { points, radii, parent, length, along: isFirst ? along : parent.along, isTwig };
      limbs.push(child);
      if (!isTwig) yield* addChildren(child, level + 1);
      if (index % 8 === 0) yield;
    }
  }
  if (habit.levels) yield* addChildren(limbs[0], 1);
  return limbs;
}
