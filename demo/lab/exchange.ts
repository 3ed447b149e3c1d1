/** Takes the definition out of the lab and brings one in: by the clipboard, a file, or the JSON dialog. */
import { hashOf, parseDefinition } from "../link.js";
import { chooseFile, element, onFileDropped, showNotice } from "../page.js";
import type { Draft } from "./draft.js";
import { messageOf } from "./format.js";

export function offerExchange(draft: Draft): void {
  const dialog = element("json-dialog", HTMLDialogElement);
  const text = element("json", HTMLTextAreaElement);
  const remark = element("json-remark", HTMLElement);
  const toJson = (): string => `${JSON.stringify(draft.get(), null, 2)}\n`;

  function showText(content: string, why = ""): void {
    text.value = content;
    remark.textContent = why;
    if (!dialog.open) dialog.showModal();
  }

  /** What cannot be read is left in the dialog, to be mended there. */
  function open(json: string): void {
    try {
      draft.replace(parseDefinition(json));
      dialog.close();
    } catch (error) {
      showText(json, messageOf(error));
    }
  }

  function openFile(file: File): void {
    file
      .text()
      .then(open, (error: unknown) =>
        showText(toJson(), `${file.name} could not be read: ${messageOf(error)}`),
      );
  }

  async function copy(content: string, what: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(content);
      showNotice(`Copied ${what}`);
    } catch {
      showText(content, "The browser keeps this page from the clipboard. Copy it from here.");
      text.select();
    }
  }

  const actions = {
    "copy-json": () => void copy(toJson(), "the JSON"),
    "copy-link": () => void copy(new URL(hashOf(draft.get()), location.href).href, "the link"),
    "edit-json": () => showText(toJson()),
    "open-file": () => chooseFile(".json,application/json", openFile),
    "apply-json": () => open(text.value),
    "close-json": () => dialog.close(),
  };
  for (const [id, action] of Object.entries(actions)) element(id, HTMLButtonElement).onclick = action;
  onFileDropped(openFile);
  addEventListener("paste", ({ target, clipboardData }) => {
    const pasted = clipboardData?.getData("text/plain");
    if (pasted && !(target instanceof HTMLInputElement) && !dialog.open) open(pasted);
  });
}
