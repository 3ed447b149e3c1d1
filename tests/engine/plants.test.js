import { Vector3 } from "@babylonjs/core";
import { describe, expect, it, vi } from "vitest";
import { toVector3, WorldStream } from "../../plugin/index.ts";
import { apart, byId, idsOf, ORCHARD, square } from "../support/groves.js";
import { createStage } from "../support/stage.js";
import { at, FLAT } from "../support/worlds.js";

/** Trees at x and z of 20, 60 and so on. */
const AVENUE = {
  ...FLAT,
  scatter: [
    {
      name: "trees",
      nodes: [
        { op: "grid", spacing: 40 },
        { op: "asset", asset: "broadleaf" },
      ],
    },
  ],
};
const SERVER = { viewRadius: 0 };

const castAt = ({ scene }, { x, y, z }) =>
  scene.getPhysicsEngine().raycast(new Vector3(x - 2.2, y + 0.2, z), new Vector3(x, y + 0.2, z));
const solidItems = ({ scene, stream }) =>
  scene
    .getPhysicsEngine()
    .getBodies()
    .flatMap((body) => stream.scatterItemOf(body) ?? []);

describe("trunks and boulders", () => {
  it("stop a character, go with their tree, and come back with it", async () => {
    const stage = await createStage(AVENUE);
    const { world, stream } = stage;
    const [tree] = world.scatterIn(square(0, 0, 40));
    const character = stage.addCharacter(new Vector3(16, 1, 20));
    stream.addSource(character, SERVER);
    const walkEast = async () => {
      await stream.whenReady();
      character.setPosition(new Vector3(16, 1, 20));
      stage.step(120, () => stage.walk(character, 3, 0));
      return character.getPosition().x;
    };
    const stopped = await walkEast();
    expect(20 - stopped).toBeGreaterThan(0.6);
    expect(20 - stopped).toBeLessThan(1);
    world.edit({ op: "removeScatter", id: tree.id });
    expect(await walkEast()).toBeGreaterThan(21);
    world.undo();
    expect(await walkEast()).toBeCloseTo(stopped, 1);
  });

  it("lead from a physics hit to their item, are not ground, and follow edits", async () => {
    const stage = await createStage(ORCHARD);
    const { world, stream } = stage;
    stream.addSource(at(0, 0, 0), SERVER);
    await stream.whenReady();
    const [trees, rocks] = ["trees", "rocks"].map((layer) => world.scatterIn(square(-30, -30, 60), layer));
    expect(byId(solidItems(stage))).toEqual(expect.arrayContaining([...trees, ...rocks]));
    for (const item of [trees[0], rocks[0]]) {
      const { body } = castAt(stage, item.position);
      expect([stream.scatterItemOf(body), stream.isGround(body)]).toEqual([item, false]);
    }

    world.edit({ op: "dig", center: trees[0].position, radius: 1 });
    world.edit({ op: "raise", center: rocks[0].position, radius: 4, amount: 2 });
    await stream.whenIdle();
    expect(castAt(stage, trees[0].position).hasHit).toBe(false);
    const raised = world.scatterItem(rocks[0].id);
    expect(stream.scatterItemOf(castAt(stage, raised.position).body)).toEqual(raised);
    stage.step(5);
    expect(new Set(idsOf(solidItems(stage))).size).toBe(solidItems(stage).length);
  });

  it("are as large as their boulders, and keep to the stream's filters", async () => {
    const stage = await createStage(
      {
        ...FLAT,
        assets: [{ name: "rock", height: 1 }],
        scatter: [{ name: "rock", spacing: 12, scale: [0.3, 2] }],
      },
      { stream: { physics: { filterMembershipMask: 2 } } },
    );
    stage.stream.addSource(at(0, 0, 0), SERVER);
    await stage.stream.whenReady();
    const rocks = stage.world.scatterIn(square(-30, -30, 60));
    expect(rocks.length).toBeGreaterThan(10);
    for (const { position, scale } of rocks) {
      const [from, to] = [5, -1].map((y) => new Vector3(position.x, y, position.z));
      const cast = (collideWith) => stage.scene.getPhysicsEngine().raycast(from, to, { collideWith });
      expect(cast(2).hitPointWorld.y / scale.y).toBeGreaterThan(0.85);
      expect(cast(2).hitPointWorld.y / scale.y).toBeLessThan(1.01);
      expect(cast(1).hasHit).toBe(false);
    }
  });

  it("are there for a ball far from any source, and are freed with it", async () => {
    const stage = await createStage(AVENUE);
    const ball = stage.addBall(new Vector3(4008, 1.5, 20), 0.3);
    ball.setLinearVelocity(new Vector3(30, 1, 0));
    const hits = [];
    ball.setCollisionCallbackEnabled(true);
    ball
      .getCollisionObservable()
      .add(({ collidedAgainst }) => hits.push(stage.stream.scatterItemOf(collidedAgainst)));
    stage.step(40);
    expect(hits[0].position).toEqual(at(4020, 0, 20));
    ball.dispose();
    stage.step();
    await stage.stream.whenIdle();
    stage.step(60);
    expect([stage.scene.getPhysicsEngine().getBodies(), stage.scene.meshes]).toEqual([[], []]);
  });

  it("can be any asset's, also one that the game draws itself", async () => {
    const assets = [{ name: "posts", collider: { radius: 0.5, height: 3 } }];
    const stage = await createStage({
      ...FLAT,
      assets,
      scatter: [{ name: "posts", spacing: 9, scale: [2, 2] }],
    });
    const entered = [];
    stage.stream.onScatterEnterObservable.add((item) => entered.push(item));
    stage.stream.addSource(at(0, 0, 0), SERVER);
    await stage.stream.whenReady();
    const { position } = entered.find((item) => apart(item.position, at(0, 0, 0)) < 20);
    expect(
      Vector3.Distance(
        castAt(stage, position).hitPointWorld,
        toVector3(position).add(new Vector3(-1, 0.2, 0)),
      ),
    ).toBeLessThan(0.01);
  });

  it("include an added one in a cave, whose body keeps up with its state", async () => {
    const assets = [{ name: "posts", collider: { radius: 0.5, height: 3 } }];
    const stage = await createStage({ ...FLAT, assets, scatter: [{ name: "posts", density: 0 }] });
    const { world, stream } = stage;
    world.edit({ op: "dig", center: at(4, -20, 4), radius: 6, shape: { type: "box" } });
    stream.addSource(at(0, 0, 0), SERVER);
    await stream.whenReady();
    const position = at(4, world.heightAt(4, 4, -20), 4);
    const [{ id }] = world.edit({ op: "addScatter", layer: "posts", position }).addedScatter;
    const { body } = castAt(stage, position);
    expect(stream.scatterItemOf(body)).toMatchObject({ id, position });
    world.edit({ op: "setScatterState", id, state: "cracked" });
    expect(castAt(stage, position).body).toBe(body);
    expect(stream.scatterItemOf(body).state).toBe("cracked");
  });
});

