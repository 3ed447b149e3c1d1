/** The `surface` sampler. A point is named by its cell of the map, and its rank among that cell's points. */
import * as v from "valibot";
import { squareOf, touches, type Vec3 } from "../../base/geometry.js";
import { mixHash } from "../../base/hash.js";
import { numberIn } from "../../base/schema.js";
import { checkTotal } from "./counts.js";
import { nodeOf, type NodeContext, type NodeRunner } from "../scatter/node.js";
import { CELL_AREA, densitySchema, POINTS_PER_STEP, SAMPLER_CELL } from "../scatter/nodes/samplers.js";
import type { Planned, Planning } from "../scatter/planning.js";
import { PointWriter, Points } from "../scatter/points.js";
import { onSpots } from "./frames.js";
import { listTriangles, meshSchema } from "./triangles.js";

/** Makes points on the triangles of a mesh. */
export const surfaceSchema = nodeOf("surface", {
  /** Up to 100,000 triangles. */
  mesh: meshSchema,
  /** Points per square metre of the mesh. */
  density: densitySchema,
  /** How far each point leans square to its triangle. At 0 it stands upright, or hangs straight down from an underside. */
  align: v.optional(numberIn(0, 1), 1),
});

type SurfaceNode = v.InferOutput<typeof surfaceSchema>;

interface Cell {
  readonly x: number;
  readonly z: number;
  readonly darts: { readonly rank: number; readonly point: Vec3; readonly normal: Vec3 }[];
}

function cellOf({ x, z }: Vec3): { key: string; x: number; z: number } {
  const [column, row] = [Math.floor(x / SAMPLER_CELL) + 0, Math.floor(z / SAMPLER_CELL) + 0];
  return { key: `${column} ${row}`, x: column, z: row };
}

export function planSurface({ mesh, density }: SurfaceNode, planning: Planning): Planned {
  const areas = new Map<string, number>();
  let [total, fullest] = [0, 0];
  for (const { corners, area } of listTriangles(mesh)) {
    const { key } = cellOf(corners[0]);
    areas.set(key, (areas.get(key) ?? 0) + Math.min(area, CELL_AREA));
    fullest = Math.max(fullest, areas.get(key) ?? 0);
    total += area * density;
  }
  checkTotal(total, planning);
  planning.addSampler(SAMPLER_CELL, 0);
  Object.assign(planning.flow, { density: (density * fullest) / CELL_AREA, total, isAloft: true });
  return {};
}

/** All points are made at once, since one triangle may cross any number of cells. */
function* sampleCells(node: SurfaceNode, context: NodeContext): Generator<undefined, [Cell, Points][]> {
  const cells = new Map<string, Cell>();
  const stream = context.stream("places");
  let work = 0;
  for (const [index, triangle] of listTriangles(node.mesh).entries()) {
    for (const { rank, point } of triangle.darts(mixHash(stream, index), node.density)) {
      const { key, x, z } = cellOf(point);
      const cell = cells.get(key) ?? { x, z, darts: [] };
      cells.set(key, cell);
      cell.darts.push({ rank, point, normal: triangle.normal });
      if (++work % POINTS_PER_STEP === 0) yield;
    }
    if (++work % POINTS_PER_STEP === 0) yield;
  }
  const sampled: [Cell, Points][] = [];
  for (const cell of cells.values()) {
    const darts = cell.darts.splice(0).sort((a, b) => a.rank - b.rank);
    const writer = new PointWriter(context.origin, darts.length);
    darts.forEach(({ point, rank }, ordinal) => writer.add(point.x, point.z, cell, ordinal, rank));
    const spots = darts.map(({ point, normal }) => ({ y: point.y, normal }));
    sampled.push([cell, onSpots(writer.finish(), spots, node.align)]);
    yield;
  }
  return sampled;
}

export function compileSurface(node: SurfaceNode, context: NodeContext): NodeRunner {
  let cells: [Cell, Points][] | undefined;
  return function* (_, query) {
    cells ??= yield* sampleCells(node, context);
    const near = cells.filter(([{ x, z }]) => touches(squareOf(x, z, SAMPLER_CELL), query.area));
    const none = new PointWriter(context.origin).finish();
    return Points.concat([none, ...near.map(([, points]) => points.within(query))]);
  };
}
