/** How a stream follows edits, on the replayable scheduler. */
import { describe, expect, it } from "vitest";
import { partsOf } from "../../src/streamer.ts";
import { unpackSnapshot } from "../../src/features/surface/snapshot-mail.ts";
import { groundOf } from "../../src/world/world.ts";
import { at, CAVERNOUS, chunkOf, LAYERED, trianglesOf, volumeUnder } from "../support/edits.js";
import { randomEdit } from "../support/random-edit.js";
import { simulate } from "../support/simulation.js";
import { FLAT, ROUGH, seededRandom } from "../support/worlds.js";

const dig = (x, z, radius = 1.5) => ({ op: "dig", center: at(x, 0, z), radius });
const bytesOf = ({ positions, heights }) => Buffer.from((positions ?? heights).buffer);
const solidPieces = (run) => new Map([...run.sink.pieces].filter(([, { kind }]) => kind !== "chunk"));

async function settled(definition, settings) {
  const run = await simulate(definition, { viewDistance: 150, colliders: true, ...settings });
  run.reading = run.addSource(0, 2, 0);
  run.settle();
  /** The keys of the pieces that an action makes the stream put into the scene. */
  run.rebuiltBy = async (action) => {
    const before = new Map(run.sink.pieces);
    await action();
    run.settle();
    return [...run.sink.pieces].flatMap(([key, piece]) => (before.get(key) === piece ? [] : key)).sort();
  };
  return run;
}

/** Skirts are left out: one may be longer than it need be, after a change just out of the chunk's reach. */
function expectUpToDate(run) {
  const looksOf = (chunk) =>
    [Buffer.from(chunk.splat).toString("base64"), volumeUnder(trianglesOf(chunk)).toFixed(2)].join();
  const stale = run
    .chunks()
    .filter((chunk) => looksOf(chunk) !== looksOf(chunkOf(run.world, chunk.level, chunk.x, chunk.z)));
  expect(stale.map(({ key }) => key)).toEqual([]);
}

