import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { WorldError } from "../src/math/errors.js";
import type { ChunkMesh } from "./chunk-mesh.js";
import { Patience } from "./patience.js";

/** A shader also waits for the game's own textures, such as the environment's, which may never come. */
const PATIENCE_MS = 30_000;

/** Knows whether meshes can be drawn, and makes sure that nobody waits for that for ever. */
export class ShaderGate {
  /** Whether any mesh has been drawable yet. */
  hasOpened = false;
  readonly #subject: string;
  #patience: Patience | undefined;
  #hasWarned = false;

  constructor(subject = "terrain") {
    this.#subject = subject;
  }

  /** Starts compiling if need be. */
  isOpenFor(mesh: Mesh & Partial<Pick<ChunkMesh, "textures">>, water: Mesh | undefined): boolean {
    const isReady = (one: Mesh | undefined): boolean => !one || inCameraPass(one, () => one.isReady(true));
    const [isGroundReady, isWaterReady] = [isReady(mesh), isReady(water)];
    if (isGroundReady && isWaterReady && mesh.textures?.isComplete !== false) {
      this.hasOpened = true;
      this.#patience = undefined;
      return true;
    }
    if (!(this.#patience ??= new Patience(PATIENCE_MS)).hasRunOut()) return false;
    if (!this.#hasWarned) {
      Logger.Warn(
        `worldstream: the ${this.#subject}'s shader is not ready after 30 s. Is a texture of the scene still loading?`,
      );
    }
    return (this.#hasWarned = true);
  }
}

/** Babylon keeps a mesh's shader per render pass. Choosing it for the camera's pass now spares the frame that work. */
function inCameraPass<Result>(mesh: Mesh, action: () => Result): Result {
  const engine = mesh.getEngine();
  const pass = engine.currentRenderPassId;
  engine.currentRenderPassId = mesh.getScene().activeCamera?.renderPassId ?? pass;
  try {
    return action();
  } finally {
    engine.currentRenderPassId = pass;
  }
}

export function throwIfShaderFailed(mesh: Mesh): void {
  const effect = inCameraPass(mesh, () => mesh.subMeshes[0]?.effect);
  const error = effect?.allFallbacksProcessed() && effect.getCompilationError();
  if (error) throw new WorldError("job-failed", `The terrain's shader did not compile: ${error}`);
}
