import type { WorldDefinition } from "babylon-worldstream/core";
import { keptAssets } from "../assets.js";
import { hashOf, type Design } from "../link.js";
import { element } from "../page.js";
import { keySlot, type Draft } from "./draft.js";
import { showStatistics, showTimings } from "./figures.js";
import { Form } from "./form.js";
import { formatLength, messageOf } from "./format.js";
import { MapView } from "./map-view.js";
import { Orbit } from "./orbit.js";
import type { SceneView } from "./scene-view.js";
import { DEFINITION_SCHEMA } from "./schema.js";
import { Stepper } from "./stepper.js";
import type { Atlas } from "./survey-worker.js";
import type { Extent } from "./survey.js";
import { Surveyor } from "./surveyor.js";

const MAP_SIZES = [512, 1024, 2048, 4096, 8192, 16_384, 32_768];

/** Keeps every view in step with the draft. While that is refused, they show the last one that was not. */
export class Lab {
  readonly draft: Draft;
  /** The last design of which a world could be made. */
  accepted: Design | undefined;
  onAccepted: () => void = () => undefined;
  atlas: Atlas | undefined;
  /** Babylon is loaded when the 3D view is first wanted. */
  sceneView: SceneView | undefined;
  #sceneLoading: Promise<SceneView> | undefined;
  #wantsScene = false;
  #extent: Extent = { x: 0, z: 0, size: 8192 };
  #hash = "";
  #isRefused = false;
  /** Whether the maps have yet to show the accepted definition over the extent. */
  #areMapsBehind = true;
  readonly #form: Form;
  readonly #stepper: Stepper;
  readonly #canvas = element("scene", HTMLCanvasElement);
  readonly #orbit = new Orbit(this.#canvas, () => this.#followOrbit());
  readonly #mapView = new MapView({
    onPick: (place) => this.#orbit.moveTo(place),
    onCentre: (place) => this.#moveMap(place),
  });
  readonly #surveyor = new Surveyor({
    onAccepted: () => this.#accept(),
    onAtlas: (atlas) => this.#showAtlas(atlas),
    onRefusal: (message) => this.#refuse(message),
  });

  constructor(draft: Draft, accepted?: Design) {
    this.draft = draft;
    this.accepted = accepted;
    this.#form = new Form(element("form", HTMLElement), DEFINITION_SCHEMA, draft, {
      elsewhere: ["$schema", "seed", "stopAfter"],
    });
    this.#stepper = new Stepper(element("stages", HTMLElement), keySlot(draft, "stopAfter"));
    element("reveal", HTMLElement).onclick = () => this.#form.revealFault();
    const sizes = element("extent", HTMLSelectElement);
    sizes.append(
      ...MAP_SIZES.map(
        (size) => new Option(formatLength(size), String(size), false, size === this.#extent.size),
      ),
    );
    sizes.onchange = () => this.#moveMap({ size: Number(sizes.value) });
    element("origin", HTMLElement).onclick = () => {
      this.#orbit.moveTo({ x: 0, z: 0 });
      this.#moveMap({ x: 0, z: 0 });
    };
  }

  /** Call when the draft has changed. `isWhole` if the form's controls no longer show it. */
  follow(isWhole: boolean): void {
    if (isWhole) this.#form.render();
    else this.#form.refresh();
    this.#stepper.refresh();
    this.#hash = hashOf(this.draft.design);
    this.#mapView.mark(this.#orbit);
    this.#isRefused = false;
    this.#linkWalk();
    this.#survey();
  }

  /** Fits the next maps to a definition's first heightmap. */
  frame({ terrain }: Partial<WorldDefinition>): void {
    const area = Array.isArray(terrain) && terrain.find((layer) => layer?.op === "heightmap")?.area;
    if (!area) return;
    const longest = Math.max(area.maxX - area.minX, area.maxZ - area.minZ);
    const size = MAP_SIZES.find((size) => size >= longest) ?? Math.max(...MAP_SIZES);
    this.#extent = { x: (area.minX + area.maxX) / 2 || 0, z: (area.minZ + area.maxZ) / 2 || 0, size };
    element("extent", HTMLSelectElement).value = String(size);
    this.#orbit.moveTo(this.#extent);
  }

  setSceneWanted(isWanted: boolean): void {
    this.#wantsScene = isWanted;
    void this.#showScene();
  }

  #survey(): void {
    element("map-pane", HTMLElement).ariaBusy = "true";
    void this.#surveyor.request((this.#isRefused && this.accepted) || this.draft.design, this.#extent);
  }

  #moveMap(change: Partial<Extent>): void {
    this.#extent = { ...this.#extent, ...change };
    this.#areMapsBehind = true;
    this.#survey();
  }

  #accept(): void {
    if (this.#isRefused) return;
    this.accepted = this.draft.design;
    this.onAccepted();
    this.#areMapsBehind = true;
    this.#showRefusal("");
    void this.#showScene();
  }

  #refuse(message: string): void {
    const hasCutIn = this.accepted && this.#areMapsBehind && !this.#isRefused;
    this.#isRefused = true;
    this.#showRefusal(message);
    if (hasCutIn) this.#survey();
    else element("map-pane", HTMLElement).ariaBusy = "false";
  }

  #showAtlas(atlas: Atlas): void {
    this.atlas = atlas;
    this.#areMapsBehind = false;
    this.#mapView.show(atlas);
    showStatistics(atlas.survey);
    showTimings("survey-timings", atlas.timingsMs);
    element("map-pane", HTMLElement).ariaBusy = "false";
  }

  /** An empty message hides it. */
  #showRefusal(message: string): void {
    this.#form.markFault(message);
    element("refusal", HTMLElement).hidden = message === "";
    element("refusal-text", HTMLElement).textContent = message;
    element("reveal", HTMLElement).hidden = !this.#form.hasFault;
    this.#linkWalk();
  }

  async #showScene(): Promise<void> {
    if (!this.#wantsScene || !this.accepted) return;
    const fault = element("scene-fault", HTMLElement);
    const report = (error: unknown): void => {
      fault.textContent = `The 3D view has failed: ${messageOf(error)}`;
      element("scene-pane", HTMLElement).ariaBusy = "false";
    };
    try {
      this.#sceneLoading ??= import("./scene-view.js").then(({ SceneView }) =>
        SceneView.create(this.#canvas, this.#orbit, report),
      );
      this.sceneView = await this.#sceneLoading;
      fault.textContent = "";
      const { accepted } = this;
      const assets = await keptAssets(accepted.files);
      if (accepted === this.accepted) await this.sceneView.show(accepted.definition, assets);
    } catch (error) {
      report(error);
    }
  }

  #followOrbit(): void {
    this.#mapView.mark(this.#orbit);
    this.sceneView?.follow();
    this.#linkWalk();
  }

  /** The walk starts where the 3D view looks, and faces the same way. */
  #linkWalk(): void {
    const { x, z, yaw } = this.#orbit;
    const walk = element("walk", HTMLAnchorElement);
    walk.ariaDisabled = String(this.#isRefused);
    if (this.#isRefused) walk.removeAttribute("href");
    else
      walk.href = `./sandbox.html?x=${Math.round(x)}&z=${Math.round(z)}&yaw=${yaw.toFixed(2)}${this.#hash}`;
  }
}
