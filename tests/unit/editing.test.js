import { Vector3 } from "@babylonjs/core";
import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { normalizeEdit, World } from "../../src/core.ts";
import { Draft } from "../../src/ground/draft.ts";
import { groundOf } from "../../src/world/world.ts";
import { at, CAVERNOUS, create, editAtRandom, LAYERED } from "../support/edits.js";
import { randomEdit } from "../support/random-edit.js";
import { expectRefusal } from "../support/refusal.js";
import { FLAT, ROUGH, seededRandom } from "../support/worlds.js";

const dig = (x, radius = 2) => ({ op: "dig", center: at(x, 0, 0), radius });

function listen(world) {
  const changes = [];
  world.on("change", (change) => changes.push(change));
  return changes;
}

describe("normalizeEdit", () => {
  it("turns Babylon's vectors into JSON that survives the network", () => {
    const edit = normalizeEdit({ op: "fill", center: new Vector3(1, -0, 3), radius: 2, material: undefined });
    expect(edit).toStrictEqual({ op: "fill", center: at(1, 0, 3), radius: 2 });
    expect(normalizeEdit(JSON.parse(JSON.stringify(edit)))).toStrictEqual(edit);
  });

  it.each([
    [null, "edit must be an object, got null"],
    [{ op: "explode" }, 'edit.op must be one of "dig", "fill"'],
    [{ ...dig(0), radius: "2" }, 'edit.radius must be a number above 0, got "2"'],
    [{ ...dig(NaN) }, "edit.center.x must be a finite number, got NaN"],
    [{ ...dig(0), center: JSON.parse(JSON.stringify(new Vector3())) }, "edit.center.x is missing"],
    [{ ...dig(0), radios: 1 }, "edit.radios is not a known key"],
    [{ op: "paint", center: at(0, 0, 0), radius: 1 }, "edit.material is missing"],
    [{ op: "impact", center: at(0, 0, 0) }, "either a radius or an energy"],
    [
      { op: "impact", center: at(0, 0, 0), radius: 1, direction: at(0, 0, 0) },
      "edit.direction must have a length",
    ],
    [
      { ...dig(0), shape: { type: "box", rotation: { x: 0, y: 0, z: 0, w: 0 } } },
      "edit.shape.rotation must be a quaternion",
    ],
    [
      { op: "stroke", brush: { op: "smooth", radius: 1 }, paths: [Array(1e6)] },
      "edit.paths must hold at most 16384 points",
    ],
  ])("refuses %o", (edit, message) => expectRefusal(() => normalizeEdit(edit), "invalid-edit", message));
});

