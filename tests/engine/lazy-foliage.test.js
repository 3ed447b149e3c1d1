/** The code that draws plants is imported only when a stream has plants to draw. */
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { WorldStream } from "../../plugin/index.ts";
import { LazyFoliage } from "../../plugin/lazy-foliage.ts";
import { cellOf, drawnChunkOf } from "../support/plantation.js";
import { expectRefusal } from "../support/refusal.js";
import { createStage } from "../support/stage.js";
import { FLAT } from "../support/worlds.js";

const MEADOW = { ...FLAT, scatter: [{ name: "grass", density: 0.1 }] };

describe("a stream whose plants' code cannot be downloaded", () => {
  function breakDownload() {
    vi.doMock("../../plugin/scatter/foliage-sink.ts", () => Promise.reject(new Error("offline")));
    onTestFinished(() => vi.doUnmock("../../plugin/scatter/foliage-sink.ts"));
  }

  it("says so once, and its waits reject", async () => {
    breakDownload();
    const { stream } = await createStage(MEADOW, { camera: true });
    const errors = [];
    stream.onErrorObservable.add(({ code }) => errors.push(code));
    await expectRefusal(() => stream.whenReady(), "load-failed", "The code for drawing plants");
    await expectRefusal(() => stream.whenIdle(), "load-failed", "The code for drawing plants");
    expect(errors).toEqual(["load-failed"]);
    expect(stream.terrainMeshes.length).toBeGreaterThan(0);
  });

  it.each([
    ["a world without plants", FLAT, true],
    ["a server", MEADOW, false],
  ])("does not notice in %s", async (_, definition, camera) => {
    breakDownload();
    const { stream } = await createStage(definition, { camera });
    stream.addSource({ x: 0, y: 0, z: 0 }, { viewRadius: 0 });
    await stream.whenIdle();
    expect(stream.stats.colliders).toBeGreaterThan(0);
  });
});

it("needs the reader of a game's own meshes only if it has some", async () => {
  vi.doMock("../../plugin/scatter/own-model-reader.ts", () => Promise.reject(new Error("offline")));
  onTestFinished(() => vi.doUnmock("../../plugin/scatter/own-model-reader.ts"));
  const { scene, stream, world } = await createStage(MEADOW, { camera: true });
  await stream.whenReady();

  const other = new WorldStream(scene, world, {
    workers: 0,
    viewDistance: 100,
    assets: { grass: CreateBox("tuft", {}, scene) },
  });
  other.onErrorObservable.add(() => undefined);
  await expectRefusal(() => other.whenReady(), "load-failed", "The code for drawing plants");
});

it("hands the sink the chunks and cells that came, and stayed, during the download", async () => {
  const { scene } = await createStage(FLAT, { stream: false });
  const foliage = new LazyFoliage({ scene, assets: {}, models: () => [{}] });
  const [kept, removed, aborted, late] = [0, 64, 128, 192].map((x) => cellOf("near", x, 0, 64, []));
  const send = (cells, keys = []) => {
    const transaction = foliage.begin();
    for (const cell of cells) transaction.add(cell);
    for (const key of keys) transaction.remove(key);
    return transaction;
  };
  const chunks = [drawnChunkOf(0, 0, 0), drawnChunkOf(0, 1, 0)];
  for (const chunk of chunks) foliage.ground.onChunkShown(chunk);
  foliage.ground.onChunkHidden(chunks[0]);
  send([kept, removed]).commit();
  send([], [removed.key]).commit();
  send([aborted]).abort();
  const open = send([late]);
  expect(foliage.isReady()).toBe(false);

  await expect.poll(() => foliage.hasStep, { timeout: 30_000 }).toBe(true);
  foliage.step();
  open.commit();
  expect([kept, removed, aborted, late].map(({ key }) => foliage.has(key))).toEqual([
    true,
    false,
    false,
    true,
  ]);
  expect(foliage.sink.ground.changed).toEqual([{ minX: 64, minZ: 0, maxX: 128, maxZ: 64 }]);
  foliage.dispose();
});
