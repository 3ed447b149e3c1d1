/**
 * Dart throwing (Cook, "Stochastic Sampling in Computer Graphics", 1986) on an endless plane. Every cell throws an endless
 * sequence of darts, all cells take turns, and a dart stays unless an earlier one that stayed lies too near. More density
 * only throws for longer, so it adds points and moves none.
 */
import * as v from "valibot";
import { grown } from "../../../ground/surface.js";
import { growArea, isInArea, type Area } from "../../../base/geometry.js";
import { hashToUnit, mixHash } from "../../../base/hash.js";
import { nodeOf, type NodeContext, type NodeRunner } from "../node.js";
import { PointWriter, type Points, type Query } from "../points.js";
import {
  CELL_AREA,
  cellsUnder,
  sizeOf,
  SPARE_ROOM,
  densitySchema,
  POINTS_PER_STEP,
  SAMPLER_CELL,
  spacingSchema,
  type Cell,
} from "./samplers.js";

/** Darts per disc of half the spacing. Past this, nearly all are wasted. */
const MAX_THROWS = 1.5;
/** In spacings. A dart's fate seldom hangs on any further away. */
export const FIRST_MARGIN = 4;

/** Darts fall all over their area. In a wider one, reading the ground in that order would empty every cache, such as an archive's. */
const WIDEST_UNSORTED = 256;

/** Makes points that keep apart and show no pattern. */
export const blueNoiseSchema = nodeOf("blueNoise", {
  /** No two points are nearer. */
  spacing: spacingSchema,
  /** Points per square metre. Default, and at most: about 0.47 / spacing². */
  density: v.optional(densitySchema),
});

type BlueNoise = Pick<v.InferOutput<typeof blueNoiseSchema>, "spacing" | "density">;

/** The points that so many darts leave, both per square metre. Of t darts per disc, close to t / (1 + 2t) stay. */
function staying(darts: number, disc: number): number {
  return darts / (1 + 2 * darts * disc);
}

/** A node's points per square metre, and the darts that any number of them takes. */
export function dartsOf({ spacing, density = Infinity }: BlueNoise) {
  const disc = (Math.PI * spacing * spacing) / 4;
  const points = Math.min(density, staying(MAX_THROWS / disc, disc));
  const throwing = (stay: number): number => stay / (1 - 2 * stay * disc);
  return { points, disc, throwing };
}

/** Flipping it sorts hashes as the fractions that they stand for. */
const SIGN = 1 << 31;
const GONE = 0;
const IN_DOUBT = 1;
const STAYS = 2;
/** x, z and fate. */
const DART_FLOATS = 3;

/** The darts of an area that stay or may stay, in buckets no smaller than the spacing. */
class Board {
  readonly #minX: number;
  readonly #minZ: number;
  readonly #width: number;
  readonly #depth: number;
  readonly #spacing: number;
  readonly #perMetre: number;
  readonly #columns: number;
  /** From a bucket to itself and its neighbours, the likeliest to hold a rival first. */
  readonly #steps: Int32Array;
  /** The last dart of each bucket, and the one before each dart. They count from 1. */
  readonly #heads: Int32Array;
  #links: Int32Array;
  #darts: Float64Array;
  #count = 0;

