import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { messageOf, WorldError } from "../../src/base/errors.js";
import { touches, type Area } from "../../src/base/geometry.js";
import type { FoliageCell } from "../../src/features/scatter/foliage/foliage-cell.js";
import type { Task } from "../../src/streaming/frame-budget.js";
import type { SceneSink, SinkTransaction } from "../../src/streaming/scene-sink.js";
import { prepareStreamedMesh } from "../streamed-mesh.js";
import { Batches, type Batch } from "./batches.js";
import { ChunkTree } from "./chunk-tree.js";
import type { FoliageMesh } from "./foliage-mesh.js";
import { ModelLoader, type Condition, type ModelLoaderParts, type Steps } from "./model-loader.js";
import { createLoneMesh } from "./lone-mesh.js";
import { NearField } from "./near-field.js";
import { FoliageView, type FoliageViewParts } from "./foliage-view.js";
import type { pickPlants } from "./plant-pick.js";
import { Passes } from "./passes.js";

export interface FoliageParts extends ModelLoaderParts, FoliageViewParts {
  /** Only where plants are pickable. */
  readonly pickPlants?: typeof pickPlants | undefined;
  onMeshAdded(mesh: AbstractMesh): void;
  onMeshRemoved(mesh: AbstractMesh): void;
}

/** A copy of a cell, and the meshes made of it. */
interface Entry {
  readonly cell: FoliageCell;
  readonly batches: Batch[];
  /** What is left of making the meshes. Once that is done, the cell's instances are another's. */
  steps: Generator<void> | undefined;
}

interface Changes {
  readonly added: Map<string, Entry>;
  readonly removed: string[];
}

const MAX_SPARE_ARRAYS = 8;

function touchesAny(areas: readonly Area[], area: Area): boolean {
  for (const other of areas) if (touches(other, area)) return true;
  return false;
}

/** Draws cells of plants. It makes nothing until the first cell comes, so a server pays nothing. */
export class FoliageSink implements SceneSink, Task {
  /** Plants stand on the chunks that this is told of, and are hidden elsewhere. */
  readonly ground: ChunkTree;
  readonly #parts: FoliageParts;
  readonly #loader: ModelLoader;
  readonly #view: FoliageView;
  readonly #passes: Passes;
  readonly #near: NearField;
  readonly #batches: Batches;
  readonly #entries = new Map<string, Entry>();
  /** Cells that were committed before there were models to draw them with. */
  readonly #early = new Set<Entry>();
  readonly #open = new Set<Changes>();
  readonly #shown = new Set<Batch>();
  readonly #spareArrays: ArrayBufferLike[] = [];
  #state: "unused" | "loading" | "loaded" | "disposed" = "unused";
  #loading: Steps | undefined;
  #awaited: Condition | undefined;
  /** Impostors are baked once there is a cell of them, which is after all that `whenReady` waits for. */
  #wantsImpostors = false;
  #failure: WorldError | undefined;
  #loneSample: Mesh | undefined;
  #casters: readonly AbstractMesh[] | undefined;
  /** Frames that have ended since the near meshes were gathered. */
  #gatherAge = 0;

  constructor(parts: FoliageParts) {
    this.#parts = parts;
    this.ground = new ChunkTree(parts.scene);
    this.#loader = new ModelLoader(parts);
    this.#view = new FoliageView(parts);
    this.#passes = new Passes(parts);
    this.#near = new NearField(this.#view, this.ground, parts.pickPlants);
    this.#batches = new Batches(this.#view, this.ground, this.#passes);
  }

