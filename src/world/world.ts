import type { Brush, Edit } from "../ground/edit.js";
import { isFlatIn } from "../ground/flatness.js";
import { Ground } from "../ground/ground.js";
import { materialAt } from "../ground/materials.js";
import { sampleHeights } from "../ground/sample-heights.js";
import { shelterAt } from "../ground/shelter.js";
import { preloadJobs } from "../jobs/load-jobs.js";
import { finishInSlices } from "../jobs/slices.js";
import { loadWorkspace } from "../kernels/load-workspace.js";
import type { SampleGrid } from "../kernels/workspace.js";
import {
  checkCoordinate,
  checkFinite,
  checkFunction,
  checkInteger,
  checkNumber,
  checkObject,
  checkOptions,
  checkVector,
  invalidArgument,
} from "../base/arguments.js";
import { loadModule } from "../base/load-module.js";
import { Digest } from "../base/digest.js";
import { WorldError } from "../base/errors.js";
import type { Area, Vec3 } from "../base/geometry.js";
import type { Heightmap } from "../raster/heightmap.js";
import type { ScatterItem } from "../features/scatter/items.js";
import type { PointSet } from "../features/scatter/queries.js";
import type { WorldStructure } from "../features/structures/placed-structure.js";
import type { Place } from "../features/places/queries.js";
import type { Road } from "../features/roads/describe-roads.js";
import type { Site } from "../features/roads/lay-works.js";
import type { CaveSystem } from "../features/caves/layout.js";
import type { Smoke } from "../features/smoke/smoke.js";
import type { WaterFlow } from "../features/water/flow.js";
import { biomeNamesOf, type Biome } from "../terrain/climate.js";
import { Terrain } from "../terrain/terrain.js";
import type { EditResult, WorldChange } from "./changes.js";
import { resolveWith, type ResolvedDefinition, type WorldDefinition } from "./definition.js";
import { Editor, type Checkpoint, type EditOptions } from "./editor.js";
import { loadFeatures, scanDefinition } from "./load-features.js";
import { loadRecipe } from "./load-recipe.js";
import { pickWorld, type WorldHit } from "./pick.js";
import { checkArea } from "./queries.js";
import { checkRay, hitGround, type GroundHit } from "./raycast.js";
import { copyOfSave, keepsEdits, type LoadSaveOptions } from "./saves/load-options.js";
import { fingerprintsOf, shapingOf } from "./saves/shaping.js";
import { loadSaveWriter, textOfData, type SaveOptions } from "./saves/save-options.js";
import type { Stroke } from "./stroke.js";
import {
  biomeAt,
  climateAt,
  sampleBiomes,
  weighGenerated,
  weighTopmost,
  type LocalClimate,
} from "./surface-maps.js";
import {
  checkWorldOptions,
  REDEFINE_OPTION_KEYS,
  WORLD_OPTION_KEYS,
  type RedefineOptions,
  type WorldOptions,
} from "./world-options.js";

const MAX_GRID_SAMPLES = 8193 * 8193;
const MAX_ADVANCE_SECONDS = 3600;

/** What follows from one definition. */
interface Facts {
  readonly definition: ResolvedDefinition;
  readonly roads: readonly Road[];
  readonly sites: readonly Site[];
  /** Of the ground under the edits. */
  readonly fingerprint: Digest;
}

function factsOf({ definition, committed, queries }: Editor): Facts {
  const { recipe } = committed.terrain;
  const shaping = [
    Object.values(shapingOf(recipe)).filter((part) => part !== undefined),
    fingerprintsOf(recipe),
  ];
  const fingerprint = new Digest().addText(JSON.stringify(shaping));
  return { definition, roads: queries.roads(recipe), sites: queries.sites(recipe), fingerprint };
}

const editors = new WeakMap<World, Editor>();

export function editorOf(world: World): Editor {
  const editor = editors.get(world);
  if (!editor) throw invalidArgument("world", "a World, from `await World.create(…)`", world);
  return editor;
}

/** The unchecked queries behind a world as it is now, for the rest of this package. */
export function groundOf(world: World): Ground {
  return editorOf(world).ground;
}

