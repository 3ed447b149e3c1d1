import { PhysicsShapeBox, Quaternion, Vector3 } from "@babylonjs/core";
import { STEP } from "./stage.js";

const MASS = 1200;
const WHEELS = [-1.4, 1.4].flatMap((z) => [-0.8, 0.8].map((x) => new Vector3(x, 0, z)));
/** Each spring carries its share of the car at 0.5 m, and lets go of the ground at 0.7 m. */
const SPRING = { length: 0.7, stiffness: (MASS * 9.81) / 4 / 0.2, damping: 2500 };
/** The most force that a tyre gives, over its load. */
const GRIP = 1.2;

/** A body on four sprung rays. Only the tyres' forces move it, so a wheel in the air neither drives nor steers. */
export function addCar({ scene, addBody }, { position, tangent, up }) {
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

  /** Steers toward a point at a speed, and returns each wheel's load over its load at rest. */
  car.drive = (target, speed) => {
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
        .add(side.cross(normal).scale(600 * (speed + 0.7 - velocity.length())));
      pull.scaleInPlace(Math.min((GRIP * load) / (pull.length() || 1), 1));
      body.applyImpulse(pull.add(normal.scale(load)).scale(STEP), hub);
      return load / ((MASS * 9.81) / 4);
    });
  };
  return car;
}
