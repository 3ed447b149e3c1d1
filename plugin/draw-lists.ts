/**
 * Babylon stops choosing which meshes to draw under `freezeActiveMeshes`, never drops one under the aggressive performance
 * priority, and finds no new one with a selection octree. A stream's meshes come and go, so their part of those lists is kept here.
 * The game's part stays as Babylon has it.
 */
import type { Camera } from "@babylonjs/core/Cameras/camera.pure.js";
import type { FrameGraphTask } from "@babylonjs/core/FrameGraph/frameGraphTask.js";
import type { FrameGraphCullObjectsTask } from "@babylonjs/core/FrameGraph/Tasks/Misc/cullObjectsTask.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.pure.js";
import type { IObserver } from "@babylonjs/core/Misc/observable.pure.js";
import type { SmartArray } from "@babylonjs/core/Misc/smartArray.js";
import type { RenderingManager } from "@babylonjs/core/Rendering/renderingManager.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import {
  areActiveMeshesFrozen,
  forgetMaterial,
  keepDrawLists,
  markDispatched,
  preventFreezing,
  subMeshListsOf,
} from "./babylon-internals.js";
import { drawingTasksOf, frustumOf } from "./cameras.js";

/** A scene, or a frame graph's object renderer. */
interface Renderer {
  readonly renderingManager: RenderingManager;
  getActiveMeshes(): SmartArray<AbstractMesh>;
}

const listsByScene = new WeakMap<Scene, DrawLists>();

function isCullTask(task: FrameGraphTask): task is FrameGraphCullObjectsTask {
  return task.getClassName() === "FrameGraphCullObjectsTask" && !task.disabled;
}

function retain<Item>(list: SmartArray<Item>, isKept: (item: Item) => boolean): void {
  let length = 0;
  for (let index = 0; index < list.length; index++) {
    if (isKept(list.data[index])) list.data[length++] = list.data[index];
  }
  list.length = length;
}

function renderersOf(scene: Scene): Renderer[] {
  return [scene, ...drawingTasksOf(scene).map(({ objectRenderer }) => objectRenderer)];
}

/** For one of the game's meshes whose submeshes have been made anew: each takes the place of the old one with its index. */
export function replaceSubMeshes(mesh: Mesh, old: readonly SubMesh[]): void {
  forgetMaterial(mesh);
  for (const { renderingManager } of renderersOf(mesh.getScene())) {
    for (const { data, length } of subMeshListsOf(renderingManager)) {
      for (let at = 0; at < length; at++) {
        const index = old.indexOf(data[at]);
        if (index >= 0) markDispatched((data[at] = mesh.subMeshes[index]), true);
      }
    }
  }
}

/** It listens to the scene for as long as it has a mesh. */
export class DrawLists {
  readonly #scene: Scene;
  /** The hidden ones too. */
  readonly #meshes = new Set<AbstractMesh>();
  readonly #observers: IObserver[];
  /** The list of the scene's octree that holds them all. */
  #dynamicContent: AbstractMesh[] | undefined;

