/** Gives the prepass and the geometry buffer the right velocities and depths for meshes that show things which never move. */
import { Matrix } from "@babylonjs/core/Maths/math.vector.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";

interface ViewHistory {
  frameId: number;
  readonly previous: Matrix;
  readonly current: Matrix;
}

/** By the drawing camera, or else the scene, and then by render pass. */
const histories = new WeakMap<object, Map<number, ViewHistory>>();

/** The same as this frame's if the pass did not draw in the last. */
function previousViewProjectionOf(scene: Scene): Matrix {
  const viewer = scene.activeCamera ?? scene;
  const pass = scene.getEngine().currentRenderPassId;
  const byPass = histories.get(viewer) ?? new Map<number, ViewHistory>();
  const history = byPass.get(pass) ?? { frameId: NaN, previous: new Matrix(), current: new Matrix() };
  const frameId = scene.getFrameId();
  if (history.frameId !== frameId) {
    const transform = scene.getTransformMatrix();
    history.previous.copyFrom(history.frameId === frameId - 1 ? history.current : transform);
    history.current.copyFrom(transform);
    history.frameId = frameId;
    histories.set(viewer, byPass.set(pass, history));
  }
  return history.previous;
}

/**
 * Babylon remembers the matrices with which it last drew a mesh. For a pooled mesh those are of another place, and for a new one
 * the geometry buffer takes the origin.
 */
export function holdStill(mesh: Mesh): void {
  const scene = mesh.getScene();
  mesh.onBeforeDrawObservable.add(() => {
    const [subMesh] = mesh.subMeshes;
    const { effect } = subMesh;
    // The geometry buffer draws cut-out meshes without writing depth, so far leaves would cover near ones.
    if (effect?.name === "geometry" && !subMesh.getMaterial()?.needAlphaBlendingForMesh(mesh))
      scene.getEngine().setDepthWrite(true);
    if (!scene.needsPreviousWorldMatrices) return;
    effect?.setMatrix("previousWorld", mesh.getWorldMatrix());
    effect?.setMatrix("previousViewProjection", previousViewProjectionOf(scene));
  });
}
