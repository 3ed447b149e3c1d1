import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { World } from "../../src/core.ts";
import { checksumIn, newFile, startGame } from "../support/autosaves.js";
import { byId, square } from "../support/groves.js";
import { expectRefusal } from "../support/refusal.js";
import { forge, framesOf, open } from "../support/save-format.js";
import { at, FLAT } from "../support/worlds.js";

const AREA = square(-60, -60, 120);
const chestsOf = (radius) => ({
  name: "chests",
  nodes: [
    { op: "blueNoise", spacing: 40 },
    { op: "cluster", count: [3, 3], radius },
  ],
});
const CAMPS = {
  ...FLAT,
  scatter: [chestsOf(20), { name: "trees", asset: { palm: 1, conifer: 1 }, density: 0 }],
};
const itemsOf = (world) => byId(world.scatterIn(AREA));

async function played() {
  const world = await World.create(CAMPS);
  const [opened, taken] = byId(world.scatterIn(square(-30, -30, 60)));
  world.edit([
    { op: "setScatterState", id: opened.id, state: { isOpen: true } },
    { op: "removeScatter", id: taken.id },
    {
      op: "addScatter",
      id: "mine",
      layer: "trees",
      asset: "conifer",
      position: at(1, 0, 2),
      scale: 2,
      state: ["ü"],
    },
    { op: "raise", center: at(1, 0, 2), radius: 2, amount: 1 },
  ]);
  return { world, opened, taken };
}

async function loaded(definition, bytes) {
  const world = await World.create(definition);
  await world.load(bytes);
  return world;
}

describe("a save with changed items", () => {
  it("gives them back, as the stored one of format 2 always must", async () => {
    const { world } = await played();
    const stored = readFileSync(new URL("../fixtures/save-format-2-items.wsv", import.meta.url));
    for (const bytes of [await world.save(), stored]) {
      const copy = await loaded(CAMPS, bytes);
      expect([itemsOf(copy), copy.checksum()]).toEqual([itemsOf(world), world.checksum()]);
    }
  });

  it("keeps state by id in a retuned scatter, and replaces an asset that is gone", async () => {
    const { world, opened, taken } = await played();
    const scatter = [{ name: "trees", asset: "palm", spacing: 30 }, chestsOf(25)];
    const retuned = await loaded({ ...FLAT, scatter }, await world.save());
    expect(retuned.scatterItem(opened.id).position).not.toEqual(opened.position);
    expect([opened.id, taken.id, "mine"].map((id) => retuned.scatterItem(id))).toMatchObject([
      { state: { isOpen: true } },
      null,
      { asset: "palm", position: at(1, 1, 2), state: ["ü"] },
    ]);
  });

  it.each([
    ["no scatter", FLAT],
    ["other layers", { ...FLAT, scatter: [{ name: "rock", density: 0 }] }],
  ])("loses nothing in a world with %s that edits and saves it", async (_, definition) => {
    const { world } = await played();
    const other = await loaded(definition, await world.save());
    expect([itemsOf(other), other.scatterItem("mine")]).toEqual([[], null]);
    for (const one of [world, other]) one.edit({ op: "dig", center: at(500, 0, 0), radius: 2 });
    const back = await loaded(CAMPS, await other.save());
    expect([itemsOf(back), back.checksum()]).toEqual([itemsOf(world), world.checksum()]);
  });

  it("is kept by an autosave in frames that hold only the rows that changed", async () => {
    const file = newFile();
    const { world, autosave } = await startGame(file, { definition: CAMPS });
    const ids = itemsOf(world).map(({ id }) => id);
    const rowsAfter = async (change) => {
      change();
      await autosave.flush();
      expect(await checksumIn(file, CAMPS)).toBe(world.checksum());
      const { records } = framesOf(readFileSync(file)).at(-1);
      return records.slice(1).map(([section, rows]) => [section, JSON.parse(rows)]);
    };
    await rowsAfter(() => world.edit(ids.map((id) => ({ op: "setScatterState", id, state: 1 }))));
    expect(await rowsAfter(() => world.edit({ op: "setScatterState", id: ids[0], state: 2 }))).toEqual([
      ["item-states", [[ids[0], 2]]],
    ]);
    const add = { op: "addScatter", id: "mine", layer: "chests", position: at(1, 9, 2) };
    expect(await rowsAfter(() => world.edit(add))).toEqual([
      ["added-items", [["mine", { layer: "chests", position: [1, 9, 2] }]]],
    ]);
    expect(await rowsAfter(() => world.undo())).toEqual([["added-items", [["mine"]]]]);
    await autosave.dispose();
    expect(itemsOf((await startGame(file, { definition: CAMPS })).world)).toEqual(itemsOf(world));
  });

  it("holds many long states, in several records", async () => {
    const world = await World.create(CAMPS);
    const state = "x".repeat(60_000);
    world.edit(
      Array.from({ length: 50 }, (_, x) => ({
        op: "addScatter",
        layer: "chests",
        position: at(x, 0, 0),
        state,
      })),
    );
    const bytes = await world.save();
    expect(
      framesOf(bytes)[0].records.filter(([section]) => section === "item-states").length,
    ).toBeGreaterThan(16);
    expect(await checksumIn(bytes, CAMPS)).toBe(world.checksum());
  });

  const row = (keys) => JSON.stringify([["a", { layer: "trees", position: [0, 0, 0], ...keys }]]);

  it.each([
    ["item-states", '[["a", 1]'],
    ["item-states", '{ "a": 1 }'],
    ["item-states", "[[1, 1]]"],
    ["item-states", `[["a", ${"[".repeat(9999)}${"]".repeat(9999)}]]`],
    ["added-items", '[["a", null]]'],
    ["added-items", row({ position: [0, 0] })],
    ["added-items", row({ position: [1e300, 0, 0] })],
    ["added-items", row({ scale: -1 })],
    ["added-items", row({ footing: { radius: 2, floors: [0], surfaces: [0] } })],
  ])("is refused with damaged row %# in %s, and the world stays as it was", async (section, text) => {
    const { world } = await played();
    const checksum = world.checksum();
    const parts = open(await world.save());
    await loaded(CAMPS, forge({ ...parts, others: { "added-items": Buffer.from(row()) } }));
    await expectRefusal(
      () => world.load(forge({ ...parts, others: { [section]: Buffer.from(text) } })),
      "corrupt-save",
      section,
    );
    expect(world.checksum()).toBe(checksum);
  });
});
