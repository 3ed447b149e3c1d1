/** Announces the items that nothing draws, as they come into range of a source, change, and go out of it. */
import { areaAround, distanceToArea, squareOf, type Mutable } from "../../base/geometry.js";
import type { Ground } from "../../ground/ground.js";
import { PRIORITY } from "../../streaming/job-queue.js";
import type { LayerRunner } from "../../streaming/layer-runner.js";
import type { SourceState } from "../../streaming/source.js";
import { squaresAround } from "../../streaming/square-tiles.js";
import type { StreamContext } from "../../streaming/stream-context.js";
import type { OwnLayer, Steps, StreamTile } from "../../streaming/stream-layer.js";
import type { TileBuild } from "../../streaming/tile-build.js";
import type { FoliageModel } from "./foliage/foliage-cell.js";
import { dearestStep, MAX_POINTS, tooManyPoints } from "./graph.js";
import { Stand, type ScatterItem } from "./items.js";
import { SAMPLER_CELL } from "./nodes/samplers.js";
import { itemsIn } from "./queries.js";
import { hasMoved } from "./roots.js";
import { Scatter } from "./scatter.js";
import { ADDED } from "./state/addition-row.js";
import { addedStandsIn } from "./state/additions.js";
import { spoiledTiles } from "./state/changed.js";
import { STATES } from "./state/states.js";

const ITEMS_PER_STEP = 256;

/** An item leaves further out than it entered, so a source on the edge does not make it flicker. */
function leavingRange(range: number): number {
  return range * 1.1 + 8;
}

function isWithin(places: readonly SourceState[], x: number, z: number, reach: number): boolean {
  return places.some((place) => Math.hypot(place.x - x, place.z - z) <= reach);
}

function checkRange({ plan, graph }: Scatter, layer: number): void {
  const { name, range, output } = plan.layers[layer];
  const dearest = dearestStep(plan.nodes, graph.stepsTo(output), squareOf(0, 0, 2 * leavingRange(range)));
  if (dearest.points <= MAX_POINTS) return;
  const wayOut = `Nothing draws the layer ${JSON.stringify(name)}, so its items are announced: lower its range or its density.`;
  throw tooManyPoints(dearest, "around each source", wayOut);
}

interface ItemTile extends StreamTile {
  /** Of the scatter. */
  readonly layer: number;
}

interface Entered {
  /** The game has been given this object, and it is kept up to date. */
  readonly item: Mutable<ScatterItem>;
  /** The key of its tile. */
  readonly tile: string;
  /** Its rows in the world's tables. */
  readonly addition: string | undefined;
  readonly state: string | undefined;
}

export class ItemLayer implements OwnLayer<ItemTile, Stand> {
  readonly #context: StreamContext;
  readonly #scatter: Scatter;
  readonly #isHidden: readonly boolean[];
  readonly #layers: readonly number[];
  readonly #runner: LayerRunner<ItemTile, Stand>;
  /** The tiles with items that have entered, and the ids of those. Such a tile stays until all have left. */
  readonly #occupied = new Map<string, { tile: ItemTile; ids: Set<string> }>();
  readonly #entered = new Map<string, Entered>();
  /** Nothing is looked for until somebody listens. */
  #isHeard = false;

