export function joinBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (joined.set(part, at), at + part.length), 0);
  return joined;
}

/** A view of the same memory. */
export function asWords({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint32Array {
  return new Uint32Array(buffer, byteOffset, byteLength / 4);
}

/** Returns the copy, which starts at a byte of the buffer. */
export function copyInto<Values extends Float32Array | Int8Array | Uint8Array | Uint16Array | Uint32Array>(
  buffer: ArrayBufferLike,
  offset: number,
  values: Values,
): Values {
  const Kind = values.constructor as new (buffer: ArrayBufferLike, offset: number, length: number) => Values;
  const copy = new Kind(buffer, offset, values.length);
  copy.set(values);
  return copy;
}

let crcTable: Int32Array | undefined;

/** The CRC-32 of ZIP and PNG. fflate keeps its own to itself. `before` is the CRC of the bytes that come before these. */
export function crc32(bytes: Uint8Array, before = 0): number {
  crcTable ??= Int32Array.from({ length: 256 }, (_, byte) => {
    for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 ? 0xedb88320 : 0);
    return byte;
  });
  let crc = ~before;
  for (let at = 0; at < bytes.length; at++) crc = (crc >>> 8) ^ crcTable[(crc ^ bytes[at]) & 0xff];
  return ~crc >>> 0;
}
