import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { normalizeEdit, World } from "../../src/core.ts";
import { apart, byId, idsOf, ORCHARD, square, WOODED } from "../support/groves.js";
import { at, CAVERNOUS } from "../support/worlds.js";

const AREA = square(-24, -24, 48);
const standing = (world) => byId(world.scatterIn(AREA));
const offGround = (world) =>
  standing(world).filter(({ position: { x, y, z } }) => Math.abs(world.heightAt(x, z, y + 0.01) - y) > 1e-6);

async function grove(definition = WOODED) {
  const world = await World.create(definition);
  const [tree] = byId(world.scatterIn(square(-8, -8, 16), "trees"));
  return { world, tree, before: standing(world) };
}

describe("plants under an edit", () => {
  it.each([
    ["protected", true],
    ["editable", false],
  ])("cannot be removed by id where a polygon that is %s guards them", async (key, guardsInside) => {
    const corners = [at(-9, 0, -9), at(9, 0, -9), at(9, 0, 9), at(-9, 0, 9)].map(({ x, z }) => ({ x, z }));
    const world = await World.create({ ...WOODED, [key]: [corners] });
    const trees = byId(world.scatterIn(AREA, "trees"));
    const guarded = trees.filter(
      ({ position: { x, z } }) => Math.max(Math.abs(x), Math.abs(z)) <= 9 === guardsInside,
    );
    expect([guarded.length > 0, guarded.length < trees.length]).toEqual([true, true]);
    expect(world.edit({ op: "removeScatter", id: guarded[0].id }).changed).toBe(false);
    world.edit(trees.map(({ id }) => ({ op: "removeScatter", id })));
    expect(byId(world.scatterIn(AREA, "trees"))).toEqual(guarded);
  });

  it.each(["dig", "fill", "impact"])("go with a %s, are reported, and come back on undo", async (op) => {
    const { world, tree, before } = await grove();
    const changes = [];
    world.on("change", (change) => changes.push(change));
    const { removedScatter } = world.edit({ op, center: tree.position, radius: 2 });
    const after = standing(world);
    expect(removedScatter).toContainEqual(tree);
    expect(idsOf([...after, ...removedScatter])).toEqual(idsOf(before));
    expect(offGround(world)).toEqual([]);

    world.undo();
    expect(standing(world)).toEqual(before);
    world.redo();
    expect(standing(world)).toEqual(after);
    expect(changes.map((change) => byId(change.removedScatter))).toEqual([
      byId(removedScatter),
      [],
      byId(removedScatter),
    ]);
  });

  it("outside a 2 m dig stay as they are, and all well inside it go", async () => {
    const { world, tree, before } = await grove();
    const { removedScatter } = world.edit({ op: "dig", center: tree.position, radius: 2 });
    const beyond = (items, reach) => items.filter(({ position }) => apart(position, tree.position) > reach);
    expect(beyond(removedScatter, 2.05)).toEqual([]);
    expect(beyond(standing(world), 3)).toEqual(beyond(before, 3));
    expect(beyond(standing(world), 1.5)).toEqual(standing(world));
  });

  it("ride on sculpted ground, and stay over a tunnel and under paint", async () => {
    const { world, tree, before } = await grove();
    const { x, y, z } = tree.position;
    const { removedScatter } = world.edit([
      { op: "paint", center: tree.position, radius: 4, material: "sand" },
      { op: "dig", center: at(x, y - 6, z), radius: 2 },
      { op: "raise", center: tree.position, radius: 5, amount: 3 },
      { op: "lower", center: at(x + 9, 0, z), radius: 2, amount: 2 },
    ]);
    expect([removedScatter, idsOf(standing(world)), offGround(world)]).toEqual([[], idsOf(before), []]);
    expect(world.scatterItem(tree.id).position.y).toBeCloseTo(y + 3, 2);
  });

  it("trees stay gone when their hole is levelled, and grass grows back", async () => {
    const { world, tree, before } = await grove(ORCHARD);
    world.edit({ op: "dig", center: tree.position, radius: 2 });
    world.edit({ op: "flatten", center: tree.position, radius: 4, height: 0 });
    expect(standing(world)).toEqual(
      before.filter((item) => item.layer === "grass" || apart(item.position, tree.position) > 2),
    );
  });

  it("go with a stroke when it is committed, as they do for a peer that replays it", async () => {
    const [{ world, tree }, peer] = [await grove(), await grove()];
    world.on("change", ({ edits }) => peer.world.edit(edits));
    const stroke = world.beginStroke({ op: "dig", radius: 1.5 });
    for (const along of [-3, 3]) stroke.lineTo({ ...tree.position, x: tree.position.x + along });
    expect(stroke.commit().removedScatter).toContainEqual(tree);
    expect(peer.world.checksum()).toBe(world.checksum());
  });

  it("never stand in or over the definition's caves and rocks, and digging those adds none", async () => {
    const { world, before } = await grove({ ...CAVERNOUS, scatter: WOODED.scatter });
    expect(before.length).toBeLessThan((await grove()).before.length - 10);
    expect(offGround(world)).toEqual([]);
    world.edit({ op: "flatten", center: at(-7, 0, 9), radius: 8, height: world.heightAt(-7, 18) });
    expect(idsOf(before)).toEqual(expect.arrayContaining(idsOf(standing(world))));
  });

  it("keep their roots on the ground and their report true through any edits", async () => {
    const place = fc.integer({ min: -10, max: 10 });
    const op = fc.constantFrom(
      { op: "dig" },
      { op: "fill" },
      { op: "impact" },
      { op: "smooth" },
      { op: "raise", amount: 1 },
    );
    const brush = fc.record({
      op,
      x: place,
      z: place,
      lift: fc.integer({ min: -2, max: 2 }),
      radius: fc.integer({ min: 1, max: 4 }),
    });
    const property = fc.asyncProperty(fc.array(brush, { minLength: 4, maxLength: 6 }), async (brushes) => {
      const { world } = await grove();
      for (const { op, x, z, lift, radius } of brushes) {
        const before = standing(world);
        const { removedScatter } = world.edit({
          ...op,
          center: at(x, world.heightAt(x, z) + lift, z),
          radius,
        });
        const left = new Set(idsOf(standing(world)));
        expect(byId(removedScatter)).toEqual(before.filter(({ id }) => !left.has(id)));
      }
      expect(offGround(world)).toEqual([]);
    });
    await fc.assert(property, { numRuns: 6, seed: 9 });
  });
});

