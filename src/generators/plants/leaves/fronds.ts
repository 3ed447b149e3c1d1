/** A palm's fronds: each twig is the midrib of one. */
import { add, between, lerp, sideOf, toward, unit, UP } from "../../vector.js";
import { varyColor } from "../builder.js";
import { addRibbon, directionAlong, pointAlong, type Foliage } from "../cards.js";
import { REGIONS } from "../regions.js";
import type { Leaves } from "../tree.js";

export const fronds: Leaves = function* (mesh, tree, lod) {
  const { habit, random, limbs } = tree;
  const heart = pointAlong(limbs[0].points, 1);
  for (const { points, length, along, isTwig } of limbs) {
    if (!isTwig) continue;
    // The oldest fronds hang lowest, and have withered.
    const color = between(varyColor(tree.color, random, 0.12), tree.accent, along < 0.12 ? 0.8 : 0);
    const foliage: Foliage = {
      region: REGIONS.palmFrond,
      shade(point, share) {
        const light = lerp(0.76, 1.3, share) * lerp(0.85, 1.1, along);
        return { normal: add(toward(heart, point), UP, 0.9), color, light, leaf: share };
      },
    };
    const spine = points.slice(habit.foliageStart * (points.length - 2));
    const side = unit(add(sideOf(directionAlong(spine, 0.5)), UP, random(-0.35, 0.35)));
    const frond = { spine, side, halfWidth: (habit.leafSize * length) / 2, droop: lerp(1, 0.45, along) };
    yield addRibbon(mesh, foliage, frond, 8 >> lod);
  }
};
