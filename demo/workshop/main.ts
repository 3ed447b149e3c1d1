/** The workshop's entry. The address may say `#generator=tree&options={"seed":3}`. */
import { make } from "../dom.js";
import { isKeys } from "../lab/schema.js";
import { element, showError, showNotice } from "../page.js";
import { ENTRIES } from "./generators.js";
import { Workshop } from "./workshop.js";

const entryOf = (title: string) => ENTRIES.find((entry) => entry.title === title) ?? ENTRIES[0];

function followAddress(workshop: Workshop): void {
  const address = new URLSearchParams(location.hash.slice(1));
  let options: unknown;
  try {
    options = JSON.parse(address.get("options") ?? "{}");
  } catch {
    showError("The options in this link are cut short or damaged, so the usual ones are shown.");
  }
  workshop.open(entryOf(address.get("generator") ?? "tree"), isKeys(options) ? options : {});
}

function start(): void {
  const workshop = new Workshop();
  // For the browser's console, and for tests.
  Object.assign(globalThis, { workshop });
  const list = element("generator", HTMLSelectElement);
  for (const [output, label] of Object.entries({ mesh: "Meshes", material: "Materials" })) {
    const entries = ENTRIES.filter((entry) => entry.output === output);
    list.append(make("optgroup", { label }, ...entries.map(({ title }) => new Option(title))));
  }
  list.onchange = () => workshop.open(entryOf(list.value));
  const actions = {
    shuffle: () =>
      workshop.open(workshop.entry, { ...workshop.options, seed: Math.floor(1000 * Math.random()) }),
    reset: () => workshop.open(workshop.entry),
    "save-glb": () => workshop.saveGlb().catch(showError),
    "copy-code": () =>
      navigator.clipboard
        .writeText(element("code", HTMLElement).textContent)
        .then(() => showNotice("Copied"), showError),
  };
  for (const [id, act] of Object.entries(actions)) element(id, HTMLElement).onclick = act;
  addEventListener("hashchange", () => followAddress(workshop));
  followAddress(workshop);
}

try {
  start();
} catch (error) {
  showError(error);
}
