import { distanceToArea } from "../../src/base/geometry.ts";
import { describe, expect, it } from "vitest";
import { World } from "../../src/core.ts";
import { apart, byId, idsOf, ORCHARD, square, WOODED } from "../support/groves.js";
import { simulate } from "../support/simulation.js";
import { at, CLIFFS, FLAT } from "../support/worlds.js";

async function stream(definition, settings) {
  const run = await simulate(definition, { viewDistance: 150, ...settings });
  run.eye = run.addSource(0, run.world.heightAt(0, 0) + 2, 0);
  run.cells = () => [...run.sink.pieces.values()].filter(({ kind }) => kind === "foliage");
  run.plants = (tier) =>
    run.cells().flatMap((cell) =>
      Array.from({ length: cell.tier === tier ? cell.instances.length / 12 : 0 }, (_, index) => {
        const [x, y, z, scale, ...rest] = cell.instances.subarray(12 * index, 12 * index + 12);
        const { asset, variant } = run.streamer.foliageModels[Math.floor(rest[7])];
        const position = at(cell.origin.x + x, cell.origin.y + y, cell.origin.z + z);
        return {
          position,
          scale,
          rotation: rest.slice(0, 4),
          tint: rest.slice(4, 7),
          rank: rest[7] % 1,
          asset: asset.name,
          variant,
        };
      }),
    );
  run.settle();
  return run;
}

const NEARBY = square(-14, -14, 28);
const isNearby = ({ position: { x, z } }) => Math.max(Math.abs(x), Math.abs(z)) < 14;
const byPlace = (plants) => plants.toSorted((a, b) => a.position.x - b.position.x);

function expectToShowTheWorld(run) {
  const items = byPlace(run.world.scatterIn(NEARBY).filter(({ layer }) => layer !== "chests"));
  const close = (value) => expect.closeTo(value, 3);
  expect(byPlace([...run.plants("near"), ...run.plants("cover")].filter(isNearby))).toMatchObject(
    items.map(({ asset, variant, scale, position: { x, y, z }, rotation }) => ({
      asset,
      variant,
      scale: close(scale.x),
      position: at(close(x), close(y), close(z)),
      rotation: Object.values(rotation).map(close),
    })),
  );
}

