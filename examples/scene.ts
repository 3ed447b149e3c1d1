/** What the examples share. `minimal/main.ts` has the same in one file. */
import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import type { World, WorldStream } from "babylon-worldstream";

const engine = new Engine(document.querySelector("canvas"), true);
addEventListener("resize", () => engine.resize());

export const scene = new Scene(engine);
scene.fogMode = Scene.FOGMODE_EXP2;
scene.fogDensity = 0.0004;
scene.fogColor = new Color3(0.68, 0.79, 0.9);
scene.clearColor = scene.fogColor.toColor4();
new DirectionalLight("sun", new Vector3(0.8, -0.6, 0.3), scene).intensity = 3;
new HemisphericLight("sky", Vector3.Up(), scene).intensity = 0.6;

export const camera = new ArcRotateCamera("eyes", -Math.PI / 2, 1.1, 14, Vector3.Zero(), scene);
camera.lowerRadiusLimit = 3;
camera.upperBetaLimit = 1.5;
camera.attachControl();

let world: World | undefined;

function isCameraBuried(): boolean {
  camera.getViewMatrix();
  const { x, y, z } = camera.position;
  return world !== undefined && y < world.heightAt(x, z) + 2;
}

// The camera swings up rather than go into a hill.
scene.onBeforeRenderObservable.add(() => {
  while (camera.beta > 0.1 && isCameraBuried()) camera.beta -= 0.005;
});

const render = (): void => scene.render();

export async function play(stream: WorldStream): Promise<void> {
  world = stream.world;
  await stream.whenReady();
  engine.runRenderLoop(render);
  // For trying things in the browser's console.
  Object.assign(globalThis, { stream });
}

export function say(text: string): void {
  const output = document.querySelector("output");
  if (output) output.textContent = text;
}
