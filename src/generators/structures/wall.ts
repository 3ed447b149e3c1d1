/** A wall of coursed stone under a coping. Courses run with its top, and stones go on from one bay into the next. */
import { cross, type Vec3 } from "../../base/geometry.js";
import { hashToUnit, mixHash } from "../../base/hash.js";
import type { GeometryBuilder } from "../geometry-builder.js";
import { varyColor } from "../plants/builder.js";
import { add, between, clamp, createRandom, lerp, toward, unit, UP, type Random } from "../vector.js";
import { drawBlock } from "./blocks.js";
import { footOf, slabOf } from "./footing.js";
import { stationAlong, stationBetween } from "./layout.js";
import {
  beside,
  shade,
  type Bay,
  type Look,
  type Gap,
  type Station,
  type StructureRecipe,
  type Style,
} from "./recipe.js";
import { fallenStone, roughen, RUBBLE_REACH, strewnOver } from "./rubble.js";

/** Of a stone's height. */
const STONE_LENGTH = 2.1;
const BEVEL = 0.13;
const RELIEF = 0.16;
/** Below these, one course goes all the way down. */
const MOST_COURSES = 96;
const JOINT_SHADE = 0.3;
const MOSS: Vec3 = { x: 0.075, y: 0.095, z: 0.035 };

/** An upright side of the wall, under its top edge. `start` and `end` say where that lies in the bond. */
interface Face {
  readonly corners: readonly Vec3[];
  /** At each corner, the way that stones stand out. */
  readonly outward: readonly Vec3[];
  readonly start: number;
  readonly end: number;
  readonly key: number;
  /** Whether the wall turns a corner at `start`, and at `end`. Elsewhere stones go on. */
  readonly stops: readonly boolean[];
  /** Of the face across an end: where that is along the path. */
  readonly endsAt?: number;
}

/** In a face: along the bond, and down from the top edge. */
interface Stone {
  readonly start: number;
  readonly end: number;
  readonly top: number;
  readonly bottom: number;
  readonly color: Vec3;
  readonly random: Random;
}

const courseOf = ({ height }: Style): number => clamp(height / 7, 0.19, 0.6);
const copingOf = (style: Style): number => Math.min(0.7 * courseOf(style), style.height / 2);
/** A broken end steps back by this much, from the ground to the top. */
export const runOf = ({ height }: Style): number => Math.min(0.6 * height, 2.5);

/** A course of stones, by how far its edges lie under the wall's top edge. */
interface Row {
  readonly index: number;
  readonly top: number;
  readonly bottom: number;
  /** The stretch of the path that it stands on, between gaps. */
  readonly reach: Gap;
  /** That stretch without the stones that stick out at its broken ends. */
  readonly faced: Gap;
}

/** Where the joint of that number lies, in stones. Each is moved by chance, but never past the next. */
function jointAt(key: number, joint: number, play: number): number {
  return joint + play * (hashToUnit(mixHash(key, joint)) - 0.5);
}

function rowAt({ style, standing }: Bay, index: number, top: number, bottom: number): Row {
  const [course, run] = [courseOf(style), runOf(style)];
  const [start, end] = [0, 1].map((side) => {
    const chance = hashToUnit(mixHash(Math.round(16 * standing[side]), index));
    const recess =
      run * clamp(1 - (top + copingOf(style) + course / 2) / style.height) + (chance - 0.5) * course;
    return standing[side] + (side === 0 ? recess : -recess);
  });
  // The stones at the ends are long enough to cover all that the course above leaves open.
  const stone = Math.min((1.2 + (1.5 * run) / style.height) * course, (end - start) / 2);
  return { index, top, bottom, reach: [start, end], faced: [start + stone, end - stone] };
}

function rowsOf(bay: Bay, depth: number): Row[] {
  const rows: Row[] = [];
  for (let index = 0, top = 0; top < depth; index++) {
    const bottom = index === MOST_COURSES ? depth : courseOf(bay.style) * jointAt(0, index + 1, 0.45);
    rows.push(rowAt(bay, index, top, bottom));
    top = bottom;
  }
  return rows;
}

function stoneColor({ color }: Style, random: Random): Vec3 {
  return shade(varyColor(color, random, 0.09), random(0.62, 1.25));
}

