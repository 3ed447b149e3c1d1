/** What every `SceneSink` must do. Each sink is watched from outside: the Babylon one by rays into its scene. */
import { Ray, Vector3 } from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { BabylonSink } from "../../plugin/babylon-sink.ts";
import { HeldErrors } from "../../plugin/held-errors.ts";
import { MeshPool } from "../../plugin/surface/mesh-pool.ts";
import { GroundBodies } from "../../plugin/colliders/ground-bodies.ts";
import { MemorySink, World } from "../../src/core.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { buildHeightfield } from "../../src/features/colliders/collider.ts";
import { groundOf } from "../../src/world/world.ts";
import { createPlantation } from "../support/plantation.js";
import { createStage } from "../support/stage.js";
import { ROUGH } from "../support/worlds.js";

const world = await World.create(ROUGH);
const chunk = (level, x, z) => buildChunkNow(groundOf(world).terrain, { level, x, z });
const collider = (x, z) => buildHeightfield(groundOf(world), { x: 8 * x, z: 8 * z, side: 8 }, 0.8);
const quarters = () => [chunk(0, 0, 0), chunk(0, 1, 0), chunk(0, 0, 1), chunk(0, 1, 1)];

/** `drawnAt` and `solidAt` list every height found over a lattice point. `leftovers` counts what is still allocated. */
const SUBJECTS = {
  MemorySink() {
    const sink = new MemorySink();
    const heightsAt = (x, z, kind, read) =>
      [...sink.pieces.values()].flatMap((piece) => {
        const corner = piece.origin ?? {
          x: piece.center.x - piece.size / 2,
          z: piece.center.z - piece.size / 2,
        };
        const [column, row] = [x - corner.x, z - corner.z].map((offset) => (offset / piece.size) * 64);
        const isInside = Math.min(column, row) >= 0 && Math.max(column, row) < 64;
        return piece.kind === kind && isInside ? [read(piece, row * 65 + column)] : [];
      });
    return {
      sink,
      drawnAt: (x, z) =>
        heightsAt(x, z, "chunk", (piece, vertex) => piece.origin.y + piece.positions[vertex * 3 + 1]),
      solidAt: (x, z) =>
        heightsAt(x, z, "collider", (piece, sample) => piece.center.y + piece.heights[sample]),
      passFrame: () => {},
      leftovers: () => sink.pieces.size,
    };
  },

  async BabylonSink() {
    const stage = await createStage(ROUGH, { camera: true, stream: false });
    const { scene, havok } = stage;
    const textures = () => scene.textures.filter((texture) => texture !== scene.environmentBRDFTexture);
    const allocated = () =>
      [scene.meshes, scene.transformNodes, scene.materials, scene.geometries, textures()].flat().length +
      havok.HP_GetStatistics()[1][0] +
      havok.HP_GetStatistics()[1][1];
    const before = allocated();
    const look = {
      scene,
      definition: world.definition,
      settings: { wetness: 0, snowCover: 0, detailDistance: 160, wind: { x: 0, z: 0 } },
      runJob: () => () => {},
      viewpointOf: ({ globalPosition }) => ({ position: globalPosition }),
    };
    const { sink: foliage } = createPlantation(scene, []);
    return {
      sink: new BabylonSink(new MeshPool(look, {}), new GroundBodies(scene, {}), foliage, new HeldErrors()),
      drawnAt: (x, z) =>
        scene
          .multiPickWithRay(new Ray(new Vector3(x, 99, z), Vector3.Down()), () => true)
          .map((hit) => hit.pickedPoint.y),
      solidAt: (x, z) => [stage.havokHeightAt(x, z)].filter(Number.isFinite),
      passFrame: () => stage.step(),
      leftovers: () => allocated() - before,
    };
  },
};

const ground = (x, z) => [expect.closeTo(world.heightAt(x, z), 3)];

function apply(sink, added, removed = []) {
  const transaction = sink.begin();
  for (const piece of added) transaction.add(piece);
  for (const { key } of removed) transaction.remove(key);
  return transaction;
}

