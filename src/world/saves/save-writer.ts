/** Brings a store up to a world's state: by adding a frame where it can, and by a whole save where it must or where that is due. */
import { finishInSlices } from "../../jobs/slices.js";
import { differsAsJson } from "../../base/plain-json.js";
import { finish } from "../../base/steps.js";
import { packGround } from "./ground-section.js";
import { MAX_SECTION_BYTES, type SaveRecord } from "./records.js";
import { fingerprintsOf } from "./shaping.js";
import type { LoadedSave } from "./save.js";
import { inTurn, type Entry, type Hold } from "./stores/store.js";
import { packTables } from "./table-sections.js";
import { packChange, packSave, type SavedState } from "./write-save.js";

/** What a frame costs a load besides its records, as if it were so many bytes. */
const FRAME_WEIGHT = 4096;
/** A small save may gather this much in frames before it is written whole again. A large one may double. */
const SPARE_WEIGHT = 1 << 20;

function weightOf(records: readonly SaveRecord[]): number {
  return records.reduce((sum, { length }) => sum + length, FRAME_WEIGHT);
}

/** Water changes its table without a new revision. */
function isSameState({ revision, data, ground }: SavedState, other: SavedState | undefined): boolean {
  if (revision !== other?.revision || data !== other.data) return false;
  const [ours, theirs] = [ground.edits, other.ground.edits];
  const names = [...ours.tables.keys(), ...theirs.tables.keys()];
  return names.every((name) => ours.table(name).root === theirs.table(name).root);
}

interface Attempt {
  readonly state: SavedState;
  readonly serial: number;
  readonly isAtOnce?: boolean;
}

export class SaveWriter {
  /** The last state that the store is known to have taken. */
  stored: SavedState | undefined;
  readonly #hold: Hold;
  /** Later states that it may hold too. A frame has to fit each of them. */
  #unconfirmed: Attempt[] = [];
  #serial = 0;
  #hasDefinition = false;
  #isTorn = false;
  /** Of all frames in the store. */
  #weight = 0;
  #dueWeight = 0;
  #isWholeDue = false;
  /** Settles when the store has answered the latest write. */
  #answer: Promise<unknown> | undefined;

  constructor(hold: Hold, loaded?: { save: LoadedSave; state: SavedState }) {
    this.#hold = hold;
    if (!loaded) return;
    const { save, state } = loaded;
    const ours = [state.definition, fingerprintsOf(state.ground.terrain.recipe)];
    this.stored = state;
    this.#hasDefinition = !differsAsJson(ours, [save.definition, save.heightmaps]);
    this.#isTorn = save.isTorn;
    this.#weight = save.frames.reduce((sum, frame) => sum + weightOf(frame), 0);
    this.#dueWeight = 2 * weightOf(save.frames[0]) + SPARE_WEIGHT;
  }

  /** Whether the store holds this state, and no later one. */
  holds(state: SavedState): boolean {
    return this.#unconfirmed.length === 0 && isSameState(state, this.stored);
  }

  /** One call at a time. False if the store no longer fits what was made for it: call it again. */
  async write(state: SavedState, mayPause: boolean): Promise<boolean> {
    const { place, log } = this.#hold;
    const attempt = { state, serial: ++this.#serial };
    const mayAppend = !this.#isWholeDue;
    // If that fails, say for lack of room for two copies, frames go on.
    this.#isWholeDue = false;
    try {
      const packing = this.#pack(attempt, mayAppend);
      const { weight, ...entry } = mayPause ? await finishInSlices(packing) : finish(packing);
      const isTaken = inTurn(place, () => log.write(entry));
      this.#answer = Promise.allSettled([isTaken]);
      if (!(await isTaken)) return false;
      this.#confirm(attempt, entry.isWhole, weight);
      return true;
    } finally {
      this.#unconfirmed = this.#unconfirmed.filter((other) => other !== attempt);
    }
  }

  /** Without a pause, and beside a `write` that may be running. */
  writeAtOnce(state: SavedState): void {
    const { log } = this.#hold;
    const last = this.#unconfirmed.at(-1);
    if (!log.writeAtOnce || (last?.isAtOnce && isSameState(state, last.state))) return;
    log.writeAtOnce(finish(this.#pack({ state, serial: ++this.#serial, isAtOnce: true }, true)));
  }

  *#pack(attempt: Attempt, mayAppend: boolean): Generator<void, Entry & { weight: number }> {
    const { state, serial } = attempt;
    const earlier = this.stored && [this.stored, ...this.#unconfirmed.map((other) => other.state)];
    this.#unconfirmed.push(attempt);
    // A frame lists only what edits have changed, and another definition may have changed any brick.
    const isSameGround = earlier?.every(({ definition }) => definition === state.definition);
    if (earlier && isSameGround && mayAppend && !this.#isTorn && this.#hold.log.canAppend) {
      const definition = this.#hasDefinition ? undefined : state.definition;
      const { bytes, records } = yield* packChange(state, earlier, definition);
      const weight = this.#weight + weightOf(records);
      if (weight <= MAX_SECTION_BYTES) return { bytes, isWhole: false, serial, weight };
    }
    const { bytes, records } = yield* packSave(state);
    return { bytes, isWhole: true, serial, weight: weightOf(records) };
  }

  #confirm({ state, serial }: Attempt, isWhole: boolean, weight: number): void {
    this.stored = state;
    this.#unconfirmed = this.#unconfirmed.filter((other) => other.serial > serial);
    this.#hasDefinition = true;
    this.#isTorn = false;
    this.#weight = weight;
    if (!isWhole && weight <= this.#dueWeight) return;
    this.#dueWeight = 2 * weight + SPARE_WEIGHT;
    if (!isWhole) void this.#packAhead(state);
  }

  /** Packs the regions between the writes of frames, so that the next whole save only has to join them. */
  async #packAhead({ ground }: SavedState): Promise<void> {
    await finishInSlices(packGround(ground), () => this.#answer);
    await finishInSlices(packTables(ground.edits), () => this.#answer);
    this.#isWholeDue = true;
  }
}
