/** A user's program. It is type-checked and run against an installed copy. */
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import {
  presets,
  World,
  WorldStream,
  type WorldDefinition,
  type WorldStreamOptions,
} from "babylon-worldstream";
import { World as CoreWorld } from "babylon-worldstream/core";
import { serveJobs } from "babylon-worldstream/worker";

export const strictPolicy: WorldStreamOptions = {
  createWorker: () => new Worker("worker.js", { type: "module" }),
};
export const hills: WorldDefinition = { seed: 1, terrain: [{ op: "noise", wavelength: 300, amplitude: 20 }] };
// @ts-expect-error The declarations must be precise enough to catch this.
hills.terrain.push({ op: "noise", wavelenght: 300, amplitude: 20 });

const scene = new Scene(new NullEngine());
new FreeCamera("camera", Vector3.Zero(), scene);
const world = await World.create(presets.temperate({ seed: 7 }));
const stream = new WorldStream(scene, world);
await stream.whenReady();
scene.render();

const { chunks, workers, simd } = stream.stats;
if (!(chunks > 0 && workers > 0 && simd && world instanceof CoreWorld && typeof serveJobs === "function")) {
  throw new Error(`The installed package does not work: ${JSON.stringify(stream.stats)}`);
}
console.log(`${chunks} chunks on SIMD kernels in workers.`);
