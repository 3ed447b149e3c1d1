/** A game's own stream layer, on the replayable scheduler. */
import { describe, expect, it } from "vitest";
import { distanceToArea } from "../../src/base/geometry.ts";
import { squaresAround } from "../../src/core.ts";
import { expectRefusal } from "../support/refusal.js";
import { simulate } from "../support/simulation.js";
import { at, FLAT } from "../support/worlds.js";

/** Each tile holds the height of its middle. */
async function withLayer(members = {}, settings = {}) {
  const run = await simulate(FLAT, settings);
  Object.assign(run, { shown: new Map(), built: [], eye: run.addSource(0, 2, 0, { viewRadius: 0 }) });
  run.layer = run.streamer.addLayer({
    tilesFor: (source) => squaresAround(source, 40, 20),
    *build({ key, area }) {
      run.built.push(key);
      yield;
      return run.world.heightAt(area.minX + 10, area.minZ + 10);
    },
    commit(tile, height, replaced) {
      expect(replaced).toBe(run.shown.get(tile.key));
      run.shown.set(tile.key, height);
    },
    free: ({ key }, height) => expect([run.shown.get(key), run.shown.delete(key)]).toEqual([height, true]),
    ...members,
  });
  return run;
}

const distanceTo = (key, { x, z }) => {
  const [minX, minZ] = key.split("/").map((index) => 20 * index);
  return distanceToArea(x, z, { minX, minZ, maxX: minX + 20, maxZ: minZ + 20 });
};

describe("a game's layer", () => {
  it("has the tiles around each source, built once and nearest first, and frees those left behind", async () => {
    const run = await withLayer();
    run.addSource(1, 2, 1, { viewRadius: 0 });
    run.settle();
    expect(new Set(run.built).size).toBe(run.built.length);
    expect(run.built.slice(0, 4).sort()).toEqual(["-1/-1", "-1/0", "0/-1", "0/0"]);
    for (let x = 0; x <= 300; x += 3) {
      run.eye.position = at(x, 2, 0);
      run.frame();
    }
    run.settle();
    const all = Array.from(
      { length: 900 },
      (_, index) => `${(index % 30) - 10}/${Math.floor(index / 30) - 15}`,
    );
    const nearest = (key) => Math.min(distanceTo(key, at(300, 0, 0)), distanceTo(key, at(1, 0, 1)));
    expect([...run.shown.keys()]).toEqual(expect.arrayContaining(all.filter((key) => nearest(key) <= 40)));
    expect([...run.shown.keys()].filter((key) => nearest(key) > 56)).toEqual([]);
    run.layer.dispose();
    run.eye.position = at(0, 2, 0);
    run.settle();
    expect([run.shown.size, run.errors]).toEqual([0, []]);
  });

  it("follows edits and undo in the tiles that they touch, also while it is building", async () => {
    const run = await withLayer();
    run.settle();
    run.built.length = 0;
    run.world.edit({ op: "raise", center: at(10, 0, 10), radius: 1, amount: 2 });
    run.settle();
    expect([run.built, run.shown.get("0/0")]).toEqual([["0/0"], run.world.heightAt(10, 10)]);
    expect(run.shown.get("0/0")).toBeGreaterThan(1.9);
    run.world.undo();
    run.settle();
    expect(run.shown.get("0/0")).toBe(0);

    let isOpen = false;
    const slow = await withLayer({
      *build({ area }) {
        const height = slow.world.heightAt(area.minX + 10, area.minZ + 10);
        yield () => isOpen;
        return height;
      },
    });
    slow.frame();
    slow.world.edit({ op: "raise", center: at(10, 0, 10), radius: 1, amount: 2 });
    slow.frame();
    expect(slow.shown.size).toBe(0);
    isOpen = true;
    slow.settle();
    expect(slow.shown.get("0/0")).toBeGreaterThan(1.9);
  });

  it("shares the budget, is waited for, and is freed with the stream", async () => {
    const run = await withLayer({
      *build() {
        for (let step = 0; step < 5; step++) yield void (run.nowMs += 0.3);
        return 1;
      },
    });
    let count;
    void run.streamer.whenReady().then(() => (count = run.shown.size));
    while (count === undefined) {
      await run.frame();
      expect(run.streamer.stats.frameMs).toBeLessThanOrEqual(2);
    }
    run.settle();
    expect([count, count > 16]).toEqual([run.shown.size, true]);
    run.streamer.dispose();
    expect(run.shown.size).toBe(0);
  });

  it("builds a tile again when it is spoiled or its level changes, and gives up one that is no longer needed", async () => {
    let [level, ended] = [1, 0];
    const area = { minX: 0, minZ: 0, maxX: 20, maxZ: 20 };
    const run = await withLayer({
      tilesFor: () => (level < 0 ? [] : [{ key: "one", area, level }]),
      *build(tile) {
        run.built.push(tile.level);
        try {
          yield () => tile.level < 2;
          return tile.level;
        } finally {
          ended++;
        }
      },
    });
    for (const change of [() => {}, () => run.layer.spoil("one"), () => (level = 0)]) {
      change();
      run.layer.invalidate();
      run.settle();
    }
    for (level of [2, -1]) {
      run.layer.invalidate();
      for (let frame = 0; frame < 5; frame++) run.frame();
    }
    expect([run.built, ended, run.shown.size, run.streamer.stats.pendingJobs]).toEqual([
      [1, 1, 0, 2],
      4,
      0,
      0,
    ]);
  });

  it("that throws is reported once, leaves the frames running, and is tried again by the next wait", async () => {
    let isBroken = true;
    const run = await withLayer({
      *build({ x }) {
        yield;
        if (isBroken && x < 0) throw new Error("no lantern");
        return 1;
      },
    });
    run.settle();
    expect(run.errors).toMatchObject([
      { code: "job-failed", message: expect.stringContaining("no lantern") },
    ]);
    const half = run.shown.size;
    isBroken = false;
    const idle = run.streamer.whenIdle();
    run.settle();
    await idle;
    expect(run.shown.size).toBe(2 * half);
  });

  it.each([
    [{ tilesFor: () => [{ key: "one" }] }, "tile.area"],
    [{ tilesFor: () => [{ key: 1 }] }, "tile.key"],
    [{ build: () => 1 }, "a generator"],
  ])("that breaks the contract makes waits reject, and says how (%#)", async (members, fault) => {
    const run = await withLayer(members);
    const ready = run.streamer.whenReady();
    run.settle();
    await expectRefusal(() => ready, "job-failed", fault);
  });

  it("is refused without one of its methods", async () => {
    await expectRefusal(() => withLayer({ free: undefined }), "invalid-argument", "layer.free");
  });
});
