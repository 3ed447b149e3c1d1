import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { WorldError } from "../src/base/errors.js";
import { inCameraPasses } from "./cameras.js";
import type { ChunkMesh } from "./surface/chunk-mesh.js";
import { Timeout } from "./timeout.js";

/** A shader also waits for the game's own textures, such as the environment's, which may never come. */
const TIMEOUT_MS = 30_000;

/** Knows whether meshes can be drawn, and makes sure that nobody waits for that for ever. */
export class ShaderGate {
  /** Whether any mesh has been drawable yet. */
  hasOpened = false;
  readonly #subject: string;
  #timeout: Timeout | undefined;
  #hasWarned = false;

  constructor(subject = "terrain") {
    this.#subject = subject;
  }

  /** Starts compiling if need be. */
  isOpenFor(mesh: Mesh & Partial<Pick<ChunkMesh, "textures">>, water: Mesh | undefined): boolean {
    const [isGroundReady, isWaterReady] = [isReady(mesh), isReady(water)];
    if (isGroundReady && isWaterReady && mesh.textures?.isComplete !== false) {
      this.hasOpened = true;
      this.#timeout = undefined;
      return true;
    }
    if (!(this.#timeout ??= new Timeout(TIMEOUT_MS)).hasExpired()) return false;
    if (!this.#hasWarned) {
      Logger.Warn(
        `worldstream: the ${this.#subject}'s shader is not ready after 30 s. Is a texture of the scene still loading?`,
      );
    }
    return (this.#hasWarned = true);
  }
}

/** Choosing its shader for the cameras' passes now spares the frame that work. */
function isReady(mesh: Mesh | undefined): boolean {
  return !mesh || inCameraPasses(mesh.getScene(), () => mesh.isReady(true)).every(Boolean);
}

export function throwIfShaderFailed(mesh: Mesh): void {
  for (const effect of inCameraPasses(mesh.getScene(), () => mesh.subMeshes[0]?.effect)) {
    const error = effect?.allFallbacksProcessed() && effect.getCompilationError();
    if (error) throw new WorldError("job-failed", `The terrain's shader did not compile: ${error}`);
  }
}