  /** A new array whenever its content changes. */
  get casters(): readonly AbstractMesh[] {
    return (this.#casters ??= this.#listCasters());
  }

  get hasStep(): boolean {
    if (this.#canLoad) return true;
    return this.#state === "loaded" && (this.#early.size > 0 || this.#near.hasStep);
  }

  get isUntidy(): boolean {
    return this.#batches.hasSurplus;
  }

  step(): void {
    if (this.#canLoad) return this.#continueLoading();
    const [entry] = this.#early;
    if (!entry) {
      if (this.#near.step()) this.#gatherAge = 0;
    } else if (!this.#advance(entry)) {
      this.#early.delete(entry);
      for (const mesh of this.#show(entry)) this.#parts.onMeshAdded(mesh);
    }
  }

  /** Call at the end of every frame of the stream. */
  onFrame(): void {
    this.#followGround();
    if (this.#state !== "loading" && this.#state !== "loaded") return;
    this.ground.atlas.upload();
    this.#gatherAge++;
    this.#view.refresh();
    if (this.#view.hasChanged) for (const batch of this.#shown) this.#batches.thin(batch);
  }

  /** Whether a cell with this key is in the scene. */
  has(key: string): boolean {
    return this.#entries.has(key);
  }

  begin(): SinkTransaction {
    const changes: Changes = { added: new Map(), removed: [] };
    this.#open.add(changes);
    return {
      add: (piece) => {
        if (piece.kind !== "foliage") return;
        if (this.#state === "unused") {
          this.#state = "loading";
          this.#loading = this.#load();
        }
        this.#wantsImpostors ||= piece.tier === "far";
        this.#release(changes.added.get(piece.key));
        changes.added.set(piece.key, this.#copy(piece));
      },
      remove: (key) => void changes.removed.push(key),
      advance: () => {
        // Models may take long or fail, and the ground that changes with these plants must not wait for them.
        if (this.#state !== "loaded") return "ready";
        for (const entry of changes.added.values()) if (this.#advance(entry)) return "working";
        return "ready";
      },
      commit: () => this.#commit(changes),
      abort: () => this.#abort(changes),
    };
  }

  isReady(): boolean {
    if (this.#failure) throw this.#failure;
    if (this.#state !== "loaded") return this.#state !== "loading";
    const areShadersReady = this.#passes.areReady();
    // An eye that never rests is never caught up with, so meshes gathered in this frame will do.
    const isGathered = this.#gatherAge <= 1 ? this.#near.isCurrent : !this.#near.hasStep;
    return areShadersReady && isGathered && this.#early.size === 0 && !this.#canLoad;
  }

  tidy(): void {
    this.#batches.disposeSpare();
  }

  /** The caller's to dispose, but not its material. Undefined until the model exists. */
  createMesh(asset: string, variant: number): Mesh | undefined {
    const index = this.#parts.models.findIndex(
      (model) => model.asset.name === asset && model.variant === variant,
    );
    const model = this.#loader.models[index];
    return model && createLoneMesh(model, this.#view);
  }

  dispose(): void {
    if (this.#state === "disposed") return;
    const announced = this.#state === "loaded" ? this.#near.meshes : [];
    this.#state = "disposed";
    for (const changes of this.#open) this.#abort(changes);
    this.#apply({ added: new Map(), removed: [...this.#entries.keys()] });
    for (const mesh of announced) this.#parts.onMeshRemoved(mesh);
    this.#near.dispose();
    this.#batches.dispose();
    this.#loneSample?.dispose();
    this.#passes.dispose();
    this.#loader.dispose();
    this.ground.dispose();
    this.#loading = this.#casters = undefined;
    this.#spareArrays.length = 0;
  }

  get #canLoad(): boolean {
    return this.#loading !== undefined && (this.#awaited?.() ?? true);
  }

  #followGround(): void {
    const { changed, morphed } = this.ground;
    if (changed.length + morphed.length === 0) return;
    const follow = (mesh: FoliageMesh): void => {
      const { area } = mesh.seat;
      if (touchesAny(changed, area) || (!mesh.template.fades && touchesAny(morphed, area)))
        mesh.followGround();
    };
    for (const mesh of this.#near.meshes) follow(mesh);
    for (const { mesh } of this.#shown) follow(mesh);
    changed.length = morphed.length = 0;
  }

  #continueLoading(): void {
    const wasLoaded = this.#state === "loaded";
    try {
      const { done = true, value } = this.#loading?.next() ?? {};
      this.#awaited = value ?? undefined;
      if (done) this.#loading = undefined;
    } catch (cause) {
      this.#loading = undefined;
      this.#failure = new WorldError("job-failed", `The plants could not be made: ${messageOf(cause)}`, {
        cause,
      });
      this.#parts.report(this.#failure);
    }
    // A listener's error is the game's own, and no failure to load.
    if (wasLoaded || this.#state !== "loaded") return;
    for (const mesh of [...this.#near.meshes]) this.#parts.onMeshAdded(mesh);
  }

  *#load(): Steps {
    const impostors = yield* this.#loader.loadModels();
    const { models } = this.#loader;
    for (const [index, model] of models.entries()) {
      if (!model || model.asset.kind === "cover") continue;
      for (const mesh of this.#near.addModel(index, model)) {
        this.#passes.add(mesh, true);
        yield;
        this.#passes.prime(mesh);
        yield;
      }
    }
    for (const [index, model] of models.entries()) {
      if (model?.asset.kind !== "cover") continue;
      this.#batches.addCover(index, model);
      yield;
    }
    // A tree that falls must not vanish while its shader compiles.
    const tree = models.find(
      (model) => model?.asset.kind === "tree" && !Object.hasOwn(this.#parts.assets, model.asset.name),
    );
    if (tree) {
      this.#loneSample = createLoneMesh(tree, this.#view);
      this.#loneSample.setEnabled(false);
      this.#loneSample.isVisible = false;
      prepareStreamedMesh(this.#loneSample, { isPickable: false });
      this.#passes.add(this.#loneSample, true);
      yield;
      this.#passes.prime(this.#loneSample);
    }
    yield;
    this.#batches.addFar(this.#loader);
    this.#state = "loaded";
    this.#casters = undefined;
    for (const mesh of this.#near.meshes) mesh.setEnabled(true);
    yield () => this.#wantsImpostors;
    yield* impostors;
  }

  #listCasters(): AbstractMesh[] {
    if (this.#state !== "loaded") return [];
    const pooled = [...this.#batches.samples, ...Array.from(this.#shown, ({ mesh }) => mesh)];
    return [...this.#near.meshes, ...pooled.filter(({ template }) => template.tier === "far")];
  }

  /** The copies of large cells are short-lived, so their memory goes round. */
  #copy(piece: FoliageCell): Entry {
    const batches: Batch[] = [];
    if (piece.tier === "near" || piece.instances.length === 0) {
      return { cell: { ...piece, instances: piece.instances.slice() }, batches, steps: undefined };
    }
    const { byteLength, length } = piece.instances;
    const fitting = this.#spareArrays.findIndex((spare) => spare.byteLength >= byteLength);
    const [spare] = this.#spareArrays.splice(Math.max(fitting, 0), 1);
    const instances = new Float32Array(fitting >= 0 ? spare : new ArrayBuffer(2 * byteLength), 0, length);
    instances.set(piece.instances);
    const cell = { ...piece, instances };
    return { cell, batches, steps: this.#batches.prepare(cell, batches) };
  }

  /** One step of making its meshes. Says whether there are more. */
  #advance(entry: Entry): boolean {
    if (!entry.steps) return false;
    if (!entry.steps.next().done) return true;
    if (this.#spareArrays.length < MAX_SPARE_ARRAYS) this.#spareArrays.push(entry.cell.instances.buffer);
    entry.steps = undefined;
    return false;
  }

  #show({ batches, cell }: Entry): AbstractMesh[] {
    if (cell.tier === "far") this.#casters = undefined;
    return batches.map((batch) => {
      this.#shown.add(batch);
      this.#batches.thin(batch);
      // The ground may have changed since the mesh was filled.
      batch.mesh.followGround();
      batch.mesh.setEnabled(true);
      return batch.mesh;
    });
  }

  /** Returns those of its meshes that were shown. */
  #release(entry: Entry | undefined): AbstractMesh[] {
    if (!entry) return [];
    this.#early.delete(entry);
    for (const batch of entry.batches) this.#batches.giveBack(batch);
    return entry.batches.filter((batch) => this.#shown.delete(batch)).map(({ mesh }) => mesh);
  }

  #commit(changes: Changes): void {
    if (!this.#open.delete(changes)) return;
    for (const entry of changes.added.values()) while (this.#state === "loaded" && this.#advance(entry));
    this.#apply(changes);
  }

  #apply({ added, removed }: Changes): void {
    const hidden: AbstractMesh[] = [];
    const shown: AbstractMesh[] = [];
    for (const key of [...removed, ...added.keys()]) {
      const entry = this.#entries.get(key);
      if (entry?.cell.tier === "near") this.#near.remove(entry.cell);
      if (entry?.cell.tier === "far") this.#casters = undefined;
      hidden.push(...this.#release(entry));
      this.#entries.delete(key);
    }
    for (const [key, entry] of added) {
      this.#entries.set(key, entry);
      if (entry.cell.tier === "near") this.#near.add(entry.cell);
      else if (entry.steps) this.#early.add(entry);
      else shown.push(...this.#show(entry));
    }

    // Listeners come last, and see the scene whole.
    for (const mesh of hidden) this.#parts.onMeshRemoved(mesh);
    for (const mesh of shown) this.#parts.onMeshAdded(mesh);
  }

  #abort(changes: Changes): void {
    if (this.#open.delete(changes)) for (const entry of changes.added.values()) this.#release(entry);
  }
}
