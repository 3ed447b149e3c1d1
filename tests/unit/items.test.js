import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { normalizeEdit, World } from "../../src/core.ts";
import { apart, byId, idsOf, ORCHARD, square, WOODED } from "../support/groves.js";
import { expectRefusal } from "../support/refusal.js";
import { at, FLAT, ROUGH } from "../support/worlds.js";

const AREA = square(-24, -24, 48);
const add = (layer, position, keys) => ({ op: "addScatter", layer, position, ...keys });
const setState = (id, state) => ({ op: "setScatterState", id, state });
const remove = (id, forget) => ({ op: "removeScatter", id, forget });
const restore = (id) => ({ op: "restoreScatter", id });
const on = (world, x, z) => at(x, world.heightAt(x, z), z);

describe.each(["generated", "added"])("an item that was %s", (origin) => {
  const middle = at(20, 0, 20);
  async function standing(asset, ground = FLAT) {
    const nodes = [origin === "added" ? { op: "jitter", density: 0 } : { op: "grid", spacing: 40 }];
    const world = await World.create({
      ...ground,
      cellSize: 0.5,
      assets: [{ name: "house", ...asset }],
      scatter: [{ name: "house", nodes }],
    });
    if (origin === "added") world.edit(add("house", on(world, 20, 20)));
    const [{ id }] = world.scatterIn(square(0, 0, 40));
    return { world, heightAfter: (edit) => (world.edit(edit), world.scatterItem(id)?.position.y) };
  }
  const dig = (radius) => ({ op: "dig", center: middle, radius });
  const raise = { op: "raise", center: middle, radius: 9, amount: 1 };

  it.each([[{ footprint: 4 }], [{ height: 8 }], [{ collider: { radius: 4, height: 5 } }]])(
    "with %j stands over a small hole, rides on sculpting, and drops into a large hole",
    async (asset) => {
      const { heightAfter } = await standing(asset);
      expect(heightAfter(dig(0.5))).toBe(0);
      expect(heightAfter(raise)).toBeCloseTo(1, 3);
      expect(heightAfter({ ...dig(6), shape: { type: "box" } })).toBeCloseTo(-6, 1);
    },
  );

  it("without a footprint drops into a hole and rises on a fill, but not on a slab above it", async () => {
    const { heightAfter } = await standing({});
    expect(heightAfter({ op: "fill", center: at(20, 7, 20), radius: 1 })).toBe(0);
    expect(heightAfter(dig(0.5))).toBeCloseTo(-0.5, 1);
    expect(heightAfter({ op: "fill", center: middle, radius: 2 })).toBeCloseTo(2, 1);
  });

  it("goes with most of its footprint if its asset says so, and stays gone", async () => {
    const { world, heightAfter } = await standing({ footprint: 4, onEdit: "remove" });
    expect(heightAfter(dig(2))).toBe(0);
    expect(world.edit(dig(6)).removedScatter).toMatchObject([{ position: middle }]);
    expect(heightAfter({ op: "flatten", center: middle, radius: 9, height: 0 })).toBeUndefined();
  });

  it("goes with its root if it is a tree of the game's own", async () => {
    expect((await standing({ kind: "tree", height: 14 })).heightAfter(dig(1))).toBeUndefined();
  });

  it("follows no edit if its asset says so", async () => {
    const { heightAfter } = await standing({ onEdit: "stay" });
    expect([raise, dig(6)].map(heightAfter)).toEqual([0, 0]);
  });

  it("stands exactly on rough ground that is levelled under its footprint", async () => {
    const { heightAfter } = await standing({ footprint: 4 }, ROUGH);
    expect(heightAfter({ op: "flatten", center: middle, radius: 6, height: 3 })).toBeCloseTo(3, 9);
  });
});

