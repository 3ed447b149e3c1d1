/** Reads Babylon's cameras, nodes and characters as the core's sources. */
import { Camera } from "@babylonjs/core/Cameras/camera.pure.js";
import { Frustum } from "@babylonjs/core/Maths/math.frustum.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.pure.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.pure.js";
import type { PhysicsCharacterController } from "@babylonjs/core/Physics/v2/characterController.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { checkObject, checkVector } from "../src/base/arguments.js";
import type { Vec3 } from "../src/base/geometry.js";
import type { SourceReader, SourceView, WorldSource } from "../src/streaming/source.js";
import type { Streamer } from "../src/streamer.js";
import { latestCamerasOf } from "./cameras.js";
import { PROJECTION_SCALE, type Viewpoints } from "./viewpoints.js";

/** What a source stands on. A Vec3 is a fixed point; the others are followed. */
export type SourceTarget = Camera | TransformNode | PhysicsCharacterController | Vec3 | (() => Vec3);

/** By its methods, so that games without physics do not bundle the class. */
export function isCharacter(target: SourceTarget): target is PhysicsCharacterController {
  return typeof target === "object" && "checkSupport" in target && "getPosition" in target;
}

function readCamera(camera: Camera, viewpoints: Viewpoints): SourceReader {
  const transform = new Matrix();
  let [viewFlag, projectionFlag] = [-1, -1];
  let view: SourceView | undefined;
  return () => {
    if (camera.isDisposed()) return undefined;
    // Babylon caches a parent's world matrix until the next render.
    camera.parent?.computeWorldMatrix(true);
    const projection = camera.getProjectionMatrix();
    // This also brings `globalPosition` up to date.
    const viewMatrix = camera.getViewMatrix();
    const { position, frame } = viewpoints.of(camera);
    const scale = frame ? PROJECTION_SCALE : Math.abs(projection.m[5]);
    const focalLengthPx =
      (scale * camera.viewport.height * camera.getEngine().getRenderHeight(true)) / 2 || 0;
    if (
      view?.focalLengthPx !== focalLengthPx ||
      viewFlag !== viewMatrix.updateFlag ||
      projectionFlag !== projection.updateFlag
    ) {
      viewMatrix.multiplyToRef(projection, transform);
      const pixelsPerMetre = frame && focalLengthPx / frame.range;
      view = { focalLengthPx, frustum: Frustum.GetPlanes(transform), pixelsPerMetre };
      [viewFlag, projectionFlag] = [viewMatrix.updateFlag, projection.updateFlag];
    }
    return { position, view };
  };
}

function readNode(node: TransformNode): SourceReader {
  return () => {
    if (node.isDisposed()) return undefined;
    // Babylon caches world matrices per rendered frame, and a server renders none.
    node.computeWorldMatrix(true);
    return { position: node.parent ? node.absolutePosition : node.position };
  };
}

export function createReader(target: SourceTarget, viewpoints: Viewpoints): SourceReader {
  if (typeof target === "function") return () => ({ position: target() });
  checkObject("target", target, "a camera, a node, a character controller, a point or a function");
  if (target instanceof Camera) return readCamera(target, viewpoints);
  if (target instanceof TransformNode) return readNode(target);
  if (isCharacter(target)) return () => ({ position: target.getPosition() });
  const reading = { position: checkVector("target", target) };
  return () => reading;
}

/** Keeps one source on each camera that a scene draws with. */
export class ActiveCameraSources {
  readonly #scene: Scene;
  readonly #viewpoints: Viewpoints;
  readonly #sources = new Map<Camera, WorldSource>();

  constructor(scene: Scene, viewpoints: Viewpoints) {
    this.#scene = scene;
    this.#viewpoints = viewpoints;
    // A frame graph may take the active camera away before the first frame.
    latestCamerasOf(scene);
  }

  follow(streamer: Streamer): void {
    const cameras = latestCamerasOf(this.#scene);
    for (const [camera, source] of this.#sources) {
      if (cameras.includes(camera)) continue;
      source.dispose();
      this.#sources.delete(camera);
    }
    for (const camera of cameras) {
      if (!this.#sources.has(camera))
        this.#sources.set(camera, streamer.addSource(readCamera(camera, this.#viewpoints)));
    }
  }
}
