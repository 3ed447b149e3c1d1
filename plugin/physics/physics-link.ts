import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.pure.js";
import type { PhysicsCharacterController } from "@babylonjs/core/Physics/v2/characterController.js";
import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { nearestAir } from "../../src/ground/escape.js";
import { isInWorld } from "../../src/math/geometry.js";
import type { FrameBudget } from "../../src/streaming/frame-budget.js";
import { toVector3 } from "../to-vector3.js";
import { BodyGuard, type GuardParts } from "./body-guard.js";
import { HavokInternals } from "./havok-internals.js";
import { hookSteps, onPhysicsEnabled } from "./step-hooks.js";

/** After this long without a render or an `update()`, the game is taken to run no frames of its own. */
const UNDRIVEN_MS = 250;

/** A character works its own way out of ground that is less than this share of its half height deep. */
const SINKING = 0.2;

export interface LinkParts extends GuardParts {
  readonly scene: Scene;
  readonly budget: FrameBudget;
  /** Runs one frame of the stream. */
  update(): void;
}

/** Follows a scene's physics engine as it comes and goes, and runs the guards around its steps. */
export class PhysicsLink {
  readonly #parts: LinkParts;
  readonly #frameObserver: IObserver;
  readonly #stopListening: () => void;
  #plugin: unknown;
  #detach: (() => void) | undefined;
  #gameFrameAt = -Infinity;

  constructor(parts: LinkParts) {
    this.#parts = parts;
    // This comes before a rendered frame's physics steps.
    this.#frameObserver = parts.scene.onBeforeAnimationsObservable.add(() => {
      this.noteGameFrame();
      this.onFrame();
    });
    this.#stopListening = onPhysicsEnabled(parts.scene, () => this.onFrame());
    this.onFrame();
  }

  onFrame(): void {
    // The method itself is missing until the game imports Babylon's physics.
    const plugin =
      (this.#parts.scene as Partial<Scene>).getPhysicsEngine?.()?.getPhysicsPlugin() ?? undefined;
    if (plugin === this.#plugin) return;
    this.#detach?.();
    this.#plugin = plugin;
    if (plugin?.name === "HavokPlugin") this.#attach(plugin as HavokPlugin);
    else if (plugin)
      this.#parts.warn(`The ground is solid only with Havok, and this scene uses ${plugin.name}.`);
  }

  noteGameFrame(): void {
    this.#gameFrameAt = performance.now();
  }

  /** Havok's ground is a skin: a character whose middle is under it would fall for ever, and one with its feet or head in it sticks. */
  liftCharacter(character: PhysicsCharacterController): void {
    const position = character.getPosition();
    if (!this.#detach || !isInWorld(position)) return;
    const ground = this.#parts.ground();
    const { footOffset, keepDistance } = character;
    const { x, y, z } = position;
    const toEnd = footOffset * (1 - SINKING);
    const buriedY = [y, y - toEnd, y + toEnd].find((y) => ground.isSolid({ x, y, z }));
    if (buriedY === undefined) return;
    const room = { lift: footOffset + keepDistance, height: footOffset, width: footOffset / 2 };
    const escape = nearestAir(ground, { x, y: buriedY, z }, room, {
      earlier: this.#parts.colliders.ground.solid,
    });
    if (!escape || !this.#parts.bodies.filtersMatch(character.shape)) return;
    character.setPosition(toVector3(escape.position));
    const velocity = character.getVelocity();
    character.setVelocity(new Vector3(velocity.x, Math.max(velocity.y, 0), velocity.z));
  }

  dispose(): void {
    this.#frameObserver.remove(true);
    this.#stopListening();
    this.#detach?.();
  }

  #attach(plugin: HavokPlugin): void {
    const { scene, budget, colliders } = this.#parts;
    if (scene.floatingOriginMode && new HavokInternals(plugin).allowsWorldRegions) {
      this.#parts.warn(
        "Large-world rendering makes Havok split the world into regions that do not collide with each other: " +
          "beyond the first, characters fall and rays miss. " +
          "Create the plugin with `new HavokPlugin(true, havok, { disableWorldRegions: true })`.",
      );
    }

    const guard = new BodyGuard(plugin, this.#parts);
    const unhook = hookSteps(plugin, {
      beforeStep: (delta, bodies) => {
        // A server may step physics and do nothing else. Each such step is then a frame.
        if (performance.now() - this.#gameFrameAt > UNDRIVEN_MS) this.#parts.update();
        if (this.#detach) budget.charge(() => guard.beforeStep(delta, bodies));
      },
      beforeCallbacks: () => guard.beforeCallbacks(),
      onShapesChanged: () => guard.onShapesChanged(),
      afterStep: () =>
        budget.charge(() => {
          guard.afterStep();
          this.#parts.bodies.afterStep();
        }),
      beforeDispose: () => this.#detach?.(),
    });
    colliders.setEnabled(true);
    this.#detach = () => {
      this.#detach = undefined;
      unhook();
      guard.dispose();
      colliders.setEnabled(false);
      this.#parts.bodies.removeAll();
    };
  }
}
