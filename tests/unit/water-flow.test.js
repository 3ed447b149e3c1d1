import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { presets, World } from "../../src/core.ts";
import { waterOf } from "../../src/world/world.ts";
import { box, coast, cubicMetresOf, MOAT, plain, settle, tunnel, unitsOf } from "../support/flooding.js";
import { expectRefusal } from "../support/refusal.js";
import { speedOf, surveyAt } from "../support/rivers.js";
import { at, COAST, FLAT, LAKES, RIVERS, seededRandom, tiltedPlane } from "../support/worlds.js";

const pour = (center, volume) => ({ op: "water", center, volume });

describe("water that an edit lets in", () => {
  it.each([0.5, 1, 2])("fills a moat to the sea's level and sleeps, with cells of %d m", async (cellSize) => {
    const world = await coast({ cellSize });
    world.edit(MOAT);
    world.advance(1);
    expect(world.waterLevelAt(48, 0)).toBeNull();
    world.advance(7);
    expect(world.flowAt(at(10, 97.2, 0)).x).toBeGreaterThan(0.5);
    settle(world);
    for (const [x, z] of [
      [10, 0],
      [22, 12],
      [48, 0],
      [35, -12],
    ])
      expect(Math.abs(world.waterLevelAt(x, z) - 100)).toBeLessThan(0.05);
    expect(world.waterLevelAt(35, 0)).toBeNull();
    expect(world.waterDepthAt(at(48, 98, 0))).toBeCloseTo(2, 1);
    const asleep = world.waterChecksum();
    world.advance(3600);
    expect(world.waterChecksum()).toBe(asleep);
  });

  it("leaves a pit dry that has no way to the sea, and a sealed tunnel under it", async () => {
    const world = await coast();
    world.edit([box("dig", [14, 95, -3], [20, 110, 3]), tunnel(at(17, 96, 0), at(-50, 85, 0))]);
    for (const seconds of [0, 20]) {
      world.advance(seconds);
      expect(world.waterLevelAt(17, 0)).toBeNull();
      expect(world.waterLevelAt(-48, 0)).toBe(100);
      expect(world.waterLevelAt(-48, 0, 86)).toBeNull();
      expect([85.5, 90, 98, 101].map((y) => world.waterDepthAt(at(-48, y, 0)))).toEqual([0, 0, 2, 0]);
    }
  });

  it("falls down a shaft, floods the tunnel to its roof, and rises in the pit at its end", async () => {
    const world = await coast();
    world.edit([box("dig", [14, 95, -3], [20, 110, 3]), tunnel(at(17, 96, 0), at(-50, 85, 0))]);
    world.edit(tunnel(at(-50, 85, 0), at(-50, 97, 0)));
    settle(world);
    expect(world.waterLevelAt(17, 0)).toBeCloseTo(100, 1);
    expect(world.waterDepthAt(at(-20, 90, 0))).toBeCloseTo(10, 1);
  });

  it("reports none on land that was filled, at once", async () => {
    const world = await coast();
    world.edit(box("fill", [-30, 90, -5], [-20, 102, 5]));
    expect(world.waterLevelAt(-25, 0)).toBeNull();
    expect(world.waterDepthAt(at(-25, 99, 0))).toBe(0);
    expect([...world.sampleWaterLevels({ x: -35, z: 0, columns: 2, rows: 1, spacing: 10 })]).toEqual([
      100,
      NaN,
    ]);
  });

  it("is held by a dam, and stays when the dam cuts it off", async () => {
    const world = await coast();
    world.edit([...MOAT, box("fill", [8, 96, -3], [12, 101, 3])]);
    settle(world);
    expect(world.waterLevelAt(5, 0)).toBeCloseTo(100, 1);
    expect(world.waterLevelAt(15, 0)).toBeNull();
    world.edit(box("dig", [6, 97, -2], [14, 110, 2]));
    settle(world);
    world.edit(box("fill", [8, 96, -3], [12, 101, 3]));
    settle(world);
    const before = cubicMetresOf(world, (_, x) => x > 10);
    expect(world.edit(pour(at(48, 99, 0), -40)).water).toBe(-40);
    settle(world);
    expect(cubicMetresOf(world, (_, x) => x > 10)).toBeCloseTo(before - 40, 2);
    expect(world.waterLevelAt(22, 0)).toBeLessThan(99.99);
  });

  it("takes a lake's level", async () => {
    const world = await World.create(LAKES);
    let [x, z] = [0, 0];
    while (world.waterLevelAt(x, z) === null) [x, z] = x < 900 ? [x + 20, z] : [0, z + 20];
    const level = world.waterLevelAt(x, z);
    const from = at(x, level - 0.5, z);
    while (world.waterLevelAt(x, z) !== null) x--;
    world.edit(tunnel(from, at(x - 2, level - 0.5, z), 1.2));
    settle(world);
    expect(Math.abs(world.waterLevelAt(x - 2, z, level) - level)).toBeLessThan(0.05);
  });
});

