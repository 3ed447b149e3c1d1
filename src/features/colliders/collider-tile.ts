/**
 * A tile of solid ground. Untouched, it is one heightfield. Around volumes and level ground, and where friction varies, it is a
 * quadtree of heightfields down to 8² cells, with meshes for the rest. Only the pieces that an edit changed are made again.
 * Level ground gets pieces of its own, so that a sink can give them a shape without inner edges.
 */
import { BRICK_SIDE } from "../../ground/brick.js";
import { compareStacks, type Difference } from "../../ground/difference.js";
import type { GridRange } from "../../ground/edit-tree.js";
import type { Ground } from "../../ground/ground.js";
import { ALL_LAYERS, type Layers } from "../../ground/march.js";
import { surveyColumns } from "../../ground/opened-columns.js";
import type { Stack } from "../../ground/stack.js";
import { Digest } from "../../base/digest.js";
import { touches } from "../../base/geometry.js";
import type { Vec2 } from "../../base/polygon.js";
import {
  buildHeightfield,
  frictionAt,
  heightfieldKey,
  levelOf,
  sampleSquare,
  type HeightfieldCollider,
  type MeshCollider,
  type Square,
} from "./collider.js";
import { buildMeshes } from "./collider-meshes.js";

/** Cells along a tile's side. */
export const COLLIDER_CELLS = 64;
export const TILE_STACKS = COLLIDER_CELLS / BRICK_SIDE;

/** What 8² cells of a tile hold. */
interface Contents {
  /** Of its height surface. Undefined where no heightfield can show that. */
  readonly friction: number | undefined;
  readonly opened?: Uint8Array;
  /** By key. */
  readonly meshes: ReadonlyMap<string, { readonly layer: number; readonly fingerprint: Digest }>;
}

interface Plot extends Contents {
  /** The edits that it was built from: those of the stacks under its four corners. */
  readonly stacks: readonly Stack[];
  /** The height of its height surface, if that is level. */
  readonly level: number | undefined;
  /** Its heightfield has been built for another plot, from other sculpting than that of `stacks`. */
  readonly isOvertaken?: boolean;
}

/** The pieces of a tile that are in the scene. Each plot may be from another state of the ground. */
export interface TileLayout {
  readonly plots: readonly Plot[];
  /** The friction of each heightfield, by key. */
  readonly heightfields: ReadonlyMap<string, number>;
}

const NO_MESHES: Contents["meshes"] = /* @__PURE__ */ new Map();

export function keysOf({ plots, heightfields }: TileLayout): string[] {
  const keys = [...heightfields.keys()];
  for (const { meshes } of plots) if (meshes.size > 0) keys.push(...meshes.keys());
  return keys;
}

function columnsOf({ x, z, side }: Square): GridRange {
  return {
    minX: x * BRICK_SIDE,
    minZ: z * BRICK_SIDE,
    maxX: (x + side) * BRICK_SIDE,
    maxZ: (z + side) * BRICK_SIDE,
  };
}

const CORNERS = [0, 1, 2, 3];

export function squareOfPlot(tile: Vec2, at: number): Square {
  const [column, row] = [at % TILE_STACKS, Math.floor(at / TILE_STACKS)];
  return { x: tile.x * TILE_STACKS + column, z: tile.z * TILE_STACKS + row, side: 1 };
}

/** The numbers of the plots in a square of a tile. */
function plotsIn(tile: Square, { x, z, side }: Square): number[] {
  const first = (z - tile.z) * TILE_STACKS + x - tile.x;
  return Array.from(
    { length: side * side },
    (_, at) => first + Math.floor(at / side) * TILE_STACKS + (at % side),
  );
}

function editsUnder({ edits }: Ground, { x, z }: Square): Stack[] {
  return CORNERS.map((corner) => edits.stackAt(x + (corner & 1), z + (corner >> 1)));
}

/** Whether a plot has nothing to march. */
export function isPlainPlot(ground: Ground, tile: Vec2, at: number): boolean {
  const { x, z } = squareOfPlot(tile, at);
  return CORNERS.every((corner) => ground.stackAt(x + (corner & 1), z + (corner >> 1)).bricks.length === 0);
}

function changesTo(ground: Ground, square: Square, old: Plot, stacks: readonly Stack[]): Difference[] {
  return stacks
    .flatMap((stack, corner) =>
      stack === old.stacks[corner] ? [] : (compareStacks(ground, stack, old.stacks[corner]) ?? []),
    )
    .filter((changed) => touches(changed, columnsOf(square)));
}

/** Only the layers that the changes touch are marched again, unless they have opened a column or moved the height surface. */
function layersToMarch(old: Plot | undefined, opened: Uint8Array, changes: readonly Difference[]): Layers {
  if (!old?.opened?.every((was, column) => was === opened[column])) return ALL_LAYERS;
  if (changes.some(({ isSculpted, isCovered }) => isSculpted || isCovered)) return ALL_LAYERS;
  return [
    (Math.min(...changes.map(({ minY }) => minY)) - 1) >> 3,
    Math.max(...changes.map(({ maxY }) => maxY)) >> 3,
  ];
}

