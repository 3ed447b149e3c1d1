/**
 * A fill with an angle of repose. Soil is laid in thin layers, always on the column that lies furthest under a cone around the
 * place where it is poured. So it runs into hollows first, stops at walls, and piles up at the cone's slope.
 */
import { along, areaAround, lengthOf, type Vec3 } from "../../base/geometry.js";
import { cosine, tangentOf } from "../../base/portable.js";
import type { Capsule, Roughness } from "../../base/solids.js";
import {
  BAND_CELLS,
  fillSample,
  MATERIAL,
  PLANE_LIFT,
  sampleIndexInBrick,
  toSteps,
} from "../../ground/brick.js";
import { clearanceOver } from "../../ground/brushes/footprint.js";
import { Draft } from "../../ground/draft.js";
import { HEAP_RADII } from "../../ground/edit-limits.js";
import type { Ground } from "../../ground/ground.js";
import { rangeOf } from "./tiles.js";

/** Layers to a radius. The last is always finished, which adds up to 5% to the volume of a heap on level ground. */
const LAYERS = 64;
/** In radii. Beyond this the cone grows ever steeper, so that soil comes to rest on any slope before `HEAP_RADII`. */
const FREE_RUN = 8;
/** In radii: how round the tip is. */
const TIP = 0.25;
/** In radii, between the heaps along a line. */
const SPACING = 0.5;

export interface Soil {
  readonly repose: number;
  readonly material: number;
  readonly roughness: Roughness | undefined;
}

interface Column {
  /** On the lattice. */
  readonly x: number;
  readonly z: number;
  /** The height of the ground under the heap. */
  readonly floor: number;
  /** How far the cone lies under its tip here. */
  readonly drop: number;
  /** The height of the tip of the cone that the soil reaches up to, in layers. */
  layer: number;
  hasSoil: boolean;
}

/** The columns that get soil, and those around them. */
function spread(ground: Ground, center: Vec3, radius: number, { repose, roughness }: Soil): Column[] {
  const { cellSize } = ground;
  const [slope, thickness, tip] = [tangentOf(repose), radius / LAYERS, TIP * radius];
  const [middleX, middleZ] = [Math.round(center.x / cellSize), Math.round(center.z / cellSize)];
  const reach = Math.floor((HEAP_RADII * radius) / cellSize);
  const clearance = clearanceOver(ground, areaAround(middleX, middleZ, reach));
  const columns = new Map<number, Column>();
  const byLayer = new Map<number, Column[]>();
  let lowest = Infinity;

  const enqueue = (column: Column): void => {
    if (!byLayer.get(column.layer)?.push(column)) byLayer.set(column.layer, [column]);
    lowest = Math.min(lowest, column.layer);
  };
  const visit = (x: number, z: number, belowY: number): void => {
    const key = (z - middleZ) * (2 * reach + 3) + x - middleX;
    if (columns.has(key) || Math.max(Math.abs(x - middleX), Math.abs(z - middleZ)) >= reach) return;
    if ((clearance?.(x, z) ?? 1) < 1) return;
    const [dx, dz] = [x * cellSize - center.x, z * cellSize - center.z];
    const distance = Math.sqrt(dx * dx + dz * dz);
    const beyond = Math.max(distance / radius - FREE_RUN, 0);
    const drop =
      slope * (distance < tip ? (distance * distance + tip * tip) / (2 * tip) : distance) +
      beyond * beyond * radius +
      (slope * (roughness?.at(x * cellSize, 0, z * cellSize) ?? 0)) / 2;
    const floor = ground.heightAt(x * cellSize, z * cellSize, belowY);
    const column = { x, z, floor, drop, layer: Math.floor((floor + drop) / thickness), hasSoil: false };
    columns.set(key, column);
    enqueue(column);
  };
  const visitAround = (x: number, z: number, belowY: number): void => {
    visit(x - 1, z, belowY);
    visit(x + 1, z, belowY);
    visit(x, z - 1, belowY);
    visit(x, z + 1, belowY);
  };

  // A point on a wall or a roof may lie just inside it, and must not put the soil on top of the hill.
  visit(middleX, middleZ, center.y - cellSize / 2);
  visitAround(middleX, middleZ, center.y - cellSize / 2);
  let left = ((2 / 3) * Math.PI * radius * radius * radius) / (cellSize * cellSize);
  while (lowest < Infinity && left > 0) {
    const layer = byLayer.get(lowest) ?? [];
    byLayer.delete(lowest++);
    for (const column of layer) {
      const height = ++column.layer * thickness - column.drop;
      left -= Math.min(thickness, height - column.floor);
      enqueue(column);
      if (!column.hasSoil) visitAround(column.x, column.z, height);
      column.hasSoil = true;
    }
  }
  return [...columns.values()].filter(({ hasSoil }) => hasSoil);
}

function lay(ground: Ground, columns: readonly Column[], radius: number, { repose, material }: Soil): Ground {
  if (columns.length === 0) return ground;
  const { cellSize } = ground;
  const upright = cosine(repose);
  const toLevel = (height: number): number => (height - PLANE_LIFT) / cellSize;
  const draft = new Draft(ground, rangeOf(columns));
  for (const { x, z, floor, drop, layer } of columns) {
    const top = toLevel((layer * radius) / LAYERS - drop);
    for (let y = Math.floor(toLevel(floor)); (y - top) * upright < BAND_CELLS; y++) {
      const [brick, at] = [draft.brickAt(x, y, z), sampleIndexInBrick(x, y, z)];
      if (y < top && !draft.block.isSolid(x, y, z)) brick[MATERIAL + at] = material + 1;
      fillSample(brick, at, toSteps((y - top) * upright));
    }
  }
  return draft.finish();
}

/** Pours heaps along a line, each with the volume of half the brush's ball. Each lies on `start`, so they never add up. */
export function pour(start: Ground, ground: Ground, line: Capsule, soil: Soil): Ground {
  const { from, along: way, radius } = line;
  const gaps = Math.ceil(lengthOf(way.x, way.y, way.z) / (SPACING * radius));
  for (let heap = 0; heap <= gaps; heap++)
    ground = lay(ground, spread(start, along(from, way, heap / (gaps || 1)), radius, soil), radius, soil);
  return ground;
}
