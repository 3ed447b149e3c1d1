import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { readSaveInfo, World } from "../../src/core.ts";
import { at, CAVERNOUS, create, editAtRandom, LAYERED } from "../support/edits.js";
import { expectRefusal } from "../support/refusal.js";
import { forge, open } from "../support/save-format.js";
import { FLAT, tiltedPlane } from "../support/worlds.js";

const dig = (x, z = 0) => ({ op: "dig", center: at(x, 0, z), radius: 2 });

async function savedDig(definition = FLAT) {
  const world = await create(definition);
  world.edit(dig(0));
  return world.save();
}

/** A world with an edit of its own, and a check that it still is as it was. */
async function bystander(definition = FLAT) {
  const world = await create(definition);
  world.edit({ op: "raise", center: at(50, 0, 0), radius: 2, amount: 1 });
  const state = () => [world.checksum(), world.revision, world.canUndo];
  const before = state();
  return { world, expectUnchanged: () => expect(state()).toEqual(before) };
}

describe("a save", () => {
  it("brings back every kind of edit, and holds the state at the moment of the call", async () => {
    await fc.assert(
      fc.asyncProperty(fc.integer(), async (seed) => {
        const [world, other] = [await create(CAVERNOUS), await create(CAVERNOUS)];
        editAtRandom(world, seed, 60);
        const [checksum, revision, saving] = [world.checksum(), world.revision, world.save()];
        editAtRandom(other, seed + 1, 5);
        editAtRandom(world, 1, 10);
        const causes = [];
        other.on("change", ({ cause }) => causes.push(cause));
        await other.load(await saving);
        expect([other.checksum(), other.revision, other.canUndo, causes]).toEqual([
          checksum,
          revision,
          false,
          ["load"],
        ]);
        editAtRandom(other, 1, 10);
        expect(other.checksum()).toBe(world.checksum());
      }),
      { numRuns: 4 },
    );
  });

  it("of format 1 opens as it was written", async () => {
    const bytes = readFileSync(new URL("../fixtures/save-format-1.wsv", import.meta.url));
    const expected = JSON.parse(
      readFileSync(new URL("../fixtures/save-format-1.json", import.meta.url), "utf8"),
    );
    const { formatVersion, revision, definition } = readSaveInfo(bytes);
    const world = await World.create(definition);
    await world.load(bytes);
    expect([formatVersion, revision]).toEqual([1, expected.revision]);
    for (const [x, y, z, floor, material] of expected.probes) {
      expect([world.heightAt(x, z, y), world.materialAt(at(x, y, z))]).toEqual([floor, material]);
    }
    expect(world.checksum()).toBe(expected.checksum);
  });

  it("of format 2 opens as it was written", async () => {
    const fixture = (ending) => readFileSync(new URL(`../fixtures/save-format-2.${ending}`, import.meta.url));
    const { revision, data, checksum } = JSON.parse(fixture("json"));
    const info = readSaveInfo(fixture("wsv"));
    const world = await World.create(info.definition);
    await world.load(fixture("wsv"));
    expect([info.formatVersion, info.revision, info.data, world.checksum()]).toEqual([
      2,
      revision,
      data,
      checksum,
    ]);
  });

  it("carries the game's own data as it was at the call, and refuses what JSON would spoil", async () => {
    const world = await create(FLAT);
    for (const data of [
      { bag: ["ore", "</script> \u{1F48E}\ud800"], depth: -1.5, quest: null },
      null,
      0,
      "",
      false,
    ]) {
      const copy = structuredClone(data);
      const saving = world.save({ data: copy });
      copy?.bag?.pop();
      expect(readSaveInfo(await saving).data).toEqual(data);
    }
    expect(readSaveInfo(await world.save())).not.toHaveProperty("data");
    const cycle = {};
    cycle.self = cycle;
    for (const data of [{ bag: new Map() }, [NaN], new Date(), cycle, () => 1])
      await expectRefusal(() => world.save({ data }), "invalid-argument", "options.data must be plain JSON");
  });

  it("is as docs/saves.md specifies", async () => {
    const world = await create(FLAT);
    world.edit({ op: "raise", center: at(-3.5, 0, 4.5), radius: 0.5, amount: 1 / 1024, falloff: 0 });
    const { description, ground } = open(await world.save());
    expect(description).toEqual({ revision: 1, definition: world.definition, heightmaps: [] });
    // A cross of five ones in the stack at -1, 1, each less its prediction, and no bricks.
    const rows = [
      [0, 2, 1],
      [2, 1, 2, 1],
      [1, 2, 1, 2],
      [0, 1, 2],
    ].map((row) => [...row, ...Array(8 - row.length).fill(0)]);
    expect([...ground]).toEqual([1, 2, 1, ...rows.flat(), ...Array(32).fill(0), 0]);
  });

  it("holds only edited ground, however far apart and however often it was edited", async () => {
    const world = await create({ ...LAYERED, volumes: CAVERNOUS.volumes });
    const sizeOf = async () => (await world.save()).length;
    const empty = await sizeOf();
    expect(open(await world.save()).ground).toHaveLength(0);
    const cycle = (times) => {
      for (let count = 0; count < times; count++)
        world.edit([-1e4, 1e4].map((x) => ({ ...dig(x), op: count % 2 ? "dig" : "fill" })));
    };
    cycle(4);
    const few = await sizeOf();
    cycle(200);
    expect(few - empty).toBeLessThan(12_000);
    expect(Math.abs((await sizeOf()) - few)).toBeLessThan(8);
  });

  it("loads from a Buffer, an ArrayBuffer or part of a larger array, which may be reused at once", async () => {
    const bytes = await savedDig();
    const padded = new Uint8Array(bytes.length + 9);
    padded.set(bytes, 3);
    for (const input of [Buffer.from(bytes), bytes.slice().buffer, padded.subarray(3, -6)]) {
      const world = await create(FLAT);
      const loading = world.load(input);
      input.fill?.(0);
      await loading;
      expect(world.heightAt(0, 0)).toBeCloseTo(-2, 1);
    }
  });

  it("has loaded, and says so, though a listener throws", async () => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    const world = await create(FLAT);
    world.on("change", () => JSON.parse("{"));
    await world.load(await savedDig());
    expect([world.heightAt(0, 0) < 0, logged.mock.calls]).toEqual([true, [[expect.any(SyntaxError)]]]);
  });

  it("that was asked for last is the one that stays, though an earlier one takes longer", async () => {
    const [world, large] = [await create(FLAT), await create(FLAT)];
    large.edit({ op: "raise", center: at(0, 0, 0), radius: 150, amount: 9 });
    const saves = [await large.save(), new Uint8Array(3), await savedDig()];
    await Promise.allSettled(saves.map((bytes) => world.load(bytes)));
    expect(world.heightAt(0, 0)).toBeCloseTo(-2, 1);
  });
});

