import { checkFinite, checkNumber, checkVector } from "../arguments.js";
import { WorldError } from "../errors.js";
import { along, clamp, cross, distanceBetween, type Vec3 } from "../geometry.js";
import { cosine, sine } from "../portable.js";
import { fields, parse } from "../schema.js";
import { piecesOf, type Piece, type SplineDefinition, type SplineSubject } from "./pieces.js";
import { splineEntries } from "./entries.js";
import { carry, carryFrames, levelRight, spansOf, type CarriedFrames, type Span } from "./spans.js";

const MAX_FRAMES = 1_000_000;
const ORIGIN: Vec3 = { x: 0, y: 0, z: 0 };
const ARGUMENT: SplineSubject = { code: "invalid-argument", path: "spline" };

const splineSchema = fields(splineEntries);
/** How the next spline to be made reports its faults. */
let subject = ARGUMENT;

/** A place on a spline. `tangent`, `right` and `up` are square to each other and of unit length, with the roll applied. */
export interface SplineFrame {
  /** Along the spline, from its start. */
  readonly distance: number;
  /** On the curve. */
  readonly position: Vec3;
  /** The way that the spline runs. */
  readonly tangent: Vec3;
  /** It is +x where the tangent is +z. */
  readonly right: Vec3;
  /** It is +y on a level spline without roll. */
  readonly up: Vec3;
  /** The spline's, at this place. */
  readonly width: number;
  /** The spline's, at this place. */
  readonly roll: number;
}

/** A curve through points, measured by its length. It never changes, and gives the same bits on every engine. */
export class Spline {
  /** Plain JSON, with its defaults filled in. */
  readonly definition: Required<SplineDefinition>;
  /** In metres along the curve. */
  readonly length: number;
  /** Of each point that it passes through, from the start. A closed spline's first comes again at the end. */
  readonly distances: readonly number[];
  readonly #pieces: readonly Piece[];
  readonly #spans: readonly Span[];
  readonly #carried: CarriedFrames | undefined;

  constructor(definition: SplineDefinition) {
    const { code, path } = subject;
    this.definition = parse(splineSchema, definition, { code, name: path, prefix: path });
    const { closed } = this.definition;
    this.#pieces = piecesOf(this.definition, subject);
    this.#spans = spansOf(this.#pieces, closed, subject);
    const last = this.#spans[this.#spans.length - 1];
    this.length = last.distance + last.length;
    this.distances = [
      ...this.#spans.flatMap(({ from, distance }) => (from === 0 ? distance : [])),
      this.length,
    ];
    this.#carried = carryFrames(this.#spans, this.#pieces[last.piece].curve.tangentAt(1), closed);
  }

  /** The position at a distance from the start. One beyond an end stops there, or on a closed spline goes round. */
  pointAt(distance: number): Vec3 {
    const { span, t } = this.#find(distance);
    return this.#pieces[this.#spans[span].piece].curve.pointAt(t);
  }

  /** The frame at a distance from the start. At a corner, it is that of the part that follows. */
  frameAt(distance: number): SplineFrame {
    const found = this.#find(distance);
    return this.#frame(found.span, found.t, found.distance);
  }

  /** Frames at equal steps of at most `spacing`, from the start to the end, both included. At most a million. */
  sample(spacing: number): SplineFrame[] {
    const steps = Math.max(
      Math.ceil(this.length / checkNumber("spacing", spacing, 1e-6, Infinity) - 1e-9),
      1,
    );
    if (steps >= MAX_FRAMES)
      throw new WorldError(
        "limit-exceeded",
        `A spacing of ${spacing} gives ${steps + 1} frames, more than the limit of ${MAX_FRAMES}. Raise it.`,
      );
    return Array.from({ length: steps + 1 }, (_, step) => this.frameAt((step / steps) * this.length));
  }

  /** The frame that lies nearest to a point. Its cost grows with the spline's number of points. */
  closestTo(point: Vec3): SplineFrame {
    const wanted = checkVector("point", point);
    const starts = this.#spans.map(({ position }) => distanceBetween(position, wanted));
    let bound = starts.reduce((least, gap) => Math.min(least, gap));
    let best = { gap: Infinity, span: 0, t: 0 };
    this.#spans.forEach(({ piece, from, to, length }, span) => {
      if (starts[span] - length > bound) return;
      const { curve } = this.#pieces[piece];
      const t = curve.parameterNearest(wanted, from, to);
      const gap = distanceBetween(curve.pointAt(t), wanted);
      if (gap < best.gap) best = { gap, span, t };
      bound = Math.min(bound, gap);
    });
    const { piece, from, distance } = this.#spans[best.span];
    return this.#frame(best.span, best.t, distance + this.#pieces[piece].curve.lengthBetween(from, best.t));
  }

  #find(wanted: number): { span: number; t: number; distance: number } {
    const { length } = this;
    const isBeyond = checkFinite("distance", wanted) < 0 || wanted > length;
    const laps = this.definition.closed && isBeyond ? Math.floor(wanted / length) : 0;
    const distance = clamp(wanted - laps * length, 0, length);
    let span = 0;
    for (let high = this.#spans.length - 1; span < high;) {
      const middle = (span + high + 1) >> 1;
      if (this.#spans[middle].distance <= distance) span = middle;
      else high = middle - 1;
    }
    const { piece, from, to, distance: start } = this.#spans[span];
    const t = distance === length ? 1 : this.#pieces[piece].curve.parameterAfter(from, to, distance - start);
    return { span, t, distance };
  }

  #frame(span: number, t: number, distance: number): SplineFrame {
    const { piece, tangent: atStart } = this.#spans[span];
    const { curve, from, to } = this.#pieces[piece];
    const share = (distance - this.distances[piece]) / (this.distances[piece + 1] - this.distances[piece]);
    const roll = from.roll + share * (to.roll - from.roll);
    const tangent = curve.tangentAt(t);
    const carried = this.#carried;
    let right = carried ? carry(carried.rights[span], atStart, tangent) : levelRight(tangent);
    const angle = roll + ((carried?.twist ?? 0) * distance) / this.length;
    if (angle !== 0) right = along(along(ORIGIN, right, cosine(angle)), cross(tangent, right), sine(angle));
    const width = from.width + share * (to.width - from.width);
    return { distance, position: curve.pointAt(t), tangent, right, up: cross(tangent, right), width, roll };
  }
}

/** For a spline that is part of something else, whose faults should name that: `roads[0].points[2] lies on…`. */
export function splineOf(path: Pick<Spline, "definition"> | SplineDefinition, owner: SplineSubject): Spline {
  if (path instanceof Spline) return path;
  subject = owner;
  try {
    return new Spline((Object(path) as Partial<Spline>).definition ?? (path as SplineDefinition));
  } finally {
    subject = ARGUMENT;
  }
}
