import { Ray, Vector3 } from "@babylonjs/core";
import { describe, expect, it } from "vitest";
import { createStage } from "../support/stage.js";
import { COAST, FLAT } from "../support/worlds.js";

const isWater = ({ name }) => name.startsWith("water");

describe("streamed water", () => {
  it("comes and goes with its ground, announced, and its meshes are reused", async () => {
    const stage = await createStage(COAST, { camera: true, physics: false, stream: { frameBudgetMs: 30 } });
    const { stream, scene, camera } = stage;
    const announced = new Set();
    let added = 0;
    stream.onMeshAddedObservable.add(({ mesh, kind }) => kind === "water" && announced.add(mesh) && added++);
    stream.onMeshRemovedObservable.add(
      ({ mesh, kind }) => kind === "water" && expect(announced.delete(mesh)).toBe(true),
    );
    await stream.whenReady();
    stage.step(300, () => {
      camera.position.z += 3;
      const shown = scene.meshes.filter((mesh) => isWater(mesh) && mesh.isEnabled());
      expect([shown.length, shown.every((mesh) => announced.has(mesh))]).toEqual([announced.size, true]);
      const drowned = stream.terrainMeshes.filter(({ position }) => position.x < 0);
      expect(drowned.filter(({ name }) => !shown.some((mesh) => mesh.name === `water of ${name}`))).toEqual(
        [],
      );
    });
    for (const mesh of announced) {
      const { minimumWorld, maximumWorld } = mesh.getBoundingInfo().boundingBox;
      expect([minimumWorld.y, maximumWorld.y, mesh.material === stream.waterMaterial]).toEqual([
        100,
        100,
        true,
      ]);
    }
    expect(added).toBeGreaterThan(3 * scene.meshes.filter(isWater).length);
    const hit = scene.pickWithRay(new Ray(new Vector3(-20, 120, camera.position.z), Vector3.Down()));
    expect(hit.pickedPoint.y).toBeCloseTo(98, 1);

    stream.dispose();
    expect([announced.size, scene.meshes.length, scene.materials.filter(isWater).length]).toEqual([0, 0, 0]);
  });

  it("is shallower over ground that is raised, and leaves a pit on land dry", async () => {
    const { stream, world, scene } = await createStage(COAST, { camera: true, physics: false });
    world.edit({ op: "raise", center: new Vector3(-24, 0, 0), radius: 3, amount: 1 });
    world.edit({ op: "lower", center: new Vector3(-0.5, 0, 16), radius: 5, amount: 4 });
    await stream.whenIdle();
    const depthAt = (x, z) => {
      const left = 32 * Math.floor(x / 32);
      const mesh = scene.meshes.find(
        (mesh) => mesh.isEnabled() && mesh.name === `water of chunk 0/${left / 32}/0`,
      );
      return mesh?.getVerticesData("waterState")[8 * (65 * z + x - left)] ?? -Infinity;
    };
    expect(depthAt(-24, 0)).toBeCloseTo(2.4 - 1, 1);
    expect(depthAt(-2, 16)).toBeCloseTo(0.2 + 4, 1);
    expect(depthAt(2, 16)).toBeLessThan(0);
  });

  it("costs a world without water no mesh and no material", async () => {
    const { stream, scene } = await createStage(FLAT, { camera: true, physics: false });
    await stream.whenIdle();
    expect([...scene.meshes, ...scene.materials].filter(isWater)).toEqual([]);
  });
});
