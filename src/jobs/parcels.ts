/** A worker holds no archive: each job is sent the tiles that it will read, and asks for any that were not foreseen. */
import { MissingTile, TileStore } from "../formats/archive/tile-store.js";
import { joinBytes } from "../math/bytes.js";
import type { Parcel, Reply } from "./protocol.js";

/** Copying this much takes about a tenth of a millisecond. */
const PARCEL_BYTES = 1 << 18;

/** Takes tiles off the list until the parcel is full. */
export function packParcel(ticket: number, list: number[], { bytesOf }: TileStore): Parcel {
  const parts: Uint8Array[] = [];
  const ends: number[] = [];
  for (let size = 0; parts.length < list.length && size < PARCEL_BYTES; ends.push(size)) {
    const part = bytesOf(list[parts.length]) as Uint8Array;
    parts.push(part);
    size += part.length;
  }
  return { ticket, tiles: list.splice(0, parts.length), ends, bytes: joinBytes(parts) };
}

interface Cargo {
  readonly tiles: Map<number, Uint8Array>;
  misses: number;
}

/** The worker's side: it keeps each request's tiles until that is answered. */
export class CargoHold {
  readonly store = new TileStore((tile) => this.#present?.tiles.get(tile));
  readonly #cargoes = new Map<number, Cargo>();
  #present: Cargo | undefined;

  stow({ ticket, tiles, ends, bytes }: Parcel): void {
    const cargo = this.#cargoOf(ticket);
    tiles.forEach((tile, at) => cargo.tiles.set(tile, bytes.subarray(at && ends[at - 1], ends[at])));
  }

  /** Each miss asks for wider surroundings, so that even work that roams, as stamps do, starts over only a few times. */
  attempt(ticket: number, work: () => Reply): Reply {
    const cargo = (this.#present = this.#cargoOf(ticket));
    this.#cargoes.delete(ticket);
    try {
      return work();
    } catch (error) {
      if (!(error instanceof MissingTile)) throw error;
      this.#cargoes.set(ticket, cargo);
      const near = error.surroundings(1 << Math.min(cargo.misses++, 8));
      return { status: "wanting", ticket, tiles: near.filter((tile) => !cargo.tiles.has(tile)) };
    } finally {
      this.#present = undefined;
    }
  }

  #cargoOf(ticket: number): Cargo {
    const cargo = this.#cargoes.get(ticket) ?? { tiles: new Map(), misses: 0 };
    this.#cargoes.set(ticket, cargo);
    return cargo;
  }
}
