import { messageOf } from "../math/errors.js";
import type { Terrain } from "../terrain/terrain.js";
import { enqueue, type Executor, type ExecutorHost, type Job } from "./executor.js";
import { InlineExecutor } from "./inline-executor.js";
import { unrefTimer } from "./node-threads.js";
import type { Reply } from "./protocol.js";
import { linkWorker, type AnyWorker, type WorkerLink } from "./worker-link.js";

/** Enough to keep a worker busy through a frame in which the main thread reads no message. */
const JOBS_PER_WORKER = 8;
/** Beyond one for each worker, this many may fail to start in a row before the pool gives up on workers. */
const SPARE_STARTS = 2;

/** A browser does not report a worker that was closed, so silence is counted, in ticks that a paused page skips. */
const TICK_MS = 1000;
const SILENT_TICKS_AT_WORK = 5;
const SILENT_TICKS_AT_START = 15;

interface Member {
  readonly link: WorkerLink;
  /** In the order that the worker runs them. */
  readonly jobs: Job[];
  isReady: boolean;
  silentTicks: number;
}

export interface PoolOptions {
  readonly size: number;
  createWorker(): AnyWorker;
}

/** Starts workers on demand and replaces those that fail. Where none will start, it runs jobs on the main thread. */
export class WorkerPool implements Executor {
  readonly #terrain: Terrain;
  readonly #host: ExecutorHost;
  readonly #options: PoolOptions;
  readonly #members = new Set<Member>();
  #queue: Job[] = [];
  #failedStarts = 0;
  #fallback: InlineExecutor | undefined;
  #watchdog: ReturnType<typeof setInterval> | undefined;

  constructor(terrain: Terrain, host: ExecutorHost, options: PoolOptions) {
    this.#terrain = terrain;
    this.#host = host;
    this.#options = options;
  }

  get workers(): number {
    return [...this.#members].filter((member) => member.isReady).length;
  }

  get freeSlots(): number {
    if (this.#fallback) return this.#fallback.freeSlots;
    let slots = this.#options.size * JOBS_PER_WORKER - this.#queue.length;
    for (const { jobs } of this.#members) slots -= jobs.length;
    return slots;
  }

  get hasStep(): boolean {
    if (this.#fallback) return this.#fallback.hasStep;
    return this.#queue.length > 0 && this.#members.size < this.#options.size && !this.#hasGivenUp;
  }

  step(): void {
    if (this.#fallback) this.#fallback.step();
    else this.#startWorker();
  }

  submit(job: Job): void {
    if (this.#fallback) return this.#fallback.submit(job);
    enqueue(this.#queue, job);
    this.#assign();
  }

  cancel(ticket: number): void {
    this.#fallback?.cancel(ticket);
    this.#queue = this.#queue.filter((job) => job.ticket !== ticket);
  }

  dispose(): void {
    clearInterval(this.#watchdog);
    for (const { link } of this.#members) link.close();
    this.#members.clear();
    this.#queue = [];
    this.#fallback?.dispose();
  }

  get #hasGivenUp(): boolean {
    return this.#failedStarts >= this.#options.size + SPARE_STARTS;
  }

  #startWorker(): void {
    let member: Member | undefined;
    try {
      const link = linkWorker(this.#options.createWorker(), {
        onReply: (read) => this.#host.receive(() => member && this.#onReply(member, read())),
        onDeath: (reason) => this.#host.receive(() => member && this.#dismiss(member, reason)),
      });
      member = { link, jobs: [], isReady: false, silentTicks: 0 };
      this.#members.add(member);
      link.send({ type: "open", recipe: this.#terrain.recipe });
    } catch (error) {
      if (member) this.#dismiss(member, messageOf(error));
      else this.#onFailedStart(messageOf(error));
      return;
    }
    this.#watchdog ??= setInterval(() => this.#host.receive(() => this.#tick()), TICK_MS);
    unrefTimer(this.#watchdog);
  }

  #assign(): void {
    while (this.#queue.length > 0) {
      let idlest: Member | undefined;
      for (const member of this.#members) {
        if (member.isReady && member.jobs.length < (idlest?.jobs.length ?? JOBS_PER_WORKER)) idlest = member;
      }
      if (!idlest) return;
      const [{ spare, ...job }] = this.#queue.splice(0, 1);
      idlest.jobs.push(job);
      idlest.link.send({ type: "job", ...job, spare }, spare && [spare]);
    }
  }

  #onReply(member: Member, reply: Reply | null): void {
    if (!this.#members.has(member)) return;
    member.silentTicks = 0;
    // Any other message is the game's own, from a worker that it wrote.
    if (reply?.status === "ready") {
      member.isReady = true;
      this.#failedStarts = 0;
      this.#assign();
    } else if (reply?.status === "broken" || reply?.status === "failed") {
      this.#dismiss(member, reply.reason);
    } else if (reply?.status === "done") {
      const index = member.jobs.findIndex((job) => job.ticket === reply.ticket);
      if (index >= 0) member.jobs.splice(index, 1);
      this.#assign();
      this.#host.settle(reply);
    }
  }

  #tick(): void {
    for (const member of this.#members) {
      const isAwaited = !member.isReady || member.jobs.length > 0;
      member.silentTicks = isAwaited ? member.silentTicks + 1 : 0;
      if (member.silentTicks <= (member.isReady ? SILENT_TICKS_AT_WORK : SILENT_TICKS_AT_START)) continue;
      if (member.isReady) {
        this.#dismiss(member, "it stopped answering");
      } else {
        // Another try would take as long again.
        this.#failedStarts = Infinity;
        this.#dismiss(member, "it never answered: does its file call serveJobs()?");
      }
    }
  }

  /** Only the job that the worker was on is charged with the failure. Those behind it go to another worker. */
  #dismiss(member: Member, reason: string): void {
    if (!this.#members.delete(member)) return;
    member.link.close();
    if (!member.isReady) return this.#onFailedStart(reason);

    const running = member.jobs.shift();
    this.#queue.unshift(...member.jobs);
    this.#assign();
    if (running)
      this.#host.settle({ status: "failed", ticket: running.ticket, reason: `a worker failed: ${reason}` });
    this.#fallBackIfAlone(reason);
  }

  #onFailedStart(reason: string): void {
    this.#failedStarts++;
    this.#fallBackIfAlone(reason);
  }

  #fallBackIfAlone(reason: string): void {
    if (!this.#hasGivenUp || this.#members.size > 0) return;
    const fallback = (this.#fallback = new InlineExecutor(this.#terrain, this.#host));
    for (const job of this.#queue.splice(0)) fallback.submit(job);
    clearInterval(this.#watchdog);
    this.#host.warn(
      `No worker could be started (${reason}), so terrain is built on the main thread, inside the frame budget. ` +
        "Under a content-security policy, allow `worker-src blob:` or pass `createWorker`.",
    );
  }
}
