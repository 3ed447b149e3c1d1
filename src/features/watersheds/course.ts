/** The way that a river takes from one node to the next, as seen from above: a cubic curve, with meanders across it. */
import { clamp, lengthOf } from "../../base/geometry.js";
import { createSequence, hashToUnit, mixHash } from "../../base/hash.js";
import { gapBetween, type Vec2 } from "../../base/polygon.js";
import { smoothStep } from "../../base/portable.js";
import type { Drainage } from "./drainage.js";
import { isSame, type Node } from "./lattice.js";

/** A bend is at least this many widths long, and at least these metres. */
const [BEND_WIDTHS, LEAST_BEND] = [4, 26];
const STATIONS_PER_BEND = 8;
const LEAST_STATIONS = 28;
/** The tangent of the angle at which meanders cross the curve: on steep ground, and on the level. */
const [LEAST_SWING, MOST_SWING] = [0.3, 1.25];
/** On this slope, the swing is halfway between those. */
const SWING_SLOPE = 0.07;
/** Of the swing where rivers join. */
const JUNCTION_SWING = 0.35;
/** How far bends are drawn out along the curve, which rounds them. */
const FULLNESS = 0.3;
/** The most metres by which a broad bend leaves the curve. */
const DRIFT = 42;
/** Chance moves each bank by about this share of the half width, counted up to `MOST_FRAYED` metres. */
const FRAYING = 0.3;
const MOST_FRAYED = 4;
const SPRING_HALF_WIDTH = 0.9;

/** Each array has a number for each station. */
export interface Course {
  readonly x: Float64Array;
  readonly z: Float64Array;
  readonly halfWidth: Float64Array;
  /** 1 in a full bend from +x toward +z, and -1 in one the other way. */
  readonly bend: Float64Array;
}

/** How a river passes a node. */
interface Passage {
  readonly toward: Vec2;
  /** Its sign is the side of the next bend. */
  readonly swing: number;
  readonly halfWidth: number;
}

/** Within 1% of the sine of that many half turns, and with its slope where it crosses 0. */
function wave(halfTurns: number): number {
  const whole = Math.floor(halfTurns);
  const arch = (halfTurns - whole) * (1 + whole - halfTurns);
  return (whole & 1 ? -arch : arch) * (Math.PI + 4 * (4 - Math.PI) * arch);
}

function unit(x: number, z: number): Vec2 {
  const length = lengthOf(x, 0, z);
  return { x: x / length, z: z / length };
}

function headingOf(from: Vec2, to: Vec2): Vec2 {
  return unit(to.x - from.x, to.z - from.z);
}

function swingBetween(from: Node, to: Node): number {
  const slope = (from.floor - to.floor) / gapBetween(from, to);
  return LEAST_SWING + (MOST_SWING - LEAST_SWING) / (1 + slope / SWING_SLOPE);
}

/** The same for the river that leaves the node, and for the largest that runs into it. */
function passageOf(node: Node, below: Node, drainage: Drainage): Passage {
  const inflows = drainage.inflowsOf(node);
  const ahead = headingOf(node, below);
  const side = mixHash(node.hash, 0) < 0 ? -1 : 1;
  if (inflows.length === 0)
    return { toward: ahead, swing: side * swingBetween(node, below), halfWidth: SPRING_HALF_WIDTH };
  const behind = headingOf(inflows[0], node);
  const share = inflows.length > 1 ? JUNCTION_SWING : 0.6 + 0.4 * hashToUnit(mixHash(node.hash, 1));
  return {
    toward: unit(behind.x + ahead.x, behind.z + ahead.z),
    swing: side * share * swingBetween(inflows[0], below),
    halfWidth: drainage.widthOf(node) / 2,
  };
}

function arrivalOf(from: Node, to: Node, drainage: Drainage): Passage {
  const below = drainage.below(to);
  if (below && isSame(drainage.inflowsOf(to)[0], from)) return passageOf(to, below, drainage);
  return { toward: headingOf(from, to), swing: 0, halfWidth: 0.6 * drainage.widthOf(from) };
}

/** It fades out toward both ends, so that the two courses at a node agree. */
function bendsOf({ x, z }: Pick<Course, "x" | "z">, bendLength: number): Float64Array {
  const bends = x.map((_, at) => {
    if (at === 0 || at === x.length - 1) return 0;
    const backX = x[at] - x[at - 1];
    const backZ = z[at] - z[at - 1];
    const onX = x[at + 1] - x[at];
    const onZ = z[at + 1] - z[at];
    const back = lengthOf(backX, 0, backZ);
    const on = lengthOf(onX, 0, onZ);
    const curvature = (2 * (backX * onZ - backZ * onX)) / (back * on * (back + on));
    return clamp(0.9 * curvature * bendLength, -1, 1) * smoothStep(Math.min(at, x.length - 1 - at) / 3);
  });
  // A bar that grew within a step or two would lie across the current.
  return bends.map((own, at) => (own === 0 ? 0 : (bends[at - 1] + own + bends[at + 1]) / 3));
}

