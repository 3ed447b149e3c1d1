/**
 * Where a camera's detail is measured from. An orthographic camera shows the same picture from any distance, so its detail is
 * that of a perspective camera above the ground in the middle of its frame.
 */
import { Camera } from "@babylonjs/core/Cameras/camera.pure.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { along, isInWorld, type Vec3 } from "../src/base/geometry.js";
import { MAX_VIEW_DISTANCE } from "../src/streaming/source.js";
import { isOperatorFailure } from "../src/terrain/custom/registry.js";
import type { World } from "../src/world/world.js";

/** That of the perspective camera, which has about Babylon's default field of view. */
export const PROJECTION_SCALE = 2.4;
/** That camera is this share of its range above the ground, so that the corners of the frame are not much further than the range. */
const HEIGHT_SHARE = 0.75;
const UP: Vec3 = { x: 0, y: 1, z: 0 };

export interface Viewpoint {
  readonly position: Vec3;
  /** Only for an orthographic camera. */
  readonly frame?: {
    /** The distance from which the perspective camera would show things as large. */
    readonly range: number;
    /** The unit vector from anything toward the camera. */
    readonly backward: Vec3;
  };
}

export class Viewpoints {
  readonly #world: World;
  readonly #known = new WeakMap<Camera, Viewpoint & { viewFlag: number; projectionFlag: number }>();

  constructor(world: World) {
    this.#world = world;
  }

  /** The camera's world matrix must be up to date. An edit under an orthographic camera counts once that moves. */
  of(camera: Camera): Viewpoint {
    if (camera.mode !== Camera.ORTHOGRAPHIC_CAMERA) return { position: camera.globalPosition };
    const viewFlag = camera.getViewMatrix().updateFlag;
    const projectionFlag = camera.getProjectionMatrix().updateFlag;
    let known = this.#known.get(camera);
    if (known?.viewFlag !== viewFlag || known.projectionFlag !== projectionFlag)
      this.#known.set(camera, (known = { ...this.#find(camera), viewFlag, projectionFlag }));
    return known;
  }

  #find(camera: Camera): Viewpoint {
    const { m } = camera.getProjectionMatrix();
    const toWorld = camera.getWorldMatrix();
    const ahead = camera.getScene().useRightHandedSystem ? -1 : 1;
    const middle = new Vector3(-m[12] / m[0], -m[13] / m[5], ahead * camera.minZ);
    const origin = Vector3.TransformCoordinates(middle, toWorld);
    const forward = Vector3.TransformNormal(new Vector3(0, 0, ahead), toWorld).normalize();
    const range = PROJECTION_SCALE / Math.abs(m[5]);
    // A frame with no width or height shows nothing.
    if (!isInWorld(origin) || !(range > 0)) return { position: camera.globalPosition };

    const depth = camera.maxZ > camera.minZ ? camera.maxZ - camera.minZ : Infinity;
    const ground = this.#findGround(origin, forward, Math.min(depth, MAX_VIEW_DISTANCE));
    const position = ground ? along(ground, UP, HEIGHT_SHARE * range) : origin;
    return { position, frame: { range, backward: forward.negate() } };
  }

  #findGround(origin: Vec3, direction: Vec3, distance: number): Vec3 | undefined {
    try {
      return this.#world.raycast(origin, direction, distance)?.point;
    } catch (error) {
      // The stream's jobs meet the same operator, and report it.
      if (isOperatorFailure(error)) return undefined;
      throw error;
    }
  }
}
