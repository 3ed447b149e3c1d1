/** Draws the simulated water near the sources, in patches of 4 × 4 tiles. There it takes the place of the chunks' own water. */
import type { IObserver } from "@babylonjs/core/Misc/observable.pure.js";
import { distanceToArea, squareOf } from "../../src/base/geometry.js";
import type { WaterFlow } from "../../src/features/water/flow.js";
import { SIDE } from "../../src/features/water/spans.js";
import type { Tile } from "../../src/features/water/tile.js";
import { keyOf } from "../../src/features/water/tiles.js";
import { groundOf, waterOf } from "../../src/world/world.js";
import { ChunkMesh } from "../surface/chunk-mesh.js";
import type { View, ViewParts } from "../views.js";
import { hideCovered } from "./hide-covered.js";
import { Patch, PATCH_TILES } from "./patch.js";

/** In cells. Further away, a chunk's cells are too coarse to show what was dug. */
const RANGE = 1500;
/** A patch waits one frame longer between two pictures for each so many metres from the nearest source. */
const METRES_PER_FRAME = 12;
/** Each draws one tile. The picture of a large flood is renewed less often, and leaves the water its time to flow. */
const STEPS_PER_FRAME = 14;
/** Far patches are checked this seldom for whether their water has gone. */
const FORGET_FRAMES = 4096;

class FlowView implements View {
  readonly #parts: ViewParts;
  readonly #patches = new Map<string, Patch>();
  #around = new WeakMap<Tile, Patch[]>();
  readonly #observer: IObserver;
  /** In this frame. */
  #due: Patch[] = [];
  #building: Generator<void> | undefined;
  /** Steps that this frame may still take. */
  #allowance = 0;
  #water: WaterFlow | undefined;

  constructor(parts: ViewParts) {
    this.#parts = parts;
    this.#observer = parts.sink.onMeshAdded.add(({ mesh }) => mesh instanceof ChunkMesh && this.#cover(mesh));
  }

  get hasStep(): boolean {
    return this.#allowance > 0 && (this.#building !== undefined || this.#due.length > 0);
  }

  onFrame(isCatchingUp?: boolean): void {
    const water = waterOf(this.#parts.world);
    if (water !== this.#water) this.#follow(water);
    const { cellSize } = groundOf(this.#parts.world);
    const sources = this.#parts.sources.states(true);
    this.#allowance = isCatchingUp ? Infinity : STEPS_PER_FRAME;
    this.#due = [];
    for (const patch of this.#patches.values()) {
      const area = squareOf(patch.x, patch.z, PATCH_TILES * SIDE * cellSize);
      let distance = Infinity;
      for (const { x, z, viewRadius } of sources) {
        const away = distanceToArea(x, z, area);
        if (away < Math.min(viewRadius, RANGE * cellSize)) distance = Math.min(distance, away);
      }
      patch.isWanted = distance < Infinity;
      const hasWaited = ++patch.age > distance / METRES_PER_FRAME || isCatchingUp;
      if (patch.isWanted ? patch.isStale && hasWaited : patch.isShown || patch.age % FORGET_FRAMES === 0)
        this.#due.push(patch);
    }
    this.#due.sort((a, b) => a.age - b.age);
  }

  step(): void {
    this.#allowance--;
    this.#building ??= this.#build(this.#due.pop() as Patch);
    if (this.#building.next().done) this.#building = undefined;
  }

  dispose(): void {
    this.#observer.remove(true);
    this.#follow(undefined);
  }

  #follow(water: WaterFlow | undefined): void {
    this.#water?.watchers.delete(this.#onChange);
    for (const patch of this.#patches.values()) patch.clear();
    this.#patches.clear();
    this.#around = new WeakMap();
    [this.#water, this.#building, this.#due] = [water, undefined, []];
    for (const mesh of this.#parts.sink.meshes) this.#cover(mesh);
    water?.watchers.add(this.#onChange);
    water?.tiles.all.forEach(this.#onChange);
  }

  /** The patches to the west and south may end on this tile's columns. */
  readonly #onChange = (tile: Tile): void => {
    const known = this.#around.get(tile);
    if (known?.every((patch) => !patch.isGone)) return known.forEach((patch) => (patch.isStale = true));
    const around = [0, 1, 2, 3].map((corner) => {
      const [x, z] = [tile.x - (corner & 1), tile.z - (corner >> 1)].map((at) =>
        Math.floor(at / PATCH_TILES),
      );
      const patch = this.#patches.get(keyOf(x, z)) ?? new Patch(x, z, this.#parts);
      this.#patches.set(keyOf(x, z), patch);
      patch.isStale = true;
      return patch;
    });
    this.#around.set(tile, around);
  };

  *#build(patch: Patch): Generator<void> {
    const { cover } = patch;
    if (patch.isWanted && this.#water) yield* patch.draw(this.#water);
    else patch.clear();
    patch.isGone = !patch.isShown && this.#water !== undefined && !patch.hasTilesIn(this.#water);
    if (patch.isGone) this.#patches.delete(keyOf(patch.x, patch.z));
    if (patch.cover === cover) return;
    for (const mesh of this.#parts.sink.meshes) {
      const { level, x, z } = mesh.drawn;
      if (patch.x >> level === x && patch.z >> level === z) this.#cover(mesh);
    }
  }

  #cover(mesh: ChunkMesh): void {
    hideCovered(mesh, this.#patches.values());
  }
}

export function createView(parts: ViewParts): View {
  return new FlowView(parts);
}
