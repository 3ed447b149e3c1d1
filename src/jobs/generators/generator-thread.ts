import { checkOptions } from "../../base/arguments.js";
import { messageOf, WorldError } from "../../base/errors.js";
import { loadModule } from "../../base/load-module.js";
import { checkProgressOptions } from "../../base/progress-options.js";
import { startWorker } from "../start-worker.js";
import { unrefTimer } from "../node-threads.js";
import { linkWorker, type WorkerLink } from "../worker-link.js";
import type { GeneratorReply, Runnable } from "./serve-generator.js";

/** The options of a call that runs a generator in a worker. */
export interface GenerateOptions {
  /** Stops the work, and makes the call reject with the signal's reason. */
  signal?: AbortSignal;
}

interface GeneratorCode {
  loadWorker(): Promise<{ source: string }>;
  load(): Promise<{ generator: Runnable }>;
}

type Outcome = Exclude<GeneratorReply, { status: "started" }> | { readonly status: "blocked" };

const IDLE_MS = 3000;
const HOUR_MS = 3_600_000;

/** Runs one generator's calls in turn, in a worker that ends when it is idle. Where a page forbids workers, they run on the main thread. */
export class GeneratorThread {
  readonly #code: GeneratorCode;
  #link: WorkerLink<{ options: unknown }> | undefined;
  #hear: (reply: GeneratorReply | { status: "dead"; reason: string }) => void = () => undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #idle: ReturnType<typeof setTimeout> | undefined;

  constructor(code: GeneratorCode) {
    this.#code = code;
  }

  async run(given: unknown, settings: GenerateOptions = {}): Promise<unknown> {
    const { signal } = checkProgressOptions(checkOptions(settings, { signal: true }, "settings"));
    const options = copyOf(given);
    const turn = this.#queue.then(() => this.#runNow(options, signal));
    this.#queue = turn.catch(() => undefined);
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal?.reason as Error);
      signal?.addEventListener("abort", abort);
      void turn.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
    });
  }

  async #runNow(options: unknown, signal?: AbortSignal): Promise<unknown> {
    const { source } = await loadModule("a generator", () => this.#code.loadWorker());
    signal?.throwIfAborted();
    const outcome = await this.#ask(source, options, signal);
    if (outcome.status === "done") return outcome.result;
    if (outcome.status === "refused") throw new WorldError(outcome.code, outcome.reason);
    return (await loadModule("a generator", () => this.#code.load())).generator.run(options);
  }

  async #ask(source: string, options: unknown, signal?: AbortSignal): Promise<Outcome> {
    clearTimeout(this.#idle);
    // Node's workers do not keep the process alive.
    const awake = setInterval(() => undefined, HOUR_MS);
    const abort = (): void => this.#hear({ status: "dead", reason: "it was stopped" });
    signal?.addEventListener("abort", abort);
    const outcome = await new Promise<Outcome>((resolve) => {
      let hasStarted = false;
      this.#hear = (reply) => {
        if (reply.status === "started") return void (hasStarted = true);
        if (reply.status !== "dead") return resolve(reply);
        this.#close();
        const reason = `The generator's worker ended: ${reply.reason}.`;
        resolve(
          hasStarted || signal?.aborted
            ? { status: "refused", code: "job-failed", reason }
            : { status: "blocked" },
        );
      };
      try {
        (this.#link ??= this.#open(source)).send({ options });
      } catch {
        resolve({ status: "blocked" });
      }
    });
    clearInterval(awake);
    signal?.removeEventListener("abort", abort);
    unrefTimer((this.#idle = setTimeout(() => this.#close(), IDLE_MS)));
    return outcome;
  }

  #open(source: string): WorkerLink<{ options: unknown }> {
    const link: WorkerLink<{ options: unknown }> = linkWorker<{ options: unknown }, GeneratorReply>(
      startWorker(source),
      {
        onReply: (read) => link === this.#link && this.#hear(read()),
        onDeath: (reason) => link === this.#link && this.#hear({ status: "dead", reason }),
      },
    );
    return link;
  }

  #close(): void {
    this.#link?.close();
    this.#link = undefined;
    // It would hold the last result.
    this.#hear = () => undefined;
  }
}

/** The caller may change its options while the call waits for its turn. */
function copyOf(options: unknown): unknown {
  try {
    return structuredClone(options);
  } catch (error) {
    throw new WorldError("invalid-argument", `A generator's options must be plain data: ${messageOf(error)}`);
  }
}