  private constructor(scene: Scene) {
    this.#scene = scene;
    this.#observers = [
      scene.onBeforeCameraRenderObservable.add((camera) => this.#beforeCamera(camera)),
      scene.onBeforeRenderTargetsRenderObservable.add(() => this.#beforeGraph()),
    ];
  }

  /** Until it is disposed, the mesh is drawn whenever it is enabled and visible, and at no other time. */
  static add(mesh: AbstractMesh): void {
    const scene = mesh.getScene();
    const lists = listsByScene.get(scene) ?? new DrawLists(scene);
    listsByScene.set(scene, lists);
    lists.#meshes.add(mesh);
    lists.#dynamicContent?.push(mesh);
    preventFreezing(mesh);
    const dispose = mesh.dispose.bind(mesh);
    mesh.dispose = (...options) => lists.#dispose(mesh, () => dispose(...options));
  }

  #dispose(mesh: AbstractMesh, dispose: () => void): void {
    const scene = this.#scene;
    if (!this.#meshes.delete(mesh)) return;
    if (this.#meshes.size === 0) {
      for (const observer of this.#observers) observer.remove(true);
      listsByScene.delete(scene);
    }
    scene.selectionOctree?.removeMesh(mesh);
    if (!areActiveMeshesFrozen(scene)) return dispose();
    // Babylon would freeze anew, and so lose those of the game's meshes that are out of view just now.
    keepDrawLists(scene, dispose);
    for (const renderer of renderersOf(scene)) this.#takeOut(renderer, (other) => other === mesh);
  }

  /** Babylon's own choice comes after this. */
  #beforeCamera(camera: Camera): void {
    const scene = this.#scene;
    this.#joinOctree();
    // Babylon fills a frozen list anew when it is empty.
    if (areActiveMeshesFrozen(scene) && scene.getActiveMeshes().length > 0) {
      this.#replace(scene, this.#seenBy(camera, this.#meshes, scene.frustumPlanes));
    } else if (scene.renderingManager.maintainStateBetweenFrames) {
      this.#replace(scene, []);
    }
  }

  #beforeGraph(): void {
    const scene = this.#scene;
    if (!scene.frameGraph || !areActiveMeshesFrozen(scene)) return;
    for (const { camera, objectList, outputObjectList } of scene.frameGraph.tasks.filter(isCullTask)) {
      const others = (outputObjectList.meshes ?? scene.meshes).filter((mesh) => !this.#meshes.has(mesh));
      outputObjectList.meshes = [...others, ...this.#seenBy(camera, objectList.meshes ?? this.#meshes)];
    }
    for (const { camera, objectList, objectRenderer } of drawingTasksOf(scene))
      this.#replace(objectRenderer, this.#seenBy(camera, objectList.meshes ?? this.#meshes));
  }

  #joinOctree(): void {
    const content = this.#scene.selectionOctree?.dynamicContent;
    if (content === this.#dynamicContent) return;
    this.#dynamicContent = content;
    for (const mesh of this.#meshes) if (!content?.includes(mesh)) content?.push(mesh);
  }

  #seenBy(camera: Camera, candidates: Iterable<AbstractMesh>, planes = frustumOf(camera)): AbstractMesh[] {
    const seen: AbstractMesh[] = [];
    for (const mesh of candidates) {
      if (!this.#meshes.has(mesh) || !mesh.isEnabled() || !mesh.isVisible) continue;
      if (mesh.visibility <= 0 || (mesh.layerMask & camera.layerMask) === 0) continue;
      mesh.computeWorldMatrix();
      if (this.#scene.skipFrustumClipping || mesh.alwaysSelectAsActiveMesh || mesh.isInFrustum(planes))
        seen.push(mesh);
    }
    return seen;
  }

  #replace(renderer: Renderer, seen: readonly AbstractMesh[]): void {
    this.#takeOut(renderer, (mesh) => this.#meshes.has(mesh));
    for (const { subMeshes } of this.#meshes) subMeshes?.forEach((subMesh) => markDispatched(subMesh, false));
    for (const mesh of seen) {
      renderer.getActiveMeshes().push(mesh);
      for (const subMesh of mesh.subMeshes) renderer.renderingManager.dispatch(subMesh, mesh);
    }
  }

  #takeOut(renderer: Renderer, isTaken: (mesh: AbstractMesh) => boolean): void {
    retain(renderer.getActiveMeshes(), (mesh) => !isTaken(mesh));
    for (const list of subMeshListsOf(renderer.renderingManager)) {
      retain(list, (subMesh) => !isTaken(subMesh.getMesh()));
      // Disposing any mesh clears these marks, and what stays in a list must not enter it twice.
      list.forEach((subMesh) => markDispatched(subMesh, true));
    }
  }
}
