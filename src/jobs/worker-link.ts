/** One way to start and talk to a browser's workers and Node's. */
import { messageOf } from "../base/errors.js";
import { nodeModule, type NodeWorker } from "./node-threads.js";
import type { Reply, Request } from "./protocol.js";

/** The part of a browser's Worker that the pool uses. */
interface BrowserWorker {
  /** As the browser's. */
  postMessage(message: unknown, transfer: ArrayBuffer[]): void;
  /** As the browser's. */
  addEventListener(type: string, listener: (event: object) => void): void;
  /** As the browser's. */
  terminate(): void;
}

/** A browser's `Worker`, or Node's. */
export type WorkerLike = BrowserWorker | NodeWorker;

export interface WorkerLink<Sent = Request> {
  send(request: Sent, transfer?: ArrayBuffer[]): void;
  close(): void;
}

interface WorkerListener<Heard> {
  /** A browser decodes a message when it is first read, so reading is left to the listener's clock. */
  onReply(read: () => Heard): void;
  onDeath(reason: string): void;
}

const MAX_DEFAULT_WORKERS = 4;
/** Node 20 can abort the whole process if a worker ends while its code is being optimised, so that is given time to finish. */
const NODE_GRACE_MS = 250;

/** Leaves a core to the game. */
export function defaultWorkerCount(): number {
  const { navigator } = globalThis as { navigator?: { hardwareConcurrency?: number } };
  const cores = navigator?.hardwareConcurrency ?? nodeModule("node:os")?.availableParallelism() ?? 2;
  return Math.max(1, Math.min(cores - 1, MAX_DEFAULT_WORKERS));
}

export function linkWorker<Sent = Request, Heard = Reply>(
  worker: WorkerLike,
  listener: WorkerListener<Heard>,
): WorkerLink<Sent> {
  const unreadable = (): void => listener.onDeath("it sent a message that could not be read");
  const terminate = (): void => void worker.terminate();
  const isInBrowser = "addEventListener" in worker;
  if (isInBrowser) {
    worker.addEventListener("message", (event) =>
      listener.onReply(() => (event as MessageEvent<Heard>).data),
    );
    worker.addEventListener("messageerror", unreadable);
    worker.addEventListener("error", (event) => {
      const error = event as Partial<ErrorEvent>;
      error.preventDefault?.();
      listener.onDeath(error.message || "its script was blocked or could not be loaded");
    });
  } else {
    worker.on("message", (reply) => listener.onReply(() => reply as Heard));
    worker.on("messageerror", unreadable);
    worker.on("error", (error) => listener.onDeath(messageOf(error)));
    worker.on("exit", (code) => listener.onDeath(`it exited with code ${String(code)}`));
    // Whoever awaits the stream keeps the process alive; the workers never do.
    worker.unref();
  }
  return {
    send: (request, transfer = []) => worker.postMessage(request, transfer),
    close: isInBrowser ? terminate : () => void setTimeout(terminate, NODE_GRACE_MS),
  };
}
