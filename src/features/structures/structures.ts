import { BoundedCache } from "../../base/bounded-cache.js";
import { growArea, squareOf, touches, type Area } from "../../base/geometry.js";
import { differsAsJson } from "../../base/plain-json.js";
import { splineOf } from "../../base/splines/spline.js";
import { Table } from "../../base/table.js";
import type { StructureDefinition } from "../../generators/structures/definition.js";
import { EditTree } from "../../ground/edit-tree.js";
import type { Ground } from "../../ground/ground.js";
import type { Steps } from "../../streaming/stream-layer.js";
import type { TileBuild } from "../../streaming/tile-build.js";
import type { Terrain } from "../../terrain/terrain.js";
import { forEachTile, NO_TILES, tilesUnder } from "../colliders/tile-holds.js";
import type { Feature } from "../feature.js";
import { generatedId, idFor, shortHash, squareInId } from "./ids.js";
import { PlacedStructure, type Section } from "./placed-structure.js";
import { REMOVED, ROW_SUBJECT, STRUCTURES, type AddedRow } from "./rows.js";
import { SectionIndex } from "./section-index.js";
import { floorsOf } from "./soundings.js";

/** Other features are asked for their structures in squares of this side. */
export const GENERATED_SQUARE = 256;
/** A deck's edges and ramps reach this far beyond its path. */
const GENERATED_MARGIN = 24;
const CACHED_SQUARES = 512;
/** Added structures that another state of the world had, which an undo or an edit's result may ask for again. */
const CACHED_ROWS = 256;

const structuresByTerrain = /* @__PURE__ */ new WeakMap<Terrain, Structures>();
/** By a terrain's `groundToken`, so that a change of looks or of scatter keeps the sections. */
const latestByGround = /* @__PURE__ */ new WeakMap<object, Structures>();
let made = 0;

/** By their ids, with where each stands in the definition. */
export function definedStructures(definitions: readonly StructureDefinition[] = []) {
  const byId = new Map<
    string,
    { definition: StructureDefinition; subject: { code: "invalid-definition"; path: string } }
  >();
  definitions.forEach((definition, index) => {
    const subject = { code: "invalid-definition", path: `structures[${index}]` } as const;
    byId.set(
      idFor(definition, subject, (id) => byId.has(id)),
      { definition, subject },
    );
  });
  return byId;
}

/** The structures of a world, in any of its states: those of the definition, those that edits added, and those that other features generate. */
export class Structures {
  /** Whether another feature generates any. */
  readonly hasGenerated: boolean;
  readonly #unedited: Ground;
  readonly #generators: readonly Feature[];
  /** Tells its sections from those of another definition. */
  readonly #serial = ++made;
  readonly #defined = new Map<string, PlacedStructure>();
  readonly #squares = new BoundedCache<string, readonly Section[]>(CACHED_SQUARES);
  readonly #byRow = new BoundedCache<string, PlacedStructure>(CACHED_ROWS);
  /** These two follow the table that was last asked about. */
  readonly #standing = new Map<string, PlacedStructure>();
  readonly #index = new SectionIndex<Section>();
  #table = new Table();
  #widestClearance = 0;