describe("world.edit", () => {
  it.each([
    [dig(0, 0.2), "invalid-edit", "edits[1].radius must be at least 0.25 m"],
    [{ op: "smooth", center: at(0, 0, 0), radius: 0.1 }, "invalid-edit", "at least 0.25 m"],
    [
      { ...dig(0), shape: { type: "box", size: at(4, 0.3, 4) } },
      "invalid-edit",
      "shape.size.y must be at least 0.5 m",
    ],
    [
      { ...dig(0), only: ["gold"] },
      "invalid-edit",
      `edits[1].only[0] must be one of the world's materials ("grass"`,
    ],
    [{ ...dig(0), op: "fill", material: "toString" }, "invalid-edit", "edits[1].material must be one of"],
    [dig(0, 1e6), "limit-exceeded", "edits[1].radius must be at most 32 m"],
    [{ op: "raise", center: at(0, 0, 0), radius: 1e6, amount: 1 }, "limit-exceeded", "at most 256 m"],
    [{ op: "smooth", center: at(0, 0, 0), radius: 1, falloff: 1e6 }, "limit-exceeded", "with its falloff"],
    [
      { op: "flatten", center: at(0, 0, 0), radius: 1, height: 1e6 },
      "limit-exceeded",
      "height must be at most 16384 m",
    ],
    [
      { ...dig(0), shape: { type: "capsule", to: at(1e6, 0, 0) } },
      "limit-exceeded",
      "The length of edits[1].shape",
    ],
    [
      { op: "stroke", brush: { op: "dig", radius: 1 }, paths: [[at(0, 0, 0), at(0, 0, 1e6)]] },
      "limit-exceeded",
      "length",
    ],
    [
      { op: "impact", center: at(0, 0, 0), energy: 1e300 },
      "limit-exceeded",
      "The radius that edits[1].energy gives",
    ],
    [
      { op: "stroke", brush: { op: "dig", radius: 30 }, paths: Array(99).fill([at(0, 0, 0)]) },
      "limit-exceeded",
      "would pass over more than",
    ],
    [dig(1e9), "limit-exceeded", "edits[1].center.x must be at most"],
  ])("refuses %j, and the rest of its list with it", async (edit, code, message) => {
    const world = await create(LAYERED);
    const [before, changes] = [world.checksum(), listen(world)];
    await expectRefusal(() => world.edit([dig(9), edit]), code, message);
    expect([world.checksum(), world.revision, world.heightAt(9, 0), changes]).toEqual([before, 0, 0, []]);
  });

  it("takes a radius of the cell size that was asked for, though that was rounded up", async () => {
    const world = await create({ ...FLAT, cellSize: 0.2 });
    expect(world.edit({ ...dig(0.1, 0.2), center: at(0.1, -5.1, 0.1) }).changed).toBe(true);
  });

  it("with any one value replaced either works or throws a WorldError", async () => {
    const world = await create(CAVERNOUS);
    const odd = fc.constantFrom(NaN, Infinity, -1, 0, 1e-320, 1e308, -1e308, 7, "x", null, [], {}, true);
    const leaves = (value, path = []) =>
      typeof value === "object"
        ? Object.keys(value).flatMap((key) => [[...path, key], ...leaves(value[key], [...path, key])])
        : [];
    fc.assert(
      fc.property(fc.integer(), fc.nat(), odd, (seed, choice, value) => {
        const edit = normalizeEdit(randomEdit(world, seededRandom(seed), 9));
        const path = leaves(edit)[choice % leaves(edit).length];
        path.slice(0, -1).reduce((part, key) => part[key], edit)[path.at(-1)] = value;
        try {
          const { removed, added } = world.edit(edit);
          expect(
            [...Object.values(removed), ...Object.values(added), world.heightAt(0, 0)].every(Number.isFinite),
          ).toBe(true);
        } catch (error) {
          if (error.name !== "WorldError") throw error;
        }
      }),
      { numRuns: 600 },
    );
  });
});

describe("the change event", () => {
  it("tells of each change once, with its cause, its edits, its tag and what moved", async () => {
    const world = await create(FLAT);
    const [start, changes] = [world.checkpoint(), listen(world)];
    const result = world.edit([{ ...dig(0), center: Vector3.Zero() }, dig(9)], { tag: "mine" });
    world.edit(dig(0));
    world.undo();
    world.redo();
    start.restore();
    start.restore();
    expect(changes.map(({ cause, revision }) => `${cause} ${revision}`)).toEqual([
      "edit 1",
      "undo 2",
      "redo 3",
      "restore 4",
    ]);
    expect(changes[0]).toStrictEqual({
      ...result,
      cause: "edit",
      edits: [dig(0), dig(9)],
      revision: 1,
      tag: "mine",
    });
    for (const change of [changes[1], changes[3]]) {
      expect({ ...change }).toMatchObject({ changed: true, edits: [], bounds: result.bounds, removed: {} });
      expect(change.added.soil).toBeCloseTo(result.removed.soil, 6);
    }
  });

  it("reaches every listener in order, though one edits, one throws and one unsubscribes", async () => {
    const world = await create(FLAT);
    world.on("change", ({ revision }) => revision === 1 && world.edit(dig(9)));
    const stop = world.on("change", () => {
      stop();
      throw new Error("The game's own fault.");
    });
    const changes = listen(world);
    expect(() => world.edit(dig(0))).toThrow("The game's own fault.");
    expect(changes.map(({ edits }) => edits)).toEqual([[dig(0)], [dig(9)]]);
    expect(world.edit(dig(18)).changed).toBe(true);
  });
});

