/** The options and arguments that are called later, when a mistake in them could no longer be traced. */
import { describe, expect, it, onTestFinished } from "vitest";
import {
  Autosave,
  exportHeights,
  findRoute,
  loadArchive,
  loadHeightmap,
  MemorySink,
  readArchive,
  Streamer,
  World,
  writeArchive,
} from "../../src/core.ts";
import { expectRefusal } from "../support/refusal.js";

const FLAT = { seed: 1, terrain: [] };
const AREA = { minX: 0, minZ: 0, maxX: 8, maxZ: 8 };
const world = await World.create(FLAT);
const archive = await writeArchive(world);

describe.each([
  ["World.create", (options) => World.create(FLAT, options)],
  ["readArchive", (options) => readArchive(archive, options)],
  ["loadArchive", (options) => loadArchive("data:,", options)],
  ["writeArchive", (options) => writeArchive(world, options)],
  ["loadHeightmap", (options) => loadHeightmap("data:,", options)],
  ["exportHeights", (options) => exportHeights(world, { area: AREA, ...options })],
  ["findRoute", (options) => findRoute(world, { x: 0, z: 0 }, { x: 90, z: 0 }, options)],
])("%s", (_, call) => {
  it("refuses a controller in place of its signal", () =>
    expectRefusal(
      () => call({ signal: new AbortController() }),
      "invalid-argument",
      "options.signal must be an AbortSignal",
    ));

  it("refuses an onProgress that is no function", () =>
    expectRefusal(
      () => call({ onProgress: 0 }),
      "invalid-argument",
      "options.onProgress must be a function",
    ));

  it("rejects with the reason of a signal that is aborted already", () =>
    expect(call({ signal: AbortSignal.abort("enough") })).rejects.toBe("enough"));
});

it("refuses an autosave's listener that is no function, before anything is saved", async () => {
  const store = { read: async () => undefined, write: async () => {} };
  for (const key of ["onSaved", "onError"])
    await expectRefusal(
      () => Autosave.open(world, store, { [key]: true }),
      "invalid-argument",
      `options.${key} must be a function`,
    );
});

it("refuses a point as a Streamer's source", async () => {
  const streamer = new Streamer(world, new MemorySink(), { workers: 0 });
  onTestFinished(() => streamer.dispose());
  await expectRefusal(
    () => streamer.addSource({ x: 0, y: 0, z: 0 }),
    "invalid-argument",
    "read must be a function",
  );
});

it("refuses a Streamer's listener that is no function, and a sink that lacks a method", async () => {
  const open = (sink, options) => () => new Streamer(world, sink, options);
  await expectRefusal(
    open(new MemorySink(), { onError: true }),
    "invalid-argument",
    "options.onError must be a function",
  );
  await expectRefusal(open({ begin() {} }), "invalid-argument", "sink.isReady must be a function");
});
