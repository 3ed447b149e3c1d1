import { describe, expect, it, onTestFinished } from "vitest";
import { MemorySink, squaresAround, Streamer, World } from "../../src/core.ts";
import { hashBytes } from "../support/fingerprint.js";
import { expectRefusal } from "../support/refusal.js";
import { simulate } from "../support/simulation.js";
import { at, FLAT, LAYERED } from "../support/worlds.js";

const [grass, soil] = LAYERED.materials;
const HILLS = { seed: 1, terrain: [{ op: "noise", wavelength: 90, amplitude: 4, octaves: 2 }] };
const WOODS = {
  ...HILLS,
  materials: [grass, soil],
  scatter: [
    { name: "conifer", spacing: 14 },
    { name: "grass", density: 0.05 },
    { name: "chest", spacing: 16, range: 20 },
  ],
  assets: [{ name: "chest" }],
};
const DIG = { op: "dig", center: at(3, 0, 3), radius: 4 };

/** The pieces in a sink, with a hash in place of each array. */
function picture({ pieces }) {
  const replace = (_, value) => (ArrayBuffer.isView(value) ? hashBytes(value) : value);
  return Object.fromEntries([...pieces].map(([key, piece]) => [key, JSON.stringify(piece, replace)]));
}

async function start(definition, options) {
  const run = await simulate(definition, { viewDistance: 20, colliders: true, ...options });
  onTestFinished(() => run.streamer.dispose());
  run.addSource(16, 5, 16, { colliderRadius: 8 });
  run.settle();
  /** The kinds of the pieces that are built until the stream is idle again. */
  run.rebuiltBy = async (next) => {
    const before = new Map(run.sink.pieces);
    await run.world.redefine(next);
    run.settle();
    const built = [...run.sink.pieces].filter(([key, piece]) => before.get(key) !== piece);
    return [...new Set(built.map(([, { kind }]) => kind))].sort();
  };
  return run;
}

async function freshPicture(world) {
  const fresh = await start(world.definition);
  await fresh.world.load(await world.save());
  fresh.settle();
  return picture(fresh.sink);
}