describe("an edit", () => {
  it("rebuilds only the chunks and collider pieces that it changes", async () => {
    const run = await settled(FLAT);
    const rebuiltBy = (edit) => run.rebuiltBy(() => run.world.edit(edit));
    const chunks = (keys) => keys.filter((key) => key.startsWith("chunk"));
    expect(chunks(await rebuiltBy(dig(10, 10)))).toEqual(["chunk 0/0/0"]);
    expect(chunks(await rebuiltBy(dig(2.5, 20)))).toEqual(["chunk 0/-1/0", "chunk 0/0/0"]);
    expect(await rebuiltBy(dig(10, 10, 1.7))).toEqual(["chunk 0/0/0", "collider 2/-1/2#0"]);
    expect(await rebuiltBy({ ...dig(-16, -16), op: "paint", material: "soil" })).toEqual(["chunk 0/-1/-1"]);
    // The first raise parts the mound from the level ground around it.
    const raise = { ...dig(16, -16), op: "raise", amount: 1 };
    expect(chunks(await rebuiltBy(raise))).toEqual(["chunk 0/0/-1"]);
    expect(await rebuiltBy(raise)).toEqual([
      "chunk 0/0/-1",
      ...["3/-4", "3/-5", "4/-4", "4/-5"].map((place) => `collider ${place}+1`),
    ]);
    expect(await rebuiltBy({ ...dig(16, -16), center: at(18, -30, -18), radius: 1 })).toEqual([
      "chunk 0/0/-1",
      "collider 4/-8/-5#0",
    ]);
    expect(await rebuiltBy(dig(9000, 0))).toEqual([]);
  });

  it("sends a worker only the bricks that it has changed, and all of them to one that has lost the others", async () => {
    const run = await settled(FLAT);
    const addedBy = async (edit) => {
      const { length } = run.executor.submitted;
      await run.rebuiltBy(() => run.world.edit(edit));
      expectUpToDate(run);
      return run.executor.submitted.slice(length).map(({ input }) => input.message.added.length);
    };
    const [large] = await addedBy(dig(16, 16, 9));
    const [small, ...others] = await addedBy(dig(7, 16, 1));
    expect([small > 0, small < large / 4, others]).toEqual([true, true, []]);

    const { message } = run.executor.submitted.at(-1).input;
    const stranger = { ...message, id: -1, places: new Int32Array([-1]) };
    unpackSnapshot(stranger, "chunk 0/0/0", groundOf(run.world).terrain);
    const [, whole] = await addedBy(dig(25, 16, 1));
    expect(whole).toBeGreaterThanOrEqual(large);
  });

  it("that is rolled back and made again, or loaded again, rebuilds only the difference", async () => {
    const run = await settled(FLAT);
    const { world } = run;
    const start = world.checkpoint();
    await run.rebuiltBy(() => world.edit([dig(10, 10), dig(-10, 10)]));
    const bytes = await world.save();
    expect(await run.rebuiltBy(() => (start.restore(), world.edit([dig(-10, 10), dig(10, 10)])))).toEqual([]);
    await run.rebuiltBy(() => world.edit(dig(10, -10)));
    for (const action of [() => world.undo(), () => world.redo(), () => world.load(bytes)]) {
      expect((await run.rebuiltBy(action)).filter((key) => key.startsWith("chunk"))).toEqual([
        "chunk 0/0/-1",
      ]);
    }
    expect(solidPieces(run).has("collider 0/-8+8")).toBe(true);
  });

  it("on a corner leaves the old ground shown, and then swaps four chunks at once", async () => {
    const counts = new Set();
    const run = await settled(FLAT, {
      jobsPerFrame: 1,
      addMs: 1,
      onCommit: (run) => counts.add(run.chunks().filter(({ volume }) => volume).length),
    });
    const shown = run.chunks().length;
    run.world.edit(dig(0, 0));
    run.frame();
    run.frame();
    expect(run.chunks().length).toBe(shown);
    run.settle();
    expect([...counts]).toEqual([0, 4]);
    const meshes = [...solidPieces(run).values()].filter(({ kind }) => kind === "mesh-collider");
    expect(new Set(meshes.map(({ center }) => `${Math.sign(center.x)} ${Math.sign(center.z)}`)).size).toBe(4);
  });

  it("far away refines the ground until its crater shows", async () => {
    const run = await settled(FLAT, { viewDistance: 2000 });
    await run.rebuiltBy(() => run.world.edit(dig(700, 300, 8)));
    const { origin, positions } = run.chunkAt(700, 300);
    expect(origin.y + Math.min(...positions.filter((_, index) => index % 3 === 1))).toBeLessThan(-6);
  });
});

