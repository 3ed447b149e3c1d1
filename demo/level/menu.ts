/** The one dialog, which is the title screen, the pause screen or the end screen. */
import type { QualityLevel } from "babylon-worldstream";
import { element } from "../page.js";

export type Screen = "title" | "pause" | "end";

const QUALITY_KEY = "worldstream level quality";

/** Each part of the dialog lists the screens that it is on. With no argument it closes. */
export function showScreen(screen?: Screen): void {
  document.body.dataset.screen = screen ?? "play";
  element("menu", HTMLElement).hidden = !screen;
  document.querySelectorAll<HTMLElement>("[data-on]").forEach((part) => {
    part.hidden = !part.dataset.on?.includes(screen ?? "play");
  });
  document.querySelector<HTMLElement>("#menu button:not([hidden], :disabled)")?.focus();
}

export function onClick(id: string, action: () => void): void {
  element(id, HTMLButtonElement).addEventListener("click", action);
}

/** Calls `apply` now and on each change. The choice is remembered, where the browser allows that. */
export function onQuality(apply: (level: QualityLevel, isAutomatic: boolean) => void): void {
  const select = element("quality", HTMLSelectElement);
  const remember = (action: () => void): void => {
    try {
      action();
    } catch {
      // It then holds for this visit.
    }
    const isAutomatic = select.selectedIndex <= 0;
    apply(isAutomatic ? "medium" : (select.value as QualityLevel), isAutomatic);
  };
  remember(() => (select.value = localStorage.getItem(QUALITY_KEY) ?? select.value));
  select.addEventListener("change", () => remember(() => localStorage.setItem(QUALITY_KEY, select.value)));
}
