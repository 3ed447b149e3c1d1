/** A streamer on a made-up clock and an executor that the test steps, so that every run is the same. */
import { MemorySink, Streamer, World } from "../../src/core.ts";
import { enqueue } from "../../src/jobs/executor.ts";
import { startWork } from "../../src/jobs/work.ts";
import { finish } from "../../src/base/steps.ts";
import { groundOf } from "../../src/world/world.ts";

class ManualExecutor {
  workers = 0;
  hasStep = false;
  queue = [];
  submitted = [];
  cancelled = [];
  /** Returns a reason to make a job fail. */
  sabotage = () => undefined;

  constructor(terrain, host, slots) {
    Object.assign(this, { terrain, host, slots });
  }

  submit(given) {
    const job = { ...given, ...given.input };
    enqueue(this.queue, job);
    this.submitted.push(job);
  }

  cancel(ticket) {
    this.cancelled.push(...this.queue.filter((job) => job.ticket === ticket));
    this.queue = this.queue.filter((job) => job.ticket !== ticket);
  }

  dispose() {
    this.queue = [];
  }

  finish(job) {
    const { ticket, address, spare } = job;
    const reason = this.sabotage(address, job);
    const outcome = reason
      ? { status: "failed", ticket, reason }
      : { status: "done", ticket, result: finish(startWork(job, { terrain: this.terrain, spare })) };
    this.host.receive(() => this.host.settle(outcome));
  }
}

/** `pick(queue)` gives the index of the job that finishes next. Each `add` to the sink takes `addMs` on the clock. */
export async function simulate(definition, settings = {}) {
  const {
    slots = 8,
    jobsPerFrame = 8,
    pick = () => 0,
    addMs = 0,
    onCommit,
    worldOptions,
    ...options
  } = settings;
  const world = await World.create(definition, worldOptions);
  const sink = new MemorySink();
  const run = { world, sink, nowMs: 0, commits: 0, errors: [] };

  const begin = sink.begin.bind(sink);
  sink.begin = () => {
    const transaction = begin();
    const add = (piece) => {
      run.nowMs += addMs;
      transaction.add(piece);
    };
    const commit = () => {
      transaction.commit();
      run.commits++;
      onCommit?.(run);
    };
    return { ...transaction, add, commit };
  };

  run.streamer = new Streamer(world, sink, {
    colliders: false,
    clock: () => run.nowMs,
    createExecutor: (host) => (run.executor = new ManualExecutor(groundOf(world).terrain, host, slots)),
    onError: (error) => run.errors.push(error),
    ...options,
  });
  run.chunks = () => [...sink.pieces.values()].filter((piece) => piece.kind === "chunk");
  run.colliders = () => [...sink.pieces.values()].filter((piece) => piece.kind === "collider");
  run.chunkAt = (x, z) =>
    run
      .chunks()
      .find(
        ({ origin, size }) => x >= origin.x && x < origin.x + size && z >= origin.z && z < origin.z + size,
      );
  run.frame = () => {
    run.streamer.update();
    const { executor } = run;
    for (let done = 0; done < jobsPerFrame && executor.queue.length > 0; done++) {
      executor.finish(executor.queue.splice(pick(executor.queue), 1)[0]);
    }
  };
  run.settle = () => {
    let frames = 0;
    do {
      run.frame();
      if (++frames > 20_000) throw new Error("The stream never went idle.");
    } while (run.streamer.stats.pendingJobs > 0);
    return frames;
  };
  /** A source whose `position` and `view` the test can set. */
  run.addSource = (x, y, z, sourceOptions) => {
    const reading = { position: { x, y, z } };
    return Object.assign(reading, { source: run.streamer.addSource(() => reading, sourceOptions) });
  };
  return run;
}