describe("with an edit in every frame and slow jobs", () => {
  it("the picture keeps up, and detail still comes to a moving source", async () => {
    const run = await settled(FLAT, { jobsPerFrame: 1, addMs: 0.5 });
    let [lastSwap, longestWait, lastChunk] = [0, 0];
    for (let frame = 0; frame < 260; frame++) {
      run.reading.position = at(Math.min(frame * 3, 200), 2, 0);
      run.world.edit({
        op: frame % 2 ? "raise" : "lower",
        center: at(208, 0, 16),
        radius: 2,
        amount: 1 + frame / 99,
      });
      run.frame();
      const chunk = run.chunkAt(208, 16);
      if (chunk !== lastChunk || !chunk) [lastSwap, lastChunk] = [frame, chunk];
      longestWait = Math.max(longestWait, frame - lastSwap);
    }
    expect(run.chunkAt(208, 16).level).toBe(0);
    expect(longestWait).toBeLessThan(20);
  });

  it("it ends on the chunks and colliders that a fresh stream builds, whatever the order of jobs", async () => {
    const random = seededRandom(2);
    const run = await settled(CAVERNOUS, {
      jobsPerFrame: 2,
      addMs: 0.3,
      pick: (queue) => Math.floor(random() * queue.length),
    });
    for (let frame = 0; frame < 150; frame++) {
      run.reading.position = at(140 * Math.sin(frame / 17), 2, 0);
      if (random() < 0.1) run.world.undo();
      else run.world.edit(randomEdit(run.world, random, 40));
      run.frame();
      if (random() < 0.5)
        run.streamer.buildColliders(run.reading.position, at(80 * random() - 40, 0, 80 * random() - 40));
    }
    run.reading.position = at(5, 2, 5);
    run.settle();
    expectUpToDate(run);

    const fresh = await settled(CAVERNOUS);
    await fresh.world.load(await run.world.save());
    fresh.reading.position = at(900, 0, 0);
    fresh.settle();
    fresh.reading.position = at(5, 2, 5);
    fresh.settle();
    const near = (of) =>
      [...solidPieces(of)].filter(([, { center }]) => Math.max(Math.abs(center.x), Math.abs(center.z)) < 32);
    const described = (of) =>
      Object.fromEntries(near(of).map(([key, piece]) => [key, bytesOf(piece).toString("base64")]));
    expect(described(run)).toEqual(described(fresh));
    const triangles = near(run).flatMap(([, { indices }]) => (indices ? indices.length / 3 : []));
    expect(Math.max(...triangles)).toBeLessThanOrEqual(256);
  });
});

