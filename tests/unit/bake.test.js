import { Worker } from "node:worker_threads";
import { describe, expect, it, vi } from "vitest";
import * as core from "../../src/core.ts";
import { WORKER_SOURCE } from "../support/worker-source.js";
import { fingerprint } from "../support/fingerprint.js";
import { square } from "../support/groves.js";
import { HILLS, hillsMap, largestDifference, mapOf } from "../support/rasters.js";
import { expectRefusal } from "../support/refusal.js";
import { catchWarnings } from "../support/warnings.js";
import { at, ERODED } from "../support/worlds.js";

const { applyEffects, findDrainage, World } = core;
const AREA = square(-480, -480, 960);
const GRID = { x: -480, z: -480, columns: 97, rows: 97, spacing: 10 };
const baked = (bake, more) => ({
  ...HILLS,
  terrain: [...HILLS.terrain, { op: "bake", area: AREA, spacing: 10, effects: [{ op: "rivers" }], ...bake }],
  ...more,
});
const ENDLESS = baked({ spacing: 0.5, effects: Array(60).fill({ op: "rivers", iterations: 1000 }) });
const noWorker = () => {
  throw new Error("blocked");
};

describe("a bake layer", () => {
  it("makes the ground what its effects make of the layers before it", async () => {
    const effects = [
      { op: "smooth", radius: 30 },
      { op: "terrace", step: 9, tread: 0.2 },
    ];
    const world = await World.create(baked({ effects, falloff: 0 }));
    const expected = await applyEffects(await hillsMap(), effects);
    expect(largestDifference(world.sampleHeightmap(GRID).data, expected.data)).toBeLessThan(0.005);
  });

  it("fades into the ground around it without a step, and changes nothing outside", async () => {
    const plain = await World.create(HILLS);
    const world = await World.create(
      baked({ effects: [{ op: "arithmetic", operation: "add", value: 300 }], falloff: 150 }),
    );
    for (const line of [
      { x: -520, z: 33, columns: 2081, rows: 1, spacing: 0.5 },
      { x: -77, z: -520, columns: 1, rows: 2081, spacing: 0.5 },
    ]) {
      const before = plain.sampleHeights(line);
      const rises = world.sampleHeights(line).map((height, index) => height - before[index]);
      expect([...rises.slice(0, 81), ...rises.slice(-81)]).toEqual(Array(162).fill(0));
      expect(rises[1040]).toBeCloseTo(300, 0);
      // A smooth step is half as steep again as its mean.
      expect(largestDifference(rises.slice(1), rises)).toBeLessThan(1.05 * 1.5 * (300 / 150) * 0.5);
    }
    expect(world.raycast(at(0, 2000, 0), at(0, -1, 0)).point.y).toBeCloseTo(world.heightAt(0, 0), 3);
  });

  it("lends its flow to materials", async () => {
    const materials = [{ name: "grass" }, { name: "gravel", where: [{ by: "flow", from: 5050, to: 5050 }] }];
    const world = await World.create(baked({ falloff: 0, effects: [] }, { materials }));
    const { flow } = findDrainage(await hillsMap());
    const isGravel = Array.from(
      flow,
      (_, index) =>
        world.materialAt(at(-480 + 10 * (index % 97), 999, 480 - 10 * Math.floor(index / 97))) === "gravel",
    );
    const wet = flow.filter((area) => area > 5050).length;
    expect(wet).toBeGreaterThan(200);
    // The map's heights are rounded to a millimetre, which turns a few streams.
    expect(isGravel.filter((is, index) => is !== flow[index] > 5050).length).toBeLessThan(wet / 20);
    expect(world.materialAt(at(900, 999, 0))).toBe("grass");
  });

  it("keeps its bits, in a worker and without one", async () => {
    const { heights, items, chunks } = await fingerprint(core, ERODED, { workers: 1 });
    expect({ heights, items, chunks }).toMatchInlineSnapshot(`
      {
        "chunks": "5ea70e08",
        "heights": "38ecd90e",
        "items": "e105c7b0",
      }
    `);
    const warn = catchWarnings();
    const onThisThread = {
      ...core,
      World: { create: (definition) => World.create(definition, { createWorker: noWorker }) },
    };
    expect(await fingerprint(onThisThread, ERODED, { workers: 0 })).toMatchObject({ heights, items, chunks });
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/blocked.*main thread/)]]);
  });

  it("reports progress that never falls, through two bakes and a worker that dies", async () => {
    catchWarnings();
    const first = baked({ spacing: 4 });
    const fractions = [];
    let worker;
    const createWorker = () => (worker = new Worker(WORKER_SOURCE, { eval: true }));
    const onProgress = (fraction) => fractions.push(fraction) === 2 && worker.terminate();
    await World.create(
      { ...first, terrain: [...first.terrain, first.terrain[1]] },
      { createWorker, onProgress },
    );
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect([fractions[0] < 0.1, fractions.some((one) => one > 0.3 && one < 0.9), fractions.at(-1)]).toEqual([
      true,
      true,
      1,
    ]);
  });

  it("ends its worker when it is cancelled, or when the listener throws", async () => {
    const reason = new Error("enough");
    for (const stop of [(controller) => controller.abort(reason), noWorker]) {
      const controller = new AbortController();
      const worker = new Worker(WORKER_SOURCE, { eval: true });
      const exit = new Promise((resolve) => worker.once("exit", resolve));
      const onProgress = vi.fn(() => stop(controller));
      const creating = World.create(ENDLESS, {
        signal: controller.signal,
        onProgress,
        createWorker: () => worker,
      });
      await expect(creating).rejects.toThrow(stop === noWorker ? "blocked" : reason);
      await exit;
      expect(onProgress).toHaveBeenCalledTimes(1);
    }
  });

  it("is cancelled on the main thread too", async () => {
    catchWarnings();
    const controller = new AbortController();
    const onProgress = vi.fn(() => controller.abort());
    await expect(
      World.create(ENDLESS, { signal: controller.signal, onProgress, createWorker: noWorker }),
    ).rejects.toThrow("aborted");
    expect(onProgress).toHaveBeenCalledTimes(1);
  });

  it("is refused before any work if it is too large, or lacks what it needs", async () => {
    const createWorker = vi.fn();
    const refuse = (definition, code, message) =>
      expectRefusal(() => World.create(definition, { createWorker }), code, message);
    const [, good] = baked().terrain;
    await refuse(
      { seed: 1, terrain: [good, { ...good, spacing: 0.2 }] },
      "limit-exceeded",
      "terrain[1].spacing of 0.2 comes to 4801 × 4801",
    );
    await refuse(
      baked({ effects: [{ op: "resample", spacing: 0.1 }] }),
      "limit-exceeded",
      "terrain[1].effects[0].spacing",
    );
    await refuse(
      baked({ effects: [{ op: "heightmap", source: "lost", area: AREA }] }),
      "invalid-definition",
      'terrain[1].effects[0].source names the heightmap "lost"',
    );
    const where = [{ by: "flow", from: 0, to: 1 }];
    await refuse(
      { seed: 1, terrain: [{ op: "terrace", step: 1, where }, good] },
      "invalid-definition",
      "terrain[0].where[0] is a flow mask",
    );
    await refuse(
      { ...HILLS, scatter: [{ name: "reeds", density: 1, where }] },
      "invalid-definition",
      /scatter\.reeds.* is a flow mask/,
    );
    expect(createWorker).not.toHaveBeenCalled();
  });
});