/** Undefined in a world without water. */
export function waterOf(world: World): WaterFlow | undefined {
  return editorOf(world).simulations.all.get("water") as WaterFlow | undefined;
}

/** Undefined in a world without smoke. */
export function smokeOf(world: World): Smoke | undefined {
  return editorOf(world).simulations.all.get("smoke") as Smoke | undefined;
}

function checkColumn(x: number, z: number, belowY: number | undefined): void {
  checkCoordinate("x", x);
  checkCoordinate("z", z);
  if (belowY !== undefined) checkFinite("belowY", belowY);
}

function checkGrid(grid: SampleGrid): SampleGrid {
  const { x, z, columns, rows, spacing } = checkObject("grid", grid);
  if (checkInteger("grid.columns", columns, 0) * checkInteger("grid.rows", rows, 0) > MAX_GRID_SAMPLES) {
    throw new WorldError(
      "limit-exceeded",
      `grid.columns × grid.rows must be at most 8193 × 8193, got ${columns} × ${rows}. Sample it in parts.`,
    );
  }
  if (checkFinite("grid.spacing", spacing) <= 0) throw invalidArgument("grid.spacing", "above 0", spacing);
  checkCoordinate("grid.x + grid.columns × grid.spacing", checkCoordinate("grid.x", x) + columns * spacing);
  checkCoordinate("grid.z + grid.rows × grid.spacing", checkCoordinate("grid.z", z) + rows * spacing);
  return { x, z, columns, rows, spacing };
}

/**
 * The ground, its water and its plants, with all edits. Queries are synchronous, see every edit at once, and
 * work anywhere, streamed in or not. A world needs no disposal.
 */
export class World {
  readonly #editor: Editor;
  #known: Facts | undefined;

  private constructor(editor: Editor) {
    this.#editor = editor;
    editors.set(this, editor);
  }

  /** Checks the definition and loads all that the ground needs. */
  static async create(definition: WorldDefinition, options: WorldOptions = {}): Promise<World> {
    checkWorldOptions(checkOptions(options, WORLD_OPTION_KEYS));
    const { copy, uses } = scanDefinition(definition);
    const [features, workspace] = await Promise.all([loadFeatures(uses), loadWorkspace(), preloadJobs()]);
    const resolved = resolveWith(features, copy);
    const recipe = await loadRecipe(resolved, features, options, workspace);
    options.signal?.throwIfAborted();
    const ground = Ground.of(new Terrain(recipe, workspace));
    const world = new World(new Editor(resolved, ground, features, options));
    options.onProgress?.(1);
    return world;
  }

  /** The one that it was made from, or last given, with its defaults filled in, frozen. */
  get definition(): Readonly<ResolvedDefinition> {
    return this.#editor.definition;
  }

  /** The definition's roads as they were laid, in their order. No edit changes them. */
  get roads(): readonly Road[] {
    return this.#facts.roads;
  }

  /** The definition's sites as they were laid, in their order. No edit changes them. */
  get sites(): readonly Site[] {
    return this.#facts.sites;
  }

  /** The names of its biomes: `BIOMES`, and then the definition's own. */
  get biomes(): Biome[] {
    return biomeNamesOf(this.definition);
  }

  /** Rises with every change. */
  get revision(): number {
    return this.#editor.revision;
  }

