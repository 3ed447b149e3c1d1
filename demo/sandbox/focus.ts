/** Keeps the game's keys from operating the control that was last used. */
import type { Input } from "../input.js";

/** `isTabbing` if the player moves through the controls with Tab, and so works them by keyboard. */
export function isGameKey(
  code: string,
  { isField, isTabbing }: { isField: boolean; isTabbing: boolean },
): boolean {
  // Every field of the panel takes a number.
  if (code.startsWith("Key")) return true;
  if (isField) return code === "Space";
  return !isTabbing && /^(Space|Arrow|Digit)/.test(code);
}

/** A game key that is pressed on a control goes to the game, and takes the focus with it. */
export function shareKeys(canvas: HTMLCanvasElement, input: Input): void {
  let isTabbing = false;
  addEventListener("pointerdown", () => (isTabbing = false), true);
  addEventListener(
    "keydown",
    (event) => {
      const { code, target } = event;
      isTabbing ||= code === "Tab";
      if (!(target instanceof Element) || !target.matches(":is(aside, footer, #message, #save-state) *"))
        return;
      const isField = target.matches("input[type=text]");
      const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
      if (isField && code.endsWith("Enter") && !isTabbing) return canvas.focus();
      if (isShortcut ? isField || !["KeyZ", "KeyY"].includes(code) : !isGameKey(code, { isField, isTabbing }))
        return;
      event.preventDefault();
      event.stopPropagation();
      canvas.focus();
      input.setKey(code, true);
    },
    true,
  );
}
