/** Cuts the triangles of 8² columns into mesh colliders. */
import type { Block } from "../../ground/block.js";
import { BRICK_COLUMNS, BRICK_SIDE, PLANE_LIFT } from "../../ground/brick.js";
import { CELL_TRIANGLES } from "../../ground/cell.js";
import type { Ground } from "../../ground/ground.js";
import { Marcher, type Layers } from "../../ground/march.js";
import type { Columns } from "../../ground/opened-columns.js";
import { finish } from "../../base/steps.js";
import { frictionAt, type MeshCollider } from "./collider.js";

/** A mesh shape costs about 2 µs a triangle to build, on the main thread. */
const PIECE_TRIANGLES = 256;
const HALF = BRICK_SIDE / 2;
const GRID_SIDE = BRICK_SIDE + 1;
const CELL_CORNERS = /* @__PURE__ */ CELL_TRIANGLES.map(([x, z]) => z * GRID_SIDE + x);

interface Triangles {
  /** In cells, as a surface's are. */
  readonly positions: Float64Array;
  readonly indices: Int32Array;
}

/** Where a column is opened no heightfield will do, so the rest of the grid joins the marched triangles. */
function withGrid(block: Block, { opened, surface }: Marcher): Triangles {
  const positions = surface.positions.subarray(0, 3 * surface.vertexCount);
  const indices = surface.indices.subarray(0, surface.indexCount);
  const whole = opened.reduce((count, isOpened) => count - isOpened, BRICK_COLUMNS);
  if (whole === BRICK_COLUMNS || whole === 0) return { positions, indices };
  const all = {
    positions: new Float64Array(positions.length + 3 * block.levels.length),
    indices: new Int32Array(indices.length + 6 * whole),
  };
  all.positions.set(positions);
  all.indices.set(indices);
  for (let corner = 0, at = positions.length; corner < block.levels.length; corner++) {
    all.positions[at++] = corner % GRID_SIDE;
    all.positions[at++] = block.levels[corner];
    all.positions[at++] = Math.floor(corner / GRID_SIDE);
  }
  for (let column = 0, at = indices.length; column < BRICK_COLUMNS; column++) {
    const first = positions.length / 3 + (column >> 3) * GRID_SIDE + (column & 7);
    for (let corner = 0; !opened[column] && corner < 6; corner++)
      all.indices[at++] = first + CELL_CORNERS[corner];
  }
  return all;
}

/** Where each triangle's indices start, by the brick that its middle lies in. */
function groupByBrick({ positions, indices }: Triangles): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  let group: number[] = [];
  for (let at = 0, previous = NaN; at < indices.length; at += 3) {
    const sum =
      positions[3 * indices[at] + 1] +
      positions[3 * indices[at + 1] + 1] +
      positions[3 * indices[at + 2] + 1];
    const brickY = Math.floor(sum / (3 * BRICK_SIDE)) | 0;
    if (brickY !== previous) groups.set((previous = brickY), (group = groups.get(brickY) ?? []));
    group.push(at);
  }
  return groups;
}

const piecePositions = /* @__PURE__ */ new Float32Array(9 * PIECE_TRIANGLES);

/** `numbers` is scratch, with room for every vertex. */
function extract(
  { positions, indices }: Triangles,
  starts: readonly number[],
  { middleY, cellSize }: { middleY: number; cellSize: number },
  numbers: Int16Array,
): Pick<MeshCollider, "positions" | "indices"> {
  const pieceIndices = new Uint16Array(3 * starts.length);
  let count = 0;
  numbers.fill(-1);
  for (let triangle = 0, at = 0; triangle < starts.length; triangle++) {
    for (let corner = 0; corner < 3; corner++) {
      const vertex = indices[starts[triangle] + corner];
      if (numbers[vertex] < 0) {
        piecePositions[3 * count] = (positions[3 * vertex] - HALF) * cellSize;
        piecePositions[3 * count + 1] = (positions[3 * vertex + 1] - middleY) * cellSize;
        piecePositions[3 * count + 2] = (positions[3 * vertex + 2] - HALF) * cellSize;
        numbers[vertex] = count++;
      }
      pieceIndices[at++] = numbers[vertex];
    }
  }
  return { positions: piecePositions.slice(0, 3 * count), indices: pieceIndices };
}

let marcher: Marcher | undefined;

/** The pieces in some layers, each with its layer. The block holds exactly the corners of the columns. */
export function buildMeshes(
  ground: Ground,
  block: Block,
  columns: Columns,
  layers: Layers,
): [number, MeshCollider][] {
  const [x, z] = [block.minX >> 3, block.minZ >> 3];
  marcher ??= new Marcher();
  finish(marcher.march(block, block.cells, columns, layers));
  const { cellSize } = ground;
  const triangles = withGrid(block, marcher);
  const numbers = new Int16Array(triangles.positions.length / 3);
  const pieces: [number, MeshCollider][] = [];
  for (const [y, group] of groupByBrick(triangles)) {
    if (y < layers[0] || y > layers[1]) continue;
    const middleY = y * BRICK_SIDE + HALF;
    const center = {
      x: (x * BRICK_SIDE + HALF) * cellSize,
      y: middleY * cellSize + PLANE_LIFT,
      z: (z * BRICK_SIDE + HALF) * cellSize,
    };
    const size = Math.ceil(group.length / Math.ceil(group.length / PIECE_TRIANGLES));
    for (let part = 0; part * size < group.length; part++) {
      const { positions, indices } = extract(
        triangles,
        group.slice(part * size, (part + 1) * size),
        { middleY, cellSize },
        numbers,
      );
      const middle = 3 * Math.floor(positions.length / 6);
      const friction = frictionAt(ground, () => ({
        x: center.x + positions[middle],
        y: center.y + positions[middle + 1],
        z: center.z + positions[middle + 2],
      }));
      pieces.push([
        y,
        {
          kind: "mesh-collider",
          key: `collider ${x}/${y}/${z}#${part}`,
          center,
          friction,
          positions,
          indices,
        },
      ]);
    }
  }
  return pieces;
}