describe("with more digging than the colliders can follow", () => {
  it("the picture shows each edit, and does not wait for them", async () => {
    const run = await settled(LAYERED, { addMs: 0.9 });
    for (let edit = 0; edit < 20; edit++) {
      const shown = run.chunkAt(8, 8);
      run.world.edit({ op: edit % 2 ? "fill" : "dig", center: at(8, 0, 8), radius: 5 + edit / 25 });
      for (let frame = 0; frame < 3; frame++) run.frame();
      expect(run.chunkAt(8, 8) !== shown).toBe(true);
    }
    expect(partsOf(run.streamer).colliders.isIncomplete).toBe(true);
    run.settle();
    expectUpToDate(run);
  });

  it("what is asked for is built at once, and no more", async () => {
    const run = await settled(LAYERED);
    const before = solidPieces(run);
    const meshes = () => [...solidPieces(run).values()].filter(({ kind }) => kind === "mesh-collider");
    run.world.edit(dig(16, 16, 9));
    run.streamer.buildColliders(at(9, 0, 9), at(11, 0, 9), 0.5);
    expect(new Set(meshes().map(({ center }) => `${center.x} ${center.z}`))).toEqual(
      new Set(["9 9", "11 9"]),
    );
    run.world.undo();
    run.settle();
    expect([...solidPieces(run).keys()].sort()).toEqual([...before.keys()].sort());
  });

  it("sculpting that was partly built and is then undone leaves nothing behind", async () => {
    const run = await settled({
      ...ROUGH,
      volumes: [{ op: "chamber", center: at(16, -300, 16), size: at(60, 6, 60) }],
    });
    const described = () =>
      Object.fromEntries(
        [...solidPieces(run)].map(([key, piece]) => [key, bytesOf(piece).toString("base64")]),
      );
    const before = described();
    run.world.edit({ op: "raise", center: at(16, 0, 16), radius: 6, amount: 2 });
    run.streamer.buildColliders(at(14, 0, 14), at(14, 0, 14));
    expect(described()).not.toEqual(before);
    run.world.undo();
    run.streamer.buildColliders(at(14, 0, 14), at(14, 0, 14));
    run.world.redo();
    run.streamer.buildColliders(at(2, 0, 2), at(2, 0, 30), 9);
    run.world.undo();
    run.settle();
    expect(described()).toEqual(before);
  });

  it("colliders that nothing touches wait for a pause in the digging", async () => {
    const run = await simulate(FLAT, { colliders: true });
    run.addSource(0, 2, 0, { viewRadius: 0 });
    run.settle();
    run.streamer.buildColliders(at(0, 9, 0), at(0, 0, 0));
    const pieces = () => [...run.sink.pieces.values()];
    const before = pieces();
    for (let depth = 0; depth < 10; depth++) {
      run.world.edit({ op: "dig", center: at(10, -depth, 10), radius: 1.5 });
      for (let frame = 0; frame < 10; frame++) run.frame();
    }
    expect(pieces().filter((piece) => !before.includes(piece))).toEqual([]);
    run.settle();
    expect(pieces().some(({ kind }) => kind === "mesh-collider")).toBe(true);
  });

  it("a steady digger's chunks are built in the same few buffers", async () => {
    const run = await settled(FLAT);
    const buffers = new Set();
    const begin = run.sink.begin.bind(run.sink);
    run.sink.begin = () => {
      const transaction = begin();
      const add = (piece) => (piece.volume && buffers.add(piece.positions.buffer), transaction.add(piece));
      return { ...transaction, add };
    };
    for (let count = 0; count < 40; count++) {
      run.world.edit({ op: count % 2 ? "fill" : "dig", center: at(8 + count / 20, 0, 8), radius: 2 });
      run.settle();
    }
    expect(buffers.size).toBeGreaterThan(0);
    expect(buffers.size).toBeLessThanOrEqual(3);
    expectUpToDate(run);
  });

  it("a source that races past builds only what is asked for, and all once it stops", async () => {
    const run = await simulate(FLAT, { colliders: true });
    const racer = run.addSource(0, 2, 16, { viewRadius: 0 });
    run.settle();
    const middles = () => run.colliders().map(({ center }) => [center.x, center.z]);
    const raceTo = (end) => {
      for (let x = racer.position.x; x <= end; x += 2) {
        racer.position = at(x, 2, 16);
        // As on a screen that is faster than the physics.
        run.frame();
        run.frame();
      }
    };
    // A sink that has never asked may count on all being there.
    raceTo(200);
    expect(middles().length).toBeGreaterThanOrEqual(9);
    run.streamer.buildColliders(at(0, 9, 0), at(0, 0, 0));
    raceTo(400);
    expect(middles()).toEqual([]);
    run.streamer.buildColliders(at(400, 9, 16), at(900, 0, 16));
    expect(middles()).toEqual([400, 432].map((x) => [x, 16]));
    for (let frame = 0; frame < 10; frame++) run.frame();
    run.settle();
    expect(middles().length).toBe(9);
  });

  it("travellers who outrun the budget leave no trail", async () => {
    const run = await simulate(FLAT, { colliders: true, addMs: 3 });
    const travellers = [0, 1, 2, 3].map((lane) =>
      run.addSource(0, 2, 1000 * lane, { viewRadius: 0, colliderRadius: 8 }),
    );
    let most = 0;
    for (let frame = 0; frame < 150; frame++) {
      for (const [lane, traveller] of travellers.entries())
        traveller.position = at(20 * frame, 2, 1000 * lane);
      run.world.edit(dig(-500, 3 * frame, 1));
      run.frame();
      for (const { position } of travellers) run.streamer.buildColliders(position, position, 8);
      most = Math.max(most, run.sink.pieces.size);
    }
    expect(most).toBeLessThanOrEqual(4 * 6);
  });
});

describe("a job that fails for an edit", () => {
  it("is reported, leaves the old chunk standing, and is tried again on request", async () => {
    const run = await settled(LAYERED);
    run.executor.sabotage = () => "out of memory";
    await run.rebuiltBy(() => run.world.edit(dig(8, 8)));
    expect(run.errors.map(({ code }) => code)).toEqual(["job-failed"]);
    expect(run.chunkAt(8, 8).volume).toBeUndefined();
    run.executor.sabotage = () => undefined;
    await run.rebuiltBy(() => void run.streamer.whenIdle());
    expectUpToDate(run);
  });
});
