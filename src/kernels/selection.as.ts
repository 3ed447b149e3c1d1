/** AssemblyScript. Which groups of four samples are worth working on. `selection.ts` is its twin. */

/** As `SELECTION_ROW` in `types.ts`. */
const LIST_BYTES = 65;
const EVERY_GROUP = memory.data(LIST_BYTES);

/** Call it once before `listOf`, where there may be no selection. */
export function listEveryGroup(stride: i32): void {
  store<u8>(EVERY_GROUP, stride >> 2);
  for (let group = 0; group < stride >> 2; group++) store<u8>(EVERY_GROUP + group, group, 1);
}

/** `selection` is 0 where all samples count. */
export function listOf(selection: usize, row: i32): usize {
  return selection == 0 ? EVERY_GROUP : selection + row * LIST_BYTES;
}

export function lengthOf(list: usize): usize {
  return load<u8>(list);
}

/** Where an entry's samples lie in their row, in bytes. */
export function offsetOf(list: usize, entry: usize): usize {
  return usize(load<u8>(list + entry, 1)) << 4;
}

export function selectSamples(
  selection: usize,
  weights: usize,
  values: usize,
  stride: i32,
  rows: i32,
  low: f32,
  high: f32,
): i32 {
  const lows = f32x4.splat(low);
  const highs = f32x4.splat(high);
  let total = 0;
  for (let row = 0, at: usize = 0; row < rows; row++) {
    const list = selection + row * LIST_BYTES;
    let length = 0;
    for (let group = 0; group < stride >> 2; group++, at += 16) {
      const value = v128.load(values + at);
      const isWithin = v128.and(f32x4.gt(value, lows), f32x4.lt(value, highs));
      // Every group is written, and the next overwrites one that is not wanted. That takes no branch.
      store<u8>(list + length, group, 1);
      length += i32(v128.any_true(v128.and(isWithin, f32x4.ne(v128.load(weights + at), f32x4.splat(0)))));
    }
    store<u8>(list, length);
    total += length;
  }
  return total;
}
