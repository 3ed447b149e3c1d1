/** The picture of 4 × 4 tiles of simulated water. It is one pooled mesh, or more where caves hold water in many layers. */
import { finish } from "../../src/base/steps.js";
import { GRID_INDICES, GRID_VERTICES } from "../../src/features/surface/chunk-layout.js";
import type { ChunkWater } from "../../src/features/surface/chunk-water.js";
import type { WaterFlow } from "../../src/features/water/flow.js";
import { SIDE } from "../../src/features/water/spans.js";
import { SurfaceMesher, VERTEX_SIZE, type Surface } from "../../src/features/water/surface.js";
import type { Tile } from "../../src/features/water/tile.js";
import { createTile, keyOf, type Tiles } from "../../src/features/water/tiles.js";
import type { ViewParts } from "../views.js";
import { UNITS } from "../../src/kernels/flow.js";
import type { WaterMesh } from "./water-mesh.js";

export const PATCH_TILES = 4;
/** With the tiles beyond its east and north borders. */
const ROW = PATCH_TILES + 1;
/** A tile is drawn again once any of its water has risen or sunk by this much. */
const LEAST_CHANGE = 0.002 * UNITS;

/** A tile as it was last drawn. One that is not simulated only lends its natural water to a neighbour's border. */
interface Seen {
  readonly tile: Tile;
  readonly isSimulated: boolean;
  readonly heads: Tile["heads"];
}

type Placed = Surface & { readonly x: number; readonly z: number };

let mesher: SurfaceMesher | undefined;

function hasMoved({ heads }: Tile, since: Seen): boolean {
  for (let node = 0; node < heads.length; node++)
    if (Math.abs(heads[node] - since.heads[node]) >= LEAST_CHANGE) return true;
  return false;
}

/** A mesh's buffers never change their size. Babylon keeps the arrays that fill them. */
const arrays = new WeakMap<WaterMesh, Pick<ChunkWater, "positions" | "states" | "indices">>();

function join(surfaces: readonly Placed[], originY: number, mesh: WaterMesh): ChunkWater {
  const own = arrays.get(mesh) ?? {
    positions: new Float32Array(3 * GRID_VERTICES),
    states: new Float32Array(4 * GRID_VERTICES),
    indices: new Uint16Array(GRID_INDICES),
  };
  arrays.set(mesh, own);
  const { positions, states, indices } = own;
  let [vertex, index, minY, maxY] = [0, 0, Infinity, -Infinity];
  for (const { vertices, indices: corners, x, z } of surfaces) {
    for (let at = 0; at < corners.length; at++) indices[index++] = vertex + corners[at];
    for (let at = 0; at < vertices.length; at += VERTEX_SIZE, vertex++) {
      const y = vertices[at + 1] - originY;
      positions[3 * vertex] = vertices[at] + x;
      positions[3 * vertex + 1] = y;
      positions[3 * vertex + 2] = vertices[at + 2] + z;
      for (let part = 0; part < 4; part++) states[4 * vertex + part] = vertices[at + 3 + part];
      minY = Math.min(minY, y);
      maxY = Math.max(maxY, y);
    }
  }
  return { positions, states, indices: indices.subarray(0, index), minY, maxY };
}

/** In groups that each fit one mesh. */
function pack(surfaces: readonly (Placed | undefined)[]): Placed[][] {
  const groups: Placed[][] = [];
  let [vertices, indices] = [Infinity, 0];
  for (const surface of surfaces) {
    if (!surface?.indices.length) continue;
    vertices += surface.vertices.length;
    indices += surface.indices.length;
    if (vertices > GRID_VERTICES * VERTEX_SIZE || indices > GRID_INDICES) {
      groups.push([]);
      [vertices, indices] = [surface.vertices.length, surface.indices.length];
    }
    groups[groups.length - 1].push(surface);
  }
  return groups;
}

export class Patch {
  /** Counts patches from the origin. */
  readonly x: number;
  readonly z: number;
  isStale = true;
  isWanted = false;
  /** It has no tiles, and its view has dropped it. */
  isGone = false;
  /** Frames since it was drawn. */
  age = 1e6;
  /** A bit for each tile that it draws, row by row. */
  cover = 0;
  readonly #parts: ViewParts;
  readonly #meshes: WaterMesh[] = [];
  #tiles: Tiles | undefined;
  #seen: (Seen | undefined)[] = [];
  #surfaces: (Placed | undefined)[] = [];

