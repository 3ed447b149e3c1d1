/**
 * Havok 1.3.14 never returns from a step in which a moving trigger touches a heightfield. This keeps the two apart,
 * so a game's sensors work as usual among its own bodies and simply do not see the ground.
 *
 * Only a filter can keep a trigger from the ground while a solid part of the same body stands on it. So for the length of
 * Havok's step, the ground near triggers belongs to one spare group alone. Every part that should meet the ground collides with
 * that group, and no other part does.
 */
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { isInWorld, type Vec3 } from "../../src/base/geometry.js";
import type { BodyShape, ShapePart } from "./body-shape.js";
import type { GroundBodies, PreparedCollider } from "./ground-bodies.js";
import { ALL_GROUPS, idOf, swapShape, type Filter, type HavokInternals, type Id } from "./havok-internals.js";

const MARGIN = 2;
/** A member of every group meets any mask that is not empty, so it can stay in the spare one. */
const EVERY_GROUP = -1;
/** Games number their groups from the lowest bit. */
const GROUPS = /* @__PURE__ */ Array.from({ length: 32 }, (_, index) => 1 << (31 - index));

/** Those of the shields that are up. Each stream of a scene has its own. */
let groupsInUse = 0;

export interface ShieldedBody {
  readonly body: PhysicsBody;
  readonly index: number | undefined;
  readonly start: Vec3;
  readonly shape: BodyShape;
  /** Whether a part that was solid in the last step may be a trigger in this one. */
  readonly hasNewTrigger: boolean;
}

/** Most parts are solid and meet every group, and so need no change. */
function isPlain({ isTrigger, filter }: ShapePart): boolean {
  return !isTrigger && (filter[0] & filter[1]) === EVERY_GROUP;
}

function withGroup(mask: number, group: number, isIn: boolean): number {
  return isIn ? mask | group : mask & ~group;
}

/** A group that every mask treats as it treats another group, so that no pair of shapes depends on it. */
function spareGroup(allMasks: readonly number[]): number {
  const masks = [...new Set(allMasks)];
  const free = GROUPS.filter((group) => !(group & groupsInUse));
  const areAlike = (a: number, b: number): boolean =>
    a !== b && masks.every((mask) => !(mask & a) === !(mask & b));
  return free.find((group) => free.some((other) => areAlike(group, other))) ?? free[0];
}

export class TriggerShield {
  readonly #havok: HavokInternals;
  readonly #ground: GroundBodies;
  readonly #velocity = new Vector3();

  constructor(havok: HavokInternals, ground: GroundBodies) {
    this.#havok = havok;
    this.#ground = ground;
  }

  /** Takes all of the game's bodies, once the step's tiles are built. Returns the function that puts every filter back. */
  raise(bodies: readonly ShieldedBody[], speedLimit: number, seconds: number): (() => void) | undefined {
    const carriers = bodies.filter(({ shape }) => shape.hasTrigger);
    const pieces = new Set(carriers.flatMap((body) => this.#groundNear(body, speedLimit, seconds)));
    if (pieces.size === 0 || !this.#ground.collidesWith(ALL_GROUPS)) return undefined;

    const parts = new Set<ShapePart>();
    for (const { shape } of bodies) for (const part of shape.parts) if (!isPlain(part)) parts.add(part);
    const group = spareGroup([this.#ground.membership, ...[...parts].flatMap(({ filter }) => filter)]);
    const undo: [Id, Filter][] = [];
    const change = (id: Id, edit: (filter: Filter) => Filter): void => {
      const filter = this.#havok.filterOf(id);
      undo.push([id, filter]);
      this.#havok.setFilter(id, edit(filter));
    };
    for (const { shape } of pieces) change(idOf(shape), ([, mask]) => [group, mask]);
    for (const { id, filter, isTrigger } of parts) {
      const isMember = (filter[0] | 0) === EVERY_GROUP;
      const meets = !isTrigger && this.#ground.collidesWith(filter);
      const edit = ([groups, mask]: Filter): Filter => [
        withGroup(groups, group, isMember),
        withGroup(mask, group, meets),
      ];
      if (edit(filter).some((mask, side) => mask !== (filter[side] | 0))) change(id, edit);
    }
    groupsInUse |= group;
    return () => {
      groupsInUse &= ~group;
      for (const [id, filter] of undo.reverse()) this.#havok.setFilter(id, filter);
    };
  }

  #groundNear(shielded: ShieldedBody, speedLimit: number, seconds: number): PreparedCollider[] {
    const { body, index, start, shape } = shielded;
    if (!isInWorld(start) || body.getMotionType(index) === PhysicsMotionType.STATIC) return [];
    body.getLinearVelocityToRef(this.#velocity, index);
    // A trigger on a joint can be flung within a step.
    const pieces = this.#ground.near(
      start,
      2 * shape.reach + (this.#velocity.length() + speedLimit) * seconds + MARGIN,
    );
    // Havok does not filter a contact that it already has, until one of the two bodies has left its world.
    if (shielded.hasNewTrigger) for (const piece of pieces) swapShape(piece.body, piece.shape);
    return pieces;
  }
}
