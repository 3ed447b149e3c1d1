/** A game's own operators in streams and bakes. The workers run the built package. */
import { Worker } from "node:worker_threads";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import * as core from "../../src/core.ts";
import { RowPace } from "../../src/jobs/row-pace.ts";
import { finish } from "../../src/base/steps.ts";
import { fingerprint } from "../support/fingerprint.js";
import { createOperators, CUSTOM, waves } from "../support/operators.js";
import { expectRefusal } from "../support/refusal.js";
import { catchWarnings, withNotes } from "../support/warnings.js";

const operators = createOperators(core);
const World = { create: (definition, options) => core.World.create(definition, { operators, ...options }) };
const AREA = { minX: -1540, minZ: 1170, maxX: -1460, maxZ: 1250 };
const bakeOf = (...effects) => ({ op: "bake", area: AREA, spacing: 2, effects });
const faulty = (fault) => ({ op: "custom", operator: "faulty", version: 1, params: { fault, from: 20 } });
const fingerprintOf = (options, definition = CUSTOM, world = World) =>
  fingerprint({ ...core, World: world }, definition, { viewDistance: 40, ...options });

const expected = await fingerprintOf({ workers: 0 });

/** Options for the game's own workers, which lack the named operators. */
function ownWorkers(...omitted) {
  const options = withNotes({ workers: 1 });
  options.createWorker = () => {
    options.started++;
    return new Worker(new URL("../support/operator-worker.js", import.meta.url), { workerData: omitted });
  };
  return options;
}

function stream(world, options) {
  const sink = new core.MemorySink();
  const streamer = new core.Streamer(world, sink, { viewDistance: 40, ...options });
  onTestFinished(() => streamer.dispose());
  streamer.addSource(() => ({ position: { x: 0, y: 0, z: 0 } }));
  const piecesOf = (kind) => [...sink.pieces.values()].filter((piece) => piece.kind === kind);
  return { streamer, piecesOf };
}

/** Node tells of each thread that is started. */
function countThreads() {
  const onStart = vi.fn();
  process.on("worker", onStart);
  onTestFinished(() => process.off("worker", onStart));
  return onStart;
}

describe("a stream with custom operators", () => {
  it("gets the main thread's bits from the game's worker, with no warning", async () => {
    const options = ownWorkers();
    expect(await fingerprintOf(options)).toEqual({ ...expected, workers: 1 });
    expect([options.started, options.warnings]).toEqual([1, []]);
  });

  it("draws and collides with the formula's heights on both sides of every border", async () => {
    const world = await World.create({ seed: 1, terrain: [waves({ size: 7 })] });
    const { streamer, piecesOf } = stream(world, ownWorkers());
    await streamer.whenIdle();
    world.edit({ op: "dig", center: { x: 9, y: -40, z: 9 }, radius: 2 });
    await streamer.whenIdle();
    const errorAt = (x, y, z) => Math.abs(y - 3 * Math.sin((x + 2 * z) / 7));
    const drawn = piecesOf("chunk")
      .filter(({ volume }) => !volume)
      .flatMap(({ origin, positions: xyz }) =>
        Array.from({ length: 65 * 65 }, (_, at) =>
          errorAt(origin.x + xyz[3 * at], origin.y + xyz[3 * at + 1], origin.z + xyz[3 * at + 2]),
        ),
      );
    const solid = piecesOf("collider").flatMap(({ center, size, side, heights }) =>
      [...heights].map((y, at) =>
        errorAt(
          center.x - size / 2 + (at % side) / 2,
          center.y + y,
          center.z - size / 2 + Math.floor(at / side) / 2,
        ),
      ),
    );
    for (const errors of [drawn, solid]) {
      expect(errors.length).toBeGreaterThanOrEqual(3 * 65 * 65);
      expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThan(1 / 1024);
    }
  });

  it("runs on the main thread without that worker, with one warning, and starts no other", async () => {
    const threads = countThreads();
    const options = withNotes({ workers: 3 });
    expect(await fingerprintOf(options)).toEqual(expected);
    expect(options.warnings).toEqual([
      expect.stringMatching(
        /"waves" version 1 needs a worker of the game's own.*createWorker.*serveJobs\(\{ operators \}\)/,
      ),
    ]);
    expect(threads).not.toHaveBeenCalled();
  });

  it.each([
    ["prospect 1", 'lacks the point operator "prospect" version 1, so terrain is built on the main thread'],
    ["waves 1", 'lacks the height operator "waves" version 1 (it has the height operator "waves" version 2)'],
  ])("does so too where the worker lacks %s, and does not try again", async (omitted, warning) => {
    const options = Object.assign(ownWorkers(omitted), { workers: 2 });
    expect(await fingerprintOf(options)).toEqual(expected);
    expect([options.started, options.warnings]).toEqual([2, [expect.stringContaining(warning)]]);
  });

  it("reports an operator that fails in a worker, and keeps that worker", async () => {
    const options = Object.assign(ownWorkers(), { colliders: false });
    const { streamer } = stream(await World.create({ seed: 1, terrain: [faulty("NaN")] }), options);
    for (let wait = 0; wait < 2; wait++)
      await expectRefusal(
        () => streamer.whenReady(),
        "operator-failed",
        /"faulty" version 1 failed at x .* got NaN/,
      );
    expect([options.started, streamer.stats.workers]).toEqual([1, 1]);
  });

  it("reports one that fails under a collider once, and lets the game's frames go on", async () => {
    const options = Object.assign(ownWorkers(), { viewDistance: 0 });
    const { streamer } = stream(await World.create({ seed: 1, terrain: [faulty("throw")] }), options);
    for (let frame = 0; frame < 200; frame++) streamer.update();
    expect(options.errors.map(({ code }) => code)).toEqual(["operator-failed"]);
    await expectRefusal(() => streamer.whenReady(), "operator-failed", "boom");
  });

  it("sends a worker the tiles of an archive that lie under an operator", async () => {
    const definition = {
      ...CUSTOM,
      terrain: [CUSTOM.terrain[0], bakeOf({ op: "smooth", radius: 4 }), CUSTOM.terrain[1]],
    };
    const archive = await core.readArchive(await core.writeArchive(await World.create(definition)));
    const archived = { create: () => World.create(definition, { archive }) };
    const inline = await fingerprintOf({ workers: 0 }, definition, archived);
    expect(await fingerprintOf(ownWorkers(), definition, archived)).toEqual({ ...inline, workers: 1 });
  });
});

