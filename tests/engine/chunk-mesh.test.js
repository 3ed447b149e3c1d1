import { NullEngine, PBRMaterial, Ray, Scene, Vector3 } from "@babylonjs/core";
import { expect, it, onTestFinished } from "vitest";
import { ChunkMesh } from "../../plugin/surface/chunk-mesh.ts";
import { finish } from "../../src/base/steps.ts";
import { World } from "../../src/core.ts";
import { buildChunkNow } from "../../src/features/surface/chunk.ts";
import { takeSnapshot } from "../../src/features/surface/snapshot.ts";
import { groundOf } from "../../src/world/world.ts";
import "../support/stage.js";
import { LAYERED } from "../support/worlds.js";

it("a dug chunk's mesh keeps its buffers until it outgrows them or they are restored, and shows each dig", async () => {
  const engine = new NullEngine();
  onTestFinished(() => engine.dispose());
  const material = new PBRMaterial("ground", new Scene(engine));
  const world = await World.create(LAYERED);
  const address = { level: 0, x: 0, z: 0 };
  let mesh;
  const dig = (x, radius) => {
    world.edit({ op: "dig", center: { x, y: 0, z: 8 }, radius });
    const { terrain, edits } = groundOf(world);
    const chunk = buildChunkNow(terrain, address, { snapshot: finish(takeSnapshot(edits, address)) });
    mesh ??= new ChunkMesh(chunk, { material, textures: {} });
    const before = mesh.getVertexBuffer("position")?.getBuffer();
    finish(mesh.load(chunk));
    mesh.setEnabled(true);
    expect(mesh.getTotalVertices()).toBe(chunk.positions.length / 3);
    expect(mesh.getVerticesData("position").length).toBe(chunk.positions.length);
    const { pickedPoint } = mesh.intersects(new Ray(new Vector3(x + 0.1, 9, 8.05), Vector3.Down()));
    expect(pickedPoint.y).toBeCloseTo(
      world.raycast({ x: x + 0.1, y: 9, z: 8.05 }, Vector3.Down(), 99).point.y,
      3,
    );
    return mesh.getVertexBuffer("position").getBuffer() === before;
  };
  expect([dig(2, 1), dig(5, 1), dig(8, 7), dig(15, 0.7)]).toEqual([false, true, false, true]);
  mesh.geometry._rebuild();
  expect(dig(0.8, 0.5)).toBe(false);
});
