/** The lab's entry. The address may say `?landscape=alpine&seed=3` or hold a definition, and `&view=map` or `3d`. */
import { DEFINITIONS, usualSeedOf, type LandscapeName } from "../landscapes.js";
import { hashOf, isBare } from "../link.js";
import { element, showError } from "../page.js";
import { make } from "../dom.js";
import { Draft, keySlot } from "./draft.js";
import { offerExchange } from "./exchange.js";
import { Lab } from "./lab.js";
import { readLink, recallWork, rememberWork } from "./memory.js";

const VIEWS = { "3d": "3D", both: "Both", map: "Map" };
const RANDOM_SEEDS = 100_000;

function offerViews(lab: Lab, first: string | null): void {
  const buttons = Object.entries(VIEWS).map(([value, label]) =>
    make("button", { value, onclick: () => choose(value) }, label),
  );
  function choose(view: string): void {
    document.body.dataset.view = view;
    for (const button of buttons) button.ariaPressed = String(button.value === view);
    lab.setSceneWanted(view !== "map");
  }
  element("views", HTMLElement).append(...buttons);
  choose(first !== null && Object.hasOwn(VIEWS, first) ? first : "both");
}

/** Puts what has been typed into the draft, so that it is the step that is undone. False if the field has dropped it. */
function commit(field: HTMLInputElement, draft: Draft): boolean {
  const [typed, before] = [field.value, draft.design];
  field.blur();
  field.focus();
  return field.value === typed || draft.design !== before;
}

/** Returns what brings the buttons up to date. */
function offerUndo(draft: Draft): () => void {
  const [undo, redo] = ["undo", "redo"].map((id) => element(id, HTMLButtonElement));
  undo.onclick = () => draft.undo();
  redo.onclick = () => draft.redo();
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const target = event.target as HTMLElement;
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    // Text that is not in the draft has the browser's own undo.
    if (target.matches("dialog *, .json:invalid")) return;
    event.preventDefault();
    if (target instanceof HTMLInputElement && !commit(target, draft)) return;
    (key === "y" || event.shiftKey ? redo : undo).click();
  });
  return () => {
    undo.disabled = !draft.canUndo;
    redo.disabled = !draft.canRedo;
  };
}

/** Returns what brings the controls up to date. The menu names a preset only while the draft is that preset. */
function offerPresets(draft: Draft): () => void {
  const [presets, field] = [element("preset", HTMLSelectElement), element("seed", HTMLInputElement)];
  const names = Object.keys(DEFINITIONS) as LandscapeName[];
  const seed = keySlot(draft, "seed");
  const shapeOf = (definition: object): string =>
    JSON.stringify({ ...definition, seed: undefined, stopAfter: undefined });
  const byShape = new Map(
    names.flatMap((name) =>
      [1, usualSeedOf(name)].map((seed) => [shapeOf(DEFINITIONS[name]({ seed })), name] as const),
    ),
  );
  const refresh = (): void => {
    presets.value = byShape.get(shapeOf(draft.get())) ?? "";
    field.value = typeof seed.get() === "number" ? String(seed.get()) : "";
  };
  presets.append(...names.map((name) => new Option(name)));
  presets.onchange = () =>
    draft.replace(DEFINITIONS[presets.value as LandscapeName]({ seed: Number(field.value) }));
  field.onchange = () => (Number.isFinite(field.valueAsNumber) ? seed.set(field.valueAsNumber) : refresh());
  element("shuffle", HTMLElement).onclick = () => seed.set(Math.floor(Math.random() * RANDOM_SEEDS));
  return refresh;
}

async function start(): Promise<void> {
  const work = await recallWork();
  const draft = new Draft(work);
  const lab = new Lab(draft, work.accepted);
  // For the browser's console, and for tests.
  Object.assign(globalThis, { lab });

  const refreshers = [offerUndo(draft), offerPresets(draft)];
  const follow = (isWhole: boolean): void => {
    for (const refresh of refreshers) refresh();
    lab.follow(isWhole);
  };
  const remember = (): void => rememberWork({ ...draft.state, accepted: lab.accepted });
  draft.onChange = (isWhole) => {
    showError();
    follow(isWhole);
    // To look at a preset or a link does not replace the work that is remembered.
    lab.onAccepted = () => {
      // A link that was opened while the world was being made must stay in the address.
      if (location.hash === hashOf(draft.design)) remember();
    };
    remember();
  };
  addEventListener("hashchange", () => {
    void readLink().then((linked) => linked && draft.replace(linked.definition, linked.files));
  });
  offerExchange(draft, (definition, files) => {
    lab.frame(definition);
    draft.replace(definition, files);
    // The draft may be the one that is there, and the maps have moved all the same.
    follow(true);
  });
  lab.frame((work.accepted ?? work.design).definition);
  offerViews(lab, new URLSearchParams(location.search).get("view"));
  follow(true);
  // From here on the tab has its own draft, whatever other tabs do.
  if (isBare(location)) remember();
}

start().catch(showError);
