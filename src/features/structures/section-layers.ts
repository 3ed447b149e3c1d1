/** The sections of structures as stream layers: those that are drawn, and those that are solid. */
import { WorldError } from "../../base/errors.js";
import { areaAround, distanceToArea, squareOf, touches, type Area } from "../../base/geometry.js";
import type { Table } from "../../base/table.js";
import type { Look } from "../../generators/structures/recipe.js";
import { drawSection, solidifySection, type SectionState } from "../../generators/structures/structure.js";
import type { Ground } from "../../ground/ground.js";
import { PRIORITY } from "../../streaming/job-queue.js";
import type { LayerRunner } from "../../streaming/layer-runner.js";
import type { Layers } from "../../streaming/layers.js";
import { keepRadius, type SourceState } from "../../streaming/source.js";
import { nearness, squaresAround } from "../../streaming/square-tiles.js";
import type { OwnLayer, Steps, StreamTile } from "../../streaming/stream-layer.js";
import type { TileBuild } from "../../streaming/tile-build.js";
import type { Colliders } from "../colliders/colliders.js";
import type { HeldLayer, SolidLayer } from "../colliders/held-layer.js";
import type { Sweep } from "../colliders/sweep.js";
import { loadLook } from "./look-loader.js";
import type { PlacedStructure, Section } from "./placed-structure.js";
import { BREACHES, STRUCTURES } from "./rows.js";
import { SectionIndex } from "./section-index.js";
import { Soundings } from "./soundings.js";
import type { StructureSink } from "./structure-sink.js";
import { GENERATED_SQUARE, isRemoved, Structures } from "./structures.js";

const NEAR_LEVEL = 0;
const FAR_LEVEL = 1;
const NEAR_DISTANCE = 50;
/** Generated structures are looked for this far from a source, and `whenReady` waits for those within the shorter distance. */
const GENERATED_REACH = 800;
const AWAITED_REACH = 64;

/** A section, or else a square in which to look for generated ones. */
type SectionTile = StreamTile & ({ readonly section: Section } | { readonly x: number; readonly z: number });

interface BuiltSection {
  readonly level: number;
  readonly soundings: Soundings;
  /** As JSON. */
  readonly gaps: string;
  show: (() => void) | undefined;
}

type Built = BuiltSection | { readonly found: readonly Section[] };

interface LayerParts {
  readonly layers: Layers;
  readonly colliders: Colliders;
  readonly sink: StructureSink;
}

abstract class SectionLayer implements OwnLayer<SectionTile, Built> {
  readonly isLasting = true;
  abstract readonly runner: LayerRunner<SectionTile, Built>;
  /** The levels of the sections in the scene, by their names. */
  protected readonly levels = new Map<string, number>();
  /** The generated sections in each square that has been looked at. */
  protected readonly found = new Map<string, readonly Section[]>();
  /** Of the edits that are being noted: whether they add or remove anything, and the keys of the sections that no longer stand. */
  #hasNewList = false;
  readonly #gone: string[] = [];
  /** The table of structures as the runner has last seen it. */
  #noted: Table | undefined;

  constructor(
    protected readonly parts: LayerParts,
    /** The sections of structures that belong to the stream, and not to its world. */
    private readonly own: SectionIndex<Section>,
  ) {}

  /** There are other sections now. Those that are `gone` leave the scene at once. */
  abstract relist(gone?: readonly string[]): void;
  protected abstract prepare(section: Section, state: SectionState, level: number): Steps<() => void>;
  protected abstract remove(section: Section): void;

  *build(tile: SectionTile, { ground, shown }: TileBuild<Built>): Steps<Built> {
    if (!("section" in tile)) return { found: Structures.of(ground).generatedIn(tile.x, tile.z) };
    const { section, level = NEAR_LEVEL } = tile;
    const { structure, plan } = section;
    const gaps = structure.gapsOn(ground, plan);
    const built = { level, gaps: JSON.stringify(gaps), soundings: new Soundings(ground) };
    const isAlike = shown && "level" in shown && shown.level === level && shown.gaps === built.gaps;
    if (isAlike && shown.soundings.stillHold(ground)) return shown;
    const state = { layout: structure.layout, plan, floors: built.soundings, gaps };
    return { ...built, show: yield* this.prepare(section, state, level) };
  }

