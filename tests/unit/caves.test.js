import { describe, expect, it } from "vitest";
import { World } from "../../src/core.ts";
import { hashBytes } from "../support/fingerprint.js";
import { expectRefusal } from "../support/refusal.js";
import { at } from "../support/worlds.js";

const HILLS = [{ op: "noise", wavelength: 180, amplitude: 45, octaves: 3 }];
const create = (caves, seed = 1, terrain = HILLS) =>
  World.create({
    seed,
    terrain,
    volumes: caves ? [{ op: "caves", entrance: { x: 3, z: -7 }, length: 90, ...caves }] : [],
  });

/** Returns a test of whether the points, a metre apart, that can be reached from `start` include one. */
function flood(start, isOpen) {
  const keyOf = ({ x, y, z }) => Math.round(x) * 2 ** 20 + Math.round(y) * 2 ** 10 + Math.round(z);
  const first = at(...[start.x, start.y, start.z].map(Math.round));
  const reached = new Map([[keyOf(first), true]]);
  for (const open = [first]; open.length > 0;) {
    const { x, y, z } = open.pop();
    for (const next of [-1, 1].flatMap((by) => [at(x + by, y, z), at(x, y + by, z), at(x, y, z + by)])) {
      if (reached.has(keyOf(next))) continue;
      reached.set(keyOf(next), isOpen(next));
      if (reached.get(keyOf(next))) open.push(next);
    }
  }
  return (point) => reached.get(keyOf(point)) === true;
}

describe.each(["cavern", "tunnel", "shaft", "maze"])("a cave system of the %s style", (style) => {
  it.each([1, 2, 3])("can be reached in full from its entrance, under a roof, with seed %i", async (seed) => {
    const [world, plain] = [await create({ style }, seed), await create(undefined, seed)];
    const [{ entrance, passages, chambers }] = world.caves;
    const depthOf = ({ x, y, z }) => plain.heightAt(x, z) - y;
    expect([depthOf(entrance) < 0, world.isSolid(entrance), chambers.length > 0]).toEqual([
      true,
      false,
      true,
    ]);
    // The flood keeps under the ground, so it cannot go round through the sky.
    const isReached = flood(
      entrance,
      (point) =>
        depthOf(point) > -3 &&
        Math.abs(point.x) + Math.abs(point.z) < 400 &&
        !world.isSolid(point) &&
        (depthOf(point) > 0 || Math.hypot(point.x - entrance.x, point.z - entrance.z) < 6),
    );
    const deep = [...chambers.map(({ center }) => center), ...passages.map(({ points }) => points.at(-1))];
    for (const point of deep) {
      expect(isReached(point)).toBe(true);
      expect(world.heightAt(point.x, point.z)).toBeGreaterThan(point.y + 3);
    }
  });
});

describe("cave systems", () => {
  it("keep their bits, and differ by seed and by name", async () => {
    const hashOf = async (...settings) => {
      const world = await create(...settings);
      const floors = world.caves[0].chambers.flatMap(({ center: { x, y, z } }) =>
        [-4, 0, 4].map((dx) => world.heightAt(x + dx, z, y)),
      );
      return hashBytes(Float64Array.from(floors));
    };
    const hashes = [await hashOf({}), await hashOf({}, 2), await hashOf({ name: "other" })];
    expect(new Set(hashes).size).toBe(3);
    expect(hashes[0]).toMatchInlineSnapshot(`"c5fe5f29"`);
  });

  it("have the branches and chambers that are asked for, and ramps that can be walked", async () => {
    for (let seed = 0; seed < 20; seed++) {
      const [{ passages, chambers }] = (
        await create({ branches: 5, chambers: 9, heading: Math.PI / 2 }, seed, [])
      ).caves;
      expect([passages.length, chambers.length]).toEqual([6, 9]);
      expect(passages[0].points[1]).toMatchObject({ x: expect.closeTo(9.4), z: expect.closeTo(-7) });
      for (const { points } of passages) {
        points.slice(1).forEach(({ x, y, z }, index) => {
          const from = points[index];
          expect(Math.abs(y - from.y) / Math.hypot(x - from.x, z - from.z)).toBeLessThan(0.46);
        });
      }
    }
  });

  it("are refused if they are too long together", async () => {
    const volumes = Array(11).fill({ op: "caves", entrance: { x: 0, z: 0 }, length: 2000 });
    await expectRefusal(() => World.create({ seed: 1, terrain: [], volumes }), "limit-exceeded", "got 22000");
  });

  it("have dripstones that all hang from the rock, or stand on it", async () => {
    const [world, bare] = [
      await create({ chambers: 1, stalactites: 40 }),
      await create({ chambers: 1, stalactites: 0 }),
    ];
    const [{ center, size }] = world.caves[0].chambers;
    let added = 0;
    for (let x = Math.round(center.x - size.x / 2); x < center.x + size.x / 2; x += 0.5) {
      for (let z = Math.round(center.z - size.z / 2); z < center.z + size.z / 2; z += 0.5) {
        let column = "";
        for (let y = Math.round(center.y - size.y); y < center.y + size.y; y += 0.5)
          column += bare.isSolid(at(x, y + 1e-3, z)) ? "#" : world.isSolid(at(x, y + 1e-3, z)) ? "v" : " ";
        expect(column).not.toMatch(/ v+ /);
        added += column.split("v").length - 1;
      }
    }
    expect(added).toBeGreaterThan(300);
  });
});
