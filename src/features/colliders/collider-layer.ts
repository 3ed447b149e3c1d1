/**
 * Solid ground, in tiles at full resolution. An edit makes some plots of a tile stale. A plot is built again when something is about
 * to touch it, or else in spare time, once the digging there has paused.
 */
import { squareOf, touches } from "../../base/geometry.js";
import type { GroundChange } from "../../streaming/ground-changes.js";
import { PRIORITY } from "../../streaming/job-queue.js";
import type { Layers } from "../../streaming/layers.js";
import { removePieces, type Piece } from "../../streaming/scene-sink.js";
import type { Steps, StreamTile } from "../../streaming/stream-layer.js";
import type { TileBuild } from "../../streaming/tile-build.js";
import type { Terrain } from "../../terrain/terrain.js";
import {
  COLLIDER_CELLS,
  isPlainPlot,
  keysOf,
  layOutTile,
  squareOfPlot,
  TILE_STACKS,
  type TileLayout,
} from "./collider-tile.js";
import { HeldLayer, type SolidLayer } from "./held-layer.js";
import { layOutInPatches } from "./paced-tile.js";
import { boundsOf, crosses, type Sweep } from "./sweep.js";

/** A tile that was changed in this many frames is likely to change again, which would waste the build of a plot. */
const QUIET_FRAMES = 30;

interface ColliderTile extends StreamTile {
  readonly x: number;
  readonly z: number;
  /** Numbered row by row, each with the time at which it became stale. The oldest comes first. */
  readonly stalePlots: Map<number, number>;
  /** The frame in which it was last changed. */
  changedIn: number;
  /** Those of the build that is under way. */
  takenPlots: [plot: number, time: number][];
}

/** Hands each piece to the build's transaction, and takes away what the tile had and no longer has. Making a piece and preparing it are a step each. */
export function* addPieces<Layout>(
  steps: Generator<Piece | undefined, Layout>,
  build: TileBuild<Layout>,
  keysOf: (layout: Layout) => Iterable<string>,
): Steps<Layout> {
  let progress = steps.next();
  for (; !progress.done; progress = steps.next()) {
    yield;
    if (!progress.value) continue;
    build.transaction.add(progress.value);
    yield;
  }
  const kept = build.shown && new Set(keysOf(progress.value));
  for (const key of build.shown ? keysOf(build.shown) : [])
    if (!kept?.has(key)) build.transaction.remove(key);
  return progress.value;
}

export class ColliderLayer implements SolidLayer<ColliderTile, TileLayout> {
  readonly size: number;
  readonly height = 0;
  readonly overhang = 0;
  readonly maxReach = Infinity;
  /** What physics is about to touch is built on the spot, so the rest can wait for the picture. */
  readonly refreshPriority = PRIORITY.rest;
  readonly held: HeldLayer<ColliderTile, TileLayout>;
  readonly #layers: Layers;
  readonly #isAsked: () => boolean;
  /** While physics waits: whether it needs a plot. */
  #isNeeded: ((plot: number) => boolean) | undefined;

  /** `isAsked` says whether the physics asks for what it is about to touch. If not, no plot may wait. */
  constructor(terrain: Terrain, layers: Layers, isAsked: () => boolean) {
    this.size = COLLIDER_CELLS * terrain.cellSize;
    this.#layers = layers;
    this.#isAsked = isAsked;
    this.held = new HeldLayer(this, layers);
  }

  tilesIn(x: number, z: number, nearness: number): ColliderTile[] {
    const [area, priority] = [squareOf(x, z, this.size), PRIORITY.near + nearness];
    return [{ key: `${x}/${z}`, x, z, area, priority, stalePlots: new Map(), changedIn: 0, takenPlots: [] }];
  }

