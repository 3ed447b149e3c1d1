/**
 * Things that lie on an endless grid, of which each pushes out the one that is a multiple of `side` cells away. It holds any square
 * of that side, and is read much faster than a `GridCache`, which suits things that are cheap to make again.
 */
export class WindowCache<Entry extends { readonly x: number; readonly z: number }> {
  readonly #side: number;
  readonly #entries: (Entry | undefined)[];

  /** `side` is a power of two. */
  constructor(side: number) {
    this.#side = side;
    this.#entries = new Array<Entry | undefined>(side * side).fill(undefined);
  }

  get(x: number, z: number): Entry | undefined {
    const entry = this.#entries[this.#slotOf(x, z)];
    return entry?.x === x && entry.z === z ? entry : undefined;
  }

  add(entry: Entry): Entry {
    return (this.#entries[this.#slotOf(entry.x, entry.z)] = entry);
  }

  #slotOf(x: number, z: number): number {
    return (z & (this.#side - 1)) * this.#side + (x & (this.#side - 1));
  }
}
