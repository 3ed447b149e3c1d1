/**
 * A save in IndexedDB. The whole save is under the slot's name, and each later frame under `[slot, serial]`. A browser may drop
 * the transactions of a page that closes, so the last entry of such a page also goes to `localStorage`, which takes it at once.
 */
import { strFromU8, strToU8 } from "fflate";
import { createStore as openDatabase, promisifyRequest, type UseStore } from "idb-keyval";
import { joinBytes } from "../../../base/bytes.js";
import { describe, WorldError } from "../../../base/errors.js";
import { lockSlot } from "./browser-lock.js";
import { checkName, createStore, saveInUse, type Entry, type SaveLog, type SaveStore } from "./store.js";

type TextStorage = Record<"getItem" | "setItem" | "removeItem", (...texts: string[]) => string | null>;

/** Workers have no `localStorage`, and it may be full. IndexedDB's copy is then the only one. */
function useNote(slot: string, call: keyof TextStorage, ...values: string[]): string | null {
  try {
    const { localStorage } = globalThis as unknown as { localStorage: TextStorage };
    return localStorage[call](`babylon-worldstream ${slot}`, ...values);
  } catch {
    return null;
  }
}

function writeNote(slot: string, { serial, isWhole, bytes }: Entry): void {
  useNote(slot, "setItem", `${serial} ${isWhole ? "whole" : "frame"} ${strFromU8(bytes, true)}`);
}

function readNote(slot: string): Entry | undefined {
  const [, serial, kind, text] = /^(\d+) (whole|frame) (.*)$/s.exec(useNote(slot, "getItem") ?? "") ?? [];
  return serial
    ? { serial: Number(serial), isWhole: kind === "whole", bytes: strToU8(text, true) }
    : undefined;
}

function framesOf(slot: string, lastSerial = Infinity): IDBKeyRange {
  return IDBKeyRange.bound([slot, 0], [slot, lastSerial]);
}

/** `note` is an entry that only `localStorage` has. */
async function readSlot(
  database: UseStore,
  slot: string,
): Promise<{ bytes: Uint8Array | undefined; lastSerial: number; note: Entry | undefined }> {
  const noted = readNote(slot);
  const [whole, frames, keys] = await database("readonly", (saves) =>
    Promise.all([
      promisifyRequest(saves.get(slot) as IDBRequest<Uint8Array | undefined>),
      promisifyRequest(saves.getAll(framesOf(slot)) as IDBRequest<Uint8Array[]>),
      promisifyRequest(saves.getAllKeys(framesOf(slot))),
    ]),
  );
  const storedSerial = (keys.at(-1) as [string, number] | undefined)?.[1] ?? 0;
  const note = noted && noted.serial > storedSerial ? noted : undefined;
  const lastSerial = note?.serial ?? storedSerial;
  if (note?.isWhole) return { bytes: note.bytes, lastSerial, note };
  const later = note ? [...frames, note.bytes] : frames;
  return { bytes: whole && later.length > 0 ? joinBytes([whole, ...later]) : whole, lastSerial, note };
}

/** Asks the browser not to evict the save when space runs low. Firefox would ask the player, and the others decide by themselves. */
function askToPersist(): void {
  // A worker cannot ask, and a page on plain HTTP has no `storage`.
  const { storage } = navigator as { storage?: { estimate: unknown; persist?(): Promise<boolean> } };
  if (!navigator.userAgent.includes("Firefox/")) storage?.persist?.().catch(() => undefined);
}

class SlotLog implements SaveLog {
  canAppend = false;
  readonly #database: UseStore;
  readonly #slot: string;
  readonly #unlock: () => void;
  /** The last serial of the pages before this one. */
  #firstSerial = 0;
  #lastWholeSerial = 0;
  #noteSerial = 0;

  constructor(database: UseStore, slot: string, unlock: () => void) {
    this.#database = database;
    this.#slot = slot;
    this.#unlock = unlock;
  }

  async read(): Promise<Uint8Array | undefined> {
    askToPersist();
    const { bytes, lastSerial, note } = await readSlot(this.#database, this.#slot);
    this.#firstSerial = lastSerial;
    this.canAppend = bytes !== undefined;
    // If the note cannot be moved it stays, until a whole save makes it needless.
    if (note) await this.#put(note).catch(() => (this.canAppend = false));
    else useNote(this.#slot, "removeItem");
    return bytes;
  }

  async write(entry: Entry): Promise<boolean> {
    const serial = this.#firstSerial + entry.serial;
    // The player may have cleared the site's data. A frame is asked for first, since Chromium reads the value of a key that it finds.
    if (!entry.isWhole && this.canAppend)
      this.canAppend = (await this.#has(framesOf(this.#slot))) || (await this.#has(this.#slot));
    if (serial < this.#lastWholeSerial || !(entry.isWhole || this.canAppend)) return false;
    await this.#put({ ...entry, serial });
    return (this.canAppend = true);
  }

  writeAtOnce(entry: Entry): void {
    const numbered = { ...entry, serial: this.#firstSerial + entry.serial };
    writeNote(this.#slot, numbered);
    this.#noteSerial = numbered.serial;
    // A page that lives on writes again in turn, and reports a failure then.
    this.#put(numbered).catch(() => undefined);
  }

  async overwrite(bytes: Uint8Array | undefined): Promise<void> {
    this.canAppend = false;
    const note = useNote(this.#slot, "getItem");
    useNote(this.#slot, "removeItem");
    await this.#change((saves) => {
      saves.delete(framesOf(this.#slot));
      if (bytes) saves.put(bytes, this.#slot);
      else saves.delete(this.#slot);
    }).catch((error: unknown) => {
      if (note) useNote(this.#slot, "setItem", note);
      throw error;
    });
  }

  close(): Promise<void> {
    this.#unlock();
    return Promise.resolve();
  }

  async #has(keys: string | IDBKeyRange): Promise<boolean> {
    return (await this.#database("readonly", (saves) => promisifyRequest(saves.getKey(keys)))) !== undefined;
  }

  /** A whole save leaves an empty frame, which keeps its serial. */
  async #put({ bytes, isWhole, serial }: Entry): Promise<void> {
    if (isWhole) this.#lastWholeSerial = serial;
    await this.#change((saves) => {
      if (isWhole) {
        saves.put(bytes, this.#slot);
        saves.delete(framesOf(this.#slot, serial));
      }
      saves.put(isWhole ? new Uint8Array() : bytes, [this.#slot, serial]);
    });
    if (serial >= this.#noteSerial) useNote(this.#slot, "removeItem");
  }

  #change(change: (saves: IDBObjectStore) => void): Promise<void> {
    return this.#database("readwrite", (saves) => {
      change(saves);
      // Left to itself, a transaction commits only after the page has heard that its requests succeeded.
      saves.transaction.commit();
      return promisifyRequest(saves.transaction);
    });
  }
}

/** A slot in the browser's IndexedDB, in the database "babylon-worldstream". */
export function browserStore(slot: string): SaveStore {
  checkName("slot", slot);
  if (typeof indexedDB === "undefined") {
    throw new WorldError(
      "invalid-argument",
      "browserStore needs IndexedDB, which is missing here. In Node, use fileStore.",
    );
  }
  const database = openDatabase("babylon-worldstream", "saves");
  const name = `The slot ${describe(slot)}`;
  return createStore(() => ({
    key: `slot ${slot}`,
    name,
    read: async () => (await readSlot(database, slot)).bytes,
    async open() {
      const unlock = await lockSlot(slot);
      if (!unlock) throw saveInUse(name, "another tab or window");
      return new SlotLog(database, slot, unlock);
    },
  }));
}
