import { readFileSync } from "node:fs";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { defineOperator, readSaveInfo, World } from "../../src/core.ts";
import { groundOf } from "../../src/world/world.ts";
import { checksumIn, dig, newFile, startGame } from "../support/autosaves.js";
import { expectRefusal } from "../support/refusal.js";
import { at, CAVERNOUS, FLAT, LAYERED, mapOf, ROUGH, tiltedPlane } from "../support/worlds.js";

const GRID = { x: -16, z: -16, columns: 33, rows: 33, spacing: 1 };
const AREA = { minX: -16, minZ: -16, maxX: 16, maxZ: 16 };
const [grass, soil, rock, bedrock, sand, scorch] = LAYERED.materials;
const BEFORE = { ...CAVERNOUS, scatter: [{ name: "rock", spacing: 6 }] };
const REORDERED = { ...LAYERED, materials: [grass, sand, bedrock, rock, soil] };
const paint = (x, material) => ({ op: "paint", center: at(x, 0, 0), radius: 2, material });

function stateOf(world) {
  return {
    definition: world.definition,
    checksum: world.checksum(),
    heights: world.sampleHeights(GRID),
    materials: world.sampleMaterials(GRID),
    items: world.scatterIn(AREA),
    roads: world.roads,
  };
}

async function freshWith(save, definition) {
  const world = await World.create(definition);
  await world.load(save, { onDifferentGround: "keep-edits" });
  return world;
}

/** With every kind of edit, some of them inside the definition's caves. */
async function editedWorld() {
  const world = await World.create(BEFORE);
  const on = (x, z) => at(x, world.heightAt(x, z), z);
  world.edit({ op: "removeScatter", id: world.scatterIn(AREA)[0].id });
  world.edit({ op: "setScatterState", id: world.scatterIn(AREA)[0].id, state: { isMined: true } });
  world.edit({ op: "addScatter", layer: "rock", position: on(14, -14) });
  world.edit({ op: "dig", center: at(6, -10, -7), radius: 2 });
  world.edit({ op: "fill", center: at(-2, -5, 1), radius: 1.5, material: "sand" });
  world.edit({ op: "raise", center: on(10, 2), radius: 2, amount: 1.5 });
  world.edit({ op: "paint", center: on(-10, -3), radius: 2, material: "scorch" });
  return world;
}

