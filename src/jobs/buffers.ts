/** The buffers behind all typed arrays in a result. */
export function buffersOf(result: unknown, found = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(result)) found.add(result.buffer as ArrayBuffer);
  else if (typeof result === "object" && result !== null)
    for (const part of Object.values(result)) buffersOf(part, found);
  return found;
}