function drawStone(mesh: GeometryBuilder, face: Face, stone: Stone, course: number, isNear: boolean): void {
  const { corners, outward, start, end } = face;
  const { random, color } = stone;
  const ahead = toward(corners[0], corners[1]);
  const level = unit(cross(UP, ahead));
  const normal = shade(level, Math.sign(level.x * outward[0].x + level.z * outward[0].z));
  const [shiftU, shiftV] = [random(), random()];
  const vertex = (on: number, down: number, out: number, facing: Vec3, tint: Vec3): number => {
    const share = clamp((on - start) / (end - start));
    const edge = add(between(corners[0], corners[1], share), between(outward[0], outward[1], share), out);
    return mesh.vertex(
      add(edge, UP, -down),
      facing,
      shiftU + lerp(start, end, share) - stone.start,
      shiftV - down,
      tint,
    );
  };
  const outline = [
    [stone.start, stone.top, -1, -1],
    [stone.end, stone.top, 1, -1],
    [stone.end, stone.bottom, 1, 1],
    [stone.start, stone.bottom, -1, 1],
  ];
  if (!isNear) {
    const [a, b, c, d] = outline.map(([on, down, , low]) =>
      vertex(on, down, 0, normal, shade(color, 0.8 - 0.15 * low)),
    );
    return mesh.quad(a, b, c, d);
  }

  const relief = course * RELIEF;
  const [tilt, rise] = [random(-0.14, 0.14), random(0.6, 1)];
  const flat = add(add(normal, ahead, tilt), UP, random(-0.1, 0.18));
  const [rim, front]: number[][] = [[], []];
  for (const [on, down, right, low] of outline) {
    // A stone that goes on in the next bay has no edge there.
    const side = on < start || on > end ? 0 : right;
    const slope = add(add(normal, ahead, side), UP, -low);
    const [inset, drop] = [BEVEL * course * random(0.6, 1.7), BEVEL * course * random(0.6, 1.4)];
    const tint = shade(color, random(0.88, 1.1));
    rim.push(vertex(on, down, -relief, slope, shade(color, JOINT_SHADE)));
    front.push(
      vertex(on - side * inset, down - low * drop, relief * (rise - 1), add(flat, slope, 0.12), tint),
    );
  }
  mesh.quad(front[0], front[1], front[2], front[3]);
  for (let edge = 0; edge < 4; edge++)
    mesh.quad(rim[edge], rim[(edge + 1) % 4], front[(edge + 1) % 4], front[edge]);
}

function* drawFace(
  bay: Bay,
  mesh: GeometryBuilder,
  face: Face,
  isNear: boolean,
  limit: number,
): Generator<void> {
  const { style } = bay;
  const course = courseOf(style);
  const length = STONE_LENGTH * course;
  const shortest = 0.35 * Math.min(length, face.end - face.start);
  const depth = Math.max(face.corners[0].y, face.corners[1].y) - footOf(bay, isNear);
  for (const { index: row, top, bottom: lowest, faced } of rowsOf(bay, Math.min(depth, limit))) {
    const bottom = Math.min(lowest, limit);
    const { endsAt } = face;
    if (endsAt !== undefined && (endsAt <= faced[0] || endsAt >= faced[1])) continue;
    const [first, last] = endsAt === undefined ? faced : [-Infinity, Infinity];
    const [start, end] = [Math.max(face.start, first), Math.min(face.end, last)];
    const key = mixHash(face.key, row);
    const joint = (index: number): number => {
      const at = length * (jointAt(key, index, 0.6) + (row % 2) / 2);
      if ((face.stops[0] || start === first) && at < start + shortest) return start;
      return (face.stops[1] || end === last) && at > end - shortest ? end : at;
    };
    for (let index = Math.floor(start / length) - 1; start < end && joint(index) < end; index++) {
      if (joint(index + 1) <= start) continue;
      const random = createRandom(mixHash(key, index), "");
      const moss = clamp(random(-0.5, 0.5) * (bottom / style.height), 0, 0.5);
      const color = between(stoneColor(style, random), MOSS, moss);
      drawStone(
        mesh,
        face,
        { start: joint(index), end: joint(index + 1), top, bottom, color, random },
        course,
        isNear,
      );
    }
    if (row % 4 === 3) yield;
  }
}

function facesOf({ from, to, isFirst, isLast, style }: Bay, isNear: boolean): Face[] {
  const edge = (at: Station, side: number): Vec3 =>
    beside(at, (side * at.width) / 2, style.height - copingOf(style));
  const sides = [-1, 1].map((side) => ({
    corners: [edge(from, side), edge(to, side)],
    outward: [shade(from.right, side), shade(to.right, side)],
    start: from.distance,
    end: to.distance,
    key: side,
    stops: [isFirst, isLast],
  }));
  const endAt = (at: Station, side: number): Face => {
    // Its joints lie level with the ends of the sides' stones, so that no crack opens at the corners.
    const relief = isNear ? RELIEF * courseOf(style) : 0;
    const corners = [-1, 1].map((across) => add(edge(at, across), at.tangent, side * relief));
    const outward = [-1, 1].map((across) => add(shade(at.tangent, side), at.right, across));
    return {
      corners,
      outward,
      start: 0,
      end: at.width,
      key: 2 * side,
      stops: [true, true],
      endsAt: at.distance,
    };
  };
  return [...sides, ...(isFirst ? [endAt(from, -1)] : []), ...(isLast ? [endAt(to, 1)] : [])];
}

