/**
 * The skirt of a border that caves or digs come near: a wall wherever the chunk is solid on that border, found by marching
 * squares. Whatever a neighbour of another level makes of the same place, its air then looks onto this wall, and no part
 * of the wall lies in this chunk's air.
 */
import type { Vec3 } from "../math/geometry.js";
import type { ChunkBlock, Extent } from "./chunk-block.js";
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
export function extentAtRim({ block, extents }: ChunkBlock, place: number): Extent | undefined {
  const { minX, minZ } = block.range;
  const extent = { minY: Infinity, maxY: -Infinity };
  for (const { x, z } of [rimPoint(place), rimPoint(place + 1)]) {
    for (let corner = 0; corner < 4; corner++) {
      const [dx, dz] = [(corner & 1) * 2 * CHUNK_MARGIN, (corner >> 1) * 2 * CHUNK_MARGIN];
      const { minY, maxY } = extents[block.stackIndexOf(minX + x + dx, minZ + z + dz)];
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
  const isSolid = ({ x, z }: { x: number; z: number }, y: number): boolean =>
    block.isSolid(firstX + x, y, firstZ + z);
  const addSample = ({ x, y, z }: Vec3, normal: number): number => {
    const lean = (along: number): number => (y === foot ? flare(along, CHUNK_CELLS, 1) : along);
    const vertex = writer.addVertex(lean(x), y, lean(z), normal);
    if (Math.abs(y - block.levelAt(firstX + x, firstZ + z)) > OVERSHOOT)
      writer.dress(firstX + x, y, firstZ + z);
    return vertex;
  };
  const square = (from: number, to: number): Vec3[] => [
    { ...left, y: to },
    { ...left, y: from },
    { ...right, y: from },
    { ...right, y: to },
  ];

  let solidFrom = foot;
  let below = 2;
  for (let y = foot; y < top; y++) {
    const above = Number(isSolid(left, y + 1)) + Number(isSolid(right, y + 1));
    const solidCorners = below + above;
    below = above;
    if (solidCorners === 4) continue;
    if (solidFrom < y) writer.addFan(square(solidFrom, y).map((corner) => addSample(corner, UP)));
    solidFrom = y + 1;
    if (solidCorners === 0) continue;

    const corners = square(y, y + 1);
    const corner = (at: number): Vec3 => corners[at & 3];
    const isIn = (at: number): boolean => isSolid(corner(at), corner(at).y);
    for (let first = 1; first <= 4; first++) {
      if (!isIn(first) || isIn(first - 1)) continue;
      const outline = [writer.addCrossing(corner(first), corner(first - 1))];
      let at = first;
      for (; isIn(at); at++) outline.push(addSample(corner(at), writer.normalOf(outline[0])));
      writer.addFan([...outline, writer.addCrossing(corner(at - 1), corner(at))]);
    }
  }
}
