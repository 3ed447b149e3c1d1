/** Keyboard, mouse and fingers. */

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
const FINGER_GAIN = 2.5;

/** Where the pointer cannot be locked, dragging still looks around. */
export function lockPointer(canvas: HTMLCanvasElement): void {
  Promise.resolve()
    .then(() => canvas.requestPointerLock())
    .catch(() => undefined);
}

export class Input {
  /** Of a touch screen: each part runs from -1 to 1. */
  stick = { right: 0, forward: 0 };
  readonly #held = new Set<string>();
  #actions: Actions | undefined;

  listen(canvas: HTMLCanvasElement, actions: Actions): void {
    this.#actions = actions;
    const isLocked = (): boolean => document.pointerLockElement === canvas;
    addEventListener("keydown", (event) => {
      const isForControl =
        event.target instanceof Element && event.target.matches("select, :is(aside, dialog) *");
      const isShortcut = (event.ctrlKey || event.metaKey) && event.code !== "KeyZ" && event.code !== "KeyY";
      if (!isForControl && !isShortcut && !event.repeat) this.setKey(event.code, true);
    });
    addEventListener("keyup", (event) => this.setKey(event.code, false));
    addEventListener("blur", () => {
      this.#held.clear();
      actions.release();
    });

    // Not every browser gives a finger's movement.
    const fingers = new Map<number, PointerEvent>();
    canvas.addEventListener("pointerdown", (event) => {
      canvas.focus();
      if (event.pointerType === "touch") fingers.set(event.pointerId, event);
      else if (isLocked()) actions[event.button === 0 ? "press" : "cancel"]();
      else lockPointer(canvas);
    });
    for (const [type, action] of [
      ["pointerup", "release"],
      ["pointercancel", "cancel"],
    ] as const) {
      addEventListener(type, (event) => {
        if (event.pointerType === "touch") fingers.delete(event.pointerId);
        else if (!this.isHeld(USE_KEY)) actions[action]();
      });
    }
    canvas.addEventListener("wheel", (event) => actions.scroll(-Math.sign(event.deltaY)), { passive: true });
    canvas.addEventListener("pointermove", (event) => {
      const last = fingers.get(event.pointerId);
      if (last) {
        fingers.set(event.pointerId, event);
        actions.look(
          FINGER_GAIN * (event.clientX - last.clientX),
          FINGER_GAIN * (event.clientY - last.clientY),
        );
      } else if (isLocked() || event.buttons > 0) {
        actions.look(event.movementX, event.movementY);
      }
    });
  }

  /** Buttons on the screen stand for keys. */
  setKey(code: string, isDown: boolean): void {
    if (isDown) this.#held.add(code);
    else this.#held.delete(code);
    if (code === USE_KEY) this.#actions?.[isDown ? "press" : "release"]();
    if (isDown) this.#actions?.keys[code]?.();
  }

  isHeld(...codes: string[]): boolean {
    return codes.some((code) => this.#held.has(code));
  }

  /** -1, 0 or 1. */
  axis(negative: string[], positive: string[]): number {
    return Number(this.isHeld(...positive)) - Number(this.isHeld(...negative));
  }

  /** No longer than 1. */
  get heading(): { right: number; forward: number } {
    const right = this.stick.right + this.axis(["KeyA", "ArrowLeft"], ["KeyD", "ArrowRight"]);
    const forward = this.stick.forward + this.axis(["KeyS", "ArrowDown"], ["KeyW", "ArrowUp"]);
    const length = Math.max(Math.hypot(right, forward), 1);
    return { right: right / length, forward: forward / length };
  }
}
