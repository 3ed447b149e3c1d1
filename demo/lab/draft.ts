/** The definition as it is being edited, whether or not a world can be made of it. */
import type { Design } from "../link.js";
import { isKeys, type Keys } from "./schema.js";

const MAX_UNDO_STEPS = 200;

/** One place in the draft. Values are never changed in place, so an undo step is just the root before it. */
export interface Slot {
  /** As a WorldError writes it: `terrain[1].wavelength`. */
  readonly path: string;
  /** The key under which it, or the list that it is in, stands. */
  readonly key: string;
  /** The default where it is left out. */
  get(): unknown;
  isSet(): boolean;
  /** Undefined leaves the key out. */
  set(value: unknown): void;
}

export function keySlot(parent: Slot, key: string, fallback?: unknown): Slot {
  const keys = (): Keys => {
    const value = parent.get();
    return isKeys(value) ? value : {};
  };
  const isSet = (): boolean => Object.hasOwn(keys(), key);
  return {
    path: parent.path ? `${parent.path}.${key}` : key,
    key,
    get: () => (isSet() ? keys()[key] : fallback),
    isSet,
    set(value) {
      const entries = Object.entries({ ...keys(), [key]: value });
      parent.set(Object.fromEntries(entries.filter(([, part]) => part !== undefined)));
    },
  };
}

export function itemsOf(slot: Slot): unknown[] {
  const value = slot.get();
  return Array.isArray(value) ? value : [];
}

export function itemSlot(parent: Slot, index: number): Slot {
  return {
    path: `${parent.path}[${index}]`,
    key: parent.key,
    get: () => itemsOf(parent)[index],
    isSet: () => parent.isSet(),
    set: (value) => parent.set(itemsOf(parent).map((item, at) => (at === index ? value : item))),
  };
}

/** All that a draft is, as plain data. */
export interface DraftState {
  readonly design: Design;
  readonly earlier?: readonly Design[];
  readonly later?: readonly Design[];
}

/** An undo step has the files that it had, whatever has been dropped since. */
export class Draft implements Slot {
  readonly path = "";
  readonly key = "";
  /** `isWhole` is false for an edit through a slot, which the control that made it already shows. */
  onChange: (isWhole: boolean) => void = () => undefined;
  #design: Design;
  readonly #earlier: Design[];
  readonly #later: Design[];

  constructor({ design, earlier = [], later = [] }: DraftState) {
    this.#design = design;
    this.#earlier = [...earlier];
    this.#later = [...later];
  }

  get design(): Design {
    return this.#design;
  }

  get state(): DraftState {
    return { design: this.#design, earlier: this.#earlier, later: this.#later };
  }

  get canUndo(): boolean {
    return this.#earlier.length > 0;
  }

  get canRedo(): boolean {
    return this.#later.length > 0;
  }

  get(): Keys {
    return this.#design.definition;
  }

  isSet(): boolean {
    return true;
  }

  set(value: unknown): void {
    this.#change(value, this.#design.files, false);
  }

  replace(definition: object, files = this.#design.files): void {
    this.#change(definition, files, true);
  }

  undo(): void {
    this.#step(this.#earlier, this.#later);
  }

  redo(): void {
    this.#step(this.#later, this.#earlier);
  }

  #change(definition: unknown, files: string, isWhole: boolean): void {
    if (!isKeys(definition)) return;
    if (files === this.#design.files && JSON.stringify(definition) === JSON.stringify(this.get())) return;
    if (this.#earlier.push(this.#design) > MAX_UNDO_STEPS) this.#earlier.shift();
    this.#later.length = 0;
    this.#design = { definition, files };
    this.onChange(isWhole);
  }

  #step(from: Design[], to: Design[]): void {
    const design = from.pop();
    if (!design) return;
    to.push(this.#design);
    this.#design = design;
    this.onChange(true);
  }
}
