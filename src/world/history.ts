import type { EditTree } from "../ground/edit-tree.js";

/** The branches that one more state of the tree holds, roughly. */
const PATH_BYTES = 3000;
/** And those that a changed row of a table holds. */
const ROW_BYTES = 600;

interface Step {
  before: EditTree;
  after: EditTree;
  readonly bytes: number;
}

function stepBetween(before: EditTree, after: EditTree): Step {
  let bytes = before
    .differencesFrom(after)
    .reduce((sum, [was, is]) => sum + Math.max(was.bytesBeside(is), is.bytesBeside(was)), PATH_BYTES);
  for (const name of new Set([...before.tables.keys(), ...after.tables.keys()])) {
    for (const [key, text = ""] of after.table(name).changesFrom(before.table(name)))
      bytes += ROW_BYTES + key.length + Math.max(text.length, before.table(name).get(key)?.length ?? 0);
  }
  return { before, after, bytes };
}

/** Undo and redo. A step is the state on each side of it, which share all that it did not change. */
export class History {
  readonly steps: Step[] = [];
  readonly #limitBytes: number;
  /** How many of the steps have been made and not undone. */
  #done = 0;
  #bytes = 0;

  constructor(limitBytes: number) {
    this.#limitBytes = limitBytes;
  }

  get canUndo(): boolean {
    return this.#done > 0;
  }

  get canRedo(): boolean {
    return this.#done < this.steps.length;
  }

  /** With `joins`, it lengthens the last step. The newest step is kept whatever its size, unless undo is off. */
  record(before: EditTree, after: EditTree, joins: boolean): void {
    if (this.#limitBytes === 0) return;
    const joined = joins && !this.canRedo ? this.steps.at(-1) : undefined;
    this.#keep(this.#done - (joined ? 1 : 0));
    this.#push(stepBetween(joined?.before ?? before, after));
  }

  undo(): EditTree | undefined {
    return this.canUndo ? this.steps[--this.#done].before : undefined;
  }

  redo(): EditTree | undefined {
    return this.canRedo ? this.steps[this.#done++].after : undefined;
  }

  /** Returns the function that keeps the steps which led here, as far as they are still held, and forgets the rest. */
  mark(): () => void {
    const last = this.canUndo ? this.steps[this.#done - 1] : undefined;
    return () => {
      // It is found by its start, since later edits may have been joined to it.
      let index = this.steps.length - 1;
      while (index >= 0 && this.steps[index].before !== last?.before) index--;
      this.#keep(Math.max(index, 0));
      if (last && index >= 0) this.#push(last);
    };
  }

  clear(): void {
    this.#keep(0);
  }

  #push(step: Step): void {
    this.steps.push(step);
    this.#bytes += step.bytes;
    while (this.#bytes > this.#limitBytes && this.steps.length > 1)
      this.#bytes -= this.steps.shift()?.bytes ?? 0;
    this.#done = this.steps.length;
  }

  #keep(count: number): void {
    for (const { bytes } of this.steps.splice(count)) this.#bytes -= bytes;
    this.#done = count;
  }
}
