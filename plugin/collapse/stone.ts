import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.pure.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import type { PhysicsShape } from "@babylonjs/core/Physics/v2/physicsShape.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { lengthOf } from "../../src/base/geometry.js";
import { smoothStep } from "../../src/base/portable.js";
import type { StoneMesh } from "../../src/features/collapse/stone-mesh.js";
import { createHullShape } from "../colliders/havok-internals.js";
import { toVector3 } from "../to-vector3.js";
import type { RubbleMesh } from "./rubble-mesh.js";

/** In kilograms per cubic metre. */
const DENSITY = 2000;
const SURFACE = { friction: 0.8, restitution: 0.05 };
/** Keeps a round stone from rolling for ever. */
const ANGULAR_DAMPING = 0.6;
/** Havok lets a large hull rock on fine triangles for ever. So a stone that has stayed this near to one place for this long is braked. */
const REST = { metres: 0.5, seconds: 1, angularDamping: 30 };
const FADE_SECONDS = 1.5;

/** One part of a piece that has broken off: a mesh where the ground is drawn, and a body where it is solid. */
export class Stone {
  readonly mesh: RubbleMesh | undefined;
  /** Seconds until it starts to fade. Below 0 it is fading. */
  secondsLeft = Infinity;
  readonly #node: TransformNode;
  readonly #volume: number;
  readonly #radius: number;
  readonly #hullPoints: Float32Array;
  /** Where it has lately stayed near, and for how many seconds. */
  readonly #restPlace = Vector3.Zero();
  #restSeconds = 0;
  #shape: PhysicsShape | undefined;
  #body: PhysicsBody | undefined;

  constructor(scene: Scene, geometry: StoneMesh, mesh: RubbleMesh | undefined) {
    const points = (this.#hullPoints = geometry.hull);
    this.mesh = mesh;
    this.#node = mesh ?? new TransformNode("rubble", scene);
    this.#node.doNotSerialize = true;
    this.#node.position.copyFrom(toVector3(geometry.center));
    this.#volume = geometry.volume;
    this.#radius = 0;
    for (let at = 0; at < points.length; at += 3)
      this.#radius = Math.max(this.#radius, lengthOf(points[at], points[at + 1], points[at + 2]));
  }

  get height(): number {
    return this.#node.position.y;
  }

  /** The game may dispose its mesh. */
  get isGone(): boolean {
    return this.secondsLeft <= -FADE_SECONDS || this.#node.isDisposed();
  }

  /** This takes Havok a while, so it is done before the stone is needed. */
  makeShape(): void {
    this.#shape = createHullShape(this.#node.getScene(), this.#hullPoints);
    if (this.#shape) this.#shape.material = SURFACE;
  }

  /** Without a shape it cannot fall, and fades at once. */
  release(seconds: number): void {
    this.mesh?.setEnabled(true);
    this.secondsLeft = this.#shape ? seconds : 0;
    if (!this.#shape) return;
    const body = (this.#body = new PhysicsBody(
      this.#node,
      PhysicsMotionType.DYNAMIC,
      false,
      this.#node.getScene(),
    ));
    body.shape = this.#shape;
    body.setMassProperties({ mass: DENSITY * this.#volume });
    body.setAngularDamping(ANGULAR_DAMPING);
  }

  /** A stone fades by shrinking into what it lies on, since the ground's material is opaque. */
  advance(seconds: number): void {
    const before = smoothStep(-this.secondsLeft / FADE_SECONDS);
    const share = smoothStep(-(this.secondsLeft -= seconds) / FADE_SECONDS);
    if (share === 0) return this.#settle(seconds);
    this.leavePhysics();
    this.#node.position.y -= this.#radius * (share - before);
    this.#node.scaling.setAll(1 - share * share);
  }

  leavePhysics(): void {
    this.secondsLeft = Math.min(this.secondsLeft, 0);
    this.#body?.dispose();
    this.#shape?.dispose();
    this.#body = this.#shape = undefined;
  }

  dispose(): void {
    this.leavePhysics();
    this.#node.dispose();
  }

  #settle(seconds: number): void {
    const { position } = this.#node;
    const wasResting = this.#restSeconds > REST.seconds;
    this.#restSeconds += seconds;
    if (Vector3.Distance(position, this.#restPlace) > REST.metres) {
      this.#restPlace.copyFrom(position);
      this.#restSeconds = 0;
    }
    const isResting = this.#restSeconds > REST.seconds;
    if (isResting !== wasResting && !this.isGone)
      this.#body?.setAngularDamping(isResting ? REST.angularDamping : ANGULAR_DAMPING);
  }
}
