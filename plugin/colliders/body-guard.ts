/** Keeps ground under every moving body, and brings back any that Havok lets through. */
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { PhysicsMotionType, PhysicsPrestepType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import { nearestAir, shiftClear, type Escape } from "../../src/ground/escape.js";
import type { Ground } from "../../src/ground/ground.js";
import {
  along,
  distanceBetween,
  isInWorld,
  toUnit,
  type Mutable,
  type Vec3,
} from "../../src/base/geometry.js";
import { boundsOf } from "../../src/features/colliders/sweep.js";
import type { BodyShape } from "./body-shape.js";
import {
  forEachHandle,
  type HavokInternals,
  isHandleOf,
  type BodyHandle,
  type TransformSlot,
} from "./havok-internals.js";
import { findCrossing, holdPath, MARGIN, type GuardParts } from "./paths.js";
import type { ShapeReader } from "./shape-reader.js";
import { TriggerShield } from "./trigger-shield.js";

/** A body that the game moves is expected to go on as in the last step, unless that was a teleport. */
const MAX_STRIDE = 8;

const BODY_ORIGIN: Vec3 = { x: 0, y: 0, z: 0 };

export class Watch implements TransformSlot {
  region: TransformSlot["region"];
  byteOffset = 0;
  /** The shape's centre before the latest step. */
  readonly start: Mutable<Vec3> = { x: NaN, y: NaN, z: NaN };
  seenInStep = 0;
  /** Whether it has moved since the step before, or its ground has. */
  isMoving = false;
  rescuedInStep = -Infinity;
  /** Whether a part that was solid in the last step may be a trigger in this one. */
  hasNewTrigger = false;

  constructor(
    readonly body: PhysicsBody,
    readonly handle: BodyHandle,
    readonly index: number | undefined,
    public shape: BodyShape,
  ) {}
}

export class BodyGuard {
  readonly #plugin: HavokPlugin;
  readonly #havok: HavokInternals;
  readonly #parts: GuardParts;
  readonly #shapes: ShapeReader;
  readonly #shield: TriggerShield;
  readonly #watches = new Map<BodyHandle, Watch>();
  readonly #center: Mutable<Vec3> = { x: 0, y: 0, z: 0 };
  readonly #velocity = new Vector3();
  /** What bodies stood on in the latest step. */
  #earlier: Ground;
  #step = 0;
  #seconds = 0;
  #hasTriggers = false;

  constructor(plugin: HavokPlugin, havok: HavokInternals, shapes: ShapeReader, parts: GuardParts) {
    this.#plugin = plugin;
    this.#havok = havok;
    this.#shapes = shapes;
    this.#parts = parts;
    this.#earlier = parts.ground();
    this.#shield = new TriggerShield(havok, parts.bodies);
  }

  get watches(): Iterable<Watch> {
    return this.#watches.values();
  }

  /** Frees the bodies that edits have buried. Then builds all that the coming step can touch, over budget if need be. */
  beforeStep(delta: number, bodies: readonly PhysicsBody[]): void {
    this.#step++;
    this.#seconds = this.#havok.stepLength(delta);
    this.#havok.forgetBuffer();
    for (const body of bodies) {
      // The step would do this first thing. Doing it now shows where the body will really start, and its speed.
      if (body.getPrestepType() !== PhysicsPrestepType.DISABLED) {
        this.#plugin.setPhysicsBodyTransformation(body, body.transformNode);
      }
      forEachHandle(body, this.#watch);
    }
    this.#earlier = this.#parts.ground();
    this.#hasTriggers = false;
    for (const watch of this.#watches.values()) {
      if (watch.seenInStep !== this.#step) this.#forget(watch);
      else this.#hasTriggers ||= watch.shape.hasTrigger;
    }
  }

  /** Keeps moving triggers from the ground for one step. Returns the function that ends that. */
  shieldTriggers(): (() => void) | undefined {
    if (!this.#hasTriggers) return undefined;
    return this.#shield.raise(
      [...this.#watches.values()],
      this.#plugin.getMaxLinearVelocity(),
      this.#seconds,
    );
  }

  afterStep(): void {
    this.#havok.forgetBuffer();
    for (const watch of this.#watches.values()) {
      if (isHandleOf(watch.body, watch.handle, watch.index)) this.#checkMotion(watch);
    }
  }

  dispose(): void {
    for (const watch of this.#watches.values()) this.#forget(watch);
  }

  #forget(watch: Watch): void {
    this.#parts.colliders.hold(watch, undefined);
    this.#watches.delete(watch.handle);
  }

  readonly #watch = (body: PhysicsBody, handle: BodyHandle, index?: number): void => {
    const shape = this.#shapes.of(body);
    if (!shape) return;
    let watch = this.#watches.get(handle);
    if (!watch) this.#watches.set(handle, (watch = new Watch(body, handle, index, shape)));
    watch.hasNewTrigger = watch.shape !== shape && watch.shape.meets(this.#parts.bodies);
    if (watch.shape !== shape) watch.start.x = NaN;
    watch.shape = shape;
    watch.seenInStep = this.#step;

    this.#havok.transformPoint(handle, watch, watch.shape.center, this.#center);
    const isDisturbed = this.#isEditedNear(this.#center, shape.reach + MARGIN);
    if (isDisturbed) this.#unbury(watch);
    const stride = distanceBetween(this.#center, watch.start);
    // A sleeper keeps the tiles that it has.
    watch.isMoving = stride !== 0 || isDisturbed;
    if (!watch.isMoving) return;
    Object.assign(watch.start, this.#center);
    this.#holdGround(watch, stride < MAX_STRIDE ? stride : 0);
  };

  #isEditedNear(center: Vec3, radius: number): boolean {
    const ground = this.#parts.ground();
    if (ground === this.#earlier || !isInWorld(center)) return false;
    return ground.mayDifferFrom(this.#earlier, boundsOf({ from: center, to: center, radius }));
  }

  /** Havok would fling a body that new ground has grown deep into, or pin it. */
  #unbury(watch: Watch): void {
    const { body, index, shape } = watch;
    if (body.getMotionType(index) !== PhysicsMotionType.DYNAMIC || !shape.meets(this.#parts.bodies)) return;
    const escape = this.#findAir(watch, this.#center) ?? this.#findShift(watch, this.#center);
    if (!escape) return;
    this.#moveCenter(watch, escape.position);
    this.#stopAgainst(watch, escape.normal);
    Object.assign(this.#center, escape.position);
  }

  #holdGround(watch: Watch, stride: number): void {
    const { body, index, start, shape } = watch;
    const motion = body.getMotionType(index);
    const velocity = this.#velocity;
    body.getLinearVelocityToRef(velocity, index);
    if (motion === PhysicsMotionType.STATIC || !isInWorld(start) || !isInWorld(velocity)) {
      return this.#parts.colliders.hold(watch, undefined);
    }

    // A character is an animated body that is moved between steps, and has no velocity of its own.
    const slack = motion === PhysicsMotionType.ANIMATED ? 2 * stride : 0;
    const path = { start, velocity, radius: shape.reach + slack, seconds: this.#seconds };
    if (holdPath(this.#parts, watch, path)) this.#havok.forgetBuffer();
  }

  #checkMotion(watch: Watch): void {
    const { body, index, start, shape } = watch;
    const end = this.#center;
    this.#havok.transformPoint(watch.handle, watch, shape.center, end);
    const distance = distanceBetween(start, end);
    const isStill = distance === 0 && !watch.isMoving;
    if (isStill || !isInWorld(end)) return;

    const isFast = distance > shape.innerRadius && shape.allowedDepth < distance && isInWorld(start);
    const touch = isFast ? this.#findTouch(watch, end, distance) : undefined;
    const escape = touch ?? this.#findAir(watch, end);
    if (!escape || body.getMotionType(index) !== PhysicsMotionType.DYNAMIC) return;
    // A collision callback may have changed the shape.
    if (this.#shapes.of(body) !== shape || !shape.meets(this.#parts.bodies)) return;

    // Put back at the surface with its speed, a body collides in the next step as usual, events and bounce included.
    const getsSecondTry = touch !== undefined && watch.rescuedInStep < this.#step - 1;
    this.#moveCenter(watch, escape.position);
    if (!getsSecondTry) this.#stopAgainst(watch, escape.normal);
    watch.rescuedInStep = this.#step;
  }

  #findTouch({ body, index, start, shape }: Watch, end: Vec3, distance: number): Escape | undefined {
    // A collision callback may have moved the body. That is a teleport, and crosses no ground.
    body.getLinearVelocityToRef(this.#velocity, index);
    if (distance > MAX_STRIDE + 2 * this.#velocity.length() * this.#seconds) return undefined;
    return findCrossing(this.#parts, this.#havok, { from: start, to: end, shape });
  }

  #findAir({ shape: { room, allowedDepth } }: Watch, center: Vec3): Escape | undefined {
    return nearestAir(this.#parts.ground(), center, room, { allowedDepth, earlier: this.#earlier });
  }

  /** For a body of which an edit has buried a part. */
  #findShift(watch: Watch, center: Vec3): Escape | undefined {
    const ground = this.#parts.ground();
    const { outerRadius } = watch.shape;
    const points = watch.shape.probes.map((local) => {
      const point = { x: 0, y: 0, z: 0 };
      this.#havok.transformPoint(watch.handle, watch, local, point);
      return point;
    });
    const shift = shiftClear(ground, this.#earlier, points, 2 * outerRadius + MARGIN);
    return shift && { position: along(center, shift, 1), normal: toUnit(shift) };
  }

  #moveCenter(watch: Watch, to: Vec3): void {
    const from = this.#center;
    const origin = { x: 0, y: 0, z: 0 };
    this.#havok.transformPoint(watch.handle, watch, BODY_ORIGIN, origin);
    this.#havok.setPosition(watch.handle, {
      x: origin.x + to.x - from.x,
      y: origin.y + to.y - from.y,
      z: origin.z + to.z - from.z,
    });
    watch.start.x = NaN;
    if (!watch.body.disableSync) this.#plugin.sync(watch.body);
  }

  #stopAgainst({ body, index }: Watch, { x, y, z }: Vec3): void {
    const velocity = this.#velocity;
    body.getLinearVelocityToRef(velocity, index);
    const inward = Math.min(velocity.x * x + velocity.y * y + velocity.z * z, 0);
    body.setLinearVelocity(velocity.addInPlaceFromFloats(-inward * x, -inward * y, -inward * z), index);
  }
}
