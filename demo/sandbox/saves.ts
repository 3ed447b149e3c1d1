/** The sandbox's saves: one slot in the browser for each ground, and files. */
import { Autosave, browserStore, type World } from "babylon-worldstream";
import { make, saveFile } from "../dom.js";
import { element, showError, showNotice } from "../page.js";
import { ask } from "../question.js";
import { faultOf } from "../save-faults.js";

interface Remedy {
  readonly label: string;
  act(): Promise<void>;
}

/** Says that edits are not being saved, for as long as that is so. With no argument it says nothing. */
function showState(text?: string, remedy?: Remedy): void {
  const state = element("save-state", HTMLElement);
  state.hidden = text === undefined;
  state.replaceChildren(make("span", {}, text));
  if (remedy)
    state.append(make("button", { onclick: () => void remedy.act().catch(showError) }, remedy.label));
}

export class Saves {
  /** Called when the slot is known to hold the world's present state. */
  onKept: () => void = () => undefined;
  /** While another tab saves this world, this one only shows it. */
  isInUse = false;
  #open: { world: World; slot: string } | undefined;
  #autosave: Autosave | undefined;
  /** The checksum of the last state that is safe, in the slot or in a file. */
  #safe: string | undefined;
  #isFailing = false;
  #turn = Promise.resolve();

  constructor() {
    addEventListener("focus", () => this.isInUse && void this.#reopen());
    addEventListener("beforeunload", (event) => this.isAtRisk && event.preventDefault());
  }

  get isSaved(): boolean {
    return this.#autosave?.isSaved ?? false;
  }

  /** Whether there are edits that the browser cannot keep. */
  get isAtRisk(): boolean {
    return this.#isFailing && this.#open?.world.checksum() !== this.#safe;
  }

  /** Loads the slot, and saves to it from then on. One that cannot be loaded is left alone. */
  open(world: World, slot: string): Promise<void> {
    return (this.#turn = this.#turn.then(() => this.#switchTo(world, slot)));
  }

  async download(): Promise<void> {
    if (!this.#open) return;
    const { world } = this.#open;
    const checksum = world.checksum();
    saveFile("ground.wsv", new Blob([(await world.save()) as Uint8Array<ArrayBuffer>]));
    this.#safe = checksum;
  }

  #reopen(): Promise<void> {
    return (this.#turn = this.#turn.then(async () => {
      if (this.#open && !this.#autosave) await this.#switchTo(this.#open.world, this.#open.slot);
    }));
  }

  async #switchTo(world: World, slot: string): Promise<void> {
    await this.#autosave?.dispose().catch(showError);
    this.#autosave = undefined;
    this.#open = { world, slot };
    this.#isFailing = false;
    const onDifferentGround = "keep-edits";
    try {
      this.#autosave = await Autosave.open(world, browserStore(slot), {
        delayMs: 400,
        onDifferentGround,
        onSaved: () => {
          showNotice("Saved");
          this.#noteKept(world);
        },
        onError: ({ code }) =>
          this.#fail(`${code === "limit-exceeded" ? "The disk is full" : "Saving has failed"}.`),
      });
      this.isInUse = false;
      this.#noteKept(world);
    } catch (error) {
      const fault = faultOf(error);
      this.isInUse = fault === "in-use";
      if (fault === "in-use") {
        const stored = await browserStore(slot).read().catch(showError);
        if (stored) await world.load(stored, { onDifferentGround }).catch(showError);
        showState("This world is open in another tab. You can look around here. To dig, close that tab.", {
          label: "Try again",
          act: () =>
            this.#reopen().then(() => (this.isInUse ? showNotice("It is still open there") : undefined)),
        });
      } else if (fault === "unreadable") {
        showState("The stored edits of this world cannot be opened, so new edits are not saved.", {
          label: "Delete them…",
          act: () => this.#discard(slot),
        });
        this.#isFailing = true;
      } else {
        this.#fail("This browser refuses to store anything.");
      }
      this.#safe = world.checksum();
    }
  }

  #noteKept(world: World): void {
    this.#isFailing = false;
    this.#safe = world.checksum();
    showState();
    this.onKept();
  }

  #fail(reason: string): void {
    this.#isFailing = true;
    showState(`${reason} Your edits are not being saved.`, {
      label: "Save to a file",
      act: () => this.download(),
    });
  }

  async #discard(slot: string): Promise<void> {
    const isSure = await ask({
      title: "Delete the stored edits?",
      text: "They are damaged, or come from a newer version of this page. What you see now is saved in their place.",
      no: "Keep them",
      yes: "Delete them",
    });
    if (!isSure) return;
    await browserStore(slot).clear();
    await this.#reopen();
  }
}
