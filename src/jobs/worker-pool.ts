import type { TileStore } from "../raster/tiles/tile-store.js";
import { BoundedCache } from "../base/bounded-cache.js";
import { messageOf } from "../base/errors.js";
import { kernelBinary } from "../kernels/binary.js";
import { idsOf } from "../terrain/custom/registry.js";
import { findHook, requireHook } from "../terrain/feature.js";
import type { Terrain } from "../terrain/terrain.js";
import { loadEmbeddedWorker } from "./embedded-worker.js";
import { enqueue, type Executor, type ExecutorHost, type Job } from "./executor.js";
import { InlineExecutor } from "./inline-executor.js";
import { unrefTimer } from "./node-threads.js";
import { lackOfWorker, operatorWarning } from "./operator-warnings.js";
import { OPENING, type Reply } from "./protocol.js";
import { linkWorker, type WorkerLike, type WorkerLink } from "./worker-link.js";

/** Enough to keep a worker busy through a frame in which the main thread reads no message. */
const JOBS_PER_WORKER = 8;
/** Beyond one for each worker, this many may fail to start in a row before the pool gives up on workers. */
const SPARE_STARTS = 2;

/** A browser does not report a worker that was closed, so silence is counted, in ticks that a paused page skips. */
const TICK_MS = 1000;
const SILENT_TICKS_AT_WORK = 5;
const SILENT_TICKS_AT_START = 15;

/** A worker takes no more jobs while it has been given this many tiles of an archive. */
const TILES_PER_WORKER = 256;

/** The pool remembers the workers of this many affinities. */
const REMEMBERED_AFFINITIES = 1024;

/** A request, and the tiles that are still to go ahead of it. */
interface Delivery {
  readonly ticket: number;
  readonly tiles: number[];
  send(): void;
}

interface Assignment extends Job {
  readonly tileCount: number;
}

interface Member {
  readonly link: WorkerLink;
  /** After its first batch, each takes a step for every other. */
  deliveries: Delivery[];
  /** In the order that the worker runs them. */
  readonly jobs: Assignment[];
  isReady: boolean;
  silentTicks: number;
}

export interface PoolOptions {
  readonly size: number;
  /** Default: the embedded one. */
  readonly createWorker?: () => WorkerLike;
}

/** Starts workers on demand and replaces those that fail. Where none will start, it runs jobs on the main thread. */
export class WorkerPool implements Executor {
  readonly #terrain: Terrain;
  readonly #host: ExecutorHost;
  readonly #options: PoolOptions;
  readonly #tilesFor: ((job: Job, terrain: Terrain) => number[]) | undefined;
  readonly #members = new Set<Member>();
  readonly #lastWorkers = new BoundedCache<string, Member>(REMEMBERED_AFFINITIES);
  #queue: Job[] = [];
  /** Undefined while the embedded worker's code is loading. */
  #createWorker: (() => WorkerLike) | undefined;
  #failedStarts = 0;
  /** Why no worker will have the world's operators. */
  #lack: string | undefined;
  #fallback: InlineExecutor | undefined;
  #watchdog: ReturnType<typeof setInterval> | undefined;

  constructor(terrain: Terrain, host: ExecutorHost, options: PoolOptions) {
    this.#terrain = terrain;
    this.#host = host;
    this.#options = options;
    this.#tilesFor = findHook(terrain.recipe.features, ({ archiveTiles }) => archiveTiles)?.tilesFor;
    this.#createWorker = options.createWorker;
    if (!options.createWorker) this.#loadEmbedded();
  }

