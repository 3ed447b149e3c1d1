/** Where the ground may be edited. */
import { distanceToPolygon, polygonOf, type Vec2 } from "../base/polygon.js";
import { cosine, sine } from "../base/portable.js";
import { listOf } from "../base/schema.js";
import type { Area } from "../base/geometry.js";

const MAX_POLYGONS = 1024;
const MAX_CORNERS = 1024;

/** Past this many cells from any border, a brush acts in full. */
const CLEAR = 8;
/** A column moves the four cells around it, which reach √2 cells from it. */
const MARGIN_CELLS = 1.5;

/** With that margin, and the band of the fields, more clearance than this changes nothing. */
const FULL_CELLS = 4.5;
const RING_PROBES = 16;

export const polygonsSchema = listOf(polygonOf(MAX_CORNERS), 0, MAX_POLYGONS);

export interface Zones {
  /** Default: everywhere. */
  readonly editable?: readonly (readonly Vec2[])[];
  readonly protected?: readonly (readonly Vec2[])[];
}

/** For a thing that stands at one point. A border counts as part of its polygon. */
export function mayChangeAt(zones: Zones, { x, z }: Vec2): boolean {
  const holds = (polygon: readonly Vec2[]): boolean => distanceToPolygon(x, z, polygon) <= 0;
  return (zones.editable?.some(holds) ?? true) && !zones.protected?.some(holds);
}

/** How many cells a lattice column lies inside the ground that may change; below zero it must stay as it is. */
export type Clearance = (column: number, row: number) => number;

/** Where polygons meet, each one's own border is no border. So rings are tried, from what one alone allows outward. */
function reachInUnion(
  polygons: readonly (readonly Vec2[])[],
  x: number,
  z: number,
  alone: number,
  cellSize: number,
): number {
  const isCovered = (radius: number): boolean => {
    for (let probe = 0; probe < RING_PROBES; probe++) {
      const angle = (2 * Math.PI * probe) / RING_PROBES;
      const [probeX, probeZ] = [x + radius * cosine(angle), z + radius * sine(angle)];
      if (polygons.every((polygon) => distanceToPolygon(probeX, probeZ, polygon) > 1e-9)) return false;
    }
    return true;
  };
  let reach = alone;
  // The step beyond what is granted covers a corner that pokes in between two probes.
  while (reach < FULL_CELLS * cellSize && isCovered(reach + cellSize)) reach += cellSize / 2;
  return reach;
}

/** For columns within `area`, which is in metres. Undefined where no border comes near. */
export function clearanceIn(zones: Zones, area: Area, cellSize: number): Clearance | undefined {
  const [x, z] = [(area.minX + area.maxX) / 2, (area.minZ + area.maxZ) / 2];
  const reach = (area.maxX - area.minX + area.maxZ - area.minZ) / 2 + CLEAR * cellSize;
  const isNear = (polygon: readonly Vec2[]): boolean => distanceToPolygon(x, z, polygon) < reach;
  const editable = zones.editable?.filter(isNear);
  const guarded = zones.protected?.filter(isNear) ?? [];
  if (!editable && guarded.length === 0) return undefined;

  return (column, row) => {
    let inside = editable ? -Infinity : Infinity;
    for (const polygon of editable ?? [])
      inside = Math.max(inside, -distanceToPolygon(column * cellSize, row * cellSize, polygon));
    if (editable && editable.length > 1 && inside > -1e-9)
      inside = reachInUnion(editable, column * cellSize, row * cellSize, inside, cellSize);
    for (const polygon of guarded)
      inside = Math.min(inside, distanceToPolygon(column * cellSize, row * cellSize, polygon));
    return inside / cellSize - MARGIN_CELLS;
  };
}