describe("the main thread", () => {
  /** Streams on a clock that only the operators move. */
  async function streamSlowly(callMs) {
    let nowMs = 0;
    const slow = (kind, rule) => core.defineOperator({ kind, name: kind, version: 1, create: () => rule });
    const spend = (result) => ((nowMs += callMs), result);
    const world = await World.create(
      {
        seed: 1,
        terrain: [{ op: "custom", operator: "height", version: 1 }],
        materials: [
          { name: "grass" },
          { name: "rock", friction: 1, where: [{ by: "slope", from: 0.5, to: 0.6 }] },
        ],
        scatter: [
          {
            name: "rock",
            nodes: [
              { op: "jitter", density: 0.3 },
              { op: "custom", operator: "point", version: 1 },
            ],
          },
        ],
      },
      {
        operators: [
          slow("height", { reach: 1, heightAt: (x) => spend(Math.sin(x / 9)) }),
          slow("point", { visit: spend }),
        ],
      },
    );
    const { streamer, piecesOf } = stream(world, { workers: 0, viewDistance: 400, clock: () => nowMs });
    do streamer.update();
    while (streamer.stats.pendingJobs > 0);
    expect(piecesOf("chunk").some(({ level }) => level > 1)).toBe(true);
    expect(piecesOf("collider").length * streamer.stats.instances).toBeGreaterThan(0);
    return streamer.stats;
  }

  it.each([0.0005, 0.003])(
    "keeps every frame's budget with operators that take %f ms a call",
    async (callMs) => {
      expect((await streamSlowly(callMs)).overruns).toBe(0);
    },
  );

  it("takes more rows a step while operators are cheap, and fewer as soon as they are dear", () => {
    const pace = new RowPace(17);
    let nowMs = 0;
    const rowsAt = (rowMs) => {
      const chunk = function* (rows) {
        nowMs += rows * rowMs;
        yield;
        return rows;
      };
      return finish(pace.run(chunk, () => nowMs));
    };
    expect([0.01, 0.01, 0.01, 0.01, 0.01, 0.09, 0.09, 1, 1].map(rowsAt)).toEqual([
      1, 2, 4, 8, 16, 17, 3, 3, 1,
    ]);
  });
});

describe("bakes with custom operators", () => {
  const definition = {
    seed: 1,
    terrain: [bakeOf(waves()), bakeOf({ op: "smooth", radius: 4 }, waves({ rough: 1 }))],
  };
  const heightsOf = async (options) =>
    (await World.create(definition, options)).sampleHeights({
      x: -1530,
      z: 1180,
      columns: 30,
      rows: 30,
      spacing: 2,
    });

  it("give the same bits in the game's worker and on the main thread, which warns once", async () => {
    const warnings = catchWarnings().mock.calls;
    const baked = await heightsOf({ createWorker: ownWorkers().createWorker });
    expect(warnings).toEqual([]);
    expect(Math.max(...baked)).toBeGreaterThan(1);

    const threads = countThreads();
    expect(await heightsOf({})).toEqual(baked);
    expect(threads).not.toHaveBeenCalled();
    expect(await heightsOf({ createWorker: ownWorkers("waves 1").createWorker })).toEqual(baked);
    expect(threads).toHaveBeenCalled();
    expect(warnings.flat()).toEqual([
      expect.stringContaining("needs a worker of the game's own, so the ground is baked on the main thread"),
      expect.stringContaining('lacks the height operator "waves" version 1'),
    ]);
  });

  it("give their warning to onWarning in place of the console", async () => {
    const [logged, onWarning] = [catchWarnings().mock.calls, vi.fn()];
    await heightsOf({ onWarning });
    expect(onWarning.mock.calls).toEqual([[expect.stringContaining("baked on the main thread")]]);
    expect(logged).toEqual([]);
  });

  it("leave a stream the embedded worker when only their effects have any", async () => {
    catchWarnings();
    const options = withNotes({ workers: 1 });
    expect([(await fingerprintOf(options, definition)).workers, options.warnings]).toEqual([1, []]);
  });

  it("pass on an operator's failure from the worker", async () => {
    const failing = { seed: 1, terrain: [{ ...bakeOf(faulty("throw")), area: { ...AREA, maxX: 40 } }] };
    await expectRefusal(
      () => World.create(failing, { createWorker: ownWorkers().createWorker }),
      "operator-failed",
      /"faulty" version 1 failed at x 20, .*boom/,
    );
  });
});
