/** What the guards of bodies and of characters share: making a path solid, and finding where one crossed something solid. */
import { firstTouch, type Escape } from "../../src/ground/escape.js";
import type { Ground } from "../../src/ground/ground.js";
import { along, between, distanceBetween, type Vec3 } from "../../src/base/geometry.js";
import type { Colliders } from "../../src/features/colliders/colliders.js";
import type { FrameBudget } from "../../src/streaming/frame-budget.js";
import { boundsOf, type Sweep } from "../../src/features/colliders/sweep.js";
import type { BodyShape } from "./body-shape.js";
import type { GroundBodies } from "./ground-bodies.js";
import type { HavokInternals } from "./havok-internals.js";

/** Room for what a step's collisions add to a body's motion. */
export const MARGIN = 1;
/** Tiles are asked for this long before a body can reach them, so that they are built inside the budget. */
const LEAD_SECONDS = 0.25;
/** A body this far above the ground, plus its fall in that time, holds no tile. */
const LEAD_HEIGHT = 8;
/** Bounds the tiles that one body asks for. Anything faster is still stopped by the ground after the step. */
const MAX_REACH = 128;
/** The share of a shape's inner radius that no contact sinks into. */
const CORE = 0.5;
/** That of a shape whose centre may be hollow, so that a ring can fly over a post. */
const THIN_CORE = 0.005;

export interface GuardParts {
  readonly ground: () => Ground;
  readonly colliders: Colliders;
  readonly bodies: GroundBodies;
  readonly budget: FrameBudget;
}

/** Where a ball will go in a step of `seconds`. */
export interface Path {
  readonly start: Vec3;
  readonly velocity: Vec3;
  readonly radius: number;
  readonly seconds: number;
}

function sweep(from: Vec3, velocity: Vec3, seconds: number, radius: number): Sweep {
  const share = Math.min(seconds, MAX_REACH / Math.hypot(velocity.x, velocity.z));
  return { from, to: along(from, velocity, share), radius };
}

/** Holds what lies ahead, and builds what the step can touch, over budget if need be. Returns whether it may have added bodies. */
export function holdPath(parts: GuardParts, holder: object, path: Path): boolean {
  const { colliders } = parts;
  const { start, velocity, seconds } = path;
  const ground = parts.ground();
  const radius = Math.min(path.radius, MAX_REACH) + MARGIN;
  const lead = Math.max(LEAD_SECONDS, seconds);
  const lowestAfter = (time: number): number => start.y - radius + Math.min(velocity.y, 0) * time;
  const step = sweep(start, velocity, seconds, radius);
  const touched = boundsOf(step);
  const ahead = boundsOf(sweep(start, velocity, lead, radius + MARGIN));
  const isNear = (height: number): boolean => ground.mayReach(touched, lowestAfter(lead) - height);
  const isTouching = (height: number): boolean => ground.mayReach(touched, lowestAfter(seconds) - height);

  for (const held of colliders.held)
    held.hold(holder, isNear(LEAD_HEIGHT + held.layer.height) ? ahead : undefined);
  if (!colliders.isIncomplete) return false;

  for (const held of colliders.held)
    if (held.isIncomplete && isTouching(held.layer.height)) held.buildNow(step);
  return true;
}

/**
 * For a shape whose centre moved in a line into or through the ground, a trunk, a boulder or a structure: where it touches
 * the first of them instead.
 */
export function findCrossing(
  { ground, bodies }: GuardParts,
  havok: HavokInternals,
  { from, to, shape }: { readonly from: Vec3; readonly to: Vec3; readonly shape: BodyShape },
): Escape | undefined {
  const touch = firstTouch(ground(), from, to, shape.innerRadius);
  if (!bodies.hasObstacles) return touch;
  const radius = Math.max(shape.allowedDepth > 0 ? 0 : CORE * shape.innerRadius, THIN_CORE);
  const hit = havok.castBall({ from, to, radius }, (body) => bodies.has(body) && !bodies.isGround(body));
  if (!hit) return touch;
  const stop = along(from, between(from, to), hit.share);
  if (touch && distanceBetween(from, touch.position) < distanceBetween(from, stop)) return touch;
  const position = along(stop, hit.normal, Math.max(shape.innerRadius - radius, 0));
  return { position: ground().isSolid(position) ? from : position, normal: hit.normal };
}
