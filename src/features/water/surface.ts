/** The surfaces of a tile's water, as triangles. A cell has one quad for each body of water in it, whether in the open or in a cave. */
import { CELL_TRIANGLES } from "../../ground/cell.js";
import { shelterUnder } from "../../ground/shelter.js";
import { GRID_INDICES, GRID_VERTICES } from "../surface/chunk-layout.js";
import { RIVER, UNITS } from "../../kernels/flow.js";
import { velocitiesOf } from "./queries.js";
import { SIDE } from "./spans.js";
import { isWet, type Tile } from "./tile.js";
import { columnOf } from "./tiles.js";

/** Local x, y and z, and then as in `ChunkWater.states`, with the shelter added to the opacity. */
export const VERTEX_SIZE = 7;

export interface Surface {
  /** x and z count from the tile's corner. */
  readonly vertices: Float32Array;
  readonly indices: Uint16Array;
}

/** Water leaps ahead above this many metres a second, by up to so many cells. */
const [LEAP_SPEED, MAX_LEAP] = [0.6, 0.8];
const POINTS = SIDE + 1;
/** From a cell's first point to each of its corners. */
const CORNERS = [0, 1, POINTS, POINTS + 1];
const QUAD = /* @__PURE__ */ CELL_TRIANGLES.map(([x, z]) => 2 * z + x);

/** One span of air. Heights are in metres. */
class Span {
  floor = NaN;
  roof = NaN;
  /** Of its water, or -Infinity. It may lie above the roof. */
  level = NaN;
  flowX = NaN;
  flowZ = NaN;
  shelter = NaN;
  /** Seconds of its flow by which its vertex lies ahead. So a fall leaves its lip, and clears the wall under it. */
  lead = NaN;
  vertex = -1;
  /** The last cell that has drawn it. */
  cell = -1;

  read(tile: Tile, column: number, node: number, cellSize: number): void {
    this.floor = tile.floors[node] / UNITS;
    this.roof = tile.roofs[node] / UNITS;
    this.vertex = this.cell = -1;
    this.level = isWet(tile, node) ? tile.heads[node] / UNITS : -Infinity;
    if (this.level === -Infinity) return;
    const flows = velocitiesOf(tile, cellSize);
    const flowX = (this.flowX = flows[2 * node]);
    const flowZ = (this.flowZ = flows[2 * node + 1]);
    const speed = tile.kinds[node] === RIVER ? 0 : Math.sqrt(flowX * flowX + flowZ * flowZ);
    this.lead = speed > LEAP_SPEED ? (Math.min(speed - LEAP_SPEED, MAX_LEAP) * cellSize) / speed : 0;
    const top = tile.floors[tile.starts[column + 1] - 1] / UNITS;
    this.shelter = shelterUnder(top - this.level, tile.nature.beds[column] / UNITS - this.level);
  }
}

function roomFor(bytes: number, spare?: ArrayBufferView): ArrayBufferLike {
  return spare && spare.buffer.byteLength >= bytes ? spare.buffer : new ArrayBuffer((bytes + 2047) & ~2047);
}

export class SurfaceMesher {
  /** Those of each point, from the bottom up. */
  readonly #spans: Span[] = [];
  readonly #starts = new Int32Array(POINTS * POINTS + 1);
  readonly #vertices = new Float32Array(GRID_VERTICES * VERTEX_SIZE);
  readonly #indices = new Uint16Array(GRID_INDICES);
  readonly #quad = new Uint16Array(4);
  #vertexCount = 0;
  #cellSize = NaN;

