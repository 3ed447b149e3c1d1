import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MemorySink, Streamer, World } from "../../src/core.ts";
import { FULL } from "../../src/features/smoke/brick.ts";
import { MAX_BRICKS } from "../../src/features/smoke/grid.ts";
import { readRows } from "../../src/features/smoke/rows.ts";
import { finish } from "../../src/base/steps.ts";
import { groundOf, smokeOf } from "../../src/world/world.ts";
import { box, coast, settle, tunnel } from "../support/flooding.js";
import { expectRefusal } from "../support/refusal.js";
import { at, FLAT, seededRandom } from "../support/worlds.js";

const plain = (keys) => World.create({ ...FLAT, smoke: {}, ...keys });
const release = (center, volume) => ({ op: "smoke", center, volume });

/** It holds about 410 m³. */
const TUNNEL = tunnel(at(0, -8, 0), at(30, -8, 0), 2);
const VENT = tunnel(at(30, -8, 0), at(30, 2, 0));

/** The whole units in the samples that `counts` takes by their position. */
function unitsOf(world, counts = () => true) {
  const { cellSize } = world.definition;
  let sum = 0;
  for (const { x, y, z, amounts } of smokeOf(world).grid.all.values()) {
    amounts.forEach((amount, index) => {
      if (amount === 0) return;
      if (amount < 0) throw new Error(`A sample holds ${amount} units.`);
      const place = [8 * x + ((index >> 3) & 7), 8 * y + (index & 7), 8 * z + (index >> 6)];
      if (counts(at(...place.map((along) => along * cellSize)))) sum += amount;
    });
  }
  return sum;
}

const cubicMetresOf = (world) => (unitsOf(world) / FULL) * world.definition.cellSize ** 3;

describe("smoke in the open", () => {
  it.each([0.5, 1])("rises at 2 m/s, thins out and is gone, with cells of %d m", async (cellSize) => {
    const world = await plain({ cellSize });
    expect(world.edit(release(at(0, 10, 0), 50)).smoke).toBe(50);
    // A ball of 50 m³ has a radius of 2.3 m.
    expect([0, 1, 3.5].map((x) => world.smokeAt(at(x, 10, 0)))).toEqual([1, 1, 0]);
    world.advance(4);
    const heights = Array.from({ length: 60 }, (_, step) => step / 2);
    const middle = heights.find((height) => unitsOf(world, ({ y }) => y <= height) > unitsOf(world) / 2);
    expect(Math.abs(middle - 18)).toBeLessThanOrEqual(0.5);
    expect(world.smokeAt(at(0, 18, 0))).toBeGreaterThan(0.05);
    expect(world.smokeAt(at(0, 10, 0))).toBe(0);
    expect(cubicMetresOf(world)).toBeLessThan(35);
    expect(settle(world)).toBeLessThan(20);
    expect([smokeOf(world).grid.all.size, world.waterChecksum()]).toEqual([
      0,
      (await plain()).waterChecksum(),
    ]);
  });

  it("takes a bounded room over a fire that never ends, also 700 km from the origin", async () => {
    const world = await plain({ cellSize: 1 });
    const sizes = Array.from({ length: 120 }, () => {
      world.edit(release(at(7e5, 0, -7e5), 10));
      world.advance(1);
      return smokeOf(world).grid.all.size;
    });
    expect(Math.max(...sizes.slice(60))).toBe(Math.max(...sizes.slice(0, 60)));
    expect(world.smokeAt(at(7e5, 5, -7e5))).toBeGreaterThan(0.05);
  });

  it("stops at the limit of its memory, and says how much it took", async () => {
    const world = await plain({ cellSize: 0.125 });
    const apart = Array.from({ length: MAX_BRICKS }, (_, index) =>
      release(at(2 * index + 0.5, 1.5, 0.5), 2 ** -9),
    );
    expect(world.edit(apart).smoke).toBe(MAX_BRICKS / 2 / 2 ** 9);
    expect(smokeOf(world).grid.all.size).toBe(MAX_BRICKS / 2);
  });
});