describe("addScatter", () => {
  it("makes an item that every query finds, as it was given", async () => {
    const world = await World.create(WOODED);
    const position = on(world, 3, 4);
    const keys = { asset: "conifer", rotation: { x: 0, y: 3, z: 0, w: 4 }, scale: 2, state: { age: 1 } };
    const { addedScatter, removedScatter, changedScatter, bounds } = world.edit(add("trees", position, keys));
    const [item] = addedScatter;
    expect([addedScatter, removedScatter, changedScatter, bounds.min]).toMatchObject([
      [{ ...keys, layer: "trees", position, rotation: { x: 0, y: 0.6, z: 0, w: 0.8 }, scale: at(2, 2, 2) }],
      [],
      [],
      position,
    ]);
    expect(world.scatterItem(item.id)).toEqual(item);
    for (const area of [square(3, 4, 0.1), square(-200, -200, 400)]) {
      const points = world.pointsIn(area, "trees");
      expect(world.scatterIn(area, "trees")).toContainEqual(item);
      expect(points.ids.toSorted()).toEqual(idsOf(world.scatterIn(area, "trees")));
      const index = points.ids.indexOf(item.id);
      expect([points.item(index), points.y[index], points.scale[index]]).toEqual([item, position.y, 2]);
    }
    expect(idsOf(world.scatterIn(square(2, 3, 1)))).not.toContain(item.id);
  });

  it("gives peers the same ids, whatever others add first, and new ones for a repeated edit", async () => {
    const [world, peer] = [await World.create(ORCHARD), await World.create(ORCHARD)];
    const [mine, theirs] = [add("chests", at(1, 0, 1)), add("chests", at(2, 0, 2))];
    const idsAfter = (one, edits) => idsOf(one.edit(edits).addedScatter);
    const ids = idsAfter(world, [mine, theirs, mine, mine]);
    expect(new Set(ids).size).toBe(4);
    expect(idsAfter(peer, [theirs, mine, mine, mine].map(normalizeEdit))).toEqual(ids);
    expect(peer.checksum()).toBe(world.checksum());
  });

  it("puts an item on a cave's floor, where sculpting above leaves it, and one in the air or in rock", async () => {
    const world = await World.create(ORCHARD);
    world.edit({ op: "dig", center: at(0, -20, 0), radius: 3 });
    const places = [at(0, world.heightAt(0, 0, -20), 0), at(1, 5, 0), at(1, -8, 0)];
    world.edit(places.map((position, index) => add("rocks", position, { id: `rock ${index}` })));
    world.edit({ op: "lower", center: at(0, 0, 0), radius: 6, amount: 2 });
    expect(places.map((_, index) => world.scatterItem(`rock ${index}`).position)).toEqual(places);
    expect(idsOf(world.edit({ op: "dig", center: places[0], radius: 2 }).removedScatter)).toEqual(["rock 0"]);
  });
});

describe("an item's state", () => {
  it("is set, reported, copied, cleared and undone", async () => {
    const world = await World.create(WOODED);
    const [chest] = world.scatterIn(AREA, "chests");
    const [untouched, checkpoint] = [world.checksum(), world.checkpoint()];
    const state = JSON.parse('{ "__proto__": 1, "loot": ["gold", null, "\\ud800"] }');
    expect(world.edit(setState(chest.id, state)).changedScatter).toEqual([{ ...chest, state }]);
    expect(world.edit(setState(chest.id, state)).changed).toBe(false);
    world.scatterItem(chest.id).state.loot.pop();
    expect(JSON.stringify(world.scatterItem(chest.id).state)).toBe(JSON.stringify(state));
    expect(world.checksum()).not.toBe(untouched);
    for (const falsy of [0, false, ""])
      expect(world.edit(setState(chest.id, falsy)).changedScatter[0].state).toBe(falsy);
    world.edit(setState(chest.id, null));
    expect([world.scatterItem(chest.id), world.checksum()]).toStrictEqual([chest, untouched]);
    world.undo();
    expect(world.scatterItem(chest.id).state).toBe("");
    checkpoint.restore();
    expect([world.scatterItem(chest.id), world.checksum()]).toStrictEqual([chest, untouched]);
  });

  it("comes back with a restored item, unless that was forgotten", async () => {
    const world = await World.create(ORCHARD);
    const untouched = world.checksum();
    const [{ id }] = world.scatterIn(AREA, "chests");
    world.edit([setState(id, 1), add("chests", at(0, 0, 0), { id: "mine", state: 2 })]);
    const both = byId([id, "mine"].map((one) => world.scatterItem(one)));
    expect(byId(world.edit([remove(id), remove("mine")]).removedScatter)).toEqual(both);
    expect(world.edit(setState(id, 5)).changed).toBe(false);
    expect(byId(world.edit([restore(id), restore("mine")]).addedScatter)).toEqual(both);
    expect(world.edit(restore(id)).changed).toBe(false);
    world.edit([remove(id, true), remove("mine", true), restore(id)]);
    expect(world.checksum()).toBe(untouched);
  });

  it("may change in a protected area, where nothing is added, painted or erased", async () => {
    const corners = [at(-99, 0, -99), at(99, 0, -99), at(0, 0, 99)].map(({ x, z }) => ({ x, z }));
    const world = await World.create({ ...ORCHARD, protected: [corners] });
    const [{ id }] = world.scatterIn(AREA, "chests");
    const brush = { layer: "grass", center: at(0, 0, 0), radius: 3 };
    const edits = [
      setState(id, 1),
      add("chests", at(0, 0, 0)),
      { op: "paintScatter", ...brush, density: 1 },
      { op: "eraseScatter", ...brush },
    ];
    expect(edits.map((edit) => world.edit(edit).changed)).toEqual([true, false, false, false]);
  });

  it("shows during an open stroke, and outlasts its commit and its cancelling", async () => {
    for (const end of ["commit", "cancel"]) {
      const [world, peer] = [await World.create(ORCHARD), await World.create(ORCHARD)];
      world.on("change", ({ edits }) => peer.edit(edits));
      const [{ id }] = world.scatterIn(AREA, "chests");
      const stroke = world.beginStroke({ op: "raise", radius: 2, amount: 1 });
      stroke.lineTo(at(0, 0, 0));
      world.edit([setState(id, 1), add("chests", at(1, 0, 0), { id: "mine" })]);
      stroke.lineTo(at(4, 0, 0));
      const seen = () => [world.scatterItem(id).state, world.scatterItem("mine").position.y];
      expect(seen()).toEqual([1, 1]);
      stroke[end]();
      expect([seen(), peer.checksum()]).toEqual([[1, end === "commit" ? 1 : 0], world.checksum()]);
    }
  });
});

