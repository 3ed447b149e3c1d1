import { describe, expect, it } from "vitest";
import { World } from "../../src/core.ts";
import { RING_X, RING_Z, scoreStands } from "../../src/features/landforms/stamps/stands.ts";
import { apart } from "../support/groves.js";
import { mapOf, sumOf } from "../support/rasters.js";
import { expectRefusal } from "../support/refusal.js";

const GRID = { x: -600, z: -600, columns: 600, rows: 600, spacing: 2 };
const HILLS = { op: "noise", wavelength: 300, amplitude: 90, octaves: 1 };
const SPIKE = { shape: "peak", radius: 12, height: 10 };

/** What a group does to the ground under it, and the summits of that. */
async function stamp(group, below = [], options) {
  const terrain = [...below, { op: "stamps", spacing: 80, ...group }];
  const [ground, world] = await Promise.all(
    [below, terrain].map((terrain) => World.create({ seed: 5, terrain }, options)),
  );
  const before = ground.sampleHeights(GRID);
  const rises = world.sampleHeights(GRID).map((height, index) => height - before[index]);
  const summits = [];
  rises.forEach((rise, index) => {
    if (
      rise < 1 ||
      [1, 599, 600, 601].some((step) => !(rises[index - step] < rise && rises[index + step] <= rise))
    )
      return;
    const [x, z] = [-600 + 2 * (index % 600), -600 + 2 * Math.floor(index / 600)];
    if (Math.max(Math.abs(x), Math.abs(z)) < 560) summits.push({ x, z, rise });
  });
  return { ground, world, rises, summits };
}

