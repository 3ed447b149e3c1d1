/** Pins the private names in `babylon-internals.ts`. */
import { CreateBox, FreeCamera, NullEngine, Ray, Scene, Texture, Vector3 } from "@babylonjs/core";
import { expect, it, onTestFinished } from "vitest";
import {
  depthFormatOf,
  DEPTH_FORMATS,
  forgetCollisionPoints,
  forgetWireframe,
  isSrgbBuffer,
  pickedPointsOf,
} from "../../plugin/babylon-internals.ts";
import "../support/stage.js";

function createScene() {
  const engine = new NullEngine();
  onTestFinished(() => engine.dispose());
  const scene = new Scene(engine);
  return { scene, camera: new FreeCamera("camera", new Vector3(0, 2, 0), scene) };
}

it("tells a depth renderer's pass and format", () => {
  const { scene, camera } = createScene();
  Object.assign(scene.getEngine().getCaps(), { textureFloatRender: true });
  const formats = [
    [false, false],
    [true, false],
    [false, true],
  ].map(([isNonLinear, isViewZ]) => {
    const renderer = scene.enableDepthRenderer(camera, isNonLinear, true, undefined, isViewZ);
    const format = depthFormatOf(scene, renderer.getDepthMap().renderPassId);
    scene.disableDepthRenderer(camera);
    return format;
  });
  expect(formats).toEqual([DEPTH_FORMATS.linear, DEPTH_FORMATS.nonLinear, DEPTH_FORMATS.viewZ]);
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
