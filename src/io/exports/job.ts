/** What all exports share: their options, the grid over their area, and how they run. */
import * as v from "valibot";
import type { Ground } from "../../ground/ground.js";
import { finishInSlices } from "../../jobs/slices.js";
import type { SampleGrid } from "../../kernels/workspace.js";
import { invalidArgument } from "../../base/arguments.js";
import { Digest } from "../../base/digest.js";
import { WorldError } from "../../base/errors.js";
import type { Area } from "../../base/geometry.js";
import { checkProgressOptions, type ProgressOptions } from "../../base/progress-options.js";
import { fields, integerIn, numberIn, oneOf, parseArgument } from "../../base/schema.js";
import type { Progress } from "../../base/steps.js";
import { areaSchema } from "../../terrain/area-schema.js";
import type { TerrainStage } from "../../terrain/stages.js";
import type { ResolvedDefinition } from "../../world/definition.js";
import { groundOf, type World } from "../../world/world.js";

/** Samples between pauses. */
const BAND_SAMPLES = 1 << 14;
/** An area that is a whole number of steps wide must not gain a column by rounding. */
const SLACK = 1e-6;
const MAX_SIDE = 8193;

/** The options that every export takes. */
export interface ExportOptions extends ProgressOptions {
  /** What it covers. */
  area: Area;
}

/** The order of an image's rows. North is +z, and columns always run toward +x. */
export type RowDirection = "north-to-south" | "south-to-north";

/** The options of an export that is an image. */
export interface GridExportOptions extends ExportOptions {
  /**
   * Metres between samples. They start at the area's least corner, and pass its far edges by less than a step.
   * Default: the world's `cellSize`.
   */
  spacing?: number;
  /** In place of a spacing: the samples along the longer side, such as 1009 for Unreal or 1025 for Unity. */
  size?: number;
  /** North is +z. Default "north-to-south", as in an image. */
  rowDirection?: RowDirection;
}

/** Which ground an export shows. */
export interface Provenance {
  /** The last stage that was generated: the definition's `stopAfter`, or else "water". */
  readonly stage: TerrainStage;
  /** Of the resolved definition. */
  readonly definitionHash: string;
  /** The world's `checksum()`, which also covers heightmaps and edits. */
  readonly checksum: string;
}

/** Where the samples of an image lie. */
export interface GridSidecar extends Provenance {
  /** Samples in a row. */
  readonly width: number;
  /** Rows. */
  readonly height: number;
  /** Metres between samples. */
  readonly spacing: { readonly x: number; readonly z: number };
  /** Of the file's first sample. */
  readonly origin: { readonly x: number; readonly z: number };
  /** The order of the rows. */
  readonly rowDirection: RowDirection;
  /** The corner samples lie on its corners, so it is the `area` of a `heightmap` layer. */
  readonly area: Area;
}

/** `entries` are an export's own options. */
export function checkExportOptions(options: ExportOptions, entries: v.ObjectEntries): void {
  checkProgressOptions(options);
  const checkedAbove = v.optional(v.unknown());
  const schema = fields({ area: areaSchema, signal: checkedAbove, onProgress: checkedAbove, ...entries });
  parseArgument("options", schema, options);
}

export function spacingEntry(): v.GenericSchema<number | undefined> {
  return v.optional(numberIn(1 / 1024, 1e6));
}

export function cutsEntry(): v.GenericSchema<number | undefined> {
  return v.optional(integerIn(0, 5));
}

/** Of a mesh's triangles. */
export function shareEntry(): v.GenericSchema<number> {
  return numberIn(0.001, 1);
}

export function gridEntries(): v.ObjectEntries {
  return {
    spacing: spacingEntry(),
    size: v.optional(integerIn(2, MAX_SIDE)),
    rowDirection: v.optional(oneOf(["north-to-south", "south-to-north"])),
  };
}

export function hashOf(definition: ResolvedDefinition): string {
  return new Digest().addText(JSON.stringify(definition)).toString();
}

