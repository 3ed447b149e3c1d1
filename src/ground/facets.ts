/** The triangles of one column of cells, and which parts of them `heightAt` finds. Places count from the cell's corner. */
import { clip, hasArea, sidesOf, subtract, type Side } from "../base/convex.js";
import { clamp, type Vec3 } from "../base/geometry.js";
import { turnOf, type Vec2 } from "../base/polygon.js";
import { BRICK_SIDE, columnIndex, PLANE_LIFT } from "./brick.js";
import { CELL_TRIANGLES } from "./cell.js";
import type { Ground } from "./ground.js";

/** Wound as the ground is, so that it turns above 0 if it is a floor and below 0 if it is a ceiling. */
export type Facet = readonly [Vec3, Vec3, Vec3];

export interface Column {
  readonly floors: readonly Facet[];
  readonly ceilings: readonly Facet[];
  /** How many of the floors, from the first, are the height grid's own. */
  readonly onGrid: number;
}

/** A convex part of a floor. */
export interface FloorPiece {
  readonly facet: Facet;
  readonly corners: readonly Vec2[];
}

/** Sheer walls, which cover nothing of the map, are left out. */
export function columnAt(ground: Ground, cellX: number, cellZ: number): Column {
  const { cellSize } = ground;
  const meshed = ground.meshedStackAt(Math.floor(cellX / BRICK_SIDE), Math.floor(cellZ / BRICK_SIDE));
  const column = columnIndex(cellX, cellZ);
  const [floors, ceilings]: Facet[][] = [[], []];
  if (!meshed?.opened[column]) {
    const { h00, h10, h01, h11 } = ground.cornersOf(cellX, cellZ);
    const heights = [h00, h10, h01, h11];
    const [a, b, c, d, e, f] = CELL_TRIANGLES.map(([x, z]) => {
      return { x: x * cellSize, y: heights[x + 2 * z], z: z * cellSize };
    });
    floors.push([a, b, c], [d, e, f]);
  }
  const onGrid = floors.length;
  if (!meshed) return { floors, ceilings, onGrid };

  const { positions, indices, columnStarts } = meshed;
  const cornerAt = (at: number): Vec3 => ({
    x: (positions[3 * indices[at]] - (column & 7)) * cellSize,
    y: positions[3 * indices[at] + 1] * cellSize + PLANE_LIFT,
    z: (positions[3 * indices[at] + 2] - (column >> 3)) * cellSize,
  });
  for (let at = columnStarts[column]; at < columnStarts[column + 1]; at += 3) {
    const facet: Facet = [cornerAt(at), cornerAt(at + 1), cornerAt(at + 2)];
    if (hasArea(facet)) (turnOf(...facet) > 0 ? floors : ceilings).push(facet);
  }
  return { floors, ceilings, onGrid };
}

/** The height of a facet's plane, also beyond its edges. */
export function planeHeight([a, b, c]: Facet, place: Vec2): number {
  return a.y + (turnOf(c, a, place) * (b.y - a.y) + turnOf(a, b, place) * (c.y - a.y)) / turnOf(a, b, c);
}

/** For a place on a facet. On one that is nearly sheer, rounding could carry the plane's height past its corners. */
export function heightOn(facet: Facet, place: Vec2): number {
  const [a, b, c] = facet;
  return clamp(planeHeight(facet, place), Math.min(a.y, b.y, c.y), Math.max(a.y, b.y, c.y));
}

/**
 * `heightAt` finds the floor that no ceiling parts from `belowY`. These are the places, each the common part of some sides,
 * where a ceiling does.
 */
function coversOf({ ceilings }: Column, floor: Facet, belowY: number): Side[][] {
  return ceilings.flatMap((ceiling) => {
    const sides = sidesOf(ceiling);
    const overFloor: Side = (place) => planeHeight(ceiling, place) - planeHeight(floor, place);
    const overEye: Side = (place) => planeHeight(ceiling, place) - belowY;
    const covers: Side[][] = [];
    if (ceiling.every(({ y }) => y <= belowY)) return [[...sides, overFloor]];
    if (ceiling.some(({ y }) => y <= belowY)) covers.push([...sides, overFloor, (place) => -overEye(place)]);
    covers.push([...sides, (place) => -overFloor(place), overEye]);
    return covers;
  });
}

/** Splits a convex polygon among the floors that `heightAt` finds under it. The pieces are wound as it is. */
export function floorPieces(column: Column, outline: readonly Vec2[], belowY: number): FloorPiece[] {
  return column.floors.flatMap((facet) => {
    const whole = sidesOf(facet).reduce(clip, outline);
    if (!hasArea(whole)) return [];
    return coversOf(column, facet, belowY)
      .reduce((pieces, cover) => pieces.flatMap((piece) => subtract(piece, cover)), [whole])
      .map((corners) => ({ facet, corners }));
  });
}