  constructor(context: StreamContext, models: readonly FoliageModel[]) {
    this.#context = context;
    this.#scatter = Scatter.of(context.terrain);
    const { layers, assets } = this.#scatter.plan;
    this.#isHidden = assets.map((asset) => !models.some((model) => model.asset === asset));
    this.#layers = [...layers.keys()].filter((layer) =>
      layers[layer].assets.some((asset) => this.#isHidden[asset]),
    );
    for (const layer of this.#layers) checkRange(this.#scatter, layer);
    this.#runner = context.layers.add(this);
  }

  *tilesFor(source: SourceState): Generator<ItemTile> {
    for (const layer of this.#isHeard ? this.#layers : []) {
      const { range } = this.#scatter.plan.layers[layer];
      const size = SAMPLER_CELL * Math.ceil(range / SAMPLER_CELL / 2);
      for (const { key, area, isOptional } of squaresAround(source, range, size))
        yield { key: `${layer} ${key}`, area, priority: PRIORITY.near, isOptional, layer };
    }
  }

  *plan(sources: readonly SourceState[]): Generator<ItemTile | undefined> {
    for (const [index, source] of sources.entries()) {
      yield* this.tilesFor(source);
      if (index % 16 === 15) yield;
    }
    for (const { tile } of this.#occupied.values()) yield tile;
  }

  /** Those that have entered. While nobody listens, those that would. */
  inRange(): ScatterItem[] {
    if (this.#hasListener) return Array.from(this.#entered.values(), ({ item }) => item);
    const { layers } = this.#context;
    const ground = layers.changes.ground();
    const { plan } = this.#scatter;
    const hidden = new Set(plan.assets.filter((_, asset) => this.#isHidden[asset]).map(({ name }) => name));
    const items = this.#layers.flatMap((layer) => {
      const { name, range } = plan.layers[layer];
      return layers
        .sources(false)
        .flatMap((source) =>
          itemsIn(ground, areaAround(source.x, source.z, range), name).filter(
            ({ asset, position: { x, z } }) => hidden.has(asset) && isWithin([source], x, z, range),
          ),
        );
    });
    return [...new Map(items.map((item) => [item.id, item])).values()];
  }

  onFrame(): void {
    const isHeard = this.#hasListener;
    if (isHeard !== this.#isHeard) this.#runner.invalidate();
    this.#isHeard = isHeard;
  }

  onSourcesMoved(): void {
    for (const key of this.#runner.keys) this.#runner.spoil(key);
  }

  spoiledBetween(before: Ground, after: Ground): string[] {
    return this.#layers.length > 0 ? spoiledTiles(this.#runner, before, after, true) : [];
  }

  *build(tile: ItemTile, { ground, shown }: TileBuild<Stand>): Steps<Stand> {
    const { key, area, layer } = tile;
    const { range } = this.#scatter.plan.layers[layer];
    const generated =
      shown ??
      new Stand(this.#scatter, layer, yield* this.#scatter.plantsIn(layer, { area, minRank: 0, maxRank: 1 }));
    const places = this.#context.layers
      .sources(false)
      .filter(({ x, z }) => distanceToArea(x, z, area) <= leavingRange(range));
    const ids = this.#occupied.get(key)?.ids ?? new Set<string>();
    this.#occupied.set(key, { tile, ids });
    const gone = new Set(ids);
    for (const stand of [generated, ...addedStandsIn(ground, layer, area)]) {
      const { x, z } = stand.points.columns;
      for (let at = 0; at < x.length; at++) {
        if (at % ITEMS_PER_STEP === ITEMS_PER_STEP - 1) yield;
        if (
          !this.#isHidden[stand.column("asset")[at]] ||
          !isWithin(places, x[at], z[at], leavingRange(range))
        )
          continue;
        const id = stand.idOf(at);
        const y = ids.has(id) || isWithin(places, x[at], z[at], range) ? stand.rootOn(ground, at) : NaN;
        if (Number.isNaN(y)) continue;
        gone.delete(id);
        const [addition, state] = [ground.edits.table(ADDED).get(id), ground.edits.table(STATES).get(id)];
        const old = this.#entered.get(id);
        if (old && old.addition === addition && old.state === state && !hasMoved(old.item.position.y, y))
          continue;
        this.#announce({ item: stand.itemOf(ground, at, y), tile: key, addition, state });
        yield;
      }
    }
    for (const id of gone) {
      if (ids.has(id)) this.#leave(id);
      yield;
    }
    return generated;
  }

  commit({ key }: ItemTile): void {
    if (this.#occupied.get(key)?.ids.size === 0 && this.#occupied.delete(key)) this.#runner.invalidate();
  }

  free(): void {
    // Its items have left by now, unless the stream is being disposed.
  }

  onDispose(): void {
    this.#occupied.clear();
    for (const id of this.#entered.keys()) this.#leave(id);
  }

  get #hasListener(): boolean {
    const { options } = this.#context;
    return (
      options.hearsScatter?.() ??
      (options.onScatterEnter !== undefined ||
        options.onScatterChange !== undefined ||
        options.onScatterLeave !== undefined)
    );
  }

  /** Tells of an item that is new, or differs from what was told. */
  #announce(next: Entered): void {
    const { options } = this.#context;
    const { id, layer, asset, state } = next.item;
    const old = this.#entered.get(id);
    const stays = old?.tile === next.tile && old.item.layer === layer && old.item.asset === asset;
    if (old && !stays) {
      // Its id has been used again. The old tile may be the one that has seen the later state, so it must look once more.
      this.#runner.spoil(old.tile);
      this.#leave(id);
      if (this.#runner.isDisposed) return;
    }
    const item = stays ? Object.assign(old.item, next.item) : next.item;
    if (state === undefined) delete item.state;
    this.#entered.set(id, { ...next, item });
    this.#occupied.get(next.tile)?.ids.add(id);
    if (stays) options.onScatterChange?.(item);
    else options.onScatterEnter?.(item);
  }

  #leave(id: string): void {
    const entered = this.#entered.get(id);
    if (!entered) return;
    this.#entered.delete(id);
    this.#occupied.get(entered.tile)?.ids.delete(id);
    this.#context.options.onScatterLeave?.(entered.item);
  }
}
