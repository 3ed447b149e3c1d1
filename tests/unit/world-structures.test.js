import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { MemorySink, normalizeEdit, Spline, Streamer, World } from "../../src/core.ts";
import { expectRefusal } from "../support/refusal.js";

const HILLS = { seed: 1, terrain: [{ op: "noise", wavelength: 50, amplitude: 2, octaves: 2 }] };
const AREA = { minX: -32, minZ: -32, maxX: 32, maxZ: 32 };
const line = (...pairs) => ({ points: pairs.map(([x, z, y]) => ({ x, y, z })) });
const WALL = { id: "yard", type: "wall", path: line([-20, 0], [20, 0]) };
const add = (structure) => ({ op: "addStructure", structure });
const breach = (world, x, radius, above = 0.7) => ({
  op: "breachStructure",
  center: { x, y: world.heightAt(x, 0) + above, z: 0 },
  radius,
});

describe("edits of structures", () => {
  it("are undone, checksummed, saved, and replayed from JSON", async () => {
    const definition = { ...HILLS, structures: [WALL, { type: "hedge", path: line([0, 9], [9, 9]) }] };
    const [world, peer, loaded] = await Promise.all([0, 1, 2].map(() => World.create(definition)));
    world.on("change", ({ edits }) => peer.edit(JSON.parse(JSON.stringify(edits))));
    const stateOf = (one) => [one.checksum(), one.structuresIn(AREA).map(({ id, gaps }) => [id, gaps])];
    const states = [stateOf(world)];
    for (const edit of [
      add({ type: "bridge", path: new Spline(line([5, -9], [5, 9])) }),
      add({ type: "rope", path: { points: [new Vector3(1, 5, 1), new Vector3(9, 5, 1)] } }),
      breach(world, 5, 1),
      { op: "removeStructure", id: world.structuresIn(AREA)[0].id },
    ]) {
      expect(world.edit(edit).bounds).not.toBeNull();
      states.push(stateOf(world));
    }
    expect(new Set(states.map(([checksum]) => checksum)).size).toBe(5);
    expect(states.map(([, structures]) => structures.length)).toEqual([2, 3, 4, 4, 3]);
    await loaded.load(await world.save());
    expect([stateOf(peer), stateOf(loaded)]).toEqual([states[4], states[4]]);
    for (const state of states.slice(0, -1).reverse()) expect(world.undo() && stateOf(world)).toEqual(state);
  });

  it("give the same bits as when they were first saved, and that save still opens", async () => {
    const definition = { ...HILLS, structures: [WALL, { ...WALL, id: "old" }] };
    const [world, loaded] = await Promise.all([0, 1].map(() => World.create(definition)));
    world.edit([
      { op: "removeStructure", id: "old" },
      { op: "fill", center: { x: 9, y: 1, z: 3 }, radius: 3 },
      ...["fence", "bridge", "chain"].map((type) => add({ type, path: line([-9, -4], [0, 0], [9, 3]) })),
      breach(world, 0, 1.3),
    ]);
    await loaded.load(readFileSync("tests/fixtures/save-format-2-structures.wsv"));
    expect(loaded.checksum()).toBe(world.checksum());
    expect(loaded.structuresIn(AREA).map(({ gaps }) => gaps.length)).toEqual([1, 1, 1, 1]);
  });

  it("leave nothing of a structure that was added, breached and removed", async () => {
    const world = await World.create({ ...HILLS, structures: [] });
    const before = world.checksum();
    world.edit([add(WALL), breach(world, 0, 1), { op: "removeStructure", id: "yard" }]);
    expect(world.checksum()).toBe(before);
  });

  it("breach what the ball touches, and join gaps that leave too little", async () => {
    const world = await World.create({ seed: 1, terrain: [], structures: [WALL] });
    const misses = [breach(world, 0, 1, 3), breach(world, 0, 1, -2), { ...breach(world, 0, 1), id: "other" }];
    expect(world.edit([...misses, { op: "removeStructure", id: "other" }]).changed).toBe(false);
    world.edit([breach(world, 0.2, 1), breach(world, 10, 0.5)]);
    const { gaps } = world.structure("yard");
    expect(gaps).toHaveLength(2);
    gaps
      .flat()
      .forEach((at, index) => expect(Math.abs(at - [19.2, 21.2, 29.5, 30.5][index])).toBeLessThan(0.35));
    expect(world.edit(breach(world, 0.2, 0.5)).changed).toBe(false);
    world.edit(breach(world, 5.3, 4));
    expect(world.structure("yard").gaps).toEqual([[gaps[0][0], gaps[1][1]]]);
  });

  it("can still be saved after the definition has cut a breached wall short", async () => {
    const world = await World.create({ ...HILLS, structures: [WALL] });
    world.edit(breach(world, 15, 1));
    await world.redefine({ ...HILLS, structures: [{ ...WALL, path: line([-20, 0], [0, 0]) }] });
    world.edit(breach(world, -10, 1));
    await world.load(await world.save());
    expect(world.structure("yard").gaps).toHaveLength(1);
  });

  it("spare protected ground", async () => {
    const zone = line([5, -5], [30, -5], [30, 5], [5, 5]).points.map(({ x, z }) => ({ x, z }));
    const world = await World.create({ ...HILLS, structures: [WALL], protected: [zone] });
    const edits = [
      add({ ...WALL, id: "new" }),
      { op: "removeStructure", id: "yard" },
      breach(world, 10, 1),
      breach(world, -10, 1),
    ];
    expect(edits.map((edit) => world.edit(edit).changed)).toEqual([false, false, false, true]);
  });

  it("refuse bad input by name, and change nothing", async () => {
    const bare = await World.create(HILLS);
    await expectRefusal(() => bare.edit(add(WALL)), "invalid-edit", 'needs the key "structures"');
    await expectRefusal(() => normalizeEdit(add({ ...WALL, heigth: 2 })), "invalid-edit", "heigth");
    const world = await World.create({ ...HILLS, structures: [WALL] });
    const other = { ...WALL, id: undefined };
    for (const [edit, code, message] of [
      [add(WALL), "invalid-edit", "structure.id must differ"],
      [add({ ...WALL, id: "a@1,1" }), "invalid-edit", 'structure.id must have no "@"'],
      [
        add({ ...other, path: line([1, 1], [1, 1]) }),
        "invalid-edit",
        "structure.path.points[1] lies on points[0]",
      ],
      [add({ ...other, path: line([0, 0], [3000, 0]) }), "limit-exceeded", "at most 2000 m"],
      [add({ ...other, path: line([9e8, 0], [9e8, 9]) }), "limit-exceeded", "structure.path.points[0].x"],
      [breach(world, 0, 65), "limit-exceeded", "radius must be at most 64 m"],
      [breach(world, 0, 0), "invalid-edit", "radius must be"],
    ])
      await expectRefusal(() => world.edit([breach(world, 9, 1), edit]), code, message);
    expect(world.revision).toBe(0);
    for (const [structures, message] of [
      [[WALL, WALL], "structures[1].id must differ"],
      [[{ ...WALL, height: 0 }], "structures[0].height must be 0.1 or more"],
      [[{ type: "moat" }], /structures\[0\]\.type .*"fence"/],
    ])
      await expectRefusal(() => World.create({ ...HILLS, structures }), "invalid-definition", message);
  });
});

