import { WorldStream, type Checkpoint, type QualityLevel, type WorldOptions } from "babylon-worldstream";
import { noteEditedWorld, rememberChoice, type Choice } from "./choice.js";
import { Crates } from "./crates.js";
import type { Input } from "../input.js";
import type { Landscape } from "../landscapes.js";
import { Overlay } from "./overlay.js";
import { loadedShare, showError, showNotice, showProgress } from "../page.js";
import { Player } from "../player.js";
import { ask } from "../question.js";
import { Saves } from "./saves.js";
import type { Stage } from "../stage.js";
import { Timber } from "../timber.js";
import { Tools } from "./tools.js";

/** What the panel can change while a world is shown. */
export interface ViewSettings {
  viewDistance: number;
  quality: QualityLevel;
  /** 0 turns the governor off. */
  targetFrameRate: number;
  wetness: number;
  snowCover: number;
  frameBudgetMs: number;
  showLodColors: boolean;
}

export interface Chosen extends Landscape {
  readonly choice: Choice;
}

interface Shown extends Chosen {
  readonly untouched: Checkpoint;
  /** That of the world without edits. */
  readonly groundChecksum: string;
  /** The state before each reset or load, and the checksum after it. */
  readonly erased: { readonly before: Checkpoint; readonly after: string }[];
}

const LOADING_BUDGET_MS = 12;
const MAX_STEP_SECONDS = 0.1;
const RESETTING = {
  title: "Reset the ground?",
  text: "This erases all your edits to this world. Undo brings them back until you reload or leave this world.",
  no: "Keep my edits",
  yes: "Erase them",
};
const LEAVING = {
  title: "Leave without saving?",
  text: 'The browser has not kept your latest edits to this world. To keep them, stay and use "Save to a file".',
  no: "Stay",
  yes: "Leave",
};

/** One world at a time, with a player in it. */
export class Sandbox {
  readonly stage: Stage;
  readonly player: Player;
  readonly crates: Crates;
  readonly timber: Timber;
  readonly tools: Tools;
  readonly view: ViewSettings = {
    viewDistance: 4000,
    quality: "medium",
    targetFrameRate: 0,
    wetness: 0,
    snowCover: 0,
    frameBudgetMs: 2,
    showLodColors: false,
  };
  stream: WorldStream | undefined;
  shown: Shown | undefined;
  /** Called when what the panel shows may have changed. */
  onChange: () => void = () => undefined;
  readonly #overlay = new Overlay();
  readonly saves = new Saves();
  readonly #viewDistance: number | undefined;
  #loading: AbortController | undefined;

  /** `viewDistance` takes the place of each landscape's own. */
  constructor(stage: Stage, input: Input, viewDistance?: number) {
    this.#viewDistance = viewDistance;
    this.stage = stage;
    this.player = new Player(stage, input);
    this.crates = new Crates(stage);
    this.timber = new Timber(stage);
    this.tools = new Tools(stage, () => this.#mayEdit());
    this.saves.onKept = () => this.#listIfEdited();
    stage.scene.onAfterPhysicsObservable.add(() => {
      const seconds = Math.min(stage.scene.deltaTime / 1000, MAX_STEP_SECONDS);
      if (this.stream && seconds > 0) this.player.step(this.stream.world, seconds);
    });
  }

  get isEdited(): boolean {
    return this.shown?.world.checksum() !== this.shown?.groundChecksum;
  }

  /**
   * Replaces the world, unless `create` gives none. If the new one is refused, the old one stays and the reason is shown. False
   * then, and if another world is asked for meanwhile.
   */
  async show(create: (options: WorldOptions) => Promise<Chosen | undefined>): Promise<boolean> {
    this.#loading?.abort();
    const { signal } = (this.#loading = new AbortController());
    let isShown = false;
    showError();
    showProgress(0);
    try {
      const chosen = await create({ signal });
      const mayLeave = !chosen || !this.saves.isAtRisk || (await ask(LEAVING));
      signal.throwIfAborted();
      if (chosen && mayLeave) {
        const stream = await this.#enter(chosen);
        this.onChange();
        await stream.whenReady();
        // A game could start here, and have the far forests grow in while it runs.
        await stream.whenIdle();
      }
      isShown = mayLeave;
    } catch (error) {
      if (!signal.aborted) showError(error);
    }
    if (signal.aborted) return false;
    this.#loading = undefined;
    this.applyView();
    showProgress(undefined);
    this.onChange();
    return isShown;
  }

  /** Takes back every edit, if the player is sure. */
  async resetGround(): Promise<void> {
    const { shown } = this;
    if (!this.#mayEdit()) return;
    if (!this.isEdited) return showNotice("There are no edits");
    if (await ask(RESETTING)) await this.erase(() => shown?.untouched.restore());
  }

  /** Lets `undo` take back a change that empties the world's own history. */
  async erase(change: () => unknown): Promise<void> {
    if (!this.shown) return;
    const { world, erased } = this.shown;
    this.tools.release();
    const before = world.checkpoint();
    await change();
    erased.push({ before, after: world.checksum() });
  }

  undo(): void {
    if (!this.shown || !this.#mayEdit() || this.tools.undo()) return;
    const { world, erased } = this.shown;
    if (erased.at(-1)?.after === world.checksum()) erased.pop()?.before.restore();
  }

  applyView(): void {
    this.stage.setViewDistance(this.view.viewDistance);
    if (this.stream) Object.assign(this.stream, this.view);
  }

  /** Nothing is drawn behind the loading screen: the waits need no render loop. */
  frame(): void {
    const { stream, stage } = this;
    if (this.#loading) return showProgress(stream ? loadedShare(stream) : 0);
    if (stream) stage.adjustEyes(stream.world, stage.scene.getEngine().getDeltaTime() / 1000);
    stage.scene.render();
    if (stream) this.#overlay.update(stream, (mesh) => stage.camera.isInFrustum(mesh));
  }

  #mayEdit(): boolean {
    if (this.saves.isInUse) showNotice("Open in another tab");
    return !this.#loading && !this.saves.isInUse;
  }

  #listIfEdited(): void {
    if (!this.shown) return;
    noteEditedWorld(this.shown.slot, this.isEdited ? this.shown.choice : undefined);
    this.onChange();
  }

  async #enter(chosen: Chosen): Promise<WorldStream> {
    const { world, slot, spawn, viewDistance, choice } = chosen;
    const shown = { ...chosen, untouched: world.checkpoint(), groundChecksum: world.checksum(), erased: [] };
    this.tools.release();
    await this.saves.open(world, slot);
    this.shown = shown;
    rememberChoice(choice);
    if (this.saves.isSaved) this.#listIfEdited();

    this.stream?.dispose();
    this.crates.clear();
    this.player.spawn(world, spawn);

    const stream = (this.stream = new WorldStream(this.stage.scene, world));
    stream.addSource(this.player.character, { viewRadius: 0 });
    stream.addShadowGenerator(this.stage.shadows);
    stream.onErrorObservable.add(showError);
    this.tools.attach(stream);
    this.timber.attach(stream);
    this.view.viewDistance = this.#viewDistance ?? viewDistance;
    this.applyView();
    stream.frameBudgetMs = LOADING_BUDGET_MS;
    return stream;
  }
}