describe("streamed foliage", () => {
  it("is the world's own items, before an edit, after it and after its undo", async () => {
    const run = await stream(WOODED);
    expectToShowTheWorld(run);
    const [first, second] = run.world.scatterIn(square(-10, -10, 20), "trees");
    run.world.edit([
      { op: "dig", center: first.position, radius: 3 },
      { op: "removeScatter", id: second.id },
      { op: "raise", center: at(7, 0, -7), radius: 3, amount: 1 },
    ]);
    run.settle();
    expectToShowTheWorld(run);
    expect(run.plants("far").filter(isNearby).length).toBe(run.world.scatterIn(NEARBY, "trees").length);
    run.world.undo();
    run.settle();
    expectToShowTheWorld(run);
  });

  it("draws added and painted items among its own, in the order that a sink expects", async () => {
    const run = await stream(WOODED);
    const { world } = run;
    const on = (x, z) => at(x, world.heightAt(x, z), z);
    const rotation = { x: 0, y: 0.6, z: 0, w: 0.8 };
    const farTrees = () => run.plants("far").filter(isNearby).length;
    const wild = farTrees();
    world.edit([
      { op: "addScatter", layer: "trees", asset: "conifer", position: on(3, 4), rotation, scale: 2 },
      { op: "addScatter", layer: "rocks", position: on(-5, 4) },
      { op: "paintScatter", layer: "grass", center: on(-6, -6), radius: 3, density: 4 },
    ]);
    run.settle();
    expectToShowTheWorld(run);
    expect(farTrees()).toBe(wild + 1);
    for (const { tier, instances } of run.cells()) {
      const keys = instances
        .filter((_, at) => at % 12 === 11)
        .map((code) => (tier === "far" ? code % 1 : code));
      expect(keys.every((key, at) => at === 0 || key >= keys[at - 1])).toBe(true);
    }
    for (const change of [
      () => world.edit({ op: "raise", center: on(3, 4), radius: 2, amount: 1 }),
      () => world.edit({ op: "eraseScatter", layer: "grass", center: on(-6, -4), radius: 2 }),
      () => world.undo() && world.undo() && world.undo(),
    ]) {
      change();
      run.settle();
      expectToShowTheWorld(run);
    }
  });

  it("draws a tree in a cave at its own height, and never as an impostor", async () => {
    const run = await stream({ ...FLAT, scatter: [{ name: "palm", density: 0 }] });
    run.world.edit({ op: "dig", center: at(5, -30, 5), radius: 4 });
    const position = at(5, run.world.heightAt(5, 5, -30), 5);
    run.world.edit({ op: "addScatter", layer: "palm", position });
    run.settle();
    expect([run.plants("near"), run.plants("far")]).toMatchObject([
      [
        {
          position: at(5, expect.closeTo(position.y, 4), 5),
          rank: (1 + Math.round(30 * run.world.shelterAt(position))) * 2 ** -14,
        },
      ],
      [],
    ]);
  });

  it("moves a prop with the ground under most of its footprint, where that lies in other cells", async () => {
    const assets = [{ name: "crag", recipe: "rock", onEdit: "settle", footprint: 20 }];
    const run = await stream(
      { ...FLAT, assets, scatter: [{ name: "crag", nodes: [{ op: "grid", spacing: 100 }] }] },
      { colliders: true },
    );
    run.eye.position = at(50, 2, 50);
    run.settle();
    const ring = [0, 1, 2, 3, 4].map((step) => (step * Math.PI) / 4);
    run.world.edit(
      ring.map((turn) => ({
        op: "raise",
        center: at(50 + 20 * Math.cos(turn), 0, 50 + 20 * Math.sin(turn)),
        radius: 2,
        amount: 1,
      })),
    );
    run.settle();
    const isIt = ({ x, z }) => x === 50 && z === 50;
    const solid = [...run.sink.pieces.values()].filter(({ item }) => item && isIt(item.position));
    expect(
      run
        .plants("near")
        .map(({ position }) => position)
        .filter(isIt),
    ).toEqual([at(50, 1, 50)]);
    expect(solid.map(({ center }) => center)).toEqual([at(50, 1, 50)]);
  });

  it("answers a dig with the cells over it alone, and without growing any again", async () => {
    const run = await stream(WOODED);
    const [before, jobs] = [new Set(run.cells()), run.executor.submitted.length];
    const center = at(10, run.world.heightAt(10, 10), 10);
    run.world.edit({ op: "dig", center, radius: 2 });
    run.settle();
    const changed = run.cells().filter((cell) => !before.has(cell));
    expect(changed.length).toBeGreaterThan(0);
    expect(changed.filter(({ origin }) => origin.x !== 0 || origin.z !== 0)).toEqual([]);
    expect(run.executor.submitted.slice(jobs).filter(({ kind }) => kind !== "chunk")).toEqual([]);
  });

  it("has far trees on the true ground, and sends no cell again when the detail under it changes", async () => {
    const run = await stream(
      { ...CLIFFS, scatter: [{ name: "trees", asset: "palm", spacing: 25 }] },
      { viewDistance: 1500, maxScreenError: 24 },
    );
    const sent = new Map(run.cells().map((cell) => [cell.key, cell]));
    for (let x = 0; x <= 600; x += 10) {
      run.eye.position = at(x, 150, 0);
      run.frame();
    }
    run.settle();
    const isAlwaysInView = ({ origin: { x, z }, size }) =>
      x > -900 && z > -1500 && Math.max(x, z) + size < 1500;
    const kept = run.cells().filter((cell) => sent.has(cell.key) && isAlwaysInView(cell));
    expect(kept.length).toBeGreaterThan(3);
    expect(kept.filter((cell) => sent.get(cell.key) !== cell).map(({ key }) => key)).toEqual([]);
    const trees = run.plants("far").map(({ position }) => position);
    expect(trees.length).toBeGreaterThan(3000);
    const edge = { minX: 1900, minZ: -100, maxX: 2090, maxZ: 100 };
    const isAtEdge = ({ x, z }) => distanceToArea(x, z, edge) === 0;
    expect(trees.filter(isAtEdge).length).toBeGreaterThan(run.world.scatterIn(edge).length / 8);
    expect(Math.max(...trees.map(({ x, z }) => Math.max(Math.abs(x - 600), Math.abs(z))))).toBeLessThan(
      1500 * 1.4,
    );
    expect(Math.max(...trees.map(({ x, y, z }) => Math.abs(y - run.world.heightAt(x, z))))).toBeLessThan(
      0.01,
    );
  });

  it("grows few of the trees at the rim of a band, and lacks none that can be seen as the source comes nearer", async () => {
    const definition = { ...FLAT, scatter: [{ name: "trees", asset: "palm", spacing: 40 }] };
    const rim = { minX: 1536, minZ: 0, maxX: 2304, maxZ: 768 };
    const treesOf = (run) =>
      byPlace(run.plants("far").filter(({ position: { x, z } }) => distanceToArea(x, z, rim) === 0));
    const [run, whole] = [
      await stream(definition, { viewDistance: 3000 }),
      await stream(definition, { viewDistance: 3000 }),
    ];
    whole.eye.position = at(1900, 2, 400);
    whole.settle();
    const all = treesOf(whole);
    expect(all.length).toBe(whole.world.scatterIn(rim).length);
    expect(treesOf(run).length).toBeLessThan(0.5 * all.length);
    for (let x = 0; x <= 400; x += 20) {
      run.eye.position = at(x, 2, 400);
      run.settle();
      const isSeen = ({ position, rank }) =>
        Math.hypot(position.x - x, position.z - 400) < 900 / Math.sqrt(rank);
      const placesOf = (trees) => trees.filter(isSeen).map(({ position }) => [position.x, position.z]);
      expect(placesOf(treesOf(run))).toEqual(placesOf(all));
    }
  });

  it("tints grass toward the ground under it, and leaves it off a painted road", async () => {
    const scatter = [{ name: "grass", density: 1 }];
    const run = await stream({
      ...ORCHARD,
      assets: [{ name: "grass", recipe: "grass", color: "#ffffff" }],
      scatter,
    });
    expect(new Set(run.plants("cover").map(({ tint }) => tint.join()))).toEqual(new Set(["0,1,0"]));
    run.world.edit({ op: "paint", center: at(0, 0, 0), radius: 5, material: "sand" });
    run.settle();
    const nearest = Math.min(...run.plants("cover").map(({ position }) => apart(position, at(0, 0, 0))));
    expect(nearest).toBeCloseTo(5, 0);
  });

  it("thins with foliageDensity, keeps what is solid nearby, and changes no collider", async () => {
    const run = await stream(WOODED, { colliders: true });
    const solid = () => [...run.sink.pieces.keys()].filter((key) => key.startsWith("plant ")).sort();
    const counts = () => ["cover", "near"].map((tier) => run.plants(tier).filter(isNearby).length);
    const [[grass, near], colliders] = [counts(), solid()];
    run.streamer.foliageDensity = 0.4;
    run.settle();
    expect([counts()[0] / grass, counts()[1]]).toEqual([expect.closeTo(0.4, 1), near]);
    expect(run.streamer.stats.instances).toBe(["near", "far", "cover"].flatMap(run.plants).length);
    run.streamer.foliageDensity = 0;
    run.settle();
    expect([run.streamer.stats.instances, run.cells(), solid()]).toEqual([0, [], colliders]);
    run.streamer.foliageDensity = 1;
    run.settle();
    expectToShowTheWorld(run);
  });

  it("holds no more after a long journey than after a short one, and nothing once its source is gone", async () => {
    const run = await stream(ORCHARD, { jobsPerFrame: 3 });
    const held = [];
    for (let x = 0; x <= 1500; x += 6) {
      run.eye.position = at(x, 2, x / 3);
      run.frame();
      held.push(run.cells().length);
    }
    expect(Math.max(...held.slice(125))).toBeLessThan(1.3 * Math.max(...held.slice(0, 125)));
    run.eye.position = at(0, 2, 0);
    run.settle();
    expectToShowTheWorld(run);
    run.eye.source.dispose();
    run.settle();
    expect([run.streamer.stats.instances, run.sink.pieces.size]).toEqual([0, 0]);
  });

  it("is there when whenReady resolves", async () => {
    const run = await simulate(WOODED, { viewDistance: 150 });
    run.addSource(0, 10, 0);
    let isReady = false;
    void run.streamer.whenReady().then(() => (isReady = true));
    while (!isReady) await run.frame();
    const near = [...run.sink.pieces.values()].filter(
      ({ tier, origin }) => tier === "near" && origin.x === 0 && origin.z === 0,
    );
    const items = ["trees", "rocks"].flatMap((layer) => run.world.scatterIn(square(0, 0, 64), layer));
    expect(near[0].instances.length / 12).toBe(items.length);
  });

  it("grows what stands nearest first, and the far forest only after the awaited ground", async () => {
    const run = await simulate(WOODED, { viewDistance: 1500, jobsPerFrame: 2 });
    const ordered = [];
    run.executor.sabotage = (_, { kind, input }) => void (kind === "foliage" && ordered.push(input.area));
    run.addSource(0, 10, 0);
    let early;
    void run.streamer.whenReady().then(() => (early = ordered.length));
    while (early === undefined) await run.frame();
    run.settle();
    const distanceOf = (area) => distanceToArea(0, 0, area);
    const isFar = ({ minX, maxX }) => maxX - minX >= 768;
    const awaited = ordered.filter((area) => !isFar(area) && distanceOf(area) < 24);
    expect(ordered.slice(0, awaited.length)).toEqual(awaited);
    expect(early).toBeLessThan(ordered.length / 2);
    const later = ordered.filter((area) => !isFar(area)).map(distanceOf);
    expect(later).toEqual(later.toSorted((a, b) => a - b));
  });

  it("reports a cell that keeps failing, and tries it again on request", async () => {
    const run = await simulate(WOODED, { viewDistance: 60 });
    run.executor.sabotage = (_, { kind }) => kind === "foliage" && "out of memory";
    run.addSource(0, 10, 0);
    run.settle();
    expect(run.errors[0]).toMatchObject({
      code: "job-failed",
      message: expect.stringMatching(/square of plants.*out of memory/),
    });
    run.executor.sabotage = () => undefined;
    const idle = run.streamer.whenIdle();
    run.settle();
    await idle;
    expect(run.streamer.stats.instances).toBeGreaterThan(1000);
  });
});

