/** Nodes that judge each point by other points. */
import * as v from "valibot";
import { mixHash } from "../../../base/hash.js";
import { listOf, name, numberIn } from "../../../base/schema.js";
import { inputEntry, nodeOf, type NodeRunner } from "../node.js";
import { Points } from "../points.js";
import { SURVEYED } from "../survey.js";

const MAX_INPUTS = 16;
const SEARCHES_PER_STEP = 256;
/** In metres. It keeps the numbers of a search's cells finite at a distance of 0. */
const LEAST_CELL = 1 / 64;

export const distanceSchema = numberIn(0, 2048);
const pairEntries = {
  ...inputEntry,
  /** The name of the node that it is compared with. */
  other: name(),
  /** Points this near to each other match. Without it, they match by their ids. */
  distance: v.optional(distanceSchema),
};

/** All points of several nodes. One that comes twice is taken from the first. */
export const unionSchema = nodeOf("union", {
  /** Their names. */
  inputs: listOf(name(), 1, MAX_INPUTS),
});
/** Keeps the points that match one of another node. */
export const intersectionSchema = nodeOf("intersection", pairEntries);
/** Drops the points that match one of another node. */
export const differenceSchema = nodeOf("difference", pairEntries);
/** Of any two points that are near, drops one. */
export const pruneSchema = nodeOf("prune", {
  ...inputEntry,
  /** How near. */
  distance: distanceSchema,
});
/** Takes the points of another layer. */
export const layerNodeSchema = nodeOf("layer", {
  /** That layer's name. */
  layer: name(),
});

/** Finds points by their ids. A point's key is a hash of its id. */
class IdIndex {
  readonly #points: Points;
  readonly #slots: Int32Array;

  /** It starts empty. */
  constructor(points: Points) {
    this.#points = points;
    this.#slots = new Int32Array(4 << (31 - Math.clz32(points.count | 1))).fill(-1);
  }

  /** Returns whether the id is new. */
  add(at: number): boolean {
    const slot = this.#slotOf(this.#points, at);
    if (this.#slots[slot] >= 0) return false;
    this.#slots[slot] = at;
    return true;
  }

  has(points: Points, at: number): boolean {
    return this.#slots[this.#slotOf(points, at)] >= 0;
  }

  #slotOf({ columns: theirs }: Points, at: number): number {
    const ours = this.#points.columns;
    for (let probe = theirs.key[at]; ; probe++) {
      const slot = probe & (this.#slots.length - 1);
      const held = this.#slots[slot];
      const isSame =
        held < 0 ||
        (ours.cellX[held] === theirs.cellX[at] &&
          ours.cellZ[held] === theirs.cellZ[at] &&
          ours.ordinal[held] === theirs.ordinal[at] &&
          ours.origin[held] === theirs.origin[at]);
      if (isSame) return slot;
    }
  }
}

/** Returns a test of whether any of `others` that `counts` lies nearer to a point than `distance`. */
export function searchIn(others: Points, distance: number) {
  const { x, z } = others.columns;
  // A hashed grid: `firsts` and `nexts` chain the points of each bucket, and count from 1.
  const cellSize = Math.max(2 * distance, LEAST_CELL);
  const cellOf = (place: number): number => Math.floor(place / cellSize);
  const firsts = new Uint32Array(1 << (32 - Math.clz32(others.count)));
  const nexts = new Uint32Array(others.count);
  const bucketOf = (column: number, row: number): number =>
    mixHash(mixHash(0, column), row) & (firsts.length - 1);
  for (let at = 0; at < others.count; at++) {
    const bucket = bucketOf(cellOf(x[at]), cellOf(z[at]));
    nexts[at] = firsts[bucket];
    firsts[bucket] = at + 1;
  }
  return (fromX: number, fromZ: number, counts: (other: number) => boolean = () => true): boolean => {
    for (let row = cellOf(fromZ - distance); row <= cellOf(fromZ + distance); row++) {
      for (let column = cellOf(fromX - distance); column <= cellOf(fromX + distance); column++) {
        for (let other = firsts[bucketOf(column, row)] - 1; other >= 0; other = nexts[other] - 1) {
          const dx = x[other] - fromX;
          const dz = z[other] - fromZ;
          if (dx * dx + dz * dz < distance * distance && counts(other)) return true;
        }
      }
    }
    return false;
  };
}

export function* filterInSteps(
  points: Points,
  keeps: (index: number) => boolean,
): Generator<undefined, Points> {
  const kept: number[] = [];
  for (let at = 0; at < points.count; at++) {
    if (keeps(at)) kept.push(at);
    if (at % SEARCHES_PER_STEP === 0) yield;
  }
  return points.pick(kept);
}

/** Of a point that comes through several inputs, the first one's counts. */
export function compileUnion(): NodeRunner {
  return function* (inputs) {
    const all = Points.concat(
      inputs,
      SURVEYED.filter((name) => inputs.some(({ columns }) => !columns[name])),
    );
    const seen = new IdIndex(all);
    yield;
    return all.filter((at) => seen.add(at));
  };
}

export function compilePair(
  node: v.InferOutput<typeof intersectionSchema | typeof differenceSchema>,
): NodeRunner {
  const keepsMatches = node.op === "intersection";
  return ([points, others]) => {
    if (node.distance === undefined) {
      const ids = new IdIndex(others);
      for (let at = 0; at < others.count; at++) ids.add(at);
      return points.filter((at) => ids.has(points, at) === keepsMatches);
    }
    const isNear = searchIn(others, node.distance);
    return filterInSteps(points, (at) => isNear(points.columns.x[at], points.columns.z[at]) === keepsMatches);
  };
}

/** Returns whether one point stays in preference to another: that of the lower rank. */
export function precedenceIn({ columns: { x, z, rank, key } }: Points): (a: number, b: number) => boolean {
  return (a, b) => (rank[a] - rank[b] || key[a] - key[b] || x[a] - x[b] || z[a] - z[b]) < 0;
}

/** Of any two that are too near, the one of higher rank goes: the second of Matérn's hard-core processes (1960). */
export function compilePrune({ distance }: v.InferOutput<typeof pruneSchema>): NodeRunner {
  return ([points]) => {
    const { x, z } = points.columns;
    const [isNear, beats] = [searchIn(points, distance), precedenceIn(points)];
    return filterInSteps(points, (at) => !isNear(x[at], z[at], (other) => beats(other, at)));
  };
}

export function compileLayerNode(): NodeRunner {
  return ([points]) => points;
}
