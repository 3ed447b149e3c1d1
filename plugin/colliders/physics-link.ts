import type { IObserver } from "@babylonjs/core/Misc/observable.pure.js";
import type { PhysicsCharacterController } from "@babylonjs/core/Physics/v2/characterController.js";
import type { PhysicsEngine } from "@babylonjs/core/Physics/v2/physicsEngine.js";
import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { BodyGuard, type Watch } from "./body-guard.js";
import { CharacterGuard } from "./character-guard.js";
import { HavokInternals } from "./havok-internals.js";
import { beforeQueries } from "./havok-queries.js";
import type { GuardParts } from "./paths.js";
import { ShapeReader } from "./shape-reader.js";
import { hookSteps, onPhysicsEnabled } from "./step-hooks.js";

/** After this long without a render or an `update()`, the game is taken to run no frames of its own. */
const UNDRIVEN_MS = 250;

export interface LinkParts extends GuardParts {
  readonly scene: Scene;
  /** Runs one frame of the stream. */
  update(): void;
  warn(message: string): void;
}

/** Follows a scene's physics engine as it comes and goes, and runs the guards around its steps. */
export class PhysicsLink {
  /** Whether the last step had a body that is not the stream's. */
  hasBodies = false;
  /** For forces of the world's own. It must run none of the game's code. */
  beforeBodiesMove: ((watches: Iterable<Watch>, havok: HavokInternals, seconds: number) => void) | undefined;
  readonly #parts: LinkParts;
  readonly #frameObserver: IObserver;
  readonly #stopListening: () => void;
  #plugin: unknown;
  #detach: (() => void) | undefined;
  #characters: CharacterGuard | undefined;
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

  /** For a character that may be standing still. One that moves is guarded anyway. */
  liftCharacter(character: PhysicsCharacterController): void {
    this.#characters?.lift(character);
  }

  dispose(): void {
    this.#frameObserver.remove(true);
    this.#stopListening();
    this.#detach?.();
  }

  #attach(plugin: HavokPlugin): void {
    const { scene, budget, colliders } = this.#parts;
    const havok = new HavokInternals(plugin);
    havok.joinWorldRegions((scene.getPhysicsEngine() as PhysicsEngine).getBodies());
    const shapes = new ShapeReader(havok);
    const guard = new BodyGuard(plugin, havok, shapes, this.#parts);
    const characters = (this.#characters = new CharacterGuard(scene, havok, shapes, this.#parts));
    const unhook = hookSteps(plugin, {
      beforeStep: () => {
        // A server may step physics and do nothing else. Each such step is then a frame.
        if (performance.now() - this.#gameFrameAt > UNDRIVEN_MS) this.#parts.update();
      },
      onBodiesSettled: (delta, bodies) => {
        const others = this.#parts.bodies.others.among(bodies);
        this.hasBodies = others.length > 0;
        budget.charge(() => {
          characters.beforeStep();
          guard.beforeStep(delta, others);
          this.beforeBodiesMove?.(guard.watches, havok, havok.stepLength(delta));
        });
        return others;
      },
      aroundHavok: () => guard.shieldTriggers(),
      onShapeChanged: (shape) => shapes.noteChange(shape),
      afterStep: () =>
        budget.charge(() => {
          guard.afterStep();
          this.#parts.bodies.afterStep();
        }),
      beforeDispose: () => this.#detach?.(),
    });
    const stopHearing = beforeQueries(plugin, (sweep) => {
      // Any stream of the scene may add bodies now.
      havok.forgetBuffer();
      if (colliders.isIncomplete) budget.charge(() => colliders.buildNow(sweep()));
    });
    colliders.isAsked = true;
    colliders.setEnabled(true);
    this.#detach = () => {
      this.#detach = this.#characters = undefined;
      unhook();
      stopHearing();
      characters.dispose();
      guard.dispose();
      colliders.setEnabled(false);
      this.#parts.bodies.removeAll();
    };
  }
}
