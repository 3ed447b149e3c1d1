/** Nodes that judge each point by other points. */
import Flatbush from "flatbush";
import * as v from "valibot";
import { listOf, name, numberIn } from "../../math/schema.js";
import { inputEntry, nodeOf, type NodeRunner } from "../node.js";
import { Points } from "../points.js";
import { SURVEYED } from "../survey.js";

const MAX_INPUTS = 16;
const SEARCHES_PER_STEP = 256;

export const distanceSchema = numberIn(0, 2048);
const pairEntries = {
  ...inputEntry,
  other: name(),
  /** Without it, points match by their ids. */
  distance: v.optional(distanceSchema),
};

export const unionSchema = nodeOf("union", { inputs: listOf(name(), 1, MAX_INPUTS) });
export const intersectionSchema = nodeOf("intersection", pairEntries);
export const differenceSchema = nodeOf("difference", pairEntries);
export const pruneSchema = nodeOf("prune", { ...inputEntry, distance: distanceSchema });
export const layerNodeSchema = nodeOf("layer", { layer: name() });

function idOf({ columns: { origin, cellX, cellZ, ordinal } }: Points, at: number): string {
  return `${origin[at]} ${cellX[at]} ${cellZ[at]} ${ordinal[at]}`;
}

/** Returns a test of whether any of `others` that `counts` lies nearer to a point than `distance`. */
function searchIn(others: Points, distance: number) {
  const { x, z } = others.columns;
  const index = others.count > 0 ? new Flatbush(others.count) : undefined;
  for (let at = 0; at < others.count; at++) index?.add(x[at], z[at]);
  index?.finish();
  return (fromX: number, fromZ: number, counts: (other: number) => boolean = () => true): boolean =>
    (index?.search(fromX - distance, fromZ - distance, fromX + distance, fromZ + distance) ?? []).some(
      (other) => {
        const [dx, dz] = [x[other] - fromX, z[other] - fromZ];
        return dx * dx + dz * dz < distance * distance && counts(other);
      },
    );
}

function* filterInSteps(points: Points, keeps: (index: number) => boolean): Generator<void, Points> {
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
    const seen = new Set<string>();
    const all = Points.concat(inputs, SURVEYED);
    return yield* filterInSteps(all, (at) => seen.size < seen.add(idOf(all, at)).size);
  };
}

export function compilePair(
  node: v.InferOutput<typeof intersectionSchema | typeof differenceSchema>,
): NodeRunner {
  const keepsMatches = node.op === "intersection";
  return ([points, others]) => {
    if (node.distance === undefined) {
      const ids = new Set(Array.from({ length: others.count }, (_, at) => idOf(others, at)));
      return filterInSteps(points, (at) => ids.has(idOf(points, at)) === keepsMatches);
    }
    const isNear = searchIn(others, node.distance);
    return filterInSteps(points, (at) => isNear(points.columns.x[at], points.columns.z[at]) === keepsMatches);
  };
}

/** Of any two that are too near, the one of higher rank goes: the second of Matérn's hard-core processes (1960). */
export function compilePrune({ distance }: v.InferOutput<typeof pruneSchema>): NodeRunner {
  return ([points]) => {
    const { x, z, rank, key } = points.columns;
    const isNear = searchIn(points, distance);
    const beats = (a: number, b: number): boolean =>
      (rank[a] - rank[b] || key[a] - key[b] || x[a] - x[b] || z[a] - z[b]) < 0;
    return filterInSteps(points, (at) => !isNear(x[at], z[at], (other) => beats(other, at)));
  };
}

export function compileLayerNode(): NodeRunner {
  return ([points]) => points;
}
