import { Quaternion, Vector3 } from "@babylonjs/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  at,
  CAVERNOUS,
  chunkOf,
  create,
  editAtRandom,
  LAYERED,
  total,
  trianglesOf,
  volumeUnder,
} from "../support/edits.js";
import { FLAT, ROUGH, seededRandom, tiltedPlane } from "../support/worlds.js";

const ball = (radius) => (4 / 3) * Math.PI * radius ** 3;
const share = fc.double({ min: 0, max: 1, noNaN: true });
const STEEP = Math.tan((80 * Math.PI) / 180);
const cliff = (turn) => {
  const [definition, options] = tiltedPlane(STEEP * Math.cos(turn), STEEP * Math.sin(turn));
  const { plane } = options.heightmaps;
  plane.data = plane.data.map((height) => height / 16);
  definition.terrain[0].area = { minX: -256, minZ: -256, maxX: 256, maxZ: 256 };
  return [definition, options];
};

describe("dig and fill", () => {
  it("report a ball's volume within 3%, from a radius of five cells on", async () => {
    const worlds = await Promise.all([FLAT, tiltedPlane(0.4, -0.7), cliff(0), cliff(0.6)].map(create));
    const offset = fc.oneof(fc.constantFrom(0, 0.25), share);
    fc.assert(
      fc.property(
        fc.constantFrom(...worlds),
        offset,
        offset,
        offset,
        fc.oneof(fc.constant(0), share),
        (world, x, y, z, more) => {
          const radius = 2.5 + 2 * more;
          const onGround = at(x, world.heightAt(x, z), z);
          for (const [op, center, expected] of [
            ["dig", at(x, y - 80, z), ball(radius)],
            ["fill", at(x, y + 80, z), ball(radius)],
            ["dig", onGround, ball(radius) / 2],
            ["fill", onGround, ball(radius) / 2],
          ]) {
            const { removed, added } = world.edit({ op, center, radius });
            expect(Math.abs(total(op === "dig" ? removed : added) / expected - 1)).toBeLessThan(0.03);
            expect(op === "dig" ? added : removed).toEqual({});
            world.undo();
          }
        },
      ),
      { numRuns: 150 },
    );
  });

  it.each([
    ["a cube on the lattice", { type: "box" }, 125],
    ["a box off it", { type: "box", size: at(5.2, 6.3, 7.4) }, 5.2 * 6.3 * 7.4],
    [
      "a turned box",
      { type: "box", size: at(5, 6, 7), rotation: Quaternion.FromEulerAngles(0.3, 0.8, 0.1) },
      210,
    ],
    ["a capsule", { type: "capsule", to: new Vector3(30, -50, 40) }, ball(2.5) + Math.PI * 6.25 * 50],
  ])("report the volume of %s", async (_, shape, expected) => {
    const { removed } = (await create(FLAT)).edit({ op: "dig", center: at(0, -50, 0), radius: 2.5, shape });
    expect(Math.abs(removed.soil / expected - 1)).toBeLessThan(0.03);
  });

  it("turn a box as Babylon turns a mesh", async () => {
    const world = await create(FLAT);
    const rotation = Quaternion.FromEulerAngles(0.4, 0.9, -0.3);
    world.edit({
      op: "fill",
      center: at(0, 20, 0),
      radius: 1,
      shape: { type: "box", size: at(16, 2, 4), rotation },
    });
    const inBox = (x, y, z) =>
      new Vector3(x, y, z).applyRotationQuaternion(rotation).addInPlaceFromFloats(0, 20, 0);
    expect(
      [inBox(7.5, 0, 1.4), inBox(8.5, 0, 0), inBox(7, 1.5, 0)].map((point) => world.isSolid(point)),
    ).toEqual([true, false, false]);
  });

  it("of every kind report what the drawn surface gains and loses", async () => {
    const world = await create(CAVERNOUS);
    const volume = () =>
      [-1, 0]
        .flatMap((x) => [-1, 0].map((z) => volumeUnder(trianglesOf(chunkOf(world, 0, x, z)))))
        .reduce((a, b) => a + b);
    const before = volume();
    const results = editAtRandom(world, 2, 150);
    const [removed, added] = ["removed", "added"].map((side) =>
      total(results.map((result) => total(result[side]))),
    );
    expect(Math.abs(volume() - before - (added - removed)) / (added + removed)).toBeLessThan(0.02);
  });

  it("yield each layer that they pass, nothing the second time, and a fill's own material", async () => {
    const world = await create(LAYERED);
    const dig = { op: "dig", center: at(0, 0, 0), radius: 5 };
    const slab = (from, to) => Math.PI * (25 * (to - from) - (to ** 3 - from ** 3) / 3);
    const { removed, bounds } = world.edit(dig);
    // Each sample stands for the cell around it, so a border between layers is placed to half a cell.
    expect(Math.abs(removed.grass - slab(0, 0.5))).toBeLessThan(slab(0, 0.13));
    expect(removed.soil / slab(0.5, 3)).toBeCloseTo(1, 1);
    expect(Math.abs(removed.rock - slab(3, 5))).toBeLessThan(slab(3, 3.14));
    for (const axis of "xyz") expect(bounds.min[axis]).toSatisfy((edge) => edge < -5 && edge > -7);
    expect(world.edit(dig)).toEqual({
      changed: false,
      bounds: null,
      removed: {},
      added: {},
      removedScatter: [],
      addedScatter: [],
      changedScatter: [],
      loose: [],
    });

    const { added } = world.edit({ ...dig, op: "fill", radius: 3, material: "sand" });
    expect(world.materialAt(at(0, 9, 0))).toBe("sand");
    expect(world.edit({ ...dig, radius: 3 }).removed).toEqual({ sand: expect.closeTo(added.sand, 6) });
    expect(Object.keys(world.edit({ ...dig, op: "fill" }).added)).toEqual(["soil"]);
  });

  it.each([0, 0.1, 0.2])(
    "give back as much of a fill as went in, on ground %f m high, and no more",
    async (height) => {
      const world = await create(LAYERED);
      world.edit({ op: "flatten", center: at(0, 0, 0), radius: 9, height });
      const { added } = world.edit({ op: "fill", center: at(0, height, 0), radius: 1.25, material: "sand" });
      for (const only of [undefined, ["sand"]]) {
        const { removed } = world.edit({ op: "dig", center: at(0, 0, 0), radius: 3, only });
        if (only) expect(world.heightAt(0.1, 0.1)).toSatisfy((y) => y > height - 0.001 && y < height + 0.13);
        else expect(Math.abs(removed.sand / added.sand - 1)).toBeLessThan(0.05);
        world.undo();
      }
    },
  );

  it("change nothing in open air or in solid rock, however near the surface", async () => {
    const world = await create(LAYERED);
    for (const gap of [0.01, 0.3, 40]) {
      expect(world.edit({ op: "dig", center: at(0, 2 + gap, 0), radius: 2 }).changed).toBe(false);
      expect(
        world.edit({ op: "fill", center: at(0, -2 - gap, 0), radius: 2, material: "sand" }).changed,
      ).toBe(false);
    }
    expect([world.revision, world.canUndo, world.checksum()]).toEqual([
      0,
      false,
      (await create(LAYERED)).checksum(),
    ]);
    expect(world.edit({ op: "dig", center: at(0, 1.9, 0), radius: 2 }).changed).toBe(true);
  });

  it.each([0, 0.6, 2.5])(
    "leave an 80° cliff that faces %f where it was, two cells outside the brush",
    async (turn) => {
      const [world, untouched] = [await create(cliff(turn)), await create(cliff(turn))];
      const inward = at(STEEP * Math.cos(turn), -1, STEEP * Math.sin(turn));
      const random = seededRandom(1);
      for (const op of ["dig", "fill"]) {
        world.edit({ op, center: at(0.1, 0.3, 0.2), radius: 2.5 });
        let checked = 0;
        for (let count = 0; count < 3000; count++) {
          const [up, along] = [16 * random() - 8, 10 * random() - 5];
          const [x, z] = [
            (up / STEEP) * Math.cos(turn) - along * Math.sin(turn),
            (up / STEEP) * Math.sin(turn) + along * Math.cos(turn),
          ];
          const y = untouched.heightAt(x, z);
          if (Math.hypot(x - 0.1, y - 0.3, z - 0.2) < 3.5) continue;
          const origin = at(x - inward.x / 20, y - inward.y / 20, z - inward.z / 20);
          expect(world.raycast(origin, inward).distance).toBeCloseTo(
            untouched.raycast(origin, inward).distance,
            3,
          );
          checked++;
        }
        expect(checked).toBeGreaterThan(2000);
        world.undo();
      }
    },
  );

  it("drop specks that they cut loose, and leave larger pieces and specks that were there before", async () => {
    const pole = (x, top) => ({
      op: "fill",
      center: at(x + 0.25, top / 2, 0.25),
      radius: 1,
      shape: { type: "box", size: at(1, top, 1) },
    });
    const world = await create(FLAT);
    // A box of two cells holds four samples in each layer: here two layers above the cut, and three.
    world.edit([pole(0, 5.2), pole(2, 5.7), { op: "fill", center: at(1, 5.5, 2), radius: 0.5 }]);
    world.edit({ op: "dig", center: at(1, 3, 0), radius: 1, shape: { type: "box", size: at(6, 2.4, 5) } });
    expect(
      [at(0.25, 4.7, 0.25), at(2.25, 4.7, 0.25), at(1, 5.5, 2), at(0.25, 1, 0.25)].map((point) =>
        world.isSolid(point),
      ),
    ).toEqual([false, true, true, true]);
  });

  it("work 40,000 km out as they do at the origin", async () => {
    const world = await create({ ...FLAT, cellSize: 1 / 16 });
    const results = [0, -4e7].map((x) => world.edit({ op: "dig", center: at(x, -1, -x), radius: 0.5 }));
    expect(results[1].removed).toEqual(results[0].removed);
    expect(world.heightAt(-4e7 + 0.125, 4e7, -1)).toBe(world.heightAt(0.125, 0, -1));
    expect(world.heightAt(9e8, -9e8)).toBe(0);
  });
});

