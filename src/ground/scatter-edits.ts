/** The edits of scatter items, as plain JSON. The feature `scatter` applies them. */
import * as v from "valibot";
import type { Vec3 } from "../base/geometry.js";
import { isPlainJson, type Json } from "../base/plain-json.js";
import {
  fields,
  finiteNumber,
  flag,
  name,
  numberIn,
  positiveNumber,
  quaternion,
  vector,
} from "../base/schema.js";
import type { Rotation } from "../base/solids.js";

export const MAX_ID_LENGTH = 16384;
const MAX_STATE_DEPTH = 32;

/** An edit of plants or other scatter items. */
export type ScatterEdit =
  | {
      op: "addScatter";
      id?: string;
      layer: string;
      position: Vec3;
      asset?: string;
      rotation?: Rotation;
      scale?: number;
      state?: Json;
    }
  | { op: "removeScatter"; id: string; forget?: boolean }
  | { op: "restoreScatter"; id: string }
  | { op: "setScatterState"; id: string; state: Json }
  | { op: "paintScatter"; layer: string; center: Vec3; radius: number; density: number; asset?: string }
  | { op: "eraseScatter"; layer: string; center: Vec3; radius: number };

export const stateSchema = v.pipe(
  v.unknown(),
  v.check(
    (state) => isPlainJson(state, MAX_STATE_DEPTH, true),
    `must be plain JSON of at most ${MAX_STATE_DEPTH} levels, with no NaN, Map, Set, Date, typed array or function.`,
  ),
);

const id = name(MAX_ID_LENGTH);
const point = vector(finiteNumber());
const brush = {
  /** The name of a scatter layer. */
  layer: name(),
  /** The middle of the brush, which is a sphere. */
  center: point,
  /** Of the sphere. */
  radius: positiveNumber(),
};

export const scatterEditSchemas = [
  fields({
    /** Adds one item to a scatter layer. */
    op: v.literal("addScatter"),
    /** No item that stands may have it. Default: a new id, which is the same for every peer. */
    id: v.optional(name()),
    /** The name of a scatter layer. */
    layer: name(),
    /** Of its root. An item that is put on a floor follows later edits of that floor. Any other stays where it is. */
    position: point,
    /** One that the layer places. Default: the first of those. */
    asset: v.optional(name()),
    /** A quaternion, of any length but 0. Default: none. */
    rotation: v.optional(quaternion()),
    /** It multiplies the asset's size. Default 1. */
    scale: v.optional(numberIn(0.01, 100)),
    /** As `setScatterState` gives it. */
    state: v.optional(stateSchema),
  }),
  fields({
    /** Removes one plant or other item, until it is restored. */
    op: v.literal("removeScatter"),
    /** The item's. If that no longer stands, nothing changes. */
    id,
    /** Also drops its state. An added item then leaves no trace in a save, and cannot be restored. Default false. */
    forget: v.optional(flag()),
  }),
  fields({
    /** Brings back a removed item, with its state. */
    op: v.literal("restoreScatter"),
    /** The item's. If that stands, or has no ground to stand on, nothing changes. */
    id,
  }),
  fields({
    /** Replaces the state of one item. */
    op: v.literal("setScatterState"),
    /** The item's. If that no longer stands, nothing changes. */
    id,
    /** Plain JSON, of at most 65,536 characters. `null` clears it. */
    state: stateSchema,
  }),
  fields({
    /** Adds items on the floor inside a sphere. Painting the same place again adds no more. */
    op: v.literal("paintScatter"),
    ...brush,
    /** Painted items per square metre. */
    density: numberIn(0, 256),
    /** One that the layer places. Default: an even mix of those. */
    asset: v.optional(name()),
  }),
  fields({
    /** Removes all of a layer's items whose roots lie inside a sphere. */
    op: v.literal("eraseScatter"),
    ...brush,
  }),
] as const;
