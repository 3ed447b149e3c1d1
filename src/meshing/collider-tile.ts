/**
 * A tile of solid ground. Untouched, it is one heightfield. Around volumes and level ground, and where friction varies, it is a
 * quadtree of heightfields down to 8² cells, with meshes for the rest. Only the pieces that an edit changed are made again.
 * Level ground gets pieces of its own, so that a sink can give them a shape without inner edges.
 */
import { BRICK_SIDE } from "../ground/brick.js";
import { findDifferences, type Difference } from "../ground/difference.js";
import type { GridRange } from "../ground/edit-tree.js";
import type { Ground } from "../ground/ground.js";
import { ALL_LAYERS, type Layers } from "../ground/march.js";
import { surveyColumns } from "../ground/opened-columns.js";
import { Digest } from "../math/digest.js";
import { touches } from "../math/geometry.js";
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
const TILE_STACKS = COLLIDER_CELLS / BRICK_SIDE;

/** What 8² cells of a tile hold. */
interface Plot {
  /** Of its height surface. Undefined where no heightfield can show that. */
  readonly friction: number | undefined;
  readonly opened?: Uint8Array;
  /** By key. */
  readonly meshes: ReadonlyMap<string, { readonly layer: number; readonly fingerprint: Digest }>;
}

/** The pieces of a tile that are in the scene. */
export interface TileLayout {
  readonly ground: Ground;
  readonly plots: readonly Plot[];
  /** The height of each plot whose height surface is level. */
  readonly levels: readonly (number | undefined)[];
  /** The friction of each heightfield, by key. */
  readonly heightfields: ReadonlyMap<string, number>;
}

const NO_MESHES: Plot["meshes"] = /* @__PURE__ */ new Map();

export function keysOf({ plots, heightfields }: TileLayout): string[] {
  return [...heightfields.keys(), ...plots.flatMap(({ meshes }) => [...meshes.keys()])];
}

function columnsOf({ x, z, side }: Square): GridRange {
  return {
    minX: x * BRICK_SIDE,
    minZ: z * BRICK_SIDE,
    maxX: (x + side) * BRICK_SIDE,
    maxZ: (z + side) * BRICK_SIDE,
  };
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
): Generator<MeshCollider | undefined, Plot> {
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
  layout: Pick<TileLayout, "plots" | "levels">,
  square = tile,
): Generator<[Square, friction: number]> {
  const { x, z, side } = square;
  const { plots, levels } = layout;
  const first = (z - tile.z) * TILE_STACKS + x - tile.x;
  const { friction } = plots[first];
  let isWhole = friction !== undefined;
  for (let at = 1; isWhole && at < side * side; at++) {
    const plot = first + Math.floor(at / side) * TILE_STACKS + (at % side);
    isWhole = plots[plot].friction === friction && levels[plot] === levels[first];
  }
  if (isWhole && friction !== undefined) yield [square, friction];
  const half = side / 2;
  for (let quarter = 0; !isWhole && side > 1 && quarter < 4; quarter++) {
    yield* findHeightfields(tile, layout, {
      x: x + (quarter & 1) * half,
      z: z + (quarter >> 1) * half,
      side: half,
    });
  }
}

/** Yields each piece that is new or differs from the old layout's, and pauses in between. `x` and `z` count tiles. */
export function* layOutTile(
  ground: Ground,
  { x, z }: { x: number; z: number },
  old?: TileLayout,
): Generator<HeightfieldCollider | MeshCollider | undefined, TileLayout> {
  const tile = { x: x * TILE_STACKS, z: z * TILE_STACKS, side: TILE_STACKS };
  const stacks = { minX: tile.x, minZ: tile.z, maxX: tile.x + TILE_STACKS, maxZ: tile.z + TILE_STACKS };
  const differences = old ? yield* findDifferences(old.ground, ground, stacks) : [];
  if (old && differences.length === 0) return { ...old, ground };
  const changesIn = (square: Square): Difference[] =>
    differences.filter((changed) => touches(changed, columnsOf(square)));
  const heights = old ? undefined : sampleSquare(ground, tile);
  if (heights) yield;

  const plots: Plot[] = [];
  const levels: (number | undefined)[] = [];
  for (let at = 0; at < TILE_STACKS * TILE_STACKS; at++) {
    const square = { x: tile.x + (at % TILE_STACKS), z: tile.z + Math.floor(at / TILE_STACKS), side: 1 };
    const plot = old?.plots[at];
    const changes = changesIn(square);
    plots.push(plot && changes.length === 0 ? plot : yield* surveyPlot(ground, square, plot, changes));
    const isKnown = old && !changes.some(({ isSculpted }) => isSculpted);
    levels.push(isKnown ? old.levels[at] : levelOf(heights ?? sampleSquare(ground, square), square));
    if (at % 16 === 15 && !old) yield;
  }

  const heightfields = new Map<string, number>();
  for (const [square, friction] of findHeightfields(tile, { plots, levels })) {
    const key = heightfieldKey(square);
    heightfields.set(key, friction);
    const isSame =
      old?.heightfields.get(key) === friction && !changesIn(square).some(({ isSculpted }) => isSculpted);
    if (!isSame) yield buildHeightfield(ground, square, friction, heights);
  }
  return { ground, plots, levels, heightfields };
}