export function planCourse(from: Node, to: Node, drainage: Drainage): Course {
  const [start, end] = [passageOf(from, to, drainage), arrivalOf(from, to, drainage)];
  const next = createSequence(mixHash(from.hash, 2));
  const length = gapBetween(from, to);
  const width = drainage.widthOf(from);
  let bends = Math.max(
    Math.floor((length / Math.max(BEND_WIDTHS * width, LEAST_BEND)) * (0.4 + 0.6 * next())),
    2,
  );
  // Each bend changes sides, and the river must leave on the side that the next course starts from.
  if (end.swing !== 0 && start.swing * end.swing < 0 !== (bends % 2 === 1)) bends++;
  const middleSwing = (0.35 + 0.85 * next()) * swingBetween(from, to);
  const [lag, lean, narrows] = [0.16 * (next() - 0.5), 0.12 * (next() - 0.5), 2 * next()];
  const scale = length / (Math.PI * bends);
  // Small bends ride on a broad one.
  const drift = DRIFT * (1 - 2 / bends) * (2 * next() - 1) * Math.min(swingBetween(from, to), 1);

  const last = Math.max(bends * STATIONS_PER_BEND, LEAST_STATIONS);
  const [x, z, halfWidth] = [0, 1, 2].map(() => new Float64Array(last + 1));
  const [chordX, chordZ] = [to.x - from.x, to.z - from.z];
  for (let at = 0; at <= last; at++) {
    const t = at / last;
    const rest = 1 - t;
    const middle = 16 * t * t * rest * rest;
    const atEnds = Math.abs(start.swing) + (Math.abs(end.swing) - Math.abs(start.swing)) * smoothStep(t);
    const swing = atEnds + (middleSwing - atEnds) * middle;
    const phase = bends * (t + middle * (lag + lean * (4 * t - 2)));
    const across = Math.sign(start.swing) * swing * scale * wave(phase) + drift * middle;
    const along = -FULLNESS * Math.min(swing, 1) * (scale / 2) * wave(2 * phase);

    // A Hermite curve, and its heading.
    const a = smoothStep(t);
    const b = length * t * rest * rest;
    const c = -length * t * t * rest;
    const da = 6 * t * rest;
    const db = length * rest * (1 - 3 * t);
    const dc = length * t * (3 * t - 2);
    const toward = unit(
      da * chordX + db * start.toward.x + dc * end.toward.x,
      da * chordZ + db * start.toward.z + dc * end.toward.z,
    );
    x[at] =
      from.x + a * chordX + b * start.toward.x + c * end.toward.x + along * toward.x - across * toward.z;
    z[at] =
      from.z + a * chordZ + b * start.toward.z + c * end.toward.z + along * toward.z + across * toward.x;
    // Most of the widening comes just before the next node, where a tributary joins.
    const mean = start.halfWidth + (width / 2 - start.halfWidth) * smoothStep(2 * t);
    halfWidth[at] =
      (mean + (end.halfWidth - mean) * smoothStep(3 * t - 2)) *
      (1 + 0.18 * Math.min(4 * middle, 1) * wave(1.4 * phase + narrows));
  }
  const bend = bendsOf({ x, z }, length / bends);
  for (let at = 1; at < last; at++) {
    const fray = FRAYING * Math.min(halfWidth[at], MOST_FRAYED);
    x[at] += fray * (next() - 0.5);
    z[at] += fray * (next() - 0.5);
    halfWidth[at] += fray * (next() - 0.5);
  }
  return { x, z, halfWidth, bend };
}

/** The stations of a course whose water comes within `gap` of another's, in order. */
export function stationsNear(own: Course, other: Course, gap: number): number[] {
  const near: number[] = [];
  for (let at = 0; at < own.x.length; at++) {
    let isNear = false;
    for (let station = 0; station < other.x.length && !isNear; station++) {
      const dx = other.x[station] - own.x[at];
      const dz = other.z[station] - own.z[at];
      const range = own.halfWidth[at] + other.halfWidth[station] + gap;
      isNear = dx * dx + dz * dz < range * range;
    }
    if (isNear) near.push(at);
  }
  return near;
}