describe("undo", () => {
  it("of everything passes through each earlier checksum to the first, and redo comes back", async () => {
    const world = await World.create(CAVERNOUS, { undoBytes: Infinity });
    const checksums = [world.checksum()];
    world.on("change", ({ cause }) => cause === "edit" && checksums.push(world.checksum()));
    editAtRandom(world, 4, 200);
    expect(new Set(checksums).size).toBe(checksums.length);
    const seen = [world.checksum()];
    while (world.undo()) seen.unshift(world.checksum());
    expect(seen).toEqual(checksums);
    while (world.redo());
    expect(world.checksum()).toBe(checksums.at(-1));
  });

  it("takes a list, or joined edits, as one step, and an edit ends redo", async () => {
    const world = await create(FLAT);
    world.edit([dig(0), dig(9)]);
    world.edit(dig(18));
    world.edit(dig(27), { joinUndo: true });
    const holes = () => [0, 9, 18, 27].filter((x) => world.heightAt(x, 0) < 0);
    expect([world.undo(), holes()]).toEqual([true, [0, 9]]);
    world.edit(dig(27));
    expect([world.canRedo, world.redo(), world.undo(), world.undo(), holes(), world.undo()]).toEqual([
      false,
      false,
      true,
      true,
      [],
      false,
    ]);
  });

  it("drops the oldest steps past undoBytes, and is off at 0", async () => {
    const steps = async (undoBytes) => {
      const world = await World.create(FLAT, { undoBytes });
      for (let count = 0; count < 40; count++) world.edit(dig(16 * count));
      let undone = 0;
      while (world.undo()) undone++;
      return undone;
    };
    expect([await steps(0), await steps(1), await steps(undefined)]).toEqual([0, 1, 40]);
    expect(await steps(200_000)).toSatisfy((count) => count > 3 && count < 20);
    await expectRefusal(() => World.create(FLAT, { undoBytes: -1 }), "invalid-argument", "options.undoBytes");
  });

  it("after a restore goes on from the checkpoint's own past", async () => {
    const world = await create(FLAT);
    const first = world.checksum();
    world.edit(dig(0));
    const checkpoint = world.checkpoint();
    world.edit(dig(18), { joinUndo: true });
    world.edit(dig(9));
    checkpoint.restore();
    expect([world.canRedo, world.undo(), world.checksum(), world.undo()]).toEqual([
      false,
      true,
      first,
      false,
    ]);
    checkpoint.restore();
    expect([world.heightAt(0, 0) < 0, world.heightAt(9, 0)]).toEqual([true, 0]);
  });

  it("after a restore has nothing to redo, even if an undo had come back to the checkpoint already", async () => {
    const world = await create(FLAT);
    world.edit(dig(0));
    const checkpoint = world.checkpoint();
    world.edit(dig(9));
    world.undo();
    checkpoint.restore();
    expect([world.canRedo, world.redo(), world.heightAt(9, 0), world.canUndo]).toEqual([
      false,
      false,
      0,
      true,
    ]);
  });
});

describe("a checksum", () => {
  it("is of the ground, not of the way to it", async () => {
    const [a, b] = [await create(ROUGH), await create(ROUGH)];
    const untouched = a.checksum();
    const edits = [0, 3, 500].map((x) => ({ op: "dig", center: at(x, a.heightAt(x, 0), 0), radius: 2 }));
    a.edit(edits);
    b.edit([...edits, ...edits].reverse());
    expect(a.checksum()).toBe(b.checksum());
    b.edit(["raise", "lower"].map((op) => ({ op, center: at(99, 0, 0), radius: 3, amount: 1, falloff: 0 })));
    expect(a.checksum()).toBe(b.checksum());
    expect(new Set([untouched, a.checksum(), (await create({ ...ROUGH, seed: 12 })).checksum()]).size).toBe(
      3,
    );
  });
});