describe("poured water", () => {
  it("levels out through a U-bend, at the height that its volume gives", async () => {
    const world = await plain({ cellSize: 1 });
    // Walls between lattice columns give each shaft 4 × 4 columns, and the passage 8 × 2.
    world.edit([
      box("dig", [0.5, -20, 0.5], [4.5, 2, 4.5]),
      box("dig", [12.5, -20, 0.5], [16.5, 2, 4.5]),
      box("dig", [2, -20, 1.5], [14, -18, 3.5]),
    ]);
    expect(world.edit(pour(at(2, -1, 2), 352)).water).toBe(352);
    settle(world);
    for (const x of [2, 15]) expect(Math.abs(world.waterLevelAt(x, 2) - -10)).toBeLessThan(0.1);
    expect(Math.abs(world.waterLevelAt(2, 2) - world.waterLevelAt(15, 2))).toBeLessThan(0.05);
  });

  it("stays in a sealed cave to the last unit, and never reaches the next, under random edits", async () => {
    await fc.assert(
      fc.asyncProperty(fc.integer(), async (seed) => {
        const random = seededRandom(seed);
        const between = (low, high) => low + (high - low) * random();
        const world = await plain();
        const inside = () => at(between(-9, 9), between(-22, -14), between(-9, 9));
        world.edit([box("dig", [-8, -22, -8], [8, -14, 8]), box("dig", [15, -40, -8], [20, -10, 8])]);
        world.edit([box("dig", [-8, -34, -8], [8, -28, 8]), pour(at(0, -15, 0), between(50, 900))]);
        const units = unitsOf(world);
        for (let turn = 0; turn < 12; turn++) {
          const radius = between(1, 3);
          if (random() < 0.15) world.undo();
          else world.edit({ op: random() < 0.5 ? "dig" : "fill", center: inside(), radius });
          if (!world.canUndo || world.isSolid(at(0, -30, 0))) world.redo();
          world.advance(between(0, 1));
          expect(unitsOf(world)).toBe(units);
          expect(unitsOf(world, (floor, x) => floor < -27 || floor > -1 || x > 13)).toBe(0);
        }
      }),
      { seed: 17, numRuns: 15 },
    );
  });

  it("makes no undo step, leaves the checksum alone, and reports what a scoop got", async () => {
    const world = await plain();
    world.edit(box("dig", [-2, -2, -2], [2, 1, 2]));
    const checksum = world.checksum();
    const heard = [];
    world.on("change", ({ edits, water }) => heard.push([edits.length, water]));
    expect(world.edit(pour(at(0, 0, 0), -1)).changed).toBe(false);
    expect(world.edit(pour(at(0, -9, 0), 1)).changed).toBe(false);
    world.edit(pour(at(0, 0, 0), 3));
    expect(world.checksum()).toBe(checksum);
    world.edit(pour(at(0, 0, 0), -10));
    expect(heard).toEqual([
      [1, 3],
      [1, -3],
    ]);
    expect([world.undo(), world.undo()]).toEqual([true, false]);
  });

  it("is not poured when a later edit of its list fails", async () => {
    const world = await plain();
    const edits = [pour(at(0, 0, 0), 5), { op: "addScatter", layer: "none", position: at(0, 0, 0) }];
    await expectRefusal(() => world.edit(edits), "invalid-edit", "edits[1].op");
    expect(unitsOf(world)).toBe(0);
  });

  it("names what is wrong", async () => {
    const [dry, world] = [await World.create(FLAT), await plain()];
    await expectRefusal(() => dry.edit(pour(at(0, 0, 0), 1)), "invalid-edit", 'needs the key "water"');
    await expectRefusal(() => world.edit(pour(at(0, 0, 0), 1e9)), "invalid-edit", "edit.volume");
    await expectRefusal(() => world.advance(-1), "invalid-argument", "seconds");
    await expectRefusal(() => world.flowAt(at(NaN, 0, 0)), "invalid-argument", "point.x");
    expect([dry.isSettled, dry.waterDepthAt(at(0, 0, 0)), dry.flowAt(at(0, 0, 0))]).toEqual([
      true,
      0,
      at(0, 0, 0),
    ]);
  });
});

