import { unrefTimer } from "../../jobs/node-threads.js";
import {
  checkCallbacks,
  checkNumber,
  checkObject,
  checkOptions,
  invalidArgument,
  type KeysOf,
} from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import type { Json } from "../../base/plain-json.js";
import { editorOf, type World } from "../world.js";
import { PageWatch } from "./page-watch.js";
import { copyOfSave, keepsEdits, type LoadSaveOptions } from "./load-options.js";
import { readSave, type LoadedSave } from "./save.js";
import { textOfData } from "./save-options.js";
import { SaveWriter } from "./save-writer.js";
import { inTurn, releaseHold, storeFailure, takeHold, type Hold, type SaveStore } from "./stores/store.js";
import type { SavedState } from "./write-save.js";

/** The options of `Autosave.open`. */
export interface AutosaveOptions extends LoadSaveOptions {
  /** How long after a change it saves, and so the most that a crash loses. Default 1000. */
  delayMs?: number;
  /** Gives the game's own state, which is stored in the same write as the ground. Without it, the stored data stays. */
  data?(): Json;
  /** Called after each save that the store has taken. */
  onSaved?(): void;
  /** Called after each failure, which is then tried again. A full disk has the code "limit-exceeded". Default: `console.error`. */
  onError?(error: WorldError): void;
}

const OPTION_KEYS: KeysOf<AutosaveOptions> = {
  delayMs: true,
  data: true,
  onDifferentGround: true,
  onSaved: true,
  onError: true,
};

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;

/** Keeps a world's edits in a store: loads them once, and saves shortly after every change. */
export class Autosave {
  /** Whether the store held a save when it was opened. */
  readonly hasLoaded: boolean;
  /** The game's own state in that save, if it had any. */
  readonly data: Json | undefined;
  readonly #world: World;
  readonly #hold: Hold;
  readonly #writer: SaveWriter;
  readonly #options: AutosaveOptions;
  readonly #page: PageWatch;
  readonly #unsubscribe: () => void;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #running: Promise<void> | undefined;
  /** The one write that waits for the running one. It saves the state of its own start. */
  #waiting: Promise<void> | undefined;
  #failures = 0;
  /** The revision at which the game itself last wrote to the store or cleared it. */
  #overwrittenAt: number | undefined;
  /** The state in which it was disposed: the game may go on to reset its world. */
  #lastState: SavedState | undefined;
  #disposal: Promise<void> | undefined;