describe("smoke under the ground", () => {
  it.each([0.5, 1])("fills a sealed tunnel, sleeps, and vents, with cells of %d m", async (cellSize) => {
    const world = await plain({ cellSize });
    world.edit([TUNNEL, release(at(1, -9, 0), 150)]);
    world.advance(1);
    expect(world.smokeAt(at(30, -7, 0))).toBe(0);
    expect(settle(world)).toBeLessThan(60);
    expect(cubicMetresOf(world)).toBe(150);
    for (const x of [0, 15, 30]) {
      expect(world.smokeAt(at(x, -7, 0))).toBeCloseTo(0.52, 1);
      expect(world.smokeAt(at(x, -9, 0))).toBeCloseTo(0.22, 1);
    }
    expect([at(15, -5.9, 0), at(15, 1, 0)].map((point) => world.smokeAt(point))).toEqual([0, 0]);

    const smoke = smokeOf(world);
    const rows = smoke.rows();
    smoke.allow(1);
    expect(smoke.hasStep).toBe(false);
    world.advance(3600);
    expect(smoke.rows()).toBe(rows);

    world.edit(VENT);
    expect(world.isSettled).toBe(false);
    world.advance(15);
    expect(world.smokeAt(at(30, 3, 0))).toBeGreaterThan(0.03);
    expect(settle(world)).toBeLessThan(90);
    expect(smoke.grid.all.size).toBe(0);
  });

  it("takes no more than a cavity holds, and is squeezed by a fill", async () => {
    const world = await plain();
    // Walls between the lattice's planes give it 8 × 8 × 8 samples.
    world.edit(box("dig", [1.25, -10.25, 1.25], [5.25, -6.25, 5.25]));
    expect(world.edit(release(at(3, -8, 3), 1000)).smoke).toBe(64);
    expect(world.edit(release(at(3, -8, 3), 1)).changed).toBe(false);
    world.edit(box("fill", [0, -11, 0], [3.25, -5, 6]));
    expect(world.smokeAt(at(2, -8, 3))).toBe(0);
    settle(world);
    expect([cubicMetresOf(world), world.smokeAt(at(4, -10, 3))]).toEqual([64, 1]);
    world.undo();
    settle(world);
    expect(world.smokeAt(at(2, -8, 3))).toBeCloseTo(1, 1);
  });

  it("is pushed out of a fill that buries all of it", async () => {
    const world = await plain();
    world.edit([TUNNEL, release(at(2, -7, 1), 0.5)]);
    world.edit(box("fill", [-4, -12, -4], [20, -4, 4]));
    settle(world);
    expect([cubicMetresOf(world), unitsOf(world, ({ x }) => x < 20)]).toEqual([0.5, 0]);
  });

  it("stays behind a wall of one sample, beside a cavity that vents", async () => {
    const world = await plain();
    world.edit([box("dig", [-4, -6, -2], [1.25, -2, 2]), box("dig", [1.75, -6, -2], [5, 1, 2])]);
    world.edit([release(at(1, -4, 0), 40), release(at(3, -4, 0), 20)]);
    settle(world);
    expect([cubicMetresOf(world), world.smokeAt(at(1.8, -3, 0))]).toEqual([40, 0]);
    expect(world.smokeAt(at(1.2, -3, 0))).toBeGreaterThan(0.3);
  });

  it("stays in a sealed cave to the last unit, and never reaches rock or the next cave, under random edits", async () => {
    await fc.assert(
      fc.asyncProperty(fc.integer(), async (seed) => {
        const random = seededRandom(seed);
        const between = (low, high) => low + (high - low) * random();
        const world = await plain();
        const inside = () => at(between(-6, 6), between(-18, -12), between(-6, 6));
        world.edit([box("dig", [-6, -18, -6], [6, -12, 6]), box("dig", [10.5, -20, -6], [14, 2, 6])]);
        world.edit([box("dig", [-6, -7.5, -6], [6, -4, 6]), release(inside(), between(0.1, 20) ** 2)]);
        const units = unitsOf(world);
        for (let turn = 0; turn < 10; turn++) {
          const brush = { op: random() < 0.4 ? "dig" : "fill", center: inside(), radius: between(1, 3) };
          if (random() < 0.15) world.undo();
          else world.edit(brush);
          if (world.isSolid(at(0, -6, 0))) world.redo();
          world.advance(between(0.1, 0.8));
          expect(unitsOf(world)).toBe(units);
          const isAstray = ({ x, y, z }) => y > -8 || x > 10 || world.isSolid(at(x, y + 1 / 2048, z));
          expect(unitsOf(world, isAstray)).toBe(0);
        }
      }),
      { seed: 17, numRuns: 10 },
    );
  });
});

