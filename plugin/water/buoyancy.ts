/** Lifts Havok's bodies by the weight of the water that they displace, and drags them along with it. */
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { clamp, isInWorld } from "../../src/base/geometry.js";
import { waterOf, type World } from "../../src/world/world.js";
import type { Watch } from "../colliders/body-guard.js";
import type { BodyShape } from "../colliders/body-shape.js";
import type { HavokInternals } from "../colliders/havok-internals.js";
import type { View, ViewParts } from "../views.js";

/** In kilograms a cubic metre. */
const WATER_DENSITY = 1000;
/** A lighter body counts as having this share of the water's density. A crate of 1 kg would else be shot into the air. */
const LEAST_DENSITY = 1 / 8;
/** Per second, for a body that floats: along the surface, up and down, and turning. */
const [DRAG, BOBBING_DRAG, TURNING_DRAG] = [1.2, 3, 2];
/** A body that has sunk is left to fall asleep below this many metres a second. */
const RESTING_SPEED = 0.03;
/** A body that does not move looks for new water once in so many steps. */
const RECHECK_STEPS = 10;

interface Hull {
  readonly shape: BodyShape;
  /** Cubic metres. */
  readonly volume: number;
  restingSteps: number;
}

/** Streams that share a scene and a world share its bodies too, so only the first of them lifts. */
const all = new Set<Buoyancy>();

class Buoyancy implements View {
  readonly hasStep = false;
  readonly scene: Scene;
  readonly world: World;
  readonly #hulls = new WeakMap<Watch, Hull>();
  readonly #points = Array.from({ length: 8 }, () => new Vector3());
  readonly #velocity = new Vector3();
  #step = 0;
  /** The world's revision when its water was last seen to be settled, and the last step in which it may have changed. */
  #settledAt = NaN;
  #changedInStep = 0;

  constructor({ scene, world, physics }: ViewParts) {
    [this.scene, this.world] = [scene, world];
    all.add(this);
    if (physics) physics.beforeBodiesMove = (...step) => this.#lift(...step);
  }

  step(): void {
    // All its work is in Havok's steps.
  }

  dispose(): void {
    all.delete(this);
  }

  #lift(watches: Iterable<Watch>, havok: HavokInternals, seconds: number): void {
    const { scene, world } = this;
    if (!waterOf(world) || [...all].find((one) => one.scene === scene && one.world === world) !== this)
      return;
    if (this.#settledAt !== world.revision || !world.isSettled) this.#changedInStep = this.#step;
    this.#settledAt = world.isSettled ? world.revision : NaN;
    const mayHaveChanged = ++this.#step - this.#changedInStep <= RECHECK_STEPS;
    let turn = this.#step;
    for (const watch of watches) {
      const isDue = mayHaveChanged && turn++ % RECHECK_STEPS === 0;
      if (watch.isMoving || isDue || this.#hulls.get(watch)?.restingSteps === 0)
        this.#float(watch, havok, seconds);
    }
  }

  #hullOf(watch: Watch): Hull {
    const { body, index, shape } = watch;
    let hull = this.#hulls.get(watch);
    if (hull?.shape === shape) return hull;
    const { x, y, z } = shape.half;
    // Havok works out a mass from the shape's density, whatever mass the game has set.
    const volume = (body.computeMassProperties(index).mass ?? 0) / (body.shape?.density ?? WATER_DENSITY);
    hull = { shape, volume: Math.min(volume || Infinity, 8 * x * y * z), restingSteps: 0 };
    this.#hulls.set(watch, hull);
    return hull;
  }

  /** The body is taken as eight equal blocks, each of which is under water by some share. */
  #float(watch: Watch, havok: HavokInternals, seconds: number): void {
    const { body, index, shape, start: center } = watch;
    const level = isInWorld(center) ? this.world.waterLevelAt(center.x, center.z, center.y) : null;
    const isNear = level !== null && level > center.y - shape.outerRadius;
    if (!isNear || body.getMotionType(index) !== PhysicsMotionType.DYNAMIC)
      return void this.#hulls.delete(watch);

    let [low, high] = [Infinity, -Infinity];
    this.#points.forEach((point, corner) => {
      const at = (axis: "x" | "y" | "z", bit: number): number =>
        shape.center[axis] + shape.half[axis] * (corner & bit ? 0.5 : -0.5);
      havok.transformPoint(watch.handle, watch, { x: at("x", 1), y: at("y", 2), z: at("z", 4) }, point);
      [low, high] = [Math.min(low, point.y), Math.max(high, point.y)];
    });
    const middle = new Vector3();
    let sunk = 0;
    for (const point of this.#points) {
      const share = clamp(0.5 + (level - point.y) / (high - low), 0, 1) / 8;
      point.scaleAndAddToRef(share, middle);
      sunk += share;
    }
    const { mass = 0 } = body.getMassProperties(index);
    if (!(sunk > 0 && mass > 0)) return void this.#hulls.delete(watch);
    middle.scaleInPlace(1 / sunk);

    const hull = this.#hullOf(watch);
    // As a share of its weight.
    const lift = sunk * Math.min((WATER_DENSITY * hull.volume) / mass, 1 / LEAST_DENSITY);
    const flow = this.world.flowAt({ x: center.x, y: Math.min(center.y, level - 1e-3), z: center.z });
    const velocity = this.#velocity;
    body.getLinearVelocityToRef(velocity, index);
    const slip = new Vector3(flow.x, flow.y, flow.z).subtractInPlace(velocity);
    const isResting = lift < 0.9 && velocity.length() < RESTING_SPEED && slip.length() * lift < 0.5;
    hull.restingSteps = isResting ? hull.restingSteps + 1 : 0;
    if (hull.restingSteps > RECHECK_STEPS) return;

    const pressed = (0.25 * slip.length()) / Math.max(shape.innerRadius, 0.05);
    const grip = (drag: number): number => 1 - Math.exp(-(drag + pressed) * lift * seconds);
    slip.multiplyInPlace(new Vector3(grip(DRAG), grip(BOBBING_DRAG), grip(DRAG)));
    body.setLinearVelocity(velocity.addInPlace(slip), index);
    body.getAngularVelocityToRef(velocity, index);
    body.setAngularVelocity(velocity.scaleInPlace(1 - grip(TURNING_DRAG)), index);
    const gravity = (this.scene.getPhysicsEngine()?.gravity.y ?? 0) * body.getGravityFactor(index);
    body.applyImpulse(velocity.set(0, -gravity * lift * mass * seconds, 0), middle, index);
  }
}

export function createView(parts: ViewParts): View {
  return new Buoyancy(parts);
}
