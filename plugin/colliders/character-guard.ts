/** Keeps character controllers on the ground. They move between Havok's steps, by casts of their own, so their moves are guarded. */
import type { PhysicsCharacterController } from "@babylonjs/core/Physics/v2/characterController.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { nearestAir, type Escape } from "../../src/ground/escape.js";
import type { Ground } from "../../src/ground/ground.js";
import {
  along,
  between,
  clamp,
  distanceBetween,
  dot,
  isInWorld,
  type Vec3,
} from "../../src/base/geometry.js";
import { toVector3 } from "../to-vector3.js";
import type { BodyShape } from "./body-shape.js";
import {
  bodyOfCharacter,
  wrapCharacterMoves,
  type CharacterMove,
  type HavokInternals,
} from "./havok-internals.js";
import { findCrossing, holdPath, type GuardParts } from "./paths.js";
import type { ShapeReader } from "./shape-reader.js";

/** A character works its own way out of ground that is less than this share of its half height deep. */
const SINKING = 0.2;
/**
 * Of all that a move would hit, Babylon stops at whichever Havok lists first, which may be the far side of a wall.
 * So a move is cut into strides of at most this share of the character's inner radius.
 */
const STRIDE = 0.75;
/** Past this, strides get longer, and each is checked for what it crossed. */
const MAX_STRIDES = 32;
const UP: Vec3 = { x: 0, y: 1, z: 0 };

interface Watch {
  hasMoved: boolean;
}

let guardsByScene: WeakMap<Scene, Set<CharacterGuard>> | undefined;

function centerOf(character: PhysicsCharacterController, shape: BodyShape): Vec3 {
  return along(character.getPosition(), shape.center, 1);
}

/** It loses the part of its speed that goes against the normal. */
function place(character: PhysicsCharacterController, shape: BodyShape, { position, normal }: Escape): void {
  character.setPosition(toVector3(between(shape.center, position)));
  const velocity = character.getVelocity();
  character.setVelocity(toVector3(along(velocity, normal, -Math.min(dot(velocity, normal), 0))));
}

export class CharacterGuard {
  readonly #guards: Set<CharacterGuard>;
  readonly #havok: HavokInternals;
  readonly #shapes: ShapeReader;
  readonly #parts: GuardParts;
  /** Those that have moved at some time, and are not known to be disposed. */
  readonly #watches = new Map<PhysicsCharacterController, Watch>();
  /** The ground of the latest step. */
  #earlier: Ground;

  static #guardsOf(scene: Scene): Set<CharacterGuard> {
    if (!guardsByScene) {
      wrapCharacterMoves((character, itsScene, seconds, move) => {
        const guards = [...(guardsByScene?.get(itsScene) ?? [])];
        const strides = Math.max(1, ...guards.map((guard) => guard.#beforeMove(character, seconds)));
        for (let stride = 0; stride < strides; stride++)
          CharacterGuard.#stride(guards, character, move, 1 / strides);
      });
    }
    const guards = (guardsByScene ??= new WeakMap()).get(scene) ?? new Set<CharacterGuard>();
    guardsByScene.set(scene, guards);
    return guards;
  }

  static #stride(
    guards: CharacterGuard[],
    character: PhysicsCharacterController,
    move: CharacterMove,
    share: number,
  ): void {
    // The listener of a body that it pushed may have disposed it.
    if (bodyOfCharacter(character).isDisposed) return;
    const from = character.getPosition().clone();
    move(share);
    for (const guard of guards) guard.#parts.budget.charge(() => guard.#afterStride(character, from));
  }

  constructor(scene: Scene, havok: HavokInternals, shapes: ShapeReader, parts: GuardParts) {
    this.#havok = havok;
    this.#shapes = shapes;
    this.#parts = parts;
    this.#earlier = parts.ground();
    this.#guards = CharacterGuard.#guardsOf(scene).add(this);
  }

  /** Lifts the characters that an edit has buried while they stood still. */
  beforeStep(): void {
    const ground = this.#parts.ground();
    for (const [character, watch] of this.#watches) {
      // Its body holds the tiles where it stands.
      if (!watch.hasMoved) this.#parts.colliders.hold(watch, undefined);
      if (!watch.hasMoved && bodyOfCharacter(character).isDisposed) this.#watches.delete(character);
      else if (ground !== this.#earlier) this.lift(character);
      watch.hasMoved = false;
    }
    this.#earlier = ground;
  }

  /** Havok's ground is a skin: a character whose middle is under it would fall for ever, and one with its feet or head in it sticks. */
  lift(character: PhysicsCharacterController): void {
    const shape = this.#shapeOf(character);
    if (!shape) return;
    const ground = this.#parts.ground();
    const { half, center } = shape;
    const buried = this.#shapes
      .spineOf(shape)
      .map((point) => along(along(character.getPosition(), point, 1), UP, SINKING * (center.y - point.y)))
      .find((point) => ground.isSolid(point));
    if (!buried) return;
    const room = { lift: half.y + character.keepDistance, height: half.y, width: Math.min(half.x, half.z) };
    const escape = nearestAir(ground, buried, room, { earlier: this.#earlier });
    if (escape) place(character, shape, { position: escape.position, normal: UP });
  }

  dispose(): void {
    this.#guards.delete(this);
    for (const watch of this.#watches.values()) this.#parts.colliders.hold(watch, undefined);
    this.#watches.clear();
  }

  /** Undefined for a character that is none of this guard's business. */
  #shapeOf(character: PhysicsCharacterController): BodyShape | undefined {
    const body = bodyOfCharacter(character);
    if (!this.#guards.has(this) || !this.#havok.has(body) || !isInWorld(character.getPosition()))
      return undefined;
    const shape = this.#shapes.of(body);
    return shape?.meets(this.#parts.bodies) ? shape : undefined;
  }

  /** Returns the number of strides that the move needs. */
  #beforeMove(character: PhysicsCharacterController, seconds: number): number {
    const shape = this.#shapeOf(character);
    const velocity = character.getVelocity();
    if (!shape || !isInWorld(velocity) || !(seconds > 0)) return 1;
    const watch = this.#watches.get(character) ?? { hasMoved: true };
    this.#watches.set(character, watch);
    watch.hasMoved = true;
    this.#parts.budget.charge(() => {
      this.lift(character);
      holdPath(this.#parts, watch, {
        start: centerOf(character, shape),
        velocity,
        radius: shape.reach,
        seconds,
      });
    });
    return clamp(
      Math.ceil((velocity.length() * seconds) / (STRIDE * shape.innerRadius)) || 1,
      1,
      MAX_STRIDES,
    );
  }

  #afterStride(character: PhysicsCharacterController, start: Vec3): void {
    const shape = this.#shapeOf(character);
    if (!shape || !isInWorld(start)) return;
    const [from, to] = [along(start, shape.center, 1), centerOf(character, shape)];
    if (distanceBetween(from, to) <= shape.innerRadius) return;
    const touch = findCrossing(this.#parts, this.#havok, { from, to, shape });
    if (touch) place(character, shape, touch);
  }
}
