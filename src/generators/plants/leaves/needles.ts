/** A spruce's boughs: sprays of needles along each twig, and from afar one picture of the whole bough. */
import { cross, lengthOf } from "../../../base/geometry.js";
import { add, clamp, lerp, ORIGIN, sideOf, unit, UP, vector, type Random } from "../../vector.js";
import { varyColor, type PlantBuilder } from "../builder.js";
import { addKite, directionAlong, pointAlong, type Foliage, type Frond } from "../cards.js";
import { REGIONS } from "../regions.js";
import type { Leaves } from "../tree.js";

/** The sprays of a bough, which fill the kite that stands for it from afar. */
function addSprays(
  mesh: PlantBuilder,
  foliage: Foliage,
  bough: Frond,
  count: number,
  start: number,
  random: Random,
) {
  const { spine, side, halfWidth } = bough;
  for (let index = 0; index < count; index++) {
    const share = lerp(start, 0.62, index / count);
    const root = pointAlong(spine, share);
    const ahead = directionAlong(spine, share);
    const reach = halfWidth * lerp(0.95, 0.6, share) * random(0.8, 1.15);
    const outward = add(add(ORIGIN, side, index % 2 ? 1 : -1), UP, -bough.droop * random(0.1, 1.5));
    const heading = unit(add(outward, ahead, 1.1));
    const across = unit(add(cross(UP, heading), UP, random(-0.7, 0.7)));
    const spray = {
      spine: [root, add(root, heading, 1.9 * reach)],
      side: across,
      halfWidth: 0.65 * reach,
      droop: 0.4,
    };
    addKite(mesh, foliage, spray, 2);
  }
  const end = [0.4, 0.7, 1].map((share) => pointAlong(spine, share));
  addKite(mesh, foliage, { ...bough, spine: end, halfWidth: 0.62 * halfWidth }, 4);
}

export const needles: Leaves = function* (mesh, tree, lod, detail) {
  const { habit, random, limbs } = tree;
  for (const { points: spine, length, along, isTwig } of limbs) {
    if (!isTwig) continue;
    const color = varyColor(tree.color, random, 0.12);
    const root = spine[0];
    const foliage: Foliage = {
      region: lod ? REGIONS.needleBough : REGIONS.needleSpray,
      shade(point) {
        const out = vector((point.x - root.x) / length, 0, (point.z - root.z) / length);
        const light = lerp(lerp(0.3, 0.8, along), 1.4, lengthOf(out.x, 0, out.z));
        return { normal: add(out, UP, 0.5), color, light, leaf: 0.6 };
      },
    };
    const side = unit(add(sideOf(directionAlong(spine, 0.5)), UP, random(-0.25, 0.25)));
    const halfWidth = 0.006 + (habit.leafSize * length) / 2;
    const bough = { spine, side, halfWidth, droop: random(0.6, 1) };
    if (lod === 0) {
      const count = Math.round(clamp(length * 75, 2, 12) * habit.leafDensity);
      addSprays(mesh, foliage, bough, count, 0.62 * habit.foliageStart, detail);
    } else if (lod === 1) {
      addKite(mesh, foliage, { ...bough, halfWidth: 1.3 * halfWidth }, 4);
      addKite(mesh, foliage, { ...bough, side: UP, halfWidth: 0.65 * halfWidth, droop: 0.3 }, 4);
    } else addKite(mesh, foliage, { ...bough, halfWidth: 1.5 * halfWidth, droop: 1.1 * bough.droop }, 2);
    yield;
  }

  const leader: Foliage = {
    region: REGIONS.needleSpray,
    shade: () => ({ normal: UP, color: tree.color, light: 1, leaf: 0.6 }),
  };
  const spine = [-0.06, 0.045].map((rise) => add(pointAlong(limbs[0].points, 1), UP, rise));
  for (const side of [vector(1, 0, 0), vector(0, 0, 1)])
    addKite(mesh, leader, { spine, side, halfWidth: 0.018, droop: 0 }, 2);
};