  /** `tiles` are a tile, and those to its east, north and north-east. It stops where one mesh would be full, and reuses the arrays of `spare`. */
  mesh(tiles: readonly Tile[], cellSize: number, spare?: Surface): Surface {
    this.#read(tiles, cellSize);
    const quad = this.#quad;
    let count = (this.#vertexCount = 0);
    for (let cell = 0; cell < SIDE * POINTS; cell++) {
      if (cell % POINTS === SIDE) continue;
      for (
        let seed;
        this.#vertexCount + 4 <= GRID_VERTICES && count < GRID_INDICES && (seed = this.#nextIn(cell));
      ) {
        seed.cell = cell;
        for (let corner = 0; corner < 4; corner++)
          quad[corner] = this.#vertexAt(cell + CORNERS[corner], seed, cell);
        for (let at = 0; at < QUAD.length; at++) this.#indices[count++] = quad[QUAD[at]];
      }
    }
    const length = this.#vertexCount * VERTEX_SIZE;
    const vertices = new Float32Array(roomFor(4 * length, spare?.vertices), 0, length);
    const indices = new Uint16Array(roomFor(2 * count, spare?.indices), 0, count);
    vertices.set(this.#vertices.subarray(0, length));
    indices.set(this.#indices.subarray(0, count));
    return { vertices, indices };
  }

  #read(tiles: readonly Tile[], cellSize: number): void {
    this.#cellSize = cellSize;
    for (let z = 0, point = 0, count = 0; z < POINTS; z++) {
      for (let x = 0; x < POINTS; x++) {
        const tile = tiles[(x === SIDE ? 1 : 0) + (z === SIDE ? 2 : 0)];
        const column = columnOf(x, z);
        for (let node = tile.starts[column]; node < tile.starts[column + 1]; node++)
          (this.#spans[count++] ??= new Span()).read(tile, column, node, cellSize);
        this.#starts[++point] = count;
      }
    }
  }

  /** The highest water that a cell has not drawn yet. It goes first, so that it falls to the water below. */
  #nextIn(cell: number): Span | undefined {
    let seed: Span | undefined;
    for (let row = cell; row <= cell + POINTS; row += POINTS) {
      for (let at = this.#starts[row]; at < this.#starts[row + 2]; at++) {
        const span = this.#spans[at];
        if (span.cell !== cell && span.level < span.roof && span.level > (seed ? seed.level : -Infinity))
          seed = span;
      }
    }
    return seed;
  }

  /** The span of a point that a span's water runs on into, or else the bank above it. */
  #partnerOf({ floor, roof, level }: Span, point: number): Span | undefined {
    const spans = this.#spans;
    const first = this.#starts[point];
    const end = this.#starts[point + 1];
    let above = end;
    while (above > first && spans[above - 1].floor > level) above--;
    if (above > first && spans[above - 1].roof > floor) return spans[above - 1];
    return above < end && spans[above].floor < roof ? spans[above] : undefined;
  }

  #vertexAt(point: number, seed: Span, cell: number): number {
    const span = this.#partnerOf(seed, point);
    const { level } = seed;
    if (span && span.level > -Infinity && span.level < span.roof && span.level <= level) {
      span.cell = cell;
      if (span.vertex < 0) span.vertex = this.#add(point, span.level, span.level - span.floor, span);
      return span.vertex;
    }
    // A wall may stand anywhere in the cell, so the water keeps its depth and ends inside the rock.
    if (!span || span.level > -Infinity || span.floor > level + this.#cellSize)
      return this.#add(point, level, level - seed.floor, seed);
    return this.#add(point, Math.min(span.floor, level), Math.min(level - span.floor, 0), seed);
  }

  #add(point: number, y: number, depth: number, { flowX, flowZ, shelter, lead }: Span): number {
    const vertices = this.#vertices;
    const at = this.#vertexCount * VERTEX_SIZE;
    vertices[at] = (point % POINTS) * this.#cellSize + lead * flowX;
    vertices[at + 1] = y;
    vertices[at + 2] = Math.floor(point / POINTS) * this.#cellSize + lead * flowZ;
    vertices[at + 3] = depth;
    vertices[at + 4] = flowX;
    vertices[at + 5] = flowZ;
    vertices[at + 6] = 1 + shelter;
    return this.#vertexCount++;
  }
}
