/** Without the shield, each of these would hang in Havok's step. */
import {
  PhysicsMotionType,
  PhysicsPrestepType,
  PhysicsShapeContainer,
  PhysicsShapeSphere,
  Vector3,
} from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { captureWarnings, createStage } from "../support/stage.js";
import { FLAT } from "../support/worlds.js";

function sphere(scene, radius, isTrigger) {
  return Object.assign(new PhysicsShapeSphere(Vector3.Zero(), radius, scene), { isTrigger });
}

function container(scene, ...children) {
  const shape = new PhysicsShapeContainer(scene);
  for (const child of children) shape.addChild(child);
  return shape;
}

async function createSolidStage(options) {
  const stage = await createStage(FLAT, { stream: options });
  stage.stream.addSource(Vector3.Zero(), { viewRadius: 0, colliderRadius: 100 });
  await stage.stream.whenReady();
  stage.entered = [];
  const { onTriggerCollisionObservable } = stage.scene.getPhysicsEngine().getPhysicsPlugin();
  onTriggerCollisionObservable.add(({ type, collider, collidedAgainst }) => {
    if (type === "TRIGGER_ENTERED") stage.entered.push(collider, collidedAgainst);
  });
  return stage;
}

describe("a moving trigger", () => {
  it.each(["a shape", "a container"])(
    "that is %s sweeps along the ground and finds the game's bodies",
    async (kind) => {
      const stage = await createSolidStage();
      const shape = sphere(stage.scene, 1, true);
      const sensor = stage.addBody(
        new Vector3(-40, 0, 0),
        kind === "a shape" ? shape : container(stage.scene, shape),
      );
      sensor.setMotionType(PhysicsMotionType.ANIMATED);
      sensor.setLinearVelocity(new Vector3(40, 0, 0));
      const ball = stage.addBall(new Vector3(20, 0.5, 0));
      const joints = stage.havok.HP_GetStatistics()[1][2];
      stage.step(120);
      expect(sensor.transformNode.position.x).toBeCloseTo(40, 1);
      expect(new Set(stage.entered)).toEqual(new Set([sensor, ball]));
      expect(stage.havok.HP_GetStatistics()[1][2]).toBe(joints);
    },
  );

  it.each([PhysicsPrestepType.TELEPORT, PhysicsPrestepType.ACTION])(
    "can be sent far along the ground by prestep %i",
    async (type) => {
      const stage = await createSolidStage();
      const sensor = stage.addBody(new Vector3(0, 9, 0), sphere(stage.scene, 1, true));
      sensor.setMotionType(PhysicsMotionType.ANIMATED);
      sensor.setPrestepType(type);
      stage.step(120, (step) => {
        sensor.transformNode.position.set(step % 2 ? 90 : -90, 0, step - 60);
        sensor.transformNode.computeWorldMatrix(true);
      });
      expect(stage.entered.filter((body) => stage.stream.isGround(body))).toEqual([]);
    },
  );

  it("can be disposed by its own callback", async () => {
    const stage = await createSolidStage();
    const { onTriggerCollisionObservable } = stage.scene.getPhysicsEngine().getPhysicsPlugin();
    const bullets = [0, 9, 18].map((x) => {
      stage.addBall(new Vector3(x, 0.5, 0));
      return stage.addBody(new Vector3(x, 2, 0), sphere(stage.scene, 0.2, true));
    });
    onTriggerCollisionObservable.add(() => bullets.forEach((bullet) => bullet.transformNode.dispose()));
    stage.step(60);
    expect(bullets.every((bullet) => bullet.isDisposed)).toBe(true);
  });

  it("can replace a part of a container", async () => {
    const stage = await createSolidStage();
    const shape = container(stage.scene, sphere(stage.scene, 0.5, false));
    const body = stage.addBody(new Vector3(0, 1, 0), shape);
    stage.step(2);
    shape.removeChild(0);
    shape.addChild(sphere(stage.scene, 0.5, true));
    stage.step(60);
    expect(body.transformNode.position.y).toBeLessThan(-2);
  });

  it("can be made of a body that is asleep on the ground", async () => {
    const stage = await createSolidStage();
    const ball = stage.addBall(new Vector3(3, 0.5, 3));
    stage.step(200);
    ball.shape.isTrigger = true;
    ball.setLinearVelocity(new Vector3(0, -1, 0));
    stage.step(60);
    expect(ball.transformNode.position.y).toBeLessThan(-2);
  });

  it("on a solid body is filtered from the ground's group, with one warning", async () => {
    const warnings = captureWarnings();
    const stage = await createSolidStage({ physics: { filterMembershipMask: 2 } });
    const shape = container(stage.scene, sphere(stage.scene, 0.5, false), sphere(stage.scene, 3, true));
    const [carrier, ball] = [
      stage.addBody(new Vector3(0, 4, 0), shape),
      stage.addBall(new Vector3(2, 0.5, 0)),
    ];
    stage.step(120);
    expect(carrier.transformNode.position.y).toBeCloseTo(0.5, 1);
    expect(stage.entered).toContain(ball);
    expect(warnings()).toEqual([expect.stringContaining("filterMembershipMask")]);
  });
});
