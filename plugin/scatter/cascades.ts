/** Which plants are worth drawing into which cascade. Their meshes lie round the camera, so frustums cull few of them. */
import { Camera } from "@babylonjs/core/Cameras/camera.pure.js";
import type { CascadedShadowGenerator } from "@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.pure.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import { cascadeEndsOf } from "../babylon-internals.js";
import { drawingCameraOf } from "../cameras.js";
import { END_BLEND, SLACK } from "./fades.js";
import type { FoliageView } from "./foliage-view.js";

interface Plants extends AbstractMesh {
  readonly template: { readonly tier: string; readonly view: FoliageView };
  readonly nearest: number;
  readonly tallest: number;
}

/** A plant lower than this many texels leaves a blot at best. */
const LEAST_TEXELS = 4;
/** Under a low sun, shadows are cut off at this many times a plant's height. */
const LONGEST_SHADOW = 5;

export function castsInCascade(mesh: Plants, generator: CascadedShadowGenerator, cascade: number): boolean {
  const width =
    (generator.getCascadeMaxExtents(cascade)?.x ?? 0) - (generator.getCascadeMinExtents(cascade)?.x ?? 0);
  if (mesh.tallest < (LEAST_TEXELS * width) / generator.mapSize) return false;

  const ends = cascadeEndsOf(generator);
  const camera = generator.camera ?? drawingCameraOf(mesh.getScene());
  // Plants do not lie round an orthographic camera.
  if (camera?.mode !== Camera.PERSPECTIVE_CAMERA || !(ends[cascade] > 0)) return true;
  const { x, y, z } = generator.getLight().direction;
  const shadow = mesh.tallest * Math.min(Math.sqrt(x * x + z * z) / Math.abs(y), LONGEST_SHADOW);
  // The cascade is a slice of the view, whose corners lie further off than its end. In the last one they are let go.
  const isLast = cascade === generator.numCascades - 1;
  const end = isLast ? ends[cascade] : Math.sqrt(ends[cascade] ** 2 + (width / 2) ** 2);
  const { tier, view } = mesh.template;
  const meshesEnd = tier === "far" ? (1 - END_BLEND) * (view.centres.at(0)?.range ?? 0) - SLACK : 0;
  if (Math.max(mesh.nearest, meshesEnd) - shadow > end) return false;
  const { centerWorld, radiusWorld } = mesh.getBoundingInfo().boundingSphere;
  return (
    cascade === 0 ||
    Vector3.Distance(camera.globalPosition, centerWorld) + radiusWorld + shadow > ends[cascade - 1]
  );
}