function* surveyPlot(
  ground: Ground,
  square: Square,
  old: Plot | undefined,
  changes: readonly Difference[],
): Generator<MeshCollider | undefined, Contents> {
  const { x, z } = square;
  let hasBricks = false;
  for (let corner = 0; corner < 4; corner++) {
    if (ground.stackAt(x + (corner & 1), z + (corner >> 1)).bricks.length === 0) continue;
    hasBricks = true;
    // The definition's volumes may just have been generated, which is a step's worth.
    if (!old) yield;
  }
  const [cellX, cellZ] = [(x + 0.5) * BRICK_SIDE, (z + 0.5) * BRICK_SIDE];
  const middle = () => ({
    x: cellX * ground.cellSize,
    y: ground.cornersOf(cellX, cellZ).h00,
    z: cellZ * ground.cellSize,
  });
  if (!hasBricks) return { friction: frictionAt(ground, middle), meshes: NO_MESHES };

  const block = ground.blockOf(columnsOf(square));
  const columns = surveyColumns(block, block.cells);
  const { opened } = columns;
  const layers = layersToMarch(old, opened, changes);
  const meshes = new Map(
    [...(old?.meshes ?? [])].filter(([, { layer }]) => layer < layers[0] || layer > layers[1]),
  );
  for (const [layer, piece] of buildMeshes(ground, block, columns, layers)) {
    const fingerprint = new Digest()
      .addArray(piece.positions)
      .addWord(piece.indices.length)
      .addWord(piece.friction * 1e6);
    meshes.set(piece.key, { layer, fingerprint });
    yield old?.meshes.get(piece.key)?.fingerprint.equals(fingerprint) ? undefined : piece;
  }
  return { friction: opened.includes(1) ? undefined : frictionAt(ground, middle), opened, meshes };
}

/** The largest squares whose plots are all heightfields of one friction, and either all at one level or none of them level. */
function* findHeightfields(
  tile: Square,
  plots: readonly Plot[],
  square = tile,
): Generator<[Square, friction: number]> {
  const { x, z, side } = square;
  const first = (z - tile.z) * TILE_STACKS + x - tile.x;
  const { friction, level } = plots[first];
  let isWhole = friction !== undefined;
  for (let at = 1; isWhole && at < side * side; at++) {
    const plot = plots[first + Math.floor(at / side) * TILE_STACKS + (at % side)];
    isWhole = plot.friction === friction && plot.level === level;
  }
  if (isWhole && friction !== undefined) yield [square, friction];
  const half = side / 2;
  for (let quarter = 0; !isWhole && side > 1 && quarter < 4; quarter++)
    yield* findHeightfields(tile, plots, {
      x: x + (quarter & 1) * half,
      z: z + (quarter >> 1) * half,
      side: half,
    });
}

/**
 * Builds a whole tile, or some plots of an old layout. It yields each piece that is new or differs, and pauses in between.
 * `place` counts tiles.
 */
export function* layOutTile(
  ground: Ground,
  place: Vec2,
  old?: { readonly layout: TileLayout; readonly plots: readonly number[] },
): Generator<HeightfieldCollider | MeshCollider | undefined, TileLayout> {
  const tile = { x: place.x * TILE_STACKS, z: place.z * TILE_STACKS, side: TILE_STACKS };
  const heights = old ? undefined : sampleSquare(ground, tile);
  if (heights) yield;

  const plots: (Plot | undefined)[] = [...(old?.layout.plots ?? [])];
  const sculpted: Square[] = [];
  for (const [count, at] of (old?.plots ?? plotsIn(tile, tile)).entries()) {
    const [square, plot] = [squareOfPlot(place, at), plots[at]];
    const stacks = editsUnder(ground, square);
    const changes = plot ? changesTo(ground, square, plot, stacks) : [];
    const isSculpted = !plot || changes.some(({ isSculpted }) => isSculpted);
    const contents = plot && changes.length === 0 ? plot : yield* surveyPlot(ground, square, plot, changes);
    const level = isSculpted ? levelOf(heights ?? sampleSquare(ground, square), square) : plot.level;
    plots[at] = { ...contents, stacks, level, isOvertaken: false };
    if (isSculpted || plot.isOvertaken) sculpted.push(square);
    if (count % 16 === 15) yield;
  }

  const layout = { plots: plots as Plot[], heightfields: new Map<string, number>() };
  for (const [square, friction] of findHeightfields(tile, layout.plots)) {
    const key = heightfieldKey(square);
    layout.heightfields.set(key, friction);
    const holds = ({ x, z }: Square): boolean =>
      x >= square.x && x < square.x + square.side && z >= square.z && z < square.z + square.side;
    if (old?.layout.heightfields.get(key) === friction && !sculpted.some(holds)) continue;
    yield buildHeightfield(ground, square, friction, heights);
    for (const at of old ? plotsIn(tile, square) : []) {
      const plot = layout.plots[at];
      const stacks = editsUnder(ground, squareOfPlot(place, at));
      if (stacks.some(({ offsets }, corner) => offsets !== plot.stacks[corner].offsets))
        plots[at] = { ...plot, isOvertaken: true };
    }
  }
  return layout;
}
