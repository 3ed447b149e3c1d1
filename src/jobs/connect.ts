/** A worker's end of its channel, in a browser or in Node. */
import { WorldError } from "../base/errors.js";
import { nodeModule } from "./node-threads.js";

type Post<Reply> = (reply: Reply, transfer?: ArrayBuffer[]) => void;

interface WorkerScope<Request, Reply> {
  readonly WorkerGlobalScope?: unknown;
  postMessage: Post<Reply>;
  addEventListener(type: "message", listener: (event: { data: Request }) => void): void;
}

export function connectToParent<Request, Reply>(receive: (request: Request) => void): Post<Reply> {
  const scope = globalThis as unknown as WorkerScope<Request, Reply>;
  if (scope.WorkerGlobalScope) {
    scope.addEventListener("message", (event) => receive(event.data));
    return (reply, transfer = []) => scope.postMessage(reply, transfer);
  }
  const port = nodeModule("node:worker_threads")?.parentPort;
  if (!port) {
    throw new WorldError(
      "invalid-argument",
      "serveJobs() must be called in a worker, not on the main thread.",
    );
  }
  port.on("message", (request) => receive(request as Request));
  return (reply, transfer) => port.postMessage(reply, transfer);
}