describe("a load changes nothing, and says why, for", () => {
  it("every truncation, an added byte, and any flipped bit", async () => {
    const bytes = await savedDig();
    const { world, expectUnchanged } = await bystander();
    const damaged = [Uint8Array.of(...bytes, 0)];
    for (let length = 0; length < bytes.length; length++) damaged.push(bytes.subarray(0, length));
    for (let bit = 0; bit < 8 * bytes.length; bit++)
      damaged.push(bytes.with(bit >> 3, bytes[bit >> 3] ^ (1 << (bit % 8))));
    const codes = await Promise.all(damaged.map((save) => world.load(save).catch((error) => error.code)));
    expect(new Set(codes)).toEqual(new Set(["corrupt-save"]));
    await expectRefusal(() => readSaveInfo(bytes.subarray(0, 99)), "corrupt-save", "it has 99 bytes");
    expectUnchanged();
  });

  it("a newer version, another kind of file, and a save that inflates too far", async () => {
    const parts = open(await savedDig());
    const { world, expectUnchanged } = await bystander();
    const newerDefinition = { ...parts.description, definition: { ...FLAT, terrain: [{ op: "volcano" }] } };
    for (const [input, code, message] of [
      [forge({ ...parts, version: 3 }), "newer-save", "format version 3"],
      [forge({ ...parts, others: { weather: Buffer.from("[]") } }), "newer-save", 'a section "weather"'],
      [forge({ ...parts, description: newerDefinition }), "newer-save", "terrain[0].op"],
      [Buffer.from("<!doctype html><title>Not found</title>"), "corrupt-save", "no world save"],
      [forge({ ...parts, groundBytes: 2 ** 31 }), "limit-exceeded", "larger than the limit of 512 MB"],
      [
        forge({ ...parts, ground: Buffer.alloc(2 ** 26), groundBytes: 999 }),
        "limit-exceeded",
        "inflates past the 999 bytes",
      ],
      [forge({ ...parts, description: [] }), "corrupt-save", "description"],
      [forge({ ...parts, ground: parts.ground.subarray(0, -1) }), "corrupt-save", "ends too early"],
      ["save.wsv", "invalid-argument", "bytes must be a Uint8Array"],
    ]) {
      await expectRefusal(() => world.load(input), code, message);
    }
    expectUnchanged();
  });

  it("nonsense under a good checksum, unless that happens to be sound ground", async () => {
    const parts = open(await savedDig());
    const world = await create(FLAT);
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.nat(parts.ground.length - 1), fc.nat(255)), { minLength: 1 }),
        async (changes) => {
          const ground = changes.reduce(
            (bytes, change) => bytes.with(...change),
            Uint8Array.from(parts.ground),
          );
          await world
            .load(forge({ ...parts, ground }))
            .catch((error) => expect(error.code).toBe("corrupt-save"));
          expect(
            world
              .sampleHeights({ x: -5, z: -5, columns: 30, rows: 30, spacing: 0.35 })
              .every(Number.isFinite),
          ).toBe(true);
        },
      ),
    );
  });

  it.each([
    [{ ...FLAT, seed: 2 }, "its seed is 1 and this world's is 2"],
    [{ ...FLAT, cellSize: 1 }, "its cellSize is 0.5"],
    [{ ...FLAT, terrain: CAVERNOUS.terrain }, 'differs in "terrain"'],
    [{ ...FLAT, volumes: CAVERNOUS.volumes }, 'differs in "volumes"'],
  ])("different ground: %#", async (definition, message) => {
    const { world, expectUnchanged } = await bystander(definition);
    const bytes = await savedDig();
    await expectRefusal(() => world.load(bytes), "different-ground", message);
    expectUnchanged();
  });

  it("a heightmap with other samples", async () => {
    const [bytes, world] = [await savedDig(tiltedPlane(0.1, 0)), await create(tiltedPlane(0.11, 0))];
    await expectRefusal(() => world.load(bytes), "different-ground", "a heightmap holds other samples");
    await (await create(tiltedPlane(0.1, 0))).load(bytes);
  });
});