describe("what resists", () => {
  it("bedrock survives every brush, and cannot be painted into something softer", async () => {
    const world = await create(LAYERED);
    const center = at(0, -12, 0);
    const results = [
      { op: "paint", center, radius: 3, material: "sand" },
      { op: "dig", center, radius: 3, only: ["bedrock", "sand", "rock"] },
      { op: "dig", center, radius: 3.5, work: 100 },
      { op: "impact", center, radius: 4 },
      { op: "lower", center, radius: 3, amount: 50 },
      { op: "flatten", center, radius: 3, height: -30 },
    ].map((edit) => world.edit(edit));
    expect(results.flatMap(({ removed }) => Object.keys(removed))).not.toContain("bedrock");
    expect(world.heightAt(0, 0)).toSatisfy((y) => y > -12.25 && y <= -12);
    expect(world.materialAt(at(0, -12.3, 0))).toBe("bedrock");
    expect(world.edit({ op: "dig", center, radius: 2 }).changed).toBe(false);
    expect(world.edit({ op: "impact", center: at(0, -12.3, 0), energy: 1e9 }).changed).toBe(false);
  });

  it("an unbreakable boulder keeps its shape under flatten, and ground raised over it can be lowered again", async () => {
    const world = await create(LAYERED);
    world.edit({ op: "fill", center: at(0, 1.5, 0), radius: 3, material: "bedrock" });
    const outline = () =>
      Array.from(
        { length: 20 },
        (_, step) => world.raycast(at(9, 0.5 + step / 6, 0.3), at(-1, 0, 0)).distance,
      );
    const [before, top] = [outline(), world.heightAt(0, 0)];
    world.edit({ op: "flatten", center: at(0, 0, 0), radius: 6, height: 0 });
    expect(outline()).toEqual(before);
    for (const op of ["raise", "lower"]) world.edit({ op, center: at(0, 0, 0), radius: 1, amount: 4 });
    expect(world.heightAt(0, 0)).toSatisfy((y) => y > top - 0.01 && y < top + 0.26);
  });

  it("editable polygons that meet are one", async () => {
    const square = (minX) =>
      [
        [0, -9],
        [9, -9],
        [9, 9],
        [0, 9],
      ].map(([x, z]) => ({ x: minX + x, z }));
    const [split, open] = [await create({ ...FLAT, editable: [square(-9), square(0)] }), await create(FLAT)];
    for (const world of [split, open]) world.edit({ op: "dig", center: at(0, 0, 7), radius: 6 });
    expect([split.heightAt(0, 5), split.heightAt(0, 9)]).toEqual([open.heightAt(0, 5), 0]);
  });

  it("`only` takes the named materials, and does not shave the others", async () => {
    const world = await create(LAYERED);
    world.edit({ op: "fill", center: at(0, 0, 0), radius: 1.6, material: "rock" });
    const top = world.heightAt(0.1, 0.1);
    const { removed } = world.edit({ op: "dig", center: at(0, 0, 0), radius: 5, only: ["grass", "soil"] });
    expect(Object.keys(removed)).toEqual(["grass", "soil"]);
    expect(world.heightAt(0.1, 0.1)).toBe(top);
    expect(world.heightAt(2.5, 0)).toBeCloseTo(-3.1, 0);
    expect(world.edit({ op: "dig", center: at(0, 0, 0), radius: 5, only: ["grass", "soil"] }).changed).toBe(
      false,
    );
  });

  it("work wears the ground back by work / hardness, and adds up over repeats", async () => {
    const world = await create(LAYERED);
    const pick = { op: "dig", center: at(0, -2, 0), radius: 6, work: 0.4 };
    const depths = Array.from({ length: 16 }, () => (world.edit(pick), -world.heightAt(0, 0)));
    expect(depths[0]).toBeCloseTo(0.4, 1);
    expect(depths[5]).toBeCloseTo(2.4, 1);
    expect(depths[15] - depths[11]).toBeCloseTo(0.4, 1);

    const once = await create(LAYERED);
    once.edit({ ...pick, work: 16 * 0.4 });
    expect(Math.abs(once.heightAt(0, 0) + depths[15])).toBeLessThan(0.15);
    expect(once.edit({ ...pick, center: at(30, -8, 0), radius: 2 }).changed).toBe(false);
  });

  it("nothing moves or is repainted outside the editable polygons, or inside the protected ones", async () => {
    const polygon = (...corners) => corners.map(([x, z]) => ({ x, z }));
    const zones = {
      editable: [polygon([-9, -8], [10, -10], [9, 9], [-10, 8])],
      protected: [polygon([-3, -3], [0, 4], [4, -2])],
    };
    const [world, untouched] = [await create({ ...CAVERNOUS, ...zones }), await create(CAVERNOUS)];
    editAtRandom(world, 3, 300, 12);
    const probe = (from, x, z) =>
      [99, 0, -3].map((y) => [from.heightAt(x, z, y), from.materialAt(at(x, y, z))]);
    const borders = [...zones.editable, ...zones.protected].flatMap((corners) =>
      corners.flatMap((from, index) => {
        const to = corners[(index + 1) % corners.length];
        return Array.from({ length: 40 }, (_, step) => [
          from.x + ((to.x - from.x) * step) / 40,
          from.z + ((to.z - from.z) * step) / 40,
        ]);
      }),
    );
    for (const [x, z] of [...borders, [0, 0], [12, 0], [0, -12]])
      expect(probe(world, x, z)).toEqual(probe(untouched, x, z));
    expect(probe(world, -6, 4)).not.toEqual(probe(untouched, -6, 4));
  });
});

