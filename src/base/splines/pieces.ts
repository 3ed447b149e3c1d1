/** A spline's definition, and the cubic pieces that each kind comes to. */
import { WorldError, type WorldErrorCode } from "../errors.js";
import { along, between, distanceBetween, type Vec3 } from "../geometry.js";
import { Cubic } from "./cubic.js";

/** Points nearer than this count as one. */
const LEAST_STEP = 1e-4;

/** A point of a spline's definition. */
export interface SplinePoint {
  readonly x: number;
  /** Default 0. */
  readonly y?: number;
  readonly z: number;
  /** Default: the spline's. */
  readonly width?: number;
  /** Raises the right side. Default 0. */
  readonly roll?: number;
}

/** A spline as plain JSON. */
export interface SplineDefinition {
  /** 2 to 65,536. For `"bezier"`, two handles stand between each anchor and the next. */
  readonly points: readonly SplinePoint[];
  /** `"linear"` has corners. `"catmullRom"`, the default, is centripetal and passes smoothly through every point. */
  readonly kind?: "linear" | "catmullRom" | "bezier";
  /** Joins the end to the start. The first point may be repeated at the end. Default false. */
  readonly closed?: boolean;
  /** Of the points that state none, up to 10,000. Default 1. */
  readonly width?: number;
}

/** How a fault is reported: `path` is where the definition stands, such as `roads[0]`. */
export interface SplineSubject {
  readonly code: WorldErrorCode;
  readonly path: string;
}

interface Anchor extends Required<SplinePoint> {
  /** In the definition's points. */
  readonly index: number;
}

export interface Piece {
  readonly curve: Cubic;
  readonly from: Anchor;
  readonly to: Anchor;
}

export function splineError({ code, path }: SplineSubject, fault: string): WorldError {
  return new WorldError(code, `${path}.${fault}`);
}

function straight(from: Vec3, to: Vec3): Cubic {
  const step = between(from, to);
  return new Cubic(from, along(from, step, 1 / 3), along(from, step, 2 / 3), to);
}

/**
 * Centripetal, which makes no loop and no cusp within a piece: Yuksel, Schaefer and Keyser, "Parameterization and applications
 * of Catmull-Rom curves", 2011. An open end leaves straight toward its neighbour.
 */
function handleOf(behind: Vec3 | undefined, at: Vec3, ahead: Vec3): Vec3 {
  if (!behind) return along(at, between(at, ahead), 1 / 3);
  const [back, forth] = [distanceBetween(behind, at), distanceBetween(at, ahead)];
  const scale = 3 * (back + Math.sqrt(back * forth));
  return along(along(at, between(at, ahead), back / scale), between(behind, at), forth / scale);
}

function bezierPieces(points: readonly Anchor[], closed: boolean, subject: SplineSubject): Piece[] {
  if (points.length < 3 || points.length % 3 !== (closed ? 0 : 1)) {
    const counts = closed ? "3, 6, 9…" : "4, 7, 10…";
    throw splineError(
      subject,
      `points must number ${counts} in ${closed ? "a closed" : "an open"} Bézier spline, with two handles after each anchor, got ${points.length}.`,
    );
  }
  return Array.from({ length: Math.floor(points.length / 3) }, (_, piece) => {
    const [from, leaving, arriving, to] = [0, 1, 2, 3].map((at) => points[(3 * piece + at) % points.length]);
    return { from, to, curve: new Cubic(from, leaving, arriving, to) };
  });
}

function samePlace({ index: first }: Anchor, { index: second }: Anchor, subject: SplineSubject): WorldError {
  return splineError(subject, `points[${second}] lies on points[${first}]. Leave one of them out.`);
}

export function piecesOf(definition: Required<SplineDefinition>, subject: SplineSubject): Piece[] {
  const { kind, closed } = definition;
  const points = definition.points.map(({ x, y = 0, z, width = definition.width, roll = 0 }, index) => {
    return { x, y, z, width, roll, index };
  });
  const endsOnItsStart = distanceBetween(points[0], points[points.length - 1]) < LEAST_STEP;
  if (closed && endsOnItsStart && (kind !== "bezier" || points.length % 3 === 1)) points.pop();

  if (kind === "bezier") {
    const pieces = bezierPieces(points, closed, subject);
    const still = pieces.find(({ curve }) => curve.reach < LEAST_STEP);
    if (still) throw samePlace(still.from, still.to, subject);
    return pieces;
  }
  if (closed && points.length < 3)
    throw splineError(subject, `points must be 3 or more places in a closed spline, got ${points.length}.`);

  const neighbour = (index: number): Anchor | undefined =>
    points[closed ? (index + points.length) % points.length : index];
  const starts = closed ? points : points.slice(0, -1);
  const ends = starts.map(({ index }) => neighbour(index + 1) as Anchor);
  starts.forEach((from, index) => {
    if (distanceBetween(from, ends[index]) < LEAST_STEP) throw samePlace(from, ends[index], subject);
  });
  return starts.map((from, index) => {
    const to = ends[index];
    if (kind === "linear") return { from, to, curve: straight(from, to) };
    const handles = [handleOf(neighbour(index - 1), from, to), handleOf(neighbour(index + 2), to, from)];
    return { from, to, curve: new Cubic(from, handles[0], handles[1], to) };
  });
}