describe("a redefined world", () => {
  it.each([
    ["a colour", { materials: [{ ...grass, color: "#123456" }, soil, rock, bedrock, sand, scorch] }],
    ["another seed", { seed: 12 }],
    ["its materials reordered", { materials: [grass, scorch, sand, rock, soil] }],
    ["a material dropped", { materials: [grass, soil, rock] }],
    ["its caves moved", { volumes: [{ ...CAVERNOUS.volumes[1], center: at(5, -9, -6) }] }],
    ["no caves and no scatter", { volumes: [], scatter: [] }],
    [
      "a road",
      {
        roads: [
          {
            points: [
              { x: -30, z: 14 },
              { x: 30, z: 14 },
            ],
          },
        ],
      },
    ],
  ])("with %s is a fresh one with the same edits, bit for bit", async (_, change) => {
    const world = await editedWorld();
    const fresh = await freshWith(await world.save(), { ...BEFORE, ...change });
    await world.redefine({ ...BEFORE, ...change });
    expect(stateOf(world)).toEqual(stateOf(fresh));
    expect(await checksumIn(await world.save(), world.definition)).toBe(fresh.checksum());
    for (const one of [world, fresh]) one.edit({ op: "dig", center: at(5, -11, -7), radius: 2 });
    expect(world.checksum()).toBe(fresh.checksum());
  });

  it("keeps its undo steps and checkpoints, on the new ground", async () => {
    const world = await World.create(LAYERED);
    world.edit(paint(0, "sand"));
    const checkpoint = world.checkpoint();
    world.edit(paint(0, "rock"));
    world.edit(paint(0, "soil"));
    world.undo();
    await world.redefine(REORDERED);
    const after = (step) => (step(), world.materialAt(at(0, 0, 0)));
    const [undo, redo, restore] = [() => world.undo(), () => world.redo(), checkpoint.restore];
    expect([redo, undo, undo, undo, redo, redo, restore, undo].map(after)).toEqual(
      "soil rock sand grass sand rock sand grass".split(" "),
    );
  });

  it("has the states of its items again when a dropped feature comes back", async () => {
    const world = await editedWorld();
    const [checksum, items] = [world.checksum(), world.scatterIn(AREA)];
    await world.redefine({ ...BEFORE, scatter: [] });
    expect(world.scatterIn(AREA)).toEqual([]);
    await world.redefine(BEFORE);
    expect([world.checksum(), world.scatterIn(AREA)]).toEqual([checksum, items]);
    expect(items.filter(({ state }) => state?.isMined)).toHaveLength(1);
  });

  it("commits an open stroke first, and tells of both", async () => {
    const world = await World.create(LAYERED);
    const heard = [];
    world.on("change", ({ cause, revision }) =>
      heard.push([cause, revision, world.definition.materials.length]),
    );
    const stroke = world.beginStroke({ op: "paint", radius: 2, material: "sand" });
    stroke.lineTo(at(0, 0, 0));
    await world.redefine(REORDERED);
    expect([stroke.isOpen, world.materialAt(at(0, 0, 0))]).toEqual([false, "sand"]);
    expect(heard).toEqual([
      ["edit", 1, 6],
      ["redefine", 2, 5],
    ]);
  });

  it("takes calls and loads in their order, and keeps the edits made meanwhile", async () => {
    const world = await World.create(LAYERED);
    world.edit(paint(0, "sand"));
    const save = await world.save();
    const dropped = new AbortController();
    const calls = [
      world.redefine({ ...LAYERED, seed: 9 }, { signal: dropped.signal }),
      world.redefine(REORDERED),
      world.load(save),
      world.redefine({ ...REORDERED, materials: [grass, rock, soil, bedrock, sand] }),
    ];
    dropped.abort();
    const outcomes = Promise.allSettled(calls);
    await calls[2];
    world.edit(paint(8, "rock"));
    expect((await outcomes).map(({ status }) => status[0]).join("")).toBe("rfff");
    expect([0, 8].map((x) => world.materialAt(at(x, 0, 0)))).toEqual(["sand", "rock"]);
    expect(world.definition.materials[1].name).toBe("rock");
  });

  it("takes another cellSize only without edits, and then forgets those of its history", async () => {
    const world = await World.create(FLAT);
    world.edit(dig(0));
    const checkpoint = world.checkpoint();
    await expectRefusal(
      () => world.redefine({ ...FLAT, cellSize: 1 }),
      "different-ground",
      "cellSize of 0.5",
    );
    world.undo();
    await world.redefine({ ...FLAT, cellSize: 1 });
    expect([world.definition.cellSize, world.canRedo]).toEqual([1, false]);
    await expectRefusal(checkpoint.restore, "different-ground", "cellSize of 0.5");
  });

  it.each([
    ["a bad key", [{ ...BEFORE, sead: 1 }], "invalid-definition", "sead"],
    ["a missing map", [tiltedPlane(0, 1)[0]], "invalid-definition", '"plane"'],
    ["a bad option", [BEFORE, { undoBytes: 0 }], "invalid-argument", "undoBytes"],
  ])("stays as it was after %s", async (_, given, code, message) => {
    const world = await World.create(ROUGH);
    const stroke = world.beginStroke({ op: "dig", radius: 2 });
    const ground = groundOf(world);
    await expectRefusal(() => world.redefine(...given), code, message);
    expect([groundOf(world) === ground, world.revision, stroke.isOpen]).toEqual([true, 0, true]);
  });

  it("keeps its heightmaps and operators until it is given others", async () => {
    const liftBy = (metres) =>
      defineOperator({
        kind: "height",
        name: "lift",
        version: 1,
        create: () => ({ reach: metres, heightAt: (_x, _z, below) => below + metres }),
      });
    const [plane, options] = tiltedPlane(0.5, 0);
    const definition = {
      ...plane,
      terrain: [...plane.terrain, { op: "custom", operator: "lift", version: 1 }],
    };
    const world = await World.create(definition, { ...options, operators: [liftBy(1)] });
    const heightAfter = async (given) => (
      await world.redefine({ ...definition, seed: 2 }, given),
      world.heightAt(8, 0)
    );
    expect(await heightAfter()).toBeCloseTo(5, 2);
    expect(await heightAfter({ operators: [liftBy(2)] })).toBeCloseTo(6, 2);
    expect(await heightAfter({ heightmaps: { plane: mapOf(2, 2, () => 7) } })).toBeCloseTo(9, 2);
    expect(await heightAfter()).toBeCloseTo(9, 2);
  });

  it("bakes and lays roads again only where what they read has changed", async () => {
    const bake = { op: "bake", area: AREA, spacing: 2, effects: [{ op: "thermal" }] };
    const roads = [
      {
        points: [
          { x: -30, z: 0 },
          { x: 30, z: 0 },
        ],
      },
    ];
    const definition = {
      seed: 1,
      terrain: [{ op: "noise", wavelength: 90, amplitude: 2, octaves: 1 }, bake],
      roads,
    };
    const world = await World.create(definition);
    const redone = async (change) => {
      const { bakes, works } = groundOf(world).terrain.recipe;
      await world.redefine(Object.assign(definition, change));
      const { recipe } = groundOf(world).terrain;
      return [recipe.bakes !== bakes, recipe.works !== works];
    };
    expect(await redone({ scatter: BEFORE.scatter, water: { color: "#000000" } })).toEqual([false, false]);
    expect(await redone({ materials: [rock, soil] })).toEqual([false, true]);
    expect(await redone({ seed: 4 })).toEqual([true, true]);
    expect(stateOf(world)).toEqual(stateOf(await World.create(definition)));
  });

  it("has changed although a listener throws", async () => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    const world = await World.create(FLAT);
    world.on("change", () => JSON.parse("{"));
    await world.redefine(ROUGH);
    expect([world.definition.seed, logged.mock.calls.length]).toEqual([ROUGH.seed, 1]);
  });

  it("is stored by its autosave, with the new definition", async () => {
    const file = newFile();
    const { world, autosave } = await startGame(file, { definition: CAVERNOUS });
    world.edit({ op: "fill", center: at(-2, -5, 1), radius: 1.5, material: "sand" });
    await autosave.flush();
    await world.redefine({ ...CAVERNOUS, seed: 5, volumes: [], materials: [sand, soil, rock] });
    expect(autosave.isSaved).toBe(false);
    await autosave.flush();
    world.edit(dig(20));
    await autosave.flush();
    const { definition } = readSaveInfo(readFileSync(file));
    expect(definition).toEqual(world.definition);
    expect(await checksumIn(file, definition)).toBe(world.checksum());
  });
});
