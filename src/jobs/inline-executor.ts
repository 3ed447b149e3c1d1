import { messageOf } from "../math/errors.js";
import { buildChunk, type Chunk } from "../meshing/chunk.js";
import type { Terrain } from "../terrain/terrain.js";
import type { Executor, ExecutorHost, Job } from "./executor.js";

const SLOTS = 4;
/** Rows of samples per step: about a tenth of a millisecond of a preset on either kind of kernel. */
const SIMD_ROWS = 17;
const TWIN_ROWS = 2;

/** Runs jobs on the main thread, in steps that fit the frame budget. */
export class InlineExecutor implements Executor {
  readonly workers = 0;
  readonly #terrain: Terrain;
  readonly #host: ExecutorHost;
  readonly #jobs = new Map<number, Generator<void, Chunk>>();

  constructor(terrain: Terrain, host: ExecutorHost) {
    this.#terrain = terrain;
    this.#host = host;
  }

  get freeSlots(): number {
    return SLOTS - this.#jobs.size;
  }

  get hasStep(): boolean {
    return this.#jobs.size > 0;
  }

  submit({ ticket, address, spare }: Job): void {
    const rowsPerStep = this.#terrain.workspace.kernels.simd ? SIMD_ROWS : TWIN_ROWS;
    this.#jobs.set(ticket, buildChunk(this.#terrain, address, { rowsPerStep, spare }));
  }

  step(): void {
    const [[ticket, job]] = this.#jobs;
    let progress: IteratorResult<void, Chunk>;
    try {
      progress = job.next();
    } catch (error) {
      this.#jobs.delete(ticket);
      this.#host.settle({ status: "failed", ticket, reason: messageOf(error) });
      return;
    }
    if (!progress.done) return;
    this.#jobs.delete(ticket);
    this.#host.settle({ status: "done", ticket, chunk: progress.value });
  }

  cancel(ticket: number): void {
    this.#jobs.delete(ticket);
  }

  dispose(): void {
    this.#jobs.clear();
  }
}
