/** Pins the private names and raw calls in `havok-internals.ts`, and the traps that the guards exist for. */
import { HavokPlugin, PhysicsShapeSphere, Quaternion, Vector3 } from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { forEachHandle, HavokInternals, idOf } from "../../plugin/colliders/havok-internals.ts";
import { GroundBodies } from "../../plugin/colliders/ground-bodies.ts";
import { buildHeightfield } from "../../src/features/colliders/collider.ts";
import { groundOf } from "../../src/world/world.ts";
import { createStage } from "../support/stage.js";
import { FLAT, ROUGH, seededRandom } from "../support/worlds.js";

describe("Havok", () => {
  it("keeps each body's transform where we read it, up to date, also after its table has grown", async () => {
    const stage = await createStage(FLAT, { stream: false });
    const plugin = stage.scene.getPhysicsEngine().getPhysicsPlugin();
    const havok = new HavokInternals(plugin);
    const [, body] = [0, 5].map((x) => stage.addBall(new Vector3(x, 6, 7)));
    body.transformNode.rotationQuaternion = Quaternion.FromEulerAngles(0.3, 1.1, -0.7);
    body.disablePreStep = false;
    plugin.setPhysicsBodyTransformation(body, body.transformNode);

    const [slot, local, found] = [{}, new Vector3(1, 2, 3), new Vector3()];
    const turned = local.applyRotationQuaternion(body.transformNode.rotationQuaternion);
    const handles = [];
    forEachHandle(body, (_, handle) => handles.push(handle));
    havok.transformPoint(handles[0], slot, local, found);
    expect(Vector3.Distance(found, turned.add(new Vector3(5, 6, 7)))).toBeLessThan(1e-5);

    for (let count = 0; count < 3000; count++) stage.addBall(new Vector3(count * 2, 99, 0));
    havok.setPosition(handles[0], { x: -9, y: 8, z: 1 });
    havok.forgetBuffer();
    havok.transformPoint(handles[0], slot, local, found);
    expect(Vector3.Distance(found, turned.add(new Vector3(-9, 8, 1)))).toBeLessThan(1e-5);
  });

  it("tells its step length", async () => {
    const { havok } = await createStage(FLAT, { physics: false, stream: false });
    const plugins = [new HavokPlugin(true, havok), new HavokPlugin(false, havok)];
    const lengths = plugins.map((plugin) => new HavokInternals(plugin).stepLength(0.05));
    for (const plugin of plugins) plugin.dispose();
    expect(lengths).toEqual([0.05, 1 / 60]);
  });

  it("finds the nearest solid point of a shape, and none on a trigger", async () => {
    const stage = await createStage(FLAT, { stream: false });
    const havok = new HavokInternals(stage.scene.getPhysicsEngine().getPhysicsPlugin());
    const ball = new PhysicsShapeSphere(new Vector3(1, 2, 3), 0.5, stage.scene);
    const find = (x, y, z) => havok.withSolidPoints((nearest) => nearest(idOf(ball), { x, y, z }));
    const objects = stage.havok.HP_GetStatistics()[1];
    expect(find(1, 90, 3)).toEqual({
      x: expect.closeTo(1, 4),
      y: expect.closeTo(2.5, 4),
      z: expect.closeTo(3, 4),
    });
    expect(find(1, 2.25, 3)).toEqual({ x: 1, y: 2.25, z: 3 });
    ball.isTrigger = true;
    expect(find(1, 90, 3)).toBeUndefined();
    expect(stage.havok.HP_GetStatistics()[1]).toEqual(objects);
  });

  it("casts a ball to the first of the wanted bodies", async () => {
    const stage = await createStage(FLAT, { stream: false });
    const havok = new HavokInternals(stage.scene.getPhysicsEngine().getPhysicsPlugin());
    const [, , unwanted] = [9, 5, 2].map((x) => stage.addBall(new Vector3(x, 0, 0)));
    stage.step();
    const hit = havok.castBall(
      { from: Vector3.Zero(), to: new Vector3(10, 0, 0), radius: 0.25 },
      (body) => body !== unwanted,
    );
    expect([hit.share, hit.normal.x]).toEqual([expect.closeTo(0.425, 2), expect.closeTo(-1, 2)]);
  });

  it("lets fast and buried balls through a heightfield when nothing guards them", async () => {
    const stage = await createStage(ROUGH, { stream: false });
    const bodies = new GroundBodies(stage.scene, {});
    bodies.add(bodies.prepare(buildHeightfield(groundOf(stage.world), { x: 0, z: 0, side: 8 }, 0.8)));
    const random = seededRandom(1);
    const shots = Array.from({ length: 100 }, (_, index) => {
      const ball = stage.addBall(stage.above(10 + (index % 10), 10 + index / 10, 1 + 4 * random()), 0.05);
      ball.setLinearVelocity(new Vector3(60 * random(), -140, 60 * random()));
      return ball;
    });
    const buried = stage.addBall(stage.above(25, 25, -1));
    stage.step(4);
    expect(shots.filter((ball) => stage.clearance(ball.transformNode.position) < 0).length).toBeGreaterThan(
      0,
    );
    stage.step(30);
    expect(stage.clearance(buried.transformNode.position)).toBeLessThan(-1.5);
  });
});
