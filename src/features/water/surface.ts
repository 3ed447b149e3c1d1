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
interface Span {
  readonly floor: number;
  readonly roof: number;
  /** Of its water, or -Infinity. It may lie above the roof. */
  readonly level: number;
  readonly flowX: number;
  readonly flowZ: number;
  readonly shelter: number;
  /** Seconds of its flow by which its vertex lies ahead. So a fall leaves its lip, and clears the wall under it. */
  readonly lead: number;
  vertex: number;
  /** The last cell that has drawn it. */
  cell: number;
}

function spansOf(tile: Tile, column: number, cellSize: number): Span[] {
  const { starts, kinds, floors, roofs, heads, nature } = tile;
  const flows = (tile.velocities ??= velocitiesOf(tile, cellSize));
  const [top, bed] = [floors[starts[column + 1] - 1] / UNITS, nature.beds[column] / UNITS];
  const spans: Span[] = [];
  for (let node = starts[column]; node < starts[column + 1]; node++) {
    const level = isWet(tile, node) ? heads[node] / UNITS : -Infinity;
    const [flowX, flowZ] = [flows[2 * node], flows[2 * node + 1]];
    const speed = kinds[node] === RIVER ? 0 : Math.sqrt(flowX * flowX + flowZ * flowZ);
    spans.push({
      floor: floors[node] / UNITS,
      roof: roofs[node] / UNITS,
      level,
      flowX,
      flowZ,
      lead: speed > LEAP_SPEED ? (Math.min(speed - LEAP_SPEED, MAX_LEAP) * cellSize) / speed : 0,
      shelter: level > -Infinity ? shelterUnder(top - level, bed - level) : 0,
      vertex: -1,
      cell: -1,
    });
  }
  return spans;
}

/** The span of another column that a span's water runs on into, or else the bank above it. */
function partnerOf({ floor, roof, level }: Span, others: readonly Span[]): Span | undefined {
  let above = others.length;
  while (above > 0 && others[above - 1].floor > level) above--;
  if (above > 0 && others[above - 1].roof > floor) return others[above - 1];
  return others[above]?.floor < roof ? others[above] : undefined;
}

/** `tiles` are a tile, and those to its east, north and north-east. It stops where one mesh would be full. */
export function meshSurface(tiles: readonly Tile[], cellSize: number): Surface {
  const points: Span[][] = [];
  for (let z = 0; z < POINTS; z++) {
    for (let x = 0; x < POINTS; x++)
      points.push(spansOf(tiles[Number(x === SIDE) + 2 * Number(z === SIDE)], columnOf(x, z), cellSize));
  }
  const [vertices, indices, quad]: number[][] = [[], [], []];
  const add = (point: number, y: number, depth: number, { flowX, flowZ, shelter, lead }: Span): number => {
    const [x, z] = [(point % POINTS) * cellSize + lead * flowX, Math.floor(point / POINTS) * cellSize + lead * flowZ];
    return vertices.push(x, y, z, depth, flowX, flowZ, 1 + shelter) / VERTEX_SIZE - 1;
  };
  const vertexAt = (point: number, seed: Span, cell: number): number => {
    const span = partnerOf(seed, points[point]);
    const { level } = seed;
    if (span && span.level > -Infinity && span.level < span.roof && span.level <= level) {
      span.cell = cell;
      return span.vertex < 0
        ? (span.vertex = add(point, span.level, span.level - span.floor, span))
        : span.vertex;
    }
    // A wall may stand anywhere in the cell, so the water keeps its depth and ends inside the rock.
    if (!span || span.level > -Infinity || span.floor > level + cellSize)
      return add(point, level, level - seed.floor, seed);
    return add(point, Math.min(span.floor, level), Math.min(level - span.floor, 0), seed);
  };
  for (let cell = 0; cell < SIDE * POINTS; cell++) {
    if (cell % POINTS === SIDE) continue;
    while (vertices.length <= (GRID_VERTICES - 4) * VERTEX_SIZE && indices.length < GRID_INDICES) {
      // The highest water goes first, so that it falls to the water below.
      let seed: Span | undefined;
      for (const corner of CORNERS) {
        for (const span of points[cell + corner])
          if (span.cell !== cell && span.level < span.roof && span.level > (seed?.level ?? -Infinity))
            seed = span;
      }
      if (!seed) break;
      seed.cell = cell;
      for (let corner = 0; corner < 4; corner++) quad[corner] = vertexAt(cell + CORNERS[corner], seed, cell);
      for (const corner of QUAD) indices.push(quad[corner]);
    }
  }
  return { vertices: Float32Array.from(vertices), indices: Uint16Array.from(indices) };
}
