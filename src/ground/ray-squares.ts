/** The squares of a grid in which a ray may meet something that stands on the ground. */
import { along, growArea, squareOf, type Area, type Vec3 } from "../base/geometry.js";
import type { Ray } from "./raycast.js";

export interface SquareUnderRay {
  readonly x: number;
  readonly z: number;
  readonly area: Area;
  /** Nothing in this square or a later one is met before this distance. */
  readonly distance: number;
}

function areaUnder(from: Vec3, to: Vec3): Area {
  const [minX, minZ] = [Math.min(from.x, to.x), Math.min(from.z, to.z)];
  return { minX, minZ, maxX: Math.max(from.x, to.x), maxZ: Math.max(from.z, to.z) };
}

/**
 * Each once, from near to far: those within `margin` of the ray. `mayMeet` is asked about each stretch of the ray, with its lowest
 * height, so that one in the sky can be passed over.
 */
export function* squaresUnderRay(
  { origin, direction }: Ray,
  range: number,
  { size, margin }: { size: number; margin: number },
  mayMeet: (area: Area, lowest: number) => boolean = () => true,
): Generator<SquareUnderRay> {
  const step = Math.min(size / Math.max(Math.abs(direction.x), Math.abs(direction.z)), range);
  const seen = new Set<string>();
  for (let distance = 0, end = 0; distance === 0 || distance < range; distance = end || Infinity) {
    end = Math.min(distance + step, range);
    const [from, to] = [distance, end].map((at) => along(origin, direction, at));
    const area = growArea(areaUnder(from, to), margin);
    if (!mayMeet(area, Math.min(from.y, to.y))) continue;
    for (let z = Math.floor(area.minZ / size); z * size <= area.maxZ; z++) {
      for (let x = Math.floor(area.minX / size); x * size <= area.maxX; x++)
        if (seen.size < seen.add(`${x} ${z}`).size) yield { x, z, area: squareOf(x, z, size), distance };
    }
  }
}
