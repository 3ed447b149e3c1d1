/** Sends snapshots to a worker. A dig changes few of a chunk's bricks, so those that went with its last snapshot are only named. */
import { BoundedCache } from "../../base/bounded-cache.js";
import { BRICK_BYTES, type Brick } from "../../ground/brick.js";
import type { Terrain } from "../../terrain/terrain.js";
import type { Snapshot } from "./snapshot.js";

/** Four chunks meet under one dig. */
export const CACHED_CHUNKS = 12;
const BRICKS_PER_STEP = 600;
const NEW_BRICK = -1;

export interface SnapshotMessage extends Omit<Snapshot, "whole"> {
  readonly id: number;
  readonly earlierId: number | undefined;
  /** For each whole brick, its place among those of the earlier message, or `NEW_BRICK`. */
  readonly places: Int32Array;
  /** The new ones, in that order. */
  readonly added: Int8Array;
}

/** By a chunk's key: the whole bricks of its last message. Sender and receiver each keep one. */
export type MailLog = BoundedCache<string, { readonly id: number; readonly whole: readonly Brick[] }>;

export function createMailLog(): MailLog {
  return new BoundedCache(CACHED_CHUNKS);
}

let lastId = 0;

export function* packSnapshot(
  { whole, ...rest }: Snapshot,
  key: string,
  log: MailLog,
): Generator<void, SnapshotMessage> {
  const earlier = log.get(key);
  const known = new Map<Brick, number>();
  earlier?.whole.forEach((brick, place) => known.set(brick, place));
  const places = new Int32Array(whole.length);
  const fresh = whole.filter((brick, at) => (places[at] = known.get(brick) ?? NEW_BRICK) === NEW_BRICK);
  const added = new Int8Array(fresh.length * BRICK_BYTES);
  for (let at = 0; at < fresh.length; at++) {
    added.set(fresh[at], at * BRICK_BYTES);
    if (at % BRICKS_PER_STEP === BRICKS_PER_STEP - 1) yield;
  }
  const id = ++lastId;
  if (whole.length > 0) log.set(key, { id, whole });
  return { ...rest, id, earlierId: earlier?.id, places, added };
}

const received = /* @__PURE__ */ new WeakMap<Terrain, MailLog>();

/** Undefined if it names bricks that this thread never got, or has forgotten. */
export function unpackSnapshot(
  { id, earlierId, places, added, ...rest }: SnapshotMessage,
  key: string,
  terrain: Terrain,
): Snapshot | undefined {
  const log = received.get(terrain) ?? createMailLog();
  received.set(terrain, log);
  const earlier = log.get(key);
  if (earlier?.id !== earlierId && places.some((place) => place !== NEW_BRICK)) return undefined;
  let end = 0;
  // A view would keep all of a message alive for the sake of one brick.
  const whole = Array.from(
    places,
    (place) => earlier?.whole[place] ?? added.slice(end, (end += BRICK_BYTES)),
  );
  if (whole.length > 0) log.set(key, { id, whole });
  return { ...rest, whole };
}