  commit({ key }: SectionTile, built: Built): void {
    if ("found" in built) {
      const known = this.found.get(key);
      this.found.set(key, built.found);
      if (known !== built.found && (known?.length ?? 0) + built.found.length > 0) this.relist();
      return;
    }
    const { level, show } = built;
    built.show = undefined;
    this.levels.set(key, level);
    show?.();
  }

  free(tile: SectionTile): void {
    this.found.delete(tile.key);
    this.levels.delete(tile.key);
    if ("section" in tile) this.remove(tile.section);
  }

  *spoiledBetween(before: Ground, after: Ground): Generator<string> {
    const [replaced, breached] = [STRUCTURES, BREACHES].map((name) => {
      const rows = after.edits.table(name).changesFrom(before.edits.table(name));
      return new Set(Array.from(rows, ([id]) => id));
    });
    this.#hasNewList ||= replaced.size > 0;
    this.#noted = after.edits.table(STRUCTURES);
    for (const key of replaced.size + breached.size > 0 ? this.runner.keys : []) {
      const tile = this.runner.tileOf(key);
      if (!tile || !("section" in tile)) continue;
      const { id = "", name } = tile.section.structure;
      if (replaced.has(id) && Structures.of(after).find(after, id)?.name !== name) this.#gone.push(key);
      else if (breached.has(id)) yield key;
    }
  }

  onRestart(): void {
    this.relist();
  }

