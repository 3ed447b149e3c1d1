/** The keys of a spline's definition, for the schemas that have one. */
import * as v from "valibot";
import { coordinate, fieldsOfPoint, flag, listOf, numberIn, oneOf } from "../schema.js";

const MAX_SPLINE_POINTS = 65_536;

const splinePointEntries = {
  x: coordinate(),
  y: v.optional(coordinate()),
  z: coordinate(),
  /** How wide the spline is here. Default: the spline's. */
  width: v.optional(numberIn(0, 1e4)),
  /** Raises the right side. Default 0. */
  roll: v.optional(numberIn(-1000, 1000)),
};

export const splineEntries = {
  /** What the spline runs through. */
  points: listOf(fieldsOfPoint(splinePointEntries), 2, MAX_SPLINE_POINTS),
  /**
   * "linear" has corners. "catmullRom" passes smoothly through every point. "bezier" has two handles between each
   * anchor and the next.
   */
  kind: v.optional(oneOf(["linear", "catmullRom", "bezier"]), "catmullRom"),
  /** Joins the end to the start. */
  closed: v.optional(flag(), false),
  /** Of the points that state none. */
  width: v.optional(numberIn(0, 1e4), 1),
};
