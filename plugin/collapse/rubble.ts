/** Shows the ground that edits cut loose as falling stones. It reads the world, and never changes it. */
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { between, distanceBetween } from "../../src/base/geometry.js";
import { fracture } from "../../src/features/collapse/fracture.js";
import { shapeOf, type LoosePiece } from "../../src/features/collapse/loose-piece.js";
import { StoneMesher } from "../../src/features/collapse/stone-mesh.js";
import { MAX_ISLAND_SAMPLES } from "../../src/ground/brushes/islands.js";
import { PRIORITY } from "../../src/streaming/job-queue.js";
import type { WorldChange } from "../../src/world/changes.js";
import { groundOf } from "../../src/world/world.js";
import { hookSteps } from "../colliders/step-hooks.js";
import type { View, ViewParts } from "../views.js";
import { chunkOf, RubbleMesh } from "./rubble-mesh.js";
import { Stone } from "./stone.js";

/** Beyond this many stones the oldest fade early, and beyond the second number they go at once. */
const MAX_SOLID_STONES = 64;
const MAX_STONES = 96;
/** Of more pieces that wait to be made, the smallest are not shown. */
const MAX_WAITING = 8;
/** Metres from the nearest source, beyond which a piece is not shown. */
const RANGE = 300;
/** Nor is one that is longer than this many cells, whose columns could not be read inside a frame. */
const MAX_LENGTH_CELLS = 512;
const DEFAULT_SECONDS = 30;
/** The stones of a piece fade one after another, from the top down. */
const SECONDS_BETWEEN_FADES = 0.15;
const MAX_FRAME_SECONDS = 0.1;

interface Fall {
  /** The same for a piece that a predicting client cuts loose again. */
  readonly key: string;
  readonly piece: LoosePiece;
  stones: Stone[];
  /** Makes its stones. Undefined once they are made. */
  steps: Generator<void> | undefined;
  /** Whether the chunks have stopped showing the piece. */
  isOutOfChunks?: () => boolean;
  isReleased: boolean;
}

class Rubble implements View {
  /** Ahead of the chunks that lose a piece, or it would be missing from the picture until its stones are made. */
  readonly priority = PRIORITY.urgent + 1;
  casters: readonly Mesh[] = [];
  readonly #parts: ViewParts;
  /** The oldest first. */
  #falls: Fall[] = [];
  /** Whether a change may have brought a piece back. */
  #isRewound = false;
  #unhook: (() => void) | undefined;
  readonly #stopListening: () => void;

