import { Vector3 } from "@babylonjs/core";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Spline, Structure, World, WorldStream } from "../../plugin/index.ts";
import { FEATURES } from "../../src/world/feature-table.ts";
import { createStage } from "../support/stage.js";

const FLAT = { seed: 1, terrain: [{ op: "arithmetic", operation: "add", value: 10 }] };
const NEARBY = { stream: { viewDistance: 20, frameBudgetMs: 50 } };
const line = (...pairs) => ({ points: pairs.map(([x, z, y]) => ({ x, y, z })) });
const ACROSS = line([-12, 0], [12, 0]);
const cast = ({ scene }, from, to) =>
  scene.getPhysicsEngine().raycast(new Vector3(...from), new Vector3(...to));
const blocks = (stage, x, y = 10.6) => cast(stage, [x, y, -3], [x, y, 3]).hasHit;
const meshesOf = ({ scene, stream }) => scene.meshes.filter((mesh) => stream.structureOf(mesh));
const slabAt = (y) => ({
  op: "fill",
  center: { x: 0, y, z: 0 },
  radius: 1,
  shape: { type: "box", size: { x: 30, y: 1, z: 8 } },
});

/** Solid, and by default not drawn. */
async function show(definition, viewRadius = 0) {
  const stage = await createStage(definition, NEARBY);
  await stage.stream.addSource({ x: 0, y: 10, z: 0 }, { viewRadius, colliderRadius: 14 }).whenReady();
  return stage;
}

describe("a slab that is filled over a structure", () => {
  const POSTS = line([-8, 0], [0, 0], [8, 0]);
  it.each([
    { type: "wall", path: ACROSS },
    { type: "fence", path: ACROSS },
    { type: "hedge", path: ACROSS },
    { type: "rope", path: POSTS },
    { type: "chain", path: POSTS },
    { type: "bridge", path: ACROSS, width: 2 },
    { type: "bridge", path: ACROSS, width: 2, onGround: true },
  ])("leaves a $type where it is (onGround: $onGround)", async (structure) => {
    const [own, added] = [-2, 2].map((shift) => ({
      ...structure,
      path: { points: structure.path.points.map((point) => ({ ...point, z: shift })) },
    }));
    const stage = await show({ ...FLAT, structures: [structure] });
    new Structure(stage.stream, own);
    stage.world.edit({ op: "addStructure", structure: added });
    const tops = (from) => [-2, 0, 2].map((z) => cast(stage, [0, from, z], [0, 0, z]).hitPointWorld.y);
    const before = tops(14);
    expect(Math.min(...before)).toBeGreaterThan(10.05);
    stage.world.edit(slabAt(16));
    expect(tops(14)).toEqual(before);
    for (const top of tops(30)) expect(top).toBeCloseTo(16.5, 1);
  });

  it("carries one that is built on it later, also under a roof and after a load", async () => {
    const stage = await show({ ...FLAT, structures: [] });
    const { world } = stage;
    world.edit([slabAt(16), { op: "addStructure", structure: { type: "wall", path: ACROSS } }, slabAt(22)]);
    const expectOnSlab = () =>
      expect([10.6, 17.2, 23.2].map((y) => blocks(stage, 0, y))).toEqual([false, true, false]);
    expectOnSlab();
    const saved = await world.save();
    world.undo();
    expect(blocks(stage, 0, 17.2)).toBe(false);
    await world.load(saved);
    expectOnSlab();
  });
});