  /** A stack's first columns are also the last corners of the plots before it. */
  spoiledBy(change: GroundChange, time: number): string[] {
    const keys: string[] = [];
    let tile: ColliderTile | undefined;
    for (let corner = 0; corner < 4; corner++) {
      const x = change.x - (corner & 1);
      const z = change.z - (corner >> 1);
      const tileX = Math.floor(x / TILE_STACKS);
      const tileZ = Math.floor(z / TILE_STACKS);
      if (tile?.x !== tileX || tile.z !== tileZ) {
        tile = this.held.runner.tileOf(`${tileX}/${tileZ}`);
        if (!tile) continue;
        tile.changedIn = this.#layers.frame;
        keys.push(tile.key);
      }
      const plot = (z - tileZ * TILE_STACKS) * TILE_STACKS + x - tileX * TILE_STACKS;
      if (!tile.stalePlots.has(plot)) tile.stalePlots.set(plot, time);
    }
    return keys;
  }

  /** A whole tile, or of one that is there the oldest or the needed plots, and all that take next to no time. */
  *build(tile: ColliderTile, build: TileBuild<TileLayout>): Steps<TileLayout> {
    const { ground } = build;
    const shown = build.isOutdated ? undefined : build.shown;
    const oldest = this.#quietPlotOf(tile);
    if (shown && oldest === undefined && tile.stalePlots.size > 0 && !this.#isNeeded) {
      yield () => this.#quietPlotOf(tile) !== undefined;
      // The ground may have changed meanwhile, so the next build does the work.
      return shown;
    }
    const isTaken = (plot: number): boolean =>
      !shown || (this.#isNeeded?.(plot) ?? plot === oldest) || isPlainPlot(ground, tile, plot);
    tile.takenPlots = [...tile.stalePlots].filter(([plot]) => isTaken(plot));
    const plots = tile.takenPlots.map(([plot]) => plot);
    for (const plot of plots) tile.stalePlots.delete(plot);
    try {
      const layOut = ground.terrain.callsOperators ? layOutInPatches : layOutTile;
      const layout = yield* addPieces(layOut(ground, tile, shown && { layout: shown, plots }), build, keysOf);
      tile.takenPlots = [];
      return layout;
    } finally {
      for (const [plot, time] of tile.takenPlots.splice(0)) tile.stalePlots.set(plot, time);
    }
  }

  commit({ key, stalePlots }: ColliderTile): void {
    if (stalePlots.size > 0) this.held.runner.spoil(key, Math.min(...stalePlots.values()));
  }

  free(_tile: ColliderTile, layout: TileLayout): void {
    removePieces(this.#layers.sink, keysOf(layout));
  }

  buildNow(tile: ColliderTile, sweep: Sweep): boolean {
    const { runner } = this.held;
    const bounds = boundsOf(sweep);
    const isTouched = (plot: number): boolean => {
      const { x, z } = squareOfPlot(tile, plot);
      const area = squareOf(x, z, this.size / TILE_STACKS);
      return touches(area, bounds) && crosses(sweep, area);
    };
    const isDue = (): boolean =>
      !runner.isShown(tile.key) ||
      runner.isOutdated(tile.key) ||
      [...tile.stalePlots, ...tile.takenPlots].some(([plot]) => isTouched(plot));
    const wasDue = isDue();
    this.#isNeeded = isTouched;
    try {
      // A paused build ends first. It may be of other plots, or of an earlier ground.
      while (isDue()) runner.buildNow(tile.key);
    } finally {
      this.#isNeeded = undefined;
    }
    return wasDue;
  }

  /** The oldest stale plot, if no edit has changed its tile of late, or if it is awaited. */
  #quietPlotOf({ stalePlots, changedIn }: ColliderTile): number | undefined {
    const { frame, awaitedTime } = this.#layers;
    const latest = this.#isAsked() ? frame - QUIET_FRAMES : Infinity;
    for (const [plot, time] of stalePlots) if (changedIn <= latest || time <= awaitedTime) return plot;
    return undefined;
  }
}
