/** The page's own elements. */
import type { WorldStream } from "babylon-worldstream";
import { iconButton, make } from "./dom.js";
import { messageOf } from "./lab/format.js";

export function element<Type extends HTMLElement>(id: string, type: new () => Type): Type {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`The page has no ${type.name} with the id "${id}".`);
}

/** Shows what went wrong, or with no argument hides it again. */
export function showError(error?: unknown): void {
  const message = element("message", HTMLElement);
  message.hidden = error === undefined;
  message.replaceChildren(
    make("span", {}, messageOf(error)),
    iconButton("×", "Close the message", () => showError()),
  );
}

/** A few words that fade by themselves. */
export function showNotice(text: string): void {
  const notice = element("notice", HTMLElement);
  notice.textContent = text;
  notice.animate({ opacity: [1, 1, 0] }, 1800);
}

/** From 0 to 1; undefined hides the loading screen. */
export function showProgress(fraction: number | undefined): void {
  element("loading", HTMLElement).hidden = fraction === undefined;
  element("progress", HTMLProgressElement).value = fraction ?? 0;
}

/** Getting ready is a third of the way. The rest is counted in jobs, of which there are a few hundred. */
export function loadedShare({ progress, stats }: WorldStream): number {
  return progress / 3 + (progress < 1 ? 0 : (2 / 3) * Math.max(1 - stats.pendingJobs / 300, 0));
}

export function onFilesDropped(take: (files: File[]) => void): void {
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    const files = Array.from(event.dataTransfer?.files ?? []);
    if (files.length > 0) take(files);
  });
}

export function chooseFiles(accept: string, take: (files: File[]) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file", accept, multiple: true });
  input.addEventListener("change", () => input.files?.length && take(Array.from(input.files)));
  input.click();
}
