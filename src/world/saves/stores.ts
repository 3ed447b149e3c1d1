/** Places to keep a save. Each write either replaces the old save whole or leaves it as it was. */
import { createStore, del, get, set } from "idb-keyval";
import { nodeModule, type NodeFiles } from "../../jobs/node-threads.js";
import { invalidArgument } from "../../math/arguments.js";
import { WorldError } from "../../math/errors.js";

/** Where an `Autosave` keeps its bytes. */
export interface SaveStore {
  /** Undefined where nothing has been saved yet. */
  read(): Promise<Uint8Array | undefined>;
  /** Replaces the save. */
  write(bytes: Uint8Array): Promise<void>;
  /** Deletes the save, if there is one. */
  clear(): Promise<void>;
}

const DRAFT_ENDING = /^[0-9a-f-]{36}\.tmp$/;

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

/** The latest write to each path, for as long as it runs. */
const writesByPath = /* @__PURE__ */ new Map<string, Promise<void>>();

function inTurn(path: string, action: () => Promise<void>): Promise<void> {
  const write = (writesByPath.get(path) ?? Promise.resolve()).then(action, action).finally(() => {
    if (writesByPath.get(path) === write) writesByPath.delete(path);
  });
  writesByPath.set(path, write);
  return write;
}

/** A file, in Node. Each save is written beside it under a name of its own, flushed to the disk, and then renamed. */
export function fileStore(path: string): SaveStore {
  checkName("path", path);
  const [files, paths, ids] = [
    nodeModule("node:fs/promises"),
    nodeModule("node:path"),
    nodeModule("node:crypto"),
  ];
  if (!files || !paths || !ids)
    throw new WorldError("invalid-argument", "fileStore needs Node. In a browser, use browserStore.");
  const target = paths.resolve(path);
  const [folder, prefix] = [paths.dirname(target), `${paths.basename(target)}.`];
  let isSwept = false;

  const removeCrashedDrafts = async (): Promise<void> => {
    for (const name of await files.readdir(folder)) {
      if (name.startsWith(prefix) && DRAFT_ENDING.test(name.slice(prefix.length)))
        await files.rm(paths.join(folder, name), { force: true });
    }
  };
  const replace = async (bytes: Uint8Array): Promise<void> => {
    await files.mkdir(folder, { recursive: true });
    if (!isSwept) await removeCrashedDrafts().catch(() => undefined);
    isSwept = true;
    const draft = `${target}.${ids.randomUUID()}.tmp`;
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

  return {
    async read() {
      await writesByPath.get(target)?.catch(() => undefined);
      return files.readFile(target).catch((error: unknown) => {
        if ((error as { code?: string }).code === "ENOENT") return undefined;
        throw error;
      });
    },
    write: (bytes) => inTurn(target, () => replace(bytes)),
    clear: () => inTurn(target, () => files.rm(target, { force: true })),
  };
}