it("restoreScatter brings a felled tree back only once it has ground", async () => {
  const world = await World.create(ORCHARD);
  const [tree] = world.scatterIn(AREA, "trees");
  world.edit({ op: "dig", center: tree.position, radius: 2 });
  expect(world.edit(restore(tree.id)).changed).toBe(false);
  world.edit({ op: "flatten", center: tree.position, radius: 4, height: 0 });
  expect(world.edit(restore(tree.id)).addedScatter).toEqual([tree]);
});

describe("a brush for items", () => {
  const MEADOW = { ...FLAT, scatter: [{ name: "flower", density: 0 }] };
  const paint = (center, radius, density) => ({
    op: "paintScatter",
    layer: "flower",
    center,
    radius,
    density,
  });

  it("paints its density inside its radius, and only adds what is missing", async () => {
    const world = await World.create(MEADOW);
    const first = world.edit(paint(at(0, 0, 0), 5, 2)).addedScatter;
    expect(first.length / (Math.PI * 25 * 2)).toBeCloseTo(1, 1);
    expect(first.filter(({ position }) => apart(position, at(0, 0, 0)) > 5 || position.y !== 0)).toEqual([]);
    expect(world.edit(paint(at(1, 0, 0), 3, 2)).changed).toBe(false);
    const { addedScatter, removedScatter, changedScatter } = world.edit(paint(at(0, 0, 0), 5, 4));
    expect([addedScatter.length / first.length, removedScatter, changedScatter]).toEqual([
      expect.closeTo(1, 0.5),
      [],
      [],
    ]);
  });

  it("paints a cave's floor and the ground above it apart, and nothing under water", async () => {
    const world = await World.create(MEADOW);
    world.edit({ op: "dig", center: at(0, -20, 0), radius: 4, shape: { type: "box" } });
    for (const y of [0, -23.9]) {
      const heights = world
        .edit(paint(at(0, y, 0), 3, 1))
        .addedScatter.map(({ position }) => Math.round(position.y));
      expect(new Set(heights)).toEqual(new Set([Math.round(y)]));
    }
    const sunk = await World.create({ ...MEADOW, water: { seaLevel: 1 } });
    expect(sunk.edit(paint(at(0, 0, 0), 3, 1)).changed).toBe(false);
  });

  it("erases one layer's items in its sphere, and leaves no trace of painted ones", async () => {
    const [world, meadow] = [await World.create(ORCHARD), await World.create(MEADOW)];
    const brush = { op: "eraseScatter", center: at(0, 0, 0), radius: 6 };
    const isHit = ({ layer, position }) => layer === "grass" && apart(position, brush.center) <= 6;
    const before = byId(world.scatterIn(AREA));
    world.edit({ ...brush, layer: "grass" });
    expect(byId(world.scatterIn(AREA))).toEqual(before.filter((item) => !isHit(item)));
    const untouched = meadow.checksum();
    meadow.edit(paint(at(0, 0, 0), 5, 2));
    meadow.edit({ ...brush, layer: "flower" });
    expect(meadow.checksum()).toBe(untouched);
  });
});

