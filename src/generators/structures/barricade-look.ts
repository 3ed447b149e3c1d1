/** A spiked barricade: sharpened stakes that cross on a log. */
import { cross, distanceBetween, dot, type Vec3 } from "../../base/geometry.js";
import type { GeometryBuilder } from "../geometry-builder.js";
import { varyColor } from "../plants/builder.js";
import { add, between, clamp, toward, unit, UP } from "../vector.js";
import { drawCap, drawRings, type Ring } from "./hanging.js";
import { stationBetween } from "./layout.js";
import { atHeight, beside, shade, type Bay, type Look, type Station } from "./recipe.js";
import { breaksOf, drawFallenBoards, drawStub, FRESH_WOOD } from "./rubble.js";

/** The stakes cross at this share of the height. */
const CROSSING = 0.42;
const SUNK = 0.3;

function thicknessOf({ style, from }: Bay): number {
  return style.thickness ?? 0.085 * Math.min(style.height, 2 * from.width);
}

/** `side` is the one that it points to. One that is `broken` leans out, and is shorter. */
function drawStake(
  bay: Bay,
  mesh: GeometryBuilder,
  at: Station,
  side: number,
  sides: number,
  broken: boolean,
): void {
  const { random, style } = bay;
  const radius = (thicknessOf(bay) / 2) * random(0.85, 1.1);
  const reach = broken ? random(0.45, 0.7) : random(0.93, 1);
  const heel = beside(at, (-side * at.width * CROSSING) / (1 - CROSSING) / 2);
  const tip = add(
    beside(at, (side * at.width * reach) / 2, style.height * reach),
    at.tangent,
    radius * random(-0.6, 0.6),
  );
  const foot = atHeight(heel, Math.min(bay.floorUnder(heel), heel.y));
  const [axis, length] = [toward(foot, tip), distanceBetween(foot, tip)];
  const across = unit(cross(axis, cross(at.tangent, axis)));
  const v = random();
  const ring = (on: number, share: number, facing = 0): Ring => {
    return { center: add(foot, axis, on), axis, side: across, radius: share * radius, facing, v: v + on };
  };
  const shoulder = length - Math.min((broken ? 2 : 6) * radius, length / 2);
  const bark = shade(varyColor(style.color, random, 0.08), random(0.7, 1.15));
  const u = random();
  const wrap = [u, u + 2 * Math.PI * radius];
  drawRings(mesh, [ring(-SUNK - radius, 1.1), ring(shoulder, 0.95)], sides, bark, wrap);
  const cut = between(bark, FRESH_WOOD, random(0.45, 0.8));
  drawRings(mesh, [ring(shoulder, 0.95, 0.2), ring(length, 0, 0.2)], sides, cut, wrap);
}

function drawLog(bay: Bay, mesh: GeometryBuilder, sides: number): void {
  const { from, to, style } = bay;
  const radius = 0.85 * thicknessOf(bay);
  const centerAt = (at: Station): Vec3 => beside(at, 0, CROSSING * style.height);
  const rings = [from, to].map((at): Ring => {
    // In a corner `right` is longer than 1, and the log must get no higher by that.
    const axis = shade(cross(at.right, UP), 1 / dot(at.right, at.right));
    return { center: centerAt(at), axis, side: at.right, radius, v: at.distance };
  });
  const color = shade(style.color, 0.8);
  drawRings(mesh, rings, sides, color, [0, 1]);
  const sawn = between(color, FRESH_WOOD, 0.4);
  if (bay.isFirst || bay.standing[0] === from.distance) drawCap(mesh, rings[0], -1, sides, sawn);
  if (bay.isLast || bay.standing[1] === to.distance) drawCap(mesh, rings[1], 1, sides, sawn);
  for (const { at, way } of breaksOf(bay)) {
    const size = { across: at.right, width: 1.4 * radius, depth: 1.4 * radius };
    drawStub(bay, mesh, centerAt(at), way * bay.random(0.2, 0.35), size);
  }
}

export const barricadeLook: Look = {
  *draw(bay, mesh, isNear) {
    const { from, to, standing } = bay;
    const sides = isNear ? 7 : 4;
    const thickness = thicknessOf(bay);
    const length = to.distance - from.distance;
    const pairs = clamp(Math.round(length / (4.6 * thickness)), 1, 32);
    drawLog(bay, mesh, sides + 1);
    for (let pair = 0; pair < pairs; pair++) {
      if (pair % 4 === 3) yield;
      for (const side of [-1, 1]) {
        const shift = side * Math.min(thickness / 2 / length, 0.25 / pairs);
        const at = stationBetween(from, to, (pair + 0.5) / pairs + shift);
        const isBroken = Math.min(at.distance - standing[0], standing[1] - at.distance) < 4 * thickness;
        drawStake(bay, mesh, at, side, sides, isBroken);
      }
    }
  },

  drawRubble: (bay, mesh) => drawFallenBoards(bay, mesh, 3.5, 1),
};
