/** Rays from a camera, in doubles, so that they hold far from the origin. */
import { Camera } from "@babylonjs/core/Cameras/camera.pure.js";
import type { Ray } from "../../src/ground/raycast.js";
import { along, toUnit, type Vec3 } from "../../src/base/geometry.js";

/** A place on the canvas, as shares of its width and height from the top left. */
export interface ScreenPoint {
  readonly x: number;
  readonly y: number;
}

/** With no point, through the middle of the camera's view. */
export function rayThrough(camera: Camera, point?: ScreenPoint): Ray {
  const { viewport } = camera;
  const across = point ? (2 * (point.x - viewport.x)) / viewport.width - 1 : 0;
  const upward = point ? (2 * (1 - point.y - viewport.y)) / viewport.height - 1 : 0;
  const projection = camera.getProjectionMatrix().m;
  const world = camera.getWorldMatrix().m;
  const [right, up, ahead] = [0, 4, 8].map((at) =>
    toUnit({ x: world[at], y: world[at + 1], z: world[at + 2] }),
  );
  const sign = camera.getScene().useRightHandedSystem ? -1 : 1;
  const forward = along({ x: 0, y: 0, z: 0 }, ahead, sign);
  const { x, y, z } = camera.globalPosition;
  const shifted = (from: Vec3, offsetX: number, offsetY: number): Vec3 =>
    along(along(from, right, (across - offsetX) / projection[0]), up, (upward - offsetY) / projection[5]);

  if (camera.mode === Camera.ORTHOGRAPHIC_CAMERA) {
    return { origin: shifted({ x, y, z }, projection[12], projection[13]), direction: forward };
  }
  return {
    origin: { x, y, z },
    direction: toUnit(shifted(forward, sign * projection[8], sign * projection[9])),
  };
}

export function rayBetween(a: Ray, b: Ray): Ray {
  const middle = (from: Vec3, to: Vec3): Vec3 => ({
    x: (from.x + to.x) / 2,
    y: (from.y + to.y) / 2,
    z: (from.z + to.z) / 2,
  });
  return { origin: middle(a.origin, b.origin), direction: toUnit(middle(a.direction, b.direction)) };
}
