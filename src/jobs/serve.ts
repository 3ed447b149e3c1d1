/** The worker's side of the protocol. */
import { loadWorkspace, type Workspace } from "../kernels/workspace.js";
import { checkOptions } from "../base/arguments.js";
import { messageOf, WorldError } from "../base/errors.js";
import { startBake, type BakeOrder } from "../terrain/bake/bake.js";
import type { CustomOperator } from "../terrain/custom/operator.js";
import { checkOperators, lackIn } from "../terrain/custom/registry.js";
import { MOST_POINTS_PER_STEP, Terrain } from "../terrain/terrain.js";
import { JobRunner } from "./job-runner.js";
import { nodeModule } from "./node-threads.js";
import { ParcelStore } from "./parcels.js";
import { OPENING, type Reply, type Request } from "./protocol.js";
import { buffersOf } from "./work.js";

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

async function serveBake(order: BakeOrder, operators: readonly CustomOperator[], send: Send): Promise<void> {
  try {
    const steps = startBake({ ...order, sources: { ...order.sources, operators } }, await loadWorkspace());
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

/** The options of `serveJobs`. */
export interface ServeOptions {
  /** Those that the world was created with. */
  operators?: readonly CustomOperator[];
}

/** Makes this worker serve a stream's jobs, or a bake. Call it once, at the top of the file that `createWorker` starts. */
export function serveJobs(options: ServeOptions = {}): void {
  const { operators = [] } = checkOptions(options, { operators: true });
  checkOperators(operators);
  let jobs: JobRunner | undefined;
  const parcels = new ParcelStore();
  const open = ({ recipe, hasTiles }: Request & { type: "open" }, workspace: Workspace): Reply => {
    const terrain = new Terrain(
      { ...recipe, operators, tiles: hasTiles ? parcels.tiles : undefined },
      workspace,
    );
    // A worker has no frames to keep.
    terrain.pointsPerStep = MOST_POINTS_PER_STEP;
    jobs = new JobRunner(terrain, parcels, send);
    return { status: "ready" };
  };
  const send: Send = connectToPool((request) => {
    const lack =
      request.type === "open" || request.type === "bake" ? lackIn(operators, request.needs) : undefined;
    if (lack) return send({ status: "lacking", reason: lack });
    if (request.type === "parcel") parcels.add(request);
    if (request.type === "job") jobs?.add(request);
    if (request.type === "cancel") jobs?.cancel(request.ticket);
    if (request.type === "bake") void serveBake(request.order, operators, send);
    if (request.type !== "open") return;
    loadWorkspace()
      .then((workspace) => send(parcels.attempt(OPENING, () => open(request, workspace))))
      .catch((error: unknown) => send({ status: "broken", reason: messageOf(error) }));
  });
}
