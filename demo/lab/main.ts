/** The lab's entry. The address may say `?landscape=alpine&seed=3` or hold a definition, and `&view=map` or `3d`. */
import { keepAssets, keptAssets } from "../assets.js";
import { choiceIn, DEFINITIONS, type LandscapeName } from "../landscapes.js";
import { hashOf, holdsDefinition, readHash } from "../link.js";
import { element, showError } from "../page.js";
import { make } from "./dom.js";
import { Draft, keySlot } from "./draft.js";
import { offerExchange } from "./exchange.js";
import { Lab } from "./lab.js";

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

/** Returns what brings the buttons up to date. */
function offerUndo(draft: Draft): () => void {
  const [undo, redo] = ["undo", "redo"].map((id) => element(id, HTMLButtonElement));
  undo.onclick = () => draft.undo();
  redo.onclick = () => draft.redo();
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const isTyping = (event.target as Element).matches("dialog *, input:not([type]), input[type=number]");
    if (isTyping || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    event.preventDefault();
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
  const byShape = new Map(names.map((name) => [shapeOf(DEFINITIONS[name]({ seed: 1 })), name]));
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

async function readLink(): Promise<Record<string, unknown> | undefined> {
  if (!holdsDefinition(location.hash)) return undefined;
  return readHash(location.hash).catch((error: unknown) => void showError(error));
}

async function start(): Promise<void> {
  const query = new URLSearchParams(location.search);
  const { name, seed } = choiceIn(query, "temperate");
  const draft = new Draft((await readLink()) ?? { ...DEFINITIONS[name]({ seed }) });
  const lab = new Lab(draft);
  if (holdsDefinition(location.hash)) lab.useAssets(await keptAssets());
  // For the browser's console, and for tests.
  Object.assign(globalThis, { lab });

  const refreshers = [offerUndo(draft), offerPresets(draft)];
  const follow = (isWhole: boolean): void => {
    for (const refresh of refreshers) refresh();
    lab.follow(isWhole);
  };
  draft.onChange = (isWhole) => {
    showError();
    follow(isWhole);
    // So a reload loses nothing.
    history.replaceState(null, "", hashOf(draft.get()));
  };
  addEventListener("hashchange", () => void readLink().then((linked) => linked && draft.replace(linked)));
  offerExchange(draft, (definition, assets) => {
    lab.useAssets(assets);
    lab.frame(definition);
    draft.replace(definition);
    // The definition may be the one that is there, over other samples.
    follow(true);
    keepAssets(assets).catch(showError);
  });
  offerViews(lab, query.get("view"));
  follow(true);
}

start().catch(showError);
