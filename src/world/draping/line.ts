import { profileOf } from "../../ground/profile.js";
import { checkCoordinate, checkOptions, type KeysOf } from "../../base/arguments.js";
import { distanceBetween, type Vec3 } from "../../base/geometry.js";
import { groundOf, type World } from "../world.js";
import { checkBelowY, checkEffort, courseOf, type DrapePath } from "./course.js";

/** The options of `drapeLine`. */
export interface DrapeOptions {
  /** Metres straight up from the ground. A few centimetres keep it from flickering. Default 0. */
  lift?: number;
  /** Picks a floor as in `heightAt`, such as a cave's. Default: the topmost ground. */
  belowY?: number;
  /** Joins the path's end to its start. A closed spline needs no telling. */
  closed?: boolean;
}

export const DRAPE_KEYS: KeysOf<DrapeOptions> = { lift: true, belowY: true, closed: true };

/** Where two stretches meet, their ends are one point unless they are further apart than this. */
const SAME_POINT = 1e-4;

/** A path laid on the ground, with a point wherever it passes from one triangle to another. */
export function drapeLine(world: World, path: DrapePath, options: DrapeOptions = {}): Vec3[] {
  const ground = groundOf(world);
  const { lift = 0, belowY, closed } = checkOptions(options, DRAPE_KEYS);
  checkCoordinate("options.lift", lift);
  const y = checkBelowY(belowY);
  const course = courseOf("path", path, closed);
  checkEffort("path", course, 0, ground.cellSize);

  const points: Vec3[] = [];
  course.stations.slice(1).forEach((to, index) => {
    const from = course.stations[index];
    profileOf(ground, { ...from, y }, { ...to, y }).forEach(({ share, height }, at) => {
      const { x, z } =
        share === 1 ? to : { x: from.x + share * (to.x - from.x), z: from.z + share * (to.z - from.z) };
      const point = { x, y: height + lift, z };
      if (index === 0 || at > 0 || distanceBetween(point, points[points.length - 1]) > SAME_POINT)
        points.push(point);
    });
  });
  return points;
}
