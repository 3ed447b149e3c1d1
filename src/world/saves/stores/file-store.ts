/** A save in one file. A frame is added to its end. A whole save is written beside it, and then renamed. */
import {
  followLinks,
  inheritAccess,
  unlessMissing,
  type NodeFile,
  type NodeFileSystem,
} from "../../../jobs/node-files.js";
import { nodeModule } from "../../../jobs/node-threads.js";
import { WorldError } from "../../../base/errors.js";
import { CLOSED_LENGTH_AT } from "../container.js";
import { growsInPlace } from "../read-container.js";
import { lockFile } from "./file-lock.js";
import { checkName, createStore, saveInUse, type Entry, type SaveLog, type SaveStore } from "./store.js";

const DRAFT_ENDING = /^[0-9a-f-]{36}\.tmp$/;
/** A save ends in a checksum. */
const ENDING_BYTES = 4;

type System = NodeFileSystem & { randomName(): string };

/** Enough to tell one save from another. */
interface Ending {
  readonly size: number;
  readonly lastBytes: string;
}

function endingOf(bytes: Uint8Array, size = bytes.length): Ending {
  return { size, lastBytes: bytes.subarray(-ENDING_BYTES).join() };
}

function wordOf(value: number): Uint8Array {
  const bytes = new Uint8Array(4);
  new DataView(bytes.buffer).setUint32(0, value, true);
  return bytes;
}

async function using<Result>(file: NodeFile, use: (file: NodeFile) => Promise<Result>): Promise<Result> {
  return use(file).finally(() => file.close());
}

class FileLog implements SaveLog {
  canAppend = false;
  readonly #system: System;
  readonly #path: string;
  readonly #unlock: () => Promise<void>;
  /** How the file ended when it was last read or written. Null if there was none, and undefined if that is not known. */
  #ending: Ending | null | undefined;
  #hasGrown = false;
  #isSwept = false;

  constructor(system: System, path: string, unlock: () => Promise<void>) {
    this.#system = system;
    this.#path = path;
    this.#unlock = unlock;
  }

  get #files(): System["fs"]["promises"] {
    return this.#system.fs.promises;
  }

  async read(): Promise<Uint8Array | undefined> {
    const bytes = await this.#files.readFile(this.#path).catch(unlessMissing);
    this.#ending = bytes ? endingOf(bytes) : null;
    this.canAppend = bytes !== undefined && growsInPlace(bytes);
    return bytes;
  }

  async write({ bytes, isWhole }: Entry): Promise<boolean> {
    const size = await this.#checkedSize();
    if (!isWhole)
      return size !== undefined && this.canAppend ? this.#append(bytes, size) : (this.canAppend = false);
    bytes.set(wordOf(bytes.length), CLOSED_LENGTH_AT);
    await this.#replace(bytes);
    return (this.canAppend = true);
  }

  async overwrite(bytes: Uint8Array | undefined): Promise<void> {
    this.canAppend = false;
    if (bytes) return this.#replace(bytes);
    await this.#files.rm(this.#path, { force: true });
    this.#ending = null;
  }

  async close(): Promise<void> {
    await this.#noteClosedLength().catch(() => undefined);
    await this.#unlock().catch(() => undefined);
  }

  /** Undefined if there is no file. It refuses one that somebody else has written: the lock does not reach other machines and containers. */
  async #checkedSize(): Promise<number | undefined> {
    const file = await this.#files.open(this.#path, "r").catch(unlessMissing);
    if (!file) return undefined;
    const { size, lastBytes } = await using(file, async () => {
      const { size } = await file.stat();
      const last = new Uint8Array(Math.min(size, ENDING_BYTES));
      await file.read(last, 0, last.length, size - last.length);
      return endingOf(last, size);
    });
    const known = this.#ending;
    if (known === undefined || (known?.size === size && known.lastBytes === lastBytes)) return size;
    throw saveInUse(`The file ${this.#path}`, "another program, which has changed it");
  }

  async #append(frame: Uint8Array, size: number): Promise<boolean> {
    const { O_WRONLY, O_APPEND } = this.#system.fs.constants;
    // A file that cannot be written to may still be one that can be replaced.
    const file = await this.#files.open(this.#path, O_WRONLY | O_APPEND).catch(() => undefined);
    if (!file) return (this.canAppend = false);
    const ending = this.#ending;
    this.#ending = undefined;
    this.canAppend = false;
    try {
      await using(file, () => file.writeFile(frame).then(() => file.sync()));
    } catch (error) {
      await using(await this.#files.open(this.#path, "r+"), (again) => again.truncate(size));
      this.#ending = ending;
      this.canAppend = true;
      throw error;
    }
    this.#ending = endingOf(frame, size + frame.length);
    this.#hasGrown = true;
    return (this.canAppend = true);
  }

  async #replace(bytes: Uint8Array): Promise<void> {
    const folder = this.#system.paths.dirname(this.#path);
    await this.#files.mkdir(folder, { recursive: true });
    if (!this.#isSwept) await this.#removeCrashedDrafts(folder).catch(() => undefined);
    this.#isSwept = true;
    const replaced = await this.#files.stat(this.#path).catch(unlessMissing);
    const draft = `${this.#path}.${this.#system.randomName()}.tmp`;
    try {
      await using(await this.#files.open(draft, "wx", replaced?.mode), async (file) => {
        if (replaced) await inheritAccess(file, replaced);
        await file.writeFile(bytes);
        await file.sync();
      });
      await this.#files.rename(draft, this.#path);
    } catch (error) {
      await this.#files.rm(draft, { force: true }).catch(() => undefined);
      throw error;
    }
    this.#ending = endingOf(bytes);
    this.#hasGrown = false;
    // This makes the rename itself last. Windows cannot flush a folder.
    await this.#files
      .open(folder, "r")
      .then((handle) => using(handle, () => handle.sync()))
      .catch(() => undefined);
  }

  async #removeCrashedDrafts(folder: string): Promise<void> {
    const { paths } = this.#system;
    const prefix = `${paths.basename(this.#path)}.`;
    for (const name of await this.#files.readdir(folder)) {
      if (name.startsWith(prefix) && DRAFT_ENDING.test(name.slice(prefix.length)))
        await this.#files.rm(paths.join(folder, name), { force: true });
    }
  }

  /** With it, a reader can tell a copy that was cut short from a write that a crash cut short. */
  async #noteClosedLength(): Promise<void> {
    const size = this.#hasGrown && this.canAppend ? await this.#checkedSize() : undefined;
    if (size === undefined) return;
    await using(await this.#files.open(this.#path, "r+"), (file) =>
      file.write(wordOf(size), 0, 4, CLOSED_LENGTH_AT),
    );
  }
}

/** A file, in Node. A crash leaves it with the last save or the one before. Symbolic links are followed, and its mode stays. */
export function fileStore(path: string): SaveStore {
  checkName("path", path);
  const [fs, paths, ids] = [nodeModule("node:fs"), nodeModule("node:path"), nodeModule("node:crypto")];
  if (!fs || !paths || !ids)
    throw new WorldError("invalid-argument", "fileStore needs Node. In a browser, use browserStore.");
  const system = { fs, paths, randomName: () => ids.randomUUID() };
  const absolute = paths.resolve(path);
  return createStore(() => {
    const target = followLinks(system, absolute);
    const name = `The file ${target}`;
    return {
      key: `file ${target}`,
      name,
      read: () => fs.promises.readFile(target).catch(unlessMissing),
      async open() {
        const unlock = await lockFile(system, target);
        if (!unlock) throw saveInUse(name, "another process");
        return new FileLog(system, target, unlock);
      },
    };
  });
}
