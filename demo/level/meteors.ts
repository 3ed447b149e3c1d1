/** A shower of Havok balls that land in sight of the player, and clear of the trail. */
import {
  CreateCylinder,
  CreateSphere,
  PhysicsAggregate,
  PhysicsShapeType,
  Quaternion,
  Vector3,
  type Mesh,
  type PBRMaterial,
} from "@babylonjs/core";
import { ImpactSession, type WorldStream } from "babylon-worldstream";
import type { Dust } from "../dust.js";
import type { Stage } from "../stage.js";
import { PLACES } from "./ground.js";
import { createGlow } from "./models.js";

const INTERVAL = 0.6;
const SPEED = 65;
const FLIGHT_SECONDS = 3.5;
const HEADING = new Vector3(-0.72, -0.66, 0.05).normalize();
const CRATER_RADIUS = 3.5;
/** A crater's rim reaches 1.7 radii. */
const CLEARANCE = 2 * CRATER_RADIUS + 2;

export class Meteors {
  readonly #stage: Stage;
  readonly #stream: WorldStream;
  readonly #impacts: ImpactSession;
  readonly #glows: PBRMaterial[];
  readonly #falling = new Map<Mesh, number>();
  #launched = 0;
  #seconds = 0;

  constructor(stage: Stage, stream: WorldStream, dust: Dust, onCrater: () => void) {
    this.#stage = stage;
    this.#stream = stream;
    this.#glows = [createGlow(stage.scene, "#fff3c0"), createGlow(stage.scene, "#ffb040", 0.6)];
    this.#impacts = new ImpactSession(stream, { maxRadius: CRATER_RADIUS });
    this.#impacts.onImpactObservable.add(({ body, point, material, radius }) => {
      if (radius > 0) onCrater();
      dust.burst(stream.world, point, material, 6);
      this.#remove(body.transformNode as Mesh);
    });
  }

  step(seconds: number, isRaining: boolean): void {
    this.#seconds += seconds;
    for (const [meteor, due] of this.#falling) if (this.#seconds > due + 1) this.#remove(meteor);
    if (isRaining && this.#seconds % INTERVAL < seconds) this.#launch();
  }

  #launch(): void {
    const { scene, camera } = this.#stage;
    const { world } = this.#stream;
    // Two irrational steps spread the targets evenly.
    const count = ++this.#launched;
    const bearing = camera.rotation.y + 1.6 * (((count * 0.7549) % 1) - 0.5);
    const range = 35 + 55 * ((count * 0.5698) % 1);
    const [x, z] = [
      camera.position.x + range * Math.sin(bearing),
      camera.position.z + range * Math.cos(bearing),
    ];
    const start = new Vector3(x, world.heightAt(x, z), z).subtract(HEADING.scale(SPEED * FLIGHT_SECONDS));
    const target = world.raycast(start, HEADING)?.point;
    const isClearOf = ({ x, z }: { x: number; z: number }): boolean =>
      !!target && Math.hypot(target.x - x, target.z - z) > CLEARANCE;
    if (!target || ![PLACES.summit, world.roads[1].spline.closestTo(target).position].every(isClearOf))
      return;

    const meteor = CreateSphere("meteor", { diameter: 1.2, segments: 6 }, scene);
    meteor.position = start;
    meteor.rotationQuaternion = Quaternion.FromUnitVectorsToRef(Vector3.Down(), HEADING, new Quaternion());
    const { body } = new PhysicsAggregate(meteor, PhysicsShapeType.SPHERE, { mass: 900 }, scene);
    body.setGravityFactor(0);
    body.setLinearVelocity(HEADING.scale(SPEED));
    const tail = CreateCylinder(
      "tail",
      { height: 34, diameterBottom: 1.7, diameterTop: 0, tessellation: 8 },
      scene,
    );
    tail.parent = meteor;
    tail.position.y = 17;
    [meteor.material, tail.material] = this.#glows;
    this.#impacts.add(body);
    this.#falling.set(meteor, this.#seconds + FLIGHT_SECONDS);
  }

  #remove(meteor: Mesh): void {
    this.#falling.delete(meteor);
    meteor.dispose();
  }
}
