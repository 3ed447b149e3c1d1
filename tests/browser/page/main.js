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

/**
 * For tests that read where a PBR material is drawn, and not how it looks. Its vertices, discards, depth and alpha stay as
 * they are. The compiler drops the lighting and the textures, which cost 10 µs a pixel in software.
 */
class PlainColor extends BABYLON.MaterialPluginBase {
  constructor(material) {
    super(material, "PlainColor", 10_000, {}, true, true);
  }

  isCompatible() {
    return true;
  }

  getCustomCode(stage, language) {
    const vector = language === BABYLON.ShaderLanguage.WGSL ? "vec4f" : "vec4";
    const CUSTOM_FRAGMENT_BEFORE_FRAGCOLOR = `finalColor = ${vector}(0.2, 0.5, 0.2, finalColor.a);`;
    return stage === "fragment" ? { CUSTOM_FRAGMENT_BEFORE_FRAGCOLOR } : null;
  }
}

/**
 * A lit scene against magenta. `draw` renders one frame and returns its RGBA pixels, top row first. `drawUnread` makes all the
 * same draw calls, but the camera's own pass shades only one pixel.
 */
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
  const render = () => {
    engine.beginFrame();
    scene.render();
    engine.endFrame();
  };
  const drawUnread = () => {
    const observers = [
      scene.onBeforeDrawPhaseObservable.add(() => engine.enableScissor(0, 0, 1, 1)),
      scene.onAfterDrawPhaseObservable.add(() => engine.disableScissor()),
    ];
    render();
    for (const observer of observers) observer.remove();
  };
  const draw = () => {
    render();
    copy.drawImage(canvas, 0, 0);
    return copy.getImageData(0, 0, width, height).data;
  };
  return { engine, scene, camera, sun, draw, drawUnread, width, height };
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
    paintPlain: (material) => new PlainColor(material),
    loadBench: () => import("../../bench/in-page.js"),
    loadHavok: () => createHavok({ locateFile: () => havokUrl }),
    createOwnWorker: () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
  },
});
