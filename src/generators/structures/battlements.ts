/** The parts of a rampart, from which both its solids and its look are made. */
import { distanceBetween } from "../../base/geometry.js";
import { sideOf } from "../vector.js";
import { stationBetween } from "./layout.js";
import { beside, type Bay, type Station, type Style } from "./recipe.js";
import { runOf } from "./wall.js";

/** The breastwork's share of the parapet's height, and a notch's share of a bay. */
const BREAST = 0.52;
const NOTCH = 0.36;

/** A stretch of breastwork, or half a merlon. Its stations lie along its top. */
export interface Battlement extends Pick<Bay, "from" | "to" | "isFirst" | "isLast"> {
  readonly rise: number;
}

/** From the walk to the top of a merlon. */
export const parapetOf = ({ height }: Style): number => Math.min(1.8, 0.36 * height);

/** The wall under the walk. */
export function bodyOf(bay: Bay): Bay {
  return { ...bay, style: { ...bay.style, height: bay.style.height - parapetOf(bay.style) } };
}

/** On both sides. A merlon stands where two bays meet, and so on every corner. Near a gap, they fall with the wall under them. */
export function battlementsOf(bay: Bay): Battlement[] {
  const { from, to, style, standing, isCut } = bay;
  const parapet = parapetOf(style);
  const body = bodyOf(bay).style;
  const length = to.distance - from.distance;
  const margin = runOf(body) + 0.5;
  const [start, end] = [standing[0] + margin - from.distance, standing[1] - margin - from.distance];
  const shares = [0, (1 - NOTCH) / 2, (1 + NOTCH) / 2, 1];
  const kept = shares.filter((share) => share * length >= start && share * length <= end);
  if (isCut[0] || isCut[1] || kept.length < 2) return [];

  const [first, last] = [kept[0], kept[kept.length - 1]];
  // What the next bay has of a merlon may have fallen.
  const opens = bay.isFirst || start > -shares[1] * length;
  const closes = bay.isLast || end < (1 + shares[1]) * length;
  const width = Math.min(style.thickness ?? 0.45, from.width / 3);
  return [-1, 1].flatMap((side) => {
    const stationAt = (share: number, top: number): Station => {
      const at = stationBetween(from, to, share);
      const above = body.height + top * parapet;
      // A notch is cut square, also in a bay that ends in a mitre.
      const right = share % 1 === 0 ? at.right : sideOf(at.tangent);
      return { ...at, width, right, position: beside(at, (side * (at.width - width)) / 2, above) };
    };
    const part = (near: number, far: number, bottom: number, top: number): Battlement => ({
      from: stationAt(near, top),
      to: stationAt(far, top),
      rise: (top - bottom) * parapet,
      isFirst: near > 0 || opens,
      isLast: far < 1 || closes,
    });
    // Inside a corner there is no room for a notch.
    const isTight = distanceBetween(stationAt(0, 0).position, stationAt(1, 0).position) < 0.75 * length;
    const halves = [shares.slice(0, 2), shares.slice(2)].filter(
      ([near, far]) => near >= first && far <= last,
    );
    const merlons = isTight ? [[first, last]] : halves;
    return [part(first, last, 0, BREAST), ...merlons.map(([near, far]) => part(near, far, BREAST, 1))];
  });
}
