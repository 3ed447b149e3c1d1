/** The worker's side of the protocol. */
import { createSimdKernels } from "../kernels/simd.js";
import type { Kernels } from "../kernels/types.js";
import { Workspace } from "../kernels/workspace.js";
import { messageOf } from "../base/errors.js";
import type { CustomOperator } from "../terrain/custom/operator.js";
import { lackIn } from "../terrain/custom/registry.js";
import { findHook, requireHook } from "../terrain/feature.js";
import { MOST_POINTS_PER_STEP, Terrain } from "../terrain/terrain.js";
import { connectToParent } from "./connect.js";
import type { WorkerFeature } from "./feature.js";
import { JobRunner } from "./job-runner.js";
import { OPENING, type Reply, type Request, type Send } from "./protocol.js";

/** The code that a worker has. */
export interface WorkerKit {
  readonly features: readonly WorkerFeature[];
  readonly operators: readonly CustomOperator[];
  /** Left out where the main thread has found WebAssembly to work. */
  readonly createTwinKernels?: () => Kernels;
}

export function serve({ features, operators, createTwinKernels }: WorkerKit): void {
  let workspace: Promise<Workspace> | undefined;
  const loadWorkspace = (wasm: Uint8Array<ArrayBuffer>): Promise<Workspace> =>
    (workspace ??= createSimdKernels(wasm)
      .catch(createTwinKernels)
      .then((kernels) => new Workspace(kernels)));
  let jobs: JobRunner | undefined;
  // Without heightmaps, nothing reads an archive.
  const inbox = findHook(features, ({ createTileInbox }) => createTileInbox)?.();
  const open = ({ recipe, hasTiles }: Request & { type: "open" }, workspace: Workspace): Reply => {
    const terrain = new Terrain(
      { ...recipe, features, operators, tiles: hasTiles ? inbox?.tiles : undefined },
      workspace,
    );
    // A worker has no frames to keep.
    terrain.pointsPerStep = MOST_POINTS_PER_STEP;
    jobs = new JobRunner(terrain, features, inbox, send);
    return { status: "ready" };
  };
  const send: Send = connectToParent<Request, Reply>((request) => {
    const lack =
      request.type === "open" || request.type === "bake" ? lackIn(operators, request.needs) : undefined;
    if (lack) return send({ status: "lacking", reason: lack });
    if (request.type === "tiles") inbox?.add(request);
    if (request.type === "job") jobs?.add(request);
    if (request.type === "cancel") jobs?.cancel(request.ticket);
    if (request.type === "bake") {
      const order = { ...request.order, sources: { ...request.sources, features, operators } };
      void requireHook(features, "serveBake", ({ serveBake }) => serveBake)(
        order,
        loadWorkspace(request.wasm),
        send,
      );
    }
    if (request.type !== "open") return;
    loadWorkspace(request.wasm)
      .then((workspace) => {
        const attempt = (): Reply => open(request, workspace);
        send(inbox ? inbox.attempt(OPENING, attempt) : attempt());
      })
      .catch((error: unknown) => send({ status: "broken", reason: messageOf(error) }));
  });
}