  /** The systems that the definition's `caves` volumes have grown, in their order. */
  get caves(): readonly CaveSystem[] {
    return structuredClone(this.#editor.ground.terrain.volumes.caves);
  }

  /** Whether water and smoke have stopped changing. Water may still flow steadily. */
  get isSettled(): boolean {
    return [...this.#editor.simulations.all.values()].every(({ isSettled }) => isSettled);
  }

  /** Whether `undo` has a step to take back. */
  get canUndo(): boolean {
    return this.#editor.history.canUndo;
  }

  /** Whether `redo` has a step to make again. */
  get canRedo(): boolean {
    return this.#editor.history.canRedo;
  }

  /** The topmost ground, or the first floor at or under `belowY`; from inside rock, the floor next above. */
  heightAt(x: number, z: number, belowY?: number): number {
    checkColumn(x, z, belowY);
    return this.#editor.ground.heightAt(x, z, belowY);
  }

  /** The unit normal of the triangle that `heightAt` finds. */
  normalAt(x: number, z: number, belowY?: number): Vec3 {
    checkColumn(x, z, belowY);
    return this.#editor.ground.normalAt(x, z, belowY);
  }

  /** Whether the point lies inside the ground. A floor itself is not solid. */
  isSolid(point: Vec3): boolean {
    return this.#editor.ground.isSolid(checkVector("point", point));
  }

  /** Whether `heightAt` is the same all over an area, which may span 8192 × 8192 cells. */
  isFlat(area: Area, belowY?: number): boolean {
    const { ground } = this.#editor;
    const checked = checkArea(area);
    const [columns, rows] = [checked.maxX - checked.minX, checked.maxZ - checked.minZ].map((side) =>
      Math.ceil(side / ground.cellSize),
    );
    if ((columns + 1) * (rows + 1) > MAX_GRID_SAMPLES) {
      throw new WorldError(
        "limit-exceeded",
        `area must span at most 8192 × 8192 cells, got ${columns} × ${rows}. Ask about it in parts.`,
      );
    }
    return isFlatIn(ground, checked, belowY === undefined ? Infinity : checkFinite("belowY", belowY));
  }

  /** How much of the sky the ground hides from a point: 0 in the open, and near 1 deep in a cave. Cut faces are darkened by it. */
  shelterAt(point: Vec3): number {
    return shelterAt(this.#editor.ground, checkVector("point", point));
  }

  /** The name of the material there; in air, of the floor below. Of a blend, the heaviest. */
  materialAt(point: Vec3): string {
    return this.definition.materials[materialAt(this.#editor.ground, checkVector("point", point))].name;
  }

  /**
   * Ground only. The direction need not be of unit length. Default range 10 km; a ray crosses 100 km of ground at most.
   * From inside rock: a hit at distance 0.
   */
  raycast(origin: Vec3, direction: Vec3, maxDistance?: number): GroundHit | null {
    return hitGround(this.#editor.ground, checkRay({ origin, direction, maxDistance }));
  }

  /** As `raycast`, but it finds the first of the ground, an item's collider and a solid structure. It needs no stream and no physics. */
  pick(origin: Vec3, direction: Vec3, maxDistance?: number): WorldHit | null {
    return pickWorld(this.#editor.ground, this.#editor.features, { origin, direction, maxDistance });
  }

  /**
   * Row-major topmost heights at (x + column * spacing, z + row * spacing), up to 8193 × 8193. Fastest when `x`,
   * `z` and `spacing` are multiples of the cell size.
   */
  sampleHeights(grid: SampleGrid, into?: Float32Array): Float32Array {
    const checked = checkGrid(grid);
    const count = checked.columns * checked.rows;
    if (into !== undefined && !(into instanceof Float32Array))
      throw invalidArgument("into", "a Float32Array", into);
    if (into && into.length < count) throw invalidArgument("into.length", `at least ${count}`, into.length);

    const heights = into ?? new Float32Array(count);
    if (count > 0) sampleHeights(this.#editor.ground, checked, heights);
    return heights;
  }

  /** `sampleHeights` as a heightmap in metres, whose row 0 lies at the greatest z. */
  sampleHeightmap(grid: SampleGrid): Heightmap {
    const data = this.sampleHeights(grid).reverse();
    const { columns: width, rows: height, spacing } = grid;
    for (let row = 0; row < height; row++) data.subarray(row * width, (row + 1) * width).reverse();
    return { width, height, data, unit: "metres", spacing: { x: spacing, z: spacing } };
  }

  /** The surface of the water on the floor that `heightAt` finds, or null. In a flooded cave, it is the level to which the water would rise. */
  waterLevelAt(x: number, z: number, belowY?: number): number | null {
    checkColumn(x, z, belowY);
    return waterOf(this)?.levelAt(this.#editor.ground, x, z, belowY) ?? null;
  }

  /** Metres under the water's surface. It is 0 in air and in rock. */
  waterDepthAt(point: Vec3): number {
    checkVector("point", point);
    return waterOf(this)?.depthAt(this.#editor.ground, point) ?? 0;
  }

  /** The water's velocity, in metres a second. It is 0 outside water. */
  flowAt(point: Vec3): Vec3 {
    checkVector("point", point);
    return waterOf(this)?.flowAt(this.#editor.ground, point) ?? { x: 0, y: 0, z: 0 };
  }

  /** How thick the smoke is, from 0 to 1. It is 0 in rock and under water. */
  smokeAt(point: Vec3): number {
    checkVector("point", point);
    const density = smokeOf(this)?.densityAt(this.#editor.ground, point);
    return density && !this.waterDepthAt(point) ? density : 0;
  }

  /** The biome that there is most of, on the generated ground. */
  biomeAt(x: number, z: number): Biome {
    checkColumn(x, z, undefined);
    return biomeAt(this.#editor.ground.terrain, x, z);
  }

  /** The temperature, the moisture and the blend of biomes, on the generated ground. */
  climateAt(x: number, z: number): LocalClimate {
    checkColumn(x, z, undefined);
    return climateAt(this.#editor.ground.terrain, x, z);
  }

  /** `waterLevelAt` on a grid as in `sampleHeights`, with NaN for dry ground. */
  sampleWaterLevels(grid: SampleGrid): Float32Array {
    const checked = checkGrid(grid);
    return (
      waterOf(this)?.sampleLevels(this.#editor.ground, checked) ??
      new Float32Array(checked.columns * checked.rows).fill(NaN)
    );
  }

  /** `biomeAt` on such a grid, as indices into `biomes`. */
  sampleBiomes(grid: SampleGrid): Uint8Array {
    return sampleBiomes(this.#editor.ground.terrain, checkGrid(grid));
  }

  /**
   * For each sample of such a grid, a weight for each material of the topmost ground. A sample's weights sum to 255.
   * `generated` leaves out edits and volumes.
   */
  sampleMaterials(grid: SampleGrid, options: { generated?: boolean } = {}): Uint8Array {
    const [{ ground }, checked] = [this.#editor, checkGrid(grid)];
    const { generated } = checkOptions(options, { generated: true });
    return generated ? weighGenerated(ground.terrain, checked) : weighTopmost(ground, checked);
  }

  /** The places whose `position` lies in an area, its greatest edges left out: of one rule, or of all. */
  placesIn(area: Area, name?: string): Place[] {
    return this.#editor.queries.placesIn(this.#editor.ground, checkArea(area), name);
  }

  /** The roads that reach into an area: those of the definition, and then those between places. */
  roadsIn(area: Area): Road[] {
    return this.#editor.queries.roadsIn(this.#editor.ground.terrain, checkArea(area));
  }

  /** The items that stand in an area, of one layer or of all. Presets name their layers "trees", "rocks" and "grass". */
  scatterIn(area: Area, layer?: string): ScatterItem[] {
    return this.#editor.queries.scatterIn(this.#editor.ground, area, layer);
  }

  /** `scatterIn` as columns, with each node's count and time. */
  pointsIn(area: Area, layer: string): PointSet {
    return this.#editor.queries.pointsIn(this.#editor.ground, area, layer);
  }

  /** The item with that id, if it stands. */
  scatterItem(id: string): ScatterItem | null {
    if (typeof id !== "string") throw invalidArgument("id", "a text", id);
    return this.#editor.queries.scatterItem(this.#editor.ground, id);
  }

  /** The structures that reach into an area or come near it, in the order of their ids. */
  structuresIn(area: Area): WorldStructure[] {
    return this.#editor.queries.structuresIn(this.#editor.ground, checkArea(area));
  }

  /** The structure with that id, if it stands. */
  structure(id: string): WorldStructure | null {
    if (typeof id !== "string") throw invalidArgument("id", "a text", id);
    return this.#editor.queries.structure(this.#editor.ground, id);
  }

  /** Changes the ground at once. A list is one undo step: all of it applies or none. */
  edit(edit: Edit | readonly Edit[], options: EditOptions = {}): EditResult {
    return this.#editor.edit(edit, options);
  }

  /** Starts a drag. A world has one open stroke at a time: beginning another commits it, and a load cancels it. */
  beginStroke(brush: Brush, options: EditOptions = {}): Stroke {
    return this.#editor.beginStroke(brush, options);
  }

  /** Takes back the last step. False where there is none. */
  undo(): boolean {
    return this.#editor.step("undo");
  }

  /** Makes the step that was last undone again. False where there is none. */
  redo(): boolean {
    return this.#editor.step("redo");
  }

  /**
   * Marks the present state, for client prediction and level resets. It can be restored any number of times.
   * Streams rebuild only the net difference. With `water`, restoring it also puts water and smoke back.
   */
  checkpoint(options: { water?: boolean } = {}): Checkpoint {
    return this.#editor.checkpoint(checkOptions(options, { water: true }).water ?? false);
  }

  /** Lets water and smoke move for up to an hour at once, in fixed steps. The world's first stream does this in each frame. */
  advance(seconds: number): void {
    checkNumber("seconds", seconds, 0, MAX_ADVANCE_SECONDS);
    this.#editor.simulations.advance(seconds);
  }

  /** 16 hexadecimal digits for the edits, and for the water and smoke that `checksum()` leaves out. It reads all that is moving. */
  waterChecksum(): string {
    return this.#editor.simulations.snapshot().edits.digest.toString();
  }

  /**
   * 16 hexadecimal digits for the generated ground and the present edits, without an open stroke. Cheap enough to
   * compare every tick.
   */
  checksum(): string {
    return new Digest().add(this.#facts.fingerprint).add(this.#editor.committed.edits.digest).toString();
  }

  /** The state at the moment of the call, without an open stroke. */
  async save(options: SaveOptions = {}): Promise<Uint8Array> {
    const data = textOfData("options.data", checkOptions(options, { data: true }).data);
    const state = {
      ground: this.#editor.simulations.snapshot(),
      definition: this.definition,
      revision: this.revision,
      data,
    };
    const { packSave } = await loadSaveWriter();
    return (await finishInSlices(packSave(state))).bytes;
  }

  /**
   * Replaces the edits and empties the history; on any error the world stays as it was. A save made on different ground is
   * refused unless told otherwise. Changes to scatter or looks never block a load.
   */
  async load(bytes: Uint8Array, options: LoadSaveOptions = {}): Promise<void> {
    const { onDifferentGround } = checkOptions(options, { onDifferentGround: true });
    const [keeps, copy] = [keepsEdits(onDifferentGround), copyOfSave(bytes)];
    await this.#editor.load(async (ground) => {
      const { readSave } = await loadModule("reading saves", () => import("./saves/save.js"));
      return readSave(ground, this.#editor.simulations, copy, keeps);
    });
  }

  /**
   * Takes another definition and keeps the edits. Streams, sessions and anchors live on, and only what differs is built again.
   * On any error the world stays as it was.
   */
  async redefine(definition: WorldDefinition, options: RedefineOptions = {}): Promise<void> {
    const given = { ...checkWorldOptions(checkOptions(options, REDEFINE_OPTION_KEYS)) };
    const scan = scanDefinition(definition);
    await this.#editor.inTurn(async () => {
      const { redefine } = await loadModule("redefining", () => import("./redefine/redefine.js"));
      await redefine(this.#editor, scan, given);
    });
  }

  /** Listens for changes. Returns the function that unsubscribes. */
  on(event: "change", listener: (change: WorldChange) => void): () => void {
    if ((event as string) !== "change") throw invalidArgument("event", '"change"', event);
    return this.#editor.listeners.add(checkFunction("listener", listener));
  }

  get #facts(): Facts {
    if (this.#known?.definition !== this.definition) this.#known = factsOf(this.#editor);
    return this.#known;
  }
}
