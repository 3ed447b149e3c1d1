/** The plants that are drawn. A cell is grown in a worker, and follows edits on the main thread. */
import {
  areaAround,
  contains,
  intersectAreas,
  joinAreas,
  touches,
  type Area,
} from "../../../base/geometry.js";
import type { Ground } from "../../../ground/ground.js";
import { PRIORITY } from "../../../streaming/job-queue.js";
import type { LayerRunner } from "../../../streaming/layer-runner.js";
import { removePieces } from "../../../streaming/scene-sink.js";
import type { SourceState } from "../../../streaming/source.js";
import { nearness, squaresAround } from "../../../streaming/square-tiles.js";
import type { StreamContext } from "../../../streaming/stream-context.js";
import type { OwnLayer, Steps, StreamTile } from "../../../streaming/stream-layer.js";
import type { TileBuild } from "../../../streaming/tile-build.js";
import { Scatter } from "../scatter.js";
import { spoiledTiles } from "../state/changed.js";
import { addedInstancesOf, withAdded } from "./added-plants.js";
import { foliageRanges, INSTANCE_FLOATS, type FoliageModel } from "./foliage-cell.js";
import { gridsOf, isAtRim, reachOf, rimOrderOf, type FoliageGrid } from "./grids.js";
import { followEdits, packInstances, type Cell, type Roots } from "./seat.js";
import { writeShelters } from "./shelters.js";

/** `whenReady` waits for the meshes and the cover within this distance. */
const READY_REACH = 24;
/** A far cell takes its turn as if it were this share of its side further off, so that what stands nearby comes first. */
const FAR_DELAY = 1 / 16;
/** Fresh buffers for the small cells of a flight would make the engine collect all its garbage every few seconds. */
const MAX_SPARES = 48;
/** A far cell is large, so only the part of it in view is sent, with a margin of this share of the view's radius. */
const CLIP_MARGIN = 1 / 8;
const LEAST_CLIP_MARGIN = 64;

interface FoliageTile extends StreamTile {
  readonly grid: FoliageGrid;
  /** 1 at the rim of its reach, where few of its plants are seen. */
  readonly level: number;
}

interface Planted {
  readonly cell: Cell;
  readonly level: number;
  readonly roots: Roots;
  /** The instances of the items that edits have added. */
  readonly added: Float32Array;
  readonly density: number;
  /** The part of the cell that is in the scene. */
  readonly clip: Area;
  /** Of the plants that are in the scene. */
  readonly count: number;
}

/** For each source, what it sees: as it is, with the margin that is sent, and with the most that may stay. */
type Views = Record<"least" | "sent" | "most", Area[]>;

function viewsOf(sources: readonly SourceState[]): Views {
  const withMargins = (margins: number): Area[] =>
    sources.map(({ x, z, viewRadius }) =>
      areaAround(x, z, viewRadius + margins * Math.max(CLIP_MARGIN * viewRadius, LEAST_CLIP_MARGIN)),
    );
  return { least: withMargins(0), sent: withMargins(1), most: withMargins(3) };
}

/** The part of an area that is in any of the views. */
function clipOf(area: Area, views: readonly Area[]): Area | undefined {
  let seen: Area | undefined;
  for (const view of views) if (touches(view, area)) seen = seen ? joinAreas(seen, view) : view;
  return seen && (contains(seen, area) ? area : intersectAreas(area, seen));
}

/** Whether more of a cell is in view than is in the scene, or far less. */
function needsClip({ cell: { grid, area }, clip }: Planted, views: Views): boolean {
  const least = grid.tier === "far" && clipOf(area, views.least);
  return least ? !(contains(clip, least) && contains(clipOf(area, views.most) ?? area, clip)) : false;
}

export class FoliageLayer implements OwnLayer<FoliageTile, Planted> {
  readonly isDrawn = true;
  readonly isOnePiecePerTile = true;
  readonly refreshPriority = PRIORITY.near;
  /** Plants in the scene. */
  instances = 0;
  readonly #context: StreamContext;
  readonly #models: readonly FoliageModel[];
  readonly #runner: LayerRunner<FoliageTile, Planted>;
  readonly #spares: ArrayBuffer[] = [];
  readonly #farCells = new Map<string, Planted>();
  /** Idle room to pack a cell in. */
  #scratch: Float32Array | undefined;
  #grids: FoliageGrid[] | undefined;
  #density: number;

  constructor(context: StreamContext, models: readonly FoliageModel[]) {
    this.#context = context;
    this.#models = models;
    this.#density = context.settings.foliageDensity;
    this.#runner = context.layers.add(this);
  }

