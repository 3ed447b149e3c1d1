import { existsSync } from "node:fs";
import { afterEach, describe, expect, it, vi } from "vitest";
import { presets, World } from "../../src/core.ts";
import { ALL_FEATURES } from "../../src/features/features.generated.ts";
import { resolveDefinition } from "../../src/io/resolve-definition.ts";
import { loadWorkerSource } from "../../src/jobs/embedded-worker.ts";
import { WorkerPool } from "../../src/jobs/worker-pool.ts";
import { FEATURES } from "../../src/world/feature-table.ts";
import { editorOf, groundOf } from "../../src/world/world.ts";
import { expectRefusal } from "../support/refusal.js";
import { WORKER_SOURCE } from "../support/worker-source.js";

const NOISE = { seed: 1, terrain: [{ op: "noise", wavelength: 100, amplitude: 5 }] };
const AREA = { minX: 0, minZ: 0, maxX: 64, maxZ: 64 };

const namesIn = async (definition) =>
  editorOf(await World.create(definition)).features.map(({ name }) => name);

afterEach(() => void vi.restoreAllMocks());

describe("the table of features", () => {
  it.each(ALL_FEATURES)("names the keys, layers, edits and tables that $name has", (feature) => {
    const { keys = {}, layers = [], edits = [], tables = [] } = FEATURES[feature.name];
    const widened = feature.placement ? ["scatter"] : feature.resolveAsset ? ["assets"] : [];
    expect(Object.keys(feature.schemas ?? {})).toEqual([...Object.keys(keys), ...widened]);
    expect(Object.keys(feature.nodes ?? {})).toEqual(FEATURES[feature.name].nodes ?? []);
    expect(Object.keys(feature.layers ?? {})).toEqual(layers);
    expect((feature.layerSchemas ?? []).map(({ entries }) => entries.op.literal)).toEqual(layers);
    expect(Object.keys(feature.edits ?? {})).toEqual(edits);
    expect(Object.keys(feature.tables ?? {})).toEqual(tables);
  });
});

describe("a world", () => {
  it("loads only the features that its definition uses", async () => {
    expect(await namesIn({ ...NOISE, scatter: [], roads: [], volumes: [] })).toEqual([]);
    expect(await namesIn(presets.temperate())).toEqual([
      "masks",
      "landforms",
      "lakes",
      "water",
      "underground",
      "scatter",
    ]);
  });

  it("resolves its definition as it would with every feature, in the same order of keys", async () => {
    for (const definition of [NOISE, { roads: [], ...NOISE }, presets.desert()])
      expect(JSON.stringify((await World.create(definition)).definition)).toBe(
        JSON.stringify(resolveDefinition(definition)),
      );
  });

  it("loads a feature that only a subgraph's parameter names", async () => {
    const points = [
      { x: 0, z: 8 },
      { x: 40, z: 8 },
    ];
    const world = await World.create({
      ...NOISE,
      subgraphs: [
        { name: "row", parameters: { sampler: "grid" }, nodes: [{ op: "$sampler", points, spacing: 4 }] },
      ],
      scatter: [
        {
          name: "posts",
          nodes: [
            { op: "subgraph", graph: "row", with: { sampler: "spline" } },
            { op: "asset", asset: "rock" },
          ],
        },
      ],
    });
    expect(world.scatterIn(AREA)).toHaveLength(11);
  });

  it("takes its definition as it is at the call", async () => {
    const definition = structuredClone(NOISE);
    const pending = World.create(definition);
    definition.seed = 2;
    definition.terrain[0].amplitude = 50;
    expect((await pending).checksum()).toBe((await World.create(NOISE)).checksum());
  });

  it("refuses a definition that holds itself", async () => {
    const definition = { seed: 1, terrain: [] };
    definition.terrain.push(definition.terrain, definition);
    await expectRefusal(() => World.create(definition), "invalid-definition", /^terrain\[0\]/);
  });

  it("names the ops of features that it has not loaded", async () => {
    const create = () => World.create({ seed: 1, terrain: [{ op: "gulies" }] });
    await expectRefusal(
      create,
      "invalid-definition",
      /"noise", "heightmap", .*"custom", got "gulies".*"gullies"/,
    );
  });

  it("answers for scatter that it lacks, and refuses its edit with the key to add", async () => {
    const world = await World.create(NOISE);
    expect([world.scatterIn(AREA), world.scatterItem("trees:a:0:0:0"), world.roads]).toEqual([[], null, []]);
    await expectRefusal(() => world.pointsIn(AREA, "trees"), "invalid-argument", /it has none/);
    const remove = () => world.edit({ op: "removeScatter", id: "trees:a:0:0:0" });
    await expectRefusal(remove, "invalid-edit", /needs the key "scatter"/);
  });

  it("says which feature could not be fetched", async () => {
    vi.spyOn(FEATURES.lakes, "load").mockRejectedValue(new TypeError("Failed to fetch"));
    await expectRefusal(() => World.create(presets.temperate()), "load-failed", /"lakes".*Failed to fetch/);
  });
});