describe("a late listener for items", () => {
  it("hears once of each that is in range, even if another listener adds it", async () => {
    const { stream, world } = await createStage({
      ...FLAT,
      scatter: [{ name: "chests", spacing: 15, range: 40 }],
    });
    const [first, nested, late, changed] = [[], [], [], []];
    const enter = stream.onScatterEnterObservable;
    enter.add((item) => first.push(item) === 3 && enter.add((other) => nested.push(other)));
    stream.addSource(at(0, 0, 0), SERVER);
    await stream.whenIdle();
    enter.add(
      function (item) {
        this.push(item);
      },
      undefined,
      false,
      late,
    );
    expect(first.length).toBeGreaterThan(9);
    expect([nested, late, stream.scatterInRange()]).toEqual([first, first, first]);

    stream.onScatterChangeObservable.add(({ id, state }) => changed.push([id, state]));
    world.edit({ op: "setScatterState", id: first[0].id, state: 7 });
    await stream.whenIdle();
    expect(changed).toEqual([[first[0].id, 7]]);
  });
});

describe("a stream's settings", () => {
  it("refuse an unknown asset, a bad level and a bad density by name", async () => {
    const { scene, world } = await createStage(ORCHARD, { stream: false });
    const refusalOf = (options) => () => new WorldStream(scene, world, options);
    expect(refusalOf({ assets: { oak: {} } })).toThrow(/assets must be one of .*"broadleaf".*got "oak"/);
    expect(refusalOf({ quality: "ultra" })).toThrow(/quality must be one of "low", "medium", "high"/);
    expect(refusalOf({ foliageDensity: 2 })).toThrow(/foliageDensity must be a number from 0 to 1/);
    expect(refusalOf({ targetFrameRate: NaN })).toThrow(/targetFrameRate/);
  });

  it("draw more with each level of quality, set at run time", async () => {
    const options = { viewDistance: 400, frameBudgetMs: 50, quality: "low", detailDistance: 5 };
    const { stream } = await createStage(ORCHARD, { camera: true, physics: false, stream: options });
    expect([stream.quality, stream.maxScreenError, stream.detailDistance]).toEqual(["custom", 14, 5]);
    const counts = [];
    for (const level of ["low", "medium", "high"]) {
      stream.quality = level;
      await stream.whenIdle();
      expect(stream.quality).toBe(level);
      counts.push(stream.stats.instances);
    }
    expect(counts[0]).toBeLessThan(0.8 * counts[1]);
    expect(counts[1]).toBeLessThan(0.8 * counts[2]);
  });

  it("are lowered under the game's own while it misses its frame rate", async () => {
    const options = { viewDistance: 200, frameBudgetMs: Infinity, targetFrameRate: 60 };
    const stage = await createStage(ORCHARD, { camera: true, physics: false, stream: options });
    const { stream } = stage;
    await stream.whenIdle();
    const full = stream.stats.instances;
    let nowMs = performance.now();
    const clock = vi.spyOn(performance, "now").mockImplementation(() => nowMs);
    stage.step(100, () => (nowMs += 100));
    clock.mockRestore();
    stage.step();
    await stream.whenIdle();
    expect([stream.qualityShare, stream.quality]).toEqual([0, "medium"]);
    expect(stream.stats.instances).toBeLessThan(full / 2);
    stream.targetFrameRate = 0;
    await stream.whenIdle();
    expect(stream.stats.instances).toBe(full);
  });
});

it("an asset's bend scales how far the wind moves each vertex, and leaves its leaves' flutter alone", async () => {
  const swayAt = async (bend) => {
    const definition = { ...FLAT, assets: [{ name: "fern", bend }], scatter: [{ name: "fern", spacing: 9 }] };
    const { stream, scene } = await createStage(definition, { camera: true, physics: false });
    await stream.whenReady();
    return Array.from(scene.getMeshByName("foliage fern level 0").getVerticesData("plantSway"));
  };
  const usual = await swayAt(undefined);
  expect(Math.max(...usual.filter((_, at) => at % 4 === 0))).toBeGreaterThan(0.1);
  expect(await swayAt(0.5)).toEqual(usual.map((value, at) => (at % 4 === 0 ? value / 2 : value)));
});