describe("the stream of a redefined world", () => {
  const denser = [{ name: "conifer", spacing: 11 }, ...WOODS.scatter.slice(1)];
  it.each([
    ["nothing", {}, []],
    ["the water's look", { water: { clarity: 9 }, materials: [{ ...grass, roughness: 0.2 }, soil] }, []],
    ["a colour", { materials: [{ ...grass, color: "#808000" }, soil] }, ["foliage"]],
    ["friction", { materials: [{ ...grass, friction: 0.1 }, soil] }, ["collider"]],
    ["scatter", { scatter: denser }, ["foliage", "plant-collider"]],
    ["the seed", { seed: 2 }, ["chunk", "collider", "foliage", "plant-collider"]],
    [
      "places",
      { places: [{ name: "camp", spacing: 60, radius: 10 }] },
      ["chunk", "collider", "foliage", "plant-collider"],
    ],
    ["the cellSize", { cellSize: 1 }, ["chunk", "collider", "foliage", "plant-collider"]],
  ])("builds only what a change of %s needs, and ends as a fresh one", async (_, change, kinds) => {
    const run = await start(WOODS);
    expect(await run.rebuiltBy({ ...WOODS, ...change })).toEqual(kinds);
    expect(picture(run.sink)).toEqual(await freshPicture(run.world));
  });

  it("builds for a colour only the chunks that have more materials than their palette holds", async () => {
    const materials = Array.from({ length: 10 }, (_, index) => ({
      name: `m${index}`,
      color: `#${index}00000`,
    }));
    const run = await start({ ...FLAT, materials });
    run.world.edit(
      materials.map(({ name }, index) => ({
        op: "paint",
        center: at(3 + 3 * index, 0, 16),
        radius: 1.4 - index / 12,
        material: name,
      })),
    );
    run.settle();
    const plain = run.chunkAt(-2, 16);
    await run.rebuiltBy({ ...FLAT, materials: materials.with(9, { name: "m9", color: "#100000" }) });
    expect(run.chunkAt(-2, 16)).toBe(plain);
    expect(picture(run.sink)).toEqual(await freshPicture(run.world));
  });

  it("shows the old ground and plants until it swaps all chunks at once, also when changes overtake each other", async () => {
    const run = await start(WOODS, { jobsPerFrame: 1 });
    run.world.edit(DIG);
    run.settle();
    const old = new Set(run.chunks());
    const countOf = (kind) => [...run.sink.pieces.values()].filter((piece) => piece.kind === kind).length;
    const counts = () => ["chunk", "collider", "foliage"].map(countOf);
    const [, , cells] = counts();
    const withHills = (amplitude) => ({ ...WOODS, terrain: [{ ...HILLS.terrain[0], amplitude }] });
    await run.world.redefine(withHills(5));
    for (let frame = 0; frame < 3; frame++) run.frame();
    await run.world.redefine({ ...withHills(3), materials: [soil, grass] });
    const seen = new Set();
    do {
      run.frame();
      seen.add(run.chunks().filter((chunk) => old.has(chunk)).length);
      expect(counts()).toEqual([old.size, expect.toSatisfy((count) => count > 0), cells]);
    } while (run.streamer.stats.pendingJobs > 0);
    expect([...seen]).toEqual([old.size, 0]);
    const drawn = (pieces) =>
      Object.entries(pieces)
        .filter(([key]) => !key.startsWith("collider"))
        .sort();
    expect(drawn(picture(run.sink))).toEqual(drawn(await freshPicture(run.world)));
  });

  it("keeps its listeners and the game's layers", async () => {
    const near = new Map();
    const run = await start(WOODS, {
      onScatterEnter: (item) => near.set(item.id, item),
      onScatterLeave: (item) => near.delete(item.id),
    });
    const heights = [];
    run.streamer.addLayer({
      tilesFor: (source) => squaresAround(source, 1, 64),
      *build() {
        return (yield, run.world.heightAt(9, 9));
      },
      commit: (_, height) => heights.push(height),
      free() {},
    });
    run.settle();
    await run.rebuiltBy({ ...WOODS, seed: 2 });
    expect(heights).toEqual([expect.any(Number), run.world.heightAt(9, 9)]);
    expect(near.size).toBeGreaterThan(1);
    for (const [id, item] of near) expect(item).toEqual(run.world.scatterItem(id));
    await run.rebuiltBy(HILLS);
    expect([near.size, run.streamer.foliageModels, run.streamer.stats.instances]).toEqual([0, [], 0]);
  });

  it("leaves the world and all streams as they were if one of them cannot follow", async () => {
    const run = await start(WOODS);
    const before = picture(run.sink);
    const crowded = { ...WOODS, scatter: [{ name: "chest", density: 10, range: 2000 }] };
    await expectRefusal(() => run.world.redefine(crowded), "limit-exceeded", "lower its range");
    expect([run.world.revision, run.streamer.stats.pendingJobs]).toEqual([0, 0]);
    expect(picture(run.sink)).toEqual(before);
  });

  it("gives its workers the features that the new definition adds", async () => {
    const world = await World.create(HILLS);
    const sink = new MemorySink();
    const warnings = [];
    const streamer = new Streamer(world, sink, {
      workers: 1,
      viewDistance: 20,
      onWarning: (text) => warnings.push(text),
    });
    onTestFinished(() => streamer.dispose());
    streamer.addSource(() => ({ position: at(16, 5, 16) }), { colliderRadius: 8 });
    const ready = streamer.whenReady();
    await world.redefine({ ...HILLS, seed: 2 });
    await ready;
    await world.redefine({ ...WOODS, terrain: [...HILLS.terrain, { op: "terrace", step: 2 }] });
    await streamer.whenIdle();
    expect([streamer.stats.workers, warnings]).toEqual([1, []]);
    expect(picture(sink)).toEqual(await freshPicture(world));
  });
});