  private constructor(ground: Ground) {
    const { features, structures } = ground.terrain.recipe;
    this.#unedited = ground.with(new EditTree());
    this.#generators = features.filter((feature: Feature) => feature.structuresIn !== undefined);
    this.hasGenerated = this.#generators.length > 0;
    const place = floorsOf(this.#unedited);
    for (const [id, { definition, subject }] of definedStructures(structures)) {
      const structure = new PlacedStructure(definition, {
        id,
        name: `${id} ${this.#serial}`,
        subject,
        place,
      });
      this.#defined.set(id, structure);
      this.#stand(id, structure);
    }
  }

  static of(ground: Ground): Structures {
    const { terrain } = ground;
    const known = structuresByTerrain.get(terrain);
    if (known) return known;
    const latest = latestByGround.get(terrain.groundToken);
    const isSame =
      latest && !differsAsJson(latest.#unedited.terrain.recipe.structures, terrain.recipe.structures);
    const structures = isSame ? latest : new Structures(ground);
    structuresByTerrain.set(terrain, structures);
    latestByGround.set(terrain.groundToken, structures);
    return structures;
  }

  /** Without the generated ones. */
  builtOver(ground: Ground, area: Area): Section[] {
    this.#follow(ground);
    return this.#index.over(area);
  }

  /** None of those clears plants further from its side. */
  widestClearance(ground: Ground): number {
    this.#follow(ground);
    return this.#widestClearance;
  }

  /** The sections that reach into a square of `GENERATED_SQUARE`, whether edits have removed them or not. */
  generatedIn(x: number, z: number): readonly Section[] {
    let sections = this.#squares.get(`${x}/${z}`);
    if (sections) return sections;
    const square = squareOf(x, z, GENERATED_SQUARE);
    const area = growArea(square, GENERATED_MARGIN);
    sections = this.#generators
      .flatMap((feature) => [...(feature.structuresIn?.(this.#unedited.terrain, area) ?? [])])
      .flatMap(({ id, definition }) => this.#generate(id, definition).sections)
      .filter((section) => touches(section.area, square));
    this.#squares.set(`${x}/${z}`, sections);
    return sections;
  }

  /** Makes `generatedIn` quick. */
  *prefetch(x: number, z: number, build: Pick<TileBuild<unknown>, "start">): Steps<void> {
    const area = growArea(squareOf(x, z, GENERATED_SQUARE), GENERATED_MARGIN);
    for (const feature of this.#generators)
      yield* feature.prefetch?.(this.#unedited.terrain, area, build) ?? [];
  }

  /** Of all kinds, each once. */
  over(ground: Ground, area: Area): Section[] {
    const generated = new Map<string, Section>();
    forEachTile(this.hasGenerated ? tilesUnder(area, GENERATED_SQUARE) : NO_TILES, NO_TILES, (x, z) => {
      for (const section of this.generatedIn(x, z))
        if (touches(section.area, area) && !isRemoved(ground, section)) generated.set(section.name, section);
    });
    return [...this.builtOver(ground, area), ...generated.values()];
  }

  /** The one with this id, if it stands. */
  find(ground: Ground, id: string): PlacedStructure | undefined {
    const square = squareInId(id);
    if (square) {
      const section = this.generatedIn(...square).find(({ structure }) => structure.id === id);
      return section && !isRemoved(ground, section) ? section.structure : undefined;
    }
    this.#follow(ground);
    return this.#standing.get(id);
  }

  /** Whether it would stand without any edit. */
  isOriginal(id: string): boolean {
    return this.#defined.has(id) || squareInId(id) !== undefined;
  }

  /** What a row of the table, or the lack of one, stands for. It leaves out the generated ones. */
  ofRow(id: string, row: string | undefined): PlacedStructure | undefined {
    if (row === undefined) return this.#defined.get(id);
    if (row === REMOVED) return undefined;
    const name = `${id} ${shortHash(row)}`;
    let structure = this.#byRow.get(name);
    if (!structure) {
      const place = JSON.parse(row) as AddedRow;
      structure = new PlacedStructure(place.definition, { id, name, subject: ROW_SUBJECT, place });
      this.#byRow.set(name, structure);
    }
    return structure;
  }

  #generate(ownId: string, definition: StructureDefinition): PlacedStructure {
    const subject = { code: "invalid-definition", path: ownId } as const;
    const path = splineOf(definition.path, subject);
    const { x, z } = path.pointAt(0);
    const id = generatedId(ownId, Math.floor(x / GENERATED_SQUARE), Math.floor(z / GENERATED_SQUARE));
    const place = floorsOf(this.#unedited);
    return new PlacedStructure(
      { ...definition, path },
      { id, name: `${id} ${this.#serial}`, subject, place },
    );
  }

  #follow({ edits }: Ground): void {
    const table = edits.table(STRUCTURES);
    if (table === this.#table) return;
    for (const [id, row] of table.changesFrom(this.#table)) this.#stand(id, this.ofRow(id, row));
    this.#table = table;
  }

  #stand(id: string, structure: PlacedStructure | undefined): void {
    this.#index.remove(this.#standing.get(id)?.sections ?? []);
    this.#index.add(structure?.sections ?? []);
    this.#widestClearance = Math.max(this.#widestClearance, structure?.clearance ?? 0);
    if (structure) this.#standing.set(id, structure);
    else this.#standing.delete(id);
  }
}

export function isRemoved({ edits }: Ground, { structure: { id = "" } }: Section): boolean {
  return edits.table(STRUCTURES).get(id) === REMOVED;
}
