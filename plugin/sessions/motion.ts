/** What an `ImpactSession` remembers about a body that it watches. */
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import type { IPhysicsCollisionEvent } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { Vec3 } from "../../src/base/geometry.js";

/** One blow brings several contacts, over a few steps. A body deals no second blow within this many seconds. */
const RECOVERY = 0.2;

interface LastBlow {
  readonly seconds: number;
  readonly point: Vec3;
}

export interface Motion {
  /** Added to its first blow. */
  readonly energy: number;
  /** Of each instance, before the present step. */
  readonly velocities: Vector3[];
  /** Each instance's latest blow. */
  readonly blows: (LastBlow | undefined)[];
  stop(): void;
}

/** Turns the body's collision callbacks on. */
export function newMotion(
  body: PhysicsBody,
  energy: number,
  onCollision: (event: IPhysicsCollisionEvent) => void,
): Motion {
  body.setCollisionCallbackEnabled(true);
  const observer = body.getCollisionObservable().add(onCollision);
  return { energy, velocities: [], blows: [], stop: () => observer.remove(true) };
}

export function noteVelocities(body: PhysicsBody, { velocities }: Motion): void {
  for (let index = 0; index < Math.max(body.numInstances, 1); index++) {
    body.getLinearVelocityToRef((velocities[index] ??= new Vector3()), index);
  }
}

export function isRecovering(last: LastBlow | undefined, seconds: number): boolean {
  return last !== undefined && seconds < last.seconds + RECOVERY;
}
