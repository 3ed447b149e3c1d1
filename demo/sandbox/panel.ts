import type { WorldOptions } from "babylon-worldstream";
import { Pane, type FolderApi } from "tweakpane";
import { keepAssets, type Assets } from "../assets.js";
import { ACCEPTED, readWorldFiles, sortFiles, type MapFile } from "../dropped-files.js";
import { guessSettings, readMap, worldOfMap, type DroppedMap, type MapSettings } from "../dropped-map.js";
import {
  createLandscape,
  createLinkedLandscape,
  createOwnLandscape,
  DEFINITIONS,
  type Landscape,
  type LandscapeName,
} from "../landscapes.js";
import { hashOf, holdsDefinition } from "../link.js";
import { chooseFiles, element, showError } from "../page.js";
import type { Sandbox } from "./sandbox.js";
import { downloadSave, loadSave } from "./saves.js";
import { RADIUS_RANGE } from "./tools.js";

const LINKED = "from the link";

/** The controls, and which world they ask for. */
export class Panel {
  readonly #sandbox: Sandbox;
  readonly #pane = new Pane({ container: element("panel", HTMLElement), title: "World" });
  readonly #choice: { name: LandscapeName | typeof LINKED; seed: number };
  readonly #seedField: { hidden: boolean };
  readonly #map: MapSettings = {
    encoding: "plain",
    size: 2000,
    height: 250,
    look: "temperate",
    rivers: false,
  };
  readonly #mapFolder: FolderApi;
  readonly #toolFolder: FolderApi;
  #materialList: { readonly of: unknown; dispose(): void } | undefined;
  #dropped: { file: MapFile; read: DroppedMap } | undefined;
  /** Tweakpane reports the values that `refresh` puts into it as changes. */
  #isRefreshing = false;

  constructor(sandbox: Sandbox, choice: { name: LandscapeName; seed: number }) {
    this.#sandbox = sandbox;
    const isLinked = holdsDefinition(location.hash);
    this.#choice = isLinked ? { ...choice, name: LINKED } : choice;
    const on = (action: () => unknown) => (event: { last: boolean }) => {
      if (event.last && !this.#isRefreshing) action();
    };

    const names = Object.fromEntries(
      [...(isLinked ? [LINKED] : []), ...Object.keys(DEFINITIONS)].map((name) => [name, name]),
    );
    const showChoice = on(() => this.showChoice());
    this.#pane
      .addBinding(this.#choice, "name", { label: "landscape", options: names })
      .on("change", showChoice);
    this.#seedField = this.#pane.addBinding(this.#choice, "seed", { step: 1 }).on("change", showChoice);
    this.#pane
      .addButton({ title: "Open files…" })
      .on("click", () => chooseFiles(ACCEPTED, (files) => void this.open(files)));

    const map = (this.#mapFolder = this.#pane.addFolder({ title: "Heightmap", hidden: true }));
    const encodings = { "plain grey": "plain", "Terrain-RGB": "terrain-rgb", Terrarium: "terrarium" };
    const reread = on(() => this.#dropped && this.#showMapFile(this.#dropped.file, this.#map.encoding));
    const rebuild = on(() => this.#showMap());
    map.addBinding(this.#map, "encoding", { options: encodings }).on("change", reread);
    map
      .addBinding(this.#map, "size", { label: "size, m", min: 100, max: 120_000, step: 1 })
      .on("change", rebuild);
    map
      .addBinding(this.#map, "height", { label: "height, m", min: 0, max: 9000, step: 1 })
      .on("change", rebuild);
    map
      .addBinding(this.#map, "look", { options: { temperate: "temperate", arid: "arid" } })
      .on("change", rebuild);
    map.addBinding(this.#map, "rivers").on("change", rebuild);
    map.addButton({ title: "Back to the landscape" }).on("click", () => void this.showChoice());

    const { tools } = sandbox;
    const digging = (this.#toolFolder = this.#pane.addFolder({ title: "Digging" }));
    digging.addBinding(tools.settings, "radius", {
      label: "radius, m",
      ...RADIUS_RANGE,
      format: (radius: number) => radius.toFixed(1),
    });
    digging.addBinding(tools.settings, "feelsHardness", { label: "hardness" });
    digging.on("change", () => tools.apply());
    const actions = {
      Undo: () => tools.undo(),
      Redo: () => tools.redo(),
      "Save to a file": () => sandbox.stream && downloadSave(sandbox.stream.world).catch(showError),
      "Load a file…": () => chooseFiles(".wsv", (files) => void this.open(files)),
      "Reset the ground": () => sandbox.resetGround(),
    };
    for (const [title, action] of Object.entries(actions))
      digging.addButton({ title }).on("click", () => void action());

    const view = this.#pane.addFolder({ title: "View", expanded: false });
    view.addBinding(sandbox.view, "viewDistance", {
      label: "distance, m",
      min: 200,
      max: 30_000,
      step: 50,
    });
    view.addBinding(sandbox.view, "quality", { options: { low: "low", medium: "medium", high: "high" } });
    view.addBinding(sandbox.view, "targetFrameRate", {
      label: "hold fps",
      options: { off: 0, "30": 30, "60": 60 },
    });
    view.addBinding(sandbox.view, "wetness", { min: 0, max: 1 });
    view.addBinding(sandbox.view, "snowCover", { label: "snow", min: 0, max: 1 });
    view.addBinding(sandbox.view, "frameBudgetMs", { label: "budget, ms", min: 0.3, max: 8, step: 0.1 });
    view.addBinding(sandbox.view, "showLodColors", { label: "LOD colours" });
    view.addBinding(sandbox.player, "isFlying", { label: "fly" });
    view.on("change", () => sandbox.applyView());
  }

  /** Call after changing a setting from outside the panel. */
  refresh(): void {
    this.#isRefreshing = true;
    this.#listMaterials();
    this.#pane.refresh();
    this.#isRefreshing = false;
  }

  async showChoice(): Promise<void> {
    this.#mapFolder.hidden = true;
    const { name, seed } = this.#choice;
    this.#seedField.hidden = name === LINKED;
    const lab = element("to-lab", HTMLAnchorElement);
    lab.href = name === LINKED ? `./lab.html${location.hash}` : `./lab.html?landscape=${name}&seed=${seed}`;
    await this.#sandbox.show((options) =>
      name === LINKED
        ? createLinkedLandscape(new URL(location.href), options)
        : createLandscape(name, seed, options),
    );
    this.refresh();
  }

  /** A save among them is loaded last, into the world that the others make. */
  async open(files: readonly File[]): Promise<void> {
    const { save, ...sorted } = await sortFiles(files);
    if (sorted.definition ?? sorted.archive) {
      await this.#sandbox.show(async (options) => {
        const landscape = await this.#createOwn(await readWorldFiles(sorted), options);
        this.#mapFolder.hidden = true;
        return landscape;
      });
      this.refresh();
    } else if (sorted.maps.length > 0) {
      await this.#showMapFile(sorted.maps[0]);
    }
    if (save && this.#sandbox.stream) await loadSave(this.#sandbox.stream.world, save).catch(showError);
  }

  async #showMapFile(file: MapFile, encoding?: MapSettings["encoding"]): Promise<void> {
    await this.#sandbox.show(async (options) => {
      const read = await readMap(file, encoding);
      this.#dropped = { file, read };
      Object.assign(this.#map, guessSettings(read));
      this.#mapFolder.title = read.name;
      this.#mapFolder.hidden = false;
      return this.#createOwn(worldOfMap(read, this.#map), options);
    });
    this.refresh();
  }

  /** It also becomes what the link to the lab opens. */
  async #createOwn(own: { definition: object; assets: Assets }, options: WorldOptions): Promise<Landscape> {
    const landscape = await createOwnLandscape(own, options);
    element("to-lab", HTMLAnchorElement).href = `./lab.html${hashOf(own.definition)}`;
    keepAssets(own.assets).catch(showError);
    return landscape;
  }

  #listMaterials(): void {
    const materials = this.#sandbox.stream?.world.definition.materials;
    if (!materials || materials === this.#materialList?.of) return;
    this.#materialList?.dispose();
    const options = materials
      .filter(({ unbreakable }) => !unbreakable)
      .map(({ name }) => ({ text: name, value: name }));
    const list = this.#toolFolder.addBinding(this.#sandbox.tools.settings, "material", { options, index: 1 });
    this.#materialList = { of: materials, dispose: () => list.dispose() };
  }

  async #showMap(): Promise<void> {
    const dropped = this.#dropped;
    if (dropped)
      await this.#sandbox.show((options) => this.#createOwn(worldOfMap(dropped.read, this.#map), options));
    this.refresh();
  }
}