describe("removeScatter", () => {
  it("takes one item, once, and is an edit like any other", async () => {
    const { world, tree, before } = await grove();
    const untouched = world.checksum();
    const edit = normalizeEdit({ op: "removeScatter", id: tree.id });
    expect(world.edit(edit)).toMatchObject({ changed: true, removed: {}, removedScatter: [tree] });
    expect(world.edit(edit)).toMatchObject({ changed: false, removedScatter: [] });
    expect(standing(world)).toEqual(before.filter(({ id }) => id !== tree.id));
    expect(world.checksum()).not.toBe(untouched);
    world.undo();
    expect([world.checksum(), world.scatterItem(tree.id)]).toEqual([untouched, tree]);
  });

  it("gives the same checksum in any order, and outlasts later edits there", async () => {
    const checksums = [];
    for (const order of ["slice", "toReversed"]) {
      const { world } = await grove();
      const tufts = world.scatterIn(square(0, 0, 3), "grass");
      world.edit(tufts[order]().map(({ id }) => ({ op: "removeScatter", id })));
      world.edit({ op: "raise", center: at(0, 0, 0), radius: 4, amount: 1 });
      expect(world.scatterIn(square(0, 0, 3), "grass")).toEqual([]);
      checksums.push(world.checksum());
    }
    expect(checksums[0]).toBe(checksums[1]);
  });
});

describe("after a load", () => {
  it("removed plants are still gone, even if the scatter has changed since", async () => {
    const { world, tree } = await grove();
    const [felled] = world.scatterIn(square(10, 10, 14), "trees");
    world.edit([
      { op: "dig", center: tree.position, radius: 3 },
      { op: "removeScatter", id: felled.id },
    ]);
    const bytes = await world.save();
    const same = await World.create(WOODED);
    await same.load(bytes);
    expect([standing(same), same.checksum()]).toEqual([standing(world), world.checksum()]);

    const denser = await World.create({
      ...WOODED,
      scatter: [{ name: "moss", density: 3 }, WOODED.scatter[0]],
    });
    await denser.load(bytes);
    expect([denser.scatterItem(tree.id), denser.scatterItem(felled.id), offGround(denser)]).toEqual([
      null,
      null,
      [],
    ]);
    expect(standing(denser).filter(({ position }) => apart(position, tree.position) < 2)).toEqual([]);
    await (await World.create({ ...WOODED, scatter: [] })).load(bytes);
  });
});