  get workers(): number {
    return [...this.#members].filter((member) => member.isReady).length;
  }

  get slots(): number {
    return this.#fallback?.slots ?? this.#options.size * JOBS_PER_WORKER;
  }

  get hasStep(): boolean {
    if (this.#fallback) return this.#fallback.hasStep;
    if (this.#delivering) return true;
    if (!this.#createWorker) return false;
    return this.#queue.length > 0 && this.#members.size < this.#options.size && !this.#hasGivenUp;
  }

  step(): void {
    const member = this.#delivering;
    if (this.#fallback) this.#fallback.step();
    else if (member) this.#sendBatch(member);
    else if (this.#createWorker) this.#startWorker(this.#createWorker);
  }

  submit(job: Job): void {
    if (this.#fallback) return this.#fallback.submit(job);
    enqueue(this.#queue, job);
    this.#assign();
  }

  cancel(ticket: number): void {
    this.#fallback?.cancel(ticket);
    this.#queue = this.#queue.filter((job) => job.ticket !== ticket);
    for (const member of this.#members) {
      if (!this.#unassign(member, ticket)) continue;
      member.deliveries = member.deliveries.filter((delivery) => delivery.ticket !== ticket);
      member.link.send({ type: "cancel", ticket });
    }
    this.#assign();
  }

  dispose(): void {
    clearInterval(this.#watchdog);
    for (const { link } of this.#members) link.close();
    this.#members.clear();
    this.#queue = [];
    this.#fallback?.dispose();
  }

  get #hasGivenUp(): boolean {
    return this.#lack !== undefined || this.#failedStarts >= this.#options.size + SPARE_STARTS;
  }

  get #delivering(): Member | undefined {
    for (const member of this.#members) if (member.deliveries.length > 0) return member;
    return undefined;
  }

  #deliver(member: Member, delivery: Delivery, isUrgent = false): void {
    if (delivery.tiles.length === 0) return delivery.send();
    const isAtOnce = isUrgent || member.deliveries.length === 0;
    member.deliveries.splice(isAtOnce ? 0 : Infinity, 0, delivery);
    if (isAtOnce) this.#sendBatch(member);
  }

  #sendBatch(member: Member): void {
    const { link, deliveries } = member;
    const [{ ticket, tiles }] = deliveries;
    const { features, tiles: store } = this.#terrain.recipe;
    const { packTileBatch } = requireHook(features, "archiveTiles", ({ archiveTiles }) => archiveTiles);
    const batch = packTileBatch(ticket, tiles, store as TileStore);
    link.send({ type: "tiles", ...batch }, [batch.bytes.buffer]);
    member.silentTicks = 0;
    if (tiles.length === 0) deliveries.shift()?.send();
  }

  #open({ link }: Member): void {
    const { tiles, operators, ...rest } = this.#terrain.recipe;
    const recipe = { ...rest, features: undefined };
    link.send({
      type: "open",
      recipe,
      hasTiles: tiles !== undefined,
      needs: idsOf(operators),
      wasm: kernelBinary(),
    });
  }

  /** Where it cannot serve, each start fails, and so the pool falls back once there is a job. */
  #loadEmbedded(): void {
    const {
      recipe: { features, operators = [] },
      workspace,
    } = this.#terrain;
    if (operators.length > 0) {
      this.#createWorker = () => {
        throw new Error((this.#lack = lackOfWorker(operators)));
      };
      return;
    }
    void loadEmbeddedWorker(features, workspace.kernels.simd)
      .catch((error: unknown) => (): never => {
        throw error;
      })
      .then((createWorker) => this.#host.receive(() => (this.#createWorker = createWorker)));
  }

  #startWorker(createWorker: () => WorkerLike): void {
    let member: Member | undefined;
    try {
      const link = linkWorker(createWorker(), {
        onReply: (read) => this.#host.receive(() => member && this.#onReply(member, read())),
        onDeath: (reason) => this.#host.receive(() => member && this.#dismiss(member, reason)),
      });
      member = { link, deliveries: [], jobs: [], isReady: false, silentTicks: 0 };
      this.#members.add(member);
      this.#open(member);
    } catch (error) {
      if (member) this.#dismiss(member, messageOf(error));
      else this.#onFailedStart(messageOf(error));
      return;
    }
    this.#watchdog ??= setInterval(() => this.#host.receive(() => this.#tick()), TICK_MS);
    unrefTimer(this.#watchdog);
  }

  /** Of the workers that have room for a job: the last that had its affinity, or else the one that would start on it soonest. */
  #memberFor({ priority, affinity }: Job): Member | undefined {
    const last = affinity === undefined ? undefined : this.#lastWorkers.get(affinity);
    let [idlest, least]: [Member | undefined, number] = [undefined, JOBS_PER_WORKER];
    for (const member of this.#members) {
      const ahead = member.jobs.filter((job) => job.priority >= priority).length;
      const tileCount = member.jobs.reduce((sum, { tileCount }) => sum + tileCount, 0);
      const hasRoom = ahead === 0 || (ahead < JOBS_PER_WORKER && tileCount < TILES_PER_WORKER);
      if (!member.isReady || !hasRoom) continue;
      if (member === last) return member;
      if (ahead < least) [idlest, least] = [member, ahead];
    }
    return idlest;
  }

  #assign(): void {
    while (this.#queue.length > 0) {
      const member = this.#memberFor(this.#queue[0]);
      if (!member) return;
      const [{ spare, ...job }] = this.#queue.splice(0, 1);
      const { link, jobs } = member;
      if (job.affinity !== undefined) this.#lastWorkers.set(job.affinity, member);
      const tiles = this.#tilesFor?.(job, this.#terrain) ?? [];
      enqueue(jobs, { ...job, tileCount: tiles.length });
      const send = (): void => link.send({ type: "job", ...job, spare }, spare && [spare]);
      this.#deliver(member, { ticket: job.ticket, tiles, send }, jobs[0].ticket === job.ticket);
    }
  }

  /** Says whether the worker had that job. */
  #unassign({ jobs }: Member, ticket: number): boolean {
    const index = jobs.findIndex((job) => job.ticket === ticket);
    if (index >= 0) jobs.splice(index, 1);
    return index >= 0;
  }

  #supply(member: Member, { ticket, tiles }: Reply & { status: "wanting" }): void {
    const job = member.jobs.find((job) => job.ticket === ticket);
    const send = (): void => (job ? member.link.send({ type: "job", ...job }) : this.#open(member));
    if (job || ticket === OPENING) this.#deliver(member, { ticket, tiles: [...tiles], send }, true);
  }

  #onReply(member: Member, reply: Reply | null): void {
    if (!this.#members.has(member)) return;
    member.silentTicks = 0;
    // Any other message is the game's own, from a worker that it wrote.
    if (reply?.status === "ready") {
      member.isReady = true;
      this.#failedStarts = 0;
      this.#assign();
    } else if (reply?.status === "wanting") {
      this.#supply(member, reply);
    } else if (reply?.status === "lacking") {
      this.#dismiss(member, (this.#lack = reply.reason));
    } else if (reply?.status === "broken" || (reply?.status === "failed" && !reply.isFinal)) {
      this.#dismiss(member, reply.reason, "ticket" in reply ? reply.ticket : undefined);
    } else if (reply?.status === "done" || reply?.status === "failed") {
      this.#unassign(member, reply.ticket);
      this.#assign();
      this.#host.settle(reply);
    }
  }

  #tick(): void {
    for (const member of this.#members) {
      // While the game draws no frames, no tiles go out.
      const isAwaited = (!member.isReady || member.jobs.length > 0) && member.deliveries.length === 0;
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
  #dismiss(member: Member, reason: string, ticket = member.jobs.at(0)?.ticket): void {
    if (!this.#members.delete(member)) return;
    member.link.close();
    if (!member.isReady) return this.#onFailedStart(reason);

    for (const job of member.jobs) if (job.ticket !== ticket) enqueue(this.#queue, job);
    this.#assign();
    if (ticket !== undefined)
      this.#host.settle({ status: "failed", ticket, reason: `a worker failed: ${reason}` });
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
    const outcome = "terrain is built on the main thread, inside the frame budget";
    if (this.#lack) return this.#host.warn(operatorWarning(this.#lack, outcome));
    this.#host.warn(
      `No worker could be started (${reason}), so ${outcome}. ` +
        "Under a content-security policy, allow `worker-src blob:` or pass `createWorker`.",
    );
  }
}
