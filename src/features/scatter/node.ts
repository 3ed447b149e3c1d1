/** What the operators of a point graph have in common. */
import * as v from "valibot";
import { WorldError } from "../../base/errors.js";
import { fields, flag, listOf, name } from "../../base/schema.js";
import type { Terrain } from "../../terrain/terrain.js";
import type { Origin, Points, Query } from "./points.js";

/** What an `attribute` node or a custom operator can give a point. */
export type AttributeValue = number | string | boolean;
export type AttributeType = "number" | "string" | "boolean";

/** Of one point. */
export const MAX_CHILDREN = 256;
/** A move of a node's whole reach may be rounded to this much more, far from the origin. */
export const MOVE_SLACK = 1e-6;

/** What an operator is given to build a node. */
export interface NodeContext {
  readonly terrain: Terrain;
  /** The node's name in the whole graph, which also names its random streams. */
  readonly path: string;
  /** Runs the node's second input by itself, for any query. */
  runOther(query: Query): Generator<undefined, Points>;
  /** Of a sampler. */
  readonly origin: Origin;
  /** Of a cluster: the origin of the children of that origin's points. */
  childOrigin(parent: number): number;
  originKey(origin: number): number;
  /** The key of one of its random streams. */
  stream(name: string): number;
  /** The index that the `asset` column holds for an asset. */
  assetIndex(name: string): number;
  /** All that attributes can have. A column holds indices into them. */
  readonly texts: readonly string[];
  /** The number that an attribute's column holds for a value. */
  encode(value: AttributeValue): number;
}

/**
 * Gives all of the query's points, and may give more. Each input has all that the node's `needs` ask for. A point's fate
 * depends on its surroundings alone, never on the query.
 */
export type NodeRunner = (inputs: readonly Points[], query: Query) => Generator<undefined, Points> | Points;

/** What a node needs of one input beyond its own query. */
export interface Need {
  /** Metres on every side. */
  readonly margin: number;
  readonly allRanks: boolean;
  /** The node asks for that input itself, with `runOther`. */
  readonly isApart?: boolean;
}

export const POINTWISE: Need = { margin: 0, allRanks: false };

/** The keys of every node. */
export function nodeOf<const Op extends string, const Entries extends v.ObjectEntries>(
  op: Op,
  entries: Entries,
) {
  return fields({
    op: v.literal(op),
    /** For `input`, and it names the node's random streams. Default: its operator, as in "filter" and then "filter2". */
    name: v.optional(name()),
    /** Switches it off: its input passes through, and a node that makes points makes none. Default false. */
    bypass: v.optional(flag()),
    ...entries,
  });
}

/** Default: the node before. */
export const inputEntry = {
  /** The name of the node that it reads. Default: the one before. */
  input: v.optional(name()),
};

export function nodeError(path: string, fault: string): WorldError {
  return new WorldError("invalid-definition", `The node ${JSON.stringify(path)} ${fault}`);
}

/** The least and the most. */
export function spanOf(bound: v.GenericSchema<number>): v.GenericSchema<number[]> {
  return v.pipe(
    listOf(bound, 2, 2),
    v.check(([least, most]) => least <= most, "must have its smaller number first."),
  );
}
