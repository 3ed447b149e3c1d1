import type { Ground } from "../../ground/ground.js";
import { distanceToArea, growArea } from "../../base/geometry.js";
import type { Vec2 } from "../../base/polygon.js";
import { dearestStep, MAX_POINTS, tooManyPoints } from "./graph.js";
import { Stand, type ScatterItem } from "./items.js";
import { SAMPLER_CELL } from "./nodes/samplers.js";
import { Scatter, squareOf, squaresUnder } from "./scatter.js";
import type { FoliageModel } from "./foliage/foliage-cell.js";
import { Rounds, type Round } from "../../streaming/rounds.js";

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

interface WatchedTile {
  readonly stand: Stand;
  /** By their place in the stand. */
  readonly entered: Map<number, ScatterItem>;
}

export interface WatchParts {
  readonly models: readonly FoliageModel[];
  ground(): Ground;
  /** Of all sources, whether they want a picture or not. */
  places(): readonly Vec2[];
  /** Nothing is looked for until somebody listens. */
  isHeard(): boolean;
  onEnter(item: ScatterItem): void;
  onLeave(item: ScatterItem): void;
}

/** Announces the items that nothing draws, as they come into range of a source and go out of it. */
export class ScatterWatch {
  readonly rounds = new Rounds(
    () =>
      this.#layers.length > 0 &&
      (this.#hasMoved || this.#ground !== this.#parts.ground()) &&
      this.#parts.isHeard(),
    () => this.#review(),
  );
  readonly #parts: WatchParts;
  readonly #scatter: Scatter;
  readonly #isHidden: readonly boolean[];
  #layers: readonly number[];
  readonly #tiles = new Map<string, WatchedTile>();
  #ground: Ground;
  #hasMoved = false;

  constructor(parts: WatchParts) {
    this.#parts = parts;
    this.#ground = parts.ground();
    this.#scatter = Scatter.of(this.#ground.terrain);
    const { layers, assets } = this.#scatter.plan;
    this.#isHidden = assets.map((asset) => !parts.models.some((model) => model.asset === asset));
    this.#layers = [...layers.keys()].filter((layer) =>
      layers[layer].assets.some((asset) => this.#isHidden[asset]),
    );
    for (const layer of this.#layers) checkRange(this.#scatter, layer);
  }

  invalidate(): void {
    this.#hasMoved = true;
  }

  /** All that has entered leaves. */
  dispose(): void {
    this.#layers = [];
    this.rounds.abort();
    const items = [...this.#tiles.values()].flatMap(({ entered }) => [...entered.values()]);
    for (const { entered } of this.#tiles.values()) entered.clear();
    this.#tiles.clear();
    for (const item of items) this.#parts.onLeave(item);
  }

  *#review(): Round {
    const places = this.#parts.places();
    const ground = (this.#ground = this.#parts.ground());
    this.#hasMoved = false;
    let isFinished = false;
    try {
      const unseen = new Map(this.#tiles);
      for (const layer of this.#layers) {
        const { range } = this.#scatter.plan.layers[layer];
        const size = SAMPLER_CELL * Math.ceil(range / SAMPLER_CELL / 2);
        for (const [key, area] of squaresAround(places, leavingRange(range), size, layer)) {
          let tile = this.#tiles.get(key);
          if (!tile) {
            const points = yield* this.#scatter.plantsIn(layer, { area, minRank: 0, maxRank: 1 });
            this.#tiles.set(
              key,
              (tile = { stand: new Stand(this.#scatter, layer, points), entered: new Map() }),
            );
          }
          unseen.delete(key);
          const near = places.filter(({ x, z }) => distanceToArea(x, z, area) <= leavingRange(range));
          yield* this.#reviewTile(tile, ground, near, range);
        }
      }
      for (const [key, tile] of unseen) {
        yield* this.#reviewTile(tile, ground, [], 0);
        this.#tiles.delete(key);
      }
      isFinished = true;
    } finally {
      // A listener has thrown, and the rest is still to be announced.
      this.#hasMoved ||= !isFinished;
    }
  }

  *#reviewTile(
    { stand, entered }: WatchedTile,
    ground: Ground,
    places: readonly Vec2[],
    range: number,
  ): Round {
    const { x, z } = stand.points.columns;
    for (let at = 0; at < x.length && this.#layers.length > 0; at++) {
      if (at % ITEMS_PER_STEP === 0) yield;
      const item = entered.get(at);
      const reach = item ? leavingRange(range) : range;
      const isNear = places.some((place) => Math.hypot(place.x - x[at], place.z - z[at]) <= reach);
      const y = isNear && this.#isHidden[stand.column("asset")[at]] ? stand.rootOn(ground, at) : NaN;
      if (item?.position.y === y) continue;
      if (item) {
        entered.delete(at);
        this.#parts.onLeave(item);
        yield;
      }
      if (Number.isNaN(y) || this.#layers.length === 0) continue;
      const arrival = stand.itemOf(at, y);
      entered.set(at, arrival);
      this.#parts.onEnter(arrival);
      yield;
    }
  }
}

function squaresAround(places: readonly Vec2[], reach: number, size: number, layer: number) {
  const squares = places.flatMap(({ x, z }) =>
    [...squaresUnder(growArea({ minX: x, minZ: z, maxX: x, maxZ: z }, reach), size)]
      .map(([column, row]) => [`${layer} ${column} ${row}`, squareOf(column, row, size)] as const)
      .filter(([, area]) => distanceToArea(x, z, area) <= reach),
  );
  return new Map(squares);
}
