/** Runs one bake in a worker of its own, which is ended to cancel it. Where none starts, it runs in slices on this thread. */
import { loadWorkspace } from "../../kernels/load-workspace.js";
import { messageOf, WorldError } from "../../base/errors.js";
import type { ProgressOptions } from "../../base/progress-options.js";
import type { Baked, BakeKind, BakeOrder } from "./bake.js";
import { idsOf } from "../../terrain/custom/registry.js";
import { kernelBinary } from "../../kernels/binary.js";
import { loadModule } from "../../base/load-module.js";
import { loadEmbeddedWorker } from "../../jobs/embedded-worker.js";
import { lackOfWorker, operatorWarning } from "../../jobs/operator-warnings.js";
import type { BakeOutcome, Request } from "../../jobs/protocol.js";
import { finishInSlices } from "../../jobs/slices.js";
import { linkWorker, type WorkerLike, type WorkerLink } from "../../jobs/worker-link.js";

/** A browser does not report a worker that was closed, so silence is counted, in ticks that a paused page skips. */
const TICK_MS = 1000;
const SILENT_TICKS = 15;

export interface BakeOptions extends ProgressOptions {
  /** Starts a worker that calls `serveJobs()`, for custom operators or for a page whose policy forbids ours. */
  createWorker?: () => WorkerLike;
  /** Hears that a bake runs on the main thread. Default: `console.warn`. */
  onWarning?: (message: string) => void;
}

/** Why a bake is left to this thread. */
interface Setback {
  readonly status: "lost" | "lacking";
  readonly reason: string;
}

type Outcome =
  | BakeOutcome
  | Setback
  /** The game's signal or listener has ended it. */
  | { readonly status: "thrown"; readonly error: unknown };

async function runInWorker(
  { sources: { features, operators, ...sources }, ...order }: BakeOrder,
  options: BakeOptions,
  hasSimd: boolean,
): Promise<Outcome> {
  const needs = idsOf(operators);
  if (!options.createWorker && needs.length > 0) return { status: "lacking", reason: lackOfWorker(needs) };
  let createWorker;
  try {
    createWorker = options.createWorker ?? (await loadEmbeddedWorker(features, hasSimd));
  } catch (error) {
    return { status: "lost", reason: messageOf(error) };
  }
  return askWorker({ type: "bake", order, sources, needs, wasm: kernelBinary() }, createWorker, options);
}

function askWorker(
  request: Request,
  createWorker: () => WorkerLike,
  { signal, onProgress }: BakeOptions,
): Promise<Outcome> {
  signal?.throwIfAborted();
  return new Promise((resolve) => {
    let link: WorkerLink | undefined;
    let silentTicks = 0;
    let hasEnded = false;
    // This timer also keeps Node alive, which the worker does not.
    const watchdog = setInterval(() => {
      if (++silentTicks > SILENT_TICKS) lose("it did not answer: does its file call serveJobs()?");
    }, TICK_MS);
    const end = (outcome: Outcome): void => {
      hasEnded = true;
      clearInterval(watchdog);
      signal?.removeEventListener("abort", abort);
      link?.close();
      resolve(outcome);
    };
    const lose = (reason: string): void => end({ status: "lost", reason });
    const abort = (): void => end({ status: "thrown", error: signal?.reason });
    signal?.addEventListener("abort", abort);
    try {
      link = linkWorker(createWorker(), {
        onDeath: lose,
        onReply(read) {
          const reply = read() as ReturnType<typeof read> | null;
          silentTicks = 0;
          if (reply?.status === "baked" || reply?.status === "refused" || reply?.status === "lacking")
            return end(reply);
          try {
            if (reply?.status === "baking" && !hasEnded) onProgress?.(reply.fraction);
          } catch (error) {
            end({ status: "thrown", error });
          }
        },
      });
      link.send(request);
    } catch (error) {
      lose(messageOf(error));
    }
  });
}

function warningFor({ status, reason }: Setback): string {
  const outcome = "the ground is baked on the main thread";
  return status === "lacking"
    ? operatorWarning(reason, outcome)
    : `A worker failed (${reason}), so ${outcome}. ` +
        "Under a content-security policy, allow `worker-src blob:` or pass `createWorker`.";
}

/** Runs the bakes of one call, one after another. However many of them fall back, it warns once. */
export class BakeRunner {
  readonly #options: BakeOptions;
  #hasWarned = false;

  constructor(options: BakeOptions) {
    this.#options = options;
  }

  async run<Kind extends BakeKind>(order: BakeOrder<Kind>): Promise<Baked<Kind>> {
    const options = this.#options;
    const { signal } = options;
    let done = 0;
    // A bake that has lost its worker starts again, and its progress must not.
    const onProgress = (fraction: number): void => options.onProgress?.((done = Math.max(done, fraction)));
    const workspace = await loadWorkspace();
    const outcome = await runInWorker(order, { ...options, onProgress }, workspace.kernels.simd);
    if (outcome.status === "baked") return outcome.result as Baked<Kind>;
    if (outcome.status === "thrown") throw outcome.error;
    if (outcome.status === "refused") throw new WorldError(outcome.code, outcome.reason);

    if (!this.#hasWarned) (options.onWarning ?? console.warn)(warningFor(outcome));
    this.#hasWarned = true;
    const { startBake } = await loadModule("bakes on the main thread", () => import("./bake.js"));
    const result = await finishInSlices(startBake(order, workspace), (fraction) => {
      signal?.throwIfAborted();
      onProgress(fraction);
    });
    return result as Baked<Kind>;
  }
}