describe.each([
  { op: "dig", radius: 1.5 },
  { op: "dig", radius: 1.5, only: ["grass"] },
  { op: "fill", radius: 1, material: "sand" },
  { op: "paint", radius: 1, material: "sand" },
  { op: "raise", radius: 1, amount: 2, falloff: 2 },
  { op: "lower", radius: 2, amount: 1 },
  { op: "flatten", radius: 2, height: 1 },
  { op: "smooth", radius: 3 },
])("a stroke of %j", (brush) => {
  async function drag(shares) {
    const world = await create(CAVERNOUS);
    const [from, to] = [
      [-11, -3],
      [9, 8],
    ].map(([x, z]) => new Vector3(x, world.heightAt(x, z), z));
    const changes = listen(world);
    const stroke = world.beginStroke(brush);
    for (const share of shares) stroke.lineTo(Vector3.Lerp(from, to, share));
    return { world, stroke, changes };
  }
  const steps = (count) => Array.from({ length: count + 1 }, (_, step) => step / count);

  it("is the same at any speed, held still, scrubbed, or sent to a peer", async () => {
    const checksums = new Set();
    for (const shares of [
      [0, 1],
      steps(7),
      steps(90),
      [0, 0, 0, 0.5, 0.5, 1, 1],
      [0, 1, 0.2, 0.9, 0, 1, 0.4],
    ]) {
      const { world, stroke, changes } = await drag(shares);
      expect(stroke.commit().changed).toBe(true);
      const peer = await create(CAVERNOUS);
      peer.edit(JSON.parse(JSON.stringify(changes[0].edits)));
      checksums.add(world.checksum()).add(peer.checksum());
      expect([changes.length, world.undo(), world.undo()]).toEqual([1, true, false]);
    }
    expect(checksums.size).toBe(1);
  });
});

describe("an open stroke", () => {
  it.each([
    { op: "dig", radius: 2 },
    { op: "dig", radius: 1.5, work: 0.7 },
    { op: "fill", radius: 2 },
    { op: "paint", radius: 2, material: "sand" },
    { op: "raise", radius: 3, amount: 2 },
    { op: "flatten", radius: 2, height: 0 },
    { op: "smooth", radius: 9 },
  ])("of %j lies on edits made under it and beside it as a fresh one would", async (brush) => {
    const [world, peer] = [await create(CAVERNOUS), await create(CAVERNOUS)];
    const random = seededRandom(brush.op.length + brush.radius);
    const groundIn = (world) => groundOf(world).edits.digest.toString();
    const [stroke, path] = [world.beginStroke(brush), []];
    for (let x = -60; x <= 60; x += 12) {
      path.push(at(x, peer.heightAt(x, x / 5), x / 5));
      stroke.lineTo(path.at(-1));
      const edit = randomEdit(peer, random, 14);
      for (const one of [world, peer]) x === 24 ? one.undo() : one.edit(edit);
      const checkpoint = peer.checkpoint();
      peer.edit({ op: "stroke", brush, paths: [path] });
      expect(groundIn(world)).toBe(groundIn(peer));
      checkpoint.restore();
    }
    stroke.commit();
    peer.edit({ op: "stroke", brush, paths: [path] });
    expect(world.checksum()).toBe(peer.checksum());
  });

  it("is made again only near an edit that meets it", async () => {
    const world = await create(FLAT);
    const stroke = world.beginStroke({ op: "dig", radius: 2 });
    for (let x = 0; x < 300; x++) stroke.lineTo(at(x, 0, 0));
    const passes = vi.spyOn(Draft.prototype, "finish");
    onTestFinished(() => passes.mockRestore());
    const passesOf = (edit) => (passes.mockClear(), world.edit(edit), passes.mock.calls.length);
    const alone = passesOf(dig(5000));
    expect(alone).toBeLessThanOrEqual(2);
    expect(passesOf({ ...dig(150), op: "fill" })).toBeLessThan(60 * alone);
    expect([world.heightAt(150, 0), world.heightAt(5000, 0)]).toEqual([
      expect.closeTo(-2, 1),
      expect.closeTo(-2, 1),
    ]);
  });

  const raise = { op: "raise", radius: 2, amount: 1 };

  it("shows in queries at once, aims at the ground without it, and leaves no trace when cancelled", async () => {
    const world = await create(FLAT);
    const [before, changes] = [world.checksum(), listen(world)];
    const stroke = world.beginStroke(raise);
    stroke.lineTo(at(0, 0, 0));
    stroke.moveTo(at(20, 0, 0));
    expect([0, 10, 20].map((x) => world.heightAt(x, 0))).toEqual([1, 0, 1]);
    expect([stroke.raycast(at(0, 5, 0), at(0, -1, 0)).distance, world.checksum()]).toEqual([5, before]);
    stroke.cancel();
    stroke.lineTo(at(5, 0, 0));
    expect([stroke.isOpen, stroke.commit().changed, world.heightAt(0, 0), world.canUndo, changes]).toEqual([
      false,
      false,
      0,
      false,
      [],
    ]);
  });

  it("rides on top of other edits, so that peers still agree", async () => {
    const [world, peer] = [await create(FLAT), await create(FLAT)];
    world.on("change", ({ edits }) => peer.edit(edits));
    const stroke = world.beginStroke(raise);
    stroke.lineTo(at(-5, 0, 0));
    stroke.lineTo(at(0, 0, 0));
    world.edit(dig(0));
    expect(world.heightAt(0, 0)).toBeCloseTo(-1, 1);
    stroke.lineTo(at(5, 0, 0));
    world.beginStroke(raise).cancel();
    expect([stroke.isOpen, peer.revision, peer.checksum()]).toEqual([false, 2, world.checksum()]);
  });

  it("is cancelled by a load, and refuses a brush that is too small or a line that is too long", async () => {
    const world = await create(FLAT);
    const stroke = world.beginStroke(raise);
    stroke.lineTo(at(0, 0, 0));
    await expectRefusal(() => stroke.lineTo(at(1e6, 0, 0)), "limit-exceeded", "The length of a stroke");
    await expectRefusal(
      () => world.beginStroke({ ...raise, radius: 0.4 }),
      "invalid-edit",
      "brush.radius must be at least 0.5 m",
    );
    expect(stroke.isOpen).toBe(true);
    await world.load(await world.save());
    expect([stroke.isOpen, world.heightAt(0, 0)]).toEqual([false, 0]);
  });
});

