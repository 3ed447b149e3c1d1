import { describe, expect, it } from "vitest";
import { distanceToArea } from "../../src/base/geometry.ts";
import { hashChunk } from "../support/fingerprint.js";
import { expectRefusal } from "../support/refusal.js";
import { simulate } from "../support/simulation.js";
import { FLAT, ROUGH, seededRandom } from "../support/worlds.js";

const areaOf = ({ origin, size }) => ({
  minX: origin.x,
  minZ: origin.z,
  maxX: origin.x + size,
  maxZ: origin.z + size,
});
const distanceTo = (chunk, { x, z }) => distanceToArea(x, z, areaOf(chunk));
const keysOf = (run) => [...run.sink.pieces.keys()].sort();

/** By brute force: no two chunks overlap, and those that share an edge differ by one level at most. */
function findFault(chunks) {
  const areas = chunks.map(areaOf);
  for (let i = 0; i < areas.length; i++) {
    for (let j = 0; j < i; j++) {
      const alongX = Math.min(areas[i].maxX, areas[j].maxX) - Math.max(areas[i].minX, areas[j].minX);
      const alongZ = Math.min(areas[i].maxZ, areas[j].maxZ) - Math.max(areas[i].minZ, areas[j].minZ);
      if (alongX < 0 || alongZ < 0 || alongX + alongZ === 0) continue;
      if (alongX > 0 && alongZ > 0) return `${chunks[i].key} overlaps ${chunks[j].key}`;
      if (Math.abs(chunks[i].level - chunks[j].level) > 1) return `${chunks[i].key} meets ${chunks[j].key}`;
    }
  }
}

function ring({ x, z }, radius, count = 16) {
  return Array.from({ length: count }, (_, step) => (2 * Math.PI * step) / count).map((angle) => [
    x + radius * Math.cos(angle),
    z + radius * Math.sin(angle),
  ]);
}