/** The stones that stick out of a broken end, side by side across the wall. */
function drawBrokenEnds(bay: Bay, mesh: GeometryBuilder, isNear: boolean): void {
  const { from, to, style, random } = bay;
  const [course, edge] = [courseOf(style), style.height - copingOf(style)];
  const count = clamp(Math.round(from.width / (1.3 * course)), 1, 8);
  const depth = Math.max(from.position.y, to.position.y) + edge - footOf(bay, isNear);
  for (const { top, bottom, reach, faced } of rowsOf(bay, depth)) {
    for (const side of reach[0] < reach[1] ? [0, 1] : []) {
      const [tip, root] = [reach[side], faced[side]].map((distance) =>
        clamp(distance, from.distance, to.distance),
      );
      for (let stone = 0; tip !== root && stone < count; stone++) {
        const block = [lerp(tip, root, tip === reach[side] ? random(0, 0.3) : 0), root].flatMap(
          (distance, isRoot) => {
            const at = stationAlong(bay, distance);
            const inset = (isRoot ? 0.06 : 0.2) * course;
            const [left, right] = [stone, stone + 1].map((part) => (part / count - 0.5) * at.width);
            const [low, high] = [edge - bottom, edge - top - inset / 2];
            return [
              beside(at, left + inset / 2, low),
              beside(at, right - inset / 2, low),
              beside(at, right - inset, high),
              beside(at, left + inset, high),
            ];
          },
        );
        const color = stoneColor(style, random);
        drawBlock(
          mesh,
          roughen(block, 0.1 * course, random),
          [shade(color, 1.1), shade(color, 0.55)],
          random,
        );
      }
    }
  }
}

function drawCoping(bay: Bay, mesh: GeometryBuilder): void {
  const { from, to, style, random } = bay;
  const thickness = copingOf(style);
  const length = to.distance - from.distance;
  const count = Math.max(Math.round(length / (2.4 * courseOf(style))), 1);
  const [gap, lip] = [0.008 / length, 0.4 * thickness];
  const { reach, faced } = rowAt(bay, 0, 0, 0);
  for (let stone = 0; stone < count; stone++) {
    if (
      from.distance + (length * stone) / count < reach[0] ||
      from.distance + (length * (stone + 1)) / count > reach[1]
    )
      continue;
    const start = stone === 0 && bay.isFirst ? -lip / length : stone / count + gap;
    const end = stone === count - 1 && bay.isLast ? 1 + lip / length : (stone + 1) / count - gap;
    const [wider, lower] = [lip * random(0.7, 1.2), thickness * random(0, 0.16)];
    const block = [start, end].flatMap((share) => {
      const at = stationBetween(from, to, share);
      const [half, base] = [at.width / 2 + wider, style.height - 1.05 * thickness];
      const top = (side: number): Vec3 =>
        beside(at, side * (half - 0.3 * lip), style.height - lower * random(0.6, 1.4));
      return [beside(at, -half, base), beside(at, half, base), top(1), top(-1)];
    });
    const color = shade(stoneColor(style, random), 1.1);
    drawBlock(mesh, block, [color, shade(color, random(0.85, 1.1))], random);
  }
  const [first, last] = [Math.max(from.distance, faced[0]), Math.min(to.distance, faced[1])];
  if (first >= last) return;
  const bed = [stationAlong(bay, first), stationAlong(bay, last)].flatMap((at) =>
    [-0.5, 0.5].map((side) =>
      mesh.vertex(
        beside(at, side * at.width, style.height - thickness),
        UP,
        0,
        0,
        shade(style.color, JOINT_SHADE),
      ),
    ),
  );
  mesh.quad(bed[0], bed[1], bed[3], bed[2]);
}

/** The coping and the faces. They end `depth` under the top, or else in the ground. */
export function* drawMasonry(
  bay: Bay,
  mesh: GeometryBuilder,
  isNear: boolean,
  depth = Infinity,
): Generator<void> {
  drawCoping(bay, mesh);
  for (const face of facesOf(bay, isNear))
    yield* drawFace(bay, mesh, face, isNear, depth - copingOf(bay.style));
}

export const wallLook: Look = {
  *draw(bay, mesh, isNear) {
    yield* drawMasonry(bay, mesh, isNear);
    if (bay.standing.some(Number.isFinite)) drawBrokenEnds(bay, mesh, isNear);
  },

  drawRubble(bay, mesh) {
    const { style, random } = bay;
    for (const place of strewnOver(bay, 16, RUBBLE_REACH - 0.3)) {
      const color = stoneColor(style, random);
      const size = Math.min(courseOf(style), 0.3) * random(0.35, 1.15);
      drawBlock(mesh, fallenStone(place, size, random), [color, shade(color, random(0.8, 1.1))], random);
    }
  },
};

export const wall: StructureRecipe = {
  surface: "stone",
  defaults: { height: 1.4, width: 0.5, color: "#968f82", onGround: true, viewDistance: 400 },
  friction: 0.7,
  bayLength: 1.6,
  overhang: () => RUBBLE_REACH,
  look: wallLook,
  solidify: (bay, solid) => solid.hull(slabOf(bay, runOf(bay.style))),
};
