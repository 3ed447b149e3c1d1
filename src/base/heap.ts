/** Whole numbers, which come out by their level, lowest first. */
export class Heap {
  size = 0;
  #levels = new Float32Array(1024);
  #items = new Int32Array(1024);

  push(item: number, level: number): void {
    if (this.size === this.#levels.length) this.#enlarge();
    const levels = this.#levels;
    const items = this.#items;
    let at = this.size++;
    for (let parent = (at - 1) >> 1; at > 0 && levels[parent] > level; at = parent, parent = (at - 1) >> 1) {
      levels[at] = levels[parent];
      items[at] = items[parent];
    }
    levels[at] = level;
    items[at] = item;
  }

  pop(): number {
    const levels = this.#levels;
    const items = this.#items;
    const lowest = items[0];
    const size = --this.size;
    const level = levels[size];
    let at = 0;
    for (let child = 1; child < size; at = child, child = 2 * at + 1) {
      child += Number(levels[child + 1] < levels[child]);
      if (levels[child] >= level) break;
      levels[at] = levels[child];
      items[at] = items[child];
    }
    levels[at] = level;
    items[at] = items[size];
    return lowest;
  }

  #enlarge(): void {
    const [levels, items] = [new Float32Array(2 * this.size), new Int32Array(2 * this.size)];
    levels.set(this.#levels);
    items.set(this.#items);
    this.#levels = levels;
    this.#items = items;
  }
}
