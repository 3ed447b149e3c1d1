/** The part of the panel that chooses the world. It shows the world that is there, so a refused choice springs back. */
import type { FolderApi, ListBladeApi, Pane } from "tweakpane";
import { ACCEPTED } from "../dropped-files.js";
import type { MapSettings } from "../dropped-map.js";
import { DEFINITIONS, usualSeedOf, type LandscapeName } from "../landscapes.js";
import { chooseFiles, element, showError } from "../page.js";
import { addressOf, editedWorlds, titleOf, type Choice } from "./choice.js";
import type { Sandbox } from "./sandbox.js";
import { openFiles, showChoice, showMap } from "./worlds.js";

/** The value of a menu's entry that only says what is shown. */
const NONE = "";

type Menu = ListBladeApi<string>;

function fill(menu: Menu, entries: readonly (readonly [value: string, text: string])[], value: string): void {
  const options = entries.map(([value, text]) => ({ value, text }));
  // New entries would close a menu that is open.
  if (JSON.stringify(options) !== JSON.stringify(menu.options)) menu.options = options;
  menu.value = value;
}

export class WorldControls {
  readonly #sandbox: Sandbox;
  readonly #landscapes: Menu;
  readonly #edited: Menu;
  readonly #typed = { seed: 0 };
  readonly #seedField: { hidden: boolean; refresh(): void };
  /** The seed that each landscape was last shown with, since its edits belong to that seed. */
  readonly #seeds = new Map<LandscapeName, number>();
  #lastName: LandscapeName = "valley";
  readonly #map: MapSettings = {
    encoding: "plain",
    size: 2000,
    height: 250,
    look: "temperate",
    rivers: false,
  };
  readonly #mapFolder: FolderApi;
  /** Tweakpane reports the values that `refresh` puts into it as changes. */
  #isRefreshing = false;

  constructor(pane: Pane, sandbox: Sandbox) {
    this.#sandbox = sandbox;
    const on = (action: () => unknown) => (event: { last: boolean }) => {
      if (event.last && !this.#isRefreshing) action();
    };
    const addMenu = (label: string): Menu =>
      pane.addBlade({ view: "list", label, options: [], value: NONE }) as Menu;

    this.#landscapes = addMenu("landscape").on(
      "change",
      on(() => this.#landscapes.value !== NONE && this.#showPreset(this.#landscapes.value as LandscapeName)),
    );
    this.#seedField = pane.addBinding(this.#typed, "seed", { step: 1 }).on(
      "change",
      on(() => this.#showPreset(this.#lastName, this.#typed.seed)),
    );
    this.#edited = addMenu("my edits").on(
      "change",
      on(() => this.#edited.value !== NONE && showChoice(sandbox, editedWorlds()[this.#edited.value])),
    );
    pane
      .addButton({ title: "Open files…" })
      .on("click", () => chooseFiles(ACCEPTED, (files) => void openFiles(sandbox, files).catch(showError)));

    const map = (this.#mapFolder = pane.addFolder({ title: "Heightmap", hidden: true }));
    const encodings = { "plain grey": "plain", "Terrain-RGB": "terrain-rgb", Terrarium: "terrarium" };
    map.addBinding(this.#map, "encoding", { options: encodings });
    map.addBinding(this.#map, "size", { label: "size, m", min: 100, max: 120_000, step: 1 });
    map.addBinding(this.#map, "height", { label: "height, m", min: 0, max: 9000, step: 1 });
    map.addBinding(this.#map, "look", { options: { temperate: "temperate", arid: "arid" } });
    map.addBinding(this.#map, "rivers");
    map.on(
      "change",
      on(() => {
        const choice = sandbox.shown?.choice;
        if (choice && "design" in choice) void showMap(sandbox, choice, { ...this.#map });
      }),
    );
    map.addButton({ title: "Back to the landscape" }).on("click", () => this.#showPreset(this.#lastName));
    this.refresh();
  }

  refresh(): void {
    const { choice, slot = NONE } = this.#sandbox.shown ?? {};
    const preset = choice && "name" in choice ? choice : undefined;
    const own = choice && "design" in choice ? choice : undefined;
    this.#isRefreshing = true;

    const names = Object.keys(DEFINITIONS).map((name) => [name, name] as const);
    fill(this.#landscapes, preset ? names : [[NONE, own?.title ?? "…"], ...names], preset?.name ?? NONE);
    this.#seedField.hidden = !preset;
    if (preset) this.#seeds.set((this.#lastName = preset.name), (this.#typed.seed = preset.seed));
    this.#seedField.refresh();

    const edited = Object.entries(editedWorlds()).filter(([other]) => other !== slot);
    this.#edited.hidden = edited.length === 0;
    fill(
      this.#edited,
      [[NONE, "Go to…"], ...edited.map(([slot, other]) => [slot, titleOf(other)] as const)],
      NONE,
    );

    this.#mapFolder.hidden = !own?.map;
    this.#mapFolder.title = own?.map ? own.title : "Heightmap";
    Object.assign(this.#map, own?.map);
    this.#mapFolder.refresh();
    this.#isRefreshing = false;
    if (choice) this.#linkLab(choice);
  }

  #showPreset(name: LandscapeName, seed = this.#seeds.get(name) ?? usualSeedOf(name)): void {
    // A seed that is typed while this landscape loads is meant for it.
    this.#lastName = name;
    void showChoice(this.#sandbox, { name, seed });
  }

  #linkLab(choice: Choice): void {
    const address = addressOf({ ...choice, spawn: undefined }, new URL("./lab.html", location.href));
    element("to-lab", HTMLAnchorElement).href = address.href;
  }
}
