/** A worker holds no archive: each job is sent the tiles that it will read, and asks for any that were not foreseen. */
import { MissingTile, TileStore } from "../raster/tiles/tile-store.js";
import { joinBytes } from "../base/bytes.js";
import type { TileBatch, Reply } from "./protocol.js";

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

interface Delivered {
  readonly tiles: Map<number, Uint8Array>;
  misses: number;
}

/** The worker's side: it keeps each request's tiles until that is answered. */
export class TileInbox {
  readonly tiles = new TileStore((tile) => this.#present?.tiles.get(tile));
  readonly #byTicket = new Map<number, Delivered>();
  #present: Delivered | undefined;

  add({ ticket, tiles, ends, bytes }: TileBatch): void {
    const delivered = this.#deliveredFor(ticket);
    tiles.forEach((tile, at) => delivered.tiles.set(tile, bytes.subarray(at && ends[at - 1], ends[at])));
  }

  drop(ticket: number): void {
    this.#byTicket.delete(ticket);
  }

  /**
   * Runs work on a request's tiles. Work that gives no reply has only paused. Each miss asks for wider surroundings, so that even
   * work that roams, as stamps do, starts over only a few times.
   */
  attempt<Result extends Reply | undefined>(ticket: number, work: () => Result): Result | Reply {
    const delivered = (this.#present = this.#deliveredFor(ticket));
    try {
      const reply = work();
      if (reply) this.drop(ticket);
      return reply;
    } catch (error) {
      if (!(error instanceof MissingTile)) throw error;
      const near = error.surroundings(1 << Math.min(delivered.misses++, 8));
      return { status: "wanting", ticket, tiles: near.filter((tile) => !delivered.tiles.has(tile)) };
    } finally {
      this.#present = undefined;
    }
  }

  #deliveredFor(ticket: number): Delivered {
    const delivered = this.#byTicket.get(ticket) ?? { tiles: new Map(), misses: 0 };
    this.#byTicket.set(ticket, delivered);
    return delivered;
  }
}