describe("height brushes", () => {
  it("act in full within the radius, fade smoothly, and end at the falloff", async () => {
    const [world, untouched] = [await create(ROUGH), await create(ROUGH)];
    const { added } = world.edit({ op: "raise", center: at(0, 999, 0), radius: 4, amount: 2 });
    const rise = (x) => world.heightAt(x, 0) - untouched.heightAt(x, 0);
    expect([0, 4, 4.5, 5, 5.5, 6].map(rise)).toEqual([2, 2, 1.6875, 1, 0.3125, 0]);
    expect(added.soil).toBeCloseTo(2 * Math.PI * 25.2, 0);
    world.edit({ op: "lower", center: at(0, 0, 0), radius: 4, amount: 2 });
    expect(Math.abs(rise(5.2))).toBeLessThan(0.001);
  });

  it("flatten is exact within its radius, over any earlier edit", async () => {
    await fc.assert(
      fc.asyncProperty(fc.integer(), share, share, share, fc.boolean(), async (seed, u, v, w, isSharp) => {
        const world = await create(CAVERNOUS);
        editAtRandom(world, seed, 40, 6);
        const [center, radius] = [at(8 * u - 4, 0, 8 * v - 4), 0.5 + 5 * v];
        const height =
          Math.round((world.heightAt(0, 0) + 14 * w - 9) * (isSharp ? 2 : 1024)) / (isSharp ? 2 : 1024) + 0;
        const edit = { op: "flatten", center, radius, height, falloff: isSharp ? 0 : undefined };
        world.edit(edit);
        for (let step = 0; step < 200; step++) {
          const reach = radius * (step % 2 ? 1 : step / 200);
          const [x, z] = [center.x + reach * Math.cos(step), center.z + reach * Math.sin(step)];
          expect([world.heightAt(x, z), world.normalAt(x, z).y]).toEqual([height, 1]);
        }
        if (isSharp) expect(world.edit(edit).changed).toBe(false);
      }),
      { numRuns: 25 },
    );
  });

  it("move the top of a mound or the floor of a pit, and leave tunnels and bridges", async () => {
    const world = await create(LAYERED);
    world.edit([
      { op: "fill", center: at(-5, 0, 0), radius: 2, material: "sand" },
      { op: "dig", center: at(5, 0, 0), radius: 2 },
      { op: "dig", center: at(0, -6, 0), radius: 1.5 },
      { op: "fill", center: at(0, 8, 0), radius: 1.5 },
    ]);
    const floors = () => [
      world.heightAt(-5, 0),
      world.heightAt(5, 0),
      world.heightAt(0, 0, 5),
      world.heightAt(0, 0, -6),
      world.heightAt(0, 0),
    ];
    const before = floors();
    world.edit({ op: "raise", center: at(0, 0, 0), radius: 9, amount: 1 });
    expect(floors()).toEqual([1, 1, 1, 0, 0].map((rise, index) => expect.closeTo(before[index] + rise, 2)));
    expect(world.materialAt(at(-5, 9, 0))).toBe("sand");
    world.edit({ op: "flatten", center: at(0, 0, 0), radius: 9, height: 0.5 });
    expect(floors()).toEqual([0.5, 0.5, 0.5, before[3], 0.5]);
  });

  it("smooth evens out bumps, and leaves a slope alone", async () => {
    const [rough, slope] = [await create(ROUGH), await create(tiltedPlane(0.5, 0.25))];
    const bumpiness = () =>
      total(
        Array.from({ length: 20 }, (_, x) =>
          Math.abs(
            rough.heightAt(x / 2 - 5.5, 0) -
              2 * rough.heightAt(x / 2 - 5, 0) +
              rough.heightAt(x / 2 - 4.5, 0),
          ),
        ),
      );
    const before = bumpiness();
    const edit = { op: "smooth", center: at(0, 0, 0), radius: 6 };
    rough.edit(edit);
    expect(bumpiness()).toBeLessThan(before / 5);
    expect(slope.edit(edit).changed).toBe(false);
  });
});

