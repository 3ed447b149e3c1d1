/** All that is solid around sources and bodies: the ground, and the layers that features add. */
import type { Area } from "../../base/geometry.js";
import type { LayerRunner } from "../../streaming/layer-runner.js";
import type { Layers } from "../../streaming/layers.js";
import type { StreamTile } from "../../streaming/stream-layer.js";
import type { Terrain } from "../../terrain/terrain.js";
import { ColliderLayer } from "./collider-layer.js";
import { HeldLayer, type SolidLayer } from "./held-layer.js";
import type { Sweep } from "./sweep.js";

/** A holder is any object that stands for a source or a body. */
export class Colliders {
  /** Whether the physics is known to ask for what it is about to touch. Until then nothing is put off. */
  isAsked = false;
  /** The ground's comes first. */
  held: HeldLayer[];
  readonly #layers: Layers;
  #isEnabled = false;

  constructor(terrain: Terrain, layers: Layers) {
    this.#layers = layers;
    this.held = [this.#createGround(terrain)];
  }

  get ground(): HeldLayer {
    return this.held[0];
  }

  /** Whether a step or a query may find something missing or out of date. */
  get isIncomplete(): boolean {
    return this.held.some((held) => held.isIncomplete);
  }

  get urgentBuilds(): number {
    return this.held.reduce((sum, { urgentBuilds }) => sum + urgentBuilds, 0);
  }

  add<Tile extends StreamTile, Content>(layer: SolidLayer<Tile, Content>): HeldLayer<Tile, Content> {
    const held = new HeldLayer(layer, this.#layers);
    held.setEnabled(this.#isEnabled);
    this.ground.shareHolds(held);
    this.held.push(held);
    return held;
  }

  /** Takes a layer out of the stream, whether it is solid or not. */
  remove(runner: LayerRunner): void {
    this.held = this.held.filter((held) => held.runner !== runner);
    this.#layers.remove(runner);
  }

  /** For ground of another cell size, whose tiles are other squares. Unless the physics asks for them, they are built at once. */
  replaceGround(terrain: Terrain): void {
    const [old, ground] = [this.ground, this.#createGround(terrain)];
    ground.setEnabled(this.#isEnabled);
    old.shareHolds(ground);
    this.held[0] = ground;
    this.#layers.remove(old.runner);
    for (const key of this.isAsked ? [] : ground.runner.keys) ground.runner.buildNow(key);
  }

  /** Turning it off takes every tile out of the scene at once. Holds are remembered. */
  setEnabled(isEnabled: boolean): void {
    this.#isEnabled = isEnabled;
    for (const held of this.held) held.setEnabled(isEnabled);
  }

  /** Without an area, the holder lets go. What a lazy one holds is built only when physics touches it. */
  hold(holder: object, area: Area | undefined, isLazy = false): void {
    for (const held of this.held) held.hold(holder, area, isLazy && this.isAsked);
  }

  /** Makes all that a sweep can touch as the world is now, whatever the budget says. */
  buildNow(sweep: Sweep): void {
    this.isAsked = true;
    for (const held of this.held) held.buildNow(sweep);
  }

  missingFrom(holder: object): number {
    return this.held.reduce((sum, held) => sum + held.missingFrom(holder), 0);
  }

  #createGround(terrain: Terrain): HeldLayer {
    return new ColliderLayer(terrain, this.#layers, () => this.isAsked).held;
  }
}
