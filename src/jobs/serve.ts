/** The worker's side of the protocol. */
import { loadWorkspace } from "../kernels/workspace.js";
import { messageOf, WorldError } from "../math/errors.js";
import { finish } from "../math/steps.js";
import { Terrain } from "../terrain/terrain.js";
import type { Job } from "./executor.js";
import { nodeModule } from "./node-threads.js";
import type { Reply, Request } from "./protocol.js";
import { buffersOf, startWork } from "./work.js";

type Send = (reply: Reply, transfer?: ArrayBuffer[]) => void;

interface WorkerScope {
  readonly WorkerGlobalScope?: unknown;
  postMessage: Send;
  addEventListener(type: "message", listener: (event: { data: Request }) => void): void;
}

function connectToPool(receive: (request: Request) => void): Send {
  const scope = globalThis as unknown as WorkerScope;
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

function runJob(terrain: Terrain, job: Job, send: Send): void {
  const { ticket, spare } = job;
  try {
    const result = finish(startWork(job, { terrain, spare }));
    send({ status: "done", ticket, result }, [...buffersOf(result)]);
  } catch (error) {
    send({ status: "failed", ticket, reason: messageOf(error) });
  }
}

/** Makes this worker serve a stream's jobs. Call it once, at the top of the file that `createWorker` starts. */
export function serveJobs(): void {
  let terrain: Terrain | undefined;
  const send: Send = connectToPool((request) => {
    if (request.type === "job" && terrain) runJob(terrain, request, send);
    if (request.type !== "open") return;
    loadWorkspace()
      .then((workspace) => {
        terrain = new Terrain(request.recipe, workspace);
        send({ status: "ready" });
      })
      .catch((error: unknown) => send({ status: "broken", reason: messageOf(error) }));
  });
}