  onChangesNoted(): void {
    if (!this.#hasNewList) return;
    this.#hasNewList = false;
    this.relist(this.#gone.splice(0));
  }

  protected get ground(): Ground {
    return this.parts.layers.changes.ground();
  }

  /** Without the generated ones. */
  protected builtOver(area: Area): Section[] {
    const { ground } = this;
    // An edit that is listed now may be undone before the runner sees it.
    this.#hasNewList ||= ground.edits.table(STRUCTURES) !== this.#noted;
    // The edits of an earlier definition may hold structures.
    const isInWorld = ground.terrain.recipe.features.some(({ name }) => name === "structures");
    return [...this.own.over(area), ...(isInWorld ? Structures.of(ground).builtOver(ground, area) : [])];
  }

  protected generatedIn(square: string): Section[] {
    return this.found.get(square)?.filter((section) => !isRemoved(this.ground, section)) ?? [];
  }
}

/** Those within sight of a source. */
class ShownSections extends SectionLayer {
  readonly isDrawn = true;
  readonly refreshPriority = PRIORITY.near;
  readonly #looks = new Map<string, Look>();
  readonly runner: LayerRunner<SectionTile, Built> = this.parts.layers.add(this, (cause) =>
    cause instanceof WorldError && cause.code === "load-failed" ? cause : undefined,
  );

  *tilesFor(source: SourceState): Generator<SectionTile> {
    const { x, z, viewRadius } = source;
    yield* this.#inSight(this.builtOver(areaAround(x, z, keepRadius(viewRadius))), source, Infinity);
    if (!Structures.of(this.ground).hasGenerated) return;
    for (const square of squaresAround(source, Math.min(viewRadius, GENERATED_REACH), GENERATED_SQUARE)) {
      const isAwaited = !square.isOptional && square.distance < AWAITED_REACH;
      yield {
        ...square,
        isAwaited,
        priority: (isAwaited ? PRIORITY.near : PRIORITY.inView) + nearness(square.distance),
      };
      yield* this.#inSight(this.generatedIn(square.key), source, AWAITED_REACH);
    }
  }

  /** Unlike a collider, a picture can wait for a worker. */
  override *build(tile: SectionTile, build: TileBuild<Built>): Steps<Built> {
    if (!("section" in tile)) yield* Structures.of(build.ground).prefetch(tile.x, tile.z, build);
    return yield* super.build(tile, build);
  }

  isReady(): boolean {
    return this.parts.sink.isReady();
  }

  relist(gone: readonly string[] = []): void {
    if (gone.length > 0) this.runner.planAfresh();
    this.runner.invalidate(true);
    for (const key of gone) this.runner.drop(key);
  }

  protected *prepare(section: Section, state: SectionState, level: number): Steps<() => void> {
    const look = yield* loadLook(state.layout.recipe, this.#looks);
    return yield* this.parts.sink.draw(section, yield* drawSection(state, level === NEAR_LEVEL, look));
  }

  protected remove(section: Section): void {
    this.parts.sink.erase(section);
  }

  /** What a section has, it keeps a little further out. */
  *#inSight(
    sections: readonly Section[],
    { x, z, viewRadius }: SourceState,
    awaited: number,
  ): Generator<SectionTile> {
    for (const section of sections) {
      const { name: key, area, structure } = section;
      const [distance, reach] = [distanceToArea(x, z, area), Math.min(structure.viewDistance, viewRadius)];
      if (reach === 0 || distance >= keepRadius(reach)) continue;
      const isNear =
        distance < (this.levels.get(key) === NEAR_LEVEL ? keepRadius(NEAR_DISTANCE) : NEAR_DISTANCE);
      yield {
        key,
        area,
        priority: (isNear ? PRIORITY.near : PRIORITY.inView) + nearness(distance),
        level: isNear ? NEAR_LEVEL : FAR_LEVEL,
        isOptional: distance >= reach,
        isAwaited: distance < Math.min(reach, awaited),
        section,
      };
    }
  }
}

/** Those that a source or a moving body holds. */
class SolidSections extends SectionLayer implements SolidLayer<SectionTile, Built> {
  readonly size = 32;
  /** A bridge may lie at any height. */
  readonly height = Infinity;
  readonly overhang = 0;
  readonly maxReach = Infinity;
  readonly #held: HeldLayer<SectionTile, Built> = this.parts.colliders.add(this);
  readonly runner = this.#held.runner;

  tilesIn(column: number, row: number, nearness: number): SectionTile[] {
    const [square, priority] = [squareOf(column, row, this.size), PRIORITY.near + nearness];
    const [x, z] = [column, row].map((at) => Math.floor((at * this.size) / GENERATED_SQUARE));
    const key = `${x}/${z}`;
    const tiles = [...this.builtOver(square), ...this.generatedIn(key)]
      .filter(({ structure, area }) => structure.isSolid && touches(area, square))
      .map((section) => ({ key: section.name, area: section.area, priority, section }));
    if (!Structures.of(this.ground).hasGenerated) return tiles;
    return [{ key, x, z, area: squareOf(x, z, GENERATED_SQUARE), priority }, ...tiles];
  }

  /** The sections that are found in a square are as urgent as the square was. */
  buildNow(tile: SectionTile, sweep: Sweep): boolean {
    while (this.runner.tileOf(tile.key) && !this.runner.isCurrent(tile.key)) this.runner.buildNow(tile.key);
    if (this.found.get(tile.key)?.length) this.#held.buildNow(sweep);
    return "section" in tile;
  }

  relist(): void {
    this.#held.refresh();
  }

  protected *prepare(section: Section, state: SectionState): Steps<() => void> {
    return yield* this.parts.sink.solidify(section, yield* solidifySection(state));
  }

  protected remove(section: Section): void {
    this.parts.sink.dissolve(section);
  }
}

const layersByStream = /* @__PURE__ */ new WeakMap<Layers, StructureLayers>();

/** The two layers of a stream. They show its world's structures, and those that belong to the stream alone. */
export class StructureLayers {
  readonly #own = new SectionIndex<Section>();
  readonly #shown: ShownSections;
  readonly #solid: SolidSections;

  private constructor(parts: LayerParts) {
    this.#shown = new ShownSections(parts, this.#own);
    this.#solid = new SolidSections(parts, this.#own);
  }

  /** The first call adds them to the stream. */
  static of(parts: LayerParts): StructureLayers {
    const layers = layersByStream.get(parts.layers) ?? new StructureLayers(parts);
    layersByStream.set(parts.layers, layers);
    return layers;
  }

  add({ sections }: PlacedStructure): void {
    this.#own.add(sections);
    this.#solid.relist();
    this.invalidate();
  }

  remove({ sections }: PlacedStructure): void {
    this.#own.remove(sections);
    this.#solid.relist();
    this.#shown.relist(sections.map(({ name }) => name));
  }

  /** How far a structure is drawn has changed. */
  invalidate(): void {
    this.#shown.runner.invalidate();
  }
}