  constructor(
    { minX, minZ, maxX, maxZ }: Area,
    spacing: number,
    dartsPerSquareMetre: number,
    expected: number,
  ) {
    this.#links = new Int32Array(256 + Math.ceil(expected));
    this.#darts = new Float64Array(this.#links.length * DART_FLOATS);
    this.#minX = minX;
    this.#minZ = minZ;
    this.#width = maxX - minX;
    this.#depth = maxZ - minZ;
    this.#spacing = spacing;
    this.#perMetre = Math.min(0.999 / spacing, Math.sqrt(dartsPerSquareMetre));
    const row = (this.#columns = Math.ceil(this.#width * this.#perMetre) + 3);
    this.#steps = Int32Array.of(0, -1, 1, -row, row, -row - 1, 1 - row, row - 1, row + 1);
    this.#heads = new Int32Array(row * (Math.ceil(this.#depth * this.#perMetre) + 3));
  }

  /** A dart outside the area is unknown, so one near its edge may have lost to such a dart. */
  throw(x: number, z: number): number {
    const across = x - this.#minX;
    const down = z - this.#minZ;
    if (across < 0 || down < 0 || across >= this.#width || down >= this.#depth) return GONE;
    const darts = this.#darts;
    const square = this.#spacing * this.#spacing;
    const bucket = (((down * this.#perMetre) | 0) + 1) * this.#columns + ((across * this.#perMetre) | 0) + 1;
    let fate = STAYS;
    for (let step = 0; step < 9; step++) {
      for (let dart = this.#heads[bucket + this.#steps[step]]; dart !== 0; dart = this.#links[dart]) {
        const dx = darts[dart * DART_FLOATS] - x;
        const dz = darts[dart * DART_FLOATS + 1] - z;
        if (dx * dx + dz * dz >= square) continue;
        if (darts[dart * DART_FLOATS + 2] === STAYS) return GONE;
        fate = IN_DOUBT;
      }
    }
    if (Math.min(across, down, this.#width - across, this.#depth - down) <= this.#spacing) fate = IN_DOUBT;

    const dart = ++this.#count;
    if (dart === this.#links.length) {
      this.#links = grown(this.#links);
      this.#darts = grown(darts);
    }
    this.#darts[dart * DART_FLOATS] = x;
    this.#darts[dart * DART_FLOATS + 1] = z;
    this.#darts[dart * DART_FLOATS + 2] = fate;
    this.#links[dart] = this.#heads[bucket];
    this.#heads[bucket] = dart;
    return fate;
  }
}

/** The throwing of one area's darts. */
interface Match {
  /** In the order in which they take turns. */
  readonly cells: readonly Cell[];
  readonly board: Board;
  readonly writer: PointWriter;
  readonly query: Query;
  readonly density: ReturnType<typeof dartsOf>;
}

/** Dart n is thrown by cell n modulo their number. Returns whether all that fell in the area had a sure fate. */
function throwRun({ cells, board, writer, query, density }: Match, first: number, end: number): boolean {
  const { area, minRank, maxRank } = query;
  let ordinal = Math.floor(first / cells.length);
  for (let dart = first, turn = first % cells.length; dart < end; dart++) {
    const cell = cells[turn];
    const x = (cell.x + hashToUnit(mixHash(cell.hash, 2 * ordinal))) * SAMPLER_CELL;
    const z = (cell.z + hashToUnit(mixHash(cell.hash, 2 * ordinal + 1))) * SAMPLER_CELL;
    const fate = board.throw(x, z);
    if (fate !== GONE && isInArea(x, z, area)) {
      if (fate === IN_DOUBT) return false;
      const rank = staying((ordinal + hashToUnit(cell.hash)) / CELL_AREA, density.disc) / density.points;
      if (rank >= minRank && rank < maxRank) writer.add(x, z, cell, ordinal, rank);
    }
    if (++turn < cells.length) continue;
    turn = 0;
    ordinal++;
  }
  return true;
}

function byHash(a: Cell, b: Cell): number {
  return (a.hash ^ SIGN) - (b.hash ^ SIGN);
}

/** Nothing if some point's fate hangs on darts beyond the margin. */
function* throwDarts(
  node: BlueNoise,
  context: NodeContext,
  query: Query,
  margin: number,
): Generator<undefined, Points | undefined> {
  const density = dartsOf(node);
  const wide = growArea(query.area, margin);
  // A little past the last rank, whatever the rounding.
  const turns = density.throwing(density.points * query.maxRank) * CELL_AREA * (1 + 1e-9);
  const expectedIn = (area: Area, ranks: number): number =>
    SPARE_ROOM * density.points * ranks * sizeOf(area);
  const board = new Board(wide, node.spacing, turns / CELL_AREA, expectedIn(wide, query.maxRank));
  const writer = new PointWriter(context.origin, expectedIn(query.area, query.maxRank - query.minRank));
  const cells: Cell[] = [];
  let visited = 0;
  for (const cell of cellsUnder(wide, SAMPLER_CELL, context.stream("places"))) {
    if (hashToUnit(cell.hash) < turns) cells.push(cell);
    if (++visited % POINTS_PER_STEP === 0) yield;
  }
  // The sort is stable, so equal hashes keep an order that is the same for every area.
  cells.sort(byHash);

  const match = { cells, board, writer, query, density };
  const darts = cells.reduce((sum, { hash }) => sum + Math.ceil(turns - hashToUnit(hash)), 0);
  for (let first = 0; first < darts; first += POINTS_PER_STEP) {
    if (!throwRun(match, first, Math.min(first + POINTS_PER_STEP, darts))) return undefined;
    yield;
  }
  return writer.finish();
}

export function compileBlueNoise(node: BlueNoise, context: NodeContext): NodeRunner {
  return function* (_, query) {
    for (let margin = FIRST_MARGIN * node.spacing; ; margin *= 1.5) {
      const points = yield* throwDarts(node, context, query, margin);
      if (!points) continue;
      const { minX, minZ, maxX, maxZ } = query.area;
      return Math.max(maxX - minX, maxZ - minZ) > WIDEST_UNSORTED ? points.inBlocks(query.area) : points;
    }
  };
}
