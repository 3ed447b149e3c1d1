import { PhysicsMotionType, PhysicsShapeBox, Quaternion, TransformNode, Vector3 } from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { Anchor } from "../../plugin/index.ts";
import { expectRefusal } from "../support/refusal.js";
import { createStage, GRAVITY, STEP } from "../support/stage.js";
import { at, FLAT } from "../support/worlds.js";

describe("stream.tick", () => {
  it.each([0, 5])(
    "runs physics and its observables as scene.render does (sub-steps of %i ms)",
    async (subStep) => {
      const logs = [];
      for (const camera of [true, false]) {
        const stage = await createStage(FLAT, { camera });
        const { scene, stream } = stage;
        scene.getPhysicsEngine().setSubTimeStep(subStep);
        const { position } = stage.addBall(new Vector3(0, 1, 0)).transformNode;
        const log = [];
        const start = scene.getFrameId();
        for (const name of ["onBeforePhysicsObservable", "onAfterPhysicsObservable"])
          scene[name].add((from) =>
            log.push([name, from === scene, scene.deltaTime, scene.getFrameId() - start, position.y]),
          );
        for (let frame = 0; frame < 40; frame++) {
          scene.physicsEnabled = frame !== 3;
          if (camera) scene.render();
          else stream.tick(0.016);
        }
        expect(position.y).toBeCloseTo(0.5, 1);
        logs.push(log);
      }
      expect(logs[0].length).toBeGreaterThanOrEqual(78);
      expect(logs[1]).toEqual(logs[0]);
    },
  );

  it("lasts the physics engine's time step unless told, and at most as long as a rendered frame", async () => {
    const { scene, engine, stream } = await createStage(FLAT);
    scene.getPhysicsEngine().setTimeStep(0.05);
    const lengths = [];
    scene.onBeforePhysicsObservable.add(() => lengths.push([scene.deltaTime, engine.getDeltaTime()]));
    for (const seconds of [undefined, 0.02, 0, 30]) stream.tick(seconds);
    expect(lengths).toEqual([50, 20, 1, 1000].map((ms) => [ms, ms]));
    for (const bad of [NaN, -1, "1", null])
      await expectRefusal(() => stream.tick(bad), "invalid-argument", "seconds must be");
  });

  it("carries a character on a moving platform", async () => {
    const stage = await createStage(FLAT);
    const { scene, stream } = stage;
    const platform = stage.addBody(
      new Vector3(0, 3, 0),
      new PhysicsShapeBox(Vector3.Zero(), Quaternion.Identity(), new Vector3(8, 1, 8), scene),
    );
    platform.setMotionType(PhysicsMotionType.ANIMATED);
    platform.setLinearVelocity(new Vector3(2, 0, 0));
    const character = stage.addCharacter(new Vector3(0, 4.45, 0));
    scene.onAfterPhysicsObservable.add(() => {
      const support = character.checkSupport(STEP, Vector3.Down());
      character.setVelocity(support.averageSurfaceVelocity);
      character.integrate(STEP, support, GRAVITY);
    });
    for (let frame = 0; frame < 60; frame++) stream.tick();
    expect(character.getPosition().x).toBeGreaterThan(1.8);
  });

  it("moves anchors with an open stroke, in a scene without physics too", async () => {
    const { scene, stream, world } = await createStage(FLAT, { physics: false });
    const node = new TransformNode("lamp", scene);
    new Anchor(stream, node);
    const stroke = world.beginStroke({ op: "raise", radius: 4, amount: 1 });
    stroke.moveTo(at(0, 0, 0));
    stream.tick();
    expect(node.position.y).toBe(world.heightAt(0, 0));
    expect(node.position.y).toBeGreaterThan(0.5);
  });
});
