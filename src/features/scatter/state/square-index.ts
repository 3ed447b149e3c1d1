/** Things by where they lie on the map. It never changes, and shares with earlier indices all that they have in common. */
import { isInArea, squareOf, touches, type Area } from "../../../base/geometry.js";
import { Table, type Row } from "../../../base/table.js";
import { squaresUnder } from "../scatter.js";

const SIDE = 64;

export interface Indexed {
  readonly id: string;
  readonly x: number;
  readonly z: number;
}

interface Square<Entry> {
  readonly area: Area;
  readonly entries: readonly Entry[];
}

export class SquareIndex<Entry extends Indexed> {
  readonly #squares: Table<Square<Entry>>;
  readonly #count: number;

  constructor(squares = new Table<Square<Entry>>(), count = 0) {
    this.#squares = squares;
    this.#count = count;
  }

  with(gone: readonly Indexed[], come: readonly Entry[]): SquareIndex<Entry> {
    if (gone.length + come.length === 0) return this;
    const drafts = new Map<string, { area: Area; entries: Map<string, Entry> }>();
    const entriesAt = (place: Indexed): Map<string, Entry> => {
      const [x, z] = [Math.floor(place.x / SIDE), Math.floor(place.z / SIDE)];
      const key = `${x} ${z}`;
      const draft = drafts.get(key) ?? {
        area: squareOf(x, z, SIDE),
        entries: new Map(this.#squares.get(key)?.entries.map((entry) => [entry.id, entry])),
      };
      drafts.set(key, draft);
      return draft.entries;
    };
    for (const entry of gone) entriesAt(entry).delete(entry.id);
    for (const entry of come) entriesAt(entry).set(entry.id, entry);

    let count = this.#count;
    const rows = Array.from(drafts, ([key, { area, entries }]): Row<Square<Entry>> => {
      count += Number(entries.size > 0) - Number(this.#squares.get(key) !== undefined);
      return [key, entries.size > 0 ? { area, entries: [...entries.values()] } : undefined];
    });
    return new SquareIndex(this.#squares.with(rows), count);
  }

  entriesIn(area: Area): Entry[] {
    return this.#squaresIn(area).flatMap(([, { entries }]) =>
      entries.filter(({ x, z }) => isInArea(x, z, area)),
    );
  }

  /** The squares under an area in which the other index may have other entries. */
  differencesIn(area: Area, other: SquareIndex<Entry>): Area[] {
    if (other === this) return [];
    return [...this.#squaresIn(area), ...other.#squaresIn(area)]
      .filter(([key]) => this.#squares.get(key) !== other.#squares.get(key))
      .map(([, square]) => square.area);
  }

  /** A large area may cover far more squares than are filled. */
  #squaresIn(area: Area): (readonly [string, Square<Entry>])[] {
    if (this.#count === 0) return [];
    const covered = ((area.maxX - area.minX) / SIDE + 1) * ((area.maxZ - area.minZ) / SIDE + 1);
    const rows =
      covered > this.#count
        ? [...this.#squares.changesFrom()]
        : Array.from(
            squaresUnder(area, SIDE),
            ([x, z]) => [`${x} ${z}`, this.#squares.get(`${x} ${z}`)] as const,
          );
    return rows.flatMap(([key, square]) =>
      square && touches(square.area, area) ? [[key, square] as const] : [],
    );
  }
}
