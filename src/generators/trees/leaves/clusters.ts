/** Balls of single leaves, without transparency: planes that are turned about y and tilted, and caps above and below. */
import { cross, type Vec3 } from "../../../base/geometry.js";
import { varyColor } from "../../plants/builder.js";
import { placeTufts } from "../../plants/leaves/tufts.js";
import { REGIONS } from "../../plants/regions.js";
import { lightIn, type Leaves } from "../../plants/tree.js";
import { add, createRandom, lerp, ORIGIN, sideOf, swing, unit, UP, type Random } from "../../vector.js";
import type { TreeSettings } from "../schema.js";
import { addLeaf, KITE } from "./leaf.js";

const DARTS_PER_LEAF = 12;
const WIDENING = 1.06;
/** A coarser level keeps one leaf in this many, and enlarges it. */
const THINNING = 6;

type Place = readonly [number, number];

/** Poisson-spaced places in the unit disc. While there are more than `most`, the spacing widens. */
export function fillDisc(spacing: number, most: number, random: Random): Place[] {
  const darts = Array.from({ length: DARTS_PER_LEAF * most }, (): Place => {
    const [radius, angle] = [Math.sqrt(random()), random(0, 2 * Math.PI)];
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });
  // Closer than this, the darts would always be too many.
  for (let gap = Math.max(spacing, 1 / Math.sqrt(most)); ; gap *= WIDENING) {
    const kept: Place[] = [];
    for (const dart of darts)
      if (kept.every((place) => (place[0] - dart[0]) ** 2 + (place[1] - dart[1]) ** 2 >= gap * gap))
        kept.push(dart);
    if (kept.length <= most) return kept;
  }
}

export const clustersOf = (settings: TreeSettings): Leaves =>
  function* (mesh, tree, lod, random) {
    const { habit } = tree;
    const { clusterPlanes, clusterCaps, clusterTilt } = settings;
    const usualRadius = settings.clusterRadius * habit.crownRadius;
    const length = settings.leafScale * habit.leafSize * habit.crownRadius;
    // All clusters share these, and each turns them its own way.
    const discs: Place[][] = [];
    const darts = createRandom(tree.shape.seed, "discs");
    while (discs.length < clusterPlanes + clusterCaps)
      yield void discs.push(
        fillDisc((settings.leafSpacing * length) / usualRadius, settings.leavesPerPlane, darts),
      );
    const stride = Math.min(THINNING ** lod, Math.ceil(discs.flat().length / 4));
    const size = length * stride ** 0.47;
    const count = settings.clusterCount * habit.leafDensity;
    let serial = 0;
    for (const { centre, color } of yield* placeTufts(tree, count, usualRadius, settings.clusterSeparation)) {
      const turn = tree.random(0, 7);
      for (const [plane, disc] of discs.entries()) {
        const cap = plane - clusterPlanes;
        const rise = cap < 0 ? 0 : lerp(0.55, -0.55, cap / Math.max(clusterCaps - 1, 1));
        const tilt = Math.PI / 2 + (plane % 2 ? clusterTilt : -clusterTilt);
        const face = cap < 0 ? swing(UP, tilt, turn + (Math.PI * plane) / clusterPlanes) : UP;
        const across = sideOf(face);
        const upward = cross(face, across);
        const middle = add(centre, UP, rise * usualRadius);
        const radius = usualRadius * Math.sqrt(1 - rise * rise);
        for (const [x, y] of disc) {
          if (serial++ % stride) continue;
          const angle = Math.atan2(y, x) + random(-0.9, 0.9);
          const heading = add(add(ORIGIN, across, Math.cos(angle)), upward, Math.sin(angle));
          const root = add(add(add(middle, across, x * radius), upward, y * radius), heading, -size / 2);
          const tint = varyColor(color, random, 0.14);
          const shade = (point: Vec3) => {
            const normal = add(point, centre, -1);
            const depth = Math.min(Math.sqrt(normal.x ** 2 + normal.y ** 2 + normal.z ** 2) / usualRadius, 1);
            return {
              normal: unit(normal),
              color: tint,
              light: lightIn(habit, point) * lerp(0.7, 1.1, depth),
              leaf: 1,
            };
          };
          addLeaf(mesh, { region: REGIONS.stone, shade }, root, heading, cross(face, heading), size, KITE);
        }
        yield;
      }
    }
  };
