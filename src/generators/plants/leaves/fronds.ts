/** A palm's fronds, or a fern's: each twig is the midrib of one. */
import { add, between, lerp, sideOf, toward, unit, UP } from "../../vector.js";
import { varyColor } from "../builder.js";
import { addKite, addRibbon, directionAlong, pointAlong, type Foliage } from "../cards.js";
import { REGIONS } from "../regions.js";
import type { Leaves } from "../tree.js";

export const fronds: Leaves = function* (mesh, tree, lod) {
  const { habit, random, limbs } = tree;
  const isFern = tree.shape.recipe === "fern";
  const heart = pointAlong(limbs[0].points, 1);
  for (const { points, length, along, isTwig } of limbs) {
    if (!isTwig) continue;
    // The oldest fronds hang lowest, and have withered.
    const color = between(varyColor(tree.color, random, 0.12), tree.accent, along < 0.12 ? 0.8 : 0);
    const foliage: Foliage = {
      region: isFern ? REGIONS.fernFrond : REGIONS.palmFrond,
      shade(point, share) {
        const light = lerp(0.76, 1.3, share) * lerp(0.85, 1.1, along);
        return { normal: add(toward(heart, point), UP, 0.9), color, light, leaf: share };
      },
    };
    const spine = points.slice(habit.foliageStart * (points.length - 2));
    const side = unit(add(sideOf(directionAlong(spine, 0.5)), UP, random(-0.35, 0.35)));
    const frond = {
      spine,
      side,
      halfWidth: (habit.leafSize * length) / 2,
      droop: isFern ? 0 : lerp(1, 0.45, along),
    };
    yield isFern && lod
      ? addKite(mesh, foliage, frond, 2)
      : addRibbon(mesh, foliage, frond, isFern ? 4 : 8 >> lod);
  }
};
