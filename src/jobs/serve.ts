/** The worker's side of the protocol. */
import { createSimdKernels } from "../kernels/simd.js";
import type { Kernels } from "../kernels/types.js";
import { Workspace } from "../kernels/workspace.js";
import { messageOf, WorldError } from "../base/errors.js";
import type { BakeOrder } from "../features/bakes/bake.js";
import type { CustomOperator } from "../terrain/custom/operator.js";
import { lackIn } from "../terrain/custom/registry.js";
import { requireHook } from "../terrain/feature.js";
import { MOST_POINTS_PER_STEP, Terrain } from "../terrain/terrain.js";
import type { WorkerFeature } from "./feature.js";
import { JobRunner } from "./job-runner.js";
import { nodeModule } from "./node-threads.js";
import { TileInbox } from "./tile-batches.js";
import { OPENING, type Reply, type Request } from "./protocol.js";
import { buffersOf } from "./buffers.js";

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

async function serveBake(
  order: BakeOrder,
  features: readonly WorkerFeature[],
  workspace: Promise<Workspace>,
  send: Send,
): Promise<void> {
  try {
    const steps = requireHook(features, "bake", ({ bake }) => bake)(order, await workspace);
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

/** The code that a worker has. */
export interface WorkerKit {
  readonly features: readonly WorkerFeature[];
  readonly operators: readonly CustomOperator[];
  /** Left out where the main thread has found WebAssembly to work. */
  readonly createTwinKernels?: () => Kernels;
}

export function serve({ features, operators, createTwinKernels }: WorkerKit): void {
  let workspace: Promise<Workspace> | undefined;
  const loadWorkspace = (wasm: string): Promise<Workspace> =>
    (workspace ??= createSimdKernels(wasm)
      .catch(createTwinKernels)
      .then((kernels) => new Workspace(kernels)));
  let jobs: JobRunner | undefined;
  const inbox = new TileInbox();
  const open = ({ recipe, hasTiles }: Request & { type: "open" }, workspace: Workspace): Reply => {
    const terrain = new Terrain(
      { ...recipe, features, operators, tiles: hasTiles ? inbox.tiles : undefined },
      workspace,
    );
    // A worker has no frames to keep.
    terrain.pointsPerStep = MOST_POINTS_PER_STEP;
    jobs = new JobRunner(terrain, features, inbox, send);
    return { status: "ready" };
  };
  const send: Send = connectToPool((request) => {
    const lack =
      request.type === "open" || request.type === "bake" ? lackIn(operators, request.needs) : undefined;
    if (lack) return send({ status: "lacking", reason: lack });
    if (request.type === "tiles") inbox.add(request);
    if (request.type === "job") jobs?.add(request);
    if (request.type === "cancel") jobs?.cancel(request.ticket);
    if (request.type === "bake") {
      const order = { ...request.order, sources: { ...request.sources, features, operators } };
      void serveBake(order, features, loadWorkspace(request.wasm), send);
    }
    if (request.type !== "open") return;
    loadWorkspace(request.wasm)
      .then((workspace) => send(inbox.attempt(OPENING, () => open(request, workspace))))
      .catch((error: unknown) => send({ status: "broken", reason: messageOf(error) }));
  });
}
