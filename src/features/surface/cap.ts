/**
 * The skirt of a border that caves or digs come near: a wall wherever the chunk is solid on that border, found by marching
 * squares. Whatever a neighbour of another level makes of the same place, its air then looks onto this wall, and no part
 * of the wall lies in this chunk's air.
 */
import { slotAt, type ChunkLattice, type Extent } from "./chunk-lattice.js";
import { CHUNK_CELLS, CHUNK_SIDE, rimVertex } from "./chunk-layout.js";
import { packNormal, type MeshWriter } from "./mesh-writer.js";
import { CHUNK_MARGIN } from "./snapshot.js";
import { flare } from "./skirt.js";

/** A coarser neighbour's surface may lie this many cells from the samples that cause it. */
const OVERSHOOT = 3;
const UP = /* @__PURE__ */ packNormal(0, 1, 0);

function rimPoint(place: number): { x: number; z: number } {
  const vertex = rimVertex(place);
  return { x: vertex % CHUNK_SIDE, z: Math.floor(vertex / CHUNK_SIDE) };
}

/** Where fields lie near a piece of the rim, on either side of the border. Undefined where none do. */
export function extentAtRim(lattice: ChunkLattice, place: number): Extent | undefined {
  const { minX, minZ } = lattice.range;
  const extent = { minY: Infinity, maxY: -Infinity };
  for (const { x, z } of [rimPoint(place), rimPoint(place + 1)]) {
    for (let corner = 0; corner < 4; corner++) {
      const [dx, dz] = [(corner & 1) * 2 * CHUNK_MARGIN, (corner >> 1) * 2 * CHUNK_MARGIN];
      const { minY, maxY } = slotAt(lattice, minX + x + dx, minZ + z + dz);
      extent.minY = Math.min(extent.minY, minY);
      extent.maxY = Math.max(extent.maxY, maxY);
    }
  }
  return extent.minY <= extent.maxY ? extent : undefined;
}

/** `depth` is that of the chunk's ordinary skirt, in cells. */
export function addCap(writer: MeshWriter, place: number, extent: Extent, depth: number): void {
  const { block, firstX, firstZ } = writer;
  const [left, right] = [rimPoint(place), rimPoint(place + 1)];
  const levels = [left, right].map(({ x, z }) => block.levelAt(firstX + x, firstZ + z));
  const foot = Math.min(extent.minY - OVERSHOOT, Math.floor(Math.min(...levels) - depth));
  const top = Math.max(extent.maxY + OVERSHOOT, Math.ceil(Math.max(...levels)));

  // A square's corners run from the top left, down, across and up again. `low` and `high` are its foot and its top.
  const xOf = (corner: number): number => (corner & 2 ? right : left).x;
  const zOf = (corner: number): number => (corner & 2 ? right : left).z;
  const addCorner = (corner: number, y: number, normal: number): number => {
    const [x, z] = [xOf(corner), zOf(corner)];
    const isHem = y === foot;
    const vertex = writer.addVertex(
      isHem ? flare(x, CHUNK_CELLS, 1) : x,
      y,
      isHem ? flare(z, CHUNK_CELLS, 1) : z,
      normal,
    );
    if (Math.abs(y - levels[(corner >> 1) & 1]) > OVERSHOOT) writer.dress(firstX + x, y, firstZ + z);
    return vertex;
  };
  const addSquare = (low: number, high: number, solid: number): void => {
    const yOf = (corner: number): number => ((corner + 1) & 2 ? low : high);
    const isSolid = (corner: number): boolean => ((solid >> (corner & 3)) & 1) === 1;
    const addCrossing = (from: number, to: number): number =>
      writer.addCrossing(xOf(from), yOf(from), zOf(from), xOf(to), yOf(to), zOf(to));
    if (solid === 15) writer.addFan([0, 1, 2, 3].map((corner) => addCorner(corner, yOf(corner), UP)));
    for (let first = 1; first <= 4; first++) {
      if (!isSolid(first) || isSolid(first - 1)) continue;
      const outline = [addCrossing(first, first - 1)];
      let corner = first;
      for (; isSolid(corner); corner++)
        outline.push(addCorner(corner, yOf(corner), writer.normalOf(outline[0])));
      outline.push(addCrossing(corner - 1, corner));
      writer.addFan(outline);
    }
  };

  let solidFrom = foot;
  let below = 0b0110;
  for (let y = foot; y < top; y++) {
    const above =
      Number(block.isSolid(firstX + left.x, y + 1, firstZ + left.z)) +
      8 * Number(block.isSolid(firstX + right.x, y + 1, firstZ + right.z));
    const solid = below | above;
    below = ((above & 1) << 1) | ((above & 8) >> 1);
    if (solid === 15) continue;
    if (solidFrom < y) addSquare(solidFrom, y, 15);
    solidFrom = y + 1;
    if (solid !== 0) addSquare(y, y + 1, solid);
  }
}
