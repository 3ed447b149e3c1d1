import { Scene } from "@babylonjs/core/scene.pure.js";
import { checkNumber } from "../../src/base/arguments.js";
import { clamp } from "../../src/base/geometry.js";
import { advancePhysics } from "./havok-internals.js";

/** A frame without a picture: `update`, and then physics. Its length is limited as that of a rendered frame is. */
export function tick(scene: Scene, seconds: number | undefined, update: (seconds: number) => void): void {
  // The method itself is missing until the game imports Babylon's physics.
  const timeStep = (scene as Partial<Scene>).getPhysicsEngine?.()?.getTimeStep() ?? 1 / 60;
  const milliseconds = 1000 * checkNumber("seconds", seconds === undefined ? timeStep : seconds, 0, Infinity);
  update(milliseconds / 1000);
  advancePhysics(scene, clamp(milliseconds, Scene.MinDeltaTime, Scene.MaxDeltaTime));
}
