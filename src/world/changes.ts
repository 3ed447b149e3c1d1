/** What a change to the ground reports, and those who listen for it. */
import type { Edit } from "../ground/edit.js";
import type { Ground } from "../ground/ground.js";
import type { Measurement } from "../ground/measure.js";
import { joinBoxes, type Box } from "../base/geometry.js";
import type { LoosePiece } from "../features/collapse/loose-piece.js";
import type { ScatterItem } from "../features/scatter/items.js";
import type { Queries } from "../features/feature.js";

/** What a change to the ground has done. */
export interface EditResult {
  /** An edit that changes nothing makes no undo step and no event. */
  readonly changed: boolean;
  /** Around all that changed, with a few cells to spare. Null if nothing did. */
  readonly bounds: Box | null;
  /** Cubic metres by material. Digging the same spot twice yields nothing; digging out a fill yields the fill's material. */
  readonly removed: Readonly<Record<string, number>>;
  /** Cubic metres by material. */
  readonly added: Readonly<Record<string, number>>;
  /** The items that stood before and do not now, as they stood. */
  readonly removedScatter: readonly ScatterItem[];
  /** The items that stand now and did not before: added, restored, or grown back. */
  readonly addedScatter: readonly ScatterItem[];
  /** The items that have moved or have another state, as they are now. */
  readonly changedScatter: readonly ScatterItem[];
  /** The cubic metres of water that were poured, or below 0, scooped up. It is there only after a "water" edit that moved some. */
  readonly water?: number;
  /** The same for smoke, after a "smoke" edit. */
  readonly smoke?: number;
  /** The ground that an edit has cut loose, in a world with `collapse`. A redo lists none. */
  readonly loose: readonly LoosePiece[];
}

/** What the listeners of `world.on("change")` hear. */
export interface WorldChange extends EditResult {
  /** The kind of call that made it. "redefine" may change anything anywhere, and has no `bounds` and no amounts. */
  readonly cause: "edit" | "undo" | "redo" | "load" | "restore" | "redefine";
  /** Normalised; empty unless the cause is "edit". Peers that apply the same edits in the same order agree. */
  readonly edits: readonly Edit[];
  /** The world's, after the change. */
  readonly revision: number;
  /** As it was given with the edit. */
  readonly tag?: unknown;
}

/** Less than this is rounding, in cubic metres. */
const TRACE = 1e-9;

export function emptyResult(): EditResult {
  return {
    changed: false,
    bounds: null,
    removed: {},
    added: {},
    removedScatter: [],
    addedScatter: [],
    changedScatter: [],
    loose: [],
  };
}

function once<Value>(compute: (() => Value) | undefined): () => Value {
  let value: Value;
  return () => {
    if (compute) value = compute();
    // Letting go of it lets go of the old ground.
    compute = undefined;
    return value;
  };
}

/** Made out here, so that nothing else keeps the two states alive. */
function itemsBetween(from: Ground, to: Ground, query: Queries["removedScatter"]): () => ScatterItem[] {
  return once(() => query(from, to));
}

/**
 * Adds up what is measured, when it is first read: a peer that replays edits reads no amounts, and a load may differ
 * everywhere. `isEdit` leaves out unbreakable materials, whose side an edit can steepen within a cell but never yields.
 */
export function resultOf(
  [before, after]: readonly [Ground, Ground],
  queries: Queries,
  changed: boolean,
  measure: () => readonly Measurement[],
  isEdit = true,
): EditResult {
  const { terrain } = after;
  const removedScatter = itemsBetween(before, after, queries.removedScatter);
  const addedScatter = itemsBetween(after, before, queries.removedScatter);
  const changedScatter = itemsBetween(before, after, queries.changedScatter);
  const measurements = once(measure);
  const amounts = once(() => measurements().map((measurement) => measurement.amounts()));
  const totalOf = (side: "removed" | "added"): Record<string, number> =>
    Object.fromEntries(
      terrain.recipe.materials.flatMap(({ name, unbreakable }, index) => {
        const amount = amounts().reduce((sum, one) => sum + one[side][index], 0);
        return amount > TRACE && !(isEdit && unbreakable && side === "removed") ? [[name, amount]] : [];
      }),
    );
  const [removed, added] = [once(() => totalOf("removed")), once(() => totalOf("added"))];
  const bounds = once(() => {
    const boxes = measurements().flatMap((measurement) => measurement.bounds ?? []);
    return boxes.length > 0 ? boxes.reduce(joinBoxes) : null;
  });
  return {
    changed,
    loose: isEdit ? measurements().flatMap(({ loose = [] }) => loose) : [],
    get bounds() {
      return bounds();
    },
    get removed() {
      return removed();
    },
    get added() {
      return added();
    },
    get removedScatter() {
      return removedScatter();
    },
    get addedScatter() {
      return addedScatter();
    },
    get changedScatter() {
      return changedScatter();
    },
  };
}

/** Copies the result's getters, not their values. */
export function changeOf(result: EditResult, rest: Omit<WorldChange, keyof EditResult>): WorldChange {
  return Object.defineProperties({ ...rest }, Object.getOwnPropertyDescriptors(result)) as WorldChange;
}

export class Listeners {
  readonly #entries = new Set<{ readonly listener: (change: WorldChange) => void }>();
  readonly #queue: WorldChange[] = [];

  add(listener: (change: WorldChange) => void): () => void {
    const entry = { listener };
    this.#entries.add(entry);
    return () => void this.#entries.delete(entry);
  }

  /**
   * Everyone hears of every change in order, even when a listener edits the world or throws. The first error is thrown on
   * once all have heard. `first` runs before anybody hears, so the edits that it leads to come after this change.
   */
  tell(change: WorldChange, first?: () => void): void {
    const isTelling = this.#queue.push(change) > 1;
    first?.();
    if (isTelling) return;
    const errors: unknown[] = [];
    for (const next of this.#queue) {
      for (const entry of [...this.#entries]) {
        try {
          if (this.#entries.has(entry)) entry.listener(next);
        } catch (error) {
          errors.push(error);
        }
      }
    }
    this.#queue.length = 0;
    if (errors.length > 0) throw errors[0];
  }
}