  constructor(x: number, z: number, parts: ViewParts) {
    [this.x, this.z, this.#parts] = [x, z, parts];
  }

  get isShown(): boolean {
    return this.cover !== 0;
  }

  hasTilesIn({ tiles }: WaterFlow): boolean {
    return Array.from({ length: PATCH_TILES * PATCH_TILES }).some((_, at) =>
      tiles.get(
        this.x * PATCH_TILES + (at % PATCH_TILES),
        this.z * PATCH_TILES + Math.floor(at / PATCH_TILES),
      ),
    );
  }

  /** It pauses after each tile that has changed, and shows all at once in the end. */
  *draw({ tiles }: WaterFlow): Generator<void> {
    [this.isStale, this.age] = [false, 0];
    const { cellSize } = tiles.ground;
    const tileAt = (slot: number): [number, number] => [
      this.x * PATCH_TILES + (slot % ROW),
      this.z * PATCH_TILES + Math.floor(slot / ROW),
    ];
    const earlier = tiles === this.#tiles ? this.#seen : [];
    this.#tiles = tiles;
    const seen: (Seen | undefined)[] = [];
    const look = (slot: number): Seen => {
      const [last, tile] = [earlier[slot], tiles.get(...tileAt(slot))];
      const isSame = tile ? last?.tile === tile && !hasMoved(tile, last) : last?.isSimulated === false;
      if (last && isSame) return last;
      const now = tile ?? createTile(tiles.ground, ...tileAt(slot));
      const heads = last?.tile === now ? last.heads : new Int32Array(now.heads.length);
      heads.set(now.heads);
      return { tile: now, isSimulated: now === tile, heads };
    };
    let [cover, hasChanged] = [0, false];
    for (let at = 0; at < PATCH_TILES * PATCH_TILES; at++) {
      const slot = at + Math.floor(at / PATCH_TILES);
      if (!tiles.get(...tileAt(slot))) {
        this.#surfaces[at] = undefined;
        continue;
      }
      cover |= 1 << at;
      const slots = [slot, slot + 1, slot + ROW, slot + ROW + 1];
      const around = slots.map((other) => (seen[other] ??= look(other)).tile);
      if (this.#surfaces[at] && slots.every((other) => seen[other] === earlier[other])) continue;
      const [x, z] = [slot % ROW, Math.floor(slot / ROW)].map((along) => along * SIDE * cellSize);
      this.#surfaces[at] = {
        ...(mesher ??= new SurfaceMesher()).mesh(around, cellSize, this.#surfaces[at]),
        x,
        z,
      };
      hasChanged = true;
      yield;
    }
    this.#seen = seen;
    if (hasChanged || cover !== this.cover) this.#show(pack(this.#surfaces), PATCH_TILES * SIDE * cellSize);
    this.cover = cover;
  }

  clear(): void {
    [this.isStale, this.cover, this.#seen, this.#surfaces] = [true, 0, [], []];
    this.#show([], 0);
  }

  #show(groups: readonly Placed[][], size: number): void {
    const { pool, sink } = this.#parts;
    for (const mesh of this.#meshes.splice(groups.length)) {
      pool.water.giveBack(mesh);
      sink.onMeshRemoved.notifyObservers({ mesh, kind: "water" });
    }
    groups.forEach((group, at) => {
      const isNew = this.#meshes[at]?.isDisposed() !== false;
      const mesh = isNew ? (this.#meshes[at] = pool.water.take()) : this.#meshes[at];
      const origin = { x: this.x * size, y: Math.round(group[0].vertices[1]), z: this.z * size };
      finish(mesh.load({ key: `patch ${keyOf(this.x, this.z)}`, origin, size }, join(group, origin.y, mesh)));
      if (!isNew) return;
      mesh.setEnabled(true);
      sink.onMeshAdded.notifyObservers({ mesh, kind: "water" });
    });
  }
}
