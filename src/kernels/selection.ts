/** The twin of `selection.as.ts`: which groups of four samples are worth working on. */
import { SELECTION_ROW, type Grid, type Selection, type SelectionRule } from "./types.js";

export function selectSamples({ stride, rows }: Grid, selection: Selection, rule: SelectionRule): number {
  const { weights, values } = rule;
  const [low, high] = [Math.fround(rule.low), Math.fround(rule.high)];
  let total = 0;
  for (let row = 0, at = 0; row < rows; row++) {
    let length = 0;
    for (let group = 0; group < stride / 4; group++) {
      let isWanted = false;
      for (const end = at + 4; at < end; at++)
        isWanted ||= weights[at] !== 0 && values[at] > low && values[at] < high;
      if (isWanted) selection[row * SELECTION_ROW + ++length] = group;
    }
    selection[row * SELECTION_ROW] = length;
    total += length;
  }
  return total;
}

/** How many samples of a row are selected. */
export function countInRow({ stride }: Grid, selection: Selection | undefined, row: number): number {
  return selection ? 4 * selection[row * SELECTION_ROW] : stride;
}

/** The column of one of them. */
export function columnInRow(selection: Selection | undefined, row: number, entry: number): number {
  return selection ? 4 * selection[row * SELECTION_ROW + 1 + (entry >> 2)] + (entry & 3) : entry;
}
