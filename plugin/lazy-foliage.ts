/** Stands in for the sink that draws plants, and downloads that only when a world with plants is first drawn. */
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { WorldError } from "../src/base/errors.js";
import { loadModule } from "../src/base/load-module.js";
import type { FoliageCell, FoliageModel } from "../src/features/scatter/foliage/foliage-cell.js";
import type { Task } from "../src/streaming/frame-budget.js";
import type { SceneSink, SinkTransaction } from "../src/streaming/scene-sink.js";
import type { FoliageParts, FoliageSink } from "./scatter/foliage-sink.js";
import type { ChunkListener, DrawnChunk } from "./surface/drawn-chunk.js";

export interface LazyFoliageParts extends Omit<FoliageParts, "models" | "OwnModelReader" | "pickPlants"> {
  readonly pickablePlants: boolean;
  /** Not called before the first chunk or cell comes. */
  models(): readonly FoliageModel[];
}

const NO_MESHES: readonly AbstractMesh[] = [];

export class LazyFoliage implements SceneSink, Task, ChunkListener {
  /** Undefined until its code has come. */
  sink: FoliageSink | undefined;
  readonly #parts: LazyFoliageParts;
  /** What the sink will be given when it is made. */
  readonly #chunks = new Set<DrawnChunk>();
  readonly #cells = new Map<string, FoliageCell>();
  #state: "unused" | "loading" | "loaded" | "disposed" = "unused";
  #createSink: (() => FoliageSink) | undefined;
  #failure: WorldError | undefined;

  constructor(parts: LazyFoliageParts) {
    this.#parts = parts;
  }

  get ground(): ChunkListener {
    return this.sink?.ground ?? this;
  }

  /** A new array whenever its content changes. */
  get casters(): readonly AbstractMesh[] {
    return this.sink?.casters ?? NO_MESHES;
  }

  get hasStep(): boolean {
    return this.sink?.hasStep ?? (this.#state === "loading" && this.#createSink !== undefined);
  }

  get isUntidy(): boolean {
    return this.sink?.isUntidy ?? false;
  }

  step(): void {
    if (this.sink) return this.sink.step();
    if (!this.#createSink) return;
    const sink = (this.sink = this.#createSink());
    this.#state = "loaded";
    for (const chunk of this.#chunks) sink.ground.onChunkShown(chunk);
    this.#apply([...this.#cells.values()], []);
    this.#chunks.clear();
    this.#cells.clear();
  }

  onChunkShown(chunk: DrawnChunk): void {
    if (this.#state === "unused" && this.#parts.models().length === 0) return;
    this.#chunks.add(chunk);
    this.#load();
  }

  onChunkHidden(chunk: DrawnChunk): void {
    this.#chunks.delete(chunk);
  }

  onChunkMorphed(): void {
    // The sink reads a chunk's share when it is given the chunk.
  }

  has(key: string): boolean {
    return this.sink?.has(key) ?? this.#cells.has(key);
  }

  begin(): SinkTransaction {
    if (this.sink) return this.sink.begin();
    const added: FoliageCell[] = [];
    const removed: string[] = [];
    return {
      add: (piece) => {
        if (piece.kind !== "foliage") return;
        added.push({ ...piece, instances: piece.instances.slice() });
        this.#load();
      },
      remove: (key) => void removed.push(key),
      advance: () => "ready",
      commit: () => this.#apply(added.splice(0), removed.splice(0)),
      abort: () => void (added.length = removed.length = 0),
    };
  }

  isReady(): boolean {
    if (this.#failure) throw this.#failure;
    return this.sink?.isReady() ?? this.#state !== "loading";
  }

  tidy(): void {
    this.sink?.tidy();
  }

  dispose(): void {
    this.#state = "disposed";
    this.#chunks.clear();
    this.#cells.clear();
    this.sink?.dispose();
  }

  /** For other models. `chunks` are those that are drawn. */
  restart(chunks: readonly DrawnChunk[]): void {
    this.dispose();
    this.sink = this.#createSink = this.#failure = undefined;
    this.#state = "unused";
    for (const chunk of chunks) this.onChunkShown(chunk);
  }

  #load(): void {
    if (this.#state !== "unused") return;
    this.#state = "loading";
    const parts = this.#parts;
    const hasOwnModels = Object.keys(parts.assets).length > 0;
    loadModule("drawing plants", () =>
      Promise.all([
        import("./scatter/foliage-sink.js"),
        hasOwnModels ? import("./scatter/own-model-reader.js") : undefined,
        parts.pickablePlants ? import("./scatter/plant-pick.js") : undefined,
      ]),
    ).then(
      ([{ FoliageSink }, own, picks]) => {
        this.#createSink = () =>
          new FoliageSink({
            ...parts,
            ...picks,
            models: parts.models(),
            OwnModelReader: own?.OwnModelReader,
          });
      },
      (error: WorldError) => {
        if (this.#state !== "disposed") this.#parts.report((this.#failure = error));
      },
    );
  }

  #apply(added: readonly FoliageCell[], removed: readonly string[]): void {
    if (this.#state === "disposed") return;
    if (!this.sink) {
      for (const key of removed) this.#cells.delete(key);
      for (const cell of added) this.#cells.set(cell.key, cell);
      return;
    }
    const transaction = this.sink.begin();
    for (const key of removed) transaction.remove(key);
    for (const cell of added) transaction.add(cell);
    transaction.commit();
  }
}
