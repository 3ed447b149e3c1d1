/** Cuts a spline into spans that hardly turn, and carries a frame along them. */
import { along, cross, dot, toUnit, type Vec3 } from "../geometry.js";
import { angleOf } from "../portable.js";
import { splineError, type Piece, type SplineSubject } from "./pieces.js";

/** Of the most that a span turns: about 3°. */
const TURN_COSINE = 0.9986;
const MOST_HALVINGS = 20;
/** Of a turn on the spot that counts as going straight back. */
const REVERSAL_COSINE = -0.9999;
/** Steeper than about 80°, a level frame would spin. */
const STEEP_SINE = 0.985;
const UP: Vec3 = { x: 0, y: 1, z: 0 };

export interface Span {
  readonly piece: number;
  /** The piece's parameters at its ends. */
  readonly from: number;
  readonly to: number;
  /** At its start, as are the two below. */
  readonly distance: number;
  readonly position: Vec3;
  readonly tangent: Vec3;
  readonly length: number;
}

export function spansOf(pieces: readonly Piece[], closed: boolean, subject: SplineSubject): Span[] {
  const spans: Span[] = [];
  let distance = 0;
  const checkTurn = (before: Vec3, after: Vec3, point: number): void => {
    if (dot(before, after) > REVERSAL_COSINE) return;
    throw splineError(subject, `points[${point}] makes the spline turn straight back. Move it to one side.`);
  };

  pieces.forEach(({ curve, from: first, to: last }, piece) => {
    const cut = (from: number, to: number, halvings: number): void => {
      const tangent = curve.tangentAt(from);
      const later = [0.26, 0.49, 0.76, 1].map((share) => curve.tangentAt(from + share * (to - from)));
      const length = curve.lengthBetween(from, to);
      const isStraight = later.every((other) => dot(tangent, other) > TURN_COSINE);
      if (!isStraight && halvings < MOST_HALVINGS) {
        cut(from, (from + to) / 2, halvings + 1);
        return cut((from + to) / 2, to, halvings + 1);
      }
      checkTurn(tangent, later[3], (from < 0.5 ? first : last).index);
      spans.push({ piece, from, to, distance, length, tangent, position: curve.pointAt(from) });
      distance += length;
    };
    if (closed || piece > 0)
      checkTurn((pieces.at(piece - 1) as Piece).curve.tangentAt(1), curve.tangentAt(0), first.index);
    cut(0, 1, 0);
  });
  return spans;
}

/** Turns `right` by the least rotation that takes one unit tangent to the other. */
export function carry(right: Vec3, from: Vec3, to: Vec3): Vec3 {
  return toUnit(along(right, along(from, to, 1), -dot(right, to) / (1 + dot(from, to))));
}

export function levelRight(tangent: Vec3): Vec3 {
  return tangent.x === 0 && tangent.z === 0 ? { x: 1, y: 0, z: 0 } : toUnit(cross(UP, tangent));
}

export interface CarriedFrames {
  /** At the start of each span. */
  readonly rights: readonly Vec3[];
  /** The roll that makes a closed spline's frame come back as it left. */
  readonly twist: number;
}

/** Parallel transport: Hanson and Ma, "Parallel transport approach to curve framing", 1995. Undefined where level frames will do. */
export function carryFrames(spans: readonly Span[], end: Vec3, closed: boolean): CarriedFrames | undefined {
  const tangents = [...spans.map(({ tangent }) => tangent), end];
  if (tangents.every(({ y }) => Math.abs(y) < STEEP_SINE)) return undefined;
  const [first] = tangents;
  const rights = [levelRight(first)];
  for (let at = 1; at < tangents.length; at++)
    rights.push(carry(rights[at - 1], tangents[at - 1], tangents[at]));
  if (!closed) return { rights, twist: 0 };
  const back = carry(rights[spans.length], end, first);
  return { rights, twist: angleOf(dot(rights[0], cross(first, back)), dot(rights[0], back)) };
}
