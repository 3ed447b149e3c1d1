import { Pane, type FolderApi } from "tweakpane";
import { chooseFiles, element, showError } from "../page.js";
import type { Sandbox } from "./sandbox.js";
import { RADIUS_RANGE } from "./tools.js";
import { WorldControls } from "./world-controls.js";
import { openFiles } from "./worlds.js";

/** The controls. */
export class Panel {
  readonly #sandbox: Sandbox;
  readonly #pane = new Pane({ container: element("panel", HTMLElement), title: "World" });
  readonly #worldControls: WorldControls;
  readonly #toolFolder: FolderApi;
  readonly #folders: readonly FolderApi[];
  #materialList: { readonly of: unknown; dispose(): void } | undefined;

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
    this.#worldControls = new WorldControls(this.#pane, sandbox);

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
      Undo: () => sandbox.undo(),
      Redo: () => tools.redo(),
      "Save to a file": () => sandbox.saves.download().catch(showError),
      "Load a file…": () => chooseFiles(".wsv", (files) => void openFiles(sandbox, files).catch(showError)),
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
    this.#folders = [digging, view];
  }

  /** Call after changing a setting from outside the panel. */
  refresh(): void {
    this.#listMaterials();
    this.#worldControls.refresh();
    for (const folder of this.#folders) folder.refresh();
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
}
