/** A stick and buttons on the screen, which appear with the first touch. */
import type { Input } from "../input.js";
import { element } from "../page.js";

/** Pushed this far, the stick runs. */
const RIM = 0.95;

export function isTouch(): boolean {
  return document.body.classList.contains("touch");
}

/** Calls `move` from when a finger lands on the target until it lifts, and then once more with nothing. */
function follow(target: HTMLElement, move: (event?: PointerEvent) => void): void {
  let finger: number | undefined;
  target.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    finger = event.pointerId;
    move(event);
  });
  addEventListener("pointermove", (event) => event.pointerId === finger && move(event));
  for (const type of ["pointerup", "pointercancel"] as const) {
    addEventListener(type, ({ pointerId }) => {
      if (pointerId !== finger) return;
      finger = undefined;
      move();
    });
  }
}

export function listenToTouch(input: Input): void {
  document.body.classList.toggle("touch", matchMedia("(pointer: coarse)").matches);
  addEventListener(
    "pointerdown",
    ({ pointerType }) => document.body.classList.toggle("touch", pointerType === "touch"),
    true,
  );

  const stick = element("stick", HTMLElement);
  follow(stick, (event) => {
    const { left, top, width } = stick.getBoundingClientRect();
    const [right, down] = event
      ? [event.clientX - left, event.clientY - top].map((px) => (2 * px) / width - 1)
      : [0, 0];
    const push = Math.hypot(right, down);
    input.stick = { right: right / Math.max(push, 1), forward: -down / Math.max(push, 1) };
    input.setKey("ShiftLeft", push > RIM);
    stick.style.setProperty("--push", `${100 * input.stick.right}% ${-100 * input.stick.forward}%`);
  });
  document.querySelectorAll<HTMLElement>("[data-key]").forEach((button) => {
    const code = button.dataset.key as string;
    follow(button, (event) => input.isHeld(code) !== !!event && input.setKey(code, !!event));
  });
}