describe("a spring", () => {
  it("fills a pit at its rate, until it is undone", async () => {
    const world = await plain();
    world.edit(box("dig", [-5, -6, -5], [5, 1, 5]));
    world.edit({ op: "spring", center: at(1, -6, 1), rate: 2 });
    world.advance(30);
    expect(cubicMetresOf(world)).toBeCloseTo(60, 1);
    world.undo();
    settle(world);
    expect(cubicMetresOf(world)).toBeCloseTo(60, 1);
  });

  it("makes a brook that flows steadily, and then sleeps", async () => {
    const world = await coast();
    world.edit([tunnel(at(40, 104, 0), at(-10, 99, 0)), { op: "spring", center: at(39, 103, 0), rate: 0.5 }]);
    settle(world);
    const floor = world.heightAt(25, 0);
    expect(world.flowAt(at(25, floor + 0.01, 0)).x).toBeLessThan(-0.5);
  });
});

describe("a river", () => {
  it("backs up behind a dam until it spills", async () => {
    const world = await World.create(RIVERS);
    let best = { speed: 0 };
    for (let x = -300; x < 300; x += 3) {
      for (let z = -300; z < 300; z += 3) {
        const [level, floor] = [world.waterLevelAt(x, z), world.heightAt(x, z)];
        const flow = level === null ? at(0, 0, 0) : world.flowAt(at(x, floor, z));
        const speed = Math.hypot(flow.x, flow.z);
        if (speed * (level - floor) > best.speed)
          best = { speed: speed * (level - floor), x, z, level, flow };
      }
    }
    const { x, z, level, flow } = best;
    const [dx, dz] = [flow.x, flow.z].map((part) => part / Math.hypot(flow.x, flow.z));
    const along = (ahead, aside, y) => at(x + ahead * dx - aside * dz, y, z + ahead * dz + aside * dx);
    world.edit({ ...tunnel(along(0, -14, level - 1.2), along(0, 14, level - 1.2), 2), op: "fill" });
    const upstream = along(-5, 0, 0);
    const levelUpstream = () => world.waterLevelAt(upstream.x, upstream.z);
    const crest = world.heightAt(x, z);
    expect(crest).toBeGreaterThan(level + 0.7);
    expect(levelUpstream()).toBeLessThan(crest);
    expect(world.waterLevelAt(x, z)).toBeNull();
    const before = levelUpstream();
    settle(world);
    expect(levelUpstream()).toBeGreaterThan(crest);
    const over = world.flowAt(at(x, crest + 0.01, z));
    expect(over.x * dx + over.z * dz).toBeGreaterThan(0.5);
    world.undo();
    settle(world);
    expect(levelUpstream()).toBeCloseTo(before, 1);
  });
});