  *tilesFor(source: SourceState): Generator<FoliageTile> {
    const { settings, terrain, warn } = this.#context;
    const ranges = foliageRanges(settings.foliageDistanceScale, settings.viewDistance, this.#density);
    for (const grid of (this.#grids ??= gridsOf(Scatter.of(terrain), this.#models, warn))) {
      const reach = Math.min(reachOf(grid, ranges, this.#density), source.viewRadius);
      for (const { key: place, area, distance, isOptional } of squaresAround(source, reach, grid.size)) {
        const isAwaited = grid.tier !== "far" && distance < Math.min(READY_REACH, reach);
        const delay = grid.tier === "far" ? FAR_DELAY * grid.size : 0;
        const priority =
          (isAwaited && source.isAwaited ? PRIORITY.near : PRIORITY.inView) + nearness(distance + delay);
        const key = `foliage ${grid.name} ${place}`;
        // A cell that has all its plants keeps them.
        const level = Number(isAtRim(grid, ranges, distance) && this.#farCells.get(key)?.level !== 0);
        yield { key, area, level, priority, isOptional, isAwaited, grid };
      }
    }
  }

  onSourcesMoved(): void {
    const { foliageDensity } = this.#context.settings;
    if (foliageDensity !== this.#density) for (const key of this.#runner.keys) this.#runner.spoil(key);
    this.#density = foliageDensity;
    const views = this.#views;
    this.#farCells.forEach((planted, key) => needsClip(planted, views) && this.#runner.spoil(key));
  }

  spoiledBetween(before: Ground, after: Ground): string[] {
    return spoiledTiles(this.#runner, before, after, false);
  }

  *build(tile: FoliageTile, build: TileBuild<Planted>): Steps<Planted> {
    const { key, grid, area, level } = tile;
    const shown = build.shown && !build.isOutdated && build.shown.level <= level ? build.shown : undefined;
    const density = this.#density;
    const cell = shown?.cell ?? (yield* this.#grow(tile, build));
    const before = shown?.roots ?? { heights: cell.grown.roots };
    const roots = yield* followEdits(cell, build.ground, before);
    const added = yield* addedInstancesOf(cell, build.ground, density);
    const clip = (grid.tier === "far" && clipOf(area, this.#views.sent)) || area;
    // An impostor is never darkened.
    const hasShelters = grid.tier !== "far" && cell.grown.lifts.length + added.length > 0;
    const isSame =
      !hasShelters &&
      shown?.density === density &&
      roots.heights === before.heights &&
      shown.added.length === added.length &&
      shown.added.every((value, at) => value === added[at]);
    if (isSame && !needsClip(shown, this.#views)) return { ...shown, roots };

    const { length } = cell.grown.instances;
    const scratch =
      this.#scratch && this.#scratch.length >= length ? this.#scratch : new Float32Array(length);
    this.#scratch = undefined;
    const packed = withAdded(yield* packInstances(cell, roots, { density, clip }, scratch), added, grid);
    yield;
    const origin = { x: area.minX, y: cell.grown.originY, z: area.minZ };
    if (hasShelters) yield* writeShelters(build.ground, { origin, ...packed });
    build.transaction.add({ kind: "foliage", key, tier: grid.tier, origin, size: grid.size, ...packed });
    this.#scratch = scratch;
    yield* build.prepare();
    const count = packed.instances.length / INSTANCE_FLOATS;
    return { cell, level: shown?.level ?? level, roots, added, density, clip, count };
  }

  commit({ key, grid }: FoliageTile, planted: Planted, replaced: Planted | undefined): void {
    if (grid.tier === "far") this.#farCells.set(key, planted);
    if (needsClip(planted, this.#views)) this.#runner.spoil(key);
    this.instances += planted.count - (replaced?.count ?? 0);
  }

  free({ key, grid }: FoliageTile, { cell, count }: Planted): void {
    this.instances -= count;
    this.#farCells.delete(key);
    if (grid.tier !== "far" && this.#spares.length < MAX_SPARES)
      this.#spares.push(cell.grown.instances.buffer as ArrayBuffer);
    removePieces(this.#context.layers.sink, [key]);
  }

  onDispose(): void {
    this.#spares.length = 0;
    this.#scratch = undefined;
  }

  get #views(): Views {
    return viewsOf(this.#context.layers.sources(true));
  }

  *#grow({ grid, area, level }: FoliageTile, build: TileBuild<Planted>): Steps<Cell> {
    const grown = yield* build.start({
      kind: "foliage",
      input: { ...(level > 0 ? rimOrderOf(grid) : grid.order), area },
      subject: `The ${grid.size} m square of plants at x ${area.minX}, z ${area.minZ}`,
      takeSpare: () => (grid.tier === "far" ? undefined : this.#spares.pop()),
    });
    return { grid, area, models: this.#models, grown };
  }
}
