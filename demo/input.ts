/** Keyboard and mouse. */

export interface Actions {
  look(dxPx: number, dyPx: number): void;
  press(): void;
  release(): void;
  cancel(): void;
  /** 1 or -1 for each notch of the wheel. */
  scroll(notches: number): void;
  /** By `KeyboardEvent.code`; called once per press. */
  readonly keys: Readonly<Record<string, (() => void) | undefined>>;
}

/** Works the tool as the mouse button does, also where the pointer cannot be locked. */
const USE_KEY = "KeyQ";

export class Input {
  readonly #held = new Set<string>();

  listen(canvas: HTMLCanvasElement, actions: Actions): void {
    const isLocked = (): boolean => document.pointerLockElement === canvas;
    addEventListener("keydown", (event) => {
      const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
      if (isTyping || ((event.ctrlKey || event.metaKey) && event.code !== "KeyZ" && event.code !== "KeyY"))
        return;
      if (event.code === USE_KEY && !event.repeat) actions.press();
      if (!event.repeat) actions.keys[event.code]?.();
      this.#held.add(event.code);
    });
    addEventListener("keyup", (event) => {
      this.#held.delete(event.code);
      if (event.code === USE_KEY) actions.release();
    });
    addEventListener("blur", () => {
      this.#held.clear();
      actions.release();
    });
    canvas.addEventListener("pointerdown", (event) => {
      canvas.focus();
      if (isLocked()) actions[event.button === 0 ? "press" : "cancel"]();
      // Where the pointer cannot be locked, dragging still looks around.
      else Promise.resolve(canvas.requestPointerLock()).catch(() => undefined);
    });
    addEventListener("pointerup", () => actions.release());
    addEventListener("pointercancel", () => actions.cancel());
    canvas.addEventListener("wheel", (event) => actions.scroll(-Math.sign(event.deltaY)), { passive: true });
    canvas.addEventListener("pointermove", (event) => {
      if (isLocked() || event.buttons > 0) actions.look(event.movementX, event.movementY);
    });
  }

  isHeld(...codes: string[]): boolean {
    return codes.some((code) => this.#held.has(code));
  }

  /** -1, 0 or 1. */
  axis(negative: string[], positive: string[]): number {
    return Number(this.isHeld(...positive)) - Number(this.isHeld(...negative));
  }
}
