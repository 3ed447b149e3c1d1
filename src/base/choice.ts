/** Settings that leave something to chance. */
import * as v from "valibot";
import { describe } from "./errors.js";
import { hashToUnit } from "./hash.js";
import { listOf } from "./schema.js";

/** A number, or the least and the greatest of a range. */
export type Range = number | readonly number[];

export function rangeOf(number: v.GenericSchema<number>): v.GenericSchema<number | number[]> {
  const pair = v.pipe(
    listOf(number, 2, 2),
    v.check(
      ([least, greatest]) => least <= greatest,
      ({ input }) => `must have the lesser number first, got ${input.map(describe).join(" and ")}.`,
    ),
  );
  return v.lazy((input) => (Array.isArray(input) ? pair : number));
}

export function endsOf(range: Range): readonly number[] {
  return typeof range === "number" ? [range, range] : range;
}

export function between(span: readonly number[], share: number): number {
  return span[0] + (span[1] - span[0]) * share;
}

export function drawFrom(range: Range, hash: number): number {
  return between(endsOf(range), hashToUnit(hash));
}

/** Each with a chance in proportion to its weight. */
export function choose<Choice extends { readonly weight: number }>(
  choices: readonly Choice[],
  hash: number,
): Choice {
  let left = hashToUnit(hash) * choices.reduce((sum, { weight }) => sum + weight, 0);
  return choices.find(({ weight }) => (left -= weight) < 0) ?? choices[0];
}