describe("an endless river", () => {
  /** `along` takes metres downstream, to the left, and over the river's level at (x, z). */
  async function riverAt(seed, x, z) {
    const world = await World.create(presets.temperate({ seed, rivers: true }));
    const [water] = surveyAt(world, [{ x, z }]);
    expect(water.level - water.height).toBeGreaterThan(0.3);
    const [dx, dz] = [water.flowX / speedOf(water), water.flowZ / speedOf(water)];
    const along = (ahead, aside, up = 0) =>
      at(x + ahead * dx - aside * dz, water.level + up, z + ahead * dz + aside * dx);
    const riseAt = (ahead, aside = 0, belowY) => {
      const place = along(ahead, aside);
      return (world.waterLevelAt(place.x, place.z, belowY) ?? NaN) - water.level;
    };
    /** Cubic metres a second. */
    const dischargeAt = (ahead) => {
      let sum = 0;
      for (let aside = -20; aside <= 20; aside += 0.25) {
        const place = along(ahead, aside);
        const bed = { ...place, y: world.heightAt(place.x, place.z) + 1e-3 };
        const flow = world.flowAt(bed);
        sum += (flow.x * dx + flow.z * dz) * world.waterDepthAt(bed) * 0.25;
      }
      return sum;
    };
    return { world, level: water.level, along, riseAt, dischargeAt };
  }

  it("leaves a sealed room inside a dam dry", async () => {
    const world = await World.create(presets.temperate({ seed: 7, rivers: true }));
    const level = world.waterLevelAt(212, 212);
    world.edit(box("fill", [206, level - 4, 206], [218, level + 4, 218]));
    world.advance(1);
    world.edit(box("dig", [210, level - 2, 210], [214, level + 1, 214]));
    world.advance(10);
    expect(world.heightAt(212, 212, level)).toBeCloseTo(level - 2, 1);
    expect(unitsOf(world, (_, x, z) => Math.max(Math.abs(x - 212), Math.abs(z - 212)) < 3)).toBe(0);
  });

  it.each([
    [7, 44, -973],
    [1, -433, -1000],
  ])("spills over a dam, and carries its water only once below it, with seed %d", async (seed, x, z) => {
    const { world, along, riseAt, dischargeAt } = await riverAt(seed, x, z);
    const before = [0, 4, 8].map(dischargeAt);
    world.edit({ ...tunnel(along(0, -15, -1.2), along(0, 15, -1.2), 2), op: "fill" });
    settle(world);
    expect(riseAt(-4)).toBeGreaterThan(0.8);
    const [over, atFoot, below] = [0, 4, 8].map((ahead, index) => dischargeAt(ahead) / before[index]);
    expect(Math.abs(over - 1)).toBeLessThan(0.15);
    expect(Math.abs(atFoot - 1)).toBeLessThan(0.25);
    expect(Math.abs(below - 1)).toBeLessThan(0.05);
  });

  it("backs up along a level reach, further than a flood may run", async () => {
    const { world, along, riseAt } = await riverAt(7, 260, 197);
    world.edit({ ...tunnel(along(0, -30, -1), along(0, 54, -1), 3), op: "fill" });
    world.advance(600);
    // A pond that leaks at its far end is lower by now, and never reaches the crest.
    expect(riseAt(-4)).toBeGreaterThan(1.5);
  });

  it.each([
    [7, 197, 296],
    [3, 179, 359],
  ])("fills a channel to its level, with seed %d", async (seed, x, z) => {
    const { world, level, along, riseAt } = await riverAt(seed, x, z);
    world.edit(tunnel(along(0, 0), along(0, 30)));
    expect(riseAt(0, 28, level)).toBeNaN();
    settle(world);
    expect(Math.abs(riseAt(0, 28, level))).toBeLessThan(0.05);
  });
});

describe("a generated cave", () => {
  /** From the sea's bed, down under the land, and up into a pocket of air. */
  const points = [at(-20, 98, 0), at(-12, 92, 0), at(10, 92, 0), at(40, 100, 0)];
  const OPEN = { cellSize: 1, volumes: [{ op: "tunnel", points, radius: 2 }] };
  const INSIDE = at(5, 92, 0);

  it("starts full to the level of the sea that it is open to, and an edit changes nothing", async () => {
    const world = await coast(OPEN);
    expect(world.waterDepthAt(INSIDE)).toBeCloseTo(8, 3);
    expect(world.waterLevelAt(39, 0, 100)).toBeCloseTo(100, 3);
    const units = unitsOf(world);
    world.edit({ op: "dig", center: at(-8, 103, 6), radius: 1 });
    expect(settle(world)).toBeLessThanOrEqual(4);
    expect(unitsOf(world)).toBe(units);
    const other = await coast(OPEN);
    await other.load(await world.save());
    expect(other.waterChecksum()).toBe(world.waterChecksum());
  });

  it("stays dry and costs nothing if rock lies between it and the sea", async () => {
    const world = await coast({ ...OPEN, volumes: [{ op: "tunnel", points: points.slice(1), radius: 2 }] });
    expect([world.waterDepthAt(INSIDE), waterOf(world).tiles.all.size, world.isSettled]).toEqual([
      0,
      0,
      true,
    ]);
  });

  it("stays dry behind a plug that was there before the sea", async () => {
    const world = await coast({ ...OPEN, water: {} });
    world.edit({ op: "fill", center: at(-4, 92, 0), radius: 4 });
    await world.redefine({ ...COAST, ...OPEN });
    for (const seconds of [0, 10]) {
      world.advance(seconds);
      expect(world.waterDepthAt(at(-11, 92, 0))).toBeCloseTo(8, 1);
      expect(world.waterDepthAt(INSIDE)).toBe(0);
    }
  });
});

