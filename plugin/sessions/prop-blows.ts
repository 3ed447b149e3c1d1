import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import {
  PhysicsMotionType,
  type IPhysicsCollisionEvent,
} from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { along, dot, isInWorld, type Vec3 } from "../../src/math/geometry.js";
import { livingBodyOf } from "./deform-collider.js";
import type { DeformSession } from "./deform-session.js";
import { isRecovering, newMotion, noteVelocities, type Motion } from "./motion.js";

const STILL: Vec3 = { x: 0, y: 0, z: 0 };

export interface PropBlow {
  readonly prop: DeformSession;
  readonly body: PhysicsBody;
  readonly instanceIndex: number;
  readonly point: Vec3;
  /** Out of the prop. */
  readonly normal: Vec3;
  readonly direction: Vec3;
  readonly speed: number;
  readonly energy: number;
}

interface Watch {
  readonly body: PhysicsBody;
  readonly motion: Motion;
}

/** What cannot be pushed has none. */
function inverseMass(body: PhysicsBody, index: number): number {
  const isDynamic = body.getMotionType(index) === PhysicsMotionType.DYNAMIC;
  return isDynamic ? 1 / (body.getMassProperties(index).mass || Infinity) : 0;
}

/** Collects the blows that props take during a physics step. */
export class PropBlows {
  readonly #missiles: ReadonlyMap<PhysicsBody, Motion>;
  readonly #least: { readonly minSpeed: number; readonly minEnergy: number };
  readonly #watches = new Map<DeformSession, Watch | undefined>();
  readonly #motions = new WeakMap<PhysicsBody, Motion>();
  readonly #blows: PropBlow[] = [];
  #seconds = 0;

  constructor(missiles: ReadonlyMap<PhysicsBody, Motion>, least: { minSpeed: number; minEnergy: number }) {
    this.#missiles = missiles;
    this.#least = least;
  }

  add(prop: DeformSession): void {
    if (!this.#watches.has(prop)) this.#watches.set(prop, undefined);
  }

  remove(prop: DeformSession): void {
    const watch = this.#watches.get(prop);
    watch?.motion.stop();
    if (watch) this.#motions.delete(watch.body);
    this.#watches.delete(prop);
  }

  clear(): void {
    for (const prop of this.#watches.keys()) this.remove(prop);
  }

  beforeStep(seconds: number): void {
    this.#seconds = seconds;
    for (const prop of this.#watches.keys()) {
      if (prop.isDisposed) this.remove(prop);
      else this.#follow(prop);
    }
  }

  /** The next blow on a prop that is still there. */
  next(): PropBlow | undefined {
    let blow = this.#blows.shift();
    while (blow && (blow.prop.isDisposed || !this.#watches.has(blow.prop))) blow = this.#blows.shift();
    return blow;
  }

  #follow(prop: DeformSession): void {
    const body = livingBodyOf(prop.mesh);
    let watch = this.#watches.get(prop);
    if (watch?.body !== body) {
      watch?.motion.stop();
      watch = body && { body, motion: newMotion(body, 0, (event) => this.#onCollision(prop, event)) };
      this.#watches.set(prop, watch);
      if (watch) this.#motions.set(watch.body, watch.motion);
    }
    if (watch) noteVelocities(watch.body, watch.motion);
  }

  #onCollision(prop: DeformSession, event: IPhysicsCollisionEvent): void {
    const watch = this.#watches.get(prop);
    const { collider: body, collidedAgainst: other, collidedAgainstIndex: index, point, normal } = event;
    if (!watch || !point || !normal || !(event.impulse > 0) || !isInWorld(point)) return;
    if (body.isDisposed || other.isDisposed) return;

    const missile = this.#missiles.get(other);
    const [striker, strikerIndex] = missile ? [missile, index] : [watch.motion, 0];
    const last = striker.blows[strikerIndex];
    if (isRecovering(last, this.#seconds)) return;

    const advance = dot(watch.motion.velocities[0], normal);
    const known = (missile ?? this.#motions.get(other))?.velocities[index];
    // Of any other body only the speed after the blow is known, and only the prop's own advance counts.
    const speed = known
      ? advance - dot(known, normal)
      : Math.min(advance, advance - dot(this.#velocityOf(other, index), normal));
    const mass = 1 / (inverseMass(body, 0) + inverseMass(other, index) || Infinity);
    const share = !missile && known ? 0.5 : 1;
    const energy = (share * mass * speed * speed) / 2 + (last ? 0 : striker.energy);
    if (speed < this.#least.minSpeed || energy < this.#least.minEnergy) return;

    const place = { x: point.x, y: point.y, z: point.z };
    striker.blows[strikerIndex] = { seconds: this.#seconds, point: place };
    this.#blows.push({
      prop,
      body: missile ? other : body,
      instanceIndex: strikerIndex,
      point: place,
      normal: along(STILL, normal, 1),
      direction: along(STILL, normal, -1),
      speed,
      energy,
    });
  }

  #velocityOf(body: PhysicsBody, index: number): Vec3 {
    const velocity = new Vector3();
    body.getLinearVelocityToRef(velocity, index);
    return velocity;
  }
}