describe("smoke and water", () => {
  it("is not found under the sea, and comes up out of it", async () => {
    const world = await coast({ smoke: {} });
    world.edit(release(at(-90, 97, 0), 30));
    expect(world.smokeAt(at(-90, 97, 0))).toBe(0);
    expect(world.smokeAt(at(-90, 101, 0))).toBe(1);
    world.advance(2);
    expect(unitsOf(world, ({ y }) => y < 99.9)).toBe(0);
    expect(world.smokeAt(at(-90, 105, 0))).toBeGreaterThan(0.2);
  });

  it("is found only over the water that floods its tunnel", async () => {
    const world = await plain({ water: {}, cellSize: 1 });
    world.edit([TUNNEL, release(at(15, -8, 0), 300), { op: "water", center: at(15, -8, 0), volume: 180 }]);
    settle(world);
    const level = world.waterLevelAt(15, 0, -8);
    expect(world.smokeAt(at(15, level - 0.1, 0))).toBe(0);
    expect(world.smokeAt(at(15, level + 0.1, 0))).toBeGreaterThan(0.5);
  });

  /** Two halls, and a passage that dips between them. One hall is open to the sky. */
  const SUMP = [
    box("dig", [0, -10, -2], [6, -4, 2]),
    box("dig", [0, -13, -2], [18, -10, 2]),
    box("dig", [12, -10, -2], [18, 2, 2]),
  ];
  const FLOOD = { op: "water", center: at(15, -12, 0), volume: 330 };

  it("is held back by a flooded sump, to the last unit, until that is drained", async () => {
    const world = await plain({ water: {}, cellSize: 1 });
    world.edit([...SUMP, FLOOD]);
    settle(world);
    expect(world.waterLevelAt(3, 0, -5)).toBeGreaterThan(-10);
    const { smoke } = world.edit(release(at(3, -6, 0), 300));
    // The samples of the closed hall that lie over the water.
    expect(smoke).toBe(7 * 5 * 6);
    settle(world);
    expect(cubicMetresOf(world)).toBe(smoke);
    expect(unitsOf(world, ({ x, y }) => x > 7 || y < -9.5)).toBe(0);
    expect([world.smokeAt(at(3, -6, 0)), world.smokeAt(at(3, -11, 0))]).toEqual([1, 0]);
    world.edit({ op: "spring", center: at(15, -13, 0), rate: -10 });
    world.advance(40);
    expect(cubicMetresOf(world)).toBeLessThan(smoke - 5);
  });

  it("is pushed up by water that rises while it sleeps, and loses nothing", async () => {
    const world = await plain({ water: {}, cellSize: 1 });
    world.edit([TUNNEL, release(at(15, -8, 0), 200)]);
    settle(world);
    expect(unitsOf(world, ({ y }) => y < -8.5)).toBeGreaterThan(0);
    world.edit({ op: "water", center: at(15, -8, 0), volume: 180 });
    settle(world);
    expect([unitsOf(world, ({ y }) => y < -8.5), cubicMetresOf(world)]).toEqual([0, 200]);
  });

  it("is not released in a passage that is full of water", async () => {
    const world = await plain({ water: {}, cellSize: 1 });
    world.edit([...SUMP, FLOOD]);
    settle(world);
    expect(world.edit(release(at(9, -12, 0), 10)).smoke).toBeUndefined();
  });

  it("meets a flood in the same way however the time is cut, and after a save", async () => {
    const worlds = await Promise.all([0, 1, 2].map(() => plain({ water: {}, cellSize: 1 })));
    const [whole, cut, loaded] = worlds;
    const spring = { op: "spring", center: at(15, -13, 0), rate: 10 };
    for (const world of [whole, cut]) world.edit([...SUMP, release(at(3, -11, 0), 250), spring]);
    whole.advance(24);
    const random = seededRandom(3);
    for (let left = 12, part; left > 0; left -= part) cut.advance((part = Math.min(left, random() / 4)));
    await loaded.load(await cut.save());
    for (const world of [cut, loaded]) world.advance(12);
    expect(worlds.map((world) => world.waterChecksum())).toEqual(worlds.map(() => whole.waterChecksum()));
  });
});

describe("the edit", () => {
  it("makes no undo step, leaves the checksum alone, and reports what it has cleared", async () => {
    const world = await plain();
    world.edit(TUNNEL);
    const [checksum, empty] = [world.checksum(), world.waterChecksum()];
    const heard = [];
    world.on("change", ({ smoke }) => heard.push(smoke));
    expect(world.edit(release(at(5, -8, 0), -1)).changed).toBe(false);
    expect(world.edit(release(at(5, -3, 0), 1)).changed).toBe(false);
    world.edit(release(at(5, -8, 0), 3));
    expect([world.checksum(), world.waterChecksum() === empty]).toEqual([checksum, false]);
    world.edit(release(at(5, -8, 0), -10));
    expect(heard).toEqual([3, -3]);
    expect([world.undo(), world.undo()]).toEqual([true, false]);
  });

  it("names what is wrong", async () => {
    const [clear, world] = [await World.create(FLAT), await plain()];
    await expectRefusal(() => clear.edit(release(at(0, 1, 0), 1)), "invalid-edit", 'needs the key "smoke"');
    await expectRefusal(() => world.edit(release(at(0, 1, 0), NaN)), "invalid-edit", "edit.volume");
    await expectRefusal(() => world.edit(release(at(0, 1e6, 0), 1)), "limit-exceeded", "edit.center.y");
    await expectRefusal(() => world.smokeAt(at(0, NaN, 0)), "invalid-argument", "point.y");
    await expectRefusal(() => plain({ smoke: true }), "invalid-definition", "smoke must be an object");
    await expectRefusal(() => plain({ smoke: { clarity: 0 } }), "invalid-definition", "smoke.clarity");
    expect(clear.smokeAt(at(0, 1, 0))).toBe(0);
  });
});

