/** A whole game with an endless world. */
import { UniversalCamera } from "@babylonjs/core/Cameras/universalCamera.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { presets, World, WorldStream } from "babylon-worldstream";

const engine = new Engine(document.querySelector("canvas"), true);
const scene = new Scene(engine);
scene.fogMode = Scene.FOGMODE_EXP2;
scene.fogDensity = 0.0004;
scene.fogColor = new Color3(0.68, 0.79, 0.9);
scene.clearColor = scene.fogColor.toColor4();
new DirectionalLight("sun", new Vector3(0.8, -0.6, 0.3), scene).intensity = 3;
new HemisphericLight("sky", Vector3.Up(), scene).intensity = 0.6;

const world = await World.create(presets.temperate({ seed: 7 }));
const camera = new UniversalCamera("eyes", new Vector3(0, world.heightAt(0, 0) + 12, 0), scene);
camera.attachControl();
const stream = new WorldStream(scene, world);
await stream.whenReady();

engine.runRenderLoop(() => scene.render());
addEventListener("resize", () => engine.resize());
// For trying things in the browser's console.
Object.assign(globalThis, { stream });