describe("paint", () => {
  it("changes the material inside it, on the surface and under it, and no shape", async () => {
    const world = await create(LAYERED);
    const edit = { op: "paint", center: at(0, 0, 0), radius: 2, material: "sand" };
    expect(world.edit(edit)).toMatchObject({ changed: true, removed: {}, added: {} });
    expect(
      [at(1.8, 5, 0), at(2.3, 5, 0), at(0, -1.7, 0), at(0, -2.3, 0)].map((point) => world.materialAt(point)),
    ).toEqual(["sand", "grass", "sand", "soil"]);
    expect(world.raycast(at(0, 5, 0), at(0, -1, 0))).toMatchObject({ distance: 5, material: "sand" });
    expect(world.edit(edit).changed).toBe(false);
    expect(world.edit({ ...edit, center: at(9, 2.1, 0) }).changed).toBe(false);
  });
});

describe("an impact", () => {
  it("leaves a lined bowl half as deep as its radius, inside a rim", async () => {
    const world = await create(LAYERED);
    const { removed, added } = world.edit({ op: "impact", center: at(0, 0, 0), radius: 4, scorch: "scorch" });
    expect(world.heightAt(0, 0)).toBeCloseTo(-2, 1);
    expect(world.heightAt(0, 4.5)).toBeGreaterThan(0.4);
    expect(world.heightAt(7, 0)).toBe(0);
    expect([0, 3, 4.2, 7].map((x) => world.materialAt(at(x, 9, 0)))).toEqual([
      "scorch",
      "scorch",
      "scorch",
      "grass",
    ]);
    expect(total(removed) / ((Math.PI * 2 * (3 * 16 + 4)) / 6)).toBeCloseTo(1, 1);
    expect(total(added)).toBeGreaterThan(5);
  });

  it("has the radius ∛(energy / (5000 × hardness)), and none under a cell", async () => {
    const world = await create(LAYERED);
    world.edit({ op: "paint", center: at(40, 0, 0), radius: 6, material: "rock" });
    for (const x of [0, 40]) world.edit({ op: "impact", center: at(x, 0, 0), energy: 5000 * 27 });
    expect(world.heightAt(0, 0)).toBeCloseTo(-1.5, 1);
    expect(world.heightAt(40, 0)).toBeCloseTo(-Math.cbrt(27 / 4) / 2, 1);
    expect(world.edit({ op: "impact", center: at(80, 0, 0), energy: 70 }).changed).toBe(false);
  });

  it("on a cave's wall digs into that wall, and leaves the hill above alone", async () => {
    const world = await create(LAYERED);
    world.edit({ op: "dig", center: at(0, -7, 0), radius: 3 });
    world.edit({ op: "impact", center: at(3, -7, 0), radius: 2, direction: at(5, 0, 0) });
    expect(world.raycast(at(0, -7, 0), at(1, 0, 0)).distance).toBeCloseTo(4, 1);
    expect(
      world.sampleHeights({ x: -6, z: -6, columns: 49, rows: 49, spacing: 0.25 }).every((y) => y === 0),
    ).toBe(true);
    expect(world.edit({ op: "impact", center: at(30, 2.5, 0), radius: 2 }).changed).toBe(false);
  });
});