describe("plants", () => {
  const GROVE = {
    ...HILLS,
    assets: [{ name: "chest", kind: "prop" }],
    scatter: [
      { name: "trees", asset: "conifer", density: 0.08 },
      { name: "grass", density: 1 },
      { name: "chest", density: 0.08 },
    ],
  };
  const STRIP = { minX: -19, minZ: -4, maxX: 19, maxZ: 4 };
  const nearestOf = (world, layer) =>
    Math.min(...world.scatterIn(STRIP, layer).map(({ position }) => Math.abs(position.z)));

  it("make way for a wall by their kind, and those that fit stay under a bridge", async () => {
    const wild = await World.create(GROVE);
    const walled = await World.create({ ...GROVE, structures: [WALL] });
    expect(nearestOf(wild, "trees")).toBeLessThan(1);
    expect(nearestOf(walled, "trees")).toBeGreaterThan(1.75);
    expect(nearestOf(walled, "grass")).toBeCloseTo(0.5, 1);
    expect(walled.scatterIn(STRIP, "chest")).toEqual(wild.scatterIn(STRIP, "chest"));
    const bridge = { type: "bridge", width: 2, path: line([-20, 0, 5], [20, 0, 5]) };
    const bridged = await World.create({ ...GROVE, structures: [bridge] });
    expect(nearestOf(bridged, "trees")).toBeGreaterThan(2.5);
    expect(bridged.scatterIn(STRIP, "grass")).toEqual(wild.scatterIn(STRIP, "grass"));
  });

  it("are the same in queries, colliders and the picture as structures come and go", async () => {
    const world = await World.create({ ...GROVE, structures: [WALL] });
    const sink = new MemorySink();
    const streamer = new Streamer(world, sink, { workers: 0, viewDistance: 24, frameBudgetMs: 50 });
    streamer.addSource(() => ({ position: { x: 0, y: 0, z: 0 } }), { colliderRadius: 24 });
    const isInStrip = ({ x, z }) => Math.abs(x) < 12 && Math.abs(z) < 4;
    const countAll = async () => {
      await streamer.whenIdle();
      const pieces = [...sink.pieces.values()];
      const drawn = (tier) =>
        pieces
          .filter((piece) => piece.tier === tier)
          .flatMap(({ origin, instances }) =>
            Array.from({ length: instances.length / 12 }, (_, at) => ({
              x: origin.x + instances[12 * at],
              z: origin.z + instances[12 * at + 2],
            })),
          );
      const [trees, grass] = ["trees", "grass"].map((layer) =>
        world.scatterIn(AREA, layer).map(({ position }) => position),
      );
      const solid = pieces.filter(({ kind }) => kind === "plant-collider").map(({ center }) => center);
      const placesOf = (list) =>
        list
          .filter(isInStrip)
          .map(({ x, z }) => `${x.toFixed(2)} ${z.toFixed(2)}`)
          .sort();
      for (const shown of [solid, drawn("near")]) expect(placesOf(shown)).toEqual(placesOf(trees));
      // So short a view thins the impostors out.
      expect(placesOf(trees)).toEqual(expect.arrayContaining(placesOf(drawn("far"))));
      expect(placesOf(drawn("cover"))).toEqual(placesOf(grass));
      return placesOf([...trees, ...grass]).length;
    };
    const walled = await countAll();
    world.edit({ op: "removeStructure", id: "yard" });
    const wild = await countAll();
    expect(wild).toBeGreaterThan(walled + 10);
    const { removedScatter } = world.edit(add(WALL));
    expect(await countAll()).toBe(walled);
    expect(removedScatter.filter(({ position }) => isInStrip(position))).toHaveLength(wild - walled);
    expect(world.scatterItem(removedScatter[0].id)).toBeNull();
    world.undo();
    expect(await countAll()).toBe(wild);
    streamer.dispose();
  });
});
