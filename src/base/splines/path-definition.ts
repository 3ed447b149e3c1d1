/** The definition of a `SplinePath`, and the plain splines that it comes to. Worlds load none of this. */
import * as v from "valibot";
import { WorldError } from "../errors.js";
import { along, between, distanceBetween, type Vec3 } from "../geometry.js";
import {
  coordinate,
  fields,
  fieldsOfPoint,
  integerIn,
  listOf,
  numberIn,
  oneOf,
  parseArgument,
} from "../schema.js";
import { splineEntries } from "./entries.js";
import type { SplineDefinition, SplinePoint } from "./pieces.js";
import { splineOf, type Spline } from "./spline.js";
import { Strand } from "./strand.js";

const MAX_POINTS = 65_536;
/** As a cubic curve, a part of this many has `MAX_POINTS`. */
const MAX_QUADRATIC_POINTS = 43_691;
const SAME_PLACE = 1e-4;
/** From one point that the curve passes through to the next. */
const STRIDES = { linear: 1, catmullRom: 1, quadratic: 2, bezier: 3 };

/** A point of a `SplinePath`. The roll is applied first, then the yaw, then the pitch. */
export interface SplinePathPoint extends SplinePoint {
  /** Turns the frame's `forward` up. Default 0. */
  readonly pitch?: number;
  /** Turns the frame's `forward` to the right. Default 0. */
  readonly yaw?: number;
  /** Stretches the cross-section along `right`. From 0.0001 to 10,000. Default 1. */
  readonly scaleX?: number;
  /** Stretches the cross-section along `up`. From 0.0001 to 10,000. Default 1. */
  readonly scaleY?: number;
}

/** A `SplinePath` as plain JSON. Every `SplineDefinition` is one. */
export interface SplinePathDefinition {
  /** 2 to 65,536. Between each anchor and the next stand two handles for `"bezier"`, and one for `"quadratic"`. */
  readonly points: readonly SplinePathPoint[];
  /** Default `"catmullRom"`. */
  readonly kind?: "linear" | "catmullRom" | "bezier" | "quadratic";
  /** Joins the end of each part to that part's start. Default false. */
  readonly closed?: boolean;
  /** Of the points that state none, up to 10,000. Default 1. */
  readonly width?: number;
  /** The indices of the points that start a new part, in rising order. Nothing joins such a point to the one before. */
  readonly breaks?: readonly number[];
}

function pathSchema() {
  const angle = v.optional(numberIn(-1000, 1000));
  const scale = v.optional(numberIn(1e-4, 1e4));
  const place = { x: coordinate(), y: v.optional(coordinate()), z: coordinate() };
  const turns = { roll: angle, pitch: angle, yaw: angle };
  const point = { ...place, width: v.optional(numberIn(0, 1e4)), ...turns, scaleX: scale, scaleY: scale };
  return fields({
    ...splineEntries,
    points: listOf(fieldsOfPoint(point), 2, MAX_POINTS),
    kind: v.optional(oneOf(["linear", "catmullRom", "bezier", "quadratic"]), "catmullRom"),
    breaks: v.optional(listOf(integerIn(0, MAX_POINTS), 0, MAX_POINTS)),
  });
}

let schema: ReturnType<typeof pathSchema> | undefined;

const placeOf = ({ x, y = 0, z }: SplinePoint): Vec3 => ({ x, y, z });

function plainPoint({ x, y, z, width, roll }: SplinePoint): SplinePoint {
  return {
    x,
    ...(y !== undefined && { y }),
    z,
    ...(width !== undefined && { width }),
    ...(roll && { roll }),
  };
}

/** The same curve with two handles: each lies two thirds of the way from its anchor to the one handle. */
function elevate(points: readonly SplinePoint[], closed: boolean, name: string): SplinePoint[] {
  const isRepeated = distanceBetween(placeOf(points[0]), placeOf(points[points.length - 1])) < SAME_PLACE;
  const count = points.length - Number(closed && isRepeated && points.length % 2 === 1);
  if (count < 3 || count % 2 !== Number(!closed) || count > MAX_QUADRATIC_POINTS) {
    const counts = `${closed ? "4, 6, 8" : "3, 5, 7"}… up to ${MAX_QUADRATIC_POINTS}`;
    throw new WorldError(
      "invalid-argument",
      `${name}.points must number ${counts} in ${closed ? "a closed" : "an open"} quadratic spline, with one handle after each anchor, got ${points.length}.`,
    );
  }
  return points.slice(0, count).flatMap<SplinePoint>((point, at) => {
    if (at % 2 === 0) return point;
    const anchors = [points[at - 1], points[(at + 1) % count]].map(placeOf);
    return anchors.map((anchor) => along(anchor, between(anchor, placeOf(point)), 2 / 3));
  });
}

/** Of the points from `first` to before `end`. Its faults name them as the whole definition counts them. */
function partOf(definition: SplinePathDefinition, first: number, end: number, name: string): Spline {
  const { kind, closed = false, width } = definition;
  const points = definition.points.slice(first, end).map(plainPoint);
  try {
    const plain: SplineDefinition =
      kind === "quadratic"
        ? { points: elevate(points, closed, name), kind: "bezier", closed, width }
        : { points, kind, closed, width };
    return splineOf(plain, { code: "invalid-argument", path: name });
  } catch (error) {
    if (!(error instanceof WorldError)) throw error;
    const indexOf = (own: string): number => first + (Number(own) * (kind === "quadratic" ? 2 : 3)) / 3;
    const fault = error.message.replace(/points\[(\d+)\]/g, (_, own: string) => `points[${indexOf(own)}]`);
    const part = definition.breaks ? ` This is in the part from points[${first}] to points[${end - 1}].` : "";
    throw new WorldError(error.code, fault + part);
  }
}

/** The checked definition has `breaks` only if there are any, so that an unbroken path fits wherever a `Spline` does. */
export function readPath(
  given: unknown,
  name: string,
): { definition: SplinePathDefinition; strands: Strand[] } {
  const { breaks = [], ...rest } = parseArgument(name, (schema ??= pathSchema()), given);
  const definition = breaks.length > 0 ? { ...rest, breaks } : rest;
  const { points, kind, closed } = definition;
  const starts = [0, ...breaks];
  breaks.forEach((index, at) => {
    if (index >= starts[at] + 2 && index <= points.length - 2) return;
    throw new WorldError(
      "invalid-argument",
      `${name}.breaks[${at}] must leave 2 or more of the ${points.length} points in each part, in rising order, got ${index}.`,
    );
  });
  const strands = starts.map((first, part) => {
    const spline = partOf(definition, first, starts[part + 1] ?? points.length, name);
    const poses = spline.distances.map(
      (_, anchor, { length }) =>
        points[first + (closed && anchor === length - 1 ? 0 : anchor * STRIDES[kind])],
    );
    return new Strand(spline, poses, part);
  });
  return { definition, strands };
}