it("every change reports exactly the items that went, came and changed, and a peer follows", async () => {
  const definition = {
    ...WOODED,
    assets: [{ name: "chests", footprint: 3 }],
    scatter: WOODED.scatter.filter(({ name }) => name !== "grass"),
  };
  const place = fc.integer({ min: -8, max: 8 });
  const step = fc.tuple(fc.nat(9), place, place, fc.nat(99));
  const property = fc.asyncProperty(fc.array(step, { minLength: 16, maxLength: 20 }), async (steps) => {
    const [world, peer] = [await World.create(definition), await World.create(definition)];
    let ids = idsOf(world.scatterIn(square(-10, -10, 20)));
    let before = byId(world.scatterIn(AREA));
    world.on("change", ({ cause, edits, removedScatter, addedScatter, changedScatter }) => {
      const after = byId(world.scatterIn(AREA));
      const twinIn = (items, { id }) => items.find((item) => item.id === id);
      const differs = (a, b) => b && (a.state !== b.state || Math.abs(a.position.y - b.position.y) > 1e-6);
      expect([removedScatter, addedScatter, changedScatter].map(byId)).toEqual([
        before.filter((item) => !twinIn(after, item)),
        after.filter((item) => !twinIn(before, item)),
        after.filter((item) => differs(item, twinIn(before, item))),
      ]);
      before = after;
      // An item whose adding is undone has no id any more.
      const undone = cause === "undo" ? idsOf(removedScatter).filter((id) => id.includes(":added:")) : [];
      ids = [...idsOf(addedScatter), ...ids].filter((id) => !undone.includes(id));
      if (cause === "edit") peer.edit(JSON.parse(JSON.stringify(edits)));
      else peer.undo();
    });
    for (const [kind, x, z, number] of steps) {
      const [center, id] = [on(world, x, z), ids[number % 4]];
      const edit = [
        add("chests", center),
        add("trees", center),
        { op: "dig", center, radius: 4 },
        { op: "fill", center, radius: 3 },
        { op: "raise", center, radius: 3, amount: 1 },
        ...(world.scatterItem(id) ? [setState(id, number), remove(id), remove(id)] : []),
        restore(id),
      ][kind];
      if (edit) world.edit(edit);
      else world.undo();
    }
    expect([peer.checksum(), byId(peer.scatterIn(AREA))]).toEqual([world.checksum(), before]);
  });
  await fc.assert(property, { numRuns: 5, seed: 3 });
});

describe("a bad edit of items", () => {
  const loop = {};
  loop.self = loop;
  const here = at(0, 0, 0);

  it.each([
    [add("chest", here), "invalid-edit", /edits\[1\].layer must be one of .*"chests".*got "chest"/],
    [
      add("trees", here, { asset: "palm" }),
      "invalid-edit",
      /asset must be .*"broadleaf", "conifer".*got "palm"/,
    ],
    [add("chests", here, { id: "mine" }), "invalid-edit", /"mine" is the id of an item that stands/],
    [add("chests", here, { id: "trees:points/sampler:0:0:0" }), "invalid-edit", /id of a generated item/],
    [add("chests", at(0, 1e5, 0)), "limit-exceeded", /position.y must be at most 16384/],
    [add("chests", here, { scale: 0 }), "invalid-edit", /scale must be a number from 0.01 to 100/],
    [
      add("chests", here, { state: "x".repeat(1 << 16) }),
      "limit-exceeded",
      /state must have at most 65536 characters/,
    ],
    [setState("mine", new Array(1e5).fill(1)), "limit-exceeded", /state must have at most 65536 characters/],
    [setState("mine", loop), "invalid-edit", /state must be plain JSON/],
    [setState("mine", { gold: NaN }), "invalid-edit", /state must be plain JSON/],
    [{ op: "setScatterState", id: "mine" }, "invalid-edit", /state is missing/],
    [setState("yours", 1), "invalid-edit", /id must be the id of .*"yours"/],
    [restore("yours"), "invalid-edit", /id must be the id of .*"yours"/],
    [
      { op: "paintScatter", layer: "grass", center: here, radius: 50, density: 16 },
      "limit-exceeded",
      /would paint about 125664 items/,
    ],
    [
      { op: "eraseScatter", layer: "grass", center: here, radius: 1e4 },
      "limit-exceeded",
      /radius must be at most/,
    ],
  ])("number %# is refused with its list, and loses nothing", async (edit, code, message) => {
    const world = await World.create(ORCHARD);
    world.edit(add("chests", here, { id: "mine", state: 1 }));
    const checksum = world.checksum();
    await expectRefusal(() => world.edit([setState("mine", 2), edit]), code, message);
    expect([world.checksum(), world.scatterItem("mine").state]).toEqual([checksum, 1]);
  });
});
