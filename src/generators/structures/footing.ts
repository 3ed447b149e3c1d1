/** How a fence, a wall or a hedge meets the ground. */
import type { Vec3 } from "../../base/geometry.js";
import { clamp } from "../vector.js";
import { atHeight, beside, type Bay, type Station } from "./recipe.js";
import { stationAlong, stationBetween } from "./layout.js";

/** Covers what lies between the places where the ground is sounded. */
const SUNK = 0.3;
/** Far ground is drawn coarsely, and may lie this much lower than it is. */
const FAR_SUNK = 1.2;
const SOUNDING_STEP = 0.4;
const OVERLAP = 0.01;

/** A height that lies under the ground all over a bay, and under the path. */
export function footOf(bay: Bay, isNear = true): number {
  const { from, to } = bay;
  const steps = Math.ceil((to.distance - from.distance) / SOUNDING_STEP);
  let lowest = Math.min(from.position.y, to.position.y);
  for (let step = 0; step <= steps; step++) {
    const station = stationBetween(from, to, step / steps);
    for (const side of [-0.5, 0.5])
      lowest = Math.min(lowest, bay.floorUnder(beside(station, side * station.width)));
  }
  return lowest - (isNear ? SUNK : FAR_SUNK);
}

/** A bay's two stations, a little further apart. A ray can slip between two hulls that only touch. */
export function overlapping({ from, to }: Pick<Bay, "from" | "to">): Station[] {
  const share = OVERLAP / (to.distance - from.distance);
  return [-share, 1 + share].map((at) => stationBetween(from, to, at));
}

/** The corners of all that a bay fills, from its foot to its top. Toward a gap, the top slopes to the ground over the length `run`. */
export function slabOf(bay: Bay, run = 0): Vec3[] {
  const { from, to, standing, style } = bay;
  const foot = footOf(bay);
  const shareAt = (distance: number): number =>
    run > 0 ? clamp(Math.min(distance - standing[0], standing[1] - distance) / run) : 1;
  const edges = (station: Station): Vec3[] =>
    [-0.5, 0.5].map((side) =>
      beside(station, side * station.width, shareAt(station.distance) * style.height),
    );
  const bends = [standing[0] + run, (standing[0] + standing[1]) / 2, standing[1] - run]
    .filter((distance) => run > 0 && distance > from.distance && distance < to.distance)
    .map((distance) => stationAlong(bay, distance));
  return [...overlapping(bay), ...bends].flatMap(edges).flatMap((top) => [top, atHeight(top, foot)]);
}
