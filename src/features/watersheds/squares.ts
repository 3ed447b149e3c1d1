/** The rivers and lakes that shape each square of the world. */
import { growArea, squareOf } from "../../base/geometry.js";
import { WindowCache } from "../../base/window-cache.js";
import type { Channels } from "./channels.js";
import type { Lake } from "./lake.js";
import type { Network, Reach } from "./network.js";

export const SQUARE_BITS = 8;
export const SQUARE_SIZE = 256;
/** No ground further than this from the middle of a river, or from a lake, is moved. */
export const VALLEY_REACH = 130;
/** Along each side: 8 km. */
const CACHED_SQUARES = 32;

/** A picture from afar leaves out the rivers that are much narrower than its cells, which are twice its coarseness. Their valleys stay. */
export const DETAILS = [
  { below: 8, leastWidth: 0 },
  { below: 16, leastWidth: 6 },
  { below: Infinity, leastWidth: Infinity },
] as const;

export interface Square {
  readonly x: number;
  readonly z: number;
  readonly reaches: readonly Reach[];
  readonly lakes: readonly Lake[];
  /** These are made when they are first read. Null stands for none. */
  valleys: Float32Array | null | undefined;
  /** For each of the `DETAILS`. */
  readonly channels: (Channels | null | undefined)[];
}

export class Squares {
  readonly #network: Network;
  readonly #squares = new WindowCache<Square>(CACHED_SQUARES);

  constructor(network: Network) {
    this.#network = network;
  }

  at(x: number, z: number): Square {
    return this.#squares.get(x, z) ?? this.#squares.add(this.#gather(x, z));
  }

  #gather(x: number, z: number): Square {
    const { reaches, lakes } = this.#network.watersIn(
      growArea(squareOf(x, z, SQUARE_SIZE), VALLEY_REACH + 32),
    );
    return { x, z, reaches, lakes, valleys: undefined, channels: [] };
  }
}
