/** Nodes that make points. A point is named by its cell and its place in that cell's endless sequence. */
import * as v from "valibot";
import { growArea, isInArea, type Area } from "../../../base/geometry.js";
import { hashToUnit, mixHash } from "../../../base/hash.js";
import { numberIn } from "../../../base/schema.js";
import { nodeOf, type NodeContext, type NodeRunner } from "../node.js";
import { PointWriter, type Origin, type Points, type Query } from "../points.js";

/** The side of the cells of the samplers that have a density. It never changes, so no density renames a point. */
export const SAMPLER_CELL = 32;
export const CELL_AREA = SAMPLER_CELL * SAMPLER_CELL;
export const POINTS_PER_STEP = 2048;

/** Room is made for this many times the points that a sampler expects. */
export const SPARE_ROOM = 1.1;

export function sizeOf({ minX, minZ, maxX, maxZ }: Area): number {
  return (maxX - minX) * (maxZ - minZ);
}

export const spacingSchema = numberIn(1 / 16, 2048);
export const densitySchema = numberIn(0, 256, "a number of points per square metre, from 0 to 256");

/** Makes one point in each cell of a square grid. */
export const gridSchema = nodeOf("grid", {
  /** The side of a cell. */
  spacing: spacingSchema,
  /** How far each point strays from the middle of its cell: at 1, to anywhere in it. */
  jitter: v.optional(numberIn(0, 1), 0),
});

/** Makes an even spread of points. */
export const jitterSchema = nodeOf("jitter", {
  /** Points per square metre. */
  density: densitySchema,
});

export interface Cell {
  readonly x: number;
  readonly z: number;
  readonly hash: number;
}

export function* cellsUnder(area: Area, size: number, stream: number): Generator<Cell> {
  for (let z = Math.floor(area.minZ / size); z * size < area.maxZ; z++) {
    for (let x = Math.floor(area.minX / size); x * size < area.maxX; x++) {
      yield { x: x + 0, z: z + 0, hash: mixHash(mixHash(stream, x), z) };
    }
  }
}

export function compileGrid(
  { spacing, jitter }: v.InferOutput<typeof gridSchema>,
  context: NodeContext,
): NodeRunner {
  const stream = context.stream("places");
  return function* (_, { area }) {
    const writer = new PointWriter(context.origin);
    let work = 0;
    // Rounding may put a point that lies on its cell's edge into the next cell.
    for (const cell of cellsUnder(growArea(area, spacing / 1024), spacing, stream)) {
      const stray = (axis: number): number => 0.5 + jitter * (hashToUnit(mixHash(cell.hash, axis)) - 0.5);
      writer.add(
        (cell.x + stray(0)) * spacing,
        (cell.z + stray(1)) * spacing,
        cell,
        0,
        hashToUnit(cell.hash),
      );
      if (++work % POINTS_PER_STEP === 0) yield;
    }
    return writer.finish();
  };
}

function reverseBits(value: number): number {
  let bits = ((value >>> 1) & 0x55555555) | ((value & 0x55555555) << 1);
  bits = ((bits >>> 2) & 0x33333333) | ((bits & 0x33333333) << 2);
  bits = ((bits >>> 4) & 0x0f0f0f0f) | ((bits & 0x0f0f0f0f) << 4);
  bits = ((bits >>> 8) & 0x00ff00ff) | ((bits & 0x00ff00ff) << 8);
  return (bits >>> 16) | (bits << 16);
}

/** The digits of the second dimension of Sobol's sequence, lowest first: Pascal's triangle modulo 2. */
function pascal(ordinal: number): number {
  let bits = ordinal ^ ((ordinal >>> 1) & 0x55555555);
  bits ^= (bits >>> 2) & 0x33333333;
  bits ^= (bits >>> 4) & 0x0f0f0f0f;
  bits ^= (bits >>> 8) & 0x00ff00ff;
  return bits ^ (bits >>> 16);
}

/** Owen's scrambling: each digit is flipped by a hash of those before it, which keeps the strata. */
function scramble(digits: number, seed: number): number {
  let bits = digits + seed;
  bits ^= Math.imul(bits, 0x2c1b3c6e);
  bits = Math.imul(bits, (seed >>> 15) | 1);
  bits ^= Math.imul(bits, 0x9e3779b2);
  bits ^= Math.imul(bits, 0x85ebca74);
  return hashToUnit(reverseBits(bits));
}

/**
 * A scrambled Sobol sequence in each cell, as in Burley, "Practical Hash-based Owen Scrambling" (2020). Its first 4ⁿ points
 * are a jittered grid for every n, so it is even at any density.
 */
export function* jitterPoints(
  density: number,
  stream: number,
  origin: Origin,
  { area, minRank, maxRank }: Query,
): Generator<undefined, Points> {
  const perCell = density * CELL_AREA;
  const writer = new PointWriter(origin, SPARE_ROOM * density * (maxRank - minRank) * sizeOf(area));
  let work = 0;
  for (const cell of cellsUnder(area, SAMPLER_CELL, stream)) {
    const [delay, seedX, seedZ] = [hashToUnit(cell.hash), mixHash(cell.hash, 0), mixHash(cell.hash, 1)];
    for (let ordinal = Math.max(Math.floor(minRank * perCell) - 1, 0); ; ordinal++) {
      if (++work % POINTS_PER_STEP === 0) yield;
      const rank = (ordinal + delay) / perCell;
      if (!(rank < maxRank)) break;
      const x = (cell.x + scramble(ordinal, seedX)) * SAMPLER_CELL;
      const z = (cell.z + scramble(pascal(ordinal), seedZ)) * SAMPLER_CELL;
      if (rank >= minRank && isInArea(x, z, area)) writer.add(x, z, cell, ordinal, rank);
    }
  }
  return writer.finish();
}

export function compileJitter(
  { density }: v.InferOutput<typeof jitterSchema>,
  context: NodeContext,
): NodeRunner {
  const stream = context.stream("places");
  return (_, query) => jitterPoints(density, stream, context.origin, query);
}