describe("items that nothing draws", () => {
  async function watch() {
    const present = new Map();
    const log = [];
    const run = await simulate(WOODED, {
      onScatterEnter: (item) =>
        log.push([present.has(item.id), present.set(item.id, item)][0] ? "twice" : "enter"),
      onScatterChange: (item) => log.push(present.get(item.id) === item ? "change" : "unknown"),
      onScatterLeave: (item) => log.push(present.delete(item.id) ? "leave" : "unknown"),
    });
    const player = run.addSource(0, 0, 0, { viewRadius: 0 });
    const within = (reach) => {
      const { x, z } = player.position;
      return run.world
        .scatterIn(square(x - 99, z - 99, 200), "chests")
        .filter(({ position }) => apart(position, { x, z }) <= reach);
    };
    run.settle();
    return { run, player, present, log, within };
  }

  it("enter within their layer's range of any source, leave beyond it, and never twice", async () => {
    const { run, player, present, log, within } = await watch();
    expect(byId([...present.values()])).toEqual(byId(within(40)));
    for (let x = 5; x < 300; x += 5) {
      player.position = at(x, 0, -x / 2);
      run.settle();
      expect([...present.keys()]).toEqual(expect.arrayContaining(idsOf(within(40))));
      expect(idsOf(within(52))).toEqual(expect.arrayContaining([...present.keys()]));
    }
    run.streamer.dispose();
    expect([present.size, new Set(log)]).toEqual([0, new Set(["enter", "leave"])]);
    expect(run.executor.submitted).toEqual([]);
  });

  it("do not flicker for a source that paces, and follow edits", async () => {
    const { run, player, present, log, within } = await watch();
    const pace = () => [5, 0].forEach((x) => ((player.position = at(x, 0, 0)), run.settle()));
    pace();
    const events = log.length;
    pace();
    expect(log.length).toBe(events);

    const [chest] = within(30);
    const heightAfter = (change) => (change(), run.settle(), present.get(chest.id)?.position.y);
    expect(heightAfter(() => run.world.edit({ op: "removeScatter", id: chest.id }))).toBeUndefined();
    expect(heightAfter(() => run.world.undo())).toBe(chest.position.y);
    const raise = { op: "raise", center: chest.position, radius: 2, amount: 1 };
    expect(heightAfter(() => run.world.edit(raise))).toBeCloseTo(chest.position.y + 1, 2);
  });

  it("are told as changed when they move or get a state, and keep that state through streaming", async () => {
    const { run, player, present, log, within } = await watch();
    const [{ id, position }] = within(30);
    const heardAfter = (change) => ((log.length = 0), change(), run.settle(), [...log]);
    const edit = (one) => () => run.world.edit(one);
    expect(heardAfter(edit({ op: "raise", center: position, radius: 2, amount: 0.05 }))).toEqual(["change"]);
    expect(heardAfter(edit({ op: "setScatterState", id, state: { gold: 3 } }))).toEqual(["change"]);
    expect(present.get(id)).toEqual(run.world.scatterItem(id));
    heardAfter(() => (player.position = at(900, 0, 0)));
    expect(present.has(id)).toBe(false);
    heardAfter(() => (player.position = at(0, 0, 0)));
    expect(present.get(id).state).toEqual({ gold: 3 });
    expect(heardAfter(() => run.world.undo())).toEqual(["change"]);
    expect(present.get(id)).not.toHaveProperty("state");
  });

  it("include added ones, which enter once even if their id is used again elsewhere", async () => {
    const { run, present, log } = await watch();
    const add = (x) => ({ op: "addScatter", id: "mine", layer: "chests", position: at(x, -9, 1) });
    run.world.edit(add(20));
    for (const x of [-20, 20, 21, -20]) {
      run.settle();
      run.world.edit([{ op: "removeScatter", id: "mine" }, add(x)]);
      run.settle();
      expect(present.get("mine").position).toEqual(at(x, -9, 1));
    }
    expect(byId(run.streamer.scatterInRange())).toEqual(byId([...present.values()]));
    run.world.edit({ op: "removeScatter", id: "mine", forget: true });
    run.settle();
    expect([present.has("mine"), new Set(log)]).toEqual([false, new Set(["enter", "change", "leave"])]);
  });

  it("are listed by a stream that nobody listens to", async () => {
    const { within } = await watch();
    const run = await simulate(WOODED);
    for (const x of [0, 0]) run.addSource(x, 0, 0, { viewRadius: 0 });
    run.settle();
    expect(byId(run.streamer.scatterInRange())).toEqual(byId(within(40)));
  });
});