/** The world as it is now: edits made while an export runs are not in it. */
export function snapshotOf(world: World): { ground: Ground; provenance: Provenance } {
  const ground = groundOf(world);
  const { definition } = world;
  const definitionHash = hashOf(definition);
  return {
    ground,
    provenance: { stage: definition.stopAfter ?? "water", definitionHash, checksum: world.checksum() },
  };
}

/** It starts at the area's least corner, and passes the far edges by less than a step. */
export function planGrid({ area, spacing: given, size }: GridExportOptions, cellSize: number): SampleGrid {
  if (given !== undefined && size !== undefined)
    throw invalidArgument("options.size", "left out where there is a spacing", size);
  const sides = [area.maxX - area.minX, area.maxZ - area.minZ];
  const spacing = size === undefined ? (given ?? cellSize) : Math.max(...sides) / (size - 1);
  const [columns, rows] = sides.map((side) => Math.max(Math.ceil(side / spacing - SLACK), 1) + 1);
  if (columns * rows <= MAX_SIDE * MAX_SIDE) return { x: area.minX, z: area.minZ, columns, rows, spacing };
  throw new WorldError(
    "limit-exceeded",
    `The area comes to ${columns} × ${rows} samples at a spacing of ${spacing} m, more than the limit of ` +
      `${MAX_SIDE} × ${MAX_SIDE}. Raise the spacing, or take a smaller area.`,
  );
}

export function areaOfGrid({ x, z, columns, rows, spacing }: SampleGrid): Area {
  return { minX: x, minZ: z, maxX: x + (columns - 1) * spacing, maxZ: z + (rows - 1) * spacing };
}

export function describeGrid(
  grid: SampleGrid,
  provenance: Provenance,
  options: GridExportOptions,
): GridSidecar {
  const { rowDirection = "north-to-south" } = options;
  const area = areaOfGrid(grid);
  return {
    width: grid.columns,
    height: grid.rows,
    spacing: { x: grid.spacing, z: grid.spacing },
    origin: { x: area.minX, z: rowDirection === "north-to-south" ? area.maxZ : area.minZ },
    rowDirection,
    area,
    ...provenance,
  };
}

/** A few whole rows of a grid. */
export interface Band extends SampleGrid {
  /** Its least row, counted in the whole grid. */
  readonly first: number;
  /** Its own rows, in the order of the file. */
  readonly order: readonly number[];
  /** The fraction of the grid that is done after it. */
  readonly done: number;
}

/** In the order of the file. */
export function* bandsOf(grid: SampleGrid, direction: RowDirection, samples = BAND_SAMPLES): Generator<Band> {
  const step = Math.max(Math.floor(samples / grid.columns), 4);
  const isNorthFirst = direction === "north-to-south";
  for (let before = 0; before < grid.rows; before += step) {
    const rows = Math.min(step, grid.rows - before);
    const first = isNorthFirst ? grid.rows - before - rows : before;
    const order = Array.from({ length: rows }, (_, row) => (isNorthFirst ? rows - 1 - row : row));
    yield {
      ...grid,
      z: grid.z + first * grid.spacing,
      rows,
      first,
      order,
      done: (before + rows) / grid.rows,
    };
  }
}

/** The options with which to run part `index` of `count` equal parts of an export. */
export function partOfRun(
  { signal, onProgress }: ProgressOptions,
  index: number,
  count: number,
): ProgressOptions {
  return { signal, onProgress: (fraction) => onProgress?.((index + fraction) / count) };
}

/** Runs steps that cannot say how far they are. Each pause reports `done`. */
export function* standingAt<Result>(done: number, steps: Generator<unknown, Result>): Progress<Result> {
  let step = steps.next();
  for (; !step.done; step = steps.next()) yield done;
  return step.value;
}

export function longerSideOf({ minX, minZ, maxX, maxZ }: Area): number {
  return Math.max(maxX - minX, maxZ - minZ);
}

/** In slices, so that a page keeps its frames. */
export async function runExport<Result>(
  steps: Progress<Result>,
  { signal, onProgress }: ProgressOptions,
): Promise<Result> {
  const result = await finishInSlices(steps, (fraction) => {
    signal?.throwIfAborted();
    onProgress?.(fraction);
  });
  signal?.throwIfAborted();
  onProgress?.(1);
  return result;
}
