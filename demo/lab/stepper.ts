import { iconButton, make } from "../dom.js";
import type { Slot } from "./draft.js";
import { DEFINITION_SCHEMA, resolve } from "./schema.js";

const STAGES = resolve(DEFINITION_SCHEMA.properties?.stopAfter).enum ?? [];

/** Steps through the stages of generation, by the definition's `stopAfter`. The last stage leaves that key out. */
export class Stepper {
  readonly #stopAfter: Slot;
  readonly #stages = STAGES.map((stage, index) =>
    make(
      "button",
      { className: "stage", title: `Stop after "${stage}"`, onclick: () => this.#goTo(index) },
      stage,
    ),
  );
  readonly #back = iconButton("‹", "Previous stage", () => this.#goTo(this.#index - 1));
  readonly #on = iconButton("›", "Next stage", () => this.#goTo(this.#index + 1));

  constructor(container: HTMLElement, stopAfter: Slot) {
    this.#stopAfter = stopAfter;
    container.append(this.#back, ...this.#stages, this.#on);
  }

  get #index(): number {
    return this.#stopAfter.isSet() ? STAGES.indexOf(this.#stopAfter.get() as string) : STAGES.length - 1;
  }

  refresh(): void {
    const current = this.#index;
    this.#stages.forEach((button, index) => {
      button.ariaPressed = String(index === current);
      button.classList.toggle("passed", index < current);
    });
    this.#back.disabled = current <= 0;
    this.#on.disabled = current === STAGES.length - 1;
  }

  #goTo(index: number): void {
    this.#stopAfter.set(index < STAGES.length - 1 ? STAGES[index] : undefined);
  }
}
