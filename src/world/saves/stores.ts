/** Places to keep a save. Each write either replaces the old save whole or leaves it as it was. */
import { createStore, del, get, set } from "idb-keyval";
import { nodeModule, type NodeFiles } from "../../jobs/node-threads.js";
import { invalidArgument } from "../../math/arguments.js";
import { WorldError } from "../../math/errors.js";

export interface SaveStore {
  /** Undefined where nothing has been saved yet. */
  read(): Promise<Uint8Array | undefined>;
  write(bytes: Uint8Array): Promise<void>;
  /** Deletes the save, if there is one. */
  clear(): Promise<void>;
}

function checkName(name: string, value: unknown): void {
  if (typeof value !== "string" || value === "")
    throw invalidArgument(name, "a text that is not empty", value);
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
  const saves = createStore("babylon-worldstream", "saves");
  return {
    read: () => get<Uint8Array>(slot, saves),
    write: (bytes) => set(slot, bytes, saves),
    clear: () => del(slot, saves),
  };
}

async function flush(files: NodeFiles, path: string, bytes?: Uint8Array): Promise<void> {
  const file = await files.open(path, bytes ? "w" : "r");
  try {
    if (bytes) await file.writeFile(bytes);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** A file, in Node. It is written beside its place as `<path>.tmp`, flushed to the disk, and then renamed. */
export function fileStore(path: string): SaveStore {
  checkName("path", path);
  const [files, paths] = [nodeModule("node:fs/promises"), nodeModule("node:path")];
  if (!files || !paths)
    throw new WorldError("invalid-argument", "fileStore needs Node. In a browser, use browserStore.");
  const target = paths.resolve(path);
  const [draft, folder] = [`${target}.tmp`, paths.dirname(target)];

  const replace = async (bytes: Uint8Array): Promise<void> => {
    await files.mkdir(folder, { recursive: true });
    try {
      await flush(files, draft, bytes);
      await files.rename(draft, target);
    } catch (error) {
      await files.rm(draft, { force: true }).catch(() => undefined);
      throw error;
    }
    // This makes the rename itself last. Windows cannot flush a folder.
    await flush(files, folder).catch(() => undefined);
  };
  let latest: Promise<unknown> = Promise.resolve();
  const inTurn = (action: () => Promise<void>): Promise<void> => (latest = latest.then(action, action));

  return {
    read: () =>
      files.readFile(target).catch((error: unknown) => {
        if ((error as { code?: string }).code === "ENOENT") return undefined;
        throw error;
      }),
    write: (bytes) => inTurn(() => replace(bytes)),
    clear: () => inTurn(() => files.rm(target, { force: true })),
  };
}
