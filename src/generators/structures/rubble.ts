/** What a breach leaves behind: snapped timber, and rubble on the ground. None of it is solid. */
import { cross, distanceBetween, type Vec3 } from "../../base/geometry.js";
import type { GeometryBuilder } from "../geometry-builder.js";
import {
  add,
  anyDirection,
  between,
  sideOf,
  swing,
  toward,
  unit,
  UP,
  vector,
  type Random,
} from "../vector.js";
import { beam, drawBlock, drawTimber, type Block, type Scantling } from "./blocks.js";
import { stationBetween } from "./layout.js";
import { atHeight, beside, type Bay, type Station } from "./recipe.js";

/** Rubble lies at most this far from a structure's side. */
export const RUBBLE_REACH = 1.6;
const SPLINTERS = 4;
const SPLINTER_LENGTH = 0.32;
export const FRESH_WOOD: Vec3 = { x: 0.6, y: 0.47, z: 0.29 };

/** Places on the ground in and beside a gap, `density` to a metre of it. Most are near the path. */
export function strewnOver(bay: Bay, density: number, reach: number): Vec3[] {
  const { from, to, random } = bay;
  return Array.from({ length: Math.floor(density * (to.distance - from.distance) + random()) }, () => {
    const station = stationBetween(from, to, random());
    const point = beside(station, random(-1, 1) * random(0.3, 1) * (station.width / 2 + reach));
    return atHeight(point, bay.floorUnder(point));
  });
}

/** A stone that has fallen there, and lies partly in the ground. */
export function fallenStone(place: Vec3, size: number, random: Random): Block {
  const length = swing(UP, random(1.25, 1.9), random(0, 2 * Math.PI));
  const middle = add(place, UP, size * random(0.05, 0.3));
  const across = unit(add(cross(UP, length), UP, random(-0.4, 0.4)));
  const half = size * random(0.55, 0.95);
  const scantling = { across, width: size * random(0.9, 1.3), depth: size * random(0.6, 0.9) };
  return roughen(beam(add(middle, length, -half), add(middle, length, half), scantling), 0.14 * size, random);
}

/** The ends of a bay at which a gap starts, and which way along the path that lies. */
export function breaksOf({ from, to, standing }: Bay): { at: Station; way: number }[] {
  return [from, to].flatMap((at, side) => (standing[side] === at.distance ? { at, way: 2 * side - 1 } : []));
}

/** A board whose second end has snapped, and stands out in splinters. */
export function drawSnapped({ random, style }: Bay, mesh: GeometryBuilder, board: Block): void {
  const length = distanceBetween(board[0], board[4]);
  const frayed = Math.min(0.7 * length, SPLINTER_LENGTH);
  const stump = board.slice(0, 4).map((corner, at) => between(corner, board[at + 4], 1 - frayed / length));
  drawTimber(mesh, [...board.slice(0, 4), ...stump], style.color, random);
  // The splinters lie side by side along the wider of its faces.
  const isFlat = distanceBetween(stump[0], stump[1]) > distanceBetween(stump[1], stump[2]);
  const [a, b, c, d] = isFlat ? stump : [stump[0], stump[3], stump[2], stump[1]];
  const longest = Math.floor(random(0, SPLINTERS));
  for (let splinter = 0; splinter < SPLINTERS; splinter++) {
    const [low, high] = [splinter / SPLINTERS, (splinter + 1) / SPLINTERS];
    const root = [between(a, b, low), between(a, b, high), between(d, c, high), between(d, c, low)];
    const point = between(root[0], root[2], random());
    const reach = frayed * (splinter === longest ? 1 : random(0.1, 0.6));
    const tip = root.map((corner) => add(between(corner, point, 0.7), toward(board[0], board[4]), reach));
    drawBlock(
      mesh,
      [...root, ...tip],
      [style.color, between(style.color, FRESH_WOOD, random(0.4, 1))],
      random,
    );
  }
}

/** What is left of a beam that went on into a gap. `length` runs along the path. */
export function drawStub(bay: Bay, mesh: GeometryBuilder, root: Vec3, length: number, size: Scantling): void {
  const tip = add(root, toward(bay.from.position, bay.to.position), length);
  drawSnapped(bay, mesh, beam(root, add(tip, UP, -Math.abs(length) * bay.random(0, 0.25)), size));
}

/** Snapped boards on the ground, `density` to a metre of the gap. `size` multiplies those of a fence. */
export function drawFallenBoards(bay: Bay, mesh: GeometryBuilder, density: number, size: number): void {
  const { random, from } = bay;
  for (const place of strewnOver(bay, density, RUBBLE_REACH / 2)) {
    const way = unit(add(from.tangent, vector(random(-1, 1), 0, random(-1, 1)), 1.2));
    const [length, width, depth] = [random(0.5, 1.4), random(0.1, 0.14), 0.045].map(
      (metres) => size * metres,
    );
    const [start, end] = [-0.5, 0.5].map((share) => {
      const point = add(place, way, share * length);
      return atHeight(point, bay.floorUnder(point) + depth * random(0.3, 1.5));
    });
    drawSnapped(bay, mesh, beam(start, end, { across: sideOf(way), width, depth }));
  }
}

export function roughen(block: Block, amount: number, random: Random): Block {
  return block.map((corner) => add(corner, anyDirection(random), amount * random()));
}