describe("level of detail", () => {
  it("covers the view distance, ends near it, and is at full resolution within 16 m", async () => {
    const run = await simulate(ROUGH, { viewDistance: 1500 });
    const { position } = run.addSource(-1000.5, 20, 63);
    run.settle();
    for (const radius of [100, 700, 1499])
      for (const point of ring(position, radius)) expect(run.chunkAt(...point)).toBeDefined();
    for (const point of ring(position, 16)) expect(run.chunkAt(...point).level).toBe(0);
    expect(Math.max(...run.chunks().map((chunk) => distanceTo(chunk, position)))).toBeLessThan(1700);
    expect(run.streamer.stats.chunks).toBe(run.chunks().length);
  });

  it("keeps every chunk's error on screen within the limit, and follows a change of it", async () => {
    const run = await simulate(ROUGH, { viewDistance: 600 });
    const { position } = run.addSource(0, 0, 0);
    const counts = [20, 5, 20].map((pixels) => {
      run.streamer.maxScreenError = pixels;
      run.settle();
      for (const chunk of run.chunks()) {
        const vertical = Math.max(chunk.origin.y + chunk.minY, -chunk.origin.y - chunk.maxY, 0);
        expect(chunk.error * 1280).toBeLessThanOrEqual(
          pixels * Math.hypot(distanceTo(chunk, position), vertical),
        );
      }
      return run.chunks().length;
    });
    expect(counts[1]).toBeGreaterThan(1.5 * Math.max(counts[0], counts[2]));
  });

  it.each([1, 2, 3])(
    "never shows an overlap, a hole or a jump of two levels while sources roam (run %i)",
    async (seed) => {
      const random = seededRandom(seed);
      const covered = [];
      const onCommit = (run) => {
        if (run.commits % 3 === 0) expect(findFault(run.chunks())).toBeUndefined();
        for (const point of covered) expect(run.chunkAt(...point)).toBeDefined();
      };
      const pick = (queue) => Math.floor(random() * queue.length);
      const run = await simulate(ROUGH, { viewDistance: 900, jobsPerFrame: 3, addMs: 0.5, pick, onCommit });
      const home = run.addSource(65500, 0, -30);
      run.settle();
      covered.push(...ring(home.position, 600, 6));

      const roamer = run.addSource(65000, 0, 0, { viewRadius: 200 });
      for (let frame = 0; frame < 400; frame++) {
        home.position = { x: 65500 + 250 * Math.sin(frame / 30), y: 0, z: -30 + 100 * Math.sin(frame / 17) };
        if (frame % 50 === 0)
          roamer.position = { x: 64000 + 3000 * random(), y: 0, z: 2000 * random() - 1000 };
        if (frame % 90 === 0) roamer.source.viewRadius = 20 + 900 * random();
        run.frame();
      }
      run.settle();
      expect(findFault(run.chunks())).toBeUndefined();
      for (const { position } of [home, roamer]) expect(run.chunkAt(position.x, position.z).level).toBe(0);
    },
  );

  it("gives the same ground in whatever order jobs finish", async () => {
    const hashes = [];
    for (const pick of [() => 0, (queue) => queue.length - 1, (queue) => queue.length >> 1]) {
      const run = await simulate(ROUGH, { viewDistance: 300, jobsPerFrame: 1, pick });
      run.addSource(-70, 0, 45);
      run.settle();
      hashes.push(keysOf(run).map((key) => key + hashChunk(run.sink.pieces.get(key))));
    }
    expect(hashes[1]).toEqual(hashes[0]);
    expect(hashes[2]).toEqual(hashes[0]);
  });

  it("does not thrash while a source paces across a border", async () => {
    const run = await simulate(ROUGH, { viewDistance: 500, colliders: true });
    const pacer = run.addSource(0, 0, 0);
    const pace = () => {
      for (const x of [-2.5, 2.5, -2.5, 2.5]) {
        pacer.position = { x, y: 0, z: x };
        run.settle();
      }
      return run.commits;
    };
    expect(pace()).toBe(pace());
  });

  it("holds no more after a long journey than after a short one, and nothing once its source is gone", async () => {
    const run = await simulate(FLAT, { viewDistance: 400, colliders: true });
    const traveller = run.addSource(0, 2, 0);
    const most = [0, 0];
    for (let frame = 0; frame < 1200; frame++) {
      traveller.position = { x: frame * 4, y: 2, z: frame * -3 };
      run.frame();
      most[Number(frame >= 300)] = Math.max(most[Number(frame >= 300)], run.sink.pieces.size);
    }
    expect(most[1]).toBeLessThan(most[0] * 1.25);
    traveller.source.dispose();
    run.settle();
    expect(keysOf(run)).toEqual([]);
  });

  it("serves many sources far apart", async () => {
    const run = await simulate(FLAT, { viewDistance: 30, colliders: true });
    const sources = Array.from({ length: 40 }, (_, index) =>
      run.addSource(index * 9e6 - 2e8, 0, index * -777, { colliderRadius: 4 }),
    );
    run.settle();
    for (const { position } of sources) expect(run.chunkAt(position.x, position.z).level).toBe(0);
    expect(run.colliders().length).toBeGreaterThanOrEqual(40);
  });

  it("asks for colliders alone at a view radius of 0, and for none at a collider radius of 0", async () => {
    const run = await simulate(FLAT, { colliders: true });
    const { source } = run.addSource(16, 0, 16, { viewRadius: 0 });
    run.settle();
    expect([run.chunks().length, run.colliders().length, run.executor.submitted.length]).toEqual([0, 9, 0]);
    Object.assign(source, { viewRadius: 10, colliderRadius: 0 });
    run.settle();
    expect([run.chunks().length, run.colliders().length]).toEqual([1, 0]);
  });
});

