/** Runs a bundled game of `downloads.js` with Havok and one worker until its stream is idle, and prints the chunks that it has loaded. */
import { resolveObjectURL } from "node:buffer";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { Worker as Thread } from "node:worker_threads";
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import "@babylonjs/core/Physics/joinedPhysicsEngineComponent.js";
import { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import { Scene } from "@babylonjs/core/scene.js";
import HavokPhysics from "@babylonjs/havok";

/** A page's worker, made from the URL of a blob. */
class PageWorker {
  #thread;

  constructor(url) {
    const source = resolveObjectURL(url).text();
    this.#thread = source.then((text) => new Thread(text, { eval: true }));
  }

  postMessage(message, transfer) {
    const copy = structuredClone(message, { transfer });
    void this.#thread.then((thread) => thread.postMessage(copy));
  }

  addEventListener(type, listener) {
    void this.#thread.then((thread) => thread.on(type, (data) => listener({ data, message: data?.message })));
  }

  terminate() {
    void this.#thread.then((thread) => thread.terminate());
  }
}

const wasm = createRequire(import.meta.url).resolve("@babylonjs/havok/lib/esm/HavokPhysics.wasm");
const scene = new Scene(new NullEngine());
new FreeCamera("camera", new Vector3(0, 60, 0), scene);
scene.enablePhysics(undefined, new HavokPlugin(true, await HavokPhysics({ wasmBinary: readFileSync(wasm) })));

const loaded = [];

async function play(stream) {
  setInterval(() => scene.render(), 16);
  await stream.whenIdle();
  if (stream.stats.workers !== 1) throw new Error("No worker is running.");
  console.log(JSON.stringify(loaded));
  process.exit(0);
}

// Without it, the package takes Node for a page.
process.getBuiltinModule = undefined;
Object.assign(globalThis, {
  Worker: PageWorker,
  loaded,
  scene,
  play,
  options: { viewDistance: 200, workers: 1 },
});
await import(pathToFileURL(process.argv[2]));
