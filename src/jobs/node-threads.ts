/** Node's worker threads and files, reached without an import that a browser's bundler would trip over. */

interface NodePort {
  /** As Node's. */
  postMessage(message: unknown, transfer?: ArrayBuffer[]): void;
  /** As Node's. */
  on(event: string, listener: (value: unknown) => void): unknown;
}

/** The part of a `node:worker_threads` Worker that the pool uses. */
export interface NodeWorker extends NodePort {
  /** As Node's. */
  terminate(): unknown;
  /** As Node's. */
  unref(): void;
}

interface NodeThreads {
  readonly Worker: new (source: string, options: { eval: true; execArgv: string[] }) => NodeWorker;
  readonly parentPort: NodePort | null;
}

/** The part of `node:fs/promises` that saves use. */
export interface NodeFiles {
  open(
    path: string,
    flags: string,
  ): Promise<{ writeFile(bytes: Uint8Array): Promise<void>; sync(): Promise<void>; close(): Promise<void> }>;
  readdir(path: string): Promise<string[]>;
  readFile(path: string): Promise<Uint8Array>;
  rename(from: string, to: string): Promise<void>;
  rm(path: string, options: { force: true }): Promise<void>;
  mkdir(path: string, options: { recursive: true }): Promise<unknown>;
}

interface NodeModules {
  "node:fs/promises": NodeFiles;
  "node:path": {
    resolve(path: string): string;
    dirname(path: string): string;
    basename(path: string): string;
    join(...parts: string[]): string;
  };
  "node:crypto": { randomUUID(): string };
  "node:worker_threads": NodeThreads;
  "node:os": { availableParallelism(): number };
}

/** Undefined outside Node. */
export function nodeModule<Name extends keyof NodeModules>(name: Name): NodeModules[Name] | undefined {
  const { process } = globalThis as { process?: { getBuiltinModule?(name: Name): NodeModules[Name] } };
  return process?.getBuiltinModule?.(name);
}

/** In Node, keeps a timer from holding the process open. */
export function unrefTimer(timer: unknown): void {
  (timer as { unref?(): void }).unref?.();
}
