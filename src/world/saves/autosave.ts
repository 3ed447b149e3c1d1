import { checkCallbacks, checkNumber, checkObject, invalidArgument } from "../../math/arguments.js";
import { messageOf, WorldError } from "../../math/errors.js";
import { groundOf, type World } from "../world.js";
import type { LoadSaveOptions } from "./save.js";
import type { SaveStore } from "./stores.js";

/** The options of `Autosave.open`. */
export interface AutosaveOptions extends LoadSaveOptions {
  /** How long after a change it saves, and so the most that a crash loses. Default 1000. */
  delayMs?: number;
  /** Called after each save that the store has taken. */
  onSaved?(): void;
  /** A full disk has the code "limit-exceeded". The next change or `flush` tries again. Default: `console.error`. */
  onError?(error: WorldError): void;
}

/** A page, where there is one. */
interface Page {
  addEventListener(type: "visibilitychange", listener: () => void): void;
  removeEventListener(type: "visibilitychange", listener: () => void): void;
}

function storeFailure(action: string, cause: unknown): WorldError {
  if (cause instanceof WorldError) return cause;
  const { name, code } = Object(cause) as { name?: unknown; code?: unknown };
  if (name === "QuotaExceededError" || code === "ENOSPC" || code === "EDQUOT" || code === "EFBIG") {
    const message =
      "The world could not be saved, because the disk is full. The last save is intact; free some space.";
    return new WorldError("limit-exceeded", message, { cause });
  }
  return new WorldError("job-failed", `The save could not be ${action}: ${messageOf(cause)}`, { cause });
}

/** Keeps a world's edits in a store: loads them once, and saves shortly after every change. */
export class Autosave {
  /** Whether the store held a save when it was opened. */
  readonly hasLoaded: boolean;
  readonly #world: World;
  readonly #store: SaveStore;
  readonly #options: AutosaveOptions;
  readonly #unsubscribe: () => void;
  readonly #page = (globalThis as { document?: Page }).document;
  /** Undefined until the store holds some state of this world. */
  #savedRevision: number | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #writing: Promise<void> = Promise.resolve();
  /** The revision at which it was disposed. */
  #lastRevision = Infinity;

  private constructor(
    world: World,
    store: SaveStore,
    options: AutosaveOptions,
    loadedRevision: number | undefined,
  ) {
    this.hasLoaded = loadedRevision !== undefined;
    this.#world = world;
    this.#store = store;
    this.#options = options;
    this.#savedRevision = loadedRevision;
    this.#unsubscribe = world.on("change", this.#schedule);
    this.#page?.addEventListener("visibilitychange", this.#saveNow);
    if (!this.isSaved) this.#schedule();
  }

  /** If the stored save is refused, this rejects as `world.load` does, and the save is left alone. */
  static async open(world: World, store: SaveStore, options: AutosaveOptions = {}): Promise<Autosave> {
    groundOf(world);
    if (typeof checkObject("store", store).read !== "function" || typeof store.write !== "function") {
      throw invalidArgument("store", "a SaveStore, as browserStore and fileStore give", store);
    }
    const delayMs = checkNumber(
      "options.delayMs",
      checkCallbacks(options, "onSaved", "onError").delayMs ?? 1000,
      0,
      0x7fffffff,
    );
    const bytes = await store.read().catch((error: unknown) => {
      throw storeFailure("read", error);
    });
    let loadedRevision: number | undefined;
    if (bytes) {
      // Another listener may edit the world as soon as it is loaded.
      const stop = world.on(
        "change",
        ({ cause, revision }) => cause === "load" && (loadedRevision = revision),
      );
      await world.load(bytes, { onDifferentGround: options.onDifferentGround }).finally(stop);
    }
    return new Autosave(world, store, { ...options, delayMs }, loadedRevision);
  }

  /** Whether the store holds every change so far. */
  get isSaved(): boolean {
    return this.#world.revision === (this.#savedRevision ?? 0);
  }

  /** Saves now, unless the store has this state already. It rejects if that fails. */
  flush(): Promise<void> {
    if (this.#lastRevision < Infinity)
      return Promise.reject(new WorldError("disposed", "The autosave has been disposed."));
    return this.#enqueue(
      () => this.#world.revision,
      () => this.#world.save(),
    );
  }

  /** Stops watching the world. Changes that are still waiting are saved, and the promise settles as `flush` does. */
  async dispose(): Promise<void> {
    if (this.#lastRevision < Infinity) return;
    clearTimeout(this.#timer);
    // The state of this moment: the game may go on to reset its world.
    const { revision } = this.#world;
    const saving = this.isSaved ? undefined : this.#world.save();
    void saving?.catch(() => undefined);
    const last = saving
      ? this.#enqueue(
          () => revision,
          () => saving,
        )
      : this.#writing.catch(() => undefined);
    this.#lastRevision = revision;
    this.#unsubscribe();
    this.#page?.removeEventListener("visibilitychange", this.#saveNow);
    await last;
  }

  readonly #schedule = (): void => {
    this.#timer ??= setTimeout(this.#saveNow, this.#options.delayMs);
  };

  readonly #saveNow = (): void => {
    if (this.isSaved) return void (this.#timer = undefined);
    this.flush().catch((error: WorldError) => {
      if (this.#options.onError) this.#options.onError(error);
      else console.error(error);
    });
  };

  #enqueue(revision: () => number, save: () => Promise<Uint8Array>): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const write = (): Promise<void> => this.#write(revision(), save);
    return (this.#writing = this.#writing.then(write, write));
  }

  async #write(revision: number, save: () => Promise<Uint8Array>): Promise<void> {
    if (revision === this.#savedRevision || revision > this.#lastRevision) return;
    try {
      await this.#store.write(await save());
    } catch (error) {
      throw storeFailure("written", error);
    }
    this.#savedRevision = revision;
    this.#options.onSaved?.();
  }
}
