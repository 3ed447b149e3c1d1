/**
 * The water over a chunk. It has the grid and the triangles of the ground, so the depth between its vertices is that of the drawn
 * bed, and comes to nothing exactly on the drawn shore.
 */
import { CELL_TRIANGLES } from "../../ground/cell.js";
import type { Terrain } from "../../terrain/terrain.js";
import { REACH, type WaterPlanes } from "../../terrain/water/planes.js";
import { CHUNK_CELLS, CHUNK_SIDE, GRID_INDICES, GRID_VERTICES } from "./chunk-layout.js";
import { sampleIndex, type ChunkSamples } from "./chunk-samples.js";

/** A ring of places around the chunk lets both sides of a border find the same level for a dry vertex. */
const SURVEY_SIDE = CHUNK_SIDE + 2;
/** In cells. A line passes no further than this from a vertex of each cell that it crosses. */
const LINE_REACH = 0.72;
/** Of a river that is drawn wider than it is. */
const DRAPED_DEPTH = 1.2;

/** The water of a wet chunk. Its arrays are its own, and are not reused. */
export interface ChunkWater {
  /** Local x, y and z of 65 × 65 vertices, from the chunk's origin. */
  readonly positions: Float32Array;
  /** Four numbers for each: the depth, which is below 0 on land; the flow along x and z in metres a second; and an opacity. */
  readonly states: Float32Array;
  /** The triangles of the cells that have a wet corner. */
  readonly indices: Uint16Array;
  /** The least local y of those triangles. */
  readonly minY: number;
  /** The greatest. */
  readonly maxY: number;
}

/** `lifts` is how much of each of the samples is sculpted. */
interface Bed {
  readonly samples: ChunkSamples;
  readonly lifts: Float32Array | undefined;
  readonly originY: number;
}

type Vertices = Pick<ChunkWater, "positions" | "states">;

function highestAround(level: Float32Array, at: number, stride: number): number {
  let highest = -Infinity;
  for (let row = at - stride; row <= at + stride; row += stride)
    highest = Math.max(highest, level[row - 1], level[row], level[row + 1]);
  return highest;
}

function fillVertices(terrain: Terrain, planes: WaterPlanes, { samples, lifts, originY }: Bed): Vertices {
  const [positions, states] = [3, 4].map((size) => new Float32Array(size * GRID_VERTICES));
  const { stride } = terrain.workspace;
  const { seaLevel } = terrain.waters;
  const { level, flowX, flowZ, offRiver, halfWidth } = planes;
  const cell = 2 * samples.spacing;
  const reach = LINE_REACH * cell;
  for (let row = 0, vertex = 0; row < CHUNK_SIDE; row++) {
    for (let column = 0; column < CHUNK_SIDE; column++, vertex++) {
      const at = (row + 1) * stride + column + 1;
      const sample = sampleIndex(2 * column, 2 * row);
      const ground = samples.heights[sample];
      const generated = ground - (lifts?.[sample] ?? 0);
      const isWet = level[at] > generated;
      let y = isWet || level[at] > seaLevel ? level[at] : highestAround(level, at, stride);
      if (y === -Infinity) y = generated;
      let depth = isWet ? y - ground : -Math.abs(y - generated);
      let opacity = 1;
      // A river that would slip between the vertices is laid on the ground instead, as much fainter as it is wider.
      const isStill = isWet && (level[at] === seaLevel || (flowX[at] === 0 && flowZ[at] === 0));
      if (offRiver[at] < Infinity && halfWidth[at] < reach && !isStill) {
        y = isWet ? y : generated;
        depth = y - ground + DRAPED_DEPTH * (1 - offRiver[at] / reach);
        if (!isWet && offRiver[at] >= reach) depth = Math.min(depth, 0);
        // Where cells are wider still, it would show as a row of dots.
        opacity = reach > REACH ? 0 : Math.min((1.5 * halfWidth[at]) / reach, 1);
      }
      positions[3 * vertex] = column * cell;
      positions[3 * vertex + 1] = y - originY;
      positions[3 * vertex + 2] = row * cell;
      states[4 * vertex] = depth;
      states[4 * vertex + 1] = flowX[at];
      states[4 * vertex + 2] = flowZ[at];
      states[4 * vertex + 3] = opacity;
    }
  }
  return { positions, states };
}

function joinWetCells({ positions, states }: Vertices): ChunkWater | undefined {
  const indices = new Uint16Array(GRID_INDICES);
  const corners = CELL_TRIANGLES.map(([x, z]) => z * CHUNK_SIDE + x);
  const isWet = (vertex: number): boolean => states[4 * vertex] > 0 && states[4 * vertex + 3] > 0;
  let [count, minY, maxY] = [0, Infinity, -Infinity];
  for (let row = 0; row < CHUNK_CELLS; row++) {
    for (let at = row * CHUNK_SIDE; at < row * CHUNK_SIDE + CHUNK_CELLS; at++) {
      if (!isWet(at) && !isWet(at + 1) && !isWet(at + CHUNK_SIDE) && !isWet(at + CHUNK_SIDE + 1)) continue;
      for (const corner of corners) {
        const y = positions[3 * (indices[count++] = at + corner) + 1];
        if (y < minY) minY = y;
        if (y > maxY) maxY = y;
      }
    }
  }
  return count > 0 ? { positions, states, indices: indices.subarray(0, count), minY, maxY } : undefined;
}

/** Undefined for a dry chunk. */
export function meshWater(terrain: Terrain, bed: Bed): ChunkWater | undefined {
  const { workspace, waters } = terrain;
  if (waters.isEmpty) return undefined;
  const { x, z, spacing, heights } = bed.samples;
  const cell = 2 * spacing;
  workspace.useGrid({ x: x - cell, z: z - cell, columns: SURVEY_SIDE, rows: SURVEY_SIDE, spacing: cell });
  // Only `shore` depends on the heights, and it is not read here.
  const planes = terrain.fromAfar(bed.samples.coarseness, () => waters.survey(workspace, workspace.height));

  let mayBeWet = false;
  for (let row = 0; row < CHUNK_SIDE && !mayBeWet; row++) {
    for (let column = 0, at = (row + 1) * workspace.stride + 1; column < CHUNK_SIDE; column++, at++) {
      const sample = sampleIndex(2 * column, 2 * row);
      mayBeWet ||=
        planes.level[at] > heights[sample] - (bed.lifts?.[sample] ?? 0) || planes.offRiver[at] < cell;
    }
  }
  return mayBeWet ? joinWetCells(fillVertices(terrain, planes, bed)) : undefined;
}
