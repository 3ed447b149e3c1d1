import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { clamp } from "../../src/math/geometry.js";
import { HavokInternals } from "../physics/havok-internals.js";
import { hookSteps, onPhysicsEnabled } from "../physics/step-hooks.js";
import { havokOf } from "./deform-collider.js";

/** If frames or steps stop, the other takes over within this many seconds. */
const MAX_LEAD = 0.1;

/** Gets the seconds that have passed, which may be 0. It is never called inside a physics step. */
type Listener = (seconds: number) => void;

const clocks = new WeakMap<Scene, DeformClock>();

/** A scene's time, by its frames or its physics steps, whichever is ahead: where it has both, no time counts twice. */
export class DeformClock {
  isInStep = false;
  readonly listeners = new Set<Listener>();
  readonly #scene: Scene;
  #plugin: HavokPlugin | undefined;
  /** How far the steps are ahead of the frames. */
  #lead = 0;

  static of(scene: Scene): DeformClock {
    const clock = clocks.get(scene) ?? new DeformClock(scene);
    clocks.set(scene, clock);
    clock.#follow();
    return clock;
  }

  private constructor(scene: Scene) {
    this.#scene = scene;
    onPhysicsEnabled(scene, () => this.#follow());
    scene.onBeforeRenderObservable.add(() => {
      this.#follow();
      // A collision callback that threw has left its step without an end.
      this.isInStep = false;
      const ms = scene.useConstantAnimationDeltaTime ? 16 : scene.getEngine().getDeltaTime();
      this.#pass(clamp(ms, 1, 1000) / 1000, -1);
    });
  }

  #follow(): void {
    const plugin = havokOf(this.#scene);
    if (!plugin || plugin === this.#plugin) return;
    this.#plugin = plugin;
    const havok = new HavokInternals(plugin);
    let seconds = 0;
    const unhook = hookSteps(plugin, {
      beforeStep: (delta) => {
        this.isInStep = true;
        seconds = havok.stepLength(delta);
      },
      afterStep: () => {
        this.isInStep = false;
        this.#pass(seconds, 1);
      },
      beforeDispose: () => unhook(),
    });
  }

  #pass(seconds: number, side: 1 | -1): void {
    const passed = clamp(side * this.#lead + seconds, 0, seconds);
    const most = Math.max(MAX_LEAD, seconds);
    this.#lead = clamp(this.#lead + side * seconds, -most, most);
    for (const listener of this.listeners) listener(passed);
  }
}
