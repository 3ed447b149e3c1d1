/** The cameras that a scene draws with. Under a frame graph its tasks have them, and `scene.activeCamera` is null. */
import type { Camera } from "@babylonjs/core/Cameras/camera.pure.js";
import type { FrameGraphObjectRendererTask } from "@babylonjs/core/FrameGraph/Tasks/Rendering/objectRendererTask.js";
import { Frustum } from "@babylonjs/core/Maths/math.frustum.js";
import type { Plane } from "@babylonjs/core/Maths/math.plane.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { withActiveCamera } from "./babylon-internals.js";

const lastCameras = new WeakMap<Scene, readonly Camera[]>();

/**
 * The tasks of the scene's frame graph that draw meshes, the main one first. `findMainCamera` would not do: it knows one camera
 * of a split screen, and none while culling has left no mesh to draw.
 */
export function drawingTasksOf(scene: Scene): FrameGraphObjectRendererTask[] {
  // By their members, so that games without a frame graph do not bundle the class.
  const tasks = (scene.frameGraph?.tasks ?? []).filter(
    (task): task is FrameGraphObjectRendererTask => "isMainObjectRenderer" in task && !task.disabled,
  );
  return tasks
    .filter((task) => task.camera)
    .reverse()
    .sort((a, b) => Number(b.isMainObjectRenderer) - Number(a.isMainObjectRenderer));
}

/** The main one first. Empty while the scene has none. */
export function camerasOf(scene: Scene): readonly Camera[] {
  const tasks = drawingTasksOf(scene);
  if (tasks.length > 0) return [...new Set(tasks.map(({ camera }) => camera))];
  const { activeCamera, activeCameras } = scene;
  return activeCameras?.length ? [...activeCameras] : activeCamera ? [activeCamera] : [];
}

/** While the scene has no camera, as while a frame graph is being built, these are the last that it had. */
export function latestCamerasOf(scene: Scene): readonly Camera[] {
  const cameras = camerasOf(scene);
  if (cameras.length === 0) return lastCameras.get(scene)?.filter((camera) => !camera.isDisposed()) ?? [];
  lastCameras.set(scene, cameras);
  return cameras;
}

/** The camera that is drawing. Between draws it is the main one. */
export function drawingCameraOf(scene: Scene): Camera | undefined {
  return scene.activeCamera ?? latestCamerasOf(scene).at(0);
}

/** The camera that a pointer aims through. Under a frame graph, `activeCamera` is at most one that has just been made. */
export function pointerCameraOf(scene: Scene): Camera | undefined {
  const main = latestCamerasOf(scene).at(0);
  return scene.cameraToUseForPointers ?? (scene.frameGraph ? main : (scene.activeCamera ?? main));
}

export function frustumOf(camera: Camera): Plane[] {
  return Frustum.GetPlanes(camera.getViewMatrix().multiply(camera.getProjectionMatrix()));
}

/** Babylon keeps a mesh's shader per render pass. This runs the action in each pass that draws a camera's picture, or else once. */
export function inCameraPasses<Result>(scene: Scene, action: () => Result): Result[] {
  const tasks = drawingTasksOf(scene);
  if (tasks.length > 0) return tasks.map((task) => inTask(task, action));
  const passes = camerasOf(scene).map((camera) => (camera.outputRenderTarget ?? camera).renderPassId);
  return passes.length > 0 ? passes.map((pass) => inPass(scene, pass, action)) : [action()];
}

/** A task switches the lights' shadows as it draws. Babylon's own test of readiness sends these two events too. */
function inTask<Result>(
  { camera, objectRenderer: renderer }: FrameGraphObjectRendererTask,
  action: () => Result,
): Result {
  return inPass(camera.getScene(), renderer.renderPassId, () => {
    renderer.onBeforeRenderObservable.notifyObservers(0);
    try {
      return withActiveCamera(camera, action);
    } finally {
      renderer.onAfterRenderObservable.notifyObservers(0);
    }
  });
}

/** Runs the action as if this render pass were being drawn. */
export function inPass<Result>(scene: Scene, pass: number, action: () => Result): Result {
  const engine = scene.getEngine();
  const current = engine.currentRenderPassId;
  engine.currentRenderPassId = pass;
  try {
    return action();
  } finally {
    engine.currentRenderPassId = current;
  }
}
