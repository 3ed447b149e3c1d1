/** The `counts` sampler. A point is named by its cell and its number there, so changing one cell leaves the others alone. */
import type * as v from "valibot";
import { WorldError } from "../../base/errors.js";
import { isInArea } from "../../base/geometry.js";
import { hashToUnit, mixHash } from "../../base/hash.js";
import { integerIn, listOf, volumeCoordinate } from "../../base/schema.js";
import { nodeOf, type NodeContext, type NodeRunner } from "../scatter/node.js";
import { spacingSchema } from "../scatter/nodes/samplers.js";
import type { Planned, Planning } from "../scatter/planning.js";
import { PointWriter } from "../scatter/points.js";
import { evenPair } from "./triangles.js";

const MAX_POINTS = 1_000_000;
const MAX_SIDE = 1024;

/** Makes a whole number of points in each cell of a painted grid. */
export const countsSchema = nodeOf("counts", {
  /** Of the grid's corner with the least x and z. */
  x: volumeCoordinate(),
  /** Of that corner. */
  z: volumeCoordinate(),
  /** The side of a cell. */
  spacing: spacingSchema,
  /** A list of counts along +x, for each row along +z. */
  rows: listOf(listOf(integerIn(0, 4096), 1, MAX_SIDE), 1, MAX_SIDE),
});

type CountsNode = v.InferOutput<typeof countsSchema>;

/** For a sampler whose points are all in its definition. */
export function checkTotal(total: number, { path }: Planning): void {
  if (total <= MAX_POINTS) return;
  throw new WorldError(
    "limit-exceeded",
    `The node ${JSON.stringify(path)} would make about ${Math.round(total)} points, and the limit is ${MAX_POINTS}.`,
  );
}

export function planCounts({ spacing, rows }: CountsNode, planning: Planning): Planned {
  const total = rows.reduce((sum, row) => row.reduce((a, b) => a + b, sum), 0);
  const most = Math.max(...rows.map((row) => Math.max(...row)));
  checkTotal(total, planning);
  planning.addSampler(spacing, 2 * spacing);
  Object.assign(planning.flow, { density: most / (spacing * spacing), total });
  return {};
}

export function compileCounts({ x, z, spacing, rows }: CountsNode, context: NodeContext): NodeRunner {
  const stream = context.stream("places");
  const firstOf = (least: number): number => Math.max(Math.floor(least / spacing) - 1, 0);
  return function* (_, { area }) {
    const writer = new PointWriter(context.origin);
    for (let row = firstOf(area.minZ - z); row < rows.length && z + row * spacing <= area.maxZ; row++) {
      const end = Math.min(rows[row].length, (area.maxX - x) / spacing + 1);
      for (let column = firstOf(area.minX - x); column < end; column++) {
        const cell = { x: Math.round(x / spacing) + column, z: Math.round(z / spacing) + row };
        const hash = mixHash(mixHash(stream, cell.x), cell.z);
        for (let birth = 0; birth < rows[row][column]; birth++) {
          const [u, w] = evenPair(hash, birth);
          const [atX, atZ] = [x + (column + u) * spacing, z + (row + w) * spacing];
          if (isInArea(atX, atZ, area))
            writer.add(atX, atZ, cell, birth, hashToUnit(mixHash(hash, birth + 2)));
        }
      }
      yield;
    }
    return writer.finish();
  };
}
