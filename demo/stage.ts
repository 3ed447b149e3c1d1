/** The engine, the scene, its physics and its light: all that a game has before it adds the world. */
import {
  CascadedShadowGenerator,
  Color3,
  DirectionalLight,
  Engine,
  FreeCamera,
  HavokPlugin,
  HemisphericLight,
  PointLight,
  Scene,
  ShadowGenerator,
  Vector3,
  WebGPUEngine,
  type AbstractEngine,
} from "@babylonjs/core";
import createHavok from "@babylonjs/havok";
import havokUrl from "@babylonjs/havok/lib/esm/HavokPhysics.wasm?url";
import type { QualityLevel, World } from "babylon-worldstream";
import { createSky, HAZE, tintSky } from "./sky.js";

const GRAVITY = new Vector3(0, -9.81, 0);
const SUNLIGHT = new Vector3(0.82, -0.5, -0.2);
const FAR_SHADOWS = { mapSize: 2048, numCascades: 4, lambda: 0.985, shadowMaxZ: 2500 };
const NEAR_SHADOWS = { mapSize: 1024, numCascades: 2, lambda: 0.7, shadowMaxZ: 110 };
const SKYLIGHT = 0.66;
const NOON_SUN = new Color3(1, 0.91, 0.75);
const DUSK_SUN = new Color3(0.6, 0.3, 0.16);
/** Multiplies the sky and the haze. */
const DUSK_TINT = new Color3(0.62, 0.42, 0.46);

export interface Stage {
  readonly scene: Scene;
  readonly camera: FreeCamera;
  readonly shadows: CascadedShadowGenerator;
  /** Under a roof the skylight fades and the helmet lamp comes up. Under water the haze closes in, and takes its colour. */
  adjustEyes(world: World, seconds: number): void;
  /** Shadows are most of the work on a weak GPU, so the low level draws few. */
  setQuality(level: QualityLevel): void;
  /** From 0, which is broad day, to 1. */
  setDusk(share: number): void;
  /** Thickens the haze so that the ground's edge is never seen. */
  setViewDistance(distance: number): void;
}

async function createEngine(canvas: HTMLCanvasElement, wantsWebGpu: boolean): Promise<AbstractEngine> {
  if (!wantsWebGpu || !(await WebGPUEngine.IsSupportedAsync)) return new Engine(canvas, true);
  const engine = new WebGPUEngine(canvas, { antialias: true });
  await engine.initAsync();
  return engine;
}

function createSun(scene: Scene, direction: Vector3): CascadedShadowGenerator {
  const sun = new DirectionalLight("sun", direction, scene);
  sun.diffuse = NOON_SUN;
  sun.intensity = 3.9;

  const shadows = new CascadedShadowGenerator(2048, sun);
  shadows.stabilizeCascades = true;
  shadows.usePercentageCloserFiltering = true;
  shadows.filteringQuality = ShadowGenerator.QUALITY_MEDIUM;
  shadows.bias = 0.002;
  shadows.normalBias = 0.02;
  return Object.assign(shadows, FAR_SHADOWS);
}

export async function createStage(
  canvas: HTMLCanvasElement,
  wantsWebGpu: boolean,
  sunlight = SUNLIGHT,
): Promise<Stage> {
  const [engine, havok] = await Promise.all([
    createEngine(canvas, wantsWebGpu),
    createHavok({ locateFile: () => havokUrl }),
  ]);
  addEventListener("resize", () => engine.resize());

  const scene = new Scene(engine);
  scene.skipPointerDownPicking = scene.skipPointerUpPicking = true;
  scene.enablePhysics(GRAVITY, new HavokPlugin(true, havok));
  scene.fogMode = Scene.FOGMODE_EXP2;
  scene.fogColor = HAZE;
  scene.imageProcessingConfiguration.contrast = 1.1;

  const camera = new FreeCamera("eyes", Vector3.Zero(), scene);
  camera.fov = 0.95;
  camera.minZ = 0.15;
  const skylight = new HemisphericLight("skylight", Vector3.Up(), scene);
  skylight.diffuse = new Color3(0.68, 0.81, 1);
  // Light bounced off sunlit ground keeps the undersides of crowns from going black.
  skylight.groundColor = new Color3(0.46, 0.45, 0.3);
  skylight.specular = Color3.Black();
  skylight.intensity = SKYLIGHT;
  let shelter = 0;
  const lamp = new PointLight("lamp", new Vector3(0.5, 1.8, -3.6), scene);
  lamp.parent = camera;
  lamp.diffuse = new Color3(1, 0.85, 0.65);
  lamp.specular = Color3.Black();
  lamp.intensity = 0;
  const sky = createSky(scene, sunlight.normalizeToNew().negate());
  const shadows = createSun(scene, sunlight.normalizeToNew());
  let tint = Color3.White();

  return {
    scene,
    camera,
    shadows,
    adjustEyes(world, seconds) {
      const { x, y, z } = camera.position;
      shelter += (Number(world.heightAt(x, z) > y) - shelter) * Math.min(2 * seconds, 1);
      skylight.intensity = SKYLIGHT * (1 - 0.7 * shelter) * tint.r;
      lamp.intensity = 330 * shelter;
    },
    setQuality(level) {
      Object.assign(shadows, level === "low" ? NEAR_SHADOWS : FAR_SHADOWS);
    },
    setDusk(share) {
      tint = Color3.Lerp(Color3.White(), DUSK_TINT, share);
      shadows.getLight().diffuse = Color3.Lerp(NOON_SUN, DUSK_SUN, share);
      tintSky(sky, tint);
      scene.fogColor = HAZE.multiply(tint);
      scene.clearColor = scene.fogColor.toColor4();
    },
    setViewDistance(distance) {
      camera.maxZ = distance * 1.6;
      sky.scaling.setAll(distance * 1.5);
      scene.fogDensity = 1.1 / distance;
    },
  };
}
