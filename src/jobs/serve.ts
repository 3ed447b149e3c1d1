/** The worker's side of the protocol. */
import { loadWorkspace } from "../kernels/workspace.js";
import { messageOf, WorldError } from "../math/errors.js";
import { finish } from "../math/steps.js";
import { startBake, type BakeOrder } from "../terrain/bake/bake.js";
import { Terrain } from "../terrain/terrain.js";
import type { Job } from "./executor.js";
import { nodeModule } from "./node-threads.js";
import type { Reply, Request } from "./protocol.js";
import { buffersOf, startWork } from "./work.js";

const PROGRESS_INTERVAL_MS = 50;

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

async function serveBake(order: BakeOrder, send: Send): Promise<void> {
  try {
    const steps = startBake(order, await loadWorkspace());
    let progress = steps.next();
    for (let due = 0; !progress.done; progress = steps.next()) {
      if (performance.now() < due) continue;
      send({ status: "baking", fraction: progress.value });
      due = performance.now() + PROGRESS_INTERVAL_MS;
    }
    send({ status: "baked", result: progress.value }, [...buffersOf(progress.value)]);
  } catch (error) {
    const isOurs = error instanceof WorldError;
    send({
      status: "refused",
      code: isOurs ? error.code : "job-failed",
      reason: isOurs ? error.message : `The bake failed: ${messageOf(error)}`,
    });
  }
}

/** Makes this worker serve a stream's jobs, or a bake. Call it once, at the top of the file that `createWorker` starts. */
export function serveJobs(): void {
  let terrain: Terrain | undefined;
  const send: Send = connectToPool((request) => {
    if (request.type === "job" && terrain) runJob(terrain, request, send);
    if (request.type === "bake") void serveBake(request.order, send);
    if (request.type !== "open") return;
    loadWorkspace()
      .then((workspace) => {
        terrain = new Terrain(request.recipe, workspace);
        send({ status: "ready" });
      })
      .catch((error: unknown) => send({ status: "broken", reason: messageOf(error) }));
  });
}
