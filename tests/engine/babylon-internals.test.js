/** Pins the private names in `babylon-internals.ts`. */
import {
  CreateBox,
  FreeCamera,
  NullEngine,
  Ray,
  Scene,
  ScenePerformancePriority,
  StandardMaterial,
  Texture,
  Vector3,
} from "@babylonjs/core";
import { expect, it, onTestFinished } from "vitest";
import {
  areActiveMeshesFrozen,
  forgetCollisionPoints,
  forgetMaterial,
  forgetWireframe,
  ignorePerformancePriority,
  isSrgbBuffer,
  keepDrawLists,
  markDispatched,
  pickedPointsOf,
  preventFreezing,
  replaceEffects,
  subMeshListsOf,
  withActiveCamera,
} from "../../plugin/babylon-internals.ts";
import "../support/stage.js";

function createScene() {
  const engine = new NullEngine();
  onTestFinished(() => engine.dispose());
  const scene = new Scene(engine);
  return { scene, camera: new FreeCamera("camera", new Vector3(0, 2, 0), scene) };
}

/** Two boxes in view, each with a material of its own, and a frame that says which of them it drew. */
async function createBoxes(priority = ScenePerformancePriority.BackwardCompatible, prepare) {
  const { scene, camera } = createScene();
  scene.performancePriority = priority;
  let names = [];
  const boxes = ["first", "second"].map((name) => {
    const box = Object.assign(CreateBox(name, {}, scene), { material: new StandardMaterial(name, scene) });
    box.position.set(0, 2, 5);
    box.onBeforeDrawObservable.add(() => names.push(name));
    return box;
  });
  prepare?.(boxes[0]);
  const drawn = () => {
    names = [];
    scene.render();
    return names.sort();
  };
  await scene.whenReadyAsync();
  drawn();
  return { scene, camera, boxes, drawn };
}

it("reaches a frozen scene's lists, and keeps them through a disposal", async () => {
  const { scene, camera, boxes, drawn } = await createBoxes();
  expect(areActiveMeshesFrozen(scene)).toBe(false);
  await new Promise((resolve) => scene.freezeActiveMeshes(false, resolve));
  expect(areActiveMeshesFrozen(scene)).toBe(true);
  expect(subMeshListsOf(scene.renderingManager).map(({ length }) => length)).toEqual([2, 0, 0, 0]);
  camera.rotation.y = Math.PI;
  keepDrawLists(scene, () => boxes[0].dispose());
  expect([drawn(), scene.blockfreeActiveMeshesAndRenderingGroups]).toEqual([["second"], false]);
});

it("lets a submesh into an aggressive scene's list again", async () => {
  const { boxes, drawn } = await createBoxes(ScenePerformancePriority.Aggressive);
  markDispatched(boxes[0].subMeshes[0], false);
  expect(drawn()).toEqual(["first", "first", "second"]);
});

it("keeps an aggressive scene from freezing a mesh and a material", async () => {
  const { boxes, drawn } = await createBoxes(ScenePerformancePriority.Aggressive, (box) => {
    preventFreezing(box);
    ignorePerformancePriority(box.material);
  });
  expect(boxes.map(({ material }) => material.isFrozen)).toEqual([false, true]);
  for (const box of boxes) box.setEnabled(false);
  expect(drawn()).toEqual(["second"]);
});

it("makes a frozen mesh choose its shader again", async () => {
  const { boxes, drawn } = await createBoxes(ScenePerformancePriority.Aggressive);
  drawn();
  for (const box of boxes) box.resetDrawCache();
  forgetMaterial(boxes[0]);
  expect(drawn()).toEqual(["first"]);
});

it("sees the shaders that a material and a depth renderer choose", async () => {
  const chosen = new Set();
  const { scene, drawn } = await createBoxes(undefined, ({ subMeshes }) =>
    replaceEffects(subMeshes[0], (effect) => chosen.add(effect.name) && effect),
  );
  scene.enableDepthRenderer();
  await scene.whenReadyAsync(true);
  drawn();
  expect(chosen).toEqual(new Set(["default", "depth"]));
});

it("lends the scene an active camera", () => {
  const { scene, camera } = createScene();
  scene.activeCamera = null;
  expect([withActiveCamera(camera, () => scene.activeCamera === camera), scene.activeCamera]).toEqual([
    true,
    null,
  ]);
});

it("tells a texture that the GPU decodes", () => {
  const texture = new Texture("bricks.png", createScene().scene);
  expect([isSrgbBuffer(texture), isSrgbBuffer(undefined)]).toEqual([false, false]);
  texture.getInternalTexture()._useSRGBBuffer = true;
  // Babylon hands the flag on by itself, so this fails if it reads another name.
  expect([isSrgbBuffer(texture), texture.gammaSpace]).toEqual([true, false]);
});

it("reaches the points that picking reads", () => {
  const box = CreateBox("box", { size: 2 }, createScene().scene);
  const ray = new Ray(new Vector3(0.1, 0.2, -5), Vector3.Forward());
  expect(box.intersects(ray).distance).toBeCloseTo(4);
  for (const point of pickedPointsOf(box.geometry)) point.z /= 2;
  expect(box.intersects(ray).distance).toBeCloseTo(4.5);
});

it("makes collisions take the points afresh", () => {
  const { scene } = createScene();
  const wall = Object.assign(CreateBox("wall", { size: 4 }, scene), { checkCollisions: true });
  const walker = CreateBox("walker", {}, scene);
  const walk = () => {
    walker.position.set(0, 0, -5);
    for (const mesh of [wall, walker]) mesh.computeWorldMatrix(true);
    walker.moveWithCollisions(new Vector3(0, 0, 4));
    return walker.position.z;
  };
  expect(walk()).toBeCloseTo(-2.5, 1);
  for (const point of pickedPointsOf(wall.geometry)) point.z /= 2;
  expect(walk()).toBeCloseTo(-2.5, 1);
  forgetCollisionPoints(wall.subMeshes[0]);
  expect(walk()).toBeCloseTo(-1.5, 1);
});

it("makes a wireframe take its lines afresh", () => {
  const { scene } = createScene();
  const box = CreateBox("box", {}, scene);
  const linesOf = () => box.subMeshes[0]._getLinesIndexBuffer(box.getIndices(), scene.getEngine());
  const lines = linesOf();
  expect(linesOf()).toBe(lines);
  forgetWireframe(box.subMeshes[0]);
  expect(linesOf()).not.toBe(lines);
});