describe("masks in a definition", () => {
  const cone = mapOf(65, 65, 2, (x, z) => 40 - 0.5 * Math.hypot(x, z));
  const area = square(-64, -64, 128);
  const create = (where, heightmaps) =>
    World.create(
      {
        seed: 1,
        terrain: [{ op: "heightmap", source: "cone", area }],
        materials: [{ name: "bare" }, { name: "marked", where }],
        scatter: [
          {
            name: "marks",
            nodes: [
              { op: "grid", spacing: 8 },
              { op: "filter", where },
            ],
          },
        ],
      },
      { heightmaps: { cone, ...heightmaps } },
    );
  const EAST = { by: "aspect", direction: Math.PI / 2, from: 0.601, to: 0.6 };
  const HIGH = { by: "height", from: 30, to: 30 };
  const picture = mapOf(33, 33, 4, (_, z) => Number(z > 18));

  it.each([
    ["aspect", [EAST], (x, z) => Math.abs(Math.atan2(z, x)) < 0.6],
    ["an image", [{ by: "image", source: "picture", area }], (_, z) => z > 18],
    [
      "a blend",
      [EAST, { ...HIGH, blend: "max" }],
      (x, z) => Math.abs(Math.atan2(z, x)) < 0.6 || Math.hypot(x, z) < 20,
    ],
    [
      "a curve",
      [
        {
          by: "distance",
          from: 0,
          to: 40,
          curve: [
            [0.35, 0],
            [0.36, 1],
            [0.6, 1],
            [0.61, 0],
          ],
        },
      ],
      (x, z) => Math.hypot(x, z) > 14 && Math.hypot(x, z) < 24,
    ],
  ])("put materials and scatter where %s says", async (_, where, isMarked) => {
    const world = await create(where, { picture });
    const marks = world.scatterIn(square(-24, -24, 48)).map(({ position: { x, z } }) => `${x} ${z}`);
    for (let x = -20; x < 24; x += 8) {
      for (let z = -20; z < 24; z += 8) {
        // These lie on an edge.
        if (Math.abs(x) === 20 && Math.abs(z) === 12) continue;
        const found = [world.materialAt(at(x, 99, z)) === "marked", marks.includes(`${x} ${z}`)];
        expect([x, z, ...found]).toEqual([x, z, isMarked(x, z), isMarked(x, z)]);
      }
    }
  });

  it("let a save load after an image that only colours the ground has changed", async () => {
    const where = [{ by: "image", source: "picture", area }];
    const before = await create(where, { picture });
    before.edit({ op: "dig", center: at(0, 40, 0), radius: 3 });
    const after = await create(where, { picture: cone });
    await after.load(await before.save());
    expect(after.heightAt(0, 0)).toBe(before.heightAt(0, 0));
  });

  it("leave no ground out of a ray's reach, whatever a layer does to the heights", async () => {
    for (const layer of [
      { op: "arithmetic", operation: "multiply", value: -9 },
      {
        op: "curve",
        points: [
          [-20, 0],
          [0, 900],
          [20, 0],
        ],
      },
      { op: "contrast", amount: 5, level: -400, where: [HIGH] },
    ]) {
      const world = await World.create({ ...HILLS, terrain: [...HILLS.terrain, layer] });
      for (let x = 0; x < 2000; x += 97)
        expect(world.isSolid(at(x, world.heightAt(x, 5) - 0.1, 5))).toBe(true);
    }
  });
});
