import { touches, type Area } from "../../base/geometry.js";
import { forEachTile, NO_TILES, tilesUnder } from "../colliders/tile-holds.js";

const SQUARE_SIZE = 128;

/** Finds sections by place. */
export class SectionIndex<Kind extends { readonly area: Area }> {
  readonly #squares = new Map<string, Set<Kind>>();

  add(sections: readonly Kind[]): void {
    for (const section of sections) {
      for (const key of keysUnder(section.area))
        this.#squares.set(key, (this.#squares.get(key) ?? new Set<Kind>()).add(section));
    }
  }

  remove(sections: readonly Kind[]): void {
    for (const section of sections) {
      for (const key of keysUnder(section.area)) {
        const square = this.#squares.get(key);
        if (square?.delete(section) && square.size === 0) this.#squares.delete(key);
      }
    }
  }

  over(area: Area): Kind[] {
    const count = ((area.maxX - area.minX) / SQUARE_SIZE + 1) * ((area.maxZ - area.minZ) / SQUARE_SIZE + 1);
    const squares =
      count > this.#squares.size
        ? this.#squares.values()
        : keysUnder(area).map((key) => this.#squares.get(key));
    const found = new Set<Kind>();
    for (const square of squares)
      for (const section of square ?? []) if (touches(section.area, area)) found.add(section);
    return [...found];
  }
}

function keysUnder(area: Area): string[] {
  const keys: string[] = [];
  forEachTile(tilesUnder(area, SQUARE_SIZE), NO_TILES, (x, z) => keys.push(`${x}/${z}`));
  return keys;
}
