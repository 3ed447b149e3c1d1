/** Puts the built package, Babylon and a few conveniences where `page.evaluate` can reach them. */
import * as BABYLON from "@babylonjs/core";
import createHavok from "@babylonjs/havok";
import havokUrl from "@babylonjs/havok/lib/esm/HavokPhysics.wasm?url";
import * as worldstream from "babylon-worldstream";
import { census } from "../../support/census.js";
import { fingerprint } from "../../support/fingerprint.js";
import { createFrameGraph } from "../../support/frame-graph.js";
import { createOperators } from "../../support/operators.js";

async function createEngine(backend, canvas, options) {
  if (backend === "WebGL2")
    return new BABYLON.Engine(canvas, false, { preserveDrawingBuffer: true, ...options });
  const engine = new BABYLON.WebGPUEngine(canvas, { antialias: false, ...options });
  await engine.initAsync();
  return engine;
}

/** A lit scene against magenta. `draw` renders one frame and returns its RGBA pixels, top row first. */
async function createStage({
  backend = "WebGL2",
  width = 320,
  height = 180,
  rightHanded = false,
  engineOptions,
} = {}) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  document.body.append(canvas);
  const engine = await createEngine(backend, canvas, engineOptions);
  const scene = new BABYLON.Scene(engine);
  scene.useRightHandedSystem = rightHanded;
  scene.clearColor = new BABYLON.Color4(1, 0, 1, 1);
  const camera = new BABYLON.FreeCamera("camera", new BABYLON.Vector3(0, 50, 0), scene);
  const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0.7, -0.6, 0.2).normalize(), scene);
  sun.intensity = 3;
  new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).intensity = 0.3;

  const copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  const draw = () => {
    engine.beginFrame();
    scene.render();
    engine.endFrame();
    copy.drawImage(canvas, 0, 0);
    return copy.getImageData(0, 0, width, height).data;
  };
  return { engine, scene, camera, sun, draw, width, height };
}

Object.assign(globalThis, {
  kit: {
    BABYLON,
    ...worldstream,
    census,
    createFrameGraph,
    createOperators,
    createStage,
    fingerprint,
    loadBench: () => import("../../bench/in-page.js"),
    loadHavok: () => createHavok({ locateFile: () => havokUrl }),
    createOwnWorker: () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
  },
});
