/** Where tufts of leaves sit on a skeleton, and how they take light. */
import { distanceBetween, dot, type Vec3 } from "../../../base/geometry.js";
import { add, toward, unit, UP, vector } from "../../vector.js";
import { varyColor } from "../builder.js";
import { directionAlong, pointAlong, type Foliage } from "../cards.js";
import type { Region } from "../regions.js";
import { lightIn, type Tree } from "../tree.js";

export interface Tuft {
  readonly centre: Vec3;
  readonly radius: number;
  /** Away from the crown and along the twig. */
  readonly outward: Vec3;
  readonly color: Vec3;
}

/** Takes places on the twigs in random order, the tips first, and rejects those within `separation` radii of an earlier one. */
export function* placeTufts(
  tree: Tree,
  count: number,
  radius: number,
  separation: number,
): Generator<void, Tuft[]> {
  const { habit, random } = tree;
  const middle = vector(0, habit.crownStart, 0);
  const twigs = tree.limbs.filter(({ isTwig }) => isTwig);
  const tufts: Tuft[] = [];
  for (let index = 0; index < 8 * count && tufts.length < count; index++) {
    // Each round shuffles the twigs as it takes them.
    const at = index % twigs.length;
    const drawn = Math.floor(random(at, twigs.length));
    [twigs[at], twigs[drawn]] = [twigs[drawn], twigs[at]];
    const { points } = twigs[at];
    const share = random(index === at ? 0.9 : habit.foliageStart, 1);
    const centre = pointAlong(points, share);
    if (index % 16 === 0) yield;
    if (tufts.some((tuft) => distanceBetween(tuft.centre, centre) < separation * radius)) continue;
    const outward = unit(add(toward(middle, centre), directionAlong(points, share), 0.5));
    tufts.push({
      centre,
      radius: radius * random(0.85, 1.15),
      outward,
      color: varyColor(tree.color, random, 0.15),
    });
  }
  return tufts;
}

/** Shades a tuft as a ball that is part of a greater one. */
export function foliageOf(
  { habit }: Tree,
  { centre, radius, outward }: Tuft,
  color: Vec3,
  region: Region,
): Foliage {
  const lean = add(outward, UP, 0.55);
  return {
    region,
    shade(point) {
      const offset = add(point, centre, -1);
      const light = lightIn(habit, point) * Math.max(1 + (0.2 * dot(offset, lean)) / radius, 0.4);
      return { normal: add(lean, offset, 0.55 / radius), color, light, leaf: 1 };
    },
  };
}
