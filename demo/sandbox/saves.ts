/** The demo's saves: one slot in the browser for each landscape and seed, and files. */
import { Autosave, browserStore, type World } from "babylon-worldstream";
import { showError, showNotice } from "../page.js";

export class Saves {
  #autosave: Autosave | undefined;

  get isSaved(): boolean {
    return this.#autosave?.isSaved ?? false;
  }

  /** A slot that cannot be loaded is reported and left alone, and the world is played without it. */
  async open(world: World, slot: string | undefined): Promise<void> {
    await this.close();
    if (slot === undefined) return;
    try {
      const options = { delayMs: 400, onSaved: () => showNotice("Saved"), onError: showError };
      this.#autosave = await Autosave.open(world, browserStore(slot), {
        ...options,
        onDifferentGround: "keep-edits",
      });
    } catch (error) {
      showError(error);
    }
  }

  async close(): Promise<void> {
    const autosave = this.#autosave;
    this.#autosave = undefined;
    await autosave?.dispose().catch(showError);
  }
}

export async function downloadSave(world: World): Promise<void> {
  const href = URL.createObjectURL(new Blob([(await world.save()) as Uint8Array<ArrayBuffer>]));
  Object.assign(document.createElement("a"), { href, download: "ground.wsv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function loadSave(world: World, file: File): Promise<void> {
  await world.load(new Uint8Array(await file.arrayBuffer()));
  showError();
  showNotice(`Loaded ${file.name}`);
}
