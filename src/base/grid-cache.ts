import { BoundedCache } from "./bounded-cache.js";

/** A bounded cache of things that lie on an endless grid and know their own place on it. */
export class GridCache<Entry extends { readonly x: number; readonly z: number }> {
  readonly #entries: BoundedCache<number, Entry>;
  #latest: Entry | undefined;

  constructor(capacity: number) {
    this.#entries = new BoundedCache(capacity);
  }

  get(x: number, z: number): Entry | undefined {
    if (this.#latest?.x === x && this.#latest.z === z) return this.#latest;
    const entry = this.#entries.get(keyOf(x, z));
    return entry?.x === x && entry.z === z ? (this.#latest = entry) : undefined;
  }

  add(entry: Entry): Entry {
    this.#entries.set(keyOf(entry.x, entry.z), entry);
    return (this.#latest = entry);
  }
}

/** A small integer, which maps look up fastest. Places far apart may share one. */
function keyOf(x: number, z: number): number {
  return ((x & 0x7fff) << 15) | (z & 0x7fff);
}
