/**
 * Dart throwing (Cook, "Stochastic Sampling in Computer Graphics", 1986) on an endless plane. Every cell throws an endless
 * sequence of darts, all cells take turns, and a dart stays unless an earlier one that stayed lies too near. More density
 * only throws for longer, so it adds points and moves none.
 */
import * as v from "valibot";
import { growArea, type Area } from "../../math/geometry.js";
import { hashToUnit, mixHash } from "../../math/hash.js";
import { nodeOf, type NodeContext, type NodeRunner } from "../node.js";
import { isInArea, PointWriter, type Points, type Query } from "../points.js";
import {
  CELL_AREA,
  cellsUnder,
  densitySchema,
  POINTS_PER_STEP,
  SAMPLER_CELL,
  spacingSchema,
} from "./samplers.js";

/** Darts per disc of half the spacing. Past this, nearly all are wasted. */
const MAX_THROWS = 1.5;
/** In spacings. A dart's fate seldom hangs on any further away. */
export const FIRST_MARGIN = 4;

export const blueNoiseSchema = nodeOf("blueNoise", {
  /** No two points are nearer. */
  spacing: spacingSchema,
  /** Default, and at most: about one point per twice the spacing's square. */
  density: v.optional(densitySchema),
});

type BlueNoise = Pick<v.InferOutput<typeof blueNoiseSchema>, "spacing" | "density">;

/** Darts per square metre, and the points that they leave. Of t darts per disc, close to t / (1 + 2t) stay. */
export function dartsOf({ spacing, density = Infinity }: BlueNoise) {
  const disc = (Math.PI * spacing * spacing) / 4;
  const staying = (darts: number): number => darts / (1 + 2 * darts * disc);
  const points = Math.min(density, staying(MAX_THROWS / disc));
  const throwing = (stay: number): number => stay / (1 - 2 * stay * disc);
  return { points, staying, throwing };
}

const [GONE, IN_DOUBT, STAYS] = [0, 1, 2];

/** The darts that stay or may stay, in buckets no smaller than the spacing. */
class Board {
  readonly #area: Area;
  /** Darts outside the area are unknown, so a dart outside this may have lost to one. */
  readonly #sure: Area;
  readonly #square: number;
  readonly #perMetre: number;
  readonly #columns: number;
  readonly #heads: Int32Array;
  /** x, z, fate, and where the next dart of the bucket starts. No dart starts at 0. */
  readonly #darts: number[] = [0.5];

  constructor(area: Area, spacing: number, dartsPerSquareMetre: number) {
    this.#area = area;
    this.#sure = growArea(area, -spacing);
    this.#square = spacing * spacing;
    this.#perMetre = Math.min(0.999 / spacing, Math.sqrt(dartsPerSquareMetre));
    this.#columns = Math.ceil((area.maxX - area.minX) * this.#perMetre) + 3;
    this.#heads = new Int32Array(this.#columns * (Math.ceil((area.maxZ - area.minZ) * this.#perMetre) + 3));
  }

  throw(x: number, z: number): number {
    const [darts, heads, columns] = [this.#darts, this.#heads, this.#columns];
    const corner =
      (((z - this.#area.minZ) * this.#perMetre) | 0) * columns +
      (((x - this.#area.minX) * this.#perMetre) | 0);
    let fate = isInArea(x, z, this.#sure) ? STAYS : IN_DOUBT;
    for (let row = corner; row <= corner + 2 * columns; row += columns) {
      for (let bucket = row; bucket < row + 3; bucket++) {
        for (let at = heads[bucket]; at !== 0; at = darts[at + 3] | 0) {
          const dx = darts[at] - x;
          const dz = darts[at + 1] - z;
          if (dx * dx + dz * dz >= this.#square) continue;
          if (darts[at + 2] === STAYS) return GONE;
          fate = IN_DOUBT;
        }
      }
    }
    const own = corner + columns + 1;
    heads[own] = darts.push(x, z, fate, heads[own]) - 4;
    return fate;
  }
}

/** Nothing if some point's fate hangs on darts beyond the margin. */
function* throwDarts(
  node: BlueNoise,
  context: NodeContext,
  { area, minRank, maxRank }: Query,
  margin: number,
): Generator<void, Points | undefined> {
  const { points, staying, throwing } = dartsOf(node);
  const wide = growArea(area, margin);
  // A little past the last rank, whatever the rounding.
  const turns = throwing(points * maxRank) * CELL_AREA * (1 + 1e-9);
  const board = new Board(wide, node.spacing, turns / CELL_AREA);
  const writer = new PointWriter(context.origin);
  const cells = [];
  let work = 0;
  for (const cell of cellsUnder(wide, SAMPLER_CELL, context.stream("places"))) {
    if (hashToUnit(cell.hash) < turns) cells.push(cell);
    if (++work % POINTS_PER_STEP === 0) yield;
  }
  // The sort is stable, so equal hashes keep an order that is the same for every area.
  cells.sort((a, b) => (a.hash >>> 0) - (b.hash >>> 0));

  for (let ordinal = 0; ordinal < turns; ordinal++) {
    for (let turn = 0; turn < cells.length; turn++) {
      if (++work % POINTS_PER_STEP === 0) yield;
      const cell = cells[turn];
      const time = ordinal + hashToUnit(cell.hash);
      if (time >= turns) break;
      const x = (cell.x + hashToUnit(mixHash(cell.hash, 2 * ordinal))) * SAMPLER_CELL;
      if (x < wide.minX || x >= wide.maxX) continue;
      const z = (cell.z + hashToUnit(mixHash(cell.hash, 2 * ordinal + 1))) * SAMPLER_CELL;
      if (z < wide.minZ || z >= wide.maxZ) continue;
      const fate = board.throw(x, z);
      if (fate === GONE || !isInArea(x, z, area)) continue;
      if (fate === IN_DOUBT) return undefined;
      const rank = staying(time / CELL_AREA) / points;
      if (rank >= minRank) writer.add(x, z, cell, ordinal, rank);
    }
  }
  return writer.finish();
}

export function compileBlueNoise(node: BlueNoise, context: NodeContext): NodeRunner {
  return function* (_, query) {
    for (let margin = FIRST_MARGIN * node.spacing; ; margin *= 1.5) {
      const points = yield* throwDarts(node, context, query, margin);
      if (points) return points;
    }
  };
}
