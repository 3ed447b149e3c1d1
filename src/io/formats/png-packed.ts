/** Interlaced PNG files of under 8 bits, which fast-png cannot read. After the PNG specification, sections 8 and 9. */
import { inflateAtMost } from "./file.js";

/** The first column and row of each pass, and its steps along them. */
export const ADAM7_PASSES = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** The neighbour that is nearest to the plane through all three. */
export function paeth(left: number, above: number, corner: number): number {
  const offLeft = Math.abs(above - corner);
  const offAbove = Math.abs(left - corner);
  const offCorner = Math.abs(left + above - 2 * corner);
  return offLeft <= offAbove && offLeft <= offCorner ? left : offAbove <= offCorner ? above : corner;
}

function predict(filter: number, left: number, above: number, corner: number): number {
  if (filter < 3) return filter === 0 ? 0 : filter === 1 ? left : above;
  if (filter === 3) return (left + above) >> 1;
  if (filter > 4) throw new Error(`it has the unknown filter ${filter}`);
  return paeth(left, above, corner);
}

/** Returns one byte for each pixel. `stream` is the data of the IDAT chunks, which inflates to `length` bytes. */
export function unpackInterlaced(
  stream: readonly Uint8Array[],
  { width, height, depth, length }: Record<"width" | "height" | "depth" | "length", number>,
): Uint8Array {
  const lines = new Uint8Array(length);
  inflateAtMost(stream, length, (part, at) => lines.set(part, at));
  const pixels = new Uint8Array(width * height);
  let at = 0;
  for (const [firstColumn, firstRow, columnStep, rowStep] of ADAM7_PASSES) {
    const columns = Math.ceil((width - firstColumn) / columnStep);
    const rowBytes = Math.ceil((columns * depth) / 8);
    let above: Uint8Array = new Uint8Array(Math.max(rowBytes, 0));
    for (let row = firstRow; row < height && columns > 0; row += rowStep) {
      const filter = lines[at];
      const line = lines.subarray(at + 1, (at += 1 + rowBytes));
      for (let byte = 0; byte < rowBytes; byte++)
        line[byte] += predict(filter, byte && line[byte - 1], above[byte], byte && above[byte - 1]);
      for (let column = 0, bit = 0; column < columns; column++, bit += depth)
        pixels[row * width + firstColumn + column * columnStep] =
          (line[bit >> 3] >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
      above = line;
    }
  }
  return pixels;
}
