/** Draws a world's smoke, for as long as its definition has any. */
import type { IObserver } from "@babylonjs/core/Misc/observable.pure.js";
import { smokeOf } from "../../src/world/world.js";
import { inCameraPasses } from "../cameras.js";
import type { View, ViewParts } from "../views.js";
import { SmokePicture } from "./smoke-picture.js";

/** Seconds that one frame moves the billows at most. */
const LONGEST_FRAME = 0.25;

class SmokeView implements View {
  readonly #parts: ViewParts;
  readonly #observer: IObserver;
  #picture: SmokePicture | undefined;

  constructor(parts: ViewParts) {
    const { scene, budget } = (this.#parts = parts);
    // It comes after the stream's own observer, and so after the frame's steps.
    this.#observer = scene.onBeforeRenderObservable.add(() => {
      const seconds = Math.min(scene.getAnimationRatio() / 60, LONGEST_FRAME);
      budget.charge(() => this.#picture?.show(seconds));
    });
  }

  get hasStep(): boolean {
    return this.#picture?.hasStep ?? false;
  }

  onFrame(isCatchingUp = false): void {
    const { world, scene } = this.#parts;
    const [smoke, look, engine] = [smokeOf(world), world.definition.smoke, scene.getEngine()];
    if (this.#picture && !(this.#picture.smoke === smoke && this.#picture.isCurrent)) this.#clear();
    // NullEngine says that it is WebGL 1.
    if (!smoke || !look || (!engine.isWebGPU && engine.version < 2)) return;
    if (!this.#picture) {
      const { mesh } = (this.#picture = new SmokePicture(this.#parts, smoke, look));
      // This starts to compile the shader, before there is smoke to wait for it.
      inCameraPasses(scene, () => mesh.isReady(true));
    }
    this.#picture.onFrame(look, isCatchingUp);
  }

  step(): void {
    this.#picture?.step();
  }

  dispose(): void {
    this.#observer.remove(true);
    this.#clear();
  }

  #clear(): void {
    this.#picture?.dispose();
    this.#picture = undefined;
  }
}

export function createView(parts: ViewParts): View {
  return new SmokeView(parts);
}
