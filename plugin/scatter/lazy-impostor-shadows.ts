/** Stands in for `ImpostorShadows` until a shadow map first asks for impostors. They cast nothing while its code is on the way. */
import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import type { ShadowDepthWrapper } from "@babylonjs/core/Materials/shadowDepthWrapper.js";
import type { WorldError } from "../../src/base/errors.js";
import { loadModule } from "../../src/base/load-module.js";
import type { Impostors } from "./impostors.js";

export function castImpostors(
  material: Material,
  impostors: Impostors,
  report: (error: WorldError) => void,
): { dispose(): void } {
  let [isAsked, isDisposed] = [false, false];
  const standIn = {
    standalone: true,
    isReadyForSubMesh(): boolean {
      if (isAsked) return false;
      isAsked = true;
      loadModule("the shadows of far trees", () => import("./impostor-shadows.js")).then(
        ({ ImpostorShadows }) => isDisposed || new ImpostorShadows(material, impostors),
        report,
      );
      return false;
    },
    _invalidateVertexBuffers: () => undefined,
    dispose: () => undefined,
  };
  material.shadowDepthWrapper = standIn as unknown as ShadowDepthWrapper;
  return {
    dispose() {
      isDisposed = true;
      material.shadowDepthWrapper?.dispose();
    },
  };
}
