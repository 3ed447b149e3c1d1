/** A user's curve through points. It is smooth, never overshoots, and is level beyond its ends. */
import * as v from "valibot";
import { listOf } from "./schema.js";

const MAX_POINTS = 64;

export type Curve = readonly (readonly number[])[];

/** Pairs of an input and an output. */
export function curveSchema(value: v.GenericSchema<number>): v.GenericSchema<number[][]> {
  return v.pipe(
    listOf(listOf(value, 2, 2), 2, MAX_POINTS),
    v.check(
      (points) => points.every(([input], index) => index === 0 || input > points[index - 1][0]),
      "must have pairs of an input and an output, in the order of their inputs, with no input twice.",
    ),
  );
}
