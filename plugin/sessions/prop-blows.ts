import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import {
  PhysicsMotionType,
  type IPhysicsCollisionEvent,
} from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { dot, isInWorld, type Vec3 } from "../../src/base/geometry.js";
import { Placement } from "../../src/generators/deform/placement.js";
import { livingBodyOf, worldMatrixOf } from "./deform-collider.js";
import type { DeformSession } from "./deform-session.js";
import { isRecovering, newMotion, noteVelocities, type Motion } from "./motion.js";

export interface PropBlow {
  readonly prop: DeformSession;
  readonly body: PhysicsBody;
  readonly instanceIndex: number;
  readonly point: Vec3;
  /** Out of the prop. */
  readonly normal: Vec3;
  readonly speed: number;
  readonly energy: number;
}

interface Watch {
  readonly body: PhysicsBody;
  readonly motion: Motion;
  /** The mesh's world matrix before the present step, which is when Havok finds its contacts. */
  readonly pose: Matrix;
}

/** What cannot be pushed has none. */
function inverseMass(body: PhysicsBody, index: number): number {
  const isDynamic = body.getMotionType(index) === PhysicsMotionType.DYNAMIC;
  return isDynamic ? 1 / (body.getMassProperties(index).mass || Infinity) : 0;
}

/** Takes a blow along with its prop, which the same step may have thrown some way. */
function carry(blow: PropBlow, before: Matrix): PropBlow {
  const now = worldMatrixOf(blow.prop.mesh);
  if (now.equals(before)) return blow;
  const [from, to] = [before, now].map((pose) => new Placement("transform", pose.asArray()));
  const normal = to.vectorToWorld(from.vectorToMesh(blow.normal));
  return { ...blow, point: to.pointToWorld(from.pointToMesh(blow.point)), normal };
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
    for (let blow = this.#blows.shift(); blow; blow = this.#blows.shift()) {
      const watch = this.#watches.get(blow.prop);
      if (watch && !blow.prop.isDisposed) return carry(blow, watch.pose);
    }
    return undefined;
  }

  #follow(prop: DeformSession): void {
    const body = livingBodyOf(prop.mesh);
    let watch = this.#watches.get(prop);
    if (watch?.body !== body) {
      watch?.motion.stop();
      watch = body && {
        body,
        motion: newMotion(body, 0, (event) => this.#onCollision(prop, event)),
        pose: new Matrix(),
      };
      this.#watches.set(prop, watch);
      if (watch) this.#motions.set(watch.body, watch.motion);
    }
    if (!watch) return;
    noteVelocities(watch.body, watch.motion);
    watch.pose.copyFrom(worldMatrixOf(prop.mesh));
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
    // Two props that crash into each other take half each.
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
      normal: { x: normal.x, y: normal.y, z: normal.z },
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
