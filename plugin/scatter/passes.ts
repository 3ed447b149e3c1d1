/** Makes the plants' shaders ready for every pass that draws them, before a frame needs them. */
import type { FrameGraphGlowLayerTask } from "@babylonjs/core/FrameGraph/Tasks/Layers/glowLayerTask.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { ObjectRenderer } from "@babylonjs/core/Rendering/objectRenderer.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { WorldError } from "../../src/base/errors.js";
import { inCameraPasses, inPass } from "../cameras.js";
import type { LookParts } from "../look.js";
import { Timeout } from "../timeout.js";
import { FoliageMesh } from "./foliage-mesh.js";
import { TIMEOUT_MS } from "./model-loader.js";
import { PassShaders } from "./pass-shaders.js";

/** Meshes with the same key get the same shaders. */
function shaderKeyOf(mesh: Mesh): string {
  return [mesh.material?.uniqueId, mesh.hasVertexAlpha, ...mesh.getVerticesDataKinds()].join();
}

type Renderer = Pick<ObjectRenderer, "renderList" | "renderPassId" | "customIsReadyFunction">;

/**
 * Those that draw the whole scene with a shader of their own, as depth maps, the geometry buffer and effect layers do.
 * `scene.objectRenderers` would not do: each effect layer leaves one there for good, which throws once the layer is disposed.
 */
function otherRenderersOf(scene: Scene): Renderer[] {
  const targets = scene.textures.filter(
    (texture): texture is RenderTargetTexture => "renderPassId" in texture,
  );
  const layers = (scene.frameGraph?.tasks ?? [])
    .filter((task): task is FrameGraphGlowLayerTask => "objectRendererForLayer" in task)
    .map(({ layer }) => layer.objectRenderer);
  return [...targets, ...layers].filter(
    ({ renderList, customIsReadyFunction }: Renderer) =>
      customIsReadyFunction !== undefined && (renderList ?? scene.meshes) === scene.meshes,
  );
}

function fail(log: string): never {
  throw new WorldError("job-failed", `A shader of the plants did not compile: ${log}`);
}

export class Passes {
  readonly #scene: Scene;
  readonly #warn: (message: string) => void;
  readonly #shaders: PassShaders;
  /** One lasting mesh for each shader, which also keeps Babylon from dropping it. */
  readonly #samples = new Map<string, Mesh>();
  #timeout: Timeout | undefined;
  #hasWarned = false;

  constructor(parts: LookParts) {
    this.#scene = parts.scene;
    this.#shaders = new PassShaders((error) => parts.report(error));
    this.#warn = (message) => parts.warn(message);
  }

  /** A mesh that lasts as long as the stream may stand for others. Add those that cast shadows first. */
  add(mesh: Mesh, isLasting: boolean): void {
    if (mesh instanceof FoliageMesh && mesh.template.fades) this.#shaders.add(mesh);
    const key = isLasting && shaderKeyOf(mesh);
    if (key && !this.#samples.has(key)) this.#samples.set(key, mesh);
  }

  /** Chooses its shaders, which the frame would otherwise do, and starts compiling if need be. Says whether they are ready. */
  prime(mesh: Mesh, onFailure?: (log: string) => void): boolean {
    const scene = this.#scene;
    const inPictures = inCameraPasses(scene, () => {
      // This asks the shadow generators that list the mesh too.
      if (mesh.isReady(true, mesh.hasThinInstances)) return true;
      const { effect } = mesh.subMeshes[0];
      const error = effect?.allFallbacksProcessed() && effect.getCompilationError();
      if (error) onFailure?.(error);
      return false;
    });
    // The geometry buffer is never ready for such a material.
    const others = mesh.material?.disableDepthWrite ? [] : otherRenderersOf(scene);
    const inOthers = others.map((renderer) =>
      inPass(scene, renderer.renderPassId, () => renderer.customIsReadyFunction(mesh, 1, true)),
    );
    return [...inPictures, ...inOthers].every(Boolean);
  }

  /** A shader also waits for the game's own textures, which may never come, so this says yes in the end. */
  areReady(): boolean {
    let areReady = true;
    for (const mesh of this.#samples.values())
      areReady = (mesh.isDisposed() || this.prime(mesh, fail)) && areReady;
    if (areReady) this.#timeout = undefined;
    else if (!(this.#timeout ??= new Timeout(TIMEOUT_MS)).hasExpired()) return false;
    else if (!this.#hasWarned) {
      this.#hasWarned = true;
      this.#warn("the plants' shaders are not ready after 30 s. Is a texture of the scene still loading?");
    }
    return true;
  }

  dispose(): void {
    this.#shaders.dispose();
  }
}
