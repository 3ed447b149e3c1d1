/** A stream's anchors as a layer. They are filed by the stacks under them, so that an edit visits only those that it may have moved. */
import type { Vec2 } from "../../src/base/polygon.js";
import { BRICK_SIDE } from "../../src/ground/brick.js";
import type { GroundChange } from "../../src/streaming/ground-changes.js";
import { PRIORITY } from "../../src/streaming/job-queue.js";
import type { LayerRunner } from "../../src/streaming/layer-runner.js";
import type { OwnLayer, Steps, StreamTile } from "../../src/streaming/stream-layer.js";
import type { World } from "../../src/world/world.js";
import { disposeWith, partsOfStream, type WorldStream } from "../world-stream.js";

export interface Follower {
  /** Catches up with the ground, and calls nothing of the game's. */
  follow(): void;
  /** Takes the ground of another definition as its first seat, and calls nothing of the game's. */
  resettle(): void;
  /** Tells the game what has changed since it was last told. */
  announce(): void;
  dispose(): void;
}

/** All anchors are one tile, so that all have followed an edit before the game hears of the first. */
const TILE = { key: "anchors", area: { minX: 0, minZ: 0, maxX: 0, maxZ: 0 }, priority: PRIORITY.urgent };

const layersByStream = /* @__PURE__ */ new WeakMap<WorldStream, AnchorLayer>();

export class AnchorLayer implements OwnLayer<StreamTile, Follower[]> {
  readonly #world: World;
  readonly #runner: LayerRunner<StreamTile, Follower[]>;
  readonly #byStack = new Map<string, Set<Follower>>();
  readonly #keys = new Map<Follower, readonly string[]>();
  readonly #touched = new Set<Follower>();

  private constructor(stream: WorldStream) {
    const { layers, onUpdate } = partsOfStream(stream);
    this.#world = stream.world;
    this.#runner = layers.add(this);
    this.#runner.need(TILE);
    // Anchors do not wait for the budget. A stroke changes the ground while it is open, and tells nobody.
    const stopListening = stream.world.on("change", () => this.#update());
    const frames = onUpdate.add(() => this.#update());
    disposeWith(stream, () => {
      stopListening();
      frames.remove(true);
      for (const follower of this.#keys.keys()) follower.dispose();
    });
  }

  static of(stream: WorldStream): AnchorLayer {
    const layer = layersByStream.get(stream) ?? new AnchorLayer(stream);
    layersByStream.set(stream, layer);
    return layer;
  }

  /** Files it under each stack that holds a corner of the cell at that place. */
  put(follower: Follower, place: Vec2): void {
    this.remove(follower);
    const { cellSize } = this.#world.definition;
    const [xs, zs] = [place.x, place.z].map((coordinate) =>
      [0, 1].map((corner) => Math.floor((coordinate / cellSize + corner) / BRICK_SIDE)),
    );
    const keys = [...new Set(xs.flatMap((x) => zs.map((z) => `${x} ${z}`)))];
    for (const key of keys) this.#byStack.set(key, (this.#byStack.get(key) ?? new Set()).add(follower));
    this.#keys.set(follower, keys);
    // It may have been seated on a stroke that is cancelled before the layer has seen it.
    if (this.#runner.isBehind) this.#touched.add(follower);
  }

  remove(follower: Follower): void {
    for (const key of this.#keys.get(follower) ?? []) {
      const followers = this.#byStack.get(key);
      if (followers?.delete(follower) && followers.size === 0) this.#byStack.delete(key);
    }
    this.#keys.delete(follower);
    this.#touched.delete(follower);
  }

  spoiledBy({ x, z }: GroundChange): string[] {
    this.#byStack.get(`${x} ${z}`)?.forEach((follower) => this.#touched.add(follower));
    return this.#touched.size > 0 ? [TILE.key] : [];
  }

  onRestart(): void {
    for (const follower of [...this.#keys.keys()]) {
      follower.resettle();
      this.#touched.add(follower);
    }
  }

  *build(): Steps<Follower[]> {
    yield;
    const touched = [...this.#touched];
    this.#touched.clear();
    for (const follower of touched) follower.follow();
    return touched;
  }

  commit(_tile: StreamTile, touched: Follower[]): void {
    const errors: unknown[] = [];
    for (const follower of touched.splice(0)) {
      try {
        follower.announce();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }

  free(): void {
    // An anchor's node is the game's.
  }

  #update(): void {
    this.#runner.catchUp();
    if (this.#touched.size > 0) this.#runner.buildNow(TILE.key);
  }
}
