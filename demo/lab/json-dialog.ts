/** The definition as text. What is typed there is kept, over a reload too, until it is applied or discarded. */
import { isBare, readDefinition } from "../link.js";
import { keepNote, keptNote } from "../notes.js";
import { element } from "../page.js";
import { ask } from "../question.js";
import type { Draft } from "./draft.js";
import { messageOf } from "./format.js";

const NOTE = "lab text";

export function jsonOf(draft: Draft): string {
  return `${JSON.stringify(draft.get(), null, 2)}\n`;
}

export class JsonDialog {
  readonly #draft: Draft;
  readonly #dialog = element("json-dialog", HTMLDialogElement);
  readonly #text = element("json", HTMLTextAreaElement);
  readonly #opener = element("edit-json", HTMLButtonElement);
  readonly #discard = element("discard-json", HTMLButtonElement);
  #unapplied: string | undefined;

  constructor(draft: Draft) {
    this.#draft = draft;
    this.#unapplied = (keptNote(NOTE, "this tab") ??
      (isBare(location) ? keptNote(NOTE, "any tab") : undefined)) as string | undefined;
    this.#markOpener();
    this.#opener.onclick = () => this.#edit();
    this.#text.oninput = () => this.#keep(this.#text.value === jsonOf(draft) ? undefined : this.#text.value);
    this.#discard.onclick = () => {
      this.#keep(undefined);
      this.#edit();
    };
    element("apply-json", HTMLElement).onclick = () => this.#apply();
    element("close-json", HTMLElement).onclick = () => this.#dialog.close();
  }

  get isOpen(): boolean {
    return this.#dialog.open;
  }

  /** Puts a pasted or opened text in the draft. What cannot be read is left in the dialog, to be mended there. */
  async take(json: string): Promise<void> {
    try {
      this.#draft.replace(readDefinition(json));
      this.#dialog.close();
    } catch (error) {
      const question = {
        title: "Replace the JSON that you were editing?",
        text: "The new text has an error, so it needs the editor. The editor holds changes that you have not applied.",
        no: "Keep my changes",
        yes: "Replace them",
      };
      if (this.#unapplied !== undefined && !(await ask(question))) return;
      this.#keep(json);
      this.#show(json, messageOf(error));
    }
  }

  /** Shows a text that can only be copied. */
  offer(content: string, remark: string): void {
    this.#show(content, remark, true);
    this.#text.select();
  }

  #edit(): void {
    if (this.#unapplied === undefined) this.#show(jsonOf(this.#draft), "");
    else this.#show(this.#unapplied, "You have not applied this text yet.");
  }

  #apply(): void {
    try {
      this.#draft.replace(readDefinition(this.#text.value));
      this.#keep(undefined);
      this.#dialog.close();
    } catch (error) {
      element("json-remark", HTMLElement).textContent = messageOf(error);
    }
  }

  #show(content: string, remark: string, readOnly = false): void {
    Object.assign(this.#text, { value: content, readOnly });
    element("json-remark", HTMLElement).textContent = remark;
    element("apply-json", HTMLElement).hidden = readOnly;
    this.#discard.hidden = readOnly || this.#unapplied === undefined;
    if (!this.isOpen) this.#dialog.showModal();
  }

  #keep(text: string | undefined): void {
    if (text !== this.#unapplied) keepNote(NOTE, text);
    this.#unapplied = text;
    this.#discard.hidden = text === undefined;
    this.#markOpener();
  }

  #markOpener(): void {
    const isWaiting = this.#unapplied !== undefined;
    this.#opener.classList.toggle("unapplied", isWaiting);
    this.#opener.textContent = isWaiting ? "Edit JSON •" : "Edit JSON…";
    this.#opener.title = isWaiting ? "It holds text that you have not applied" : "";
  }
}
