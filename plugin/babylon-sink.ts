import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { Observable } from "@babylonjs/core/Misc/observable.pure.js";
import type { SceneSink, SinkTransaction } from "../src/streaming/scene-sink.js";
import type { ChunkMesh } from "./surface/chunk-mesh.js";
import type { ChunkListener } from "./surface/drawn-chunk.js";
import type { HeldErrors } from "./held-errors.js";
import type { MeshPool } from "./surface/mesh-pool.js";
import type { GroundBodies, PreparedCollider } from "./colliders/ground-bodies.js";
import { ShownChunks } from "./surface/shown-chunks.js";
import { ShaderGate, throwIfShaderFailed } from "./shader-gate.js";

/** A mesh that a stream has put into the scene, or taken out. */
export interface MeshEvent {
  /** It may be pooled: hold it only until it is announced as removed. */
  readonly mesh: AbstractMesh;
  /** What it shows. */
  readonly kind: "terrain" | "foliage" | "water" | "structure" | "rubble";
}

/** The sink that takes the cells of plants. */
interface PlantSink extends SceneSink {
  readonly ground: ChunkListener;
  has(key: string): boolean;
}

interface Changes {
  readonly meshes: Map<string, ChunkMesh>;
  readonly colliders: PreparedCollider[];
  readonly removed: string[];
}

function eventsOf(mesh: ChunkMesh): MeshEvent[] {
  const ground: MeshEvent = { mesh, kind: "terrain" };
  return mesh.water ? [ground, { mesh: mesh.water, kind: "water" }] : [ground];
}

/** Chunks become pooled meshes, and colliders Havok bodies. */
export class BabylonSink implements SceneSink {
  readonly onMeshAdded: Observable<MeshEvent>;
  readonly onMeshRemoved: Observable<MeshEvent>;
  readonly #pool: MeshPool;
  readonly #bodies: GroundBodies;
  readonly #foliage: PlantSink;
  readonly #gate = new ShaderGate();
  readonly #chunks: ShownChunks;
  readonly #open = new Set<Changes>();
  readonly #events: [Observable<MeshEvent>, MeshEvent][] = [];

  constructor(pool: MeshPool, bodies: GroundBodies, foliage: PlantSink, errors: HeldErrors) {
    this.onMeshAdded = errors.createObservable();
    this.onMeshRemoved = errors.createObservable();
    this.#foliage = foliage;
    this.#pool = pool;
    this.#bodies = bodies;
    this.#chunks = new ShownChunks({
      scene: pool.scene,
      pool,
      listener: () => foliage.ground,
      onChange: (mesh, isShown) => this.#noteChange(mesh, isShown),
    });
  }

  /** A new array whenever its content changes. */
  get meshes(): readonly ChunkMesh[] {
    return this.#chunks.meshes;
  }

  get isMorphing(): boolean {
    return this.#chunks.morphs.isRunning;
  }

  get isUntidy(): boolean {
    return this.#pool.hasSurplus || this.#foliage.isUntidy;
  }

  /** Call at the start of every frame of the stream. */
  onFrame(): void {
    this.#chunks.morphs.onFrame();
    if (this.#events.length > 0) this.#sendEvents();
  }

  begin(): SinkTransaction {
    const changes: Changes = { meshes: new Map(), colliders: [], removed: [] };
    this.#open.add(changes);
    const uploads: Generator<void>[] = [];
    const unprimed: ChunkMesh[] = [];
    let plants: SinkTransaction | undefined;
    return {
      add: (piece) => {
        if (piece.kind === "foliage") return (plants ??= this.#foliage.begin()).add(piece);
        if (piece.kind !== "chunk") {
          const collider = this.#bodies.prepare(piece);
          if (collider) changes.colliders.push(collider);
          else changes.removed.push(piece.key);
          return;
        }
        const mesh = this.#pool.take(piece);
        changes.meshes.set(piece.key, mesh);
        uploads.push(mesh.load(piece), this.#chunks.prepare(mesh));
        unprimed.push(mesh);
      },
      remove: (key) => {
        if (this.#foliage.has(key)) (plants ??= this.#foliage.begin()).remove(key);
        else changes.removed.push(key);
      },
      advance: () => {
        if (uploads.length > 0) {
          if (uploads[0].next().done) uploads.shift();
          return "working";
        }
        if (unprimed.length === 0) return plants?.advance() ?? "ready";
        // While the shader is rebuilt, say for a new light, Babylon draws old meshes with the old one and skips new
        // meshes. Before it is first ready nothing is drawn, so there is no hole to avoid.
        if (!this.#gate.isOpenFor(unprimed[0], unprimed[0].water) && this.#gate.hasOpened) return "waiting";
        unprimed.shift();
        return "working";
      },
      commit: () => {
        for (const steps of uploads) Array.from(steps);
        this.#commit(changes);
        plants?.commit();
      },
      abort: () => {
        this.#abort(changes);
        plants?.abort();
      },
    };
  }

  isReady(): boolean {
    const mesh = this.meshes.at(0);
    if (!mesh) return this.#foliage.isReady();
    // Babylon keeps its answer until the next render, though shadows may have got their first casters since.
    mesh.getScene().incrementRenderId();
    const water = this.#pool.water.isNeeded ? this.#pool.water.model : undefined;
    if (this.#gate.isOpenFor(mesh, water)) return this.#foliage.isReady();
    throwIfShaderFailed(mesh);
    if (water) throwIfShaderFailed(water);
    return false;
  }

  tidy(): void {
    if (this.#pool.hasSurplus) this.#pool.disposeSpare();
    else this.#foliage.tidy();
  }

  dispose(): void {
    for (const changes of this.#open) this.#abort(changes);
    this.#foliage.dispose();
    this.#chunks.removeAll();
    this.#sendEvents();
    this.#bodies.removeAll();
    this.#pool.dispose();
    this.onMeshAdded.clear();
    this.onMeshRemoved.clear();
  }

  #commit(changes: Changes): void {
    this.#open.delete(changes);
    for (const key of changes.removed)
      if (!this.#chunks.has(key)) this.#bodies.remove(key, changes.colliders.length > 0);
    for (const collider of changes.colliders) this.#bodies.add(collider);
    this.#chunks.replace(changes.removed, changes.meshes);
    this.#sendEvents();
  }

  /** Listeners come last, and see the scene whole. */
  #sendEvents(): void {
    for (const [observable, event] of this.#events.splice(0)) observable.notifyObservers(event);
  }

  #noteChange(mesh: ChunkMesh, isShown: boolean): void {
    for (const event of eventsOf(mesh)) {
      // The parent of a merge that is cut short may come and go before anybody has heard of it.
      const unsent = isShown ? -1 : this.#events.findIndex(([, other]) => other.mesh === event.mesh);
      if (unsent >= 0) this.#events.splice(unsent, 1);
      else this.#events.push([isShown ? this.onMeshAdded : this.onMeshRemoved, event]);
    }
  }

  #abort(changes: Changes): void {
    if (!this.#open.delete(changes)) return;
    for (const mesh of changes.meshes.values()) this.#pool.giveBack(mesh);
    for (const collider of changes.colliders) this.#bodies.discard(collider);
  }
}