describe("a world's structures", () => {
  it("are solid before anything is awaited, and drawn in each stream once it is ready", async () => {
    const stage = await createStage(
      { ...FLAT, structures: [{ id: "yard", type: "wall", path: ACROSS }] },
      NEARBY,
    );
    const ball = stage.addBall(new Vector3(0, 10.5, -4));
    ball.setLinearVelocity(new Vector3(0, 0, 30));
    stage.step(20);
    expect(ball.transformNode.position.z).toBeLessThan(0);
    const second = new WorldStream(stage.scene, stage.world, {
      viewDistance: 40,
      workers: 0,
      physics: false,
    });
    await Promise.all(
      [stage.stream, second].map((stream) => stream.addSource({ x: 0, y: 10, z: 0 }).whenReady()),
    );
    expect(meshesOf(stage)).toHaveLength(2);
    const { body } = cast(stage, [5, 11, -3], [5, 11, 3]);
    expect([stage.stream.structureOf(body).id, Structure.of(body)]).toEqual(["yard", null]);
    second.dispose();
    stage.stream.dispose();
    expect([
      stage.scene.meshes,
      stage.scene.materials.filter(({ name }) => name.startsWith("structure")),
    ]).toEqual([[], []]);
  });

  it("come, break and go by edits, which Havok has at its next ray and the picture follows", async () => {
    const stage = await show({ ...FLAT, structures: [] }, 20);
    const { world, stream } = stage;
    const state = () => [-6, 0, 6].map((x) => blocks(stage, x));
    world.edit({ op: "addStructure", structure: { id: "yard", type: "wall", path: new Spline(ACROSS) } });
    expect(state()).toEqual([true, true, true]);
    world.edit({ op: "breachStructure", center: { x: 0, y: 11, z: 0 }, radius: 1 });
    expect(state()).toEqual([true, false, true]);
    await stream.whenReady();
    const [breached] = meshesOf(stage);
    world.edit({ op: "removeStructure", id: "yard" });
    expect(state()).toEqual([false, false, false]);
    await stream.whenReady();
    expect([breached.isDisposed(), meshesOf(stage)]).toEqual([true, []]);
    world.undo();
    expect(state()).toEqual([true, false, true]);
    world.undo();
    expect(state()).toEqual([true, true, true]);
    await stream.whenReady();
    expect(meshesOf(stage)).toHaveLength(1);
  });

  it("leave no collider if they are undone before the stream has looked at the edit", async () => {
    const stage = await createStage({ ...FLAT, structures: [] }, NEARBY);
    stage.world.edit({ op: "addStructure", structure: { type: "wall", path: ACROSS } });
    const ready = stage.stream.addSource({ x: 0, y: 10, z: 0 }, { viewRadius: 0 }).whenReady();
    stage.world.undo();
    await ready;
    expect(blocks(stage, 0)).toBe(false);
  });

  it.each(["wall", "fence", "hedge"])(
    "a character walks through the breach in a %s, and not beside it",
    async (type) => {
      const stage = await show({ ...FLAT, structures: [{ type, path: ACROSS }] });
      stage.world.edit({ op: "breachStructure", center: { x: 0.5, y: 10.7, z: 0 }, radius: 0.8 });
      const characters = [0.5, 4].map((x) => stage.addCharacter(stage.above(x, -2, 1)));
      stage.step(70, () => characters.forEach((character) => stage.walk(character, 0, 4)));
      expect(characters.map((character) => character.getPosition().z > 1)).toEqual([true, false]);
    },
  );

  it.each(["wall", "fence", "hedge", "bridge", "rope", "chain"])(
    "a %s has finite geometry at any breach, down to nothing",
    async (type) => {
      const path = { ...line([-6, 0], [6, 0], [6, 6]), kind: "linear", closed: true };
      const stage = await show({ ...FLAT, structures: [{ type, path }] }, 10);
      for (const [x, radius] of [
        [-6, 0.6],
        [1.1, 0.7],
        [6, 1],
        [0, 20],
      ]) {
        stage.world.edit({ op: "breachStructure", center: { x, y: 10.5, z: 0 }, radius });
        await stage.stream.whenReady();
        for (const mesh of meshesOf(stage))
          for (const kind of ["position", "normal"])
            expect(mesh.getVerticesData(kind).every(Number.isFinite)).toBe(true);
      }
      expect(blocks(stage, -2, 10.4)).toBe(false);
    },
  );
});

describe("structures that a feature generates", () => {
  /** A bridge every kilometre, from x = 240 to x = 280. */
  async function showBridges() {
    const { feature } = await FEATURES.shapes.load();
    const asked = [];
    const structuresIn = (_terrain, area) => {
      asked.push(area);
      const start = 1000 * Math.round((area.minX - 100) / 1000) + 240;
      if (area.minZ > 0 || area.maxZ < 0 || area.maxX < start || area.minX > start + 40) return [];
      const path = new Spline({ ...line([start, 0, 30], [start + 40, 0, 30]), width: 4 });
      return [{ id: `bridge ${start}`, definition: { type: "bridge", path } }];
    };
    const spy = vi
      .spyOn(FEATURES.shapes, "load")
      .mockResolvedValue({ feature: { ...feature, structuresIn } });
    onTestFinished(() => spy.mockRestore());
    return { ...(await createStage({ ...FLAT, structures: [] }, NEARBY)), asked };
  }

  it("are drawn once and solid near a source, and are looked for nowhere else", async () => {
    const stage = await showBridges();
    await stage.stream.addSource({ x: 256, y: 30, z: 0 }).whenReady();
    expect(meshesOf(stage)).toHaveLength(1);
    for (const x of [245, 275]) expect(cast(stage, [x, 50, 0], [x, 0, 0]).hitPointWorld.y).toBeCloseTo(30, 2);
    expect(stage.asked).toHaveLength(4);
    for (const { minX, maxX } of stage.asked) expect(maxX - minX).toBeLessThan(400);
  });

  it("hold a body far from every source, until they are breached or removed", async () => {
    const stage = await showBridges();
    const { world } = stage;
    const balls = [5245, 5270].map((x) => stage.addBall(new Vector3(x, 30.6, 0)));
    const areUp = () => balls.map(({ transformNode }) => transformNode.position.y > 30);
    stage.step(150);
    expect(areUp()).toEqual([true, true]);
    world.edit({ op: "breachStructure", center: { x: 5245, y: 30, z: 0 }, radius: 2 });
    stage.step(40);
    expect(areUp()).toEqual([false, true]);
    const [{ id }] = world.structuresIn({ minX: 5260, minZ: -1, maxX: 5261, maxZ: 1 });
    world.edit({ op: "removeStructure", id });
    stage.step(40);
    expect(areUp()).toEqual([false, false]);
    const peer = await World.create(world.definition);
    expect(peer.structure(id).type).toBe("bridge");
    await peer.load(await world.save());
    expect(peer.structure(id)).toBeNull();
  });
});