describe("scheduling", () => {
  const towardEast = {
    focalLengthPx: 1280,
    frustum: [1, -1].map((z) => ({ normal: { x: 1, y: 0, z }, d: 0 })),
  };
  const isEast = ({ x, z }) => x >= 0 && x + 1 >= Math.max(z, -z - 1);

  it("shows a coarse world all around before it sharpens any of it", async () => {
    const run = await simulate(ROUGH, { jobsPerFrame: 1, slots: 1 });
    const { position } = run.addSource(0, 0, 0);
    while (!ring(position, 3900).every((point) => run.chunkAt(...point))) run.frame();
    expect(run.executor.submitted.length).toBeLessThan(30);
    expect(Math.min(...run.chunks().map(({ level }) => level))).toBeGreaterThan(4);
  });

  it("works on what is in the frustum first, and on the rest in the end", async () => {
    const run = await simulate(ROUGH, { viewDistance: 1000, maxScreenError: 4, jobsPerFrame: 1, slots: 1 });
    run.addSource(0, 0, 0).view = towardEast;
    run.settle();
    const order = run.executor.submitted.map(({ address }) => address);
    expect(isEast(order[0])).toBe(true);
    expect(order.slice(-100).filter(({ x, z }) => x > Math.abs(z) + 2)).toEqual([]);
    expect(run.chunkAt(-200, 0).level).toBeLessThanOrEqual(run.chunkAt(200, 0).level + 1);
  });

  it("prepares the ground that a source is heading for", async () => {
    const run = await simulate(FLAT, { viewDistance: 300, maxScreenError: 1000 });
    const runner = run.addSource(0, 0, 16);
    for (let frame = 0; frame < 300; frame++) {
      runner.position = { x: frame, y: 0, z: 16 };
      run.frame();
      if (frame > 100) expect(run.chunkAt(frame + 26, 16).level).toBe(0);
    }
  });

  it("cancels jobs that a teleport makes useless, and ignores their late results", async () => {
    const run = await simulate(ROUGH, { viewDistance: 300, jobsPerFrame: 0 });
    const jumper = run.addSource(0, 0, 0);
    run.frame();
    const started = [...run.executor.queue];
    jumper.position = { x: 50_000, y: 0, z: 0 };
    for (let frame = 0; frame < 5; frame++) run.frame();
    expect(started.length).toBe(8);
    expect(run.executor.cancelled).toEqual(started);

    for (const job of started) run.executor.finish(job);
    for (let frame = 0; frame < 5; frame++) run.frame();
    expect(run.chunks()).toEqual([]);
  });

  it("retries a failed job, and says nothing if that works", async () => {
    const run = await simulate(FLAT, { viewDistance: 50 });
    let attempts = 0;
    run.executor.sabotage = ({ level, x, z }) =>
      level === 0 && x === 0 && z === 0 && ++attempts < 3 && "bad luck";
    run.addSource(5, 0, 5);
    run.settle();
    expect([attempts, run.errors.length, run.chunkAt(5, 5).level]).toEqual([3, 0, 0]);
  });

  it("gives up after three tries, reports it once, keeps the coarser ground, and tries again when asked", async () => {
    const run = await simulate(FLAT, { viewDistance: 500 });
    let attempts = 0;
    run.executor.sabotage = ({ level, x, z }) =>
      level === 0 && x === 0 && z === 0 && ++attempts && "out of memory";
    run.addSource(5, 0, 5);
    run.settle();
    expect([attempts, run.chunkAt(5, 5).level, run.chunkAt(-5, -5).level]).toEqual([3, 1, 0]);
    expect(run.errors).toMatchObject([
      { code: "job-failed", message: expect.stringContaining("x 0, z 0 failed 3 times: out of memory") },
    ]);

    const failing = run.streamer.whenReady();
    run.settle();
    await expectRefusal(() => failing, "job-failed", "out of memory");

    run.executor.sabotage = () => undefined;
    const healed = run.streamer.whenReady();
    run.settle();
    await healed;
    expect(run.chunkAt(5, 5).level).toBe(0);
  });

  it("keeps a source that turns to NaN where it was, and reports it once", async () => {
    const run = await simulate(FLAT, { viewDistance: 50 });
    const flung = run.addSource(5, 0, 5);
    run.settle();
    const before = keysOf(run);
    flung.position = { x: NaN, y: 0, z: 0 };
    for (let frame = 0; frame < 9; frame++) run.frame();
    expect(keysOf(run)).toEqual(before);
    expect(run.errors).toMatchObject([{ code: "invalid-argument" }]);
  });
});

