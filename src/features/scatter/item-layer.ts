/** Announces the items that nothing draws, as they come into range of a source and go out of it. */
import { distanceToArea, squareOf } from "../../base/geometry.js";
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
import { Scatter } from "./scatter.js";

const ITEMS_PER_STEP = 256;

/** An item leaves further out than it entered, so a source on the edge does not make it flicker. */
function leavingRange(range: number): number {
  return range * 1.1 + 8;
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

export class ItemLayer implements OwnLayer<ItemTile, Stand> {
  readonly #context: StreamContext;
  readonly #scatter: Scatter;
  readonly #isHidden: readonly boolean[];
  readonly #layers: readonly number[];
  readonly #runner: LayerRunner<ItemTile, Stand>;
  /** The tiles with items that have entered, and those by their place in the stand. Such a tile stays until all have left. */
  readonly #occupied = new Map<string, { tile: ItemTile; entered: Map<number, ScatterItem> }>();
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

  onFrame(): void {
    const { options } = this.#context;
    const isHeard =
      options.hearsScatter?.() ??
      (options.onScatterEnter !== undefined || options.onScatterLeave !== undefined);
    if (isHeard !== this.#isHeard) this.#runner.invalidate();
    this.#isHeard = isHeard;
  }

  onSourcesMoved(): void {
    for (const key of this.#runner.keys) this.#runner.spoil(key);
  }

  *build(tile: ItemTile, { ground, shown }: TileBuild<Stand>): Steps<Stand> {
    const { key, area, layer } = tile;
    const { options, layers } = this.#context;
    const { range } = this.#scatter.plan.layers[layer];
    const stand =
      shown ??
      new Stand(this.#scatter, layer, yield* this.#scatter.plantsIn(layer, { area, minRank: 0, maxRank: 1 }));
    const places = layers
      .sources(false)
      .filter(({ x, z }) => distanceToArea(x, z, area) <= leavingRange(range));
    const entered = this.#occupied.get(key)?.entered ?? new Map<number, ScatterItem>();
    this.#occupied.set(key, { tile, entered });
    const { x, z } = stand.points.columns;
    for (let at = 0; at < x.length; at++) {
      if (at % ITEMS_PER_STEP === ITEMS_PER_STEP - 1) yield;
      const item = entered.get(at);
      const reach = item ? leavingRange(range) : range;
      const isNear = places.some((place) => Math.hypot(place.x - x[at], place.z - z[at]) <= reach);
      const y = isNear && this.#isHidden[stand.column("asset")[at]] ? stand.rootOn(ground, at) : NaN;
      if (item?.position.y === y) continue;
      if (item) {
        entered.delete(at);
        options.onScatterLeave?.(item);
        yield;
      }
      if (Number.isNaN(y)) continue;
      const arrival = stand.itemOf(at, y);
      entered.set(at, arrival);
      options.onScatterEnter?.(arrival);
      yield;
    }
    return stand;
  }

  commit({ key }: ItemTile): void {
    if (this.#occupied.get(key)?.entered.size === 0 && this.#occupied.delete(key)) this.#runner.invalidate();
  }

  free(): void {
    // Its items have left by now, unless the stream is being disposed.
  }

  onDispose(): void {
    const items = [...this.#occupied.values()].flatMap(({ entered }) => [...entered.values()]);
    this.#occupied.clear();
    for (const item of items) this.#context.options.onScatterLeave?.(item);
  }
}
