/** Runions, Lane and Prusinkiewicz, "Modeling Trees with a Space Colonization Algorithm" (2007). */
import { distanceBetween, dot, type Vec3 } from "../../base/geometry.js";
import type { Specimen } from "../plants/builder.js";
import { pointAlong } from "../plants/cards.js";
import { bendOf } from "../plants/stems.js";
import type { Branch, Habit } from "../plants/tree.js";
import { growTrunk } from "../plants/weber-penn.js";
import {
  add,
  anyDirection,
  between,
  clamp,
  createRandom,
  lerp,
  ORIGIN,
  toward,
  unit,
  UP,
  vector,
  type Random,
} from "../vector.js";
import { checkCount } from "./limits.js";
import { traceLimbs, type Node } from "./nodes.js";
import type { TreeSettings } from "./schema.js";

const MAX_JOINTS = 20_000;
/** An attractor also minds the way back to the root, so limbs leave their parent at an acute angle as real ones do. */
const PATH_COST = 0.5;
/** In radians. A side shoot at a smaller angle would run inside its parent. */
const LEAST_FORK = 0.55;
/** A side shoot may come to carry its limb on, and a sharper bend would fold the tube. */
const MOST_FORK = 1.1;

interface Shoot extends Node {
  readonly children: Shoot[];
  readonly heading: Vec3;
  /** The heading of its limb's first step. */
  readonly outset: Vec3;
  /** The length of wood between it and the root, and between it and its limb's start. */
  readonly path: number;
  readonly run: number;
  /** How many forks lie between it and the trunk. */
  readonly order: number;
  /** How many tips it feeds. */
  tips: number;
}

interface Attractor {
  readonly point: Vec3;
  shoot?: Shoot;
  cost: number;
  isReached: boolean;
}

/** Evenly spread in the crown, which is between an ellipsoid and a cone. */
function fillCrown(
  { crownRadius, crownStart, crownTaper }: Habit,
  count: number,
  random: Random,
): Attractor[] {
  const attractors: Attractor[] = [];
  while (attractors.length < count) {
    const [x, along, z] = [random(-1, 1), random(), random(-1, 1)];
    const width = lerp(2 * Math.sqrt(along * (1 - along)), 1 - along, crownTaper);
    const point = vector(x * crownRadius * 0.9, lerp(crownStart + 0.03, 0.96, along), z * crownRadius * 0.9);
    if (x * x + z * z < width * width) attractors.push({ point, cost: Infinity, isReached: false });
  }
  return attractors;
}

/** `heading`, turned so that its angle with `axis` lies between the two. */
function limitAngle(heading: Vec3, axis: Vec3, least: number, most: number, random: Random): Vec3 {
  const cosine = clamp(dot(heading, axis), -1, 1);
  const angle = clamp(Math.acos(cosine), least, most);
  const leaning = Math.abs(cosine) < 0.9999 ? heading : anyDirection(random);
  const aside = unit(add(leaning, axis, -dot(leaning, axis)));
  return add(add(ORIGIN, axis, Math.cos(angle)), aside, Math.sin(angle));
}

function sprout(
  shoot: Shoot,
  pulls: readonly Vec3[],
  habit: Habit,
  settings: TreeSettings,
  random: Random,
): Shoot {
  const isFork = shoot.children.length > 0;
  const order = shoot.order + Number(isFork);
  const step = settings.step * lerp(1, habit.lengthFalloff, clamp((order - 1) / 6));
  // Pulls that cancel would make the same useless shoot for ever, so a side shoot picks a side.
  const agreeing = isFork ? pulls.filter((pull) => distanceBetween(pull, pulls[0]) < 0.8) : pulls;
  const run = isFork ? 0 : shoot.run;
  let heading = between(
    unit(agreeing.reduce((sum, pull) => add(sum, pull))),
    shoot.heading,
    settings.inertia,
  );
  heading = add(heading, UP, -0.2 * bendOf(habit, clamp(run / habit.crownRadius)));
  heading = unit(add(heading, anyDirection(random), 0.12 * habit.gnarl));
  if (isFork) heading = limitAngle(heading, shoot.children[0].heading, LEAST_FORK, MOST_FORK, random);
  else {
    heading = limitAngle(heading, shoot.heading, 0, settings.maxTurn, random);
    heading = limitAngle(heading, shoot.outset, 0, settings.maxTotalTurn, random);
  }
  const outset = isFork ? heading : shoot.outset;
  const point = add(shoot.point, heading, step);
  const child = {
    point,
    heading,
    outset,
    order,
    path: shoot.path + step,
    run: run + step,
    children: [],
    tips: 0,
    radius: 0,
  };
  shoot.children.push(child);
  return child;
}