describe("on a changed definition", () => {
  it("new looks, rules and orders of materials never block a load, but a lost material does", async () => {
    const world = await create(LAYERED);
    world.edit([
      { ...dig(0), op: "fill", material: "sand" },
      { ...dig(9), op: "paint", material: "rock" },
    ]);
    const bytes = await world.save();
    const materials = ["moss", "sand", "rock"].map((name) => ({ name, color: "#123456" }));
    const restyled = await create({ ...LAYERED, materials, underground: [] });
    await restyled.load(bytes);
    expect([0, 9, 18].map((x) => restyled.materialAt(at(x, 9, 0)))).toEqual(["sand", "rock", "moss"]);

    const poorer = await create({ ...LAYERED, materials: materials.slice(0, 2), underground: [] });
    await expectRefusal(() => poorer.load(bytes), "different-ground", 'it uses the material "rock"');
    await poorer.load(bytes, { onDifferentGround: "keep-edits" });
    expect([0, 9].map((x) => poorer.materialAt(at(x, 9, 0)))).toEqual(["sand", "moss"]);
  });

  it("keep-edits lays the edits over the new ground, and brings none of the old caves", async () => {
    const world = await create({
      ...FLAT,
      volumes: [{ op: "chamber", center: at(0, -6, 0), size: at(20, 5, 20) }],
    });
    world.edit([dig(0), { op: "raise", center: at(30, 0, 0), radius: 2, amount: 3 }]);
    const other = await create(tiltedPlane(0.1, 0));
    await other.load(await world.save(), { onDifferentGround: "keep-edits" });
    expect([other.heightAt(0, 0), other.heightAt(30, 0), other.isSolid(at(0, -3.9, 0))]).toEqual([
      expect.closeTo(-2, 1),
      expect.closeTo(6, 2),
      true,
    ]);
  });
});