describe("the smoke's clock", () => {
  const SCRIPT = [
    [[TUNNEL, release(at(25, -9, 0), 80)], 2.5],
    [[VENT, release(at(-9, 0, 3), 10)], 3.25],
    [{ op: "fill", center: at(26, -7, 0), radius: 2 }, 1.5],
  ];

  it("gives the same smoke however time is cut, and whatever is asked meanwhile", async () => {
    const checksums = new Set();
    for (const seed of [0, 1, 2]) {
      const [world, random] = [await plain(), seededRandom(seed)];
      for (const [edits, seconds] of SCRIPT) {
        world.edit(edits);
        for (let left = seconds; left > 0;) {
          const part = Math.min(left, [left, random() / 50, random()][seed]);
          if (seed === 2) [world.waterChecksum(), world.smokeAt(at(25, -7, 0))];
          world.advance(part);
          left -= part;
        }
      }
      checksums.add(world.waterChecksum());
      world.advance(1 / 15);
      expect(checksums.has(world.waterChecksum())).toBe(false);
    }
    expect(checksums.size).toBe(1);
  });

  it("is run by a stream in slices, with the same result", async () => {
    const [world, streamed] = [await plain(), await plain()];
    const streamer = new Streamer(streamed, new MemorySink(), { workers: 0 });
    for (const one of [world, streamed]) one.edit(SCRIPT[0][0]);
    world.advance(2);
    for (let frame = 0; frame < 30; frame++) {
      streamer.update(1 / 15);
      while (smokeOf(streamed).hasStep) streamer.update(0);
    }
    streamer.dispose();
    expect(streamed.waterChecksum()).toBe(world.waterChecksum());
  });

  it("goes on from a save in mid-flow just as the saved world does", async () => {
    const [world, other] = [await plain(), await plain()];
    for (const [edits] of SCRIPT) {
      world.edit(edits);
      for (const wait of [0, 0.4]) {
        world.advance(wait);
        await other.load(await world.save());
        expect([other.checksum(), other.waterChecksum()]).toEqual([world.checksum(), world.waterChecksum()]);
        for (const one of [world, other]) one.advance(2);
        expect(other.waterChecksum()).toBe(world.waterChecksum());
      }
    }
    expect(other.smokeAt(at(20, -7, 0))).toBeGreaterThan(0.1);
  });

  it("refuses rows that put smoke inside rock", async () => {
    const world = await plain();
    world.edit(release(at(2, 2, 2), 1));
    const rows = smokeOf(world).rows();
    const buried = JSON.stringify({ ...JSON.parse(rows.get("0 0 0")), kinds: "0".repeat(512) });
    const read = () => finish(readRows(groundOf(world), rows.with([["0 0 0", buried]])));
    await expectRefusal(read, "corrupt-save", "smoke inside rock");
  });

  it("is left alone by a checkpoint, unless that was asked to hold it", async () => {
    const world = await plain();
    world.edit(SCRIPT[0][0]);
    const [ground, all, then] = [
      world.checkpoint(),
      world.checkpoint({ water: true }),
      world.waterChecksum(),
    ];
    world.advance(2);
    const later = world.waterChecksum();
    ground.restore();
    expect(world.waterChecksum()).toBe(later);
    world.edit(VENT);
    all.restore();
    expect(world.waterChecksum()).toBe(then);
    world.advance(2);
    expect(world.waterChecksum()).toBe(later);
  });

  it("lives through a change of its look or of the ground, and ends with its key", async () => {
    const world = await plain();
    world.edit(SCRIPT[0][0]);
    const before = world.waterChecksum();
    await world.redefine({ ...FLAT, smoke: { color: "#202020" } });
    expect(world.waterChecksum()).toBe(before);
    await world.redefine({ ...world.definition, terrain: [{ op: "noise", wavelength: 9, amplitude: 1 }] });
    world.advance(2);
    expect(cubicMetresOf(world)).toBe(80);
    await world.redefine(FLAT);
    expect([world.smokeAt(at(25, -7, 0)), world.isSettled]).toEqual([0, true]);
  });
});
