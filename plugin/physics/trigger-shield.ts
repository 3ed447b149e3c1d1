/**
 * Havok 1.3.14 never returns from a step in which a moving trigger touches a heightfield. This keeps the two apart,
 * so a game's sensors work as usual among its own bodies and simply do not see the ground.
 */
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { isInWorld, type Vec3 } from "../../src/math/geometry.js";
import type { BodyShape } from "./body-shape.js";
import type { GroundBodies } from "./ground-bodies.js";
import { forEachHandle, type BodyHandle, type HavokInternals } from "./havok-internals.js";

/** A trigger on a joint can be flung within a step, at up to Havok's default speed limit. */
const FLING_SPEED = 200;
const MARGIN = 2;

export interface ShieldedBody {
  readonly body: PhysicsBody;
  readonly handle: BodyHandle;
  readonly index: number | undefined;
  readonly start: Vec3;
  readonly shape: BodyShape;
}

export class TriggerShield {
  readonly #havok: HavokInternals;
  readonly #ground: GroundBodies;
  readonly #warn: (message: string) => void;
  readonly #undo: (() => void)[] = [];
  readonly #velocity = new Vector3();
  #hasWarned = false;

  constructor(havok: HavokInternals, ground: GroundBodies, warn: (message: string) => void) {
    this.#havok = havok;
    this.#ground = ground;
    this.#warn = warn;
  }

  /** Call before a step, once its tiles are built, for each body whose shape has a trigger. */
  raise({ body, handle, index, start, shape }: ShieldedBody, seconds: number): void {
    if (body.getMotionType(index) === PhysicsMotionType.STATIC || !isInWorld(start)) return;
    if (!shape.isAllTrigger) return this.#filterParts(shape);

    body.getLinearVelocityToRef(this.#velocity, index);
    const reach = 2 * shape.outerRadius + (this.#velocity.length() + FLING_SPEED) * seconds + MARGIN;
    for (const tile of this.#ground.near(start, reach)) {
      forEachHandle(tile, (_, tileHandle) => this.#undo.push(this.#havok.ignorePair(tileHandle, handle)));
    }
  }

  /** Call before the step's callbacks: releasing a joint whose body they have disposed would crash Havok. */
  lower(): void {
    while (this.#undo.length > 0) this.#undo.pop()?.();
  }

  /** The solid parts of the same body must still meet the ground, which leaves only the trigger's own filter. */
  #filterParts(shape: BodyShape): void {
    for (const part of shape.parts) {
      if (!part.isTrigger || !this.#ground.filtersMatch(part)) continue;
      part.filterCollideMask &= ~this.#ground.membership;
      if (this.#hasWarned) continue;
      this.#hasWarned = true;
      this.#warn(
        "A moving body has both solid and trigger parts, and Havok hangs when a trigger touches a heightfield. " +
          "The ground's groups were taken out of the trigger's filterCollideMask; by default that is all of them. " +
          "Give the ground a group of its own with `physics: { filterMembershipMask }`, or the trigger a body of its own.",
      );
    }
  }
}
