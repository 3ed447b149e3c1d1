import { PhysicsEventType } from "@babylonjs/core";
import type { WorldStream } from "babylon-worldstream";
import type { Dust } from "../dust.js";

/** Metres a second that a stone must lose in one blow. */
const MIN_JOLT = 1;

/** Falling stones raise dust where they hit. */
export function raiseDust(stream: WorldStream, dust: Dust): void {
  const { world } = stream;
  stream.onMeshAddedObservable.add(({ mesh, kind }) => {
    const body = kind === "rubble" && mesh.physicsBody;
    if (!body) return;
    const { mass = 1 } = body.getMassProperties();
    const size = 1 + mesh.getBoundingInfo().boundingSphere.radius;
    body.setCollisionCallbackEnabled(true);
    body.getCollisionObservable().add(({ type, point, impulse }) => {
      if (point && type !== PhysicsEventType.COLLISION_FINISHED && impulse > MIN_JOLT * mass)
        dust.burst(world, point, world.materialAt(point), Math.min(size, 5));
    });
  });
}
