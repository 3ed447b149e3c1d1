/** Stems as in Weber and Penn, "Creation and Rendering of Realistic Trees" (1995), under their parameters' names. */
import type { Vec3 } from "../../base/geometry.js";
import { add, anyDirection, GOLDEN_ANGLE, lerp, swing, unit, UP, type Random } from "../vector.js";
import { directionAlong, pointAlong } from "./cards.js";
import type { Limb } from "./wood.js";

export type Stem = readonly Vec3[];

/** Angles are in radians. */
export interface Curve {
  readonly curveRes: number;
  /** How far the first half of a stem bends toward the ground, and how far the second half does. */
  readonly curve: number;
  readonly curveBack: number;
  /** How far it wanders at random. */
  readonly curveV: number;
}

/** A level of children. Its functions take how far along the bearing part of the parent a child is, from 0 to 1. */
export interface Level extends Curve {
  readonly branches: number;
  /** The share of the parent that is bare. */
  readonly baseSize: number;
  /** Under 1, children crowd toward the parent's tip. */
  readonly crowding: number;
  readonly downAngle: (along: number) => number;
  readonly downAngleV: number;
  /** The paper's shape ratio, times the longest child's length. */
  readonly length: (along: number) => number;
  readonly lengthV: number;
}

export interface Child {
  readonly stem: Stem;
  readonly length: number;
  readonly along: number;
}

export function growStem(root: Vec3, direction: Vec3, length: number, form: Curve, random: Random): Stem {
  const { curveRes, curve, curveBack, curveV } = form;
  const points = [root];
  let [point, heading] = [root, direction];
  for (let segment = 0; segment < curveRes; segment++) {
    point = add(point, heading, length / curveRes);
    points.push(point);
    const bend = (2 * (2 * segment + 2 <= curveRes ? curve : curveBack)) / curveRes;
    heading = unit(add(add(heading, UP, -bend), anyDirection(random), curveV / curveRes));
  }
  return points;
}

export function* growChildren(parent: Stem, level: Level, random: Random): Generator<Child> {
  const turn = random(0, 7);
  for (let index = 0; index < level.branches; index++) {
    const along = ((index + random()) / level.branches) ** level.crowding;
    const share = lerp(level.baseSize, 1, along);
    const downAngle = level.downAngle(along) + random(-1, 1) * level.downAngleV;
    const rotate = turn + index * GOLDEN_ANGLE + random(-0.35, 0.35);
    const direction = swing(directionAlong(parent, share), downAngle, rotate);
    const length = level.length(along) * (1 + random(-1, 1) * level.lengthV);
    yield { stem: growStem(pointAlong(parent, share), direction, length, level, random), length, along };
  }
}

/** `taper` is the share of the radius that is gone at the tip. */
export function limbOf(stem: Stem, radius: number, taper: number): Limb {
  return stem.map((point, index) => ({ point, radius: radius * (1 - (taper * index) / (stem.length - 1)) }));
}
