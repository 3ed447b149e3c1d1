/** Keyboard and mouse. */

export interface Actions {
  look(dxPx: number, dyPx: number): void;
  click(): void;
  /** By `KeyboardEvent.code`; called once per press. */
  readonly keys: Readonly<Record<string, (() => void) | undefined>>;
}

export class Input {
  readonly #held = new Set<string>();

  listen(canvas: HTMLCanvasElement, actions: Actions): void {
    const isLocked = (): boolean => document.pointerLockElement === canvas;
    addEventListener("keydown", (event) => {
      const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
      if (isTyping || event.ctrlKey || event.metaKey) return;
      if (!event.repeat) actions.keys[event.code]?.();
      this.#held.add(event.code);
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());
    canvas.addEventListener("pointerdown", () => {
      canvas.focus();
      if (isLocked()) actions.click();
      // Where the pointer cannot be locked, dragging still looks around.
      else Promise.resolve(canvas.requestPointerLock()).catch(() => undefined);
    });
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
