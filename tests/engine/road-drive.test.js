import { PhysicsShapeBox, Quaternion, Vector3 } from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { PAVED, place } from "../support/roads.js";
import { createStage, STEP } from "../support/stage.js";
import { ROUGH } from "../support/worlds.js";

const SPEED = 50;
const MASS = 1200;
const WHEELS = [-1.4, 1.4].flatMap((z) => [-0.8, 0.8].map((x) => new Vector3(x, 0, z)));
/** Each spring carries its share of the car at 0.5 m, and lets go of the ground at 0.7 m. */
const SPRING = { length: 0.7, stiffness: (MASS * 9.81) / 4 / 0.2, damping: 2500 };
/** The most force that a tyre gives, over its load. */
const GRIP = 1.2;

const HIGHWAY = {
  ...ROUGH,
  materials: PAVED,
  roads: [
    {
      points: [
        place(0, 0),
        place(10, 200),
        place(60, 400),
        place(70, 600, { tunnel: true }),
        place(62, 680),
        place(20, 900),
      ],
      width: 8,
      maxGrade: 0.08,
      verticalRadius: 800,
    },
  ],
};

/** A body on four sprung rays. Only the tyres' forces move it, so a wheel in the air neither drives nor steers. */
function addCar({ scene, addBody }, { position, tangent, up }) {
  const vectorOf = ({ x, y, z }) => new Vector3(x, y, z);
  const shape = new PhysicsShapeBox(Vector3.Zero(), Quaternion.Identity(), new Vector3(1.8, 0.5, 4), scene);
  const body = addBody(vectorOf(position).add(vectorOf(up).scale(0.5)), shape);
  const node = body.transformNode;
  node.rotationQuaternion = Quaternion.FromLookDirectionRH(vectorOf(tangent), vectorOf(up));
  body.disablePreStep = false;
  body.setMassProperties({ mass: MASS });
  body.setLinearDamping(0);
  body.setCollisionCallbackEnabled(true);
  const car = { body, node, scrapes: 0 };
  body.getCollisionObservable().add(() => car.scrapes++);

  /** Steers toward a point, and returns each wheel's load over its load at rest. */
  car.drive = (target) => {
    const turned = (vector) => vector.applyRotationQuaternion(node.rotationQuaternion);
    const [velocity, spin] = [body.getLinearVelocity(), body.getAngularVelocity()];
    const way = vectorOf(target).subtract(node.position);
    const steering = (8 * Vector3.Dot(way, turned(Vector3.Right()))) / way.lengthSquared();
    const down = turned(Vector3.Down());
    return WHEELS.map((wheel) => {
      const arm = turned(wheel);
      const hub = node.position.add(arm);
      const hit = scene
        .getPhysicsEngine()
        .raycast(hub, hub.add(down.scale(SPRING.length)), { ignoreBody: body });
      if (!hit.hasHit) return 0;
      const normal = hit.hitNormalWorld;
      const motion = velocity.add(spin.cross(arm));
      const load = Math.max(
        SPRING.stiffness * (SPRING.length - hit.hitDistance) - SPRING.damping * motion.dot(normal),
        0,
      );
      const angle = wheel.z > 0 ? steering : 0;
      const side = normal.cross(turned(new Vector3(Math.sin(angle), 0, Math.cos(angle)))).normalize();
      const pull = side
        .scale(-4000 * motion.dot(side))
        .add(side.cross(normal).scale(600 * (SPEED + 0.7 - velocity.length())));
      pull.scaleInPlace(Math.min((GRIP * load) / (pull.length() || 1), 1));
      body.applyImpulse(pull.add(normal.scale(load)).scale(STEP), hub);
      return load / ((MASS * 9.81) / 4);
    });
  };
  return car;
}

describe("a Havok vehicle at 50 m/s", () => {
  it("stays on a road through rough hills and a tunnel, with every wheel on the ground", async () => {
    const stage = await createStage(HIGHWAY);
    const { spline, tunnels } = stage.world.roads[0];
    expect(tunnels).toHaveLength(1);
    const car = addCar(stage, spline.frameAt(5));
    // This step takes the rotation to Havok.
    stage.step();
    car.body.disablePreStep = true;
    car.body.setLinearVelocity(car.node.forward.scale(SPEED));

    const [loads, offsets, speeds] = [[], [], []];
    let frame = spline.closestTo(car.node.position);
    for (let step = 0; step < 1200 && frame.distance < spline.length - 25; step++) {
      loads.push(...car.drive(spline.pointAt(frame.distance + 20)));
      stage.step();
      frame = spline.closestTo(car.node.position);
      offsets.push(
        Math.hypot(car.node.position.x - frame.position.x, car.node.position.z - frame.position.z),
      );
      speeds.push(car.body.getLinearVelocity().length());
    }
    expect(frame.distance).toBeGreaterThan(880);
    expect(Math.min(...speeds)).toBeGreaterThanOrEqual(SPEED - 0.01);
    expect(Math.max(...offsets)).toBeLessThan(3);
    expect(Math.min(...loads)).toBeGreaterThan(0);
    expect(car.scrapes).toBe(0);
  });
});
