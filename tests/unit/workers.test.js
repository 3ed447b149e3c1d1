import { Worker } from "node:worker_threads";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import * as core from "../../src/core.ts";
import { WORKER_SOURCE } from "../support/worker-source.js";
import { fingerprint } from "../support/fingerprint.js";
import { expectRefusal } from "../support/refusal.js";
import { withNotes } from "../support/warnings.js";
import { CLIFFS, FLAT, mapOf } from "../support/worlds.js";

const expected = await fingerprint(core, CLIFFS, { workers: 0 });

/** Real workers. `sabotage(index)` gives code that runs before the worker's own, with `onJob(count, action)` at hand. */
function faultyWorkers(sabotage) {
  const prelude = `
    const { parentPort } = require("node:worker_threads");
    let jobs = 0;
    const onJob = (count, action) => parentPort.on("message", ({ type }) => type === "job" && ++jobs === count && action());`;
  const options = withNotes();
  options.createWorker = () =>
    new Worker(`${prelude}\n${sabotage(options.started++) || ""};\n${WORKER_SOURCE}`, { eval: true });
  return options;
}

async function streamFlat(options) {
  const streamer = new core.Streamer(await core.World.create(FLAT), new core.MemorySink(), {
    viewDistance: 50,
    ...options,
  });
  onTestFinished(() => streamer.dispose());
  streamer.addSource(() => ({ position: { x: 0, y: 0, z: 0 } }));
  return streamer;
}

describe("workers", () => {
  it.each([1, 3])("give the same bits as the main thread, %i at a time", async (workers) => {
    const result = await fingerprint(core, CLIFFS, { workers });
    expect(result.chunks).toBe(expected.chunks);
    expect(result.workers).toBeGreaterThan(0);
  });

  it("give the same bits without WebAssembly", async () => {
    const options = faultyWorkers(() => "delete globalThis.WebAssembly");
    expect(await fingerprint(core, CLIFFS, { ...options, workers: 1 })).toEqual({ ...expected, workers: 1 });
  });

  it("are sent the world's heightmaps", async () => {
    const hill = mapOf(33, 17, (column, row) => Math.sin(column) * row);
    const World = { create: (definition) => core.World.create(definition, { heightmaps: { hill } }) };
    const area = { minX: -1600, minZ: 1100, maxX: -1400, maxZ: 1300 };
    const definition = { seed: 1, terrain: [{ op: "heightmap", source: "hill", area }] };
    const [inline, pooled] = await Promise.all(
      [0, 1].map((workers) => fingerprint({ ...core, World }, definition, { workers })),
    );
    expect(pooled).toEqual({ ...inline, workers: 1 });
    expect(pooled.chunks).not.toBe((await fingerprint(core, FLAT, { workers: 0 })).chunks);
  });

  it.each([
    ["throws outside a job", 'onJob(3, () => { throw new Error("boom"); })'],
    ["throws inside a job", 'onJob(3, () => { Math.round = () => { throw new Error("boom"); }; })'],
    ["exits", "onJob(3, () => process.exit(1))"],
    ["dies on starting", 'throw new Error("boom")'],
  ])("replace one that %s, and lose none of its jobs", async (_, code) => {
    const options = faultyWorkers((index) => index < 2 && code);
    expect(await fingerprint(core, CLIFFS, { ...options, workers: 1 })).toEqual({ ...expected, workers: 1 });
    expect([options.started, options.warnings, options.errors]).toEqual([3, [], []]);
  });

  it("replace one that hangs", async () => {
    const options = faultyWorkers(
      (index) => index === 0 && "onJob(2, () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0))",
    );
    expect((await fingerprint(core, CLIFFS, { ...options, workers: 1 })).chunks).toBe(expected.chunks);
    expect(options.started).toBe(2);
  });

  it("report a job that kills every worker, after a bounded number of tries", async () => {
    // Node reports the error a moment later, by when a quick job may have been answered.
    const options = faultyWorkers(
      () => 'onJob(1, () => { parentPort.postMessage = () => {}; throw new Error("boom"); })',
    );
    const streamer = await streamFlat({ ...options, workers: 1 });
    await expectRefusal(() => streamer.whenReady(), "job-failed", /failed 3 times: a worker failed: boom/);
    expect(options.errors).toHaveLength(1);
  });

  it.each([
    ["cannot be made", () => withNotes({ createWorker: () => new Worker(42) }), "filename"],
    ["all die on starting", () => faultyWorkers(() => 'throw new Error("blocked")'), "blocked"],
  ])("that %s leave the work to the main thread, with one warning", async (_, createOptions, reason) => {
    const options = createOptions();
    expect(await fingerprint(core, CLIFFS, { ...options, workers: 2 })).toEqual(expected);
    expect(options.warnings).toEqual([
      expect.stringMatching(new RegExp(`No worker could be started .*${reason}`)),
    ]);
  });

  it("whose file forgets to serve are given up on, with a warning that says so", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    onTestFinished(() => vi.useRealTimers());
    const warnings = [];
    const createWorker = () => new Worker("setInterval(() => {}, 1000)", { eval: true });
    const streamer = await streamFlat({
      workers: 1,
      createWorker,
      onWarning: (message) => warnings.push(message),
    });
    for (let second = 0; second < 60; second++) {
      streamer.update();
      vi.advanceTimersByTime(1000);
    }
    await streamer.whenReady();
    expect(warnings).toEqual([expect.stringContaining("serveJobs()")]);
  });

  it("are not started for colliders alone, and end with their stream", async () => {
    const exits = [];
    const createWorker = () => {
      const worker = new Worker(WORKER_SOURCE, { eval: true });
      exits.push(new Promise((exited) => worker.on("exit", exited)));
      return worker;
    };
    const streamer = await streamFlat({ workers: 2, createWorker, viewDistance: 0 });
    await streamer.whenIdle();
    expect(exits).toHaveLength(0);
    streamer.viewDistance = 200;
    await streamer.whenIdle();
    streamer.dispose();
    expect(await Promise.all(exits)).toHaveLength(2);
  });
});
