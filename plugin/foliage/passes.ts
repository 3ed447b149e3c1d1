/** Makes the plants' shaders ready for every pass that draws them, before a frame needs them. */
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { WorldError } from "../../src/math/errors.js";
import { depthPassesOf } from "../babylon-internals.js";
import type { LookParts } from "../look.js";
import { Patience } from "../patience.js";
import { FoliageMesh } from "./foliage-mesh.js";
import { PATIENCE_MS } from "./library.js";

/** Meshes with the same key get the same shaders. */
function shaderKeyOf(mesh: Mesh): string {
  return [mesh.material?.uniqueId, mesh.hasVertexAlpha, ...mesh.getVerticesDataKinds()].join();
}

function fail(log: string): never {
  throw new WorldError("job-failed", `A shader of the plants did not compile: ${log}`);
}

export class Passes {
  readonly #scene: Scene;
  readonly #warn: (message: string) => void;
  readonly #meshes = new Set<Mesh>();
  /** One lasting mesh for each shader, which also keeps Babylon from dropping it. */
  readonly #samples = new Map<string, Mesh>();
  #depthPasses: readonly number[] = [];
  #patience: Patience | undefined;
  #hasWarned = false;

  constructor(parts: LookParts) {
    this.#scene = parts.scene;
    this.#warn = (message) => parts.warn(message);
  }

  /** A mesh that lasts as long as the stream may stand for others. Add those that cast shadows first. */
  add(mesh: Mesh, isLasting: boolean): void {
    this.#meshes.add(mesh);
    mesh.onDisposeObservable.add(() => this.#meshes.delete(mesh));
    this.#joinDepthPasses(mesh);
    const key = isLasting && shaderKeyOf(mesh);
    if (key && !this.#samples.has(key)) this.#samples.set(key, mesh);
  }

  /** Follows the scene's depth renderers as they come and go. */
  refresh(): void {
    const [before, now] = [this.#depthPasses, depthPassesOf(this.#scene)];
    if (now.length === before.length && now.every((pass, index) => pass === before[index])) return;
    this.#depthPasses = now;
    for (const mesh of this.#meshes) this.#joinDepthPasses(mesh);
  }

  /** Chooses its shaders, which the frame would otherwise do, and starts compiling if need be. Says whether they are ready. */
  prime(mesh: Mesh, onFailure?: (log: string) => void): boolean {
    const scene = this.#scene;
    const engine = scene.getEngine();
    const current = engine.currentRenderPassId;
    const cameras = scene.activeCameras?.length ? scene.activeCameras : [scene.activeCamera];
    let isReady = true;
    try {
      for (const pass of [
        ...cameras.map((camera) => camera?.renderPassId ?? current),
        ...this.#depthPassesOf(mesh),
      ]) {
        engine.currentRenderPassId = pass;
        // This asks the shadow generators that list the mesh too.
        if (mesh.isReady(true, mesh.hasThinInstances)) continue;
        isReady = false;
        const { effect } = mesh.subMeshes[0];
        const error = effect?.allFallbacksProcessed() && effect.getCompilationError();
        if (error) onFailure?.(error);
      }
    } finally {
      engine.currentRenderPassId = current;
    }
    return isReady;
  }

  /** A shader also waits for the game's own textures, which may never come, so this says yes in the end. */
  areReady(): boolean {
    let areReady = true;
    for (const mesh of this.#samples.values())
      areReady = (mesh.isDisposed() || this.prime(mesh, fail)) && areReady;
    if (areReady) this.#patience = undefined;
    else if (!(this.#patience ??= new Patience(PATIENCE_MS)).hasRunOut()) return false;
    else if (!this.#hasWarned) {
      this.#hasWarned = true;
      this.#warn("the plants' shaders are not ready after 30 s. Is a texture of the scene still loading?");
    }
    return true;
  }

  /** Babylon's own depth shader knows nothing of fades, wind or impostors, so plants are drawn with their material. */
  #depthPassesOf(mesh: Mesh): readonly number[] {
    return mesh instanceof FoliageMesh && mesh.mould.fades ? this.#depthPasses : [];
  }

  #joinDepthPasses(mesh: Mesh): void {
    for (const pass of this.#depthPassesOf(mesh))
      mesh.setMaterialForRenderPass(pass, mesh.material ?? undefined);
  }
}
