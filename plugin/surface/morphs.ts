/**
 * Eases chunks from one level of detail to the next. After a split the children start in their parent's shape. After a merge
 * they stay until they have reached that shape. The streamer never waits for either.
 *
 * All morphs take the same time, so of two neighbours the finer is always the nearer to its parent's shape. Its skirt, which
 * sinks as it morphs, then closes the border. To keep that so, a morph that is cut short ends its older neighbours too.
 */
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { touches } from "../../src/base/geometry.js";
import { smoothStep } from "../../src/base/portable.js";
import { camerasOf, frustumOf } from "../cameras.js";
import type { ChunkMesh } from "./chunk-mesh.js";
import { areaOf, type DrawnChunk } from "./drawn-chunk.js";

const SECONDS = 0.4;
/** Slower frames would not show a morph as a movement. */
const LONGEST_FRAME_MS = 100;
/** This many frames in a row are taken for a render loop. */
const LEAST_FRAMES = 3;
/** Frames that say that they took less, as they do when the game draws outside `runRenderLoop`, count as this long. */
const SHORTEST_FRAME_MS = 2;

export interface Morph {
  readonly kind: "split" | "merge";
  /** It is hidden meanwhile. Its splat map is still read. */
  readonly parent: ChunkMesh;
  readonly children: readonly ChunkMesh[];
}

export interface MorphListener {
  onChunkMorphed(chunk: DrawnChunk): void;
  onEnd(morph: Morph): void;
}

function areNeighbours(a: ChunkMesh, b: ChunkMesh): boolean {
  return touches(areaOf(a.drawn), areaOf(b.drawn));
}

export class Morphs {
  readonly #scene: Scene;
  readonly #listener: MorphListener;
  /** The seconds that each has run, the oldest first. */
  readonly #running = new Map<Morph, number>();
  #frameId: number;
  #drawnAt = -Infinity;
  #quickFrames = 0;

  constructor(scene: Scene, listener: MorphListener) {
    this.#scene = scene;
    this.#listener = listener;
    this.#frameId = scene.getFrameId();
  }

  get isRunning(): boolean {
    return this.#running.size > 0;
  }

  /** Whether a split or a merge of this parent should be eased. */
  wouldShow(parent: ChunkMesh): boolean {
    if (this.#quickFrames < LEAST_FRAMES) return false;
    if (camerasOf(this.#scene).some((camera) => parent.isInFrustum(frustumOf(camera)))) return true;
    return [...this.#running.keys()].some((morph) => areNeighbours(morph.parent, parent));
  }

  start(morph: Morph): void {
    this.#running.set(morph, 0);
    for (const child of morph.children) child.startMorph(morph.parent);
    this.#pose(morph, 0);
  }

  /** Call at the start of every frame of the stream, drawn or not. */
  onFrame(): void {
    const scene = this.#scene;
    // NullEngine has no canvas.
    if (!scene.getEngine().getRenderingCanvas()) return;
    const now = performance.now();
    const isDrawn = scene.getFrameId() !== this.#frameId;
    const frameMs = isDrawn ? (scene.getAnimationRatio() * 1000) / 60 : now - this.#drawnAt;
    if (frameMs > LONGEST_FRAME_MS) {
      this.#quickFrames = 0;
      this.#endAll();
    }
    if (!isDrawn) return;
    this.#frameId = scene.getFrameId();
    this.#drawnAt = now;
    this.#quickFrames++;
    for (const [morph, before] of this.#running) {
      const seconds = before + Math.max(frameMs, SHORTEST_FRAME_MS) / 1000;
      this.#running.set(morph, seconds);
      if (seconds < SECONDS) this.#pose(morph, seconds / SECONDS);
      else this.#end(morph);
    }
  }

  /** Call before a chunk is replaced or removed. */
  endAt(mesh: ChunkMesh): void {
    for (const morph of this.#running.keys())
      if (morph.parent === mesh || morph.children.includes(mesh)) return this.#end(morph);
  }

  /** Call before a parent splits or merges without a morph. */
  endAround(parent: ChunkMesh): void {
    for (const morph of this.#running.keys()) if (areNeighbours(morph.parent, parent)) this.#end(morph);
  }

  #endAll(): void {
    for (const morph of this.#running.keys()) this.#end(morph);
  }

  #pose({ kind, children }: Morph, progress: number): void {
    const eased = smoothStep(progress);
    for (const child of children) {
      child.setMorphShare(kind === "merge" ? eased : 1 - eased);
      this.#listener.onChunkMorphed(child.drawn);
    }
  }

  #end(morph: Morph): void {
    for (const older of this.#running.keys()) {
      if (older === morph) break;
      if (areNeighbours(older.parent, morph.parent)) this.#end(older);
    }
    this.#running.delete(morph);
    for (const child of morph.children) {
      child.endMorph();
      this.#listener.onChunkMorphed(child.drawn);
    }
    this.#listener.onEnd(morph);
  }
}
