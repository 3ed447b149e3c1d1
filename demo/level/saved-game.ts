/** The one game that the browser keeps. Its progress is the autosave's `data`, so ore is never gone from the wall and missing from the bag. */
import { Autosave, browserStore, type Checkpoint, type Json, type World } from "babylon-worldstream/core";
import { del, get } from "idb-keyval";
import { element, showError, showNotice } from "../page.js";
import { ask } from "../question.js";
import { faultOf, type SaveFault } from "../save-faults.js";
import { startProgress, type Progress } from "./progress.js";

const SLOT = "level 1";
/** Release 0.1.0 kept a record of its own. */
const RECORD_KEY = "worldstream level 1";

const IN_USE = {
  title: "The game is open in another tab",
  text: "Only one tab can save the game. Go on playing there, or close that tab and try again here.",
  no: "Try again",
};
const NOT_SAVED = "Not saved: this browser's storage is full or turned off.";

export class SavedGame {
  /** Undefined until a game is begun. The game changes it in place. */
  progress: Progress | undefined;
  readonly #world: World;
  readonly #untouched: Checkpoint;
  #autosave: Autosave | undefined;
  #fault: SaveFault | undefined;

  private constructor(world: World) {
    this.#world = world;
    this.#untouched = world.checkpoint();
    addEventListener("beforeunload", (event) => this.#fault && this.progress && event.preventDefault());
  }

  /** Loads the game into an untouched world. It waits for as long as another tab has the game. */
  static async open(world: World): Promise<SavedGame> {
    const saved = new SavedGame(world);
    await saved.#open();
    return saved;
  }

  /** Whether a new game would erase something. */
  get exists(): boolean {
    return this.progress !== undefined || this.#fault === "unreadable";
  }

  /** Saves at once. Edits, and a page that is hidden or left, are saved without it. */
  async save(): Promise<void> {
    element("saved", HTMLElement).textContent = "Saving…";
    const saving = this.#autosave?.flush().then(
      () => true,
      () => false,
    );
    this.#report((await saving) ?? false);
  }

  /** Goes back to untouched ground and no game. */
  async erase(): Promise<void> {
    this.progress = undefined;
    this.#untouched.restore();
    if (this.#fault !== "unreadable") return this.save();
    await Promise.all([browserStore(SLOT).clear(), del(RECORD_KEY)]);
    showError();
    await this.#open();
  }

  #report(isSaved: boolean): void {
    element("saved", HTMLElement).textContent = isSaved ? "Saved." : NOT_SAVED;
    if (!isSaved && !this.#fault) showNotice("The game is not being saved");
    this.#fault = isSaved ? undefined : (this.#fault ?? "no-storage");
  }

  async #open(): Promise<void> {
    try {
      await this.#moveRecord();
      this.#autosave = await Autosave.open(this.#world, browserStore(SLOT), {
        data: () => (this.progress ?? null) as Json,
        onSaved: () => this.#report(true),
        onError: () => this.#report(false),
      });
      this.progress = (structuredClone(this.#autosave.data) ?? undefined) as Progress | undefined;
      this.#fault = undefined;
    } catch (error) {
      this.#fault = faultOf(error);
      if (this.#fault === "in-use") return ask(IN_USE).then(() => this.#open());
      showError(
        this.#fault === "unreadable"
          ? "The saved game cannot be opened. It is damaged, or comes from a newer version of this page."
          : "This browser's storage is full or turned off. You can play, but the game will not be saved.",
      );
    }
  }

  /** The record is deleted only once the slot holds it. */
  async #moveRecord(): Promise<void> {
    const record = await get<{ progress: Progress; ground: Uint8Array }>(RECORD_KEY);
    const store = browserStore(SLOT);
    if (!record || (await store.read())) return;
    await this.#world.load(record.ground);
    this.progress = { ...startProgress(), ...record.progress };
    await store.write(await this.#world.save({ data: this.progress as unknown as Json }));
    await del(RECORD_KEY);
  }
}
