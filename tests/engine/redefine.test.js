import { DirectionalLight, ShadowGenerator, TransformNode, Vector3 } from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import {
  Anchor,
  DigSession,
  ImpactSession,
  Structure,
  World,
  WorldStream,
  readArchive,
  writeArchive,
} from "../../plugin/index.ts";
import { editorOf, groundOf } from "../../src/world/world.ts";
import { census } from "../support/census.js";
import { collectGarbage } from "../support/memory.js";
import { createStage } from "../support/stage.js";
import { FLAT, LAYERED, tiltedPlane } from "../support/worlds.js";

const levelAt = (value, rest) => ({
  ...FLAT,
  terrain: [{ op: "arithmetic", operation: "add", value }],
  ...rest,
});
const SMALL = { camera: true, stream: { viewDistance: 20, frameBudgetMs: 50 } };
const BOULDERS = [{ name: "rock", spacing: 7 }];

describe("a redefined world in Babylon", () => {
  it.each([
    ["rises", levelAt(7), 7],
    ["sinks", levelAt(-3), -3],
    ["gets another cellSize", levelAt(2, { cellSize: 1 }), 2],
  ])("lets nothing fall through ground that %s", async (_, definition, height) => {
    const stage = await createStage(levelAt(0), { stream: { frameBudgetMs: 0.01 } });
    const ball = stage.addBall(stage.above(3, 3, 0.5));
    const character = stage.addCharacter(stage.above(-3, 3, 1));
    const walk = () => stage.walk(character);
    stage.step(150, walk);
    await stage.world.redefine(definition);
    stage.step(150, () => {
      walk();
      expect(Math.min(ball.transformNode.position.y, character.getPosition().y)).toBeGreaterThan(height);
    });
    expect(ball.transformNode.position.y).toBeCloseTo(height + 0.5, 1);
    expect(character.getPosition().y).toBeLessThan(height + 1.1);
    expect(stage.havokHeightAt(0, 0)).toBeCloseTo(height, 2);
  });

  it("keeps anchors, structures and shadows, on the new ground", async () => {
    const stage = await createStage(levelAt(0), SMALL);
    const { scene, stream, world } = stage;
    const shadows = new ShadowGenerator(64, new DirectionalLight("sun", new Vector3(0, -1, 1), scene));
    stream.addShadowGenerator(shadows);
    const anchor = new Anchor(stream, new TransformNode("flag", scene));
    new Structure(stream, {
      type: "wall",
      path: {
        points: [
          { x: -4, z: 6 },
          { x: 4, z: 6 },
        ],
      },
    });
    await stream.whenIdle();
    const wallHeight = stage.havokHeightAt(0, 6);
    await world.redefine(levelAt(-10, { cellSize: 1 }));
    expect([anchor.isSupported, anchor.node.position.y]).toEqual([true, -10]);
    await stream.whenIdle();
    expect(stage.havokHeightAt(0, 6)).toBeCloseTo(wallHeight - 10, 2);
    expect(stream.terrainMeshes.length).toBeGreaterThan(0);
    expect(shadows.getShadowMap().renderList.filter(({ metadata }) => metadata?.skirtStart).length).toBe(
      stream.terrainMeshes.length,
    );
    world.edit({ op: "lower", center: anchor.seat, radius: 3, amount: 1 });
    expect(anchor.node.position.y).toBeCloseTo(-11, 2);
  });

  it("keeps a DigSession's held stroke and its material, though the materials change their order", async () => {
    const [soil, sand, clay] = ["soil", "sand", "clay"].map((name) => ({
      name,
      where: [{ by: "height", from: 90, to: 91 }],
    }));
    const base = { name: soil.name };
    const { stream, world, camera, step } = await createStage(
      levelAt(0, { materials: [base, sand, clay] }),
      SMALL,
    );
    camera.position.set(0, 20, 0);
    camera.rotation.set(Math.PI / 2, 0, 0);
    step();
    const session = new DigSession(stream, {
      aim: "crosshair",
      tool: "fill",
      material: "clay",
      radius: 1,
      rate: 1,
    });
    session.press();
    session.update(0.1);
    await world.redefine(levelAt(0, { materials: [base, clay, sand] }));
    session.update(1);
    session.release();
    expect(world.heightAt(0, 0)).toBeCloseTo(2, 1);
    expect([0.5, 1.5].map((y) => world.materialAt({ x: 0, y, z: 0 }))).toEqual(["clay", "clay"]);

    await world.redefine(levelAt(0, { materials: [base] }));
    expect(() => session.press()).toThrow(/materials \("soil"\), got "clay"/);
    session.material = "soil";
    session.press();
    session.update(0.1);
    session.release();
    expect(world.heightAt(0, 0)).toBeCloseTo(3, 1);
  });

  it.each([
    ["keeps", true],
    ["loses", false],
  ])("lets an ImpactSession make craters when it %s its scorch", async (_, keeps) => {
    const ash = { name: "ash", where: [{ by: "height", from: 90, to: 91 }] };
    const stage = await createStage(levelAt(0, { materials: [{ name: "soil" }, ash] }));
    const session = new ImpactSession(stage.stream, { scorch: "ash" });
    await stage.world.redefine(levelAt(2, { materials: [{ name: "soil" }, ...(keeps ? [ash] : [])] }));
    const ball = stage.addBall(new Vector3(0, 5, 0), 0.2);
    ball.setMassProperties({ mass: 50 });
    ball.setLinearVelocity(new Vector3(0, -60, 0));
    session.add(ball);
    stage.step(10);
    const floor = { x: 0, y: stage.world.heightAt(0, 0), z: 0 };
    expect([floor.y < 1.8, stage.world.materialAt(floor)]).toEqual([true, keeps ? "ash" : "soil"]);
  });

  it("keeps its archive through a change of scatter, with a worker", async () => {
    const source = await World.create(...tiltedPlane(0.1, 0.2));
    const archive = await readArchive(await writeArchive(source));
    const stage = await createStage([archive.definition, { archive }], {
      camera: true,
      stream: { viewDistance: 30, workers: 1 },
    });
    await stage.stream.whenIdle();
    await stage.world.redefine({ ...archive.definition, scatter: BOULDERS });
    await stage.stream.whenIdle();
    expect(stage.stream.stats.instances).toBeGreaterThan(20);
    expect(stage.world.heightAt(7, 9)).toBeCloseTo(source.heightAt(7, 9), 1);
  });

  it("follows the definition's structures, and builds them again only when they or the ground change", async () => {
    const wallAt = (z) => ({
      type: "wall",
      path: {
        points: [
          { x: -4, z },
          { x: 4, z },
        ],
      },
    });
    const stage = await createStage(levelAt(0), SMALL);
    const { stream, world } = stage;
    const added = new Set();
    stream.onMeshAddedObservable.add(({ kind }) => added.add(kind));
    const after = async (definition) => {
      await world.redefine(definition);
      added.clear();
      const walls = [3, 6, 9].filter((z) => stage.havokHeightAt(0, z) > world.heightAt(0, z) + 0.5);
      await stream.whenIdle();
      return [walls, [...added].sort()];
    };
    await stream.whenIdle();
    expect(await after(levelAt(0, { structures: [wallAt(3)] }))).toEqual([[3], ["structure"]]);
    world.edit({ op: "addStructure", structure: wallAt(9) });
    expect(await after(levelAt(0, { structures: [wallAt(6)] }))).toEqual([[6, 9], ["structure"]]);
    const recolored = { structures: [wallAt(6)], materials: [{ name: "soil", color: "#ff0000" }] };
    expect(await after(levelAt(0, recolored))).toEqual([[6, 9], []]);
    expect(await after(levelAt(-4, recolored))).toEqual([
      [6, 9],
      ["structure", "terrain"],
    ]);
    expect(await after(levelAt(-4))).toEqual([[], []]);
  });

  it("keeps its meshes and its boulders' bodies through a change of colour", async () => {
    const stage = await createStage(levelAt(0, { scatter: BOULDERS }), SMALL);
    const { stream, world } = stage;
    await stream.whenIdle();
    const meshes = stream.terrainMeshes;
    const [{ position }] = world.scatterIn({ minX: -12, minZ: -12, maxX: 12, maxZ: 12 });
    const top = stage.havokHeightAt(position.x, position.z);
    await world.redefine(levelAt(0, { scatter: BOULDERS, materials: [{ name: "soil", color: "#ff0000" }] }));
    await stream.whenIdle();
    expect(stream.terrainMeshes).toBe(meshes);
    expect([top > 0.1, stage.havokHeightAt(position.x, position.z)]).toEqual([true, top]);
  });

  it("leaves nothing of earlier definitions behind", async () => {
    const stage = await createStage(levelAt(0), { ...SMALL, stream: false });
    const { scene, world, havok } = stage;
    const round = [
      levelAt(1, { materials: LAYERED.materials, scatter: BOULDERS, water: { seaLevel: 2 } }),
      levelAt(2, { scatter: BOULDERS, seed: 2 }),
      levelAt(0),
    ];
    const empty = await census(scene, havok);
    const stream = new WorldStream(scene, world, { ...SMALL.stream, workers: 0 });
    const shown = new Set();
    stream.onMeshAddedObservable.add(({ mesh }) => shown.add(mesh));
    stream.onMeshRemovedObservable.add(({ mesh }) => shown.delete(mesh));
    const [terrains, counts] = [[], []];
    while (counts.length < 2) {
      for (const definition of round) {
        await world.redefine(definition);
        terrains.push(new WeakRef(groundOf(world).terrain));
        await stream.whenIdle();
        stage.step(8);
      }
      counts.push(await census(scene, havok));
    }
    expect(counts[1]).toEqual(counts[0]);
    expect(shown).toEqual(new Set(stream.terrainMeshes));
    collectGarbage();
    expect(terrains.map((terrain) => terrain.deref() !== undefined).indexOf(true)).toBe(terrains.length - 1);
    stream.dispose();
    const { meshes, materials, geometries, transformNodes, bodies, shapes } = empty;
    expect(await census(scene, havok)).toMatchObject({
      meshes,
      materials,
      geometries,
      transformNodes,
      bodies,
      shapes,
    });
    expect(editorOf(world).followers.size).toBe(0);
  });
});