describe("a server and two clients", () => {
  it("end on one checksum, with one joining late from a save and one predicting and rolling back", async () => {
    const [server, predictor, latecomer] = await Promise.all([1, 2, 3].map(() => create(CAVERNOUS)));
    const random = seededRandom(9);
    const [toServer, toPredictor, toLatecomer] = [[], [], []];
    server.on("change", ({ edits, tag }) =>
      [toPredictor, toLatecomer].forEach((wire) => wire.push(JSON.stringify({ edits, tag }))),
    );
    let confirmed = predictor.checkpoint();
    let guesses = [];
    let [hasJoined, wrongGuesses] = [false, 0];

    const deliver = (share) => {
      while (toServer.length > 0 && random() < share) {
        const { edit, tag } = JSON.parse(toServer.shift());
        if (!server.edit(normalizeEdit(edit), { tag }).changed)
          toPredictor.push(JSON.stringify({ edits: [], tag }));
      }
      while (hasJoined && toLatecomer.length > 0 && random() < share)
        latecomer.edit(JSON.parse(toLatecomer.shift()).edits);
      while (toPredictor.length > 0 && random() < share) {
        const { edits, tag } = JSON.parse(toPredictor.shift());
        const guessed = predictor.checksum();
        confirmed.restore();
        predictor.edit(edits);
        confirmed = predictor.checkpoint();
        guesses = guesses.filter((guess) => guess.tag !== tag);
        predictor.edit(guesses.map(({ edit }) => edit));
        if (predictor.checksum() !== guessed) wrongGuesses++;
      }
    };
    for (let tick = 0; tick < 60; tick++) {
      const guess = { edit: randomEdit(predictor, random, 7), tag: tick };
      guesses.push(guess);
      predictor.edit(guess.edit);
      toServer.push(JSON.stringify(guess));
      if (hasJoined) toServer.push(JSON.stringify({ edit: randomEdit(latecomer, random, 7) }));
      if (tick === 25) {
        toLatecomer.length = 0;
        const save = server.save();
        server.edit(randomEdit(server, random, 7));
        await latecomer.load(await save);
        hasJoined = true;
      }
      deliver(0.75);
    }
    deliver(1);
    expect(wrongGuesses).toBeGreaterThan(10);
    expect([predictor.checksum(), latecomer.checksum()]).toEqual([server.checksum(), server.checksum()]);
    const grid = { x: -12, z: -12, columns: 70, rows: 70, spacing: 0.37 };
    expect(latecomer.sampleHeights(grid)).toEqual(server.sampleHeights(grid));
  });
});
