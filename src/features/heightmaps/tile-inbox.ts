import type { Reply, TileBatch } from "../../jobs/protocol.js";
import { MissingTile, TileStore } from "../../raster/tiles/tile-store.js";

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
