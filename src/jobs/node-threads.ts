/** Node's worker threads and files, reached without an import that a browser's bundler would trip over. */
import type { NodeFileModules } from "./node-files.js";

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

interface NodeModules extends NodeFileModules {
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
