/** Bodies hop and stray on the inner edges of a heightfield. On level ground they must do as they do on one large box. */
import {
  HingeConstraint,
  PhysicsConstraintAxis,
  PhysicsConstraintMotorType,
  PhysicsMotionType,
  PhysicsShapeBox,
  PhysicsShapeCapsule,
  Quaternion,
  Vector3,
} from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { createStage, STEP } from "../support/stage.js";
import { at, FLAT, ROUGH, seededRandom } from "../support/worlds.js";

const LEVEL = 7.25;
const YARD = [
  [-9, -11],
  [113, -11],
  [113, 19],
  [-9, 19],
].map(([x, z]) => ({ x, z }));
const box = (scene, ...size) =>
  new PhysicsShapeBox(Vector3.Zero(), Quaternion.Identity(), new Vector3(...size), scene);

async function createFlattened() {
  const stage = await createStage(ROUGH);
  for (let x = -5; x <= 115; x += 20)
    stage.world.edit({ op: "flatten", center: at(x, 0, 4), radius: 18, falloff: 1, height: LEVEL });
  return stage;
}

/** Each is level from x = -4 to 108 and from z = -4 to 12. */
const GROUNDS = {
  "a flat world": () => createStage(FLAT),
  "a site": () => createStage({ ...ROUGH, sites: [{ points: YARD, height: LEVEL }] }),
  "flattened ground": createFlattened,
};

/** Drives a body for 100 m, and returns how far it rose at most. */
function hopOf(stage, body, speed) {
  const { position } = body.transformNode;
  stage.step(20);
  const rest = position.y;
  let hop = 0;
  stage.step(100 / (speed * STEP), () => {
    body.setLinearVelocity(new Vector3(speed, body.getLinearVelocity().y, 0.05 * speed));
    hop = Math.max(hop, Math.abs(position.y - rest));
  });
  expect(position.x).toBeGreaterThan(90);
  body.transformNode.dispose();
  return hop;
}

/** Drives an unsteered car on four hinged balls for 100 m, and returns how far it strayed at most. */
function strayOf(stage, floor, speed) {
  const { scene } = stage;
  const car = stage.addBody(new Vector3(0, floor + 0.6, 3.3), box(scene, 3, 0.4, 1.4));
  car.setMassProperties({ mass: 600 });
  const wheels = [-1.3, 1.3].flatMap((x) =>
    [-1, 1].map((z) => {
      const wheel = stage.addBall(new Vector3(x, floor + 0.4, 3.3 + z), 0.4);
      wheel.setMassProperties({ mass: 60 });
      const axle = new HingeConstraint(
        new Vector3(x, -0.2, z),
        Vector3.Zero(),
        Vector3.Forward(),
        Vector3.Forward(),
        scene,
      );
      car.addConstraint(wheel, axle);
      const plugin = scene.getPhysicsEngine().getPhysicsPlugin();
      plugin.setAxisMotorType(axle, PhysicsConstraintAxis.ANGULAR_X, PhysicsConstraintMotorType.VELOCITY);
      plugin.setAxisMotorTarget(axle, PhysicsConstraintAxis.ANGULAR_X, -speed / 0.4);
      plugin.setAxisMotorMaxForce(axle, PhysicsConstraintAxis.ANGULAR_X, 200);
      return wheel;
    }),
  );
  const { position } = car.transformNode;
  let stray = 0;
  for (let step = 0; step < 2000 && position.x < 100; step++) {
    stage.step();
    stray = Math.max(stray, Math.abs(position.z - 3.3));
  }
  expect(position.x).toBeGreaterThanOrEqual(100);
  for (const body of [car, ...wheels]) body.setMotionType(PhysicsMotionType.STATIC);
  return stray;
}

describe.each(Object.keys(GROUNDS))("on %s", (name) => {
  it("a capsule, a ball and a crate hop by less than 2 mm", async () => {
    const stage = await GROUNDS[name]();
    const start = () => stage.above(0, 1.3, 0.9);
    const upright = (shape) => {
      const body = stage.addBody(start(), shape);
      body.setMassProperties({ mass: 80, inertia: Vector3.Zero() });
      return body;
    };
    const capsule = () =>
      new PhysicsShapeCapsule(new Vector3(0, -0.5, 0), new Vector3(0, 0.5, 0), 0.4, stage.scene);
    const hops = [
      hopOf(stage, upright(capsule()), 6),
      hopOf(stage, stage.addBall(start(), 0.9), 12),
      hopOf(stage, upright(box(stage.scene, 1, 1.8, 1)), 12),
    ];
    expect(Math.max(...hops)).toBeLessThan(0.002);
  });

  it.each([5, 20])("a car on sphere wheels keeps its line at %i m/s", async (speed) => {
    const stage = await GROUNDS[name]();
    const stray = strayOf(stage, stage.world.heightAt(0, 0), speed);
    expect(stray).toBeLessThan(0.25);
  });

  it("a character is not bumped or slowed", async () => {
    const stage = await GROUNDS[name]();
    const character = stage.addCharacter(stage.above(0, 0, 0.95));
    stage.step(10, () => stage.walk(character));
    const rest = character.getPosition().y;
    stage.step(600, () => {
      expect(stage.walk(character, 10, 1)).toBe(true);
      expect(character.getPosition().y).toBeCloseTo(rest, 2);
    });
    expect(character.getPosition().x).toBeCloseTo(100, 1);
  });
});

describe("Havok's level ground", () => {
  it("agrees with heightAt to 1 mm, on seams and at the rim too, through edits and their undoing", async () => {
    const stage = await GROUNDS["a site"]();
    const { world, stream } = stage;
    stream.addSource(at(0, 0, 0), { viewRadius: 0 });
    const random = seededRandom(6);
    const changes = [
      () => {},
      () => world.edit({ op: "raise", center: at(8, 0, 8), radius: 3, amount: 0.01 }),
      () => world.edit({ op: "flatten", center: at(0, 0, 0), radius: 20, height: 3.1 }),
      () => world.undo(),
      () => world.undo(),
    ];
    for (const change of changes) {
      change();
      await stream.whenIdle();
      for (let count = 0; count < 300; count++) {
        const [x, z] = [1, 2].map((bit) =>
          count & bit ? 4 * Math.floor(7 * random()) - 4 : 40 * random() - 20,
        );
        expect(Math.abs(stage.havokHeightAt(x, z) - world.heightAt(x, z))).toBeLessThan(0.001);
      }
    }
  });

  it("leaves the roof of a shallow tunnel under it where it is", async () => {
    const { world, stream, scene } = await createStage(FLAT);
    world.edit({ op: "dig", center: at(0, -2.2, 0), radius: 1, shape: { type: "box", size: at(12, 3, 12) } });
    stream.addSource(at(0, 0, 0), { viewRadius: 0 });
    await stream.whenIdle();
    const hit = scene.getPhysicsEngine().raycast(new Vector3(1, -2, 1), new Vector3(1, 2, 1));
    expect(hit.hitPointWorld.y).toBeCloseTo(world.raycast(at(1, -2, 1), at(0, 1, 0), 4).point.y, 2);
  });
});