describe("removed items that a changed definition has moved", () => {
  const clustered = (radius) => [
    { op: "blueNoise", spacing: 40 },
    { op: "cluster", count: [8, 8], radius },
  ];
  const gridded = (spacing) => [{ op: "grid", spacing }];

  it.each([
    ["a cluster's radius", clustered(20), clustered(25)],
    ["a grid's spacing", gridded(9), gridded(30)],
  ])("by %s are not found, announced, solid or drawn, until they are restored", async (_, before, after) => {
    const worldOf = (nodes) => ({
      ...FLAT,
      scatter: ["chests", "rock"].map((name) => ({ name, nodes, range: 200 })),
    });
    const old = await World.create(worldOf(before));
    const ids = idsOf(old.scatterIn(square(-40, -40, 80)));
    old.edit(ids.map((id) => ({ op: "removeScatter", id })));

    const announced = new Set();
    const run = await simulate(worldOf(after), {
      viewDistance: 150,
      colliders: true,
      onScatterEnter: ({ id }) => announced.add(id),
      onScatterLeave: ({ id }) => announced.delete(id),
    });
    run.addSource(0, 2, 0, { colliderRadius: 100 });
    const shown = () => {
      run.settle();
      const pieces = [...run.sink.pieces.values()];
      return {
        found: idsOf(run.world.scatterIn(square(-200, -200, 400))),
        announced: [...announced].sort(),
        solid: idsOf(pieces.flatMap(({ item }) => item ?? [])),
        drawn: run.streamer.stats.instances,
      };
    };
    const all = shown();
    const drawn = run.world.scatterIn(square(-192, -192, 384), "rock").filter(({ id }) => ids.includes(id));
    expect(
      Math.min(
        ...["found", "announced", "solid"].map((way) => all[way].filter((id) => ids.includes(id)).length),
      ),
    ).toBeGreaterThan(9);

    await run.world.load(await old.save());
    const kept = (list) => list.filter((id) => !ids.includes(id));
    expect(shown()).toEqual({
      found: kept(all.found),
      announced: kept(all.announced),
      solid: kept(all.solid),
      drawn: all.drawn - drawn.length,
    });
    for (const id of ids) run.world.edit({ op: "restoreScatter", id }) && run.frame();
    expect(shown()).toEqual(all);
  });
});
