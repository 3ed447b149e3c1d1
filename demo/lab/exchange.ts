/** Takes the definition out of the lab and brings one in: by the clipboard, files, or the JSON dialog. */
import { keepAssets, type Assets } from "../assets.js";
import { ACCEPTED, bytesOf, readWorldFiles, sortFiles, sourcesOf } from "../dropped-files.js";
import { guessSettings, readMap, worldOfMap } from "../dropped-map.js";
import { definitionOfSave, findGroundOf } from "../dropped-save.js";
import { hashOf } from "../link.js";
import { chooseFiles, element, onFilesDropped, showError, showNotice } from "../page.js";
import type { Draft } from "./draft.js";
import { JsonDialog, jsonOf } from "./json-dialog.js";

/** Windows tools save UTF-16, with a byte-order mark. */
async function textOf(file: File): Promise<string> {
  const bytes = await bytesOf(file);
  return new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]]).decode(bytes);
}

/** `bring` puts a definition in the draft, with the id of its heightmaps or its archive. */
export function offerExchange(draft: Draft, bring: (definition: object, files: string) => void): void {
  const dialog = new JsonDialog(draft);

  async function keepAndBring({ definition, assets }: { definition: object; assets: Assets }): Promise<void> {
    let refusal: Error | undefined;
    bring(definition, await keepAssets(assets, (error) => (refusal = error)));
    showError(refusal);
  }

  async function openFiles(files: readonly File[]): Promise<void> {
    const sorted = await sortFiles(files);
    if (sorted.definition && files.length === 1) return dialog.take(await textOf(sorted.definition));
    if (sorted.definition ?? sorted.archive) return keepAndBring(await readWorldFiles(sorted));
    if (sorted.save) {
      const definition = await definitionOfSave(sorted.save);
      if (sourcesOf(definition).length === 0) return draft.replace(definition);
      return keepAndBring(await findGroundOf(sorted.save, sorted, draft.design.files));
    }
    const read = await readMap(sorted.maps[0]);
    return keepAndBring(worldOfMap(read, guessSettings(read)));
  }

  async function copy(content: string, what: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(content);
      showNotice(`Copied ${what}`);
    } catch {
      dialog.offer(content, "The browser keeps this page from the clipboard. Copy it from here.");
    }
  }

  const actions = {
    "copy-json": () => void copy(jsonOf(draft), "the JSON"),
    "copy-link": () => void copy(new URL(hashOf(draft.design), location.href).href, "the link"),
    "open-file": () => chooseFiles(ACCEPTED, (files) => void openFiles(files).catch(showError)),
  };
  for (const [id, action] of Object.entries(actions)) element(id, HTMLButtonElement).onclick = action;
  onFilesDropped((files) => void openFiles(files).catch(showError));
  addEventListener("paste", ({ target, clipboardData }) => {
    const pasted = clipboardData?.getData("text/plain");
    if (pasted && !(target instanceof HTMLInputElement) && !dialog.isOpen) void dialog.take(pasted);
  });
}
