import type { IObserver } from "@babylonjs/core/Misc/observable.pure.js";
import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { clamp } from "../../src/base/geometry.js";
import { HavokInternals } from "../colliders/havok-internals.js";
import { hookSteps, onPhysicsEnabled } from "../colliders/step-hooks.js";
import { havokOf } from "./deform-collider.js";

/** If frames or steps stop, the other takes over within this many seconds. */
const MAX_LEAD = 0.1;

/** Gets the seconds that have passed, which may be 0. It is never called inside a physics step. */
type Listener = (seconds: number) => void;

const clocks = new WeakMap<Scene, DeformClock>();

/** A scene's time, by its frames or its physics steps, whichever is ahead: where it has both, no time counts twice. */
export class DeformClock {
  readonly #listeners = new Set<Listener>();
  readonly #scene: Scene;
  readonly #stopListening: () => void;
  readonly #frames: IObserver;
  #hooked: { readonly plugin: HavokPlugin; readonly unhook: () => void } | undefined;
  /** How far the steps are ahead of the frames. */
  #lead = 0;

  /** Returns the function that unsubscribes. The last to do so takes the clock off the scene. */
  static listen(scene: Scene, listener: Listener): () => void {
    const clock = clocks.get(scene) ?? new DeformClock(scene);
    clocks.set(scene, clock);
    clock.#follow();
    clock.#listeners.add(listener);
    return () => {
      if (clock.#listeners.delete(listener) && clock.#listeners.size === 0) clock.#stop();
    };
  }

  private constructor(scene: Scene) {
    this.#scene = scene;
    this.#stopListening = onPhysicsEnabled(scene, () => this.#follow());
    this.#frames = scene.onBeforeRenderObservable.add(() => {
      this.#follow();
      const ms = scene.useConstantAnimationDeltaTime ? 16 : scene.getEngine().getDeltaTime();
      this.#pass(clamp(ms, 1, 1000) / 1000, -1);
    });
  }

  #stop(): void {
    clocks.delete(this.#scene);
    this.#stopListening();
    this.#frames.remove(true);
    this.#hooked?.unhook();
  }

  #follow(): void {
    const plugin = havokOf(this.#scene);
    if (!plugin || plugin === this.#hooked?.plugin) return;
    this.#hooked?.unhook();
    const havok = new HavokInternals(plugin);
    let seconds = 0;
    const unhook = hookSteps(plugin, {
      beforeStep: (delta) => void (seconds = havok.stepLength(delta)),
      afterStep: () => this.#pass(seconds, 1),
      beforeDispose: () => unhook(),
    });
    this.#hooked = { plugin, unhook };
  }

  #pass(seconds: number, side: 1 | -1): void {
    const passed = clamp(side * this.#lead + seconds, 0, seconds);
    const most = Math.max(MAX_LEAD, seconds);
    this.#lead = clamp(this.#lead + side * seconds, -most, most);
    for (const listener of this.#listeners) listener(passed);
  }
}
