import type { PlantShape } from "./shape.js";

/** x, y and z of points whose convex hull is a rock's collider. */
export function boulderHull({ height }: PlantShape): Float32Array {
  return Float32Array.of(-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1, 0, 1, 0).map((part) => part * height);
}