  constructor(parts: ViewParts) {
    const { scene, world, onUpdate } = (this.#parts = parts);
    this.#stopListening = world.on("change", (change) => this.#hear(change));
    onUpdate.add(() => {
      // With Havok, stones age by its steps.
      if (!this.#unhook)
        this.#age((scene.useConstantAnimationDeltaTime ? 16 : scene.getEngine().getDeltaTime()) / 1000);
    });
  }

  get hasStep(): boolean {
    return this.#falls.some(({ steps }) => steps);
  }

  step(): void {
    const fall = this.#falls.find(({ steps }) => steps);
    if (fall?.steps?.next().done) fall.steps = undefined;
  }

  /** Stones appear in the frame in which the chunks lose them. */
  onFrameEnd(): void {
    if (this.#falls.length === 0) return;
    const { layers, chunks } = this.#parts;
    if (this.#isRewound) this.#remove(({ piece }) => this.#isBack(piece));
    this.#isRewound = false;
    for (const fall of this.#falls) {
      fall.isOutOfChunks ??= layers.mark([chunks.runner]);
      if (!fall.isReleased && !fall.steps && fall.isOutOfChunks()) this.#release(fall);
    }

    const stones = this.#released();
    for (const stone of stones.slice(0, -MAX_SOLID_STONES)) stone.leavePhysics();
    const gone = stones.filter((stone, index) => stone.isGone || index < stones.length - MAX_STONES);
    for (const fall of gone.length > 0 ? this.#falls : [])
      fall.stones = fall.stones.filter((stone) => !gone.includes(stone));
    this.#falls = this.#falls.filter(({ isReleased, stones }) => !isReleased || stones.length > 0);
    this.#dispose(gone);
  }

  dispose(): void {
    this.#stopListening();
    this.#remove(() => true);
    this.#unhook?.();
  }

  #released(): Stone[] {
    return this.#falls.flatMap(({ isReleased, stones }) => (isReleased ? stones : []));
  }

  #age(seconds: number): void {
    for (const stone of this.#released()) stone.advance(Math.min(seconds, MAX_FRAME_SECONDS));
  }

  #hear(change: WorldChange): void {
    // The stones' materials are those of the old definition.
    if (change.cause === "redefine") return this.#remove(() => true);
    this.#isRewound ||= change.cause !== "edit";
    for (const piece of change.loose) {
      const key = JSON.stringify([piece.center, piece.volume]);
      if (!this.#isWorthShowing(piece) || this.#falls.some((fall) => fall.key === key)) continue;
      const fall: Fall = { key, piece, stones: [], steps: undefined, isReleased: false };
      fall.steps = this.#makeStones(fall);
      this.#falls.push(fall);
      const waiting = this.#falls.filter(({ isReleased }) => !isReleased);
      const [smallest] = waiting.sort((a, b) => a.piece.volume - b.piece.volume);
      if (waiting.length > MAX_WAITING) this.#remove((other) => other === smallest);
    }
  }

  #isWorthShowing(piece: LoosePiece): boolean {
    const { sampleCount, samples } = shapeOf(piece);
    const sources = this.#parts.sources.states(false);
    return (
      sampleCount > MAX_ISLAND_SAMPLES &&
      Math.max(...Object.values<number>({ ...between(samples.min, samples.max) })) < MAX_LENGTH_CELLS &&
      (sources.length === 0 || sources.some((source) => distanceBetween(source, piece.center) < RANGE))
    );
  }

  #isBack(piece: LoosePiece): boolean {
    const { runs } = shapeOf(piece);
    const ground = groundOf(this.#parts.world);
    return [runs[0], runs[runs.length >> 1], runs[runs.length - 1]].every(({ x, z, foot }) =>
      ground.blockOf({ minX: x, minZ: z, maxX: x, maxZ: z }).isSolid(x, foot, z),
    );
  }

  *#makeStones(fall: Fall): Generator<void> {
    const { scene, sink, pool } = this.#parts;
    const shape = shapeOf(fall.piece);
    const parts = yield* fracture(shape);
    const mesher = new StoneMesher(shape, parts);
    const hasSecondGroup = shape.cut.terrain.weightGroups > 1;
    for (const [index, { points }] of parts.stones.entries()) {
      if (points.length === 0) continue;
      const geometry = yield* mesher.mesh(index);
      yield;
      const chunk = sink.meshes.length > 0 ? chunkOf(geometry) : undefined;
      const mesh = chunk && new RubbleMesh(chunk, pool.look, hasSecondGroup);
      const stone = new Stone(scene, geometry, mesh);
      fall.stones.push(stone);
      if (mesh) yield* mesh.load(chunk);
      yield;
      if (this.#joinHavok()) stone.makeShape();
    }
  }

  /** False if stones would have no solid ground to land on. */
  #joinHavok(): boolean {
    const { scene, physics } = this.#parts;
    // The method itself is missing until the game imports Babylon's physics.
    const plugin = (scene as Partial<Scene>).getPhysicsEngine?.()?.getPhysicsPlugin();
    if (plugin?.name !== "HavokPlugin" || !physics) return false;
    this.#unhook ??= hookSteps(plugin as HavokPlugin, {
      beforeStep: (seconds) => this.#age(seconds),
      afterStep: () => undefined,
      beforeDispose: () => {
        this.#unhook?.();
        this.#unhook = undefined;
        for (const { stones } of this.#falls) for (const stone of stones) stone.leavePhysics();
      },
    });
    return true;
  }

  #release(fall: Fall): void {
    const { sink, options } = this.#parts;
    const { rubbleSeconds: seconds = DEFAULT_SECONDS } = options;
    fall.isReleased = true;
    fall.stones.sort((a, b) => b.height - a.height);
    fall.stones.forEach((stone, index) => stone.release(seconds + index * SECONDS_BETWEEN_FADES));
    const meshes = fall.stones.flatMap(({ mesh }) => mesh ?? []);
    this.casters = [...this.casters, ...meshes];
    for (const mesh of meshes)
      if (!mesh.isDisposed()) sink.onMeshAdded.notifyObservers({ mesh, kind: "rubble" });
  }

  #remove(isDue: (fall: Fall) => boolean): void {
    const due = this.#falls.filter(isDue);
    this.#falls = this.#falls.filter((fall) => !due.includes(fall));
    this.#dispose(due.flatMap(({ stones }) => stones));
  }

  #dispose(stones: readonly Stone[]): void {
    for (const stone of stones) {
      const { mesh } = stone;
      if (mesh && this.casters.includes(mesh)) {
        this.casters = this.casters.filter((other) => other !== mesh);
        this.#parts.sink.onMeshRemoved.notifyObservers({ mesh, kind: "rubble" });
      }
      stone.dispose();
    }
  }
}

export function createView(parts: ViewParts): View {
  return new Rubble(parts);
}