describe("the frame budget", () => {
  const framesOf = (run) => {
    const frames = [];
    do {
      run.frame();
      frames.push(run.streamer.stats.frameMs);
    } while (run.streamer.stats.pendingJobs > 0);
    return frames;
  };

  it("is shared by chunks and colliders, and is used but not passed", async () => {
    const run = await simulate(FLAT, { viewDistance: 500, colliders: true, frameBudgetMs: 2, addMs: 0.3 });
    run.addSource(0, 0, 0, { colliderRadius: 100 });
    const frames = framesOf(run);
    expect(Math.max(...frames)).toBeLessThanOrEqual(2);
    expect(Math.max(...frames)).toBeGreaterThan(1.4);
    expect(frames.reduce((sum, ms) => sum + ms)).toBeCloseTo(run.nowMs, 6);
    expect(run.streamer.stats.overruns).toBe(0);
  });

  it("that is smaller than any step still lets everything finish, and counts each overrun", async () => {
    const run = await simulate(FLAT, { viewDistance: 60, colliders: true, frameBudgetMs: 0.01, addMs: 1 });
    run.addSource(0, 0, 0);
    const frames = framesOf(run);
    expect(Math.max(...frames)).toBe(1);
    expect(run.streamer.stats.overruns).toBe(frames.filter((ms) => ms > 0.01).length);
    expect([run.chunkAt(0, 0).level, run.colliders().length]).toEqual([0, 9]);
  });

  it("leaves streaming a share when other work has spent all of it", async () => {
    const framesToLoad = [];
    for (const busyMs of [0, 3]) {
      const run = await simulate(FLAT, {
        viewDistance: 500,
        addMs: 0.1,
        onFrameStart: () => (run.nowMs += busyMs),
      });
      run.addSource(0, 0, 0);
      framesToLoad.push(run.settle());
    }
    expect(framesToLoad[1]).toBeLessThan(4 * framesToLoad[0]);
  });

  it("is charged for messages that arrive between frames", async () => {
    const run = await simulate(FLAT);
    run.executor.host.receive(() => (run.nowMs += 0.7));
    run.frame();
    expect(run.streamer.stats.frameMs).toBe(0.7);
  });
});

describe("whenReady", () => {
  it("waits for where a source stood, even if it races on, while progress rises to 1", async () => {
    const run = await simulate(ROUGH, { viewDistance: 800, colliders: true, jobsPerFrame: 2 });
    const racer = run.addSource(0, 0, 0);
    expect(run.streamer.progress).toBe(0);
    let atHome;
    void run.streamer
      .whenReady()
      .then(() => (atHome = [run.chunkAt(0, 0).level, run.sink.pieces.has("collider 0/0+8")]));
    const progress = [];
    for (let frame = 1; !atHome && frame < 2000; frame++) {
      progress.push(run.streamer.progress);
      racer.position = { x: frame * 20, y: 0, z: 0 };
      run.frame();
      await Promise.resolve().then().then().then();
    }
    expect(atHome).toEqual([0, true]);
    expect(progress).toEqual(progress.toSorted());
    expect(new Set(progress).size).toBeGreaterThan(10);
    run.settle();
    expect(run.streamer.progress).toBe(1);
  });

  it("rejects when the stream or its source is disposed", async () => {
    const run = await simulate(FLAT, { jobsPerFrame: 0 });
    const [gone, kept] = [run.addSource(0, 0, 0).source, run.addSource(0, 0, 0).source];
    gone.dispose();
    await expectRefusal(() => gone.whenReady(), "disposed", "source");
    const waits = [run.streamer.whenReady(), run.streamer.whenIdle(), kept.whenReady()];
    run.streamer.dispose();
    await Promise.all(
      [...waits, run.streamer.whenReady()].map((wait) => expectRefusal(() => wait, "disposed", "stream")),
    );
  });
});