function shootsOf({ points, length }: Branch, step: number): Shoot[] {
  const count = Math.ceil(length / step);
  const shoots: Shoot[] = [];
  for (let index = 0; index <= count; index++) {
    const point = pointAlong(points, index / count);
    const heading = index ? toward(shoots[index - 1].point, point) : UP;
    const path = (length * index) / count;
    shoots.push({ point, heading, outset: UP, order: 0, path, run: 0, children: [], tips: 0, radius: 0 });
    shoots[index - 1]?.children.push(shoots[index]);
  }
  return shoots;
}

export function* colonize(
  specimen: Specimen,
  habit: Habit,
  settings: TreeSettings,
): Generator<void, Branch[]> {
  const { step, maxChildren } = settings;
  const [influence, kill] = [settings.influenceRadius * step, settings.killRadius * step];
  const shoots = shootsOf(growTrunk(specimen, habit), step);
  const trunkJoints = shoots.length;
  let attractors = fillCrown(habit, settings.attractors, createRandom(specimen.shape.seed, "attractors"));
  let fresh = shoots.filter(({ point }, index) => point.y >= habit.crownStart || index === trunkJoints - 1);
  for (let round = 0; round < settings.iterations && fresh.length > 0; round++) {
    const pulls = new Map<Shoot, Vec3[]>();
    for (const [index, attractor] of attractors.entries()) {
      // Only new shoots can be better than the one that it has.
      for (const shoot of fresh) {
        const gap = distanceBetween(shoot.point, attractor.point);
        if (gap < kill) attractor.isReached = true;
        if (gap > influence || gap + PATH_COST * shoot.path >= attractor.cost) continue;
        attractor.cost = gap + PATH_COST * shoot.path;
        attractor.shoot = shoot;
      }
      if (index % 64 === 0) yield;
      if (attractor.isReached || !attractor.shoot) continue;
      while (attractor.shoot.children.length >= maxChildren) {
        const child: Shoot = attractor.shoot.children[maxChildren - 1];
        attractor.shoot = child;
        attractor.cost = distanceBetween(child.point, attractor.point) + PATH_COST * child.path;
      }
      // A limb that cannot turn to it has passed it, and would grow on for ever.
      const pull = toward(attractor.shoot.point, attractor.point);
      if (attractor.shoot.order > 0 && dot(pull, attractor.shoot.heading) < -0.2) attractor.isReached = true;
      else if (!pulls.get(attractor.shoot)?.push(pull)) pulls.set(attractor.shoot, [pull]);
    }
    attractors = attractors.filter(({ isReached }) => !isReached);
    fresh = Array.from(pulls, ([shoot, directions]) =>
      sprout(shoot, directions, habit, settings, specimen.random),
    );
    shoots.push(...fresh);
    checkCount(shoots.length, MAX_JOINTS, "joints", "attractors or iterations, or raise step or killRadius");
  }

  // The pipe model: a limb's section is about the sum of its children's.
  for (const shoot of [...shoots].reverse())
    shoot.tips = shoot.children.reduce((sum, { tips }) => sum + tips, 0) || 1;
  const exponent = lerp(0.8, 0.3, habit.radiusFalloff);
  for (const [index, shoot] of shoots.entries()) {
    shoot.radius =
      habit.trunkRadius * (shoot.tips / shoots[0].tips) ** exponent * (shoot.children.length ? 1 : 0.25);
    if (index >= trunkJoints - 1) shoot.children.sort((a, b) => b.tips - a.tips);
  }
  const limbs = traceLimbs([shoots[0]], 0.85);
  // The trunk ends in a twig too.
  limbs[0].isTwig = true;
  for (const limb of limbs.slice(1)) {
    const steps = limb.points.length - 1;
    const segments = Math.min(settings.segments ?? steps, steps);
    const thin = <Item>(list: readonly Item[]) =>
      Array.from({ length: segments + 1 }, (_, index) => list[Math.round((index * steps) / segments)]);
    Object.assign(limb, { points: thin(limb.points), radii: thin(limb.radii) });
  }
  return limbs;
}