describe("stamps", () => {
  it("keep their spacing, are chosen by weight, and change nothing outside their bounds", async () => {
    const { summits, rises } = await stamp({
      spacing: 40,
      choices: [
        { ...SPIKE, weight: 3 },
        { ...SPIKE, height: 30 },
      ],
    });
    expect(summits.length).toBeGreaterThan(250);
    for (const one of summits)
      expect(summits.filter((other) => apart(one, other) < 40 - 2 * Math.SQRT2)).toEqual([one]);
    expect(summits.filter(({ rise }) => rise > 15).length / summits.length).toBeCloseTo(0.25, 1);
    const covered = (rises.filter((rise) => rise !== 0).length / rises.length) * 1120 * 1120;
    expect(covered / (summits.length * Math.PI * 144)).toBeCloseTo(0.97, 1);
  });

  it("stand where they prefer, and where their masks allow", async () => {
    const meanGround = async (group) => {
      const { ground, summits } = await stamp(
        { attempts: 12, choices: [{ ...SPIKE, radius: 35 }], ...group },
        [HILLS],
      );
      expect(summits.length).toBeGreaterThan(5);
      const places = summits.map(({ x, z }) => ({
        height: ground.heightAt(x, z),
        upright: ground.normalAt(x, z).y,
      }));
      return { places, height: sumOf(places.map(({ height }) => height)) / places.length };
    };
    expect((await meanGround({ prefer: ["top"], minScore: 0.4 })).height).toBeGreaterThan(20);
    expect((await meanGround({ prefer: ["lowland"], minScore: 0.55 })).height).toBeLessThan(-20);
    for (const { upright } of (await meanGround({ prefer: ["slope"], minScore: 0.8 })).places)
      expect(upright).toBeLessThan(0.985);
    for (const { height } of (await meanGround({ where: [{ by: "height", from: 10, to: 10 }] })).places)
      expect(height).toBeGreaterThan(9);
  });

  it.each([
    ["top", (x, z) => -0.2 * (x * x + z * z)],
    ["lowland", (x, z) => 0.2 * (x * x + z * z)],
    ["slope", (x, z) => 0.3 * x + 0.2 * z],
    ["shoulder", (x, z) => 0.4 * x - 0.25 * (x * x + z * z)],
    ["edge", (x) => Math.min(0, -0.3 * x)],
  ])("score a place of the kind %s highest as that", (stand, ground) => {
    const scores = scoreStands(RING_X.map((x, probe) => ground(0, 0) - ground(x, RING_Z[probe])));
    expect(scores[stand]).toBeGreaterThan(0.9);
    expect(Object.values(scores).filter((score) => score > scores[stand])).toEqual([]);
  });

  it("have their children around them", async () => {
    const children = { count: [3, 5], distance: [2, 3], choices: [{ ...SPIKE, radius: 6, height: 4 }] };
    const { summits } = await stamp({ spacing: 120, choices: [{ ...SPIKE, children }] });
    const parents = summits.filter(({ rise, x, z }) => rise > 6 && Math.max(Math.abs(x), Math.abs(z)) < 500);
    const families = parents.map((parent) =>
      summits.map((other) => apart(parent, other)).filter((away) => away > 0 && away < 60),
    );
    expect(new Set(families.map(({ length }) => length))).toEqual(new Set([3, 4, 5]));
    for (const away of families.flat()) expect(Math.abs(away - 30)).toBeLessThan(6 + 2 * Math.SQRT2);
  });

  it("add, subtract, raise, lower, set and blend", async () => {
    const choice = { shape: "flat", radius: 30, height: 2, falloff: 0.1 };
    const { ground, summits } = await stamp({ choices: [SPIKE] }, [HILLS]);
    const modes = {
      add: (old) => old + 2,
      subtract: (old) => old - 2,
      raise: (old, middle) => Math.max(old, middle + 2),
      lower: (old, middle) => Math.min(old, middle - 2),
      set: (_, middle) => middle + 2,
      blend: (_, middle) => middle + 2,
    };
    for (const [mode, expected] of Object.entries(modes)) {
      const { world } = await stamp({ choices: [{ ...choice, mode }] }, [HILLS]);
      for (const { x, z } of summits) {
        // A summit is found to within a sample, so the ground at the true middle differs a little.
        for (const dx of [-24, 24])
          expect(
            Math.abs(world.heightAt(x + dx, z) - expected(ground.heightAt(x + dx, z), ground.heightAt(x, z))),
          ).toBeLessThan(0.7);
      }
    }
  });

  it("take a heightmap the right way round, turned as a mesh is", async () => {
    const heightmaps = { marker: mapOf(21, 21, 1, (x, z) => 7 + Math.max(0, 3 - Math.hypot(x - 5, z - 2))) };
    const { summits: middles } = await stamp({ choices: [SPIKE] });
    for (const [rotation, offset] of [
      [0, { x: 15, z: 6 }],
      [Math.PI / 2, { x: 6, z: -15 }],
    ]) {
      const { world } = await stamp(
        { choices: [{ source: "marker", radius: 30, height: 9, rotation }] },
        [],
        { heightmaps },
      );
      for (const { x, z } of middles)
        expect([world.heightAt(x + offset.x, z + offset.z) > 7, world.heightAt(x, z)]).toEqual([true, 0]);
    }
  });

  it("stand on those of earlier groups, eight deep", async () => {
    const group = (name) => ({ op: "stamps", name, spacing: 60, choices: [{ ...SPIKE, radius: 25 }] });
    const { ground, summits } = await stamp(
      { prefer: ["top"], minScore: 0.5, attempts: 16, choices: [SPIKE] },
      [group("first")],
    );
    expect(summits.length).toBeGreaterThan(9);
    for (const { x, z } of summits) expect(ground.heightAt(x, z)).toBeGreaterThan(3);
    const deep = await World.create({ seed: 1, terrain: [..."abcdefgh"].map(group) });
    expect(Math.max(...deep.sampleHeights({ ...GRID, columns: 60, rows: 60 }))).toBeGreaterThan(9);
  });

  it("are refused if they reach too far, or lack their map", async () => {
    await expectRefusal(
      () => stamp({ choices: [SPIKE, { ...SPIKE, radius: 300 }] }),
      "invalid-definition",
      "terrain[0].choices[1] reaches 300 m",
    );
    await expectRefusal(
      () => stamp({ choices: [{ ...SPIKE, source: "lost" }] }),
      "invalid-definition",
      "terrain[0].choices[0].source",
    );
  });
});