describe.each(Object.entries(SUBJECTS))("%s", (_, create) => {
  it("shows nothing of a transaction until it commits, and then all of it", async () => {
    const { sink, drawnAt, solidAt, passFrame } = await create();
    const transaction = apply(sink, [chunk(0, -1, 0), collider(-1, 0)]);
    passFrame();
    expect([drawnAt(-9, 3), solidAt(-9, 3)]).toEqual([[], []]);
    await expect.poll(() => transaction.advance()).toBe("ready");
    transaction.commit();
    expect([drawnAt(-9, 3), solidAt(-9, 3)]).toEqual([ground(-9, 3), ground(-9, 3)]);
    await expect.poll(() => sink.isReady(), { timeout: 20_000 }).toBe(true);
  });

  it("swaps a parent for its children with neither a gap nor an overlap", async () => {
    const { sink, drawnAt, passFrame } = await create();
    const parent = chunk(1, 0, 0);
    apply(sink, [parent]).commit();
    const transaction = apply(sink, [], [parent]);
    for (const child of quarters()) {
      transaction.add(child);
      passFrame();
      expect(drawnAt(40, 7)).toEqual(ground(40, 7));
    }
    transaction.commit();
    for (const [x, z] of [
      [3.5, 7],
      [40.5, 7],
      [3.5, 50],
      [40.5, 50],
    ])
      expect(drawnAt(x, z)).toEqual(ground(x, z));
  });

  it("leaves the scene as it was when a transaction is aborted", async () => {
    const { sink, drawnAt, solidAt } = await create();
    const kept = [chunk(0, 0, 0), collider(0, 0)];
    apply(sink, kept).commit();
    apply(sink, [chunk(0, 1, 0), collider(1, 0)], kept).abort();
    expect([drawnAt(3, 7), solidAt(3, 7), drawnAt(40, 7), solidAt(40, 7)]).toEqual([
      ground(3, 7),
      ground(3, 7),
      [],
      [],
    ]);
  });

  it("replaces the piece that has the same key, and not before it commits", async () => {
    const { sink, drawnAt, solidAt, leftovers } = await create();
    apply(sink, [chunk(0, 0, 0), collider(0, 0)]).commit();
    const raised = () => {
      const [drawn, solid] = [chunk(0, 0, 0), collider(0, 0)];
      const positions = drawn.positions.map((value, index) => value + (index % 3 === 1 ? 5 : 0));
      return [
        { ...drawn, positions, maxY: drawn.maxY + 5 },
        { ...solid, heights: solid.heights.map((y) => y + 5) },
      ];
    };
    apply(sink, raised()).abort();
    const transaction = apply(sink, raised());
    expect([drawnAt(3, 7), solidAt(3, 7)]).toEqual([ground(3, 7), ground(3, 7)]);
    transaction.commit();
    expect([drawnAt(3, 7), solidAt(3, 7)]).toEqual(
      Array(2).fill([expect.closeTo(world.heightAt(3, 7) + 5, 3)]),
    );
    sink.dispose();
    expect(leftovers()).toBe(0);
  });

  it("keeps open transactions apart", async () => {
    const { sink, drawnAt } = await create();
    const first = apply(sink, [chunk(0, 0, 0)]);
    apply(sink, [chunk(0, 1, 0)]).commit();
    expect([drawnAt(3, 7), drawnAt(40, 7)]).toEqual([[], ground(40, 7)]);
    first.commit();
    expect(drawnAt(3, 7)).toEqual(ground(3, 7));
  });

  it("copies a piece's arrays, which the streamer reuses", async () => {
    const { sink, drawnAt, solidAt } = await create();
    const [drawn, solid] = [chunk(0, 0, 0), collider(0, 0)];
    const transaction = apply(sink, [drawn, solid]);
    drawn.positions.fill(0);
    solid.heights.fill(0);
    transaction.commit();
    expect([drawnAt(3, 7), solidAt(3, 7)]).toEqual([ground(3, 7), ground(3, 7)]);
  });

  it("shows no trace of removed ground in what comes after it", async () => {
    const { sink, drawnAt, solidAt } = await create();
    const first = [chunk(3, 0, 0), collider(0, 0)];
    apply(sink, first).commit();
    expect(drawnAt(4, 8)).toEqual(ground(4, 8));
    apply(sink, [], first).commit();
    apply(sink, [chunk(0, -5, 2)]).commit();
    expect([drawnAt(4, 8), solidAt(4, 8), drawnAt(-150.5, 70)]).toEqual([[], [], ground(-150.5, 70)]);
  });

  it("finishes tidying, and frees everything when disposed", async () => {
    const { sink, leftovers } = await create();
    const many = Array.from({ length: 120 }, (_, x) => chunk(0, x, 9));
    apply(sink, [...many, collider(0, 0)]).commit();
    apply(sink, [], many.slice(1)).commit();
    for (let steps = 0; steps < many.length && sink.isUntidy; steps++) sink.tidy();
    expect(sink.isUntidy).toBe(false);

    apply(sink, [chunk(0, 0, 0), collider(3, 3)]);
    expect(leftovers()).toBeGreaterThan(0);
    sink.dispose();
    expect(leftovers()).toBe(0);
  });
});