describe("a breach above an endless slope", () => {
  it("takes a bounded area, and settles", async () => {
    const world = await World.create(...tiltedPlane(-0.1, 0, { water: {} }));
    world.edit({ op: "spring", center: at(0, 0, 0), rate: 10 });
    settle(world);
    expect(waterOf(world).tiles.all.size).toBeLessThan(200);
    expect(world.waterLevelAt(50, 0)).not.toBeNull();
    expect(world.waterLevelAt(400, 0)).toBeNull();
  });
});

describe("the water's clock", () => {
  const SCRIPT = [
    [MOAT, 6],
    [[pour(at(35, 110, 0), 30), { op: "spring", center: at(48, 98, 0), rate: 1 }], 3.5],
    [box("fill", [8, 96, -3], [12, 101, 3]), 2.25],
  ];

  it("gives the same water however time is cut, and whatever is asked meanwhile", async () => {
    const checksums = new Set();
    for (const seed of [0, 1, 2]) {
      const [world, random] = [await coast(), seededRandom(seed)];
      for (const [edits, seconds] of SCRIPT) {
        world.edit(edits);
        for (let left = seconds; left > 0;) {
          const part = Math.min(left, [left, random() / 50, random()][seed]);
          world.advance(part);
          left -= part;
          if (seed === 2) [world.waterChecksum(), world.flowAt(at(10, 97.5, 0))];
        }
      }
      checksums.add(world.waterChecksum());
      world.advance(1 / 30);
      expect(checksums.has(world.waterChecksum())).toBe(false);
    }
    expect(checksums.size).toBe(1);
  });

  it("goes on from a save in mid-flow just as the saved world does", async () => {
    const [world, other] = [await coast(), await coast()];
    for (const [edits, seconds] of SCRIPT) {
      world.edit(edits);
      for (const wait of [0, Math.ceil(seconds)]) {
        world.advance(wait);
        await other.load(await world.save());
        expect([other.checksum(), other.waterChecksum()]).toEqual([world.checksum(), world.waterChecksum()]);
        for (const one of [world, other]) one.advance(5);
        expect(other.waterChecksum()).toBe(world.waterChecksum());
      }
    }
  });

  it("fills the moat of a save that release 0.1 wrote, on the same ground", async () => {
    const [loaded, dug] = [await coast(), await coast()];
    await loaded.load(readFileSync("tests/fixtures/save-format-1-moat.wsv"));
    dug.edit(tunnel(at(-20, 99.5, 0), at(12, 99.5, 0), 2));
    expect([loaded.checksum(), loaded.waterLevelAt(10, 0)]).toEqual([dug.checksum(), null]);
    settle(loaded);
    expect(loaded.waterLevelAt(10, 0)).toBeCloseTo(100, 1);
  });

  it("is left alone by a checkpoint, unless that was asked to hold the water", async () => {
    const world = await coast();
    world.edit(MOAT);
    world.advance(5);
    const [ground, all, then] = [
      world.checkpoint(),
      world.checkpoint({ water: true }),
      world.waterChecksum(),
    ];
    world.advance(5);
    const later = world.waterChecksum();
    ground.restore();
    expect(world.waterChecksum()).toBe(later);
    world.edit(box("fill", [8, 96, -3], [12, 101, 3]));
    all.restore();
    expect(world.waterChecksum()).toBe(then);
    world.advance(5);
    expect(world.waterChecksum()).toBe(later);
  });

  it("follows a change of the sea's level", async () => {
    const world = await coast();
    world.edit(MOAT);
    settle(world);
    await world.redefine({ ...world.definition, water: { seaLevel: 99 } });
    settle(world);
    expect(Math.abs(world.waterLevelAt(48, 0) - 99)).toBeLessThan(0.05);
  });
});
