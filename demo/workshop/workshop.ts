import { generateMesh, toGlb, type MeshGeometry } from "babylon-worldstream/meshes";
import { bakeMaterial } from "babylon-worldstream/textures";
import { saveFile } from "../dom.js";
import type { Slot } from "../lab/draft.js";
import { Form } from "../lab/form.js";
import { messageOf } from "../lab/format.js";
import { propertiesOf, type Keys } from "../lab/schema.js";
import { element } from "../page.js";
import { codeFor, ENTRIES, type Entry } from "./generators.js";
import { floorOf, mapButtons } from "./maps.js";
import { Preview } from "./preview.js";

/** One generator's options, and what it makes of them. The address holds both, so a reload or a link shows the same. */
export class Workshop {
  entry = ENTRIES[0];
  options: Keys = {};
  readonly preview = new Preview(element("scene", HTMLCanvasElement));
  #shown: { readonly title: string; readonly geometry: MeshGeometry } | undefined;
  #form: Form | undefined;
  #running: AbortController | undefined;

  open(entry: Entry, options: Keys = {}): void {
    this.entry = entry;
    const slot: Slot = {
      path: "",
      key: "",
      get: () => this.options,
      isSet: () => true,
      set: (value) => {
        this.options = value as Keys;
        void this.#generate();
      },
    };
    this.#form = new Form(element("form", HTMLElement), entry.schema, slot, { listsUnsetKeys: true });
    slot.set({ ...entry.start, ...options });
    this.#form.render();
    element("generator", HTMLSelectElement).value = entry.title;
    element("about", HTMLElement).textContent = entry.description.replaceAll("`", "");
    element("shuffle", HTMLButtonElement).disabled = !propertiesOf(entry.schema).has("seed");
  }

  async saveGlb(): Promise<void> {
    if (!this.#shown) return;
    const { title, geometry } = this.#shown;
    saveFile(
      `${title}.glb`,
      new Blob([new Uint8Array(await toGlb(geometry))], { type: "model/gltf-binary" }),
    );
  }

  /** Options that are refused leave the last result in view. */
  async #generate(): Promise<void> {
    const { entry, options } = this;
    this.#running?.abort();
    const { signal } = (this.#running = new AbortController());
    history.replaceState(
      null,
      "",
      `#${new URLSearchParams({ generator: entry.title, options: JSON.stringify(options) })}`,
    );
    element("result", HTMLElement).ariaBusy = "true";
    element("code", HTMLElement).textContent = codeFor(entry, options);
    let refusal = "";
    try {
      await this.#show(entry, options, signal);
    } catch (error) {
      refusal = messageOf(error).replace(/^options\./, "");
    }
    if (signal.aborted) return;
    Object.assign(element("refusal", HTMLElement), { textContent: refusal, hidden: !refusal });
    this.#form?.markFault(refusal);
    element("result", HTMLElement).ariaBusy = "false";
  }

  async #show({ name, title, output }: Entry, options: Keys, signal: AbortSignal): Promise<void> {
    const start = performance.now();
    const material = output === "material" && (await bakeMaterial(options, { signal }));
    const geometry = material ? floorOf(material) : await generateMesh(name, options, { signal });
    signal.throwIfAborted();
    const amount = material
      ? `${material.size} × ${material.size} pixels`
      : `${(geometry.indices.length / 3).toLocaleString("en")} triangles`;
    element("figures", HTMLElement).textContent = `${amount} · ${Math.round(performance.now() - start)} ms`;
    element("maps", HTMLElement).replaceChildren(...(material ? mapButtons(title, material) : []));
    this.#shown = { title, geometry };
    await this.preview.show(geometry);
  }
}
