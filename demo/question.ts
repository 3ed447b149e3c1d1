import { make } from "./dom.js";

export interface Question {
  readonly title: string;
  readonly text: string;
  /** The answer that loses nothing. It has the focus, and Escape gives it too. */
  readonly no: string;
  /** Without it, the dialog only informs. */
  readonly yes?: string;
}

/** Whether the answer is yes. */
export function ask({ title, text, no, yes }: Question): Promise<boolean> {
  const answers = make(
    "form",
    { method: "dialog" },
    make("button", {}, no),
    yes !== undefined && make("button", { value: "yes" }, yes),
  );
  const dialog = make(
    "dialog",
    { className: "question", ariaLabel: title },
    make("h2", {}, title),
    make("p", {}, text),
    answers,
  );
  if (document.pointerLockElement) document.exitPointerLock();
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((answer) => {
    dialog.onclose = () => {
      dialog.remove();
      answer(dialog.returnValue === "yes");
    };
  });
}