  private constructor(world: World, hold: Hold, options: AutosaveOptions, save: LoadedSave | undefined) {
    const state = save && {
      ground: editorOf(world).committed.with(save.stored),
      definition: world.definition,
      revision: save.revision,
      data: JSON.stringify(save.data),
    };
    this.hasLoaded = save !== undefined;
    this.data = save?.data;
    this.#world = world;
    this.#hold = hold;
    this.#writer = new SaveWriter(hold, save && state && { save, state });
    this.#options = options;
    this.#page = new PageWatch(() => this.#onHidden());
    this.#unsubscribe = world.on("change", () => this.#onChange());
    hold.onOverwritten = () => (this.#overwrittenAt = world.revision);
    if (!this.isSaved) this.#onChange();
  }

  /**
   * If the stored save is refused, this rejects as `world.load` does, and the save is left alone. While another `Autosave` has
   * the slot or file, in any tab or process, it rejects with "save-in-use".
   */
  static async open(world: World, store: SaveStore, options: AutosaveOptions = {}): Promise<Autosave> {
    const editor = editorOf(world);
    if (typeof checkObject("store", store).read !== "function" || typeof store.write !== "function") {
      throw invalidArgument("store", "a SaveStore, as browserStore and fileStore give", store);
    }
    checkCallbacks(checkOptions(options, OPTION_KEYS), "data", "onSaved", "onError");
    const delayMs = checkNumber("options.delayMs", options.delayMs ?? 1000, 0, 0x7fffffff);
    const keeps = keepsEdits(options.onDifferentGround);
    return takeHold(store, async (hold) => {
      const bytes = await inTurn(hold.place, () => hold.log.read());
      const save = bytes
        ? await editor.load((ground) => readSave(ground, editor.simulations, copyOfSave(bytes), keeps))
        : undefined;
      return new Autosave(world, hold, { ...options, delayMs }, save);
    }).catch((error: unknown) => {
      throw storeFailure("read", error);
    });
  }

  /** Whether the store holds every change to the world so far. */
  get isSaved(): boolean {
    return this.#world.revision === (this.#writer.stored?.revision ?? 0);
  }

  /** Saves now, unless the store has this world and this data already. It rejects if that fails. */
  flush(): Promise<void> {
    if (this.#disposal) return Promise.reject(new WorldError("disposed", "The autosave has been disposed."));
    if (this.#page.isLeaving) this.#saveAtOnce();
    return this.#save();
  }

  /** Stops watching the world. Changes that are still waiting are saved, the store is free again, and the promise settles as `flush` does. */
  async dispose(): Promise<void> {
    if (this.#disposal) return this.#disposal.catch(() => undefined);
    clearTimeout(this.#timer);
    this.#unsubscribe();
    const lastWrite = this.#saveLastState().finally(() => this.#page.dispose());
    return (this.#disposal = releaseHold(this.#hold, lastWrite));
  }

  #state(): SavedState {
    if (this.#lastState) return this.#lastState;
    const options = this.#options;
    const data = options.data
      ? textOfData("What options.data gives", options.data())
      : this.#writer.stored?.data;
    const { simulations, definition, revision } = editorOf(this.#world);
    return { ground: simulations.snapshot(), definition, revision, data };
  }

  /** An untouched world needs no save. */
  #needsSave(state: SavedState): boolean {
    const isUntouched =
      !this.#writer.stored && !this.#running && state.revision === 0 && state.data === undefined;
    return !isUntouched && !this.#writer.holds(state);
  }

  #onChange(): void {
    // The game has yet to update its own data for this change.
    if (this.#page.isLeaving) queueMicrotask(() => this.#saveAtOnce());
    this.#timer ??= setTimeout(() => this.#onTimer(), this.#options.delayMs);
  }

  /** During a write it waits for the outcome, so that a store which fails slowly gets its rest too. */
  #onTimer(): void {
    if (this.#running) {
      const timer = this.#timer;
      void this.#running.catch(noop).then(() => this.#timer === timer && this.#onTimer());
    } else if (!this.#disposal) this.#save().catch((error: WorldError) => this.#report(error));
  }

  #onHidden(): void {
    if (this.#saveAtOnce() && !this.#disposal) this.#save().catch((error: WorldError) => this.#report(error));
  }

  /** For a page that may never run again. Returns whether there was anything to save. */
  #saveAtOnce(): boolean {
    try {
      const state = this.#state();
      // A game that clears the store and reloads means to start anew.
      if (!this.#needsSave(state) || state.revision === this.#overwrittenAt) return false;
      this.#writer.writeAtOnce(state);
    } catch {
      // The write that follows meets the same fault, and reports it.
    }
    return true;
  }

  #report(error: WorldError): void {
    if (this.#options.onError) this.#options.onError(error);
    else console.error(error);
  }

  async #saveLastState(): Promise<void> {
    try {
      this.#lastState = this.#state();
    } catch (error) {
      await Promise.allSettled([this.#running, this.#waiting]);
      throw storeFailure("written", error);
    }
    if (this.#page.isLeaving) this.#saveAtOnce();
    const isCleared = this.#lastState.revision === this.#overwrittenAt && this.isSaved;
    if (this.#needsSave(this.#lastState) && !isCleared) await this.#save();
    else await Promise.allSettled([this.#running, this.#waiting]);
  }

  #save(): Promise<void> {
    if (this.#waiting) return this.#waiting;
    if (!this.#running) return this.#start();
    return (this.#waiting = this.#running.catch(noop).then(() => {
      this.#waiting = undefined;
      return this.#save();
    }));
  }

  #start(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return (this.#running = this.#write().finally(() => (this.#running = undefined)));
  }

  async #write(): Promise<void> {
    try {
      for (let isWritten = false; !isWritten;) {
        const state = this.#state();
        if (this.#writer.holds(state)) return;
        isWritten = await this.#writer.write(state, !this.#page.isHidden);
      }
    } catch (error) {
      this.#retryLater();
      throw storeFailure("written", error);
    }
    this.#failures = 0;
    this.#options.onSaved?.();
  }

  #retryLater(): void {
    clearTimeout(this.#timer);
    if (this.#disposal) return;
    const delayMs = Math.min(FIRST_RETRY_MS << Math.min(this.#failures, 5), LONGEST_RETRY_MS);
    this.#timer = setTimeout(() => this.#onTimer(), delayMs);
    // A store that keeps failing must not keep a finished process alive.
    if (this.#failures++ > 0) unrefTimer(this.#timer);
  }
}

function noop(): void {}
