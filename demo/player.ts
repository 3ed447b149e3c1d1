import { CharacterSupportedState, PhysicsCharacterController, Quaternion, Vector3 } from "@babylonjs/core";
import type { World } from "babylon-worldstream";
import type { Input } from "./input.js";
import type { Spawn } from "./landscapes.js";
import type { Stage } from "./stage.js";

const HEIGHT = 1.8;
const EYE_ABOVE_CENTER = 0.75;
const SPEEDS = { walk: 5, run: 11, fly: 60, boost: 250, jump: 6, swim: 2.5, leap: 9.5 };
/** Of a swimmer's middle, which leaves the eyes above water. */
const FLOATING_DEPTH = 0.35;
/** From this near the surface, a swimmer can leap onto a bank. */
const LEAP_DEPTH = 0.2;
/** Twice the real thing, which feels floaty at a game's speeds. */
const FALL = new Vector3(0, -19.6, 0);
const DOWN = Vector3.Down();
const RADIANS_PER_PIXEL = 0.0022;

/** A Havok character controller with the camera for eyes. */
export class Player {
  readonly character: PhysicsCharacterController;
  isFlying = false;
  isStanding = false;
  readonly #stage: Stage;
  readonly #input: Input;
  #isJumping = false;

  constructor(stage: Stage, input: Input) {
    this.#stage = stage;
    this.#input = input;
    const capsule = { capsuleHeight: HEIGHT, capsuleRadius: 0.4 };
    this.character = new PhysicsCharacterController(Vector3.Zero(), capsule, stage.scene);
    this.character.maxSlopeCosine = Math.cos(0.9);
    this.character.characterMass = 80;
  }

  get feet(): Vector3 {
    return this.character.getPosition().subtractFromFloats(0, HEIGHT / 2, 0);
  }

  spawn(world: World, { x, z, yaw, pitch = 0, belowY }: Spawn): void {
    this.character.setPosition(new Vector3(x, world.heightAt(x, z, belowY) + HEIGHT / 2 + 0.15, z));
    this.character.setVelocity(Vector3.Zero());
    this.#stage.camera.rotation.set(pitch, yaw, 0);
    this.#moveEyes();
  }

  look(dxPx: number, dyPx: number): void {
    const { rotation } = this.#stage.camera;
    rotation.y += dxPx * RADIANS_PER_PIXEL;
    rotation.x = Math.max(-1.55, Math.min(1.55, rotation.x + dyPx * RADIANS_PER_PIXEL));
  }

  step(world: World, seconds: number): void {
    if (this.isFlying) this.#fly(world, seconds);
    else this.#walk(world, seconds);
    this.#moveEyes();
  }

  /** Where the keys or the stick point, as a vector no longer than 1. */
  #heading(pitch: number): Vector3 {
    const { right, forward } = this.#input.heading;
    const facing = Quaternion.FromEulerAngles(pitch, this.#stage.camera.rotation.y, 0);
    return new Vector3(right, 0, forward).applyRotationQuaternionInPlace(facing);
  }

  get #isHurrying(): boolean {
    return this.#input.isHeld("ShiftLeft", "ShiftRight");
  }

  #fly(world: World, seconds: number): void {
    const heading = this.#heading(this.#stage.camera.rotation.x);
    heading.y += this.#input.axis(["KeyC"], ["Space"]);
    const stride = heading.scale((this.#isHurrying ? SPEEDS.boost : SPEEDS.fly) * seconds);
    const position = this.character.getPosition().add(stride);
    position.y = Math.max(position.y, world.heightAt(position.x, position.z, position.y) + HEIGHT);
    this.character.setPosition(position);
    this.character.setVelocity(Vector3.Zero());
  }

  #walk(world: World, seconds: number): void {
    const { character } = this;
    const support = character.checkSupport(seconds, DOWN);
    const { x, y, z } = character.getPosition();
    const sunk = (world.waterLevelAt(x, z, y) ?? -Infinity) - (y + FLOATING_DEPTH);
    const isSwimming = sunk > 0;
    const pace = this.#isHurrying ? SPEEDS.run : SPEEDS.walk;
    const wanted = this.#heading(0).scale(isSwimming ? pace / 2 : pace);
    const flow = world.flowAt({ x, y, z });
    wanted.addInPlaceFromFloats(flow.x, 0, flow.z);
    const velocity = character.getVelocity().clone();
    this.#isJumping &&= velocity.y > 0;
    const isStanding = support.supportedState === CharacterSupportedState.SUPPORTED && !this.#isJumping;
    this.isStanding = isStanding;

    const grip = 1 - Math.exp(-(isStanding ? 14 : isSwimming ? 4 : 1.5) * seconds);
    velocity.x += (wanted.x - velocity.x) * grip;
    velocity.z += (wanted.z - velocity.z) * grip;
    if (isSwimming && sunk < LEAP_DEPTH && this.#input.isHeld("Space")) {
      velocity.y = SPEEDS.leap;
      this.#isJumping = true;
    } else if (isSwimming) {
      const rise = this.#input.isHeld("KeyC") ? -SPEEDS.swim : Math.min(4 * sunk, SPEEDS.swim);
      velocity.y += (rise - velocity.y) * grip;
    } else if (!isStanding) {
      velocity.y += FALL.y * seconds;
    } else if (this.#input.isHeld("Space")) {
      velocity.y = Math.max(velocity.y, 0) + SPEEDS.jump;
      this.#isJumping = true;
    } else {
      // Follow the slope, so that walking downhill is not a series of hops.
      const normal = support.averageSurfaceNormal;
      velocity.y = -(velocity.x * normal.x + velocity.z * normal.z) / Math.max(normal.y, 0.5);
    }
    character.setVelocity(velocity);
    character.integrate(seconds, support, FALL);
  }

  #moveEyes(): void {
    this.#stage.camera.position
      .copyFrom(this.character.getPosition())
      .addInPlaceFromFloats(0, EYE_ABOVE_CENTER, 0);
  }
}