describe("the embedded worker", () => {
  const withWorkers = ALL_FEATURES.filter(({ name }) => existsSync(`src/features/${name}/worker.ts`));
  it.each(withWorkers)("has the part of $name in a world that needs it", async (feature) => {
    const [without, source] = await Promise.all([[], [feature]].map((list) => loadWorkerSource(list, true)));
    const name = `name:\`${feature.name}\``;
    expect([without.includes(name), source.includes(name)]).toEqual([false, true]);
  });

  it("has no schemas, unless it builds splines", async () => {
    const features = ALL_FEATURES.filter(({ name }) => name !== "splines");
    expect(WORKER_SOURCE).toContain("strict_object");
    expect((await loadWorkerSource(features, true)).includes("strict_object")).toBe(false);
  });

  it("leaves the jobs to the main thread if it cannot be fetched", async () => {
    const { feature } = await FEATURES.scatter.load();
    vi.spyOn(feature, "loadWorkerPart").mockRejectedValue(new TypeError("Failed to fetch"));
    const world = await World.create({ ...NOISE, scatter: [{ name: "grass", density: 0.1 }] });
    const host = { clock: () => 0, settle: vi.fn(), warn: vi.fn(), receive: (work) => work() };
    const pool = new WorkerPool(groundOf(world).terrain, host, { size: 1 });
    pool.submit({ ticket: 1, priority: 0, kind: "chunk", input: { address: { level: 0, x: 0, z: 0 } } });
    await vi.waitUntil(() => pool.hasStep);
    while (pool.hasStep) pool.step();
    expect(host.warn.mock.calls).toEqual([[expect.stringMatching(/Failed to fetch.*main thread/)]]);
    expect(host.settle).toHaveBeenCalledWith(expect.objectContaining({ status: "done", ticket: 1 }));
  });
});

describe("a pool", () => {
  it("gives a job to the worker that last had its affinity, while that has room", async () => {
    const workers = [];
    const createWorker = () => {
      const worker = { tickets: [], listeners: {}, terminate() {} };
      worker.addEventListener = (type, listener) => (worker.listeners[type] = listener);
      worker.postMessage = ({ type, ticket }) => type === "job" && worker.tickets.push(ticket);
      return workers[workers.push(worker) - 1];
    };
    const host = { settle() {}, receive: (work) => work() };
    const pool = new WorkerPool(groundOf(await World.create(NOISE)).terrain, host, { size: 2, createWorker });
    const submit = (ticket, affinity) => pool.submit({ ticket, priority: 0, kind: "groundMottle", affinity });
    submit(0, "a");
    while (pool.hasStep) pool.step();
    for (const { listeners } of workers) listeners.message({ data: { status: "ready" } });
    submit(1, "b");
    for (let ticket = 2; ticket < 10; ticket++) submit(ticket, "b");
    pool.dispose();
    expect(workers.map(({ tickets }) => tickets)).toEqual([
      [0, 9],
      [1, 2, 3, 4, 5, 6, 7, 8],
    ]);
  });
});
