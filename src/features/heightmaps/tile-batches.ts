/** A worker holds no archive: each job is sent the tiles that it will read, and asks for any that were not foreseen. */
import type { TileStore } from "../../raster/tiles/tile-store.js";
import { joinBytes } from "../../base/bytes.js";
import type { TileBatch } from "../../jobs/protocol.js";

/** Copying this much takes about a tenth of a millisecond. */
const BATCH_BYTES = 1 << 18;

/** Takes tiles off the list until the batch is full. */
export function packTileBatch(ticket: number, list: number[], { bytesOf }: TileStore): TileBatch {
  const parts: Uint8Array[] = [];
  const ends: number[] = [];
  for (let size = 0; parts.length < list.length && size < BATCH_BYTES; ends.push(size)) {
    const part = bytesOf(list[parts.length]) as Uint8Array;
    parts.push(part);
    size += part.length;
  }
  return { ticket, tiles: list.splice(0, parts.length), ends, bytes: joinBytes(parts) };
}
