/** What a change to the ground reports, and those who listen for it. */
import type { Edit } from "../ground/edit.js";
import type { Ground } from "../ground/ground.js";
import type { Measurement } from "../ground/measure.js";
import { joinBoxes, type Box } from "../math/geometry.js";

export interface EditResult {
  /** An edit that changes nothing makes no undo step and no event. */
  readonly changed: boolean;
  readonly bounds: Box | null;
  /** Cubic metres by material. Digging the same spot twice yields nothing; digging out a fill yields the fill's material. */
  readonly removed: Readonly<Record<string, number>>;
  readonly added: Readonly<Record<string, number>>;
}

export interface WorldChange extends EditResult {
  readonly cause: "edit" | "undo" | "redo" | "load" | "restore";
  /** Normalised; empty unless the cause is "edit". Peers that apply the same edits in the same order agree. */
  readonly edits: readonly Edit[];
  readonly revision: number;
  readonly tag?: unknown;
}

/** Less than this is rounding, in cubic metres. */
const TRACE = 1e-9;

/** Adds up what was measured. */
export function resultOf({ terrain }: Ground, measurements: readonly Measurement[]): EditResult {
  const boxes = measurements.flatMap(({ bounds }) => bounds ?? []);
  const total = (side: "removed" | "added"): Record<string, number> =>
    Object.fromEntries(
      terrain.recipe.materials
        .map(
          ({ name }, index) => [name, measurements.reduce((sum, one) => sum + one[side][index], 0)] as const,
        )
        .filter(([, amount]) => amount > TRACE),
    );
  return {
    changed: boxes.length > 0,
    bounds: boxes.length > 0 ? boxes.reduce(joinBoxes) : null,
    removed: total("removed"),
    added: total("added"),
  };
}

/** Measures only if somebody asks: a load may differ everywhere, and most listeners only want to know that it happened. */
export function lazyResult(changed: boolean, measure: () => EditResult): EditResult {
  let result: EditResult | undefined;
  return {
    changed,
    get bounds() {
      return (result ??= measure()).bounds;
    },
    get removed() {
      return (result ??= measure()).removed;
    },
    get added() {
      return (result ??= measure()).added;
    },
  };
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
   * once all have heard.
   */
  tell(change: WorldChange): void {
    if (this.#queue.push(change) > 1) return;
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
