/** Takes the definition out of the lab and brings one in: by the clipboard, files, or the JSON dialog. */
import { readSaveInfo } from "babylon-worldstream/core";
import type { Assets } from "../assets.js";
import { ACCEPTED, bytesOf, readWorldFiles, sortFiles } from "../dropped-files.js";
import { guessSettings, readMap, worldOfMap } from "../dropped-map.js";
import { hashOf, readDefinition } from "../link.js";
import { chooseFiles, element, onFilesDropped, showError, showNotice } from "../page.js";
import type { Draft } from "./draft.js";
import { messageOf } from "./format.js";

/** Windows tools save UTF-16, with a byte-order mark. */
async function textOf(file: File): Promise<string> {
  const bytes = await bytesOf(file);
  return new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]]).decode(bytes);
}

/** `bring` puts a definition that comes with heightmaps or an archive in the draft. */
export function offerExchange(draft: Draft, bring: (definition: object, assets: Assets) => void): void {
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
      draft.replace(readDefinition(json));
      dialog.close();
    } catch (error) {
      showText(json, messageOf(error));
    }
  }

  async function openFiles(files: readonly File[]): Promise<void> {
    const sorted = await sortFiles(files);
    if (sorted.definition && files.length === 1) return open(await textOf(sorted.definition));
    if (sorted.definition ?? sorted.archive) {
      const { definition, assets } = await readWorldFiles(sorted);
      bring(definition, assets);
    } else if (sorted.maps.length > 0) {
      const read = await readMap(sorted.maps[0]);
      const { definition, assets } = worldOfMap(read, guessSettings(read));
      bring(definition, assets);
    } else if (sorted.save) {
      draft.replace(readSaveInfo(await bytesOf(sorted.save)).definition);
    }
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
    "open-file": () => chooseFiles(ACCEPTED, (files) => void openFiles(files).catch(showError)),
    "apply-json": () => open(text.value),
    "close-json": () => dialog.close(),
  };
  for (const [id, action] of Object.entries(actions)) element(id, HTMLButtonElement).onclick = action;
  onFilesDropped((files) => void openFiles(files).catch(showError));
  addEventListener("paste", ({ target, clipboardData }) => {
    const pasted = clipboardData?.getData("text/plain");
    if (pasted && !(target instanceof HTMLInputElement) && !dialog.open) open(pasted);
  });
}
