/** What the stores share: calls on one slot or file take turns, and it has one `Autosave` at a time. */
import { codeOf } from "../../../jobs/node-files.js";
import { nextTask } from "../../../jobs/slices.js";
import { invalidArgument } from "../../../base/arguments.js";
import { messageOf, WorldError } from "../../../base/errors.js";

/** Where an `Autosave` keeps its bytes. */
export interface SaveStore {
  /** Undefined where nothing has been saved yet. */
  read(): Promise<Uint8Array | undefined>;
  /** Replaces the save. */
  write(bytes: Uint8Array): Promise<void>;
  /** Deletes the save, if there is one. */
  clear(): Promise<void>;
}

/** A whole save, or a frame to add to the one that is stored. */
export interface Entry {
  readonly bytes: Uint8Array;
  readonly isWhole: boolean;
  /** Counts from 1, in the order of the states that the entries hold. */
  readonly serial: number;
}

/** A slot or file whose lock is held. Each write happens whole or not at all. */
export interface SaveLog {
  /** False until `read` or `write` has met a save that frames can be added to. */
  readonly canAppend: boolean;
  read(): Promise<Uint8Array | undefined>;
  /** False if the entry does not fit what is stored by now. Nothing is written then, and the caller makes another. */
  write(entry: Entry): Promise<boolean>;
  /** Out of turn, for a page that may be gone before any promise settles. */
  writeAtOnce?(entry: Entry): void;
  /** Stores these very bytes, or deletes the save. */
  overwrite(bytes: Uint8Array | undefined): Promise<void>;
  /** Gives up the lock. It never rejects. */
  close(): Promise<void>;
}

/** A slot or file. */
export interface Place {
  /** The same for all stores of this place. */
  readonly key: unknown;
  /** For messages. */
  readonly name: string;
  read(): Promise<Uint8Array | undefined>;
  /** Takes the lock, or rejects with "save-in-use". */
  open(): Promise<SaveLog>;
}

/** One `Autosave`'s hold on a place. */
export interface Hold {
  readonly place: Place;
  readonly log: SaveLog;
  /** The game has called the store's `write` or `clear` itself. */
  onOverwritten?(): void;
}

/** A page that reloads, or a process that restarts, may take a moment to let go. */
export const LOCK_PATIENCE_MS = 1000;

/** By `write`, so that a game's store which wraps either method is taken for a store of its own. */
const builtIn = /* @__PURE__ */ new WeakMap<object, { read: unknown; locate(): Place }>();
/** The last call on each place, for as long as it runs. */
const turns = /* @__PURE__ */ new Map<unknown, Promise<unknown>>();
const holds = /* @__PURE__ */ new Map<unknown, Hold>();
/** The last `Autosave` of each place to start opening or closing, for as long as it does. */
const changesOfHands = /* @__PURE__ */ new Map<unknown, Promise<unknown>>();

export function checkName(name: string, value: unknown): void {
  if (typeof value !== "string" || value === "")
    throw invalidArgument(name, "a text that is not empty", value);
}

export function saveInUse(name: string, by: string): WorldError {
  return new WorldError(
    "save-in-use",
    `${name} is in use by ${by}. Close that one first, or save elsewhere.`,
  );
}

export function storeFailure(action: string, cause: unknown): WorldError {
  if (cause instanceof WorldError) return cause;
  const isFull = ["ENOSPC", "EDQUOT", "EFBIG"].includes(codeOf(cause) as string);
  if (isFull || (Object(cause) as Error).name === "QuotaExceededError") {
    const message =
      "The world could not be saved, because the disk is full. The last save is intact; free some space.";
    return new WorldError("limit-exceeded", message, { cause });
  }
  return new WorldError("job-failed", `The save could not be ${action}: ${messageOf(cause)}`, { cause });
}

function enqueue<Result>(
  queues: Map<unknown, Promise<unknown>>,
  key: unknown,
  action: () => Promise<Result>,
): Promise<Result> {
  const result = (queues.get(key) ?? Promise.resolve()).then(action, action).finally(() => {
    if (queues.get(key) === result) queues.delete(key);
  });
  queues.set(key, result);
  return result;
}

export function inTurn<Result>({ key }: Place, action: () => Promise<Result>): Promise<Result> {
  return enqueue(turns, key, action);
}

/** `locate` runs at each call, since a link may lead elsewhere by then. */
export function createStore(locate: () => Place): SaveStore {
  const overwrite = async (bytes: Uint8Array | undefined): Promise<void> => {
    const place = locate();
    holds.get(place.key)?.onOverwritten?.();
    return inTurn(place, async () => {
      const held = holds.get(place.key)?.log;
      const log = held ?? (await place.open());
      await log.overwrite(bytes).finally(() => (held ? undefined : log.close()));
    });
  };
  const read = async (): Promise<Uint8Array | undefined> => {
    const place = locate();
    return inTurn(place, () => place.read());
  };
  const write = async (bytes: Uint8Array): Promise<void> => {
    if (bytes === undefined) throw invalidArgument("bytes", "a Uint8Array, as `world.save()` gives", bytes);
    return overwrite(bytes);
  };
  builtIn.set(write, { read, locate });
  return { read, write, clear: () => overwrite(undefined) };
}

/** A game's own store is known only as an object, and takes whole saves. */
function placeOf(store: SaveStore): Place {
  const { read, write } = store as Record<keyof SaveStore, object>;
  const known = builtIn.get(write);
  if (known?.read === read) return known.locate();
  const log: SaveLog = {
    canAppend: false,
    read: () => store.read(),
    write: async ({ bytes }) => (await store.write(bytes), true),
    overwrite: (bytes) => (bytes ? store.write(bytes) : store.clear()),
    close: () => Promise.resolve(),
  };
  return { key: store, name: "The store", read: () => store.read(), open: () => Promise.resolve(log) };
}

function letGo({ place, log }: Hold): Promise<void> {
  return inTurn(place, () => {
    holds.delete(place.key);
    return log.close();
  });
}

/**
 * Takes a store's place, and keeps it unless `start` rejects. It waits for an `Autosave` that is opening or closing there:
 * React, for one, sets up, cleans up and sets up again without waiting.
 */
export async function takeHold<Result>(
  store: SaveStore,
  start: (hold: Hold) => Promise<Result>,
): Promise<Result> {
  const place = placeOf(store);
  while (changesOfHands.has(place.key)) {
    await changesOfHands.get(place.key)?.catch(() => undefined);
    await nextTask();
  }
  if (holds.has(place.key)) throw saveInUse(place.name, "another Autosave, which has not been disposed");
  return enqueue(changesOfHands, place.key, async () => {
    const hold = await inTurn(place, async () => {
      const taken = { place, log: await place.open() };
      holds.set(place.key, taken);
      return taken;
    });
    return start(hold).catch(async (error: unknown) => {
      await letGo(hold);
      throw error;
    });
  });
}

/** Gives the place up once `lastWrite` has settled, and then settles as that did. */
export function releaseHold(hold: Hold, lastWrite: Promise<void>): Promise<void> {
  const releasing = lastWrite.finally(() => letGo(hold));
  const settled = releasing.catch(() => undefined);
  void enqueue(changesOfHands, hold.place.key, () => settled);
  return releasing;
}
