/** What all readers of heightmap files share. */
import { Unzlib } from "fflate";
import { messageOf, WorldError } from "../../base/errors.js";
import { MAX_HEIGHTMAP_SAMPLES } from "../../raster/heightmap.js";

/** Deflate expands a byte a thousandfold at most, so each slice yields a bounded amount. */
const SLICE_BYTES = 1 << 14;

/** Of the text chunk in which an exported PNG carries its sidecar. */
export const SIDECAR_KEYWORD = "worldstream";

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function invalidFile(name: string, fault: string): WorldError {
  return new WorldError("invalid-file", `${name} ${fault}`);
}

/** Whatever else than a `WorldError` is thrown, by us or by a decoder, counts as damage to the file. */
export async function decoding<Result>(
  name: string,
  format: string,
  decode: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await decode();
  } catch (cause) {
    if (cause instanceof WorldError) throw cause;
    throw new WorldError(
      "invalid-file",
      `${name} is a damaged or cut-short ${format} (${messageOf(cause)}).`,
      { cause },
    );
  }
}

/** Before anything of that size is allocated. */
export function checkSize(name: string, width: number, height: number): void {
  if (![width, height].every((side) => Number.isInteger(side) && side > 0))
    throw invalidFile(name, `claims to be ${width} × ${height}.`);
  if (width * height <= MAX_HEIGHTMAP_SAMPLES) return;
  throw new WorldError(
    "limit-exceeded",
    `${name} is ${width} × ${height}, more than the limit of 8193 × 8193 samples. Scale it down or split it.`,
  );
}

/** Inflates one zlib stream that lies in pieces, and gives up once it has yielded more than `most` bytes. Returns how many it has. */
export function inflateAtMost(
  pieces: readonly Uint8Array[],
  most: number,
  take?: (part: Uint8Array, at: number) => void,
): number {
  let length = 0;
  const inflater = new Unzlib((part) => {
    if (length + part.length > most) throw new Error("it holds more pixels than its header says");
    take?.(part, length);
    length += part.length;
  });
  for (const piece of pieces) {
    for (let start = 0; start < piece.length; start += SLICE_BYTES)
      inflater.push(piece.subarray(start, start + SLICE_BYTES));
  }
  inflater.push(new Uint8Array(0), true);
  return length;
}

export function inflateBlock(packed: Uint8Array, most: number): Uint8Array {
  const block = new Uint8Array(most);
  return block.subarray(
    0,
    inflateAtMost([packed], most, (part, at) => block.set(part, at)),
  );
}

/** Writers of floats mark no data with the type's extremes, and often do not say so. */
export function heightOrGap(value: number): number {
  return Math.abs(value) < 1e37 ? value : NaN;
}
