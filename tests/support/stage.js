/** A NullEngine scene with real Havok, disposed after each test. */
import {
  FreeCamera,
  HavokPlugin,
  Logger,
  NullEngine,
  PhysicsBody,
  PhysicsCharacterController,
  PhysicsMotionType,
  PhysicsShapeSphere,
  Scene,
  TransformNode,
  Vector3,
} from "@babylonjs/core";
import { onTestFinished, vi } from "vitest";
import { World, WorldStream } from "../../plugin/index.ts";
import { loadHavok } from "./havok.js";

export const STEP = 1 / 60;
export const GRAVITY = new Vector3(0, -9.81, 0);

Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;

export function captureWarnings() {
  const spy = vi.spyOn(Logger, "Warn").mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.map(([message]) => message);
}

/** `definition` may be the list of `World.create`'s arguments. Pass `stream: false` to make the stream yourself. */
export async function createStage(definition, settings = {}) {
  const { physics = true, camera = false, rightHanded = false, stream = {}, engineOptions } = settings;
  const engine = new NullEngine({ renderWidth: 640, renderHeight: 360, ...engineOptions });
  onTestFinished(() => engine.dispose());
  const scene = new Scene(engine, settings.sceneOptions);
  scene.useRightHandedSystem = rightHanded;
  scene.useConstantAnimationDeltaTime = true;
  const havok = await loadHavok();
  const world = await World.create(...[definition].flat());

  const stage = { engine, scene, world, havok };
  stage.enablePhysics = (parameters = settings.havok) =>
    scene.enablePhysics(GRAVITY, new HavokPlugin(false, havok, parameters));
  if (physics) stage.enablePhysics();
  if (camera) stage.camera = new FreeCamera("camera", new Vector3(0, world.heightAt(0, 0) + 2, 0), scene);
  if (stream) stage.stream = new WorldStream(scene, world, { viewDistance: 100, workers: 0, ...stream });

  /** Renders where there is a camera. Otherwise it only steps physics, as a bare server would. */
  stage.step = (count = 1, afterEach) => {
    for (let done = 0; done < count; done++) {
      if (scene.activeCamera) scene.render();
      else scene.getPhysicsEngine()._step(STEP);
      afterEach?.(done);
    }
  };
  stage.addBody = (position, shape) => {
    const node = new TransformNode("body", scene);
    node.position.copyFrom(position);
    const body = new PhysicsBody(node, PhysicsMotionType.DYNAMIC, false, scene);
    body.shape = shape;
    return body;
  };
  stage.addBall = (position, radius = 0.5) =>
    stage.addBody(position, new PhysicsShapeSphere(Vector3.Zero(), radius, scene));
  stage.above = (x, z, height) => new Vector3(x, world.heightAt(x, z) + height, z);
  stage.clearance = ({ x, y, z }) => y - world.heightAt(x, z);
  stage.havokHeightAt = (x, z) => {
    const hit = scene.getPhysicsEngine().raycast(stage.above(x, z, 20), stage.above(x, z, -20));
    return hit.hasHit ? hit.hitPointWorld.y : NaN;
  };
  stage.addCharacter = (position, options = { capsuleHeight: 1.8, capsuleRadius: 0.4 }) =>
    new PhysicsCharacterController(position, options, scene);
  /** One step of walking under gravity. Returns whether the character had ground under it. */
  stage.walk = (character, alongX = 0, alongZ = 0) => {
    const support = character.checkSupport(STEP, Vector3.Down());
    const isSupported = support.supportedState === 2;
    const { x, y, z } = support.averageSurfaceNormal;
    const rise = isSupported ? -(alongX * x + alongZ * z) / y : character.getVelocity().y + GRAVITY.y * STEP;
    character.setVelocity(new Vector3(alongX, rise, alongZ));
    character.integrate(STEP, support, GRAVITY);
    return isSupported;
  };
  return stage;
}
